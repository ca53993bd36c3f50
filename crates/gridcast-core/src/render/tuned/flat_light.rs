//! The light down a sheet of floor or ceiling.

use fearless_simd::prelude::*;

use super::lanes::{LANES, Lanes, Wide, load, splat};
use super::light::Sampler;
use super::rows::{BAND, Table};
use super::upright::Cover;

/// Samples the light on every few rows, and blends between those.
pub struct FlatLight<'a, 'b, S: Simd> {
    /// Borrowed, since a sampler lives in memory, and would keep the other fields out of registers too.
    sampler: &'a mut Sampler<'b, S>,
    /// The row of the table's first entry.
    first_row: u32,
    table: &'a Table,
    /// Each lane's own first and last row.
    first: Lanes<S>,
    last: Lanes<S>,
    shift: u32,
    /// The block of rows between the two samples.
    block: u32,
    samples: [Wide<S>; 2],
}

impl<'a, 'b, S: Simd> FlatLight<'a, 'b, S> {
    /// `rows` are those of the table's first entry and of the first call to [`Self::on`].
    #[inline(always)]
    pub fn new(sampler: &'a mut Sampler<'b, S>, table: &'a Table, cover: &Cover<S>, rows: [u32; 2]) -> Self {
        let shift = sampler.scene.view.light_rows;
        let mut light = Self {
            sampler,
            first_row: rows[0],
            table,
            first: cover.top,
            last: cover.top + cover.height - 1,
            shift,
            block: rows[1] >> shift,
            samples: [Wide::new(cover.top); 2],
        };
        light.samples = [light.sample(light.block << shift), light.sample((light.block + 1) << shift)];
        light
    }

    /// Call it for each row in turn.
    #[inline(always)]
    pub fn on(&mut self, row: u32) -> Wide<S> {
        if row >> self.shift != self.block {
            self.block += 1;
            self.samples = [self.samples[1], self.sample((self.block + 1) << self.shift)];
        }
        let share = (row - (self.block << self.shift)) << (8 - self.shift);
        self.samples[0].mix(self.samples[1], splat(self.first.token(), share))
    }

    /// The light on a row, or for each lane on the nearest row of its own span.
    #[inline(always)]
    fn sample(&mut self, row: u32) -> Wide<S> {
        let (simd, line) = (self.first.token(), ((row - self.first_row) as usize).min(BAND));
        let rows = splat(simd, row).max(self.first).min(self.last);
        let mut depth = splat(simd, self.table[line].shape.flat.depth);
        if rows.simd_ne(row).any_true() {
            let lines = (rows - self.first_row).to_array();
            let mut depths = [0; LANES];
            for (depth, line) in depths.iter_mut().zip(lines) {
                *depth = self.table[(line as usize).min(BAND)].shape.flat.depth;
            }
            depth = load(simd, &depths);
        }
        Wide::new(self.sampler.at(depth))
    }
}
