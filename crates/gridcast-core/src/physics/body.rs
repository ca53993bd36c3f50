//! Bodies, and the one rule that they keep.
//!
//! **A body never enters anything.** One that overlaps nothing stays so, and the centre of any other
//! never passes into a solid that it is not already in. Only the world can break in on a body, and
//! each way that it can has a way out:
//! - overlapped, the body is pushed clear;
//! - squeezed, with no room to be pushed to, it stays put, and walks as if it were much thinner;
//! - buried, with its centre in a wall, it walks through that wall and no other;
//! - buried in a wall with no open side, it walks on through walls, but for the map's outermost, until
//!   it is in one that has;
//! - under too low a ceiling it stoops, and in a risen floor it is set on top.

use glam::DVec2;

use super::cylinder::{Cylinder, Footing, SEAM, felt_heights, is_open_ground, solid_sprites};
use super::slopes::{STRIDE_ON_SLOPES, has_slopes};
use crate::error::{Result, finite, within};
use crate::grid::Terrain;
use crate::solids::outline::{HAIR, Outline, TOUCHING, in_cells};
use crate::world::World;
use crate::world::census::Feature;
use crate::world::lifts::BODY_HEIGHT;
use crate::world::map::FloorCell;
use crate::{fixed, limits};

pub const STRIDES_A_RADIUS: f64 = 3.0;
/// Pushes that a stride may take to come clear, and that a body which the world has overlapped may.
const PUSHES: u32 = 4;
const PUSHES_TO_COME_FREE: u32 = 32;
/// The radius of a squeezed body, unless its own is less than four times this.
const SQUEEZED_RADIUS: f64 = 0.05;

/// An upright cylinder that walks through a world: a player or an enemy. It never enters a wall, door,
/// floor or ceiling, and if one is put or moved onto it, it can always walk out.
///
/// ```
/// use gridcast_core::{Body, TextureId, Tile, World};
///
/// let mut world = World::new(6, 3)?;
/// let wall = world.add_tile(Tile::wall(TextureId::GREY))?;
/// world.set_cell([4, 1], wall)?;
/// let mut body = Body::new(&world, [1.5, 1.5]);
/// body.slide(&world, [9.0, 0.0])?;
/// assert!(body.fall(&world, 9.8, 1.0 / 60.0)? && (body.position.x - 3.8).abs() < 1e-6);
/// # Ok::<(), gridcast_core::Error>(())
/// ```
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
    /// The steepest slope that it walks up, as the rise in a cell's length; 1 unless set.
    pub steepness: f64,
    /// Cells a second, upward. Set it to jump.
    pub vertical_speed: f64,
    /// What it last stood on, which tells a floor that sank from a ledge that it walked off.
    ground: Option<Footing>,
}

impl Body {
    /// A body on floor 0 at `position`, in proportion to the world's eye height. With the eye at
    /// ½ its radius is 0.2, its height 0.6 and its step 0.3.
    pub fn new(world: &World, position: impl Into<DVec2>) -> Self {
        let position = position.into();
        let eye = world.atmosphere().eye_height;
        let cell = position.floor().as_ivec2();
        let mut ground = Footing::still(world.floor_height(position), cell);
        let tile = world.tile_at(cell);
        if (tile.wade > 0.0 || tile.lift.is_some())
            && let Some((solid, _)) = world.top_beneath(position.extend(ground.height + SEAM))
        {
            ground = Footing::on(solid, felt_heights(solid, cell, position)[1], cell);
        }
        Self {
            position,
            feet: ground.height,
            radius: (eye * 0.4).clamp(0.01, 64.0),
            height: eye * BODY_HEIGHT,
            step: eye * 0.6,
            steepness: 1.0,
            vertical_speed: 0.0,
            ground: Some(ground),
        }
    }

    /// A body at the world's [start](World::start), with its feet at the [start's height](World::start_height).
    pub fn at_start(world: &World) -> Option<Self> {
        let body = Self::new(world, world.start()?.position);
        Some(Self { feet: world.start_height().unwrap_or(body.feet), ..body })
    }

    /// Moves by `way` as far as the world allows, sliding along walls and walking up steps and slopes. However
    /// long the way is, the body never passes through anything. Call it on every tick, even with no
    /// way to go, so that moving walls push the body and lifts carry it. Solid sprites stop it too, but for one that its
    /// centre is in, such as its own.
    pub fn slide(&mut self, world: &World, way: impl Into<DVec2>) -> Result<()> {
        self.slide_among(world, way, &[])
    }

    /// [`Self::slide`], and round other bodies as well. The list may hold a copy of this one.
    pub fn slide_among(&mut self, world: &World, way: impl Into<DVec2>, others: &[Self]) -> Result<()> {
        self.slide_round(world, way.into(), |_, _| others)
    }

    /// `near` gives at least the bodies that come within some distance of a point.
    pub(super) fn slide_round<'a, Near: IntoIterator<Item = &'a Self>>(
        &mut self,
        world: &World,
        way: DVec2,
        near: impl Fn(DVec2, f64) -> Near,
    ) -> Result<()> {
        self.check()?;
        self.ride(world);
        let start = self.position;
        let mut discs = Vec::new();
        fixed::position(way).map_err(|error| error.at("the movement"))?;
        // With strides shorter than the radius, a body meets a corner before it is round it.
        let mut strides = (way.length() / self.radius * STRIDES_A_RADIUS).ceil().max(1.0);
        if world.map.census().has(Feature::Slopes) {
            strides = strides.max((way.length() / STRIDE_ON_SLOPES).ceil());
        }
        for _ in 0..strides as u32 {
            let before = self.position;
            let straight = before + way / strides;
            self.find_discs(world, &near, start, &mut discs);
            let is_free = discs.is_empty() && is_open_ground(world, before, straight, self.radius + 2.0 * HAIR);
            let (end, feet) = if is_free { (straight, self.feet) } else { self.stride(world, way / strides, &discs) };
            if end == before || end.abs().max_element() > limits::COORDINATE {
                break;
            }
            self.position = end;
            let is_carried = std::mem::replace(&mut self.feet, feet) != feet;
            let ground = if is_free {
                Footing::still(world.floor_height(end), end.floor().as_ivec2())
            } else {
                self.room(world).0
            };
            let follows =
                ground.height == self.feet && ground.lift.is_some() || is_carried && self.feet - ground.height <= SEAM;
            if ground.height > self.feet || follows {
                self.feet = ground.height;
                self.ground = Some(ground);
            }
        }
        Ok(())
    }

    /// Where one stride ends, and the height to which slopes carry the feet.
    fn stride(&self, world: &World, mut way: DVec2, discs: &[Outline]) -> (DVec2, f64) {
        let mut cylinder = self.cylinder(world);
        cylinder.discs = discs;
        // Where it cannot go on, it tries once more, along the slope.
        for _ in 0..2 {
            let end = Stride::new(cylinder, self.position, way).end();
            if !has_slopes(world, self.position, end, self.radius) {
                return (end, self.feet);
            }
            match cylinder.climb(end, self.steepness, self.height) {
                Ok(climb) => {
                    let is_grounded = self.vertical_speed <= 0.0 && self.feet - cylinder.own_floor.height <= SEAM;
                    return (end, if is_grounded { climb.feet } else { self.feet.max(climb.floor) });
                }
                Err(uphill) => way = way.reject_from(uphill),
            }
        }
        (self.position, self.feet)
    }

    /// Goes up or down with a lift that it stands on.
    fn ride(&mut self, world: &World) {
        let cell = self.position.floor().as_ivec2();
        let stood = self.ground.filter(|ground| ground.height == self.feet && ground.cell == cell);
        let risen =
            |(floor, then): (usize, i32)| Some(in_cells(world.map.holding(FloorCell { cell, floor })?.lift() - then));
        // A body that was made anew has no memory, but the world knows where its lifts were.
        let last_ride =
            || world.last_rides(cell).find(|[level, _]| (level - self.feet).abs() <= SEAM).map(|[_, rise]| rise);
        let rise = stood.and_then(|ground| ground.lift).map_or_else(last_ride, risen);
        let Some(rise) = rise.filter(|&rise| rise != 0.0 && self.vertical_speed <= 0.0) else { return };
        let carried = self.feet + rise;
        self.feet = self.feet.max(carried);
        let (ground, _) = self.room(world);
        self.feet = carried.max(ground.height);
        self.ground = Some(ground);
    }

    /// Rises or falls for some seconds under `gravity` (cells a second squared), stopping at the
    /// floor and the ceiling. Returns whether the body is on the ground. It stays on a floor that has
    /// sunk by no more than its step since the last call.
    pub fn fall(&mut self, world: &World, gravity: f64, seconds: f64) -> Result<bool> {
        self.check()?;
        let gained = finite("the gravity", gravity)? * within("the time step", seconds, 0.0..=1e9)?;
        self.ride(world);
        let (ground, ceiling) = self.room(world);
        let floor = ground.height;
        let stood =
            self.ground.filter(|stood| stood.height == self.feet && self.vertical_speed <= 0.0 && gravity > 0.0);
        let sunk = stood
            .and_then(|stood| Some(self.cylinder(world).room_in(stood.cell)?.0.height))
            .filter(|&now| now >= self.feet - self.step);
        let free = sunk.map_or(self.feet, |now| now.min(self.feet)) + (self.vertical_speed - gained / 2.0) * seconds;
        self.feet = free.min(ceiling - self.height).max(floor);
        self.vertical_speed = if self.feet == free { self.vertical_speed - gained } else { 0.0 };
        self.ground = (self.feet == floor).then_some(ground);
        Ok(self.feet == floor)
    }

    pub(super) fn check(&self) -> Result<()> {
        fixed::position(self.position)?;
        within("the body's radius", self.radius, 0.01..=64.0)?;
        [self.feet, self.height, self.step, self.steepness, self.vertical_speed]
            .iter()
            .try_for_each(|&part| finite("a measure of the body", part).map(drop))
    }

    /// Lists the solid sprites and the other bodies that the next stride can meet. Those that held its
    /// centre at the `start` of the move are its own.
    fn find_discs<'a, Near: IntoIterator<Item = &'a Self>>(
        &self,
        world: &World,
        near: impl Fn(DVec2, f64) -> Near,
        start: DVec2,
        discs: &mut Vec<Outline>,
    ) {
        let reach = 2.0 * self.radius;
        let head = self.feet + self.height;
        let sprites = solid_sprites(world, [self.position - reach, self.position + reach], [self.feet, head]);
        let bodies = near(self.position, reach)
            .into_iter()
            .filter(|other| other.feet < head && other.feet + other.height > self.feet);
        let all = sprites
            .map(|(_, sprite)| Outline::Disc { centre: sprite.position, radius: sprite.solid_radius })
            .chain(bodies.map(|other| Outline::Disc { centre: other.position, radius: other.radius }));
        discs.clear();
        discs.extend(all.filter(|disc| disc.away(self.position).length() < reach && !disc.holds(start)));
    }

    fn cylinder<'a>(&self, world: &'a World) -> Cylinder<'a> {
        Cylinder::new(world, self.position, self.feet, [self.radius, self.height, self.step])
    }

    /// What it would stand on, and the ceiling over it.
    fn room(&self, world: &World) -> (Footing, f64) {
        self.cylinder(world).room(self.position)
    }
}

/// One short move.
struct Stride<'a> {
    cylinder: Cylinder<'a>,
    from: DVec2,
    way: DVec2,
    /// The solid that the body's centre is in.
    buried_in: Option<Outline>,
}

impl<'a> Stride<'a> {
    fn new(cylinder: Cylinder<'a>, from: DVec2, way: DVec2) -> Self {
        let buried_in = cylinder.holder(from);
        // A centre that is only on a face counts as in front of it.
        let hair = way.signum() * HAIR;
        let beside = [hair, hair.with_x(-hair.x), hair.with_y(-hair.y), -hair].map(|hair| from + hair);
        match buried_in.and_then(|_| beside.into_iter().find(|&point| cylinder.holder(point).is_none())) {
            Some(from) => Self { cylinder, from, way, buried_in: None },
            None => Self { cylinder, from, way, buried_in },
        }
    }

    fn end(&self) -> DVec2 {
        let is_walled_in =
            |solid: Outline| solid.doorsteps().iter().all(|&point| self.cylinder.holder(point).is_some());
        let to = self.from + self.way;
        let is_in_rim =
            |point: DVec2| point.min_element() <= 1.0 || point.cmpge(self.cylinder.world.size().as_dvec2() - 1.0).any();
        let breaks_out = || is_in_rim(to) && !is_in_rim(self.from) && self.cylinder.holder(to).is_some();
        if self.buried_in.is_some_and(is_walled_in) && !breaks_out() {
            return to;
        }
        let walked = self.pushed_clear(to, PUSHES);
        let freed = || self.pushed_clear(self.from, PUSHES_TO_COME_FREE);
        walked.or_else(freed).or_else(|| self.squeezed()).unwrap_or(self.from)
    }

    /// The solids that the body must heed at `to`, or on the way there.
    fn barriers(&self, from: DVec2, to: DVec2) -> impl Iterator<Item = Outline> {
        self.cylinder.barriers(from, to).filter(|solid| self.buried_in.is_none() || !solid.holds(self.from))
    }

    /// Where a body at `place` overlaps nothing once it is pushed away from what it does, if its centre
    /// can get there.
    fn pushed_clear(&self, mut place: DVec2, pushes: u32) -> Option<DVec2> {
        for _ in 0..=pushes {
            let overlaps = self.barriers(place, place).map(|solid| solid.away(place));
            let nearest = overlaps.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            let Some(away) = nearest.filter(|away| self.cylinder.radius - away.length() > TOUCHING) else {
                return (!self.barriers(self.from, place).any(|solid| solid.meets(self.from, place))).then_some(place);
            };
            place += away.try_normalize()? * (self.cylinder.radius - away.length());
        }
        None
    }

    /// As much of the way, whole or along one axis, as a much thinner body could go.
    fn squeezed(&self) -> Option<DVec2> {
        let radius = SQUEEZED_RADIUS.min(self.cylinder.radius / 4.0);
        let is_passed = |solid: Outline, to: DVec2| {
            !solid.meets(self.from, to) && solid.away(to).length() >= radius.min(solid.away(self.from).length())
        };
        let ends = [self.way, self.way.with_y(0.0), self.way.with_x(0.0)].map(|way| self.from + way);
        ends.into_iter().find(|&to| to != self.from && self.barriers(self.from, to).all(|solid| is_passed(solid, to)))
    }
}
