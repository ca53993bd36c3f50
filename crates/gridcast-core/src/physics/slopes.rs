//! What a slope does to a body that walks on it or under it.

use glam::DVec2;

use super::cylinder::{Cylinder, ROUNDING, Role, SEAM, felt_heights, is_opened};
use crate::solids::outline::cells_between;
use crate::solids::records::{SLOPED, Solid};
use crate::world::World;
use crate::world::census::Feature;

/// Near a slope, no stride is longer than this.
pub const STRIDE_ON_SLOPES: f64 = 1.0 / 8.0;

/// Whether anything slopes within `radius` of a way.
pub fn has_slopes(world: &World, from: DVec2, to: DVec2, radius: f64) -> bool {
    let slopes = |cell| world.map.solids(cell).standing().iter().any(|part| part.has(SLOPED));
    world.map.census().has(Feature::Slopes) && cells_between(from.min(to) - radius, from.max(to) + radius).any(slopes)
}

/// Where a stride has brought a body's axis.
pub struct Climb {
    /// The height of what bears it.
    pub floor: f64,
    /// That of its feet, if they keep to a floor that they were on.
    pub feet: f64,
    /// How far the slopes that it can walk on may have raised or lowered it.
    #[cfg_attr(not(feature = "paths"), allow(dead_code))]
    pub allowance: f64,
}

impl Cylinder<'_> {
    /// Follows its axis to a near place. If that is too steep to climb, or too low for a body of a height, the error is
    /// the way in which it gets worse.
    pub fn climb(&self, to: DVec2, steepness: f64, height: f64) -> Result<Climb, DVec2> {
        let cell = to.floor().as_ivec2();
        let mut floor = (f64::MIN, DVec2::ZERO);
        let mut ceiling = (self.ceiling(to), DVec2::ZERO);
        let is_there = |solid: &&Solid| solid.outline(cell).holds(to) && !is_opened(solid, cell, self.opens);
        for solid in self.world.map.solids(cell).opaque().filter(is_there) {
            let [bottom, top] = felt_heights(solid, cell, to);
            match self.role(solid, cell) {
                Role::Floor(_) if top > floor.0 => floor = (top, solid.slopes()[1]),
                Role::Ceiling(_) if bottom < ceiling.0 => ceiling = (bottom, solid.slopes()[0]),
                _ => {}
            }
        }
        if floor.0 > self.feet + ROUNDING && floor.1.length() > steepness + SEAM {
            return Err(floor.1);
        }
        let slope = floor.1.length().max(self.slope.length()).min(steepness.max(0.0));
        let allowance = if slope > 0.0 { slope * to.distance(self.centre) + SEAM } else { 0.0 };
        // It may be in the air, or held up by its rim.
        let (feet, rise) = if self.feet - floor.0 > allowance { (self.feet, DVec2::ZERO) } else { floor };
        let narrowing = rise - ceiling.1;
        if ceiling.0 - feet < height - ROUNDING && narrowing.dot(to - self.centre) > ROUNDING {
            return Err(narrowing);
        }
        Ok(Climb { floor: floor.0, feet, allowance })
    }
}
