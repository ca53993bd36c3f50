//! Solids as the kernels read them.

use glam::IVec2;

use crate::fixed::ONE;
use crate::record::{constants, record};

/// The bottom of a solid that goes all the way down, and the top of one that goes all the way up.
pub const BOTTOMLESS: i32 = i32::MIN;
pub const TOPLESS: i32 = i32::MAX;

constants! {
    /// `Solid::traits`. Bits 4 to 7 are a wedge's legs, as in `Matter::flags`.
    GLOWING_SIDES = 1;
    GLOWING_TOP = 2;
    /// Its top lies outdoors, over any room, and shows the tile's roof.
    ROOF = 4;
    /// It is a wall that fills its cell.
    WALL = 8;
    /// Its sides show its tile's jamb.
    FRAME = 1 << 8;
    /// Over this floor, the walls to the north and south show its tile's jamb; with the next bit, the east and west.
    JAMBS = 1 << 9;
    /// On both its sides the texture runs toward the east or south, or the other way.
    READS_FORWARD = 1 << 11;
    READS_BACKWARD = 1 << 12;
    /// Bodies can step onto its top.
    WALKABLE = 1 << 13;
    /// It stops bodies at any height above its bottom.
    UNCLIMBABLE = 1 << 14;
    /// It is the leaf of a door.
    LEAF = 1 << 15;
    /// It is one cell's share of a moving wall.
    MOVING = 1 << 16;
    /// It is see-through.
    PANE = 1 << 17;
}

record! {
    /// An upright prism within one cell. Lengths are Q16.
    pub struct Solid {
        /// The corners of the box round its footprint, within the cell.
        low: IVec2,
        high: IVec2,
        /// How far it has moved sideways, with its textures and decals.
        slide: IVec2,
        bottom: i32,
        top: i32,
        /// How high each side is drawn. Where a thin solid carries a side on upward, one span serves both.
        north: i32,
        east: i32,
        south: i32,
        west: i32,
        /// How far it has moved up.
        lift: i32,
        traits: u32,
        /// The tile whose pictures its sides show, and the one for its top and bottom.
        side_tile: u32,
        flat_tile: u32,
    }
}

record! {
    /// All the solids of a cell: its slabs, then its parts, then its panes.
    ///
    /// Slabs fill the cell's footprint. They go from the lowest up and do not overlap, the first is bottomless and the last
    /// topless, and the gaps between them are rooms. Parts are opaque and of any footprint, and panes are see-through.
    pub struct Stack {
        first: u32,
        /// Where each of the three lists ends, counted from `first`.
        slabs: u32,
        parts: u32,
        panes: u32,
        /// One more than the index of the cell's tile.
        id: u32,
        /// The height at which something stands that is inside the first slab.
        ground: i32,
    }
}

impl Solid {
    /// The last slab of a cell that is open to the sky.
    pub const SKY: Self = Self::slab(TOPLESS, TOPLESS);

    pub(crate) const fn slab(bottom: i32, top: i32) -> Self {
        Self {
            low: IVec2::ZERO,
            high: IVec2::splat(ONE),
            slide: IVec2::ZERO,
            bottom,
            top,
            north: top,
            east: top,
            south: top,
            west: top,
            lift: 0,
            traits: 0,
            side_tile: 0,
            flat_tile: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn has(&self, traits: u32) -> bool {
        self.traits & traits != 0
    }

    /// How high a side is drawn.
    #[inline(always)]
    pub(crate) fn side(&self, face: u32) -> i32 {
        bytemuck::cast_ref::<_, [i32; Self::LAYOUT.words]>(self)
            [std::mem::offset_of!(Self, north) / 4 + face as usize % 4]
    }
}
