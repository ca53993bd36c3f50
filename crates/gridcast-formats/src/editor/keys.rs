//! The names of the properties that the convention knows.

use crate::fields::FIELDS;

/// Those that name one picture or several.
pub const PICTURE_KEYS: [&str; 8] = ["texture", "sky", "walls", "jamb", "floor", "ceiling", "roof", "storeys"];
/// Those that take a list.
pub const LIST_KEYS: [&str; 2] = ["walls", "storeys"];
/// Those that mark a tile as a wall. Games read them too, so they stay in the game's data.
const MARK_KEYS: [&str; 7] = ["collides", "collide", "collidable", "collision", "solid", "is_solid", "blocked"];
/// The same, but true of open tiles.
const OPEN_MARK_KEYS: [&str; 2] = ["walkable", "passable"];
const SHAPE_KEYS: [&str; 3] = ["shape", "axis", "corner"];
const MAP_KEYS: [&str; 8] =
    ["ambient", "fog", "fog_distance", "sky", "eye_height", "texture_size", "sky_fog", "smooth"];
const LIGHT_KEYS: [&str; 4] = ["radius", "colour", "intensity", "spread"];
const SPRITE_KEYS: [&str; 14] = [
    "texture",
    "frames",
    "directions",
    "frame",
    "frames_per_second",
    "plays_once_from",
    "yaw",
    "bottom",
    "size",
    "opacity",
    "emissive",
    "tint",
    "placement",
    "solid_radius",
];
const DOOR_KEYS: [&str; 1] = ["openness"];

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

pub fn known_key(name: &str) -> Option<&'static str> {
    let name = if name.eq_ignore_ascii_case("color") { "colour" } else { name };
    let of_tiles = FIELDS.iter().filter(|field| field.is_property).map(|field| field.key).chain(SHAPE_KEYS);
    let mut all = of_tiles.chain(MAP_KEYS).chain(LIGHT_KEYS).chain(SPRITE_KEYS).chain(DOOR_KEYS);
    all.find(|key| is_same(key, name))
}

/// For the name of a mark, the value that makes a wall.
pub fn blocking_value(name: &str) -> Option<bool> {
    let is_among = |keys: &[&str]| keys.iter().any(|key| is_same(key, name));
    is_among(&MARK_KEYS).then_some(true).or(is_among(&OPEN_MARK_KEYS).then_some(false))
}

pub fn is_sprites(name: &str) -> bool {
    SPRITE_KEYS.into_iter().any(|key| is_same(key, name))
}
