//! Doors and pushwalls. Each cell of one gets a material and look of its own, so pictures, rays,
//! collision and light all read the same box.

use glam::IVec2;

use super::movers::{Door, Pushwall};
use super::state::World;
use super::tile::{FORM_OPEN, FORM_PANE, FORM_SLAB, Look, Shape, TileId};
use crate::error::{Result, invalid, within};
use crate::fixed::{self, ONE};
use crate::grid::{Material, Terrain};
use crate::pose::Face;

/// Cells a second.
const DOOR_SPEED: f64 = 1.5;
const PUSHWALL_SPEED: f64 = 1.0;

impl World {
    /// How far open the door in a cell is, from 0 to 1; `None` if there is no door.
    pub fn door(&self, cell: impl Into<IVec2>) -> Option<f64> {
        let cell = cell.into();
        let openness = self.movers.doors.get(&cell.to_array()).map_or(0.0, |door| door.openness);
        matches!(self.tile_at(cell).shape, Shape::Door(_)).then_some(openness)
    }

    /// Puts a door at rest, from 0 (shut) to 1 (open).
    pub fn set_door(&mut self, cell: impl Into<IVec2>, openness: f64) -> Result<()> {
        self.place_door(cell.into(), openness, openness)
    }

    #[doc(hidden)]
    pub fn place_door(&mut self, cell: IVec2, openness: f64, target: f64) -> Result<()> {
        within("the door's openness", openness, 0.0..=1.0)?;
        within("the door's target", target, 0.0..=1.0)?;
        self.door(cell).ok_or_else(|| invalid!("there is no door in cell {},{}", cell.x, cell.y))?;
        let tile = self.cell(cell);
        if openness == 0.0 && target == 0.0 {
            return self.set_cell(cell, tile);
        }
        let (material, look) = self.entry(tile)?.0.compile(tile, &self.atlas, fixed::length(openness))?;
        let look = self.define_look(self.movers.doors.get(&cell.to_array()).map(|door| door.look), material, look)?;
        self.movers.doors.insert(cell.to_array(), Door { openness, target, look });
        self.grid.put(cell, look);
        Ok(())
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
        let (tile, index) = self.entry(wall.tile)?;
        let (material, faces) = (tile.whole_material()?, self.looks[usize::from(*index)]);
        let form = if tile.see_through { FORM_PANE } else { FORM_SLAB };
        let offset = fixed::length(wall.offset);
        for (side, cell) in wall.cells().into_iter().enumerate() {
            let slide = -wall.face.normal() * (offset - side as i32 * ONE);
            let (low, high) = (slide.max(IVec2::ZERO), (slide + ONE).min(IVec2::splat(ONE)));
            let ground = self.looks[usize::from(self.entry(wall.under[side])?.1)];
            let Look { floor_height, ceiling_height, floor_ceiling, .. } = ground;
            let mut look = Look {
                slide,
                form,
                floor_height,
                ceiling_height,
                floor_ceiling,
                style: faces.style | ground.style,
                ..faces
            };
            let mut material = material.boxed(low, high, (offset < ONE / 2) == (side == 0));
            if low.cmpeq(high).any() {
                (look.form, material) = (FORM_OPEN, Material::OPEN);
            }
            self.define_look(Some(wall.looks[side]), material, look)?;
            self.grid.put(cell, wall.looks[side]);
        }
        Ok(())
    }

    /// Lets time pass: doors and pushwalls move, and sprites animate.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        self.time += within("the time step", seconds, 0.0..=1e9)?;
        let moving = self.movers.doors.iter().filter(|(_, door)| door.openness != door.target);
        for (cell, door) in moving.map(|(&cell, &door)| (cell, door)).collect::<Vec<_>>() {
            let way = DOOR_SPEED * seconds;
            self.place_door(cell.into(), door.target.clamp(door.openness - way, door.openness + way), door.target)?;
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
            }
        }
        movers
            .pushwalls
            .iter()
            .try_for_each(|wall| self.launch(wall.cell, wall.face, wall.offset, wall.left, wall.under[0]).map(drop))
    }
}
