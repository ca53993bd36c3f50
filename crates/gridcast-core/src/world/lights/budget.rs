//! The memory that a world's lights need, counted as they are added so that drawing never runs out.

use glam::{IVec2, UVec2};

use super::light::Lamp;
use crate::error::{Result, within};
use crate::limits;
use crate::record::constants;

constants! {
    /// A chunk of the light map is `1 << CHUNK_SHIFT` cells across.
    CHUNK_SHIFT = 2;
    CHUNK_SAMPLES = 24;
    CHUNK_WORDS = CHUNK_SAMPLES * CHUNK_SAMPLES;
}

/// The chunks across and down a map.
pub fn size_in_chunks(cells: UVec2) -> UVec2 {
    cells.map(|side| side.div_ceil(1 << CHUNK_SHIFT))
}

/// Refuses a light store of this many words if it is past the limit.
pub fn check_store(words: usize) -> Result<()> {
    within("the memory that the lights need, in bytes,", words * size_of::<u32>(), 0..=limits::LIGHT_BYTES).map(drop)
}

impl Lamp {
    /// The chunks that it can touch, of a map with `size` of them.
    pub(crate) fn chunks(&self, size: UVec2) -> impl Iterator<Item = IVec2> + use<> {
        let (low, high) = self.cells();
        let (low, high) = ((low >> CHUNK_SHIFT).max(IVec2::ZERO), (high >> CHUNK_SHIFT).min(size.as_ivec2() - 1));
        let rows = (low.y..=high.y).take(if self.reach == 0 { 0 } else { usize::MAX });
        rows.flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
    }
}

#[derive(Clone, Default)]
pub struct LightBudget {
    /// How many lamps reach each chunk; empty until there is one.
    lamps: Vec<u16>,
    words: usize,
}

impl LightBudget {
    /// Counts `new` in place of `old`, unless that would pass the limit.
    pub fn replace(&mut self, old: &Lamp, new: &Lamp, cells: UVec2) -> Result<()> {
        let size = size_in_chunks(cells);
        if old.reach == new.reach && old.chunks(size).eq(new.chunks(size)) {
            return Ok(());
        }
        self.lamps.resize(size.element_product() as usize, 0);
        self.exchange(old, new, size);
        // The store begins with a dark chunk.
        check_store(CHUNK_WORDS as usize + self.words).inspect_err(|_| self.exchange(new, old, size))
    }

    fn exchange(&mut self, old: &Lamp, new: &Lamp, size: UVec2) {
        let mask_words = |lamp: &Lamp| if lamp.reach == 0 { 0 } else { lamp.mask_words() as usize };
        let slot = |place: IVec2| (place.y * size.x as i32 + place.x) as usize;
        self.words = self.words + mask_words(new) - mask_words(old);
        for slot in new.chunks(size).map(slot) {
            self.words += if self.lamps[slot] == 0 { CHUNK_WORDS as usize } else { 0 };
            self.lamps[slot] += 1;
        }
        for slot in old.chunks(size).map(slot) {
            self.lamps[slot] -= 1;
            self.words -= if self.lamps[slot] == 0 { CHUNK_WORDS as usize } else { 0 };
        }
    }
}
