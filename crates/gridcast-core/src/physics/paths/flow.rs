//! The ways from all places to one goal.

use glam::DVec2;

use super::places::{COST_OF_A_CELL, DIAGONAL_COST, Place, position, spots_round};
use super::visits::{Spot, Visit, Visits};
use crate::fixed;
use crate::physics::body::Body;

/// How far along its way a body aims.
const LOOK_AHEAD: f64 = 0.25;
/// What a cell's length to the side of a way counts for. Only the ways themselves are known to be clear, so a body takes
/// the nearest, unless another is much shorter.
const COST_OF_STRAYING: f64 = 8.0;

/// The four spots round a body may each have several places within a step of its feet.
const MOST_NEAR: usize = 16;

/// The ways to one goal, from [`Walker::flow`](crate::Walker::flow). It does not follow later changes to the world.
#[derive(Clone, Default, PartialEq)]
pub struct FlowField {
    pub(super) visits: Visits,
    pub(super) goal: DVec2,
    /// The places next to it from which a body cannot get all the way there.
    pub(super) falling_short: Vec<Place>,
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

    pub(crate) fn bytes(&self) -> usize {
        self.visits.size() * size_of::<Spot>()
    }

    /// The point that comes after a place.
    fn after(&self, place: Place, parent: Option<Place>) -> DVec2 {
        let last = || self.falling_short.contains(&place).then_some(place);
        parent.or_else(last).map_or(self.goal, |next| position(next.spot))
    }

    /// The length that is left, and the point to aim at.
    pub(crate) fn way(&self, body: &Body) -> Option<(f64, DVec2)> {
        body.check().ok()?;
        let [lowest, highest] =
            [-1.0, 1.0].map(|side| fixed::length(body.feet + side * (body.step.max(0.0) + self.rise)));
        let visits = spots_round(body.position, 1.0).flat_map(|spot| self.visits.at(spot));
        let visits = visits.filter(|visit| (lowest..=highest).contains(&visit.place.feet));
        let mut near = [None; MOST_NEAR];
        near.iter_mut().zip(visits).for_each(|(slot, visit)| *slot = Some(visit));
        let gap = |visit: &Visit| visit.place.point().distance_squared(body.position.extend(body.feet));
        let nearest = near.into_iter().flatten().min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        // A place whose way is shorter by more than a step cannot be walked to from there: it is past a rail, or up a wall.
        let visits = near.into_iter().flatten().filter(|visit| visit.cost + DIAGONAL_COST >= nearest.cost);
        let ways = visits.map(|Visit { place, cost, parent }| {
            let start = position(place.spot);
            let length = if parent.is_some() { f64::from(cost) / COST_OF_A_CELL } else { start.distance(self.goal) };
            let next = self.after(place, parent);
            let then = parent.map_or(next, |parent| self.after(parent, self.visits.parent(parent)));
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

impl std::fmt::Debug for FlowField {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("FlowField").field("goal", &self.goal).finish_non_exhaustive()
    }
}
