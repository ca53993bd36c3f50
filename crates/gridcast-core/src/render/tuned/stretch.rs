use std::ops::Range;

use super::sheet::Sheet;
use super::strip::Entry;

/// The part of a sheet that lies in a band.
pub struct Stretch<'a> {
    pub entry: &'a Entry,
    pub sheet: &'a Sheet,
    pub first_column: u32,
    pub band: Range<u32>,
    /// Without it, a layer is painted only to find where it is solid.
    pub has_colour: bool,
    pub is_layer: bool,
}

impl Stretch<'_> {
    #[inline(always)]
    pub fn first_row(&self) -> u32 {
        self.entry.top.max(self.band.start)
    }
}
