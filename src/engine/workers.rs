//! Threads, each with memory of its own that it keeps from call to call.

use std::sync::{Mutex, PoisonError};

use fearless_simd::Level;
use rayon::prelude::*;

use crate::error::{Result, invalid, within};
use crate::{light, render};

/// Aligned so that no two threads write to one cache line.
#[repr(align(128))]
#[derive(Default)]
pub struct Worker {
    pub draw: render::tuned::Scratch,
    pub sight: crate::area::shadowcast::Scratch,
    pub light: light::cache::Scratch,
}

pub struct Workers {
    workers: Vec<Worker>,
    /// Without one, rayon's current pool is used.
    pool: Option<rayon::ThreadPool>,
    pub level: Level,
}

fn hire(count: usize) -> Vec<Worker> {
    std::iter::repeat_with(Worker::default).take(count).collect()
}

impl Workers {
    pub fn shared(level: Level) -> Self {
        Self { workers: hire(rayon::current_num_threads()), pool: None, level }
    }

    pub fn exactly(threads: usize, level: Level) -> Result<Self> {
        let build = || rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = (within("the number of threads", threads, 1..=1024)? > 1).then(build).transpose();
        Ok(Self { workers: hire(threads), pool: pool.map_err(|cause| invalid!("{threads} threads: {cause}"))?, level })
    }

    pub fn count(&self) -> usize {
        self.workers.len()
    }

    /// Does every task, each thread taking the next one as it becomes free.
    pub fn share<T>(&mut self, tasks: impl ExactSizeIterator<Item = T> + Send, work: impl Fn(&mut Worker, T) + Sync) {
        let needed = tasks.len().min(self.workers.len());
        if needed <= 1 {
            return tasks.for_each(|task| work(&mut self.workers[0], task));
        }
        let tasks = Mutex::new(tasks);
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let run = |worker: &mut Worker| std::iter::from_fn(next).for_each(|task| work(worker, task));
        let workers = &mut self.workers[..needed];
        match &self.pool {
            Some(pool) => pool.install(|| workers.par_iter_mut().for_each(run)),
            None => workers.par_iter_mut().for_each(run),
        }
    }
}
