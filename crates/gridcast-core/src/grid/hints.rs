//! A byte for each cell that lets a blast pass most cells with one test.

use glam::{IVec2, UVec2};

use super::material::{Matter, UNBREAKABLE};

/// The four low bits say which of the cell's neighbours are solid.
const NEIGHBOURS: [(IVec2, u8); 4] = [(IVec2::NEG_X, 1), (IVec2::X, 2), (IVec2::NEG_Y, 4), (IVec2::Y, 8)];
/// Never set in a hint, so a straight step never seems to squeeze between solid cells.
pub const STRAIGHT: u8 = 16;
const SOLID: u8 = 32;
pub const STOPS_ALL: u8 = 64;
/// The highest bit, so that one comparison finds a toll or a squeeze.
pub const HAS_TOLL: u8 = 128;

/// The hint bits of the two cells between which a step into a cell passes.
pub fn beside(step: IVec2) -> u8 {
    let behind = NEIGHBOURS.iter().filter(|(side, _)| side.dot(step) < 0).map(|(_, bit)| bit);
    if step.x * step.y == 0 { STRAIGHT } else { behind.sum() }
}

/// The bits that depend on the cell's own material.
#[inline]
pub fn own(&Matter { toll, strength, .. }: &Matter) -> u8 {
    let lasts = strength == UNBREAKABLE;
    u8::from(toll != 0 || !lasts) * HAS_TOLL
        + u8::from(toll >> 1 == UNBREAKABLE && lasts) * STOPS_ALL
        + u8::from(toll & 1 != 0) * SOLID
}

#[inline]
pub fn update(hints: &mut [u8], size: UVec2, cell: IVec2, matter: &Matter) {
    let offset = |cell: IVec2| cell.y as usize * size.x as usize + cell.x as usize;
    let before = hints[offset(cell)];
    hints[offset(cell)] = before & (STRAIGHT - 1) | own(matter);
    if (before ^ own(matter)) & SOLID != 0 {
        for (side, bit) in NEIGHBOURS {
            if (cell - side).as_uvec2().cmplt(size).all() {
                hints[offset(cell - side)] ^= bit;
            }
        }
    }
}
