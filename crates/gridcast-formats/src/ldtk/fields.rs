//! The fields of entities and levels, and the data on tiles, as properties.

use std::collections::HashMap;

use glam::DVec2;
use serde::Deserialize;
use serde_json::Value;

use super::model::{Field, Layer, TileRectangle, Tileset};
use crate::editor::{Datum, Properties};

pub struct Fields<'a> {
    walls: &'a Layer,
    /// The level's entities by their iids, counted from 1.
    numbers: HashMap<&'a str, u64>,
}

impl<'a> Fields<'a> {
    pub fn new(entities: &[&'a Layer], walls: &'a Layer) -> Self {
        let iids = entities.iter().flat_map(|layer| &layer.entity_instances).map(|entity| entity.iid.as_str());
        Self { walls, numbers: iids.zip(1..).collect() }
    }

    /// The middle of the cell of a layer that a Point names, on the map.
    pub fn point(&self, value: &Value, layer: &Layer) -> Option<DVec2> {
        let cell = DVec2::new(value.get("cx")?.as_f64()?, value.get("cy")?.as_f64()?);
        let pixels = (cell + 0.5) * f64::from(layer.grid_size) + layer.offset() - self.walls.offset();
        Some(pixels / f64::from(self.walls.grid_size))
    }

    pub fn properties(&self, fields: &[Field], layer: &Layer) -> Properties {
        let mut properties = Properties::default();
        for field in fields {
            let number = |number: f64| Datum::Plain(number.into());
            let special = |value: &Value| {
                let point = self.point(value, layer).map(|point| Datum::List(point.to_array().map(number).into()));
                let link = || self.numbers.get(value.get("entityIid")?.as_str()?).copied().map(Datum::Link);
                point.or_else(link).or(value.as_f64().filter(|_| field.kind.contains("Float")).map(number))
            };
            Datum::plain_json(&field.value).iter().for_each(|datum| properties.set_datum(&field.name, datum));
            if is_tile(field, "roof") {
                // Only names are read there, and this makes the warning say so.
                properties.set("roof", "a Tile field");
            }
            let is_picture = ["texture", "sky"].iter().any(|name| is_tile(field, name));
            properties.data.insert(&field.name, Datum::from_json(&field.value, &special).filter(|_| !is_picture));
        }
        properties
    }
}

fn is_tile(field: &Field, name: &str) -> bool {
    field.name.eq_ignore_ascii_case(name) && field.value.get("tilesetUid").is_some()
}

/// The part of a tileset that a field of the type Tile names.
pub fn tile_field(fields: &[Field], name: &str) -> Option<TileRectangle> {
    TileRectangle::deserialize(&fields.iter().find(|field| is_tile(field, name))?.value).ok()
}

/// The custom data and enum tags of the tile that has a corner of its sheet.
pub fn tile_data(tileset: &Tileset, corner: [u32; 2]) -> Properties {
    let step = tileset.tile_grid_size.saturating_add(tileset.spacing).max(1);
    let [column, row] = corner.map(|pixel| u64::from(pixel.saturating_sub(tileset.padding) / step));
    let id = row * u64::from(tileset.columns) + column;
    let mut properties = Properties::default();
    if let Some(custom) = tileset.custom_data.iter().find(|custom| custom.tile_id == id) {
        properties.data.insert("data", Some(Datum::Plain(custom.data.as_str().into())));
    }
    let tags = tileset.enum_tags.iter().filter(|tag| tag.tile_ids.contains(&id));
    let tags: Vec<Datum> = tags.map(|tag| Datum::Plain(tag.enum_value_id.as_str().into())).collect();
    properties.data.insert("tags", (!tags.is_empty()).then_some(Datum::List(tags)));
    properties
}
