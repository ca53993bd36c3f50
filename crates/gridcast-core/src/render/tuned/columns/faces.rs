//! The spans of solids' sides.

use fearless_simd::prelude::*;

use super::numbers::{Ints, Mask, apart, assign, bit_length, mul_div};
use super::tracer::Tracers;
use crate::art::atlas::MIP_ENTRIES;
use crate::fixed::ONE;
use crate::light::patch::{side_plane, side_plane_stride};
use crate::ray::walk::{TURNED, normal};
use crate::render::faces::{Cladding, face_picture, face_style, reads_backward};
use crate::render::span::Span;
use crate::render::tuned::sheet::Spans;
use crate::simd::mul_shift_capped;
use crate::solids::records::{FLOOR_SHIFT, Solid};
use crate::style::CLEARNESS_SHIFT;

impl<S: Simd> Tracers<'_, '_, S> {
    /// Draws some rows of an opaque face, and the sprites that show on it. `number` is its solid's index in the stack.
    #[inline(always)]
    pub fn face(&mut self, lanes: Mask<S>, number: u32, depth: Ints<S>, face: u32, rows: [Ints<S>; 2]) {
        let [top, mut bottom] = rows;
        let lanes = lanes & top.simd_lt(bottom);
        if !lanes.any_true() {
            return;
        }
        let solid = &self.solids.all[number as usize];
        let Cladding { own, mut picture, has_storeys, reflects } = Cladding::new(self.world, self.floor, solid, face);
        let share = if reflects { self.reflect_in_face(lanes, number, depth, face, rows) } else { 0 };
        let repeat = own.repeat_in(self.view.repeat);
        let mut spans = self.upright(solid, depth, face, repeat);
        let Spans { mip: level, v_step, .. } = spans;
        let mut storeys = if has_storeys { self.world.pictures.storeys_of(own) } else { &[] }.iter();
        loop {
            let storey = storeys.next();
            let edge = match storey {
                Some(storey) => self.free_row(self.splat(storey.base + solid.base), depth).max(top).min(bottom),
                None => top,
            };
            spans.mip = level + (picture * MIP_ENTRIES) as i32;
            spans.v_step = self.inward(v_step, edge);
            self.add_opaque(lanes, &spans, [edge, bottom], share);
            bottom = edge;
            let Some(storey) = storey.filter(|_| (lanes & top.simd_lt(bottom)).any_true()) else { break };
            picture = face_picture(storey.north_east, storey.south_west, face);
            spans.v_origin = self.splat(self.view.v_origin(storey.base + solid.base, repeat) as i32);
        }
        self.meet_sprites_on(lanes, solid, depth, face, rows);
    }

    /// Adds a see-through face as a layer.
    #[inline(always)]
    pub fn pane(&mut self, lanes: Mask<S>, solid: &Solid, depth: Ints<S>, face: u32) {
        let [ceiling, floor] = self.heights(self.ceiling, self.floor, depth);
        let [foot, height] = self.heights(solid, solid, depth);
        let rows @ [top, bottom] = [self.row(height.min(ceiling), depth), self.row(foot.max(floor), depth)];
        let place = depth ^ (solid.traits >> FLOOR_SHIFT << FLOOR_SHIFT) as i32;
        let shows = lanes & top.simd_lt(bottom) & place.simd_ne(self.last_pane);
        assign(&mut self.last_pane, lanes, place);
        if shows.any_true() {
            let own = &self.world.pictures.rows[solid.side_row as usize];
            let mut spans = self.upright(solid, depth, face, own.repeat_in(self.view.repeat));
            spans.mip += (face_picture(own.north_east, own.south_west, face) * MIP_ENTRIES) as i32;
            spans.v_step = self.inward(spans.v_step, top);
            self.add(shows, &spans, rows, true);
            self.open_front(shows, &{ self.walks.at });
            self.meet_sprites_on(shows, solid, depth, face, rows);
        }
    }

    /// A face's spans, with no rows or picture yet.
    #[inline(always)]
    fn upright(&self, solid: &Solid, depth: Ints<S>, face: u32, repeat: u32) -> Spans<S> {
        apart!(self.simd, {
            let Self { view, walks, .. } = self;
            let axis = (face & 1) as usize;
            let corner = walks.at.cell[axis] << 16;
            let along = walks.point(axis, depth).max(corner).min(corner + (ONE - 1));
            let u = (((along - solid.slide[axis]) * repeat as i32) >> 16) & 0xffff;
            let scaled = mul_shift_capped(depth.cast_unsigned(), repeat, 16);
            let v_step = mul_shift_capped(scaled, view.pixel, view.pixel_shift).cast_signed();
            let squareness = match face & TURNED {
                0 => walks.size[axis ^ 1],
                _ => (walks.direction[0] * normal(face).x + walks.direction[1] * normal(face).y).abs(),
            };
            let first = Span {
                v_origin: view.v_origin(solid.base, repeat),
                id: solid.id,
                style: face_style(solid, face),
                plane: side_plane(solid, glam::IVec2::ZERO, face),
                ..Span::default()
            };
            let mut spans = Spans::splat(self.simd, first);
            let fog = self.splat(view.fog_distance as i32);
            let clearness = if view.fog_distance == 0 { fog + 256 } else { mul_div(fog, 256, (depth >> 8) + fog) };
            let stride = side_plane_stride(face);
            spans.depth = depth;
            spans.mip = self.mip(v_step, (-bit_length(squareness) + view.bits as i32).max(0));
            spans.u = if reads_backward(solid, face) { u ^ 0xffff } else { u };
            spans.v_step = v_step;
            spans.style |= clearness << CLEARNESS_SHIFT;
            spans.plane += walks.at.cell[0] * stride.x + walks.at.cell[1] * stride.y;
            spans
        })
    }
}
