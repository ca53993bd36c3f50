//! A world's light on the CPU, kept from frame to frame.

use std::sync::{Mutex, PoisonError};

use fearless_simd::dispatch;
use glam::DVec2;

use super::map::LightMap;
use super::plan::Plan;
use super::{bake, tuned};
use crate::error::Result;
use crate::threads::{PerThread, Threads};
use crate::world::World;
use crate::world::lights::budget::CHUNK_WORDS;
use crate::world::lights::light::Lamp;

#[derive(Default)]
pub struct LightCache {
    plan: Plan,
    store: Vec<u32>,
}

/// What the tuned light pass reuses from call to call, whatever the world.
#[derive(Default)]
pub struct Scratch {
    own: PerThread<tuned::Scratch>,
    fresh: Vec<[u32; CHUNK_WORDS as usize]>,
}

fn mask_range(lamp: &Lamp) -> std::ops::Range<usize> {
    lamp.mask as usize..(lamp.mask + lamp.mask_words()) as usize
}

impl LightCache {
    pub fn map(&self) -> LightMap<'_> {
        LightMap { chunks: &self.plan.table, size: self.plan.size, store: &self.store }
    }

    pub fn bytes(&self) -> usize {
        self.plan.bytes() + self.store.capacity() * size_of::<u32>()
    }

    /// Brings up to date what is `in_view`, with the reference kernels if there are no threads.
    /// Returns how many lights had their shadows found anew.
    pub fn update(
        &mut self,
        world: &World,
        in_view: impl Fn(DVec2, f64) -> bool,
        threads: Option<&Threads>,
        scratch: &mut Scratch,
    ) -> Result<usize> {
        self.plan.follow(world)?;
        self.plan.schedule(in_view);
        self.store.resize(self.plan.store_words(), 0);
        match threads {
            Some(threads) => self.run_tuned(world, threads, scratch),
            None => self.run_plainly(world),
        }
        Ok(self.plan.work.sights.len())
    }

    fn run_plainly(&mut self, world: &World) {
        let work = &self.plan.work;
        for lamp in &work.sights {
            bake::find_mask(world.grid(), lamp, &mut self.store[mask_range(lamp)]);
        }
        for job in &work.bakes {
            for sample in 0..CHUNK_WORDS {
                let is_seen = |lamp: &Lamp, fine| bake::is_seen(&self.store, lamp, fine);
                self.store[(job.samples + sample) as usize] =
                    bake::sum_sample(world.grid(), job.chunk, sample, work.lamps_of(job), is_seen);
            }
        }
    }

    fn run_tuned(&mut self, world: &World, threads: &Threads, Scratch { own, fresh }: &mut Scratch) {
        let (work, level) = (&self.plan.work, threads.level);
        let store = Mutex::new(&mut self.store);
        threads.share(own, work.sights.iter(), |scratch, lamp| {
            let mask = tuned::find_mask(world.grid(), lamp, scratch);
            store.lock().unwrap_or_else(PoisonError::into_inner)[mask_range(lamp)].copy_from_slice(mask);
        });
        // The threads read masks from the store, so their sums wait outside it, a few at a time.
        for jobs in work.bakes.chunks(256) {
            fresh.resize(fresh.len().max(jobs.len()), [0; _]);
            threads.share(own, jobs.iter().zip(&mut *fresh), |scratch, (job, samples)| {
                dispatch!(level, _simd => tuned::sum_chunk(world.grid(), &self.store, job, work.lamps_of(job), scratch, samples));
            });
            for (job, samples) in jobs.iter().zip(&*fresh) {
                self.store[job.samples as usize..][..samples.len()].copy_from_slice(samples);
            }
        }
    }
}
