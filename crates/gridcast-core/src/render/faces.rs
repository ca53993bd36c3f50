//! The spans of solids' sides. Twin of `shaders/columns/faces.wgsl`.

use super::span::Span;
use super::tracer::{Tracer, Witness};
use crate::art::atlas::MIP_ENTRIES;
use crate::fixed::{ONE, bit_length};
use crate::ray::walk::{Crossing, SOUTH, TURNED};
use crate::solids::records::{FRAME, GLOWING_SIDES, JAMBS, READS_BACKWARD, READS_FORWARD, Solid, WALL};
use crate::style::{EMISSIVE, FACE_SHIFT, OPACITY_SHIFT, SLANTED};

impl<W: Witness, const RICH: bool> Tracer<'_, W, RICH> {
    /// Draws some rows of an opaque face, and the sprites that show on it.
    #[inline(always)]
    pub fn face(&mut self, solid: &Solid, crossing: Crossing, rows @ [top, mut bottom]: [i32; 2]) {
        if top >= bottom {
            return;
        }
        let pictures = &self.world.pictures;
        let own = &pictures.tiles[solid.side_tile as usize];
        let is_jamb = solid.has(WALL) && self.floor.has(JAMBS << (crossing.face & 1));
        let picture = match () {
            () if is_jamb => pictures.tiles[self.floor.flat_tile as usize].roof_jamb >> 16,
            () if solid.has(FRAME) => own.roof_jamb >> 16,
            () => face_picture(own.north_east, own.south_west, crossing.face),
        };
        let mut span = self.upright(solid, crossing);
        let level = span.mip;
        span.mip += picture * MIP_ENTRIES;
        if RICH && !is_jamb && own.storeys != 0 {
            for storey in pictures.storeys_of(own) {
                let edge = self.view.row(storey.base + solid.lift, crossing.distance).clamp(top, bottom);
                if edge == top || (edge < bottom && self.is_crowded()) {
                    self.out.overflowed |= edge != top;
                    break;
                }
                self.add_surface(Span { v_step: self.inward(span.v_step, edge), ..span }, edge, bottom);
                bottom = edge;
                span.mip = level + face_picture(storey.north_east, storey.south_west, crossing.face) * MIP_ENTRIES;
                span.v_origin = self.v_origin(storey.base + solid.lift);
            }
        }
        self.add_surface(Span { v_step: self.inward(span.v_step, top), ..span }, top, bottom);
        self.meet_sprites_on(solid, crossing, rows);
    }

    /// Adds a see-through face as a layer.
    pub fn pane(&mut self, solid: &Solid, crossing: Crossing) {
        let top = self.row(solid.top, crossing.distance);
        let bottom = self.row(solid.bottom, crossing.distance);
        // A ray through the joint of two panes meets both.
        if top < bottom && crossing.distance != self.last_pane {
            let own = &self.world.pictures.tiles[solid.side_tile as usize];
            let mut span = self.upright(solid, crossing);
            span.mip += face_picture(own.north_east, own.south_west, crossing.face) * MIP_ENTRIES;
            span.v_step = self.inward(span.v_step, top);
            self.add_layer(span, top, bottom);
            self.meet_sprites_on(solid, crossing, [top, bottom]);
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
    fn upright(&self, solid: &Solid, Crossing { distance, face }: Crossing) -> Span {
        let view = self.view;
        let walk = &self.walk;
        let axis = (face & 1) as usize;
        let corner = walk.cell * ONE;
        let along = walk.point(distance).clamp(corner, corner + (ONE - 1))[axis];
        let u = ((along - solid.slide[axis]) as u32).wrapping_mul(view.repeat) >> 16;
        let reads_backward = solid.has(READS_BACKWARD) || (!solid.has(READS_FORWARD) && face & 7 < SOUTH);
        let v_step = view.half_pixel(distance, view.repeat);
        // A wall seen at a slant is squeezed sideways, and needs a smaller texture than its depth says.
        let squareness = bit_length(walk.squareness(if RICH { face } else { face & 1 }));
        let glow = if solid.traits & (GLOWING_SIDES | FRAME) == GLOWING_SIDES { EMISSIVE } else { 0 };
        let turn = if RICH && face & TURNED != 0 { SLANTED } else { 0 };
        Span {
            rows: 0,
            depth: distance,
            mip: view.mip(bit_length(v_step) + view.bits.max(squareness) - squareness),
            u: if reads_backward { u ^ 0xffff } else { u },
            v_origin: self.v_origin(solid.lift),
            v_step,
            id: self.solids.stack.id,
            style: self.style_at(distance) | 256 << OPACITY_SHIFT | glow | (face & 7) << FACE_SHIFT | turn,
        }
    }
}

#[inline(always)]
fn face_picture(north_east: u32, south_west: u32, face: u32) -> u32 {
    (if face & 7 < SOUTH { north_east } else { south_west }) >> ((face & 1) * 16) & 0xffff
}
