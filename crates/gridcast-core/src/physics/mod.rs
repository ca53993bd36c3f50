//! Bodies, traces and paths. They read a world's solids, and are no part of it.

mod body;
mod crowd;
mod cylinder;
#[cfg(feature = "paths")]
mod paths;
mod slopes;
mod sweep;
mod trace;

pub use body::{Body, STRIDES_A_RADIUS};
pub use crowd::Crowd;
#[cfg(feature = "paths")]
pub use cylinder::ROUNDING;
#[cfg(feature = "paths")]
pub use paths::{FlowField, Sites, Walker};
pub use trace::{Contact, Surface};
