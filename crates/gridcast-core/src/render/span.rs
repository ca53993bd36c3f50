//! What the column pass hands to the pixel pass.

use glam::IVec2;

use crate::record::{constants, record};
use crate::slots::SLOT_MASK;
use crate::style::MIRROR;

constants! {
    /// A wall, step, pane or sprite: one depth from top to bottom.
    UPRIGHT = 0;
    /// A floor, ceiling or roof, or a sprite that lies on one: one height from near to far.
    FLAT = 1;
    SKY = 2;
    /// What a flat is where it is not level. Along one column, that is a flat with its horizon moved.
    SLOPE = 3;
    /// Set in the id of a sprite.
    SPRITE_BIT = 1 << 31;
    /// From this bit of a lens up, the number of reflections so far.
    REFLECTIONS_SHIFT = 24;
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
        /// For a flat or a slope, how far its plane is above or below the eye instead.
        depth: u32,
        /// An entry of the mip table; for a flat, the picture's first.
        mip: u32,
        /// Across the texture, Q16. For a sprite that lies, the depth at which it is sorted; for a slope, its greatest.
        u: u32,
        /// Down the texture at the horizon and for each half pixel, Q32, wrapping. For a slope, how far its horizon
        /// is moved, and the bits by which that and its `depth` are scaled down.
        v_origin: u32,
        v_step: u32,
        id: u32,
        style: u32,
        /// The plane from whose patches it takes its light. The lean kernels keep neither this nor what follows.
        plane: u32,
        /// How it is seen, and from where if a mirror has moved the eye. Only the tall kernels keep the rest.
        lens: u32,
        eye_x: i32,
        eye_y: i32,
        /// For a slope, its cell. For an upright that is upside down, the height of the eye.
        anchor: u32,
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

    /// Whether it is a flat or a slope.
    #[inline(always)]
    pub(crate) fn lies(&self) -> bool {
        self.style & FLAT != 0
    }

    #[inline(always)]
    pub(crate) fn eye(&self) -> IVec2 {
        IVec2::new(self.eye_x, self.eye_y)
    }

    #[inline(always)]
    pub(crate) fn reflections(&self) -> u32 {
        self.lens >> REFLECTIONS_SHIFT
    }

    /// Layers are painted in this order: a reflection, its mirror, and then the farthest first. One that lies is under all
    /// that stand. A sprite's generation plays no part, since a level file does not keep it.
    #[inline(always)]
    pub fn paint_order(&self) -> std::cmp::Reverse<(u32, u32, u32)> {
        let depth = if self.lies() { self.u } else { self.depth };
        let rank = 2 * self.reflections() + u32::from(self.style & MIRROR != 0);
        std::cmp::Reverse((rank, depth, self.id & (SPRITE_BIT | SLOT_MASK)))
    }
}

/// Rows that a ray has still to fill, and where they are within its cell.
#[derive(Clone, Copy, Debug, Default)]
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

/// A part of a ray that waits its turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fork {
    /// Its cell, and the face by which it came in.
    pub cell: IVec2,
    pub face: u32,
    pub window: Window,
    /// The eye as the mirrors so far have moved it.
    pub eye: IVec2,
    pub eye_height: i32,
    pub lens: u32,
}

/// One column's spans. The surfaces cover each row once; the layers are blended over them.
#[derive(Clone, Debug, Default)]
pub struct Column {
    pub surfaces: Vec<Span>,
    pub layers: Vec<Span>,
    /// The parts of the ray that wait, while the column is traced.
    pub forks: Vec<Fork>,
    /// Whether a bound in [`limits`](crate::limits) left something out.
    pub overflowed: bool,
}
