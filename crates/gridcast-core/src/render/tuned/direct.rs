//! Paints bare strips in ambient light straight into the target, each pixel once.
//!
//! Such strips share one floor and one ceiling or sky, so what is not wall depends only on the row. Rows
//! with no wall in a strip are painted along the row, and the others down the strip.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::band::Plane;
use super::canvas::BAND;
use super::lanes::{LANES, Lanes, TexelSource, Wide, load, scale_halves, sideways, splat};
use super::rows::{Row, Shapes, flat_index};
use super::scene::Scene;
use super::strip::{CEILING, FLOOR, Strip, WALL};
use super::upright::{Cover, Texels, paint_wall};
use crate::art::atlas::Mip;
use crate::render::span::SKY;

/// A row of the floor, the ceiling or the sky. For the sky, the mip's first texel is where the row begins.
#[derive(Clone, Copy, Default)]
pub struct Backdrop {
    row: Row,
    mip: Mip,
    is_sky: bool,
}

pub struct Direct<'a, S: Simd> {
    pub simd: S,
    pub scene: &'a Scene<'a>,
    pub strips: &'a [Strip],
    pub first_column: usize,
    pub band: Range<u32>,
    /// These are copies, so that they stay in registers while pixels are written.
    pub plane: Plane<'a>,
    pub width: usize,
}

impl<S: Simd> Direct<'_, S> {
    #[inline(always)]
    pub fn paint(mut self, shapes: &mut Shapes, backdrops: &mut [Backdrop; BAND]) {
        let lowest_top = self.strips.iter().map(|strip| strip.all_wall.start).max().unwrap_or(0);
        let highest_bottom = self.strips.iter().map(|strip| strip.all_wall.end).min().unwrap_or(0);
        for (side, rows) in [(CEILING, 0..lowest_top), (FLOOR, highest_bottom..u32::MAX)] {
            for row in self.within_band(rows) {
                let backdrop = &mut backdrops[(row - self.band.start) as usize];
                *backdrop = self.backdrop(side, row, shapes);
                self.along(row, *backdrop);
            }
        }
        for (strip, left) in self.strips.iter().zip((self.first_column..).step_by(LANES)) {
            self.down(strip, left, backdrops);
        }
    }

    #[inline(always)]
    fn within_band(&self, rows: Range<u32>) -> Range<u32> {
        rows.start.max(self.band.start)..rows.end.min(self.band.end)
    }

    #[inline(always)]
    fn backdrop(&self, side: usize, row: u32, shapes: &mut Shapes) -> Backdrop {
        let Scene { world, view, .. } = self.scene;
        let span = &self.strips[0].surfaces[side].span;
        if span.kind() != SKY {
            let row = Row::new(view, shapes.get(view, span.depth, row));
            return Backdrop { row, mip: world.atlas.mips[(span.mip + row.shape.flat.mip) as usize], is_sky: false };
        }
        let mut backdrop = Backdrop { mip: world.atlas.mips[span.mip as usize], is_sky: true, ..Backdrop::default() };
        let sheet = &self.strips[0].sheets[side];
        backdrop.row.shape.gain = sheet.gain[0];
        backdrop.row.shape.haze = sheet.haze[0];
        backdrop.mip.first_texel +=
            ((shapes.sky(view, row) * (backdrop.mip.size >> 16)) >> 16) * (backdrop.mip.size & 0xffff);
        backdrop
    }

    #[inline(always)]
    fn sky_index(&self, strip: &Strip, mip: Mip) -> Lanes<S> {
        scale_halves(load(self.simd, &strip.sheets[CEILING].u), splat(self.simd, mip.size)) + mip.first_texel
    }

    #[inline(always)]
    fn put(&mut self, row: u32, left: usize, colours: Lanes<S>) {
        let pixel = (row - self.band.start) as usize * self.width + left;
        self.plane.put(pixel, LANES.min(self.width - left), colours);
    }

    /// Paints a row of the strips that have no wall on it.
    #[inline(always)]
    fn along(&mut self, row: u32, backdrop: Backdrop) {
        let simd = self.simd;
        let texels = TexelSource::new(&self.scene.world.atlas.texels);
        let gain = Wide::splat(simd, backdrop.row.shape.gain);
        let haze = splat(simd, backdrop.row.shape.haze);
        let strips = self.strips.iter().zip((self.first_column..).step_by(LANES));
        if backdrop.is_sky {
            for (strip, left) in strips {
                if row < strip.any_wall.start {
                    self.put(row, left, Wide::new(texels.gather(self.sky_index(strip, backdrop.mip))).dim(gain, haze));
                }
            }
            return;
        }
        let [mut u, mut v] = backdrop.row.place(sideways(simd, self.scene.view, self.first_column as u32));
        let stride = backdrop.row.step.map(|step| step.wrapping_mul(2 * LANES as u32));
        for (strip, left) in strips {
            if !strip.any_wall.contains(&row) {
                self.put(row, left, Wide::new(texels.gather(flat_index([u, v], backdrop.mip))).dim(gain, haze));
            }
            u += stride.x;
            v += stride.y;
        }
    }

    /// Paints the rows of a strip that have wall on them.
    #[inline(always)]
    fn down(&mut self, strip: &Strip, left: usize, backdrops: &[Backdrop; BAND]) {
        let Self { simd, scene, .. } = *self;
        let sheet = &strip.sheets[WALL];
        for rows in [strip.any_wall.start..strip.all_wall.start, strip.all_wall.end..strip.any_wall.end] {
            let rows = self.within_band(rows);
            if rows.is_empty() {
                continue;
            }
            let cover = Cover::new(simd, sheet);
            let mut texels = Texels::new(simd, scene, sheet, rows.start);
            let sideways = sideways(simd, scene.view, left as u32);
            for row in rows {
                let Backdrop { row: shared, mip, is_sky } = &backdrops[(row - self.band.start) as usize];
                let behind =
                    if *is_sky { self.sky_index(strip, *mip) } else { flat_index(shared.place(sideways), *mip) };
                let is_wall = cover.at(row);
                let gain = is_wall.select(load(simd, &sheet.gain), splat(simd, shared.shape.gain));
                let haze = is_wall.select(load(simd, &sheet.haze), splat(simd, shared.shape.haze));
                let texel = texels.atlas.gather(is_wall.select(texels.next(), behind));
                self.put(row, left, Wide::new(texel).dim(Wide::new(gain), haze));
            }
        }
        let rows = self.within_band(strip.all_wall.clone());
        if !rows.is_empty() {
            paint_wall::<_, true>(
                simd,
                scene,
                sheet,
                rows,
                #[inline(always)]
                |row, colours| {
                    self.plane.prefetch((row - self.band.start) as usize * self.width + left + 2 * LANES);
                    self.put(row, left, colours);
                },
            );
        }
    }
}
