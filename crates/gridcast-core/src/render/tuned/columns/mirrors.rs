//! Mirrors and water.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::numbers::{Ints, Mask, apart, take_group};
use super::tracer::{Eye, Forks, Starts, Tracers, Windows};
use crate::limits::REFLECTIONS;
use crate::ray::walk::{UNKNOWN_FACE, normal};
use crate::render::lens::{UPSIDE_DOWN, turned_lens};
use crate::render::mirrors::{MIRROR_STYLE, mirror_style, reflected_eye};
use crate::render::span::REFLECTIONS_SHIFT;
use crate::render::tracer::LAST_EVENT;
use crate::render::tuned::sheet::Spans;

impl<S: Simd> Tracers<'_, '_, S> {
    /// Adds surfaces or, if a share (Q8) of them is a reflection, layers.
    #[inline(always)]
    pub fn add_opaque(&mut self, lanes: Mask<S>, spans: &Spans<S>, rows: [Ints<S>; 2], share: u32) {
        let mut mirrors;
        let mut spans = spans;
        if share != 0 {
            mirrors = *spans;
            mirrors.first.style = spans.first.style & !MIRROR_STYLE | mirror_style(share);
            mirrors.style = spans.style & !MIRROR_STYLE as i32 | mirror_style(share) as i32;
            spans = &mirrors;
        }
        self.add(lanes, spans, rows, share != 0);
    }

    /// Returns the share of some rows of the floor that is a reflection.
    #[inline(always)]
    pub fn reflect_in_floor(&mut self, lanes: Mask<S>, [top, bottom]: [Ints<S>; 2]) -> u32 {
        if self.lens >> REFLECTIONS_SHIFT >= REFLECTIONS {
            return 0;
        }
        let horizon = self.view.horizon;
        let window = Windows { top: -bottom + horizon, bottom: -top + horizon, ..self.shore.window };
        let eye = Eye {
            height: 2 * self.floor.top - self.view.eye_height,
            lens: (self.lens ^ UPSIDE_DOWN) + (1 << REFLECTIONS_SHIFT),
            ..self.eye()
        };
        self.postpone(&Forks { lanes, starts: Starts { window, ..self.shore }, eye });
        self.world.pictures.rows[self.floor.flat_row as usize].mirrors >> 16
    }

    /// The same for a face of the solid with an index in the cell's stack.
    #[inline(always)]
    pub fn reflect_in_face(
        &mut self,
        lanes: Mask<S>,
        number: u32,
        depth: Ints<S>,
        face: u32,
        rows: [Ints<S>; 2],
    ) -> u32 {
        if self.lens >> REFLECTIONS_SHIFT >= REFLECTIONS {
            return 0;
        }
        apart!(self.simd, {
            let solid = &self.solids.all[number as usize];
            let [top, bottom] = rows;
            let zero = self.splat(0);
            let mut starts = self.starts_with(Windows {
                top,
                bottom,
                since: depth,
                last_event: zero + LAST_EVENT as i32,
                ..self.window
            });
            starts.face = zero + UNKNOWN_FACE as i32;
            if number < self.solids.stack.slabs {
                let room = zero + self.front_room as i32;
                starts.cell = [starts.cell[0] + normal(face).x, starts.cell[1] + normal(face).y];
                starts.window = Windows { top, bottom, room, floor: room - 1, since: zero, last_event: zero };
            }
            let mut rest = lanes;
            while let Some((lanes, cell)) = take_group(&mut rest, self.walks.at.cell.each_ref()) {
                match reflected_eye(solid, IVec2::from(cell), face, self.walks.origin) {
                    Some((position, turn)) => {
                        let eye = Eye { position, lens: turned_lens(self.lens, turn), ..self.eye() };
                        self.postpone(&Forks { lanes, starts, eye });
                    }
                    None => self.out.is_declined = true,
                }
            }
            self.world.pictures.rows[solid.side_row as usize].mirrors & 0xffff
        })
    }
}
