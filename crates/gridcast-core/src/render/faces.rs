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
use crate::world::World;
use crate::world::map::pictures::TilePictures;

/// What a face shows.
pub struct Cladding<'a> {
    pub own: &'a TilePictures,
    /// Under any storeys.
    pub picture: u32,
    pub has_storeys: bool,
    pub reflects: bool,
}

impl<'a> Cladding<'a> {
    /// For a face that is seen from over `floor`.
    #[inline(always)]
    pub fn new(world: &'a World, floor: &Solid, solid: &Solid, face: u32) -> Self {
        let is_jamb = solid.has(WALL) && floor.has(JAMBS << (face & 1));
        let own = &world.pictures.rows[if is_jamb { floor.flat_row } else { solid.side_row } as usize];
        let is_framed = is_jamb || solid.has(FRAME);
        let picture = if is_framed { own.roof_jamb >> 16 } else { face_picture(own.north_east, own.south_west, face) };
        Self {
            own,
            picture,
            has_storeys: !is_jamb && own.storeys != 0,
            reflects: !is_framed && solid.has(MIRROR_SIDES),
        }
    }
}

impl<W: Witness> Tracer<'_, W> {
    /// Draws some rows of an opaque face, and the sprites that show on it. `number` is its solid's index in the stack.
    #[inline(always)]
    pub fn face(&mut self, number: u32, crossing: Crossing, rows @ [top, mut bottom]: [i32; 2]) {
        if top >= bottom {
            return;
        }
        let solid = &self.solids.all[number as usize];
        let pictures = &self.world.pictures;
        let Cladding { own, picture, has_storeys, reflects } =
            Cladding::new(self.world, self.floor, solid, crossing.face);
        let share = if reflects { self.reflect_in_face(number, crossing, rows) } else { 0 };
        let repeat = self.repeat(own);
        let mut span = self.upright(solid, crossing, repeat);
        let level = span.mip;
        span.mip += picture * MIP_ENTRIES;
        if has_storeys {
            for storey in pictures.storeys_of(own) {
                let edge = self.view.row(storey.base + solid.base, crossing.distance).clamp(top, bottom);
                if edge == top || (edge < bottom && self.is_crowded()) {
                    self.out.overflowed |= edge != top;
                    break;
                }
                self.add_opaque(Span { v_step: self.inward(span.v_step, edge), ..span }, [edge, bottom], solid, share);
                bottom = edge;
                span.mip = level + face_picture(storey.north_east, storey.south_west, crossing.face) * MIP_ENTRIES;
                span.v_origin = self.view.v_origin(storey.base + solid.base, repeat);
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
        pictures.repeat_in(self.view.repeat)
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
        let v_step = view.half_pixel(distance, repeat);
        // A wall seen at a slant is squeezed sideways, and needs a smaller texture than its depth says.
        let squareness = bit_length(walk.squareness(face));
        Span {
            depth: distance,
            mip: view.mip(bit_length(v_step) + view.bits.max(squareness) - squareness),
            u: if reads_backward(solid, face) { u ^ 0xffff } else { u },
            v_origin: self.view.v_origin(solid.base, repeat),
            v_step,
            id: solid.id,
            style: self.style_at(distance) | face_style(solid, face),
            plane: side_plane(solid, walk.cell, face),
            ..Span::default()
        }
    }
}

#[inline(always)]
pub fn face_picture(north_east: u32, south_west: u32, face: u32) -> u32 {
    (if face & 7 < SOUTH { north_east } else { south_west }) >> ((face & 1) * 16) & 0xffff
}

#[inline(always)]
pub fn reads_backward(solid: &Solid, face: u32) -> bool {
    solid.has(READS_BACKWARD) || (!solid.has(READS_FORWARD) && face & 7 < SOUTH)
}

/// All of a face's style but its clearness.
#[inline(always)]
pub fn face_style(solid: &Solid, face: u32) -> u32 {
    let glow = if solid.traits & (GLOWING_SIDES | FRAME) == GLOWING_SIDES { EMISSIVE } else { 0 };
    let turn = if face & TURNED != 0 { SLANTED } else { 0 };
    256 << OPACITY_SHIFT | glow | (face & 7) << FACE_SHIFT | turn
}
