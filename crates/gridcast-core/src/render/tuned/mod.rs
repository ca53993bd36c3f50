//! The tuned CPU renderer. It shares the column pass with the reference, except for `bare` strips.
//! It regroups the spans of each sixteen columns, and paints the frame in bands of rows, so that
//! memory is written in order.

mod band;
mod bare;
mod direct;
mod general;
mod lanes;
mod light;
mod paint;
mod rooms;
mod rows;
mod scene;
mod sheet;
mod stretch;
mod strip;
mod upright;

use std::ops::Range;

use fearless_simd::dispatch;

use super::layout::PixelLayout;
use super::span::{COLOUR, Column};
use super::target::Target;
use crate::limits::{COLUMN_FORKS, COLUMN_LAYERS, COLUMN_SURFACES};
use crate::threads::{PerThread, Threads};
use band::{Band, Plane, bands};
use direct::{Backdrop, Direct};
use lanes::LANES;
use light::Shine;
use paint::Sheets;
use rooms::Rooms;
use rows::{BAND, Rows, Tile};
pub use scene::Scene;
pub use strip::Strip;

/// Strips that a thread builds at one go.
const STRIPS_A_TASK: usize = 4;
const LAYOUTS: [PixelLayout; 4] = [PixelLayout::Rgba, PixelLayout::Rgb, PixelLayout::ChannelsFirst, PixelLayout::Grey];

/// One thread's memory, kept from frame to frame.
pub struct Scratch {
    column: Column,
    rooms: Rooms,
    brushes: Brushes,
    strips: Vec<Strip>,
}

struct Brushes {
    tile: Tile,
    rows: Rows,
    shine: Shine,
    backdrops: [Backdrop; BAND],
}

impl Default for Scratch {
    /// Which thread gets the busiest column is chance, so each has room for it from the start.
    fn default() -> Self {
        let [surfaces, layers] = [COLUMN_SURFACES, COLUMN_LAYERS].map(|most| Vec::with_capacity(most as usize));
        Self {
            column: Column { surfaces, layers, forks: Vec::with_capacity(COLUMN_FORKS as usize), overflowed: false },
            rooms: Rooms::default(),
            brushes: Brushes {
                tile: Tile([[0; LANES]; BAND]),
                rows: Rows::new(),
                shine: Shine::default(),
                backdrops: [Backdrop::default(); _],
            },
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
        self.build(0, strips, &mut scratch.column, &mut scratch.rooms);
        for band in bands(target, BAND) {
            self.paint(strips, band, &mut scratch.brushes);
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
            self.build(task * STRIPS_A_TASK, strips, &mut scratch.column, &mut scratch.rooms);
        });
        threads.share(scratch, bands(target, BAND), |scratch, band| self.paint(strips, band, &mut scratch.brushes));
        strips.iter().any(|strip| strip.overflowed)
    }

    fn build(&self, first: usize, strips: &mut [Strip], column: &mut Column, rooms: &mut Rooms) {
        rooms.forget();
        dispatch!(self.level, simd => {
            for (strips, number) in strips.chunks_mut(bare::STRIPS).zip((first..).step_by(bare::STRIPS)) {
                strip::build(simd, self, strips, (number * LANES) as u32, column, rooms);
            }
        });
    }

    fn paint(&self, strips: &[Strip], band: Band<'_>, brushes: &mut Brushes) {
        brushes.rows.begin_band(self.view);
        for mut plane in band.planes.into_iter().flatten() {
            let mut first_column = 0;
            for run in strips.chunk_by(|a, b| a.is_direct == b.is_direct) {
                let paint = match (run[0].is_direct && plane.number == COLOUR, plane.layout) {
                    (true, PixelLayout::Rgba) => Self::paint_directly::<0>,
                    (true, PixelLayout::Rgb) => Self::paint_directly::<1>,
                    (true, PixelLayout::ChannelsFirst) => Self::paint_directly::<2>,
                    (true, PixelLayout::Grey) => Self::paint_directly::<3>,
                    (false, _) => Self::paint_by_tiles,
                };
                paint(self, run, first_column, band.rows.clone(), &mut plane, brushes);
                first_column += run.len() * LANES;
            }
        }
    }

    /// There is a copy for each layout, so that no loop asks which it is.
    fn paint_directly<const LAYOUT: usize>(
        &self,
        strips: &[Strip],
        first_column: usize,
        band: Range<u32>,
        plane: &mut Plane<'_>,
        brushes: &mut Brushes,
    ) {
        dispatch!(self.level, simd => {
            let width = self.view.width as usize;
            let mut plane = plane.reborrow();
            plane.layout = LAYOUTS[LAYOUT];
            let direct = Direct { simd, scene: self, strips, first_column, band, plane, width };
            direct.paint(&mut brushes.rows.shapes, &mut brushes.backdrops)
        });
    }

    fn paint_by_tiles(
        &self,
        strips: &[Strip],
        first_column: usize,
        band: Range<u32>,
        plane: &mut Plane<'_>,
        brushes: &mut Brushes,
    ) {
        let width = self.view.width as usize;
        dispatch!(self.level, simd => {
            let mut plane = plane.reborrow();
            for (strip, left) in strips.iter().zip((first_column..).step_by(LANES)) {
                let sheets = Sheets { all: &strip.sheets, first_column: left as u32, band: &band, plane: plane.number };
                sheets.paint(self, [&strip.surfaces, &strip.layers], &mut brushes.tile, &mut brushes.rows, &mut brushes.shine);
                let lines = &brushes.tile.0[..band.len()];
                // The commonest case gets a loop with no tests in it.
                if plane.layout == PixelLayout::Rgba && left + LANES <= width {
                    plane.put_down(simd, lines, left, LANES, width);
                } else {
                    plane.put_down(simd, lines, left, LANES.min(width - left), width);
                }
            }
        });
    }
}

#[cfg(test)]
mod tests;
