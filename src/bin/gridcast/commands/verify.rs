use anyhow::{Result, ensure};
use fastrand::Rng;
use gridcast::gpu::{self, Headless};
use gridcast::{Backend, Engine, World};

use crate::args::{BackendArg, VerifyArgs};
use crate::checks::{self, KERNELS};
use crate::output;
use crate::scenes::{FEATURES, random_world, stir};

pub fn run(VerifyArgs { common }: &VerifyArgs) -> Result<()> {
    let mut worlds: Vec<(String, World)> = vec![(common.map.name(), common.map.load()?)];
    let mixtures = (0..4).map(|seed| {
        FEATURES.into_iter().filter(|&feature| seed == 0 || Rng::with_seed(seed * 8 + feature as u64).bool()).collect()
    });
    for (features, seed) in [vec![]].into_iter().chain(FEATURES.map(|feature| vec![feature])).chain(mixtures).zip(1..) {
        worlds.push((format!("a random world with {features:?}"), random_world(seed, &features)?));
    }
    let mut engines = Vec::new();
    if common.backend != BackendArg::Gpu {
        engines = Engine::cpu_at_each_simd_level(2)?;
    }
    if matches!(common.backend, BackendArg::Auto | BackendArg::Gpu) {
        let adapters = gpu::adapters();
        ensure!(
            !adapters.is_empty(),
            "no GPU adapter was found; install a driver, or check the CPU alone with --backend cpu"
        );
        engines.extend(
            adapters.iter().map(|adapter| Headless::on(adapter).map(Engine::from)).collect::<Result<Vec<_>, _>>()?,
        );
    }

    let (mut reference, bar) = (Engine::new(Backend::Reference)?, output::progress(worlds.len(), "worlds")?);
    let mut reports = vec![[const { (0, None) }; KERNELS.len()]; engines.len()];
    for ((name, mut world), seed) in worlds.into_iter().zip(0..) {
        // The second round follows edits, which each backend must catch up with.
        for seed in [2 * seed, 2 * seed + 1] {
            for (index, kernel) in KERNELS.into_iter().enumerate() {
                let expected = checks::run(kernel, &mut reference, &world, seed)?;
                for (engine, report) in engines.iter_mut().zip(&mut reports) {
                    let fault = checks::run(kernel, engine, &world, seed)
                        .map_or_else(|error| Some(error.to_string()), |found| checks::difference(&found, &expected));
                    let (count, first_fault) = &mut report[index];
                    *count += expected.len();
                    *first_fault = first_fault.take().or(fault.map(|fault| format!("DIFFERS on {name}: {fault}")));
                }
            }
            stir(&mut world, &mut Rng::with_seed(seed))?;
        }
        bar.inc(1);
    }
    drop(bar);
    let printed = output::to(None, |out| {
        for (engine, report) in engines.iter().zip(&reports) {
            writeln!(out, "{engine}")?;
            for (kernel, (count, fault)) in KERNELS.iter().zip(report) {
                let verdict = fault.clone().unwrap_or_else(|| format!("ok, {count} values equal"));
                writeln!(out, "  {:<7} {verdict}", format!("{kernel:?}").to_lowercase())?;
            }
        }
        Ok(())
    });
    let faults = reports.iter().flatten().filter(|(_, fault)| fault.is_some()).count();
    ensure!(faults == 0, "{faults} of the kernels differ from the reference");
    printed
}
