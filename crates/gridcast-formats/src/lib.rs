//! Reads maps of every supported format, and writes our own.
//!
//! ```
//! use gridcast_core::Terrain;
//!
//! let world = gridcast_formats::parse_grid("#####\n#.P.#\n#####")?;
//! assert_eq!(world.size().to_array(), [5, 3]);
//! # Ok::<(), gridcast_core::Error>(())
//! ```

#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod allowance;
mod archive;
mod bundle;
mod cells;
mod choice;
mod cub;
mod detect;
mod editor;
#[doc(hidden)]
pub mod fields;
mod files;
mod idle;
mod images;
mod key;
mod ldtk;
mod level;
mod moving_ai;
mod options;
mod picture;
mod plain;
mod reading;
mod ros;
mod scenery;
mod shapes;
mod source;
mod text_or;
mod tiled;
mod xpm;

use std::io;
use std::path::Path;
use std::sync::OnceLock;

use glam::IVec2;
use gridcast_core::support::folder_of;
use gridcast_core::{Error, Result, Texture, TileId, World};

pub use archive::{is_clutter, unzip};
pub use bundle::{from_bytes, to_bytes};
pub use choice::{Choice, maps_among};
pub use gridcast_core::support::{printable, write_whole};
pub use key::Key;
pub use options::{Loaded, Options};
use reading::Reading;
pub use ros::wall_in_unexplored;
use source::Source;

impl Options {
    /// [`load`] with these options.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Loaded> {
        self.read(path.as_ref(), Source::Disk)
    }

    /// [`Self::load`] from memory, an archive or embedded assets. The disk is never touched.
    ///
    /// `read` gives the bytes of a file, or an error of the kind [`io::ErrorKind::NotFound`]. It is
    /// asked for `name` and for the files that the map names, perhaps more than once. Those names
    /// have forward slashes, and `.` and `..` are resolved: `maps/../art/a.png` is `art/a.png`.
    ///
    /// ```
    /// let read = |name: &str| match name {
    ///     "maps/cell.txt" => Ok(b"###\n#P#\n###".to_vec()),
    ///     _ => Err(std::io::ErrorKind::NotFound.into()),
    /// };
    /// let loaded = gridcast_formats::Options::default().load_from("maps/cell.txt", read)?;
    /// assert!(loaded.world.start().is_some());
    /// # Ok::<(), gridcast_core::Error>(())
    /// ```
    pub fn load_from(&self, name: &str, mut read: impl FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Loaded> {
        self.read(&reading::resolve(Path::new(""), name), Source::Caller(&mut read, None))
    }

    /// [`Self::load_from`] for a source that can name all its files, and so is searched for a Tiled project as the disk is.
    pub fn load_among(
        &self,
        name: &str,
        names: &[&str],
        mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Loaded> {
        self.read(&reading::resolve(Path::new(""), name), Source::Caller(&mut read, Some(names)))
    }

    /// Tells which of the files of a folder is its map, as is done for an archive. `read` is as for [`Self::load_from`].
    pub fn choose<'a>(
        &self,
        names: &[&'a str],
        mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Option<Choice<'a>> {
        choice::choose(names, self, &mut read)
    }

    fn read<'a>(&'a self, path: &'a Path, source: Source<'a>) -> Result<Loaded> {
        let mut reading = Reading::new(self, folder_of(path), source);
        let loaded = reading.bytes(path).and_then(|bytes| {
            if archive::is_zip(&bytes) {
                archive::read(path, &bytes, self)
            } else {
                detect::read_map(path, bytes, reading)
            }
        });
        loaded.map_err(|error| error.in_file(path))
    }
}

/// Opens a map of any supported format, which its extension or else its first bytes tell.
pub fn load(path: impl AsRef<Path>) -> Result<Loaded> {
    Options::default().load(path)
}

/// Reads a text's largest block of rows as a plain grid. Walls are `#`, numbers other than 0 and the
/// other symbols that make up the border, and `P`, `@` or else `S` is the start.
///
/// Warnings are dropped; [`Options::load_from`] gives them, and takes [`Options::wall_symbols`].
pub fn parse_grid(text: &str) -> Result<World> {
    parse(text, plain::read)
}

/// A map with a wall in each cell where `is_wall` says so, which looks like a plain grid of `#` and `.`.
pub fn from_walls(width: u32, height: u32, mut is_wall: impl FnMut(IVec2) -> bool) -> Result<World> {
    static SAMPLE: OnceLock<Result<World>> = OnceLock::new();
    let sample = SAMPLE.get_or_init(|| parse_grid("###\n#.#\n###")).as_ref().map_err(Error::clone)?;
    let wall = sample.cell([0, 0]);
    let mut world = sample.blank(width, height)?;
    world.fill(|cell| if is_wall(cell) { wall } else { TileId::EMPTY }).map(|()| world)
}

/// Reads a text that is in no file, and so has nowhere to put a warning.
fn parse(text: &str, read: fn(&str, &mut Reading) -> Result<World>) -> Result<World> {
    let options = Options::default();
    let mut reading = Reading::new(&options, Path::new(""), Source::Disk);
    reading.needs_images = true;
    let mut world = read(&files::decode(text.into()), &mut reading).map_err(Error::in_memory)?;
    world.share_textures();
    Ok(world)
}

/// Reads a level in our own format. Texture paths start from the working folder, and since there
/// is nowhere to put a warning, a missing image is an error. Every error is an [`Error::File`], with
/// a [line](Error::line); [`Options::load_from`] also tells kinds, paths and sources.
pub fn parse_level(text: &str) -> Result<World> {
    parse(text, level::read)
}

/// Writes a world in our own format, whole or not at all. Textures that are neither built in nor
/// one colour go to a folder `gridcast-textures` beside it.
pub fn save(world: &World, path: impl AsRef<Path>) -> Result<()> {
    level::save(world, path.as_ref())
}

/// Reads a PNG, JPEG, GIF, BMP, PNM or XPM image as a texture.
pub fn load_texture(path: impl AsRef<Path>) -> Result<Texture> {
    let path = path.as_ref();
    Source::Disk.read(path).and_then(|bytes| images::decode_texture(&bytes)).map_err(|error| error.in_file(path))
}

/// [`load_texture`] for an image that is already in memory.
pub fn decode_texture(bytes: &[u8]) -> Result<Texture> {
    images::decode_texture(bytes).map_err(Error::in_memory)
}
