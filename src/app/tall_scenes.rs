//! Adds floors, slopes, boxes, mirrors and lifts to a seeded world. The empty tile stays as it is.

use fastrand::Rng;
use glam::{DVec2, DVec3};

use super::chance::{below, between};
use crate::{Cuboid, Lift, Result, Shape, Tile, TileId, World};

fn edit_tiles(world: &mut World, random: &mut Rng, edit: impl Fn(&mut Tile, &mut Rng)) -> Result<()> {
    let ids = Vec::from_iter(world.tiles().map(|(id, _)| id).skip(1));
    ids.into_iter().try_for_each(|id| world.edit_tile(id, |tile| edit(tile, random)))
}

fn one_in(random: &mut Rng, count: u32) -> bool {
    random.u32(0..count) == 0
}

/// Half of them are whole quarters, so that planes and edges meet exactly.
fn length(random: &mut Rng, low: f64, high: f64) -> f64 {
    let length = between(random, low, high);
    if random.bool() { ((length * 4.0).round() / 4.0).clamp(low, high) } else { length }
}

fn slope(random: &mut Rng, steepest: f64) -> DVec2 {
    DVec2::from([(); 2].map(|()| if random.bool() { length(random, -steepest, steepest) } else { 0.0 }))
}

pub fn add_slopes(world: &mut World, random: &mut Rng) -> Result<()> {
    edit_tiles(world, random, |tile, random| {
        if random.bool() {
            tile.floor_slope = slope(random, 0.5);
        }
        if one_in(random, 3) {
            tile.ceiling_slope = slope(random, 0.5);
        }
        if one_in(random, 3) {
            tile.roof_slope = slope(random, 1.5);
        }
        let headroom = tile.floor_height + tile.floor_slope.abs().element_sum() + 0.25 - tile.ceiling_height;
        tile.ceiling_height += headroom.max(0.0);
        let lowest_roof = tile.ceiling_height + tile.ceiling_slope.abs().element_sum();
        if tile.roof_height.is_some() || tile.roof_slope != DVec2::ZERO {
            tile.roof_height = Some(tile.roof_height.unwrap_or(lowest_roof).max(lowest_roof));
        }
    })
}

pub fn add_boxes(world: &mut World, random: &mut Rng) -> Result<()> {
    edit_tiles(world, random, |tile, random| {
        for _ in 0..if random.bool() { random.u32(1..4) } else { 0 } {
            let from = DVec3::new(length(random, 0.0, 0.75), length(random, 0.0, 0.75), length(random, -0.25, 0.75));
            let to = (from + DVec3::from([(); 3].map(|()| length(random, 0.05, 0.75)))).min(DVec3::new(1.0, 1.0, 2.0));
            tile.boxes.push(Cuboid { from, to, texture: random.bool().then_some(tile.floor) });
        }
        tile.texture_size = one_in(random, 3).then(|| length(random, 1.0, 4.0));
    })
}

pub fn add_mirrors(world: &mut World, random: &mut Rng) -> Result<()> {
    edit_tiles(world, random, |tile, random| {
        if random.bool() {
            tile.mirror = length(random, 0.25, 1.0);
        }
        if one_in(random, 3) && tile.floor_slope == DVec2::ZERO {
            tile.floor_mirror = length(random, 0.25, 1.0);
        }
    })
}

pub fn add_lifts(world: &mut World, random: &mut Rng) -> Result<()> {
    edit_tiles(world, random, |tile, random| {
        if tile.shape == Shape::Open && one_in(random, 3) {
            tile.lift = Some(Lift { to: length(random, -1.0, 2.0), speed: between(random, 0.5, 4.0) });
        }
    })
}

/// Some floors overlap others, and they are in no order of height.
pub fn add_floors(world: &mut World, random: &mut Rng) -> Result<()> {
    edit_tiles(world, random, |tile, random| {
        tile.thickness = length(random, 0.0625, 0.5);
        tile.slab = !one_in(random, 6);
        tile.underside = random.bool().then_some(tile.walls[0]);
        tile.slab_resistance = random.bool().then(|| length(random, 0.0, 10.0));
    })?;
    let tiles = world.tiles().count();
    for _ in 0..random.u32(1..4) {
        let floor = world.add_floor(length(random, 0.75, 4.0))?;
        let gaps = random.u32(2..5);
        world
            .fill_floor(floor, |_| (!one_in(random, gaps)).then(|| TileId::from_index(below(random, tiles) as u16)))?;
    }
    Ok(())
}
