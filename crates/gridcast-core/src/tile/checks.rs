//! The values that a tile's fields may have.

use glam::DVec2;

use super::fields::Tile;
use super::shapes::{Cuboid, Lift, Shape};
use crate::error::{Result, invalid, within};
use crate::grid::Material;
use crate::{fixed, limits};

/// Sums of decimals that should be equal may differ by this much.
const ROUNDING: f64 = 1e-9;

impl Tile {
    /// Says why a world would refuse it, unless that is for a texture or a tile that the world lacks.
    pub fn check(&self) -> Result<()> {
        self.check_heights()?;
        self.check_slopes()?;
        self.check_boxes()?;
        self.check_floor()?;
        if self.push_distance > 0 && self.shape != Shape::Block {
            return Err(invalid!("only a block can be pushed"));
        }
        Material::OPEN.with_resistance(self.resistance.unwrap_or(0.0))?;
        within("the number of storeys", self.storeys.len(), 0..=limits::STOREYS)?;
        self.storeys.iter().try_for_each(|storey| fixed::height("the storey's height", storey.from).map(drop))?;
        if let Some([lower, upper]) = self.storeys.array_windows().find(|[lower, upper]| lower.from >= upper.from) {
            return Err(invalid!("storeys go from the lowest up, but {} follows {}", upper.from, lower.from));
        }
        fixed::frame_rate(self.frames_per_second)?;
        within("the door's speed", self.door_speed, 0.001..=1000.0)?;
        within("the wait before the door shuts", self.shuts_after.unwrap_or(0.0), 0.0..=f64::INFINITY)?;
        self.properties.check()
    }

    fn check_heights(&self) -> Result<()> {
        let floor = fixed::height("the floor height", self.floor_height)?;
        let ceiling = fixed::height("the ceiling height", self.ceiling_height)?;
        let top = fixed::height("the roof height", self.top())?;
        let Self { floor_height, ceiling_height, .. } = self;
        if floor >= ceiling {
            Err(invalid!("the floor, at {floor_height}, must be below the ceiling, at {ceiling_height}"))
        } else if floor >= top {
            Err(invalid!("the floor, at {floor_height}, must be below the roof, at {}", self.top()))
        } else if self.ceiling.is_some() && !self.is_wall() && top < ceiling {
            Err(invalid!("the roof, at {}, must not be below the ceiling, at {ceiling_height}", self.top()))
        } else {
            Ok(())
        }
    }

    fn check_slopes(&self) -> Result<()> {
        for (name, slope) in [("floor", self.floor_slope), ("ceiling", self.ceiling_slope), ("roof", self.roof_slope)] {
            for rise in slope.to_array() {
                within(&format!("the {name}'s slope"), rise, -limits::SLOPE..=limits::SLOPE)?;
            }
        }
        if self.floor_mirror > 0.0 && self.floor_slope != DVec2::ZERO {
            return Err(invalid!("a floor that slopes cannot reflect"));
        }
        let at = |height: f64, slope: DVec2, corner: DVec2| {
            height + slope.dot(corner) - slope.min(DVec2::ZERO).element_sum()
        };
        let is_inverted = |corner: DVec2| {
            at(self.top(), self.top_slope(), corner) < at(self.ceiling_height, self.ceiling_slope, corner) - ROUNDING
        };
        let shows_both = self.sets_roof() && self.ceiling.is_some() && !self.is_wall();
        if shows_both && [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].into_iter().any(is_inverted) {
            return Err(invalid!("the roof must not be below the ceiling at any corner"));
        }
        Ok(())
    }

    fn check_boxes(&self) -> Result<()> {
        within("the number of boxes", self.boxes.len(), 0..=limits::BOXES)?;
        for &Cuboid { from, to, .. } in &self.boxes {
            for corner in [from, to] {
                within("a box's x", corner.x, 0.0..=1.0)?;
                within("a box's y", corner.y, 0.0..=1.0)?;
                fixed::height("a box's height", self.floor_height + corner.z)?;
            }
            if from.cmpgt(to).any() {
                return Err(invalid!("a box goes from its least corner to its greatest, not from {from} to {to}"));
            }
        }
        Ok(())
    }

    fn check_floor(&self) -> Result<()> {
        within("the thickness", self.thickness, 0.0..=limits::FLOOR_HEIGHT)?;
        within("the depth to wade", self.wade, 0.0..=limits::FLOOR_HEIGHT)?;
        within("the mirror's share", self.mirror, 0.0..=1.0)?;
        within("the floor mirror's share", self.floor_mirror, 0.0..=1.0)?;
        within("the texture size", self.texture_size.unwrap_or(1.0), 1.0..=limits::TEXTURE_SIZE)?;
        Material::OPEN.with_resistance(self.slab_resistance.unwrap_or(0.0))?;
        let Some(Lift { to, speed }) = self.lift else { return Ok(()) };
        within("the lift's speed", speed, 0.001..=1e9)?;
        fixed::height("the lift's height", to)?;
        self.boxes.iter().try_for_each(|cuboid| fixed::height("a lifted box's height", to + cuboid.to.z).map(drop))?;
        if self.shape == Shape::Open { Ok(()) } else { Err(invalid!("only an open tile can be a lift")) }
    }
}
