//! Custom properties: those that the convention knows, and the rest, which are the game's.
//!
//! A map made for another game may use our names for other things, so a value that does not fit
//! gets a warning and is left to the game.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gridcast_core::{Error, Result, Texture};
use serde::Serialize;

use super::data::{Data, Datum};
use crate::fields::FIELDS;
use crate::files::{excerpt, listing};
use crate::images::hex_colour;
use crate::reading::{Reading, resolve};

/// The properties that change a tile.
fn tile_keys() -> impl Iterator<Item = &'static str> {
    ["shape", "axis"].into_iter().chain(FIELDS.iter().filter(|field| field.is_property).map(|field| field.key))
}

const OTHER_KEYS: [&str; 23] = [
    "ambient",
    "fog",
    "fog_distance",
    "sky",
    "eye_height",
    "texture_size",
    "yaw",
    "radius",
    "colour",
    "intensity",
    "spread",
    "openness",
    "texture",
    "bottom",
    "size",
    "opacity",
    "corner",
    "sky_fog",
    "smooth",
    "tint",
    "placement",
    "solid_radius",
    "plays_once_from",
];
const IMAGE_KEYS: [&str; 4] = ["texture", "sky", "roof", "storeys"];

/// The properties that the convention knows, as text.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Known {
    values: BTreeMap<&'static str, String>,
    /// Where the paths of images start, if that is not the map's folder.
    folders: BTreeMap<&'static str, PathBuf>,
}

#[derive(Clone, Default)]
pub struct Properties {
    pub known: Known,
    /// Every property, under its own name.
    pub data: Data,
    /// The known ones that have been put to use.
    taken: RefCell<BTreeSet<&'static str>>,
}

/// `FloorHeight`, `floor height` and `floor_height` are one name.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|symbol| symbol.is_alphanumeric()).map(|symbol| symbol.to_ascii_lowercase())
}

fn known_key(name: &str) -> Option<&'static str> {
    let name = if name.eq_ignore_ascii_case("color") { "colour" } else { name };
    tile_keys().chain(OTHER_KEYS).find(|key| letters(key).eq(letters(name)))
}

pub fn is_known(name: &str) -> bool {
    known_key(name).is_some()
}

impl Properties {
    /// Sets a property for the convention alone.
    pub fn set(&mut self, name: &str, value: &str) {
        let key = known_key(name);
        // Properties are copied to every tile and object that inherits them.
        let value: String = value.trim().chars().take(512).collect();
        if let Some(key) = key.filter(|_| !value.is_empty()) {
            self.known.values.insert(key, value);
        }
    }

    /// The members of a table count as properties themselves.
    pub fn set_datum(&mut self, name: &str, datum: &Datum) {
        match datum {
            Datum::Table(members) => members.entries().for_each(|(name, member)| self.set_datum(name, member)),
            Datum::List(items) if known_key(name) == Some("storeys") => {
                let texts: Vec<String> = items.iter().map(|item| item.text().unwrap_or_else(|| "?".into())).collect();
                self.set(name, &texts.join(","));
            }
            // No other property takes a list, and this makes the warning say so.
            Datum::List(items) if !items.is_empty() => self.set(name, "a list"),
            single => self.set(name, &single.text().unwrap_or_default()),
        }
    }

    /// Sets a property for the convention and for the game.
    pub fn add(&mut self, name: &str, datum: Option<Datum>) {
        datum.iter().for_each(|datum| self.set_datum(name, datum));
        self.data.insert(name, datum);
    }

    /// These, and those of `defaults` that these lack.
    pub fn over(&self, defaults: &Self) -> Self {
        Self { known: self.known.over(&defaults.known), data: self.data.over(&defaults.data), ..Self::default() }
    }

    /// These, over the defaults of those among them that are of a class. To the convention the members of
    /// such a property are properties themselves, and to the game they are a table.
    pub fn over_members<'a, 'b>(&self, classes: impl Iterator<Item = (&'a str, &'b Self)>) -> Self {
        let mut beneath = Self::default();
        for (name, defaults) in classes {
            beneath.known = beneath.known.over(&defaults.known);
            beneath.data.insert(name, Some(Datum::Table(defaults.data.clone())).filter(|_| !defaults.data.is_empty()));
        }
        self.over(&beneath)
    }

    /// Makes an image's path start from `folder`, that of the file that holds these properties.
    pub fn anchor(&mut self, folder: &Path) {
        let Known { values, folders } = &mut self.known;
        for key in IMAGE_KEYS.into_iter().filter(|key| values.contains_key(key)) {
            folders.entry(key).or_insert_with(|| folder.to_owned());
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.known.values.contains_key(key)
    }

    pub(super) fn is_taken(&self, key: &str) -> bool {
        self.taken.borrow().contains(key)
    }

    /// Leaves to the game a property that was read, but that its owner cannot have.
    pub(super) fn give_back(&self, key: &str, cause: &Error, reading: &mut Reading) {
        self.taken.borrow_mut().remove(key);
        reading.warn(format_args!("the property {key} is ignored: {cause}"));
    }

    /// Mirrors a wedge as its picture is mirrored: along the diagonal first, then left to right and top to bottom.
    pub fn flip_corner(&mut self, [flip_x, flip_y, flip_diagonal]: [bool; 3]) {
        const CORNERS: [&str; 4] = ["north-west", "north-east", "south-west", "south-east"];
        let Some(text) = self.known.values.get_mut("corner") else { return };
        let Some(index) = CORNERS.iter().position(|corner| letters(corner).eq(letters(text))) else { return };
        let [east, south] = if flip_diagonal { [index / 2, index % 2] } else { [index % 2, index / 2] };
        *text = CORNERS[(south ^ usize::from(flip_y)) * 2 + (east ^ usize::from(flip_x))].to_owned();
    }

    /// Those that have not been put to use.
    pub fn left_to_game(&self, reading: &mut Reading) -> gridcast_core::Properties {
        self.data.gather(|name| known_key(name).is_none_or(|key| !self.is_taken(key)), reading)
    }

    /// `parse` is given the text as it is written.
    pub(super) fn read_exactly<T>(
        &self,
        key: &str,
        wanted: &str,
        reading: &mut Reading,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        let (&key, text) = self.known.values.get_key_value(key)?;
        let value = parse(text);
        if value.is_some() {
            self.taken.borrow_mut().insert(key);
        } else {
            reading.warn(format_args!("the property {key} = {} is ignored: it is not {wanted}", excerpt(text)));
        }
        value
    }

    pub(super) fn read<T>(
        &self,
        key: &str,
        wanted: &str,
        reading: &mut Reading,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        self.read_exactly(key, wanted, reading, |text| parse(&text.to_lowercase()))
    }

    pub fn number(&self, key: &str, reading: &mut Reading) -> Option<f64> {
        self.read(key, "a number", reading, |text| text.parse().ok())
    }

    pub fn flag(&self, key: &str, reading: &mut Reading) -> Option<bool> {
        self.read(key, "true or false", reading, |text| text.parse().ok().or(text.parse().ok().map(|bit: u8| bit != 0)))
    }

    pub fn colour(&self, key: &str, reading: &mut Reading) -> Option<[u8; 3]> {
        self.read(key, "a colour", reading, |text| {
            let [first, second, third, fourth] = hex_colour(text)?;
            // Tiled puts alpha first.
            Some(if text.len() == 9 { [second, third, fourth] } else { [first, second, third] })
        })
    }

    /// One of some variants, by the name that our own format gives it.
    pub fn choice<T: Copy + Serialize>(&self, key: &str, choices: &[T], reading: &mut Reading) -> Option<T> {
        self.known.values.get(key)?;
        let name = |choice: &T| serde_json::to_value(choice).ok()?.as_str().map(str::to_owned);
        let names: Vec<String> = choices.iter().filter_map(name).collect();
        self.read(key, &format!("one of {}", listing(names.iter().map(String::as_str))), reading, |text| {
            names.iter().position(|name| letters(text).eq(letters(name))).map(|index| choices[index])
        })
    }

    /// An image file, or a built-in texture by name.
    pub fn texture(&self, key: &str, reading: &mut Reading) -> Result<Option<Texture>> {
        let picture = self.read_exactly(key, "an image or a built-in texture", reading, Picture::named);
        picture.map(|picture| self.fetch(key, picture, reading)).transpose()
    }

    /// A picture that the property `key` names.
    pub(super) fn fetch(&self, key: &str, picture: Picture, reading: &mut Reading) -> Result<Texture> {
        let folder = self.known.folders.get(key).map_or(reading.folder, PathBuf::as_path);
        match picture {
            Picture::File(path) => reading.texture_file(&resolve(folder, &path)),
            Picture::BuiltIn(texture) => Ok(texture),
        }
    }
}

impl Known {
    pub fn over(&self, defaults: &Self) -> Self {
        let inherited = defaults.folders.clone().into_iter().filter(|(key, _)| !self.values.contains_key(key));
        Self {
            values: defaults.values.clone().into_iter().chain(self.values.clone()).collect(),
            folders: inherited.chain(self.folders.clone()).collect(),
        }
    }
}

pub(super) enum Picture {
    File(String),
    BuiltIn(Texture),
}

impl Picture {
    pub fn named(name: &str) -> Option<Self> {
        if name.contains('.') {
            return Some(Self::File(name.to_owned()));
        }
        Texture::builtin(name.to_lowercase().trim_start_matches("builtin:")).ok().map(Self::BuiltIn)
    }
}
