//! Today's reference gives the release's bytes. `scripts/check-released` runs this inside a copy of
//! the release, whose seeded inputs cannot change. The digests were made with the release's library, but for
//! corrected results: pictures that show a door's back or a top under the sky, and the saved `keep.ldtk`,
//! which keeps its trigger.

#![allow(dead_code)]

#[path = "../src/bin/gridcast/checks.rs"]
mod checks;
#[path = "../src/bin/gridcast/scenes.rs"]
mod scenes;

use std::fmt::Write;

use gridcast::*;

/// FNV-1a.
fn digest(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn worlds() -> Vec<(String, World)> {
    let mut worlds = Vec::new();
    let files = ["cellar.txt", "cellar.map", "office.yaml", "scene.cub", "keep.tmx", "keep.ldtk", "version-1.toml"];
    let paths = files.map(|name| format!("tests/formats/fixtures/{name}"));
    for path in paths.into_iter().chain(["assets/levels/castle.toml".to_owned(), "assets/levels/maze.txt".to_owned()]) {
        worlds.push((path.rsplit('/').next().unwrap().to_owned(), formats::load(&path).unwrap().world));
    }
    for (feature, seed) in scenes::FEATURES.into_iter().zip(1..) {
        worlds.push((format!("{feature:?}"), scenes::random_world(seed, &[feature]).unwrap()));
    }
    worlds.push(("All".to_owned(), scenes::random_world(0, &scenes::FEATURES).unwrap()));
    worlds
}

#[test]
fn kernels_frames_and_saved_files_give_the_released_bytes() {
    let (mut engine, mut found) = (Engine::new(Backend::Reference).unwrap(), String::new());
    let folder = tempfile::tempdir().unwrap();
    let (png, level) = (folder.path().join("start.png"), folder.path().join("level.toml"));
    for ((name, mut world), seed) in worlds().into_iter().zip(0..) {
        let mut frame = Frame::new(640, 540).unwrap();
        engine.render(&world, &Camera::new(world.start().unwrap()), &mut frame).unwrap();
        frame.save_png(&png).unwrap();
        let mut digests = vec![digest(&std::fs::read(&png).unwrap())];
        scenes::stir(&mut world, &mut fastrand::Rng::with_seed(seed)).unwrap();
        for kernel in checks::KERNELS {
            digests.push(digest(bytemuck::cast_slice(&checks::run(kernel, &mut engine, &world, seed).unwrap())));
        }
        formats::save(&world, &level).unwrap();
        digests.push(digest(&std::fs::read(&level).unwrap()));
        writeln!(found, "{name:<15}{digests:016x?}").unwrap();
    }
    assert!(found.lines().eq(include_str!("digests.txt").lines()), "the digests are now\n{found}");
}
