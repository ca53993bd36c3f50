//! The spans of walls, steps, doors and panes. Twin of `shaders/columns/faces.wgsl`.

use super::span::Span;
use super::tracer::{Ground, Tracer, Witness};
use crate::fixed::{ONE, bit_length};
use crate::ray::walk::{Crossing, SOUTH, TURNED};
use crate::world::atlas::MIP_ENTRIES;
use crate::world::look::{FORM_WALL, GLOWING_WALLS, Look, NO_PICTURE, READS_BACKWARD, READS_FORWARD, SPLITS};
use crate::world::style::{EMISSIVE, FACE_SHIFT, OPACITY_SHIFT, SLANTED};

/// Which part of a cell a face belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// A wall that fills the cell, or a step or lintel.
    Side,
    /// What stands in the cell, and may have slid or risen.
    Leaf,
}

impl<W: Witness, const RICH: bool> Tracer<'_, W, RICH> {
    /// Draws an opaque face of `look`, seen from over `ground`.
    #[inline(always)]
    pub fn face(&mut self, ground: &Ground, look: &Look, part: Part, crossing: Crossing, [top, mut bottom]: [i32; 2]) {
        if top >= bottom {
            return;
        }
        // A wall beside a door or thin wall shows its jamb. So do that door's own step and lintel.
        let is_jamb =
            look.form == FORM_WALL && ground.jamb & 0xffff != NO_PICTURE && ground.jamb >> 16 == crossing.face & 1;
        let is_frame = part == Part::Side && look.jamb & 0xffff != NO_PICTURE;
        let own = face_picture(look.north_east, look.south_west, crossing.face);
        let mut span = self.upright(look, part, crossing);
        let level = span.mip;
        span.mip += (if is_jamb {
            ground.jamb
        } else if is_frame {
            look.jamb
        } else {
            own
        } & 0xffff)
            * MIP_ENTRIES;
        if is_frame {
            span.style &= !EMISSIVE;
        }
        if RICH && !is_jamb {
            let lift = if part == Part::Leaf { look.lift } else { 0 };
            for course in &self.world.courses[look.courses()] {
                let edge = self.view.row(course.base + lift, crossing.distance).clamp(top, bottom);
                if edge == top || (edge < bottom && self.is_crowded()) {
                    self.out.overflowed |= edge != top;
                    break;
                }
                self.add_surface(Span { v_step: self.inward(span.v_step, edge), ..span }, edge, bottom);
                bottom = edge;
                span.mip = level + face_picture(course.north_east, course.south_west, crossing.face) * MIP_ENTRIES;
                span.v_origin = self.v_origin(course.base + lift);
            }
        }
        self.add_surface(Span { v_step: self.inward(span.v_step, top), ..span }, top, bottom);
    }

    /// Adds a see-through face as a layer.
    pub fn pane(&mut self, look: &Look, crossing: Crossing) {
        let top = self.row(look.ceiling_height, crossing.distance);
        let bottom = self.row(look.floor_height + look.lift, crossing.distance);
        // A ray through the joint of two panes meets both.
        if top < bottom && crossing.distance != self.last_pane {
            let mut span = self.upright(look, Part::Leaf, crossing);
            span.mip += face_picture(look.north_east, look.south_west, crossing.face) * MIP_ENTRIES;
            span.v_step = self.inward(span.v_step, top);
            self.add_layer(span, top, bottom);
        }
        self.last_pane = crossing.distance;
    }

    /// For a texture that stands on a height.
    #[inline(always)]
    fn v_origin(&self, base: i32) -> u32 {
        ((base - self.view.eye_height) as u32).wrapping_mul(self.view.repeat)
    }

    /// A face's span, with no rows or picture yet.
    #[inline(always)]
    fn upright(&self, look: &Look, part: Part, Crossing { distance, face }: Crossing) -> Span {
        let (view, walk) = (self.view, &self.walk);
        let axis = (face & 1) as usize;
        let corner = walk.cell * ONE;
        let along = walk.point(distance).clamp(corner, corner + (ONE - 1))[axis];
        let (traits, slide, lift) =
            if part == Part::Leaf { (look.traits, look.slide[axis], look.lift) } else { (0, 0, 0) };
        let slid = if RICH && traits & SPLITS != 0 && along & (ONE / 2) == 0 { along + slide } else { along - slide };
        let u = (slid as u32).wrapping_mul(view.repeat) >> 16;
        let reads_backward = traits & READS_BACKWARD != 0 || (traits & READS_FORWARD == 0 && face & 7 < SOUTH);
        let v_step = view.half_pixel(distance, view.repeat);
        // A wall seen at a slant is squeezed sideways, and needs a smaller texture than its depth says.
        let squareness = bit_length(walk.squareness(if RICH { face } else { face & 1 }));
        let glow = if look.traits & GLOWING_WALLS != 0 { EMISSIVE } else { 0 };
        let turn = if RICH && face & TURNED != 0 { SLANTED } else { 0 };
        Span {
            rows: 0,
            depth: distance,
            mip: view.mip(bit_length(v_step) + view.bits.max(squareness) - squareness),
            u: if reads_backward { u ^ 0xffff } else { u },
            v_origin: self.v_origin(lift),
            v_step,
            id: look.id,
            style: self.style_at(distance) | 256 << OPACITY_SHIFT | glow | (face & 7) << FACE_SHIFT | turn | look.style,
        }
    }
}

#[inline(always)]
fn face_picture(north_east: u32, south_west: u32, face: u32) -> u32 {
    (if face & 7 < SOUTH { north_east } else { south_west }) >> ((face & 1) * 16) & 0xffff
}
