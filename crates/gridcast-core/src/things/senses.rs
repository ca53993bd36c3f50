//! What things touch, see, aim at and stand on.

use glam::DVec3;

use super::batch::{Env, Things, blame, check};
use super::thing::Thing;
use crate::batch::total;
use crate::engine::Engine;
use crate::error::{Result, finite, within};
use crate::fixed;
use crate::physics::Contact;
use crate::ray::Stops;
use crate::solids::outline::HAIR;
use crate::tile::TileId;
use crate::world::World;
use crate::world::map::FloorCell;

impl Env<'_> {
    /// What blocks movement within some cells ahead of a thing's eye.
    fn ahead(&self, index: usize, eye: DVec3, cells: f64) -> Result<Option<Contact>> {
        let end = eye + (fixed::unit(self.things[index].yaw) * cells).extend(0.0);
        self.world.trace(eye, end, 0.0, Stops::Movement, |_, sprite| sprite.solid_radius > 0.0)
    }

    /// The nearest visible cylinder on the line from a thing's eye, and how far ahead it begins.
    #[inline]
    fn aimed_at(&self, index: usize, eye: DVec3) -> Option<(usize, f64)> {
        let ahead = fixed::unit(self.things[index].yaw);
        let mut nearest = None;
        for (other, thing) in self.things.iter().enumerate() {
            let way = thing.position - eye.truncate();
            let room = thing.radius * thing.radius - ahead.perp_dot(way).powi(2);
            if room >= 0.0
                && thing.visible
                && other != index
                && (thing.feet - HAIR..=thing.top() + HAIR).contains(&eye.z)
            {
                let [entry, exit] = [-1.0, 1.0].map(|side| ahead.dot(way) + side * room.sqrt());
                if exit > 0.0 && nearest.is_none_or(|(_, least)| entry < least) {
                    nearest = Some((other, entry));
                }
            }
        }
        nearest
    }

    /// Whether the middle or the top of a thing shows from an eye.
    fn shows(&self, thing: &Thing, eye: DVec3) -> Result<bool> {
        let sees = |height: f64| self.world.sees(eye, thing.position.extend(height));
        Ok(sees(thing.feet.midpoint(thing.top()))? || sees(thing.top())?)
    }
}

impl Things<'_> {
    /// For each listed thing, whether it [touches](Thing::touches) each visible other.
    pub fn touching(&self, engine: &Engine, which: &[usize]) -> Result<Vec<bool>> {
        let mut results = vec![false; total(self.check_call(None, which)?, self.each)?];
        let mut parts = Vec::from_iter(results.chunks_mut((which.len() * self.each).max(1)));
        engine.try_each(&mut parts, |place, results| {
            let (number, things) = &self.envs[place];
            check(*number, things)?;
            for (&index, results) in which.iter().zip(results.chunks_mut(self.each)) {
                let own = things[index];
                results
                    .iter_mut()
                    .zip(&**things)
                    .for_each(|(result, other)| *result = other.visible & own.touches(other));
                results[index] = false;
            }
            Ok(())
        })?;
        Ok(results)
    }

    /// The nearest visible thing within `range` that each faces, unless what blocks movement is nearer. The shot is level, at
    /// a height above the feet, or else at the world's eye height.
    pub fn shoot(
        &self,
        engine: &Engine,
        worlds: &[&World],
        which: &[usize],
        range: f64,
        height: Option<f64>,
    ) -> Result<Vec<Option<usize>>> {
        within("the range", range, 0.0..=f64::INFINITY)?;
        height.map(|height| finite("the eye", height)).transpose()?;
        self.each_row(engine, worlds, which, |env, _, index| {
            let eye = env.eye(index, height);
            let aimed = env.aimed_at(index, eye).filter(|&(_, cells)| cells * env.units.cell() <= range);
            let Some((target, cells)) = aimed else { return Ok(None) };
            Ok((cells <= 0.0 || env.ahead(index, eye, cells)?.is_none()).then_some(target))
        })
    }

    /// For each listed thing, whether it sees each visible other: within a field of view (in degrees) and a range, with
    /// nothing opaque between its eye and the other's middle or top. Things hide nothing.
    pub fn in_sight(
        &self,
        engine: &Engine,
        worlds: &[&World],
        which: &[usize],
        fov: f64,
        range: f64,
    ) -> Result<Vec<bool>> {
        let least_cosine = fixed::unit(within("the field of view", fov, 0.0..=360.0)? / 2.0).x - HAIR;
        within("the range", range, 0.0..=f64::INFINITY)?;
        self.each_env(engine, worlds, which, (false, self.each), |_, env, results| {
            for (&index, results) in which.iter().zip(results.chunks_mut(self.each)) {
                let eye = env.eye(index, None);
                let ahead = fixed::unit(env.things[index].yaw);
                for (other, thing) in
                    env.things.iter().enumerate().filter(|(other, thing)| thing.visible && *other != index)
                {
                    let way = thing.position - eye.truncate();
                    let is_in_view =
                        way.dot(ahead) >= least_cosine * way.length() && way.length() * env.units.cell() <= range;
                    results[other] = is_in_view && env.shows(thing, eye).map_err(blame(env.number, other))?;
                }
            }
            Ok(())
        })
    }

    /// The tile of the floor that each listed thing is on; `None` where a further floor has nothing.
    pub fn underfoot(&self, engine: &Engine, worlds: &[&World], which: &[usize]) -> Result<Vec<Option<TileId>>> {
        self.each_row(engine, worlds, which, |env, _, index| Ok(env.world.holds(env.cell_under(index))))
    }

    /// The cell of the door that each listed thing stands in, or else of what it faces within `reach`. Hand it to
    /// [`World::open_door`] or [`World::set_cell`].
    pub fn facing(
        &self,
        engine: &Engine,
        worlds: &[&World],
        which: &[usize],
        reach: f64,
    ) -> Result<Vec<Option<FloorCell>>> {
        within("the reach", reach, 0.0..=crate::limits::COORDINATE)?;
        self.each_row(engine, worlds, which, |env, _, index| {
            let own = env.cell_under(index);
            if env.world.door(own).is_some() {
                return Ok(Some(own));
            }
            Ok(env
                .ahead(index, env.eye(index, None), reach / env.units.cell())?
                .map(|Contact { cell, floor, .. }| FloorCell { cell, floor }))
        })
    }
}
