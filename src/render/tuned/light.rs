use fearless_simd::prelude::*;

use super::Scene;
use super::lanes::{Lanes, Wide, add_bytes, small_product, splat};
use crate::light::{CHUNK_SAMPLES, CHUNK_SHIFT};
use crate::simd::{gather, mul_signed};

/// Ambient light plus `LightMap::sample`, just short of a depth along each lane's ray.
#[inline(always)]
pub fn light_at<S: Simd>(simd: S, scene: &Scene<'_>, [ray_x, ray_y]: [Lanes<S>; 2], depth: Lanes<S>) -> Lanes<S> {
    let (view, map) = (scene.view, &scene.light);
    let ambient = splat(simd, view.ambient);
    if map.is_dark() {
        return ambient;
    }
    let depth = depth - (depth >> 10) - depth.min(1);
    let (x, y) = (
        mul_signed(ray_x, depth, view.bits) + view.eye.x as u32,
        mul_signed(ray_y, depth, view.bits) + view.eye.y as u32,
    );
    let (chunk_x, chunk_y) = (x >> (16 + CHUNK_SHIFT), y >> (16 + CHUNK_SHIFT));
    let inside = chunk_x.simd_lt(map.size.x) & chunk_y.simd_lt(map.size.y);
    // The store begins with a dark chunk.
    let chunk = inside.select(gather(map.chunks, chunk_y * map.size.x + chunk_x), splat(simd, 0));
    if chunk.simd_eq(0).all_true() {
        return ambient;
    }
    let (quarter_x, quarter_y) = ((x >> 14) & 15, (y >> 14) & 15);
    let first =
        chunk + small_product(quarter_y + (quarter_y >> 1), splat(simd, CHUNK_SAMPLES)) + quarter_x + (quarter_x >> 1);
    let (share_x, share_y) = ((x >> 6) & 255, (y >> 6) & 255);
    let north = Wide::new(gather(map.store, first)).mix(Wide::new(gather(map.store, first + 1)), share_x);
    let below = first + CHUNK_SAMPLES;
    let south = Wide::new(gather(map.store, below)).mix(Wide::new(gather(map.store, below + 1)), share_x);
    add_bytes(north.mix(south, share_y).pack(), ambient)
}
