//! What the column pass hands to the pixel pass.

use crate::record::{constants, record};
use crate::world::tile::NOT_PLAIN;

constants! {
    /// A wall, step, pane or sprite: one depth from top to bottom.
    UPRIGHT = 0;
    /// A floor or ceiling: one height from near to far.
    FLAT = 1;
    SKY = 2;
    /// `Span::style` holds the kind in its two low bits, then the face, this flag, `NOT_PLAIN`,
    /// and two Q8 factors.
    FACE_SHIFT = 2;
    EMISSIVE = 32;
    OPACITY_SHIFT = 8;
    CLEARNESS_SHIFT = 20;
    /// Set in the id of a sprite.
    SPRITE_BIT = 1 << 31;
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
        /// Across the texture, Q16.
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
    pub fn top(&self) -> u32 {
        self.rows & 0xffff
    }

    #[inline(always)]
    pub fn bottom(&self) -> u32 {
        self.rows >> 16
    }

    #[inline(always)]
    pub fn kind(&self) -> u32 {
        self.style & 3
    }

    /// Whether the tuned pixel pass can paint it in lanes.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.style & NOT_PLAIN == 0
    }

    /// Layers are painted in this order, farthest first.
    #[inline(always)]
    pub fn paint_order(&self) -> std::cmp::Reverse<(u32, u32)> {
        std::cmp::Reverse((self.depth, self.id))
    }
}

/// One column's spans. The surfaces cover each row once; the layers are blended over them.
#[derive(Clone, Debug, Default)]
pub struct Column {
    pub surfaces: Vec<Span>,
    pub layers: Vec<Span>,
    /// Whether a bound in [`limits`](crate::limits) left something out.
    pub overflowed: bool,
}
