//! Looks for maps that have no art of their own.

use gridcast_core::{Result, Shape, TextureId, Tile, TileId, World};

use super::reading::Reading;

const WALLS: [&str; 9] = ["stone", "brick", "mossy", "planks", "metal", "marble", "banner", "plaster", "cracked"];
const HAZE: [u8; 3] = [176, 196, 216];

/// The built-in texture for walls of a number; 1 is stone.
pub fn numbered_wall(number: i64) -> &'static str {
    WALLS[(number.rem_euclid(WALLS.len() as i64) as usize + WALLS.len() - 1) % WALLS.len()]
}

pub fn indoors(world: &mut World, reading: &mut Reading) -> Result<()> {
    let (floor, ceiling) = (reading.builtin(world, "flagstones")?, reading.builtin(world, "beams")?);
    world.edit_tile(TileId::EMPTY, |tile| *tile = Tile::open(floor, Some(ceiling)))
}

pub fn outdoors(world: &mut World, reading: &mut Reading, floor: &str) -> Result<()> {
    let (floor, sky) = (reading.builtin(world, floor)?, reading.builtin(world, "day")?);
    world.edit_tile(TileId::EMPTY, |tile| *tile = Tile::open(floor, None))?;
    world.edit_atmosphere(|air| (air.sky, air.fog, air.fog_distance) = (Some(sky), HAZE, 64.0))
}

/// A named copy of the empty tile, for a reader to change.
pub fn ground(world: &World, name: &str) -> Tile {
    let mut tile = world.tile(TileId::EMPTY).cloned().unwrap_or_default();
    name.clone_into(&mut tile.name);
    tile
}

/// Adds a copy of the empty tile with another floor.
pub fn add_floor(world: &mut World, name: &str, texture: TextureId) -> Result<TileId> {
    let mut tile = ground(world, name);
    tile.floor = texture;
    world.add_tile(tile)
}

/// Adds a block that stands on the empty tile's floor.
pub fn wall(world: &World, name: &str, texture: TextureId) -> Tile {
    ground(world, name).with_shape(Shape::Block, texture)
}

pub fn add_wall(world: &mut World, name: &str, texture: TextureId) -> Result<TileId> {
    world.add_tile(wall(world, name, texture))
}
