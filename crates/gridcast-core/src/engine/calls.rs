//! An engine, and how its calls reach its device.
//!
//! Each call is written once, as a future. Its blocking form makes the device finish each job at once, so that this future
//! never has to wait.

use std::collections::HashMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::task::{Context, Poll, Waker};

use glam::DVec2;

use super::cpu::Cpu;
use super::device::{AnyDevice, Job};
#[cfg(feature = "render")]
use super::sampling::Sampling;
use crate::error::{Result, invalid};
use crate::physics::Body;
#[cfg(feature = "render")]
use crate::render::camera::View;
use crate::simd;
use crate::threads::{PerThread, Threads};
use crate::world::World;
use crate::world::guests::{GuestLamps, Guests};

/// For work of about a microsecond an item.
const ITEMS_A_TASK: usize = 64;

/// Draws views and answers batches of queries. Keep one and reuse it: it holds scratch memory and the light that it has found.
///
/// In a browser, a GPU's results can only be awaited, by the calls that end in `_async`. Anywhere else, and on the CPU,
/// those do all their work when first polled.
///
/// ```
/// use gridcast_core::{Engine, Grid, Lidar, Material, Pose};
///
/// let grid = Grid::from_fn(9, 9, |cell| if cell.x == 8 { Material::WALL } else { Material::OPEN })?;
/// let mut ranges = [0.0; 2];
/// Engine::new().scan(&grid, &Lidar::circle(2, 30.0)?, &[Pose::new(4.5, 4.5, 0.0)], &mut ranges)?;
/// assert_eq!(ranges, [3.5, f32::INFINITY]);
/// # Ok::<(), gridcast_core::Error>(())
/// ```
pub struct Engine {
    pub(crate) device: AnyDevice,
    is_blocking: bool,
    #[cfg(feature = "render")]
    pub(super) views: Vec<View>,
    #[cfg(feature = "render")]
    pub(super) sampling: Sampling,
    /// For the things that are being drawn, and the lamps of those in each environment that has had any.
    pub(crate) guests: Vec<Guests>,
    pub(crate) guest_lamps: HashMap<usize, GuestLamps>,
    /// The scans that likelihoods are being found from.
    pub(super) ranges: Vec<f32>,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// The tuned path, with the best SIMD instructions that this processor has, on rayon's global pool.
    pub fn new() -> Self {
        Self::on(Box::new(Cpu::tuned(Threads::shared(simd::level()))))
    }

    /// The tuned path on its own pool of threads; with one, on the calling thread alone.
    pub fn cpu(threads: usize) -> Result<Self> {
        Self::at_level(threads, simd::level())
    }

    /// [`Self::cpu`] once for each SIMD instruction set that this processor has, the best first.
    pub fn cpu_at_each_simd_level(threads: usize) -> Result<Vec<Self>> {
        simd::levels().into_iter().map(|level| Self::at_level(threads, level)).collect()
    }

    /// Plain scalar code on one thread, which the other paths are checked against.
    pub fn reference() -> Self {
        Self::on(Box::new(Cpu::default()))
    }

    fn at_level(threads: usize, level: fearless_simd::Level) -> Result<Self> {
        Ok(Self::on(Box::new(Cpu::tuned(Threads::exactly(threads, level)?))))
    }

    pub(crate) fn on(device: AnyDevice) -> Self {
        Self {
            device,
            is_blocking: false,
            #[cfg(feature = "render")]
            views: Vec::new(),
            #[cfg(feature = "render")]
            sampling: Sampling::default(),
            guests: Vec::new(),
            guest_lamps: HashMap::new(),
            ranges: Vec::new(),
        }
    }

    pub(super) async fn run(&mut self, mut job: Job<'_>) -> Result<()> {
        if self.is_blocking { self.device.run(&mut job) } else { self.device.run_awaited(&mut job).await }
    }

    pub(crate) fn block<T>(&mut self, call: impl AsyncFnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.is_blocking = true;
        let poll = || std::pin::pin!(call(self)).poll(&mut Context::from_waker(Waker::noop()));
        // An engine that is used again after a panic must not block in its awaited calls.
        let polled = catch_unwind(AssertUnwindSafe(poll));
        self.is_blocking = false;
        let polled = polled.unwrap_or_else(|panic| resume_unwind(panic));
        let Poll::Ready(result) = polled else { unreachable!("only a device can make a call wait") };
        result
    }

    /// [`Body::slide`] for each body and its way. The bodies are dealt out to the worlds as cameras are.
    /// They move on the CPU, whatever the backend.
    pub fn slide(&mut self, worlds: &[&World], bodies: &mut [Body], ways: &[DVec2]) -> Result<()> {
        if ways.len() != bodies.len() || !bodies.len().is_multiple_of(worlds.len()) {
            let [worlds, bodies, ways] = [worlds.len(), bodies.len(), ways.len()];
            return Err(invalid!("{bodies} bodies with {ways} ways cannot be shared equally among {worlds} worlds"));
        }
        let each = bodies.len() / worlds.len().max(1);
        self.try_each(bodies, |row, body| {
            body.slide(worlds[row / each], ways[row]).map_err(|error| error.at(format_args!("body {row}")))
        })
    }

    /// Works on every item, on the engine's threads. The error is that of the first item to have one.
    pub fn try_each<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) -> Result<()> + Sync) -> Result<()> {
        let mut outcomes = vec![Ok(()); items.len().div_ceil(ITEMS_A_TASK)];
        let tasks = items.chunks_mut(ITEMS_A_TASK).zip(&mut outcomes).enumerate();
        let threads = self.device.threads().unwrap_or(Threads::caller());
        threads.share(&mut PerThread::default(), tasks, |(), (task, (items, outcome))| {
            *outcome = (task * ITEMS_A_TASK..).zip(items).try_for_each(|(row, item)| work(row, item));
        });
        outcomes.into_iter().collect()
    }
}

/// Names what does the work, such as `AVX2, 4 threads` or an adapter, marking a software one.
impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.device.fmt(formatter)
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Engine({self})")
    }
}
