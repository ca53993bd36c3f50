//! A level file as TOML has it. Spans let errors name a line.

use std::collections::{BTreeMap, BTreeSet};

use gridcast_core::{Error, Face, Placement};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::data::Data;
use crate::files::excerpt;
use crate::images::hex_colour;
use crate::text_or::TextOr;

/// The newest version of the format. Every version only adds keys, so one reader serves them all.
pub const VERSION: i64 = 2;
pub const BUILTIN: &str = "builtin:";
/// In place of a ceiling's texture.
pub const SKY: &str = "sky";

pub type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    pub start: Option<Spanned<Exactly<f64, 3>>>,
    pub time: Option<Spanned<f64>>,
    pub last_handle: Option<Spanned<u64>>,
    pub removed_textures: Option<Spanned<BTreeSet<usize>>>,
    pub properties: Option<Spanned<Data>>,
    pub grid: Text,
    #[serde(default)]
    pub overlays: Vec<Text>,
    pub atmosphere: Option<Atmosphere>,
    pub frame: Option<Spanned<Frame>>,
    #[serde(default)]
    pub textures: BTreeMap<Text, TextOr<Sheet>>,
    #[serde(default)]
    pub legend: BTreeMap<Text, Entry>,
    #[serde(default)]
    pub sprites: Vec<Spanned<Sprite>>,
    #[serde(default)]
    pub lights: Vec<Spanned<Light>>,
    #[serde(default)]
    pub objects: Vec<Spanned<Object>>,
    #[serde(default)]
    pub doors: Vec<Spanned<Door>>,
    #[serde(default)]
    pub pushwalls: Vec<Spanned<Pushwall>>,
}

/// The entries of a table in the order of the file, which decides their ids.
pub fn in_file_order<T>(table: &BTreeMap<Text, T>) -> Vec<(&Text, &T)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Atmosphere {
    pub ambient: Option<Colour>,
    pub fog: Option<Spanned<Colour>>,
    pub fog_distance: Option<Spanned<f64>>,
    pub sky: Option<Text>,
    pub eye_height: Option<Spanned<f64>>,
    pub texture_size: Option<Spanned<f64>>,
    pub sky_fog: Option<Spanned<bool>>,
    #[serde(default)]
    pub smooth: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Frame {
    pub resolution: f64,
    pub origin: Option<Exactly<f64, 3>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sheet {
    pub file: String,
    pub part: Option<[u32; 4]>,
    pub frames: Option<u32>,
    pub directions: Option<u32>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Open,
    Block,
    Thin,
    Door,
    Wedge,
}

pub type Faces = TextOr<Exactly<String, 4>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Storey {
    pub from: f64,
    pub walls: Faces,
}

/// An entry of the legend. Its keys are checked against the list of fields.
pub type Entry = BTreeMap<Text, Spanned<toml::Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sprite {
    pub texture: Text,
    pub at: Exactly<f64, 2>,
    pub name: Option<String>,
    pub bottom: Option<f64>,
    pub size: Option<Exactly<f64, 2>>,
    pub yaw: Option<f64>,
    pub frame: Option<u32>,
    pub frames_per_second: Option<f64>,
    pub opacity: Option<f64>,
    pub emissive: Option<bool>,
    pub tint: Option<Colour>,
    pub plays_once_from: Option<f64>,
    #[serde(default)]
    pub placement: Placement,
    #[serde(default)]
    pub clings: bool,
    #[serde(default)]
    pub solid_radius: f64,
    pub handle: Option<u64>,
    #[serde(default)]
    pub properties: Data,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Light {
    pub at: Exactly<f64, 2>,
    pub radius: f64,
    pub colour: Option<Colour>,
    pub intensity: Option<f64>,
    pub yaw: Option<f64>,
    pub spread: Option<f64>,
    pub handle: Option<u64>,
    #[serde(default)]
    pub properties: Data,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Object {
    pub name: String,
    pub class: String,
    pub at: Option<Exactly<f64, 2>>,
    pub points: Vec<Exactly<f64, 2>>,
    pub closed: bool,
    pub yaw: f64,
    pub handle: Option<u64>,
    pub properties: Data,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Door {
    pub at: Exactly<i32, 2>,
    pub openness: f64,
    pub target: Option<f64>,
    pub open_for: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pushwall {
    pub at: Exactly<i32, 2>,
    pub face: Face,
    pub offset: Option<f64>,
    pub cells_left: Option<u32>,
    pub under: Option<Text>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Colour(pub [u8; 3]);

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match hex_colour(&text) {
            Some([red, green, blue, 255]) => Ok(Self([red, green, blue])),
            _ => Err(format!("{} is not a colour of the form \"#rrggbb\"", excerpt(&text))),
        }
    }
}

/// An array that refuses extra items, which a plain one would drop.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<T>")]
pub struct Exactly<T, const N: usize>(pub [T; N]);

impl<T, const N: usize> TryFrom<Vec<T>> for Exactly<T, N> {
    type Error = String;

    fn try_from(items: Vec<T>) -> Result<Self, String> {
        items.try_into().map(Self).map_err(|items: Vec<T>| format!("this needs {N} values, not {}", items.len()))
    }
}

/// The text of a level file, for turning spans into lines.
#[derive(Clone, Copy)]
pub struct Source<'a>(pub &'a str);

impl Source<'_> {
    pub fn line<T>(self, value: &Spanned<T>) -> usize {
        crate::files::line_at(self.0, value.span().start)
    }

    /// For `map_err`: puts an error on the line of `value`.
    pub fn blame<T>(self, value: &Spanned<T>) -> impl FnOnce(Error) -> Error {
        move |error| error.at(format_args!("line {}", self.line(value)))
    }

    /// The line of a grid's row.
    pub fn row_line(self, grid: &Text, row: usize) -> usize {
        let literal = self.0.get(grid.span()).unwrap_or_default();
        let skipped = literal.starts_with("'''\n") || literal.starts_with("\"\"\"\n");
        self.line(grid) + if literal.contains('\n') { row + usize::from(skipped) } else { 0 }
    }
}
