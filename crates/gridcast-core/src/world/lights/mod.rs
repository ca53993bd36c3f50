//! A world's lights, and the memory that they need.

pub mod budget;
pub mod light;
mod list;

pub use list::Lights;
