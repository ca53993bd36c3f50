//! Fills a world's cells quickly.

use std::collections::HashMap;

use glam::{DVec2, IVec2};
use gridcast_core::support::check_size;
use gridcast_core::{Axis, FloorCell, Result, Shape, Terrain, Tile, TileId, World};

pub fn new_world(width: usize, height: usize) -> Result<World> {
    let size = check_size(width as u64, height as u64)?;
    World::new(size.x, size.y)
}

/// Has `fill` write each row, top first, over a row of [`TileId::EMPTY`].
pub fn fill_rows(
    world: &mut World,
    mut fill: impl FnMut(&mut World, usize, &mut [TileId]) -> Result<()>,
) -> Result<()> {
    let mut row = vec![TileId::EMPTY; world.size().x as usize];
    world.try_fill(0, |world, cell| {
        if cell.x == 0 {
            row.fill(TileId::EMPTY);
            fill(world, cell.y as usize, &mut row)?;
        }
        Ok(Some(row[cell.x as usize]))
    })
}

/// A map for the per-cell loops: small keys and a repeated key cost no hashing.
pub struct Lookup<T> {
    small: Vec<Option<T>>,
    large: HashMap<u64, T>,
    last: Option<(u64, T)>,
}

impl<T> Default for Lookup<T> {
    fn default() -> Self {
        Self { small: Vec::new(), large: HashMap::new(), last: None }
    }
}

impl<T: Copy> Lookup<T> {
    #[inline]
    pub fn get(&mut self, key: u64) -> Option<T> {
        if let Ok(key) = u16::try_from(key) {
            return *self.small.get(usize::from(key))?;
        }
        if self.last.is_none_or(|(last, _)| last != key) {
            self.last = Some((key, *self.large.get(&key)?));
        }
        self.last.map(|(_, value)| value)
    }

    pub fn insert(&mut self, key: u64, value: T) {
        if let Ok(key) = u16::try_from(key).map(usize::from) {
            self.small.resize(self.small.len().max(key + 1), None);
            self.small[key] = Some(value);
        } else {
            self.large.insert(key, value);
            self.last = None;
        }
    }

    #[inline]
    pub fn get_or_make(&mut self, key: u64, make: impl FnOnce() -> Result<T>) -> Result<T> {
        match self.get(key) {
            Some(value) => Ok(value),
            None => make().inspect(|&value| self.insert(key, value)),
        }
    }
}

/// The way that a door or thin wall must run to join the solid neighbours of its cell.
pub fn fitting_axis(world: &World, cell: FloorCell) -> Axis {
    let is_solid = |step: &IVec2| world.tile_at(cell.beside(*step)).shape != Shape::Open;
    let support = |step: IVec2| [-step, step].into_iter().filter(is_solid).count();
    if support(IVec2::Y) > support(IVec2::X) { Axis::NorthSouth } else { Axis::EastWest }
}

pub fn turn(tile: &mut Tile, to: Axis) {
    if let Shape::Door(axis) | Shape::Thin(axis) = &mut tile.shape {
        *axis = to;
    }
}

/// Turns doors and thin walls that were placed without an axis to join their solid neighbours.
/// The tiles in `loose` run east-west.
pub fn turn_to_fit(world: &mut World, loose: &[TileId]) -> Result<()> {
    if loose.is_empty() {
        return Ok(());
    }
    let mut is_loose = vec![false; world.tiles().count()];
    loose.iter().for_each(|tile| is_loose[tile.index()] = true);
    let mut turned = Lookup::default();
    let mut fit = |world: &mut World, cell: FloorCell| {
        let Some(id) = world.holds(cell) else { return Ok(None) };
        if !is_loose[id.index()] || fitting_axis(world, cell) == Axis::EastWest {
            return Ok(Some(id));
        }
        let made = turned.get_or_make(id.index() as u64, || {
            let mut tile = world.tile_at(cell).clone();
            turn(&mut tile, Axis::NorthSouth);
            world.add_tile(tile)
        });
        made.map(Some)
    };
    (0..world.floors().len())
        .try_for_each(|floor| world.try_fill(floor, |world, cell| fit(world, FloorCell { cell, floor })))
}

/// Where a sprite stands unless it says otherwise: on its floor, a box there, or a wall that has a roof.
pub fn standing_height(world: &World, floor: usize, position: DVec2) -> f64 {
    let tile = world.tile_at(FloorCell::new(position.floor().as_ivec2(), floor));
    let is_platform = tile.shape == Shape::Block && !tile.see_through && tile.roof.is_some();
    let own = if is_platform { tile.roof_height.unwrap_or(tile.ceiling_height) } else { tile.floor_height };
    let is_level = tile.boxes.is_empty() && [tile.floor_slope, tile.roof_slope, tile.ceiling_slope] == [DVec2::ZERO; 3];
    // A level height is given as it was typed, and not as the solids have rounded it.
    world.floor_height_on(floor, position).filter(|_| !is_level).unwrap_or(world.floors()[floor] + own)
}
