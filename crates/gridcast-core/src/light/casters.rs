//! The shadows of sprites in the sun. Twin of `shaders/light/casters.wgsl`.

use glam::{DVec3, IVec2, IVec3, UVec2};

use super::patch::COARSER;
use super::rays::filter_entry;
use super::surface::{Bounds, CELL};
use crate::art::lookup;
use crate::fixed::{self, ticks};
use crate::ray::walk::DIRECTION_BITS;
use crate::record::{constants, record};
use crate::slots::slot_of;
use crate::style::OPACITY_SHIFT;
use crate::world::World;
use crate::world::census::Feature;
use crate::world::sprites::sprite::{Billboard, LIES, ON_WALL};

constants! {
    /// How far along the sun's ray a sprite's shadow can fall, Q10.
    SHADOW_LENGTH = 32 * CELL;
    /// No shadow falls farther from its sprite's position along an axis.
    SHADOW_BOUND = 48 * CELL;
    /// A sprite's own light comes from samples up to this far beyond its edges, and it does not shade those.
    OWN_MARGIN = CELL / 4;
}

/// A sprite that is more nearly edge-on to the sun than this cosine casts nothing.
const EDGE_ON: f64 = 1.0 / 64.0;

record! {
    /// A sprite as the sun sees it: an upright picture. Lengths are Q10.
    pub struct Caster {
        position: IVec2,
        /// Unit vectors, Q12: out of its sunlit side, and from its picture's left to its right.
        front: IVec2,
        right: IVec2,
        /// How far a ray to the sun goes to the right and up, for each unit that it nears the picture, Q12.
        drift: i32,
        climb: i32,
        /// How far behind the picture its shadow can lie.
        reach: i32,
        top: i32,
        width: u32,
        height: u32,
        /// Reciprocals, Q16.
        per_width: u32,
        per_height: u32,
        mip: u32,
        /// Q8.
        opacity: u32,
    }
}

/// Those of a world, for a unit vector toward the sun.
pub fn casters_of(world: &World, sun: Option<DVec3>) -> impl Iterator<Item = Caster> {
    let sun = sun.filter(|_| world.sprites.census().has(Feature::Shadows));
    sun.into_iter().flat_map(move |sun| {
        let casting = world.sprites.slots().iter().filter(|(_, sprite)| sprite.shadow);
        casting
            .filter_map(move |(id, _)| Caster::new(&world.sprites.billboards()[slot_of(id)], sun, ticks(world.time())))
    })
}

impl Caster {
    fn new(sprite: &Billboard, sun: DVec3, time: u32) -> Option<Self> {
        let sunward = sun.truncate();
        let own_front = sprite.front.as_dvec2() / f64::from(1 << DIRECTION_BITS);
        let facing = if sprite.traits & ON_WALL != 0 { own_front } else { sunward.normalize_or_zero() };
        let right = -facing.perp();
        let rate = facing.dot(sunward);
        (sprite.traits & LIES == 0 && rate.abs() >= EDGE_ON).then(|| Self {
            position: sprite.position >> COARSER,
            front: fixed::vector(facing * rate.signum(), 12),
            right: fixed::vector(right, 12),
            drift: fixed::round_to(right.dot(sunward) / rate.abs(), 12),
            climb: fixed::round_to(sun.z / rate.abs(), 12),
            reach: (f64::from(SHADOW_LENGTH) * rate.abs()) as i32,
            top: sprite.top >> COARSER,
            width: sprite.width >> COARSER,
            height: (sprite.top - sprite.bottom) as u32 >> COARSER,
            per_width: sprite.per_width,
            per_height: sprite.per_height,
            mip: filter_entry(sprite.picture_from(fixed::vector(sunward, 16), time), sprite.per_height),
            opacity: sprite.style >> OPACITY_SHIFT & 511,
        })
    }

    /// How far a point is behind the picture, and where its ray crosses that, from the top left corner.
    #[inline(always)]
    fn crossing(&self, point: IVec3) -> (i32, IVec2) {
        let way = (point.truncate() - self.position)
            .clamp(IVec2::splat(-(SHADOW_BOUND as i32)), IVec2::splat(SHADOW_BOUND as i32));
        let gap = -way.dot(self.front) >> 12;
        let counted = gap.clamp(0, self.reach);
        let across = ((way.dot(self.right) + counted * self.drift) >> 12) + self.width as i32 / 2;
        (gap, IVec2::new(across, self.top - point.z - ((counted * self.climb) >> 12)))
    }

    /// The share of the sun that gets past it to a point, in each of three bytes.
    #[inline(always)]
    pub fn passes(&self, world: &World, point: IVec3, is_air: bool) -> u32 {
        let (gap, place) = self.crossing(point);
        let place = place.as_uvec2();
        let is_own =
            is_air && (point.truncate() - self.position).abs().max_element() as u32 <= self.width / 2 + OWN_MARGIN;
        let mut hidden = 0;
        if gap > 0 && gap <= self.reach && place.x < self.width && place.y < self.height && !is_own {
            let place = (place * UVec2::new(self.per_width, self.per_height)) >> 10;
            hidden =
                ((lookup::nearest(&world.atlas, world.atlas.mips[self.mip as usize], place) >> 24) * self.opacity) >> 8;
        }
        (255 - hidden) * 0x01_0101
    }

    /// False only if its shadow falls on no point of a box.
    #[inline(always)]
    pub fn may_shade(&self, [low, high]: Bounds) -> bool {
        let (gap, place) = self.crossing((low + high) >> 1);
        let half = ((high - low) >> 1_i32) + 2;
        let aside = half.x + half.y;
        let slack = IVec2::new(aside + ((aside * self.drift.abs()) >> 12), half.z + ((aside * self.climb) >> 12)) + 2;
        let size = IVec2::new(self.width as i32, self.height as i32);
        (-aside..=self.reach + aside).contains(&gap) && place.clamp(-slack, size + slack) == place
    }

    /// The box round its picture.
    pub fn bounds(&self) -> Bounds {
        let half = self.width as i32 / 2 + 1;
        [(self.position - half).extend(self.top - self.height as i32), (self.position + half).extend(self.top)]
    }
}
