//! A* over a lattice. Costs are small whole numbers, so a ring of lists takes the place of a heap.

use glam::IVec2;

use super::gait::Gait;
use super::lattice::{Heading, Lattice, SIDE};
use super::places::{Place, STEPS, least_cost};
use super::visits::{NO_STEP, STAND, Spot, Visit, Visits};
use crate::error::{Error, Result, invalid};
use crate::grid::Terrain;
use crate::grid::bits::ones;
use crate::limits;

const PLACES_BETWEEN_POLLS: usize = 1 << 14;
/// More than the totals of any two places in the queue differ by, even of those at which a search begins.
const RING: usize = 128;

/// Nodes and stands, by their cost with the least that is left.
struct Queue {
    lists: [Vec<u32>; RING],
    least: u32,
    length: usize,
}

impl Queue {
    #[inline(always)]
    fn push(&mut self, total: u32, item: u32) {
        self.lists[total as usize % RING].push(item);
        self.least = self.least.min(total);
        self.length += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u32> {
        self.length = self.length.checked_sub(1)?;
        loop {
            match self.lists[self.least as usize % RING].pop() {
                None => self.least += 1,
                item => return item,
            }
        }
    }
}

pub struct Search<'a, Left> {
    gait: &'a Gait<'a>,
    heading: Heading,
    /// The least cost from a spot to where the search ends.
    left: Left,
    lattice: Lattice,
    visits: Visits,
    queue: Queue,
}

impl<'a, Left: Fn(IVec2) -> u32> Search<'a, Left> {
    /// It begins at some neighbouring places, each with a cost.
    pub fn new(gait: &'a Gait<'a>, heading: Heading, left: Left, starts: impl Iterator<Item = (Place, u32)>) -> Self {
        let queue = Queue { lists: [const { Vec::new() }; _], least: u32::MAX, length: 0 };
        let visits = Visits::new(gait.world.size());
        let mut search = Self { gait, heading, left, lattice: Lattice::take(gait), visits, queue };
        starts.for_each(|(place, cost)| search.offer(Visit { place, cost, parent: None }));
        search
    }

    /// Settles places until one ends it, which is returned, or they cost more than `most`.
    pub fn run(
        mut self,
        is_end: impl Fn(Place) -> bool,
        most: u32,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(Visits, Option<Place>)> {
        let mut end = None;
        let mut turns = 0_usize;
        while let Some(item) = self.queue.pop().filter(|_| self.queue.least <= most) {
            let settled = if item < STAND { self.settle_spot(item as usize) } else { self.settle_stand(item - STAND) };
            end = settled.filter(|&place| is_end(place));
            if end.is_some() {
                break;
            }
            turns += 1;
            if turns.is_multiple_of(PLACES_BETWEEN_POLLS) {
                self.check_size()?;
                if is_cancelled() {
                    return Err(Error::Cancelled);
                }
            }
        }
        self.lattice.put_back(self.gait);
        Ok((self.visits, end))
    }

    fn check_size(&self) -> Result<()> {
        if self.visits.size() <= limits::PATH_PLACES {
            return Ok(());
        }
        let hint = match self.heading {
            Heading::Onward => "there may be no way to the goal",
            Heading::Backward => "give it a shorter range",
        };
        Err(invalid!("the number of places searched passed the limit of {}; {hint}", limits::PATH_PLACES))
    }

    /// The spot must be in the map.
    #[inline(always)]
    fn node(&mut self, spot: IVec2) -> usize {
        loop {
            match self.visits.node(spot) {
                Some(node) => return node,
                None => self.enter(spot & !(SIDE - 1)),
            }
        }
    }

    #[inline(never)]
    fn enter(&mut self, corner: IVec2) {
        self.visits.add_square(corner, &self.lattice.survey(self.gait, corner));
    }

    /// `None` if it was settled before.
    #[inline(always)]
    fn settle_spot(&mut self, node: usize) -> Option<Place> {
        let Spot { cost, blocked, is_settled, .. } = self.visits.spots[node];
        if is_settled {
            return None;
        }
        self.visits.spots[node].is_settled = true;
        let place = self.visits.place(node);
        let is_inner = ((place.spot + 1) & (SIDE - 1)).min_element() >= 2;
        let mut nodes = STEPS.map(|step| node.wrapping_add_signed((step.y * SIDE + step.x) as isize));
        if !is_inner {
            for (index, step) in STEPS.into_iter().enumerate() {
                nodes[index] = if blocked >> index & 1 == 0 { self.node(place.spot + step) } else { node };
            }
        }
        // Which steps gain is hard to predict, so all are compared before any branch.
        let mut gains = 0;
        for (index, step) in STEPS.into_iter().enumerate() {
            gains |= u8::from(cost + least_cost(step) < self.visits.spots[nodes[index]].cost) << index;
        }
        for index in ones((gains & !blocked).into()).map(|index| index as usize % STEPS.len()) {
            let spot = place.spot + STEPS[index];
            let cost = cost + least_cost(STEPS[index]);
            let next = &mut self.visits.spots[nodes[index]];
            if next.is_uneven {
                self.offer(Visit { place: Place { spot, ..place }, cost, parent: Some(place) });
            } else {
                next.cost = cost;
                next.came = index as u8;
                self.queue.push(cost + (self.left)(spot), nodes[index] as u32);
            }
        }
        Some(place)
    }

    #[inline(never)]
    fn settle_stand(&mut self, index: u32) -> Option<Place> {
        let stand = &mut self.visits.stands[index as usize];
        if std::mem::replace(&mut stand.is_settled, true) {
            return None;
        }
        let Visit { place: from, cost, .. } = stand.visit;
        let links = self.lattice.links(self.gait, from, self.heading).to_vec();
        for place in links {
            self.offer(Visit { place, cost: cost + least_cost(place.spot - from.spot), parent: Some(from) });
        }
        Some(from)
    }

    /// Queues a place, unless a way to it is known that costs no more.
    #[inline(never)]
    fn offer(&mut self, visit: Visit) {
        let Visit { place, cost, parent } = visit;
        let node = self.node(place.spot);
        let total = cost + (self.left)(place.spot);
        let spot = &mut self.visits.spots[node];
        if spot.is_uneven {
            let stand = self.visits.stand(node, place);
            if cost < self.visits.stands[stand].visit.cost {
                self.visits.stands[stand].visit = visit;
                self.queue.push(total, STAND + stand as u32);
            }
        } else if cost < spot.cost {
            let came = parent.and_then(|parent| STEPS.iter().position(|&step| parent.spot + step == place.spot));
            spot.cost = cost;
            spot.came = came.map_or(NO_STEP, |index| index as u8);
            self.queue.push(total, node as u32);
        }
    }
}
