//! Maps from the Tiled editor, as TMX, JSON or Lua.

mod animation;
mod custom;
mod data;
mod floors;
mod lua;
mod marks;
mod model;
mod objects;
mod painter;
mod plan;
mod project;
mod script;
mod tilesets;
mod tmx;
mod xml;

use std::mem::take;

use glam::{DVec2, I64Vec2, UVec2};
use gridcast_core::support::{check_size, invalid, within};
use gridcast_core::{Result, World};

use super::editor::layers::Role;
use super::editor::{Object, Pieces, Sketch, Tint};
use super::files::excerpt;
use super::images::hex_colour;
use super::reading::Reading;
pub use lua::is_export as is_lua_export;
use marks::Marks;
use model::{Chunk, Layer, Map};
use objects::Objects;
use painter::Painter;
use plan::{Plan, Shown};
use project::Project;
pub use script::is_script;
use tilesets::{Shelf, Tilesets};

pub fn read_script(text: &str, reading: &mut Reading) -> Result<World> {
    read(&script::json(text, reading)?, reading)
}

pub fn read(text: &str, reading: &mut Reading) -> Result<World> {
    let mut map = tmx::parse_map(text)?;
    if let Some(orientation) = map.orientation.as_ref().filter(|name| !name.eq_ignore_ascii_case("orthogonal")) {
        return Err(invalid!("the map's orientation is {}; only orthogonal maps can be shown", excerpt(orientation)));
    }
    let pixels = |what: &str, side: u32| within(what, side, 1..=1 << 16);
    let scale = UVec2::new(pixels("the tile width", map.tilewidth)?, pixels("the tile height", map.tileheight)?);
    let project = Project::default();
    let mut all = Vec::new();
    flatten(take(&mut map.layers), &Layer::default(), &project, &mut all, reading);
    let mut shelf = Shelf::new();
    let tilesets = Tilesets::load(take(&mut map.tilesets), reading.folder, &mut shelf, &project, reading)?;
    project.settle(&mut map.properties, map.class.as_deref().unwrap_or_default(), reading);

    // Templates and classes decide what an object is, so only converting it tells.
    let mut scraps = Pieces::default();
    let mut trial = Objects::new(&tilesets, shelf.clone(), &project, &mut scraps, scale.as_dvec2());
    let mut has_shapes = |layer: &Layer, reading: &mut Reading| {
        Ok(trial.of(layer, DVec2::ZERO, reading)?.iter().any(|object| object.is_wall))
    };
    let mut marks = Marks::new(&map, &tilesets, &project, reading);
    let floors = floors::part(all);
    let is_one_of_several = floors.len() > 1;
    let mut plans = Vec::new();
    for (height, layers) in floors {
        plans.push((height, plan::plan(layers, is_one_of_several, &mut marks, &mut has_shapes, reading)?));
    }
    let (corner, size) = bounds(&map, &mut Vec::from_iter(plans.iter_mut().flat_map(|(_, plan)| &mut plan.shown)))?;
    // Walls cannot leave the grid, so their offset moves everything else the other way.
    let origin_of = |plan: &Plan| {
        let walls = plan.shown.iter().filter(|shown| shown.role == Role::Walls).min_by_key(|shown| shown.yields);
        walls.map(|walls| walls.layer.offset())
    };

    let mut sketch = Sketch::default();
    sketch.properties = map.properties.values;
    for (height, plan) in plans {
        let first_layer = plan.shown.first().filter(|_| is_one_of_several).map(|shown| shown.layer.offset());
        let origin = origin_of(&plan).or(first_layer).unwrap_or_default();
        let floor = sketch.begin_floor(height, UVec2::ZERO, size).map(|()| sketch.floor())?;
        for Shown { mut layer, role, is_whole, yields } in plan.shown {
            layer.offsetx -= origin.x;
            layer.offsety -= origin.y;
            let painter = Painter {
                layer: &layer,
                role,
                is_whole,
                yields,
                tilesets: &tilesets,
                project: &project,
                scale,
                corner,
            };
            painter.paint(&mut sketch, reading).map_err(|error| layer.blame(error))?;
        }
        let mut objects = Objects::new(&tilesets, shelf.clone(), &project, &mut sketch.pieces, scale.as_dvec2());
        for (layer, holds_walls) in &plan.object_layers {
            let shift = (layer.offset() - origin) / scale.as_dvec2() - corner.as_dvec2();
            let placed = objects.of(layer, shift, reading)?.into_iter();
            sketch.objects.extend(placed.map(|object| Object {
                is_wall: object.is_wall && *holds_walls,
                floor,
                ..object
            }));
        }
    }
    project.warn_if_missing(reading);
    sketch.build(reading)
}

/// Lists the layers in and below a group, bottom first, with what they inherit from it.
fn flatten(layers: Vec<Layer>, group: &Layer, project: &Project, all: &mut Vec<Layer>, reading: &mut Reading) {
    for mut layer in layers {
        (layer.offsetx, layer.offsety) = (layer.offsetx + group.offsetx, layer.offsety + group.offsety);
        let [alpha, red, green, blue] = own_tint(&layer, reading);
        layer.tint = group.tint.times(Tint([red, green, blue, u8::MAX]));
        layer.opacity = Some(layer.opacity() * group.opacity() * (f64::from(alpha) / 255.0));
        layer.visible = Some(!layer.is_hidden() && !group.is_hidden());
        project.settle(&mut layer.properties, layer.class.as_deref().unwrap_or_default(), reading);
        layer.floor_height = floors::take_height(&mut layer, reading).or(group.floor_height);
        layer.properties.values = layer.properties.values.over(&group.properties.values);
        if layer.kind == "group" {
            layer.warn_of_effects(reading);
            flatten(take(&mut layer.layers), &layer, project, all, reading);
        } else {
            all.push(layer);
        }
    }
}

/// Alpha, red, green and blue, as Tiled orders them.
fn own_tint(layer: &Layer, reading: &mut Reading) -> [u8; 4] {
    let text = layer.tintcolor.as_deref().unwrap_or_default();
    hex_colour(&format!("#{:f>8}", text.trim_start_matches('#')))
        .filter(|_| matches!(text.trim_start_matches('#').len(), 0 | 6 | 8))
        .unwrap_or_else(|| {
            reading.warn(format_args!("the tint {} is ignored: it is not a colour", excerpt(text)));
            [u8::MAX; 4]
        })
}

/// The map's top left cell and its size. Afterwards, every layer's data is in chunks that lie within it.
fn bounds(map: &Map, layers: &mut [&mut Shown]) -> Result<(I64Vec2, UVec2)> {
    let is_infinite = layers.iter().any(|shown| !shown.layer.chunks.is_empty());
    let (mut low, mut high) = match is_infinite {
        true => (I64Vec2::MAX, I64Vec2::MIN),
        false => (I64Vec2::ZERO, check_size(map.width.into(), map.height.into())?.as_i64vec2()),
    };
    for Shown { layer, .. } in layers.iter_mut() {
        let [width, height] = layer.size(map);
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
    for Shown { layer, .. } in layers {
        let cells: u64 = layer.chunks.iter().map(|chunk| u64::from(chunk.width * chunk.height)).sum();
        if cells > size.element_product().into() {
            return Err(invalid!("layer {}: its chunks overlap", excerpt(&layer.name)));
        }
    }
    Ok((low, size))
}
