//! Projects from the LDtk editor, from version 0.6 on.

mod art;
mod model;

use std::collections::HashMap;
use std::mem::take;

use glam::DVec2;
use gridcast_core::internal::{check_size, invalid, within};
use gridcast_core::{Error, Result, World};

use super::cells::Lookup;
use super::editor::layers::{self, Role};
use super::editor::{NOTHING, Object, Properties, Sketch};
use super::files::{excerpt, from_json, listing};
use super::reading::{Reading, resolve};
use art::Art;
use model::{Definitions, Field, IntGridValue, Layer, Level, Project};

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
    let names: Vec<&str> = tiled.iter().map(|layer| layer.name.as_str()).collect();
    let has_int_grid = tiled.iter().any(|layer| layer.is_int_grid());
    let walls = tiled[layers::find_walls(&names, |index| tiled[index].is_int_grid() || !has_int_grid, reading)?];
    let blame = |layer: &Layer, error: Error| error.at(format_args!("layer {}", excerpt(&layer.name)));
    within("the grid size", walls.grid_size, 1..=1 << 16).map_err(|error| blame(walls, error))?;
    let size = check_size(walls.width, walls.height).map_err(|error| blame(walls, error))?;

    let sketch = Sketch::new(size, properties(&level.field_instances));
    let mut painter = Painter { definitions, walls, art: Art::new(definitions), sketch, reading };
    painter.paint_values(walls, Role::Walls).map_err(|error| blame(walls, error))?;
    let (mut shown, mut unshown) = (0, Vec::new());
    for &layer in tiled.iter().rev() {
        let Some(role) = role(layer, walls) else {
            unshown.push(layer.name.as_str());
            continue;
        };
        shown += 1;
        layers::check_shown(shown)?;
        if role != Role::Walls {
            painter.paint_values(layer, role).map_err(|error| blame(layer, error))?;
        }
        painter.paint_tiles(layer, role).map_err(|error| blame(layer, error))?;
    }
    painter.add_entities(&entities)?;
    let sketch = painter.sketch;
    layers::warn_of_unshown(&unshown, reading);
    sketch.build(reading)
}

impl Layer {
    fn is_int_grid(&self) -> bool {
        self.kind == "IntGrid"
    }

    fn offset(&self) -> DVec2 {
        DVec2::new(self.offset_x, self.offset_y)
    }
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

fn properties(fields: &[Field]) -> Properties {
    let mut properties = Properties::default();
    fields.iter().for_each(|field| properties.set_json(&field.name, &field.value));
    properties
}

struct Painter<'a, 'b> {
    definitions: &'a Definitions,
    walls: &'a Layer,
    art: Art<'a>,
    sketch: Sketch,
    reading: &'a mut Reading<'b>,
}

impl Painter<'_, '_> {
    fn paint_values(&mut self, layer: &Layer, role: Role) -> Result<()> {
        if !layer.is_int_grid() {
            return Ok(());
        }
        let definition = self.definitions.layers.iter().find(|definition| definition.uid == layer.layer_def_uid);
        let listed = definition.into_iter().flat_map(|definition| (1..).zip(&definition.int_grid_values));
        let values: HashMap<u32, &IntGridValue> =
            listed.map(|(place, value)| (value.value.unwrap_or(place), value)).collect();
        let (plane, pieces) = self.sketch.plane(role);
        let (area, mut known) = (plane.len(), Lookup::default());
        let mut paint = |index: usize, number: u32| {
            let piece = known.get_or_make(number.into(), || {
                let is_empty = number == 0 || role == Role::Walls && self.reading.options.empty_tiles.contains(&number);
                if is_empty {
                    Ok(NOTHING)
                } else {
                    self.art.value(number, values.get(&number).copied(), pieces, self.reading)
                }
            })?;
            pieces
                .lay(plane.get_mut(index).ok_or_else(|| invalid!("cell {index} lies past the layer's {area}"))?, piece)
        };
        match (&layer.int_grid_csv, &layer.int_grid) {
            (Some(dense), _) if dense.len() == area => {
                (0..).zip(dense).try_for_each(|(index, &number)| paint(index, number))
            }
            (_, Some(sparse)) => {
                sparse.iter().try_for_each(|cell| paint(cell.coord_id, cell.v.cast_unsigned().wrapping_add(1)))
            }
            (dense, None) => {
                let count = dense.as_ref().map_or(0, Vec::len);
                Err(invalid!("it has {count} values for {}x{} cells", layer.width, layer.height))
            }
        }
    }

    fn paint_tiles(&mut self, layer: &Layer, role: Role) -> Result<()> {
        let makes_walls = std::ptr::eq(layer, self.walls) && !layer.is_int_grid();
        let size = self.sketch.size.as_dvec2();
        for tile in layer.auto_layer_tiles.iter().chain(&layer.grid_tiles) {
            let cell = (DVec2::from(tile.px) / f64::from(layer.grid_size) + 0.5).floor();
            // Rules can put tiles just past the edge.
            if cell.min_element() < 0.0 || cell.cmpge(size).any() {
                continue;
            }
            let index = (cell.y * size.x + cell.x) as usize;
            let piece = match self.art.tile(layer, tile, &mut self.sketch.pieces, self.reading)? {
                Some(piece) if !makes_walls && self.art.is_filler(piece) => continue,
                Some(piece) => piece,
                None if makes_walls => self.art.placeholder(&mut self.sketch.pieces)?,
                None => continue,
            };
            // The rules of a wall layer often draw the open cells too.
            let is_open = role == Role::Walls && !makes_walls && self.sketch.walls[index] == NOTHING;
            let (plane, pieces) = self.sketch.plane(if is_open { Role::Floor } else { role });
            pieces.lay(&mut plane[index], piece)?;
        }
        Ok(())
    }

    fn add_entities(&mut self, layers: &[&Layer]) -> Result<()> {
        let definitions: HashMap<_, _> = self.definitions.entities.iter().map(|entity| (entity.uid, *entity)).collect();
        let scale = f64::from(self.walls.grid_size);
        for (layer, entity) in
            layers.iter().flat_map(|layer| layer.entity_instances.iter().map(move |entity| (layer, entity)))
        {
            let usual = definitions.get(&entity.def_uid).copied().unwrap_or_default();
            let size = DVec2::new(entity.width.unwrap_or(usual.width), entity.height.unwrap_or(usual.height));
            let pivot = DVec2::from(entity.pivot.unwrap_or([usual.pivot_x, usual.pivot_y]));
            let centre = DVec2::from(entity.px) + (0.5 - pivot) * size + layer.offset() - self.walls.offset();
            let picture = self.art.icon(entity.tile, &mut self.sketch.pieces, self.reading)?;
            self.sketch.objects.push(Object {
                class: entity.name.clone(),
                name: String::new(),
                centre: centre / scale,
                size: size / scale,
                rotation: 0.0,
                picture,
                properties: properties(&entity.field_instances),
            });
        }
        Ok(())
    }
}
