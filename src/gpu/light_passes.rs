//! Records the light passes, in runs short enough for a watchdog.

use gridcast_core::Result;
use gridcast_core::kernel::{Bake, CHUNK_WORDS, Lamp, Wedge, Work, runs};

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
    /// Each of `works` belongs to the world at the same place in `tables`. All worlds share their dispatches, since
    /// every dispatch costs a command buffer, and Metal allows only 4,096 at once.
    pub(super) fn record_light(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        works: &[Work],
        tables: &[Tables],
        pacer: &mut Pacer<'_>,
    ) -> Result<()> {
        let numbered = || (0..).zip(works);
        let sights =
            Vec::from_iter(numbered().flat_map(|(table, work)| work.sights.iter().map(move |lamp| (table, lamp))));
        for lamps in runs(&sights, MOST_WORKGROUPS, STEPS_A_RUN, |(_, lamp)| mask_steps(lamp)) {
            let query = |&(table, lamp): &(u32, &Lamp)| {
                let query =
                    Query { centre: lamp.centre(), radius: lamp.reach, window: lamp.mask, table, ..Query::default() };
                (query, Wedge::default())
            };
            let queries = lamps.iter().map(query).collect();
            let kernels = [Kernel::SweepLight, Kernel::FindMask];
            self.record_sweeps(encoder, Sweeps { kernels, tables, queries, output: None, is_merged: false });
            pacer.count(encoder, lamps.iter().map(|(_, lamp)| mask_steps(lamp)).sum())?;
        }
        let bakes =
            Vec::from_iter(numbered().flat_map(|(table, work)| work.bakes.iter().map(move |bake| (table, bake))));
        for chunks in runs(&bakes, MOST_WORKGROUPS, STEPS_A_RUN, |(_, bake)| bake_steps(bake)) {
            self.record_bakes(encoder, chunks, works, tables);
            pacer.count(encoder, chunks.iter().map(|(_, bake)| bake_steps(bake)).sum())?;
        }
        Ok(())
    }

    fn record_bakes(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        chunks: &[(u32, &Bake)],
        works: &[Work],
        tables: &[Tables],
    ) {
        let mut lamps = Vec::new();
        let with_lamps = |&(table, bake): &(u32, &Bake)| {
            let first_lamp = lamps.len() as u32;
            lamps.extend_from_slice(
                &works[table as usize].lamps[bake.first_lamp as usize..][..bake.lamp_count as usize],
            );
            (table, Bake { first_lamp, ..*bake })
        };
        let (table_numbers, bakes): (Vec<u32>, Vec<Bake>) = chunks.iter().map(with_lamps).unzip();
        let mut inputs = Inputs::default();
        let job = Job {
            tables: inputs.add(tables),
            table_numbers: inputs.add(&table_numbers),
            input: inputs.add(&bakes),
            second_input: inputs.add(&lamps),
            ..Job::default()
        };
        let work = &inputs.upload(&self.context);
        let workgroups = [(CHUNK_WORDS / WORKGROUP) as usize, chunks.len(), 1];
        self.dispatch(
            encoder,
            Dispatch { kernel: Kernel::SumSample, job, work, output: None, first_view: None, workgroups },
        );
    }
}

#[cfg(test)]
#[test]
fn much_light_is_recorded_with_pauses_and_a_little_with_none() {
    use gridcast_core::kernel::make_views;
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
