//! Tuned rays: sixteen at a time leap through open space by the grid's clearance, to the first cell
//! that could stop them. Anything unusual is left to the plain walk, so the results are its results.

use std::mem::offset_of;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};
use glam::IVec2;

use super::cast::{Beam, cast, resume};
use super::query::{Hit, Ray};
use super::walk::{Crossing, DIRECTION_BITS, EAST, NORTH, SOUTH, WEST};
use crate::fixed::{self, FAR, ONE};
use crate::grid::bits::ones;
use crate::grid::material::{Matter, PARTIAL};
use crate::grid::{Grid, Terrain};
use crate::simd::{gather, gather_at, product, quotient, to_cells};

const LANES: usize = 16;
/// Packets in flight: one's gather is slow to arrive, and the others use the wait.
const PACKETS: usize = 4;
pub const GROUP: usize = LANES * PACKETS;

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

/// Sixteen walks, with their longer axis called major.
#[derive(Clone, Copy)]
pub struct Packet<S: Simd> {
    x: Axis<S>,
    y: Axis<S>,
    offset: i32x16<S>,
    /// The walk's error, mirrored when y is the major axis, so that it is negative before a major step.
    error: i32x16<S>,
    major: i32x16<S>,
    minor: i32x16<S>,
    slope: i32x16<S>,
    major_stride: i32x16<S>,
    minor_stride: i32x16<S>,
    major_left: i32x16<S>,
    minor_left: i32x16<S>,
    /// Negative if the last step was a major one, positive if minor, and zero before any.
    stepped: i32x16<S>,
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
    fn followed_by(self, count: usize, next: Self) -> Self {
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

impl<S: Simd> Packet<S> {
    #[inline(always)]
    pub fn new(grid: &Grid, beams: &Beams<S>) -> Self {
        let (simd, size, reach) = (beams.range.token(), grid.size(), (beams.range >> 16).cast_signed() + 2);
        let x = Axis::new(beams.origin[0], beams.direction[0], size.x, reach);
        let y = Axis::new(beams.origin[1], beams.direction[1], size.y, reach);
        // Both products, shifted by 16, in halves that cannot overflow.
        let (low_x, low_y) = (x.to_line * (y.size & 0x7fff), y.to_line * (x.size & 0x7fff));
        let error = (x.to_line * (y.size >> 15) - y.to_line * (x.size >> 15) + ((low_x - low_y) >> 15)) >> 1;
        let x_major = x.size.simd_ge(y.size);
        let (one, width) = (i32x16::splat(simd, 1), i32x16::splat(simd, size.x as i32));
        let (stride_x, stride_y) = (x.backward.select(-one, one), y.backward.select(-width, width));
        let (major, minor) = (x.size.max(y.size), x.size.min(y.size));
        Self {
            x,
            y,
            offset: y.cell * width + x.cell,
            error: x_major.select(error, !error),
            major,
            minor,
            // A float slope only proposes how far to go sideways; the integer error settles it. It
            // is a little too small, so that the proposal is never too large.
            slope: (minor.to_float::<f32x16<S>>() / major.max(1).to_float::<f32x16<S>>() * 255.9).to_int(),
            major_stride: x_major.select(stride_x, stride_y),
            minor_stride: x_major.select(stride_y, stride_x),
            major_left: x_major.select(x.left, y.left),
            minor_left: x_major.select(y.left, x.left),
            stepped: i32x16::splat(simd, 0),
        }
    }

    /// Leaps and then takes one step, in every lane whose clearance, `room`, is not zero. Returns whether any was.
    #[inline(always)]
    pub fn advance(&mut self, room: u32x16<S>) -> bool {
        let zero = i32x16::splat(self.offset.token(), 0);
        let room = room.cast_signed();
        let moving = room.simd_gt(0) & (self.major_left | self.minor_left).simd_ge(0);
        let mut majors = moving.select(room - 1, zero);
        let mut minors = (majors * self.slope) >> 8;
        let mut error = self.error + majors * self.minor - minors * self.major;
        for _ in 0..2 {
            let behind = error.simd_ge(self.minor) & moving;
            error = behind.select(error - self.major, error);
            minors = behind.select(minors + 1, minors);
        }
        let (major_step, minor_step) = (moving & error.simd_lt(0), moving & error.simd_ge(0));
        self.stepped = moving.select(error | 1, self.stepped);
        self.error = major_step.select(error + self.minor, minor_step.select(error - self.major, error));
        majors = major_step.select(majors + 1, majors);
        minors = minor_step.select(minors + 1, minors);
        self.offset += majors * self.major_stride + minors * self.minor_stride;
        self.major_left -= majors;
        self.minor_left -= minors;
        moving.any_true()
    }

    /// Takes one step in every lane that `may` and has not ended. Returns whether any did.
    #[inline(always)]
    pub fn step(&mut self, may: mask32x16<S>) -> bool {
        let zero = i32x16::splat(self.offset.token(), 0);
        let moving = may.select(!((self.major_left | self.minor_left) >> 31), zero);
        let major_step = moving & (self.error >> 31);
        let minor_step = moving ^ major_step;
        self.stepped ^= (self.stepped ^ (self.error | 1)) & moving;
        self.error += (self.minor & major_step) - (self.major & minor_step);
        self.offset += self.major_stride & major_step | self.minor_stride & minor_step;
        self.major_left += major_step;
        self.minor_left += minor_step;
        moving.simd_lt(0).any_true()
    }

    /// Where in the map's cells each walk is.
    #[inline(always)]
    pub fn offset(&self) -> u32x16<S> {
        self.offset.cast_unsigned()
    }

    #[inline(always)]
    pub fn landing(&self) -> Landing<S> {
        let (Self { x, y, .. }, simd) = (self, self.offset.token());
        let (x_major, splat) = (x.size.simd_ge(y.size), |value: u32| u32x16::splat(simd, value));
        let steps_x = x.left - x_major.select(self.major_left, self.minor_left);
        let steps_y = y.left - x_major.select(self.minor_left, self.major_left);
        let (cell_x, cell_y) =
            (x.cell + x.backward.select(-steps_x, steps_x), y.cell + y.backward.select(-steps_y, steps_y));
        let by_x = !(self.stepped.simd_lt(0) ^ x_major);
        let way = by_x.select((steps_x << 16) + x.to_line, (steps_y << 16) + y.to_line) - ONE;
        let face =
            by_x.select(x.backward.select(splat(EAST), splat(WEST)), y.backward.select(splat(SOUTH), splat(NORTH)));
        let (size, left, error) =
            (by_x.select(x.size, y.size), self.major_left | self.minor_left, x_major.select(self.error, !self.error));
        Landing { cell: [cell_x, cell_y], way, size, face, left, error, stayed: self.stepped.simd_eq(0) }
    }

    #[inline(always)]
    fn finish<T: Outcome>(&self, grid: &Grid, beams: &Beams<S>, results: &mut [T]) {
        let landing = self.landing();
        let matters = index_at(grid, self.offset()) * Matter::LAYOUT.words as u32;
        let flags = gather(bytemuck::cast_slice(&grid.matters), matters + offset_of!(Matter, flags) as u32 / 4);
        let is_over = landing.left.simd_lt(0);
        let distance = quotient(landing.way.cast_unsigned(), 1 << DIRECTION_BITS, landing.size.max(1).cast_unsigned());
        let distance = (is_over | distance.simd_gt(beams.range)).select(u32x16::splat(distance.token(), FAR), distance);
        T::of_lanes(beams, &landing, distance, results);
        let is_stopped = (flags & (beams.stops | PARTIAL)).simd_eq(beams.stops);
        for lane in ones((landing.stayed | !(is_over | is_stopped)).to_bitmask()).map(|lane| lane as usize) {
            let Some(slot) = results.get_mut(lane) else { break };
            let beam = beams.lane(lane);
            let (cell, crossing) = match self.stepped[lane] {
                0 => cast(grid, &beam),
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

/// Gives the beams of a batch, sixteen at a time.
pub trait Source: Sync {
    fn beam(&self, number: usize) -> Beam;
    fn beams<S: Simd>(&self, simd: S, numbers: std::ops::Range<usize>) -> Beams<S>;
}

impl Source for [Ray] {
    fn beam(&self, number: usize) -> Beam {
        self[number].0
    }

    #[inline(always)]
    fn beams<S: Simd>(&self, simd: S, numbers: std::ops::Range<usize>) -> Beams<S> {
        Beams::collect(simd, self[numbers].iter().map(|ray| ray.0))
    }
}

/// Each pose's beam, and the turns that make a scan of it.
impl Source for (&[Beam], &[IVec2]) {
    fn beam(&self, number: usize) -> Beam {
        self.0[number / self.1.len()].turned(self.1[number % self.1.len()])
    }

    #[inline(always)]
    fn beams<S: Simd>(&self, simd: S, numbers: std::ops::Range<usize>) -> Beams<S> {
        let (beams, turns) = *self;
        let pose = numbers.start / turns.len();
        let rest = &turns[numbers.start % turns.len()..];
        if let Some(turns) = rest.first_chunk() {
            return Beams::fan(simd, &beams[pose], turns);
        } else if turns.len() < LANES && numbers.len() > rest.len() + turns.len() {
            return Beams::collect(simd, numbers.map(|number| self.beam(number)));
        }
        // The lanes hold the end of one scan and the start of the next.
        let mut joined = [IVec2::ZERO; LANES];
        joined.iter_mut().zip(rest.iter().chain(turns)).for_each(|(slot, &turn)| *slot = turn);
        let next = beams.get(pose + 1).unwrap_or(&beams[pose]);
        Beams::fan(simd, &beams[pose], &joined).followed_by(rest.len(), Beams::fan(simd, next, &joined))
    }
}

/// Casts a beam, from number `first` on, for each of at most `GROUP` results.
#[inline(always)]
pub fn cast_group<S: Simd, T: Outcome>(
    simd: S,
    grid: &Grid,
    clearance: &[u8],
    source: &(impl Source + ?Sized),
    first: usize,
    results: &mut [T],
) {
    let (end, mut packets) = (first + results.len(), [const { None }; PACKETS]);
    for (slot, start) in packets.iter_mut().zip((first..end).step_by(LANES)) {
        let beams = source.beams(simd, start..end.min(start + LANES));
        *slot = Some((Packet::new(grid, &beams), beams, true));
    }
    let mut any_moving = true;
    while std::mem::take(&mut any_moving) {
        for (packet, _, moving) in packets.iter_mut().flatten() {
            *moving = *moving && packet.advance(gather_at::<S, 1>(clearance, packet.offset()) & 255);
            any_moving |= *moving;
        }
    }
    for ((packet, beams, _), results) in packets.iter().flatten().zip(results.chunks_mut(LANES)) {
        packet.finish(grid, beams, results);
    }
}
