//! The parts of Tiled's files that we use, named as in its JSON. Its XML is read into the same types.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::formats::editor::Properties;
use crate::formats::text_or::TextOr;

#[derive(Deserialize)]
pub struct Map {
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
    #[serde(default, deserialize_with = "properties")]
    pub properties: Properties,
}

/// Global tile ids: a list, or text in the layer's encoding.
pub type Data = TextOr<Vec<u32>>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub offsetx: f64,
    pub offsety: f64,
    pub opacity: Option<f64>,
    pub tintcolor: Option<String>,
    pub encoding: String,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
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
    pub gid: Option<u32>,
    pub template: Option<String>,
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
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
    pub firstgid: u32,
    pub source: Option<String>,
    pub name: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub image: Option<String>,
    pub transparentcolor: Option<String>,
    pub objectalignment: String,
    #[serde(deserialize_with = "tiles")]
    pub tiles: BTreeMap<u32, Tile>,
    /// Where the tiles' properties were before Tiled 1.2.
    pub tileproperties: BTreeMap<u32, Value>,
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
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
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
}

#[derive(Deserialize)]
pub struct Frame {
    pub tileid: u32,
    /// Milliseconds.
    pub duration: u32,
}

/// A list of names and values; before Tiled 1.2, an object.
fn properties<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Properties, D::Error> {
    let mut properties = Properties::default();
    match Value::deserialize(deserializer)? {
        Value::Array(list) => {
            list.iter().for_each(|entry| properties.set_json(entry["name"].as_str().unwrap_or(""), &entry["value"]));
        }
        object => properties.set_json("", &object),
    }
    Ok(properties)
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
