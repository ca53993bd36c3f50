//! Tuned rays: sixteen at a time leap through open space by the grid's clearance, to the first cell
//! that could stop them. Anything unusual is left to the plain walk, so the results are its results.

use std::mem::offset_of;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16, mask32x16, u32x16};
use glam::IVec2;

use super::cast::{Beam, cast, resume};
use super::query::Hit;
use super::walk::{Crossing, DIRECTION_BITS, EAST, NORTH, SOUTH, WEST};
use crate::fixed::{self, FAR, ONE};
use crate::grid::bits::ones;
use crate::grid::material::{Matter, PARTIAL};
use crate::grid::{Grid, Terrain};
use crate::simd::{gather, product, quotient, to_cells};

pub const LANES: usize = 16;
/// The sign bits of both halves of a lane.
const BOTH_SIGNS: i32 = 0x8000_8000_u32 as i32;

/// The start of sixteen walks along one axis. Twin of the closure in `Walk::new`.
#[derive(Clone, Copy)]
struct Axis<S: Simd> {
    backward: mask32x16<S>,
    size: i32x16<S>,
    cell: i32x16<S>,
    to_line: i32x16<S>,
    /// Steps to the edge of the map or past the range; negative for a walk that starts outside.
    left: i32x16<S>,
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    fn new(origin: i32x16<S>, direction: i32x16<S>, side: u32, reach: i32x16<S>) -> Self {
        let backward = direction.simd_lt(0);
        let cell = backward.select(origin - 1, origin) >> 16;
        let to_line = backward.select(origin - (cell << 16), ((cell + 1) << 16) - origin);
        let left = backward.select(cell, -cell + (side as i32 - 1)).min(reach);
        let left = cell.cast_unsigned().simd_lt(side).select(left, i32x16::splat(cell.token(), -1));
        Self { backward, size: direction.abs(), cell, to_line, left }
    }
}

/// `Walk::error` at the start: two products shifted by 16, in halves that cannot overflow.
#[inline(always)]
pub fn first_error<S: Simd>([to_x, to_y]: [i32x16<S>; 2], [size_x, size_y]: [i32x16<S>; 2]) -> i32x16<S> {
    let low = to_x * (size_y & 0x7fff) - to_y * (size_x & 0x7fff);
    (to_x * (size_y >> 15) - to_y * (size_x >> 15) + (low >> 15)) >> 1
}

/// All that sixteen walks need in order to move, with their longer axis called major.
#[derive(Clone, Copy)]
pub struct Strides<S: Simd> {
    offset: i32x16<S>,
    /// The walk's error, mirrored when y is the major axis, so that it is negative before a major step.
    error: i32x16<S>,
    /// The steps that are left. This and `strides` have the major axis in their lower halves, and the minor in the upper.
    left: i32x16<S>,
    strides: i32x16<S>,
    major: i32x16<S>,
    minor: i32x16<S>,
    slope: i32x16<S>,
}

#[derive(Clone, Copy)]
pub struct Packet<S: Simd> {
    x: Axis<S>,
    y: Axis<S>,
    pub strides: Strides<S>,
}

/// Where sixteen walks have got to.
pub struct Landing<S: Simd> {
    pub cell: [i32x16<S>; 2],
    /// The way to the face along its axis, and the direction's size along that axis.
    pub way: i32x16<S>,
    pub size: i32x16<S>,
    pub face: u32x16<S>,
    /// Negative for a walk that is over.
    pub left: i32x16<S>,
    error: i32x16<S>,
    /// The walks that never took a step, and so have no face.
    pub stayed: mask32x16<S>,
}

/// Sixteen beams, a part to a vector.
#[derive(Clone, Copy)]
pub struct Beams<S: Simd> {
    origin: [i32x16<S>; 2],
    direction: [i32x16<S>; 2],
    range: u32x16<S>,
    stops: u32x16<S>,
}

impl<S: Simd> Beams<S> {
    /// Lanes that `beams` does not fill are computed on and never reported.
    #[inline(always)]
    pub fn collect(simd: S, beams: impl Iterator<Item = Beam>) -> Self {
        let mut parts = [[0; LANES]; 6];
        for (lane, beam) in (0..LANES).zip(beams) {
            for (part, value) in parts.iter_mut().zip(bytemuck::cast::<Beam, [i32; 6]>(beam)) {
                part[lane] = value;
            }
        }
        let part = |index: usize| i32x16::load_array(simd, parts[index]);
        Self {
            origin: [part(0), part(1)],
            direction: [part(2), part(3)],
            range: part(4).bitcast(),
            stops: part(5).bitcast(),
        }
    }

    /// Rays from one point, whose directions may have any number of fraction bits.
    #[inline(always)]
    pub fn from_point(origin: IVec2, [x, y]: [u32x16<S>; 2], range: u32) -> Self {
        let simd = x.token();
        Self {
            origin: [i32x16::splat(simd, origin.x), i32x16::splat(simd, origin.y)],
            direction: [x.bitcast(), y.bitcast()],
            range: u32x16::splat(simd, range),
            stops: u32x16::splat(simd, 0),
        }
    }

    /// `Beam::turned` by sixteen turns.
    #[inline(always)]
    pub fn fan(simd: S, beam: &Beam, turns: &[IVec2; LANES]) -> Self {
        let (first, second) = bytemuck::cast_slice(turns).split_at(LANES);
        let (cosine, sine) = i32x16::from_slice(simd, first).deinterleave(i32x16::from_slice(simd, second));
        let IVec2 { x, y } = beam.direction;
        Self {
            origin: [i32x16::splat(simd, beam.origin.x), i32x16::splat(simd, beam.origin.y)],
            direction: [
                product(cosine, x, DIRECTION_BITS) - product(sine, y, DIRECTION_BITS),
                product(sine, x, DIRECTION_BITS) + product(cosine, y, DIRECTION_BITS),
            ],
            range: u32x16::splat(simd, beam.range),
            stops: u32x16::splat(simd, beam.stops),
        }
    }

    /// The first `count` lanes of these, and the other lanes of `next`.
    #[inline(always)]
    pub fn followed_by(self, count: usize, next: Self) -> Self {
        let lanes = i32x16::load_array(self.range.token(), std::array::from_fn(|lane| lane as i32));
        let is_own = lanes.simd_lt(count as i32);
        Self {
            origin: [is_own.select(self.origin[0], next.origin[0]), is_own.select(self.origin[1], next.origin[1])],
            direction: [
                is_own.select(self.direction[0], next.direction[0]),
                is_own.select(self.direction[1], next.direction[1]),
            ],
            range: is_own.select(self.range, next.range),
            stops: is_own.select(self.stops, next.stops),
        }
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> Beam {
        let pair = |[x, y]: &[i32x16<S>; 2]| IVec2::new(x[lane], y[lane]);
        Beam {
            origin: pair(&self.origin),
            direction: pair(&self.direction),
            range: self.range[lane],
            stops: self.stops[lane],
        }
    }
}

#[inline(always)]
fn halves<S: Simd>(lower: i32x16<S>, upper: i32x16<S>) -> i32x16<S> {
    lower & 0xffff | upper << 16
}

/// The sum of the products of each lane's two halves.
#[inline(always)]
fn dot<S: Simd>(a: i32x16<S>, b: i32x16<S>) -> i32x16<S> {
    a.bitcast::<i16x32<S>>().pairwise_dot_product(b.bitcast::<i16x32<S>>())
}

/// All ones in some lanes, and zero in the others.
#[inline(always)]
fn spread<S: Simd>(lanes: mask32x16<S>) -> i32x16<S> {
    let zero = i32x16::splat(lanes.token(), 0);
    lanes.select(!zero, zero)
}

impl<S: Simd> Strides<S> {
    #[inline(always)]
    pub fn offset(&self) -> u32x16<S> {
        self.offset.cast_unsigned()
    }

    #[inline(always)]
    pub fn is_going(&self) -> mask32x16<S> {
        (self.left & BOTH_SIGNS).simd_eq(0)
    }

    /// Leaps by less than its clearance, `room`, and then takes one step, in each lane that is `moving`.
    #[inline(always)]
    pub fn advance(&mut self, moving: mask32x16<S>, room: i32x16<S>) {
        let majors = (room - 1) & spread(moving);
        let mut minors = dot(majors, self.slope) >> 8;
        self.error += majors * self.minor - minors * self.major;
        for _ in 0..2 {
            let is_behind = !((self.error - self.minor) >> 31);
            self.error -= self.major & is_behind;
            minors -= is_behind;
        }
        self.step_after(moving, majors | minors << 16);
    }

    /// Takes one step in every lane that `may` and has not ended. Returns whether any did.
    #[inline(always)]
    pub fn step(&mut self, may: mask32x16<S>) -> bool {
        let moving = may & self.is_going();
        self.step_after(moving, i32x16::splat(may.token(), 0));
        moving.any_true()
    }

    /// `leapt` has the steps that the error counts already.
    #[inline(always)]
    fn step_after(&mut self, moving: mask32x16<S>, leapt: i32x16<S>) {
        let major_step = spread(moving) & (self.error >> 31);
        let minor_step = spread(moving) ^ major_step;
        self.error += (self.minor & major_step) - (self.major & minor_step);
        let steps = leapt - major_step - (minor_step << 16);
        self.offset += dot(steps, self.strides);
        self.left = (self.left.bitcast::<i16x32<S>>() - steps.bitcast::<i16x32<S>>()).bitcast();
    }

    /// Gives a lane the walk of another's.
    #[inline(always)]
    pub fn adopt(&mut self, lane: usize, other: &Self, its_lane: usize) {
        self.catch_up(lane, other, its_lane);
        self.strides[lane] = other.strides[its_lane];
        self.major[lane] = other.major[its_lane];
        self.minor[lane] = other.minor[its_lane];
        self.slope[lane] = other.slope[its_lane];
    }

    /// The same for a walk that it had before.
    #[inline(always)]
    pub fn catch_up(&mut self, lane: usize, other: &Self, its_lane: usize) {
        self.offset[lane] = other.offset[its_lane];
        self.error[lane] = other.error[its_lane];
        self.left[lane] = other.left[its_lane];
    }

    /// Walks that are over.
    #[inline(always)]
    pub fn ended(simd: S) -> Self {
        let zero = i32x16::splat(simd, 0);
        Self { offset: zero, error: !zero, left: !zero, strides: zero, major: zero, minor: zero, slope: zero }
    }
}

impl<S: Simd> Packet<S> {
    #[inline(always)]
    pub fn new(grid: &Grid, beams: &Beams<S>) -> Self {
        let (simd, size, reach) = (beams.range.token(), grid.size(), (beams.range >> 16).cast_signed() + 2);
        let x = Axis::new(beams.origin[0], beams.direction[0], size.x, reach);
        let y = Axis::new(beams.origin[1], beams.direction[1], size.y, reach);
        let error = first_error([x.to_line, y.to_line], [x.size, y.size]);
        let x_major = x.size.simd_ge(y.size);
        let (one, width) = (i32x16::splat(simd, 1), i32x16::splat(simd, size.x as i32));
        let (stride_x, stride_y) = (x.backward.select(-one, one), y.backward.select(-width, width));
        let (major, minor) = (x.size.max(y.size), x.size.min(y.size));
        let strides = Strides {
            offset: y.cell * width + x.cell,
            error: x_major.select(error, !error),
            left: halves(x_major.select(x.left, y.left), x_major.select(y.left, x.left)),
            strides: halves(x_major.select(stride_x, stride_y), x_major.select(stride_y, stride_x)),
            major,
            minor,
            // A float slope only proposes how far to go sideways; the integer error settles it. It
            // is a little too small, so that the proposal is never too large.
            slope: (minor.to_float::<f32x16<S>>() / major.max(1).to_float::<f32x16<S>>() * 255.9).to_int(),
        };
        Self { x, y, strides }
    }

    /// Where in the map's cells each walk is.
    #[inline(always)]
    pub fn offset(&self) -> u32x16<S> {
        self.strides.offset()
    }

    #[inline(always)]
    pub fn landing(&self) -> Landing<S> {
        let Self { x, y, strides } = self;
        let splat = |value: u32| u32x16::splat(x.size.token(), value);
        let x_major = x.size.simd_ge(y.size);
        let [major_left, minor_left] = [strides.left << 16 >> 16, strides.left >> 16];
        let steps_x = x.left - x_major.select(major_left, minor_left);
        let steps_y = y.left - x_major.select(minor_left, major_left);
        let (cell_x, cell_y) =
            (x.cell + x.backward.select(-steps_x, steps_x), y.cell + y.backward.select(-steps_y, steps_y));
        // A major step leaves a greater error than a minor one can.
        let by_x = (strides.error.simd_lt(strides.minor - strides.major) ^ x_major) & x.size.simd_ne(0);
        let way = by_x.select((steps_x << 16) + x.to_line, (steps_y << 16) + y.to_line) - ONE;
        let face =
            by_x.select(x.backward.select(splat(EAST), splat(WEST)), y.backward.select(splat(SOUTH), splat(NORTH)));
        Landing {
            cell: [cell_x, cell_y],
            way,
            size: by_x.select(x.size, y.size),
            face,
            left: major_left | minor_left,
            error: x_major.select(strides.error, !strides.error),
            stayed: (steps_x | steps_y).simd_eq(0),
        }
    }

    /// With `is_sure`, every cell whose clearance is zero stops every ray.
    #[inline(always)]
    pub fn finish<T: Outcome>(&self, grid: &Grid, is_sure: bool, beams: &Beams<S>, results: &mut [T]) {
        let landing = self.landing();
        let is_over = landing.left.simd_lt(0);
        let distance = quotient(landing.way.cast_unsigned(), 1 << DIRECTION_BITS, landing.size.max(1).cast_unsigned());
        let distance = (is_over | distance.simd_gt(beams.range)).select(u32x16::splat(distance.token(), FAR), distance);
        T::of_lanes(beams, &landing, distance, results);
        let mut is_open = landing.stayed;
        if !is_sure {
            let matters = index_at(grid, self.offset()) * Matter::LAYOUT.words as u32;
            let flags = gather(bytemuck::cast_slice(&grid.matters), matters + offset_of!(Matter, flags) as u32 / 4);
            is_open |= !is_over & (flags & (beams.stops | PARTIAL)).simd_ne(beams.stops);
        }
        for lane in ones(is_open.to_bitmask()).map(|lane| lane as usize) {
            let Some(slot) = results.get_mut(lane) else { break };
            let beam = beams.lane(lane);
            let (cell, crossing) = match landing.stayed.to_bitmask() >> lane & 1 {
                1 => cast(grid, &beam),
                _ => carry_on(grid, &beam, landing.cell_of(lane), landing.error[lane], landing.face[lane]),
            };
            *slot = T::of(&beam, cell, crossing);
        }
    }
}

impl<S: Simd> Landing<S> {
    #[inline(always)]
    fn cell_of(&self, lane: usize) -> IVec2 {
        IVec2::new(self.cell[0][lane], self.cell[1][lane])
    }
}

/// The material index at each lane's offset into the cells.
#[inline(always)]
pub fn index_at<S: Simd>(grid: &Grid, offsets: u32x16<S>) -> u32x16<S> {
    let words = gather(bytemuck::cast_slice(&grid.cells), offsets >> 1);
    (offsets & 1).simd_eq(0).select(words & 0xffff, words >> 16)
}

/// What a batch reports of each ray.
pub trait Outcome: Send + Sized {
    fn of(beam: &Beam, cell: IVec2, crossing: Crossing) -> Self;
    fn of_lanes<S: Simd>(beams: &Beams<S>, landing: &Landing<S>, distance: u32x16<S>, results: &mut [Self]);
}

impl Outcome for Option<Hit> {
    #[inline(always)]
    fn of(beam: &Beam, cell: IVec2, crossing: Crossing) -> Self {
        Hit::new(beam, cell, crossing)
    }

    #[inline(always)]
    fn of_lanes<S: Simd>(beams: &Beams<S>, landing: &Landing<S>, distance: u32x16<S>, results: &mut [Self]) {
        for (lane, slot) in (0..LANES).zip(results) {
            let crossing = Crossing { distance: distance[lane], face: landing.face[lane] };
            *slot = Hit::new(&beams.lane(lane), landing.cell_of(lane), crossing);
        }
    }
}

/// A range in cells.
impl Outcome for f32 {
    #[inline(always)]
    fn of(_: &Beam, _: IVec2, crossing: Crossing) -> Self {
        fixed::to_cells(crossing.distance)
    }

    #[inline(always)]
    fn of_lanes<S: Simd>(_: &Beams<S>, _: &Landing<S>, distance: u32x16<S>, results: &mut [Self]) {
        let ranges: [f32; LANES] = bytemuck::cast(to_cells(distance).to_array());
        match results.first_chunk_mut() {
            Some(whole) => *whole = ranges,
            None => results.copy_from_slice(&ranges[..results.len()]),
        }
    }
}

#[inline(never)]
fn carry_on(grid: &Grid, beam: &Beam, cell: IVec2, error: i32, face: u32) -> (IVec2, Crossing) {
    resume(grid, beam, super::walk::Walk { cell, error, face, ..beam.start(grid) })
}
