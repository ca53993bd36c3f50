//! Builds a world from a level file.

use glam::DVec2;
use gridcast_core::support::{Door, Ids, check_inside, invalid, within};
use gridcast_core::{Atmosphere, Error, Face, Handle, Light, MetricFrame, Object, Pose, Result, Sprite, TileId, World};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use super::legend::Legend;
use super::model::{self, Level, Source, VERSION};
use super::textures::Textures;
use super::{census, grids};
use crate::cells;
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
    if let Some(atmosphere) = &level.atmosphere {
        set_atmosphere(&mut world, atmosphere, &mut textures, source)?;
    }
    for entry in &level.sprites {
        let sprite = sprite(&mut world, entry.get_ref(), &mut textures)?;
        let handle = entry.get_ref().handle.map(Handle);
        let added =
            world.add_sprite(sprite).and_then(|id| handle.map_or(Ok(()), |own| world.restore_sprite_handle(id, own)));
        added.map_err(source.blame(entry))?;
    }
    textures.finish(&mut world)?;
    let mut dark = Vec::new();
    for entry in &level.lights {
        let reason = add_light(&mut world, entry.get_ref()).map_err(source.blame(entry))?;
        dark.extend(reason.map(|reason| (entry, reason)));
    }
    if let Some((entry, reason)) = dark.first() {
        let line = source.line(entry);
        reading
            .warn(format_args!("{} of the lights stay dark, the first on line {line}: with it, {reason}", dark.len()));
    }
    let objects = level.objects.iter().map(|entry| object(entry.get_ref()).map_err(source.blame(entry)));
    world
        .restore_objects(objects.collect::<Result<_>>()?, |index, error| source.blame(&level.objects[index])(error))?;
    for entry in &level.doors {
        let &model::Door { at, openness, target, open_for } = entry.get_ref();
        let door = Door { openness, target: target.unwrap_or(openness), open_for: open_for.unwrap_or(0.0) };
        world.restore_door(at.0.into(), door).map_err(source.blame(entry))?;
    }
    for entry in &level.pushwalls {
        let under = entry.get_ref().under.as_ref().map(|key| legend.tile_of(&mut world, key)).transpose()?;
        launch(&mut world, entry.get_ref(), under).map_err(source.blame(entry))?;
    }
    warn_of_idle_keys(&world, &level, &legend, reading, text);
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
        keys.note_door(world.tile_at(door.at.0), door.open_for.is_some(), entry.span().start);
    }
    if let Some(air) = &level.atmosphere {
        let fog = air.fog.as_ref().map(|given| given.span().start);
        let sky_fog = air.sky_fog.as_ref().map(|given| given.span().start);
        keys.note_atmosphere(world.atmosphere(), |key| if key == "fog" { fog } else { sky_fog });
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
    if let Some(time) = &level.time {
        world.set_time(*time.get_ref()).map_err(source.blame(time))?;
    }
    if let Some(last) = &level.last_handle {
        world.restore_last_handle(Handle(*last.get_ref())).map_err(source.blame(last))?;
    }
    if let Some(properties) = &level.properties {
        world.set_properties(properties.get_ref().0.clone()).map_err(source.blame(properties))?;
    }
    if let Some(frame) = &level.frame {
        let &model::Frame { resolution, origin } = frame.get_ref();
        let metric = MetricFrame::new(resolution, origin.map_or([0.0; 3], |origin| origin.0));
        world.set_metric_frame(Some(metric.map_err(source.blame(frame))?));
    }
    Ok(())
}

fn set_atmosphere(world: &mut World, given: &model::Atmosphere, textures: &mut Textures, source: Source) -> Result<()> {
    let sky = textures.optional(world, given.sky.as_ref())?;
    world.edit_atmosphere(|air| {
        air.sky = sky;
        air.sky_fog = given.sky_fog.as_ref().is_some_and(|flag| *flag.get_ref());
        air.smooth = given.smooth;
        air.ambient = given.ambient.map_or(air.ambient, |colour| colour.0);
        air.fog = given.fog.as_ref().map_or(air.fog, |colour| colour.get_ref().0);
    })?;
    let mut set = |value: &Option<Spanned<f64>>, field: fn(&mut Atmosphere) -> &mut f64| match value {
        Some(value) => world.edit_atmosphere(|air| *field(air) = *value.get_ref()).map_err(source.blame(value)),
        None => Ok::<(), Error>(()),
    };
    set(&given.fog_distance, |air| &mut air.fog_distance)?;
    set(&given.eye_height, |air| &mut air.eye_height)?;
    set(&given.texture_size, |air| &mut air.texture_size)
}

fn sprite(world: &mut World, given: &model::Sprite, textures: &mut Textures) -> Result<Sprite> {
    let mut sprite = Sprite::new(textures.get(world, &given.texture)?, given.at.0);
    sprite.name = given.name.clone().unwrap_or_default();
    sprite.bottom = given.bottom.unwrap_or_else(|| cells::standing_height(world, sprite.position));
    sprite.size = given.size.map_or(sprite.size, |size| size.0.into());
    sprite.yaw = given.yaw.unwrap_or(sprite.yaw);
    sprite.frame = given.frame.unwrap_or(sprite.frame);
    sprite.frames_per_second = given.frames_per_second.unwrap_or(sprite.frames_per_second);
    sprite.opacity = given.opacity.unwrap_or(sprite.opacity);
    sprite.emissive = given.emissive.unwrap_or(sprite.emissive);
    sprite.tint = given.tint.map_or(sprite.tint, |colour| colour.0);
    sprite.plays_once_from = given.plays_once_from;
    sprite.placement = given.placement;
    sprite.clings = given.clings;
    sprite.solid_radius = given.solid_radius;
    sprite.properties = given.properties.0.clone();
    Ok(sprite)
}

fn object(given: &model::Object) -> Result<Object> {
    let points: Vec<DVec2> = given.points.iter().map(|point| point.0.into()).collect();
    let position = given.at.map(|at| at.0.into()).or_else(|| Object::place_of(&points, given.closed));
    let mut object = Object::new(position.ok_or_else(|| invalid!("an object needs `at` or `points`"))?);
    object.name = given.name.clone();
    object.class = given.class.clone();
    object.points = points;
    object.is_closed = given.closed;
    object.yaw = given.yaw;
    object.handle = given.handle.map(Handle);
    object.properties = given.properties.0.clone();
    Ok(object)
}

/// Returns why it stays dark, if it does.
fn add_light(world: &mut World, given: &model::Light) -> Result<Option<Error>> {
    let mut light = Light::new(given.at.0, given.radius);
    light.colour = given.colour.map_or(light.colour, |colour| colour.0);
    light.intensity = given.intensity.unwrap_or(light.intensity);
    light.yaw = given.yaw.unwrap_or(light.yaw);
    light.spread = given.spread.unwrap_or(light.spread);
    light.properties = given.properties.0.clone();
    let (id, reason) = world.restore_light(light)?;
    given.handle.map_or(Ok(()), |handle| world.restore_light_handle(id, Handle(handle)))?;
    Ok(reason)
}

fn launch(world: &mut World, given: &model::Pushwall, under: Option<TileId>) -> Result<()> {
    let cell = given.at.0.into();
    check_inside(world, "cell", cell)?;
    let offset = within("the offset", given.offset.unwrap_or(0.0), 0.0..=1.0_f64.next_down())?;
    let tile = world.tile_at(cell);
    let (left, under) = (given.cells_left.unwrap_or(tile.push_distance), under.unwrap_or(tile.leaves));
    if given.face == Face::Inside || !world.push_wall(cell, given.face, offset, left, under)? {
        return Err(invalid!(
            "nothing can slide from cell {},{}: that needs a block with cells left to go, and open, level floor beyond",
            cell.x,
            cell.y
        ));
    }
    Ok(())
}
