//! Ways for a body to walk. They run between places half a cell apart, so a body of any size can keep to
//! the middle of a passage, and a roof and the room beneath it are different places.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, IVec2};
use pathfinding::prelude::{astar, dijkstra_reach};

use super::body::Body;
use super::cylinder::{Cylinder, ROUNDING, felt_heights, is_open_ground, solid_sprites};
use super::flow::{FlowField, PLACES_A_CELL, Place, Way, position, spots_round};
use super::slopes::{STRIDE_ON_SLOPES, has_slopes};
use super::sweep::{Prism, Sweep};
use crate::error::{Error, Result, invalid, within};
use crate::grid::Terrain;
use crate::solids::outline::{HAIR, Outline, cells_between};
use crate::solids::records::{SLOPED, WALKABLE};
use crate::world::World;
use crate::world::census::Feature;
use crate::world::map::FloorCell;
use crate::world::sprites::sprite::{Sprite, SpriteId};
use crate::{fixed, limits};

/// Costs are whole numbers, so that their sums do not depend on their order.
const COST_OF_A_CELL: f64 = 4096.0;
/// The most places that one straight stretch of a path replaces.
const LONGEST_SHORTCUT: usize = 48;
const FINEST_SAMPLE: f64 = 1.0 / 32.0;
const SLIDES_TO_COME_FREE: usize = 3;
const PLACES_BETWEEN_POLLS: usize = 1 << 14;
const NEIGHBOURS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

fn cost(from: DVec3, to: DVec3) -> u64 {
    (from.truncate().distance(to.truncate()) * COST_OF_A_CELL).ceil() as u64
}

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

    /// A long search asks this now and then, and ends with [`Error::Cancelled`] if it says so.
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
        let start = self.body.position.extend(self.body.feet);
        let start = start.with_z(self.landing(start.truncate(), start.z));
        let point = |place: &Option<Place>| place.map_or(start, Place::point);
        let onward = |from: &Option<Place>| {
            let spots: Vec<IVec2> = match from {
                Some(Place(spot, _)) => neighbours(*spot).collect(),
                None => spots_round(start.truncate(), 2.0).collect(),
            };
            let is_stuck = from.is_none() && self.walk(start, start.truncate()).is_none();
            let from = point(from);
            let reach = move |spot: IVec2| if is_stuck { self.come_free(spot) } else { self.step_to(from, spot) };
            let places = spots.into_iter().filter_map(reach);
            places.map(move |place| (Some(place), cost(from, place.point())))
        };
        let left = |place: &Option<Place>| ends.iter().map(|end| cost(point(place), end.point())).min().unwrap_or(0);
        let mut visited = 0;
        let mut progress = Ok(());
        let is_over = |place: &Option<Place>| {
            visited += 1;
            progress = self.check_progress(visited, "there may be no way to the goal");
            progress.is_err() || place.is_some_and(|place| ends.contains(&place))
        };
        let found = if ends.is_empty() { None } else { astar(&None, onward, left, is_over) };
        progress?;
        Ok(found.map(|(places, _)| {
            let mut points: Vec<DVec3> = places.iter().map(point).collect();
            points.extend(self.walk(points[points.len() - 1], goal.truncate()).map(|feet| goal.with_z(feet)));
            points.dedup();
            self.straighten(&points)
        }))
    }

    /// The ways to a goal from everywhere within `range` cells' walk of it, for any number of such bodies.
    pub fn flow(&self, goal: impl Into<DVec3>, range: f64) -> Result<FlowField> {
        let goal = goal.into();
        let ends = self.ends(goal)?;
        let most = (within("the range", range, 0.0..=f64::INFINITY)? * COST_OF_A_CELL) as u64;
        let point = |place: &Option<Place>| place.map_or(goal, Place::point);
        let backward = |to: &Option<Place>| {
            let places = match *to {
                None => ends.clone(),
                Some(to) => {
                    let near = neighbours(to.0).flat_map(|spot| self.places_at(spot));
                    near.filter(|from| self.step_to(from.point(), to.0.into()) == Some(to)).collect()
                }
            };
            let to = point(to);
            places.into_iter().map(move |place| (Some(place), cost(place.point(), to)))
        };
        let mut ways = BTreeMap::<Place, Way>::new();
        for reached in dijkstra_reach(&None, backward).take_while(|reached| reached.total_cost <= most) {
            if let (Some(place), Some(next)) = (reached.node, reached.parent) {
                let falls_short = next.is_none() && self.walk(place.point(), goal.truncate()).is_none();
                let then = next.and_then(|next| ways.get(&next)).map(|way| way.next);
                let next = if falls_short { place.point() } else { point(&next) }.truncate();
                let length = reached.total_cost as f64 / COST_OF_A_CELL;
                ways.insert(place, Way { length, next, then: then.unwrap_or(next) });
                self.check_progress(ways.len(), "give it a shorter range")?;
            }
        }
        let has_slopes = self.world.map.census().has(Feature::Slopes);
        Ok(FlowField { ways, rise: if has_slopes { self.body.steepness.max(0.0) / PLACES_A_CELL } else { 0.0 } })
    }

    fn check_progress(&self, visited: usize, hint: &str) -> Result<()> {
        if visited > limits::PATH_PLACES {
            return Err(invalid!("the number of places searched passed the limit of {}; {hint}", limits::PATH_PLACES));
        }
        if visited.is_multiple_of(PLACES_BETWEEN_POLLS) && (self.is_cancelled)() {
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    /// The places next to a goal, on the floor or roof that is nearest to its height.
    fn ends(&self, goal: DVec3) -> Result<Vec<Place>> {
        self.body.check()?;
        within("the drop", self.drop, 0.0..=f64::INFINITY)?;
        let cell = fixed::position(goal.truncate()).map_err(|error| error.at("the goal"))? >> 16;
        fixed::height("the goal's height", goal.z)?;
        let off = |height: &f64| (height - goal.z).abs();
        let level = self.levels(cell, goal.truncate()).min_by(|a, b| off(a).total_cmp(&off(b))).unwrap_or(goal.z);
        let mut thin = Walker::new(self.world, &self.body).with_doors_on_floors(&self.opens).with_sprites(|_, _| false);
        thin.body.radius = HAIR;
        let leads_there = |place: &Place| {
            thin.walk(place.point(), goal.truncate()).is_some_and(|feet| (feet - level).abs() <= self.body.step)
        };
        let within_reach = |reach: f64| -> Vec<Place> {
            spots_round(goal.truncate(), reach).flat_map(|spot| self.places_at(spot)).filter(leads_there).collect()
        };
        Ok([1.0, 2.0].into_iter().map(within_reach).find(|ends| !ends.is_empty()).unwrap_or_default())
    }

    /// The heights in a cell at which bodies can stand, as near to a point as they are.
    fn levels(&self, cell: IVec2, point: DVec2) -> impl Iterator<Item = f64> {
        let solids = self.world.map.solids(cell);
        let is_covered = move |top: i32| solids.slabs().iter().any(|slab| slab.bottom == top && slab.top > top);
        let tops =
            solids.all.iter().filter(move |solid| solid.has(WALKABLE) && (solid.has(SLOPED) || !is_covered(solid.top)));
        let tops = tops.filter(move |solid| !solids.standing().iter().any(|part| part.is_sloping_over(solid)));
        tops.map(move |solid| felt_heights(solid, cell, point - solid.outline(cell).away(point))[1])
    }

    /// The places at a spot: one for each height at which the body can stand there.
    fn places_at(&self, spot: IVec2) -> Vec<Place> {
        let centre = position(spot);
        let cells = cells_between(centre - self.body.radius, centre + self.body.radius);
        let is_sloped = has_slopes(self.world, centre, centre, self.body.radius);
        let levels = cells.flat_map(|cell| self.levels(cell, centre));
        let heights = levels.map(|feet| if is_sloped { self.landing(centre, feet) } else { feet });
        let mut places = Vec::from_iter(heights.map(|feet| Place(spot.into(), fixed::length(feet))));
        places.sort_unstable();
        places.dedup();
        places.retain(|&place| self.step_to(place.point(), spot) == Some(place));
        places
    }

    fn step_to(&self, from: DVec3, spot: IVec2) -> Option<Place> {
        let to = position(spot);
        let is_inside = to.cmpgt(DVec2::ZERO).all() && to.cmplt(self.world.size().as_dvec2()).all();
        Some(Place(spot.into(), fixed::length(is_inside.then(|| self.walk(from, to))??)))
    }

    /// The height of its feet after a straight walk, unless something is in the way.
    fn walk(&self, from: DVec3, to: DVec2) -> Option<f64> {
        let way = to - from.truncate();
        let strides = (way.abs().max_element() * PLACES_A_CELL).ceil().max(1.0);
        let along = |stride: u32| from.truncate() + way * (f64::from(stride) / strides);
        (0..strides as u32).try_fold(from.z, |feet, stride| {
            let [from, to] = [along(stride), along(stride + 1)];
            if !has_slopes(self.world, from, to, self.body.radius) {
                return self.stride(from, feet, to, false);
            }
            let parts = (from.distance(to) / STRIDE_ON_SLOPES).ceil().max(1.0);
            let along = |part: u32| from.lerp(to, f64::from(part) / parts);
            (0..parts as u32).try_fold(feet, |feet, part| self.stride(along(part), feet, along(part + 1), true))
        })
    }

    /// [`Self::walk`] for at most half a cell along each axis, which brings only one more cell underfoot.
    fn stride(&self, from: DVec2, feet: f64, to: DVec2, is_sloped: bool) -> Option<f64> {
        let Body { radius, height, step, steepness, .. } = self.body;
        let sprites = solid_sprites(self.world, [from.min(to) - radius, from.max(to) + radius], [feet, feet + height]);
        let discs = sprites
            .filter(|&(id, sprite)| (self.avoids)(id, sprite))
            .map(|(_, sprite)| Outline::Disc { centre: sprite.position, radius: sprite.solid_radius });
        let discs: Vec<Outline> = discs.filter(|disc| !disc.holds(self.body.position)).collect();
        let mut cylinder = Cylinder::new(self.world, from, feet, [radius, height, step]);
        cylinder.discs = &discs;
        cylinder.opens = &self.opens;
        if cylinder.height < height {
            return None;
        }
        if discs.is_empty() && is_open_ground(self.world, from, to, radius) {
            return Some(self.world.floor_height(to)).filter(|floor| feet - floor <= self.drop);
        }
        let sweep = Sweep::new(from.extend(0.0), to.extend(0.0), radius);
        let is_in_the_way = |solid: Outline| {
            solid.away(to).length() < radius - HAIR / 2.0
                || (from != to && sweep.meets(&Prism::new(solid, f64::MIN, f64::MAX)).is_some())
        };
        if cylinder.barriers(from, to).any(is_in_the_way) {
            return None;
        }
        // It steps up as soon as it overlaps something higher, and so before its centre gets there.
        let mut highest = cylinder.room(to).0.height.max(feet);
        let mut allowance = 0.0;
        if is_sloped {
            let climb = cylinder.climb(to, steepness, height).ok()?;
            // A step onto a slope, or from one, may be higher at this end of the stride.
            let there = Cylinder::new(self.world, to, climb.feet, [radius, height, step]);
            if (Cylinder { opens: &self.opens, ..there }).barriers(from, to).any(is_in_the_way) {
                return None;
            }
            highest = highest.max(climb.floor);
            cylinder.feet = cylinder.feet.max(climb.floor);
            allowance = climb.allowance;
        }
        let end = self.landing(to, highest);
        let lowest = self.lowest_on_the_way(&cylinder, from, to).min(end);
        (feet - lowest <= self.drop + allowance && end - lowest <= step + allowance).then_some(end)
    }

    /// How far it may sink on a stride that passes over a corner of a pit. A body strays a little from its way, so only
    /// half its radius is counted on.
    fn lowest_on_the_way(&self, cylinder: &Cylinder, from: DVec2, to: DVec2) -> f64 {
        let Cylinder { feet, height, step, .. } = *cylinder;
        let radius = cylinder.radius / 2.0;
        let is_lower = |cell: IVec2| cylinder.room_in(cell).is_some_and(|(floor, _)| floor.height < feet);
        if !cells_between(from.min(to) - radius, from.max(to) + radius).any(is_lower) {
            return feet;
        }
        let samples = (from.distance(to) / radius.max(FINEST_SAMPLE)).ceil() as u32;
        let points = (1..samples).map(|sample| from.lerp(to, f64::from(sample) / f64::from(samples)));
        points
            .map(|point| Cylinder::new(self.world, point, feet, [radius, height, step]).room(point).0.height)
            .fold(feet, f64::min)
    }

    /// The place at a spot to which a body can slide from a start that overlaps something.
    fn come_free(&self, spot: IVec2) -> Option<Place> {
        let to = position(spot);
        let mut body = self.body;
        (0..SLIDES_TO_COME_FREE).try_for_each(|_| body.slide(self.world, to - body.position)).ok()?;
        self.step_to(to.extend(body.feet), spot).filter(|_| body.position.distance(to) < HAIR)
    }

    fn landing(&self, centre: DVec2, feet: f64) -> f64 {
        let Body { radius, height, step, .. } = self.body;
        Cylinder::new(self.world, centre, feet, [radius, height, step]).room(centre).0.height
    }

    /// Drops the first point, and every other that a straight walk can leave out.
    fn straighten(&self, points: &[DVec3]) -> Vec<DVec3> {
        let mut corners = Vec::new();
        let mut last = 0;
        for index in 1..points.len() {
            let is_in_sight = |next: &DVec3| {
                self.walk(points[last], next.truncate()).is_some_and(|feet| (feet - next.z).abs() < ROUNDING)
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

fn neighbours(spot: [i32; 2]) -> impl Iterator<Item = IVec2> {
    NEIGHBOURS.into_iter().map(move |step| IVec2::from(spot) + IVec2::from(step))
}
