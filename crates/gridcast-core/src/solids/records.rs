//! Solids as the kernels read them.

use glam::IVec2;

use crate::fixed::{ONE, product};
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
    /// Its bottom shows its tile's underside, and not its ceiling.
    UNDERSIDE = 1 << 18;
    SLOPED_TOP = 1 << 19;
    SLOPED_BOTTOM = 1 << 20;
    SLOPED = SLOPED_TOP | SLOPED_BOTTOM;
    /// Something slopes in the room beneath this slab.
    OVER_SLOPES = 1 << 21;
    MIRROR_SIDES = 1 << 22;
    MIRROR_TOP = 1 << 23;
    /// Its textures have a size of their own.
    OWN_SCALE = 1 << 24;
    /// It is a lift's floor, or a box on that.
    LIFT = 1 << 25;
    BOX = 1 << 26;
    /// The number of its floor is in the bits from here up.
    FLOOR_SHIFT = 28;
    /// Those that matter to a top or a bottom.
    FLAT_LOOKS = GLOWING_TOP | ROOF | JAMBS | JAMBS << 1 | UNDERSIDE | MIRROR_TOP | 15 << FLOOR_SHIFT;
}

record! {
    /// An upright prism within one cell, whose top and bottom may slope. Lengths are Q16.
    pub struct Solid {
        /// The corners of the box round its footprint, within the cell.
        low: IVec2,
        high: IVec2,
        /// How far it has moved sideways, with its textures and decals.
        slide: IVec2,
        /// How far each rises across the cell, going east and going south.
        bottom_slope: IVec2,
        top_slope: IVec2,
        /// The lowest and the highest that they are in the cell.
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
        /// The row of pictures that its sides show, and the one for its top and bottom.
        side_row: u32,
        flat_row: u32,
        /// The height on which the textures of its sides stand.
        base: i32,
        /// One more than the index of its tile.
        id: u32,
        /// How far below its top bodies stand.
        wade: i32,
        /// For a slab, the first of the solids that stand in the room beneath it, and above that the one after the last.
        room: u32,
    }
}

record! {
    /// All the solids of a cell: its slabs, and then for each room its parts and its panes.
    ///
    /// Slabs are level and fill the cell's footprint. They go from the lowest up and do not overlap, the first is bottomless
    /// and the last topless, and the gaps between them are rooms. Parts are opaque and of any shape, and panes are
    /// see-through. One that reaches into two rooms is listed for both.
    pub struct Stack {
        first: u32,
        slabs: u32,
        solids: u32,
        /// How many further floors have a tile here.
        upper_floors: u32,
        /// The height at which something stands that is inside the first slab.
        ground: i32,
    }
}

impl Solid {
    /// The last slab of a cell that is open to the sky.
    pub const SKY: Self = Self::slab(TOPLESS, TOPLESS);

    pub(crate) const fn slab(bottom: i32, top: i32) -> Self {
        let zeros: Self = bytemuck::must_cast([0_u32; Self::LAYOUT.words]);
        Self { high: IVec2::splat(ONE), bottom, ..zeros }.up_to(top)
    }

    pub(crate) const fn up_to(self, top: i32) -> Self {
        Self { top, north: top, east: top, south: top, west: top, ..self }
    }

    pub(crate) fn floor(&self) -> usize {
        (self.traits >> FLOOR_SHIFT) as usize
    }

    /// For a slab, the indices of the solids in the room beneath it.
    #[inline(always)]
    pub(crate) fn room(&self) -> std::ops::Range<u32> {
        self.room & 0xffff..self.room >> 16
    }

    /// The height of its top at a place, counted from its cell's corner. Twin of the one in `shaders/columns/slopes.wgsl`.
    #[inline(always)]
    pub(crate) fn top_at(&self, place: IVec2) -> i32 {
        if self.has(SLOPED_TOP) { self.top - rise(-self.top_slope, place) } else { self.top }
    }

    #[inline(always)]
    pub(crate) fn bottom_at(&self, place: IVec2) -> i32 {
        if self.has(SLOPED_BOTTOM) { self.bottom + rise(self.bottom_slope, place) } else { self.bottom }
    }

    #[inline(always)]
    pub(crate) fn has(&self, traits: u32) -> bool {
        self.traits & traits != 0
    }

    /// Whether the tops or the bottoms of two level solids at one height are drawn alike.
    #[inline(always)]
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        self.flat_row == other.flat_row && self.id == other.id && (self.traits ^ other.traits) & FLAT_LOOKS == 0
    }

    /// Whether it is the slope of which a slab is the level core.
    #[cfg(feature = "paths")]
    pub(crate) fn is_sloping_over(&self, core: &Self) -> bool {
        self.has(SLOPED_TOP)
            && !core.has(SLOPED | BOX)
            && self.floor() == core.floor()
            && self.top - self.top_slope.abs().element_sum() == core.top
    }

    /// How high a side is drawn.
    #[inline(always)]
    pub(crate) fn side(&self, face: u32) -> i32 {
        bytemuck::cast_ref::<_, [i32; Self::LAYOUT.words]>(self)
            [std::mem::offset_of!(Self, north) / 4 + face as usize % 4]
    }
}

/// How far a slope is above its lowest corner at a place. Twin of `shaders/shared/rise.wgsl`.
#[inline(always)]
fn rise(slope: IVec2, place: IVec2) -> i32 {
    let way = IVec2::select(slope.cmplt(IVec2::ZERO), ONE - place, place);
    product(slope.x.abs(), way.x, 16) + product(slope.y.abs(), way.y, 16)
}
