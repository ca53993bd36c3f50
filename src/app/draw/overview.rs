//! A whole floor from above, with its sprites and whoever is in it.

use anyhow::{Result, ensure};
use glam::DVec2;

use super::canvas::{Canvas, Colour, blend};
use super::floor::FloorView;
use super::plan::{MARKER, Plan};
use crate::{FloorCell, Pose, Shape, Terrain, Texture, TileId, limits};

/// Unless a scale is given, the longer side has about this many pixels.
const USUAL_SIDE: f64 = 512.0;
const LARGEST_USUAL_SCALE: f64 = 32.0;
/// Laid over floors other than the usual one, such as a robot's unexplored ground.
const OTHER_FLOOR: Colour = [110, 115, 130, 60];
const GOAL: Colour = [60, 225, 90, 255];
const OBSTACLE: Colour = [255, 150, 60, 255];
/// Of the dots for bodies and sprites: in cells, and the least in pixels.
const DOT_RADIUS: f64 = 0.25;
const LEAST_DOT_RADIUS: f64 = 3.0;
/// The line that shows a body's heading, in radii.
const NOSE: f64 = 2.5;

/// What is drawn over the map, in cells.
#[derive(Default)]
pub struct Marks {
    pub poses: Vec<Pose>,
    /// Centres and radii.
    pub discs: Vec<(DVec2, f64)>,
    pub goals: Vec<DVec2>,
}

/// `scale` is pixels a cell.
pub fn overview(floor: FloorView<'_>, scale: Option<f64>, Marks { poses, discs, goals }: &Marks) -> Result<Canvas> {
    let world = floor.world;
    let cells = world.size().as_dvec2();
    let scale = scale.unwrap_or((USUAL_SIDE / cells.max_element()).floor().clamp(1.0, LARGEST_USUAL_SCALE));
    let most = f64::from(limits::MAP_SIDE) / cells.max_element();
    ensure!(scale > 0.0 && scale <= most, "the scale is {scale}, but must be above 0 and at most {most}");
    let mut plan = Plan::new((cells * scale).ceil().as_uvec2(), cells / 2.0, scale)?;
    plan.fill(|cell| {
        let is_other =
            floor.tile(cell).shape == Shape::Open && world.cell(FloorCell::new(cell, floor.number)) != TileId::EMPTY;
        blend(floor.colour(cell), if is_other { OTHER_FLOOR } else { [0; 4] })
    });
    plan.cut_wedges(floor, |_| true);
    let radius = (DOT_RADIUS * scale).max(LEAST_DOT_RADIUS);
    for (_, sprite) in floor.things() {
        plan.dots([sprite.position], radius as f32, world.texture(sprite.texture).map_or(OBSTACLE, mean_colour));
    }
    plan.dots(goals.iter().copied(), radius as f32, GOAL);
    discs.iter().for_each(|&(centre, radius)| plan.dots([centre], (radius * scale) as f32, OBSTACLE));
    plan.dots(poses.iter().map(|pose| pose.position), radius as f32, MARKER);
    let nose = |pose: &Pose| (pose.position, pose.position + pose.direction() * NOSE * radius / scale);
    plan.lines(poses.iter().map(nose), MARKER);
    Ok(plan.canvas)
}

fn mean_colour(texture: &Texture) -> Colour {
    const SAMPLES: usize = 255;
    let texels: &[Colour] = texture.rgba().as_chunks().0;
    let sampled = || texels.iter().step_by((texels.len() / SAMPLES) | 1).map(|texel| texel.map(u32::from));
    let weight = sampled().map(|texel| texel[3]).sum::<u32>().max(1);
    let mean = |channel: usize| (sampled().map(|texel| texel[channel] * texel[3]).sum::<u32>() / weight) as u8;
    [mean(0), mean(1), mean(2), u8::MAX]
}
