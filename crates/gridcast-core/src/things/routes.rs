//! Where things can get to: free places, and ways to goals.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{DVec2, DVec3, IVec2};

use super::batch::{Env, Things, blame};
use crate::engine::Engine;
use crate::error::{Result, invalid, within};
use crate::fixed;
use crate::grid::Terrain;
use crate::physics::{Body, FlowField, ROUNDING, Sites, Walker};
use crate::random::Random;
use crate::world::World;

const TRIES_TO_PLACE: usize = 1000;
/// A plain map of no more cells is flooded sooner than its flood is looked up.
const SMALL_MAP: u32 = 1 << 10;
/// A world keeps this many searches for each row of its largest call, within `MOST_BYTES_KEPT`.
const KEPT_A_ROW: usize = 2;
const MOST_BYTES_KEPT: usize = 512 << 20;

/// How things are placed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scatter {
    /// The least room between the cylinder of each and that of any visible, solid or newly placed other.
    pub gap: f64,
    /// Whether places behind shut doors count.
    pub opens_doors: bool,
}

/// The shortest way from a thing to a goal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Route {
    /// Its length; infinite if there is none in range.
    pub distance: f64,
    /// The turn that would make the thing face along it; zero at the goal, or with no way.
    pub turn: f64,
}

/// A body's radius and height, whether it opens doors, and any goal and range, as bits.
type Key = [u64; 7];

/// The searches of one kind that a world has kept since it last changed.
struct Kept<T> {
    revision: u64,
    found: HashMap<Key, Arc<OnceLock<Result<Arc<T>>>>>,
    bytes: usize,
    most: usize,
}

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self { revision: 0, found: HashMap::new(), bytes: 0, most: 0 }
    }
}

/// Threads that want the same search wait for one of them to do it.
fn kept<T: Send + Sync + 'static>(
    world: &World,
    key: [f64; 7],
    rows: usize,
    bytes: fn(&T) -> usize,
    search: impl FnOnce() -> Result<T>,
) -> Result<Arc<T>> {
    let memo = world.memos.share::<Mutex<Kept<T>>>();
    let lock = || memo.lock().unwrap_or_else(PoisonError::into_inner);
    let key = key.map(f64::to_bits);
    let revision = world.map.revision() + world.sprites.edits();
    let entry = {
        let mut kept = lock();
        kept.most = kept.most.max(KEPT_A_ROW * rows);
        let is_full = kept.found.len() >= kept.most || kept.bytes > MOST_BYTES_KEPT;
        if kept.revision != revision || is_full && !kept.found.contains_key(&key) {
            *kept = Kept { revision, most: kept.most, ..Kept::default() };
        }
        kept.found.entry(key).or_default().clone()
    };
    let count = |found: T| {
        lock().bytes += bytes(&found);
        Arc::new(found)
    };
    entry.get_or_init(|| search().map(count)).clone()
}

fn walker<'a>(world: &'a World, body: &Body, opens_doors: bool) -> Walker<'a> {
    // What is kept must not depend on where the first to ask stood, and a walker passes through a sprite that it stands in.
    let mut anywhere = *body;
    anywhere.position = DVec2::NEG_ONE * crate::limits::COORDINATE;
    // One that is taller than the world's usual room stoops there.
    let room = world.tile_at(IVec2::NEG_ONE);
    if room.ceiling.is_some() {
        anywhere.height = anywhere.height.min(room.ceiling_height - room.floor_height - ROUNDING);
    }
    Walker::new(world, &anywhere).with_doors(move |_| opens_doors)
}

impl Env<'_> {
    /// Where the largest of the listed things can be.
    fn sites(&self, which: &[usize], opens_doors: bool) -> Result<Arc<Sites>> {
        let mut body = Body::new(self.world, DVec2::ZERO);
        body.radius = which.iter().map(|&index| self.things[index].radius).fold(0.01, f64::max);
        body.height = which.iter().map(|&index| self.things[index].size.y).fold(0.0, f64::max);
        let walker = walker(self.world, &body, opens_doors);
        if self.world.size().element_product() <= SMALL_MAP
            && let Some(sites) = walker.plain_sites()
        {
            return Ok(Arc::new(sites));
        }
        let start = self.world.given_start().map_or(DVec2::NAN, |start| start.position);
        let height = self.world.start_height().unwrap_or(f64::NAN);
        let key = [body.radius, body.height, opens_doors.into(), start.x, start.y, height, 0.0];
        kept(self.world, key, which.len() + 1, Sites::bytes, || walker.sites())
    }

    /// Gives each thing that is wanted a point and a yaw.
    fn scatter(
        &self,
        which: &[usize],
        wanted: &[bool],
        how: Scatter,
        random: &mut Random,
        found: &mut [Option<(DVec3, f64)>],
    ) -> Result<()> {
        let sites = self
            .sites(which, how.opens_doors)
            .map_err(|error| error.at(format_args!("environment {}", self.number)))?;
        let gap = how.gap / self.units.cell();
        let mut stays = Vec::from_iter(self.things.iter().map(|thing| thing.visible || thing.solid));
        which.iter().zip(wanted).for_each(|(&index, &is_wanted)| stays[index] &= !is_wanted);
        let staying = self.things.iter().zip(stays).filter(|(_, stays)| *stays);
        let mut taken = Vec::with_capacity(self.things.len());
        taken.extend(staying.map(|(thing, _)| (thing.position, thing.radius + gap, [thing.feet, thing.top()])));
        for ((&index, found), _) in which.iter().zip(found).zip(wanted).filter(|(_, is_wanted)| **is_wanted) {
            let thing = &self.things[index];
            let is_free = |point: &DVec3| {
                !taken.iter().any(|&(centre, reach, [feet, top]): &(DVec2, f64, [f64; 2])| {
                    let is_level = point.z < top && feet < point.z + thing.size.y;
                    centre.distance_squared(point.truncate()) < (reach + thing.radius).powi(2) && is_level
                })
            };
            let point = std::iter::repeat_with(|| sites.any(random)).take(TRIES_TO_PLACE).flatten().find(is_free);
            let no_room = || {
                invalid!(
                    "no free place was found for it; the map is too small, narrow or low for the things and their gaps"
                )
            };
            let point = point.ok_or_else(no_room).map_err(blame(self.number, index))?;
            taken.push((point.truncate(), thing.radius + gap, [point.z, point.z + thing.size.y]));
            *found = Some((point, self.units.wrapped(self.units.turn(360.0 * random.fraction()))));
        }
        Ok(())
    }
}

impl Things<'_> {
    /// Stands each listed thing whose row is `wanted` at a random free place, with a random yaw. Each environment draws from
    /// its own stream.
    ///
    /// The places are those that can be walked to from the world's start, and back, but for a robot's unexplored cells. In a
    /// map of one level floor and walls, with no start set in the open, they are its largest part.
    pub fn place(
        &mut self,
        engine: &Engine,
        worlds: &[&World],
        which: &[usize],
        wanted: &[bool],
        how: Scatter,
        streams: &mut [Random],
    ) -> Result<()> {
        Self::check_length("rows that may be wanted", wanted.len(), self.check_call(Some(worlds), which)?)?;
        Self::check_length("streams", streams.len(), self.count())?;
        self.check_distinct(which)?;
        within("the gap", how.gap, 0.0..=f64::MAX)?;
        let found = self.each_env(engine, worlds, which, (None, 1), |place, env, found| {
            let wanted = &wanted[place * which.len()..][..which.len()];
            if wanted.contains(&true) {
                env.scatter(which, wanted, how, &mut Random::keyed(&[{ streams[place] }.word()]), found)?;
            }
            for (point, _) in found.iter_mut().flatten() {
                *point = env.units.position_from_cells(point.truncate()).extend(point.z * env.units.cell());
            }
            Ok(())
        })?;
        for (((_, things), found), stream) in self.envs.iter_mut().zip(found.chunks(which.len().max(1))).zip(streams) {
            if found.iter().any(Option::is_some) {
                stream.word();
            }
            for (&index, &(point, yaw)) in
                which.iter().zip(found).filter_map(|(index, found)| Some((index, found.as_ref()?)))
            {
                let thing = &mut things[index];
                thing.position = point.truncate();
                thing.feet = point.z;
                thing.yaw = yaw;
                thing.vertical_speed = 0.0;
            }
        }
        Ok(())
    }

    /// The way from each listed thing to its goal, if one is within `range`. Other things are not in the way. A goal with no
    /// height is on floor 0.
    ///
    /// The first call for a goal searches all within range of it. The world keeps that search until it changes.
    pub fn routes(
        &self,
        engine: &Engine,
        worlds: &[&World],
        which: &[usize],
        goals: &[(DVec2, Option<f64>)],
        range: f64,
        opens_doors: bool,
    ) -> Result<Vec<Route>> {
        Self::check_length("goals", goals.len(), self.check_call(Some(worlds), which)?)?;
        let rows = if worlds.len() == 1 { goals.len() } else { which.len() };
        self.each_row(engine, worlds, which, |env, row, index| {
            let thing = &env.things[index];
            let body = thing.body(env.world);
            let cell = env.units.cell();
            let (goal, height) = goals[row];
            let goal = env.units.pose_in_cells(goal, 0.0).position;
            fixed::position(goal).map_err(|error| error.at("the goal"))?;
            let goal = goal.extend(height.map_or_else(|| env.world.floor_height(goal), |height| height / cell));
            let key = [body.radius, body.height, opens_doors.into(), goal.x, goal.y, goal.z, range];
            let search = || walker(env.world, &body, opens_doors).flow(goal, range / cell);
            let field = kept(env.world, key, rows, FlowField::bytes, search)?;
            let Some((distance, aim)) = field.way(&body) else {
                return Ok(Route { distance: f64::INFINITY, turn: 0.0 });
            };
            let ahead = fixed::unit(thing.yaw);
            let way = aim - body.position;
            let turn =
                if way == DVec2::ZERO { 0.0 } else { libm::atan2(ahead.perp_dot(way), ahead.dot(way)).to_degrees() };
            Ok(Route { distance: distance * cell, turn: env.units.turn(turn) })
        })
    }
}
