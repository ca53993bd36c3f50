//! A world's tiles and cells.

use std::sync::Arc;

use glam::IVec2;

use super::map::{Changed, FloorCell};
use super::settings::Atmosphere;
use super::state::World;
use crate::art::texture::Texture;
use crate::error::Result;
use crate::grid::{Terrain, all_cells};
use crate::solids::content::{Holding, Motion};
use crate::solids::records::BOX;
use crate::tile::{Shape, Tile, TileId};

impl World {
    /// A map of [`TileId::EMPTY`], in plain grey.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        let mut world = Self::on(width, height, Arc::default(), Atmosphere::default())?;
        world.add_texture(Texture::colour([150, 150, 150, 255]))?;
        world.define_tile(Tile::default()).map(|_| world)
    }

    /// An empty map of another size and one floor, with this world's textures, tiles and atmosphere under the same
    /// ids. The textures are shared, so thousands of such worlds cost little more than their cells.
    pub fn blank(&self, width: u32, height: u32) -> Result<Self> {
        let mut world = Self::on(width, height, self.atlas.clone(), *self.atmosphere())?;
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
        let is_in_use = self.map.replace_tile(id, tile)?;
        self.paint_tile(id)?;
        if is_in_use {
            self.stop_stranded_movers()?;
            self.follow_map(Changed::Anywhere);
        }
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
        self.pictures.paint(id, self.map.rules(), &self.atlas, self.time())
    }

    /// A kind of tile of this world.
    pub fn tile(&self, id: TileId) -> Option<&Tile> {
        self.map.tiles().get(id.index())
    }

    /// Every kind of tile.
    pub fn tiles(&self) -> impl Iterator<Item = (TileId, &Tile)> {
        self.map.tiles().iter().enumerate().map(|(index, tile)| (TileId(index as u16), tile))
    }

    /// The tile in a cell; [`TileId::EMPTY`] outside the map, and where a further floor has nothing.
    #[inline]
    pub fn cell(&self, cell: impl Into<FloorCell>) -> TileId {
        self.holds(cell).unwrap_or_default()
    }

    /// The tile in a cell, or `None` where a further floor has nothing.
    #[inline]
    pub fn holds(&self, cell: impl Into<FloorCell>) -> Option<TileId> {
        self.map.holding(cell.into()).map(|holding| holding.tile)
    }

    /// The description of [the tile in a cell](Self::cell).
    pub fn tile_at(&self, cell: impl Into<FloorCell>) -> &Tile {
        self.map.rules().tile(self.cell(cell))
    }

    /// Puts a tile in a cell, in place of any door, lift or moving wall there.
    pub fn set_cell(&mut self, cell: impl Into<FloorCell>, tile: TileId) -> Result<()> {
        self.map.tile(tile)?;
        self.replace_cell(cell.into(), Some(tile))
    }

    /// Leaves nothing at all in a cell of a further floor. On floor 0 it leaves the empty tile.
    pub fn clear_cell(&mut self, cell: impl Into<FloorCell>) -> Result<()> {
        let cell = cell.into();
        self.replace_cell(cell, (cell.floor == 0).then_some(TileId::EMPTY))
    }

    fn replace_cell(&mut self, cell: FloorCell, tile: Option<TileId>) -> Result<()> {
        self.map.check_cell(cell)?;
        self.remove_mover(cell)?;
        self.hold(cell, tile.map(Holding::at_rest))
    }

    pub(super) fn put(&mut self, cell: FloorCell, tile: TileId, motion: Motion) -> Result<()> {
        self.hold(cell, Some(Holding { tile, motion }))
    }

    fn hold(&mut self, FloorCell { cell, floor }: FloorCell, holding: Option<Holding>) -> Result<()> {
        self.map
            .put(cell, floor, holding)
            .map(|changed| changed.into_iter().for_each(|changed| self.follow_map(changed)))
    }

    pub(super) fn follow_map(&mut self, changed: Changed) {
        self.sprites.follow(&self.map, changed);
    }

    /// Sets every cell of floor 0, row by row; much faster than [`Self::set_cell`] on each.
    pub fn fill(&mut self, mut tile: impl FnMut(IVec2) -> TileId) -> Result<()> {
        self.fill_floor(0, |cell| Some(tile(cell)))
    }

    /// [`Self::fill`] for any floor. `None` is as [`Self::clear_cell`].
    pub fn fill_floor(&mut self, floor: usize, mut tile: impl FnMut(IVec2) -> Option<TileId>) -> Result<()> {
        self.try_fill(floor, |_, cell| Ok(tile(cell)))
    }

    /// [`Self::fill_floor`] for a reader, which may fail, and may add tiles and textures as it meets them.
    pub fn try_fill(
        &mut self,
        floor: usize,
        mut tile: impl FnMut(&mut Self, IVec2) -> Result<Option<TileId>>,
    ) -> Result<()> {
        self.map.check_floor(floor)?;
        self.stop_movers(|_, cell| cell.floor == floor)?;
        let filled = all_cells(self.size()).try_for_each(|cell| {
            let id = tile(self, cell)?;
            id.map(|id| self.map.tile(id)).transpose()?;
            self.map.load(cell, floor, id)
        });
        self.map.finish_loading();
        self.follow_map(Changed::Anywhere);
        filled
    }

    /// Forgets the mover in a cell. The caller then puts a tile there.
    fn remove_mover(&mut self, cell: FloorCell) -> Result<()> {
        self.movers.doors.remove(&cell);
        self.movers.lifts.remove(&cell);
        let Some(wall) = self.movers.pushwalls.remove(cell) else { return Ok(()) };
        wall.cells().into_iter().zip(wall.under).try_for_each(|(cell, under)| self.put(cell, under, Motion::AtRest))
    }

    /// Shuts some doors, and sets some lifts and moving walls down.
    fn stop_movers(&mut self, is_chosen: impl Fn(&Self, FloorCell) -> bool) -> Result<()> {
        let chosen = Vec::from_iter(self.movers.cells().filter(|&cell| is_chosen(self, cell)));
        chosen.into_iter().try_for_each(|cell| self.set_cell(cell, self.cell(cell)))
    }

    /// Stops the movers that a change to their tiles has left unable to move.
    fn stop_stranded_movers(&mut self) -> Result<()> {
        self.stop_movers(|world, cell| match world.movers.pushwalls.at(cell) {
            Some(wall) => !wall.can_move(world.map.tiles()),
            None if world.movers.lifts.contains_key(&cell) => !world.is_on_its_way(cell),
            None => !matches!(world.tile_at(cell).shape, Shape::Door(_)),
        })
    }

    /// Applies a blast on floor 0: each cell becomes what its tile [leaves](Tile::leaves).
    pub fn destroy(&mut self, cells: &[IVec2]) -> Result<()> {
        self.destroy_on(0, cells)
    }

    /// [`Self::destroy`] on any floor. Sprites that stood on a slab or a box that is gone fall to what is beneath.
    pub fn destroy_on(&mut self, floor: usize, cells: &[IVec2]) -> Result<()> {
        let cells = Vec::from_iter(cells.iter().map(|&cell| FloorCell { cell, floor }));
        self.map.check_floor(floor)?;
        cells.iter().try_for_each(|&cell| self.map.check_cell(cell))?;
        let remains = Vec::from_iter(cells.iter().map(|&cell| {
            let tile = self.map.rules().tile(self.holds(cell)?);
            (floor == 0 || tile.leaves != TileId::EMPTY || tile.leaves_slab).then_some(tile.leaves)
        }));
        cells.into_iter().zip(remains).try_for_each(|(cell, tile)| {
            let riders = self.riders(cell, |solid| floor > 0 || solid.has(BOX));
            self.replace_cell(cell, tile)?;
            riders.into_iter().try_for_each(|(id, height)| self.drop_sprite(id, height))
        })
    }
}
