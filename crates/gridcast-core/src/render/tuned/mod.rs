//! The tuned CPU renderer. It shares the column pass with the reference, except for `bare` strips.
//! It regroups the spans of each sixteen columns, and paints the frame in bands of rows, so that
//! memory is written in order.

mod band;
mod bare;
mod lanes;
mod light;
mod paint;
mod scene;
mod sheet;
mod strip;

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::span::Column;
use super::target::Target;
use crate::limits::{COLUMN_LAYERS, COLUMN_SURFACES};
use crate::threads::{PerThread, Threads};
use band::{Band, Plane, bands};
use lanes::{LANES, load};
use paint::{BAND, Painter, Rows, Tile};
pub use scene::Scene;
pub use strip::Strip;

/// Strips that a thread builds at one go.
const STRIPS_A_TASK: usize = 4;

/// One thread's memory, kept from frame to frame.
pub struct Scratch {
    column: Column,
    tile: Tile,
    rows: Rows,
    strips: Vec<Strip>,
}

impl Default for Scratch {
    /// Which thread gets the busiest column is chance, so each has room for it from the start.
    fn default() -> Self {
        let [surfaces, layers] = [COLUMN_SURFACES, COLUMN_LAYERS].map(|most| Vec::with_capacity(most as usize));
        Self {
            column: Column { surfaces, layers, overflowed: false },
            tile: Tile([[0; LANES]; BAND]),
            rows: Rows::new(),
            strips: Vec::new(),
        }
    }
}

impl Scene<'_> {
    fn strips<'s>(&self, strips: &'s mut Vec<Strip>) -> &'s mut [Strip] {
        let count = (self.view.width as usize).div_ceil(LANES);
        strips.resize_with(strips.len().max(count), Strip::default);
        &mut strips[..count]
    }

    /// Draws on the calling thread. Returns whether a column overflowed.
    pub fn draw_alone(&self, scratch: &mut Scratch, target: Target<'_>) -> bool {
        let strips = self.strips(&mut scratch.strips);
        self.build(0, strips, &mut scratch.column);
        for band in bands(target, BAND) {
            self.paint(strips, band, &mut scratch.tile, &mut scratch.rows);
        }
        strips.iter().any(|strip| strip.overflowed)
    }

    /// Draws on all the threads. Returns whether a column overflowed.
    pub fn draw_shared(
        &self,
        threads: &Threads,
        scratch: &mut PerThread<Scratch>,
        strips: &mut Vec<Strip>,
        target: Target<'_>,
    ) -> bool {
        let strips = self.strips(strips);
        threads.share(scratch, strips.chunks_mut(STRIPS_A_TASK).enumerate(), |scratch, (task, strips)| {
            self.build(task * STRIPS_A_TASK, strips, &mut scratch.column);
        });
        threads.share(scratch, bands(target, BAND), |scratch, band| {
            self.paint(strips, band, &mut scratch.tile, &mut scratch.rows)
        });
        strips.iter().any(|strip| strip.overflowed)
    }

    fn build(&self, first: usize, strips: &mut [Strip], column: &mut Column) {
        dispatch!(self.level, simd => {
            for (strip, number) in strips.iter_mut().zip(first..) {
                strip.build(simd, self, (number * LANES) as u32, column);
            }
        });
    }

    fn paint(&self, strips: &[Strip], band: Band<'_>, tile: &mut Tile, rows: &mut Rows) {
        rows.clear();
        for plane in band.planes.into_iter().flatten() {
            dispatch!(self.level, simd => self.paint_plane(simd, strips, band.rows.clone(), plane, tile, rows));
        }
    }

    #[inline(always)]
    fn paint_plane<S: Simd>(
        &self,
        simd: S,
        strips: &[Strip],
        band: Range<u32>,
        mut plane: Plane<'_>,
        tile: &mut Tile,
        rows: &mut Rows,
    ) {
        let width = self.view.width as usize;
        for (strip, left) in strips.iter().zip((0..width).step_by(LANES)) {
            (0..band.len()).for_each(|row| plane.prefetch(row * width + left + LANES - 1));
            Painter { simd, scene: self, strip, first_column: left as u32, band: band.clone(), plane: plane.number }
                .paint(tile, rows);
            for (row, line) in tile.0[..band.len()].iter().enumerate() {
                plane.put(row * width + left, LANES.min(width - left), load(simd, line));
            }
        }
    }
}

#[cfg(test)]
mod tests;
