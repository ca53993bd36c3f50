//! Maps in zip archives, and which file of several is the map.

use std::io::{Cursor, Write};

use gridcast_formats as formats;
use zip::write::SimpleFileOptions;

use crate::common::*;

const GRID: &str = "######\n#....#\n#.#..#\n######\n";
const SKETCH: &str = "Ideas for the next one\n\nXXXX\nX..X\nXXXX\n\nand a cellar below it\n";
const CARGO: &str = "[package]\nname = 'game'\nversion = '0.1.0'\n[dependencies]\ngridcast = '0.1'\n";

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

#[test]
fn a_packed_world_opens_as_a_map() {
    let folder = Folder::empty();
    for name in MAPS {
        let world = load(name).world;
        let path = folder.write("packed.zip", formats::to_bytes(&world).unwrap());
        let loaded = formats::load(&path).unwrap();
        assert_eq!(folder.saved(&loaded.world), folder.saved(&world), "{name}");
        assert_eq!(loaded.files, [path]);
    }
}

#[test]
fn paths_may_be_spelt_as_any_packer_does() {
    let folder = Folder::empty();
    let expected = folder.saved(&load("office.yaml").world);
    for prefix in ["", "./", "/", "maps/", "./maps/", ".\\maps\\"] {
        let [map, image] = ["office.yaml", "office.pgm"].map(|name| (format!("{prefix}{name}"), bytes(name)));
        let files = [(&*map.0, &map.1[..]), (&image.0, &image.1), ("__MACOSX/a.tmx", b"?"), ("._a.tmx", b"?")];
        let loaded = formats::load(folder.write("a.ZIP", zip(&files))).unwrap();
        assert_eq!(folder.saved(&loaded.world), expected, "{prefix}");
    }
}

#[test]
fn the_map_is_found_among_other_files() {
    let folder = Folder::empty();
    let others = [
        ("Cargo.toml", CARGO),
        ("notes.txt", GRID),
        ("a.txt", "Only a few words about it, and no map at all."),
        ("README.md", GRID),
        ("package.json", "{ \"name\": \"game\" }"),
        ("compose.yaml", "services:\n  web:\n    image: nginx\n"),
    ];
    for name in ["cellar.txt", "cellar.csv", "cellar.map", "cellar.png"] {
        let path = format!("maps/{name}");
        let contents = bytes(name);
        let mut files = Vec::from_iter(others.map(|(name, text)| (name, text.as_bytes())));
        files.push((&path, &contents));
        let read = |name: &str| Ok(files.iter().find(|file| file.0 == name).unwrap().1.to_vec());
        let names = Vec::from_iter(files.iter().map(|file| file.0));
        assert_eq!(formats::Options::default().choose(&names, read).unwrap().name, path);
    }
    let loaded = formats::load(folder.write("a.zip", zip(&[("a.txt", SKETCH.as_bytes()), ("b.txt", GRID.as_bytes())])));
    let loaded = loaded.unwrap();
    assert_eq!(drawing(&loaded.world), CELLAR);
    assert_warns(&loaded, &["b.txt: this is opened, and not \"a.txt\""]);
}

#[test]
fn a_broken_level_is_blamed_and_not_passed_over_for_its_texture() {
    let files = [("level.toml", &b"version = 3\ngrid = oops"[..]), ("cellar.png", &bytes("cellar.png"))];
    assert_refused(Folder::empty().write("a.zip", zip(&files)), &["a.zip: level.toml: line 2"]);
}

#[test]
fn a_bad_archive_is_refused() {
    let folder = Folder::empty();
    let whole = zip(&[("a.txt", GRID.as_bytes())]);
    assert_refused(folder.write("a.zip", &whole[..whole.len() / 2]), &["not a whole zip archive"]);
    assert_refused(folder.write("a.zip", zip(&[])), &["no files"]);
    assert_refused(folder.write("a.zip", zip(&[("a.txt", b"#"), ("./a.txt", b"#")])), &["two files are called a.txt"]);
    assert_refused(folder.write("a.zip", zip(&[("b.zip", &whole)])), &["b.zip", "binary"]);
    let large = formats::unzip(&zip(&[("a", &[0; 1 << 20]), ("b", &[0])]), 1 << 20);
    assert!(large.unwrap_err().to_string().contains("more than 1 MB"));
}

#[test]
fn an_image_does_not_silently_stand_in_for_a_broken_grid() {
    let files = [("map.csv", &b"1,1,1\n1,NaN,1\n1,1,1"[..]), ("cellar.png", &bytes("cellar.png"))];
    let loaded = formats::load(Folder::empty().write("a.zip", zip(&files))).unwrap();
    assert_warns(&loaded, &["no map can be read from \"map.csv\""]);
}

#[test]
fn a_tiled_project_of_any_name_is_found() {
    let door =
        r#"{ "name": "door", "type": "class", "members": [{ "name": "resistance", "type": "float", "value": 7 }] }"#;
    let project = format!(r#"{{ "folders": ["."], "propertyTypes": [{door}] }}"#);
    let files = [("game/keep.tmx", &bytes("keep.tmx")[..]), ("game/other.tiled-project", project.as_bytes())];
    let world = formats::load(Folder::empty().write("a.zip", zip(&files))).unwrap().world;
    assert_eq!(world.tile_at([2, 2]).resistance, Some(7.0));
}
