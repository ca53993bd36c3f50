//! Custom properties, and what they do to tiles and to the whole map.
//!
//! A map made for another game may use our names for other things, so a value that does not fit
//! gets a warning and is passed over.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gridcast_core::{Atmosphere, Axis, Result, Shape, Texture, Tile, TileId, World};

use crate::formats::fields::{FIELDS, Slot};
use crate::formats::files::excerpt;
use crate::formats::images::hex_colour;
use crate::formats::reading::{Reading, resolve};

/// The properties that change a tile.
fn tile_keys() -> impl Iterator<Item = &'static str> {
    ["shape", "axis"].into_iter().chain(FIELDS.iter().filter(|field| field.is_property).map(|field| field.key))
}

const OTHER_KEYS: [&str; 17] = [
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
    "frames_per_second",
];
const IMAGE_KEYS: [&str; 2] = ["texture", "sky"];
/// Dim enough for lights to show.
const AMBIENT_WITH_LIGHTS: [u8; 3] = [150; 3];

/// The properties that the convention knows, as text.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Properties {
    values: BTreeMap<&'static str, String>,
    /// Where the paths of images start, if that is not the map's folder.
    folders: BTreeMap<&'static str, PathBuf>,
}

/// `FloorHeight`, `floor height` and `floor_height` are one name.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|symbol| symbol.is_alphanumeric()).map(|symbol| symbol.to_ascii_lowercase())
}

impl Properties {
    pub fn set(&mut self, name: &str, value: &str) {
        let name = if name.eq_ignore_ascii_case("color") { "colour" } else { name };
        let key = tile_keys().chain(OTHER_KEYS).find(|key| letters(key).eq(letters(name)));
        // Properties are copied to every tile and object that inherits them.
        let value: String = value.trim().chars().take(512).collect();
        if let Some(key) = key.filter(|_| !value.is_empty()) {
            self.values.insert(key, value);
        }
    }

    pub fn set_json(&mut self, name: &str, value: &serde_json::Value) {
        match value {
            serde_json::Value::String(text) => self.set(name, text),
            serde_json::Value::Number(_) | serde_json::Value::Bool(_) => self.set(name, &value.to_string()),
            serde_json::Value::Object(members) => members.iter().for_each(|(name, value)| self.set_json(name, value)),
            // No property takes a list, and this makes the warning say so.
            serde_json::Value::Array(list) if !list.is_empty() => self.set(name, "a list"),
            _ => {}
        }
    }

    /// These, and those of `defaults` that these lack.
    pub fn over(&self, defaults: &Self) -> Self {
        let inherited = defaults.folders.clone().into_iter().filter(|(key, _)| !self.has(key));
        Self {
            values: defaults.values.clone().into_iter().chain(self.values.clone()).collect(),
            folders: inherited.chain(self.folders.clone()).collect(),
        }
    }

    /// Makes an image's path start from `folder`, that of the file that holds these properties.
    pub fn anchor(&mut self, folder: &Path) {
        for key in IMAGE_KEYS.into_iter().filter(|key| self.values.contains_key(key)) {
            self.folders.entry(key).or_insert_with(|| folder.to_owned());
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.values.contains_key(key)
    }

    pub fn changes_tiles(&self) -> bool {
        tile_keys().any(|key| self.has(key))
    }

    fn read<T>(&self, key: &str, wanted: &str, reading: &mut Reading, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let text = self.values.get(key)?;
        let value = parse(&text.to_lowercase());
        if value.is_none() {
            reading.warn(format_args!("the property {key} = {} is ignored: it is not {wanted}", excerpt(text)));
        }
        value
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

    /// An image file, or a built-in texture by name.
    pub fn texture(&self, key: &str, reading: &mut Reading) -> Result<Option<Texture>> {
        match self.values.get(key) {
            Some(path) if path.contains('.') => {
                let folder = self.folders.get(key).map_or(reading.folder, PathBuf::as_path);
                reading.texture_file(&resolve(folder, path)).map(Some)
            }
            _ => Ok(self.read(key, "an image or a built-in texture", reading, |name| {
                Texture::builtin(name.trim_start_matches("builtin:")).ok()
            })),
        }
    }

    /// Sets the heights that a map's cells have unless they say otherwise.
    pub fn set_heights(&self, ground: &mut Tile, world: &World, reading: &mut Reading) {
        let heights = self.values.iter().filter(|(key, _)| ["floor_height", "ceiling_height"].contains(key));
        let values = heights.map(|(&key, value)| (key, value.clone())).collect();
        Self { values, ..Self::default() }.change_tile(ground, world, reading);
    }

    fn fill(&self, key: &str, slot: Slot<'_>, reading: &mut Reading) {
        match slot {
            Slot::Flag(flag) => *flag = self.flag(key, reading).unwrap_or(*flag),
            Slot::Number(number) => *number = self.number(key, reading).unwrap_or(*number),
            Slot::MaybeNumber(number) => *number = self.number(key, reading).or(*number),
            Slot::Count(count) => {
                *count = self.read(key, "a whole number", reading, |text| text.parse().ok()).unwrap_or(*count)
            }
            // An editor gives these by a tile's class and its picture.
            Slot::Text(_) | Slot::Texture(_) | Slot::MaybeTexture(_) | Slot::Ceiling(_) | Slot::Faces(_) => {}
        }
    }

    /// If these set the shape or axis, returns whether the tile now needs an axis from its neighbours.
    pub fn change_tile(&self, tile: &mut Tile, world: &World, reading: &mut Reading) -> Option<bool> {
        let axis = self.read("axis", "east-west or north-south", reading, |text| {
            let axes = [("eastwest", Axis::EastWest), ("northsouth", Axis::NorthSouth)];
            axes.into_iter().find(|(name, _)| letters(text).eq(name.chars())).map(|(_, axis)| axis)
        });
        let shape = self.read("shape", "open, block, thin or door", reading, |text| match text {
            "open" => Some(Shape::Open),
            "block" => Some(Shape::Block),
            "thin" => Some(Shape::Thin(Axis::EastWest)),
            "door" => Some(Shape::Door(Axis::EastWest)),
            _ => None,
        });
        let mut changed = tile.clone();
        changed.shape = match (shape.unwrap_or(tile.shape), axis) {
            (Shape::Thin(_), Some(axis)) => Shape::Thin(axis),
            (Shape::Door(_), Some(axis)) => Shape::Door(axis),
            (shape, _) => shape,
        };
        for field in FIELDS.iter().filter(|field| field.is_property) {
            self.fill(field.key, (field.slot)(&mut changed), reading);
        }
        if let Err(cause) = changed.compile(TileId::EMPTY, world.atlas(), 0) {
            reading.warn(format_args!("the properties of tile {} are ignored: {cause}", excerpt(&tile.name)));
            return None;
        }
        *tile = changed;
        let is_flat = matches!(tile.shape, Shape::Thin(_) | Shape::Door(_));
        (shape.is_some() || axis.is_some()).then_some(is_flat && axis.is_none())
    }

    pub fn set_atmosphere(&self, world: &mut World, reading: &mut Reading) -> Result<()> {
        let sky = self.texture("sky", reading)?.map(|sky| reading.texture(world, sky)).transpose()?;
        let ambient = self.colour("ambient", reading).or(world.lights().next().map(|_| AMBIENT_WITH_LIGHTS));
        let fog = self.colour("fog", reading);
        world.edit_atmosphere(|air| {
            (air.sky, air.ambient, air.fog) = (sky.or(air.sky), ambient.unwrap_or(air.ambient), fog.unwrap_or(air.fog));
        })?;
        let mut set = |key: &str, field: fn(&mut Atmosphere) -> &mut f64| {
            let Some(value) = self.number(key, reading) else { return };
            if let Err(cause) = world.edit_atmosphere(|air| *field(air) = value) {
                reading.warn(format_args!("the property {key} is ignored: {cause}"));
            }
        };
        set("fog_distance", |air| &mut air.fog_distance);
        set("eye_height", |air| &mut air.eye_height);
        set("texture_size", |air| &mut air.texture_size);
        Ok(())
    }
}
