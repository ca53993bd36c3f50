//! Batches of sight and blasts.

use super::calls::Engine;
use super::device::Job;
use crate::area::{Blast, BlastField, Explored, Impact, Seen, Sight, check_centres, window_cells};
use crate::batch::{check_room, runs};
use crate::error::Result;
use crate::grid::Grid;

/// Results that are summed or merged are held for about this many cells at a time.
const CELLS_AT_A_TIME: usize = 4 << 20;
/// However small they are, each of those results has a cost of its own.
const QUERIES_AT_A_TIME: usize = 1 << 16;

impl Engine {
    /// Finds what each viewer sees.
    pub fn sight(&mut self, grid: &Grid, sights: &[Sight], seen: &mut [Seen]) -> Result<()> {
        self.block(async |engine| engine.sight_async(grid, sights, seen).await)
    }

    /// [`Self::sight`], awaited.
    pub async fn sight_async(&mut self, grid: &Grid, sights: &[Sight], seen: &mut [Seen]) -> Result<()> {
        check_room("results", sights.len(), seen.len())?;
        check_centres(grid, sights.iter().map(Sight::centre))?;
        self.run(Job::Sight(grid, sights, seen)).await
    }

    /// Adds what any of the viewers sees to `explored`.
    pub fn sight_union(&mut self, grid: &Grid, sights: &[Sight], explored: &mut Explored) -> Result<()> {
        check_centres(grid, sights.iter().map(Sight::centre))?;
        let mut seen = Vec::new();
        for sights in runs(sights, QUERIES_AT_A_TIME, CELLS_AT_A_TIME, |sight| window_cells(sight.radius)) {
            seen.resize_with(sights.len(), Seen::new);
            self.device.run(&mut Job::Sight(grid, sights, &mut seen))?;
            seen.iter().for_each(|seen| explored.add(seen));
        }
        Ok(())
    }

    /// Works out each blast on the same map. Each list is replaced by the cells reached, parents first.
    pub fn blast(&mut self, grid: &Grid, blasts: &[Blast], impacts: &mut [Vec<Impact>]) -> Result<()> {
        self.block(async |engine| engine.blast_async(grid, blasts, impacts).await)
    }

    /// [`Self::blast`], awaited.
    pub async fn blast_async(&mut self, grid: &Grid, blasts: &[Blast], impacts: &mut [Vec<Impact>]) -> Result<()> {
        check_room("results", blasts.len(), impacts.len())?;
        check_centres(grid, blasts.iter().map(Blast::centre))?;
        self.run(Job::Blasts(grid, blasts, impacts)).await
    }

    /// Works out the blasts on the same map and adds them up.
    pub fn blast_field(&mut self, grid: &Grid, blasts: &[Blast]) -> Result<BlastField> {
        check_centres(grid, blasts.iter().map(Blast::centre))?;
        let (mut field, mut impacts) = (BlastField::default(), Vec::new());
        for blasts in runs(blasts, QUERIES_AT_A_TIME, CELLS_AT_A_TIME, |blast| window_cells(blast.tree.radius())) {
            impacts.resize_with(blasts.len(), Vec::new);
            self.device.run(&mut Job::Blasts(grid, blasts, &mut impacts))?;
            impacts.iter().for_each(|impacts| field.add(impacts));
        }
        field.find_destroyed(grid);
        Ok(field)
    }
}
