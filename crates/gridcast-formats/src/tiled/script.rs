//! Tiled's JavaScript export: a map's JSON inside a little code.

use gridcast_core::Result;
use gridcast_core::support::invalid;
use serde::de::IgnoredAny;

use crate::reading::Reading;

const MAP_KEY: &str = "\"tilewidth\"";

pub fn is_script(text: &str) -> bool {
    text.contains("onTileMapLoaded") || text.contains(MAP_KEY) && text.contains("\"layers\"")
}

/// The map's JSON, with blanks for the code before it, so that errors give the file's lines and columns.
pub fn json(text: &str, reading: &mut Reading) -> Result<String> {
    let opens_json = |&start: &usize| text[start + 1..].trim_start().starts_with('"');
    let start = text.match_indices('{').map(|(start, _)| start).find(opens_json).ok_or_else(|| {
        invalid!("this script holds no map as JSON, with its keys in double quotes; export it from Tiled again")
    })?;
    let (code, rest) = text.split_at(start);
    let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
    let length = if let Some(Ok(_)) = values.next() { values.byte_offset() } else { rest.len() };
    let (map, after) = rest.split_at(length);
    if after.contains(MAP_KEY) {
        reading.warn("only the first of the script's maps is shown");
    }
    let blanks: String = code.chars().map(|symbol| if symbol == '\n' { symbol } else { ' ' }).collect();
    Ok(blanks + map)
}
