//! Builds a world from a level file.

use gridcast_core::support::{Door, Ids, Travel, check_inside, invalid, within};
use gridcast_core::{
    Atmosphere, Face, FloorCell, Handle, Light, MetricFrame, Object, Pose, Result, Sprite, TextureId, TileId, World,
};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use super::data::from_toml;
use super::entries::{optional, read_fields, read_item};
use super::legend::Legend;
use super::model::{self, Entry, Level, Source, VERSION};
use super::textures::Textures;
use super::{census, grids};
use crate::cells;
use crate::fields::Record;
use crate::files::line_at;
use crate::idle::IdleKeys;
use crate::reading::Reading;

pub fn read(text: &str, reading: &mut Reading) -> Result<World> {
    read_with_ids(text, reading, |_| Ok(Default::default()))
}

/// `ids` is told how many sprites and lights there are, and gives the ids that they had.
pub fn read_with_ids(
    text: &str,
    reading: &mut Reading,
    ids: impl FnOnce([usize; 2]) -> Result<[Ids; 2]>,
) -> Result<World> {
    let level = parse(text)?;
    let source = Source(text);
    let mut legend = Legend::new(&level.legend, source)?;
    let mut world = grids::new_world(&level.grid, legend.key_length, source)?;
    world.expect_ids(ids([level.sprites.len(), level.lights.len()])?)?;
    let mut textures = Textures::new(&level, &mut world, reading, source)?;
    legend.define(&level.legend, &mut world, &mut textures)?;
    grids::fill(&mut world, &level, &mut legend, source)?;
    set_scene(&mut world, &level, source)?;
    level.atmosphere.iter().try_for_each(|entry| set_atmosphere(&mut world, entry, &mut textures))?;
    level.sprites.iter().try_for_each(|entry| add_sprite(&mut world, entry, &mut textures))?;
    level.lights.iter().try_for_each(|entry| add_light(&mut world, entry, &mut textures))?;
    let objects = level.objects.iter().map(|entry| object(&mut world, entry, &mut textures)).collect::<Result<_>>()?;
    world.restore_objects(objects, |index, error| source.blame(&level.objects[index])(error))?;
    textures.finish(&mut world)?;
    for entry in &level.doors {
        let &model::Door { at, floor, openness, target, open_for } = entry.get_ref();
        let door = Door { openness, target: target.unwrap_or(openness), open_for: open_for.unwrap_or(0.0) };
        world.restore_door(FloorCell::new(at.0, floor), door).map_err(source.blame(entry))?;
    }
    for entry in &level.lifts {
        let &model::Lift { at, floor, height, target } = entry.get_ref();
        let travel = Travel::new(height, target.unwrap_or(height));
        world.restore_lift(FloorCell::new(at.0, floor), travel).map_err(source.blame(entry))?;
    }
    for entry in &level.pushwalls {
        let under = entry.get_ref().under.as_ref().map(|key| legend.tile_of(&mut world, key)).transpose()?;
        launch(&mut world, entry.get_ref(), under).map_err(source.blame(entry))?;
    }
    warn_of_idle_keys(&world, &level, &legend, reading, text);
    reading.legend = legend.into_keys();
    Ok(world)
}

fn warn_of_idle_keys(world: &World, level: &Level, legend: &Legend, reading: &mut Reading, text: &str) {
    let mut keys = IdleKeys::new(world);
    legend.note_idle_keys(world, &mut keys);
    for (entry, (_, sprite)) in level.sprites.iter().zip(world.sprites()) {
        keys.note_sprite(sprite, Some(entry.span().start));
    }
    for (entry, (_, light)) in level.lights.iter().zip(world.lights()) {
        keys.note_light(light, Some(entry.span().start));
    }
    for entry in &level.doors {
        let door = entry.get_ref();
        keys.note_door(
            world.tile_at(FloorCell::new(door.at.0, door.floor)),
            door.open_for.is_some(),
            entry.span().start,
        );
    }
    if let Some(air) = &level.atmosphere {
        keys.note_atmosphere(world.atmosphere(), |key| Some(air.get(key)?.span().start));
    }
    keys.warn(reading, |place| line_at(text, place));
}

fn check_version(level: &DeTable<'_>, source: Source) -> Result<()> {
    let version = level.get("version").ok_or_else(|| invalid!("line 1: a level starts with `version = {VERSION}`"))?;
    let whole = version.get_ref().as_integer();
    let refusal = match whole.and_then(|whole| i64::from_str_radix(whole.as_str(), whole.radix()).ok()) {
        Some(1..=VERSION) => return Ok(()),
        Some(newer) if newer > VERSION => {
            invalid!(
                "the level is of version {newer}, but this gridcast reads up to version {VERSION}; use a newer one"
            )
        }
        _ => invalid!("the version must be a number from 1 to {VERSION}"),
    };
    Err(source.blame(version)(refusal))
}

fn parse(text: &str) -> Result<Level> {
    let describe = |error: toml::de::Error| match error.span() {
        Some(span) => invalid!("line {}: {}", line_at(text, span.start), error.message()).caused_by(error),
        None => invalid!("{}", error.message()).caused_by(error),
    };
    census::check(text)?;
    let table = DeTable::parse(text).map_err(describe)?;
    check_version(table.get_ref(), Source(text))?;
    Level::deserialize(Deserializer::from(table)).map_err(describe)
}

fn set_scene(world: &mut World, level: &Level, source: Source) -> Result<()> {
    if let Some(start) = &level.start {
        let [x, y, yaw] = start.get_ref().0;
        world.set_start(Pose::new(x, y, yaw)).map_err(source.blame(start))?;
    }
    if let Some(height) = &level.start_height {
        world.set_start_height(Some(*height.get_ref())).map_err(source.blame(height))?;
    }
    if let Some(time) = &level.time {
        world.set_time(*time.get_ref()).map_err(source.blame(time))?;
    }
    if let Some(last) = &level.last_handle {
        world.restore_last_handle(Handle(*last.get_ref())).map_err(source.blame(last))?;
    }
    if let Some(properties) = &level.properties {
        world.set_properties(from_toml(properties.get_ref().clone())).map_err(source.blame(properties))?;
    }
    if let Some(frame) = &level.frame {
        let &model::Frame { resolution, origin } = frame.get_ref();
        let metric = MetricFrame::new(resolution, origin.map_or([0.0; 3], |origin| origin.0));
        world.set_metric_frame(Some(metric.map_err(source.blame(frame))?));
    }
    Ok(())
}

fn set_atmosphere(world: &mut World, entry: &Entry, textures: &mut Textures) -> Result<()> {
    let wanted = read_fields(*world.atmosphere(), entry, world, textures)?;
    // One at a time, so that a value out of range is blamed on its own line.
    for (field, given) in Atmosphere::FIELDS.iter().filter_map(|field| Some((field, entry.get(field.key)?))) {
        world.edit_atmosphere(|air| (field.copy)(air, &wanted)).map_err(textures.source.blame(given))?;
    }
    Ok(())
}

fn add_sprite(world: &mut World, entry: &Spanned<Entry>, textures: &mut Textures) -> Result<()> {
    let mut sprite = read_item(Sprite::new(TextureId::GREY, [0.0; 2]), entry, world, textures)?;
    let floor = optional(entry.get_ref(), "floor", textures.source)?.unwrap_or(0);
    within("the floor", floor, 0..=world.floors().len() - 1).map_err(textures.source.blame(entry))?;
    if !entry.get_ref().contains_key("bottom") {
        sprite.bottom = cells::standing_height(world, floor, sprite.position);
    }
    let handle = optional(entry.get_ref(), "handle", textures.source)?.map(Handle);
    let id = world.add_sprite(sprite).map_err(textures.source.blame(entry))?;
    handle.map_or(Ok(()), |own| world.restore_sprite_handle(id, own)).map_err(textures.source.blame(entry))
}

fn add_light(world: &mut World, entry: &Spanned<Entry>, textures: &mut Textures) -> Result<()> {
    let light = read_item(Light::new([0.0; 2], 0.0), entry, world, textures)?;
    let handle = optional(entry.get_ref(), "handle", textures.source)?.map(Handle);
    let id = world.add_light(light).map_err(textures.source.blame(entry))?;
    handle.map_or(Ok(()), |own| world.restore_light_handle(id, own)).map_err(textures.source.blame(entry))
}

fn object(world: &mut World, entry: &Spanned<Entry>, textures: &mut Textures) -> Result<Object> {
    let mut object = read_item(Object::default(), entry, world, textures)?;
    if !entry.get_ref().contains_key("at") {
        let nowhere = || textures.source.blame(entry)(invalid!("an object needs `at` or `points`"));
        object.position = Object::place_of(&object.points, object.is_closed).ok_or_else(nowhere)?;
    }
    Ok(object)
}

fn launch(world: &mut World, given: &model::Pushwall, under: Option<TileId>) -> Result<()> {
    let cell = FloorCell::new(given.at.0, given.floor);
    check_inside(world, "cell", cell.cell)?;
    let offset = within("the offset", given.offset.unwrap_or(0.0), 0.0..=1.0_f64.next_down())?;
    let tile = world.tile_at(cell);
    let (left, under) = (given.cells_left.unwrap_or(tile.push_distance), under.unwrap_or(tile.leaves));
    if given.face == Face::Inside || !world.push_wall(cell, given.face, offset, left, under)? {
        return Err(invalid!(
            "nothing can slide from cell {cell}: that needs a block with cells left to go, and open, level floor beyond"
        ));
    }
    Ok(())
}
