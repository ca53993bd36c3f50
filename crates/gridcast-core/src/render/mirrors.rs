//! Mirrors and water. Twin of `shaders/columns/mirrors.wgsl`.
//!
//! The rows of a mirror wait as a part of the ray, with the eye reflected. What that part meets are their surfaces, and
//! the mirror's own texture is a layer over them.

use glam::IVec2;

use super::lens::{UPSIDE_DOWN, turn_of, turned, turned_lens};
use super::span::{Fork, REFLECTIONS_SHIFT, Span, Window};
use super::tracer::{LAST_EVENT, Tracer, Witness};
use crate::fixed::ONE;
use crate::limits::{COLUMN_FORKS, COLUMN_LAYERS, REFLECTIONS, STOREYS};
use crate::ray::walk::{Crossing, INSIDE, TURNED, UNKNOWN_FACE, normal};
use crate::record::constants;
use crate::solids::records::Solid;
use crate::style::{MIRROR, OPACITY_SHIFT};

constants! {
    /// From farther than this, Q16, the reflected eye could be beyond what a walk can start from.
    FARTHEST_MIRROR = 1 << 29;
    /// A mirror must have room for all its storeys.
    LAYERS_BEFORE_A_MIRROR = COLUMN_LAYERS - STOREYS as u32;
}

/// The bits of a style that [`mirror_style`] replaces.
pub const MIRROR_STYLE: u32 = 511 << OPACITY_SHIFT | MIRROR;

/// For a mirror of which a share (Q8) is its reflection.
#[inline(always)]
pub fn mirror_style(share: u32) -> u32 {
    (256 - share) << OPACITY_SHIFT | MIRROR
}

/// Where a face reflects an eye to, and the turn that it gives the view.
pub fn reflected_eye(solid: &Solid, cell: IVec2, face: u32, eye: IVec2) -> Option<(IVec2, u32)> {
    let outward = normal(face);
    let on_face = IVec2::select(outward.cmpgt(IVec2::ZERO), solid.high, solid.low);
    let anchor = cell * ONE + if face & TURNED != 0 { IVec2::splat(ONE / 2) } else { on_face };
    let offset = eye - anchor;
    let turn = turn_of(outward);
    (face != INSIDE && offset.abs().max_element() as u32 <= FARTHEST_MIRROR)
        .then(|| (anchor + turned(offset, turn), turn))
}

impl<W: Witness> Tracer<'_, W> {
    /// Adds a surface or, if a share (Q8) of it is a reflection, a layer.
    #[inline(always)]
    pub fn add_opaque(&mut self, span: Span, rows: [i32; 2], solid: &Solid, share: u32) {
        if share == 0 {
            self.add_surface(span, rows, solid);
        } else if rows[0] < rows[1] {
            let style = span.style & !MIRROR_STYLE | mirror_style(share);
            self.add_layer(Span { style, ..span }, rows, solid);
        }
    }

    /// Makes a reflection wait, and says whether it does.
    fn reflect(&mut self, fork: Fork) -> bool {
        let is_wanted = self.lens >> REFLECTIONS_SHIFT < REFLECTIONS;
        let is_full =
            self.out.forks.len() == COLUMN_FORKS as usize || self.out.layers.len() >= LAYERS_BEFORE_A_MIRROR as usize;
        let has_room = !is_full && !self.is_crowded();
        self.out.overflowed |= is_wanted && !has_room;
        self.out.forks.extend((is_wanted && has_room).then_some(fork));
        is_wanted && has_room
    }

    /// Returns the share of some rows of the floor that is a reflection.
    pub fn reflect_in_floor(&mut self, [top, bottom]: [i32; 2]) -> u32 {
        let horizon = self.view.horizon;
        let fork = Fork {
            window: Window { top: horizon - bottom, bottom: horizon - top, ..self.shore.window },
            eye_height: 2 * self.floor.top - self.view.eye_height,
            lens: (self.lens ^ UPSIDE_DOWN) + (1 << REFLECTIONS_SHIFT),
            ..self.shore
        };
        if self.reflect(fork) { self.world.pictures.rows[self.floor.flat_row as usize].mirrors >> 16 } else { 0 }
    }

    /// The same for a face of the solid with an index in the cell's stack.
    pub fn reflect_in_face(
        &mut self,
        number: u32,
        Crossing { distance, face }: Crossing,
        [top, bottom]: [i32; 2],
    ) -> u32 {
        let solid = &self.solids.all[number as usize];
        let outward = normal(face);
        let Some((eye, turn)) = reflected_eye(solid, self.walk.cell, face, self.walk.origin) else { return 0 };
        // A slab's face is on the border, so its reflection starts in the cell before.
        let (cell, window) = if number < self.solids.stack.slabs {
            let room = self.front_room;
            (self.walk.cell + outward, Window { top, bottom, room, floor: room - 1, since: 0, last_event: 0 })
        } else {
            (self.walk.cell, Window { top, bottom, since: distance, last_event: LAST_EVENT, ..self.window })
        };
        let fork = Fork { cell, face: UNKNOWN_FACE, eye, lens: turned_lens(self.lens, turn), ..self.fork_with(window) };
        if self.reflect(fork) { self.world.pictures.rows[solid.side_row as usize].mirrors & 0xffff } else { 0 }
    }
}
