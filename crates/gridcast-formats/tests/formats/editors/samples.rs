//! The maps in `editor-fixtures`. Their sheet's tiles are 8 texels wide: red, green, blue, one whose lower
//! half is black, and one with a white stripe at its left.

use std::fs;
use std::path::PathBuf;

use gridcast_core::{Result, Sprite, World};
use gridcast_formats::{self as formats, Loaded, Options};

use crate::common::*;

pub const SHEET_RED: [u8; 4] = [200, 0, 0, 255];
pub const SHEET_GREEN: [u8; 4] = [0, 200, 0, 255];
pub const SHEET_BLUE: [u8; 4] = [0, 0, 200, 255];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];

pub const NO_PROJECT: &str = ".tiled-project file is not found";

pub fn sample(name: &str) -> PathBuf {
    fixture("").with_file_name("editor-fixtures").join(name)
}

pub fn open(name: &str) -> Loaded {
    formats::load(sample(name)).unwrap()
}

/// Writes a sample with some changes, beside its images.
#[track_caller]
pub fn write_changed(folder: &Folder, name: &str, changes: &[(&str, &str)]) -> PathBuf {
    let mut text = fs::read_to_string(sample(name)).unwrap();
    for (from, to) in changes {
        assert!(text.contains(from), "{name} has no {from:?}");
        text = text.replacen(from, to, 1);
    }
    for image in ["sheet.png", "big.png", "tile.png"] {
        folder.write(image, fs::read(sample(image)).unwrap());
    }
    folder.write(name, text)
}

#[track_caller]
pub fn changed(name: &str, changes: &[(&str, &str)]) -> Loaded {
    formats::load(write_changed(&Folder::new(), name, changes)).unwrap()
}

/// Opens a Tiled map as if it lay among the samples.
pub fn written(text: &str, options: &Options) -> Result<Loaded> {
    let read = |name: &str| if name == "class-default.tmx" { Ok(text.into()) } else { fs::read(sample(name)) };
    options.load_from("class-default.tmx", read)
}

pub fn floor(world: &World, cell: (i32, i32)) -> Vec<[u8; 4]> {
    texels(world, world.tile_at(cell).floor)
}

pub fn sprites(world: &World) -> Vec<&Sprite> {
    world.sprites().map(|(_, sprite)| sprite).collect()
}

pub fn count(world: &World, symbol: char) -> usize {
    drawing(world).matches(symbol).count()
}
