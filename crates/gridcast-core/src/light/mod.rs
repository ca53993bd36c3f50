//! Light in three dimensions: the sun, the sky, occlusion and lamps.
//!
//! Light is kept in *patches*: squares of half a cell on the plane of a surface, each with 4×4 samples. A patch is filled
//! when a pixel first needs it, by rays against the same solids as the picture, and again only in the parts that a later
//! edit can have changed. What it holds depends on the world alone, so any patch may be dropped at any time.

mod beam;
pub mod cache;
pub mod casters;
pub mod fill;
pub mod lighting;
pub mod patch;
pub mod per_world;
pub mod plan;
mod probe;
pub mod rays;
pub mod staleness;
pub mod sum;
pub mod surface;

#[cfg(test)]
mod tests;
