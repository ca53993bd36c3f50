//! The state of the doors and pushwalls that are not at rest.

use std::collections::{BTreeMap, HashMap};

use glam::IVec2;

use super::tile::TileId;
use crate::pose::Face;

#[derive(Clone, Copy, Debug)]
pub struct Door {
    pub openness: f64,
    pub target: f64,
    /// The seconds for which a door that shuts by itself has stood wide open.
    pub open_for: f64,
    pub(super) look: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct Pushwall {
    /// The cell that it is leaving.
    pub cell: IVec2,
    /// The face that was pushed.
    pub face: Face,
    pub tile: TileId,
    /// How far it has left `cell`, under 1.
    pub offset: f64,
    /// Cells to go, counting the one that it is entering.
    pub left: u32,
    /// The tiles beneath it, in the cell that it leaves and the one that it enters.
    pub under: [TileId; 2],
    pub(super) looks: [u16; 2],
}

impl Pushwall {
    pub fn cells(&self) -> [IVec2; 2] {
        [self.cell, self.cell - self.face.normal()]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Movers {
    /// Doors that are not at rest and shut, by their cell's x and y.
    pub doors: BTreeMap<[i32; 2], Door>,
    pub pushwalls: Pushwalls,
}

/// Moving walls, in the order in which they set off, and found by either of their cells.
#[derive(Clone, Debug, Default)]
pub struct Pushwalls {
    in_order: BTreeMap<u64, Pushwall>,
    by_cell: HashMap<IVec2, u64>,
}

impl Pushwalls {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Pushwall> {
        self.in_order.values()
    }

    pub fn at(&self, cell: IVec2) -> Option<&Pushwall> {
        self.in_order.get(self.by_cell.get(&cell)?)
    }

    pub(super) fn push(&mut self, wall: Pushwall) {
        let number = self.in_order.last_key_value().map_or(0, |(last, _)| last + 1);
        self.by_cell.extend(wall.cells().map(|cell| (cell, number)));
        self.in_order.insert(number, wall);
    }

    pub(super) fn remove(&mut self, cell: IVec2) -> Option<Pushwall> {
        let wall = self.in_order.remove(self.by_cell.get(&cell)?)?;
        for cell in wall.cells() {
            self.by_cell.remove(&cell);
        }
        Some(wall)
    }
}
