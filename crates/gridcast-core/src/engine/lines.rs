//! Batches of rays and scans. A device casts a run of scans' rows, and the host's threads finish them.

use std::ops::Range;

use super::calls::Engine;
use super::device::Job;
use crate::batch::{check_room, total};
use crate::error::{Result, invalid};
use crate::grid::Grid;
use crate::pose::Pose;
use crate::ray::{Hit, Lidar, Ray};
use crate::scans::rows::Rows;
use crate::scans::{BeamModel, Scans};
use crate::threads::PerThread;

/// Enough to fill a large GPU, and little enough to hold.
const RAYS_AT_A_TIME: usize = 4 << 20;
const RAYS_A_TASK: usize = 1 << 14;

fn rows_a_task(lidar: &Lidar) -> usize {
    (RAYS_A_TASK / lidar.beams()).max(1)
}

fn runs_of(rows: Range<usize>, lidar: &Lidar) -> impl Iterator<Item = Range<usize>> {
    let length = RAYS_AT_A_TIME / lidar.beams();
    rows.clone().step_by(length).map(move |first| first..rows.end.min(first + length))
}

impl Engine {
    /// Casts rays, one hit or miss for each.
    pub fn cast(&mut self, grid: &Grid, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<()> {
        self.block(async |engine| engine.cast_async(grid, rays, hits).await)
    }

    /// [`Self::cast`], awaited.
    pub async fn cast_async(&mut self, grid: &Grid, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<()> {
        check_room("hits", rays.len(), hits.len())?;
        self.run(Job::Rays(grid, rays, hits)).await
    }

    /// Scans from each pose: a row of ranges in cells for each, infinite where nothing returns.
    pub fn scan(&mut self, grid: &Grid, lidar: &Lidar, poses: &[Pose], ranges: &mut [f32]) -> Result<()> {
        self.block(async |engine| engine.scan_async(grid, lidar, poses, ranges).await)
    }

    /// [`Self::scan`], awaited.
    pub async fn scan_async(&mut self, grid: &Grid, lidar: &Lidar, poses: &[Pose], ranges: &mut [f32]) -> Result<()> {
        self.scans_async(&Scans::on_grid(grid, lidar, &Pose::as_rows(poses)), ranges).await
    }

    /// [`Self::scan`] for many worlds, metres, obstacles and noise.
    pub fn scans(&mut self, scans: &Scans<'_>, ranges: &mut [f32]) -> Result<()> {
        self.block(async |engine| engine.scans_async(scans, ranges).await)
    }

    /// [`Self::scans`], awaited.
    pub async fn scans_async(&mut self, scans: &Scans<'_>, mut results: &mut [f32]) -> Result<()> {
        let rows = scans.check()?;
        let lidar = scans.lidar();
        let level = self.device.threads().map(|threads| threads.level);
        check_room("ranges", total(rows.len(), lidar.beams())?, results.len())?;
        for rows in runs_of(rows, lidar) {
            let ranges = results.split_off_mut(..rows.len() * lidar.beams()).unwrap_or_default();
            let run = Rows::new(scans, rows)?;
            self.run(Job::Scans(&run.grids, &run.beams, lidar.turns_as_cast(), ranges)).await?;
            if run.is_done_by_device() {
                continue;
            }
            let firsts = run.rows.clone().step_by(rows_a_task(lidar));
            self.share(firsts.zip(ranges.chunks_mut(rows_a_task(lidar) * lidar.beams())), |spare, (first, ranges)| {
                for (row, ranges) in (first..).zip(ranges.chunks_mut(lidar.beams())) {
                    match run.find_true_ranges(level, row, ranges, spare) {
                        true => run.report(row, ranges),
                        false => ranges.fill(f32::NAN),
                    }
                }
            });
        }
        Ok(())
    }

    /// The log-likelihood of one measured scan from each pose, without noise, and without keeping the
    /// ranges. A measured range of the lidar's own or more is a miss, as is the value of [`Scans::with_miss`].
    /// Otherwise NaN or −∞ leaves its beam out.
    pub fn likelihoods(
        &mut self,
        scans: &Scans<'_>,
        model: &BeamModel,
        measured: &[f32],
        mut results: &mut [f64],
    ) -> Result<()> {
        let rows = scans.check()?;
        check_room("likelihoods", rows.len(), results.len())?;
        if measured.len() != scans.lidar().beams() {
            return Err(invalid!("{} ranges were measured, for {} beams", measured.len(), scans.lidar().beams()));
        }
        let lidar = scans.lidar();
        let level = self.device.threads().map(|threads| threads.level);
        let comparison = model.compare(measured, lidar.range, scans.miss())?;
        let mut ranges = std::mem::take(&mut self.ranges);
        for rows in runs_of(rows, lidar) {
            let results = results.split_off_mut(..rows.len()).unwrap_or_default();
            ranges.resize(rows.len() * lidar.beams(), 0.0);
            let run = Rows::new(scans, rows)?;
            self.device.run(&mut Job::Scans(&run.grids, &run.beams, lidar.turns_as_cast(), &mut ranges))?;
            let each = rows_a_task(lidar);
            let tasks = run.rows.clone().step_by(each).zip(ranges.chunks_mut(each * lidar.beams()));
            self.share(tasks.zip(results.chunks_mut(each)), |spare, ((first, ranges), results)| {
                for ((row, ranges), result) in (first..).zip(ranges.chunks_mut(lidar.beams())).zip(results) {
                    let is_sound = run.find_true_ranges(level, row, ranges, spare);
                    *result = if is_sound { comparison.log_likelihood(ranges) } else { f64::NEG_INFINITY };
                }
            });
        }
        self.ranges = ranges;
        Ok(())
    }

    /// Shares the tasks among the device's threads, each with a spare row of its own.
    fn share<T>(&self, tasks: impl ExactSizeIterator<Item = T> + Send, work: impl Fn(&mut Vec<f32>, T) + Sync) {
        match self.device.threads() {
            Some(threads) => threads.share(&mut PerThread::default(), tasks, work),
            None => tasks.for_each(|task| work(&mut Vec::new(), task)),
        }
    }
}
