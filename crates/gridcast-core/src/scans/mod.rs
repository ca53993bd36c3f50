//! Scans as a robot's simulator needs them: many worlds, metres, moving obstacles, noise and likelihoods.
//!
//! A device finds the ranges to the map. All else is done here on the host, in arithmetic that IEEE 754
//! defines exactly, so every backend gives the same bytes.

mod model;
mod noise;
mod obstacles;
mod request;
pub mod rows;

pub use model::BeamModel;
pub use noise::Noise;
pub use request::Scans;
