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
mod cub;
mod editor;
mod files;
mod images;
mod ldtk;
mod level;
mod moving_ai;
mod picture;
mod plain;
mod reading;
mod ros;
mod scenery;
mod text_or;
mod tiled;
mod xpm;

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
    plain::read(&files::decode(text.into()), &mut Reading::new(&Options::default(), Path::new("")))
}

/// Reads a level in our own format. Texture paths start from the working folder, and since there
/// is nowhere to put a warning, a missing image is an error.
pub fn parse_level(text: &str) -> Result<World> {
    let options = Options::default();
    let mut reading = Reading::new(&options, Path::new(""));
    reading.needs_images = true;
    level::read(&files::decode(text.into()), &mut reading)
}

/// Writes a world in our own format, whole or not at all. Textures that are neither built in nor
/// one colour go to a folder `gridcast-textures` beside it.
pub fn save(world: &World, path: impl AsRef<Path>) -> Result<()> {
    level::save(world, path.as_ref())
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
    let format = if EXTENSIONS.contains(&extension.as_str()) { &extension } else { guess_extension(&text) };
    let read = match format {
        "toml" => level::read,
        "tmx" | "tmj" => tiled::read,
        "ldtk" => ldtk::read,
        "cub" => cub::read,
        "yaml" | "yml" => ros::read,
        "map" => moving_ai::read,
        "tsx" | "tsj" | "tx" | "tj" => return Err(invalid!("this is a tileset or template; open a map that uses it")),
        "ldtkl" => {
            return Err(invalid!("this is part of an LDtk project; open its .ldtk file and choose with --level"));
        }
        _ => plain::read,
    };
    read(&text, reading)
}

/// The extensions that leave no doubt. `.map`, `.json` and `.txt` hold more than one format.
const EXTENSIONS: [&str; 12] = ["toml", "tmx", "tmj", "ldtk", "cub", "yaml", "yml", "tsx", "tsj", "tx", "tj", "ldtkl"];

/// The usual extension for what a text looks like.
fn guess_extension(text: &str) -> &'static str {
    let starts_line = |start: &str| text.lines().take(20).any(|line| line.trim_start().starts_with(start));
    match text.trim_start().chars().next() {
        Some('<') => "tmx",
        Some('{') if text.contains("\"jsonVersion\"") => "ldtk",
        Some('{') if text.contains("\"tilewidth\"") || text.contains("\"layers\"") => "tmj",
        _ if moving_ai::has_header(text) => "map",
        _ if starts_line("version") && text.contains("grid") => "toml",
        _ if starts_line("image:") => "yaml",
        _ if starts_line("NO ") => "cub",
        _ => "txt",
    }
}
