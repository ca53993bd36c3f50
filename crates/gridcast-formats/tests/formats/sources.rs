//! Maps, textures and whole worlds, with no file system.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{fs, io};

use gridcast_core::{Camera, Engine, ErrorKind, Face, Frame, Light, Result, Sprite, TextureId, World};
use gridcast_formats::{self as formats, Loaded, Options};

use crate::common::*;

/// The fixtures, in a folder that is on no disk.
fn archive() -> HashMap<String, Vec<u8>> {
    let entries = fs::read_dir(fixture("")).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (format!("game/maps/{}", entry.file_name().display()), fs::read(entry.path()).unwrap()))
        .collect()
}

fn open(files: &HashMap<String, Vec<u8>>, name: &str) -> Result<Loaded> {
    Options::default().load_from(name, |name| files.get(name).cloned().ok_or(io::ErrorKind::NotFound.into()))
}

#[test]
fn every_format_reads_from_memory_as_it_does_from_disk() {
    for name in MAPS {
        let (given, on_disk) = (open(&archive(), &format!("./game\\maps/{name}")).unwrap(), load(name));
        assert!(formats::to_bytes(&given.world) == formats::to_bytes(&on_disk.world), "{name}");
        assert_eq!(given.warnings.len(), on_disk.warnings.len(), "{name}");
        assert_eq!(given.files[0], PathBuf::from(format!("game/maps/{name}")));
    }
    let files = archive();
    let mut options = Options::default();
    options.level = Some("Crypt".to_owned());
    let crypt = options.load_from("game/maps/keep.ldtk", |name| Ok(files[name].clone())).unwrap();
    assert!(crypt.files.contains(&PathBuf::from("game/maps/crypt.ldtkl")));
}

#[test]
fn a_source_gets_plain_names_and_the_disk_is_left_alone() {
    let mut files = archive();
    files.insert("game/art/wall.png".to_owned(), files["game/maps/sheet.png"].clone());
    let on_disk = fixture("sheet.png").display().to_string().replace('\\', "/");
    let level = format!("version = 1\ngrid = '.'\n[textures]\na = '..\\art/./wall.png'\nb = '{on_disk}'");
    files.insert("game/maps/a.toml".to_owned(), level.into());
    assert_warns(&open(&files, "game/maps/a.toml").unwrap(), &["sheet.png: there is no such file"]);
    // A cub3D scene's paths start from any folder above it.
    files.insert("game/maps/b.cub".to_owned(), "NO ./art/wall.png\n111\n1N1\n111".into());
    let scene = open(&files, "game/maps/b.cub").unwrap().world;
    assert_eq!(
        scene.texture(scene.tile_at([0, 0]).walls[0]),
        formats::load_texture(fixture("sheet.png")).ok().as_ref()
    );
    assert_eq!(open(&files, "Cargo.toml").unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn textures_decode_from_bytes() {
    for name in ["sheet.png", "wall.xpm", "office.pgm"] {
        assert_eq!(
            formats::decode_texture(&fs::read(fixture(name)).unwrap()).unwrap(),
            formats::load_texture(fixture(name)).unwrap()
        );
    }
    assert_eq!(formats::decode_texture(b"words").unwrap_err().kind(), ErrorKind::Malformed);
}

fn first_view(world: &World) -> Frame {
    let mut frame = Frame::new(96, 64).unwrap().with_depth().with_ids();
    Engine::cpu(1).unwrap().render(world, &Camera::new(world.start().unwrap()), &mut frame).unwrap();
    frame
}

#[test]
fn a_world_comes_back_from_bytes_with_its_ids_and_goes_on_alike() {
    let worlds = MAPS.map(|name| load(name).world).into_iter().chain([builtin_level()]);
    for (mut world, seed) in worlds.zip(0..) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let add = |world: &mut World| {
            (
                world.add_sprite(Sprite::new(TextureId::GREY, [1.5, 1.5])).unwrap(),
                world.add_light(Light::new([1.5, 1.5], 2.0)).unwrap(),
            )
        };
        let mut added = [(); 9].map(|()| add(&mut world));
        random.shuffle(&mut added);
        for (sprite, light) in &added[..random.usize(1..=9)] {
            assert!(world.remove_sprite(*sprite).is_some() && world.remove_light(*light).is_some());
        }
        world.activate([4, 1], Face::West).and_then(|_| world.advance(0.3)).unwrap();

        let mut again = formats::from_bytes(&formats::to_bytes(&world).unwrap()).unwrap();
        for _ in 0..3 {
            assert!(again.sprites().eq(world.sprites()) && again.lights().eq(world.lights()));
            assert!(formats::to_bytes(&again) == formats::to_bytes(&world) && first_view(&again) == first_view(&world));
            assert_eq!(add(&mut again), add(&mut world));
            again.advance(0.4).and(world.advance(0.4)).unwrap();
        }
    }
}

#[test]
fn damaged_bytes_are_refused_or_give_the_same_world() {
    let bytes = formats::to_bytes(&load("keep.tmx").world).unwrap();
    let random = &mut fastrand::Rng::with_seed(1);
    for round in 0..400 {
        let (mut damaged, place) = (bytes.clone(), random.usize(..bytes.len()));
        if round % 4 == 0 {
            damaged.truncate(place)
        } else {
            damaged[place] ^= 1 << random.u8(..8)
        }
        match formats::from_bytes(&damaged) {
            Ok(world) => assert!(formats::to_bytes(&world).unwrap() == bytes, "byte {place}"),
            Err(error) => assert!(error.to_string().starts_with("these bytes are not a whole world: "), "{error}"),
        }
    }
}

#[test]
fn a_saved_textures_name_never_changes() {
    let mut world = World::new(1, 1).unwrap();
    world.add_texture(gridcast_core::Texture::from_rgba(2, 1, vec![1, 2, 3, 4, 5, 6, 7, 8]).unwrap()).unwrap();
    assert!(Folder::new().saved(&world).contains("gridcast-textures/fe186558f60eaa78.png"));
}
