//! Where a patch's samples stand, and the ways in which they look. Twin of `shaders/light/surface.wgsl`.

use glam::{IVec2, IVec3};

use super::patch::*;
use crate::fixed::root;
use crate::ray::walk::normal;
use crate::record::constants;
use crate::world::World;

constants! {
    /// One cell, and the length of a unit vector, Q10.
    CELL = 1024;
    PATCH_SIDE = CELL / 2;
    /// How far samples stand off their surface: more than rounding can move a slope by.
    NUDGE = 8;
    /// How far the outer samples keep from a patch's edge, so that each is on one side of a wall there.
    INSET = 2;
    /// A sample's four taps lie this far from it, one way and the other. No two share a row or a column.
    TAP_LONG = 64;
    TAP_SHORT = 21;
    /// The ways in which a sample looks for sky and for what is near. Each of `SKY_WAYS` is turned four times.
    SKY_RAYS = 32;
    /// A way to the sky climbs at least this much, which bounds how far an edit can matter.
    LEAST_CLIMB = 176;
    /// In cells.
    SKY_REACH = 64;
}

/// Unit vectors, Q10, round the z axis, as dense as the cosine law has them.
pub const SKY_WAYS: [[i32; 3]; SKY_RAYS as usize / 4] = [
    [237, 97, 991],
    [278, 346, 923],
    [99, 564, 849],
    [566, 372, 768],
    [358, 680, 677],
    [818, 227, 572],
    [660, 646, 443],
    [286, 949, 256],
];

/// A patch in space. Lengths are Q10.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    origin: IVec3,
    /// What one cell along each of its plane's axes adds.
    across: IVec3,
    down: IVec3,
    pub normal: IVec3,
    pub is_air: bool,
}

/// A box, by its least and its greatest corner.
pub type Bounds = [IVec3; 2];

fn unit(vector: IVec3) -> IVec3 {
    let length = root(vector.length_squared() as u32).max(1);
    (vector.abs().as_uvec3() * CELL / length).as_ivec3() * vector.signum()
}

/// Where the sample in a row or a column lies. Neighbouring patches share the first and the last.
#[inline(always)]
pub const fn lattice(index: u32) -> i32 {
    ((index * PATCH_SIDE + 1) / 3) as i32
}

#[inline(always)]
pub fn lattice_place(sample: u32) -> IVec2 {
    IVec2::new(lattice(sample & 3), lattice(sample >> 2))
}

/// Where a sample stands.
#[inline(always)]
pub fn anchor_place(sample: u32) -> IVec2 {
    lattice_place(sample).clamp(IVec2::splat(INSET as i32), IVec2::splat((PATCH_SIDE - INSET) as i32))
}

#[inline(always)]
pub fn tap_place(sample: u32, tap: u32) -> IVec2 {
    lattice_place(sample) + turned(IVec2::new(TAP_LONG as i32, TAP_SHORT as i32), tap)
}

#[inline(always)]
fn turned(vector: IVec2, quarters: u32) -> IVec2 {
    (if quarters & 1 != 0 { vector.perp() } else { vector }) * if quarters & 2 != 0 { -1 } else { 1 }
}

/// One of the eight samples round one, or itself where the patch ends.
#[inline(always)]
pub fn neighbour(sample: u32, number: u32) -> u32 {
    let step = turned(IVec2::new(1, (number >> 2) as i32), number);
    let place = IVec2::new((sample & 3) as i32, (sample >> 2) as i32) + step;
    if place.as_uvec2().max_element() < 4 { (place.y * 4 + place.x) as u32 } else { sample }
}

impl Surface {
    pub fn new(world: &World, key: Key) -> Self {
        let kind = key.plane & PLANE_KIND;
        let at = key.plane as i32 >> PLANE_SHIFT;
        let corner = key.corner() >> COARSER;
        let [cell, nudge] = [CELL, NUDGE].map(|length| length as i32);
        if kind >= FACING_SIDE {
            let (outward, start, along) = if kind >= FACING_CORNER {
                let outward = IVec2::new((kind & 1) as i32 * 2 - 1, (kind & 2) as i32 - 1);
                let y = outward.y * (at * cell - outward.x * corner.x);
                (outward, IVec2::new(corner.x, y), IVec2::new(1, -outward.x * outward.y))
            } else if kind & 1 != 0 {
                (normal(kind & 3), IVec2::new(at, corner.x), IVec2::Y)
            } else {
                (normal(kind & 3), IVec2::new(corner.x, at), IVec2::X)
            };
            return Self {
                origin: (start + outward * nudge).extend(corner.y),
                across: (along * cell).extend(0),
                down: IVec3::Z * cell,
                normal: unit((outward * cell).extend(0)),
                is_air: false,
            };
        }
        let upward = if kind == FACING_DOWN || kind == SLOPING_DOWN { -1 } else { 1 };
        let (height, slope) = if kind >= SLOPING_UP { sloping(world, key) } else { None }.unwrap_or((at, IVec2::ZERO));
        let lift = if kind == IN_THE_AIR { 0 } else { nudge + (slope.abs().element_sum() >> 8) };
        Self {
            origin: corner.extend(height + upward * lift),
            across: IVec3::new(cell, 0, slope.x),
            down: IVec3::new(0, cell, slope.y),
            normal: if slope == IVec2::ZERO { IVec3::Z * cell } else { unit((-slope).extend(cell)) } * upward,
            is_air: kind == IN_THE_AIR,
        }
    }

    /// One coordinate of the point at a place.
    #[inline(always)]
    pub fn coordinate(&self, axis: usize, place: IVec2) -> i32 {
        self.origin[axis] + ((place.x * self.across[axis] + place.y * self.down[axis]) >> 10)
    }

    #[inline(always)]
    pub fn point(&self, place: IVec2) -> IVec3 {
        self.origin + ((self.across * place.x + self.down * place.y) >> 10)
    }

    #[inline(always)]
    pub fn middle(&self) -> IVec3 {
        self.point(IVec2::splat(PATCH_SIDE as i32 / 2))
    }

    /// The box round all places up to a margin outside it.
    #[inline(always)]
    pub fn bounds(&self, margin: i32) -> Bounds {
        let corner = |inner: i32, outer: i32| {
            let sides =
                [self.across, self.down].map(|side| side.max(IVec3::ZERO) * inner + side.min(IVec3::ZERO) * outer);
            self.origin + ((sides[0] + sides[1]) >> 10)
        };
        let far = PATCH_SIDE as i32 + margin;
        [corner(-margin, far), corner(far, -margin)]
    }

    /// The unit vectors of its `SKY_RAYS`.
    pub fn ways(&self) -> impl Iterator<Item = IVec3> + use<> {
        let normal = self.normal;
        let is_level = normal.truncate() == IVec2::ZERO;
        let tangent = if is_level { IVec3::X * CELL as i32 } else { unit(normal.truncate().perp().extend(0)) };
        let uphill = normal.cross(tangent) >> 10;
        (0..SKY_RAYS).map(move |ray| {
            let way = IVec3::from(SKY_WAYS[ray as usize >> 2]);
            let aside = turned(way.truncate(), ray);
            (tangent * aside.x + uphill * aside.y + normal * way.z) >> 10
        })
    }
}

/// The whole ray to the sky along a unit vector, unless that points down.
#[inline(always)]
pub fn to_sky(way: IVec3) -> Option<IVec3> {
    (way.z > 0).then(|| way.with_z(way.z.max(LEAST_CLIMB as i32)) * SKY_REACH as i32)
}

/// The short ray along a unit vector. They are from an eighth of a cell to a whole one long, so that occlusion fades out.
#[inline(always)]
pub fn to_what_is_near(way: IVec3, ray: u32) -> IVec3 {
    (way * ((ray >> 2) * 3 % 8 + 1) as i32) >> 3
}

/// The height at a patch's corner of the slope that it lies on, and how that rises.
fn sloping(world: &World, key: Key) -> Option<(i32, IVec2)> {
    let place = key.corner() & 0xffff;
    world.map.solids(key.corner() >> 16).all.iter().find_map(|solid| match key.plane {
        plane if plane == top_plane(solid) => Some((solid.top_at(place) >> COARSER, solid.top_slope >> COARSER)),
        plane if plane == bottom_plane(solid) => {
            Some((solid.bottom_at(place) >> COARSER, solid.bottom_slope >> COARSER))
        }
        _ => None,
    })
}
