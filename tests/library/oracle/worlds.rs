//! Small worlds in a ring of walls. Their textures have few texels, so that most pixels are far from any edge.

use gridcast::glam::DVec2;

use crate::scenes::{CORNERS, OPENINGS, between, cell_in};
use crate::*;

const SIDE: u32 = 11;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Rich,
    Outdoors { has_facades: bool },
}

pub fn add_texture(world: &mut World, random: &mut Rng, frames: u32) -> TextureId {
    let (width, height) = (random.u32(2..6) * frames, random.u32(2..6));
    let rgba = (0..width * height * 4).map(|_| random.u8(..)).collect();
    world.add_texture(Texture::from_rgba(width, height, rgba).unwrap().with_sheet(frames, 1).unwrap()).unwrap()
}

fn random_tile(index: usize, textures: &[TextureId; 8], random: &mut Rng, style: Style) -> Tile {
    let mut texture = || textures[random.usize(0..8)];
    let mut tile = Tile::open(texture(), Some(texture()));
    (tile.walls, tile.jamb) = ([(); 4].map(|()| texture()), (3..8).contains(&index).then(texture));
    let axis = [Axis::EastWest, Axis::NorthSouth][random.usize(0..2)];
    tile.shape = match index {
        0..3 => Shape::Block,
        3..5 => Shape::Thin(axis),
        5..8 => Shape::Door(axis),
        8..12 if style != Style::Plain => Shape::Wedge(CORNERS[random.usize(0..4)]),
        _ => Shape::Open,
    };
    tile.see_through = [2, 4, 7].contains(&index) || (index == 11 && style != Style::Plain);
    if random.bool() {
        (tile.floor_height, tile.ceiling_height) = (between(random, -0.4, 0.45), between(random, 0.7, 2.0));
    }
    if style != Style::Plain {
        tile.opens = OPENINGS[random.usize(0..4)];
        tile.frames_per_second = f64::from(random.u32(0..4));
        for from in [between(random, 0.0, 0.6), between(random, 0.7, 1.5)].into_iter().take(random.usize(0..3)) {
            tile.storeys.push(Storey { from, walls: [(); 4].map(|()| textures[random.usize(0..8)]) });
        }
    }
    if let Style::Outdoors { has_facades } = style {
        tile.ceiling = tile.ceiling.filter(|_| random.u32(0..3) == 0);
        let lowest = if tile.ceiling.is_some() { tile.ceiling_height } else { tile.floor_height.max(0.0) };
        tile.roof_height = (random.bool() || !has_facades).then(|| lowest + between(random, 0.05, 0.8));
        tile.roof = (random.u32(0..3) == 0).then(|| textures[random.usize(0..8)]);
    }
    tile
}

fn touches_a_wall(world: &World, sprite: &Sprite) -> bool {
    let knee = sprite.position.extend(sprite.bottom + (sprite.size.y / 2.0).min(0.25));
    let rim =
        (0..360).map(|degrees| Pose::new(0.0, 0.0, degrees.into()).direction().extend(0.0) * sprite.size.x * 0.51);
    world.sees(knee, knee).unwrap() && rim.into_iter().any(|way| !world.sees(knee, knee + way).unwrap())
}

pub fn furnished_world(random: &mut Rng, style: Style) -> World {
    let mut world = World::new(SIDE, SIDE).unwrap();
    let most_frames = if style == Style::Plain { 1 } else { 3 };
    let textures = std::array::from_fn(|index| add_texture(&mut world, random, index as u32 % most_frames + 1));
    let tiles =
        Vec::from_iter((0..40).map(|index| world.add_tile(random_tile(index, &textures, random, style)).unwrap()));
    if matches!(style, Style::Outdoors { .. }) {
        world.edit_tile(TileId::EMPTY, |tile| tile.ceiling = None).unwrap();
    }
    let is_edge = |cell: IVec2| cell.min_element() == 0 || cell.max_element() == SIDE as i32 - 1;
    world.fill(|cell| tiles[random.usize(0..if is_edge(cell) { 2 } else { tiles.len() })]).unwrap();
    for door in Vec::from_iter(cells(&world).filter(|&cell| world.door(cell).is_some())) {
        world.set_door(door, between(random, -0.3, 0.9).max(0.0)).unwrap();
    }
    for index in 0..if style == Style::Plain { 40 } else { 60 } {
        let place = cell_in(&world, random).as_dvec2() + DVec2::new(random.f64(), random.f64());
        let mut sprite = Sprite::new(textures[random.usize(0..8)], place);
        sprite.size = DVec2::new(between(random, 0.2, 2.0), between(random, 0.2, 1.5));
        (sprite.bottom, sprite.opacity) = (between(random, -0.3, 0.6), between(random, 0.4, 2.0).min(1.0));
        if style != Style::Plain {
            sprite.placement =
                [Placement::Facing, Placement::Wall, Placement::Floor, Placement::Floor, Placement::Ceiling][index % 5];
            sprite.bottom += if index % 6 == 0 || index % 5 == 4 { 1.0 } else { 0.0 };
            sprite.yaw = between(random, 0.0, 360.0);
            sprite.tint = [(); 3].map(|()| random.u8(100..));
            sprite.frames_per_second = f64::from(random.u32(0..4));
            sprite.plays_once_from = random.bool().then(|| f64::from(random.u32(0..3)));
        }
        // What a sprite does that touches a wall is tested apart.
        while sprite.placement == Placement::Facing && sprite.size.x > 0.01 && touches_a_wall(&world, &sprite) {
            sprite.size.x *= 0.7;
        }
        world.add_sprite(sprite).unwrap();
    }
    world.advance(1.125).unwrap();
    world
}

/// In an open cell or, outdoors, over any.
pub fn camera_in(world: &World, random: &mut Rng) -> Camera {
    let is_aloft = world.tile(TileId::EMPTY).unwrap().ceiling.is_none() && random.bool();
    let cell = std::iter::repeat_with(|| cell_in(world, random))
        .find(|&cell| is_aloft || world.tile_at(cell).shape == Shape::Open)
        .unwrap();
    let tile = world.tile_at(cell);
    let place = cell.as_dvec2() + DVec2::new(between(random, 0.1, 0.9), between(random, 0.1, 0.9));
    let mut camera = camera(place.x, place.y, between(random, 0.0, 360.0));
    (camera.fov, camera.pitch) = (between(random, 40.0, 120.0), between(random, -25.0, 25.0));
    let top = tile.roof_height.unwrap_or(0.0).max(tile.ceiling_height);
    let [floor, ceiling] = if is_aloft { [top, top + 1.5] } else { [tile.floor_height, tile.ceiling_height] };
    camera.eye = Some(between(random, floor + 0.05, ceiling - 0.05));
    (camera.depth_shading, camera.mipmaps) = (false, false);
    camera
}
