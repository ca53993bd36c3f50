//! Times a job on the CPU and on adapters, and looks for the batch at which a GPU overtakes.

use std::borrow::Cow;
use std::time::Duration;

use fastrand::Rng;
use glam::UVec2;
use serde::Serialize;
use web_time::Instant;

use super::present::output_buffer;
use super::scenes::{first_sun, open_pose};
use crate::gpu::{self, Planes};
use crate::{Blast, Camera, Engine, Falloff, Lidar, Pose, Result, Seen, Sight, Target, World};

const IN_BROWSER: bool = cfg!(target_arch = "wasm32");
const RADIUS: u32 = 32;
/// Degrees a frame.
const SUN_STEP: f64 = 0.1;
const BEAMS: u32 = 1080;
/// Larger batches are tried until one takes this long, or its output would pass this many words.
const LONGEST_MS: f64 = 150.0;
const MOST_WORDS: usize = if IN_BROWSER { 8 << 20 } else { 60 << 20 };
/// A browser's clock may tick only once a millisecond, so there short runs are timed several at a time.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(if IN_BROWSER { 10 } else { 0 });

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Job {
    Frame,
    /// A frame with the sun moving.
    Light,
    Views,
    Rays,
    Sight,
    Blast,
}

impl Job {
    pub const ALL: [Self; 6] = [Self::Frame, Self::Light, Self::Views, Self::Rays, Self::Sight, Self::Blast];

    pub fn is_one_frame(self) -> bool {
        matches!(self, Self::Frame | Self::Light)
    }

    /// What changes in the world before each run.
    fn prepare(self, world: &mut Cow<'_, World>) -> Result<()> {
        if self != Self::Light {
            return Ok(());
        }
        world.to_mut().edit_atmosphere(|air| air.sun.get_or_insert(first_sun()).yaw += SUN_STEP)
    }
}

#[derive(Serialize)]
pub struct Row {
    pub job: Job,
    pub backend: &'static str,
    pub adapter: String,
    pub software: bool,
    pub batch: usize,
    pub unit: String,
    /// The results end up in host memory.
    pub median_ms: f64,
    /// The results stay on the device: by the clock, and by its timestamp queries.
    pub no_readback_ms: Option<f64>,
    pub device_ms: Option<f64>,
    /// The best rate of any batch tried; for a GPU, without readback.
    pub peak_per_second: f64,
    /// The least batch tried from which the GPU, with readback, beats the CPU.
    pub overtakes_cpu_at: Option<usize>,
    pub largest_batch_tried: usize,
}

pub struct Work<'a> {
    job: Job,
    world: &'a World,
    camera: Camera,
    size: UVec2,
    /// What the GPUs are held against.
    on_cpu: Vec<Times>,
}

struct Times {
    batch: usize,
    whole: f64,
    resident: Option<(f64, Option<f64>)>,
}

/// Runs once to warm up, then for about `budget`. Gives the middle time in milliseconds, and with it the
/// device's own, if `run` tells one.
async fn median(
    budget: Duration,
    mut run: impl AsyncFnMut() -> Result<Option<Duration>>,
) -> Result<(f64, Option<f64>)> {
    run().await?;
    let start = Instant::now();
    let mut samples = Vec::new();
    while samples.len() < 3 || (samples.len() < 201 && start.elapsed() < budget) {
        let sample = Instant::now();
        let mut device = run().await?;
        let mut runs = 1;
        while sample.elapsed() < SHORTEST_SAMPLE {
            device = device.zip(run().await?).map(|(sum, time)| sum + time);
            runs += 1;
        }
        samples.push((sample.elapsed() / runs, device.map(|sum| sum / runs)));
    }
    samples.sort();
    let (wall, device) = samples[samples.len() / 2];
    Ok((milliseconds(wall), device.map(milliseconds)))
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

impl<'a> Work<'a> {
    /// `size` is that of a frame or a view, if not the usual one.
    pub fn new(job: Job, world: &'a World, camera: Camera, size: Option<UVec2>) -> Self {
        let usual = if job.is_one_frame() { [1920, 1080] } else { [64, 64] };
        Self { job, world, camera, size: size.unwrap_or(usual.into()), on_cpu: Vec::new() }
    }

    /// Measure the backend "cpu" first, so that the others can be held against it.
    pub async fn measure(&mut self, backend: &'static str, engine: &mut Engine) -> Result<Row> {
        let times = self.sweep(engine).await?;
        let (batch, unit, _) = self.shape();
        let reported = times.iter().find(|times| times.batch == batch).unwrap_or(&times[0]);
        let wins = times.iter().zip(&self.on_cpu).rev().take_while(|(gpu, cpu)| gpu.whole < cpu.whole);
        let rate = |times: &Times| times.batch as f64 * 1e3 / times.resident.map_or(times.whole, |(wall, _)| wall);
        let row = Row {
            job: self.job,
            backend,
            adapter: engine.to_string(),
            software: engine.gpu().is_some_and(|gpu| gpu::is_software(gpu.info())),
            batch,
            unit,
            median_ms: reported.whole,
            no_readback_ms: reported.resident.map(|(wall, _)| wall),
            device_ms: reported.resident.and_then(|(_, device)| device),
            peak_per_second: times.iter().map(rate).fold(0.0, f64::max),
            overtakes_cpu_at: wins.last().filter(|_| backend != "cpu").map(|(gpu, _)| gpu.batch),
            largest_batch_tried: times[times.len() - 1].batch,
        };
        if backend == "cpu" {
            self.on_cpu = times;
        }
        Ok(row)
    }

    /// The batch that is reported, what it counts, and the output words of one item.
    fn shape(&self) -> (usize, String, usize) {
        let (UVec2 { x, y }, side) = (self.size, 2 * RADIUS as usize + 1);
        let pixels = (x * y) as usize;
        match self.job {
            Job::Frame => (1, format!("frame of {x}x{y}"), pixels),
            Job::Light => (1, format!("frame of {x}x{y} in a moving sun"), pixels),
            Job::Views => (1 << ((1 << 20) / pixels).clamp(1, 256).ilog2(), format!("views of {x}x{y}"), pixels),
            Job::Rays => (1024, format!("scans of {BEAMS} rays"), BEAMS as usize),
            Job::Sight => (256, format!("sights of radius {RADIUS}"), side * 4),
            Job::Blast => (1024, format!("blasts of radius {RADIUS}"), side * side),
        }
    }

    async fn time(&self, engine: &mut Engine, batch: usize, budget: Duration) -> Result<Times> {
        let (random, world, grid, size) = (&mut Rng::with_seed(1), self.world, self.world.grid(), self.size);
        let pose = |_| if self.job.is_one_frame() { self.camera.pose } else { open_pose(world, random) };
        let poses: Vec<Pose> = (0..batch).map(pose).collect();
        let mut cameras = vec![self.camera; batch];
        cameras.iter_mut().zip(&poses).for_each(|(camera, pose)| camera.pose = *pose);
        let sights = poses.iter().map(|pose| Sight::new(pose.cell(), RADIUS)).collect::<Result<Vec<_>, _>>()?;
        let blast = Blast::new([0, 0], RADIUS, 100.0)?.with_falloff(Falloff::LINEAR);
        let blasts: Vec<Blast> = poses.iter().map(|pose| blast.at(pose.cell())).collect();
        let lidar = Lidar::new(BEAMS, 270.0, f64::INFINITY)?;
        let words = batch * self.shape().2;
        let (mut floats, mut seen, mut impacts) =
            (vec![0.0f32; words], vec![Seen::new(); batch], vec![Vec::new(); batch]);
        let mut world = Cow::Borrowed(world);
        let read_back = async || {
            self.job.prepare(&mut world)?;
            match self.job {
                Job::Frame | Job::Light | Job::Views => {
                    let target = Target::new(size.x, size.y)?.with_colour(bytemuck::cast_slice_mut(&mut floats));
                    engine.render_views_async(&[&world], &cameras, target).await?;
                }
                Job::Rays => engine.scan_async(grid, &lidar, &poses, &mut floats).await?,
                Job::Sight => engine.sight_async(grid, &sights, &mut seen).await?,
                Job::Blast => engine.blast_async(grid, &blasts, &mut impacts).await?,
            }
            Ok(None)
        };
        let (whole, _) = median(budget, read_back).await?;
        let samples = engine.samples();
        let Some(gpu) = engine.gpu() else { return Ok(Times { batch, whole, resident: None }) };
        let buffer = output_buffer(gpu, words as u64 * 4 * u64::from(samples * samples));
        let leave_on_device = async || {
            self.job.prepare(&mut world)?;
            let output = buffer.slice(..);
            let timing = gpu.time_async(|recorder, encoder| match self.job {
                Job::Frame | Job::Light | Job::Views => recorder.views(
                    encoder,
                    &[&world],
                    &cameras,
                    Planes::new(size.x * samples, size.y * samples)?.with_colour(output),
                ),
                Job::Rays => recorder.scans(encoder, grid, &lidar, &poses, output),
                Job::Sight => recorder.sight(encoder, grid, &sights, output),
                Job::Blast => recorder.blasts(encoder, grid, &blasts, output),
            });
            Ok(timing.await?.device)
        };
        let resident = median(budget, leave_on_device).await?;
        Ok(Times { batch, whole, resident: Some(resident) })
    }

    /// Times ever larger batches; the reported one is always among them.
    async fn sweep(&self, engine: &mut Engine) -> Result<Vec<Times>> {
        let (reported, _, words) = self.shape();
        let (mut times, mut batch) = (Vec::<Times>::new(), 1 << (reported.ilog2() % 2));
        let may_try = |batch: usize| !self.job.is_one_frame() && batch * words <= MOST_WORDS && batch <= 1 << 16;
        while batch <= reported || (may_try(batch) && times.iter().all(|last| last.whole < LONGEST_MS)) {
            let budget = Duration::from_millis(if batch == reported { 500 } else { 30 });
            times.push(self.time(engine, batch, budget).await?);
            batch *= 4;
        }
        Ok(times)
    }
}
