//! Times each job on the CPU and on each adapter, and looks for the batch at which the GPU overtakes.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use fastrand::Rng;
use gridcast::app::scenes::open_pose;
use gridcast::glam::UVec2;
use gridcast::gpu::{self, Headless, Planes};
use gridcast::{Backend, Blast, Camera, Engine, Falloff, Lidar, Pose, Seen, Sight, Target, World, wgpu};
use serde::Serialize;

use crate::args::{BackendArg, BenchArgs, Job, name_of};
use crate::output;

const RADIUS: u32 = 32;
const BEAMS: u32 = 1080;
/// Larger batches are tried until one takes this long, or its output would pass this many words.
const LONGEST_MS: f64 = 150.0;
const MOST_WORDS: usize = 60 << 20;

#[derive(Serialize)]
struct Row {
    job: String,
    backend: &'static str,
    adapter: String,
    software: bool,
    batch: usize,
    unit: String,
    /// The results end up in host memory.
    median_ms: f64,
    /// The results stay on the device: by the clock, and by its timestamp queries.
    no_readback_ms: Option<f64>,
    device_ms: Option<f64>,
    /// The best rate of any batch tried; for a GPU, without readback.
    peak_per_second: f64,
    /// The least batch tried from which the GPU, with readback, beats the CPU.
    overtakes_cpu_at: Option<usize>,
    largest_batch_tried: usize,
}

struct Work<'a> {
    job: Job,
    world: &'a World,
    camera: Camera,
    size: UVec2,
}

struct Times {
    batch: usize,
    whole: f64,
    resident: Option<(f64, Option<f64>)>,
}

/// Runs once to warm up, then for about `budget`, and gives the middle result.
fn median<T: PartialOrd + Copy>(budget: Duration, mut run: impl FnMut() -> Result<T>) -> Result<T> {
    run()?;
    let (start, mut results) = (Instant::now(), Vec::new());
    while results.len() < 3 || (results.len() < 201 && start.elapsed() < budget) {
        results.push(run()?);
    }
    results.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    Ok(results[results.len() / 2])
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

impl Work<'_> {
    /// The batch that is reported, what it counts, and the output words of one item.
    fn shape(&self) -> (usize, String, usize) {
        let (UVec2 { x, y }, side) = (self.size, 2 * RADIUS as usize + 1);
        let pixels = (x * y) as usize;
        match self.job {
            Job::Frame => (1, format!("frame of {x}x{y}"), pixels),
            Job::Views => (1 << ((1 << 20) / pixels).clamp(1, 256).ilog2(), format!("views of {x}x{y}"), pixels),
            Job::Rays => (1024, format!("scans of {BEAMS} rays"), BEAMS as usize),
            Job::Sight => (256, format!("sights of radius {RADIUS}"), side * 4),
            Job::Blast => (1024, format!("blasts of radius {RADIUS}"), side * side),
        }
    }

    fn time(&self, engine: &mut Engine, batch: usize, budget: Duration) -> Result<Times> {
        let (random, world, grid, size) = (&mut Rng::with_seed(1), self.world, self.world.grid(), self.size);
        let poses: Vec<Pose> = (0..batch)
            .map(|_| if self.job == Job::Frame { self.camera.pose } else { open_pose(world, random) })
            .collect();
        let mut cameras = vec![self.camera; batch];
        cameras.iter_mut().zip(&poses).for_each(|(camera, pose)| camera.pose = *pose);
        let sights = poses.iter().map(|pose| Sight::new(pose.cell(), RADIUS)).collect::<Result<Vec<_>, _>>()?;
        let blast = Blast::new([0, 0], RADIUS, 100.0)?.with_falloff(Falloff::LINEAR);
        let (blasts, lidar) =
            (Vec::from_iter(poses.iter().map(|pose| blast.at(pose.cell()))), Lidar::new(BEAMS, 270.0, f64::INFINITY)?);
        let words = batch * self.shape().2;
        let (mut floats, mut seen, mut impacts) =
            (vec![0.0f32; words], vec![Seen::new(); batch], vec![Vec::new(); batch]);
        let whole = median(budget, || {
            let start = Instant::now();
            match self.job {
                Job::Frame | Job::Views => drop(engine.render_views(
                    &[world],
                    &cameras,
                    Target::new(size.x, size.y)?.with_colour(bytemuck::cast_slice_mut(&mut floats)),
                )?),
                Job::Rays => engine.scan(grid, &lidar, &poses, &mut floats)?,
                Job::Sight => engine.sight(grid, &sights, &mut seen)?,
                Job::Blast => engine.blast(grid, &blasts, &mut impacts)?,
            }
            Ok(milliseconds(start.elapsed()))
        })?;
        let Some(gpu) = engine.gpu() else { return Ok(Times { batch, whole, resident: None }) };
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
        let buffer = gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: words as u64 * 4,
            usage,
            mapped_at_creation: false,
        });
        let resident = median(budget, || {
            let output = buffer.slice(..);
            let timing = gpu.time(|recorder, encoder| match self.job {
                Job::Frame | Job::Views => recorder
                    .views(encoder, &[world], &cameras, Planes::new(size.x, size.y)?.with_colour(output))
                    .map(drop),
                Job::Rays => recorder.scans(encoder, grid, &lidar, &poses, output),
                Job::Sight => recorder.sight(encoder, grid, &sights, output),
                Job::Blast => recorder.blasts(encoder, grid, &blasts, output),
            })?;
            Ok((milliseconds(timing.wall), timing.device.map(milliseconds)))
        })?;
        Ok(Times { batch, whole, resident: Some(resident) })
    }

    /// Times ever larger batches; the reported one is always among them.
    fn sweep(&self, engine: &mut Engine) -> Result<Vec<Times>> {
        let (reported, _, words) = self.shape();
        let (mut times, mut batch) = (Vec::<Times>::new(), 1 << (reported.ilog2() % 2));
        while batch <= reported
            || (self.job != Job::Frame
                && batch * words <= MOST_WORDS
                && batch <= 1 << 16
                && times.iter().all(|last| last.whole < LONGEST_MS))
        {
            times.push(self.time(engine, batch, Duration::from_millis(if batch == reported { 500 } else { 30 }))?);
            batch *= 4;
        }
        Ok(times)
    }
}

fn engines(backend: BackendArg) -> Result<Vec<(&'static str, Engine)>> {
    Ok(match backend {
        BackendArg::Cpu => vec![("cpu", backend.engine()?)],
        BackendArg::Gpu => vec![("gpu", backend.engine()?)],
        BackendArg::Reference => vec![("reference", backend.engine()?)],
        BackendArg::Auto => {
            let gpus = gpu::adapters().into_iter().map(|adapter| Ok(("gpu", Headless::on(&adapter)?.into())));
            [Ok(("cpu", Engine::new(Backend::Cpu)?))].into_iter().chain(gpus).collect::<Result<_>>()?
        }
    })
}

/// An instruction set's name with only its letters and digits, in lower case.
fn simple_name(name: &str) -> String {
    name.to_lowercase().replace(|symbol: char| !symbol.is_alphanumeric(), "")
}

fn engines_at_level(wanted: &str) -> Result<Vec<(&'static str, Engine)>> {
    let mut engines = Engine::cpu_at_each_simd_level(rayon::current_num_threads())?;
    // An engine calls itself "AVX2, 8 threads".
    let level =
        |engine: &Engine| engine.to_string().split(',').next().unwrap_or_default().to_lowercase().replace('_', ".");
    let known = Vec::from_iter(engines.iter().map(level)).join(", ");
    engines.retain(|engine| ["all", &simple_name(&level(engine))].contains(&simple_name(wanted).as_str()));
    ensure!(!engines.is_empty(), "--simd: this processor has no `{wanted}`; choose from {known} or all");
    Ok(engines.into_iter().map(|engine| ("cpu", engine)).collect())
}

pub fn run(args: &BenchArgs) -> Result<()> {
    let world = args.common.map.load()?;
    let camera = args.camera.camera(&world, &args.common.map)?;
    world.pick(&camera, args.size.unwrap_or(UVec2::ONE), [0, 0])?;
    let jobs = args.job.as_ref().map_or(Job::value_variants(), std::slice::from_ref);
    let mut engines = args.simd.as_deref().map_or_else(|| engines(args.common.backend), engines_at_level)?;
    let (bar, mut rows) = (output::progress(jobs.len() * engines.len(), "measurements")?, Vec::new());
    for &job in jobs {
        let size = if job == Job::Frame {
            args.size.unwrap_or([1920, 1080].into())
        } else {
            args.size.filter(|_| args.job.is_some()).unwrap_or([64, 64].into())
        };
        let (work, mut on_cpu) = (Work { job, world: &world, camera, size }, Vec::new());
        for (backend, engine) in &mut engines {
            let (times, (batch, unit, _)) = (work.sweep(engine)?, work.shape());
            let reported = times.iter().find(|times| times.batch == batch).unwrap_or(&times[0]);
            let wins =
                times.iter().zip(&on_cpu).rev().take_while(|(gpu, cpu): &(&Times, &Times)| gpu.whole < cpu.whole);
            rows.push(Row {
                job: name_of(&job),
                backend,
                adapter: engine.to_string(),
                software: engine.gpu().is_some_and(|gpu| gpu::is_software(gpu.info())),
                batch,
                unit,
                median_ms: reported.whole,
                no_readback_ms: reported.resident.map(|(wall, _)| wall),
                device_ms: reported.resident.and_then(|(_, device)| device),
                peak_per_second: times
                    .iter()
                    .map(|times| times.batch as f64 * 1e3 / times.resident.map_or(times.whole, |(wall, _)| wall))
                    .fold(0.0, f64::max),
                overtakes_cpu_at: wins.last().filter(|_| *backend != "cpu").map(|(gpu, _)| gpu.batch),
                largest_batch_tried: times[times.len() - 1].batch,
            });
            if *backend == "cpu" {
                on_cpu = times;
            }
            bar.inc(1);
        }
    }
    drop(bar);
    output::to(None, |out| {
        if args.json { Ok(writeln!(out, "{}", serde_json::to_string_pretty(&rows)?)?) } else { print_table(out, &rows) }
    })
}

fn print_table(out: &mut dyn std::io::Write, rows: &[Row]) -> Result<()> {
    let time = |time: Option<f64>| time.map_or("-".to_owned(), |time| format!("{time:.3}"));
    for rows in rows.chunk_by(|a, b| a.job == b.job) {
        writeln!(out, "{}: {} {}", rows[0].job, rows[0].batch, rows[0].unit)?;
        writeln!(out, "  backend    median ms  no readback  device ms  peak a second  overtakes CPU  adapter")?;
        for row in rows {
            let overtakes = match row.overtakes_cpu_at {
                Some(batch) => format!("from {batch}"),
                None if row.backend == "gpu" && rows[0].backend == "cpu" => {
                    format!("not by {}", row.largest_batch_tried)
                }
                None => "-".to_owned(),
            };
            let (resident, device) = (time(row.no_readback_ms), time(row.device_ms));
            writeln!(
                out,
                "  {:<9}{:>11.3}{resident:>13}{device:>11}{:>15.0}{overtakes:>15}  {}",
                row.backend, row.median_ms, row.peak_per_second, row.adapter
            )?;
        }
    }
    if rows.iter().any(|row| row.software) {
        writeln!(out, "A software adapter is the CPU imitating a GPU: its times say nothing about real ones.")?;
    }
    Ok(())
}
