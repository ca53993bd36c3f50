//! A world's lights.

pub mod light;
mod list;

pub use list::Lights;
