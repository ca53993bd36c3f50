//! A level file as TOML has it. Spans let errors name a line.

use std::collections::{BTreeMap, BTreeSet};

use gridcast_core::{Error, Face};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use crate::shapes::Exactly;
use crate::text_or::TextOr;

/// The newest version of the format. Every version only adds keys, so one reader serves them all.
pub const VERSION: i64 = 3;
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
    pub start_height: Option<Spanned<f64>>,
    pub time: Option<Spanned<f64>>,
    pub last_handle: Option<Spanned<u64>>,
    pub removed_textures: Option<Spanned<BTreeSet<usize>>>,
    pub properties: Option<Spanned<toml::Table>>,
    pub grid: Text,
    #[serde(default)]
    pub overlays: Vec<Text>,
    #[serde(default)]
    pub floors: Vec<Floor>,
    pub atmosphere: Option<Entry>,
    pub frame: Option<Spanned<Frame>>,
    #[serde(default)]
    pub textures: BTreeMap<Text, TextOr<Sheet>>,
    #[serde(default)]
    pub legend: BTreeMap<Text, Entry>,
    #[serde(default)]
    pub sprites: Vec<Spanned<Entry>>,
    #[serde(default)]
    pub lights: Vec<Spanned<Entry>>,
    #[serde(default)]
    pub objects: Vec<Spanned<Entry>>,
    #[serde(default)]
    pub doors: Vec<Spanned<Door>>,
    #[serde(default)]
    pub lifts: Vec<Spanned<Lift>>,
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
pub struct Floor {
    pub height: Spanned<f64>,
    pub grid: Text,
    #[serde(default)]
    pub overlays: Vec<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lift {
    pub at: Exactly<i32, 2>,
    #[serde(default)]
    pub floor: usize,
    pub height: f64,
    pub target: Option<f64>,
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

pub type Faces = TextOr<Exactly<String, 4>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Storey {
    pub from: f64,
    pub walls: Faces,
}

/// The table of a tile, sprite, light, object or the atmosphere. Its keys are checked against the list of fields.
pub type Entry = BTreeMap<Text, Spanned<toml::Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Door {
    pub at: Exactly<i32, 2>,
    #[serde(default)]
    pub floor: usize,
    pub openness: f64,
    pub target: Option<f64>,
    pub open_for: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pushwall {
    pub at: Exactly<i32, 2>,
    #[serde(default)]
    pub floor: usize,
    pub face: Face,
    pub offset: Option<f64>,
    pub cells_left: Option<u32>,
    pub under: Option<Text>,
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
