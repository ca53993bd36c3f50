//! Batches on the CPU: with workers the tuned kernels, without them the reference.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::{Level, dispatch};
use glam::IVec2;

use super::workers::{Worker, Workers};
use crate::area::{Blast, Impact, Seen, Sight, window_cells};
use crate::error::Result;
use crate::fixed::to_cells;
use crate::grid::Grid;
use crate::light::LightMap;
use crate::light::cache::{LightCache, PerWorld};
use crate::ray::cast::{Beam, cast};
use crate::ray::leap::{GROUP, Source, cast_group};
use crate::ray::walk::Crossing;
use crate::ray::{Hit, Ray};
use crate::render::camera::View;
use crate::render::tuned::{Scene, Strip};
use crate::render::{Drawn, Target, draw_plainly};
use crate::world::World;

/// A view with no more pixels than this is not worth sharing among threads.
const SMALL_VIEW: usize = 1 << 16;
const RAYS_A_TASK: usize = 2048;
/// A task of area queries covers about this many cells.
const CELLS_A_TASK: usize = 1 << 16;

#[derive(Default)]
pub struct Cpu {
    pub workers: Option<Workers>,
    strips: Vec<Strip>,
    lights: PerWorld<LightCache>,
}

impl Cpu {
    pub fn tuned(workers: Workers) -> Self {
        Self { workers: Some(workers), ..Self::default() }
    }

    pub fn views(&mut self, worlds: &[&World], views: &[View], mut target: Target<'_>) -> Result<Drawn> {
        let mut lights_recomputed = 0;
        self.lights.keep(worlds);
        for views in views.chunk_by(|a, b| a.world == b.world) {
            let world = worlds[views[0].world as usize];
            if !world.lamps.is_empty() {
                lights_recomputed += self.lights.entry(world).update(world, views, self.workers.as_mut())?;
            }
        }
        let (pixels, overflowed) = (target.pixels_per_view(), AtomicBool::new(false));
        let note = |happened: bool| {
            if happened {
                overflowed.store(true, Ordering::Relaxed);
            }
        };
        let level = self.workers.as_ref().map_or(Level::baseline(), |workers| workers.level);
        let tasks = views.iter().map(|view| {
            let world = worlds[view.world as usize];
            let light = self.lights.get(world).map_or_else(LightMap::default, LightCache::map);
            (Scene { world, light, view, level }, target.take(pixels))
        });
        match &mut self.workers {
            None => tasks.for_each(|(scene, target)| note(draw_plainly(scene.world, scene.light, scene.view, target))),
            Some(workers)
                if pixels <= SMALL_VIEW || (pixels <= 8 * SMALL_VIEW && views.len() >= 4 * workers.count()) =>
            {
                workers.share(tasks, |worker, (scene, target)| {
                    note(cull_light(scene).draw_alone(&mut worker.draw, target))
                });
            }
            Some(workers) => {
                tasks.for_each(|(scene, target)| note(cull_light(scene).draw_shared(workers, &mut self.strips, target)))
            }
        }
        Ok(Drawn { overflowed: overflowed.into_inner(), lights_recomputed })
    }

    pub fn cast(&mut self, grid: &Grid, rays: &[Ray], hits: &mut [Option<Hit>]) {
        self.cast_all(grid, rays, hits, Hit::new);
    }

    pub fn scan(&mut self, grid: &Grid, beams: &[Beam], turns: &[IVec2], ranges: &mut [f32]) {
        self.cast_all(grid, &(beams, turns), ranges, |_, _, crossing| to_cells(crossing.distance));
    }

    fn cast_all<T: Send>(
        &mut self,
        grid: &Grid,
        source: &(impl Source + ?Sized),
        results: &mut [T],
        result: impl Fn(&Beam, IVec2, Crossing) -> T + Sync,
    ) {
        let plainly = |first: usize, results: &mut [T]| {
            for (slot, beam) in results.iter_mut().zip((first..).map(|number| source.beam(number))) {
                let (cell, crossing) = cast(grid, &beam);
                *slot = result(&beam, cell, crossing);
            }
        };
        let Some(workers) = &mut self.workers else { return plainly(0, results) };
        let (level, clearance) = (workers.level, grid.clearance(results.len()));
        workers.share(results.chunks_mut(RAYS_A_TASK).enumerate(), |_, (task, results)| {
            let Some(clearance) = clearance else { return plainly(task * RAYS_A_TASK, results) };
            dispatch!(level, simd => {
                for (group, first) in results.chunks_mut(GROUP).zip((task * RAYS_A_TASK..).step_by(GROUP)) {
                    cast_group(simd, grid, clearance, source, first, group, &result);
                }
            });
        });
    }

    pub fn sight(&mut self, grid: &Grid, sights: &[Sight], seen: &mut [Seen]) {
        match &mut self.workers {
            None => sights.iter().zip(seen).for_each(|(sight, seen)| sight.compute_plainly(grid, seen)),
            Some(workers) => share_areas(
                workers,
                sights,
                seen,
                |sight| sight.radius,
                |worker, sight, seen| sight.compute_from_inside(grid, seen, &mut worker.sight),
            ),
        }
    }

    pub fn blast(&mut self, grid: &Grid, blasts: &[Blast], impacts: &mut [Vec<Impact>]) {
        impacts.iter_mut().for_each(Vec::clear);
        match &mut self.workers {
            None => blasts
                .iter()
                .zip(impacts)
                .for_each(|(blast, impacts)| blast.run_plainly(grid, &mut |impact| impacts.push(impact))),
            Some(workers) => share_areas(
                workers,
                blasts,
                impacts,
                |blast| blast.tree.radius(),
                |_, blast, impacts| {
                    // Neighbouring lists share a cache line, which threads must not both write to.
                    let mut own = std::mem::take(impacts);
                    blast.run(grid, &mut |impact| own.push(impact));
                    *impacts = own;
                },
            ),
        }
    }
}

/// A view that no light can reach is drawn by the faster path for ambient light alone.
fn cull_light(scene: Scene<'_>) -> Scene<'_> {
    let in_view = scene.world.lights().any(|(_, light)| scene.view.may_see(light.position, light.radius + 1.0));
    if in_view { scene } else { Scene { light: LightMap::default(), ..scene } }
}

fn share_areas<Q: Sync, R: Send>(
    workers: &mut Workers,
    queries: &[Q],
    results: &mut [R],
    radius: impl Fn(&Q) -> u32,
    work: impl Fn(&mut Worker, &Q, &mut R) + Sync,
) {
    let run = (CELLS_A_TASK / window_cells(queries.iter().map(radius).max().unwrap_or(0))).max(4);
    workers.share(queries.chunks(run).zip(results.chunks_mut(run)), |worker, (queries, results)| {
        queries.iter().zip(results).for_each(|(query, result)| work(worker, query, result));
    });
}
