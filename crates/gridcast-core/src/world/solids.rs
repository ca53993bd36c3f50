//! What stands in the way of an upright cylinder, seen from above.

use glam::{DVec2, IVec2};

use super::state::World;
use super::tile::{NO_PICTURE, Shape};
use crate::fixed::ONE;
use crate::grid::Terrain;
use crate::grid::material::{PARTIAL, STOPS_MOVEMENT};

/// An overlap smaller than this is rounding.
pub const TOUCHING: f64 = 1e-9;
/// Far enough to be off a face, and too little to see.
pub const HAIR: f64 = 1e-6;

/// A rectangle, which for a door or thin wall has no thickness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    low: DVec2,
    high: DVec2,
}

impl Solid {
    fn cell(cell: IVec2) -> Self {
        Self { low: cell.as_dvec2(), high: cell.as_dvec2() + 1.0 }
    }

    /// The wall, door or pane in a cell. Either cell of a moving wall gives the whole of it.
    fn standing_in(world: &World, cell: IVec2) -> Option<Self> {
        let matter = world.material(cell).0;
        if matter.flags & STOPS_MOVEMENT == 0 {
            return None;
        }
        let [low, high] = match world.look(cell).slide {
            slide if matter.flags & PARTIAL != 0 && world.tile_at(cell).shape == Shape::Block => [slide, slide + ONE],
            _ => [matter.low, matter.high],
        };
        let place = |corner: IVec2| cell.as_dvec2() + corner.as_dvec2() / f64::from(ONE);
        Some(Self { low: place(low), high: place(high) })
    }

    /// The way from its nearest point to `point`.
    pub fn away(&self, point: DVec2) -> DVec2 {
        point - point.clamp(self.low, self.high)
    }

    pub fn holds(&self, point: DVec2) -> bool {
        self.away(point) == DVec2::ZERO
    }

    /// Whether a segment touches it anywhere, so that none slips between two that share a corner.
    pub fn meets(&self, from: DVec2, to: DVec2) -> bool {
        let way = to - from;
        let off_line = way.perp_dot((self.low + self.high) / 2.0 - from).abs();
        from.min(to).cmple(self.high).all()
            && from.max(to).cmpge(self.low).all()
            && off_line <= way.perp().abs().dot(self.high - self.low) / 2.0 + TOUCHING * way.length()
    }

    /// A point just outside the middle of each side.
    pub fn doorsteps(&self) -> [DVec2; 4] {
        let middle = (self.low + self.high) / 2.0;
        let reach = (self.high - self.low) / 2.0 + HAIR;
        [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|side| middle + side * reach)
    }
}

/// A cell's floor and ceiling; under the sky the ceiling is out of all reach.
pub fn heights(world: &World, cell: IVec2) -> (f64, f64) {
    let look = world.look(cell);
    let is_roofed = look.floor_ceiling >> 16 != NO_PICTURE;
    let ceiling = if is_roofed { f64::from(look.ceiling_height) / f64::from(ONE) } else { f64::MAX };
    (f64::from(look.floor_height) / f64::from(ONE), ceiling)
}

/// A wall that fills its cell hides that cell's floor and ceiling, so they mean nothing to a body.
pub fn is_filled(world: &World, cell: IVec2) -> bool {
    world.material(cell).0.flags & (STOPS_MOVEMENT | PARTIAL) == STOPS_MOVEMENT
}

fn cells_between(low: DVec2, high: DVec2) -> impl Iterator<Item = IVec2> {
    let low = low.floor().as_ivec2();
    let high = high.floor().as_ivec2();
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

/// Whether all within `radius` of a way is one kind of cell with nothing in it, so that a body meets nothing there.
pub fn is_open_ground(world: &World, from: DVec2, to: DVec2, radius: f64) -> bool {
    let low = (from.min(to) - radius).floor().as_ivec2();
    let high = (from.max(to) + radius).floor().as_ivec2();
    let ground = world.grid.index(low);
    world.material(low).0.flags & STOPS_MOVEMENT == 0
        && (low.y..high.y + 1).all(|y| (low.x..high.x + 1).all(|x| world.grid.index(IVec2::new(x, y)) == ground))
}

/// A body's measures, at one height in one world.
#[derive(Clone, Copy)]
pub struct Cylinder<'a> {
    pub world: &'a World,
    pub radius: f64,
    pub feet: f64,
    pub height: f64,
    pub step: f64,
}

impl Cylinder<'_> {
    /// The cells that it overlaps at a place and could stand in, were each the only one.
    fn roomy_cells(self, centre: DVec2) -> impl Iterator<Item = IVec2> {
        cells_between(centre - self.radius, centre + self.radius).filter(move |&cell| {
            self.radius - Solid::cell(cell).away(centre).length() > TOUCHING
                && !is_filled(self.world, cell)
                && !self.is_barred_from(cell, f64::MAX)
        })
    }

    /// The lowest ceiling over it at a place.
    pub fn ceiling(self, centre: DVec2) -> f64 {
        self.roomy_cells(centre).map(|cell| heights(self.world, cell).1).fold(f64::MAX, f64::min)
    }

    /// The highest floor under it at a place, and that floor's cell.
    pub fn floor(self, centre: DVec2, ceiling: f64) -> Option<(f64, IVec2)> {
        let cells = self.roomy_cells(centre).filter(|&cell| !self.is_barred_from(cell, ceiling));
        cells.map(|cell| (heights(self.world, cell).0, cell)).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Whether a cell's floor or ceiling keeps it out. To step up, it must also fit under `overhead`,
    /// the ceiling that it is still beneath.
    fn is_barred_from(self, cell: IVec2, overhead: f64) -> bool {
        let (floor, ceiling) = heights(self.world, cell);
        let head = self.feet.max(floor) + self.height - TOUCHING;
        floor > self.feet + self.step || ceiling < head || (floor > self.feet && overhead < head)
    }

    /// What it may not overlap at `to`, and all that lies near the way there.
    pub fn solids(self, from: DVec2, to: DVec2) -> impl Iterator<Item = Solid> {
        let overhead = self.ceiling(to);
        cells_between(from.min(to) - self.radius, from.max(to) + self.radius).flat_map(move |cell| {
            let is_barred = !is_filled(self.world, cell) && self.is_barred_from(cell, overhead);
            [is_barred.then(|| Solid::cell(cell)), Solid::standing_in(self.world, cell)].into_iter().flatten()
        })
    }

    /// The solid that a point is in or on.
    pub fn holder(self, point: DVec2) -> Option<Solid> {
        Self { radius: HAIR, ..self }.solids(point, point).find(|solid| solid.holds(point))
    }
}
