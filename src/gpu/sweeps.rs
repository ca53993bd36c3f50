//! Records the two passes of sight.

use std::ops::Range;

use gridcast_core::kernel::{Wedge, window_words};

use super::context::alike_in_size;
use super::recorder::{Dispatch, Inputs, Recorder};
use super::shaders::{Job, Kernel, Query, Tables, WORKGROUP};

pub struct Sweeps<'a> {
    pub tables: &'a [Tables],
    /// Each with its centre, radius and window. At most one dispatch's worth.
    pub queries: Vec<(Query, Wedge)>,
    pub output: Option<(wgpu::BufferSlice<'a>, Range<usize>)>,
    pub is_merged: bool,
}

impl Recorder {
    pub(super) fn record_sweeps(&mut self, encoder: &mut wgpu::CommandEncoder, mut sweeps: Sweeps<'_>) {
        sweeps.queries.sort_by_key(|(query, _)| query.radius);
        let (mut queries, wedges): (Vec<Query>, Vec<Wedge>) = sweeps.queries.into_iter().unzip();
        let mut scratch_words = 0;
        for query in &mut queries {
            query.scratch = scratch_words as u32;
            scratch_words += window_words(query.radius);
        }
        let mut inputs = Inputs::default();
        let mut job = Job {
            tables: inputs.add(sweeps.tables),
            input: inputs.add(&queries),
            second_input: inputs.add(&wedges),
            scratch: inputs.0.len() as u32,
            merged: sweeps.is_merged.into(),
            ..Job::default()
        };
        let words = inputs.0.len() + scratch_words;
        if (self.windows.size() as usize) < words * 4 {
            self.windows = self.context.storage(words);
        }
        let windows = &self.windows.clone();
        let uploaded = &inputs.upload(&self.context);
        encoder.copy_buffer_to_buffer(uploaded, 0, windows, 0, u64::from(job.scratch) * 4);
        encoder.clear_buffer(windows, u64::from(job.scratch) * 4, Some(scratch_words as u64 * 4));
        for (alike, radius) in alike_in_size(&queries, |query| query.radius as usize) {
            // The first finds the open cells, and the second adds the walls and writes the result.
            let passes = [
                (Kernel::Sweep, uploaded, Some((windows.slice(..), 0..words)), (8 * radius).max(1)),
                (Kernel::Sight, windows, sweeps.output.clone(), window_words(radius as u32)),
            ];
            for (kernel, work, output, invocations) in passes {
                let workgroups = [invocations.div_ceil(WORKGROUP as usize), alike.len(), 1];
                self.dispatch(encoder, Dispatch { kernel, job, work, output, first_view: None, workgroups });
            }
            job.first += alike.len() as u32;
        }
    }
}
