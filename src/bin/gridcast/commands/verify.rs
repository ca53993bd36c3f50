use anyhow::{Result, bail, ensure};
use gridcast::app::checks;
use gridcast::app::verify::{Verifier, random_worlds};
use gridcast::{Backend, Engine};

use super::gpu_engines;
use crate::args::Common;
use crate::output;

pub fn run(Common { map, backend }: &Common) -> Result<()> {
    let mut worlds = vec![(map.name(), map.load()?)];
    worlds.extend(random_worlds()?);
    let mut engines = if *backend == Backend::Gpu { Vec::new() } else { Engine::cpu_at_each_simd_level(2)? };
    if matches!(backend, Backend::Auto | Backend::Gpu) {
        let gpus = gpu_engines()?;
        let remedy = "install a driver, or check the CPU alone with --backend cpu";
        ensure!(!gpus.is_empty(), "no GPU adapter was found; {remedy}");
        engines.extend(gpus);
    }
    let (mut verifier, bar) = (Verifier::new(engines)?, output::progress(worlds.len(), "worlds")?);
    for (name, world) in worlds {
        pollster::block_on(verifier.check(&name, world, checks::run))?;
        bar.inc(1);
    }
    drop(bar);
    conclude(&verifier)
}

fn conclude(verifier: &Verifier) -> Result<()> {
    let printed = output::to(None, |out| Ok(write!(out, "{verifier}")?));
    ensure!(verifier.faults() == 0, "{} of the kernels differ from the reference", verifier.faults());
    if let Some(cause) = verifier.failure() {
        bail!("a GPU could not be checked to the end: {cause}");
    }
    printed
}

#[test]
fn a_lost_device_fails_the_command_but_is_no_difference() {
    let mut verifier = Verifier::new(vec![Engine::cpu(1).unwrap()]).unwrap();
    let run = async |_, _: &mut Engine, _: &_, _| Err(gridcast::Error::Gpu("the device was lost".to_owned()));
    pollster::block_on(verifier.check("the room", gridcast::World::new(4, 4).unwrap(), run)).unwrap();
    assert!(conclude(&verifier).unwrap_err().to_string().ends_with("the device was lost"));
    assert_eq!(verifier.to_string().matches("UNFINISHED: the device was lost").count(), checks::KERNELS.len());
}

#[test]
fn one_wrong_bit_in_any_kernel_fails_the_command() {
    for wrong in checks::KERNELS.map(Some).into_iter().chain([None]) {
        let mut verifier = Verifier::new(vec![Engine::cpu(1).unwrap()]).unwrap();
        let run = async |kernel, engine: &mut Engine, world: &_, seed| {
            let mut words = checks::run(kernel, engine, world, seed).await?;
            words[0] ^= u32::from(Some(kernel) == wrong && seed == 1);
            Ok(words)
        };
        pollster::block_on(verifier.check("the room", gridcast::World::new(4, 4).unwrap(), run)).unwrap();
        let failure = conclude(&verifier).err().map(|error| error.to_string());
        assert_eq!(failure.as_deref(), wrong.map(|_| "1 of the kernels differ from the reference"));
        assert_eq!(verifier.to_string().matches("DIFFERS on the room: 1 of").count(), usize::from(wrong.is_some()));
    }
}
