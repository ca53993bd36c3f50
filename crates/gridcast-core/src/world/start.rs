//! Chooses a start for a map that has none.

use glam::IVec2;

use super::state::World;
use crate::grid::{Terrain, all_cells};
use crate::pose::Pose;
use crate::ray::{Ray, Stops};
use crate::tile::{Shape, TileId};

const CANDIDATES: usize = 400;
const HEADINGS: usize = 24;

impl World {
    /// Where a player begins. If none was set, this searches for open space with a long view, and
    /// gives `None` only if no cell is open.
    pub fn start(&self) -> Option<Pose> {
        // The empty tile comes first: on a robot's map the other open tile is unexplored ground.
        self.given_start()
            .or_else(|| best_of(self, |cell| self.cell(cell) == TileId::EMPTY))
            .or_else(|| best_of(self, |cell| self.tile_at(cell).shape == Shape::Open))
    }
}

fn best_of(world: &World, suits: impl Fn(IVec2) -> bool) -> Option<Pose> {
    let cells = || all_cells(world.size()).filter(|&cell| suits(cell));
    // An odd stride keeps the candidates from lining up in one column.
    let stride = (cells().count() / CANDIDATES) | 1;
    cells().step_by(stride).map(|cell| judge(world, cell)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pose)| pose)
}

/// The best heading from a cell, and a score that grows with elbow room and with the view.
fn judge(world: &World, cell: IVec2) -> (f64, Pose) {
    let pose = |heading: usize| Pose { position: cell.as_dvec2() + 0.5, yaw: heading as f64 * 360.0 / HEADINGS as f64 };
    let eye = world.atmosphere().eye_height.max(0.5);
    let sights: [Option<f64>; HEADINGS] = std::array::from_fn(|heading| {
        let ray = Ray::new(pose(heading).position, pose(heading).direction(), Stops::Movement).ok()?;
        Some(ray.cast(world)?.distance() / eye)
    });
    // A view off the map shows nothing, so it counts as a short one.
    let length = |heading: usize| sights[heading % HEADINGS].map_or(2.0, |length| length.min(60.0));
    // A long view is worth most when walls frame it.
    let side = |heading: usize| if length(heading) < 24.0 { length(heading).min(10.0) } else { 3.0 };
    let view = |heading: usize| {
        length(heading) + [1, 2, HEADINGS - 2, HEADINGS - 1].map(|turn| side(heading + turn)).iter().sum::<f64>()
    };
    let heading = (0..HEADINGS).max_by(|&a, &b| view(a).total_cmp(&view(b))).unwrap_or(0);
    let room = sights.iter().flatten().fold(2.0, |room: f64, &length| room.min(length));
    let nearby = sights.iter().flatten().filter(|&&length| length < 16.0).count().min(HEADINGS * 2 / 3);
    (view(heading) * room * (1 + nearby) as f64, pose(heading))
}
