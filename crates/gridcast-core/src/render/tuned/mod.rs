//! The tuned CPU renderer. It shares the column pass with the reference, except for `bare` strips.
//! It regroups the spans of each sixteen columns, and paints the frame in bands of rows, so that
//! memory is written in order.

mod bare;
mod lanes;
mod light;
mod paint;
mod scene;
mod sheet;
mod strip;

use fearless_simd::{Simd, dispatch};

use super::span::Column;
use super::target::Target;
use crate::limits::{COLUMN_LAYERS, COLUMN_SURFACES};
use crate::threads::{PerThread, Threads};
use lanes::LANES;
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

    fn bands<'t>(&self, mut target: Target<'t>) -> impl ExactSizeIterator<Item = (u32, Target<'t>)> + use<'t> {
        let pixels = BAND * self.view.width as usize;
        (0..self.view.height).step_by(BAND).map(move |top| (top, target.take(pixels)))
    }

    /// Draws on the calling thread. Returns whether a column overflowed.
    pub fn draw_alone(&self, scratch: &mut Scratch, target: Target<'_>) -> bool {
        let strips = self.strips(&mut scratch.strips);
        self.build(0, strips, &mut scratch.column);
        for (top, band) in self.bands(target) {
            self.paint(strips, top, band, &mut scratch.tile, &mut scratch.rows);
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
        threads.share(scratch, self.bands(target), |scratch, (top, band)| {
            self.paint(strips, top, band, &mut scratch.tile, &mut scratch.rows)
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

    fn paint(&self, strips: &[Strip], top: u32, mut band: Target<'_>, tile: &mut Tile, rows: &mut Rows) {
        rows.clear();
        for (plane, pixels) in band.wanted() {
            dispatch!(self.level, simd => self.paint_plane(simd, strips, top, (plane, pixels), tile, rows));
        }
    }

    #[inline(always)]
    fn paint_plane<S: Simd>(
        &self,
        simd: S,
        strips: &[Strip],
        top: u32,
        (plane, pixels): (u32, &mut [[u8; 4]]),
        tile: &mut Tile,
        rows: &mut Rows,
    ) {
        let (width, band) = (self.view.width as usize, top..self.view.height.min(top + BAND as u32));
        for (strip, left) in strips.iter().zip((0..width).step_by(LANES)) {
            // The frame's lines arrive while the tile is painted.
            (left + LANES - 1..pixels.len()).step_by(width).for_each(|pixel| crate::simd::prefetch(pixels, pixel));
            Painter { simd, scene: self, strip, first_column: left as u32, band: band.clone(), plane }
                .paint(tile, rows);
            for (row, line) in pixels.chunks_exact_mut(width).zip(&tile.0) {
                let line: &[[u8; 4]; LANES] = bytemuck::cast_ref(line);
                match row[left..].first_chunk_mut::<LANES>() {
                    Some(whole) => *whole = *line,
                    None => row[left..].copy_from_slice(&line[..width - left]),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
