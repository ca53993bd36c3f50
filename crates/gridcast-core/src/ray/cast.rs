//! The first thing that stops a ray. Twin of `shaders/cast.wgsl`.

use glam::IVec2;

use super::walk::{Crossing, DIRECTION_BITS, INSIDE, Walk};
use crate::fixed::{FAR, ONE, product};
use crate::grid::material::{Matter, PARTIAL, SEVERAL};
use crate::grid::{Grid, Terrain};
use crate::record::record;

record! {
    /// A ray as the kernels read it.
    pub struct Beam {
        origin: IVec2,
        /// A unit vector with `DIRECTION_BITS` fraction bits.
        direction: IVec2,
        range: u32,
        /// `STOPS_SIGHT` or `STOPS_MOVEMENT`.
        stops: u32,
    }
}

impl Beam {
    /// Turns the beam by the angle of a unit vector.
    #[inline(always)]
    pub fn turned(&self, turn: IVec2) -> Self {
        let times = |a: i32, b: i32| product(a, b, DIRECTION_BITS);
        let IVec2 { x, y } = self.direction;
        let direction = IVec2::new(times(x, turn.x) - times(y, turn.y), times(x, turn.y) + times(y, turn.x));
        Self { direction, ..*self }
    }

    #[inline(always)]
    pub(crate) fn start(&self, terrain: &(impl Terrain + ?Sized)) -> Walk {
        Walk::new(self.origin, self.direction, DIRECTION_BITS, terrain.size(), 0, self.range)
    }
}

/// Visits every cell on the way: the reference for the paths that leap.
#[inline]
pub fn cast(terrain: &(impl Terrain + ?Sized), beam: &Beam) -> (IVec2, Crossing) {
    resume(terrain, beam, beam.start(terrain))
}

/// Carries on from a cell before which nothing stops the beam.
#[inline(always)]
pub fn resume(terrain: &(impl Terrain + ?Sized), beam: &Beam, mut walk: Walk) -> (IVec2, Crossing) {
    while !walk.is_over() {
        if terrain.contains(walk.cell) {
            let crossing = meet(terrain, beam, &walk);
            if crossing.distance != FAR {
                return (walk.cell, if crossing.distance <= beam.range { crossing } else { Crossing::MISS });
            }
        }
        walk.advance();
    }
    (walk.cell, Crossing::MISS)
}

/// Where the beam meets what fills the current cell.
#[inline(always)]
fn meet(terrain: &(impl Terrain + ?Sized), beam: &Beam, walk: &Walk) -> Crossing {
    let matter = terrain.material(walk.cell).0;
    if matter.flags & beam.stops == 0 {
        Crossing::MISS
    } else if matter.flags & PARTIAL != 0 {
        match terrain.as_grid().filter(|_| matter.flags & SEVERAL != 0) {
            Some(grid) => meet_pieces(grid, &matter, beam, walk),
            None => walk.pass(&matter).entry,
        }
    } else if walk.face == INSIDE {
        Crossing { distance: 0, face: starting_face(terrain, beam, walk) }
    } else {
        Crossing { distance: walk.entry(), face: walk.face }
    }
}

#[cold]
fn meet_pieces(grid: &Grid, matter: &Matter, beam: &Beam, walk: &Walk) -> Crossing {
    let pieces =
        matter.pieces().map(|number| &grid.pieces.items[number as usize]).filter(|piece| piece.flags & beam.stops != 0);
    pieces.map(|piece| walk.pass(piece).entry).min_by_key(|crossing| crossing.distance).unwrap_or(Crossing::MISS)
}

/// For a beam that starts in a solid cell: the face that it stands on, if there is room behind it.
#[cold]
fn starting_face(terrain: &(impl Terrain + ?Sized), beam: &Beam, walk: &Walk) -> u32 {
    let open = |back: IVec2| {
        let cell = walk.cell - back * walk.step;
        !terrain.contains(cell) || terrain.material(cell).0.flags & (beam.stops | PARTIAL) != beam.stops
    };
    let on_x = walk.origin.x & (ONE - 1) == 0 && walk.size.x != 0;
    let on_y = walk.origin.y & (ONE - 1) == 0 && walk.size.y != 0;
    if on_x && open(IVec2::X) {
        walk.face_x()
    } else if on_y && open(IVec2::Y) {
        walk.face_y()
    } else if on_x && on_y && open(IVec2::ONE) {
        walk.face_x()
    } else {
        INSIDE
    }
}
