//! Sixteen rays from one point. Twin of `ray::walk`, for an origin and a map within `FARTHEST_EYE` of zero.

use fearless_simd::prelude::*;
use glam::{IVec2, UVec2};

use super::numbers::{Ints, Mask, NEVER, assign, mul_div, mul_signed};
use crate::fixed::ONE;
use crate::grid::bits::ones;
use crate::grid::material::LEGS;
use crate::grid::{Grid, Terrain};
use crate::ray::leap::{first_error, index_at};
use crate::ray::walk::{EAST, INSIDE, NORTH, SOUTH, UNKNOWN_FACE, WEST, Walk};
use crate::render::camera::View;
use crate::simd::mul_shift_capped;
use crate::solids::records::Solid;

/// Within this, Q16, every depth is less than `NEVER`.
pub const FARTHEST_EYE: i32 = 1 << 29;

/// How far the walks have got.
#[derive(Clone, Copy)]
pub struct Progress<S: Simd> {
    pub cell: [Ints<S>; 2],
    error: Ints<S>,
    pub face: Ints<S>,
}

impl<S: Simd> Progress<S> {
    #[inline(always)]
    pub fn assign(&mut self, lanes: Mask<S>, other: &Self) {
        assign(&mut self.cell[0], lanes, other.cell[0]);
        assign(&mut self.cell[1], lanes, other.cell[1]);
        assign(&mut self.error, lanes, other.error);
        assign(&mut self.face, lanes, other.face);
    }

    /// The material index of each lane's cell.
    #[inline(always)]
    pub fn kind(&self, grid: &Grid) -> Ints<S> {
        let [x, y] = [self.cell[0].cast_unsigned(), self.cell[1].cast_unsigned()];
        let size = grid.size();
        let outside = Ints::splat(x.token(), grid.index(IVec2::NEG_ONE).into());
        (x.simd_lt(size.x) & y.simd_lt(size.y)).select(index_at(grid, y * size.x + x).cast_signed(), outside)
    }
}

#[derive(Clone, Copy)]
pub struct Passages<S: Simd> {
    pub entry: Ints<S>,
    pub face: Ints<S>,
    pub exit: Ints<S>,
}

#[derive(Clone, Copy)]
pub struct Walks<S: Simd> {
    pub origin: IVec2,
    bits: u32,
    pub direction: [Ints<S>; 2],
    pub size: [Ints<S>; 2],
    step: [Ints<S>; 2],
    last: [Ints<S>; 2],
    /// The faces by which a step along each axis enters a cell.
    faces: [Ints<S>; 2],
    pub at: Progress<S>,
}

impl<S: Simd> Walks<S> {
    #[inline(always)]
    pub fn new(view: &View, direction: [Ints<S>; 2], map: UVec2, margin: i32) -> Self {
        let zero = Ints::splat(direction[0].token(), 0);
        let size = [direction[0].abs(), direction[1].abs()];
        let [mut step, mut last, mut faces, mut cell, mut to_line] = [[zero; 2]; 5];
        for (axis, [backward_face, forward_face]) in [[EAST, WEST], [SOUTH, NORTH]].into_iter().enumerate() {
            let is_backward = direction[axis].simd_lt(0);
            let origin = zero + view.eye[axis];
            let reach = mul_shift_capped(size[axis].cast_unsigned(), view.range, view.bits + 16).min(1 << 16) + 2;
            step[axis] = direction[axis] >> 31 | 1;
            cell[axis] = (origin + (direction[axis] >> 31)) >> 16;
            to_line[axis] = is_backward.select(origin - (cell[axis] << 16), ((cell[axis] + 1) << 16) - origin);
            last[axis] = is_backward.select(
                (cell[axis] - reach.cast_signed()).max(-margin),
                (cell[axis] + reach.cast_signed()).min(map[axis] as i32 - 1 + margin),
            );
            faces[axis] = is_backward.select(zero + backward_face as i32, zero + forward_face as i32);
        }
        let at = Progress { cell, error: first_error(to_line, size), face: zero + INSIDE as i32 };
        Self { origin: view.eye, bits: view.bits, direction, size, step, last, faces, at }
    }

    pub fn lane(&self, lane: usize) -> Walk {
        let pair = |[x, y]: &[Ints<S>; 2]| IVec2::new(x[lane], y[lane]);
        Walk {
            origin: self.origin,
            direction: pair(&self.direction),
            bits: self.bits,
            size: pair(&self.size).as_uvec2(),
            step: pair(&self.step),
            cell: pair(&self.at.cell),
            last: pair(&self.last),
            error: self.at.error[lane],
            face: self.at.face[lane] as u32,
        }
    }

    #[inline(always)]
    pub fn is_over(&self, at: &Progress<S>) -> Mask<S> {
        // Flipping both sides of a backward walk turns their order round.
        let flip = [self.step[0] >> 1, self.step[1] >> 1];
        (at.cell[0] ^ flip[0]).simd_gt(self.last[0] ^ flip[0]) | (at.cell[1] ^ flip[1]).simd_gt(self.last[1] ^ flip[1])
    }

    #[inline(always)]
    pub fn advanced(&self, at: &Progress<S>) -> Progress<S> {
        let by_x = at.error.simd_lt(0);
        let [x, y] = at.cell;
        Progress {
            cell: [by_x.select(x + self.step[0], x), by_x.select(y, y + self.step[1])],
            error: by_x.select(at.error + self.size[1], at.error - self.size[0]),
            face: by_x.select(self.faces[0], self.faces[1]),
        }
    }

    #[inline(always)]
    pub fn move_to(&mut self, cell: [Ints<S>; 2], face: Ints<S>) {
        let moves = [(cell[0] - self.at.cell[0]) * self.step[0], (cell[1] - self.at.cell[1]) * self.step[1]];
        let error = self.at.error + moves[0] * self.size[1] - moves[1] * self.size[0];
        let came_along_x = self.size[0].simd_ne(0) & error.simd_ge(self.size[1] - self.size[0]);
        let found =
            (moves[0] | moves[1]).simd_eq(0).select(self.at.face, came_along_x.select(self.faces[0], self.faces[1]));
        self.at = Progress { cell, error, face: face.simd_eq(UNKNOWN_FACE as i32).select(found, face) };
    }

    /// How far along an axis the near and the far side of a box in each lane's cell lie.
    #[inline(always)]
    fn ways(&self, at: &Progress<S>, axis: usize, low: i32, high: i32) -> [Ints<S>; 2] {
        let corner = (at.cell[axis] << 16) - self.origin[axis];
        let is_backward = self.step[axis].simd_lt(0);
        [is_backward.select(-(corner + high), corner + low), is_backward.select(-(corner + low), corner + high)]
    }

    #[inline(always)]
    fn reach(&self, way: Ints<S>, size: Ints<S>) -> Ints<S> {
        mul_div(way.max(0), 1 << self.bits, size)
    }

    #[inline(always)]
    fn entry_at(&self, at: &Progress<S>) -> Ints<S> {
        let by_x = (at.face & 1).simd_ne(0);
        let way = by_x.select(self.ways(at, 0, 0, ONE)[0], self.ways(at, 1, 0, ONE)[0]);
        self.reach(way, by_x.select(self.size[0], self.size[1]))
    }

    #[inline(always)]
    pub fn entry(&self) -> Ints<S> {
        let face = self.at.face;
        face.simd_eq(INSIDE as i32).select(Ints::splat(face.token(), 0), self.entry_at(&self.at))
    }

    #[inline(always)]
    pub fn exit(&self) -> Ints<S> {
        self.entry_at(&self.advanced(&self.at))
    }

    /// Only `lanes` are sure to be right.
    #[inline(always)]
    pub fn pass_footprint(&self, lanes: Mask<S>, solid: &Solid) -> Passages<S> {
        if solid.has(LEGS) {
            return self.pass_wedge(lanes.to_bitmask(), solid);
        }
        let zero = Ints::splat(lanes.token(), 0);
        let [near_x, far_x] = self.ways(&self.at, 0, solid.low.x, solid.high.x);
        let [near_y, far_y] = self.ways(&self.at, 1, solid.low.y, solid.high.y);
        let enter_x = near_x.simd_gt(0).select(self.reach(near_x, self.size[0]), zero);
        let enter_y = near_y.simd_gt(0).select(self.reach(near_y, self.size[1]), zero);
        let entry = enter_x.max(enter_y);
        let exit = self.reach(far_x, self.size[0]).min(self.reach(far_y, self.size[1]));
        let is_missed = far_x.min(far_y).simd_le(0) | entry.simd_gt(exit) | entry.simd_eq(NEVER);
        let meets_x = near_x.simd_ge(0) & self.size[0].simd_ne(0) & enter_x.simd_eq(entry);
        let meets_y = near_y.simd_ge(0) & self.size[1].simd_ne(0) & enter_y.simd_eq(entry);
        let extent = solid.high - solid.low;
        let wins_x = if extent.x <= extent.y { meets_x } else { meets_x & !meets_y };
        let face = wins_x.select(self.faces[0], meets_y.select(self.faces[1], zero + INSIDE as i32));
        Passages { entry: is_missed.select(zero + NEVER, entry), face, exit: is_missed.select(zero + NEVER, exit) }
    }

    /// Wedges are too few to earn a twin.
    #[inline(never)]
    fn pass_wedge(&self, lanes: u64, solid: &Solid) -> Passages<S> {
        let mut passages = Passages { entry: self.at.face, face: self.at.face, exit: self.at.face };
        for lane in ones(lanes).map(|lane| lane as usize) {
            let passage = self.lane(lane).pass_footprint(solid.low, solid.high, solid.traits);
            passages.entry[lane] = passage.entry.distance.min(NEVER as u32) as i32;
            passages.face[lane] = passage.entry.face as i32;
            passages.exit[lane] = passage.exit.min(NEVER as u32) as i32;
        }
        passages
    }

    /// One coordinate of the point at a distance.
    #[inline(always)]
    pub fn point(&self, axis: usize, distance: Ints<S>) -> Ints<S> {
        mul_signed(self.direction[axis], distance, self.bits) + self.origin[axis]
    }

    /// That, counted from the corner of each lane's cell and kept within it.
    #[inline(always)]
    pub fn place(&self, distance: Ints<S>) -> [Ints<S>; 2] {
        let x = self.point(0, distance) - (self.at.cell[0] << 16);
        let y = self.point(1, distance) - (self.at.cell[1] << 16);
        [x.max(0).min(ONE), y.max(0).min(ONE)]
    }
}
