//! Values on their way to and from JavaScript.

use std::fmt::Display;

use gridcast::FloorCell;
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

/// The page keeps a painting as three numbers a cell: x, y, and twice its floor plus 1 if it is a wall.
pub fn unpack_painting(numbers: &[i32]) -> Painting {
    let painted = |&[x, y, code]: &[i32; 3]| (FloorCell::new([x, y], code as usize / 2), code % 2 != 0);
    numbers.as_chunks().0.iter().map(painted).collect()
}

pub fn pack_painting(painting: &Painting) -> Vec<i32> {
    painting
        .iter()
        .flat_map(|(&FloorCell { cell, floor }, &is_wall)| [cell.x, cell.y, 2 * floor as i32 + i32::from(is_wall)])
        .collect()
}
