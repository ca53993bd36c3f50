//! What a world keeps for the game, and never reads.

pub mod handles;
pub mod objects;
pub mod properties;
