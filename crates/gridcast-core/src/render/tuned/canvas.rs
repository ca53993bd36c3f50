//! The tiles in which a band of a strip is painted. They stay in the first-level cache.

use std::ops::Range;

use fearless_simd::mask32x16;
use fearless_simd::prelude::*;

use super::lanes::{Array, LANES, Lanes, load};

/// The rows that are painted at one go.
pub const BAND: usize = 64;

#[repr(align(64))]
pub struct Tile(pub [Array; BAND]);

impl Tile {
    pub const BLANK: Self = Self([[0; LANES]; BAND]);
}

/// A tile for each plane.
pub struct Canvas(pub [Tile; 3]);

/// Some rows of the tiles of depth and ids.
pub struct Measures<'a> {
    pub depths: &'a mut [Array],
    pub ids: &'a mut [Array],
}

impl Canvas {
    #[inline(always)]
    pub fn lines(&mut self, lines: Range<usize>) -> (&mut [Array], Measures<'_>) {
        let [colours, depths, ids] = &mut self.0;
        (&mut colours.0[lines.clone()], Measures { depths: &mut depths.0[lines.clone()], ids: &mut ids.0[lines] })
    }
}

impl Measures<'_> {
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, line: usize, lanes: mask32x16<S>, depth: Lanes<S>, id: Lanes<S>) {
        lanes.select(depth, load(lanes.token(), &self.depths[line])).store_array(&mut self.depths[line]);
        lanes.select(id, load(lanes.token(), &self.ids[line])).store_array(&mut self.ids[line]);
    }
}
