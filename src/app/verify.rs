//! Holds engines against the reference, world by world.

use std::fmt;

use fastrand::Rng;
use flate2::Crc;
use serde::Serialize;

use super::checks::{self, KERNELS, Kernel};
use super::scenes::{FEATURES, random_world, stir};
use crate::{Backend, Engine, Result, World};

/// Named worlds with no feature, with each alone, and with mixtures.
pub fn random_worlds() -> Result<Vec<(String, World)>> {
    let mixtures = (0..4).map(|seed| {
        FEATURES.into_iter().filter(|&feature| seed == 0 || Rng::with_seed(seed * 16 + feature as u64).bool()).collect()
    });
    let lists = [vec![]].into_iter().chain(FEATURES.map(|feature| vec![feature])).chain(mixtures);
    let world = |(features, seed): (Vec<_>, u64)| {
        Ok((format!("a random world with {features:?}"), random_world(seed, &features)?))
    };
    lists.zip(1..).map(world).collect()
}

/// What one kernel has shown on one engine.
#[derive(Clone, Default, Serialize)]
pub struct Verdict {
    compared: usize,
    first_fault: Option<String>,
}

pub struct Verifier {
    reference: Engine,
    engines: Vec<(Engine, [Verdict; KERNELS.len()])>,
    fingerprints: [Crc; KERNELS.len()],
    rounds: u64,
}

impl Verifier {
    pub fn new(engines: Vec<Engine>) -> Result<Self> {
        let engines = engines.into_iter().map(|engine| (engine, Default::default())).collect();
        Ok(Self { reference: Engine::new(Backend::Reference)?, engines, fingerprints: Default::default(), rounds: 0 })
    }

    /// `run` is [`checks::run`], unless a test wants the engines to be wrong.
    pub async fn check(
        &mut self,
        name: &str,
        mut world: World,
        run: impl AsyncFn(Kernel, &mut Engine, &World, u64) -> Result<Vec<u32>>,
    ) -> Result<()> {
        // The second round follows edits, which each backend must catch up with.
        for seed in [self.rounds, self.rounds + 1] {
            for (index, kernel) in KERNELS.into_iter().enumerate() {
                let expected = checks::run(kernel, &mut self.reference, &world, seed).await?;
                self.fingerprints[index].update(bytemuck::cast_slice(&expected));
                for (engine, verdicts) in &mut self.engines {
                    let fault = run(kernel, engine, &world, seed)
                        .await
                        .map_or_else(|error| Some(error.to_string()), |found| checks::difference(&found, &expected));
                    let Verdict { compared, first_fault } = &mut verdicts[index];
                    *compared += expected.len();
                    *first_fault = first_fault.take().or(fault.map(|fault| format!("DIFFERS on {name}: {fault}")));
                }
            }
            stir(&mut world, &mut Rng::with_seed(seed))?;
        }
        self.rounds += 2;
        Ok(())
    }

    /// Each engine's verdict on each kernel.
    pub fn verdicts(&self) -> impl Iterator<Item = &[Verdict; KERNELS.len()]> {
        self.engines.iter().map(|(_, verdicts)| verdicts)
    }

    /// A checksum of the reference's results for each kernel, by which platforms can be compared.
    pub fn fingerprints(&self) -> [String; KERNELS.len()] {
        self.fingerprints.each_ref().map(|crc| format!("{:08x}", crc.sum()))
    }

    /// The kernels that have differed, counted once for each engine.
    pub fn faults(&self) -> usize {
        self.engines.iter().flat_map(|(_, verdicts)| verdicts).filter(|verdict| verdict.first_fault.is_some()).count()
    }
}

impl fmt::Display for Verifier {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (engine, verdicts) in &self.engines {
            writeln!(out, "{engine}")?;
            for (kernel, Verdict { compared, first_fault }) in KERNELS.iter().zip(verdicts) {
                let verdict = first_fault.clone().unwrap_or_else(|| format!("ok, {compared} values equal"));
                writeln!(out, "  {:<7} {verdict}", kernel.name())?;
            }
        }
        Ok(())
    }
}
