//! Our own level format, described in `docs/level-format.md`.

mod grids;
mod keys;
mod legend;
mod model;
mod read;
mod textures;
mod write;

pub use read::read;
pub use write::save;

const VERSION: i64 = 1;
const BUILTIN: &str = "builtin:";
/// In place of a ceiling's texture.
const SKY: &str = "sky";
