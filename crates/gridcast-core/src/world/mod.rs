//! A level: its grid, looks, sprites, lights and moving parts. It knows no backend.

#[cfg(feature = "art")]
mod art;
mod body;
mod edits;
pub mod light;
pub mod light_room;
mod motion;
pub mod movers;
mod settings;
mod solids;
pub mod sprite;
mod start;
mod state;
pub mod texture;
pub mod tile;

pub use body::Body;
pub use light::{Light, LightId};
pub use settings::{Atmosphere, MetricFrame};
pub use sprite::{Sprite, SpriteId};
pub use state::World;
pub use texture::{Texture, TextureId};
pub use tile::{Axis, Shape, Tile, TileId};
