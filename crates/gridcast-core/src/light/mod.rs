//! Shadowed light. Each light's shadows are the exact sight kernel on a grid eight times finer than
//! the map. They are summed into a light map, which the pixel pass samples.
//!
//! The light map has chunks of 4×4 cells, and only where a light reaches. Each quarter of a cell has
//! 3×3 samples of its own. Neighbours agree on their shared border wherever nothing parts them, so
//! light is smooth, yet none is blended through a wall or a door in the middle of a cell.

mod bake;
pub mod cache;
pub mod map;
pub mod per_world;
pub mod plan;
mod probe;
mod tuned;
