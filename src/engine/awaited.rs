//! The calls of an engine that a browser can await.

use gridcast_core::internal::{check_centres, check_room, make_views, restore_order, scan_runs, total};
use gridcast_core::{
    Blast, Camera, Drawn, Grid, Hit, Impact, Lidar, Pose, Ray, Result, Scans, Seen, Sight, Target, World,
};

use super::Engine;

/// In a browser, a GPU's results can only be awaited. Anywhere else, and on the CPU, these futures do all their
/// work when first polled.
impl Engine {
    /// [`Self::render_views`], awaited.
    pub async fn render_views_async<'a>(
        &mut self,
        worlds: &[&World],
        cameras: &[Camera],
        target: impl Into<Target<'a>>,
    ) -> Result<Drawn> {
        let Some(gpu) = self.gpu() else { return self.render_views(worlds, cameras, target) };
        let target = target.into();
        let mut views = Vec::new();
        make_views(worlds, cameras, target.size(), &mut views)?;
        target.check(views.len())?;
        gpu.stream_views(worlds, &views, target).await
    }

    /// [`Self::cast`], awaited.
    pub async fn cast_async(&mut self, grid: &Grid, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<()> {
        let Some(gpu) = self.gpu() else { return self.cast(grid, rays, hits) };
        check_room("hits", rays.len(), hits.len())?;
        gpu.stream_rays(grid, rays, hits).await
    }

    /// [`Self::scan`], awaited.
    pub async fn scan_async(&mut self, grid: &Grid, lidar: &Lidar, poses: &[Pose], ranges: &mut [f32]) -> Result<()> {
        let Some(gpu) = self.gpu() else { return self.scan(grid, lidar, poses, ranges) };
        check_room("ranges", total(poses.len(), lidar.beams())?, ranges.len())?;
        gpu.stream_scans(&[grid], &lidar.aim(poses)?, lidar.turns_as_cast(), ranges).await?;
        restore_order(gpu, lidar, ranges);
        Ok(())
    }

    /// [`Self::scans`], awaited.
    pub async fn scans_async(&mut self, scans: &Scans<'_>, ranges: &mut [f32]) -> Result<()> {
        let Some(gpu) = self.gpu() else { return self.scans(scans, ranges) };
        for run in scan_runs(scans, ranges)? {
            let mut run = run?;
            let (grids, beams, turns, ranges) = run.scan_arguments();
            gpu.stream_scans(grids, beams, turns, ranges).await?;
            run.finish(gpu);
        }
        Ok(())
    }

    /// [`Self::sight`], awaited.
    pub async fn sight_async(&mut self, grid: &Grid, sights: &[Sight], seen: &mut [Seen]) -> Result<()> {
        let Some(gpu) = self.gpu() else { return self.sight(grid, sights, seen) };
        check_room("results", sights.len(), seen.len())?;
        check_centres(grid, sights.iter().map(Sight::centre))?;
        gpu.stream_sight(grid, sights, seen).await
    }

    /// [`Self::blast`], awaited.
    pub async fn blast_async(&mut self, grid: &Grid, blasts: &[Blast], impacts: &mut [Vec<Impact>]) -> Result<()> {
        let Some(gpu) = self.gpu() else { return self.blast(grid, blasts, impacts) };
        check_room("results", blasts.len(), impacts.len())?;
        check_centres(grid, blasts.iter().map(Blast::centre))?;
        gpu.stream_blasts(grid, blasts, impacts).await
    }
}
