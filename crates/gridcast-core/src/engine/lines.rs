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

/// Enough to fill a large GPU, and little enough to hold.
const RAYS_AT_A_TIME: usize = 4 << 20;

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
        let lidar = scans.lidar;
        check_room("ranges", total(rows.len(), lidar.beams())?, results.len())?;
        for rows in runs_of(rows, lidar) {
            let ranges = results.split_off_mut(..rows.len() * lidar.beams()).unwrap_or_default();
            let run = Rows::new(scans, rows)?;
            self.run(Job::Scans(&run.grids, &run.beams, lidar.turns_as_cast(), ranges)).await?;
            if !run.is_done_by_device() {
                // The ranges are changed in place, so a row has no other result.
                let nothing = &mut vec![(); run.rows.len()];
                run.finish(self.device.threads(), ranges, nothing, |row, ranges| run.report(row, ranges));
            }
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
        let lidar = scans.lidar;
        if measured.len() != lidar.beams() {
            return Err(invalid!("{} ranges were measured, for {} beams", measured.len(), lidar.beams()));
        }
        let comparison = model.compare(measured, lidar.range, scans.miss)?;
        for rows in runs_of(rows, lidar) {
            let results = results.split_off_mut(..rows.len()).unwrap_or_default();
            self.ranges.resize(rows.len() * lidar.beams(), 0.0);
            let run = Rows::new(scans, rows)?;
            self.device.run(&mut Job::Scans(&run.grids, &run.beams, lidar.turns_as_cast(), &mut self.ranges))?;
            results.fill(f64::NEG_INFINITY);
            run.finish(self.device.threads(), &mut self.ranges, results, |_, ranges| comparison.log_likelihood(ranges));
        }
        Ok(())
    }
}
