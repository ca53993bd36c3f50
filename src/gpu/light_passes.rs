//! Records the light passes, in runs short enough for a watchdog.

use gridcast_core::Result;
use gridcast_core::kernel::{Bake, CHUNK_WORDS, Lamp, Wedge, Work, runs};

use super::context::MOST_WORKGROUPS;
use super::recorder::{Dispatch, Inputs, Recorder};
use super::shaders::{Job, Kernel, Query, Tables, WORKGROUP};
use super::sweeps::Sweeps;

/// Steps of sweeps and lamps summed at a sample: a fraction of a second on a small GPU.
const STEPS_A_RUN: usize = 1 << 27;
/// Summing one lamp at one sample takes about as long as this many steps.
const STEPS_A_SAMPLE: usize = 8;

/// About how many cells its sweep reads on open ground.
fn mask_steps((_, lamp): &(u32, &Lamp)) -> usize {
    15 * (lamp.reach as usize + 1).pow(2)
}

fn bake_steps((.., lamps): &Chunk<'_>) -> usize {
    (1 + lamps.len()) * CHUNK_WORDS as usize * STEPS_A_SAMPLE
}

/// A chunk to sum: the number of its world's tables, its job and its lamps.
type Chunk<'a> = (u32, &'a Bake, &'a [Lamp]);

/// Counts the work in an encoder, over all the worlds of a call.
pub struct Pacer<'a> {
    /// Since the last pause.
    pub steps: usize,
    /// The lamps whose shadows have been found anew.
    pub recomputed: usize,
    pub pause: &'a mut dyn FnMut(&mut wgpu::CommandEncoder) -> Result<()>,
}

impl Pacer<'_> {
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
        pacer.recomputed += sights.len();
        for lamps in runs(&sights, MOST_WORKGROUPS, STEPS_A_RUN, mask_steps) {
            let query = |&(table, lamp): &(u32, &Lamp)| {
                let query =
                    Query { centre: lamp.centre(), radius: lamp.reach, window: lamp.mask, table, ..Query::default() };
                (query, Wedge::default())
            };
            let queries = lamps.iter().map(query).collect();
            let kernels = [Kernel::SweepLight, Kernel::FindMask];
            self.record_sweeps(encoder, Sweeps { kernels, tables, queries, output: None, is_merged: false });
            pacer.count(encoder, lamps.iter().map(mask_steps).sum())?;
        }
        let chunks =
            numbered().flat_map(|(table, work)| work.bakes.iter().map(move |bake| (table, bake, work.lamps_of(bake))));
        for chunks in runs(&Vec::from_iter(chunks), MOST_WORKGROUPS, STEPS_A_RUN, bake_steps) {
            self.record_bakes(encoder, chunks, tables);
            pacer.count(encoder, chunks.iter().map(bake_steps).sum())?;
        }
        Ok(())
    }

    fn record_bakes(&mut self, encoder: &mut wgpu::CommandEncoder, chunks: &[Chunk<'_>], tables: &[Tables]) {
        let mut lamps = Vec::new();
        let with_lamps = |&(table, bake, own): &Chunk<'_>| {
            let first_lamp = lamps.len() as u32;
            lamps.extend_from_slice(own);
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
        let kernel = Kernel::SumSample;
        self.dispatch(encoder, Dispatch { kernel, job, work, output: None, first_view: None, workgroups });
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
