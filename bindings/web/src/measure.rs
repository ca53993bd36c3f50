//! `verify` and `bench`, which the page runs in a worker. Each takes a world as bytes.

use gridcast::app::bench::{Job, Work};
use gridcast::app::checks::{self, KERNELS};
use gridcast::app::verify::{Verdict, Verifier, random_worlds};
use gridcast::gpu::Headless;
use gridcast::{Camera, Engine, Error, formats};
use js_sys::Function;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::values::{Result, thrown, to_js};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export type Progress = (share: number) => void;
export interface Verdict { compared: number; first_fault: string | null }
export interface Checked { kernel: string; fingerprint: string; verdicts: Verdict[] }
export interface Timed {
  job: string; backend: 'cpu' | 'gpu'; batch: number; unit: string; median_ms: number;
  no_readback_ms: number | null; device_ms: number | null; peak_per_second: number;
  overtakes_cpu_at: number | null; largest_batch_tried: number;
}";

#[derive(Serialize)]
struct Checked<'a> {
    kernel: String,
    fingerprint: String,
    /// The CPU's, then the GPU's.
    verdicts: Vec<&'a Verdict>,
}

async fn engines(with_gpu: bool) -> Result<Vec<Engine>> {
    let mut engines = vec![Engine::cpu(1)?];
    if with_gpu {
        engines.push(Headless::new_async().await?.into());
    }
    Ok(engines)
}

fn report(progress: &Function, done: usize, all: usize) -> Result {
    let share = done as f64 / all as f64;
    progress.call1(&JsValue::NULL, &share.into()).map(drop).map_err(|_| thrown("progress could not be reported"))
}

#[wasm_bindgen(unchecked_return_type = "Checked[]")]
pub async fn verify(
    world: Vec<u8>,
    with_gpu: bool,
    #[wasm_bindgen(unchecked_param_type = "Progress")] progress: Function,
) -> Result<JsValue> {
    let mut worlds = vec![("this map".to_owned(), formats::from_bytes(&world)?)];
    worlds.extend(random_worlds()?);
    let count = worlds.len();
    let mut verifier = Verifier::new(engines(with_gpu).await?)?;
    for ((name, world), done) in worlds.into_iter().zip(1..) {
        verifier.check(&name, world, checks::run).await?;
        if let Some(cause) = verifier.failure() {
            return Err(thrown(cause));
        }
        report(&progress, done, count)?;
    }
    let checked = verifier.fingerprints().into_iter().enumerate().map(|(index, fingerprint)| Checked {
        kernel: KERNELS[index].name(),
        fingerprint,
        verdicts: verifier.records().iter().map(|record| &record.verdicts[index]).collect(),
    });
    to_js(&Vec::from_iter(checked))
}

#[wasm_bindgen(unchecked_return_type = "Timed[]")]
pub async fn bench(
    world: Vec<u8>,
    with_gpu: bool,
    frame_width: u32,
    frame_height: u32,
    #[wasm_bindgen(unchecked_param_type = "Progress")] progress: Function,
) -> Result<JsValue> {
    let world = formats::from_bytes(&world)?;
    let camera = Camera::new(world.start().unwrap_or_default());
    let mut engines = engines(with_gpu).await?;
    let count = Job::ALL.len() * engines.len();
    let mut rows = Vec::new();
    for job in Job::ALL {
        let mut work = Work::new(job, &world, camera, job.is_one_frame().then_some([frame_width, frame_height].into()));
        for (backend, engine) in ["cpu", "gpu"].into_iter().zip(&mut engines) {
            rows.push(work.measure(backend, engine).await.map_err(|error| match error {
                Error::Gpu(cause) => thrown(cause),
                other => thrown(other),
            })?);
            report(&progress, rows.len(), count)?;
        }
    }
    to_js(&rows)
}
