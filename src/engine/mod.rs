//! One set of blocking calls over all three backends.

mod awaited;
mod chooser;
mod devices;

use glam::DVec2;
use gridcast_core::internal::Cpu;
use gridcast_core::{
    BeamModel, Blast, BlastField, Body, Camera, Drawn, Explored, Grid, Hit, Impact, Lidar, Pose, Ray, Result, Scans,
    Seen, Sight, Target, World,
};

use crate::gpu::Headless;
use chooser::Chooser;
use devices::Kind;

type CpuEngine = gridcast_core::Engine<Cpu>;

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

/// Draws views and answers batches of queries. Keep one and reuse it: it holds scratch memory, baked
/// light, and on a GPU the copies of your worlds.
pub struct Engine(gridcast_core::Engine<Kind>);

impl From<Headless> for Engine {
    fn from(headless: Headless) -> Self {
        Self::of(Kind::Gpu(Box::new(headless)))
    }
}

impl Engine {
    /// An engine on a backend. The tuned CPU path uses rayon's global pool.
    pub fn new(backend: Backend) -> Result<Self> {
        Ok(match backend {
            Backend::Auto => Self::starting_on(CpuEngine::new()),
            Backend::Gpu => Headless::new()?.into(),
            Backend::Cpu => Self::on_cpu(CpuEngine::new()),
            Backend::Reference => Self::on_cpu(CpuEngine::reference()),
        })
    }

    /// The tuned CPU path on its own pool of threads; with one, on the calling thread alone.
    pub fn cpu(threads: usize) -> Result<Self> {
        CpuEngine::cpu(threads).map(Self::on_cpu)
    }

    /// [`Backend::Auto`] with a pool of its own, as [`Self::cpu`] has.
    pub fn auto(threads: usize) -> Result<Self> {
        CpuEngine::cpu(threads).map(Self::starting_on)
    }

    /// [`Self::cpu`] once for each SIMD instruction set that this processor has, the best first.
    pub fn cpu_at_each_simd_level(threads: usize) -> Result<Vec<Self>> {
        Ok(CpuEngine::cpu_at_each_simd_level(threads)?.into_iter().map(Self::on_cpu).collect())
    }

    fn starting_on(engine: CpuEngine) -> Self {
        Self::of(Kind::Auto { cpu: Box::new(engine.device), chooser: Chooser::default(), gpu: None })
    }

    fn on_cpu(engine: CpuEngine) -> Self {
        Self::of(Kind::Cpu(Box::new(engine.device)))
    }

    fn of(kind: Kind) -> Self {
        Self(gridcast_core::Engine::on(kind))
    }

    /// The device, if this engine runs on [`Backend::Gpu`].
    pub fn gpu(&mut self) -> Option<&mut Headless> {
        match &mut self.0.device {
            Kind::Gpu(headless) => Some(headless),
            _ => None,
        }
    }

    /// Draws one view into a [`Frame`](crate::Frame) or a [`Target`].
    pub fn render<'a>(&mut self, world: &World, camera: &Camera, target: impl Into<Target<'a>>) -> Result<Drawn> {
        self.0.render(world, camera, target)
    }

    /// Draws one view for each camera. The cameras are dealt out to the worlds in equal runs: one
    /// world for all, one for each, or anything between.
    pub fn render_views<'a>(
        &mut self,
        worlds: &[&World],
        cameras: &[Camera],
        target: impl Into<Target<'a>>,
    ) -> Result<Drawn> {
        self.0.render_views(worlds, cameras, target)
    }

    /// Casts rays, one hit or miss for each.
    pub fn cast(&mut self, grid: &Grid, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<()> {
        self.0.cast(grid, rays, hits)
    }

    /// Scans from each pose: a row of ranges in cells for each, infinite where nothing returns.
    pub fn scan(&mut self, grid: &Grid, lidar: &Lidar, poses: &[Pose], ranges: &mut [f32]) -> Result<()> {
        self.0.scan(grid, lidar, poses, ranges)
    }

    /// [`Self::scan`] for many worlds, metres, obstacles and noise.
    pub fn scans(&mut self, scans: &Scans<'_>, ranges: &mut [f32]) -> Result<()> {
        self.0.scans(scans, ranges)
    }

    /// The log-likelihood of one measured scan from each pose, without noise, and without keeping the
    /// ranges. A measured range of the lidar's own or more is a miss, as is the value of [`Scans::with_miss`].
    /// Otherwise NaN or −∞ leaves its beam out.
    pub fn likelihoods(
        &mut self,
        scans: &Scans<'_>,
        model: &BeamModel,
        measured: &[f32],
        results: &mut [f64],
    ) -> Result<()> {
        self.0.likelihoods(scans, model, measured, results)
    }

    /// [`Body::slide`] for each body and its way. The bodies are dealt out to the worlds as cameras are.
    /// They move on the CPU, whatever the backend.
    pub fn slide(&mut self, worlds: &[&World], bodies: &mut [Body], ways: &[DVec2]) -> Result<()> {
        self.0.slide(worlds, bodies, ways)
    }

    #[doc(hidden)]
    pub fn try_each<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) -> Result<()> + Sync) -> Result<()> {
        self.0.try_each(items, work)
    }

    /// Finds what each viewer sees.
    pub fn sight(&mut self, grid: &Grid, sights: &[Sight], seen: &mut [Seen]) -> Result<()> {
        self.0.sight(grid, sights, seen)
    }

    /// Adds what any of the viewers sees to `explored`.
    pub fn sight_union(&mut self, grid: &Grid, sights: &[Sight], explored: &mut Explored) -> Result<()> {
        self.0.sight_union(grid, sights, explored)
    }

    /// Works out each blast on the same map. Each list is replaced by the cells reached, parents first.
    pub fn blast(&mut self, grid: &Grid, blasts: &[Blast], impacts: &mut [Vec<Impact>]) -> Result<()> {
        self.0.blast(grid, blasts, impacts)
    }

    /// Works out the blasts on the same map and adds them up.
    pub fn blast_field(&mut self, grid: &Grid, blasts: &[Blast]) -> Result<BlastField> {
        self.0.blast_field(grid, blasts)
    }
}

/// Names what does the work, such as `AVX2, 4 threads` or an adapter, marking a software one.
impl std::fmt::Display for Engine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(&self.0, formatter)
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Engine({self})")
    }
}
