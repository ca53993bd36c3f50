//! A map that has been read, or the reason why not.

use gridcast::app::painting::Painter;
use gridcast::app::refuge::free_the_start;
use gridcast::formats::{self, Loaded, Options};
use gridcast::{Terrain, World};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::files::Files;
use crate::values::{JsPainting, Result, from_js, thrown, to_js};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export interface ReadOptions {
  walls: string; level: string; wallSymbols: string; emptyTiles: string; unknownSolid: boolean;
}
export interface Reading {
  error: string | null; size: [number, number]; start: number[];
  warnings: string[]; used: string[]; missing: string[]; keys: string[]; checksum: number;
}";

/// An empty text leaves the choice to the reader.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReadOptions {
    walls: String,
    level: String,
    wall_symbols: String,
    empty_tiles: String,
    unknown_solid: bool,
}

impl TryFrom<ReadOptions> for Options {
    type Error = String;

    fn try_from(chosen: ReadOptions) -> Result<Self, String> {
        let given = |text: String| (!text.is_empty()).then_some(text);
        let words = chosen.empty_tiles.split([',', ';', ' ']).filter(|word| !word.is_empty());
        let number =
            |word: &str| word.parse().map_err(|_| format!("in --empty-tiles, {word:?} is not a tile's number"));
        let mut options = Self::default();
        options.empty_tiles = words.map(number).collect::<Result<_, String>>()?;
        options.walls = given(chosen.walls);
        options.level = given(chosen.level);
        options.wall_symbols = given(chosen.wall_symbols);
        options.unknown_is_solid = chosen.unknown_solid;
        Ok(options)
    }
}

#[derive(Default, Serialize)]
struct Reading {
    error: Option<String>,
    size: [u32; 2],
    start: Vec<f64>,
    warnings: Vec<String>,
    used: Vec<String>,
    missing: Vec<String>,
    /// Those of its legend.
    keys: Vec<String>,
    checksum: u32,
}

#[wasm_bindgen]
pub struct Level {
    loaded: Option<Loaded>,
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
        let mut files = Files::new(files);
        let names = files.names();
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let loaded = Options::try_from(from_js::<ReadOptions>(options)?).and_then(|options| {
            let loaded =
                options.load_among(name, &names, |wanted| files.read(wanted)).map_err(|error| error.to_string())?;
            let start = loaded.world.start().ok_or_else(|| format!("{name}: no cell is open to start in"))?;
            Ok((loaded, start))
        });
        let used = files.used.into_keys().collect();
        let checksum = files.checksum.finalize();
        let mut reading =
            Reading { used, checksum, missing: files.missing.into_iter().collect(), ..Reading::default() };
        match loaded {
            Ok((loaded, start)) => {
                reading.size = loaded.world.size().into();
                reading.start = vec![start.position.x, start.position.y, start.yaw];
                reading.start.extend(loaded.world.start_height());
                reading.warnings.clone_from(&loaded.warnings);
                reading.keys = loaded.legend.iter().map(|key| key.name().to_owned()).collect();
                Ok(Self { loaded: Some(loaded), reading })
            }
            Err(error) => Ok(Self { loaded: None, reading: Reading { error: Some(error), ..reading } }),
        }
    }

    #[wasm_bindgen(unchecked_return_type = "Reading")]
    pub fn reading(&self) -> Result<JsValue> {
        to_js(&self.reading)
    }

    /// A zip archive of the painted world's level file and its textures.
    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self, painting: JsPainting) -> Result<Vec<u8>> {
        Ok(formats::to_bytes(&self.painted(painting)?.0)?)
    }
}

impl Level {
    pub fn loaded(&self) -> Result<&Loaded> {
        self.loaded.as_ref().ok_or_else(|| thrown("the map could not be read"))
    }

    pub fn painted(&self, painting: JsPainting) -> Result<(World, Painter)> {
        let loaded = self.loaded()?;
        let mut world = loaded.world.clone();
        let painting = from_js::<Option<_>>(painting.into())?.unwrap_or_default();
        let painter = Painter::new(&mut world, loaded.legend.clone(), painting);
        if painter.history() != [0, 0] {
            free_the_start(&mut world)?;
        }
        Ok((world, painter))
    }
}

#[wasm_bindgen(js_name = builtinText)]
pub fn builtin_text() -> String {
    gridcast::BUILTIN_LEVEL.to_owned()
}
