//! Projects from the LDtk editor, from version 0.6 on.

mod art;
mod entities;
mod fields;
mod floors;
mod model;
mod painter;

use std::mem::take;

use glam::DVec2;
use gridcast_core::support::{check_size, invalid, within};
use gridcast_core::{Error, Result, World, limits};

use super::editor::Sketch;
use super::editor::layers::{self, Role};
use super::files::{excerpt, from_json, listing};
use super::reading::{Reading, resolve};
use art::Canvas;
use fields::Fields;
use model::{Definitions, Layer, Level, Project};

pub fn read(text: &str, reading: &mut Reading) -> Result<World> {
    let mut project: Project = from_json(text)?;
    let mut levels = choose_levels(&mut project, reading)?;
    let blame = |level: &Level, error: Error| error.at(format_args!("level {}", excerpt(&level.identifier)));
    let offsets = Vec::from_iter(levels.iter().map(|level| floors::offset(level, &levels[0]).as_dvec2()));
    for (level, &offset) in levels.iter_mut().zip(&offsets) {
        open(level, offset, reading).map_err(|error| blame(level, error))?;
    }
    let mut order = Vec::from_iter(0..levels.len());
    order.sort_by_key(|&index| levels[index].world_depth);
    let all = order.iter().flat_map(|&index| levels[index].layer_instances.iter().flatten());
    let entities = Vec::from_iter(all.filter(|layer| layer.holds_entities()));
    let mut sketch = Sketch::default();
    for &index in &order {
        let level = &levels[index];
        let height = if levels.len() == 1 { 0.0 } else { floors::height(level, levels[order[0]].world_depth) };
        let place = Place { height, offset: offsets[index], is_chosen: index == 0 };
        sketch = paint_level(level, place, (&project.defs, &entities), sketch, reading)
            .map_err(|error| blame(level, error))?;
    }
    sketch.build(reading).map_err(|error| blame(&levels[0], error))
}

/// The level that was asked for, and then its other floors.
fn choose_levels(project: &mut Project, reading: &mut Reading) -> Result<Vec<Level>> {
    let mut levels = take(&mut project.levels);
    let mut full_names: Vec<String> = levels.iter().map(|level| level.identifier.clone()).collect();
    let mut worlds = vec![0; levels.len()];
    for (number, world) in (1..).zip(take(&mut project.worlds)) {
        let world_name: String = world.identifier.chars().take(256).collect();
        full_names.extend(world.levels.iter().map(|level| format!("{world_name}/{}", level.identifier)));
        levels.extend(world.levels);
        worlds.resize(levels.len(), number);
    }
    let names: Vec<&str> = levels.iter().map(|level| level.identifier.as_str()).collect();
    let full_names: Vec<&str> = full_names.iter().map(String::as_str).collect();
    let all = listing(full_names.iter().copied());
    let index = match &reading.options.level {
        _ if levels.is_empty() => return Err(invalid!("the project has no levels")),
        Some(wanted) => layers::find_name(&full_names, wanted)
            .or_else(|| layers::find_name(&names, wanted))
            .ok_or_else(|| invalid!("there is no level {}; --level takes one of {all}", excerpt(wanted)))?,
        None => 0,
    };
    let is_floor = |other: usize| worlds[other] == worlds[index] && floors::is_floor_of(&levels[other], &levels[index]);
    let wanted = Vec::from_iter([index].into_iter().chain((0..levels.len()).filter(|&other| is_floor(other))));
    within("the number of floors", wanted.len(), 0..=limits::FLOORS)?;
    if reading.options.level.is_none() && levels.len() > wanted.len() {
        reading.warn(format_args!("the first level is shown; --level takes one of {all}"));
    }
    let mut levels = Vec::from_iter(levels.into_iter().map(Some));
    Ok(wanted.into_iter().filter_map(|index| levels[index].take()).collect())
}

/// Reads its layers if they are in a file of their own, and moves its entities by some pixels.
fn open(level: &mut Level, offset: DVec2, reading: &mut Reading) -> Result<()> {
    if let (None, Some(path)) = (&level.layer_instances, &level.external_rel_path) {
        let own: Level = reading.part(&resolve(reading.folder, path), from_json)?;
        *level = Level { world_depth: level.world_depth, ..own };
    }
    for layer in level.layer_instances.iter_mut().flatten().filter(|layer| layer.holds_entities()) {
        layer.offset_x += offset.x;
        layer.offset_y += offset.y;
    }
    Ok(())
}

/// Where a level lies in the map.
struct Place {
    height: f64,
    /// In pixels.
    offset: DVec2,
    /// Whether its fields are the map's properties.
    is_chosen: bool,
}

/// `shared` has the layers of entities of all the floors, in order.
fn paint_level(
    level: &Level,
    place: Place,
    shared: (&Definitions, &[&Layer]),
    mut sketch: Sketch,
    reading: &mut Reading,
) -> Result<Sketch> {
    let (definitions, all_entities) = shared;
    if level.bg_rel_path.is_some() {
        reading.warn("the level's background image is not shown");
    }
    let all = level.layer_instances.as_ref().ok_or_else(|| invalid!("it has no list of layers"))?;
    let (entities, tiled): (Vec<&Layer>, Vec<&Layer>) = all.iter().partition(|layer| layer.holds_entities());
    let walls = tiled[find_walls(&tiled, reading)?];
    let blame = |layer: &Layer, error: Error| error.at(format_args!("layer {}", excerpt(&layer.name)));
    within("the grid size", walls.grid_size, 1..=1 << 16).map_err(|error| blame(walls, error))?;
    let size = check_size(walls.width, walls.height).map_err(|error| blame(walls, error))?;

    let mut shown = Vec::new();
    let mut unshown = Vec::new();
    for &layer in tiled.iter().rev() {
        match role(layer, walls) {
            // It only lends its tiles, so it can be hidden as a floor can.
            Some(Role::Walls) if layer.is_hidden() && !std::ptr::eq(layer, walls) => shown.push((Role::Floor, layer)),
            Some(role) => shown.push((role, layer)),
            None => unshown.push(layer.name.as_str()),
        }
    }
    layers::drop_hidden(&mut shown, |layer| layer.is_hidden().then_some(&layer.name), reading);
    layers::check_shown(shown.len())?;

    let corner = (place.offset / f64::from(walls.grid_size)).round().min(DVec2::splat(limits::MAP_SIDE.into()));
    sketch.begin_floor(place.height, corner.as_uvec2(), size)?;
    let fields = Fields::new(all_entities, walls);
    let mut canvas = Canvas::new(definitions, walls, sketch, reading);
    if place.is_chosen {
        canvas.sketch.properties = fields.properties(&level.field_instances, walls, &mut canvas)?;
    }
    canvas.paint_values(walls, Role::Walls).map_err(|error| blame(walls, error))?;
    for (role, layer) in shown {
        if role != Role::Walls {
            canvas.paint_values(layer, role).map_err(|error| blame(layer, error))?;
        }
        canvas.paint_tiles(layer, role).map_err(|error| blame(layer, error))?;
    }
    entities::add(&entities, &fields, &mut canvas)?;
    layers::warn_of_unshown(&unshown, canvas.reading);
    Ok(canvas.sketch)
}

fn find_walls(tiled: &[&Layer], reading: &Reading) -> Result<usize> {
    let names: Vec<&str> = tiled.iter().map(|layer| layer.name.as_str()).collect();
    if let Some(wanted) = &reading.options.walls {
        return layers::find_chosen(&names, wanted);
    }
    let has_int_grid = tiled.iter().any(|layer| layer.is_int_grid());
    let likely = |index: usize| tiled[index].is_int_grid() || !has_int_grid;
    let named = layers::find_named(&names, likely, |index| tiled[index].is_hidden());
    named.or_else(|| layers::only(names.len(), likely)).ok_or_else(|| layers::unclear(&names))
}

/// A layer must line up with the walls. Other layers named like walls only lend them their tiles.
fn role(layer: &Layer, walls: &Layer) -> Option<Role> {
    let frame = |layer: &Layer| (layer.width, layer.height, layer.grid_size, layer.offset());
    match layers::role(&layer.name) {
        _ if std::ptr::eq(layer, walls) => Some(Role::Walls),
        Some(Role::Walls) if layer.is_int_grid() => None,
        role => role.filter(|_| frame(layer) == frame(walls)),
    }
}
