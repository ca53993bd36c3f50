//! Seeded choices that are the same on every platform.

use fastrand::Rng;
use glam::IVec2;

use crate::{FloorCell, Terrain, World};

pub fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + random.f64() * (high - low)
}

/// `Rng::usize` would give other numbers on 32 bits.
pub fn below(random: &mut Rng, end: usize) -> usize {
    random.u64(0..end as u64) as usize
}

pub fn cell_in(terrain: &impl Terrain, random: &mut Rng) -> IVec2 {
    IVec2::new(random.i32(0..terrain.size().x as i32), random.i32(0..terrain.size().y as i32))
}

pub fn any_floor(world: &World, random: &mut Rng) -> usize {
    if world.floors().len() == 1 { 0 } else { below(random, world.floors().len()) }
}

pub fn floor_cell_in(world: &World, random: &mut Rng) -> FloorCell {
    FloorCell::new(cell_in(world, random), any_floor(world, random))
}
