//! An engine's batches on the GPU: cut into parts, streamed, and decoded.

use std::fmt;

use glam::IVec2;
use gridcast_core::kernel::{Beam, Crossing, Device, FAR, Job, Running, runs};
use gridcast_core::{Blast, Grid, Hit, Impact, Ray, Result};
use wgpu::{BufferSlice, CommandEncoder};

use super::adapters::is_software;
use super::context::ITEMS_A_SUBMISSION;
use super::headless::Headless;
use super::queries::{WINDOW_CELLS_A_DISPATCH, blast_cost, blast_words, sight_cost, sight_words};
use super::recorder::Recorder;
use super::waiting::blocking;

impl Headless {
    /// Runs each part of a batch on a map while the one before is read. `take` gets each item's words in turn.
    async fn stream<'a, M: ?Sized, T: 'a>(
        &mut self,
        map: &M,
        parts: impl Iterator<Item = &'a [T]>,
        words: impl Fn(&T) -> usize,
        mut record: impl FnMut(&mut Recorder, &mut CommandEncoder, &M, &[T], BufferSlice<'_>) -> Result<()>,
        mut take: impl FnMut(usize, &T, &[u32]),
    ) -> Result<()> {
        let mut flying = None;
        let mut done = 0;
        for part in parts.map(Some).chain([None]) {
            let launch = |part: &[T]| {
                let words = part.iter().map(&words).sum();
                self.launch(words, |recorder, encoder, output| record(recorder, encoder, map, part, output))
            };
            let next = part.map(launch).transpose()?.zip(part);
            let Some((flight, part)) = std::mem::replace(&mut flying, next) else { continue };
            let take_all = |_, mut output: &[u32]| {
                for (item, index) in part.iter().zip(done..) {
                    take(index, item, output.split_off(..words(item)).unwrap_or_default());
                }
            };
            self.readback.land(flight, take_all).await?;
            done += part.len();
        }
        Ok(())
    }

    async fn stream_scans(&mut self, grids: &[&Grid], beams: &[Beam], turns: &[IVec2], out: &mut [f32]) -> Result<()> {
        let mut done = 0;
        let record = |recorder: &mut Recorder, encoder: &mut _, grids: &[&Grid], beams: &[_], output: BufferSlice| {
            let grids = if grids.len() == 1 { grids } else { &grids[done..][..beams.len()] };
            done += beams.len();
            recorder.beams(encoder, grids, beams, turns, output)
        };
        let take = |index: usize, _: &Beam, words: &[u32]| {
            out[index * turns.len()..][..turns.len()].copy_from_slice(bytemuck::cast_slice(words));
        };
        self.stream(grids, beams.chunks(ITEMS_A_SUBMISSION / turns.len()), |_| turns.len(), record, take).await
    }

    async fn stream_job(&mut self, job: &mut Job<'_>) -> Result<()> {
        match job {
            Job::Views(worlds, views, target, drawn) => {
                let mut pending = self.launch_views(worlds, views, target.reborrow(), 1).await?;
                self.land_views(&mut pending, 0).await.map(|done| **drawn = done)
            }
            Job::Rays(grid, rays, hits) => {
                let take = |index: usize, ray: &Ray, words: &[u32]| hits[index] = read_hit(ray, words);
                self.stream(*grid, rays.chunks(ITEMS_A_SUBMISSION / 4), |_| 2, Recorder::rays, take).await
            }
            Job::Scans(grids, beams, turns, ranges) => self.stream_scans(grids, beams, turns, ranges).await,
            Job::Sight(grid, sights, seen) => {
                let parts = runs(sights, usize::MAX, WINDOW_CELLS_A_DISPATCH, sight_cost);
                let take = |index: usize, sight: &_, words: &_| seen[index].load(sight, words);
                self.stream(*grid, parts, sight_words, Recorder::sight, take).await
            }
            Job::Blasts(grid, blasts, impacts) => {
                let parts = runs(blasts, usize::MAX, WINDOW_CELLS_A_DISPATCH, blast_cost);
                let take = |index: usize, blast: &_, window: &_| read_impacts(blast, window, &mut impacts[index]);
                self.stream(*grid, parts, blast_words, Recorder::blasts, take).await
            }
        }
    }
}

/// Reads what [`Recorder::rays`] writes.
fn read_hit(ray: &Ray, words: &[u32]) -> Option<Hit> {
    let cells = f32::from_bits(words[0]);
    let distance = if cells.is_finite() { (cells * 65536.0) as u32 } else { FAR };
    let cell = IVec2::new(words[1] as i32 & 8191, (words[1] >> 13) as i32 & 8191);
    Hit::new(&ray.beam(), cell, Crossing { distance, face: words[1] >> 26 })
}

/// Reads what [`Recorder::blasts`] writes.
fn read_impacts(blast: &Blast, window: &[u32], impacts: &mut Vec<Impact>) {
    let radius = blast.tree().radius as i32;
    impacts.clear();
    impacts.extend(blast.tree().nodes.iter().filter_map(|node| {
        let word = window[(node.offset() + radius).dot(IVec2::new(1, 2 * radius + 1)) as usize];
        (word != 0).then(|| Impact::new(blast.centre(), node, word & !(1 << 31), word >> 31 != 0))
    }));
}

impl Device for Headless {
    fn run(&mut self, job: &mut Job<'_>) -> Result<()> {
        blocking(self.stream_job(job))
    }

    fn run_awaited<'a>(&'a mut self, job: &'a mut Job<'_>) -> Running<'a> {
        Box::pin(self.stream_job(job))
    }
}

impl fmt::Display for Headless {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let info = self.info();
        let mark = if is_software(info) { ", software" } else { "" };
        formatter.pad(&format!("{}, {:?}{mark}", info.name, info.backend))
    }
}
