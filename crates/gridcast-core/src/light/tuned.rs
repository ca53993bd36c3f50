//! The tuned light pass: shadows by sweeping bits, and sums a row of samples at a time.

use glam::{IVec2, UVec2};

use super::bake::{covers, locate, pack, strength, voters};
use super::plan::Bake;
use crate::area::shadowcast::{self, Bounds, stride};
use crate::area::sight::sweep_plane;
use crate::grid::bits::BitPlane;
use crate::grid::material::{PARTIAL, STOPS_SIGHT};
use crate::grid::{Grid, Terrain};
use crate::world::lights::budget::{CHUNK_SAMPLES, CHUNK_SHIFT, CHUNK_WORDS};
use crate::world::lights::light::Lamp;

const SIDE: usize = CHUNK_SAMPLES as usize;
/// The fine cells across a chunk, and one more at each end.
const FINE: usize = (8 << CHUNK_SHIFT) + 2;

#[derive(Clone, Default)]
pub struct Scratch {
    plane: BitPlane,
    window: Vec<u64>,
    sweep: shadowcast::Scratch,
}

/// Draws the opaque fine cells of a rectangle of cells.
fn draw_fine(grid: &Grid, low: IVec2, cells: IVec2, plane: &mut BitPlane) {
    plane.reset(cells.as_uvec2() * 8);
    for place in crate::grid::all_cells(cells.as_uvec2()) {
        let matter = grid.material(low + place).0;
        if matter.flags & STOPS_SIGHT != 0 {
            for y in 0..8 {
                let partial = || (0..8).fold(0, |bits, x| bits | u64::from(covers(&matter, IVec2::new(x, y))) << x);
                plane.add_run(place * 8 + IVec2::Y * y, if matter.flags & PARTIAL == 0 { 255 } else { partial() });
            }
        }
    }
}

pub fn find_mask<'a>(grid: &Grid, lamp: &Lamp, scratch: &'a mut Scratch) -> &'a [u32] {
    let radius = lamp.reach as i32;
    let (low, high) = lamp.cells();
    draw_fine(grid, low, high - low + 1, &mut scratch.plane);
    scratch.window.clear();
    scratch.window.resize(lamp.mask_words() as usize / 2, 0);
    let bounds = Bounds { radius, low: IVec2::splat(-radius), high: IVec2::splat(radius) };
    sweep_plane(&scratch.plane, lamp.centre() - low * 8, bounds, &mut scratch.window, &mut scratch.sweep);
    bytemuck::cast_slice(&scratch.window)
}

/// A lamp's mask over the fine cells from `first`, a row to a word.
#[inline(always)]
fn seen_rows(store: &[u32], lamp: &Lamp, first: IVec2) -> [u64; FINE] {
    let (start, words) = (first - lamp.centre() + lamp.reach as i32, stride(lamp.reach) * 2);
    let mask = &store[lamp.mask as usize..][..lamp.mask_words() as usize];
    std::array::from_fn(|y| {
        let Some(row) = mask.chunks_exact(words).nth((start.y + y as i32) as usize) else { return 0 };
        let word =
            |step: i32| u128::from(row.get(((start.x >> 5) + step) as usize).copied().unwrap_or(0)) << (32 * step);
        ((word(0) | word(1) | word(2)) >> (start.x & 31)) as u64 & ((1 << FINE) - 1)
    })
}

const CORNERS: [u32; SIDE] = {
    let (mut corners, mut sample) = ([0; SIDE], 0);
    while sample < SIDE {
        corners[sample] = locate(sample as u32).0;
        sample += 1;
    }
    corners
};

#[inline(always)]
fn four(rows: &[u64; FINE], x: u32, y: u32) -> u32 {
    ((rows[y as usize] >> x & 3) | (rows[y as usize + 1] >> x & 3) << 2) as u32
}

#[inline(always)]
pub fn sum_chunk(
    grid: &Grid,
    store: &[u32],
    bake: &Bake,
    lamps: &[Lamp],
    scratch: &mut Scratch,
    samples: &mut [u32; CHUNK_WORDS as usize],
) {
    let origin: IVec2 = bake.chunk << (CHUNK_SHIFT + 3);
    draw_fine(grid, (bake.chunk << CHUNK_SHIFT) - 1, IVec2::splat((1 << CHUNK_SHIFT) + 2), &mut scratch.plane);
    let opaque: [u64; FINE] = std::array::from_fn(|y| scratch.plane.run(IVec2::new(7, 7 + y as i32)));
    let (mut voting, mut weights) = ([[0; SIDE]; SIDE], [[0; SIDE]; SIDE]);
    for y in 0..SIDE {
        for x in 0..SIDE {
            voting[y][x] = voters(four(&opaque, CORNERS[x], CORNERS[y]), locate(x as u32).1 + 2 * locate(y as u32).1);
            weights[y][x] = [0, 256, 128, 85, 64][voting[y][x].count_ones().min(4) as usize];
        }
    }
    let mut sums = [[[0; SIDE]; 3]; SIDE];
    for lamp in lamps {
        let seen = seen_rows(store, lamp, origin - 1);
        for y in (0..SIDE).filter(|&y| seen[CORNERS[y] as usize] | seen[CORNERS[y] as usize + 1] != 0) {
            let point = |x: usize| (origin + UVec2::new(CORNERS[x], CORNERS[y]).as_ivec2()) << 13;
            let mut light = [0; SIDE];
            // Written twice so that the loop for point lights, which has no division, is vectorised.
            if lamp.rise == 0 {
                (0..SIDE).for_each(|x| light[x] = strength(&Lamp { rise: 0, ..*lamp }, point(x)));
            } else {
                (0..SIDE).for_each(|x| light[x] = strength(lamp, point(x)));
            }
            for x in 0..SIDE {
                light[x] =
                    (light[x] * (four(&seen, CORNERS[x], CORNERS[y]) & voting[y][x]).count_ones() * weights[y][x]) >> 8;
            }
            for (sums, colour) in sums[y].iter_mut().zip([lamp.red, lamp.green, lamp.blue]) {
                sums.iter_mut().zip(light).for_each(|(sum, light)| *sum += (colour * light) >> 4);
            }
        }
    }
    for (row, [red, green, blue]) in samples.chunks_exact_mut(SIDE).zip(&sums) {
        (0..SIDE).for_each(|x| row[x] = pack([red[x], green[x], blue[x]]));
    }
}
