//! Chooses the engines to time, and prints the table.

use anyhow::{Result, ensure};
use gridcast::app::bench::{Job, Row, Work};
use gridcast::glam::UVec2;
use gridcast::{Backend, Engine};

use super::gpu_engines;
use crate::args::{BACKENDS, BenchArgs, name_of};
use crate::output;

fn engines(backend: Backend) -> Result<Vec<(&'static str, Engine)>> {
    if let Some(&(name, _)) = BACKENDS.iter().find(|named| named.1 == backend && backend != Backend::Auto) {
        return Ok(vec![(name, Engine::new(backend)?)]);
    }
    let gpus = gpu_engines()?.into_iter().map(|gpu| ("gpu", gpu));
    Ok([("cpu", Engine::new(Backend::Cpu)?)].into_iter().chain(gpus).collect())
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
    let jobs = args.job.as_ref().map_or(&Job::ALL[..], std::slice::from_ref);
    let mut engines = args.simd.as_deref().map_or_else(|| engines(args.common.backend), engines_at_level)?;
    engines.iter_mut().try_for_each(|(_, engine)| engine.set_samples(args.camera.samples.unwrap_or(1)))?;
    let (bar, mut rows) = (output::progress(jobs.len() * engines.len(), "measurements")?, Vec::new());
    for &job in jobs {
        let mut work = Work::new(job, &world, camera, args.size.filter(|_| job.is_one_frame() || args.job.is_some()));
        for (backend, engine) in &mut engines {
            rows.push(pollster::block_on(work.measure(backend, engine))?);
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
        writeln!(out, "{}: {} {}", name_of(&rows[0].job), rows[0].batch, rows[0].unit)?;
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
