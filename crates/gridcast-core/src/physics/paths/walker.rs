//! Paths and flow fields, as users ask for them.

use glam::{DVec3, IVec2};

use super::flow::FlowField;
use super::gait::Gait;
use super::lattice::Heading;
use super::places::{COST_OF_A_CELL, PLACES_A_CELL, Place, cost, least_cost, position, spots_round};
use super::search::Search;
use crate::error::{Result, within};
use crate::fixed;
use crate::physics::body::Body;
use crate::physics::cylinder::ROUNDING;
use crate::solids::outline::HAIR;
use crate::world::World;
use crate::world::census::Feature;
use crate::world::map::FloorCell;
use crate::world::sprites::sprite::{Sprite, SpriteId};

/// The most places that one straight stretch of a path replaces.
const LONGEST_SHORTCUT: usize = 48;

type SpriteFilter<'a> = Box<dyn Fn(SpriteId, &Sprite) -> bool + 'a>;

/// Finds ways for one body, by its radius, height, step and steepness. It stays within the map, and takes lifts as they stand.
///
/// Unless told otherwise it counts on every door opening, goes round every solid sprite but one that it
/// stands in, and drops no farther than it can step up.
///
/// ```
/// # use gridcast_core::*;
/// let mut world = World::new(7, 3)?;
/// let wall = world.add_tile(Tile::wall(TextureId::GREY))?;
/// world.set_cell([3, 1], wall)?;
/// let corners = Walker::new(&world, &Body::new(&world, [1.5, 1.5])).path([5.5, 1.5, 0.0])?.unwrap();
/// assert!(corners.len() > 1);
/// # Ok::<(), Error>(())
/// ```
pub struct Walker<'a> {
    world: &'a World,
    body: Body,
    drop: f64,
    opens: Box<dyn Fn(FloorCell) -> bool + 'a>,
    avoids: SpriteFilter<'a>,
    is_cancelled: Box<dyn Fn() -> bool + 'a>,
}

impl<'a> Walker<'a> {
    /// A walker with the body's measures, which starts where the body is.
    pub fn new(world: &'a World, body: &Body) -> Self {
        Self {
            world,
            body: *body,
            drop: body.step,
            opens: Box::new(|_| true),
            avoids: Box::new(|_, _| true),
            is_cancelled: Box::new(|| false),
        }
    }

    /// Sets how far down it will jump.
    pub fn with_drop(self, drop: f64) -> Self {
        Self { drop, ..self }
    }

    /// Says, for the cell of each door, whether it can open that door. Other doors count as they stand.
    pub fn with_doors(self, opens: impl Fn(IVec2) -> bool + 'a) -> Self {
        self.with_doors_on_floors(move |door| opens(door.cell))
    }

    /// [`Self::with_doors`], with each door's floor.
    pub fn with_doors_on_floors(self, opens: impl Fn(FloorCell) -> bool + 'a) -> Self {
        Self { opens: Box::new(opens), ..self }
    }

    /// Says which solid sprites it goes round. Leave out those that move.
    pub fn with_sprites(self, avoids: impl Fn(SpriteId, &Sprite) -> bool + 'a) -> Self {
        Self { avoids: Box::new(avoids), ..self }
    }

    /// A long search asks this now and then, and ends with [`Error::Cancelled`](crate::Error::Cancelled) if it says so.
    pub fn with_cancel(self, is_cancelled: impl Fn() -> bool + 'a) -> Self {
        Self { is_cancelled: Box::new(is_cancelled), ..self }
    }

    /// The corners of a short way to a goal, each as x, y and the height of the feet; `None` if there is none.
    ///
    /// The goal's height chooses among floors and roofs. The way ends at the goal, or within a cell
    /// of it if the body does not fit there.
    pub fn path(&self, goal: impl Into<DVec3>) -> Result<Option<Vec<DVec3>>> {
        let goal = goal.into();
        let ends = self.ends(goal)?;
        let gait = &self.gait();
        let from = self.body.position;
        let start = from.extend(gait.landing(from, self.body.feet));
        let is_stuck = gait.walk(start, from).is_none();
        let reach = |spot: IVec2| if is_stuck { gait.come_free(spot) } else { gait.step_to(start, spot) };
        let starts = spots_round(from, 2.0).filter_map(reach).map(|place| (place, cost(from, position(place.spot))));
        let spots = ends.iter().map(|end| end.spot);
        let Some((low, high)) = spots.clone().reduce(IVec2::min).zip(spots.reduce(IVec2::max)) else { return Ok(None) };
        let left = |spot: IVec2| least_cost(spot - spot.clamp(low, high));
        let is_end = |place: Place| left(place.spot) == 0 && ends.contains(&place);
        let (visits, end) =
            Search::new(gait, Heading::Onward, left, starts).run(is_end, u32::MAX, &self.is_cancelled)?;
        Ok(end.map(|end| {
            let places = std::iter::successors(Some(end), |&place| visits.parent(place));
            let mut points = Vec::from_iter(places.map(Place::point).chain([start]));
            points.reverse();
            points.extend(gait.walk(end.point(), goal.truncate()).map(|feet| goal.with_z(feet)));
            points.dedup();
            self.straighten(&points)
        }))
    }

    /// The ways to a goal from everywhere within `range` cells' walk of it, for any number of such bodies.
    pub fn flow(&self, goal: impl Into<DVec3>, range: f64) -> Result<FlowField> {
        let goal = goal.into();
        let ends = self.ends(goal)?;
        let most = (within("the range", range, 0.0..=f64::INFINITY)? * COST_OF_A_CELL) as u32;
        let gait = &self.gait();
        let goal = goal.truncate();
        let starts = ends.iter().map(|&end| (end, cost(position(end.spot), goal)));
        let (visits, _) =
            Search::new(gait, Heading::Backward, |_| 0, starts).run(|_| false, most, &self.is_cancelled)?;
        let has_slopes = self.world.map.census().has(Feature::Slopes);
        Ok(FlowField {
            visits,
            goal,
            falling_short: ends.into_iter().filter(|end| gait.walk(end.point(), goal).is_none()).collect(),
            rise: if has_slopes { self.body.steepness.max(0.0) / PLACES_A_CELL } else { 0.0 },
        })
    }

    pub(super) fn gait(&self) -> Gait<'_> {
        Gait { world: self.world, body: self.body, drop: self.drop, opens: &self.opens, avoids: &self.avoids }
    }

    /// The places next to a goal, on the floor or roof that is nearest to its height.
    pub(super) fn ends(&self, goal: DVec3) -> Result<Vec<Place>> {
        self.body.check()?;
        within("the drop", self.drop, 0.0..=f64::INFINITY)?;
        let cell = fixed::position(goal.truncate()).map_err(|error| error.at("the goal"))? >> 16;
        fixed::height("the goal's height", goal.z)?;
        let off = |height: &f64| (height - goal.z).abs();
        let gait = self.gait();
        let level = gait.levels(cell, goal.truncate()).min_by(|a, b| off(a).total_cmp(&off(b))).unwrap_or(goal.z);
        let mut thin = Gait { drop: self.body.step, avoids: &|_, _| false, ..gait };
        thin.body.radius = HAIR;
        let leads_there = |place: &Place| {
            thin.walk(place.point(), goal.truncate()).is_some_and(|feet| (feet - level).abs() <= self.body.step)
        };
        let within_reach = |reach: f64| -> Vec<Place> {
            spots_round(goal.truncate(), reach).flat_map(|spot| gait.places_at(spot)).filter(leads_there).collect()
        };
        Ok([1.0, 2.0].into_iter().map(within_reach).find(|ends| !ends.is_empty()).unwrap_or_default())
    }

    /// Drops the first point, and every other that a straight walk can leave out.
    fn straighten(&self, points: &[DVec3]) -> Vec<DVec3> {
        let gait = self.gait();
        let mut corners = Vec::new();
        let mut last = 0;
        for index in 1..points.len() {
            let is_in_sight = |next: &DVec3| {
                gait.walk(points[last], next.truncate()).is_some_and(|feet| (feet - next.z).abs() < ROUNDING)
            };
            if index - last >= LONGEST_SHORTCUT || !points.get(index + 1).is_some_and(is_in_sight) {
                corners.push(points[index]);
                last = index;
            }
        }
        corners
    }
}

impl std::fmt::Debug for Walker<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Walker").field("body", &self.body).finish_non_exhaustive()
    }
}
