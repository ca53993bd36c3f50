//! The cells, the tiles, and what the kernels read of them.

mod cells;
pub mod pictures;

pub use cells::{Changed, Map};
