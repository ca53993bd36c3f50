//! A world's sprites, and the lists by which rays and bodies find them.

pub mod links;
mod list;
pub mod listing;
pub mod reach;
pub mod sprite;

pub use list::Sprites;
