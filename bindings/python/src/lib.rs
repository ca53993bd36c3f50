//! `gridcast._native`. The Python package converts arrays and makes the results' memory; this hands
//! both to the library with the GIL released. `_native.pyi` describes it.

#![forbid(unsafe_code)]

mod arrays;
mod edits;
mod engines;
mod envs;
mod errors;
mod fields;
mod filter;
mod names;
mod properties;
mod queries;
mod scans;
mod selection;
mod spatial;
mod streams;
mod things;
mod views;
mod walking;
mod world;

use pyo3::prelude::*;

// The engines' list counts on the GIL, so a free-threaded Python must take it.
#[pymodule(gil_used = true)]
mod _native {
    use gridcast::limits;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        edits::{advance, open_doors, set_cells, set_layouts},
        engines::{adapters, describe, set_threads, threads},
        envs::Envs,
        queries::{blast, cast, sight, slide},
        scans::{Lidar, likelihoods, scan},
        spatial::{light_at, trace},
        streams::{fractions, keyed_streams, mazes},
        things::{drive, facing, in_sight, look, place, routes, scan_things, shoot, thing_layout, touching, underfoot},
        views::{overlay, project, render},
        walking::{Flow, path, slide_among},
        world::{World, builtin_textures},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAP_SIDE: u32 = limits::MAP_SIDE;
    #[pymodule_export]
    const FRAME_WIDTH: u32 = limits::FRAME_WIDTH;
    #[pymodule_export]
    const FRAME_HEIGHT: u32 = limits::FRAME_HEIGHT;
    #[pymodule_export]
    const RADIUS: u32 = limits::RADIUS;
    #[pymodule_export]
    const BEAMS: u32 = limits::BEAMS;
    #[pymodule_export]
    const THINGS: usize = limits::THINGS;
    #[pymodule_export]
    const GRAVITY: f64 = gridcast::Drive::GRAVITY;
    #[pymodule_export]
    const STATE_BYTES: usize = gridcast::envs::STATE_BYTES;

    /// Nothing imports `*` from here, and with this list the stubs would have to name everything twice.
    #[pymodule_init]
    fn forget_all(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.delattr("__all__")
    }
}
