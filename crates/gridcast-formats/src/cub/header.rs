//! The lines of a `.cub` file that name textures and colours.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gridcast_core::support::invalid;
use gridcast_core::{Result, Texture};

use crate::files::excerpt;
use crate::images::hex_colour;
use crate::reading::{Reading, resolve};

/// Other spellings of the keys that we use.
const SYNONYMS: [(&str, &str); 5] = [("DO", "D"), ("DR", "D"), ("DOOR", "D"), ("SP", "S"), ("SPRITE", "S")];
const STANDARD: [&str; 8] = ["NO", "SO", "WE", "EA", "F", "C", "R", "S"];

/// The key and value of a line, unless it is a row of the map.
pub fn split(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let letters = line.find(|symbol: char| !symbol.is_alphabetic()).unwrap_or(line.len());
    let word = line.split_whitespace().next().unwrap_or(line);
    // The space may be missing, as in `F220,100,0`.
    let (key, value) = line.split_at(if letters > 0 && word.contains([',', '.', '/']) { letters } else { word.len() });
    let names_something = value.contains(['/', ',']) || value.contains('.') && value.ends_with(char::is_alphabetic);
    let is_standard = STANDARD.iter().any(|standard| standard.eq_ignore_ascii_case(key));
    let is_words = || {
        let cells = line.bytes().filter(|byte| matches!(byte, b'0' | b'1')).count();
        !line.starts_with(['0', '1']) && line.chars().filter(|symbol| symbol.is_alphabetic()).count() > cells + 1
    };
    let is_cells = key.eq_ignore_ascii_case("S") && value.bytes().all(|byte| b"012 ".contains(&byte));
    (names_something || is_standard && !is_cells || is_words()).then(|| (key, value.trim()))
}

struct Entry<'a> {
    line: usize,
    value: &'a str,
    used: bool,
}

#[derive(Default)]
pub struct Header<'a>(BTreeMap<String, Entry<'a>>);

impl<'a> Header<'a> {
    pub fn add(&mut self, line: usize, key: &str, value: &'a str, reading: &mut Reading) {
        let key = key.trim_end_matches(':').to_uppercase();
        let key = SYNONYMS.iter().find(|(synonym, _)| *synonym == key).map_or(key.as_str(), |(_, usual)| usual);
        // `R` is the window's size, which is no part of a level.
        let first = self.0.entry(key.to_owned()).or_insert(Entry { line, value, used: key == "R" }).line;
        if first != line {
            reading.warn(format_args!("line {line} is ignored, since line {first} has set {}", excerpt(key)));
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// The colour or image that a key gives, if the key is there.
    pub fn texture(&mut self, key: &str, reading: &mut Reading) -> Result<Option<Texture>> {
        let Some(Entry { line, value, used }) = self.0.get_mut(key) else { return Ok(None) };
        *used = true;
        texture(value, reading).map(Some).map_err(|error| error.at(format_args!("line {line}: {key}")))
    }

    pub fn warn_of_rest(self, reading: &mut Reading) {
        for (key, Entry { line, .. }) in self.0.into_iter().filter(|(_, entry)| !entry.used) {
            reading.warn(format_args!("line {line} is ignored: nothing here uses {}", excerpt(&key)));
        }
    }
}

fn texture(value: &str, reading: &mut Reading) -> Result<Texture> {
    if let Some(colour) = hex_colour(value) {
        return Ok(Texture::colour(colour));
    }
    let is_path = value.contains(['/', '\\']) || !value.contains(',') && value.contains(char::is_alphabetic);
    if !is_path {
        let parts: Option<Vec<u8>> = value.splitn(4, ',').map(|part| part.trim().parse().ok()).collect();
        let Some(&[red, green, blue]) = parts.as_deref() else {
            return Err(invalid!("{} is neither an image nor a colour R,G,B with parts from 0 to 255", excerpt(value)));
        };
        return Ok(Texture::colour([red, green, blue, 255]));
    }
    let path = search(value.trim_matches('"'), reading);
    reading.texture_file(&path)
}

/// Paths start from wherever the author ran the program, which is mostly the project's root.
fn search(name: &str, reading: &mut Reading) -> PathBuf {
    let folder = reading.folder;
    let folders = [folder.to_owned(), PathBuf::new()].into_iter().chain(reading.source.parents(folder));
    let found = folders.map(|folder| resolve(&folder, name)).find(|path| {
        reading.watch(path);
        reading.source.has_file(path)
    });
    found.unwrap_or_else(|| resolve(folder, name))
}
