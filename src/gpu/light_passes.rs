//! Records the light that a run of columns needs, between the column pass and the pixel pass.
//!
//! The device finds out which patches are in view, keeps them in a hash table, and sizes its own dispatches to fill them.
//! The host only makes sure that one run's patches fit.

use gridcast_core::kernel::TALL_BUILD;

use super::light_store::ORDERS_WORDS;
use super::recorder::{Dispatch, Recorder};
use super::shaders::{EMPTYING_WORKGROUPS, FIRST_SLICE, Job, Kernel, LAMPS_A_ROUND, PATCHES_A_SLICE};

/// What is known of the light of one run.
#[derive(Clone, Copy)]
pub struct Demand {
    /// More than its views are likely to show.
    pub patches: usize,
    /// The most that one patch can have listed.
    pub lamps: u32,
    pub build: u32,
}

impl Recorder {
    /// Empties the store if it is new, and returns a job that knows it.
    pub(super) fn open_light(&mut self, encoder: &mut wgpu::CommandEncoder) -> Job {
        let source = self.light.source();
        let light_store = self.scene.address(&source);
        if self.scene.take_is_blank(&source) {
            let bytes = u64::from(self.light.table_words()) * 4;
            encoder.clear_buffer(&self.scene.buffer, u64::from(light_store) * 4, Some(bytes));
        }
        Job { light_store, light_slots: self.light.slots(), light_room: self.light.room, ..Job::default() }
    }

    /// `pixels` is the pixel pass that will follow. All dispatches share a pass, since Metal allows only 4,096 of those at once.
    pub(super) fn record_light(&mut self, encoder: &mut wgpu::CommandEncoder, pixels: &Dispatch<'_>, demand: Demand) {
        let orders = self.light.orders.clone();
        let texels = self.texels.buffer.clone();
        let [x, y, z] = pixels.workgroups.map(|count| count as u32);
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT;
        let again = self.context.filled(usage, bytemuck::bytes_of(&[x, y, z]));
        encoder.clear_buffer(&orders, 0, None);
        let mut pass = self.begin_pass(encoder);
        let kernel = if demand.build == TALL_BUILD { Kernel::TallRequest } else { Kernel::RichRequest };
        let output = || Some((orders.slice(..), 0..ORDERS_WORDS));
        self.bind(Dispatch { kernel, output: output(), ..*pixels }).set(&mut pass);
        pass.dispatch_workgroups(x, y, z);
        self.bind(Dispatch { kernel: Kernel::EmptyLight, work: &again, output: output(), first_view: None, ..*pixels })
            .set(&mut pass);
        pass.dispatch_workgroups(EMPTYING_WORKGROUPS, 1, 1);
        self.bind(Dispatch { kernel, job: Job { is_asking_again: 1, ..pixels.job }, output: output(), ..*pixels })
            .set(&mut pass);
        pass.dispatch_workgroups_indirect(&again, 0);
        for slice in 0..self.light.room / PATCHES_A_SLICE {
            for first_lamp in (0..demand.lamps.max(1)).step_by(LAMPS_A_ROUND as usize) {
                let job = Job { first_patch: slice * PATCHES_A_SLICE, first_lamp, ..pixels.job };
                let output = Some((texels.slice(..), 0..texels.size() as usize / 4));
                self.bind(Dispatch { kernel: Kernel::FillLight, job, output, first_view: None, ..*pixels })
                    .set(&mut pass);
                pass.dispatch_workgroups_indirect(&orders, u64::from(FIRST_SLICE + 3 * slice) * 4);
            }
        }
    }
}
