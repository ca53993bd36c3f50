use glam::{IVec2, UVec2};

/// One bit a cell, in rows with 64 clear bits before and after, so that any run reads as one word.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BitPlane {
    words: Vec<u64>,
    stride: usize,
}

impl BitPlane {
    /// Clears the plane and sets its size, keeping the memory.
    pub fn reset(&mut self, size: UVec2) {
        self.stride = size.x.div_ceil(64) as usize + 3;
        self.words.clear();
        self.words.resize(self.stride * size.y as usize, 0);
    }

    pub fn new(size: UVec2) -> Self {
        let mut plane = Self::default();
        plane.reset(size);
        plane
    }

    #[inline(always)]
    fn locate(&self, cell: IVec2) -> (usize, u32) {
        (cell.y as usize * self.stride + ((cell.x + 64) as usize >> 6), cell.x as u32 & 63)
    }

    #[inline]
    pub fn set(&mut self, cell: IVec2, on: bool) {
        let (word, bit) = self.locate(cell);
        self.words[word] = self.words[word] & !(1 << bit) | u64::from(on) << bit;
    }

    /// The 64 cells from `start` eastward. Its x may be from -64 to the width.
    #[inline(always)]
    pub fn run(&self, start: IVec2) -> u64 {
        let (word, bit) = self.locate(start);
        let (high, low) = (self.words[word + 1], self.words[word]);
        low >> bit | high << 1 << (63 - bit)
    }

    /// Sets the cells from `start` eastward where `bits` has ones.
    #[inline]
    pub fn add_run(&mut self, start: IVec2, bits: u64) {
        let (word, bit) = self.locate(start);
        let wide = u128::from(bits) << bit;
        self.words[word] |= wide as u64;
        self.words[word + 1] |= (wide >> 64) as u64;
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }
}

/// The positions of the ones in `word`, lowest first.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as i32);
        word &= word.wrapping_sub(1);
        bit
    })
}
