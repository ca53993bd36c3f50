//! The parts of Tiled's files that we use, named as in its JSON. Its XML is read into the same types.

use std::collections::BTreeMap;

use glam::DVec2;
use gridcast_core::Error;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::custom::Custom;
use crate::editor::Tint;
use crate::files::excerpt;
use crate::reading::Reading;
use crate::text_or::TextOr;

#[derive(Deserialize)]
pub struct Map {
    pub class: Option<String>,
    pub orientation: Option<String>,
    #[serde(default)]
    pub width: u32,
    #[serde(default)]
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub layers: Vec<Layer>,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    #[serde(default)]
    pub properties: Custom,
}

/// In pixels.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl From<Point> for DVec2 {
    fn from(point: Point) -> Self {
        Self::new(point.x, point.y)
    }
}

/// Global tile ids: a list, or text in the layer's encoding.
pub type Data = TextOr<Vec<u32>>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    /// Where its cells begin, in XML.
    #[serde(skip)]
    pub line: Option<usize>,
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub class: Option<String>,
    #[serde(deserialize_with = "flag")]
    pub visible: Option<bool>,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub offsetx: f64,
    pub offsety: f64,
    pub opacity: Option<f64>,
    #[serde(deserialize_with = "colour")]
    pub tintcolor: Option<String>,
    /// The tint colour times those of its groups, once these are known.
    #[serde(skip)]
    pub tint: Tint,
    /// That of the group which makes it part of a floor, once that is known.
    #[serde(skip)]
    pub floor_height: Option<f64>,
    pub parallaxx: Option<f64>,
    pub parallaxy: Option<f64>,
    /// How it blends with the layers below.
    pub mode: Option<String>,
    pub encoding: String,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
    pub properties: Custom,
}

impl Layer {
    pub fn holds_tiles(&self) -> bool {
        self.kind == "tilelayer"
    }

    pub fn holds_objects(&self) -> bool {
        self.kind == "objectgroup"
    }

    /// In cells, unless it is in chunks.
    pub fn size(&self, map: &Map) -> [u32; 2] {
        [self.width.unwrap_or(map.width), self.height.unwrap_or(map.height)]
    }

    pub fn blame(&self, error: Error) -> Error {
        let line = self.line.map_or(String::new(), |line| format!("line {line}, "));
        error.at(format_args!("{line}layer {}", excerpt(&self.name)))
    }

    pub fn offset(&self) -> DVec2 {
        DVec2::new(self.offsetx, self.offsety)
    }

    pub fn opacity(&self) -> f64 {
        self.opacity.unwrap_or(1.0)
    }

    pub fn is_hidden(&self) -> bool {
        self.visible == Some(false)
    }

    pub fn warn_of_effects(&self, reading: &mut Reading) {
        let name = excerpt(&self.name);
        if [self.parallaxx, self.parallaxy].into_iter().flatten().any(|factor| factor != 1.0) {
            reading.warn(format_args!("layer {name} is shown without its parallax"));
        }
        if self.mode.as_ref().is_some_and(|mode| mode != "normal") {
            reading.warn(format_args!("layer {name} is shown without its blend mode"));
        }
    }
}

#[derive(Deserialize)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

/// What is unset may come from a template.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Object {
    #[serde(deserialize_with = "id")]
    pub id: u32,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// Tiled 1.9's name for the type.
    pub class: Option<String>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub opacity: Option<f64>,
    #[serde(deserialize_with = "flag")]
    pub visible: Option<bool>,
    #[serde(deserialize_with = "flag")]
    pub ellipse: Option<bool>,
    #[serde(deserialize_with = "flag")]
    pub capsule: Option<bool>,
    /// How Lua tells an ellipse or a capsule.
    pub shape: String,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub text: Option<IgnoredAny>,
    pub gid: Option<u32>,
    pub template: Option<String>,
    pub properties: Custom,
}

impl Object {
    /// Whether it is marked as something other than a rectangle.
    pub fn has_shape(&self) -> bool {
        self.polygon.is_some() || self.polyline.is_some() || self.is_ellipse() || self.is_capsule()
    }

    pub fn is_ellipse(&self) -> bool {
        self.ellipse == Some(true) || self.shape == "ellipse"
    }

    pub fn is_capsule(&self) -> bool {
        self.capsule == Some(true) || self.shape == "capsule"
    }
}

#[derive(Deserialize)]
pub struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    pub firstgid: u32,
    pub source: Option<String>,
    /// The source, in Lua. Older exports give the whole tileset as well.
    pub filename: Option<String>,
    /// Where that file was exported to, in Lua.
    pub exportfilename: Option<String>,
    pub name: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub image: Option<String>,
    pub imagewidth: u32,
    pub transparentcolor: Option<String>,
    pub objectalignment: String,
    pub tileoffset: Point,
    pub tilerendersize: String,
    pub fillmode: String,
    #[serde(deserialize_with = "tiles")]
    pub tiles: BTreeMap<u32, Tile>,
    /// Where the tiles' properties were before Tiled 1.2.
    pub tileproperties: BTreeMap<u32, Custom>,
    pub properties: Custom,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    pub image: Option<String>,
    pub x: u32,
    pub y: u32,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub animation: Vec<Frame>,
    pub properties: Custom,
}

impl Tile {
    pub fn class_name(&self) -> &str {
        self.kind.as_deref().or(self.class.as_deref()).unwrap_or_default()
    }
}

#[derive(Deserialize)]
pub struct Frame {
    pub tileid: u32,
    /// Milliseconds.
    pub duration: u32,
}

/// Other programs write a number where Tiled writes `true` or `false`.
fn flag<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<bool>, D::Error> {
    let value = Value::deserialize(deserializer)?;
    Ok(value.as_bool().or(value.as_f64().map(|number| number != 0.0)))
}

/// `#aarrggbb`, which Lua gives as a list of red, green, blue and perhaps alpha.
fn colour<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<TextOr<Vec<u8>>>::deserialize(deserializer)?.map(|colour| match colour {
        TextOr::Text(text) => text,
        TextOr::Long(parts) => match parts[..] {
            [red, green, blue] => format!("#{red:02x}{green:02x}{blue:02x}"),
            [red, green, blue, alpha] => format!("#{alpha:02x}{red:02x}{green:02x}{blue:02x}"),
            _ => format!("{parts:?}"),
        },
    }))
}

/// Zero unless it is one that Tiled could have written.
fn id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    Ok(u32::deserialize(Value::deserialize(deserializer)?).unwrap_or(0))
}

/// A list; before Tiled 1.2, an object with the ids as keys.
fn tiles<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<u32, Tile>, D::Error> {
    let tiles = match Value::deserialize(deserializer)? {
        list @ Value::Array(_) => {
            Vec::<Tile>::deserialize(list).map(|list| list.into_iter().map(|tile| (tile.id, tile)).collect())
        }
        object => BTreeMap::deserialize(object),
    };
    tiles.map_err(serde::de::Error::custom)
}
