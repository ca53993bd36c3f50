//! What the `gridcast` crate needs for its GPU backend and its readers. Like every other item that is
//! hidden from the documentation, none of it is promised to last.

pub use crate::area::cone::Wedge;
pub use crate::area::{check_centres, window_cells};
pub use crate::batch::{check_room, runs, total, total_of};
pub use crate::engine::cpu::Cpu;
pub use crate::engine::device::Device;
pub use crate::engine::scans::{restore_order, scan_runs};
pub use crate::error::{finite, invalid, printable, within};
#[cfg(feature = "png")]
pub use crate::file::{folder_of, write_png, write_whole};
pub use crate::fixed::{FAR, ONE, unit};
pub use crate::grid::hints::STRAIGHT;
pub use crate::grid::material::Matter;
pub use crate::grid::{all_cells, bits::ones, check_inside, check_size};
pub use crate::random::Random;
pub use crate::ray::cast::Beam;
pub use crate::ray::walk::Crossing;
pub use crate::record::{Field, Layout, constants, record};
pub use crate::threads::Threads;
pub use crate::tracked::{Cursor, Journal, Tracked, fresh_id};
pub use crate::world::atlas::{MIP_ENTRIES, Mip};
pub use crate::world::data::extremes;
pub use crate::world::light::Lamp;
pub use crate::world::light_room::CHUNK_WORDS;
pub use crate::world::look::{Course, Look};
pub use crate::world::slots::Ids;
pub use crate::world::sprite::Billboard;
pub use crate::world::sprite_lists::Link;
pub use crate::world::texels::Segment;
pub use crate::world::texture::{Missing, check_texture_size};
#[cfg(feature = "render")]
pub use crate::{
    light::per_world::PerWorld,
    light::plan::{Bake, Plan, Work},
    render::camera::{View, in_any_view, make_views},
    render::span::Span,
    render::target::check_frame_size,
};

/// The constants that the shaders share with their twins.
#[cfg(feature = "render")]
pub const KERNEL_CONSTANTS: &[&[(&str, u32)]] = &[
    crate::grid::material::CONSTANTS,
    crate::ray::walk::CONSTANTS,
    crate::world::look::CONSTANTS,
    crate::world::slots::CONSTANTS,
    crate::world::sprite::CONSTANTS,
    crate::world::style::CONSTANTS,
    crate::area::cone::CONSTANTS,
    crate::render::layout::CONSTANTS,
    crate::render::span::CONSTANTS,
    crate::render::tracer::CONSTANTS,
    crate::render::pixels::CONSTANTS,
    crate::world::light_room::CONSTANTS,
];
