//! Damaged input gives a world or an error that names the map, and never a panic.

use std::fs;

use gridcast_core::Error;
use gridcast_formats as formats;

use crate::common::*;

const ROUNDS: u64 = 60;
/// Each file that a map names, with that map.
const PARTS: [(&str, &str); 6] = [
    ("office.pgm", "office.yaml"),
    ("wall.xpm", "scene.cub"),
    ("sheet.png", "keep.tmx"),
    ("sheet.tsx", "keep.tmj"),
    ("sheet.tsj", "keep.tmx"),
    ("coin.tx", "keep.tmx"),
];
const NUMBERS: [&str; 10] = ["0", "-1", "3", "4294967295", "2147483647", "-2147483648", "1e308", "nan", "inf", "0.5"];
const SCRAPS: [&str; 12] = ["\n", "\"", "'", "[", "]", "{", "<", ",", " ", "é", "/*", "="];

fn damage(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let start = random.usize(..=bytes.len());
    let end = (start + random.usize(..12)).min(bytes.len());
    let (range, with) = match random.u8(..8) {
        0 => (start..bytes.len(), Vec::new()),
        1 => (start..end, Vec::new()),
        2 => (start..start, bytes[start..end].to_vec()),
        3 => (start..(start + 1).min(end), vec![random.u8(..)]),
        4 => (start..start, random.choice(SCRAPS).unwrap().into()),
        // A wrong number leaves the syntax whole, and so reaches further.
        _ => {
            let first = start + bytes[start..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let length = bytes[first..].iter().take_while(|byte| b"0123456789.".contains(byte)).count();
            (first..first + length, random.choice(NUMBERS).unwrap().into())
        }
    };
    bytes.splice(range, with);
}

#[test]
fn damaged_files_never_panic() {
    let folder = Folder::new();
    for (file, map) in MAPS.map(|map| (map, map)).into_iter().chain(PARTS) {
        let whole = fs::read(fixture(file)).unwrap();
        for seed in 0..ROUNDS {
            let (mut bytes, mut random) = (whole.clone(), fastrand::Rng::with_seed(seed));
            (0..=seed % 3).for_each(|_| damage(&mut bytes, &mut random));
            folder.write(file, bytes);
            let result = std::panic::catch_unwind(|| formats::load(folder.path(map)).err());
            let error = result.unwrap_or_else(|_| panic!("{file} panicked with seed {seed}"));
            assert!(error.is_none_or(|error| matches!(error, Error::File { path, .. } if path == folder.path(map))));
        }
        folder.write(file, whole);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let folder = Folder::new();
    let cases = [
        ("deep.toml", "version = 1\ngrid = ", "["),
        ("deep.tmj", "{\"layers\": [", "{\"layers\": ["),
        ("deep.ldtk", "{\"levels\": [{\"fieldInstances\": [{\"__value\": ", "["),
        ("deep.yaml", "other: ", "["),
        ("deep.txt", "", "["),
    ];
    for (name, start, step) in cases {
        assert_refused(folder.write(name, start.to_owned() + &step.repeat(100_000)), &["line"]);
    }
}

#[test]
fn an_image_that_is_cut_short_is_refused_or_whole() {
    use image::ImageFormat::{Bmp, Gif, Jpeg, Png, Pnm};
    let mut random = fastrand::Rng::with_seed(1);
    let noise = image::RgbImage::from_fn(19, 21, |_, _| [random.u8(..), random.u8(..), 9].into());
    let encoded = [Png, Jpeg, Gif, Bmp, Pnm].map(|format| {
        let mut bytes = Vec::new();
        noise.write_to(&mut std::io::Cursor::new(&mut bytes), format).unwrap();
        bytes
    });
    let others = ["wall.xpm", "progressive.jpg"].map(|name| fs::read(fixture(name)).unwrap());
    for (number, bytes) in encoded.iter().chain(&others).enumerate() {
        let whole = formats::decode_texture(bytes).unwrap();
        for length in 0..bytes.len() {
            let cut = formats::decode_texture(&bytes[..length]);
            assert!(
                cut.ok().is_none_or(|cut| cut.rgba() == whole.rgba()),
                "image {number}, {length} of {}",
                bytes.len()
            );
        }
        let followed = formats::decode_texture(&[bytes, &b"\n\xff\xda and more"[..]].concat());
        assert!(followed.unwrap().rgba() == whole.rgba());
    }
}
