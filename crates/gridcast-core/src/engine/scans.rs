//! Batches of scans: a device casts a run of rows, and the host's threads finish them.

use std::ops::Range;

use glam::IVec2;

use super::device::Device;
use crate::batch::{check_room, total};
use crate::error::Result;
use crate::grid::Grid;
use crate::ray::Lidar;
use crate::ray::cast::Beam;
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

/// Shares the tasks among the device's threads, each with a spare row of its own.
fn share<T>(
    device: &impl Device,
    tasks: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(&mut Vec<f32>, T) + Sync,
) {
    match device.threads() {
        Some(threads) => threads.share(&mut PerThread::default(), tasks, work),
        None => tasks.for_each(|task| work(&mut Vec::new(), task)),
    }
}

#[doc(hidden)]
pub fn restore_order(device: &impl Device, lidar: &Lidar, ranges: &mut [f32]) {
    if !lidar.is_cast_in_order() {
        share(device, ranges.chunks_mut(rows_a_task(lidar) * lidar.beams()), |spare, ranges| {
            ranges.chunks_mut(lidar.beams()).for_each(|ranges| lidar.restore_order(ranges, spare));
        });
    }
}

/// The rows that a device casts at one go, and the place for their ranges.
#[doc(hidden)]
pub struct Run<'a> {
    rows: Rows<'a>,
    lidar: &'a Lidar,
    ranges: &'a mut [f32],
}

#[doc(hidden)]
pub fn scan_runs<'a>(
    scans: &'a Scans<'a>,
    mut results: &'a mut [f32],
) -> Result<impl Iterator<Item = Result<Run<'a>>>> {
    let rows = scans.check()?;
    let lidar = scans.lidar();
    check_room("ranges", total(rows.len(), lidar.beams())?, results.len())?;
    Ok(runs_of(rows, lidar).map(move |rows| {
        let ranges = results.split_off_mut(..rows.len() * lidar.beams()).unwrap_or_default();
        Ok(Run { rows: Rows::new(scans, rows)?, lidar, ranges })
    }))
}

impl Run<'_> {
    /// The arguments of [`Device::scan`].
    pub fn scan_arguments(&mut self) -> (&[&Grid], &[Beam], &[IVec2], &mut [f32]) {
        (&self.rows.grids, &self.rows.beams, self.lidar.turns_as_cast(), self.ranges)
    }

    /// Turns what the device found into the results.
    pub fn finish(self, device: &impl Device) {
        let Self { rows: run, lidar, ranges } = self;
        if run.is_done_by_device() {
            return;
        }
        let level = device.threads().map(|threads| threads.level);
        let firsts = run.rows.clone().step_by(rows_a_task(lidar));
        share(device, firsts.zip(ranges.chunks_mut(rows_a_task(lidar) * lidar.beams())), |spare, (first, ranges)| {
            for (row, ranges) in (first..).zip(ranges.chunks_mut(lidar.beams())) {
                match run.find_true_ranges(level, row, ranges, spare) {
                    true => run.report(row, ranges),
                    false => ranges.fill(f32::NAN),
                }
            }
        });
    }
}

pub fn likelihoods(
    device: &mut impl Device,
    scans: &Scans<'_>,
    rows: Range<usize>,
    (model, measured): (&BeamModel, &[f32]),
    ranges: &mut Vec<f32>,
    mut results: &mut [f64],
) -> Result<()> {
    let lidar = scans.lidar();
    let level = device.threads().map(|threads| threads.level);
    let comparison = model.compare(measured, lidar.range, scans.miss())?;
    for rows in runs_of(rows, lidar) {
        let results = results.split_off_mut(..rows.len()).unwrap_or_default();
        ranges.resize(rows.len() * lidar.beams(), 0.0);
        let run = Rows::new(scans, rows)?;
        device.scan(&run.grids, &run.beams, lidar.turns_as_cast(), ranges)?;
        let each = rows_a_task(lidar);
        let tasks = run.rows.clone().step_by(each).zip(ranges.chunks_mut(each * lidar.beams()));
        share(device, tasks.zip(results.chunks_mut(each)), |spare, ((first, ranges), results)| {
            for ((row, ranges), result) in (first..).zip(ranges.chunks_mut(lidar.beams())).zip(results) {
                let is_sound = run.find_true_ranges(level, row, ranges, spare);
                *result = if is_sound { comparison.log_likelihood(ranges) } else { f64::NEG_INFINITY };
            }
        });
    }
    Ok(())
}
