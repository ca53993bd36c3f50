//! The device that is the CPU or a GPU, whichever has been faster.

use std::fmt;

use gridcast_core::kernel::{self, AnyDevice, Device, Job, Threads, window_cells};
use gridcast_core::{Engine, Error, Result};
use web_time::Instant;

use super::chooser::{Chooser, Kind};
use crate::gpu::{self, Headless};

pub struct Auto {
    cpu: AnyDevice,
    chooser: Chooser,
    /// `None` until it has been looked for.
    gpu: Option<Option<Headless>>,
}

impl Auto {
    /// Lets an engine on the CPU move to a GPU.
    pub fn starting_on(cpu: Engine) -> Engine {
        kernel::engine_on(Box::new(Self { cpu: kernel::into_device(cpu), chooser: Chooser::default(), gpu: None }))
    }
}

impl Device for Auto {
    fn run(&mut self, job: &mut Job<'_>) -> Result<()> {
        let (kind, work) = measure(job);
        if self.chooser.prefers_gpu(kind, work)
            && let Some(headless) = self.gpu.get_or_insert_with(open_hardware)
        {
            let start = Instant::now();
            match headless.run(job) {
                Err(Error::Gpu(_)) => self.gpu = Some(None),
                result => return result.map(|()| self.chooser.note(kind, work, true, start.elapsed())),
            }
        }
        let start = Instant::now();
        self.cpu.run(job).map(|()| self.chooser.note(kind, work, false, start.elapsed()))
    }

    fn threads(&self) -> Option<&Threads> {
        self.cpu.threads()
    }
}

/// A job's kind, and its pixels, rays or cells.
fn measure(job: &Job<'_>) -> (Kind, usize) {
    let cells = |radii: &mut dyn Iterator<Item = u32>| radii.map(window_cells).fold(0, usize::saturating_add);
    match job {
        Job::Views(_, views, target, _) => (Kind::Views, views.len().saturating_mul(target.pixels_per_view())),
        Job::Rays(_, rays, _) => (Kind::Rays, rays.len()),
        Job::Scans(.., ranges) => (Kind::Scans, ranges.len()),
        Job::Sight(_, sights, _) => (Kind::Sight, cells(&mut sights.iter().map(|sight| sight.radius()))),
        Job::Blasts(_, blasts, _) => (Kind::Blasts, cells(&mut blasts.iter().map(|blast| blast.tree().radius))),
    }
}

fn open_hardware() -> Option<Headless> {
    // GL drivers are large to load, and hardware that has nothing newer seldom wins.
    let mut adapters = gpu::adapters_on(wgpu::Backends::PRIMARY).into_iter();
    let adapter = adapters.find(|adapter| !gpu::is_software(&adapter.get_info()))?;
    Headless::on(&adapter).ok()
}

impl fmt::Display for Auto {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cpu.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use gridcast_core::{Camera, Frame, Pose};

    use super::*;

    #[test]
    fn auto_moves_to_a_gpu_and_carries_on_without_it_when_it_fails() {
        let world = crate::formats::parse_grid("#####\n#..##\n#...#\n#####").unwrap();
        let camera = Camera::new(Pose::new(1.5, 1.5, 20.0));
        let mut expected = Frame::new(16, 16).unwrap();
        Engine::reference().render(&world, &camera, &mut expected).unwrap();
        // A software adapter stands in for hardware, behind a CPU that has been very slow.
        let mut chooser = Chooser::default();
        chooser.note(Kind::Views, 16 * 16, false, Duration::from_secs(3600));
        let gpu = Some(Some(Headless::new().unwrap()));
        let mut engine = kernel::engine_on(Box::new(Auto { cpu: kernel::into_device(Engine::new()), chooser, gpu }));
        let check_frame = |engine: &mut Engine| {
            let mut frame = Frame::new(16, 16).unwrap();
            engine.render(&world, &camera, &mut frame).unwrap();
            assert!(frame == expected);
        };

        check_frame(&mut engine);
        let Some(Auto { gpu: Some(Some(gpu)), .. }) = kernel::device_of(&mut engine) else {
            panic!("the GPU was dropped")
        };
        assert!(gpu.submit(|recorder, _| Ok(recorder.uploaded_bytes())).unwrap() > 0, "the GPU was never used");
        gpu.device().destroy();
        check_frame(&mut engine);
        assert!(matches!(kernel::device_of(&mut engine), Some(Auto { gpu: Some(None), .. })));
        check_frame(&mut engine);
    }
}
