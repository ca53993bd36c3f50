//! Flat pictures: panels of text, and maps seen from above.

pub mod canvas;
pub mod floor;
pub mod overview;
pub mod plan;
pub mod swatch;
