//! Our own level format, described in `docs/level-format.md`.

mod data;
mod grids;
mod keys;
mod legend;
mod model;
mod patch;
mod read;
mod tables;
mod textures;
mod version;
mod write;

pub use read::read;
pub use write::{images, save, write_image, write_text};
