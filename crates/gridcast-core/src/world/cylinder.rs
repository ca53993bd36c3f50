//! What stands in the way of an upright cylinder, and what it can stand on.

use glam::{DVec2, IVec2};

use super::look::{FORM_PANE, FORM_SLAB, Look, WALKABLE};
use super::solids::{HAIR, Solid, TOUCHING, cells_between, in_cells};
use super::sprite::{Sprite, SpriteId};
use super::state::World;
use crate::grid::Terrain;
use crate::grid::material::{PARTIAL, STOPS_MOVEMENT};

/// Whether all within `radius` of a way is one kind of cell with nothing in it, so that a body meets nothing there.
pub fn is_open_ground(world: &World, from: DVec2, to: DVec2, radius: f64) -> bool {
    let low = (from.min(to) - radius).floor().as_ivec2();
    let high = (from.max(to) + radius).floor().as_ivec2();
    let ground = world.grid.index(low);
    let look = world.look(low);
    world.material(low).0.flags & (STOPS_MOVEMENT | PARTIAL) == 0
        && (look.traits & WALKABLE == 0 || look.is_under_sky())
        && (low.y..high.y + 1).all(|y| (low.x..high.x + 1).all(|x| world.grid.index(IVec2::new(x, y)) == ground))
}

/// A floor or roof, and the cell that it is in.
pub type Footing = (f64, IVec2);

/// What a cylinder has over and under it.
#[derive(Clone, Copy, PartialEq)]
enum Whereabouts {
    Indoors,
    OnOpenGround,
    OnRoof,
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
    pub discs: &'a [Solid],
    /// Whether it counts on the door in a cell opening for it.
    pub opens: &'a dyn Fn(IVec2) -> bool,
    whereabouts: Whereabouts,
    own_cell: IVec2,
    /// The floor and ceiling at its centre. A wall that it is buried in holds it where it is.
    own_heights: (f64, f64),
}

impl<'a> Cylinder<'a> {
    /// It is lifted and stooped as far as it takes to fit the cell of its centre.
    pub fn new(world: &'a World, centre: DVec2, feet: f64, [radius, height, step]: [f64; 3]) -> Self {
        let own_cell = centre.floor().as_ivec2();
        let look = world.look(own_cell);
        let step = step.max(0.0);
        let lowest_on_roof = in_cells(look.roof_height) - if look.is_under_sky() { step } else { TOUCHING };
        let whereabouts = match look.is_covered() {
            false => Whereabouts::OnOpenGround,
            true if look.traits & WALKABLE != 0 && feet >= lowest_on_roof => Whereabouts::OnRoof,
            true => Whereabouts::Indoors,
        };
        let own_heights = (feet, f64::MAX);
        let mut cylinder = Self {
            world,
            radius,
            feet,
            height,
            step,
            discs: &[],
            opens: &|_| false,
            whereabouts,
            own_cell,
            own_heights,
        };
        if !cylinder.is_filled(own_cell) {
            cylinder.own_heights = cylinder.heights(own_cell);
        }
        cylinder.feet = feet.max(cylinder.own_heights.0);
        cylinder.height = height.min(cylinder.own_heights.1 - cylinder.feet);
        cylinder
    }

    /// Whether it is high enough to stand on the top of a cell, or of what stands there.
    fn tops(&self, look: &Look) -> bool {
        look.traits & WALKABLE != 0
            && self.whereabouts != Whereabouts::Indoors
            && self.feet + self.step >= in_cells(look.roof_height)
            && !(look.form == FORM_PANE && look.is_under_sky())
    }

    /// The floor and ceiling that a cell has for it; under the sky the ceiling is out of all reach.
    pub fn heights(&self, cell: IVec2) -> (f64, f64) {
        let look = self.world.look(cell);
        if self.tops(look) && look.is_covered() {
            return (in_cells(look.roof_height), f64::MAX);
        }
        (in_cells(look.floor_height), if look.is_under_sky() { f64::MAX } else { in_cells(look.ceiling_height) })
    }

    /// A wall that fills its cell hides that cell's floor and ceiling, so they mean nothing to a body.
    fn is_filled(&self, cell: IVec2) -> bool {
        self.world.material(cell).0.flags & (STOPS_MOVEMENT | PARTIAL) == STOPS_MOVEMENT
            && !self.tops(self.world.look(cell))
    }

    fn overlaps(&self, solid: Solid, centre: DVec2) -> bool {
        self.radius - solid.away(centre).length() > TOUCHING
    }

    /// The cells that it overlaps at a place and could stand in, were each the only one.
    fn roomy_cells(&self, centre: DVec2) -> impl Iterator<Item = IVec2> {
        cells_between(centre - self.radius, centre + self.radius).filter(move |&cell| {
            self.overlaps(Solid::cell(cell), centre) && !self.is_filled(cell) && !self.is_barred_from(cell, f64::MAX)
        })
    }

    /// The lowest ceiling over it at a place.
    fn ceiling(&self, centre: DVec2) -> f64 {
        self.roomy_cells(centre).map(|cell| self.heights(cell).1).fold(f64::MAX, f64::min)
    }

    /// What it would stand on where it was made, and the ceiling over it there.
    pub fn room(&self, centre: DVec2) -> (Footing, f64) {
        let (own_floor, own_ceiling) = self.own_heights;
        let ceiling = self.ceiling(centre).min(own_ceiling);
        let cells = self.roomy_cells(centre).filter(|&cell| !self.is_barred_from(cell, ceiling));
        let highest = cells.map(|cell| (self.floor(cell, centre), cell)).max_by(|a, b| a.0.total_cmp(&b.0));
        (highest.filter(|&(floor, _)| floor > own_floor).unwrap_or((own_floor, self.own_cell)), ceiling)
    }

    /// A cell's floor, or the top of a wedge or thin wall there that it is over.
    fn floor(&self, cell: IVec2, centre: DVec2) -> f64 {
        let look = self.world.look(cell);
        let is_on_slab = look.form == FORM_SLAB
            && self.tops(look)
            && Solid::standing_in(self.world, cell).any(|solid| self.overlaps(solid, centre));
        if is_on_slab { in_cells(look.roof_height) } else { self.heights(cell).0 }
    }

    /// Whether a cell's floor or ceiling keeps it out. To step up, it must also fit under `overhead`,
    /// the ceiling that it is still beneath. From a roof, a higher building is closed.
    fn is_barred_from(&self, cell: IVec2, overhead: f64) -> bool {
        let (floor, ceiling) = self.heights(cell);
        let head = self.feet.max(floor) + self.height - TOUCHING;
        floor > self.feet + self.step
            || ceiling < head
            || (floor > self.feet && overhead < head)
            || (self.whereabouts == Whereabouts::OnRoof && ceiling != f64::MAX)
    }

    /// Whether it goes over, under or through what stands in a cell.
    fn passes(&self, cell: IVec2) -> bool {
        let look = self.world.look(cell);
        let is_under = look.lift > 0 && self.feet + self.height - TOUCHING <= in_cells(look.floor_height + look.lift);
        self.tops(look) || is_under || (self.opens)(cell)
    }

    /// What it may not overlap at `to`, and all that lies near the way there.
    pub fn solids(self, from: DVec2, to: DVec2) -> impl Iterator<Item = Solid> {
        let overhead = self.ceiling(to);
        let fixed = cells_between(from.min(to) - self.radius, from.max(to) + self.radius).flat_map(move |cell| {
            let is_barred = !self.is_filled(cell) && self.is_barred_from(cell, overhead);
            let standing = Solid::standing_in(self.world, cell).filter(move |_| !self.passes(cell));
            is_barred.then(|| Solid::cell(cell)).into_iter().chain(standing)
        });
        fixed.chain(self.discs.iter().copied())
    }

    /// The solid that a point is in or on.
    pub fn holder(self, point: DVec2) -> Option<Solid> {
        Self { radius: HAIR, ..self }.solids(point, point).find(|solid| solid.holds(point))
    }
}

/// The solid sprites that reach into a rectangle between two heights. A sprite may come more than once.
pub fn solid_sprites(
    world: &World,
    [low, high]: [DVec2; 2],
    [feet, head]: [f64; 2],
) -> impl Iterator<Item = (SpriteId, &Sprite)> {
    let cells = world.sprites.has_solid.then(|| cells_between(low, high)).into_iter().flatten();
    let ids = cells.flat_map(|cell| world.sprites.in_cell(cell)).map(SpriteId);
    ids.filter_map(|id| Some((id, world.sprite(id)?))).filter(move |(_, sprite)| {
        sprite.solid_radius > 0.0 && sprite.bottom < head && sprite.bottom + sprite.size.y > feet
    })
}
