//! Times recorded work, by the clock and by the device.

use std::time::{Duration, Instant};

use gridcast_core::Result;

use super::headless::Headless;
use super::recorder::Recorder;

/// How long some work took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// From the start of recording until the device was done.
    pub wall: Duration,
    /// The device's own count, where it has timestamp queries.
    pub device: Option<Duration>,
}

impl Headless {
    /// Runs what `record` records, waits for it, and says how long it took.
    pub fn time(
        &mut self,
        record: impl FnOnce(&mut Recorder, &mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<Timing> {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        let stamps = self
            .device()
            .features()
            .contains(wgpu::Features::TIMESTAMP_QUERY)
            .then(|| self.device().create_query_set(&descriptor));
        let resolved =
            self.readback.context.buffer(wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC, 16);
        let stamp = |encoder: &mut wgpu::CommandEncoder, index: u32| {
            let timestamp_writes = stamps.as_ref().map(|query_set| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(index),
            });
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        };
        let (start, mut ticks) = (Instant::now(), 0);
        let flight = self.launch(4, |recorder, encoder, output| {
            stamp(encoder, 0);
            record(recorder, encoder)?;
            stamp(encoder, 1);
            stamps.iter().for_each(|stamps| encoder.resolve_query_set(stamps, 0..2, &resolved, 0));
            encoder.copy_buffer_to_buffer(&resolved, 0, output.buffer(), 0, 16);
            Ok(())
        })?;
        self.readback.land(flight, |_, words| {
            let [before, after]: [u64; 2] = bytemuck::pod_read_unaligned(bytemuck::cast_slice(words));
            ticks = after.saturating_sub(before);
        })?;
        let nanoseconds = ticks as f64 * f64::from(self.queue().get_timestamp_period());
        Ok(Timing { wall: start.elapsed(), device: (ticks > 0).then(|| Duration::from_nanos(nanoseconds as u64)) })
    }
}
