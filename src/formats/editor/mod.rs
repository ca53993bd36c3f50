//! What Tiled and LDtk maps have in common: layers of tiles, objects, and the convention by which
//! their names and properties make a level. Each reader fills a [`Sketch`], which builds the world.

pub mod layers;
mod objects;
mod pieces;
mod properties;
mod sketch;

pub use objects::Object;
pub use pieces::{Cut, NOTHING, Piece, PieceId, Pieces};
pub use properties::Properties;
pub use sketch::Sketch;
