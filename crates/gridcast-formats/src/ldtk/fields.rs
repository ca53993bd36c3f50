//! The fields of entities and levels, and the data on tiles, as properties.

use std::collections::HashMap;

use glam::DVec2;
use gridcast_core::{Result, limits};
use serde::Deserialize;
use serde_json::Value;

use super::art::Canvas;
use super::model::{Field, Layer, TileRectangle};
use crate::editor::{Datum, PICTURE_KEYS, Properties, is_same};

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

    /// `canvas` cuts the pictures that fields of the type Tile name.
    pub fn properties(&self, fields: &[Field], layer: &Layer, canvas: &mut Canvas) -> Result<Properties> {
        let mut properties = Properties::default();
        for field in fields {
            if let Some((key, rectangle)) = picture(field) {
                if let Some(piece) = canvas.icon(Some(rectangle))? {
                    let texture = canvas.sketch.pieces.texture(piece, is_cut_out(key))?;
                    properties.set_picture(key, piece.to_string(), texture);
                }
                continue;
            }
            let number = |number: f64| Datum::Plain(number.into());
            let special = |value: &Value| {
                let point = self.point(value, layer).map(|point| Datum::List(point.to_array().map(number).into()));
                let link = || self.numbers.get(value.get("entityIid")?.as_str()?).copied().map(Datum::Link);
                point.or_else(link).or(value.as_f64().filter(|_| field.kind.contains("Float")).map(number))
            };
            let datum = Datum::from_json(&field.value, &special);
            let meant = percentage(field).map(number).or_else(|| datum.clone());
            // The members of a Tile or of a reference to another level are not the author's properties.
            meant
                .iter()
                .filter(|meant| !matches!(meant, Datum::Table(_)))
                .for_each(|meant| properties.set_datum(&field.name, meant));
            properties.data.insert(&field.name, datum);
        }
        Ok(properties)
    }
}

/// The key that a field of the type Tile sets, and the part of a tileset that it names.
fn picture(field: &Field) -> Option<(&'static str, TileRectangle)> {
    let key = PICTURE_KEYS.into_iter().find(|key| is_same(key, &field.name))?;
    field.value.get("tilesetUid")?;
    Some((key, TileRectangle::deserialize(&field.value).ok()?))
}

/// Whether what is clear in a picture stays so.
fn is_cut_out(key: &str) -> bool {
    matches!(key, "texture" | "walls")
}

/// LDtk's samples give a light's intensity as a whole number up to 100.
fn percentage(field: &Field) -> Option<f64> {
    let is_whole = field.value.is_i64() && !field.kind.contains("Float");
    let number = field.value.as_f64().filter(|_| is_whole && is_same(&field.name, "intensity"))?;
    (number > limits::LIGHT_INTENSITY).then_some(number / 100.0)
}
