//! The places between which ways run.

use glam::{DVec2, DVec3, IVec2};

use crate::solids::outline::{cells_between, in_cells};

pub const PLACES_A_CELL: f64 = 2.0;
/// Costs are whole numbers, so that their sums do not depend on their order, and small, so that each has its own queue.
pub const STRAIGHT_COST: u32 = 12;
pub const DIAGONAL_COST: u32 = 17;
pub const COST_OF_A_CELL: f64 = STRAIGHT_COST as f64 * PLACES_A_CELL;

/// The straight steps, and then the diagonal ones.
pub const STEPS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(0, 1),
    IVec2::new(-1, 0),
    IVec2::new(0, -1),
    IVec2::new(1, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
];

/// Where a body can stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// In half cells.
    pub spot: IVec2,
    /// Q16.
    pub feet: i32,
}

impl Place {
    pub fn point(self) -> DVec3 {
        position(self.spot).extend(in_cells(self.feet))
    }
}

pub fn position(spot: IVec2) -> DVec2 {
    spot.as_dvec2() / PLACES_A_CELL
}

/// The square of spots round a point, `reach` deep.
pub fn spots_round(point: DVec2, reach: f64) -> impl Iterator<Item = IVec2> {
    cells_between(point * PLACES_A_CELL - (reach - 1.0), point * PLACES_A_CELL + reach)
}

pub fn cost(from: DVec2, to: DVec2) -> u32 {
    (from.distance(to) * COST_OF_A_CELL).ceil() as u32
}

/// That of the steps which cover a way with nothing in it.
#[inline(always)]
pub fn least_cost(way: IVec2) -> u32 {
    let way = way.abs().as_uvec2();
    way.max_element() * STRAIGHT_COST + way.min_element() * (DIAGONAL_COST - STRAIGHT_COST)
}
