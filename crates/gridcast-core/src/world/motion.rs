//! How a world's doors, lifts and pushwalls move.

use super::map::FloorCell;
use super::movers::{Door, Pushwall};
use super::state::World;
use crate::error::{Result, invalid, within};
use crate::fixed;
use crate::grid::Terrain;
use crate::pose::Face;
use crate::solids::content::Motion;
use crate::solids::outline::Outline;
use crate::tile::{Shape, TileId};

/// Cells a second.
const PUSHWALL_SPEED: f64 = 1.0;

impl World {
    /// How far open the door in a cell is, from 0 to 1; `None` if there is no door.
    pub fn door(&self, cell: impl Into<FloorCell>) -> Option<f64> {
        let cell = cell.into();
        let openness = self.movers.doors.get(&cell).map_or(0.0, |door| door.openness);
        matches!(self.tile_at(cell).shape, Shape::Door(_)).then_some(openness)
    }

    /// Starts the door in a cell opening, or keeps it open: its wait before it shuts by itself begins again.
    /// Returns whether there is a door. Call it for the cell of each body, so that no door shuts on one.
    pub fn open_door(&mut self, cell: impl Into<FloorCell>) -> Result<bool> {
        let cell = cell.into();
        let is_door = self.door(cell).is_some();
        match self.movers.doors.get_mut(&cell) {
            Some(door) => *door = Door { target: 1.0, open_for: 0.0, ..*door },
            None if is_door => self.place_door(cell, 0.0, 1.0)?,
            None => {}
        }
        Ok(is_door)
    }

    /// Puts a door at rest, from 0 (shut) to 1 (open).
    pub fn set_door(&mut self, cell: impl Into<FloorCell>, openness: f64) -> Result<()> {
        self.place_door(cell.into(), openness, openness)
    }

    fn place_door(&mut self, cell: FloorCell, openness: f64, target: f64) -> Result<()> {
        self.restore_door(cell, Door { openness, target, open_for: 0.0 })
    }

    /// The doors that are not at rest and shut, for saving them.
    pub fn moved_doors(&self) -> impl Iterator<Item = (FloorCell, Door)> {
        self.movers.doors.iter().map(|(&cell, &door)| (cell, door))
    }

    /// Gives the door in a cell a state that was saved.
    pub fn restore_door(&mut self, cell: FloorCell, door: Door) -> Result<()> {
        within("the door's openness", door.openness, 0.0..=1.0)?;
        within("the door's target", door.target, 0.0..=1.0)?;
        within("the time for which the door has been open", door.open_for, 0.0..=1e18)?;
        self.door(cell).ok_or_else(|| invalid!("there is no door in cell {cell}"))?;
        if door.openness == 0.0 && door.target == 0.0 {
            return self.set_cell(cell, self.cell(cell));
        }
        self.put(cell, self.cell(cell), Motion::Ajar(fixed::length(door.openness)))?;
        self.movers.doors.insert(cell, door);
        Ok(())
    }

    fn move_door(&mut self, cell: FloorCell, door: Door, seconds: f64) -> Result<()> {
        let tile = self.tile_at(cell);
        let speed = tile.door_speed;
        let wait = tile.shuts_after.filter(|_| door.target == 1.0);
        let way = speed * seconds;
        let openness = door.target.clamp(door.openness - way, door.openness + way);
        if openness != door.openness {
            self.place_door(cell, openness, door.target)?;
        }
        let Some(wait) = wait.filter(|_| openness == 1.0) else { return Ok(()) };
        let rested = (seconds - (1.0 - door.openness) / speed).max(0.0);
        let open_for = door.open_for + rested;
        if open_for < wait || self.holds_solid_sprite(cell) {
            return self.restore_door(cell, Door { openness, open_for: open_for.min(wait), ..door });
        }
        self.place_door(cell, (1.0 - speed * (open_for - wait).min(rested)).max(0.0), 0.0)
    }

    fn holds_solid_sprite(&self, cell: FloorCell) -> bool {
        let sprites = self.sprites.in_cell(cell.cell).filter_map(|id| self.sprites.get(id));
        let mut near =
            sprites.filter(|sprite| Outline::cell(cell.cell).away(sprite.position).length() < sprite.solid_radius);
        near.any(|sprite| self.floor_at(sprite.position.extend(sprite.bottom)) == cell.floor)
    }

    /// Does what a player's "use" key does at a face of a cell: starts a door opening or closing, a lift going to
    /// its other end, or a pushwall sliding away. Returns whether anything will move; [`Self::advance`] moves it.
    pub fn activate(&mut self, cell: impl Into<FloorCell>, face: Face) -> Result<bool> {
        let cell = cell.into();
        if let Some(openness) = self.door(cell) {
            let opening = self.movers.doors.get(&cell).is_some_and(|door| door.target > 0.5);
            return self.place_door(cell, openness, if opening { 0.0 } else { 1.0 }).map(|()| true);
        }
        let tile = self.tile_at(cell);
        if let Some(lift) = tile.lift {
            return self.reverse_lift(cell, lift.to).map(|()| true);
        }
        self.push_wall(cell, face, 0.0, tile.push_distance, tile.leaves)
    }

    /// The walls in motion, in the order in which they set off, for saving them.
    pub fn moving_walls(&self) -> impl Iterator<Item = &Pushwall> {
        self.movers.pushwalls.iter()
    }

    /// The wall that is moving into a cell or out of it.
    pub fn moving_wall(&self, cell: impl Into<FloorCell>) -> Option<&Pushwall> {
        self.movers.pushwalls.at(cell.into())
    }

    /// Sets the block in `cell` going away from a face, unless something is in its way, and says whether it goes. It
    /// starts `offset` of the way out, has `left` cells to go, and uncovers the tile `under`.
    pub fn push_wall(&mut self, cell: FloorCell, face: Face, offset: f64, left: u32, under: TileId) -> Result<bool> {
        self.map.tile(under)?;
        within("the wall's offset", offset, 0.0..=1.0)?;
        let next = cell.beside(-face.normal());
        let wall = Pushwall { cell, face, tile: self.cell(cell), offset, left, under: [under, self.cell(next)] };
        let has_way = self.contains(next.cell) && self.holds(next).is_some();
        if self.movers.pushwalls.at(cell).is_some() || !has_way || !wall.can_move(self.map.tiles()) {
            return Ok(false);
        }
        self.movers.pushwalls.push(wall);
        let placed =
            wall.cells().into_iter().zip(wall.motions()).try_for_each(|(cell, share)| self.put(cell, wall.tile, share));
        placed.map(|()| true).or_else(|error| self.set_cell(cell, wall.tile).and(Err(error)))
    }

    /// Lets time pass: doors, lifts and pushwalls move, and sprites and tiles animate.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        self.set_time(self.time() + within("the time step", seconds, 0.0..=1e9)?)?;
        let is_busy = |cell: FloorCell, door: &Door| {
            door.openness != door.target || (door.target == 1.0 && self.tile_at(cell).shuts_after.is_some())
        };
        let busy = self.movers.doors.iter().filter(|&(&cell, door)| is_busy(cell, door));
        for (cell, door) in busy.map(|(&cell, &door)| (cell, door)).collect::<Vec<_>>() {
            self.move_door(cell, door, seconds)?;
        }
        self.move_lifts(seconds)?;
        for wall in self.movers.pushwalls.iter().copied().collect::<Vec<_>>() {
            let (mut wall, mut offset) = (wall, wall.offset + PUSHWALL_SPEED * seconds);
            loop {
                // It lands in the next cell, or back where it was, and sets off again from there.
                let side = usize::from(offset >= 1.0);
                let cell = wall.cells()[side];
                if side == 1 {
                    self.sprites.carry(wall.cell, cell.cell, &self.map, &self.atlas)?;
                }
                self.set_cell(cell, wall.tile)?;
                offset -= side as f64;
                let within_cell = if offset < 1.0 { offset } else { 0.0 };
                let going = self.push_wall(cell, wall.face, within_cell, wall.left - side as u32, wall.under[side])?;
                match self.movers.pushwalls.iter().next_back() {
                    Some(&launched) if going && offset >= 1.0 => wall = launched,
                    _ => break,
                }
            }
        }
        Ok(())
    }
}
