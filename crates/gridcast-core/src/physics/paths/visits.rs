//! What a search has found out about each place. It takes room only for the squares of the map that it has entered.

use glam::{IVec2, UVec2};

use super::lattice::{CELLS, CELLS_ACROSS, SIDE, SPOTS, Square};
use super::places::{Place, STEPS};

/// Added to the index of a [`Stand`]. No cost is as large.
pub const STAND: u32 = 1 << 31;
const UNSEEN: u32 = u32::MAX;
/// In place of a step's index, where the search began.
pub const NO_STEP: u8 = 8;
/// A stand takes as much memory as this many spots, with its links.
const SPOTS_A_STAND: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// If it is uneven, the first of its stands instead.
    pub cost: u32,
    pub blocked: u8,
    /// The index of the step that came here.
    pub came: u8,
    pub is_uneven: bool,
    pub is_settled: bool,
}

/// One of the places at an uneven spot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stand {
    pub visit: Visit,
    pub is_settled: bool,
    /// Another at that spot.
    next: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visit {
    pub place: Place,
    pub cost: u32,
    /// The place from which the search came.
    pub parent: Option<Place>,
}

#[derive(Clone, Debug, PartialEq)]
struct Page {
    corner: IVec2,
    floors: [i32; CELLS],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Visits {
    /// The map's size in squares, and for each square one more than the index of its page.
    squares: UVec2,
    directory: Vec<u32>,
    pages: Vec<Page>,
    /// Page after page. An index in this is a *node*.
    pub spots: Vec<Spot>,
    pub stands: Vec<Stand>,
}

impl Visits {
    pub fn new(map: UVec2) -> Self {
        let squares = map.map(|side| side.div_ceil(CELLS_ACROSS as u32));
        Self { squares, directory: vec![0; squares.element_product() as usize], ..Self::default() }
    }

    /// What it counts for against the limit.
    pub fn size(&self) -> usize {
        self.spots.len() + self.stands.len() * SPOTS_A_STAND
    }

    #[inline(always)]
    fn square_of(&self, spot: IVec2) -> Option<usize> {
        let square = spot.as_uvec2() / SIDE as u32;
        square.cmplt(self.squares).all().then(|| (square.y * self.squares.x + square.x) as usize)
    }

    #[inline(always)]
    pub fn node(&self, spot: IVec2) -> Option<usize> {
        let page = self.directory[self.square_of(spot)?].checked_sub(1)? as usize;
        let within = spot & (SIDE - 1);
        Some(page * SPOTS + (within.y * SIDE + within.x) as usize)
    }

    pub fn add_square(&mut self, corner: IVec2, square: &Square) {
        let Some(entry) = self.square_of(corner) else { return };
        self.pages.push(Page { corner, floors: square.floors });
        self.directory[entry] = self.pages.len() as u32;
        let unseen =
            |(&blocked, &is_uneven)| Spot { cost: UNSEEN, blocked, came: NO_STEP, is_uneven, is_settled: false };
        self.spots.extend(square.blocked.iter().zip(&square.is_uneven).map(unseen));
    }

    /// The one place of a node that is not uneven.
    #[inline(always)]
    pub fn place(&self, node: usize) -> Place {
        let Page { corner, floors } = &self.pages[node / SPOTS];
        let within = IVec2::new(node as i32, node as i32 / SIDE) & (SIDE - 1);
        Place { spot: corner + within, feet: floors[(within.y / 2 * CELLS_ACROSS + within.x / 2) as usize % CELLS] }
    }

    fn stands_at(&self, node: usize) -> impl Iterator<Item = usize> {
        let index = |link: u32| (link != UNSEEN).then(|| (link - STAND) as usize);
        let first = self.spots[node].is_uneven.then(|| index(self.spots[node].cost)).flatten();
        std::iter::successors(first, move |&stand| index(self.stands[stand].next))
    }

    /// The index of a place's stand, which is added if it is new.
    pub fn stand(&mut self, node: usize, place: Place) -> usize {
        let known = self.stands_at(node).find(|&stand| self.stands[stand].visit.place == place);
        known.unwrap_or_else(|| {
            let next = std::mem::replace(&mut self.spots[node].cost, STAND + self.stands.len() as u32);
            self.stands.push(Stand { visit: Visit { place, cost: UNSEEN, parent: None }, is_settled: false, next });
            self.stands.len() - 1
        })
    }

    /// The places at a spot whose least cost is known.
    pub fn at(&self, spot: IVec2) -> impl Iterator<Item = Visit> {
        self.node(spot).into_iter().flat_map(move |node| {
            let Spot { cost, came, is_settled, .. } = self.spots[node];
            let place = self.place(node);
            let parent = STEPS.get(usize::from(came)).map(|&step| Place { spot: spot - step, ..place });
            let stands = self.stands_at(node).map(|stand| &self.stands[stand]).filter(|stand| stand.is_settled);
            is_settled.then_some(Visit { place, cost, parent }).into_iter().chain(stands.map(|stand| stand.visit))
        })
    }

    /// All whose least cost is known.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let even = (0..self.spots.len()).filter(|&node| self.spots[node].is_settled).map(|node| self.place(node));
        even.chain(self.stands.iter().filter(|stand| stand.is_settled).map(|stand| stand.visit.place))
    }

    pub fn parent(&self, place: Place) -> Option<Place> {
        self.at(place.spot).find(|visit| visit.place == place)?.parent
    }
}
