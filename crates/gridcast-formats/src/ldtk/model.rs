//! The parts of an LDtk project that we use. Many are optional, as versions differ.

use std::collections::BTreeSet;

use glam::DVec2;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Project {
    pub defs: Definitions,
    #[serde(default)]
    pub levels: Vec<Level>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub tilesets: Vec<Tileset>,
    pub entities: Vec<EntityDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerDefinition {
    pub uid: i64,
    pub int_grid_values: Vec<IntGridValue>,
    /// The point that a tile shares with its cell, if their sizes differ.
    pub tile_pivot_x: f64,
    pub tile_pivot_y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct IntGridValue {
    /// Before 0.8, values went by their place in the list.
    pub value: Option<u32>,
    pub identifier: Option<String>,
    pub color: String,
    pub tile: Option<TileRectangle>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tileset {
    pub uid: i64,
    pub identifier: String,
    pub rel_path: Option<String>,
    pub tile_grid_size: u32,
    pub spacing: u32,
    pub padding: u32,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    pub custom_data: Vec<CustomData>,
    pub enum_tags: Vec<EnumTag>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CustomData {
    pub tile_id: u64,
    pub data: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: BTreeSet<u64>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TileRectangle {
    pub tileset_uid: i64,
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
    /// The four above, before 1.0.
    pub src_rect: Option<[u32; 4]>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct EntityDefinition {
    pub uid: i64,
    pub width: f64,
    pub height: f64,
    pub pivot_x: f64,
    pub pivot_y: f64,
    pub render_mode: String,
    pub tile_opacity: Option<f64>,
    pub field_defs: Vec<FieldDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FieldDefinition {
    pub identifier: String,
    pub editor_display_mode: String,
}

#[derive(Deserialize)]
pub struct World {
    pub identifier: String,
    #[serde(default)]
    pub levels: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    /// In pixels.
    #[serde(default)]
    pub world_x: i64,
    #[serde(default)]
    pub world_y: i64,
    #[serde(default)]
    pub px_wid: i64,
    #[serde(default)]
    pub px_hei: i64,
    #[serde(default)]
    pub world_depth: i32,
    pub external_rel_path: Option<String>,
    pub bg_rel_path: Option<String>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
    /// Top first. Null when the level has a file of its own.
    pub layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub width: u64,
    #[serde(rename = "__cHei")]
    pub height: u64,
    #[serde(rename = "__gridSize")]
    pub grid_size: u32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub offset_y: f64,
    #[serde(rename = "__opacity")]
    pub opacity: Option<f64>,
    pub visible: Option<bool>,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    #[serde(default)]
    pub layer_def_uid: i64,
    pub int_grid_csv: Option<Vec<u32>>,
    /// The cells that are not empty, before 0.8.
    pub int_grid: Option<Vec<SparseCell>>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub grid_tiles: Vec<Tile>,
    #[serde(default)]
    pub entity_instances: Vec<Entity>,
}

impl Layer {
    pub fn holds_entities(&self) -> bool {
        self.kind == "Entities"
    }

    pub fn is_int_grid(&self) -> bool {
        self.kind == "IntGrid"
    }

    pub fn is_hidden(&self) -> bool {
        self.visible == Some(false)
    }

    pub fn offset(&self) -> DVec2 {
        DVec2::new(self.offset_x, self.offset_y)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseCell {
    pub coord_id: usize,
    /// One less than the value.
    pub v: i32,
}

#[derive(Deserialize)]
pub struct Tile {
    pub px: [f64; 2],
    pub src: [u32; 2],
    /// Bit 0 flips x, and bit 1 flips y.
    #[serde(default)]
    pub f: u8,
    /// Opacity, from 0 to 1.
    pub a: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__pivot")]
    pub pivot: Option<[f64; 2]>,
    #[serde(rename = "__tile")]
    pub tile: Option<TileRectangle>,
    #[serde(default)]
    pub def_uid: i64,
    #[serde(default)]
    pub iid: String,
    pub px: [f64; 2],
    pub width: Option<f64>,
    pub height: Option<f64>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub struct Field {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type", default)]
    pub kind: String,
    #[serde(rename = "__value", default)]
    pub value: Value,
}
