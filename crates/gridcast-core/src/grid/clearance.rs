//! How far each cell is from anything that could stop a ray, so that rays can leap.

use glam::{IVec2, UVec2};

use crate::tracked::Tracked;

/// Bounds the square that one new wall makes us rewrite.
const MOST: u8 = 64;

/// Distances in king's moves. One may be too small, which only slows a ray, but never too large.
#[derive(Clone, Debug)]
pub struct Clearance {
    /// Row by row, with padding so that a 32-bit read at any cell is in bounds.
    pub distances: Tracked<u8>,
    size: UVec2,
    edits: usize,
}

impl Clearance {
    pub fn new(size: UVec2, blocked: impl Iterator<Item = bool>) -> Self {
        let mut distances: Vec<u8> = blocked.map(|blocked| if blocked { 0 } else { MOST }).collect();
        // The second sweep runs over the map turned half way round.
        for _ in 0..2 {
            sweep(&mut distances, size.x as usize);
            distances.reverse();
        }
        distances.resize((distances.len() + 3).next_multiple_of(4), 0);
        Self { distances: Tracked::new(distances), size, edits: 0 }
    }

    /// Takes note of an edit. Returns false once measuring afresh is the better bargain.
    pub fn update(&mut self, cell: IVec2, blocked: bool) -> bool {
        self.edits += 1;
        if blocked {
            let reach = i32::from(MOST) - 1;
            let (low, high) = ((cell - reach).max(IVec2::ZERO), (cell + reach + 1).min(self.size.as_ivec2()));
            for y in low.y..high.y {
                let start = (y * self.size.x as i32 + low.x) as usize;
                let row = self.distances.edit(start..start + (high.x - low.x) as usize);
                for (distance, x) in row.iter_mut().zip(low.x..) {
                    *distance = (*distance).min((x - cell.x).abs().max((y - cell.y).abs()) as u8);
                }
            }
        }
        self.edits < self.distances.len() / 2048
    }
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
