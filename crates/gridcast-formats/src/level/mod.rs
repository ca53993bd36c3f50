//! Our own level format, described in `docs/level-format.md`.

mod census;
mod data;
mod entries;
mod grids;
mod images;
mod keys;
mod legend;
mod model;
mod patch;
mod read;
mod tables;
mod textures;
mod write;

pub use images::{images, missing_images, write_image};
pub use read::{read, read_with_ids};
pub use write::{save, write_text};
