//! Values on their way to and from JavaScript.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export type Brush = 'wall' | 'erase' | 'clear' | { key: string };
export interface Stroke { brush: Brush; floor: number; cells: [number, number][] }
export interface Painting { strokes: Stroke[]; resistance: number | null }";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Painting | undefined")]
    pub type JsPainting;
}

/// Any error, which reaches JavaScript as an `Error` with its message.
pub struct Fault(String);

impl<E: Into<anyhow::Error>> From<E> for Fault {
    fn from(error: E) -> Self {
        thrown(error.into())
    }
}

impl From<Fault> for JsValue {
    fn from(Fault(message): Fault) -> Self {
        JsError::new(&message).into()
    }
}

pub type Result<T = (), E = Fault> = std::result::Result<T, E>;

pub fn thrown(error: impl Display) -> Fault {
    Fault(error.to_string())
}

pub fn to_js(value: &impl Serialize) -> Result<JsValue> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).map_err(thrown)
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(thrown)
}
