//! Batches on the CPU: with threads the tuned kernels, without them the reference.

use std::fmt;

use fearless_simd::{Level, dispatch};
use glam::IVec2;

use super::device::{Device, Job};
#[cfg(feature = "render")]
use super::views::Renderer;
use crate::area::{Blast, Impact, Seen, Sight, shadowcast, window_cells};
use crate::error::Result;
use crate::grid::{Grid, Leaps};
use crate::ray::batch::{Source, cast_in_lanes};
use crate::ray::cast::{Beam, cast};
use crate::ray::leap::Outcome;
use crate::threads::{PerThread, Threads};

const RAYS_A_TASK: usize = 2048;
/// A task of area queries covers about this many cells.
const CELLS_A_TASK: usize = 1 << 16;

#[derive(Default)]
pub struct Cpu {
    threads: Option<Threads>,
    sweeps: PerThread<shadowcast::Scratch>,
    #[cfg(feature = "render")]
    renderer: Renderer,
}

impl Cpu {
    pub(super) fn tuned(threads: Threads) -> Self {
        Self { threads: Some(threads), ..Self::default() }
    }

    fn cast_all<T: Outcome>(&self, grid: &Grid, source: &(impl Source + ?Sized), results: &mut [T]) {
        let Some(threads) = &self.threads else { return cast_run(None, grid, source, 0, results) };
        let leaps = grid.leaps(results.len()).map(|leaps| (threads.level, leaps));
        threads.share(&mut PerThread::default(), results.chunks_mut(RAYS_A_TASK).enumerate(), |(), (task, results)| {
            cast_run(leaps, grid, source, task * RAYS_A_TASK, results);
        });
    }

    fn scan_each_grid(&self, grids: &[&Grid], beams: &[Beam], turns: &[IVec2], ranges: &mut [f32]) {
        let level = self.threads.as_ref().map(|threads| threads.level);
        let scan = |(grids, (mut beams, mut ranges)): (&[&Grid], (&[Beam], &mut [f32]))| {
            for same in grids.chunk_by(|a, b| std::ptr::eq(*a, *b)) {
                let beams = beams.split_off(..same.len()).unwrap_or_default();
                let ranges = ranges.split_off_mut(..same.len() * turns.len()).unwrap_or_default();
                let leaps = level.and_then(|level| Some((level, same[0].leaps(ranges.len())?)));
                cast_run(leaps, same[0], &(beams, turns), 0, ranges);
            }
        };
        let each = (RAYS_A_TASK / turns.len()).max(1);
        let tasks = grids.chunks(each).zip(beams.chunks(each).zip(ranges.chunks_mut(each * turns.len())));
        self.threads().unwrap_or(Threads::caller()).share(&mut PerThread::default(), tasks, |(), task| scan(task));
    }

    fn sight(&mut self, grid: &Grid, sights: &[Sight], seen: &mut [Seen]) {
        let Some(threads) = &self.threads else {
            return sights.iter().zip(seen).for_each(|(sight, seen)| sight.compute_plainly(grid, seen));
        };
        threads.share(&mut self.sweeps, area_tasks(sights, seen, Sight::radius), |scratch, task| {
            scratch.level = Some(threads.level);
            task.for_each(|(sight, seen)| sight.compute_tuned(grid, seen, scratch));
        });
    }

    fn blast(&self, grid: &Grid, blasts: &[Blast], impacts: &mut [Vec<Impact>]) {
        impacts.iter_mut().for_each(Vec::clear);
        let Some(threads) = &self.threads else {
            let pairs = blasts.iter().zip(impacts);
            return pairs.for_each(|(blast, impacts)| blast.run_plainly(grid, &mut |impact| impacts.push(impact)));
        };
        let tasks = area_tasks(blasts, impacts, |blast| blast.tree.radius());
        threads.share(&mut PerThread::default(), tasks, |(), task| {
            for (blast, impacts) in task {
                // Neighbouring lists share a cache line, which threads must not both write to.
                let mut own = std::mem::take(impacts);
                blast.run(grid, &mut |impact| own.push(impact));
                *impacts = own;
            }
        });
    }
}

/// Pairs queries with their results, in runs that are each worth a task.
fn area_tasks<'a, Q, R>(
    queries: &'a [Q],
    results: &'a mut [R],
    radius: impl Fn(&Q) -> u32,
) -> impl ExactSizeIterator<Item = impl Iterator<Item = (&'a Q, &'a mut R)>> {
    let run = (CELLS_A_TASK / window_cells(queries.iter().map(radius).max().unwrap_or(0))).max(4);
    queries.chunks(run).zip(results.chunks_mut(run)).map(|(queries, results)| queries.iter().zip(results))
}

/// Casts the beams from number `first` on: in lanes by the grid's clearance, or without it plainly.
fn cast_run<T: Outcome>(
    leaps: Option<(Level, Leaps<'_>)>,
    grid: &Grid,
    source: &(impl Source + ?Sized),
    first: usize,
    results: &mut [T],
) {
    let Some((level, leaps)) = leaps else {
        for (slot, beam) in results.iter_mut().zip((first..).map(|number| source.beam(number))) {
            let (cell, crossing) = cast(grid, &beam);
            *slot = T::of(&beam, cell, crossing);
        }
        return;
    };
    dispatch!(level, simd => cast_in_lanes(simd, grid, leaps, source, first, results));
}

impl Device for Cpu {
    fn run(&mut self, job: &mut Job<'_>) -> Result<()> {
        match job {
            #[cfg(feature = "render")]
            Job::Views(worlds, views, target, drawn) => {
                **drawn = self.renderer.draw(self.threads.as_ref(), worlds, views, target.reborrow());
            }
            Job::Rays(grid, rays, hits) => self.cast_all(grid, *rays, hits),
            Job::Scans([grid], beams, turns, ranges) => self.cast_all(grid, &(*beams, *turns), ranges),
            Job::Scans(grids, beams, turns, ranges) => self.scan_each_grid(grids, beams, turns, ranges),
            Job::Sight(grid, sights, seen) => self.sight(grid, sights, seen),
            Job::Blasts(grid, blasts, impacts) => self.blast(grid, blasts, impacts),
        }
        Ok(())
    }

    fn threads(&self) -> Option<&Threads> {
        self.threads.as_ref()
    }
}

impl fmt::Display for Cpu {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(threads) = &self.threads else { return formatter.pad("scalar reference") };
        let level = format!("{:?}", threads.level).to_uppercase();
        let level = level.split('(').next().unwrap_or_default();
        let plural = if threads.count() == 1 { "" } else { "s" };
        formatter.pad(&format!("{level}, {} thread{plural}", threads.count()))
    }
}
