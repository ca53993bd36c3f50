//! A map that has been read, or the reason why not.

use gridcast::app::workbench::repaint;
use gridcast::formats::{self, Options};
use gridcast::{Terrain, World};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::files::Files;
use crate::values::{Result, thrown, to_js, unpack_painting};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export interface ReadOptions { walls: string; level: string; wallSymbols: string; unknownSolid: boolean }
export interface Reading {
  error: string | null; line: number | null; size: [number, number]; start: number[];
  warnings: string[]; used: string[]; missing: string[];
}";

/// An empty text leaves the choice to the reader.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReadOptions {
    walls: String,
    level: String,
    wall_symbols: String,
    unknown_solid: bool,
}

impl From<ReadOptions> for Options {
    fn from(chosen: ReadOptions) -> Self {
        let given = |text: String| (!text.is_empty()).then_some(text);
        let mut options = Self::default();
        options.walls = given(chosen.walls);
        options.level = given(chosen.level);
        options.wall_symbols = given(chosen.wall_symbols);
        options.unknown_is_solid = chosen.unknown_solid;
        options
    }
}

#[derive(Default, Serialize)]
struct Reading {
    error: Option<String>,
    /// The error's line, if it is in the map itself.
    line: Option<usize>,
    size: [u32; 2],
    start: [f64; 3],
    warnings: Vec<String>,
    used: Vec<String>,
    missing: Vec<String>,
}

#[wasm_bindgen]
pub struct Level {
    world: Option<World>,
    reading: Reading,
}

#[wasm_bindgen]
impl Level {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Map<string, Uint8Array>")] files: &js_sys::Map,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "ReadOptions")] options: JsValue,
    ) -> Result<Self> {
        let options: ReadOptions = serde_wasm_bindgen::from_value(options).map_err(thrown)?;
        let mut files = Files::new(files);
        let loaded = Options::from(options).load_from(name, |wanted| files.read(wanted));
        let used = files.used.into_keys().collect();
        let mut reading = Reading { used, missing: files.missing.into_iter().collect(), ..Reading::default() };
        let mut world = None;
        match loaded {
            Ok(loaded) => {
                reading.size = loaded.world.size().into();
                let start = loaded.world.start().unwrap_or_default();
                reading.start = [start.position.x, start.position.y, start.yaw];
                reading.warnings = loaded.warnings;
                world = Some(loaded.world).filter(|world| world.start().is_some());
                reading.error = world.is_none().then(|| format!("{name}: no cell is open to start in"));
            }
            Err(error) => {
                reading.line = error.line().filter(|_| error.path() == Some(name.as_ref()));
                reading.error = Some(error.to_string());
            }
        }
        Ok(Self { world, reading })
    }

    #[wasm_bindgen(unchecked_return_type = "Reading")]
    pub fn reading(&self) -> Result<JsValue> {
        to_js(&self.reading)
    }

    /// A zip archive of the painted world's level file and its textures.
    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self, painting: &[i32]) -> Result<Vec<u8>> {
        Ok(formats::to_bytes(&self.painted(painting)?)?)
    }
}

impl Level {
    pub fn painted(&self, painting: &[i32]) -> Result<World> {
        let mut world = self.world.clone().ok_or_else(|| thrown("the map could not be read"))?;
        repaint(&mut world, &unpack_painting(painting)).map_err(thrown)?;
        Ok(world)
    }
}

#[wasm_bindgen(js_name = builtinText)]
pub fn builtin_text() -> String {
    gridcast::BUILTIN_LEVEL.to_owned()
}
