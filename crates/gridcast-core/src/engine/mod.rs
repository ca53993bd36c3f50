//! One set of blocking calls, which checks its arguments and hands the work to a device.

pub mod cpu;
pub mod device;
pub mod scans;
#[cfg(feature = "render")]
mod views;

use std::fmt;
use std::sync::{Mutex, PoisonError};

use glam::DVec2;

use crate::area::{Blast, BlastField, Explored, Impact, Seen, Sight, check_centres, window_cells};
use crate::batch::{check_room, runs, total};
use crate::error::{Result, invalid};
use crate::grid::Grid;
use crate::pose::Pose;
use crate::ray::{Hit, Lidar, Ray};
use crate::scans::{BeamModel, Scans};
use crate::simd;
use crate::threads::{PerThread, Threads};
use crate::world::{Body, World};
#[cfg(feature = "render")]
use crate::{
    render::camera::{View, make_views},
    render::{Camera, Drawn, Target},
};
use cpu::Cpu;
use device::Device;

/// Results that are summed or merged are held for about this many cells at a time.
const CELLS_AT_A_TIME: usize = 4 << 20;
/// For work of about a microsecond an item.
const ITEMS_A_TASK: usize = 64;

/// Draws views and answers batches of queries on the CPU. Keep one and reuse it: it holds scratch
/// memory and baked light. The type parameter is for `gridcast`'s own use; leave it out.
pub struct Engine<D = Cpu> {
    #[doc(hidden)]
    pub device: D,
    #[cfg(feature = "render")]
    views: Vec<View>,
    /// The scans that likelihoods are being found from.
    ranges: Vec<f32>,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// The tuned path, with the best SIMD instructions that this processor has, on rayon's global pool.
    pub fn new() -> Self {
        Self::on(Cpu::tuned(Threads::shared(simd::level())))
    }

    /// The tuned path on its own pool of threads; with one, on the calling thread alone.
    pub fn cpu(threads: usize) -> Result<Self> {
        Self::at_level(threads, simd::level())
    }

    /// [`Self::cpu`] once for each SIMD instruction set that this processor has, the best first.
    pub fn cpu_at_each_simd_level(threads: usize) -> Result<Vec<Self>> {
        simd::levels().into_iter().map(|level| Self::at_level(threads, level)).collect()
    }

    /// Plain scalar code on one thread, which the other paths are checked against.
    pub fn reference() -> Self {
        Self::on(Cpu::default())
    }

    fn at_level(threads: usize, level: fearless_simd::Level) -> Result<Self> {
        Ok(Self::on(Cpu::tuned(Threads::exactly(threads, level)?)))
    }
}

impl<D: Device> Engine<D> {
    #[doc(hidden)]
    pub fn on(device: D) -> Self {
        Self {
            device,
            #[cfg(feature = "render")]
            views: Vec::new(),
            ranges: Vec::new(),
        }
    }

    /// Draws one view into a [`Frame`](crate::Frame) or a [`Target`].
    #[cfg(feature = "render")]
    pub fn render<'a>(&mut self, world: &World, camera: &Camera, target: impl Into<Target<'a>>) -> Result<Drawn> {
        self.render_views(&[world], std::slice::from_ref(camera), target)
    }

    /// Draws one view for each camera. The cameras are dealt out to the worlds in equal runs: one
    /// world for all, one for each, or anything between.
    #[cfg(feature = "render")]
    pub fn render_views<'a>(
        &mut self,
        worlds: &[&World],
        cameras: &[Camera],
        target: impl Into<Target<'a>>,
    ) -> Result<Drawn> {
        let target = target.into();
        make_views(worlds, cameras, target.size, &mut self.views)?;
        target.check(cameras.len())?;
        self.device.views(worlds, &self.views, target)
    }

    /// Casts rays, one hit or miss for each.
    pub fn cast(&mut self, grid: &Grid, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<()> {
        check_room("hits", rays.len(), hits.len())?;
        self.device.cast(grid, rays, hits)
    }

    /// Scans from each pose: a row of ranges in cells for each, infinite where nothing returns.
    pub fn scan(&mut self, grid: &Grid, lidar: &Lidar, poses: &[Pose], ranges: &mut [f32]) -> Result<()> {
        check_room("ranges", total(poses.len(), lidar.beams())?, ranges.len())?;
        let beams = lidar.aim(poses)?;
        self.device.scan(&[grid], &beams, lidar.turns_as_cast(), ranges)?;
        scans::restore_order(&self.device, lidar, ranges);
        Ok(())
    }

    /// [`Self::scan`] for many worlds, metres, obstacles and noise.
    pub fn scans(&mut self, scans: &Scans<'_>, ranges: &mut [f32]) -> Result<()> {
        scans::scan_runs(scans, ranges)?.try_for_each(|run| {
            let mut run = run?;
            let (grids, beams, turns, ranges) = run.scan_arguments();
            self.device.scan(grids, beams, turns, ranges).map(|()| run.finish(&self.device))
        })
    }

    /// The log-likelihood of one measured scan from each pose, without noise, and without keeping the
    /// ranges. A measured range of the lidar's own or more is a miss, as is the value of [`Scans::with_miss`].
    /// Otherwise NaN or −∞ leaves its beam out.
    pub fn likelihoods(
        &mut self,
        scans: &Scans<'_>,
        model: &BeamModel,
        measured: &[f32],
        results: &mut [f64],
    ) -> Result<()> {
        let rows = scans.check()?;
        check_room("likelihoods", rows.len(), results.len())?;
        if measured.len() != scans.lidar().beams() {
            return Err(invalid!("{} ranges were measured, for {} beams", measured.len(), scans.lidar().beams()));
        }
        scans::likelihoods(&mut self.device, scans, rows, (model, measured), &mut self.ranges, results)
    }

    /// [`Body::slide`] for each body and its way. The bodies are dealt out to the worlds as cameras are.
    /// They move on the CPU, whatever the backend.
    pub fn slide(&mut self, worlds: &[&World], bodies: &mut [Body], ways: &[DVec2]) -> Result<()> {
        if ways.len() != bodies.len() || !bodies.len().is_multiple_of(worlds.len()) {
            let [worlds, bodies, ways] = [worlds.len(), bodies.len(), ways.len()];
            return Err(invalid!("{bodies} bodies with {ways} ways cannot be shared equally among {worlds} worlds"));
        }
        let each = bodies.len() / worlds.len().max(1);
        self.try_each(bodies, |row, body| {
            body.slide(worlds[row / each], ways[row]).map_err(|error| error.at(format_args!("body {row}")))
        })
    }

    /// Works on every item, on the engine's threads. The error is that of the first item to have one.
    #[doc(hidden)]
    pub fn try_each<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) -> Result<()> + Sync) -> Result<()> {
        let failures = Mutex::new(Vec::new());
        let threads = self.device.threads().unwrap_or(Threads::caller());
        threads.share(&mut PerThread::default(), items.chunks_mut(ITEMS_A_TASK).enumerate(), |(), (task, items)| {
            if let Err(error) = (task * ITEMS_A_TASK..).zip(items).try_for_each(|(row, item)| work(row, item)) {
                failures.lock().unwrap_or_else(PoisonError::into_inner).push((task, error));
            }
        });
        let failures = failures.into_inner().unwrap_or_else(PoisonError::into_inner);
        failures.into_iter().min_by_key(|&(task, _)| task).map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Finds what each viewer sees.
    pub fn sight(&mut self, grid: &Grid, sights: &[Sight], seen: &mut [Seen]) -> Result<()> {
        check_room("results", sights.len(), seen.len())?;
        check_centres(grid, sights.iter().map(|sight| sight.centre))?;
        self.device.sight(grid, sights, seen)
    }

    /// Adds what any of the viewers sees to `explored`.
    pub fn sight_union(&mut self, grid: &Grid, sights: &[Sight], explored: &mut Explored) -> Result<()> {
        check_centres(grid, sights.iter().map(|sight| sight.centre))?;
        let mut seen = Vec::new();
        for sights in runs(sights, 1 << 16, CELLS_AT_A_TIME, |sight| window_cells(sight.radius)) {
            seen.resize_with(sights.len(), Seen::new);
            self.sight(grid, sights, &mut seen)?;
            seen.iter().for_each(|seen| explored.add(seen));
        }
        Ok(())
    }

    /// Works out each blast on the same map. Each list is replaced by the cells reached, parents first.
    pub fn blast(&mut self, grid: &Grid, blasts: &[Blast], impacts: &mut [Vec<Impact>]) -> Result<()> {
        check_room("results", blasts.len(), impacts.len())?;
        check_centres(grid, blasts.iter().map(|blast| blast.centre))?;
        self.device.blast(grid, blasts, impacts)
    }

    /// Works out the blasts on the same map and adds them up.
    pub fn blast_field(&mut self, grid: &Grid, blasts: &[Blast]) -> Result<BlastField> {
        check_centres(grid, blasts.iter().map(|blast| blast.centre))?;
        let (mut field, mut impacts) = (BlastField::default(), Vec::new());
        for blasts in runs(blasts, 1 << 16, CELLS_AT_A_TIME, |blast| window_cells(blast.tree.radius())) {
            impacts.resize_with(blasts.len(), Vec::new);
            self.blast(grid, blasts, &mut impacts)?;
            impacts.iter().for_each(|impacts| field.add(impacts));
        }
        field.find_destroyed(grid);
        Ok(field)
    }
}

/// Names what does the work, such as `AVX2, 4 threads`.
impl<D: fmt::Display> fmt::Display for Engine<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.device.fmt(formatter)
    }
}

impl<D: fmt::Display> fmt::Debug for Engine<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Engine({self})")
    }
}

#[cfg(test)]
mod tests;
