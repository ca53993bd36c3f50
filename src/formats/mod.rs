//! Reads maps of every supported format, and writes our own.
//!
//! ```
//! use gridcast::{Terrain, formats};
//!
//! let world = formats::parse_grid("#####\n#.P.#\n#####")?;
//! assert_eq!(world.size().to_array(), [5, 3]);
//! # Ok::<(), gridcast::Error>(())
//! ```

mod cells;
mod files;
mod images;
mod level;
mod moving_ai;
mod picture;
mod plain;
mod reading;
mod scenery;

use std::path::{Path, PathBuf};

use crate::error::{Result, invalid};
use crate::world::{Texture, World};
pub use files::write_whole;
use reading::Reading;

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
}

impl Options {
    /// [`load`] with these options.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Loaded> {
        let path = path.as_ref();
        let mut reading = Reading::new(self, files::folder_of(path));
        let world = read_map(path, &mut reading).map_err(|error| error.in_file(path))?;
        Ok(reading.finish(world))
    }
}

/// Opens a map of any supported format, which its extension or else its first bytes tell.
pub fn load(path: impl AsRef<Path>) -> Result<Loaded> {
    Options::default().load(path)
}

/// Reads a plain grid: `#` and numbers other than 0 are walls, and `P` or `@` is the start.
pub fn parse_grid(text: &str) -> Result<World> {
    parse(text, plain::read)
}

/// Reads a level in our own format. Texture paths start from the working folder, and since there
/// is nowhere to put a warning, a missing image is an error.
pub fn parse_level(text: &str) -> Result<World> {
    let options = Options::default();
    let mut reading = Reading::new(&options, Path::new(""));
    reading.needs_images = true;
    level::read(&files::decode(text.into()), &mut reading)
}

fn parse(text: &str, read: fn(&str, &mut Reading) -> Result<World>) -> Result<World> {
    read(&files::decode(text.into()), &mut Reading::new(&Options::default(), Path::new("")))
}

/// Writes a world in our own format.
pub fn save(_world: &World, path: impl AsRef<Path>) -> Result<()> {
    Err(invalid!("this build cannot save levels").in_file(path.as_ref()))
}

/// Reads a PNG, JPEG, GIF, BMP, PNM or XPM image as a texture.
pub fn load_texture(path: impl AsRef<Path>) -> Result<Texture> {
    let path = path.as_ref();
    let read = || Texture::from_image(images::decode(&files::read(path)?, images::Purpose::Texture)?.into_rgba8());
    read().map_err(|error| error.in_file(path))
}

fn read_map(path: &Path, reading: &mut Reading) -> Result<World> {
    let bytes = reading.bytes(path)?;
    if bytes.is_empty() {
        return Err(invalid!("the file is empty"));
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if picture::is_picture(&extension, &bytes) {
        return picture::read(bytes, reading);
    }
    let text = files::decode(bytes);
    let read = match extension.as_str() {
        "toml" => level::read,
        _ if moving_ai::has_header(&text) => moving_ai::read,
        _ => plain::read,
    };
    read(&text, reading)
}
