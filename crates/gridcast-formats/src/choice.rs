//! Which of the files in a folder or an archive is the map.

use std::cmp::Ordering;
use std::io;
use std::path::Path;

use gridcast_core::Result;
use gridcast_core::support::folder_of;
use image::ImageFormat;

use super::options::{Loaded, Options};
use super::reading::Reading;
use super::source::{ReadFile, Source};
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

fn kind_of(name: &str, read: ReadFile<'_>) -> Kind {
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

/// The files that something marks as maps, whether or not they open.
pub fn maps_among<'a>(names: &[&'a str], mut read: impl FnMut(&str) -> io::Result<Vec<u8>>) -> Vec<&'a str> {
    names.iter().copied().filter(|name| kind_of(name, &mut read) <= Kind::Text).collect()
}

pub fn load(name: &str, names: &[&str], options: &Options, read: ReadFile<'_>) -> Result<Loaded> {
    let path = Path::new(name);
    let mut reading = Reading::new(options, folder_of(path), Source::Caller(read, Some(names)));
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
    /// Those that were likelier, but do not open.
    pub broken: Vec<&'a str>,
}

pub fn choose<'a>(names: &[&'a str], options: &Options, read: ReadFile<'_>) -> Option<Choice<'a>> {
    let mut ranked = Vec::from_iter(names.iter().map(|&name| (kind_of(name, read), name.matches('/').count(), name)));
    ranked.sort();
    let opened = ranked.chunk_by(|a, b| a.0 == b.0).find_map(|alike| {
        let (kind, _, first) = alike[0];
        let tried = alike.iter().take(MOST_TRIED).map(|&(.., name)| name);
        let mut opening =
            tried.filter_map(|name| Some((name, load(name, names, options, read).ok()?.warnings.is_empty())));
        let name = match kind {
            // A lone map needs no trial, which would read a large one twice.
            Kind::Map if alike.len() == 1 => first,
            Kind::Map => opening.next().map_or(first, |(name, _)| name),
            // A grid that is read with no guesses beats a sketch among prose.
            Kind::Text => match opening.next()? {
                (name, true) => name,
                (doubtful, false) => opening.find(|&(_, is_clean)| is_clean).map_or(doubtful, |(name, _)| name),
            },
            _ => opening.next()?.0,
        };
        Some((kind, name))
    });
    let (kind, name) = opened.or(ranked.first().map(|&(kind, _, name)| (kind, name)))?;
    let others = |order: Ordering| {
        let others = ranked.iter().filter(|&&(other_kind, _, other)| other_kind.cmp(&kind) == order && other != name);
        others.map(|&(.., other)| other).collect()
    };
    let is_sure = opened.is_some() && kind <= Kind::Text;
    Some(Choice { name, is_sure, rivals: others(Ordering::Equal), broken: others(Ordering::Less) })
}
