//! The light core of gridcast: grids, rays, sight, blasts, worlds, bodies, light and both CPU
//! renderers, with no wgpu, map reader or image codec. Its types are the ones that `gridcast`
//! exports, and its results are the same bytes.
//!
//! ```
//! # #[cfg(feature = "render")] {
//! use gridcast_core::{Camera, Engine, Frame, Pose, TextureId, Tile, World};
//!
//! let mut world = World::new(5, 3)?;
//! let wall = world.add_tile(Tile::wall(TextureId::GREY))?;
//! world.set_cell([4, 1], wall)?;
//! let mut frame = Frame::new(320, 200)?.with_depth();
//! Engine::new().render(&world, &Camera::new(Pose::new(1.5, 1.5, 0.0)), &mut frame)?;
//! assert_eq!(frame.depth()[100 * 320 + 160], 2.5);
//! # }
//! # Ok::<(), gridcast_core::Error>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `render` (default) | Cameras, frames, light and picking. Without it there are worlds, bodies and queries. |
//! | `art` | `Texture::builtin`, and a PNG decoder |
//! | `paths` | `Walker` and `FlowField` |
//! | `png` | `Frame::save_png`, and a PNG encoder |
//! | `serde` | `Serialize` and `Deserialize` for [`Face`], [`Axis`], [`Corner`], [`Opening`] and [`Placement`] |
//!
//! x runs east and y south, lengths are in cells, and angles are in degrees clockwise from east.

#![warn(missing_docs)]
#![deny(unsafe_code)]
// The tables and helpers that only the renderer reads are checked in the builds that have it.
#![cfg_attr(not(feature = "render"), allow(dead_code))]

mod area;
mod art;
mod batch;
mod data;
mod engine;
mod error;
#[cfg(feature = "png")]
mod file;
mod fixed;
mod grid;
pub mod kernel;
#[cfg(feature = "render")]
mod light;
pub mod limits;
mod physics;
mod pose;
mod random;
mod ray;
mod record;
#[cfg(feature = "render")]
mod render;
mod scans;
mod simd;
mod slots;
mod solids;
mod style;
pub mod support;
mod things;
mod threads;
mod tile;
mod tracked;
mod world;

pub use area::{Blast, BlastField, Explored, Falloff, Impact, Seen, Sight, Tree, cells_in_disc, cells_in_rectangle};
pub use art::texture::{Texture, TextureId};
pub use data::handles::Handle;
pub use data::objects::Object;
pub use data::properties::{Properties, Value};
pub use engine::Engine;
pub use error::{Error, ErrorKind, Origin, Result};
pub use glam;
pub use grid::{Grid, Material, Terrain};
pub use physics::{Body, Contact, Crowd, Surface};
#[cfg(feature = "paths")]
pub use physics::{FlowField, Walker};
pub use pose::{Face, Pose};
pub use random::Random;
pub use ray::{Hit, Lidar, Ray, Stops, cells_along};
#[cfg(feature = "render")]
pub use render::{Camera, Drawn, Frame, Overlay, Pick, PixelId, PixelLayout, Target};
pub use scans::{BeamModel, Noise, Scans};
pub use things::{Drive, Thing, Things};
#[cfg(feature = "render")]
pub use things::{Eye, Tags};
#[cfg(feature = "paths")]
pub use things::{Route, Scatter};
pub use tile::{Axis, Corner, Cuboid, Lift, Opening, Shape, Storey, Tile, TileId};
pub use world::World;
pub use world::lights::light::{Light, LightId};
pub use world::map::FloorCell;
pub use world::settings::{Atmosphere, MetricFrame, Sun};
pub use world::sprites::sprite::{Placement, Sprite, SpriteId};
