//! A grid raycaster.

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod area;
mod engine;
mod error;
mod fixed;
pub mod formats;
mod grid;
pub mod limits;
mod pose;
mod ray;
mod record;
mod tracked;
mod world;

pub use area::{Blast, BlastField, Explored, Falloff, Impact, Seen, Sight, Tree, cells_in_disc, cells_in_rectangle};
pub use error::{Error, Result};
pub use grid::{Grid, Material, Terrain};
pub use pose::{Face, Pose};
pub use ray::{Hit, Lidar, Ray, Stops, cells_along};
pub use world::{
    Atmosphere, Axis, Body, Light, LightId, MetricFrame, Shape, Sprite, SpriteId, Texture, TextureId, Tile, TileId,
    World,
};
pub use {glam, wgpu};
