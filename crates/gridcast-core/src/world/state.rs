//! The world itself: its tables, and the cells that point into them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};

use super::atlas::Atlas;
use super::data::Annex;
use super::light::{Lamp, Light};
use super::light_room::LightRoom;
use super::look::{Course, FORM_PANE, FORM_WALL, Look, WALKABLE};
use super::movers::Movers;
use super::settings::{Atmosphere, MetricFrame};
use super::skyline::Skyline;
use super::slots::Slots;
use super::sprite_lists::Sprites;
use super::texture::{Texture, TextureId};
use super::tile::{Tile, TileId};
use crate::error::{Result, invalid, within};
use crate::grid::{Grid, Material, Terrain, all_cells, check_inside};
use crate::limits;
use crate::pose::Pose;
use crate::tracked::{Life, Tracked};

/// A level that can be drawn, queried and edited. Clones share their textures.
#[derive(Clone)]
pub struct World {
    pub(crate) grid: Grid,
    /// Parallel to the grid's materials: one for each tile, and one for each moving part.
    pub(crate) looks: Tracked<Look>,
    /// Each tile and the index of its look.
    pub(super) tiles: Vec<(Tile, u16)>,
    pub(super) free_looks: Vec<u16>,
    pub(crate) courses: Tracked<Course>,
    /// The first course of each tile that has had storeys. It has room for the most that a tile can have.
    pub(super) first_courses: BTreeMap<TileId, usize>,
    pub(super) animated_tiles: BTreeSet<TileId>,
    pub(crate) skyline: Skyline,
    /// Set for good by the first tile or sprite that needs the richer of the two builds of the kernels.
    pub(super) has_rich_things: bool,
    pub(super) annex: Annex,
    pub(crate) atlas: Arc<Atlas>,
    pub(crate) sprites: Sprites,
    pub(super) lights: Slots<Light, { limits::LIGHTS }>,
    pub(crate) lamps: Tracked<Lamp>,
    pub(super) light_room: LightRoom,
    pub(crate) life: Life,
    pub(crate) movers: Movers,
    pub(crate) has_panes: bool,
    atmosphere: Atmosphere,
    /// The colour that distance fades to.
    pub(crate) fog: [u8; 3],
    pub(crate) start: Option<Pose>,
    metric_frame: Option<MetricFrame>,
    pub(crate) time: f64,
}

impl World {
    /// A map of [`TileId::EMPTY`], in plain grey.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        let mut world = Self::on(Grid::new(width, height)?, Arc::default());
        world.add_texture(Texture::colour([150, 150, 150, 255]))?;
        world.add_tile(Tile::default())?;
        Ok(world)
    }

    /// An empty map of another size, with this world's textures, tiles and atmosphere under the same
    /// ids. The textures are shared, so thousands of such worlds cost little more than their cells.
    pub fn blank(&self, width: u32, height: u32) -> Result<Self> {
        let empty = Self::on(Grid::new(width, height)?, self.atlas.clone());
        let mut world = Self { atmosphere: self.atmosphere, fog: self.fog, ..empty };
        for (tile, _) in &self.tiles {
            world.define_tile(TileId(world.tiles.len() as u16), tile.clone())?;
        }
        Ok(world)
    }

    fn on(grid: Grid, atlas: Arc<Atlas>) -> Self {
        Self {
            grid,
            looks: Tracked::default(),
            tiles: Vec::new(),
            free_looks: Vec::new(),
            courses: Tracked::default(),
            first_courses: BTreeMap::new(),
            animated_tiles: BTreeSet::new(),
            skyline: Skyline::default(),
            has_rich_things: false,
            annex: Annex::default(),
            atlas,
            sprites: Sprites::default(),
            lights: Slots::default(),
            lamps: Tracked::default(),
            light_room: LightRoom::default(),
            life: Life::default(),
            movers: Movers::default(),
            has_panes: false,
            atmosphere: Atmosphere::default(),
            fog: Atmosphere::default().fog,
            start: None,
            metric_frame: None,
            time: 0.0,
        }
    }

    /// The materials, for batches of queries.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// A texture of this world.
    pub fn texture(&self, id: TextureId) -> Option<&Texture> {
        Some(&self.atlas.get(id).ok()?.0)
    }

    /// Adds a kind of tile.
    pub fn add_tile(&mut self, tile: Tile) -> Result<TileId> {
        let id = TileId((within("the number of tiles", self.tiles.len() + 1, 0..=limits::TILES)? - 1) as u16);
        if tile.leaves != id {
            self.entry(tile.leaves)?;
        }
        self.define_tile(id, tile).map(|()| id)
    }

    pub(super) fn entry(&self, id: TileId) -> Result<&(Tile, u16)> {
        self.tiles.get(id.index()).ok_or_else(|| invalid!("tile {} belongs to another world", id.0))
    }

    /// Writes a material and its look at `index`, or at a free one.
    pub(super) fn define_look(&mut self, index: Option<u16>, material: Material, look: Look) -> Result<u16> {
        let index = match index.or_else(|| self.free_looks.pop()) {
            Some(index) => index,
            None => (within("the number of tiles", self.looks.len() + 1, 0..=limits::TILES)? - 1) as u16,
        };
        self.grid.define(index, material);
        self.looks.put(index.into(), look);
        self.has_panes |= look.form == FORM_PANE;
        Ok(index)
    }

    /// A kind of tile of this world.
    pub fn tile(&self, id: TileId) -> Option<&Tile> {
        Some(&self.tiles.get(id.index())?.0)
    }

    /// Every kind of tile.
    pub fn tiles(&self) -> impl Iterator<Item = (TileId, &Tile)> {
        self.tiles.iter().enumerate().map(|(index, (tile, _))| (TileId(index as u16), tile))
    }

    pub(crate) fn look(&self, cell: IVec2) -> &Look {
        &self.looks[usize::from(self.grid.index(cell))]
    }

    /// The tile in a cell; [`TileId::EMPTY`] outside the map.
    pub fn cell(&self, cell: impl Into<IVec2>) -> TileId {
        TileId((self.look(cell.into()).id - 1) as u16)
    }

    /// The description of the tile in a cell.
    pub fn tile_at(&self, cell: impl Into<IVec2>) -> &Tile {
        &self.tiles[self.cell(cell).index()].0
    }

    /// The height of the floor at a point. On a wall that has a `roof`, that is its top.
    pub fn floor_height(&self, position: impl Into<DVec2>) -> f64 {
        let look = self.look(position.into().floor().as_ivec2());
        let is_platform = look.form == FORM_WALL && look.traits & WALKABLE != 0;
        f64::from(if is_platform { look.roof_height } else { look.floor_height }) / 65536.0
    }

    /// Puts a tile in a cell, in place of any door or moving wall there.
    pub fn set_cell(&mut self, cell: impl Into<IVec2>, tile: TileId) -> Result<()> {
        let cell = cell.into();
        check_inside(self, "cell", cell)?;
        let index = self.entry(tile)?.1;
        self.remove_mover(cell);
        if index == self.grid.index(cell) {
            return Ok(());
        }
        self.grid.put(cell, index);
        self.nudge_sprites(Some(cell))
    }

    /// Sets every cell, row by row; much faster than [`Self::set_cell`] on each.
    pub fn fill(&mut self, mut tile: impl FnMut(IVec2) -> TileId) -> Result<()> {
        self.try_fill(|_, cell| Ok(tile(cell)))
    }

    /// [`Self::fill`] for readers, which add tiles as they meet them.
    #[doc(hidden)]
    pub fn try_fill(&mut self, mut tile: impl FnMut(&mut Self, IVec2) -> Result<TileId>) -> Result<()> {
        self.remove_movers();
        all_cells(self.size()).try_for_each(|cell| {
            let tile = tile(self, cell)?;
            let index = self.entry(tile)?.1;
            if index != self.grid.index(cell) {
                self.grid.load(cell, index);
            }
            Ok(())
        })?;
        self.nudge_sprites(None)
    }

    /// Forgets the mover in a cell. The caller then puts a tile there.
    fn remove_mover(&mut self, cell: IVec2) {
        self.free_looks.extend(self.movers.doors.remove(&cell.to_array()).map(|door| door.look));
        if let Some(wall) = self.movers.pushwalls.remove(cell) {
            self.free_looks.extend(wall.looks);
            for (cell, under) in wall.cells().into_iter().zip(wall.under) {
                self.grid.put(cell, self.tiles[under.index()].1);
            }
        }
    }

    /// Shuts every door and sets every moving wall down.
    pub(super) fn remove_movers(&mut self) {
        let doors = self.movers.doors.keys().map(|&cell| IVec2::from(cell));
        for cell in doors.chain(self.movers.pushwalls.iter().map(|wall| wall.cell)).collect::<Vec<_>>() {
            let index = self.tiles[self.cell(cell).index()].1;
            self.remove_mover(cell);
            self.grid.put(cell, index);
        }
    }

    /// Applies a blast: each cell becomes what its tile [leaves](Tile::leaves).
    pub fn destroy(&mut self, cells: &[IVec2]) -> Result<()> {
        cells.iter().try_for_each(|&cell| check_inside(self, "cell", cell))?;
        let remains: Vec<TileId> = cells.iter().map(|&cell| self.tile_at(cell).leaves).collect();
        cells.iter().zip(remains).try_for_each(|(&cell, tile)| self.set_cell(cell, tile))
    }

    /// Ambient light, fog, sky and scale.
    pub fn atmosphere(&self) -> &Atmosphere {
        &self.atmosphere
    }

    /// Changes the atmosphere. If the result is invalid, it stays as it was.
    pub fn edit_atmosphere(&mut self, edit: impl FnOnce(&mut Atmosphere)) -> Result<()> {
        let mut atmosphere = self.atmosphere;
        edit(&mut atmosphere);
        atmosphere.check(&self.atlas)?;
        self.atmosphere = atmosphere;
        self.fog = atmosphere.fog_in_use(&self.atlas);
        Ok(())
    }

    /// Sets where a player begins.
    pub fn set_start(&mut self, start: Pose) -> Result<()> {
        start.check()?;
        self.start = Some(start);
        Ok(())
    }

    /// The frame in metres, for a map that came from a robot.
    pub fn metric_frame(&self) -> Option<MetricFrame> {
        self.metric_frame
    }

    /// Gives the map a frame in metres, or takes it away.
    pub fn set_metric_frame(&mut self, frame: Option<MetricFrame>) {
        self.metric_frame = frame;
    }

    /// The seconds that [`Self::advance`] has added up; it drives animation.
    pub fn time(&self) -> f64 {
        self.time
    }
}

#[doc(hidden)]
impl World {
    /// A number that no other world has, not even a clone.
    pub fn identity(&self) -> u64 {
        self.lamps.journal().cursor().table
    }

    /// Grows with every change to a table that the kernels read.
    pub fn revision(&self) -> u64 {
        let Sprites { billboards, links, heads, .. } = &self.sprites;
        let grid =
            [self.grid.cells.journal(), self.grid.matters.journal(), self.looks.journal(), self.courses.journal()];
        let things = [billboards.journal(), links.journal(), heads.journal(), self.lamps.journal()];
        grid.iter().chain(&things).map(|journal| journal.cursor().edits).sum::<u64>() + self.atlas.revision
    }

    /// Shares the textures with any living world that has the same ones and has also called this.
    pub fn share_textures(&mut self) {
        Atlas::share(&mut self.atlas);
    }

    pub fn require_metric_frame(&self) -> Result<MetricFrame> {
        self.metric_frame.ok_or_else(|| invalid!("metres need a map with a resolution, such as a ROS map"))
    }

    pub fn set_time(&mut self, seconds: f64) -> Result<()> {
        self.time = within("the time", seconds, 0.0..=1e18)?;
        self.animate_tiles()
    }

    pub fn looks(&self) -> &Tracked<Look> {
        &self.looks
    }

    pub fn courses(&self) -> &Tracked<Course> {
        &self.courses
    }

    /// Whether it needs the richer of the two builds of the kernels.
    pub fn is_rich(&self) -> bool {
        self.has_rich_things || self.atmosphere.smooth || self.skyline.highest().is_some()
    }

    /// Whether walls round open ground rise to that ground's ceiling height, as in a roofed level with a courtyard.
    pub fn has_courtyards(&self) -> bool {
        !self.looks[0].is_under_sky()
    }

    /// Whether one pane or sprite can give a column more than one layer.
    pub fn repeats_layers(&self) -> bool {
        self.skyline.can_part_rays() || self.sprites.has_lying
    }

    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    pub fn sprite_lists(&self) -> &Sprites {
        &self.sprites
    }

    pub fn lamps(&self) -> &Tracked<Lamp> {
        &self.lamps
    }

    pub fn movers(&self) -> &Movers {
        &self.movers
    }

    pub fn has_panes(&self) -> bool {
        self.has_panes
    }

    pub fn given_start(&self) -> Option<Pose> {
        self.start
    }
}

impl Terrain for World {
    #[inline(always)]
    fn size(&self) -> UVec2 {
        self.grid.size()
    }

    #[inline(always)]
    fn material(&self, cell: IVec2) -> Material {
        self.grid.material(cell)
    }

    #[inline(always)]
    fn as_grid(&self) -> Option<&Grid> {
        Some(&self.grid)
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("World").field("size", &self.size()).finish_non_exhaustive()
    }
}
