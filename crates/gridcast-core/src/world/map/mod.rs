//! The cells, the tiles, and what the kernels read of them.

mod cells;
mod floors;
pub mod pictures;
mod reshapings;
mod tiles;

pub use cells::{Changed, Map};
pub use floors::FloorCell;
