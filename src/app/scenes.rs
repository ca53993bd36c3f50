//! Seeded worlds, cameras and centres, for `verify`, `bench` and the tests.

use crate::{
    Axis, Camera, Corner, Face, Light, Opening, Placement, Pose, Result, Shape, Sprite, Stops, Storey, Sun, Terrain,
    Texture, TextureId, Tile, TileId, World,
};
use fastrand::Rng;
use glam::{DVec2, IVec2};

pub use super::chance::{any_floor, between, cell_in};
use super::chance::{below, floor_cell_in};
use super::tall_scenes::{add_boxes, add_floors, add_lifts, add_mirrors, add_slopes};
use Feature::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Doors,
    Pushwalls,
    Glass,
    Heights,
    Sky,
    Sprites,
    Lights,
    /// Tops and storeys.
    Roofs,
    /// Wedges, and every way for a door to open.
    Shapes,
    /// Tiles that play, textures that are replaced, and every kind of sprite.
    Surfaces,
    Smooth,
    Floors,
    Slopes,
    /// Boxes, and textures of their own size.
    Boxes,
    /// Mirrors and water.
    Mirrors,
    Lifts,
    /// The sun, sky light and occlusion, and sprites that cast shadows.
    Daylight,
}

type Addition = fn(&mut World, &mut Rng) -> Result<()>;

pub const FEATURES: [Feature; 17] = [
    Doors, Pushwalls, Glass, Heights, Sky, Sprites, Lights, Roofs, Shapes, Surfaces, Smooth, Floors, Slopes, Boxes,
    Mirrors, Lifts, Daylight,
];
pub const CORNERS: [Corner; 4] = [Corner::NorthWest, Corner::NorthEast, Corner::SouthEast, Corner::SouthWest];
pub const OPENINGS: [Opening; 4] = [Opening::Slide, Opening::SlideBack, Opening::Split, Opening::Rise];
const PLACEMENTS: [Placement; 4] = [Placement::Facing, Placement::Ceiling, Placement::Wall, Placement::Floor];

/// The sun that the tools give to a level that has none.
pub fn first_sun() -> Sun {
    Sun::new(135.0, 30.0)
}

/// A cell that is open, if one turns up soon.
pub fn open_cell(terrain: &impl Terrain, random: &mut Rng) -> IVec2 {
    let found =
        std::iter::repeat_with(|| cell_in(terrain, random)).take(1000).find(|&cell| !terrain.material(cell).is_solid());
    found.unwrap_or_default()
}

pub fn open_pose(terrain: &impl Terrain, random: &mut Rng) -> Pose {
    let position =
        open_cell(terrain, random).as_dvec2() + DVec2::new(between(random, 0.2, 0.8), between(random, 0.2, 0.8));
    Pose { position, yaw: between(random, 0.0, 360.0) }
}

/// Mostly in the open; some snapped to grid lines and diagonals, some in walls, some off the map.
pub fn awkward_pose(terrain: &impl Terrain, random: &mut Rng) -> Pose {
    let mut pose = open_pose(terrain, random);
    match random.u32(0..10) {
        0..3 => pose = Pose { position: (pose.position * 2.0).round() / 2.0, yaw: f64::from(random.i32(-8..8) * 45) },
        3 => pose.position = cell_in(terrain, random).as_dvec2() + random.f64(),
        4 => pose.position -= pose.direction() * between(random, 0.0, 12.0).exp2(),
        _ => {}
    }
    pose
}

pub fn awkward_camera(world: &World, random: &mut Rng) -> Camera {
    let mut camera = Camera::new(awkward_pose(world, random));
    camera.fov = [66.0, 66.0, 90.0, 90.0, 1.0, 179.0, between(random, 20.0, 150.0)][below(random, 7)];
    camera.pitch = if random.bool() { 0.0 } else { between(random, -40.0, 40.0) };
    camera.eye = (random.u32(0..4) == 0).then(|| {
        between(random, -0.2, if gridcast_core::kernel::Scenery::from(world).needs().is_rich { 3.6 } else { 1.6 })
    });
    if let floor @ 1.. = any_floor(world, random) {
        camera.eye = Some(world.floors()[floor] + between(random, -0.2, 1.2));
    }
    if gridcast_core::kernel::Scenery::from(world).needs().has_mirrors {
        camera.own_sprite = world.sprites().nth(below(random, 8)).map(|(id, _)| id);
    }
    camera.draw_distance = if random.u32(0..5) == 0 { between(random, 0.0, 12.0) } else { f64::INFINITY };
    (camera.depth_shading, camera.mipmaps) = (random.u32(0..4) != 0, random.u32(0..4) != 0);
    camera
}

fn noise(world: &mut World, random: &mut Rng, frames: u32, directions: u32) -> Result<TextureId> {
    world.add_texture(noisy(random, frames, directions)?)
}

fn noisy(random: &mut Rng, frames: u32, directions: u32) -> Result<Texture> {
    let (width, height) = (random.u32(1..70) * frames, random.u32(1..70) * directions);
    let mut rgba = vec![0; (width * height * 4) as usize];
    random.fill(&mut rgba);
    Texture::from_rgba(width, height, rgba)?.with_sheet(frames, directions)
}

fn colour(random: &mut Rng) -> [u8; 3] {
    [random.u8(..), random.u8(..), random.u8(..)]
}

/// A borderless world of noise textures, so that one texel's difference shows.
pub fn random_world(seed: u64, features: &[Feature]) -> Result<World> {
    let (random, has) = (&mut Rng::with_seed(seed), |feature: Feature| features.contains(&feature));
    let mut world = World::new(random.u32(6..40), random.u32(6..40))?;
    let textures = (0..6).map(|_| noise(&mut world, random, 1, 1)).collect::<Result<Vec<_>>>()?;
    let mut tiles = vec![TileId::EMPTY; 12];
    for index in 0..32 {
        let mut texture = || textures[below(random, 6)];
        let mut tile = Tile::open(texture(), Some(texture()));
        (tile.walls, tile.jamb) = ([(); 4].map(|()| texture()), Some(texture()));
        let axis = if random.bool() { Axis::EastWest } else { Axis::NorthSouth };
        match index {
            0..4 => tile.shape = Shape::Block,
            4..7 if has(Doors) => tile.shape = if index == 4 { Shape::Thin(axis) } else { Shape::Door(axis) },
            7..9 if has(Pushwalls) => (tile.shape, tile.push_distance) = (Shape::Block, 2),
            9..13 if has(Glass) => {
                (tile.shape, tile.see_through) = ([Shape::Block, Shape::Door(axis), Shape::Thin(axis)][index % 3], true)
            }
            13..22 if has(Heights) => {
                (tile.floor_height, tile.ceiling_height) =
                    (f64::from(random.i32(-4..6)) / 8.0, between(random, 0.7, 3.0))
            }
            _ => {}
        }
        tile.ceiling = tile.ceiling.filter(|_| !has(Sky) || random.u32(0..3) == 0);
        tile.emissive = random.u32(0..8) == 0;
        tile.resistance = (random.u32(0..3) != 0 && index < 14).then(|| f64::from(random.u32(0..40)) / 4.0);
        tiles.push(world.add_tile(tile)?);
    }
    world.edit_tile(TileId::EMPTY, |tile| {
        (tile.floor, tile.ceiling) = (textures[0], Some(textures[1]).filter(|_| !has(Sky)))
    })?;
    world.fill(|_| tiles[below(random, tiles.len())])?;
    world.edit_atmosphere(|air| {
        (air.fog, air.fog_distance) = (colour(random), between(random, 2.0, 40.0));
        air.sky = Some(textures[2]).filter(|_| has(Sky));
        air.texture_size = if random.u32(0..4) == 0 { between(random, 1.0, 5.0) } else { 1.0 };
        air.ambient = if has(Lights) || has(Daylight) { colour(random).map(|part| part / 3) } else { [255; 3] };
    })?;
    if has(Sprites) {
        let sheets = [textures[3], noise(&mut world, random, 3, 1)?, noise(&mut world, random, 2, 8)?];
        for index in 0..120 {
            let position = cell_in(&world, random).as_dvec2() + if random.bool() { 0.5 } else { random.f64() };
            let mut sprite = Sprite::new(sheets[index % 3], position);
            (sprite.size, sprite.bottom) =
                (DVec2::new(between(random, 0.1, 2.5), between(random, 0.1, 1.5)), between(random, -0.2, 0.6));
            (sprite.yaw, sprite.frames_per_second) = (between(random, -360.0, 360.0), between(random, 0.0, 20.0));
            (sprite.opacity, sprite.emissive) = (between(random, 0.3, 2.0).min(1.0), random.u32(0..4) == 0);
            world.add_sprite(sprite)?;
        }
    }
    for _ in 0..if has(Lights) { 6 } else { 0 } {
        let mut light = Light::new(open_pose(&world, random).position, between(random, 1.0, 9.0));
        (light.colour, light.intensity, light.yaw) =
            (colour(random), between(random, 0.5, 4.0), between(random, 0.0, 360.0));
        light.spread = between(random, 20.0, 600.0).min(360.0);
        light.height = random.bool().then(|| between(random, -0.2, 3.0));
        light.pitch = between(random, -90.0, 90.0);
        world.add_light(light)?;
    }
    if has(Shapes) {
        add_shapes(&mut world, &tiles, random)?;
    }
    if has(Roofs) {
        add_roofs(&mut world, &textures, random)?;
    }
    if has(Surfaces) {
        add_surfaces(&mut world, &tiles, random)?;
    }
    let additions: [(Feature, Addition); 6] = [
        (Slopes, add_slopes),
        (Boxes, add_boxes),
        (Mirrors, add_mirrors),
        (Lifts, add_lifts),
        (Floors, add_floors),
        (Daylight, add_daylight),
    ];
    additions.into_iter().filter(|&(feature, _)| has(feature)).try_for_each(|(_, add)| add(&mut world, random))?;
    world.edit_atmosphere(|air| (air.smooth, air.sky_fog) = (has(Smooth), has(Roofs)))?;
    stir(&mut world, random).map(|()| world)
}

fn add_shapes(world: &mut World, tiles: &[TileId], random: &mut Rng) -> Result<()> {
    for (index, &id) in tiles.iter().rev().take(12).enumerate() {
        world.edit_tile(id, |tile| {
            let axis = if random.bool() { Axis::EastWest } else { Axis::NorthSouth };
            tile.shape = if index < 6 { Shape::Wedge(CORNERS[index % 4]) } else { Shape::Door(axis) };
            tile.see_through = random.u32(0..5) == 0;
            tile.opens = OPENINGS[index % 4];
            tile.door_speed = between(random, 0.5, 3.0);
            tile.shuts_after = random.bool().then_some(0.1);
        })?;
    }
    Ok(())
}

fn add_roofs(world: &mut World, textures: &[TextureId], random: &mut Rng) -> Result<()> {
    for id in Vec::from_iter(world.tiles().map(|(id, _)| id)) {
        world.edit_tile(id, |tile| {
            tile.ceiling = tile.ceiling.filter(|_| random.u32(0..3) == 0);
            tile.roof = random.bool().then(|| textures[below(random, textures.len())]);
            let lowest = if tile.ceiling.is_some() { tile.ceiling_height } else { tile.floor_height + 0.1 };
            tile.roof_height = random.bool().then(|| lowest + between(random, 0.0, 1.5));
            let mut from = between(random, -0.8, 0.5);
            for _ in 0..random.u32(0..4) {
                from += between(random, 0.05, 0.8);
                tile.storeys.push(Storey { from, walls: [(); 4].map(|()| textures[below(random, textures.len())]) });
            }
        })?;
    }
    Ok(())
}

fn add_surfaces(world: &mut World, tiles: &[TileId], random: &mut Rng) -> Result<()> {
    let spare = noise(world, random, 1, 1)?;
    let sheets = [noise(world, random, 1, 1)?, noise(world, random, 3, 1)?, noise(world, random, 5, 1)?];
    world.remove_texture(spare)?;
    for &id in tiles.iter().step_by(3) {
        world.edit_tile(id, |tile| {
            tile.floor = sheets[1];
            tile.walls[below(random, 4)] = sheets[2];
            tile.frames_per_second = between(random, 0.0, 20.0);
        })?;
    }
    for index in 0..160 {
        let mut sprite = Sprite::new(sheets[index % 3], open_pose(world, random).position);
        sprite.placement = PLACEMENTS[index % 4];
        sprite.size = DVec2::new(between(random, 0.1, 2.5), between(random, 0.1, 1.5));
        sprite.bottom = world.floor_height(sprite.position) + between(random, -0.1, 0.3);
        sprite.bottom += if sprite.placement == Placement::Ceiling { 1.0 } else { 0.0 };
        sprite.yaw = if random.bool() { f64::from(random.i32(0..8) * 45) } else { between(random, 0.0, 360.0) };
        sprite.tint = if random.bool() { colour(random) } else { sprite.tint };
        sprite.frames_per_second = between(random, 0.0, 9.0);
        sprite.plays_once_from = random.bool().then(|| between(random, 0.0, 1.0));
        sprite.emissive = random.u32(0..4) == 0;
        world.add_sprite(sprite)?;
    }
    for _ in 0..80 {
        let pose = open_pose(world, random);
        let from = pose.position.extend(world.floor_height(pose.position) + 0.4);
        let shot = world.trace(from, from + pose.direction().extend(0.0) * 4.0, 0.0, Stops::Movement, |_, _| false)?;
        if let Some(contact) = shot.filter(|contact| world.contains(contact.point.truncate().floor().as_ivec2())) {
            world.add_sprite(Sprite::decal(sheets[0], contact.point, contact.normal, between(random, 0.2, 1.5)))?;
        }
    }
    Ok(())
}

fn add_daylight(world: &mut World, random: &mut Rng) -> Result<()> {
    let mut sun = Sun::new(between(random, 0.0, 360.0), between(random, 1.0, 90.0));
    if random.u32(0..4) == 0 {
        sun = Sun::new(f64::from(random.i32(0..8) * 45), f64::from(random.i32(0..3) * 45));
    }
    sun.colour = colour(random);
    sun.intensity = between(random, 0.5, 4.0);
    world.edit_atmosphere(|air| {
        air.sun = Some(sun);
        air.sky_light = if random.bool() { colour(random) } else { [0; 3] };
        air.occlusion = between(random, -1.0, 1.0).max(0.0);
    })?;
    let casting = Vec::from_iter(world.sprites().map(|(id, _)| id).step_by(5));
    casting.into_iter().try_for_each(|id| world.edit_sprite(id, |sprite| sprite.shadow = true))
}

/// Edits a world as a game would in a tick: doors, pushwalls, cells, sprites, lights and the sun, and textures if it has before.
pub fn stir(world: &mut World, random: &mut Rng) -> Result<()> {
    for _ in 0..world.size().element_product().min(2000) / 2 {
        world.activate(
            floor_cell_in(world, random),
            [Face::North, Face::East, Face::South, Face::West][below(random, 4)],
        )?;
    }
    world.advance(between(random, 0.1, 0.6))?;
    for _ in 0..3 {
        world.set_cell(floor_cell_in(world, random), world.cell(cell_in(world, random)))?;
    }
    for (index, id) in world.sprites().map(|(id, _)| id).step_by(7).collect::<Vec<_>>().into_iter().enumerate() {
        let position = open_pose(world, random).position;
        if index % 4 == 0 {
            drop(world.remove_sprite(id))
        } else {
            world.edit_sprite(id, |sprite| sprite.position = position)?
        }
    }
    for id in world.lights().map(|(id, _)| id).step_by(3).collect::<Vec<_>>() {
        let (position, radius) = (open_pose(world, random).position, between(random, 1.0, 7.0));
        world.edit_light(id, |light| (light.position, light.radius) = (position, radius))?;
    }
    if world.atmosphere().sun.is_some() && random.bool() {
        world.edit_atmosphere(|air| air.sun.iter_mut().for_each(|sun| sun.yaw += 10.0))?;
    }
    if gridcast_core::kernel::WorldTables::of(&*world).mips.key.is_none() {
        let frames = random.u32(1..4);
        world.replace_texture(world.tile_at(cell_in(world, random)).floor, noisy(random, frames, 1)?)?;
    }
    Ok(())
}
