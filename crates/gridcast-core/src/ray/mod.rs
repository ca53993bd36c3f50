//! Line queries: first hits, lidar scans and the cells along a segment.

pub mod batch;
pub mod cast;
pub mod leap;
mod query;
mod scan;
pub mod walk;

pub use query::{Hit, Ray, Stops, cells_along};
pub use scan::Lidar;
