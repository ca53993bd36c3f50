//! A kind of cell, as its user describes it.

mod checks;
mod fields;
mod shapes;

pub use fields::{Tile, TileId};
pub use shapes::{Axis, Corner, Cuboid, Lift, Opening, Shape, Storey};

/// On a robot's map, the name of the tile of unexplored cells.
pub const UNEXPLORED_TILE: &str = "unknown";
