//! The things of many environments, and the checks that every call on them shares.

use std::borrow::Cow;

use glam::DVec3;

use super::thing::Thing;
use super::units::Units;
use crate::batch::total;
use crate::engine::Engine;
use crate::error::{Error, Result, invalid, within};
use crate::limits;
use crate::world::World;
use crate::world::map::FloorCell;

/// The same number of [`Thing`]s in each of some environments. You own them, and lend them for calls.
///
/// A call takes one world that all the environments share, or one for each. `which` lists things by their index, and results
/// have a row for each of those in each environment. A call that fails changes no thing.
///
/// ```
/// use gridcast_core::{Drive, Engine, TextureId, Thing, Things, World};
///
/// let engine = Engine::new();
/// let world = World::new(9, 3)?;
/// let mut state = [[1.5, 1.5], [4.0, 1.5]].map(|place| Thing::new(TextureId::GREY, place)).repeat(100);
/// let mut things = Things::new(&mut state, 2)?;
/// things.drive(&engine, &[&world], &[0], &[Drive { forward: 2.0, ..Drive::default() }; 100], Drive::GRAVITY)?;
/// assert_eq!(things.shoot(&engine, &[&world], &[0], f64::INFINITY, None)?, [Some(1); 100]);
/// assert_eq!(things.touching(&engine, &[0])?[..2], [false, true]);
/// # Ok::<(), gridcast_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Things<'a> {
    /// Each with its number.
    pub(super) envs: Vec<(usize, &'a mut [Thing])>,
    pub(super) each: usize,
    pub(super) is_metric: bool,
}

/// One environment, whose things have been checked.
pub struct Env<'a> {
    pub number: usize,
    pub world: &'a World,
    pub units: Units,
    /// As they were given, and in cells and degrees.
    pub given: &'a [Thing],
    pub things: Cow<'a, [Thing]>,
}

impl Env<'_> {
    /// A height is above the feet, in the batch's units. Without one it is the world's eye height.
    #[inline]
    pub fn eye(&self, index: usize, height: Option<f64>) -> DVec3 {
        let height = height.map_or(self.world.atmosphere().eye_height, |height| height / self.units.cell());
        self.things[index].position.extend(self.things[index].feet + height)
    }

    pub fn cell_under(&self, index: usize) -> FloorCell {
        let thing = &self.things[index];
        let floor = self.world.floor_at(thing.position.extend(thing.feet));
        FloorCell { cell: thing.position.floor().as_ivec2(), floor }
    }
}

/// The world of the environment at a place in the batch, from one that all share or one for each.
#[inline]
pub fn world_at<'a>(worlds: &[&'a World], place: usize) -> &'a World {
    worlds[place.min(worlds.len() - 1)]
}

/// Says which thing an error is about.
pub fn blame(env: usize, thing: usize) -> impl Fn(Error) -> Error {
    move |error| error.at(format_args!("environment {env}, thing {thing}"))
}

#[inline]
pub fn check(env: usize, things: &[Thing]) -> Result<()> {
    if things.iter().fold(true, |all, thing| all & thing.is_plainly_sound()) {
        return Ok(());
    }
    things.iter().enumerate().try_for_each(|(index, thing)| thing.check().map_err(blame(env, index)))
}

impl<'a> Things<'a> {
    /// Environment after environment, with `each` things in each.
    pub fn new(things: &'a mut [Thing], each: usize) -> Result<Self> {
        if !things.len().is_multiple_of(within("the number of things in each", each, 1..=limits::THINGS)?) {
            return Err(invalid!("{} things do not make environments of {each}", things.len()));
        }
        Self::of(things.chunks_mut(each).enumerate(), each)
    }

    /// Any environments, each with the number by which errors name it.
    pub fn of(envs: impl IntoIterator<Item = (usize, &'a mut [Thing])>, each: usize) -> Result<Self> {
        let envs = Vec::from_iter(envs);
        within("the number of things in each", each, 1..=limits::THINGS)?;
        match envs.iter().find(|(_, things)| things.len() != each) {
            Some((number, things)) => Err(invalid!("environment {number} has {} things, not {each}", things.len())),
            None => Ok(Self { envs, each, is_metric: false }),
        }
    }

    /// Makes every length and angle of the things, the calls and their results the map's metres and radians, anticlockwise.
    /// Fields of view and pitches stay in degrees.
    pub fn in_metres(self, is_metric: bool) -> Self {
        Self { is_metric, ..self }
    }

    /// The number of environments.
    pub fn count(&self) -> usize {
        self.envs.len()
    }

    /// Gives the number of rows.
    pub(super) fn check_call(&self, worlds: Option<&[&World]>, which: &[usize]) -> Result<usize> {
        if let Some(worlds) = worlds.filter(|worlds| ![1, self.count()].contains(&worlds.len())) {
            return Err(invalid!("there are {} worlds for {} environments", worlds.len(), self.count()));
        }
        which.iter().try_for_each(|&index| within("a thing in which", index, 0..=self.each - 1).map(drop))?;
        total(self.count(), which.len())
    }

    /// For a call that changes the things.
    pub(super) fn check_distinct(&self, which: &[usize]) -> Result<()> {
        let mut is_listed = vec![false; self.each];
        let twice = which.iter().find(|&&index| std::mem::replace(&mut is_listed[index], true));
        twice.map_or(Ok(()), |index| Err(invalid!("which has thing {index} twice")))
    }

    pub(super) fn check_length(what: &str, given: usize, needed: usize) -> Result<()> {
        if given == needed { Ok(()) } else { Err(invalid!("there are {given} {what}, but must be {needed}")) }
    }

    /// The environment at a place in the batch.
    #[inline]
    pub(super) fn env<'e>(&'e self, worlds: &[&'e World], place: usize) -> Result<Env<'e>> {
        let (number, given) = (self.envs[place].0, &*self.envs[place].1);
        let world = world_at(worlds, place);
        check(number, given)?;
        let units = Units::of(world, self.is_metric)?;
        Ok(Env { number, world, units, given, things: units.in_cells(given) })
    }

    /// Finds `a_row` results for each listed thing. `work` gets an environment's place in the batch, and all its results.
    pub(super) fn each_env<T: Clone + Send>(
        &self,
        engine: &Engine,
        worlds: &[&World],
        which: &[usize],
        (blank, a_row): (T, usize),
        work: impl Fn(usize, &Env<'_>, &mut [T]) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let mut results = vec![blank; total(self.check_call(Some(worlds), which)?, a_row)?];
        let mut parts = Vec::from_iter(results.chunks_mut((which.len() * a_row).max(1)));
        engine.try_each(&mut parts, |place, results| work(place, &self.env(worlds, place)?, results))?;
        Ok(results)
    }

    /// [`Self::each_env`] with one result for each listed thing. `work` gets its row and its index.
    pub(super) fn each_row<T: Clone + Default + Send>(
        &self,
        engine: &Engine,
        worlds: &[&World],
        which: &[usize],
        work: impl Fn(&Env<'_>, usize, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.each_env(engine, worlds, which, (T::default(), 1), |place, env, results| {
            for ((result, &index), row) in results.iter_mut().zip(which).zip(place * which.len()..) {
                *result = work(env, row, index).map_err(blame(env.number, index))?;
            }
            Ok(())
        })
    }
}
