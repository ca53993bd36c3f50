//! Our own level format, described in `docs/level-format.md`.

mod grids;
mod keys;
mod legend;
mod model;
mod patch;
mod read;
mod textures;
mod write;

pub use read::read;
pub use write::{images, save, write_image, write_text};
