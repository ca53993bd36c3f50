//! The engines that calls run on, and how a long call stays open to Ctrl-C.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gridcast::{Backend, Engine, Error};
use gridcast_core::support::within;
use pyo3::prelude::*;

use crate::errors::Result;
use crate::names::{BACKENDS, choose};

const MOST_THREADS: usize = 1024;
/// The pixels, rays or cells in the first part of a call. Parts grow for as long as they are quick.
const FIRST_PART: usize = 1 << 20;
const QUICK: Duration = Duration::from_millis(40);

/// Each call takes an engine for itself, so Python's threads never wait for each other.
struct Idle {
    engines: Vec<(Backend, Engine)>,
    /// The process that made them. A fork copies the engines, but not their threads.
    process: u32,
    /// Zero until it is needed.
    threads: usize,
    is_forked: bool,
    /// The process that has opened a GPU. A driver's state does not survive a fork either.
    gpu_owner: Option<u32>,
}

/// It is only locked under the GIL, so no other thread can hold it during a fork.
fn idle(_: Python<'_>) -> MutexGuard<'static, Idle> {
    static IDLE: Mutex<Idle> =
        Mutex::new(Idle { engines: Vec::new(), process: 0, threads: 0, is_forked: false, gpu_owner: None });
    let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    if idle.process != process {
        // Dropping them would wait for threads that are not there.
        std::mem::forget(std::mem::take(&mut idle.engines));
        idle.is_forked = std::mem::replace(&mut idle.process, process) != 0;
    }
    if idle.threads == 0 {
        let asked =
            std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok()).filter(|&count| count > 0);
        idle.threads =
            asked.or(std::thread::available_parallelism().ok().map(usize::from)).unwrap_or(1).min(MOST_THREADS);
    }
    idle
}

impl Idle {
    fn claim_gpu(&mut self) -> gridcast::Result<()> {
        if *self.gpu_owner.get_or_insert(self.process) == self.process {
            return Ok(());
        }
        Err(Error::NoAdapter("this process was forked from one that had opened the GPU; start it by spawn".to_owned()))
    }
}

pub fn with_engine<T>(py: Python<'_>, backend: &str, work: impl FnOnce(&mut Engine) -> Result<T>) -> Result<T> {
    let backend = choose("backend", backend, &BACKENDS)?;
    let (found, threads, is_forked) = {
        let mut idle = idle(py);
        if backend == Backend::Gpu {
            idle.claim_gpu()?;
        }
        let place = idle.engines.iter().rposition(|(kind, _)| *kind == backend);
        (place.map(|place| idle.engines.remove(place).1), idle.threads, idle.is_forked)
    };
    let open = || match backend {
        // The parent's automatic engine may have opened the GPU.
        Backend::Auto if !is_forked => Engine::auto(threads),
        Backend::Auto | Backend::Cpu => Engine::cpu(threads),
        other => Engine::new(other),
    };
    let mut engine = found.map_or_else(|| py.detach(open), Ok)?;
    let result = work(&mut engine);
    // A GPU that has failed stays failed, so after any error the next call opens it afresh.
    let mut idle = idle(py);
    if idle.threads == threads && (result.is_ok() || backend != Backend::Gpu) {
        idle.engines.push((backend, engine));
    }
    result
}

/// Does `work` for runs of `count` rows, which cost `each`, without the GIL, and heeds signals between them.
pub fn in_parts(
    py: Python<'_>,
    backend: &str,
    count: usize,
    each: usize,
    mut work: impl FnMut(&mut Engine, Range<usize>) -> gridcast::Result<()> + Send,
) -> Result {
    with_engine(py, backend, |engine| {
        let mut length = (FIRST_PART / each.max(1)).max(1);
        let mut done = 0;
        loop {
            let rows = done..count.min(done + length);
            let start = Instant::now();
            done = rows.end;
            py.detach(|| work(engine, rows))?;
            if done == count {
                return Ok(());
            }
            length *= if start.elapsed() < QUICK { 2 } else { 1 };
            py.check_signals()?;
        }
    })
}

#[pyfunction]
pub fn threads(py: Python<'_>) -> usize {
    idle(py).threads
}

#[pyfunction]
pub fn set_threads(py: Python<'_>, count: usize) -> Result {
    within("the number of threads", count, 1..=MOST_THREADS)?;
    let mut idle = idle(py);
    if std::mem::replace(&mut idle.threads, count) != count {
        idle.engines.retain(|(backend, _)| *backend == Backend::Gpu);
    }
    Ok(())
}

#[pyfunction]
pub fn describe(py: Python<'_>, backend: &str) -> Result<String> {
    with_engine(py, backend, |engine| Ok(engine.to_string()))
}

#[pyfunction]
pub fn adapters(py: Python<'_>) -> Result<Vec<(String, String, bool)>> {
    idle(py).claim_gpu()?;
    let infos = py.detach(|| Vec::from_iter(gridcast::gpu::adapters().iter().map(|adapter| adapter.get_info())));
    Ok(infos
        .iter()
        .map(|info| (info.name.clone(), info.backend.to_string(), gridcast::gpu::is_software(info)))
        .collect())
}
