//! What stands in the way of an upright cylinder, and what it can stand on.

use glam::{DVec2, IVec2};

use crate::fixed::ONE;
use crate::solids::outline::{HAIR, Outline, TOUCHING, cells_between};
use crate::solids::records::{LEAF, Solid, UNCLIMBABLE, WALKABLE, WALL};
use crate::world::World;
use crate::world::census::Feature;
use crate::world::sprites::sprite::{Sprite, SpriteId};

/// Solids' heights are rounded, so feet this far below a top are on it.
const ROUNDING: f64 = 1.0 / ONE as f64;

/// Whether all within `radius` of a way is one kind of cell with one floor and nothing on it, so that a body meets
/// nothing there.
pub fn is_open_ground(world: &World, from: DVec2, to: DVec2, radius: f64) -> bool {
    let low = (from.min(to) - radius).floor().as_ivec2();
    let high = (from.max(to) + radius).floor().as_ivec2();
    let grid = world.grid();
    let ground = grid.index(low);
    let solids = world.map.stacks().get(ground);
    solids.standing().is_empty()
        && !solids.all[0].has(WALL)
        && !solids.all[1..].iter().any(|slab| slab.has(WALKABLE))
        && (low.y..high.y + 1).all(|y| (low.x..high.x + 1).all(|x| grid.index(IVec2::new(x, y)) == ground))
}

/// A floor or roof, and the cell that it is in.
pub type Footing = (f64, IVec2);

/// What a solid is to a cylinder at some height.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// With a top that it is over, or can step onto.
    Floor(f64),
    Ceiling(f64),
    Barrier,
}

/// A body's measures, at one height in one world.
#[derive(Clone, Copy)]
pub struct Cylinder<'a> {
    pub world: &'a World,
    pub radius: f64,
    pub feet: f64,
    pub height: f64,
    pub step: f64,
    /// The sprites and other bodies that are near it.
    pub discs: &'a [Outline],
    /// Whether it counts on the door in a cell opening for it.
    pub opens: &'a dyn Fn(IVec2) -> bool,
    own_cell: IVec2,
    /// The floor and ceiling at its centre. A wall that it is buried in holds it where it is.
    own_room: [f64; 2],
}

impl<'a> Cylinder<'a> {
    /// It is lifted and stooped as far as it takes to fit the cell of its centre.
    pub fn new(world: &'a World, centre: DVec2, feet: f64, [radius, height, step]: [f64; 3]) -> Self {
        let own_cell = centre.floor().as_ivec2();
        let slabs = world.map.solids(own_cell).slabs();
        let step = step.max(0.0);
        let bears_it = |slab: &Solid| {
            let [bottom, top] = slab.heights();
            slab.has(WALKABLE) && top <= feet + if feet > bottom { step.max(ROUNDING) } else { ROUNDING }
        };
        let floor = slabs.iter().rposition(bears_it).or((!slabs[0].has(WALL)).then_some(0));
        let own_room =
            floor.map_or([feet, f64::MAX], |floor| [slabs[floor].heights()[1], slabs[floor + 1].heights()[0]]);
        let feet = feet.max(own_room[0]);
        let height = height.min(own_room[1] - feet);
        Self { world, radius, feet, height, step, discs: &[], opens: &|_| false, own_cell, own_room }
    }

    fn role(&self, solid: &Solid) -> Role {
        let [bottom, top] = solid.heights();
        let is_passed = !solid.has(UNCLIMBABLE) && top <= self.feet + ROUNDING;
        match () {
            () if bottom >= self.feet + self.height - TOUCHING && !(is_passed && self.height >= 0.0) => {
                Role::Ceiling(bottom)
            }
            () if is_passed || solid.has(WALKABLE) && top <= self.feet + self.step => Role::Floor(top),
            () => Role::Barrier,
        }
    }

    /// The floor and the ceiling that a cell's slabs give it, unless they keep it out.
    pub fn room_in(&self, cell: IVec2) -> Option<[f64; 2]> {
        let mut floor = None;
        for slab in self.world.map.solids(cell).slabs() {
            match self.role(slab) {
                Role::Floor(top) => floor = Some(top),
                Role::Ceiling(ceiling) => {
                    return floor.filter(|&floor| self.fits(floor, ceiling)).map(|floor| [floor, ceiling]);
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
    fn roles(self, cell: IVec2) -> impl Iterator<Item = (Outline, Role)> {
        let room = self.room_in(cell);
        let slabs = room.map_or([Some(Role::Barrier), None], |[floor, ceiling]| {
            [Some(Role::Floor(floor)), Some(Role::Ceiling(ceiling))]
        });
        let standing = self.world.map.solids(cell).standing().iter();
        let standing = standing.filter(move |solid| room.is_some() && !(solid.has(LEAF) && (self.opens)(cell)));
        let slabs = slabs.into_iter().flatten().map(move |role| (Outline::cell(cell), role));
        slabs.chain(standing.map(move |solid| (solid.whole_outline(cell), self.role(solid))))
    }

    /// The roles of what it overlaps at a place, with their cells.
    fn overlapped(self, centre: DVec2) -> impl Iterator<Item = (Role, IVec2)> {
        let overlaps = move |outline: &Outline| self.radius - outline.away(centre).length() > TOUCHING;
        let cells = cells_between(centre - self.radius, centre + self.radius);
        cells.filter(move |&cell| overlaps(&Outline::cell(cell))).flat_map(move |cell| {
            self.roles(cell).filter(move |(outline, _)| overlaps(outline)).map(move |(_, role)| (role, cell))
        })
    }

    /// The lowest ceiling over it at a place.
    fn ceiling(&self, centre: DVec2) -> f64 {
        let ceilings =
            self.overlapped(centre).map(|(role, _)| if let Role::Ceiling(bottom) = role { bottom } else { f64::MAX });
        ceilings.fold(f64::MAX, f64::min)
    }

    /// What it would stand on where it was made, and the ceiling over it there.
    pub fn room(&self, centre: DVec2) -> (Footing, f64) {
        let ceiling = self.ceiling(centre).min(self.own_room[1]);
        let floors = self.overlapped(centre).filter_map(|(role, cell)| match role {
            Role::Floor(top) if top > self.own_room[0] && self.fits(top, ceiling) => Some((top, cell)),
            _ => None,
        });
        (floors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((self.own_room[0], self.own_cell)), ceiling)
    }

    /// What it may not overlap at `to`, and all that lies near the way there.
    pub fn barriers(self, from: DVec2, to: DVec2) -> impl Iterator<Item = Outline> {
        let mut overhead = None;
        let mut bars = move |role: Role| match role {
            Role::Floor(top) if top > self.feet + ROUNDING => {
                !self.fits(top, *overhead.get_or_insert_with(|| self.ceiling(to)))
            }
            role => role == Role::Barrier,
        };
        let cells = cells_between(from.min(to) - self.radius, from.max(to) + self.radius);
        let fixed = cells
            .flat_map(move |cell| self.roles(cell))
            .filter_map(move |(outline, role)| bars(role).then_some(outline));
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
