//! How a patch is named, and how light is read from it. Twin of `shaders/light/patch.wgsl`.

use glam::{IVec2, UVec2};

use crate::fixed::ONE;
use crate::ray::walk::{INSIDE, TURNED, normal};
use crate::record::constants;
use crate::solids::records::{SLOPED_BOTTOM, SLOPED_TOP, Solid};

constants! {
    /// Light that shows a texture as drawn, in each of three bytes.
    FULL_LIGHT = 0x80_8080;
    /// Light's own lengths are Q10: this many bits fewer than all others.
    COARSER = 6;
    /// The low bits of a plane are its kind, and the rest say where it is. No plane, zero, has ambient light alone.
    PLANE_SHIFT = 4;
    PLANE_KIND = 15;
    /// These are at a height. A slope's is its highest, or for a bottom its lowest.
    FACING_UP = 1;
    FACING_DOWN = 2;
    /// For a sprite, which takes light from every side.
    IN_THE_AIR = 3;
    SLOPING_UP = 4;
    SLOPING_DOWN = 5;
    /// Plus a face. It is at an x or a y.
    FACING_SIDE = 8;
    /// Plus one if it looks east, and two if south. It is at the product of that step and its points, in cells.
    FACING_CORNER = 12;
    /// Sprites take their light at heights that are this far apart, Q16.
    AIR_STEP = 1 << 12;
    /// Floors and ceilings that are more than this many cells outside the map share one light.
    LIT_MARGIN = 16;
    /// They take it from this far to the north-west, Q16.
    FAR_AWAY = 256 << 16;
    /// A patch's side is this bit of a Q16 length.
    PATCH_SHIFT = 15;
    SAMPLES = 16;
}

/// A word for each of a patch's samples, row by row.
pub type Samples<T = u32> = [T; SAMPLES as usize];

/// A patch of one world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Key {
    /// In half cells: its x and y, or on a wall its x or y and its height. Each has 16 bits.
    pub place: u32,
    pub plane: u32,
}

#[inline(always)]
fn plane(kind: u32, at: i32) -> u32 {
    kind | (at << PLANE_SHIFT) as u32
}

#[inline(always)]
pub fn top_plane(solid: &Solid) -> u32 {
    plane(if solid.has(SLOPED_TOP) { SLOPING_UP } else { FACING_UP }, solid.top >> COARSER)
}

#[inline(always)]
pub fn bottom_plane(solid: &Solid) -> u32 {
    plane(if solid.has(SLOPED_BOTTOM) { SLOPING_DOWN } else { FACING_DOWN }, solid.bottom >> COARSER)
}

#[inline(always)]
pub fn side_plane(solid: &Solid, cell: IVec2, face: u32) -> u32 {
    let outward = normal(face);
    if face & TURNED != 0 {
        let kind = FACING_CORNER + outward.cmpgt(IVec2::ZERO).bitmask();
        return plane(kind, outward.dot(cell) + outward.element_sum() / 2);
    }
    let corner = cell * ONE + if outward.element_sum() > 0 { solid.high } else { solid.low };
    let at = if face & 1 != 0 { corner.x } else { corner.y };
    if face == INSIDE { 0 } else { plane(FACING_SIDE + face, at >> COARSER) }
}

/// What a step to the next cell, east and south, adds to the plane of a side.
#[inline(always)]
pub fn side_plane_stride(face: u32) -> IVec2 {
    (if face & TURNED != 0 { normal(face) } else { normal(face).abs() << (16 - COARSER) }) << PLANE_SHIFT
}

#[inline(always)]
pub fn air_plane(height: i32) -> u32 {
    plane(IN_THE_AIR, (height & -(AIR_STEP as i32) | (AIR_STEP as i32 / 2)) >> COARSER)
}

/// Where a point lies in a plane.
pub fn in_plane(plane: u32, point: IVec2, height: i32) -> IVec2 {
    match plane & PLANE_KIND {
        ..FACING_SIDE => point,
        kind @ ..FACING_CORNER if kind & 1 != 0 => IVec2::new(point.y, height),
        _ => IVec2::new(point.x, height),
    }
}

/// The point from which a floor or a ceiling takes its light.
pub fn within_margin(point: IVec2, map: UVec2) -> IVec2 {
    let from_margin = point.as_uvec2().wrapping_add(UVec2::splat(LIT_MARGIN << 16));
    if from_margin.cmplt((map + 2 * LIT_MARGIN) << 16).all() { point } else { IVec2::splat(-(FAR_AWAY as i32)) }
}

impl Key {
    pub fn new(plane: u32, at: IVec2) -> Self {
        Self { place: (at.x >> PATCH_SHIFT) as u32 & 0xffff | ((at.y >> PATCH_SHIFT) as u32) << 16, plane }
    }

    /// Its first corner in its plane, Q16.
    pub fn corner(self) -> IVec2 {
        IVec2::new(self.place as i16 as i32, self.place as i32 >> 16) << PATCH_SHIFT
    }
}

/// From one three-byte colour toward another by a Q8 share.
#[inline(always)]
pub fn mix(from: u32, to: u32, share: u32) -> u32 {
    let blend = |mask: u32| (((from & mask) * (256 - share) + (to & mask) * share) >> 8) & mask;
    blend(0xff_00ff) | blend(0xff00)
}

/// The light at a place in a patch's plane, from the four samples round it. It is three bytes, where 128 is full.
pub fn blend_samples(gains: &Samples, at: IVec2) -> u32 {
    let steps = (at.as_uvec2() & ((1 << PATCH_SHIFT) - 1)) * 3;
    let share = (steps >> (PATCH_SHIFT - 8)) & 255;
    let first = ((steps.y >> PATCH_SHIFT) * 4 + (steps.x >> PATCH_SHIFT)) as usize;
    let across = |first: usize| mix(gains[first], gains[first + 1], share.x);
    mix(across(first), across(first + 4), share.y)
}
