//! The texels of an atlas. They are numbered as one array, but lie in two parts: the first is shared with the worlds
//! that this one was copied from or to, so that changing one texture copies no others.

use std::sync::Arc;

use crate::tracked::Tracked;

/// The second part is joined to a copy of the first once it would pass this share of it. The copy then costs only
/// a few times what was written, and most texels stay in the part that is quicker to read.
const MOST_OWN_SHARE: usize = 4;

/// A run of texels that worlds can share.
#[derive(Clone, Debug, Default)]
pub struct Segment {
    /// Four bytes each.
    pub texels: Tracked<u32>,
    /// A hash of the textures, by which equal segments share one copy on a GPU. `None` once one has been changed.
    pub hash: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct Texels {
    pub shared: Arc<Segment>,
    pub own: Tracked<u32>,
}

impl Texels {
    pub fn len(&self) -> usize {
        self.shared.texels.len() + self.own.len()
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> u32 {
        let shared = &self.shared.texels;
        shared.get(index as usize).copied().unwrap_or_else(|| self.own[index as usize - shared.len()])
    }

    /// Gets ready to write this many texels, and returns the first that may be written. `hash` is the atlas's after that.
    pub(crate) fn open(&mut self, count: usize, hash: Option<u64>) -> usize {
        let is_shared = Arc::get_mut(&mut self.shared).is_none();
        if is_shared && (self.own.len() + count) * MOST_OWN_SHARE <= self.shared.texels.len() {
            return self.shared.texels.len();
        }
        let whole = Arc::make_mut(&mut self.shared);
        whole.hash = hash;
        if !self.own.is_empty() {
            whole.texels.write(whole.texels.len(), &std::mem::take(&mut self.own));
        }
        0
    }

    /// `first_open` is what [`Self::open`] returned.
    pub(crate) fn write(&mut self, first_open: usize, start: usize, texels: &[u32]) {
        match first_open {
            0 => Arc::make_mut(&mut self.shared).texels.write(start, texels),
            _ => self.own.write(start - first_open, texels),
        }
    }
}
