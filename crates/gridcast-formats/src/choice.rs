//! Which of the files in a folder or an archive is the map.

use std::io;
use std::path::Path;

use gridcast_core::Result;
use gridcast_core::support::folder_of;
use image::ImageFormat;

use super::options::{Loaded, Options};
use super::reading::Reading;
use super::source::Source;
use super::{detect, files};

/// Of each kind, so that a folder full of broken files costs little.
const MOST_TRIED: usize = 8;
/// Texts whose names start so are for people, even if they hold a sketch of a map.
const DOCUMENTS: [&str; 9] =
    ["readme", "note", "licen", "copying", "todo", "change", "credit", "cmakelists", "requirements"];

/// What a file seems to be, the likeliest to be the map first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// In a format for maps alone. It is the map even if it is broken, and the images beside it are its textures.
    Map,
    Text,
    Image,
    Other,
}

pub type Read<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

fn kind_of(name: &str, read: Read<'_>) -> Kind {
    let path = Path::new(name);
    let extension = detect::extension_of(path);
    let leaf = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut text = || files::decode(read(name).unwrap_or_default());
    // Many programs keep their settings as TOML or YAML.
    let if_it_has = |keys: &[&str], text: String| {
        let mut found = text.lines().filter_map(|line| line.split(['=', ':']).next());
        if found.any(|key| keys.contains(&key.trim())) { Kind::Map } else { Kind::Other }
    };
    match extension.as_str() {
        "tmx" | "tmj" | "ldtk" | "cub" => Kind::Map,
        "toml" => if_it_has(&["grid", "[legend]"], text()),
        "yaml" | "yml" => if_it_has(&["resolution", "occupied_thresh"], text()),
        _ if ImageFormat::from_extension(&extension).is_some() => Kind::Image,
        _ if DOCUMENTS.iter().any(|start| leaf.starts_with(start)) => Kind::Other,
        "txt" | "csv" | "map" | "json" | "js" | "lua" => match detect::format_of(&extension, &text()) {
            "txt" => Kind::Text,
            "tsx" => Kind::Other,
            _ => Kind::Map,
        },
        _ => Kind::Other,
    }
}

pub fn load(name: &str, options: &Options, read: Read<'_>) -> Result<Loaded> {
    let path = Path::new(name);
    let mut reading = Reading::new(options, folder_of(path), Source::Caller(read));
    detect::read_map(path, reading.bytes(path)?, reading)
}

/// The likeliest map among some files.
pub struct Choice<'a> {
    /// Its name.
    pub name: &'a str,
    /// False if it is an image, or a file that nothing marks as a map, and so may be a part of some other map.
    pub is_sure: bool,
    /// The other files that could as well be the map.
    pub rivals: Vec<&'a str>,
}

pub fn choose<'a>(names: &[&'a str], options: &Options, read: Read<'_>) -> Option<Choice<'a>> {
    let mut ranked = Vec::from_iter(names.iter().map(|&name| (kind_of(name, read), name.matches('/').count(), name)));
    ranked.sort();
    let choice = |kind: Kind, name: &'a str, is_sure: bool| {
        let alike = ranked.iter().filter(|&&(other_kind, _, other)| other_kind == kind && other != name);
        Choice { name, is_sure, rivals: alike.map(|&(.., other)| other).collect() }
    };
    for alike in ranked.chunk_by(|a, b| a.0 == b.0) {
        let (kind, _, first) = alike[0];
        let mut best = (kind == Kind::Map).then_some(first);
        let mut has_doubts = false;
        // A lone map needs no trial, which would read a large one twice.
        for &(.., name) in alike.iter().take(if kind == Kind::Map && alike.len() == 1 { 0 } else { MOST_TRIED }) {
            let Ok(loaded) = load(name, options, read) else { continue };
            // A grid that is read with no guesses beats a sketch among prose.
            if kind != Kind::Text || loaded.warnings.is_empty() {
                best = Some(name);
                break;
            }
            if !std::mem::replace(&mut has_doubts, true) {
                best = Some(name);
            }
        }
        if let Some(name) = best {
            return Some(choice(kind, name, kind <= Kind::Text));
        }
    }
    ranked.first().map(|&(kind, _, name)| choice(kind, name, false))
}
