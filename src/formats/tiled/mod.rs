//! Maps from the Tiled editor, as TMX or JSON.

mod data;
mod model;
mod objects;
mod tilesets;
mod tmx;
mod xml;

use std::mem::take;

use glam::{DVec2, I64Vec2, UVec2};
use gridcast_core::internal::{check_size, invalid, within};
use gridcast_core::{Result, World};

use super::cells::Lookup;
use super::editor::layers::{self, Role};
use super::editor::{NOTHING, PieceId, Pieces, Sketch};
use super::files::excerpt;
use super::reading::Reading;
use model::{Chunk, Layer, Map};
use objects::Objects;
use tilesets::{ID_BITS, Shelf, Tilesets};

pub fn read(text: &str, reading: &mut Reading) -> Result<World> {
    let mut map = tmx::parse_map(text)?;
    if let Some(orientation) = map.orientation.as_ref().filter(|name| !name.eq_ignore_ascii_case("orthogonal")) {
        return Err(invalid!("the map's orientation is {}; only orthogonal maps can be shown", excerpt(orientation)));
    }
    let pixels = |what: &str, side: u32| within(what, side, 1..=1 << 16).map(f64::from);
    let scale = DVec2::new(pixels("the tile width", map.tilewidth)?, pixels("the tile height", map.tileheight)?);
    let mut all = Vec::new();
    flatten(take(&mut map.layers), &Layer::default(), &mut all);
    let (object_layers, rest): (Vec<_>, Vec<_>) = all.into_iter().partition(|layer| layer.kind == "objectgroup");
    let mut shown = choose_layers(rest, reading)?;
    let (corner, size) = bounds(&map, &mut shown)?;

    let mut shelf = Shelf::new();
    let tilesets = Tilesets::load(map.tilesets, reading.folder, &mut shelf, reading)?;
    let mut sketch = Sketch::new(size, map.properties);
    for (role, layer) in shown {
        let name = excerpt(&layer.name);
        if [layer.offsetx, layer.offsety] != [0.0; 2] || layer.tintcolor.is_some() || layer.opacity.unwrap_or(1.0) < 1.0
        {
            reading.warn(format_args!("layer {name} is shown without its offset, tint and opacity"));
        }
        let mut painter = Painter { layer: &layer, role, tilesets: &tilesets, known: Lookup::default() };
        let painted = layer.chunks.iter().try_for_each(|chunk| painter.paint(chunk, corner, &mut sketch, reading));
        painted.map_err(|error| error.at(format_args!("layer {name}")))?;
    }
    let mut objects = Objects::new(&tilesets, shelf, scale);
    for layer in &object_layers {
        let shift = DVec2::new(layer.offsetx, layer.offsety) / scale - corner.as_dvec2();
        let added = objects.add_layer(layer, shift, &mut sketch, reading);
        added.map_err(|error| error.at(format_args!("layer {}", excerpt(&layer.name))))?;
    }
    sketch.build(reading)
}

/// Lists the layers in and below a group, bottom first, with what they inherit from it.
fn flatten(layers: Vec<Layer>, group: &Layer, all: &mut Vec<Layer>) {
    for mut layer in layers {
        (layer.offsetx, layer.offsety) = (layer.offsetx + group.offsetx, layer.offsety + group.offsety);
        layer.properties = layer.properties.over(&group.properties);
        if layer.kind == "group" {
            flatten(take(&mut layer.layers), &layer, all);
        } else {
            all.push(layer);
        }
    }
}

fn choose_layers(layers: Vec<Layer>, reading: &mut Reading) -> Result<Vec<(Role, Layer)>> {
    let (tiled, mut unshown): (Vec<_>, Vec<_>) = layers.into_iter().partition(|layer| layer.kind == "tilelayer");
    let names: Vec<&str> = tiled.iter().map(|layer| layer.name.as_str()).collect();
    let walls = layers::find_walls(&names, |_| true, reading)?;
    let mut shown = Vec::new();
    for (index, layer) in tiled.into_iter().enumerate() {
        match layers::role(&layer.name) {
            _ if index == walls => shown.push((Role::Walls, layer)),
            Some(role @ (Role::Floor | Role::Ceiling)) => shown.push((role, layer)),
            _ => unshown.push(layer),
        }
    }
    layers::check_shown(shown.len())?;
    layers::warn_of_unshown(&unshown.iter().map(|layer| layer.name.as_str()).collect::<Vec<_>>(), reading);
    Ok(shown)
}

/// The map's top left cell and its size. Afterwards, every layer's data is in chunks that lie within it.
fn bounds(map: &Map, layers: &mut [(Role, Layer)]) -> Result<(I64Vec2, UVec2)> {
    let is_infinite = layers.iter().any(|(_, layer)| !layer.chunks.is_empty());
    let (mut low, mut high) = match is_infinite {
        true => (I64Vec2::MAX, I64Vec2::MIN),
        false => (I64Vec2::ZERO, check_size(map.width.into(), map.height.into())?.as_i64vec2()),
    };
    for (_, layer) in layers.iter_mut() {
        let (width, height) = (layer.width.unwrap_or(map.width), layer.height.unwrap_or(map.height));
        layer.chunks.extend(layer.data.take().map(|data| Chunk { x: 0, y: 0, width, height, data }));
        let name = excerpt(&layer.name);
        if !is_infinite && (width > map.width || height > map.height) {
            return Err(invalid!("layer {name} is {width}x{height}, but the map is {}x{}", map.width, map.height));
        }
        for chunk in &layer.chunks {
            let size = check_size(chunk.width.into(), chunk.height.into());
            let size = size.map_err(|error| error.at(format_args!("layer {name}")))?;
            let corner = I64Vec2::new(chunk.x.into(), chunk.y.into());
            (low, high) = (low.min(corner), high.max(corner + size.as_i64vec2()));
        }
    }
    let size = check_size((high.x - low.x) as u64, (high.y - low.y) as u64)?;
    for (_, layer) in layers {
        let cells: u64 = layer.chunks.iter().map(|chunk| u64::from(chunk.width * chunk.height)).sum();
        if cells > size.element_product().into() {
            return Err(invalid!("layer {}: its chunks overlap", excerpt(&layer.name)));
        }
    }
    Ok((low, size))
}

struct Painter<'a> {
    layer: &'a Layer,
    role: Role,
    tilesets: &'a Tilesets,
    known: Lookup<PieceId>,
}

impl Painter<'_> {
    fn paint(&mut self, chunk: &Chunk, corner: I64Vec2, sketch: &mut Sketch, reading: &mut Reading) -> Result<()> {
        let width = sketch.size.x as usize;
        let start = (I64Vec2::new(chunk.x.into(), chunk.y.into()) - corner).as_usizevec2();
        let (plane, pieces) = sketch.plane(self.role);
        let mut rows = data::Rows::new(self.layer, &chunk.data, [chunk.width, chunk.height])?;
        let mut gids = vec![0; chunk.width as usize];
        for y in 0..chunk.height as usize {
            rows.read(&mut gids).map_err(|error| error.at(format_args!("row {}", i64::from(chunk.y) + y as i64)))?;
            for (cell, &gid) in plane[(start.y + y) * width + start.x..].iter_mut().zip(&gids) {
                // With the flips in its low bits, a flipped tile's key is small too.
                let key = gid.rotate_left(4).into();
                let piece = self.known.get(key).map_or_else(|| self.add_piece(gid, key, pieces, reading), Ok)?;
                pieces.lay(cell, piece)?;
            }
        }
        rows.finish()
    }

    fn add_piece(&mut self, gid: u32, key: u64, pieces: &mut Pieces, reading: &mut Reading) -> Result<PieceId> {
        let number = gid & ID_BITS;
        let mut id = NOTHING;
        if number != 0 && !(self.role == Role::Walls && reading.options.empty_tiles.contains(&number)) {
            let mut piece = self.tilesets.piece(gid, false, reading)?;
            piece.properties = piece.properties.over(&self.layer.properties);
            if piece.name.is_empty() {
                piece.name = number.to_string();
            }
            id = pieces.add(piece)?;
        }
        self.known.insert(key, id);
        Ok(id)
    }
}
