//! Textures, and the atlas in which the kernels read them.

pub mod atlas;
#[cfg(feature = "art")]
mod builtin;
pub mod lookup;
pub mod texels;
pub mod texture;
