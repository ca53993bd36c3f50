//! What Tiled and LDtk maps have in common: layers of tiles, objects, and the convention by which
//! their names and properties make a level. Each reader fills a [`Sketch`], which builds the world.

mod data;
mod keys;
pub mod layers;
mod object;
mod objects;
mod outline;
mod owners;
mod pictures;
mod pieces;
mod properties;
mod settings;
mod site;
mod sketch;
mod stamps;
mod standing;
mod tint;
mod unread;

pub use data::{Data, Datum, Defaults};
pub use keys::{PICTURE_KEYS, is_same};
pub use object::Object;
pub use outline::{Frame, Outline};
pub use pieces::{Cut, NOTHING, Piece, PieceId, Pieces};
pub use properties::Properties;
pub use sketch::Sketch;
pub use stamps::Stamp;
pub use tint::Tint;
