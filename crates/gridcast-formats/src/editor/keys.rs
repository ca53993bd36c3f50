//! The names of the properties that the convention knows.

use gridcast_core::{Atmosphere, Light, Sprite, Tile};

use crate::fields::{Record, property_fields};

/// Those that name one picture or several.
pub const PICTURE_KEYS: [&str; 10] =
    ["texture", "sky", "walls", "jamb", "floor", "ceiling", "roof", "storeys", "underside", "boxes"];
/// Those that take a list.
pub const LIST_KEYS: [&str; 6] = ["walls", "storeys", "boxes", "floor_slope", "ceiling_slope", "roof_slope"];
/// Those that mark a tile as a wall. Games read them too, so they stay in the game's data.
const MARK_KEYS: [&str; 7] = ["collides", "collide", "collidable", "collision", "solid", "is_solid", "blocked"];
/// The same, but true of open tiles.
const OPEN_MARK_KEYS: [&str; 2] = ["walkable", "passable"];
/// The keys of tiles, doors and the map, and those of sprites, that have rules of their own.
const TILE_KEYS: [&str; 5] = ["shape", "axis", "corner", "openness", "start_height"];
const SPRITE_KEYS: [&str; 6] = ["texture", "frames", "directions", "size", "plays_once_from", "solid_radius"];

/// Keys of our own format that no editor can set, by what has them there. On anything else they are the game's.
pub mod level_only {
    pub const OF_TILES: &[&str] = &["like", "leaves"];
    pub const OF_DOORS: &[&str] = &["like", "leaves", "target", "open_for"];
    pub const OF_MAPS: &[&str] = &["like", "leaves", "start", "time", "overlays", "resolution", "origin"];
}

/// `FloorHeight`, `floor height` and `floor_height` are one name.
pub fn is_same(first: &str, second: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|symbol| symbol.is_alphanumeric()).map(|symbol| symbol.to_ascii_lowercase())
    }
    letters(first).eq(letters(second))
}

fn keys<T: Record>() -> impl Iterator<Item = &'static str> {
    property_fields::<T>().map(|field| field.key)
}

pub fn known_key(name: &str) -> Option<&'static str> {
    let name = if name.eq_ignore_ascii_case("color") { "colour" } else { name };
    let of_fields = keys::<Tile>().chain(keys::<Atmosphere>()).chain(keys::<Light>()).chain(keys::<Sprite>());
    of_fields.chain(TILE_KEYS).chain(SPRITE_KEYS).find(|key| is_same(key, name))
}

/// For the name of a mark, the value that makes a wall.
pub fn blocking_value(name: &str) -> Option<bool> {
    let is_among = |keys: &[&str]| keys.iter().any(|key| is_same(key, name));
    is_among(&MARK_KEYS).then_some(true).or(is_among(&OPEN_MARK_KEYS).then_some(false))
}

pub fn is_sprites(name: &str) -> bool {
    keys::<Sprite>().chain(SPRITE_KEYS).any(|key| is_same(key, name))
}
