//! Which parts of a patch an edit can have changed. Twin of `shaders/light/staleness.wgsl`.

use glam::{IVec2, IVec3};

use super::lighting::{Lighting, Sources};
use super::rays::Ray;
use super::sum::{squared_gap, sun_share};
use super::surface::{Bounds, CELL, LEAST_CLIMB, Surface, TAP_LONG, to_sky};
use crate::record::{constants, record};

constants! {
    /// Which taps and neighbours each sample sees, and its occlusion. All other parts depend on it.
    SHAPE_PART = 1;
    SKY_PART = 2;
    SUN_PART = 4;
    LAMP_PART = 8;
    ALL_PARTS = 15;
    /// The edits that a world's light remembers. An older one makes its parts stale everywhere.
    MOST_EDITS = 96;
    /// Among more lamps than this, any change to a solid counts for them all.
    LAMPS_WORTH_TESTING = 32;
    /// Rounding puts a lamp's rays off their lines by less than this, Q10.
    EDIT_SLACK = 16;
    /// A way to the sky goes less than this far sideways for each unit that it climbs.
    FLATTEST = CELL / LEAST_CLIMB + 1;
}

record! {
    /// A box within which something has changed, Q10.
    pub struct Edit {
        low: IVec2,
        high: IVec2,
        bottom: i32,
        top: i32,
        /// The parts that are stale within a distance of it, and the square of that distance, Q16.
        near_parts: u32,
        squared: u32,
        /// The parts that are stale where one of their rays can cross it.
        shaded_parts: u32,
        stamp: u32,
    }
}

impl Edit {
    /// It makes nothing stale yet.
    pub fn within([low, high]: Bounds) -> Self {
        Self { low: low.truncate(), high: high.truncate(), bottom: low.z, top: high.z, ..Self::default() }
    }

    #[inline(always)]
    fn bounds(&self) -> Bounds {
        [self.low.extend(self.bottom), self.high.extend(self.top)]
    }

    /// Which of some parts have a ray that can cross it.
    #[inline(never)]
    fn shades(&self, parts: u32, surface: &Surface, own: Bounds, sources: Sources<'_>) -> u32 {
        let lighting = sources.lighting;
        let middle = (own[0] + own[1]) >> 1;
        let half = ((own[1] - own[0]) >> 1_i32) + EDIT_SLACK as i32;
        let [low, high] = self.bounds();
        let grown = [low - half, high + half];
        let crosses = |way: IVec3| Ray::new(middle, way).passage(grown).is_some();
        let gap = (grown[0] - middle).max(middle - grown[1]);
        let is_over_horizon = gap.x.max(gap.y) <= (grown[1].z - middle.z) * FLATTEST as i32;
        let sky = || lighting.sky != 0 && is_over_horizon && surface.ways().filter_map(to_sky).any(crosses);
        let sun = || sun_share(lighting, surface) != 0 && crosses(lighting.sun_ray());
        let lamps = || {
            sources.lamps.len() > LAMPS_WORTH_TESTING as usize
                || sources.lamps().any(|lamp| lamp.may_light(surface, own) && crosses(lamp.place() - middle))
        };
        let tests: [(u32, &dyn Fn() -> bool); 3] = [(SKY_PART, &sky), (SUN_PART, &sun), (LAMP_PART, &lamps)];
        tests.iter().filter(|(part, is_shaded)| parts & part != 0 && is_shaded()).map(|(part, _)| part).sum()
    }
}

impl Lighting {
    /// Makes some parts stale in all patches that are older than a stamp.
    pub fn outdate(&mut self, parts: u32, stamp: u32) {
        let stamps = [&mut self.shape_stamp, &mut self.sky_stamp, &mut self.sun_stamp, &mut self.lamp_stamp];
        for (_, own) in stamps.into_iter().enumerate().filter(|(bit, _)| parts >> bit & 1 != 0) {
            *own = stamp.max(*own);
        }
    }
}

/// The parts of a patch with a stamp that must be found anew.
pub fn stale_parts(stamp: u32, surface: &Surface, sources: Sources<'_>, edits: &[Edit]) -> u32 {
    let Lighting { shape_stamp, sky_stamp, sun_stamp, lamp_stamp, .. } = *sources.lighting;
    let stamps = [shape_stamp, sky_stamp, sun_stamp, lamp_stamp];
    let mut parts: u32 = (0..).zip(stamps).map(|(bit, own)| u32::from(stamp < own) << bit).sum();
    let bounds = surface.bounds(TAP_LONG as i32);
    for edit in edits.iter().filter(|edit| edit.stamp > stamp) {
        if edit.near_parts & !parts != 0 && squared_gap(bounds, edit.bounds()) < edit.squared {
            parts |= edit.near_parts;
        }
        if edit.shaded_parts & !parts != 0 {
            parts |= edit.shades(edit.shaded_parts & !parts, surface, bounds, sources);
        }
    }
    if parts & SHAPE_PART != 0 { ALL_PARTS } else { parts }
}
