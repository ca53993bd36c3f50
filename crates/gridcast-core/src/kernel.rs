//! All that a backend needs from the core. Unlike the rest of the crate, it may change in any release.
//!
//! A backend is a [`Device`]. An [`Engine`] checks a call's arguments and hands it a [`Job`]. For views it reads a world's
//! [`WorldTables`], and for queries a grid's [`GridTables`]. Each table is [`Tracked`], so a copy can catch up with a few edits.
//!
//! The items of the tables are *records*: plain words, declared once by [`record!`], whose [`Layout`] lets a backend
//! declare their twins in its own language. [`CONSTANTS`] does the same for their bits and limits. Lengths and heights are in
//! cells, Q16, unless a record says otherwise.

use std::any::Any;

pub use crate::area::cone::Wedge;
pub use crate::area::shadowcast::window_words;
pub use crate::area::window_cells;
pub use crate::art::atlas::{MIP_ENTRIES, Mip};
pub use crate::batch::runs;
pub use crate::engine::device::{AnyDevice, Device, Job, Running};
pub use crate::fixed::{FAR, ONE, unit};
pub use crate::grid::bits::ones;
pub use crate::grid::hints::STRAIGHT;
pub use crate::grid::material::Matter;
pub use crate::ray::cast::Beam;
pub use crate::ray::walk::Crossing;
pub use crate::record::{Field, Layout, constants, record};
pub use crate::solids::records::{Solid, Stack};
pub use crate::threads::Threads;
pub use crate::tracked::{Cursor, Journal, Tracked};
pub use crate::world::census::Needs;
pub use crate::world::lights::light::Lamp;
pub use crate::world::map::pictures::{StoreyPictures, TilePictures};
pub use crate::world::scenery::Scenery;
pub use crate::world::sprites::links::Link;
pub use crate::world::sprites::sprite::Billboard;
#[cfg(feature = "render")]
pub use crate::{
    light::casters::Caster,
    light::lighting::{Bucket, Lighting},
    light::per_world::Plans,
    light::plan::Plan,
    light::staleness::Edit,
    light::surface::SKY_WAYS,
    render::camera::{LEAN_BUILD, RICH_BUILD, TALL_BUILD, View, make_views},
    render::span::Span,
};

use crate::engine::Engine;
use crate::error::Result;
use crate::grid::Grid;
use crate::pose::Pose;
use crate::ray::Lidar;
use crate::scans::{Scans, rows::Rows};

/// An engine that hands its work to a device.
pub fn engine_on(device: AnyDevice) -> Engine {
    Engine::on(device)
}

/// An engine's device, to wrap in another.
pub fn into_device(engine: Engine) -> AnyDevice {
    engine.device
}

/// An engine's device, if it is of this type.
pub fn device_of<D: Device>(engine: &mut Engine) -> Option<&mut D> {
    (&mut *engine.device as &mut dyn Any).downcast_mut()
}

/// The beam straight ahead of the sensor at each pose, for a backend that is called without an engine.
pub fn aim(grid: &Grid, lidar: &Lidar, poses: &[Pose]) -> Result<Vec<Beam>> {
    let poses = Pose::as_rows(poses);
    let scans = Scans::on_grid(grid, lidar, &poses);
    Ok(Rows::new(&scans, scans.check()?)?.beams)
}

/// What queries read of a grid.
pub struct GridTables<'a> {
    /// Each cell's index among the matters, row by row.
    pub cells: &'a Tracked<u16>,
    /// The materials.
    pub matters: &'a Tracked<Matter>,
    /// The pieces of those that have several.
    pub pieces: &'a Tracked<Matter>,
}

impl<'a> GridTables<'a> {
    /// Those of a grid.
    pub fn of(grid: &'a Grid) -> Self {
        Self { cells: &grid.cells, matters: &grid.matters, pieces: &grid.pieces.items }
    }

    /// How far each cell is from anything that stops a ray, if that is known or is worth finding for so many more rays.
    pub fn clearance(grid: &'a Grid, rays: usize) -> Option<&'a Tracked<u8>> {
        grid.clearance(rays)
    }
}

/// A table that many worlds may share.
#[derive(Clone, Copy)]
pub struct Shared<'a, T> {
    /// Its items.
    pub items: &'a Tracked<T>,
    /// While it is unedited, a number that is the same for every equal table.
    pub key: Option<u64>,
}

/// What the column and pixel passes read of a world, besides its grid.
pub struct WorldTables<'a> {
    /// One for each of the grid's matters.
    pub stacks: &'a Tracked<Stack>,
    /// Those of all the stacks.
    pub solids: &'a Tracked<Solid>,
    /// One for each tile and each box.
    pub pictures: &'a Tracked<TilePictures>,
    /// Those of all the tiles.
    pub storeys: &'a Tracked<StoreyPictures>,
    /// [`MIP_ENTRIES`] for each picture.
    pub mips: Shared<'a, Mip>,
    /// The first of the texels that the mips number.
    pub shared_texels: Shared<'a, u32>,
    /// The rest of them.
    pub own_texels: &'a Tracked<u32>,
    /// One for each slot that a sprite has had.
    pub billboards: &'a Tracked<Billboard>,
    /// The lists of the sprites in each cell.
    pub links: &'a Tracked<Link>,
    /// The first link of each list. A cell's list is found by its coordinates modulo `lists_across`.
    pub heads: &'a Tracked<u32>,
    /// A power of two, or zero if there has been no sprite.
    pub lists_across: u32,
}

impl<'a> WorldTables<'a> {
    /// Those of a world.
    #[inline]
    pub fn of(scenery: impl Into<Scenery<'a>>) -> Self {
        let Scenery { world, sprites, .. } = scenery.into();
        let atlas = &world.atlas;
        let links = sprites.links();
        Self {
            stacks: &world.map.stacks().stacks,
            solids: &world.map.stacks().solids.items,
            pictures: &world.pictures.rows,
            storeys: &world.pictures.storeys,
            mips: Shared { items: &atlas.mips, key: (!atlas.is_edited).then_some(atlas.id) },
            shared_texels: Shared { items: &atlas.texels.shared.texels, key: atlas.texels.shared.hash },
            own_texels: &atlas.texels.own,
            billboards: sprites.billboards(),
            links: &links.links,
            heads: &links.heads,
            lists_across: links.across,
        }
    }
}

/// The names and values of the constants that kernels share with their twins here, in groups.
#[cfg(feature = "render")]
pub const CONSTANTS: &[&[(&str, u32)]] = &[
    crate::grid::material::CONSTANTS,
    crate::ray::walk::CONSTANTS,
    crate::area::cone::CONSTANTS,
    crate::slots::CONSTANTS,
    crate::style::CONSTANTS,
    crate::solids::records::CONSTANTS,
    crate::world::map::pictures::CONSTANTS,
    crate::world::sprites::links::CONSTANTS,
    crate::world::sprites::sprite::CONSTANTS,
    crate::light::casters::CONSTANTS,
    crate::light::fill::CONSTANTS,
    crate::light::lighting::CONSTANTS,
    crate::light::patch::CONSTANTS,
    crate::light::rays::CONSTANTS,
    crate::light::staleness::CONSTANTS,
    crate::light::sum::CONSTANTS,
    crate::light::surface::CONSTANTS,
    crate::render::camera::CONSTANTS,
    crate::render::columns::CONSTANTS,
    crate::render::layout::CONSTANTS,
    crate::render::lens::CONSTANTS,
    crate::render::mirrors::CONSTANTS,
    crate::render::shine::CONSTANTS,
    crate::render::slopes::CONSTANTS,
    crate::render::span::CONSTANTS,
    crate::render::tracer::CONSTANTS,
    crate::render::pixels::CONSTANTS,
];
