//! Times recorded work, by the clock and by the device.

use std::time::Duration;

use gridcast_core::Result;
use web_time::Instant;

use super::headless::Headless;
use super::recorder::Recorder;
use super::waiting::blocking;

/// The recorder's own passes write the first two. Empty passes write the others, so that the caller's
/// passes count too; some devices give those no time.
const STAMPS: u32 = 4;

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
        blocking(self.time_async(record))
    }

    /// [`Self::time`], awaited.
    pub async fn time_async(
        &mut self,
        record: impl FnOnce(&mut Recorder, &mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<Timing> {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: STAMPS };
        let has_stamps = self.device().features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let stamps = has_stamps.then(|| self.device().create_query_set(&descriptor));
        let bytes = STAMPS as usize * size_of::<u64>();
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let resolved = self.recorder.context.buffer(usage, bytes);
        let stamp = |encoder: &mut wgpu::CommandEncoder, index: u32| {
            let timestamp_writes = stamps.as_ref().map(|query_set| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(index),
            });
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        };
        let (start, mut ticks) = (Instant::now(), 0);
        let flight = self.launch(bytes / 4, |recorder, encoder, output| {
            stamp(encoder, 2);
            recorder.stamps = stamps.clone().map(|stamps| (stamps, false));
            let recorded = record(recorder, encoder);
            // A query that was never written must not be resolved.
            let first = if matches!(recorder.stamps.take(), Some((_, true))) { 0 } else { 2 };
            stamp(encoder, 3);
            stamps.iter().for_each(|stamps| encoder.resolve_query_set(stamps, first..STAMPS, &resolved, 0));
            encoder.copy_buffer_to_buffer(&resolved, 0, output.buffer(), 0, bytes as u64);
            recorded
        })?;
        let read = |_, words: &[u32]| {
            let times: [u64; STAMPS as usize] = bytemuck::pod_read_unaligned(bytemuck::cast_slice(words));
            let written = || times.into_iter().filter(|&time| time != 0);
            ticks = written().max().zip(written().min()).map_or(0, |(last, first)| last - first);
        };
        self.readback.land(flight, read).await?;
        let nanoseconds = ticks as f64 * f64::from(self.queue().get_timestamp_period());
        Ok(Timing { wall: start.elapsed(), device: (ticks > 0).then(|| Duration::from_nanos(nanoseconds as u64)) })
    }
}
