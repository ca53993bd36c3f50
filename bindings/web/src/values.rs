//! Values on their way to and from JavaScript.

use std::fmt::Display;

use gridcast::app::workbench::Painting;
use serde::Serialize;
use wasm_bindgen::prelude::*;

pub type Result<T = ()> = std::result::Result<T, JsError>;

pub fn thrown(error: impl Display) -> JsError {
    JsError::new(&error.to_string())
}

pub fn to_js(value: &impl Serialize) -> Result<JsValue> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).map_err(thrown)
}

/// The page keeps a painting as x, y and 1 for a wall or 0, cell after cell.
pub fn unpack_painting(numbers: &[i32]) -> Painting {
    numbers.as_chunks().0.iter().map(|&[x, y, is_wall]| ([x, y], is_wall != 0)).collect()
}

pub fn pack_painting(painting: &Painting) -> Vec<i32> {
    painting.iter().flat_map(|(&[x, y], &is_wall)| [x, y, is_wall.into()]).collect()
}
