//! One set of blocking calls over all three backends.

mod chooser;
mod cpu;
pub(crate) mod workers;

use std::time::Instant;

use crate::area::{Blast, BlastField, Explored, Impact, Seen, Sight, check_centres, window_cells};
use crate::error::{Error, Result, invalid};
use crate::gpu::{self, Headless};
use crate::grid::Grid;
use crate::pose::Pose;
use crate::ray::{Hit, Lidar, Ray};
use crate::render::camera::View;
use crate::render::{Camera, Drawn, Target, make_views};
use crate::simd;
use crate::world::World;
use chooser::{Chooser, Job};
use cpu::Cpu;
use workers::Workers;

/// Results that are summed or merged are held for about this many cells at a time.
const CELLS_AT_A_TIME: usize = 4 << 20;

/// Who does the work. All give the same bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Starts on the tuned CPU path. Once one kind of call has taken a second there, it tries a
    /// hardware GPU and keeps the faster. It goes back to the CPU if the GPU fails.
    #[default]
    Auto,
    /// The first of [`gpu::adapters`], software ones included. It never falls back to the CPU.
    Gpu,
    /// SIMD and threads.
    Cpu,
    /// Plain scalar code on one thread, which the others are checked against.
    Reference,
}

enum Kind {
    Cpu(Box<Cpu>),
    Gpu(Box<Headless>),
    /// The GPU is `None` until it has been looked for.
    Auto {
        cpu: Box<Cpu>,
        chooser: Chooser,
        gpu: Option<Option<Box<Headless>>>,
    },
}

enum Device<'a> {
    Cpu(&'a mut Cpu),
    Gpu(&'a mut Headless),
}

/// Draws views and answers batches of queries. Keep one and reuse it: it holds scratch memory, baked
/// light, and on a GPU the copies of your worlds.
pub struct Engine {
    kind: Kind,
    views: Vec<View>,
}

impl From<Headless> for Engine {
    fn from(headless: Headless) -> Self {
        Self::of(Kind::Gpu(Box::new(headless)))
    }
}

impl Engine {
    /// An engine on a backend. The tuned CPU path uses rayon's global pool.
    pub fn new(backend: Backend) -> Result<Self> {
        let tuned = || Box::new(Cpu::tuned(Workers::shared(simd::level())));
        Ok(match backend {
            Backend::Auto => Self::of(Kind::Auto { cpu: tuned(), chooser: Chooser::default(), gpu: None }),
            Backend::Gpu => Headless::new()?.into(),
            Backend::Cpu => Self::of(Kind::Cpu(tuned())),
            Backend::Reference => Self::of(Kind::Cpu(Box::default())),
        })
    }

    /// The tuned CPU path on its own pool of threads; with one, on the calling thread alone.
    pub fn cpu(threads: usize) -> Result<Self> {
        Self::at_level(threads, simd::level())
    }

    /// [`Self::cpu`] once for each SIMD instruction set that this processor has, the best first.
    pub fn cpu_at_each_simd_level(threads: usize) -> Result<Vec<Self>> {
        simd::levels().into_iter().map(|level| Self::at_level(threads, level)).collect()
    }

    fn at_level(threads: usize, level: fearless_simd::Level) -> Result<Self> {
        Ok(Self::of(Kind::Cpu(Box::new(Cpu::tuned(Workers::exactly(threads, level)?)))))
    }

    fn of(kind: Kind) -> Self {
        Self { kind, views: Vec::new() }
    }

    /// The device, if this engine runs on [`Backend::Gpu`].
    pub fn gpu(&mut self) -> Option<&mut Headless> {
        match &mut self.kind {
            Kind::Gpu(headless) => Some(headless),
            _ => None,
        }
    }

    /// Draws one view into a [`Frame`](crate::Frame) or a [`Target`].
    pub fn render<'a>(&mut self, world: &World, camera: &Camera, target: impl Into<Target<'a>>) -> Result<Drawn> {
        self.render_views(&[world], std::slice::from_ref(camera), target)
    }

    /// Draws one view for each camera. The cameras are dealt out to the worlds in equal runs: one
    /// world for all, one for each, or anything between.
    pub fn render_views<'a>(
        &mut self,
        worlds: &[&World],
        cameras: &[Camera],
        target: impl Into<Target<'a>>,
    ) -> Result<Drawn> {
        let mut target = target.into();
        make_views(worlds, cameras, target.size, &mut self.views)?;
        target.check(cameras.len())?;
        self.kind.run(Job::Views, cameras.len() * target.pixels_per_view(), |device| match device {
            Device::Cpu(cpu) => cpu.views(worlds, &self.views, target.reborrow()),
            Device::Gpu(gpu) => {
                gpu.launch_views(worlds, &self.views, target.reborrow(), 1).and_then(|last| gpu.finish_views(last))
            }
        })
    }

    /// Casts rays, one hit or miss for each.
    pub fn cast(&mut self, grid: &Grid, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<()> {
        check_room("hits", rays.len(), hits.len())?;
        self.kind.run(Job::Rays, rays.len(), |device| match device {
            Device::Cpu(cpu) => {
                cpu.cast(grid, rays, hits);
                Ok(())
            }
            Device::Gpu(gpu) => gpu.cast(grid, rays, hits),
        })
    }

    /// Scans from each pose: a row of ranges in cells for each, infinite where nothing returns.
    pub fn scan(&mut self, grid: &Grid, lidar: &Lidar, poses: &[Pose], ranges: &mut [f32]) -> Result<()> {
        check_room("ranges", poses.len() * lidar.beams(), ranges.len())?;
        let beams = lidar.aim(poses)?;
        self.kind.run(Job::Scans, ranges.len(), |device| match device {
            Device::Cpu(cpu) => {
                cpu.scan(grid, &beams, &lidar.turns, ranges);
                Ok(())
            }
            Device::Gpu(gpu) => gpu.scan(grid, &beams, &lidar.turns, ranges),
        })
    }

    /// Finds what each viewer sees.
    pub fn sight(&mut self, grid: &Grid, sights: &[Sight], seen: &mut [Seen]) -> Result<()> {
        check_room("results", sights.len(), seen.len())?;
        check_centres(grid, sights.iter().map(|sight| sight.centre))?;
        self.kind.run(Job::Sight, sights.iter().map(|sight| window_cells(sight.radius)).sum(), |device| match device {
            Device::Cpu(cpu) => {
                cpu.sight(grid, sights, seen);
                Ok(())
            }
            Device::Gpu(gpu) => gpu.sight(grid, sights, seen),
        })
    }

    /// Adds what any of the viewers sees to `explored`.
    pub fn sight_union(&mut self, grid: &Grid, sights: &[Sight], explored: &mut Explored) -> Result<()> {
        check_centres(grid, sights.iter().map(|sight| sight.centre))?;
        let mut seen = Vec::new();
        for sights in gpu::runs(sights, 1 << 16, CELLS_AT_A_TIME, |sight| window_cells(sight.radius)) {
            seen.resize_with(sights.len(), Seen::new);
            self.sight(grid, sights, &mut seen)?;
            seen.iter().for_each(|seen| explored.add(seen));
        }
        Ok(())
    }

    /// Works out each blast on the same map. Each list is replaced by the cells reached, parents first.
    pub fn blast(&mut self, grid: &Grid, blasts: &[Blast], impacts: &mut [Vec<Impact>]) -> Result<()> {
        check_room("results", blasts.len(), impacts.len())?;
        check_centres(grid, blasts.iter().map(|blast| blast.centre))?;
        self.kind.run(Job::Blasts, blasts.iter().map(|blast| window_cells(blast.tree.radius())).sum(), |device| {
            match device {
                Device::Cpu(cpu) => {
                    cpu.blast(grid, blasts, impacts);
                    Ok(())
                }
                Device::Gpu(gpu) => gpu.blast(grid, blasts, impacts),
            }
        })
    }

    /// Works out the blasts on the same map and adds them up.
    pub fn blast_field(&mut self, grid: &Grid, blasts: &[Blast]) -> Result<BlastField> {
        check_centres(grid, blasts.iter().map(|blast| blast.centre))?;
        let (mut field, mut impacts) = (BlastField::default(), Vec::new());
        for blasts in gpu::runs(blasts, 1 << 16, CELLS_AT_A_TIME, |blast| window_cells(blast.tree.radius())) {
            impacts.resize_with(blasts.len(), Vec::new);
            self.blast(grid, blasts, &mut impacts)?;
            impacts.iter().for_each(|impacts| field.add(impacts));
        }
        field.find_destroyed(grid);
        Ok(field)
    }
}

fn check_room(what: &str, needed: usize, given: usize) -> Result<()> {
    if needed == given {
        Ok(())
    } else {
        Err(invalid!("the batch gives {needed} {what}, but the slice for them holds {given}"))
    }
}

impl Kind {
    fn run<T>(&mut self, job: Job, work: usize, mut call: impl FnMut(Device<'_>) -> Result<T>) -> Result<T> {
        let (cpu, chooser, gpu) = match self {
            Self::Cpu(cpu) => return call(Device::Cpu(cpu)),
            Self::Gpu(gpu) => return call(Device::Gpu(gpu)),
            Self::Auto { cpu, chooser, gpu } => (cpu, chooser, gpu),
        };
        if chooser.prefers_gpu(job, work)
            && let Some(headless) = gpu.get_or_insert_with(open_hardware)
        {
            let start = Instant::now();
            match call(Device::Gpu(headless)) {
                Err(Error::Gpu(_)) => *gpu = Some(None),
                result => return result.inspect(|_| chooser.note(job, work, true, start.elapsed())),
            }
        }
        let start = Instant::now();
        call(Device::Cpu(cpu)).inspect(|_| chooser.note(job, work, false, start.elapsed()))
    }
}

fn open_hardware() -> Option<Box<Headless>> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    // GL drivers are large to load, and hardware that has nothing newer seldom wins.
    descriptor.backends &= wgpu::Backends::PRIMARY;
    let adapter = gpu::adapters_of(&wgpu::Instance::new(descriptor))
        .into_iter()
        .find(|adapter| !gpu::is_software(&adapter.get_info()))?;
    Headless::on(&adapter).ok().map(Box::new)
}

/// Names what does the work, such as `AVX2, 4 threads` or an adapter, marking a software one.
impl std::fmt::Display for Engine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = match &self.kind {
            Kind::Gpu(gpu) => {
                let info = gpu.info();
                format!("{}, {:?}{}", info.name, info.backend, if gpu::is_software(info) { ", software" } else { "" })
            }
            Kind::Cpu(cpu) | Kind::Auto { cpu, .. } => {
                cpu.workers.as_ref().map_or("scalar reference".to_owned(), |workers| {
                    let level = format!("{:?}", workers.level).to_uppercase();
                    let plural = if workers.count() == 1 { "" } else { "s" };
                    format!("{}, {} thread{plural}", level.split('(').next().unwrap_or_default(), workers.count())
                })
            }
        };
        formatter.pad(&name)
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Engine({self})")
    }
}
