use std::fs;

use glam::IVec2;
use gridcast_core::{Camera, Engine, Face, Frame, Sprite, Terrain, Texture, Tile, TileId, World};
use gridcast_formats as formats;

use crate::common::*;

#[track_caller]
pub fn assert_survives(world: &World) -> World {
    let folder = Folder::new();
    let first = folder.saved(world);
    let loaded = formats::load(folder.path("saved.toml")).unwrap();
    let is_idle = |sprite: &Sprite| sprite.plays_once_from.is_some() && sprite.frames_per_second == 0.0;
    let idle_keys = world.sprites().filter(|(_, sprite)| is_idle(sprite)).map(|_| "`plays_once_from` has no effect");
    assert_warns(&loaded, &Vec::from_iter(idle_keys));
    let again = loaded.world;
    assert_eq!(folder.saved(&again), first);
    assert!(again.tiles().eq(world.tiles()));
    assert!(again.sprites().eq(world.sprites()) && again.lights().eq(world.lights()));
    assert_eq!((again.atmosphere(), again.metric_frame()), (world.atmosphere(), world.metric_frame()));
    assert_eq!((again.start(), again.time(), again.size()), (world.start(), world.time(), world.size()));
    assert_eq!((again.properties(), again.objects()), (world.properties(), world.objects()));
    let tiles = world.tiles().flat_map(|(_, tile)| tile.walls.into_iter().chain([tile.floor]).chain(tile.ceiling));
    for texture in tiles.chain(world.sprites().map(|(_, sprite)| sprite.texture)) {
        assert_eq!(again.texture(texture), world.texture(texture));
    }
    let size = world.size().as_ivec2();
    for cell in (0..size.x * size.y).map(|index| IVec2::new(index % size.x, index / size.x)) {
        assert_eq!((again.cell(cell), again.material(cell)), (world.cell(cell), world.material(cell)), "{cell}");
    }
    again
}

fn first_view(world: &World) -> Vec<[u8; 4]> {
    let mut frame = Frame::new(96, 64).unwrap();
    Engine::reference().render(world, &Camera::new(world.start().unwrap()), &mut frame).unwrap();
    frame.colour().to_vec()
}

#[test]
fn every_format_converts_to_a_level_that_renders_the_same_frame() {
    let worlds = MAPS.map(|name| (name, load(name).world));
    for (name, world) in worlds.into_iter().chain([("the built-in level", builtin_level())]) {
        let view = first_view(&world);
        assert!(view.iter().any(|&pixel| pixel != view[0]), "{name} shows nothing");
        assert!(first_view(&assert_survives(&world)) == view, "{name} looks different");
    }
}

#[test]
fn moving_parts_carry_on_after_a_save() {
    let (folder, mut world) = (Folder::new(), load("version-1.toml").world);
    world.activate((4, 1), Face::West).unwrap();
    for _ in 0..8 {
        let mut again = assert_survives(&world);
        world.advance(0.25).unwrap();
        again.advance(0.25).unwrap();
        assert_eq!(folder.saved(&again), folder.saved(&world));
    }
}

#[test]
fn any_name_and_unused_things_survive() {
    let mut world = World::new(2, 2).unwrap();
    let strip = Texture::builtin("torch").unwrap().with_sheet(2, 1).unwrap();
    let textures = [strip.clone(), strip, Texture::colour([150, 150, 150, 255]), Texture::colour([1, 2, 3, 4])];
    let names = ["'''\"\"\"\\", "line\r\nbreak\0\u{7f}", "\u{feff}é█", "."];
    for (texture, name) in textures.into_iter().zip(names) {
        let texture = world.add_texture(texture).unwrap();
        let (mut tile, mut sprite) = (Tile::wall(texture), Sprite::new(texture, (0.1 + 0.2, 1e-9)));
        (tile.name, sprite.name) = (name.to_owned(), name.to_owned());
        let id = world.add_tile(tile).unwrap();
        world.edit_tile(TileId::EMPTY, |empty| (empty.leaves, empty.resistance) = (id, Some(0.5))).unwrap();
        world.add_sprite(sprite).unwrap();
    }
    assert_survives(&world);
}

#[test]
fn keys_grow_with_the_number_of_tiles() {
    for count in [90, 91, 8101] {
        let mut world = World::new(100, 100).unwrap();
        let tiles: Vec<TileId> = (0..count).map(|_| world.add_tile(Tile::default()).unwrap()).collect();
        world.fill(|cell| tiles[(cell.y * 100 + cell.x) as usize % count]).unwrap();
        assert_survives(&world);
    }
}

#[test]
fn a_saved_grid_looks_like_its_map() {
    assert!(Folder::new().saved(&load("cellar.txt").world).contains("######\n#....#\n#.2..#\n######\n"));
}

#[test]
fn a_failed_save_leaves_the_old_level() {
    let folder = Folder::new();
    let old = folder.saved(&load("cellar.txt").world);
    folder.write("gridcast-textures", "a file in the folder's way");
    assert!(formats::save(&load("keep.tmx").world, folder.path("saved.toml")).is_err());
    assert_eq!(fs::read_to_string(folder.path("saved.toml")).unwrap(), old);
}
