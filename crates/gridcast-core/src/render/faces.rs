//! The spans of solids' sides. Twin of `shaders/columns/faces.wgsl`.

use super::span::Span;
use super::tracer::{Tracer, Witness};
use crate::art::atlas::MIP_ENTRIES;
use crate::fixed::{ONE, bit_length};
use crate::light::patch::side_plane;
use crate::ray::walk::{Crossing, SOUTH, TURNED};
use crate::solids::records::{
    FLOOR_SHIFT, FRAME, GLOWING_SIDES, JAMBS, MIRROR_SIDES, READS_BACKWARD, READS_FORWARD, Solid, WALL,
};
use crate::style::{EMISSIVE, FACE_SHIFT, OPACITY_SHIFT, SLANTED};
use crate::world::map::pictures::TilePictures;

impl<W: Witness, const RICH: bool, const TALL: bool> Tracer<'_, W, RICH, TALL> {
    /// Draws some rows of an opaque face, and the sprites that show on it. `number` is its solid's index in the stack.
    #[inline(always)]
    pub fn face(&mut self, number: u32, crossing: Crossing, rows @ [top, mut bottom]: [i32; 2]) {
        if top >= bottom {
            return;
        }
        let solid = &self.solids.all[number as usize];
        let pictures = &self.world.pictures;
        let is_jamb = solid.has(WALL) && self.floor.has(JAMBS << (crossing.face & 1));
        let own = &pictures.rows[if is_jamb { self.floor.flat_row } else { solid.side_row } as usize];
        let is_framed = is_jamb || solid.has(FRAME);
        let picture =
            if is_framed { own.roof_jamb >> 16 } else { face_picture(own.north_east, own.south_west, crossing.face) };
        let reflects = TALL && !is_framed && solid.has(MIRROR_SIDES);
        let share = if reflects { self.reflect_in_face(number, crossing, rows) } else { 0 };
        let repeat = self.repeat(own);
        let mut span = self.upright(solid, crossing, repeat);
        let level = span.mip;
        span.mip += picture * MIP_ENTRIES;
        if RICH && !is_jamb && own.storeys != 0 {
            for storey in pictures.storeys_of(own) {
                let edge = self.view.row(storey.base + solid.base, crossing.distance).clamp(top, bottom);
                if edge == top || (edge < bottom && self.is_crowded()) {
                    self.out.overflowed |= edge != top;
                    break;
                }
                self.add_opaque(Span { v_step: self.inward(span.v_step, edge), ..span }, [edge, bottom], solid, share);
                bottom = edge;
                span.mip = level + face_picture(storey.north_east, storey.south_west, crossing.face) * MIP_ENTRIES;
                span.v_origin = self.v_origin(storey.base + solid.base, repeat);
            }
        }
        self.add_opaque(Span { v_step: self.inward(span.v_step, top), ..span }, [top, bottom], solid, share);
        self.meet_sprites_on(solid, crossing, rows);
    }

    /// Adds a see-through face as a layer.
    pub fn pane(&mut self, solid: &Solid, crossing: Crossing) {
        let [ceiling, floor] = self.gap(crossing.distance);
        let [foot, height] = self.heights(solid, solid, crossing.distance);
        let rows @ [top, bottom] =
            [height.min(ceiling), foot.max(floor)].map(|height| self.row(height, crossing.distance));
        // A ray through the joint of two panes on one floor meets both.
        let place = crossing.distance ^ solid.traits >> FLOOR_SHIFT << FLOOR_SHIFT;
        if top < bottom && place != self.last_pane {
            let own = &self.world.pictures.rows[solid.side_row as usize];
            let mut span = self.upright(solid, crossing, self.repeat(own));
            span.mip += face_picture(own.north_east, own.south_west, crossing.face) * MIP_ENTRIES;
            span.v_step = self.inward(span.v_step, top);
            self.add_layer(span, rows, solid);
            self.meet_sprites_on(solid, crossing, rows);
        }
        self.last_pane = place;
    }

    /// Textures a cell.
    #[inline(always)]
    fn repeat(&self, pictures: &TilePictures) -> u32 {
        if TALL && pictures.repeat != 0 { pictures.repeat } else { self.view.repeat }
    }

    /// For a texture that stands on a height.
    #[inline(always)]
    fn v_origin(&self, base: i32, repeat: u32) -> u32 {
        ((base - self.view.eye_height) as u32).wrapping_mul(repeat)
    }

    /// A face's span, with no rows or picture yet.
    #[inline(always)]
    fn upright(&self, solid: &Solid, Crossing { distance, face }: Crossing, repeat: u32) -> Span {
        let view = self.view;
        let walk = &self.walk;
        let axis = (face & 1) as usize;
        let corner = walk.cell * ONE;
        let along = walk.point(distance).clamp(corner, corner + (ONE - 1))[axis];
        let u = ((along - solid.slide[axis]) as u32).wrapping_mul(repeat) >> 16;
        let reads_backward = solid.has(READS_BACKWARD) || (!solid.has(READS_FORWARD) && face & 7 < SOUTH);
        let v_step = view.half_pixel(distance, repeat);
        // A wall seen at a slant is squeezed sideways, and needs a smaller texture than its depth says.
        let squareness = bit_length(walk.squareness(if RICH { face } else { face & 1 }));
        let glow = if solid.traits & (GLOWING_SIDES | FRAME) == GLOWING_SIDES { EMISSIVE } else { 0 };
        let turn = if RICH && face & TURNED != 0 { SLANTED } else { 0 };
        Span {
            depth: distance,
            mip: view.mip(bit_length(v_step) + view.bits.max(squareness) - squareness),
            u: if reads_backward { u ^ 0xffff } else { u },
            v_origin: self.v_origin(solid.base, repeat),
            v_step,
            id: solid.id,
            style: self.style_at(distance) | 256 << OPACITY_SHIFT | glow | (face & 7) << FACE_SHIFT | turn,
            plane: if RICH { side_plane(solid, walk.cell, face) } else { 0 },
            ..Span::default()
        }
    }
}

#[inline(always)]
fn face_picture(north_east: u32, south_west: u32, face: u32) -> u32 {
    (if face & 7 < SOUTH { north_east } else { south_west }) >> ((face & 1) * 16) & 0xffff
}
