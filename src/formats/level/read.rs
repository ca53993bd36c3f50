//! Builds a world from a level file.

use gridcast_core::internal::{check_inside, invalid, within};
use gridcast_core::{Atmosphere, Error, Face, Light, MetricFrame, Pose, Result, Sprite, TileId, World};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use super::grids;
use super::legend::Legend;
use super::model::{self, Level, Source, VERSION};
use super::textures::Textures;
use crate::formats::files::line_at;
use crate::formats::reading::Reading;

pub fn read(text: &str, reading: &mut Reading) -> Result<World> {
    let (level, source) = (parse(text)?, Source(text));
    let mut legend = Legend::new(&level.legend, source)?;
    let mut world = grids::new_world(&level.grid, legend.key_length, source)?;
    let mut textures = Textures::new(&level.textures, &mut world, reading, source)?;
    legend.define(&level.legend, &mut world, &mut textures)?;
    grids::fill(&mut world, &level, &mut legend, source)?;
    set_scene(&mut world, &level, source)?;
    if let Some(atmosphere) = &level.atmosphere {
        set_atmosphere(&mut world, atmosphere, &mut textures, source)?;
    }
    for entry in &level.sprites {
        let sprite = sprite(&mut world, entry.get_ref(), &mut textures)?;
        world.add_sprite(sprite).map_err(source.blame(entry))?;
    }
    let mut dark = Vec::new();
    for entry in &level.lights {
        let reason = world.restore_light(light(entry.get_ref())).map_err(source.blame(entry))?;
        dark.extend(reason.map(|reason| (entry, reason)));
    }
    if let Some((entry, reason)) = dark.first() {
        let line = source.line(entry);
        reading
            .warn(format_args!("{} of the lights stay dark, the first on line {line}: with it, {reason}", dark.len()));
    }
    for entry in &level.doors {
        let &model::Door { at, openness, target } = entry.get_ref();
        world.place_door(at.0.into(), openness, target.unwrap_or(openness)).map_err(source.blame(entry))?;
    }
    for entry in &level.pushwalls {
        let under = entry.get_ref().under.as_ref().map(|key| legend.tile_of(&mut world, key)).transpose()?;
        launch(&mut world, entry.get_ref(), under).map_err(source.blame(entry))?;
    }
    Ok(world)
}

fn parse(text: &str) -> Result<Level> {
    let describe = |error: toml::de::Error| match error.span() {
        Some(span) => invalid!("line {}: {}", line_at(text, span.start), error.message()).caused_by(error),
        None => invalid!("{}", error.message()).caused_by(error),
    };
    let table = DeTable::parse(text).map_err(describe)?;
    let version = table.get_ref().get("version");
    let version = version.ok_or_else(|| invalid!("line 1: a level starts with `version = {VERSION}`"))?;
    let number =
        version.get_ref().as_integer().and_then(|whole| i64::from_str_radix(whole.as_str(), whole.radix()).ok());
    let refusal = match number {
        Some(VERSION) => return Level::deserialize(Deserializer::from(table)).map_err(describe),
        Some(newer) if newer > VERSION => {
            invalid!(
                "the level is of version {newer}, but this gridcast reads up to version {VERSION}; use a newer one"
            )
        }
        _ => invalid!("the version must be the number {VERSION}"),
    };
    Err(Source(text).blame(version)(refusal))
}

fn set_scene(world: &mut World, level: &Level, source: Source) -> Result<()> {
    if let Some(start) = &level.start {
        let [x, y, yaw] = start.get_ref().0;
        world.set_start(Pose::new(x, y, yaw)).map_err(source.blame(start))?;
    }
    if let Some(time) = &level.time {
        world.set_time(*time.get_ref()).map_err(source.blame(time))?;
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
        air.ambient = given.ambient.map_or(air.ambient, |colour| colour.0);
        air.fog = given.fog.map_or(air.fog, |colour| colour.0);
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
    sprite.bottom = given.bottom.unwrap_or_else(|| world.tile_at(sprite.position.floor().as_ivec2()).floor_height);
    sprite.size = given.size.map_or(sprite.size, |size| size.0.into());
    sprite.yaw = given.yaw.unwrap_or(sprite.yaw);
    sprite.frame = given.frame.unwrap_or(sprite.frame);
    sprite.frames_per_second = given.frames_per_second.unwrap_or(sprite.frames_per_second);
    sprite.opacity = given.opacity.unwrap_or(sprite.opacity);
    sprite.emissive = given.emissive.unwrap_or(sprite.emissive);
    Ok(sprite)
}

fn light(given: &model::Light) -> Light {
    let mut light = Light::new(given.at.0, given.radius);
    light.colour = given.colour.map_or(light.colour, |colour| colour.0);
    light.intensity = given.intensity.unwrap_or(light.intensity);
    light.yaw = given.yaw.unwrap_or(light.yaw);
    light.spread = given.spread.unwrap_or(light.spread);
    light
}

fn launch(world: &mut World, given: &model::Pushwall, under: Option<TileId>) -> Result<()> {
    let cell = given.at.0.into();
    check_inside(world, "cell", cell)?;
    let offset = within("the offset", given.offset.unwrap_or(0.0), 0.0..=1.0_f64.next_down())?;
    let tile = world.tile_at(cell);
    let (left, under) = (given.cells_left.unwrap_or(tile.push_distance), under.unwrap_or(tile.leaves));
    if given.face == Face::Inside || !world.launch(cell, given.face, offset, left, under)? {
        return Err(invalid!(
            "nothing can slide from cell {},{}: that needs a block with cells left to go, and open, level floor beyond",
            cell.x,
            cell.y
        ));
    }
    Ok(())
}
