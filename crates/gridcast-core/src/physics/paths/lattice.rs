//! Which steps a body can take from each spot, found for a square of the map at a time.
//!
//! Where all within its reach is one level floor or wall, each wall stamps the steps that it blocks on the spots round
//! it. Steps elsewhere need a swept cylinder, so they are kept from call to call, with a digest of all that they depend on.

use std::hash::Hasher;

use glam::{DVec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};
use siphasher::sip::SipHasher13;

use super::gait::{Gait, Ground, is_in_the_way};
use super::places::{PLACES_A_CELL, Place, STEPS, position};
use crate::grid::Terrain;
use crate::solids::outline::{HAIR, Outline};
use crate::solids::records::LEAF;

/// The side of a square in spots, and in cells.
pub const SIDE: i32 = 32;
pub const CELLS_ACROSS: i32 = SIDE / PLACES_A_CELL as i32;
pub const SPOTS: usize = (SIDE * SIDE) as usize;
pub const CELLS: usize = (CELLS_ACROSS * CELLS_ACROSS) as usize;
/// About 30 MB of them.
const MOST_LINKS_KEPT: usize = 1 << 18;

/// Whether a search follows steps, or goes against them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Heading {
    Onward,
    Backward,
}

/// Its parts go row by row.
pub struct Square {
    /// A bit for each step that cannot be taken, either way. It means nothing at an uneven spot.
    pub blocked: [u8; SPOTS],
    pub is_uneven: [bool; SPOTS],
    /// The heights of its level cells.
    pub floors: [i32; CELLS],
}

/// The uneven places of one square that have been searched, and the places a step from each.
#[derive(Default)]
struct Links {
    digest: u64,
    by_place: FxHashMap<(Place, Heading), Box<[Place]>>,
}

/// For one size of body.
pub struct Lattice {
    measures: [f64; 5],
    /// How many spots beyond its sides a cell can affect.
    reach: i32,
    /// The steps that a wall blocks from each of those spots.
    stamp: Vec<u8>,
    links: FxHashMap<IVec2, Links>,
    link_count: usize,
    /// Those of the square in hand and its margin.
    grounds: Vec<Ground>,
}

fn measures(Gait { body, drop, .. }: &Gait<'_>) -> [f64; 5] {
    [body.radius, body.height, body.step, body.steepness, *drop]
}

fn between(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| IVec2::new(x, y)))
}

fn blocked_steps(is_blocked: impl Fn(IVec2) -> bool) -> u8 {
    STEPS.into_iter().enumerate().map(|(bit, step)| u8::from(is_blocked(step)) << bit).sum()
}

impl Lattice {
    /// The one that the world keeps for a body of this size, or a new one.
    pub fn take(gait: &Gait<'_>) -> Self {
        gait.world.memos.take(|kept: &Self| kept.measures == measures(gait)).unwrap_or_else(|| Self::new(gait))
    }

    pub fn put_back(self, gait: &Gait<'_>) {
        if self.link_count <= MOST_LINKS_KEPT {
            gait.world.memos.put(self);
        }
    }

    fn new(gait: &Gait<'_>) -> Self {
        let radius = gait.body.radius;
        let reach = (radius * PLACES_A_CELL + HAIR) as i32 + 1;
        let meets = |from: DVec2, to: DVec2| is_in_the_way(Outline::cell(IVec2::ZERO), from, to, radius);
        let blocks = |spot: IVec2| {
            blocked_steps(|step| {
                let [from, to] = [spot, spot + step].map(position);
                meets(to, from) || meets(from, to)
            })
        };
        let stamp = between(IVec2::splat(-reach), IVec2::splat(reach + 3)).map(blocks).collect();
        Self { measures: measures(gait), reach, stamp, links: FxHashMap::default(), link_count: 0, grounds: Vec::new() }
    }

    /// Finds the square that begins at a spot, and forgets its links if they are out of date.
    pub fn survey(&mut self, gait: &Gait<'_>, corner: IVec2) -> Square {
        let margin = self.reach / 2 + 1;
        let across = CELLS_ACROSS + 2 * margin;
        let first_cell = corner / 2 - margin;
        self.grounds.clear();
        for y in 0..across {
            self.grounds.extend((0..across).map(|x| gait.ground(first_cell + IVec2::new(x, y))));
        }
        let mut square = Square { blocked: [0; _], is_uneven: [false; _], floors: [0; _] };
        if let Some(&Ground::Level(floor)) = self.grounds.first()
            && self.grounds.iter().all(|&ground| ground == Ground::Level(floor))
        {
            square.floors.fill(floor);
        } else if self.stamp_cells(&mut square, margin) {
            let digest = digest(gait, first_cell, across);
            let links = self.links.entry(corner).or_default();
            if std::mem::replace(&mut links.digest, digest) != digest {
                self.link_count -= std::mem::take(&mut links.by_place).len();
            }
        }
        fence(&mut square, corner, gait.world.size().as_ivec2() * 2);
        square
    }

    /// Returns whether any cell is uneven.
    fn stamp_cells(&self, square: &mut Square, margin: i32) -> bool {
        let across = CELLS_ACROSS + 2 * margin;
        let side = 2 * self.reach + 3;
        let at = |cell: IVec2| {
            let cell = cell.clamp(IVec2::ZERO, IVec2::splat(across - 1));
            self.grounds[(cell.y * across + cell.x) as usize]
        };
        let mut has_uneven = false;
        let mut floors = self.grounds.iter().filter(|ground| matches!(ground, Ground::Level(_)));
        let has_steps = floors.next().is_some_and(|first| floors.any(|other| other != first));
        for (cell, &ground) in between(IVec2::ZERO, IVec2::splat(across)).zip(&self.grounds) {
            let matters = match ground {
                Ground::Level(floor) => {
                    let own = (cell - margin).as_uvec2();
                    if own.max_element() < CELLS_ACROSS as u32 {
                        square.floors[(own.y * CELLS_ACROSS as u32 + own.x) as usize] = floor;
                    }
                    let differs = |&step: &IVec2| matches!(at(cell + step), Ground::Level(other) if other < floor);
                    has_steps && STEPS.iter().any(differs)
                }
                // One among other walls is never met first.
                Ground::Wall => STEPS[..4].iter().any(|&step| at(cell + step) != Ground::Wall),
                Ground::Uneven => true,
            };
            if !matters {
                continue;
            }
            let first = (cell - margin) * 2 - self.reach;
            let low = first.clamp(IVec2::ZERO, IVec2::splat(SIDE));
            let high = (first + side).clamp(low, IVec2::splat(SIDE));
            has_uneven |= ground != Ground::Wall;
            for y in (low.y..high.y).filter(|_| low.x < high.x) {
                let row = (y * SIDE + low.x) as usize..(y * SIDE + high.x) as usize;
                if ground == Ground::Wall {
                    let stamp = &self.stamp[((y - first.y) * side + low.x - first.x) as usize..];
                    square.blocked[row].iter_mut().zip(stamp).for_each(|(blocked, steps)| *blocked |= steps);
                } else {
                    square.is_uneven[row].fill(true);
                }
            }
        }
        has_uneven
    }

    /// The places a step from an uneven one, whose square has been surveyed in this call.
    pub fn links(&mut self, gait: &Gait<'_>, place: Place, heading: Heading) -> &[Place] {
        let known = self.links.entry(place.spot & !(SIDE - 1)).or_default();
        known.by_place.entry((place, heading)).or_insert_with(|| {
            self.link_count += 1;
            let spots = STEPS.into_iter().map(|step| place.spot + step);
            let leads_here = |from: &Place| gait.step_to(from.point(), place.spot) == Some(place);
            match heading {
                Heading::Onward => spots.filter_map(|spot| gait.step_to(place.point(), spot)).collect(),
                Heading::Backward => spots.flat_map(|spot| gait.places_at(spot)).filter(leads_here).collect(),
            }
        })
    }
}

/// Blocks the steps onto the rim of a map that is so many spots across.
fn fence(square: &mut Square, corner: IVec2, size: IVec2) {
    for axis in 0..2 {
        for (last, outward) in [(1, -1), (size[axis] - 1, 1)] {
            let line = last - corner[axis];
            if (0..SIDE).contains(&line) {
                let steps = blocked_steps(|step| step[axis] == outward);
                let index = |along: i32| if axis == 0 { along * SIDE + line } else { line * SIDE + along };
                (0..SIDE).for_each(|along| square.blocked[index(along) as usize] |= steps);
            }
        }
    }
}

/// Of all in a square of cells that a body can meet.
fn digest(gait: &Gait<'_>, first_cell: IVec2, across: i32) -> u64 {
    let mut hasher = SipHasher13::new();
    let mut kinds = FxHashSet::default();
    for cell in between(first_cell, first_cell + across) {
        let kind = gait.world.grid().index(cell);
        hasher.write_u16(kind);
        let is_new = kinds.insert(kind);
        for solid in gait.world.map.solids(cell).all {
            if if solid.has(LEAF) { !gait.passes(solid, cell) } else { is_new } {
                hasher.write(bytemuck::bytes_of(solid));
            }
        }
        for (_, sprite) in gait.obstacles_in(cell) {
            let DVec2 { x, y } = sprite.position;
            hasher.write(bytemuck::bytes_of(&[x, y, sprite.solid_radius, sprite.bottom, sprite.size.y]));
        }
    }
    hasher.finish()
}
