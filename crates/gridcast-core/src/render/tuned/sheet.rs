//! Spans of one kind, side by side, one to a lane.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16};

use super::lanes::{Array, Wide, load, splat};
use super::scene::Scene;
use crate::light::patch::FULL_LIGHT;
use crate::render::camera::LEAN_BUILD;
use crate::render::pixels::{SIDE_SHADE, SLANT_SHADE, tint};
use crate::render::span::{FLAT, Span};
use crate::simd::gather;
use crate::style::{CLEARNESS_SHIFT, EMISSIVE, FACE_SHIFT, SLANTED};

/// Lanes with no rows hold leftovers, which are computed on and never shown.
#[repr(align(64))]
#[derive(Clone, Default)]
pub struct Sheet {
    pub rows: Array,
    pub depth: Array,
    /// The entry of the mip table, and once the sheet is finished the first texel of that level.
    pub texels: Array,
    pub size: Array,
    pub u: Array,
    pub v_origin: Array,
    pub v_step: Array,
    pub id: Array,
    pub style: Array,
    /// In ambient light.
    pub gain: Array,
    pub haze: Array,
    /// What fog and the shade of its side leave of any light, Q8.
    pub scale: Array,
    pub plane: Array,
    pub anchor: Array,
}

/// Sixteen spans of one kind. What has no lanes here is the same in all, and so is all of a flat.
#[derive(Clone, Copy)]
pub struct Spans<S: Simd> {
    pub first: Span,
    pub depth: i32x16<S>,
    pub mip: i32x16<S>,
    pub u: i32x16<S>,
    pub v_origin: i32x16<S>,
    pub v_step: i32x16<S>,
    pub style: i32x16<S>,
    pub plane: i32x16<S>,
    pub anchor: i32x16<S>,
}

impl<S: Simd> Spans<S> {
    #[inline(always)]
    pub fn splat(simd: S, first: Span) -> Self {
        Self {
            first,
            depth: splat(simd, first.depth).cast_signed(),
            mip: splat(simd, first.mip).cast_signed(),
            u: splat(simd, first.u).cast_signed(),
            v_origin: splat(simd, first.v_origin).cast_signed(),
            v_step: splat(simd, first.v_step).cast_signed(),
            style: splat(simd, first.style).cast_signed(),
            plane: splat(simd, first.plane).cast_signed(),
            anchor: splat(simd, first.anchor).cast_signed(),
        }
    }
}

#[inline(always)]
pub fn put<S: Simd>(array: &mut Array, lanes: mask32x16<S>, value: i32x16<S>) {
    lanes.select(value.cast_unsigned(), load(lanes.token(), array)).store_array(array);
}

impl Sheet {
    /// Sets all but the rows of some lanes.
    #[inline(always)]
    pub fn set_lanes<S: Simd>(&mut self, lanes: mask32x16<S>, spans: &Spans<S>) {
        put(&mut self.depth, lanes, spans.depth);
        put(&mut self.texels, lanes, spans.mip);
        put(&mut self.u, lanes, spans.u);
        put(&mut self.v_origin, lanes, spans.v_origin);
        put(&mut self.v_step, lanes, spans.v_step);
        put(&mut self.id, lanes, i32x16::splat(lanes.token(), spans.first.id as i32));
        put(&mut self.style, lanes, spans.style);
        put(&mut self.plane, lanes, spans.plane);
        put(&mut self.anchor, lanes, spans.anchor);
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, span: &Span) {
        self.rows[lane] = span.rows;
        if span.kind() != FLAT {
            (self.depth[lane], self.texels[lane], self.u[lane]) = (span.depth, span.mip, span.u);
            (self.v_origin[lane], self.v_step[lane]) = (span.v_origin, span.v_step);
            (self.id[lane], self.style[lane]) = (span.id, span.style);
            self.plane[lane] = span.plane;
            self.anchor[lane] = span.anchor;
        }
    }

    /// Does for an upright or the sky all the work that is the same on every row. `first` is one of its spans.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S, scene: &Scene<'_>, first: &Span) {
        let (mips, entry) = (bytemuck::cast_slice(&scene.world.atlas.mips), load(simd, &self.texels) << 1);
        gather(mips, entry).store_array(&mut self.texels);
        gather(mips, entry + 1).store_array(&mut self.size);
        let style = load(simd, &self.style);
        let light = splat(simd, scene.view.ambient);
        let is_rich = scene.view.build != LEAN_BUILD;
        let mut shade = splat(simd, SIDE_SHADE);
        if is_rich {
            shade = (style & SLANTED).simd_eq(0).select(shade, splat(simd, SLANT_SHADE));
        }
        let mut light = Wide::new((style & EMISSIVE).simd_eq(0).select(light, splat(simd, FULL_LIGHT)));
        if is_rich {
            light = light.tint(tint(scene.world, first));
        }
        let side = (style & (EMISSIVE | 1 << FACE_SHIFT)).simd_eq(0).select(shade, splat(simd, 256));
        let clearness = style >> CLEARNESS_SHIFT;
        let scale = (side * clearness) >> 8;
        scale.store_array(&mut self.scale);
        light.scale(scale).pack().store_array(&mut self.gain);
        let haze = Wide::new(splat(simd, scene.view.fog)).scale(splat(simd, 256) - clearness);
        (haze.pack() | 0xff00_0000).store_array(&mut self.haze);
    }
}
