//! Threads, each with memory of its own that it keeps from call to call.

use std::sync::{Mutex, OnceLock, PoisonError};

use fearless_simd::Level;
use rayon::prelude::*;

use crate::error::{Result, invalid, within};

/// Aligned so that no two threads write to one cache line.
#[repr(align(128))]
#[derive(Default)]
struct Own<T>(T);

/// A `T` for each thread that has needed one.
#[derive(Default)]
pub struct PerThread<T>(Vec<Own<T>>);

/// The threads and the SIMD instructions with which the host's work is done.
pub struct Threads {
    count: usize,
    /// Without one, rayon's current pool is used.
    pool: Option<rayon::ThreadPool>,
    pub(crate) level: Level,
}

impl Threads {
    /// The calling thread alone.
    pub fn caller() -> &'static Self {
        static CALLER: OnceLock<Threads> = OnceLock::new();
        CALLER.get_or_init(|| Self { count: 1, pool: None, level: crate::simd::level() })
    }

    pub(crate) fn shared(level: Level) -> Self {
        Self { count: rayon::current_num_threads(), pool: None, level }
    }

    pub(crate) fn exactly(count: usize, level: Level) -> Result<Self> {
        let build = || rayon::ThreadPoolBuilder::new().num_threads(count).build();
        let pool = (within("the number of threads", count, 1..=1024)? > 1).then(build).transpose();
        Ok(Self { count, pool: pool.map_err(|cause| invalid!("{count} threads: {cause}"))?, level })
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Does every task, each thread taking the next one as it becomes free.
    pub fn share<M: Default + Send, T>(
        &self,
        PerThread(memories): &mut PerThread<M>,
        tasks: impl ExactSizeIterator<Item = T> + Send,
        work: impl Fn(&mut M, T) + Sync,
    ) {
        let needed = tasks.len().min(self.count);
        memories.resize_with(memories.len().max(needed), Own::default);
        if needed <= 1 {
            return tasks.for_each(|task| work(&mut memories[0].0, task));
        }
        let tasks = Mutex::new(tasks);
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let run = |Own(memory): &mut Own<M>| std::iter::from_fn(next).for_each(|task| work(memory, task));
        let memories = &mut memories[..needed];
        match &self.pool {
            Some(pool) => pool.install(|| memories.par_iter_mut().for_each(run)),
            None => memories.par_iter_mut().for_each(run),
        }
    }
}
