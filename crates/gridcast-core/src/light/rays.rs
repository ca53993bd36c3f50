//! What a ray of light meets, one ray at a time: the reference. Twin of `shaders/light/rays.wgsl`.
//!
//! Whether a ray meets a solid depends on those two alone, so every way of finding solids gives the same light.

use glam::{IVec2, IVec3, UVec2};

use super::patch::COARSER;
use super::surface::{Bounds, CELL};
use crate::art::atlas::MIP_ENTRIES;
use crate::art::lookup;
use crate::fixed::bit_length;
use crate::record::constants;
use crate::solids::records::{PANE, READS_FORWARD, SLOPED_BOTTOM, SLOPED_TOP, Solid};
use crate::world::World;

constants! {
    /// The time that a ray takes, were there no rounding.
    WHOLE_WAY = 1 << 29;
    /// With rounding, the longest ray may reach its end this soon. A lamp on a wall is not hidden by that.
    RAY_END = WHOLE_WAY - (1 << 18);
    /// A ray that has left a solid by this time began on its face.
    RAY_START = 2;
    /// Slopes and wedges' long faces are this much thicker to light, Q10, so that none slips through a seam.
    SKIN = 2;
    /// What passes where nothing is in the way: all of red, green and blue.
    CLEAR = 0xff_ffff;
    /// A picture that filters light is read at about sixteen texels a cell. This takes textures a cell to that mip entry.
    FILTER_BITS = 7;
}

/// A straight line of at most 128 cells along each axis. Lengths are Q10.
#[derive(Clone, Copy)]
pub struct Ray {
    from: IVec3,
    /// No part is zero.
    way: IVec3,
    /// The time that one unit takes along each axis. It is even.
    pace: IVec3,
}

/// A solid lies where `(rise · place >> 10) + upward × height + offset` is not negative. Places are within its cell.
#[derive(Clone, Copy)]
pub struct Cut {
    pub rise: IVec2,
    pub upward: i32,
    pub offset: i32,
}

/// The planes that cut a solid out of its box.
#[inline(always)]
pub fn cuts(solid: &Solid) -> [Option<Cut>; 3] {
    let slope = |rise: IVec2, upward: i32, height: i32| {
        let offset = height - rise.max(IVec2::ZERO).element_sum() + SKIN as i32;
        Cut { rise, upward, offset }
    };
    let half = CELL as i32 / 2;
    let wedge =
        |toward: IVec2| Cut { rise: toward << 10, upward: 0, offset: SKIN as i32 - toward.element_sum() * half };
    [
        solid.has(SLOPED_TOP).then(|| slope(solid.top_slope >> COARSER, -1, solid.top >> COARSER)),
        solid.has(SLOPED_BOTTOM).then(|| slope(-(solid.bottom_slope >> COARSER), 1, -(solid.bottom >> COARSER))),
        solid.wedge_corner().map(wedge),
    ]
}

#[inline(always)]
pub fn bounds_of(solid: &Solid, cell: IVec2) -> Bounds {
    let corner = (cell << 10_i32).extend(0);
    [corner + (solid.low.extend(solid.bottom) >> COARSER), corner + (solid.high.extend(solid.top) >> COARSER)]
}

#[inline(always)]
pub fn pace_of(way: i32) -> i32 {
    (WHOLE_WAY / way.unsigned_abs().max(1)) as i32 & !1
}

impl Ray {
    #[inline(always)]
    pub fn new(from: IVec3, way: IVec3) -> Self {
        Self { from, way: IVec3::select(way.cmpeq(IVec3::ZERO), IVec3::ONE, way), pace: way.map(pace_of) }
    }

    /// When it reaches each of a point's coordinates. Times in y are odd, so no ray slips between cells at a corner.
    #[inline(always)]
    fn times(&self, point: IVec3) -> IVec3 {
        ((point - self.from) * self.way.signum()).clamp(IVec3::NEG_ONE, self.way.abs() + 1) * self.pace + IVec3::Y
    }

    /// When it is first and last within a box, if it ever is.
    #[inline(always)]
    pub fn passage(&self, bounds: Bounds) -> Option<[i32; 2]> {
        let [low, high] = bounds.map(|corner| self.times(corner));
        let entry = low.min(high).max_element();
        let exit = low.max(high).min_element();
        let is_met = entry <= exit && entry < RAY_END as i32 && exit >= RAY_START as i32;
        is_met.then(|| [entry.max(0), exit.min(RAY_END as i32)])
    }

    /// The product needs more than 32 bits, so it is made in two parts.
    #[inline(always)]
    fn point(&self, time: i32) -> IVec3 {
        self.from + ((self.way * (time >> 16) + ((self.way * (time >> 3 & 0x1fff)) >> 13)) >> 13)
    }

    /// The middle of its way through a solid's box, if it meets the solid.
    fn meeting(&self, solid: &Solid, cell: IVec2) -> Option<IVec3> {
        let ends = self.passage(bounds_of(solid, cell))?.map(|time| self.point(time));
        let is_within = |cut: &Cut, end: IVec3| {
            (cut.rise.dot(end.truncate() - (cell << 10)) >> 10) + cut.upward * end.z + cut.offset >= 0
        };
        let is_met = cuts(solid).iter().flatten().all(|cut| is_within(cut, ends[0]) || is_within(cut, ends[1]));
        is_met.then(|| (ends[0] + ends[1]) >> 1)
    }

    /// The light that gets to its end. Panes tint it if there is a `repeat`, the world's textures a cell.
    pub fn trace(&self, world: &World, repeat: Option<u32>) -> u32 {
        let over_all = self.times(IVec3::Z * ((world.map.census().highest() >> COARSER) + 1)).z;
        let end = if self.way.z > 0 { over_all.min(RAY_END as i32) } else { RAY_END as i32 };
        let step = self.way.truncate().signum();
        let mut cell = self.from.truncate() >> 10;
        let mut passed = CLEAR;
        loop {
            for solid in world.map.solids(cell).all {
                match (self.meeting(solid, cell), repeat) {
                    (Some(_), _) if !solid.has(PANE) => return 0,
                    (Some(point), Some(repeat)) => passed = dimmer(passed, through_pane(world, solid, point, repeat)),
                    _ => {}
                }
            }
            let borders = self.times(((cell + step.max(IVec2::ZERO)) << 10_i32).extend(0));
            if borders.x.min(borders.y) >= end {
                return passed;
            }
            cell += step * if borders.x < borders.y { IVec2::X } else { IVec2::Y };
        }
    }
}

/// The less of each channel. Unlike a product, it is the same in any order, and for a joint that is met twice.
#[inline(always)]
pub fn dimmer(first: u32, second: u32) -> u32 {
    (first & 255).min(second & 255)
        | (first & 0xff00).min(second & 0xff00)
        | (first & 0xff_0000).min(second & 0xff_0000)
}

/// The entry of the mip table at which a picture filters light.
pub fn filter_entry(picture: u32, repeat: u32) -> u32 {
    picture * MIP_ENTRIES + bit_length(repeat).saturating_sub(FILTER_BITS).min(MIP_ENTRIES - 1)
}

/// Clear texels pass all and opaque ones nothing. Between those, a texel passes its own colour most.
pub fn through_pane(world: &World, pane: &Solid, point: IVec3, repeat: u32) -> u32 {
    let pictures = &world.pictures.rows[pane.side_row as usize];
    let repeat = if pictures.repeat != 0 { pictures.repeat } else { repeat };
    let extent = pane.high - pane.low;
    let axis = usize::from(extent.y > extent.x);
    let along = (point[axis] << COARSER).wrapping_sub(pane.slide[axis]);
    let place =
        IVec2::new(along, pane.base.wrapping_sub(point.z << COARSER)).as_uvec2().wrapping_mul(UVec2::splat(repeat));
    let place = (place >> 16) ^ UVec2::new(if pane.has(READS_FORWARD) { 0 } else { 0xffff }, 0);
    let mip = world.atlas.mips[filter_entry(pictures.still >> (16 * axis) & 0xffff, repeat) as usize];
    let [red, green, blue, alpha] = lookup::nearest(&world.atlas, mip, place).to_le_bytes().map(u32::from);
    let clear = 255 - alpha;
    let passed = |colour: u32| ((clear * clear * 255 + 4 * alpha * clear * colour) / (255 * 255)).min(255);
    passed(red) | passed(green) << 8 | passed(blue) << 16
}
