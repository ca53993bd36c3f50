use fearless_simd::prelude::*;

use super::lanes::{Lanes, Wide, add_bytes, small_product, splat};
use super::scene::Scene;
use crate::simd::{gather, mul_signed};
use crate::world::lights::budget::{CHUNK_SAMPLES, CHUNK_SHIFT};

/// Samples the light along sixteen rays. From row to row they mostly stay among the same four
/// samples, so those are kept.
pub struct Sampler<'a, S: Simd> {
    pub scene: &'a Scene<'a>,
    rays: [Lanes<S>; 2],
    /// Each lane's place in quarters of a cell, when the corners were read.
    place: [Lanes<S>; 2],
    corners: [Wide<S>; 4],
}

impl<'a, S: Simd> Sampler<'a, S> {
    #[inline(always)]
    pub fn new(scene: &'a Scene<'a>, rays: [Lanes<S>; 2]) -> Self {
        Self { scene, rays, place: [splat(rays[0].token(), u32::MAX); 2], corners: [Wide::new(rays[0]); 4] }
    }

    /// Ambient light plus `LightMap::sample`, just short of a depth along each ray.
    #[inline(always)]
    pub fn at(&mut self, depth: Lanes<S>) -> Lanes<S> {
        let view = self.scene.view;
        let ambient = splat(depth.token(), view.ambient);
        if self.scene.light.is_dark() {
            return ambient;
        }
        let depth = depth - (depth >> 10) - depth.min(1);
        let x = mul_signed(self.rays[0], depth, view.bits) + view.eye.x as u32;
        let y = mul_signed(self.rays[1], depth, view.bits) + view.eye.y as u32;
        if ((x >> 14).simd_ne(self.place[0]) | (y >> 14).simd_ne(self.place[1])).any_true() {
            self.read_corners(x >> 14, y >> 14);
        }
        let ([north_west, north_east, south_west, south_east], share) = (self.corners, (x >> 6) & 255);
        add_bytes(
            north_west.mix(north_east, share).mix(south_west.mix(south_east, share), (y >> 6) & 255).pack(),
            ambient,
        )
    }

    #[inline(always)]
    fn read_corners(&mut self, x: Lanes<S>, y: Lanes<S>) {
        let (map, zero) = (&self.scene.light, splat(x.token(), 0));
        let (chunk_x, chunk_y) = (x >> (2 + CHUNK_SHIFT), y >> (2 + CHUNK_SHIFT));
        let inside = chunk_x.simd_lt(map.size.x) & chunk_y.simd_lt(map.size.y);
        // The store begins with a dark chunk.
        let chunk = inside.select(gather(map.chunks, chunk_y * map.size.x + chunk_x), zero);
        (self.place, self.corners) = ([x, y], [Wide::new(zero); 4]);
        if chunk.simd_ne(0).any_true() {
            let (x, y) = (x & 15, y & 15);
            let first = chunk + small_product(y + (y >> 1), zero + CHUNK_SAMPLES) + x + (x >> 1);
            for (corner, step) in self.corners.iter_mut().zip([0, 1, CHUNK_SAMPLES, CHUNK_SAMPLES + 1]) {
                *corner = Wide::new(gather(map.store, first + step));
            }
        }
    }
}
