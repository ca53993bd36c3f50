//! Things on the map that have no picture, and the rest of the game's data.

use glam::DVec2;

use super::handles::{Handle, Handles};
use super::properties::Properties;
use crate::error::{Result, finite};
use crate::fixed;

/// Something on the map that has no picture: a place, a trigger's area or a patrol's path.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Free text for the game.
    pub name: String,
    /// What sort of thing it is, such as `"trigger"`.
    pub class: String,
    /// Where it is; for an area, its middle.
    pub position: DVec2,
    /// The corners of its area or path, on the map. A plain place has none.
    pub points: Vec<DVec2>,
    /// Whether the last point joins the first, which makes it an area.
    pub is_closed: bool,
    /// The number of the floor that it is on.
    pub floor: usize,
    /// The way that it faces, in degrees.
    pub yaw: f64,
    /// The number by which the properties of other things refer to it.
    pub handle: Option<Handle>,
    /// The game's own data.
    pub properties: Properties,
}

impl Object {
    /// A place with no name.
    pub fn new(position: impl Into<DVec2>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    /// Whether it is an area that holds a point. As with a cell, its north and west edges count.
    pub fn contains(&self, point: impl Into<DVec2>) -> bool {
        let point = point.into();
        let sides = self.points.iter().zip(self.points.iter().cycle().skip(1));
        let is_crossed_eastward = |&(&from, &to): &(&DVec2, &DVec2)| {
            let [north, south] = if from.y < to.y { [from, to] } else { [to, from] };
            (north.y..south.y).contains(&point.y) && (south - north).perp_dot(point - north) > 0.0
        };
        self.is_closed && sides.filter(is_crossed_eastward).count() % 2 == 1
    }

    /// Where one is that has only points: an area's middle, or a path's start.
    pub fn place_of(points: &[DVec2], is_closed: bool) -> Option<DVec2> {
        let [low, high] = extremes(points);
        points.first().map(|&first| if is_closed { low.midpoint(high) } else { first })
    }

    /// Says why a world would refuse it, its handle's other owners aside.
    pub fn check(&self) -> Result<()> {
        self.points.iter().chain([&self.position]).try_for_each(|&point| fixed::position(point).map(drop))?;
        finite("the object's yaw", self.yaw)?;
        self.handle.map_or(Ok(()), Handle::check)?;
        self.properties.check()
    }
}

/// The least and the greatest corner of the upright box around some points.
pub fn extremes(points: &[DVec2]) -> [DVec2; 2] {
    let low = points.iter().copied().reduce(DVec2::min);
    let high = points.iter().copied().reduce(DVec2::max);
    [low, high].map(Option::unwrap_or_default)
}

/// All of the game's data that is not on a tile or a sprite.
#[derive(Clone, Debug, Default)]
pub struct GameData {
    pub properties: Properties,
    pub objects: Vec<Object>,
    pub sprite_handles: Handles,
    pub light_handles: Handles,
    /// The greatest handle that the world has ever had.
    pub last_handle: u64,
}
