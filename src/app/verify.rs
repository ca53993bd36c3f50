//! Holds engines against the reference, world by world.

use std::fmt;

use fastrand::Rng;
use flate2::Crc;
use serde::Serialize;

use super::checks::{self, KERNELS, Kernel};
use super::scenes::{FEATURES, random_world, stir};
use crate::{Backend, Engine, Error, Result, World};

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

/// What one engine has shown.
pub struct Record {
    engine: Engine,
    pub verdicts: [Verdict; KERNELS.len()],
    /// Why its device stopped. That says nothing of its results, and it is asked for no more.
    failure: Option<String>,
}

pub struct Verifier {
    reference: Engine,
    records: Vec<Record>,
    fingerprints: [Crc; KERNELS.len()],
    rounds: u64,
}

impl Verifier {
    pub fn new(engines: Vec<Engine>) -> Result<Self> {
        let records = engines.into_iter().map(|engine| Record { engine, verdicts: Default::default(), failure: None });
        let records = records.collect();
        Ok(Self { reference: Engine::new(Backend::Reference)?, records, fingerprints: Default::default(), rounds: 0 })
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
                for record in self.records.iter_mut().filter(|record| record.failure.is_none()) {
                    let fault = match run(kernel, &mut record.engine, &world, seed).await {
                        Ok(found) => checks::difference(&found, &expected),
                        Err(Error::Gpu(cause)) => {
                            record.failure = Some(cause);
                            continue;
                        }
                        Err(error) => Some(error.to_string()),
                    };
                    let Verdict { compared, first_fault } = &mut record.verdicts[index];
                    *compared += expected.len();
                    *first_fault = first_fault.take().or(fault.map(|fault| format!("DIFFERS on {name}: {fault}")));
                }
            }
            stir(&mut world, &mut Rng::with_seed(seed))?;
        }
        self.rounds += 2;
        Ok(())
    }

    /// One for each engine.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// Why a device stopped, if any has.
    pub fn failure(&self) -> Option<&str> {
        self.records.iter().find_map(|record| record.failure.as_deref())
    }

    /// A checksum of the reference's results for each kernel, by which platforms can be compared.
    pub fn fingerprints(&self) -> [String; KERNELS.len()] {
        self.fingerprints.each_ref().map(|crc| format!("{:08x}", crc.sum()))
    }

    /// The kernels that have differed, counted once for each engine.
    pub fn faults(&self) -> usize {
        self.records.iter().flat_map(|record| &record.verdicts).filter(|verdict| verdict.first_fault.is_some()).count()
    }
}

impl fmt::Display for Verifier {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Record { engine, verdicts, failure } in &self.records {
            writeln!(out, "{engine}")?;
            for (kernel, Verdict { compared, first_fault }) in KERNELS.iter().zip(verdicts) {
                let stopped = failure.as_ref().map(|cause| format!("UNFINISHED: {cause}"));
                let verdict = first_fault.clone().or(stopped).unwrap_or_else(|| format!("ok, {compared} values equal"));
                writeln!(out, "  {:<7} {verdict}", kernel.name())?;
            }
        }
        Ok(())
    }
}
