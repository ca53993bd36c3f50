//! Custom properties: those that the convention knows, and the rest, which are the game's.
//!
//! A map made for another game may use our names for other things, so a value that does not fit
//! gets a warning and is left to the game.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gridcast_core::{Error, Texture};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::data::{Data, Datum};
use super::keys::{LIST_KEYS, PICTURE_KEYS, blocking_value, is_same, known_key};
use crate::fields::named;
use crate::files::{excerpt, listing};
use crate::images::hex_colour;
use crate::reading::Reading;

/// Properties are copied to every tile and object that inherits them.
const LONGEST_TEXT: usize = 2048;

/// A property that the convention knows.
#[derive(Clone, Default)]
struct Setting {
    text: String,
    /// Where the paths of images start, if that is not the map's folder.
    folder: Option<PathBuf>,
    /// The picture itself, if the editor gives that and no name.
    picture: Option<Texture>,
    /// Shared by all that inherit it.
    is_read: Rc<Cell<bool>>,
}

/// Equal for properties that mean the same to the convention.
pub type Likeness = Vec<(&'static str, String, Option<PathBuf>)>;

#[derive(Clone, Default)]
pub struct Properties {
    known: BTreeMap<&'static str, Setting>,
    collides: Option<bool>,
    /// Every property, under its own name.
    pub data: Data,
    /// The known ones that have been put to use.
    taken: RefCell<BTreeSet<&'static str>>,
}

impl Properties {
    fn set(&mut self, name: &str, value: &str) {
        let text: String = value.trim().chars().take(LONGEST_TEXT).collect();
        if let Some(blocking) = blocking_value(name) {
            // Of two marks on one thing, the one that blocks wins.
            self.collides = self.collides.max(flag(&text).map(|value| value == blocking));
        } else if let Some(key) = known_key(name).filter(|_| !text.is_empty()) {
            self.known.insert(key, Setting { text, ..Setting::default() });
        }
    }

    /// Whether these mark their owner as a wall or as open, if either.
    pub fn collides(&self) -> Option<bool> {
        self.collides
    }

    /// Gives the convention a number that the author did not set, and that need not be used.
    pub fn imply(&mut self, key: &'static str, number: f64) {
        self.known
            .insert(key, Setting { text: number.to_string(), is_read: Rc::new(true.into()), ..Setting::default() });
    }

    /// `label` tells the picture from any other.
    pub fn set_picture(&mut self, key: &'static str, label: String, picture: Texture) {
        self.known.insert(key, Setting { text: label, picture: Some(picture), ..Setting::default() });
    }

    /// Sets a property for the convention alone. The members of a table count as properties themselves.
    pub fn set_datum(&mut self, name: &str, datum: &Datum) {
        match datum {
            Datum::Table(members) if known_key(name) == Some("lift") => {
                let member =
                    |(key, datum): (&String, &Datum)| Some(format!("{} = {}", key.to_lowercase(), datum.text()?));
                self.set(name, &format!("{{ {} }}", Vec::from_iter(members.entries().filter_map(member)).join(", ")));
            }
            Datum::Table(members) => members.entries().for_each(|(name, member)| self.set_datum(name, member)),
            Datum::List(items) if known_key(name).is_some_and(|key| LIST_KEYS.contains(&key)) => {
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

    /// Takes a property from both the convention and the game.
    pub fn remove(&mut self, key: &str) {
        self.known.remove(key);
        self.data.remove(|name| is_same(name, key));
    }

    /// These, and those of `defaults` that these lack.
    pub fn over(&self, defaults: &Self) -> Self {
        let known = defaults.known.clone().into_iter().chain(self.known.clone()).collect();
        Self {
            known,
            collides: self.collides.or(defaults.collides),
            data: self.data.over(&defaults.data),
            ..Self::default()
        }
    }

    /// These, over the defaults of those among them that are of a class. To the convention the members of
    /// such a property are properties themselves, and to the game they are a table.
    pub fn over_members<'a, 'b>(&self, classes: impl Iterator<Item = (&'a str, &'b Self)>) -> Self {
        let mut beneath = Self::default();
        for (name, defaults) in classes {
            beneath.known = defaults.known.clone().into_iter().chain(beneath.known).collect();
            beneath.collides = beneath.collides.or(defaults.collides);
            beneath.data.insert(name, Some(Datum::Table(defaults.data.clone())).filter(|_| !defaults.data.is_empty()));
        }
        self.over(&beneath)
    }

    /// Makes an image's path start from `folder`, that of the file that holds these properties.
    pub fn anchor(&mut self, folder: &Path) {
        for (_, setting) in self.known.iter_mut().filter(|(key, _)| PICTURE_KEYS.contains(key)) {
            setting.folder.get_or_insert_with(|| folder.to_owned());
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.known.contains_key(key)
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        Some(&self.known.get(key)?.text)
    }

    pub(super) fn folder(&self, key: &str) -> Option<&Path> {
        self.known.get(key)?.folder.as_deref()
    }

    pub(super) fn given_picture(&self, key: &str) -> Option<Texture> {
        self.known.get(key)?.picture.clone()
    }

    pub(super) fn likeness(&self) -> Likeness {
        self.known.iter().map(|(&key, setting)| (key, setting.text.clone(), setting.folder.clone())).collect()
    }

    /// The keys that neither this owner has read nor any other that inherits them.
    pub(super) fn never_read(&self) -> impl Iterator<Item = &'static str> {
        self.known.iter().filter(|(_, setting)| !setting.is_read.get()).map(|(&key, _)| key)
    }

    /// For properties that are used just as those of `twin` were.
    pub(super) fn follow(&self, twin: &Self) {
        for (key, setting) in &self.known {
            setting.is_read.set(setting.is_read.get() || twin.known.get(key).is_some_and(|own| own.is_read.get()));
        }
        self.taken.borrow_mut().extend(twin.taken.borrow().iter());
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
        let Some(Setting { text, .. }) = self.known.get_mut("corner") else { return };
        let Some(index) = CORNERS.iter().position(|corner| is_same(corner, text)) else { return };
        let [east, south] = if flip_diagonal { [index / 2, index % 2] } else { [index % 2, index / 2] };
        *text = CORNERS[(south ^ usize::from(flip_y)) * 2 + (east ^ usize::from(flip_x))].to_owned();
    }

    /// Those that have not been put to use.
    pub fn left_to_game(&self, reading: &mut Reading) -> gridcast_core::Properties {
        self.data.gather(|name| known_key(name).is_none_or(|key| !self.is_taken(key)), reading)
    }

    /// Puts a property to use, or warns that it is not what is `wanted`.
    pub(super) fn read<T>(
        &self,
        key: &str,
        wanted: &str,
        reading: &mut Reading,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        let (&key, Setting { text, is_read, .. }) = self.known.get_key_value(key)?;
        is_read.set(true);
        let value = parse(text);
        if value.is_some() {
            self.taken.borrow_mut().insert(key);
        } else {
            reading.warn(format_args!("the property {key} = {} is ignored: it is not {wanted}", excerpt(text)));
        }
        value
    }

    /// A value that is spelt as in a level. A list needs no brackets round it.
    pub(super) fn spelt<T: DeserializeOwned>(&self, key: &str, wanted: &str, reading: &mut Reading) -> Option<T> {
        let parse = |text: &str| text.parse::<toml::Value>().ok()?.try_into().ok();
        self.read(key, wanted, reading, |text| parse(text).or_else(|| parse(&format!("[{text}]"))))
    }

    pub fn number(&self, key: &str, reading: &mut Reading) -> Option<f64> {
        self.read(key, "a number", reading, |text| text.parse().ok())
    }

    pub(super) fn count(&self, key: &str, reading: &mut Reading) -> Option<u32> {
        self.read(key, "a whole number", reading, |text| text.parse().ok())
    }

    pub fn flag(&self, key: &str, reading: &mut Reading) -> Option<bool> {
        self.read(key, "true or false", reading, flag)
    }

    pub fn colour(&self, key: &str, reading: &mut Reading) -> Option<[u8; 3]> {
        self.read(key, "a colour", reading, colour).map(|[red, green, blue, _]| [red, green, blue])
    }

    /// One of some variants, by the name that our own format gives it.
    pub fn choice<T: Copy + Serialize>(&self, key: &str, choices: &[T], reading: &mut Reading) -> Option<T> {
        self.known.get(key)?;
        let choices = named(choices);
        let wanted = format!("one of {}", listing(choices.iter().map(|(name, _)| name.as_str())));
        self.read(key, &wanted, reading, |text| Some(choices.iter().find(|(name, _)| is_same(text, name))?.1))
    }
}

fn flag(text: &str) -> Option<bool> {
    text.to_lowercase().parse().ok().or(text.parse().ok().map(|bit: u8| bit != 0))
}

/// Red, green, blue and alpha, which Tiled writes first.
pub(super) fn colour(text: &str) -> Option<[u8; 4]> {
    let mut parts = hex_colour(text)?;
    if text.len() == "#aarrggbb".len() {
        parts.rotate_left(1);
    }
    Some(parts)
}
