//! The state of the doors, lifts and pushwalls that are not at rest.

use std::collections::{BTreeMap, HashMap};

use super::map::FloorCell;
use crate::fixed::{self, ONE};
use crate::pose::Face;
use crate::solids::content::Motion;
use crate::tile::{Shape, Tile, TileId};

/// A door that is not at rest and shut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Door {
    /// From 0 (shut) to 1.
    pub openness: f64,
    /// The openness that it is moving to.
    pub target: f64,
    /// The seconds for which a door that shuts by itself has stood wide open.
    pub open_for: f64,
}

/// A lift that is not at rest at its floor height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Travel {
    /// Counted as its tile's floor height is.
    pub height: f64,
    /// The height that it is moving to.
    pub target: f64,
}

impl Travel {
    /// From a height to another.
    pub fn new(height: f64, target: f64) -> Self {
        Self { height, target }
    }
}

/// A wall in motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pushwall {
    /// The cell that it is leaving.
    pub cell: FloorCell,
    /// The face that was pushed.
    pub face: Face,
    /// What it is.
    pub tile: TileId,
    /// How far it has left `cell`, under 1.
    pub offset: f64,
    /// Cells to go, counting the one that it is entering.
    pub left: u32,
    /// The tiles beneath it, in the cell that it leaves and the one that it enters.
    pub under: [TileId; 2],
}

impl Pushwall {
    /// The cell that it is leaving, and the one that it is entering.
    pub fn cells(&self) -> [FloorCell; 2] {
        [self.cell, self.cell.beside(-self.face.normal())]
    }

    pub(super) fn can_move(&self, tiles: &[Tile]) -> bool {
        let [behind, ahead] = self.under.map(|under| &tiles[under.index()]);
        let is_free =
            ahead.is_bare() && ahead.floor_height == behind.floor_height && (ahead.slab || self.cell.floor == 0);
        self.left > 0 && tiles[self.tile.index()].shape == Shape::Block && is_free
    }

    /// Its share of each of its cells.
    pub(super) fn motions(&self) -> [Motion; 2] {
        let offset = fixed::length(self.offset);
        [0, 1].map(|side: usize| Motion::Sliding {
            slide: (-self.face.normal() * (offset - side as i32 * ONE)).into(),
            over: self.under[side],
            fills: (offset < ONE / 2) == (side == 0),
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Movers {
    /// Doors that are not at rest and shut.
    pub doors: BTreeMap<FloorCell, Door>,
    pub lifts: BTreeMap<FloorCell, Travel>,
    /// For each lift that moved in the last tick, the height that its floor had before, and how far it rose.
    pub last_rides: BTreeMap<FloorCell, [f64; 2]>,
    pub pushwalls: Pushwalls,
}

impl Movers {
    /// The cell of each door and lift, and the one that each wall is leaving.
    pub fn cells(&self) -> impl Iterator<Item = FloorCell> {
        self.doors.keys().chain(self.lifts.keys()).copied().chain(self.pushwalls.iter().map(|wall| wall.cell))
    }
}

/// Moving walls, in the order in which they set off, and found by either of their cells.
#[derive(Clone, Debug, Default)]
pub struct Pushwalls {
    in_order: BTreeMap<u64, Pushwall>,
    by_cell: HashMap<FloorCell, u64>,
}

impl Pushwalls {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Pushwall> {
        self.in_order.values()
    }

    pub fn at(&self, cell: FloorCell) -> Option<&Pushwall> {
        self.in_order.get(self.by_cell.get(&cell)?)
    }

    pub(super) fn push(&mut self, wall: Pushwall) {
        let number = self.in_order.last_key_value().map_or(0, |(last, _)| last + 1);
        self.by_cell.extend(wall.cells().map(|cell| (cell, number)));
        self.in_order.insert(number, wall);
    }

    pub(super) fn remove(&mut self, cell: FloorCell) -> Option<Pushwall> {
        let wall = self.in_order.remove(self.by_cell.get(&cell)?)?;
        for cell in wall.cells() {
            self.by_cell.remove(&cell);
        }
        Some(wall)
    }
}
