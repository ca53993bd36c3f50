//! One world: making, saving, reading and editing it.

use std::path::PathBuf;
use std::sync::Arc;

use gridcast::app::draw::canvas::Canvas;
use gridcast::app::draw::floor::FloorView;
use gridcast::app::draw::overview::{Marks, overview};
use gridcast::formats::{self, Options, fields::inherited_from};
use gridcast::glam::{IVec2, UVec2};
use gridcast::{
    Error, FloorCell, Handle, Light, LightId, MetricFrame, Object, Pose, Sprite, SpriteId, Terrain, Texture, TextureId,
    TileId,
};
use gridcast_core::support::{all_cells, check_size, finite, invalid, within, write_png};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::arrays::{Array, Input, input, output};
use crate::errors::Result;
use crate::fields::Fields;
use crate::names::{FACES, choose};
use crate::properties::{make_properties, show_properties};

type Dict<'py> = Bound<'py, PyDict>;

/// From its x, y and floor.
#[derive(FromPyObject)]
pub struct Cell(#[pyo3(from_py_with = floor_cell)] FloorCell);

fn floor_cell(parts: &Bound<'_, PyAny>) -> PyResult<FloorCell> {
    parts.extract().map(|(x, y, floor)| FloorCell::new(IVec2::new(x, y), floor))
}

#[pyclass(module = "gridcast._native")]
pub struct World(pub Arc<gridcast::World>);

impl From<gridcast::World> for World {
    fn from(world: gridcast::World) -> Self {
        Self(Arc::new(world))
    }
}

impl World {
    pub fn edit(&mut self) -> &mut gridcast::World {
        Arc::make_mut(&mut self.0)
    }
}

/// The width and height of an array whose first two axes are y and x.
fn size_of<T: numpy::Element + bytemuck::Pod>(array: &Input<'_, T>) -> Result<UVec2> {
    let [height, width, ..] = *array.shape() else { return Err(invalid!("an array lacks an axis").into()) };
    Ok(check_size(width as u64, height as u64)?)
}

/// A copy of the tile, sprite or light that an id has `found`, with some fields changed.
fn with_fields<T: Fields>(kind: &str, id: u32, found: Option<&T>, fields: &Dict<'_>) -> Result<T> {
    found.ok_or_else(|| Error::missing(kind, id))?.clone().with(fields)
}

fn picture<'py>(py: Python<'py>, size: UVec2, rgba: &[u8]) -> Result<Array<'py, u8>> {
    Ok(PyArray1::from_slice(py, rgba).reshape(vec![size.y as usize, size.x as usize, 4])?)
}

#[pyfunction]
pub fn builtin_textures() -> Vec<&'static str> {
    Texture::builtin_names().collect()
}

#[derive(FromPyObject)]
pub enum TextureSource<'py> {
    Builtin(String),
    Pixels(Array<'py, u8>),
    File(PathBuf),
}

impl TextureSource<'_> {
    pub fn load(self, sheet: Option<(u32, u32)>) -> Result<Texture> {
        let texture = match self {
            Self::Builtin(name) => Texture::builtin(&name)?,
            Self::File(path) => formats::load_texture(path)?,
            Self::Pixels(pixels) => {
                let pixels = input(&pixels)?;
                let size = size_of(&pixels)?;
                Texture::from_rgba(size.x, size.y, pixels.rows()?.to_vec())?
            }
        };
        Ok(sheet.map_or(Ok(texture.clone()), |(frames, directions)| texture.with_sheet(frames, directions))?)
    }
}

#[pymethods]
impl World {
    #[staticmethod]
    fn load(
        py: Python<'_>,
        path: PathBuf,
        walls: Option<String>,
        level: Option<String>,
        empty_tiles: Vec<u32>,
        wall_symbols: Option<String>,
        unknown_solid: bool,
    ) -> Result<(Self, Vec<String>)> {
        let mut options = Options::default();
        options.walls = walls;
        options.level = level;
        options.empty_tiles = empty_tiles;
        options.wall_symbols = wall_symbols;
        options.unknown_is_solid = unknown_solid;
        let loaded = py.detach(|| options.load(&path))?;
        let named = |warning: &String| formats::printable(&format!("{}: {warning}", path.display()));
        Ok((loaded.world.into(), loaded.warnings.iter().map(named).collect()))
    }

    #[staticmethod]
    fn builtin() -> Result<Self> {
        Ok(gridcast::builtin_level()?.into())
    }

    #[staticmethod]
    fn from_walls(walls: &Array<'_, u8>) -> Result<Self> {
        let walls = input(walls)?;
        let size = size_of(&walls)?;
        let mut walls = walls.rows::<u8>()?.iter();
        Ok(formats::from_walls(size.x, size.y, |_| walls.next().is_some_and(|&wall| wall != 0))?.into())
    }

    /// A world with this one's art, and these tiles in its cells.
    fn with_cells(&self, tiles: &Array<'_, u16>) -> Result<Self> {
        let tiles = input(tiles)?;
        let size = size_of(&tiles)?;
        let mut tiles = tiles.rows::<u16>()?.iter();
        let mut world = self.0.blank(size.x, size.y)?;
        world.fill(|_| tiles.next().map_or(TileId::EMPTY, |&tile| TileId::from_index(tile)))?;
        Ok(world.into())
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> Result<Self> {
        Ok(py.detach(|| formats::from_bytes(bytes))?.into())
    }

    fn to_bytes<'py>(slf: PyRef<'py, Self>, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        let world = snapshot(slf);
        Ok(PyBytes::new(py, &py.detach(|| formats::to_bytes(&world))?))
    }

    fn save(slf: PyRef<'_, Self>, py: Python<'_>, path: PathBuf) -> Result {
        let world = snapshot(slf);
        Ok(py.detach(|| formats::save(&world, path))?)
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn size(&self) -> (u32, u32) {
        self.0.size().into()
    }

    fn start(&self) -> Option<(f64, f64, f64)> {
        self.0.start().map(|start| (start.position.x, start.position.y, start.yaw))
    }

    fn set_start(&mut self, pose: [f64; 3]) -> Result {
        Ok(self.edit().set_start(Pose::new(pose[0], pose[1], pose[2]))?)
    }

    fn start_height(&self) -> Option<f64> {
        self.0.start_height()
    }

    fn set_start_height(&mut self, height: Option<f64>) -> Result {
        Ok(self.edit().set_start_height(height)?)
    }

    fn floors(&self) -> Vec<f64> {
        self.0.floors().to_vec()
    }

    fn add_floor(&mut self, height: f64) -> Result<usize> {
        Ok(self.edit().add_floor(height)?)
    }

    fn move_floor(&mut self, floor: usize, height: f64) -> Result {
        Ok(self.edit().move_floor(floor, height)?)
    }

    fn floor_at(&self, point: [f64; 3]) -> usize {
        self.0.floor_at(point)
    }

    fn floor_height(&self, position: [f64; 2], floor: usize) -> Option<f64> {
        self.0.floor_height_on(floor, position)
    }

    fn frame(&self) -> Option<(f64, (f64, f64, f64))> {
        self.0.metric_frame().map(|frame| (frame.resolution(), frame.origin().into()))
    }

    fn set_frame(&mut self, resolution: f64, origin: [f64; 3]) -> Result {
        self.edit().set_metric_frame(Some(MetricFrame::new(resolution, origin)?));
        Ok(())
    }

    /// Turns poses into metres, or back, in place.
    fn convert(&self, poses: &Array<'_, f64>, count: usize, to_metres: bool) -> Result {
        let frame = self.0.require_metric_frame()?;
        let rows = self.0.size().y;
        for given in output(poses)?.rows::<[f64; 3]>(count)? {
            let pose = frame.pose(*given, rows);
            let metres = frame.metres(Pose::new(given[0], given[1], given[2]), rows);
            *given = if to_metres { metres } else { pose.position.extend(pose.yaw).into() };
        }
        Ok(())
    }

    fn cells<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u16>> {
        PyArray1::from_iter(py, all_cells(self.0.size()).map(|cell| self.0.cell(cell).index() as u16))
    }

    /// Where the floor has nothing, -1.
    fn cells_on<'py>(&self, py: Python<'py>, floor: usize) -> Bound<'py, PyArray1<i32>> {
        let id = |cell| self.0.holds(FloorCell { cell, floor }).map_or(-1, |tile| tile.index() as i32);
        PyArray1::from_iter(py, all_cells(self.0.size()).map(id))
    }

    fn solid<'py>(&self, py: Python<'py>, floor: usize) -> Result<Bound<'py, PyArray1<bool>>> {
        let grid = self.0.floor_grid(floor)?;
        Ok(PyArray1::from_iter(py, all_cells(grid.size()).map(|cell| grid.material(cell).is_solid())))
    }

    fn set_cells(&mut self, cells: &Array<'_, f64>, tiles: &Array<'_, u16>, floor: usize) -> Result {
        let cells = input(cells)?.cells("cells", &self.0)?;
        let world = self.edit();
        let tiles = input(tiles)?;
        let mut edits = cells.into_iter().zip(tiles.rows::<u16>()?);
        Ok(edits.try_for_each(|(cell, &tile)| world.set_cell(FloorCell { cell, floor }, TileId::from_index(tile)))?)
    }

    fn clear_cells(&mut self, cells: &Array<'_, f64>, floor: usize) -> Result {
        let cells = input(cells)?.cells("cells", &self.0)?;
        Ok(cells.into_iter().try_for_each(|cell| self.edit().clear_cell(FloorCell { cell, floor }))?)
    }

    fn destroy(&mut self, cells: &Array<'_, f64>, floor: usize) -> Result {
        let cells = input(cells)?.cells("cells", &self.0)?;
        Ok(self.edit().destroy_on(floor, &cells)?)
    }

    fn add_texture(&mut self, source: TextureSource<'_>, sheet: Option<(u32, u32)>) -> Result<usize> {
        let texture = source.load(sheet)?;
        let id = self.edit().add_texture(texture)?;
        self.edit().share_textures();
        Ok(id.index())
    }

    fn replace_texture(&mut self, id: u16, source: TextureSource<'_>, sheet: Option<(u32, u32)>) -> Result {
        let texture = source.load(sheet)?;
        Ok(self.edit().replace_texture(TextureId::from_index(id), texture)?)
    }

    fn remove_texture(&mut self, id: u16) -> Result {
        Ok(self.edit().remove_texture(TextureId::from_index(id)).map(drop)?)
    }

    fn texture<'py>(&self, py: Python<'py>, id: u16) -> Result<Array<'py, u8>> {
        let texture = self.0.texture(TextureId::from_index(id)).ok_or_else(|| Error::missing("texture", id.into()))?;
        picture(py, texture.extent(), texture.rgba())
    }

    fn tile_count(&self) -> usize {
        self.0.tiles().count()
    }

    fn tiles<'py>(&self, py: Python<'py>) -> Result<Vec<Dict<'py>>> {
        self.0.tiles().map(|(_, tile)| tile.to_dict(py)).collect()
    }

    fn add_tile(&mut self, fields: &Dict<'_>) -> Result<usize> {
        let tile = self.0.tile(TileId::EMPTY).map(inherited_from).unwrap_or_default().with(fields)?;
        Ok(self.edit().add_tile(tile)?.index())
    }

    fn edit_tile(&mut self, id: u16, fields: &Dict<'_>) -> Result {
        let edited = with_fields("tile", id.into(), self.0.tile(TileId::from_index(id)), fields)?;
        Ok(self.edit().edit_tile(TileId::from_index(id), |tile| *tile = edited)?)
    }

    fn sprites<'py>(&self, py: Python<'py>) -> Result<Vec<(u32, Dict<'py>)>> {
        self.0.sprites().map(|(id, sprite)| Ok((id.index(), sprite.to_dict(py)?))).collect()
    }

    fn add_sprite(&mut self, fields: &Dict<'_>) -> Result<u32> {
        let sprite = Sprite::new(TextureId::GREY, [0.0; 2]).with(fields)?;
        Ok(self.edit().add_sprite(sprite)?.index())
    }

    fn add_decal(&mut self, texture: u16, place: [[f64; 3]; 2], size: f64, fields: &Dict<'_>) -> Result<u32> {
        let sprite = Sprite::decal(TextureId::from_index(texture), place[0], place[1], size).with(fields)?;
        Ok(self.edit().add_sprite(sprite)?.index())
    }

    fn has_played(&self, id: u32) -> bool {
        self.0.has_played(SpriteId::from_index(id))
    }

    fn edit_sprite(&mut self, id: u32, fields: &Dict<'_>) -> Result {
        let edited = with_fields("sprite", id, self.0.sprite(SpriteId::from_index(id)), fields)?;
        Ok(self.edit().edit_sprite(SpriteId::from_index(id), |sprite| *sprite = edited)?)
    }

    fn remove_sprite(&mut self, id: u32) -> Result {
        Ok(self.edit().remove_sprite(SpriteId::from_index(id)).map(drop).ok_or_else(|| Error::missing("sprite", id))?)
    }

    fn lights<'py>(&self, py: Python<'py>) -> Result<Vec<(u32, Dict<'py>)>> {
        self.0.lights().map(|(id, light)| Ok((id.index(), light.to_dict(py)?))).collect()
    }

    fn add_light(&mut self, fields: &Dict<'_>) -> Result<u32> {
        let light = Light::new([0.0; 2], 0.0).with(fields)?;
        Ok(self.edit().add_light(light)?.index())
    }

    fn edit_light(&mut self, id: u32, fields: &Dict<'_>) -> Result {
        let edited = with_fields("light", id, self.0.light(LightId::from_index(id)), fields)?;
        Ok(self.edit().edit_light(LightId::from_index(id), |light| *light = edited)?)
    }

    fn remove_light(&mut self, id: u32) -> Result {
        Ok(self.edit().remove_light(LightId::from_index(id)).map(drop).ok_or_else(|| Error::missing("light", id))?)
    }

    fn atmosphere<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        self.0.atmosphere().to_dict(py)
    }

    fn edit_atmosphere(&mut self, fields: &Dict<'_>) -> Result {
        let edited = self.0.atmosphere().with(fields)?;
        Ok(self.edit().edit_atmosphere(|atmosphere| *atmosphere = edited)?)
    }

    fn properties<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        show_properties(py, self.0.properties())
    }

    fn set_properties(&mut self, properties: &Bound<'_, PyAny>) -> Result {
        let properties = make_properties(properties, 0)?;
        Ok(self.edit().set_properties(properties)?)
    }

    fn objects<'py>(&self, py: Python<'py>) -> Result<Vec<Dict<'py>>> {
        self.0.objects().iter().map(|object| object.to_dict(py)).collect()
    }

    fn set_objects(&mut self, objects: Vec<Dict<'_>>) -> Result {
        let object = |(index, fields): (usize, &Dict<'_>)| -> Result<Object> {
            let mut object = Object::default().with(fields)?;
            if !fields.contains("position")? {
                let nowhere = || invalid!("object {index} needs a position or points");
                object.position = Object::place_of(&object.points, object.is_closed).ok_or_else(nowhere)?;
            }
            Ok(object)
        };
        let objects = objects.iter().enumerate().map(object).collect::<Result<_>>()?;
        Ok(self.edit().set_objects(objects)?)
    }

    fn areas_at(&self, point: [f64; 2], floor: usize) -> Vec<usize> {
        let objects = self.0.objects();
        (0..objects.len()).filter(|&index| objects[index].floor == floor && objects[index].contains(point)).collect()
    }

    fn sprite_handle(&mut self, id: u32) -> Result<u64> {
        Ok(self.edit().sprite_handle(SpriteId::from_index(id))?.0)
    }

    fn light_handle(&mut self, id: u32) -> Result<u64> {
        Ok(self.edit().light_handle(LightId::from_index(id))?.0)
    }

    /// The ids of the sprite and of the light that have a handle.
    fn find(&self, handle: u64) -> (Option<u32>, Option<u32>) {
        (self.0.find_sprite(Handle(handle)).map(SpriteId::index), self.0.find_light(Handle(handle)).map(LightId::index))
    }

    fn door(&self, cell: Cell) -> Option<f64> {
        self.0.door(cell.0)
    }

    fn set_door(&mut self, cell: Cell, openness: f64) -> Result {
        Ok(self.edit().set_door(cell.0, openness)?)
    }

    fn open_door(&mut self, cell: Cell) -> Result<bool> {
        Ok(self.edit().open_door(cell.0)?)
    }

    fn lift(&self, cell: Cell) -> Option<f64> {
        self.0.lift(cell.0)
    }

    fn send_lift(&mut self, cell: Cell, height: f64) -> Result {
        Ok(self.edit().send_lift(cell.0, height)?)
    }

    fn time(&self) -> f64 {
        self.0.time()
    }

    fn activate(&mut self, cell: Cell, face: &str) -> Result<bool> {
        Ok(self.edit().activate(cell.0, choose("face", face, &FACES)?)?)
    }

    fn advance(&mut self, seconds: f64) -> Result {
        Ok(self.edit().advance(seconds)?)
    }

    fn top_down<'py>(
        &self,
        scale: Option<f64>,
        poses: &Array<'py, f64>,
        discs: &Array<'py, f64>,
        goals: &Array<'py, f64>,
        metric: bool,
        floor: usize,
    ) -> Result<Array<'py, u8>> {
        let cell = if metric { self.0.require_metric_frame()?.resolution() } else { 1.0 };
        let point = |x: f64, y: f64| pose_in(&self.0, [x, y, 0.0], metric).map(|pose| pose.position);
        let disc = |[x, y, radius]: [f64; 3]| {
            Ok((point(x, y)?, within("the radius", radius, 0.0..=gridcast::limits::COORDINATE)? / cell))
        };
        let marks = Marks {
            poses: input(poses)?.map_rows("poses", |pose| pose_in(&self.0, pose, metric))?,
            discs: input(discs)?.map_rows("discs", disc)?,
            goals: input(goals)?.map_rows("goals", |[x, y]: [f64; 2]| point(x, y))?,
        };
        let canvas = draw_floor(&self.0, floor, scale, &marks)?;
        picture(poses.py(), canvas.size(), canvas.0.data())
    }

    fn top_down_png<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        let marks = Marks { poses: self.0.start().into_iter().collect(), ..Marks::default() };
        let canvas = draw_floor(&self.0, 0, None, &marks)?;
        let mut png = Vec::new();
        write_png(&mut png, canvas.size(), canvas.0.data()).map_err(PyErr::from)?;
        Ok(PyBytes::new(py, &png))
    }
}

fn draw_floor(world: &gridcast::World, floor: usize, scale: Option<f64>, marks: &Marks) -> gridcast::Result<Canvas> {
    FloorView::new(world, floor).and_then(|floor| overview(floor, scale, marks)).map_err(|cause| invalid!("{cause}"))
}

/// Lets go of Python's object, so that another thread may edit it during a call.
pub fn snapshot(world: PyRef<'_, World>) -> Arc<gridcast::World> {
    world.0.clone()
}

/// A checked pose in cells and degrees.
pub fn pose_in(world: &gridcast::World, given @ [x, y, yaw]: [f64; 3], is_metric: bool) -> gridcast::Result<Pose> {
    ["x", "y", "the yaw"].into_iter().zip(given).try_for_each(|(name, part)| finite(name, part).map(drop))?;
    let pose = if is_metric { world.require_metric_frame()?.pose(given, world.size().y) } else { Pose::new(x, y, yaw) };
    pose.check().map(|()| pose)
}
