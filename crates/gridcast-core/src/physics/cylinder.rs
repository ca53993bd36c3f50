//! What stands in the way of an upright cylinder, and what it can stand on.

use glam::{DVec2, IVec2};

use crate::fixed::ONE;
use crate::solids::outline::{HAIR, Outline, TOUCHING, cells_between, in_cells};
use crate::solids::records::{BOTTOMLESS, LEAF, LIFT, ROOF, SLOPED, Solid, UNCLIMBABLE, WALKABLE, WALL};
use crate::world::World;
use crate::world::census::Feature;
use crate::world::map::FloorCell;
use crate::world::sprites::sprite::{Sprite, SpriteId};

/// Solids' heights are rounded, so feet this far below a top are on it.
pub const ROUNDING: f64 = 1.0 / ONE as f64;

/// Slopes that should meet may miss each other by this much.
pub const SEAM: f64 = 8.0 * ROUNDING;

/// Whether all within `radius` of a way is one kind of cell with one dry floor and nothing on it, so that a body meets
/// nothing there.
pub fn is_open_ground(world: &World, from: DVec2, to: DVec2, radius: f64) -> bool {
    let low = (from.min(to) - radius).floor().as_ivec2();
    let high = (from.max(to) + radius).floor().as_ivec2();
    let grid = world.grid();
    let ground = grid.index(low);
    let solids = world.map.stacks().get(ground);
    solids.standing().is_empty()
        && !solids.all[0].has(WALL | LIFT)
        && solids.all[0].wade == 0
        && !solids.all[1..].iter().any(|slab| slab.has(WALKABLE | WALL))
        && (low.y..high.y + 1).all(|y| (low.x..high.x + 1).all(|x| grid.index(IVec2::new(x, y)) == ground))
}

/// The bottom of a solid at a point, and the height at which a body stands on it.
pub fn felt_heights(solid: &Solid, cell: IVec2, point: DVec2) -> [f64; 2] {
    let [bottom, top] = solid.heights_at(cell, point);
    let bed = top - in_cells(solid.wade);
    [bottom.min(bed), bed]
}

/// Whether a solid is the leaf of one of the doors that a body counts on opening.
pub fn is_opened(solid: &Solid, cell: IVec2, opens: &dyn Fn(FloorCell) -> bool) -> bool {
    solid.has(LEAF) && opens(FloorCell { cell, floor: solid.floor() })
}

/// What a body stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footing {
    pub height: f64,
    pub cell: IVec2,
    /// If it is a lift, its floor's number and how far it has risen, Q16.
    pub lift: Option<(usize, i32)>,
}

impl Footing {
    pub fn still(height: f64, cell: IVec2) -> Self {
        Self { height, cell, lift: None }
    }

    pub fn on(solid: &Solid, height: f64, cell: IVec2) -> Self {
        Self { height, cell, lift: solid.has(LIFT).then_some((solid.floor(), solid.lift)) }
    }
}

/// What a solid is to a cylinder at some height.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// With a top that it is over, or can step onto.
    Floor(Footing),
    Ceiling(f64),
    Barrier,
}

/// A body's measures, at one place in one world.
///
/// Its axis rests on a slope and stops under one, so its rim may dip into those. Whatever else it overlaps has the height
/// that it has nearest to the axis, less what the body will climb before it gets there. So where a slope meets the next
/// floor without a step, the body finds none.
#[derive(Clone, Copy)]
pub struct Cylinder<'a> {
    pub world: &'a World,
    pub centre: DVec2,
    pub radius: f64,
    pub feet: f64,
    pub height: f64,
    pub step: f64,
    /// The sprites and other bodies that are near it.
    pub discs: &'a [Outline],
    /// Whether it counts on the door in a cell opening for it.
    pub opens: &'a dyn Fn(FloorCell) -> bool,
    /// The floor and ceiling at its centre. A wall that it is buried in holds it where it is.
    pub own_floor: Footing,
    pub own_ceiling: f64,
    /// That of its own floor.
    pub slope: DVec2,
}

impl<'a> Cylinder<'a> {
    /// It is lifted and stooped as far as it takes to fit the cell of its centre.
    pub fn new(world: &'a World, centre: DVec2, feet: f64, [radius, height, step]: [f64; 3]) -> Self {
        let cell = centre.floor().as_ivec2();
        let solids = world.map.solids(cell);
        let slabs = solids.slabs();
        let step = step.max(0.0);
        let felt = |solid: &Solid| felt_heights(solid, cell, centre);
        let bears_it = |solid: &Solid| {
            let [bottom, top] = felt(solid);
            solid.has(WALKABLE) && top <= feet + if feet > bottom { step.max(ROUNDING) } else { ROUNDING }
        };
        let buries_it = |slab: &Solid| slab.has(WALL) && felt(slab)[0] <= feet + ROUNDING;
        let buries = |slab: &Solid| buries_it(slab) && !bears_it(slab);
        let mut floor = slabs.iter().rposition(|slab| bears_it(slab) || buries_it(slab)).unwrap_or(0);
        // A body that is in a floor stands on it, however thick it is.
        let is_floor = |slab: &Solid| slab.has(WALKABLE) && !slab.has(ROOF);
        while slabs.get(floor + 1).is_some_and(|slab| {
            is_floor(slab) && felt(slab)[0] < feet.max(felt(&slabs[floor])[1]) + ROUNDING && !buries(&slabs[floor])
        }) {
            floor += 1;
        }
        let mut own_floor = Footing::still(feet, cell);
        let mut own_ceiling = f64::MAX;
        let mut slope = DVec2::ZERO;
        if !buries(&slabs[floor]) {
            own_floor = Footing::on(&slabs[floor], felt(&slabs[floor])[1], cell);
            own_ceiling = felt(&slabs[floor + 1])[0];
        }
        let slopes = solids.standing().iter().filter(|part| part.has(SLOPED) && part.outline(cell).holds(centre));
        for part in slopes.clone() {
            let has_risen = part.bottom == BOTTOMLESS && part.has(WALKABLE) && !part.has(ROOF);
            if (bears_it(part) || has_risen) && felt(part)[1] >= own_floor.height {
                own_floor = Footing::on(part, felt(part)[1], cell);
                slope = part.slopes()[1];
            }
        }
        let feet = feet.max(own_floor.height);
        let bottoms = slopes.map(felt).filter(|&[bottom, top]| bottom > feet && top > feet + ROUNDING);
        let own_ceiling = bottoms.map(|[bottom, _]| bottom).fold(own_ceiling, f64::min);
        let height = height.min(own_ceiling - feet);
        Self { world, centre, radius, feet, height, step, discs: &[], opens: &|_| false, own_floor, own_ceiling, slope }
    }

    pub fn role(&self, solid: &Solid, cell: IVec2) -> Role {
        let is_level = !solid.has(SLOPED) && self.slope == DVec2::ZERO;
        let way = if is_level { DVec2::ZERO } else { -solid.outline(cell).away(self.centre) };
        let [bottom, top] = felt_heights(solid, cell, self.centre + way);
        let top = top - self.slope.dot(way).max(0.0);
        let slack = if is_level { ROUNDING } else { SEAM };
        let is_passed = !solid.has(UNCLIMBABLE) && top <= self.feet + slack;
        match () {
            () if bottom >= self.feet + self.height - TOUCHING && !(is_passed && self.height >= 0.0) => {
                Role::Ceiling(bottom)
            }
            () if is_passed || solid.has(WALKABLE) && top <= self.feet + self.step => {
                let is_seam = !is_level && (top - self.own_floor.height).abs() <= SEAM;
                Role::Floor(Footing::on(solid, if is_seam { self.own_floor.height } else { top }, cell))
            }
            () => Role::Barrier,
        }
    }

    /// The floor and the ceiling that a cell's slabs give it, unless they keep it out.
    pub fn room_in(&self, cell: IVec2) -> Option<(Footing, f64)> {
        let mut floor = None;
        for slab in self.world.map.solids(cell).slabs() {
            match self.role(slab, cell) {
                Role::Floor(footing) => floor = Some(footing),
                Role::Ceiling(ceiling) => {
                    return floor.filter(|floor| self.fits(floor.height, ceiling)).map(|floor| (floor, ceiling));
                }
                Role::Barrier => break,
            }
        }
        None
    }

    /// To step up, it must fit under the ceiling.
    fn fits(&self, floor: f64, ceiling: f64) -> bool {
        floor <= self.feet + ROUNDING || floor + self.height - TOUCHING <= ceiling
    }

    /// All that a cell is to it.
    fn roles(&self, cell: IVec2) -> impl Iterator<Item = (Outline, Role)> {
        let room = self.room_in(cell);
        let slabs = room.map_or([Some(Role::Barrier), None], |(floor, ceiling)| {
            [Some(Role::Floor(floor)), Some(Role::Ceiling(ceiling))]
        });
        let opens = move |solid: &Solid| is_opened(solid, cell, self.opens);
        let standing =
            self.world.map.solids(cell).standing().iter().filter(move |solid| room.is_some() && !opens(solid));
        let slabs = slabs.into_iter().flatten().map(move |role| (Outline::cell(cell), role));
        slabs.chain(standing.map(move |solid| (solid.whole_outline(cell), self.role(solid, cell))))
    }

    /// The roles of what it overlaps at a place.
    fn overlapped(&self, centre: DVec2) -> impl Iterator<Item = Role> {
        let overlaps = move |outline: &Outline| self.radius - outline.away(centre).length() > TOUCHING;
        let cells = cells_between(centre - self.radius, centre + self.radius);
        let roles = cells.filter(move |&cell| overlaps(&Outline::cell(cell))).flat_map(|cell| self.roles(cell));
        roles.filter(move |(outline, _)| overlaps(outline)).map(|(_, role)| role)
    }

    /// The lowest ceiling over it at a place.
    pub fn ceiling(&self, centre: DVec2) -> f64 {
        let ceilings =
            self.overlapped(centre).map(|role| if let Role::Ceiling(bottom) = role { bottom } else { f64::MAX });
        ceilings.fold(f64::MAX, f64::min)
    }

    /// What it would stand on where it was made, and the ceiling over it there.
    pub fn room(&self, centre: DVec2) -> (Footing, f64) {
        let ceiling = self.ceiling(centre).min(self.own_ceiling);
        let floors = self.overlapped(centre).filter_map(|role| match role {
            Role::Floor(floor) if floor.height > self.own_floor.height && self.fits(floor.height, ceiling) => {
                Some(floor)
            }
            _ => None,
        });
        (floors.max_by(|a, b| a.height.total_cmp(&b.height)).unwrap_or(self.own_floor), ceiling)
    }

    /// What it may not overlap at `to`, and all that lies near the way there.
    pub fn barriers(&self, from: DVec2, to: DVec2) -> impl Iterator<Item = Outline> {
        let mut overhead = None;
        let mut bars = move |role: Role| match role {
            Role::Floor(floor) if floor.height > self.feet + ROUNDING => {
                !self.fits(floor.height, *overhead.get_or_insert_with(|| self.ceiling(to)))
            }
            role => role == Role::Barrier,
        };
        let cells = cells_between(from.min(to) - self.radius, from.max(to) + self.radius);
        let fixed =
            cells.flat_map(|cell| self.roles(cell)).filter_map(move |(outline, role)| bars(role).then_some(outline));
        fixed.chain(self.discs.iter().copied())
    }

    /// The barrier that a point is in or on.
    pub fn holder(self, point: DVec2) -> Option<Outline> {
        Self { radius: HAIR, ..self }.barriers(point, point).find(|barrier| barrier.holds(point))
    }
}

/// The solid sprites that reach into a rectangle between two heights. A sprite may come more than once.
pub fn solid_sprites(
    world: &World,
    [low, high]: [DVec2; 2],
    [feet, head]: [f64; 2],
) -> impl Iterator<Item = (SpriteId, &Sprite)> {
    let cells =
        world.sprites.census().has(Feature::SolidSprites).then(|| cells_between(low, high)).into_iter().flatten();
    let ids = cells.flat_map(|cell| world.sprites.in_cell(cell)).map(SpriteId);
    ids.filter_map(|id| Some((id, world.sprite(id)?))).filter(move |(_, sprite)| {
        sprite.solid_radius > 0.0 && sprite.bottom < head && sprite.bottom + sprite.size.y > feet
    })
}
