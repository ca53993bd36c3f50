//! Projects from the LDtk editor, from version 0.6 on.

mod art;
mod entities;
mod fields;
mod model;
mod painter;

use std::mem::take;

use gridcast_core::support::{check_size, invalid, within};
use gridcast_core::{Error, Result, World};

use super::editor::layers::{self, Role};
use super::editor::{Properties, Sketch};
use super::files::{excerpt, from_json, listing};
use super::reading::{Reading, resolve};
use art::Canvas;
use fields::Fields;
use model::{Definitions, Layer, Level, Project};

pub fn read(text: &str, reading: &mut Reading) -> Result<World> {
    let mut project: Project = from_json(text)?;
    let level = choose_level(&mut project, reading)?;
    let name = excerpt(&level.identifier);
    read_level(level, &project.defs, reading).map_err(|error| error.at(format_args!("level {name}")))
}

fn choose_level(project: &mut Project, reading: &mut Reading) -> Result<Level> {
    let mut levels = take(&mut project.levels);
    let mut full_names: Vec<String> = levels.iter().map(|level| level.identifier.clone()).collect();
    for world in take(&mut project.worlds) {
        let world_name: String = world.identifier.chars().take(256).collect();
        full_names.extend(world.levels.iter().map(|level| format!("{world_name}/{}", level.identifier)));
        levels.extend(world.levels);
    }
    let names: Vec<&str> = levels.iter().map(|level| level.identifier.as_str()).collect();
    let full_names: Vec<&str> = full_names.iter().map(String::as_str).collect();
    let all = listing(full_names.iter().copied());
    let index = match &reading.options.level {
        _ if levels.is_empty() => return Err(invalid!("the project has no levels")),
        Some(wanted) => layers::find_name(&full_names, wanted)
            .or_else(|| layers::find_name(&names, wanted))
            .ok_or_else(|| invalid!("there is no level {}; --level takes one of {all}", excerpt(wanted)))?,
        None if levels.len() > 1 => {
            reading.warn(format_args!("the first level is shown; --level takes one of {all}"));
            0
        }
        None => 0,
    };
    Ok(levels.swap_remove(index))
}

fn read_level(mut level: Level, definitions: &Definitions, reading: &mut Reading) -> Result<World> {
    if let (None, Some(path)) = (&level.layer_instances, &level.external_rel_path) {
        level = reading.part(&resolve(reading.folder, path), from_json)?;
    }
    if level.bg_rel_path.is_some() {
        reading.warn("the level's background image is not shown");
    }
    let all = level.layer_instances.ok_or_else(|| invalid!("it has no list of layers"))?;
    let (entities, tiled): (Vec<&Layer>, Vec<&Layer>) = all.iter().partition(|layer| layer.kind == "Entities");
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

    let fields = Fields::new(&entities, walls);
    let mut canvas = Canvas::new(definitions, walls, Sketch::new(size, Properties::default()), reading);
    canvas.sketch.properties = fields.properties(&level.field_instances, walls, &mut canvas)?;
    canvas.paint_values(walls, Role::Walls).map_err(|error| blame(walls, error))?;
    for (role, layer) in shown {
        if role != Role::Walls {
            canvas.paint_values(layer, role).map_err(|error| blame(layer, error))?;
        }
        canvas.paint_tiles(layer, role).map_err(|error| blame(layer, error))?;
    }
    entities::add(&entities, &fields, &mut canvas)?;
    layers::warn_of_unshown(&unshown, canvas.reading);
    canvas.sketch.build(canvas.reading)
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
