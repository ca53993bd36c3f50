use glam::{DVec2, IVec2};

use super::state::World;
use super::tile::NO_PICTURE;
use crate::error::{Result, finite, within};
use crate::grid::Terrain;
use crate::grid::material::STOPS_MOVEMENT;
use crate::{fixed, limits};

/// An overlap smaller than this is rounding.
const TOUCHING: f64 = 1e-9;

/// An upright cylinder that walks through a world: a player or an enemy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The centre of its circle.
    pub position: DVec2,
    /// The height of its feet.
    pub feet: f64,
    /// From 0.01 to 64 cells.
    pub radius: f64,
    /// The headroom that it needs.
    pub height: f64,
    /// The highest ledge that it walks up.
    pub step: f64,
    /// Cells a second, upward. Set it to jump.
    pub vertical_speed: f64,
}

impl Body {
    /// A body on the floor at `position`, in proportion to the world's eye height. With the eye at
    /// ½ its radius is 0.2, its height 0.6 and its step 0.3.
    pub fn new(world: &World, position: impl Into<DVec2>) -> Self {
        let (position, eye) = (position.into(), world.atmosphere().eye_height);
        let (feet, radius) = (world.floor_height(position), (eye * 0.4).clamp(0.01, 64.0));
        Self { position, feet, radius, height: eye * 1.2, step: eye * 0.6, vertical_speed: 0.0 }
    }

    /// Moves by `way` as far as the world allows, sliding along walls and walking up steps. However
    /// long the way is, the body never passes through anything.
    pub fn slide(&mut self, world: &World, way: impl Into<DVec2>) -> Result<()> {
        let way = way.into();
        self.check()?;
        fixed::position(way).map_err(|error| error.at("the movement"))?;
        // With strides shorter than the radius, the centre cannot get across a wall unnoticed.
        let strides = (way.length() / self.radius * 3.0).ceil().max(1.0);
        for _ in 0..strides as u32 {
            let before = self.position;
            let mut moved = Self { position: before + way / strides, ..*self };
            for _ in 0..4 {
                let Some(push) = moved.deepest_push(world) else { break };
                moved.position += push;
            }
            let overlap = |body: &Self| body.deepest_push(world).map_or(0.0, DVec2::length);
            let wedged = overlap(&moved) > overlap(self) + TOUCHING || moved.position.distance(before) > self.radius;
            if wedged || moved.position == before || moved.position.abs().max_element() > limits::COORDINATE {
                break;
            }
            self.position = moved.position;
            self.feet = self.feet.max(self.room(world).0);
        }
        Ok(())
    }

    /// Rises or falls for some seconds under `gravity` (cells a second squared), stopping at the
    /// floor and the ceiling. Returns whether the body is on the ground.
    pub fn fall(&mut self, world: &World, gravity: f64, seconds: f64) -> Result<bool> {
        self.check()?;
        let gained = finite("the gravity", gravity)? * within("the time step", seconds, 0.0..=1e9)?;
        let (floor, ceiling) = self.room(world);
        let free = self.feet + (self.vertical_speed - gained / 2.0) * seconds;
        self.feet = free.min(ceiling - self.height).max(floor);
        self.vertical_speed = if self.feet == free { self.vertical_speed - gained } else { 0.0 };
        Ok(self.feet == floor)
    }

    fn check(&self) -> Result<()> {
        fixed::position(self.position)?;
        within("the body's radius", self.radius, 0.01..=64.0)?;
        [self.feet, self.height, self.step, self.vertical_speed]
            .iter()
            .try_for_each(|&part| finite("a measure of the body", part).map(drop))
    }

    fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        let (low, high) =
            ((self.position - self.radius).floor().as_ivec2(), (self.position + self.radius).floor().as_ivec2());
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
    }

    /// The way from the nearest point of a box in `cell` to the centre.
    fn away_from(&self, cell: IVec2, low: DVec2, high: DVec2) -> DVec2 {
        self.position - self.position.clamp(cell.as_dvec2() + low, cell.as_dvec2() + high)
    }

    /// The highest floor and the lowest ceiling of the cells that the body is in.
    fn room(&self, world: &World) -> (f64, f64) {
        let inside = |&cell: &IVec2| self.away_from(cell, DVec2::ZERO, DVec2::ONE).length() < self.radius * 0.999;
        let within_reach = |&(floor, _): &(f64, f64)| floor <= self.feet + self.step;
        let cells = self.cells().filter(inside).map(|cell| heights(world, cell)).filter(within_reach);
        cells.fold(heights(world, self.position.floor().as_ivec2()), |room, (floor, ceiling)| {
            (room.0.max(floor), room.1.min(ceiling))
        })
    }

    /// The move that would free the body from what it overlaps most. A box that holds its centre
    /// is ignored, so a body inside a wall can walk out.
    fn deepest_push(&self, world: &World) -> Option<DVec2> {
        let pushes = self.cells().filter_map(|cell| {
            let (matter, (floor, ceiling)) = (world.material(cell).0, heights(world, cell));
            let away = if floor > self.feet + self.step || ceiling < self.feet.max(floor) + self.height - TOUCHING {
                self.away_from(cell, DVec2::ZERO, DVec2::ONE)
            } else if matter.flags & STOPS_MOVEMENT != 0 {
                self.away_from(cell, matter.low.as_dvec2() / 65536.0, matter.high.as_dvec2() / 65536.0)
            } else {
                return None;
            };
            let depth = self.radius - away.length();
            (depth > TOUCHING).then_some(away.try_normalize()? * depth)
        });
        pushes.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }
}

fn heights(world: &World, cell: IVec2) -> (f64, f64) {
    let look = world.look(cell);
    let ceiling =
        if look.floor_ceiling >> 16 == NO_PICTURE { f64::MAX } else { f64::from(look.ceiling_height) / 65536.0 };
    (f64::from(look.floor_height) / 65536.0, ceiling)
}
