//! What the column pass hands to the pixel pass.

use crate::ray::walk::Walk;
use crate::record::{constants, record};
use crate::slots::SLOT_MASK;

constants! {
    /// A wall, step, pane or sprite: one depth from top to bottom.
    UPRIGHT = 0;
    /// A floor, ceiling or roof, or a sprite that lies on one: one height from near to far.
    FLAT = 1;
    SKY = 2;
    /// Set in the id of a sprite.
    SPRITE_BIT = 1 << 31;
    /// Beyond any upright's depth.
    LYING_DEPTH = 0xff00_0000;
    /// The planes of a frame.
    COLOUR = 0;
    DEPTH = 1;
    IDS = 2;
}

record! {
    /// A run of rows in one column that shows one thing.
    pub struct Span {
        /// The first row, and above it the row after the last.
        rows: u32,
        /// For a flat, how far it is above or below the eye instead.
        depth: u32,
        /// An entry of the mip table; for a flat, the picture's first.
        mip: u32,
        /// Across the texture, Q16. For a sprite that lies flat, the depth at which it is sorted instead.
        u: u32,
        /// Down the texture at the horizon and for each half pixel, Q32, wrapping.
        v_origin: u32,
        v_step: u32,
        id: u32,
        style: u32,
    }
}

impl Span {
    #[inline(always)]
    pub(crate) fn top(&self) -> u32 {
        self.rows & 0xffff
    }

    #[inline(always)]
    pub(crate) fn bottom(&self) -> u32 {
        self.rows >> 16
    }

    #[inline(always)]
    pub(crate) fn kind(&self) -> u32 {
        self.style & 3
    }

    /// Layers are painted in this order, farthest first. One that lies flat is under all that stand.
    /// A sprite's generation plays no part, since a level file does not keep it.
    #[inline(always)]
    pub fn paint_order(&self) -> std::cmp::Reverse<(u32, u32)> {
        std::cmp::Reverse((if self.kind() == FLAT { self.u } else { self.depth }, self.id & (SPRITE_BIT | SLOT_MASK)))
    }
}

/// Rows that a ray has still to fill, and where they are within its cell.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub top: i32,
    pub bottom: i32,
    /// Indices in the cell's stack: of the slab over them, and of the slab or part under them.
    pub room: u32,
    pub floor: u32,
    /// The depth and the number of the last event in this cell; zeros before the first.
    pub since: u32,
    pub last_event: u32,
}

/// One column's spans. The surfaces cover each row once; the layers are blended over them.
#[derive(Clone, Debug, Default)]
pub struct Column {
    pub surfaces: Vec<Span>,
    pub layers: Vec<Span>,
    /// The parts of the ray that wait, while the column is traced.
    pub forks: Vec<(Walk, Window)>,
    /// Whether a bound in [`limits`](crate::limits) left something out.
    pub overflowed: bool,
}
