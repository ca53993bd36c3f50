//! The choice of a backend.

mod auto;
mod chooser;

use std::ops::{Deref, DerefMut};

use gridcast_core::{Engine as Core, Result, kernel};

use crate::gpu::Headless;
use auto::Auto;

/// Who does the work. All give the same bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Starts on the tuned CPU path. Once one kind of call has taken a second there, it tries a
    /// hardware GPU and keeps the faster. It goes back to the CPU if the GPU fails. In a browser it stays on the CPU.
    #[default]
    Auto,
    /// The first of [`gpu::adapters`](crate::gpu::adapters), software ones included. It never falls back to the CPU.
    Gpu,
    /// SIMD and threads.
    Cpu,
    /// Plain scalar code on one thread, which the others are checked against.
    Reference,
}

/// Draws views and answers batches of queries, on any backend. Keep one and reuse it: it holds scratch memory, baked
/// light, and on a GPU the copies of your worlds. Its calls are those of [the core's engine](gridcast_core::Engine).
///
/// ```
/// use gridcast::{Backend, Camera, Engine, Target};
///
/// let world = gridcast::builtin_level()?;
/// let cameras = [Camera::new(world.start().unwrap()); 16];
/// let mut depths = vec![0.0; 16 * 64 * 64];
/// Engine::new(Backend::Auto)?.render_views(&[&world], &cameras, Target::new(64, 64)?.with_depth(&mut depths))?;
/// assert!(depths.iter().all(|&depth| depth > 0.0));
/// # Ok::<(), gridcast::Error>(())
/// ```
pub struct Engine(Core);

impl From<Headless> for Engine {
    fn from(headless: Headless) -> Self {
        Self(kernel::engine_on(Box::new(headless)))
    }
}

impl Engine {
    /// An engine on a backend. The tuned CPU path uses rayon's global pool.
    pub fn new(backend: Backend) -> Result<Self> {
        Ok(match backend {
            Backend::Auto => Self(Auto::starting_on(Core::new())),
            Backend::Gpu => Headless::new()?.into(),
            Backend::Cpu => Self(Core::new()),
            Backend::Reference => Self(Core::reference()),
        })
    }

    /// The tuned CPU path on its own pool of threads; with one, on the calling thread alone.
    pub fn cpu(threads: usize) -> Result<Self> {
        Core::cpu(threads).map(Self)
    }

    /// [`Backend::Auto`] with a pool of its own, as [`Self::cpu`] has.
    pub fn auto(threads: usize) -> Result<Self> {
        Core::cpu(threads).map(Auto::starting_on).map(Self)
    }

    /// [`Self::cpu`] once for each SIMD instruction set that this processor has, the best first.
    pub fn cpu_at_each_simd_level(threads: usize) -> Result<Vec<Self>> {
        Ok(Core::cpu_at_each_simd_level(threads)?.into_iter().map(Self).collect())
    }

    /// The device, if this engine runs on [`Backend::Gpu`].
    pub fn gpu(&mut self) -> Option<&mut Headless> {
        kernel::device_of(&mut self.0)
    }
}

impl Deref for Engine {
    type Target = Core;

    fn deref(&self) -> &Core {
        &self.0
    }
}

impl DerefMut for Engine {
    fn deref_mut(&mut self) -> &mut Core {
        &mut self.0
    }
}

impl std::fmt::Display for Engine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(&self.0, formatter)
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(&self.0, formatter)
    }
}
