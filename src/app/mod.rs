//! The parts of the `gridcast` program that need no command line, files or window, so that any front
//! end, the tests and the benchmarks can share them. They use only the library's public API, and are
//! not part of it.

#![allow(missing_docs)]

pub mod bench;
mod blasts;
mod chance;
pub mod checks;
pub mod daylight;
mod deeds;
pub mod draw;
mod erasing;
mod evening_sky;
pub mod hud;
pub mod lab;
pub mod painting;
mod patrols;
pub mod places;
pub mod play;
pub mod present;
pub mod refuge;
pub mod scenes;
mod scorches;
pub mod snapshot;
pub mod tall_scenes;
pub mod verify;
pub mod viewer;
pub mod workbench;
