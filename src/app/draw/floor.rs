//! One floor of a world, seen from above.

use anyhow::Result;
use glam::IVec2;

use super::canvas::{Colour, blend};
use crate::{FloorCell, Grid, Placement, Shape, Sprite, SpriteId, Terrain, Tile, World};

pub const OUTSIDE: Colour = [16, 16, 22, 255];
pub const FLOOR: Colour = [38, 40, 50, 255];
/// The floor of a further floor, which must stand out from what shows below.
const SLAB: Colour = [64, 68, 84, 255];
const WALL: Colour = [140, 143, 155, 255];
const BREAKABLE: Colour = [165, 130, 120, 255];
const GLASS: Colour = [90, 150, 190, 255];
const DOOR: Colour = [190, 130, 60, 255];
const LIFT: Colour = [150, 140, 60, 255];
const WATER: Colour = [36, 62, 96, 255];
const FURNITURE: Colour = [84, 74, 66, 255];
/// Laid over floor 0 where it shows through a further floor.
pub const DEPTH: Colour = [16, 16, 22, 200];

#[derive(Clone, Copy)]
pub struct FloorView<'a> {
    pub world: &'a World,
    pub number: usize,
    pub grid: &'a Grid,
}

impl<'a> FloorView<'a> {
    pub fn new(world: &'a World, number: usize) -> Result<Self> {
        Ok(Self { world, number, grid: world.floor_grid(number)? })
    }

    pub fn tile(&self, cell: IVec2) -> &'a Tile {
        self.world.tile_at(FloorCell::new(cell, self.number))
    }

    /// The sprites on it that are things, and not marks on a wall or floor.
    pub fn things(self) -> impl Iterator<Item = (SpriteId, &'a Sprite)> {
        self.world.sprites().filter(move |(_, sprite)| {
            let is_mark = matches!(sprite.placement, Placement::Wall | Placement::Floor);
            !is_mark && self.world.floor_at(sprite.position.extend(sprite.bottom)) == self.number
        })
    }

    pub fn colour(&self, cell: IVec2) -> Colour {
        let Self { world, grid, .. } = *self;
        let place = FloorCell::new(cell, self.number);
        let tile = self.tile(cell);
        let is_bare = tile.shape == Shape::Open && tile.boxes.is_empty();
        match tile.shape {
            _ if !world.contains(cell) => OUTSIDE,
            _ if self.number > 0 && (world.holds(place).is_none() || is_bare && !tile.slab) => {
                blend(Self { number: 0, grid: world.grid(), world }.colour(cell), DEPTH)
            }
            Shape::Open if tile.lift.is_some() => LIFT,
            Shape::Open if tile.wade > 0.0 => WATER,
            Shape::Open if is_bare && self.number > 0 => SLAB,
            Shape::Open if is_bare => {
                let lift = (tile.floor_height / world.atmosphere().eye_height.max(0.5) * 30.0).clamp(-14.0, 50.0) as i8;
                FLOOR.map(|part| if part == 255 { part } else { part.saturating_add_signed(lift) })
            }
            Shape::Open if !grid.material(cell).is_solid() => FURNITURE,
            Shape::Door(_) => {
                blend(DOOR, [FLOOR[0], FLOOR[1], FLOOR[2], (world.door(place).unwrap_or(0.0) * 200.0) as u8])
            }
            _ if tile.see_through => GLASS,
            _ if grid.material(cell).resistance().is_finite() => BREAKABLE,
            _ => WALL,
        }
    }
}
