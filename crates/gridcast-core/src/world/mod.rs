//! A level: its grid, looks, sprites, lights and moving parts. It knows no backend.

mod annex;
#[cfg(feature = "art")]
mod art;
pub mod atlas;
mod body;
mod crowd;
mod cylinder;
pub mod data;
mod edits;
mod handles;
pub mod light;
pub mod light_room;
pub mod look;
mod motion;
pub mod movers;
#[cfg(feature = "paths")]
mod paths;
mod properties;
mod repaint;
mod settings;
mod skyline;
pub mod slots;
mod solids;
pub mod sprite;
mod sprite_edits;
pub mod sprite_lists;
mod start;
mod state;
pub mod style;
mod sweep;
pub mod texels;
pub mod texture;
pub mod tile;
mod trace;

pub use body::Body;
pub use crowd::Crowd;
pub use data::Object;
pub use handles::Handle;
pub use light::{Light, LightId};
#[cfg(feature = "paths")]
pub use paths::{FlowField, Walker};
pub use properties::{Properties, Value};
pub use settings::{Atmosphere, MetricFrame};
pub use sprite::{Placement, Sprite, SpriteId};
pub use state::World;
pub use texture::{Texture, TextureId};
pub use tile::{Axis, Corner, Opening, Shape, Storey, Tile, TileId};
pub use trace::{Contact, Surface};
