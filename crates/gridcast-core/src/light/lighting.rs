//! What lights one world, as the kernels read it.

use glam::{IVec2, IVec3};

use super::casters::Caster;
use super::patch::COARSER;
use super::surface::CELL;
use crate::fixed;
use crate::record::{constants, record};
use crate::world::World;
use crate::world::lights::light::Lamp;
use crate::world::settings::Atmosphere;

constants! {
    /// Lamps and casters are listed for squares whose side is this bit of a Q10 length: four cells.
    BUCKET_SHIFT = 12;
    /// How far a ray to the sun goes, Q10.
    SUN_REACH = 128 * CELL;
}

record! {
    /// A world's atmosphere, and how much of what was found for it is out of date.
    pub struct Lighting {
        /// The whole ray to the sun. It does not rise if there is none.
        sun: IVec2,
        /// One less than the buckets across and down, which are powers of two. A larger map wraps round.
        bucket_mask: IVec2,
        sun_rise: i32,
        /// Q7.
        sun_red: u32,
        sun_green: u32,
        sun_blue: u32,
        /// Three bytes each, where 128 is full light.
        sky: u32,
        ambient: u32,
        /// Q8.
        occlusion: u32,
        /// Textures a cell, Q16.
        repeat: u32,
        /// The top of all the solids, Q10.
        highest: i32,
        /// Tells this world's patches from any other's.
        tag: u32,
        /// Counts the changes. A patch has the stamp of the count at which it was last known to be right.
        now: u32,
        /// The parts of patches with earlier stamps than these are stale everywhere.
        shape_stamp: u32,
        sky_stamp: u32,
        sun_stamp: u32,
        lamp_stamp: u32,
        /// How many edits are listed.
        edits: u32,
    }
}

record! {
    /// A run of the list: first the numbers of some lamps, and then those of some casters.
    pub struct Bucket {
        first: u32,
        lamps: u32,
        casters: u32,
    }
}

impl Lighting {
    /// The same, with a world's atmosphere and height.
    pub fn of(self, world: &World) -> Self {
        let air = world.atmosphere();
        let sun = air.sun_way().map_or(IVec3::ZERO, |way| (way * f64::from(SUN_REACH)).ceil().as_ivec3());
        let [sun_red, sun_green, sun_blue] = air.sun.filter(|_| sun.z > 0).map_or([0; 3], |sun| sun.strength());
        Self {
            sun: sun.truncate(),
            sun_rise: sun.z,
            sun_red,
            sun_green,
            sun_blue,
            sky: Atmosphere::gain(air.sky_light),
            ambient: Atmosphere::gain(air.ambient),
            occlusion: fixed::round_to(air.occlusion, 8) as u32,
            repeat: air.repeat(),
            highest: world.map.census().highest() >> COARSER,
            ..self
        }
    }

    #[inline(always)]
    pub(super) fn sun_ray(&self) -> IVec3 {
        self.sun.extend(self.sun_rise)
    }

    /// Whether all that no lamp reaches has ambient light alone.
    #[inline(always)]
    pub fn has_only_lamps(&self) -> bool {
        self.sun_rise == 0 && self.sky == 0 && self.occlusion == 0
    }

    /// The index of a square's bucket.
    #[inline(always)]
    pub fn bucket(&self, square: IVec2) -> usize {
        let place = square & self.bucket_mask;
        (place.y * (self.bucket_mask.x + 1) + place.x) as usize
    }
}

/// All that can light or shade one patch.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub world: &'a World,
    pub lighting: &'a Lighting,
    pub all_lamps: &'a [Lamp],
    pub all_casters: &'a [Caster],
    /// The numbers of those that may matter.
    pub lamps: &'a [u32],
    pub casters: &'a [u32],
}

impl<'a> Sources<'a> {
    #[inline(always)]
    pub fn lamps(self) -> impl Iterator<Item = &'a Lamp> {
        self.lamps.iter().map(move |&number| &self.all_lamps[number as usize])
    }

    #[inline(always)]
    pub fn casters(self) -> impl Iterator<Item = &'a Caster> {
        self.casters.iter().map(move |&number| &self.all_casters[number as usize])
    }
}
