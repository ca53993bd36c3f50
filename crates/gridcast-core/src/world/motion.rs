//! Doors and pushwalls. Each cell of one gets a material and look of its own, so pictures, rays,
//! collision and light all read the same box.

use glam::IVec2;

use super::look::{FORM_OPEN, FORM_PANE, FORM_SLAB, Look, TOP_TRAITS};
use super::movers::{Door, Pushwall};
use super::solids::Solid;
use super::state::World;
use super::tile::{Shape, TileId};
use crate::error::{Error, Result, invalid, within};
use crate::fixed::{self, ONE};
use crate::grid::{Material, Terrain};
use crate::pose::Face;

/// Cells a second.
const PUSHWALL_SPEED: f64 = 1.0;

fn no_door(cell: IVec2) -> Error {
    invalid!("there is no door in cell {},{}", cell.x, cell.y)
}

impl World {
    /// How far open the door in a cell is, from 0 to 1; `None` if there is no door.
    pub fn door(&self, cell: impl Into<IVec2>) -> Option<f64> {
        let cell = cell.into();
        let openness = self.movers.doors.get(&cell.to_array()).map_or(0.0, |door| door.openness);
        matches!(self.tile_at(cell).shape, Shape::Door(_)).then_some(openness)
    }

    /// Starts the door in a cell opening, or keeps it open: its wait before it shuts by itself begins again.
    /// Returns whether there is a door. Call it for the cell of each body, so that no door shuts on one.
    pub fn open_door(&mut self, cell: impl Into<IVec2>) -> Result<bool> {
        let cell = cell.into();
        let is_door = self.door(cell).is_some();
        match self.movers.doors.get_mut(&cell.to_array()) {
            Some(door) => *door = Door { target: 1.0, open_for: 0.0, ..*door },
            None if is_door => self.place_door(cell, 0.0, 1.0)?,
            None => {}
        }
        Ok(is_door)
    }

    /// Puts a door at rest, from 0 (shut) to 1 (open).
    pub fn set_door(&mut self, cell: impl Into<IVec2>, openness: f64) -> Result<()> {
        self.place_door(cell.into(), openness, openness)
    }

    #[doc(hidden)]
    pub fn place_door(&mut self, cell: IVec2, openness: f64, target: f64) -> Result<()> {
        within("the door's openness", openness, 0.0..=1.0)?;
        within("the door's target", target, 0.0..=1.0)?;
        self.door(cell).ok_or_else(|| no_door(cell))?;
        let tile = self.cell(cell);
        if openness == 0.0 && target == 0.0 {
            return self.set_cell(cell, tile);
        }
        let (material, look) = self.door_ajar(cell, openness)?;
        let look = self.define_look(self.movers.doors.get(&cell.to_array()).map(|door| door.look), material, look)?;
        self.movers.doors.insert(cell.to_array(), Door { openness, target, open_for: 0.0, look });
        self.grid.put(cell, look);
        Ok(())
    }

    /// Says for how long a door has stood wide open.
    #[doc(hidden)]
    pub fn set_door_wait(&mut self, cell: IVec2, seconds: f64) -> Result<()> {
        within("the time for which the door has been open", seconds, 0.0..=1e18)?;
        self.movers.doors.entry(cell.to_array()).and_modify(|door| door.open_for = seconds);
        Ok(())
    }

    fn door_ajar(&self, cell: IVec2, openness: f64) -> Result<(Material, Look)> {
        let (tile, index) = self.entry(self.cell(cell))?;
        let Shape::Door(axis) = tile.shape else { return Err(no_door(cell)) };
        tile.ajar(axis, self.looks[usize::from(*index)], fixed::length(openness))
    }

    fn move_door(&mut self, cell: IVec2, door: Door, seconds: f64) -> Result<()> {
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
            return self.set_door_wait(cell, open_for.min(wait));
        }
        self.place_door(cell, (1.0 - speed * (open_for - wait).min(rested)).max(0.0), 0.0)
    }

    fn holds_solid_sprite(&self, cell: IVec2) -> bool {
        let mut sprites = self.sprites.in_cell(cell).filter_map(|id| self.sprites.slots.get(id));
        sprites.any(|sprite| Solid::cell(cell).away(sprite.position).length() < sprite.solid_radius)
    }

    /// Does what a player's "use" key does at a face of a cell: starts a door opening or closing, or
    /// a pushwall sliding away. Returns whether anything will move; [`Self::advance`] moves it.
    pub fn activate(&mut self, cell: impl Into<IVec2>, face: Face) -> Result<bool> {
        let cell = cell.into();
        if let Some(openness) = self.door(cell) {
            let opening = self.movers.doors.get(&cell.to_array()).is_some_and(|door| door.target > 0.5);
            return self.place_door(cell, openness, if opening { 0.0 } else { 1.0 }).map(|()| true);
        }
        let tile = self.tile_at(cell);
        self.launch(cell, face, 0.0, tile.push_distance, tile.leaves)
    }

    /// Sets the block in `cell` going, `offset` of the way out of it, unless something is in its way.
    #[doc(hidden)]
    pub fn launch(&mut self, cell: IVec2, face: Face, offset: f64, left: u32, under: TileId) -> Result<bool> {
        let (next, tile) = (cell.saturating_sub(face.normal()), self.tile_at(cell));
        let moving = self.movers.pushwalls.at(cell).is_some();
        let free = self.contains(next) && self.tile_at(next).shape == Shape::Open;
        let level = self.tile_at(next).floor_height == self.entry(under)?.0.floor_height;
        if left == 0 || tile.shape != Shape::Block || moving || !free || !level {
            return Ok(false);
        }
        let (material, look) = (self.material(cell), *self.look(cell));
        let looks = [self.define_look(None, material, look)?, self.define_look(None, material, look)?];
        let wall = Pushwall { cell, face, tile: self.cell(cell), offset, left, under: [under, self.cell(next)], looks };
        self.movers.pushwalls.push(wall);
        self.draw_pushwall(&wall).map(|()| true)
    }

    fn draw_pushwall(&mut self, wall: &Pushwall) -> Result<()> {
        for (side, cell) in wall.cells().into_iter().enumerate() {
            let (material, look) = self.pushwall_part(wall, side)?;
            self.define_look(Some(wall.looks[side]), material, look)?;
            self.grid.put(cell, wall.looks[side]);
        }
        Ok(())
    }

    /// The part of a moving wall in the cell that it leaves (0) or the one that it enters (1).
    fn pushwall_part(&self, wall: &Pushwall, side: usize) -> Result<(Material, Look)> {
        let (tile, index) = self.entry(wall.tile)?;
        let faces = self.looks[usize::from(*index)];
        let ground = self.looks[usize::from(self.entry(wall.under[side])?.1)];
        let top = if ground.is_under_sky() { faces } else { ground };
        let offset = fixed::length(wall.offset);
        let slide = -wall.face.normal() * (offset - side as i32 * ONE);
        let look = Look {
            slide,
            form: if tile.see_through { FORM_PANE } else { FORM_SLAB },
            floor_height: ground.floor_height,
            ceiling_height: ground.ceiling_height,
            floor_ceiling: ground.floor_ceiling,
            roof_height: top.roof_height.max(ground.floor_height),
            roof: top.roof,
            traits: faces.traits & !TOP_TRAITS | top.traits & TOP_TRAITS,
            style: faces.style | ground.style,
            ..faces
        };
        let low = slide.max(IVec2::ZERO);
        let high = (slide + ONE).min(IVec2::splat(ONE));
        if low.cmpeq(high).any() {
            return Ok((Material::OPEN, Look { form: FORM_OPEN, ..look }));
        }
        Ok((tile.whole_material()?.boxed(low, high, (offset < ONE / 2) == (side == 0)), look))
    }

    /// Gives the movers the pictures that their tiles now have.
    pub(super) fn repaint_movers(&mut self) -> Result<()> {
        let movers = std::mem::take(&mut self.movers);
        let doors = movers.doors.iter().try_for_each(|(&cell, door)| {
            self.door_ajar(cell.into(), door.openness).map(|(_, look)| self.put_look(door.look.into(), look))
        });
        let walls = movers.pushwalls.iter().flat_map(|wall| [(wall, 0), (wall, 1)]).try_for_each(|(wall, side)| {
            self.pushwall_part(wall, side).map(|(_, look)| self.put_look(wall.looks[side].into(), look))
        });
        self.movers = movers;
        doors.and(walls)
    }

    /// Lets time pass: doors and pushwalls move, and sprites and tiles animate.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        self.set_time(self.time + within("the time step", seconds, 0.0..=1e9)?)?;
        let is_busy = |cell: [i32; 2], door: &Door| {
            door.openness != door.target || (door.target == 1.0 && self.tile_at(cell).shuts_after.is_some())
        };
        let busy = self.movers.doors.iter().filter(|&(&cell, door)| is_busy(cell, door));
        for (cell, door) in busy.map(|(&cell, &door)| (cell, door)).collect::<Vec<_>>() {
            self.move_door(cell.into(), door, seconds)?;
        }
        for wall in self.movers.pushwalls.iter().copied().collect::<Vec<_>>() {
            let (mut wall, mut offset) = (wall, wall.offset + PUSHWALL_SPEED * seconds);
            loop {
                // It lands in the next cell, or back where it was, and sets off again from there.
                let side = usize::from(offset >= 1.0);
                let cell = wall.cells()[side];
                self.set_cell(cell, wall.tile)?;
                offset -= side as f64;
                let within_cell = if offset < 1.0 { offset } else { 0.0 };
                let going = self.launch(cell, wall.face, within_cell, wall.left - side as u32, wall.under[side])?;
                match self.movers.pushwalls.iter().next_back() {
                    Some(&launched) if going && offset >= 1.0 => wall = launched,
                    _ => break,
                }
            }
        }
        Ok(())
    }

    /// Makes the movers follow a change to their tiles. One whose tile can no longer move stops.
    pub(super) fn redraw_movers(&mut self) -> Result<()> {
        let movers = self.movers.clone();
        self.remove_movers();
        for (cell, door) in movers.doors {
            if self.door(cell).is_some() {
                self.place_door(cell.into(), door.openness, door.target)?;
                self.set_door_wait(cell.into(), door.open_for)?;
            }
        }
        movers
            .pushwalls
            .iter()
            .try_for_each(|wall| self.launch(wall.cell, wall.face, wall.offset, wall.left, wall.under[0]).map(drop))
    }
}
