//! Records the light passes, in runs short enough for a watchdog.

use gridcast_core::Result;
use gridcast_core::internal::{Bake, CHUNK_WORDS, Lamp, Wedge, Work, runs};

use super::context::MOST_WORKGROUPS;
use super::recorder::{Dispatch, Inputs, Recorder};
use super::shaders::{Job, Kernel, Query, Tables, WORKGROUP};
use super::sweeps::{Sweeps, sweep_steps};

/// Steps of sweeps and lamps summed at a sample: a fraction of a second on a small GPU.
const STEPS_A_RUN: usize = 1 << 27;
/// Summing one lamp at one sample takes about as long as this many steps.
const STEPS_A_SAMPLE: usize = 8;

fn mask_steps(lamp: &Lamp) -> usize {
    sweep_steps(lamp.reach)
}

fn bake_steps(bake: &Bake) -> usize {
    (1 + bake.lamp_count as usize) * CHUNK_WORDS as usize * STEPS_A_SAMPLE
}

/// Counts the work in an encoder, over all the worlds of a call.
pub struct Pacer<'a> {
    steps: usize,
    pause: &'a mut dyn FnMut(&mut wgpu::CommandEncoder) -> Result<()>,
}

impl<'a> Pacer<'a> {
    pub fn new(pause: &'a mut dyn FnMut(&mut wgpu::CommandEncoder) -> Result<()>) -> Self {
        Self { steps: 0, pause }
    }

    fn count(&mut self, encoder: &mut wgpu::CommandEncoder, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps < STEPS_A_RUN / 2 {
            return Ok(());
        }
        self.steps = 0;
        (self.pause)(encoder)
    }
}

impl Recorder {
    pub(super) fn record_light(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        work: &Work,
        tables: &Tables,
        pacer: &mut Pacer<'_>,
    ) -> Result<()> {
        if work.bakes.is_empty() {
            return Ok(());
        }
        for lamps in runs(&work.sights, MOST_WORKGROUPS, STEPS_A_RUN, mask_steps) {
            let query = |lamp: &Lamp| Query {
                centre: lamp.centre(),
                radius: lamp.reach,
                window: lamp.mask,
                ..Query::default()
            };
            let queries = lamps.iter().map(|lamp| (query(lamp), Wedge::default())).collect();
            let kernels = [Kernel::SweepLight, Kernel::FindMask];
            self.record_sweeps(encoder, Sweeps { kernels, tables: *tables, queries, output: None, is_merged: false });
            pacer.count(encoder, lamps.iter().map(mask_steps).sum())?;
        }
        let mut inputs = Inputs::default();
        let mut job = Job {
            tables: inputs.add(&[*tables]),
            input: inputs.add(&work.bakes),
            second_input: inputs.add(&work.lamps),
            ..Job::default()
        };
        let buffer = &inputs.upload(&self.context);
        for chunks in runs(&work.bakes, MOST_WORKGROUPS, STEPS_A_RUN, bake_steps) {
            let workgroups = [(CHUNK_WORDS / WORKGROUP) as usize, chunks.len(), 1];
            let kernel = Kernel::SumSample;
            self.dispatch(encoder, Dispatch { kernel, job, work: buffer, output: None, first_view: None, workgroups });
            job.first += chunks.len() as u32;
            pacer.count(encoder, chunks.iter().map(bake_steps).sum())?;
        }
        Ok(())
    }
}

#[cfg(test)]
#[test]
fn much_light_is_recorded_with_pauses_and_a_little_with_none() {
    use gridcast_core::internal::make_views;
    use gridcast_core::{Camera, Light, Pose, World};

    let gpu = crate::gpu::Headless::new().unwrap();
    let pauses = [1.0, 32.0].map(|radius| {
        let mut world = World::new(8, 8).unwrap();
        (0..300).for_each(|_| _ = world.add_light(Light::new([4.5, 4.5], radius)).unwrap());
        let mut views = Vec::new();
        make_views(&[&world], &[Camera::new(Pose::new(0.5, 4.5, 0.0))], [4, 4].into(), &mut views).unwrap();
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let mut pauses = 0;
        let pause = &mut |_: &mut _| {
            pauses += 1;
            Ok(())
        };
        let planes = crate::gpu::Planes::new(4, 4).unwrap();
        Recorder::new(gpu.device(), gpu.queue())
            .unwrap()
            .record_views(&mut encoder, &[&world], &views, planes, pause)
            .unwrap();
        pauses
    });
    assert_eq!(pauses, [0, 2]);
}
