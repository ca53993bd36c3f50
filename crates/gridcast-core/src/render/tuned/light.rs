//! The light down a sheet. It is sampled on every few rows, and blended between those. Twin of `Shader::light`.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask32x16};

use super::canvas::Tile;
use super::lanes::{Array, Lanes, Ramp, Wide, load, rays, splat};
use super::nearby::Nearby;
use super::scene::Scene;
use super::stretch::Stretch;
use super::upright::Cover;
use crate::fixed::{ONE, mul_div};
use crate::grid::Terrain;
use crate::light::cache::Lit;
use crate::light::patch::{FACING_CORNER, FACING_SIDE, FAR_AWAY, FULL_LIGHT, LIT_MARGIN, PATCH_SHIFT, PLANE_KIND};
use crate::render::lens::UPSIDE_DOWN;
use crate::render::shine::{SHORT, SHORTER_SHIFT};
use crate::render::span::{FLAT, SLOPE, UPRIGHT};
use crate::simd::{mul_signed, quotient};
use crate::style::EMISSIVE;

/// One thread's memory for light.
pub struct Shine {
    nearby: Nearby,
    lines: Tile,
}

impl Default for Shine {
    fn default() -> Self {
        Self { nearby: Nearby::default(), lines: Tile::BLANK }
    }
}

impl Shine {
    /// The light on the first rows of a stretch, unless that is only what its sheet has already.
    #[inline(always)]
    pub fn on(&mut self, scene: &Scene<'_>, stretch: &Stretch<'_>, rows: usize) -> Option<&[Array]> {
        let span = &stretch.entry.span;
        // Some lanes of a sheet of walls may glow and others not.
        let glows = span.style & EMISSIVE != 0 && (stretch.is_layer || span.kind() != UPRIGHT);
        let lit = scene.light.as_ref().filter(|_| stretch.has_colour && !glows)?;
        shine(scene, lit, stretch, &mut self.nearby, &mut self.lines.0[..rows]);
        Some(&self.lines.0[..rows])
    }
}

/// Fills some lines, from the stretch's first row on.
#[inline(never)]
fn shine(scene: &Scene<'_>, lit: &Lit<'_>, stretch: &Stretch<'_>, nearby: &mut Nearby, lines: &mut [Array]) {
    nearby.fit();
    dispatch!(scene.level, simd => {
        match stretch.entry.span.kind() {
            FLAT => Sampler::<_, FLAT>::new(simd, scene, stretch).fill(lit, nearby, lines),
            SLOPE => Sampler::<_, SLOPE>::new(simd, scene, stretch).fill(lit, nearby, lines),
            _ => Sampler::<_, UPRIGHT>::new(simd, scene, stretch).fill(lit, nearby, lines),
        }
    });
}

struct Sampler<'a, S: Simd, const KIND: u32> {
    scene: &'a Scene<'a>,
    stretch: &'a Stretch<'a>,
    /// Each lane's own first and last row.
    first: Lanes<S>,
    last: Lanes<S>,
    plane: Lanes<S>,
    takes_light: mask32x16<S>,
    /// The rays; for an upright, its place in its plane at the horizon.
    ways: [Lanes<S>; 2],
    /// How far an upright's place falls for each half pixel, Q20.
    fall: Lanes<S>,
    /// Each lane's patch and the first of the four samples that it lies among, and those samples.
    square: [Lanes<S>; 2],
    corners: [Lanes<S>; 4],
    /// What the other lanes get.
    unlit: Lanes<S>,
    /// How deep a flat is on each lane's nearest and farthest row.
    depths: [Lanes<S>; 2],
}

impl<'a, S: Simd, const KIND: u32> Sampler<'a, S, KIND> {
    #[inline(always)]
    fn new(simd: S, scene: &'a Scene<'a>, stretch: &'a Stretch<'a>) -> Self {
        let Stretch { entry, sheet, first_column, band, .. } = stretch;
        let view = scene.view;
        let cover = Cover::new(simd, sheet);
        let zero = splat(simd, 0);
        let [plane, style] = match KIND {
            FLAT => [zero + entry.span.plane, zero + entry.span.style],
            _ => [load(simd, &sheet.plane), load(simd, &sheet.style)],
        };
        let glows = (style & EMISSIVE).simd_ne(0);
        let is_shown =
            cover.height.simd_ne(0) & cover.top.simd_lt(band.end) & (cover.top + cover.height).simd_gt(band.start);
        let mut ways = rays(simd, view, *first_column);
        let mut fall = zero;
        if KIND == UPRIGHT {
            let depth = load(simd, &sheet.depth).min(i32::MAX as u32);
            let short = (depth - (depth >> SHORTER_SHIFT)).saturating_sub(SHORT);
            let x = mul_signed(ways[0], short, view.bits) + view.eye.x as u32;
            let y = mul_signed(ways[1], short, view.bits) + view.eye.y as u32;
            let is_side = (plane & PLANE_KIND).simd_ge(FACING_SIDE);
            let runs_south = (plane & (FACING_CORNER | 1)).simd_eq(FACING_SIDE | 1);
            let is_reflected = entry.span.lens & UPSIDE_DOWN != 0;
            let eye = if is_reflected { load(simd, &sheet.anchor) } else { zero + view.eye_height as u32 };
            ways = [runs_south.select(y, x), is_side.select(eye, y)];
            let whole = quotient(depth, 1 << 15, zero + view.focal);
            fall = is_side.select(whole - (whole >> 11), zero);
        }
        let last = cover.top + cover.height - 1;
        let mut depths = [zero; 2];
        if KIND == FLAT {
            for (depth, row) in depths.iter_mut().zip(&[cover.top, last]) {
                let downward = (*row << 1).cast_signed() + (1 - view.horizon);
                *depth = quotient(zero + entry.span.depth, view.focal, (downward.abs().cast_unsigned() << 11) + SHORT);
            }
            depths = [depths[0].min(depths[1]), depths[0].max(depths[1])];
        }
        Self {
            scene,
            stretch,
            first: cover.top,
            last,
            plane,
            takes_light: is_shown & !glows & plane.simd_ne(0),
            ways,
            fall,
            square: [zero, zero + u32::MAX],
            corners: [zero; 4],
            unlit: glows.select(zero + FULL_LIGHT, zero + view.ambient),
            depths,
        }
    }

    #[inline(always)]
    fn fill(mut self, lit: &Lit<'_>, nearby: &mut Nearby, mut lines: &mut [Array]) {
        let shift = self.scene.view.light_rows;
        let mut row = self.stretch.first_row();
        let mut sampled = row >> shift << shift;
        if shift == 0 {
            for (line, row) in lines.iter_mut().zip(row..) {
                self.sample(lit, nearby, row).pack().store_array(line);
            }
            return;
        }
        let mut above = None;
        loop {
            let below = self.sample(lit, nearby, sampled);
            if let Some(above) = above {
                let Some(block) = lines.split_off_mut(..((sampled - row) as usize).min(lines.len())) else { break };
                let mut ramp = Ramp::new(above, below, shift, row & ((1 << shift) - 1));
                for line in block {
                    ramp.next().store_array(line);
                }
                row = sampled;
            }
            match lines {
                [] => return,
                [line] if row == sampled => return below.pack().store_array(line),
                _ => above = Some(below),
            }
            sampled += 1 << shift;
        }
    }

    /// Where in its plane each lane takes its light on a row, or on the nearest row of its own span.
    #[inline(always)]
    fn place(&self, row: u32) -> [Lanes<S>; 2] {
        let simd = self.plane.token();
        let Stretch { entry, sheet, .. } = self.stretch;
        let view = self.scene.view;
        let rows = splat(simd, row).max(self.first).min(self.last);
        let downward = (rows << 1).cast_signed() + (1 - view.horizon);
        if KIND == UPRIGHT {
            let downward = if entry.span.lens & UPSIDE_DOWN != 0 { -downward } else { downward };
            return [self.ways[0], self.ways[1] - mul_signed(downward.cast_unsigned(), self.fall, 4)];
        }
        let depth = if KIND == FLAT {
            let closing = view.downward(row.max(entry.top).min(entry.bottom - 1)).unsigned_abs() << 11;
            self.depths[0].max(mul_div(entry.span.depth, view.focal, closing + SHORT)).min(self.depths[1])
        } else {
            let scale = (load(simd, &sheet.v_step) & 31).cast_signed();
            let closing =
                (((downward << 11) >> scale) + load(simd, &sheet.v_origin).cast_signed()).abs().cast_unsigned();
            quotient(load(simd, &sheet.depth), view.focal, closing.max(1) + SHORT)
        };
        let depth = depth.saturating_sub(SHORT);
        let x = mul_signed(self.ways[0], depth, view.bits) + view.eye.x as u32;
        let y = mul_signed(self.ways[1], depth, view.bits) + view.eye.y as u32;
        if KIND == SLOPE {
            let cell = load(simd, &sheet.anchor);
            let [left, top] = [(cell << 16).cast_signed(), (cell & 0xffff_0000).cast_signed()];
            let x = x.cast_signed().max(left).min(left + (ONE - 1));
            let y = y.cast_signed().max(top).min(top + (ONE - 1));
            return [x.cast_unsigned(), y.cast_unsigned()];
        }
        let size = (self.scene.world.size() + 2 * LIT_MARGIN) << 16_u32;
        let is_near = (x + (LIT_MARGIN << 16)).simd_lt(size.x) & (y + (LIT_MARGIN << 16)).simd_lt(size.y);
        let far = splat(simd, FAR_AWAY.wrapping_neg());
        [is_near.select(x, far), is_near.select(y, far)]
    }

    #[inline(always)]
    fn sample(&mut self, lit: &Lit<'_>, nearby: &mut Nearby, row: u32) -> Wide<S> {
        let [u, v] = self.place(row);
        let [across, down] = [u & ((1 << PATCH_SHIFT) - 1), v & ((1 << PATCH_SHIFT) - 1)];
        let [across, down] = [across + across + across, down + down + down];
        let place = (u >> PATCH_SHIFT) & 0xffff | (v >> PATCH_SHIFT) << 16;
        let first = (across >> PATCH_SHIFT) + (down >> PATCH_SHIFT << 2);
        if (self.takes_light & (place.simd_ne(self.square[0]) | first.simd_ne(self.square[1]))).any_true() {
            self.square = [place, first];
            self.corners = nearby.corners(lit, self.takes_light, [place, self.plane], first);
        }
        let [across, down] = [(across >> (PATCH_SHIFT - 8)) & 255, (down >> (PATCH_SHIFT - 8)) & 255];
        let [upper_left, lower_left, upper_right, lower_right] = self.corners;
        let upper = Wide::new(upper_left).mix(Wide::new(upper_right), across);
        let light = upper.mix(Wide::new(lower_left).mix(Wide::new(lower_right), across), down);
        light.or_else(self.takes_light, self.unlit)
    }
}
