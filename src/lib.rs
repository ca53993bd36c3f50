//! A grid raycaster that gives the same bytes on every backend: a scalar reference, a SIMD CPU path,
//! and WGSL compute shaders on any wgpu adapter.
//!
//! ```
//! use gridcast::{Backend, Camera, Engine, Frame, Pose};
//!
//! let world = gridcast::formats::parse_grid("#####\n#...#\n#####")?;
//! let mut frame = Frame::new(320, 200)?.with_depth();
//! Engine::new(Backend::Auto)?.render(&world, &Camera::new(Pose::new(1.5, 1.5, 0.0)), &mut frame)?;
//! assert_eq!(frame.depth()[100 * 320 + 160], 2.5);
//! # Ok::<(), gridcast::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Build or load a level | [`World`], [`Tile`], [`Sprite`], [`Light`], [`formats`] |
//! | Draw one view or thousands | [`Engine`], [`Camera`], [`Frame`], [`Target`] |
//! | Play | [`Body`], [`Crowd`], [`World::activate`], [`World::trace`], [`Walker`], [`Overlay`] |
//! | Keep your game's data in the level | [`Properties`], [`Object`], [`Handle`] |
//! | Cast rays and scans | [`Ray`], [`Lidar`], [`Scans`] |
//! | Train agents | [`envs`] |
//! | Ask about an area | [`Sight`], [`Blast`], [`Tree`], on a [`Grid`] or your own [`Terrain`] |
//! | Use your own wgpu device | [`gpu`] |
//! | Do without wgpu, or use another version of it | The `gridcast-core` crate |
//!
//! x runs east and y south, lengths are in cells, and angles are in degrees clockwise from east.

#![warn(missing_docs)]
#![deny(unsafe_code)]

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod app;
mod engine;
pub mod gpu;

pub use engine::{Backend, Engine};
pub use gridcast_core::{
    Atmosphere, Axis, BeamModel, Blast, BlastField, Body, Camera, Contact, Corner, Crowd, Cuboid, Drawn, Drive, Error,
    ErrorKind, Explored, Eye, Face, Falloff, FloorCell, FlowField, Frame, Grid, Handle, Hit, Impact, Lidar, Lift,
    Light, LightId, Material, MetricFrame, Noise, Object, Opening, Origin, Overlay, Pick, PixelId, PixelLayout,
    Placement, Pose, Properties, Random, Ray, Result, Route, Scans, Scatter, Seen, Shape, Sight, Sprite, SpriteId,
    Stops, Storey, Sun, Surface, Tags, Target, Terrain, Texture, TextureId, Thing, Things, Tile, TileId, Tree, Value,
    Walker, World, cells_along, cells_in_disc, cells_in_rectangle, limits,
};
#[doc(inline)]
pub use gridcast_envs as envs;
#[doc(inline)]
pub use gridcast_formats as formats;
pub use {glam, wgpu};

/// The text of the [`builtin_level`].
pub const BUILTIN_LEVEL: &str = include_str!("../assets/levels/castle.toml");

/// The level that comes with gridcast: a torch-lit castle and its town, which show every feature.
pub fn builtin_level() -> Result<World> {
    formats::parse_level(BUILTIN_LEVEL)
}

/// Makes the tests compile and run the code in the manual.
#[cfg(doctest)]
#[doc = concat!(include_str!("../docs/guide.md"), include_str!("../docs/queries.md"))]
#[doc = concat!(include_str!("../docs/games.md"), include_str!("../docs/height.md"))]
struct Manual;
