//! Tuned rays: sixteen at a time leap through open space by the grid's clearance, to the first cell
//! that could stop them. The plain walk takes over from there, so the results are its results.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};
use glam::IVec2;

use super::cast::{Beam, resume};
use super::walk::{Crossing, Walk};
use crate::grid::{Grid, Terrain};
use crate::simd::gather_at;

pub const LANES: usize = 16;
/// Packets in flight: one's gather is slow to arrive, and the others use the wait.
pub const PACKETS: usize = 4;

/// Sixteen walks, with their longer axis called major.
#[derive(Clone, Copy)]
struct Packet<S: Simd> {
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

/// The last cell of a walk that lies in the map.
#[inline(always)]
fn end(grid: &Grid, walk: &Walk) -> IVec2 {
    walk.last.clamp(IVec2::ZERO, grid.size().as_ivec2() - 1)
}

/// Puts a pair's major part first; doing it again puts x first.
#[inline(always)]
fn by_axis(walk: &Walk, pair: IVec2) -> IVec2 {
    if walk.size.x >= walk.size.y { pair } else { IVec2::new(pair.y, pair.x) }
}

#[inline(always)]
fn mirror(walk: &Walk, error: i32) -> i32 {
    if walk.size.x >= walk.size.y { error } else { !error }
}

impl<S: Simd> Packet<S> {
    #[inline(always)]
    fn new(simd: S, grid: &Grid, walks: &[Walk]) -> Self {
        let mut fields = [[0; LANES]; 8];
        fields[6] = [-1; LANES];
        for (lane, walk) in walks.iter().enumerate().filter(|(_, walk)| grid.contains(walk.cell)) {
            let size = by_axis(walk, walk.size.as_ivec2());
            let stride = by_axis(walk, walk.step * IVec2::new(1, grid.size().x as i32));
            let left = by_axis(walk, (end(grid, walk) - walk.cell) * walk.step);
            let values = [
                grid.offset(walk.cell) as i32,
                mirror(walk, walk.error),
                size.x,
                size.y,
                stride.x,
                stride.y,
                left.x,
                left.y,
            ];
            for (field, value) in fields.iter_mut().zip(values) {
                field[lane] = value;
            }
        }
        let field = |index: usize| i32x16::load_array(simd, fields[index]);
        let (major, minor) = (field(2), field(3));
        // A float slope only proposes how far to go sideways; the integer error settles it. It is
        // a little too small, so that the proposal is never too large.
        let slope = (minor.to_float::<f32x16<S>>() / major.max(1).to_float::<f32x16<S>>() * 255.9).to_int();
        Self {
            offset: field(0),
            error: field(1),
            major,
            minor,
            slope,
            major_stride: field(4),
            minor_stride: field(5),
            major_left: field(6),
            minor_left: field(7),
            stepped: i32x16::splat(simd, 0),
        }
    }

    /// Leaps and then takes one step, in every lane that is in open space. Returns whether any was.
    #[inline(always)]
    fn advance(&mut self, clearance: &[u8]) -> bool {
        let zero = i32x16::splat(self.offset.token(), 0);
        let room = gather_at::<S, 1>(clearance, self.offset.cast_unsigned()).cast_signed() & 255;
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

    #[inline(always)]
    fn unpack(&self, grid: &Grid, lane: usize, walk: &mut Walk) {
        if self.stepped[lane] != 0 {
            walk.cell =
                end(grid, walk) - by_axis(walk, IVec2::new(self.major_left[lane], self.minor_left[lane])) * walk.step;
            walk.error = mirror(walk, self.error[lane]);
            walk.face =
                if (self.stepped[lane] < 0) == (walk.size.x >= walk.size.y) { walk.face_x() } else { walk.face_y() };
        }
    }
}

/// Casts a beam for each of at most `LANES × PACKETS` results.
#[inline(always)]
pub fn cast_group<S: Simd, T>(
    simd: S,
    grid: &Grid,
    clearance: &[u8],
    source: &mut impl Iterator<Item = Beam>,
    results: &mut [T],
    result: &impl Fn(&Beam, IVec2, Crossing) -> T,
) {
    let mut beams = [Beam::default(); LANES * PACKETS];
    let mut walks = [beams[0].start(grid); LANES * PACKETS];
    for (number, beam) in (0..results.len()).zip(source) {
        (beams[number], walks[number]) = (beam, beam.start(grid));
    }
    let mut packets = [Packet::new(simd, grid, &[]); PACKETS];
    for (packet, walks) in packets.iter_mut().zip(walks[..results.len()].chunks(LANES)) {
        *packet = Packet::new(simd, grid, walks);
    }
    let mut moving = [true; PACKETS];
    while moving.contains(&true) {
        for (packet, moving) in packets.iter_mut().zip(&mut moving) {
            *moving = *moving && packet.advance(clearance);
        }
    }
    for (number, slot) in results.iter_mut().enumerate() {
        packets[number / LANES].unpack(grid, number % LANES, &mut walks[number]);
        let (cell, crossing) = resume(grid, &beams[number], walks[number]);
        *slot = result(&beams[number], cell, crossing);
    }
}
