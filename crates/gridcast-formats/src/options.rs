//! What goes into reading a map, and what comes out.

use std::path::PathBuf;

use gridcast_core::World;

use super::key::Key;

/// Choices for maps that leave something open. Start from `Options::default()`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The Tiled or LDtk layer that holds the walls, if its name does not give it away.
    pub walls: Option<String>,
    /// The level of an LDtk project; the first unless set.
    pub level: Option<String>,
    /// Numbers that are not walls: Tiled's global tile ids, LDtk's IntGrid values, or a plain grid's.
    pub empty_tiles: Vec<u32>,
    /// In a plain grid, exactly these symbols are walls. Numbers of several digits go in a list, such as `1,12`.
    pub wall_symbols: Option<String>,
    /// Makes walls of the unexplored cells of a ROS map.
    pub unknown_is_solid: bool,
}

/// A map, and what was learnt in reading it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The level.
    pub world: World,
    /// What was missing or cannot be shown, in words for the map's author.
    pub warnings: Vec<String>,
    /// Every file that was read or looked for in vain, the map first: the ones to watch for changes.
    pub files: Vec<PathBuf>,
    /// What can be painted on it: a level file's legend, or for any other map its tiles.
    pub legend: Vec<Key>,
}
