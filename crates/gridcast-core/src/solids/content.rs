//! What a cell holds, and all else that its solids follow from.

use std::ops::Range;

use super::fitting::{Profile, Rise};
use crate::pose::Face;
use crate::tile::{Tile, TileId};

pub const SIDES: [Face; 4] = [Face::North, Face::East, Face::South, Face::West];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Motion {
    #[default]
    AtRest,
    /// A door that is this far open, Q16.
    Ajar(i32),
    /// A lift that is this far above its tile's floor height, Q16.
    Lifted(i32),
    /// A wall that is `slide` (Q16) from filling the cell, over another tile. Sight and blasts meet it in one cell.
    Sliding { slide: [i32; 2], over: TileId, fills: bool },
}

/// What a cell holds on one floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Holding {
    pub tile: TileId,
    pub motion: Motion,
}

impl Holding {
    pub fn at_rest(tile: TileId) -> Self {
        Self { tile, motion: Motion::AtRest }
    }

    /// The tile that gives the cell its floor and ceiling.
    pub fn room(&self) -> TileId {
        if let Motion::Sliding { over, .. } = self.motion { over } else { self.tile }
    }

    pub fn lift(&self) -> i32 {
        if let Motion::Lifted(lift) = self.motion { lift } else { 0 }
    }
}

/// What a cell holds on all its floors.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Content {
    pub ground: Holding,
    /// By their floors' numbers, in order.
    pub upper: Vec<(usize, Holding)>,
    /// One for each of [`SIDES`].
    pub rises: [Option<Rise>; 4],
}

/// What holds for all the cells of a map.
#[derive(Clone, Default)]
pub struct Rules {
    pub tiles: Vec<Tile>,
    /// For each tile, its rows in the table of pictures: its own, and then one for each box.
    pub rows: Vec<Range<u32>>,
    pub row_count: u32,
    /// The height of each floor.
    pub floors: Vec<f64>,
    /// Only outdoors do walls and ceilings have tops.
    pub is_outdoors: bool,
    /// How far above each floor flat queries run.
    pub eye_height: f64,
}

impl Rules {
    pub fn tile(&self, id: TileId) -> &Tile {
        &self.tiles[id.index()]
    }

    /// The height of the floor of what a cell holds, at its lowest corner, Q16.
    pub fn level(&self, floor: usize, holding: Holding) -> i32 {
        let [base, own] = [self.floors[floor], self.tile(holding.room()).floor_height].map(crate::fixed::length);
        base + own + holding.lift()
    }
}

impl Content {
    pub fn at_rest(tile: TileId) -> Self {
        Self { ground: Holding::at_rest(tile), ..Self::default() }
    }

    pub fn holdings(&self) -> impl Iterator<Item = (usize, Holding)> {
        std::iter::once((0, self.ground)).chain(self.upper.iter().copied())
    }

    #[inline]
    pub fn on(&self, floor: usize) -> Option<Holding> {
        self.holdings().find(|&(own, _)| own == floor).map(|(_, holding)| holding)
    }

    /// The same with something else on one floor, and not yet fitted. On floor 0, nothing is the empty tile.
    pub fn with(&self, floor: usize, holding: Option<Holding>) -> Self {
        let others = self.upper.iter().copied().filter(|&(own, _)| own != floor);
        let mut upper = Vec::from_iter(others.chain(holding.filter(|_| floor > 0).map(|holding| (floor, holding))));
        upper.sort_unstable();
        Self { ground: if floor == 0 { holding.unwrap_or_default() } else { self.ground }, upper, rises: [None; 4] }
    }

    pub fn tiles(&self) -> impl Iterator<Item = TileId> {
        let own = self.holdings().flat_map(|(_, holding)| [holding.tile, holding.room()]);
        own.chain(self.rises.into_iter().flatten().map(|rise| rise.back))
    }

    pub fn profile(&self, rules: &Rules) -> Profile {
        Profile::of(self.ground.room(), rules.tile(self.ground.room()))
    }

    /// A world is outdoors if any of its cells makes it so.
    pub fn is_outdoors(&self, rules: &Rules) -> bool {
        let tiles = [self.ground.tile, self.ground.room()].map(|id| rules.tile(id));
        !self.upper.is_empty() || tiles.iter().any(|tile| tile.ceiling.is_none() || tile.sets_roof())
    }
}
