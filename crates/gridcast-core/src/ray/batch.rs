//! Casts a batch of rays in packets of sixteen. A packet would be as slow as its slowest ray, so its last few go on
//! together with those of others.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::cast::Beam;
use super::leap::{Beams, LANES, Outcome, Packet, Strides};
use super::query::Ray;
use crate::grid::bits::ones;
use crate::grid::{Grid, Leaps};
use crate::simd::gather_at;

/// Packets in flight: one's gather is slow to arrive, and the others use the wait.
const PACKETS: usize = 16;
/// A packet hands its rays on when only this many still move.
const STRAGGLERS: u32 = 6;
const POOLED_PACKETS: usize = (PACKETS * STRAGGLERS as usize).div_ceil(LANES);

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

/// Casts a beam, from number `first` on, for each result.
#[inline(always)]
pub fn cast_in_lanes<S: Simd, T: Outcome>(
    simd: S,
    grid: &Grid,
    leaps: Leaps<'_>,
    source: &(impl Source + ?Sized),
    first: usize,
    results: &mut [T],
) {
    let mut beams = [Beams::collect(simd, std::iter::empty()); PACKETS];
    let mut packets = [Strides::ended(simd); PACKETS];
    for (results, first) in results.chunks_mut(PACKETS * LANES).zip((first..).step_by(PACKETS * LANES)) {
        let end = first + results.len();
        let packets = &mut packets[..results.len().div_ceil(LANES)];
        for ((beams, packet), start) in beams.iter_mut().zip(&mut *packets).zip((first..).step_by(LANES)) {
            *beams = source.beams(simd, start..end.min(start + LANES));
            *packet = Packet::new(grid, beams).strides;
        }
        leap_to_the_end(simd, packets, leaps.clearance);
        for ((beams, strides), results) in beams.iter().zip(&*packets).zip(results.chunks_mut(LANES)) {
            let mut packet = Packet::new(grid, beams);
            packet.strides = *strides;
            packet.finish(grid, leaps.are_sure, beams, results);
        }
    }
}

#[inline(always)]
fn leap_to_the_end<S: Simd>(simd: S, packets: &mut [Strides<S>], clearance: &[u8]) {
    let stragglers = leap(packets, clearance, STRAGGLERS);
    let mut pool = [Strides::ended(simd); POOLED_PACKETS];
    let mut homes = [0_u8; POOLED_PACKETS * LANES];
    let mut count = 0;
    for (word, four) in stragglers.as_chunks::<4>().0.iter().enumerate() {
        let lanes = four.iter().rev().fold(0, |all, &lanes| all << LANES | u64::from(lanes));
        for home in ones(lanes).map(|lane| word * 4 * LANES + lane as usize) {
            pool[count / LANES].adopt(count % LANES, &packets[home / LANES], home % LANES);
            homes[count] = home as u8;
            count += 1;
        }
    }
    leap(&mut pool[..count.div_ceil(LANES)], clearance, 0);
    for (number, home) in homes[..count].iter().map(|&home| usize::from(home)).enumerate() {
        packets[home / LANES].catch_up(home % LANES, &pool[number / LANES], number % LANES);
    }
}

/// Moves each packet on until at most so many of its lanes have moved, and returns those lanes.
#[inline(always)]
fn leap<S: Simd>(packets: &mut [Strides<S>], clearance: &[u8], most: u32) -> [u16; PACKETS] {
    let mut stragglers = [0; PACKETS];
    let mut busy = (1_u64 << packets.len()) - 1;
    while busy != 0 {
        for number in ones(busy).map(|number| number as usize) {
            let packet = &mut packets[number];
            let room = gather_at::<S, 1>(clearance, packet.offset()).cast_signed() & 255;
            let moving = room.simd_gt(0) & packet.is_going();
            packet.advance(moving, room);
            // A branch here would wait for the gather.
            stragglers[number] = moving.to_bitmask() as u16;
            busy ^= u64::from(stragglers[number].count_ones() <= most) << number;
        }
    }
    stragglers
}
