//! A grid raycaster.

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod area;
mod engine;
mod error;
mod fixed;
pub mod formats;
pub mod gpu;
mod grid;
mod light;
pub mod limits;
mod pose;
mod ray;
mod record;
mod render;
mod simd;
mod tracked;
mod world;

pub use area::{Blast, BlastField, Explored, Falloff, Impact, Seen, Sight, Tree, cells_in_disc, cells_in_rectangle};
pub use engine::{Backend, Engine};
pub use error::{Error, Result};
pub use grid::{Grid, Material, Terrain};
pub use pose::{Face, Pose};
pub use ray::{Hit, Lidar, Ray, Stops, cells_along};
pub use render::{Camera, Drawn, Frame, Pick, PixelId, Surface, Target};
pub use world::{
    Atmosphere, Axis, Body, Light, LightId, MetricFrame, Shape, Sprite, SpriteId, Texture, TextureId, Tile, TileId,
    World,
};
pub use {glam, wgpu};

/// The level that comes with gridcast: a torch-lit castle that shows every feature.
pub fn builtin_level() -> Result<World> {
    formats::parse_level(include_str!("../assets/levels/castle.toml"))
}
