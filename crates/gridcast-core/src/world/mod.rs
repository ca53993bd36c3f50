//! A level, made of parts that each keep their own rules. It knows no backend.
//!
//! `state` holds the parts. The files beside it give [`World`] the calls that concern one part, or keep two in step.

mod cells;
pub mod census;
mod floors;
mod game_data;
pub mod guests;
pub mod lifts;
mod lighting;
pub mod lights;
pub mod map;
#[cfg(feature = "paths")]
mod memos;
mod motion;
pub mod movers;
pub mod scenery;
pub mod settings;
mod sprite_edits;
pub mod sprites;
mod start;
mod state;
mod textures;

pub use state::World;
