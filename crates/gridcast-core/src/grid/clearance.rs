//! How far each cell is from anything that could stop a ray, so that rays can leap.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{IVec2, UVec2};

use crate::tracked::Tracked;

/// Bounds the square that one new wall makes us rewrite.
const MOST: u8 = 64;

/// Measuring a map costs about as much as leaping saves on one ray for each this many cells.
const CELLS_A_RAY: u32 = 64;

/// Measuring afresh is the better bargain after one edit for each this many cells.
const CELLS_AN_EDIT: usize = 2048;

/// Distances in king's moves, which are measured once enough rays have gone without them, in one call or in many.
/// One may be too small, which only slows a ray, but never too large.
#[derive(Default)]
pub struct Clearance {
    /// Row by row, with padding so that a 32-bit read at any cell is in bounds.
    distances: OnceLock<Tracked<u8>>,
    rays: AtomicU64,
    edits: usize,
    has_opened: bool,
}

impl Clone for Clearance {
    fn clone(&self) -> Self {
        Self { distances: self.distances.clone(), rays: AtomicU64::new(0), ..*self }
    }
}

impl Clearance {
    pub fn get(&self, rays: usize, size: UVec2, blocked: impl Iterator<Item = bool>) -> Option<&Tracked<u8>> {
        let is_worth_it = || {
            let cast = self.rays.fetch_add(rays as u64, Ordering::Relaxed) + rays as u64;
            cast >= u64::from(size.element_product() / CELLS_A_RAY)
        };
        let is_wanted = self.distances.get().is_some() || is_worth_it();
        is_wanted.then(|| self.distances.get_or_init(|| measure(size, blocked)))
    }

    /// Whether a cell that stops nothing may still have a distance of zero.
    pub fn has_opened(&self) -> bool {
        self.has_opened
    }

    /// Takes note of an edit.
    pub fn update(&mut self, size: UVec2, cell: IVec2, blocked: bool) {
        let Some(distances) = self.distances.get_mut() else { return };
        // A door that slides or a wall that wears down changes no distance.
        if blocked == (distances[(cell.y * size.x as i32 + cell.x) as usize] == 0) {
            return;
        }
        self.edits += 1;
        self.has_opened |= !blocked;
        if self.edits >= distances.len() / CELLS_AN_EDIT {
            *self = Self::default();
        } else if blocked {
            let reach = i32::from(MOST) - 1;
            let (low, high) = ((cell - reach).max(IVec2::ZERO), (cell + reach + 1).min(size.as_ivec2()));
            for y in low.y..high.y {
                let start = (y * size.x as i32 + low.x) as usize;
                let row = distances.edit(start..start + (high.x - low.x) as usize);
                for (distance, x) in row.iter_mut().zip(low.x..) {
                    *distance = (*distance).min((x - cell.x).abs().max((y - cell.y).abs()) as u8);
                }
            }
        }
    }
}

fn measure(size: UVec2, blocked: impl Iterator<Item = bool>) -> Tracked<u8> {
    let mut distances: Vec<u8> = blocked.map(|blocked| if blocked { 0 } else { MOST }).collect();
    // The second sweep runs over the map turned half way round.
    for _ in 0..2 {
        sweep(&mut distances, size.x as usize);
        distances.reverse();
    }
    distances.resize((distances.len() + 3).next_multiple_of(4), 0);
    Tracked::new(distances)
}

/// Carries distances south and east.
fn sweep(distances: &mut [u8], width: usize) {
    let mut above = vec![MOST; width + 2];
    for row in distances.chunks_exact_mut(width) {
        for (distance, three) in row.iter_mut().zip(above.windows(3)) {
            *distance = (*distance).min(three[0].min(three[1]).min(three[2]) + 1);
        }
        let mut before = MOST;
        for distance in row.iter_mut() {
            before = (*distance).min(before + 1);
            *distance = before;
        }
        above[1..=width].copy_from_slice(row);
    }
}
