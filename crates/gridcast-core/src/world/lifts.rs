//! How a world's lifts move, and what they carry.

use glam::IVec2;

use super::map::FloorCell;
use super::movers::Travel;
use super::state::World;
use crate::error::{Result, invalid, within};
use crate::fixed;
use crate::solids::content::Motion;
use crate::solids::outline::in_cells;
use crate::solids::records::{LIFT, TOPLESS};

/// The height of a usual body, in eye heights.
pub const BODY_HEIGHT: f64 = 1.2;

impl World {
    /// The height that the lift in a cell has reached, counted as its tile's floor height is; `None` if there is no lift.
    pub fn lift(&self, cell: impl Into<FloorCell>) -> Option<f64> {
        self.travel(cell.into()).map(|travel| travel.height)
    }

    fn travel(&self, cell: FloorCell) -> Option<Travel> {
        let tile = self.tile_at(cell);
        tile.lift
            .map(|_| self.movers.lifts.get(&cell).copied().unwrap_or(Travel::new(tile.floor_height, tile.floor_height)))
    }

    fn require_travel(&self, cell: FloorCell) -> Result<Travel> {
        self.travel(cell).ok_or_else(|| invalid!("there is no lift in cell {cell}"))
    }

    /// The lower end of a cell's lift, and its upper.
    fn ends(&self, cell: FloorCell) -> std::ops::RangeInclusive<f64> {
        let tile = self.tile_at(cell);
        let to = tile.lift.map_or(tile.floor_height, |lift| lift.to);
        tile.floor_height.min(to)..=tile.floor_height.max(to)
    }

    /// Whether a cell has a lift that is between its ends, and bound for a place between them.
    pub(super) fn is_on_its_way(&self, cell: FloorCell) -> bool {
        let is_unmoved = |travel: Travel| {
            self.map.holding(cell).is_some_and(|holding| holding.lift() == self.offset(cell, travel.height))
        };
        let ends = self.ends(cell);
        self.travel(cell)
            .is_some_and(|travel| ends.contains(&travel.height) && ends.contains(&travel.target) && is_unmoved(travel))
    }

    fn offset(&self, cell: FloorCell, height: f64) -> i32 {
        fixed::length(height) - fixed::length(self.tile_at(cell).floor_height)
    }

    /// Sends a lift to any height between its ends. Cells of the same tile that touch it go too, as one platform.
    pub fn send_lift(&mut self, cell: impl Into<FloorCell>, target: f64) -> Result<()> {
        let cell = cell.into();
        self.require_travel(cell)?;
        self.platform(cell)
            .into_iter()
            .try_for_each(|cell| self.restore_lift(cell, Travel { target, ..self.require_travel(cell)? }))
    }

    /// Sends a lift to the end that it is not bound for.
    pub(super) fn reverse_lift(&mut self, cell: FloorCell, to: f64) -> Result<()> {
        let is_outward = self.require_travel(cell)?.target == to;
        self.send_lift(cell, if is_outward { self.tile_at(cell).floor_height } else { to })
    }

    /// The lifts that are not at rest at their floor heights, for saving them.
    pub fn moved_lifts(&self) -> impl Iterator<Item = (FloorCell, Travel)> {
        self.movers.lifts.iter().map(|(&cell, &travel)| (cell, travel))
    }

    /// Gives the lift in a cell a state that was saved. It carries nothing there.
    pub fn restore_lift(&mut self, cell: FloorCell, travel: Travel) -> Result<()> {
        self.require_travel(cell)?;
        within("the lift's height", travel.height, self.ends(cell))?;
        within("the lift's target", travel.target, self.ends(cell))?;
        if [travel.height, travel.target] == [self.tile_at(cell).floor_height; 2] {
            return self.set_cell(cell, self.cell(cell));
        }
        self.put(cell, self.cell(cell), Motion::Lifted(self.offset(cell, travel.height)))?;
        self.movers.lifts.insert(cell, travel);
        Ok(())
    }

    pub(super) fn move_lifts(&mut self, seconds: f64) -> Result<()> {
        self.movers.last_rides.clear();
        let busy = Vec::from_iter(self.moved_lifts().filter(|(_, travel)| travel.height != travel.target));
        busy.into_iter().try_for_each(|(cell, travel)| self.move_lift(cell, travel, seconds))
    }

    fn move_lift(&mut self, cell: FloorCell, travel: Travel, seconds: f64) -> Result<()> {
        let way = self.tile_at(cell).lift.map_or(0.0, |lift| lift.speed) * seconds;
        let riders = self.riders(cell, |solid| solid.has(LIFT));
        let Some(holding) = self.map.holding(cell) else { return Ok(()) };
        let level = self.map.rules().level(cell.floor, holding);
        let others =
            self.map.solids(cell.cell).all.iter().filter(|solid| !(solid.has(LIFT) && solid.floor() == cell.floor));
        let ceiling = others.map(|solid| solid.bottom).filter(|&bottom| bottom > level && bottom != TOPLESS).min();
        let mut highest = f64::INFINITY;
        if let Some(ceiling) = ceiling.map(in_cells) {
            // It cannot know of bodies, so one that would pass the ceiling leaves room for a usual one.
            let would_pass = in_cells(level) + travel.target - travel.height >= ceiling;
            let body = would_pass.then(|| in_cells(level) + BODY_HEIGHT * self.atmosphere().eye_height.max(0.0));
            let upright = riders.iter().filter_map(|&(id, _)| self.sprite(id)).filter(|sprite| !sprite.is_fixed());
            let heads = upright.map(|sprite| sprite.bottom + sprite.size.y).chain(body);
            highest = heads.map(|head| travel.height + (ceiling - head).max(0.0)).fold(highest, f64::min);
        }
        let height = travel.target.clamp(travel.height - way, travel.height + way).min(highest);
        let rise = in_cells(self.offset(cell, height) - holding.lift());
        self.restore_lift(cell, Travel { height, ..travel })?;
        self.movers.last_rides.insert(cell, [in_cells(level), rise]);
        riders.into_iter().try_for_each(|(id, _)| self.edit_sprite(id, |sprite| sprite.bottom += rise))
    }

    /// For each lift in a cell that moved in the last [`Self::advance`], where its floor was before and how far it rose.
    pub(crate) fn last_rides(&self, cell: IVec2) -> impl Iterator<Item = [f64; 2]> {
        let floors = if self.movers.last_rides.is_empty() { 0 } else { self.floors().len() };
        (0..floors).filter_map(move |floor| self.movers.last_rides.get(&FloorCell { cell, floor }).copied())
    }
}
