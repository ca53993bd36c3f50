//! The light map, and how it is sampled.

use glam::{IVec2, UVec2};

use crate::world::lights::budget::{CHUNK_SAMPLES, CHUNK_SHIFT};

/// From one three-byte colour toward another by a Q8 share.
#[inline(always)]
pub fn mix(from: u32, to: u32, share: u32) -> u32 {
    let blend = |mask: u32| (((from & mask) * (256 - share) + (to & mask) * share) >> 8) & mask;
    blend(0xff_00ff) | blend(0xff00)
}

/// A world's baked light; the default has none.
#[derive(Clone, Copy, Default)]
pub struct LightMap<'a> {
    /// Where in the store each chunk's samples are; zero for a dark one.
    pub chunks: &'a [u32],
    /// In chunks.
    pub size: UVec2,
    pub store: &'a [u32],
}

impl LightMap<'_> {
    #[inline(always)]
    pub fn is_dark(&self) -> bool {
        self.chunks.is_empty()
    }

    /// The light at a point, as three bytes where 128 is full. Twin of the one in `shaders/pixels.wgsl`.
    pub fn sample(&self, point: IVec2) -> u32 {
        let chunk = point.as_uvec2() >> (16 + CHUNK_SHIFT);
        if chunk.cmpge(self.size).any() {
            return 0;
        }
        let first = self.chunks[(chunk.y * self.size.x + chunk.x) as usize];
        blend_samples(point, |sample| self.store[(first + sample) as usize])
    }
}

/// The light at a point from the four samples round it, which `read` finds by their numbers in its chunk.
pub fn blend_samples(point: IVec2, read: impl Fn(u32) -> u32) -> u32 {
    let point = point.as_uvec2();
    let (quarter, share): (UVec2, UVec2) = ((point >> 14u32) & 15u32, (point >> 6u32) & 255u32);
    let sample: UVec2 = quarter + (quarter >> 1);
    let first = sample.y * CHUNK_SAMPLES + sample.x;
    let across = |first: u32| mix(read(first), read(first + 1), share.x);
    mix(across(first), across(first + CHUNK_SAMPLES), share.y)
}
