//! Where one body can stand, and which straight walks it can take.

use glam::{DVec2, DVec3, IVec2};

use super::places::{PLACES_A_CELL, Place, position};
use crate::fixed;
use crate::grid::Terrain;
use crate::physics::body::Body;
use crate::physics::cylinder::{Cylinder, ROUNDING, felt_heights, is_opened, solid_sprites};
use crate::physics::slopes::{STRIDE_ON_SLOPES, has_slopes};
use crate::physics::sweep::{Prism, Sweep};
use crate::physics::trace::cells_near;
use crate::solids::outline::{HAIR, Outline, cells_between, in_cells};
use crate::solids::records::{LIFT, SLOPED, Solid, UNCLIMBABLE, WALKABLE, WALL};
use crate::world::World;
use crate::world::census::Feature;
use crate::world::map::FloorCell;
use crate::world::sprites::sprite::{Sprite, SpriteId};

const FINEST_SAMPLE: f64 = 1.0 / 32.0;
const SLIDES_TO_COME_FREE: usize = 3;

/// What a cell is to a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// One dry floor at this height (Q16), with headroom and nothing on it.
    Level(i32),
    /// It keeps the body out at every height.
    Wall,
    Uneven,
}

/// Whether a body that goes from one point to another meets an outline.
pub fn is_in_the_way(solid: Outline, from: DVec2, to: DVec2, radius: f64) -> bool {
    let sweep = || Sweep::new(from.extend(0.0), to.extend(0.0), radius);
    solid.away(to).length() < radius - HAIR / 2.0
        || (from != to && sweep().meets(&Prism::new(solid, f64::MIN, f64::MAX)).is_some())
}

#[derive(Clone, Copy)]
pub struct Gait<'a> {
    pub world: &'a World,
    pub body: Body,
    pub drop: f64,
    pub opens: &'a dyn Fn(FloorCell) -> bool,
    pub avoids: &'a dyn Fn(SpriteId, &Sprite) -> bool,
}

impl<'a> Gait<'a> {
    /// Whether a solid is a door that it counts on opening.
    pub fn passes(&self, solid: &Solid, cell: IVec2) -> bool {
        is_opened(solid, cell, self.opens)
    }

    /// The solid sprites that it goes round, in a rectangle and between two heights.
    pub fn obstacles(&self, corners: [DVec2; 2], heights: [f64; 2]) -> impl Iterator<Item = (Outline, &'a Sprite)> {
        solid_sprites(self.world, corners, heights)
            .filter(|&(id, sprite)| (self.avoids)(id, sprite))
            .map(|(_, sprite)| (Outline::Disc { centre: sprite.position, radius: sprite.solid_radius }, sprite))
            .filter(|(disc, _)| !disc.holds(self.body.position))
    }

    pub fn obstacles_in(&self, cell: IVec2) -> impl Iterator<Item = (Outline, &'a Sprite)> {
        self.obstacles([cell.as_dvec2(); 2], [f64::MIN, f64::MAX])
    }

    #[inline]
    pub fn ground(&self, cell: IVec2) -> Ground {
        let solids = self.world.map.solids(cell);
        let [floor, above @ ..] = solids.slabs() else { return Ground::Uneven };
        if floor.has(UNCLIMBABLE) && !solids.all.iter().any(|solid| solid.has(WALKABLE)) {
            return Ground::Wall;
        }
        let is_level = floor.traits & (WALKABLE | WALL | LIFT) == WALKABLE
            && floor.wade == 0
            && above.iter().all(|slab| {
                !slab.has(WALKABLE | WALL) && in_cells(slab.bottom) - in_cells(floor.top) >= self.body.height
            })
            && solids.standing().iter().all(|part| !part.has(SLOPED) && self.passes(part, cell))
            && !(self.world.sprites.census().has(Feature::SolidSprites) && self.obstacles_in(cell).next().is_some());
        if is_level { Ground::Level(floor.top) } else { Ground::Uneven }
    }

    fn cylinder(&self, centre: DVec2, feet: f64, radius: f64) -> Cylinder<'a> {
        let Body { height, step, .. } = self.body;
        Cylinder { opens: self.opens, ..Cylinder::new(self.world, centre, feet, [radius, height, step]) }
    }

    /// The heights in a cell at which bodies can stand, as near to a point as they are.
    pub fn levels(&self, cell: IVec2, point: DVec2) -> impl Iterator<Item = f64> {
        let solids = self.world.map.solids(cell);
        let is_covered = move |top: i32| solids.slabs().iter().any(|slab| slab.bottom == top && slab.top > top);
        let tops =
            solids.all.iter().filter(move |solid| solid.has(WALKABLE) && (solid.has(SLOPED) || !is_covered(solid.top)));
        let tops = tops.filter(move |solid| !solids.standing().iter().any(|part| part.is_sloping_over(solid)));
        let tops = tops.filter(move |solid| !self.passes(solid, cell));
        tops.map(move |solid| felt_heights(solid, cell, point - solid.outline(cell).away(point))[1])
    }

    /// The places at a spot: one for each height at which the body can stand there.
    pub fn places_at(&self, spot: IVec2) -> Vec<Place> {
        let centre = position(spot);
        let cells = cells_between(centre - self.body.radius, centre + self.body.radius);
        let is_sloped = has_slopes(self.world, centre, centre, self.body.radius);
        let levels = cells.flat_map(|cell| self.levels(cell, centre));
        let heights = levels.map(|feet| if is_sloped { self.landing(centre, feet) } else { feet });
        let mut places = Vec::from_iter(heights.map(|feet| Place { spot, feet: fixed::length(feet) }));
        places.sort_unstable_by_key(|place| place.feet);
        places.dedup();
        places.retain(|&place| self.step_to(place.point(), spot) == Some(place));
        places
    }

    pub fn step_to(&self, from: DVec3, spot: IVec2) -> Option<Place> {
        let to = position(spot);
        let is_inside = to.cmpgt(DVec2::ZERO).all() && to.cmplt(self.world.size().as_dvec2()).all();
        Some(Place { spot, feet: fixed::length(is_inside.then(|| self.walk(from, to))??) })
    }

    /// The height of its feet after a straight walk, unless something is in the way.
    pub fn walk(&self, from: DVec3, to: DVec2) -> Option<f64> {
        let start = from.truncate();
        let floor = match self.ground(start.floor().as_ivec2()) {
            Ground::Level(floor) if (in_cells(floor) - from.z).abs() < ROUNDING => floor,
            _ => return self.walk_by_strides(from, to),
        };
        for (_, cell) in cells_near(start, to, self.body.radius) {
            match self.ground(cell) {
                Ground::Wall if is_in_the_way(Outline::cell(cell), start, to, self.body.radius) => return None,
                Ground::Wall => {}
                ground if ground == Ground::Level(floor) => {}
                _ => return self.walk_by_strides(from, to),
            }
        }
        Some(in_cells(floor))
    }

    /// [`Self::walk`] over any ground.
    pub fn walk_by_strides(&self, from: DVec3, to: DVec2) -> Option<f64> {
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
        let obstacles = self.obstacles([from.min(to) - radius, from.max(to) + radius], [feet, feet + height]);
        let discs = Vec::from_iter(obstacles.map(|(disc, _)| disc));
        let mut cylinder = Cylinder { discs: &discs, ..self.cylinder(from, feet, radius) };
        if cylinder.height < height {
            return None;
        }
        let is_in_the_way = |solid: Outline| is_in_the_way(solid, from, to, radius);
        if cylinder.barriers(from, to).any(is_in_the_way) {
            return None;
        }
        // It steps up as soon as it overlaps something higher, and so before its centre gets there.
        let mut highest = cylinder.room(to).0.height.max(feet);
        let mut allowance = 0.0;
        if is_sloped {
            let climb = cylinder.climb(to, steepness, height).ok()?;
            // A step onto a slope, or from one, may be higher at this end of the stride.
            if self.cylinder(to, climb.feet, radius).barriers(from, to).any(is_in_the_way) {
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
        let feet = cylinder.feet;
        let radius = cylinder.radius / 2.0;
        let is_lower = |cell: IVec2| cylinder.room_in(cell).is_some_and(|(floor, _)| floor.height < feet);
        if !cells_between(from.min(to) - radius, from.max(to) + radius).any(is_lower) {
            return feet;
        }
        let samples = (from.distance(to) / radius.max(FINEST_SAMPLE)).ceil() as u32;
        let points = (1..samples).map(|sample| from.lerp(to, f64::from(sample) / f64::from(samples)));
        points.map(|point| self.cylinder(point, feet, radius).room(point).0.height).fold(feet, f64::min)
    }

    /// The place at a spot to which a body can slide from a start that overlaps something.
    pub fn come_free(&self, spot: IVec2) -> Option<Place> {
        let to = position(spot);
        let mut body = self.body;
        (0..SLIDES_TO_COME_FREE).try_for_each(|_| body.slide(self.world, to - body.position)).ok()?;
        self.step_to(to.extend(body.feet), spot).filter(|_| body.position.distance(to) < HAIR)
    }

    pub fn landing(&self, centre: DVec2, feet: f64) -> f64 {
        self.cylinder(centre, feet, self.body.radius).room(centre).0.height
    }
}
