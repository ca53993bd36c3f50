use std::f32::consts::TAU;

use crate::error::{Result, finite, within};
use crate::random::Random;

/// A float holds this many bits of a random word exactly.
const FLOAT_BITS: u32 = 24;

/// What a real sensor does to its ranges. A beam's share depends only on the seed, its row and its
/// place in that row, so it is the same on any threads or backend, however a batch is cut up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Noise {
    /// The standard deviation of the Gaussian that is added to each return. The sum stays within zero and the lidar's range.
    pub deviation: f64,
    /// The chance, from 0 to 1, that a beam does not return.
    pub dropout: f64,
    /// Give each batch another.
    pub seed: u64,
    /// The number of the first pose, where the batch is part of a longer run; 0 unless set.
    pub first_row: u64,
}

impl Noise {
    /// Noise of this standard deviation, and dropouts with this chance.
    pub fn new(deviation: f64, dropout: f64, seed: u64) -> Self {
        Self { deviation, dropout, seed, first_row: 0 }
    }

    /// Says why a scan would refuse it.
    pub fn check(&self) -> Result<()> {
        within("the noise", finite("the noise", self.deviation)?, 0.0..=f64::INFINITY)?;
        within("the dropout", self.dropout, 0.0..=1.0).map(drop)
    }

    pub(super) fn is_none(&self) -> bool {
        self.deviation == 0.0 && self.dropout == 0.0
    }

    /// Adds it to the ranges of one row of a batch, which reach `farthest`.
    pub fn apply(&self, row: usize, farthest: f32, ranges: &mut [f32]) {
        if self.is_none() {
            return;
        }
        let mut random = Random::keyed(&[self.seed, self.first_row.wrapping_add(row as u64)]);
        let dropped_below = (self.dropout * (1u64 << u32::BITS) as f64) as u64;
        for pair in ranges.chunks_mut(2) {
            let word = random.word();
            let errors = if self.deviation == 0.0 { [0.0; 2] } else { gaussians(word, self.deviation as f32) };
            let chances: [u32; 2] = halves(random.word());
            for ((range, error), chance) in pair.iter_mut().zip(errors).zip(chances) {
                let is_lost = *range == f32::INFINITY || u64::from(chance) < dropped_below;
                *range = if is_lost { f32::INFINITY } else { (*range + error).max(0.0).min(farthest) };
            }
        }
    }
}

fn halves(word: u64) -> [u32; 2] {
    [word as u32, (word >> u32::BITS) as u32]
}

/// Two independent samples, by the Box–Muller transform.
fn gaussians(word: u64, deviation: f32) -> [f32; 2] {
    let fraction = |half: u32| ((half >> (u32::BITS - FLOAT_BITS)) + 1) as f32 / (1 << FLOAT_BITS) as f32;
    let [size, turn] = halves(word).map(fraction);
    let length = deviation * (-2.0 * libm::logf(size)).sqrt();
    let (sine, cosine) = libm::sincosf(TAU * turn);
    [length * cosine, length * sine]
}
