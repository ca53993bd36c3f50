//! The tuned CPU renderer. It traces sixteen columns at a time, and paints the frame in bands of rows, so that
//! memory is written in order.

mod band;
mod bare;
mod build;
mod bystanders;
mod canvas;
mod columns;
mod direct;
mod general;
mod lanes;
mod light;
mod measures;
mod nearby;
mod paint;
mod rooms;
mod rows;
mod scene;
mod sheet;
mod smooth;
mod stretch;
mod strip;
mod upright;

use std::ops::Range;

use fearless_simd::dispatch;

use super::layout::PixelLayout;
use super::target::Target;
use crate::threads::{PerThread, Threads};
use band::{Band, Plane, bands};
use build::Builder;
use canvas::BAND;
use direct::{Backdrop, Direct};
use lanes::LANES;
use paint::{Brushes, Sheets};
pub use scene::Scene;
pub use strip::Strip;

/// Strips that a thread builds at one go.
const STRIPS_A_TASK: usize = 4;
const LAYOUTS: [PixelLayout; 4] = [PixelLayout::Rgba, PixelLayout::Rgb, PixelLayout::ChannelsFirst, PixelLayout::Grey];

/// One thread's memory, kept from frame to frame.
pub struct Scratch {
    builder: Builder,
    brushes: Brushes,
    backdrops: [Backdrop; BAND],
    strips: Vec<Strip>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            builder: Builder::default(),
            brushes: Brushes::default(),
            backdrops: [Backdrop::default(); _],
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
        self.build(0, strips, &mut scratch.builder);
        for band in bands(target, BAND) {
            self.paint(strips, band, &mut scratch.brushes, &mut scratch.backdrops);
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
            self.build(task * STRIPS_A_TASK, strips, &mut scratch.builder);
        });
        threads.share(scratch, bands(target, BAND), |scratch, band| {
            self.paint(strips, band, &mut scratch.brushes, &mut scratch.backdrops)
        });
        strips.iter().any(|strip| strip.overflowed)
    }

    fn build(&self, first: usize, strips: &mut [Strip], builder: &mut Builder) {
        builder.begin(self);
        dispatch!(self.level, simd => {
            for (strips, number) in strips.chunks_mut(bare::STRIPS).zip((first..).step_by(bare::STRIPS)) {
                builder.build(simd, self, strips, (number * LANES) as u32);
            }
        });
    }

    fn paint(&self, strips: &[Strip], mut band: Band<'_>, brushes: &mut Brushes, backdrops: &mut [Backdrop; BAND]) {
        brushes.rows.begin_band(self.view);
        let mut first_column = 0;
        for run in strips.chunk_by(|a, b| a.is_direct == b.is_direct) {
            if run[0].is_direct {
                let [colour, others @ ..] = &mut band.planes;
                let shapes = &mut brushes.rows.shapes;
                if let Some(plane) = colour {
                    let paint = match plane.layout {
                        PixelLayout::Rgba => Self::paint_directly::<0>,
                        PixelLayout::Rgb => Self::paint_directly::<1>,
                        PixelLayout::ChannelsFirst => Self::paint_directly::<2>,
                        PixelLayout::Grey => Self::paint_directly::<3>,
                    };
                    paint(self, run, first_column, band.rows.clone(), plane, shapes, backdrops);
                }
                for plane in others.iter_mut().flatten() {
                    measures::bare(self, run, first_column, &band.rows, plane, shapes);
                }
            } else {
                self.paint_by_tiles(run, first_column, &mut band, brushes);
            }
            first_column += run.len() * LANES;
        }
    }

    /// There is a copy for each layout, so that no loop asks which it is.
    fn paint_directly<const LAYOUT: usize>(
        &self,
        strips: &[Strip],
        first_column: usize,
        band: Range<u32>,
        plane: &mut Plane<'_>,
        shapes: &mut rows::Shapes,
        backdrops: &mut [Backdrop; BAND],
    ) {
        dispatch!(self.level, simd => {
            let width = self.view.width as usize;
            let mut plane = plane.reborrow();
            plane.layout = LAYOUTS[LAYOUT];
            Direct { simd, scene: self, strips, first_column, band, plane, width }.paint(shapes, backdrops)
        });
    }

    fn paint_by_tiles(&self, strips: &[Strip], first_column: usize, band: &mut Band<'_>, brushes: &mut Brushes) {
        let width = self.view.width as usize;
        let has_colour = band.planes[0].is_some();
        let has_measures = band.planes[1..].iter().any(Option::is_some);
        dispatch!(self.level, simd => {
            for (strip, left) in strips.iter().zip((first_column..).step_by(LANES)) {
                let sheets = Sheets { all: &strip.sheets, first_column: left as u32, band: &band.rows, has_colour, has_measures };
                sheets.paint(self, [&strip.surfaces, &strip.layers], brushes);
                for (plane, tile) in band.planes.iter_mut().zip(&brushes.canvas.0) {
                    let Some(plane) = plane else { continue };
                    let mut plane = plane.reborrow();
                    let lines = &tile.0[..band.rows.len()];
                    // The commonest cases get loops with no tests in them.
                    match plane.layout {
                        PixelLayout::Rgba if left + LANES <= width => plane.put_down(simd, lines, left, LANES, width),
                        PixelLayout::Rgb if left + LANES <= width => plane.put_down(simd, lines, left, LANES, width),
                        _ => plane.put_down(simd, lines, left, LANES.min(width - left), width),
                    }
                }
            }
        });
    }
}

#[cfg(test)]
mod tests;
