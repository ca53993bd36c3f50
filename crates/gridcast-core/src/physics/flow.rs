//! The places between which ways run, and the ways from all of them to one goal.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, IVec2};

use super::body::Body;
use crate::fixed;
use crate::solids::outline::{cells_between, in_cells};

pub const PLACES_A_CELL: f64 = 2.0;
/// How far along its way a body aims.
const LOOK_AHEAD: f64 = 0.25;
/// What a cell's length to the side of a way counts for. Only the ways themselves are known to be clear, so a body takes
/// the nearest, unless another is much shorter.
const COST_OF_STRAYING: f64 = 8.0;

/// Where a body can stand: x and y in half cells, and the height of its feet, Q16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place(pub [i32; 2], pub i32);

impl Place {
    pub fn point(self) -> DVec3 {
        position(self.0.into()).extend(in_cells(self.1))
    }
}

pub fn position(spot: IVec2) -> DVec2 {
    spot.as_dvec2() / PLACES_A_CELL
}

/// The square of spots round a point, `reach` deep.
pub fn spots_round(point: DVec2, reach: f64) -> impl Iterator<Item = IVec2> {
    cells_between(point * PLACES_A_CELL - (reach - 1.0), point * PLACES_A_CELL + reach)
}

/// From a place to the goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Way {
    pub length: f64,
    /// Its next two points.
    pub next: DVec2,
    pub then: DVec2,
}

/// The ways to one goal, from [`Walker::flow`](crate::Walker::flow). It does not follow later changes to the world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlowField {
    pub(super) ways: BTreeMap<Place, Way>,
    /// How far a slope can rise from a body to the nearest place.
    pub(super) rise: f64,
}

impl FlowField {
    /// The unit vector along which a body should walk: zero at the goal, and `None` if it has no way in range.
    pub fn direction(&self, body: &Body) -> Option<DVec2> {
        self.way(body).map(|(_, next)| (next - body.position).normalize_or_zero())
    }

    /// About how far a body has to walk, in cells.
    pub fn distance(&self, body: &Body) -> Option<f64> {
        self.way(body).map(|(length, _)| length)
    }

    /// The length that is left, and the point to aim at.
    fn way(&self, body: &Body) -> Option<(f64, DVec2)> {
        body.check().ok()?;
        let [lowest, highest] =
            [-1.0, 1.0].map(|side| fixed::length(body.feet + side * (body.step.max(0.0) + self.rise)));
        let places = spots_round(body.position, 1.0)
            .flat_map(|spot| self.ways.range(Place(spot.into(), lowest)..=Place(spot.into(), highest)));
        let ways = places.map(|(place, &Way { length, next, then })| {
            let start = position(place.0.into());
            let stretch = start.distance(next);
            let along = (next - start).normalize_or_zero();
            let gone = (body.position - start).dot(along).clamp(0.0, stretch);
            let off = body.position.distance(start + along * gone);
            let left = (length - gone).max(0.0);
            // Aiming a little round the corner keeps a body from stepping to and fro over it.
            let past_the_corner = (gone + body.radius.min(LOOK_AHEAD) - stretch).max(0.0);
            let aim =
                start + along * (gone + LOOK_AHEAD).min(stretch) + (then - next).clamp_length_max(past_the_corner);
            // At the end of a stretch, the next one wins.
            ((left + COST_OF_STRAYING * off + length * 1e-6), (left + off, aim))
        });
        ways.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, way)| way)
    }
}
