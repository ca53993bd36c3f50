//! Fits walls and roofs to what is beside them, so that no room is open to the sky by mistake.
//!
//! 1. Beside a higher room, a wall or a ceiling is carried on up to that room's roof.
//! 2. Beside ground under the sky, the wall over an opening rises to that ground's ceiling height, unless its tile sets
//!    a roof. If the empty tile has a ceiling, as round a courtyard, such a tile's whole wall does.
//!
//! What is added is a solid with no thickness, on that side of the cell. Only level tops on floor 0 are fitted.

use glam::DVec2;

use crate::fixed;
use crate::tile::{Tile, TileId};

/// A side of a cell that is carried on upward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rise {
    pub top: i32,
    /// The tile whose walls it shows from over the cell.
    pub back: TileId,
}

/// All that fitting needs to know of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    tile: TileId,
    /// The top of the wall or the ceiling that covers it.
    cover: Option<i32>,
    ceiling: i32,
    is_wall: bool,
    /// Whether it is part of a building, and leaves its roof unsaid.
    is_facade: bool,
}

impl Profile {
    pub fn of(id: TileId, tile: &Tile) -> Self {
        if tile.ceiling_slope != DVec2::ZERO || tile.roof_slope != DVec2::ZERO {
            return Self { tile: id, is_wall: true, ..Self::default() };
        }
        Self {
            tile: id,
            cover: (tile.is_wall() || tile.ceiling.is_some()).then(|| fixed::length(tile.top())),
            ceiling: fixed::length(tile.ceiling_height),
            is_wall: tile.is_wall(),
            is_facade: tile.ceiling.is_some() && !tile.sets_roof(),
        }
    }

    /// With no room anywhere, nothing rises.
    pub fn is_room(&self) -> bool {
        self.cover.is_some() && !self.is_wall
    }

    /// How the side toward a neighbour rises. `empty` is the profile of the empty tile.
    #[inline]
    pub fn rise(&self, beside: &Self, empty: &Self) -> Option<Rise> {
        let own_top = self.cover.filter(|_| !beside.is_wall)?;
        let rise = match beside.cover {
            Some(top) if self.is_wall && beside.is_facade => Rise { top, back: self.tile },
            Some(top) => Rise { top, back: beside.tile },
            None if self.is_facade && (!self.is_wall || empty.is_room()) => {
                Rise { top: beside.ceiling, back: self.tile }
            }
            None => return None,
        };
        (rise.top > own_top).then_some(rise)
    }
}
