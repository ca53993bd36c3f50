//! Moves things all at once.
//!
//! Two solid things that both move share the gap between them, in proportion to how fast each closes it, and neither may
//! cross into the other's share. So they never overlap or swap, and the order of the list plays no part.

use glam::DVec2;

use super::batch::{Env, Things, blame};
use super::neighbours::Neighbours;
use super::thing::Thing;
use super::units::Units;
use crate::engine::Engine;
use crate::error::{Result, finite, within};
use crate::fixed;
use crate::grid::Terrain;
use crate::physics::{Body, STRIDES_A_RADIUS};
use crate::solids::outline::{HAIR, in_cells};
use crate::solids::records::{LIFT, WALL};
use crate::world::World;

/// What one that was held back has left of a stride, it can use once more, against where the others have got to.
const TRIES_A_STRIDE: usize = 2;
/// In cells. Time grows with the way.
const LONGEST_WAY: f64 = 256.0;
/// Of its radius: how far a thing moves in a tick to get out of another, as after falling on it.
const PARTING: f64 = 0.5;
const MOST_DEFLECTIONS: usize = 4;
const ROUNDING: f64 = 1e-12;

/// What a thing does in one tick: it turns, and then moves.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Drive {
    /// How far it goes ahead.
    pub forward: f64,
    /// How far it goes to the right, or in metres to the left.
    pub side: f64,
    /// What is added to its yaw.
    pub turn: f64,
}

impl Drive {
    /// In lengths a tick squared: about the Earth's, with a metre to a cell and 15 ticks a second.
    pub const GRAVITY: f64 = 0.04;
}

#[derive(Clone, Copy)]
struct Mover {
    body: Body,
    yaw: f64,
    start: DVec2,
    way: DVec2,
}

/// How a thing stands after a tick.
#[derive(Clone, Copy, Default)]
struct Moved {
    position: DVec2,
    yaw: f64,
    feet: f64,
    vertical_speed: f64,
    is_hindered: bool,
}

impl Mover {
    /// The thing is as it was given, and in cells.
    #[inline]
    fn new(world: &World, units: Units, [given, thing]: [&Thing; 2], drive: Drive) -> Result<Self> {
        let yaw = units.wrapped(given.yaw + finite("turn", drive.turn)?);
        let forward = within("forward", drive.forward / units.cell(), -LONGEST_WAY..=LONGEST_WAY)?;
        let side = within("side", drive.side / units.cell(), -LONGEST_WAY..=LONGEST_WAY)?;
        let mut way = DVec2::ZERO;
        if forward != 0.0 || side != 0.0 {
            let ahead = units.pose_in_cells(given.position, yaw).direction();
            way = ahead * forward + ahead.perp() * (side * units.rightward());
        }
        fixed::position(thing.position).map_err(|error| error.at("position"))?;
        within("the radius, in cells,", thing.radius, 0.01..=64.0)?;
        Ok(Self { body: thing.body(world), yaw, start: thing.position, way })
    }

    #[inline]
    fn slide(&mut self, world: &World, way: DVec2, obstacles: &[Body]) -> Result<()> {
        if way != DVec2::ZERO || world.moving_walls().next().is_some() {
            self.body.slide_among(world, way, obstacles)?;
            self.body.position = self.body.position.clamp(DVec2::ZERO, world.size().as_dvec2() - HAIR);
        }
        Ok(())
    }

    #[inline]
    fn rests_on_plain_floor(&self, world: &World) -> bool {
        let solids = world.map.solids(self.body.position.floor().as_ivec2());
        let floor = &solids.all[0];
        let is_plain = solids.standing().is_empty() && !floor.has(WALL | LIFT) && floor.wade == 0;
        is_plain && self.body.vertical_speed == 0.0 && self.body.feet == in_cells(floor.top)
    }

    #[inline]
    fn finish(mut self, world: &World, units: Units, given: &Thing, gravity: f64) -> Result<Moved> {
        if gravity < 0.0 || !self.rests_on_plain_floor(world) {
            self.body.fall(world, gravity / units.cell(), 1.0)?;
        }
        let Body { position, feet, vertical_speed, .. } = self.body;
        Ok(Moved {
            position: if position == self.start { given.position } else { units.position_from_cells(position) },
            yaw: self.yaw,
            feet: feet * units.cell(),
            vertical_speed: vertical_speed * units.cell(),
            is_hindered: position.distance_squared(self.start + self.way) > HAIR * HAIR,
        })
    }
}

impl Moved {
    fn apply(&self, thing: &mut Thing) -> bool {
        thing.position = self.position;
        thing.yaw = self.yaw;
        thing.feet = self.feet;
        thing.vertical_speed = self.vertical_speed;
        self.is_hindered
    }
}

impl Thing {
    /// [`Things::drive`] for a thing that is alone in a world, in cells and degrees.
    pub fn drive(&mut self, world: &World, drive: Drive, gravity: f64) -> Result<bool> {
        let units = Units::default();
        let mut mover = Mover::new(world, units, [self; 2], drive)?;
        mover.slide(world, mover.way, &[])?;
        Ok(mover.finish(world, units, self, gravity)?.apply(self))
    }
}

impl Things<'_> {
    /// Turns the listed things, moves them as [bodies](Body) within the map, and lets them fall for one tick. Solid things
    /// stop each other, and any that overlap move apart. Returns whether each was hindered.
    pub fn drive(
        &mut self,
        engine: &Engine,
        worlds: &[&World],
        which: &[usize],
        drives: &[Drive],
        gravity: f64,
    ) -> Result<Vec<bool>> {
        Self::check_length("drives", drives.len(), self.check_call(Some(worlds), which)?)?;
        self.check_distinct(which)?;
        finite("the gravity", gravity)?;
        let mut numbers = vec![None; self.each];
        which.iter().enumerate().for_each(|(number, &index)| numbers[index] = Some(number));
        let moved = self.each_env(engine, worlds, which, (Moved::default(), 1), |place, env, moved| {
            let mut movers = Vec::with_capacity(which.len());
            for (&index, &drive) in which.iter().zip(&drives[place * which.len()..]) {
                let mover = Mover::new(env.world, env.units, [&env.given[index], &env.things[index]], drive);
                movers.push(mover.map_err(blame(env.number, index))?);
            }
            move_all(env, &numbers, &mut movers)
                .map_err(|error| error.at(format_args!("environment {}", env.number)))?;
            for ((moved, mover), &index) in moved.iter_mut().zip(movers).zip(which) {
                let finished = mover.finish(env.world, env.units, &env.given[index], gravity);
                *moved = finished.map_err(blame(env.number, index))?;
            }
            Ok(())
        })?;
        let mut hindered = Vec::with_capacity(moved.len());
        for ((_, things), moved) in self.envs.iter_mut().zip(moved.chunks(which.len().max(1))) {
            hindered.extend(moved.iter().zip(which).map(|(moved, &index)| moved.apply(&mut things[index])));
        }
        Ok(hindered)
    }
}

/// The solid things that one mover can reach.
#[derive(Clone, Default)]
struct Near {
    obstacles: Vec<Body>,
    /// Among the movers.
    rivals: Vec<usize>,
    /// From those that it overlaps.
    way_out: DVec2,
}

/// `numbers` has each thing's place among the movers. With no solid things in reach, the list is empty.
fn find_near(env: &Env<'_>, numbers: &[Option<usize>], movers: &[Mover]) -> Vec<Near> {
    let solid = env.things.iter().enumerate().filter(|(_, thing)| thing.solid);
    let way = |index: usize| numbers[index].map_or(0.0, |number| movers[number].way.length());
    let mut near = Vec::new();
    let mut note = |own: usize, other: usize| {
        let Some(number) = numbers[own] else { return };
        near.resize(movers.len(), Near::default());
        near[number].way_out += way_out([&env.things[own], &env.things[other]], own < other);
        match numbers[other] {
            Some(rival) => near[number].rivals.push(rival),
            None => near[number].obstacles.push(env.things[other].body(env.world)),
        }
    };
    Neighbours::new(solid.map(|(index, thing)| (index, thing.position, thing.radius + way(index)))).each_pair(
        |a, b| {
            note(a, b);
            note(b, a);
        },
    );
    near
}

/// What would take one thing out of another. Only for two at the very same place does their order matter.
fn way_out([own, other]: [&Thing; 2], is_first: bool) -> DVec2 {
    let apart = own.position - other.position;
    let overlap = own.radius + other.radius - apart.length();
    if overlap <= HAIR || own.feet >= other.top() || other.feet >= own.top() {
        return DVec2::ZERO;
    }
    apart.normalize_or(if is_first { DVec2::NEG_X } else { DVec2::X }) * overlap
}

fn move_all(env: &Env<'_>, numbers: &[Option<usize>], movers: &mut [Mover]) -> Result<()> {
    let mut near = find_near(env, numbers, movers);
    if near.iter().any(|near| near.way_out != DVec2::ZERO) {
        for (mover, near) in movers.iter_mut().zip(&near) {
            mover.way += near.way_out.clamp_length_max(PARTING * mover.body.radius);
        }
        near = find_near(env, numbers, movers);
    }
    let mut contenders = Vec::new();
    for (number, mover) in movers.iter_mut().enumerate() {
        match near.get(number) {
            Some(near) if !near.rivals.is_empty() => contenders.push(number),
            near => mover.slide(env.world, mover.way, near.map_or(&[], |near| &near.obstacles))?,
        }
    }
    if contenders.is_empty() { Ok(()) } else { contend(env.world, &contenders, &near, movers) }
}

/// Moves those that can reach each other, a stride at a time.
fn contend(world: &World, contenders: &[usize], near: &[Near], movers: &mut [Mover]) -> Result<()> {
    let strides = |mover: &Mover| (mover.way.length() / mover.body.radius * STRIDES_A_RADIUS).ceil();
    let strides = contenders.iter().map(|&number| strides(&movers[number])).fold(1.0, f64::max);
    let mut wanted = vec![DVec2::ZERO; movers.len()];
    let mut limits = Vec::new();
    let mut steps = Vec::new();
    for _ in 0..strides as u32 {
        contenders.iter().for_each(|&number| wanted[number] = movers[number].way / strides);
        for attempt in 0..TRIES_A_STRIDE {
            for &number in contenders.iter().filter(|&&number| attempt == 0 || wanted[number] != DVec2::ZERO) {
                let own = (&movers[number].body, wanted[number]);
                let rivals = near[number].rivals.iter().map(|&rival| (&movers[rival].body, wanted[rival]));
                limits.clear();
                limits.extend(rivals.filter_map(|rival| Limit::between(own, rival)));
                let way = deflected(wanted[number], &limits);
                let body = stride_within(world, movers[number], way, &limits, &near[number].obstacles)?;
                steps.push((number, body, wanted[number] - way));
            }
            for (number, body, left) in steps.drain(..) {
                movers[number].body = body;
                wanted[number] = left;
            }
        }
    }
    Ok(())
}

/// How far a thing may go toward a rival.
struct Limit {
    toward: DVec2,
    share: f64,
}

impl Limit {
    /// Each comes with the way that it wants to go.
    fn between((own, own_way): (&Body, DVec2), (rival, rival_way): (&Body, DVec2)) -> Option<Self> {
        let apart = rival.position - own.position;
        let toward = apart.try_normalize()?;
        let gap = (apart.length() - (own.radius + rival.radius)).max(0.0);
        let closing = own_way.dot(toward).max(0.0);
        let both = closing + (-rival_way.dot(toward)).max(0.0);
        let share = if both <= gap { closing + (gap - both) / 2.0 } else { gap * closing / both };
        (own.feet < rival.feet + rival.height && rival.feet < own.feet + own.height).then_some(Self { toward, share })
    }

    fn excess(&self, way: DVec2) -> f64 {
        way.dot(self.toward) - self.share
    }
}

/// What is left of a way once it slides along the limits.
fn deflected(mut way: DVec2, limits: &[Limit]) -> DVec2 {
    for _ in 0..MOST_DEFLECTIONS {
        let worst = limits.iter().max_by(|a, b| a.excess(way).total_cmp(&b.excess(way)));
        let Some(limit) = worst.filter(|limit| limit.excess(way) > ROUNDING) else { break };
        way -= limit.toward * limit.excess(way);
    }
    way
}

/// A wall may turn a body toward a rival, and it then goes only as far that way as it may.
fn stride_within(world: &World, mover: Mover, mut way: DVec2, limits: &[Limit], obstacles: &[Body]) -> Result<Body> {
    for _ in 0..TRIES_A_STRIDE {
        let mut moved = mover;
        moved.slide(world, way, obstacles)?;
        way = moved.body.position - mover.body.position;
        let passed = limits.iter().filter(|limit| limit.excess(way) > ROUNDING);
        match passed.map(|limit| limit.share / way.dot(limit.toward)).reduce(f64::min) {
            Some(share) => way *= share,
            None => return Ok(moved.body),
        }
    }
    Ok(mover.body)
}
