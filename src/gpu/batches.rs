//! An engine's batches on the GPU: cut into parts, streamed, and decoded.

use std::fmt;

use glam::IVec2;
use gridcast_core::kernel::{Beam, Crossing, Device, FAR, Job, Running, runs};
use gridcast_core::{Blast, Grid, Hit, Impact, Ray, Result, Seen, Sight};

use super::adapters::is_software;
use super::context::ITEMS_A_SUBMISSION;
use super::headless::Headless;
use super::queries::{WINDOW_CELLS_A_DISPATCH, blast_cost, blast_words, sight_cost};
use super::recorder::Recorder;
use super::sweeps::window_words;
use super::waiting::blocking;

impl Headless {
    /// Runs each part of a batch while the one before is read. `take` gets each item's words in turn.
    async fn stream<'a, T: 'a>(
        &mut self,
        parts: impl Iterator<Item = &'a [T]>,
        words: impl Fn(&T) -> usize,
        mut record: impl FnMut(&mut Recorder, &mut wgpu::CommandEncoder, &[T], wgpu::BufferSlice<'_>) -> Result<()>,
        mut take: impl FnMut(usize, &T, &[u32]),
    ) -> Result<()> {
        let (mut flying, mut done) = (None, 0);
        for part in parts.map(Some).chain([None]) {
            let mut launch = |part: &'a [T]| {
                Ok((
                    self.launch(part.iter().map(&words).sum(), |recorder, encoder, output| {
                        record(recorder, encoder, part, output)
                    })?,
                    part,
                ))
            };
            let next: Result<_> = part.map(&mut launch).transpose();
            let Some((flight, part)) = std::mem::replace(&mut flying, next?) else { continue };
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

    async fn stream_rays(&mut self, grid: &Grid, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<()> {
        self.stream(
            rays.chunks(ITEMS_A_SUBMISSION / 4),
            |_| 2,
            |recorder, encoder, rays, output| recorder.rays(encoder, grid, rays, output),
            |index, ray, words| {
                let (cells, place) = (f32::from_bits(words[0]), words[1]);
                let distance = if cells.is_finite() { (cells * 65536.0) as u32 } else { FAR };
                hits[index] = Hit::new(
                    &ray.beam(),
                    IVec2::new(place as i32 & 8191, (place >> 13) as i32 & 8191),
                    Crossing { distance, face: place >> 26 },
                );
            },
        )
        .await
    }

    async fn stream_scans(
        &mut self,
        grids: &[&Grid],
        beams: &[Beam],
        turns: &[IVec2],
        ranges: &mut [f32],
    ) -> Result<()> {
        let mut done = 0;
        self.stream(
            beams.chunks(ITEMS_A_SUBMISSION / turns.len()),
            |_| turns.len(),
            |recorder, encoder, beams, output| {
                let first = done;
                done += beams.len();
                let grids = if grids.len() == 1 { grids } else { &grids[first..done] };
                recorder.beams(encoder, grids, beams, turns, output)
            },
            |index, _, words| ranges[index * turns.len()..][..turns.len()].copy_from_slice(bytemuck::cast_slice(words)),
        )
        .await
    }

    async fn stream_sight(&mut self, grid: &Grid, sights: &[Sight], seen: &mut [Seen]) -> Result<()> {
        self.stream(
            runs(sights, usize::MAX, WINDOW_CELLS_A_DISPATCH, sight_cost),
            |sight| window_words(sight.radius()),
            |recorder, encoder, sights, output| recorder.sight(encoder, grid, sights, output),
            |index, sight, words| seen[index].load(sight, words),
        )
        .await
    }

    async fn stream_blasts(&mut self, grid: &Grid, blasts: &[Blast], impacts: &mut [Vec<Impact>]) -> Result<()> {
        let take = |index: usize, blast: &Blast, window: &[u32]| {
            let radius = blast.tree().radius as i32;
            impacts[index].clear();
            impacts[index].extend(blast.tree().nodes.iter().filter_map(|node| {
                let word = window[(node.offset() + radius).dot(IVec2::new(1, 2 * radius + 1)) as usize];
                (word != 0).then(|| Impact::new(blast.centre(), node, word & !(1 << 31), word >> 31 != 0))
            }));
        };
        let parts = runs(blasts, usize::MAX, WINDOW_CELLS_A_DISPATCH, blast_cost);
        self.stream(
            parts,
            blast_words,
            |recorder, encoder, blasts, output| recorder.blasts(encoder, grid, blasts, output),
            take,
        )
        .await
    }
}

impl Device for Headless {
    fn run(&mut self, job: &mut Job<'_>) -> Result<()> {
        blocking(self.run_awaited(job))
    }

    fn run_awaited<'a>(&'a mut self, job: &'a mut Job<'_>) -> Running<'a> {
        Box::pin(async move {
            match job {
                Job::Views(worlds, views, target, drawn) => {
                    self.stream_views(worlds, views, target.reborrow()).await.map(|done| **drawn = done)
                }
                Job::Rays(grid, rays, hits) => self.stream_rays(grid, rays, hits).await,
                Job::Scans(grids, beams, turns, ranges) => self.stream_scans(grids, beams, turns, ranges).await,
                Job::Sight(grid, sights, seen) => self.stream_sight(grid, sights, seen).await,
                Job::Blasts(grid, blasts, impacts) => self.stream_blasts(grid, blasts, impacts).await,
            }
        })
    }
}

impl fmt::Display for Headless {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let info = self.info();
        let mark = if is_software(info) { ", software" } else { "" };
        formatter.pad(&format!("{}, {:?}{mark}", info.name, info.backend))
    }
}
