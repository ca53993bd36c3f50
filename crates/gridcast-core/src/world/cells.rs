//! A world's tiles and cells.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::map::{Changed, Map};
use super::settings::Atmosphere;
use super::state::World;
use crate::art::texture::Texture;
use crate::error::Result;
use crate::grid::{Terrain, all_cells, check_inside};
use crate::solids::compile::Motion;
use crate::solids::outline::{HAIR, in_cells};
use crate::solids::records::{WALKABLE, WALL};
use crate::tile::{Shape, Tile, TileId};

impl World {
    /// A map of [`TileId::EMPTY`], in plain grey.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        let mut world = Self::on(Map::new(width, height)?, Arc::default(), Atmosphere::default());
        world.add_texture(Texture::colour([150, 150, 150, 255]))?;
        world.define_tile(Tile::default()).map(|_| world)
    }

    /// An empty map of another size, with this world's textures, tiles and atmosphere under the same
    /// ids. The textures are shared, so thousands of such worlds cost little more than their cells.
    pub fn blank(&self, width: u32, height: u32) -> Result<Self> {
        let mut world = Self::on(Map::new(width, height)?, self.atlas.clone(), *self.atmosphere());
        self.map.tiles().iter().try_for_each(|tile| world.define_tile(tile.clone()).map(drop)).map(|()| world)
    }

    /// Adds a kind of tile.
    pub fn add_tile(&mut self, tile: Tile) -> Result<TileId> {
        if tile.leaves.index() != self.map.tiles().len() {
            self.map.tile(tile.leaves)?;
        }
        self.check_tile(&tile)?;
        self.define_tile(tile)
    }

    /// Changes a kind of tile everywhere. If the result is invalid, the tile stays as it was.
    /// A change of shape or height, or to or from unbreakable, visits the whole map.
    pub fn edit_tile(&mut self, id: TileId, edit: impl FnOnce(&mut Tile)) -> Result<()> {
        let mut tile = self.map.tile(id)?.clone();
        edit(&mut tile);
        self.map.tile(tile.leaves)?;
        self.check_tile(&tile)?;
        self.map.replace_tile(id, tile)?;
        self.paint_tile(id)?;
        self.stop_stranded_movers()?;
        self.follow_map(Changed::Anywhere);
        Ok(())
    }

    fn check_tile(&self, tile: &Tile) -> Result<()> {
        tile.check()?;
        tile.textures().try_for_each(|texture| self.atlas.get(texture).map(drop))
    }

    fn define_tile(&mut self, tile: Tile) -> Result<TileId> {
        let id = self.map.add_tile(tile)?;
        self.paint_tile(id).map(|()| id)
    }

    pub(super) fn paint_tile(&mut self, id: TileId) -> Result<()> {
        self.pictures.paint(id, self.map.tile(id)?, &self.atlas, self.time())
    }

    /// A kind of tile of this world.
    pub fn tile(&self, id: TileId) -> Option<&Tile> {
        self.map.tiles().get(id.index())
    }

    /// Every kind of tile.
    pub fn tiles(&self) -> impl Iterator<Item = (TileId, &Tile)> {
        self.map.tiles().iter().enumerate().map(|(index, tile)| (TileId(index as u16), tile))
    }

    /// The tile in a cell; [`TileId::EMPTY`] outside the map.
    pub fn cell(&self, cell: impl Into<IVec2>) -> TileId {
        self.map.content(cell.into()).tile
    }

    /// The description of the tile in a cell.
    pub fn tile_at(&self, cell: impl Into<IVec2>) -> &Tile {
        &self.map.tiles()[self.cell(cell).index()]
    }

    /// The height of the floor at a point. On a wall or wedge that has a `roof`, that is its top.
    pub fn floor_height(&self, position: impl Into<DVec2>) -> f64 {
        in_cells(self.ground(position.into()))
    }

    /// [`Self::floor_height`], Q16.
    pub(crate) fn ground(&self, position: DVec2) -> i32 {
        let cell = position.floor().as_ivec2();
        let solids = self.map.solids(cell);
        let first = &solids.all[0];
        let floor = if first.has(WALL) && !first.has(WALKABLE) { solids.stack.ground } else { first.top };
        let tops = solids.standing().iter().filter(|part| {
            let is_within = |hair: f64| part.whole_outline(cell).holds(position + DVec2::new(hair, hair / 2.0));
            part.has(WALKABLE) && is_within(HAIR) && is_within(-HAIR)
        });
        tops.map(|part| part.top).fold(floor, i32::max)
    }

    /// Puts a tile in a cell, in place of any door or moving wall there.
    pub fn set_cell(&mut self, cell: impl Into<IVec2>, tile: TileId) -> Result<()> {
        let cell = cell.into();
        check_inside(self, "cell", cell)?;
        self.map.tile(tile)?;
        self.remove_mover(cell)?;
        self.put(cell, tile, Motion::AtRest)
    }

    pub(super) fn put(&mut self, cell: IVec2, tile: TileId, motion: Motion) -> Result<()> {
        self.map.put(cell, tile, motion).map(|changed| changed.into_iter().for_each(|changed| self.follow_map(changed)))
    }

    fn follow_map(&mut self, changed: Changed) {
        self.sprites.follow(&self.map, changed);
    }

    /// Sets every cell, row by row; much faster than [`Self::set_cell`] on each.
    pub fn fill(&mut self, mut tile: impl FnMut(IVec2) -> TileId) -> Result<()> {
        self.try_fill(|_, cell| Ok(tile(cell)))
    }

    /// [`Self::fill`] for a reader, which may fail, and may add tiles and textures as it meets them.
    pub fn try_fill(&mut self, mut tile: impl FnMut(&mut Self, IVec2) -> Result<TileId>) -> Result<()> {
        self.remove_movers()?;
        let filled =
            all_cells(self.size()).try_for_each(|cell| tile(self, cell).and_then(|id| self.map.load(cell, id)));
        self.map.finish_loading();
        self.follow_map(Changed::Anywhere);
        filled
    }

    /// Forgets the mover in a cell. The caller then puts a tile there.
    fn remove_mover(&mut self, cell: IVec2) -> Result<()> {
        self.movers.doors.remove(&cell.to_array());
        let Some(wall) = self.movers.pushwalls.remove(cell) else { return Ok(()) };
        wall.cells().into_iter().zip(wall.under).try_for_each(|(cell, under)| self.put(cell, under, Motion::AtRest))
    }

    /// Shuts every door and sets every moving wall down.
    fn remove_movers(&mut self) -> Result<()> {
        self.movers.cells().into_iter().try_for_each(|cell| self.set_cell(cell, self.cell(cell)))
    }

    /// Stops the movers that a change to their tiles has left unable to move.
    fn stop_stranded_movers(&mut self) -> Result<()> {
        let is_stranded = |&cell: &IVec2| match self.movers.pushwalls.at(cell) {
            Some(wall) => !wall.can_move(self.map.tiles()),
            None => !matches!(self.tile_at(cell).shape, Shape::Door(_)),
        };
        let stranded = Vec::from_iter(self.movers.cells().into_iter().filter(is_stranded));
        stranded.into_iter().try_for_each(|cell| self.set_cell(cell, self.cell(cell)))
    }

    /// Applies a blast: each cell becomes what its tile [leaves](Tile::leaves).
    pub fn destroy(&mut self, cells: &[IVec2]) -> Result<()> {
        cells.iter().try_for_each(|&cell| check_inside(self, "cell", cell))?;
        let remains: Vec<TileId> = cells.iter().map(|&cell| self.tile_at(cell).leaves).collect();
        cells.iter().zip(remains).try_for_each(|(&cell, tile)| self.set_cell(cell, tile))
    }
}
