use std::fs;
use std::path::{Path, PathBuf};

use gridcast_core::{Error, Properties, Shape, Terrain, TextureId, World};
use gridcast_formats::{self as formats, Loaded, Options};
use tempfile::TempDir;

/// A map of each format.
pub const MAPS: [&str; 13] = [
    "cellar.txt",
    "cellar.csv",
    "cellar.map",
    "cellar.png",
    "office.yaml",
    "scene.cub",
    "keep.tmx",
    "keep.tmj",
    "keep.lua",
    "keep.ldtk",
    "version-1.toml",
    "version-2.toml",
    "version-3.toml",
];
pub const CELLAR: &str = "######/#....#/#.#..#/######";

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/fixtures").join(name)
}

/// A fixture's text, whatever line ends the checkout gave it.
pub fn text(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap().replace("\r\n", "\n")
}

pub fn load(name: &str) -> Loaded {
    formats::load(fixture(name)).unwrap()
}

pub fn builtin_level() -> World {
    formats::parse_level(include_str!("../../../../assets/levels/castle.toml")).unwrap()
}

/// A copy of the fixtures that a test may change.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self::empty();
        for entry in fs::read_dir(fixture("")).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
        }
        folder
    }

    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    /// Writes a fixture with one change.
    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) -> PathBuf {
        assert!(text(name).contains(from), "{name} has no {from:?}");
        self.write(name, text(name).replacen(from, to, 1))
    }

    /// Everything about a world, as the text of its level file.
    pub fn saved(&self, world: &World) -> String {
        formats::save(world, self.path("saved.toml")).unwrap();
        fs::read_to_string(self.path("saved.toml")).unwrap()
    }
}

pub fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

/// The shapes of a map's cells, with `/` between rows.
pub fn drawing(world: &World) -> String {
    let symbol = |x, y| match world.tile_at((x, y)).shape {
        Shape::Block => '#',
        Shape::Door(_) => 'D',
        Shape::Thin(_) => '=',
        _ => '.',
    };
    let size = world.size().as_ivec2();
    (0..size.y).map(|y| (0..size.x).map(|x| symbol(x, y)).collect()).collect::<Vec<String>>().join("/")
}

pub fn texels(world: &World, texture: TextureId) -> Vec<[u8; 4]> {
    world.texture(texture).unwrap().rgba().as_chunks().0.to_vec()
}

/// Properties as a level file writes them.
pub fn data(table: &str) -> Properties {
    formats::parse_level(&format!("version = 2\ngrid = '.'\nproperties = {{ {table} }}")).unwrap().properties().clone()
}

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];

/// Asserts that a map is refused with a message that names it and has each of `parts`.
#[track_caller]
pub fn assert_refused(path: impl AsRef<Path>, parts: &[&str]) {
    let error = formats::load(&path).expect_err("the map opened");
    assert!(matches!(&error, Error::File { path: blamed, .. } if blamed == path.as_ref()), "{error:?}");
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "{error} lacks one of {parts:?}");
}

/// Asserts that there is one warning for each of `parts`, and no other.
#[track_caller]
pub fn assert_warns(loaded: &Loaded, parts: &[&str]) {
    let has = |part: &&str| loaded.warnings.iter().any(|warning| warning.contains(part));
    assert!(loaded.warnings.len() == parts.len() && parts.iter().all(has), "{:?}, not {parts:?}", loaded.warnings);
}
