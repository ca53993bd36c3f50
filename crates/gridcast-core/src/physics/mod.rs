//! Bodies, traces and paths. They read a world's solids, and are no part of it.

mod body;
mod crowd;
mod cylinder;
#[cfg(feature = "paths")]
mod flow;
#[cfg(feature = "paths")]
mod paths;
mod slopes;
mod sweep;
mod trace;

pub use body::Body;
pub use crowd::Crowd;
pub use trace::{Contact, Surface};
#[cfg(feature = "paths")]
pub use {flow::FlowField, paths::Walker};
