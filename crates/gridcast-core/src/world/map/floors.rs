//! A map's further floors.

use std::sync::OnceLock;

use glam::IVec2;

use super::cells::Map;
use crate::error::{Result, within};
use crate::grid::{Grid, all_cells, check_inside};
use crate::limits;
use crate::solids::content::Holding;
use crate::solids::pile::Pile;

/// A cell on one floor. Whatever takes one also takes a plain cell, which is on floor 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloorCell {
    /// Its x and y.
    pub cell: IVec2,
    /// The number of its floor.
    pub floor: usize,
}

impl FloorCell {
    /// A cell on a floor.
    pub fn new(cell: impl Into<IVec2>, floor: usize) -> Self {
        Self { cell: cell.into(), floor }
    }

    /// The cell that is a step away on the same floor.
    pub fn beside(self, step: IVec2) -> Self {
        Self { cell: self.cell.saturating_add(step), ..self }
    }
}

impl<T: Into<IVec2>> From<T> for FloorCell {
    fn from(cell: T) -> Self {
        Self::new(cell, 0)
    }
}

impl Ord for FloorCell {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (self.floor, self.cell.to_array()).cmp(&(other.floor, other.cell.to_array()))
    }
}

impl PartialOrd for FloorCell {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl std::fmt::Display for FloorCell {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{},{}", self.cell.x, self.cell.y)?;
        if self.floor == 0 { Ok(()) } else { write!(formatter, " on floor {}", self.floor) }
    }
}

fn check_height(height: f64) -> Result<f64> {
    within("the floor's height", height, -limits::FLOOR_HEIGHT..=limits::FLOOR_HEIGHT)
}

impl Map {
    #[inline]
    pub fn holding(&self, FloorCell { cell, floor }: FloorCell) -> Option<Holding> {
        self.content(cell).on(floor)
    }

    pub fn check_floor(&self, floor: usize) -> Result<()> {
        within("the floor", floor, 0..=self.upper_grids.len()).map(drop)
    }

    pub fn check_cell(&self, FloorCell { cell, floor }: FloorCell) -> Result<()> {
        self.check_floor(floor)?;
        check_inside(&self.grid, "cell", cell)
    }

    pub fn add_floor(&mut self, height: f64) -> Result<usize> {
        let count = within("the number of floors", self.rules.floors.len() + 1, 0..=limits::FLOORS)?;
        let cells = count as u64 * u64::from(self.size().element_product());
        within("the number of cells on all floors", cells, 0..=limits::FLOOR_CELLS)?;
        self.rules.floors.push(check_height(height)?);
        self.upper_grids.push(OnceLock::new());
        Ok(count - 1)
    }

    pub fn move_floor(&mut self, floor: usize, height: f64) -> Result<()> {
        within("the further floor", floor, 1..=self.upper_grids.len())?;
        self.rules.floors[floor] = check_height(height)?;
        self.follow_rules();
        Ok(())
    }

    pub fn floor_grid(&self, floor: usize) -> Result<&Grid> {
        self.check_floor(floor)?;
        let Some(slot) = floor.checked_sub(1).map(|upper| &self.upper_grids[upper]) else { return Ok(&self.grid) };
        if let Some(grid) = slot.get() {
            return Ok(grid);
        }
        let mut grid = Grid::new(self.size().x, self.size().y)?;
        for (index, kind) in (0..=u16::MAX).zip(&self.kinds) {
            let (material, pieces) = Pile::new(&kind.content, &self.rules).material(&kind.content, &self.rules, floor);
            grid.define(index, material, &pieces);
        }
        all_cells(self.size()).for_each(|cell| grid.load(cell, self.grid.index(cell)));
        Ok(slot.get_or_init(|| grid))
    }
}
