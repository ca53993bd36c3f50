//! The device behind an engine, and the automatic choice between two.

use std::fmt;

use glam::IVec2;
use gridcast_core::internal::{Beam, Cpu, Device, Threads, View, window_cells};
use gridcast_core::{Blast, Drawn, Error, Grid, Hit, Impact, Ray, Result, Seen, Sight, Target, World};
use web_time::Instant;

use super::chooser::{Chooser, Job};
use crate::gpu::{self, Headless};

pub enum Kind {
    Cpu(Box<Cpu>),
    Gpu(Box<Headless>),
    /// The GPU is `None` until it has been looked for.
    Auto {
        cpu: Box<Cpu>,
        chooser: Chooser,
        gpu: Option<Option<Box<Headless>>>,
    },
}

impl Kind {
    fn run<T>(&mut self, job: Job, work: usize, mut call: impl FnMut(&mut dyn Device) -> Result<T>) -> Result<T> {
        let (cpu, chooser, gpu) = match self {
            Self::Cpu(cpu) => return call(&mut **cpu),
            Self::Gpu(gpu) => return call(&mut **gpu),
            Self::Auto { cpu, chooser, gpu } => (cpu, chooser, gpu),
        };
        if chooser.prefers_gpu(job, work)
            && let Some(headless) = gpu.get_or_insert_with(open_hardware)
        {
            let start = Instant::now();
            match call(&mut **headless) {
                Err(Error::Gpu(_)) => *gpu = Some(None),
                result => return result.inspect(|_| chooser.note(job, work, true, start.elapsed())),
            }
        }
        let start = Instant::now();
        call(&mut **cpu).inspect(|_| chooser.note(job, work, false, start.elapsed()))
    }
}

fn cells_within(radii: impl Iterator<Item = u32>) -> usize {
    radii.map(window_cells).fold(0, usize::saturating_add)
}

impl Device for Kind {
    fn views(&mut self, worlds: &[&World], views: &[View], mut target: Target<'_>) -> Result<Drawn> {
        let pixels = views.len().saturating_mul(target.pixels_per_view());
        self.run(Job::Views, pixels, |device| device.views(worlds, views, target.reborrow()))
    }

    fn cast(&mut self, grid: &Grid, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<()> {
        self.run(Job::Rays, rays.len(), |device| device.cast(grid, rays, hits))
    }

    fn scan(&mut self, grids: &[&Grid], beams: &[Beam], turns: &[IVec2], ranges: &mut [f32]) -> Result<()> {
        self.run(Job::Scans, ranges.len(), |device| device.scan(grids, beams, turns, ranges))
    }

    fn sight(&mut self, grid: &Grid, sights: &[Sight], seen: &mut [Seen]) -> Result<()> {
        let cells = cells_within(sights.iter().map(|sight| sight.radius()));
        self.run(Job::Sight, cells, |device| device.sight(grid, sights, seen))
    }

    fn blast(&mut self, grid: &Grid, blasts: &[Blast], impacts: &mut [Vec<Impact>]) -> Result<()> {
        let cells = cells_within(blasts.iter().map(|blast| blast.tree().radius));
        self.run(Job::Blasts, cells, |device| device.blast(grid, blasts, impacts))
    }

    fn threads(&self) -> Option<&Threads> {
        match self {
            Self::Cpu(cpu) | Self::Auto { cpu, .. } => cpu.threads(),
            Self::Gpu(gpu) => gpu.threads(),
        }
    }
}

fn open_hardware() -> Option<Box<Headless>> {
    // GL drivers are large to load, and hardware that has nothing newer seldom wins.
    let mut adapters = gpu::adapters_on(wgpu::Backends::PRIMARY).into_iter();
    let adapter = adapters.find(|adapter| !gpu::is_software(&adapter.get_info()))?;
    Headless::on(&adapter).ok().map(Box::new)
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gpu(gpu) => {
                let info = gpu.info();
                let mark = if gpu::is_software(info) { ", software" } else { "" };
                formatter.pad(&format!("{}, {:?}{mark}", info.name, info.backend))
            }
            Self::Cpu(cpu) | Self::Auto { cpu, .. } => cpu.fmt(formatter),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use gridcast_core::{Camera, Engine, Frame, Pose};

    use super::*;

    #[test]
    fn auto_moves_to_a_gpu_and_carries_on_without_it_when_it_fails() {
        let world = crate::formats::parse_grid("#####\n#..##\n#...#\n#####").unwrap();
        let camera = Camera::new(Pose::new(1.5, 1.5, 20.0));
        let mut expected = Frame::new(16, 16).unwrap();
        Engine::reference().render(&world, &camera, &mut expected).unwrap();
        // A software adapter stands in for hardware, behind a CPU that has been very slow.
        let mut chooser = Chooser::default();
        chooser.note(Job::Views, 16 * 16, false, Duration::from_secs(3600));
        let gpu = Some(Some(Box::new(Headless::new().unwrap())));
        let mut engine = Engine::on(Kind::Auto { cpu: Box::new(Engine::new().device), chooser, gpu });
        let check_frame = |engine: &mut Engine<Kind>| {
            let mut frame = Frame::new(16, 16).unwrap();
            engine.render(&world, &camera, &mut frame).unwrap();
            assert!(frame == expected);
        };

        check_frame(&mut engine);
        let Kind::Auto { gpu: Some(Some(gpu)), .. } = &mut engine.device else { panic!("the GPU was dropped") };
        assert!(gpu.submit(|recorder, _| Ok(recorder.uploaded_bytes())).unwrap() > 0, "the GPU was never used");
        gpu.device().destroy();
        check_frame(&mut engine);
        assert!(matches!(engine.device, Kind::Auto { gpu: Some(None), .. }));
        check_frame(&mut engine);
    }
}
