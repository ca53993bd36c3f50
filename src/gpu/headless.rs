use std::collections::VecDeque;
use std::time::{Duration, Instant};

use glam::IVec2;

use super::queries::WINDOW_CELLS_A_DISPATCH;
use super::readback::{Flight, Readback};
use super::{Context, Planes, Recorder, required_limits, runs};
use crate::area::{Blast, Impact, Seen, Sight};
use crate::error::{Error, Result};
use crate::fixed::FAR;
use crate::grid::Grid;
use crate::ray::cast::Beam;
use crate::ray::walk::Crossing;
use crate::ray::{Hit, Ray};
use crate::render::camera::View;
use crate::render::{Camera, Drawn, Target, make_views};
use crate::world::World;

/// Each submission is kept to about this many pixels or rays: enough to fill a large GPU, short
/// enough not to trip a watchdog, and leaving others to overlap with its readback.
const ITEMS_A_SUBMISSION: usize = 4 << 20;

/// The adapters that can run the kernels, the most promising first. `WGPU_BACKEND` and
/// `WGPU_ADAPTER_NAME` narrow the list.
pub fn adapters() -> Vec<wgpu::Adapter> {
    adapters_of(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()))
}

/// [`adapters`] among those of your own instance, such as one that has a window's surface.
pub fn adapters_of(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let name = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| {
        required_limits().check_limits(&adapter.limits()) && adapter.get_info().name.to_lowercase().contains(&name)
    });
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        (is_software(&info), info.device_type != wgpu::DeviceType::DiscreteGpu, info.backend == wgpu::Backend::Gl)
    });
    adapters
}

/// Whether an adapter is the CPU imitating a GPU.
pub fn is_software(info: &wgpu::AdapterInfo) -> bool {
    info.device_type == wgpu::DeviceType::Cpu
}

/// How long some work took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// From the start of recording until the device was done.
    pub wall: Duration,
    /// The device's own count, where it has timestamp queries.
    pub device: Option<Duration>,
}

/// A device of gridcast's own, with blocking calls. Turn it into an [`Engine`](crate::Engine) for
/// the full set of them. After an [`Error::Gpu`] every call fails; make a new one or use the CPU.
#[derive(Debug)]
pub struct Headless {
    info: wgpu::AdapterInfo,
    recorder: Recorder,
    readback: Readback,
}

/// Views that are being drawn. [`Headless::finish_views`] waits for them and fills their target.
#[must_use = "the target is filled only by finish_views"]
#[derive(Debug)]
pub struct PendingViews<'a> {
    flights: VecDeque<(Flight, Target<'a>)>,
    drawn: Drawn,
}

impl Headless {
    /// Opens the first of [`adapters`], even if it is a software one.
    pub fn new() -> Result<Self> {
        let none =
            || Error::NoAdapter("none was found; check the drivers, WGPU_BACKEND and WGPU_ADAPTER_NAME".to_owned());
        Self::on(adapters().first().ok_or_else(none)?)
    }

    /// Opens an adapter, with no more than the [`required_limits`] and the adapter's size of texture.
    pub fn on(adapter: &wgpu::Adapter) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: required_limits().using_resolution(adapter.limits()),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| Error::NoAdapter(cause.to_string()))?;
        let readback = Readback::new(Context { device: device.clone(), queue: queue.clone() });
        Ok(Self { info: adapter.get_info(), recorder: Recorder::new(&device, &queue)?, readback })
    }

    /// The adapter's name, kind and driver.
    pub fn info(&self) -> &wgpu::AdapterInfo {
        &self.info
    }

    /// The device, for making buffers that results stay in.
    pub fn device(&self) -> &wgpu::Device {
        &self.readback.context.device
    }

    /// The device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.readback.context.queue
    }

    fn record<T>(
        &mut self,
        record: impl FnOnce(&mut Recorder, &mut wgpu::CommandEncoder) -> Result<T>,
    ) -> Result<(wgpu::CommandEncoder, T)> {
        self.readback.check()?;
        let mut encoder = self.device().create_command_encoder(&Default::default());
        let value = record(&mut self.recorder, &mut encoder).inspect_err(|_| self.recorder.forget())?;
        Ok((encoder, value))
    }

    /// Submits what `record` records, without waiting for it.
    pub fn submit<T>(
        &mut self,
        record: impl FnOnce(&mut Recorder, &mut wgpu::CommandEncoder) -> Result<T>,
    ) -> Result<T> {
        let (encoder, value) = self.record(record)?;
        self.queue().submit([encoder.finish()]);
        self.readback.check().map(|()| value)
    }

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

    /// Starts views as in [`Engine::render_views`](crate::Engine::render_views) and returns at once.
    /// Start the next batch before finishing this one, and its drawing overlaps this one's readback.
    pub fn start_views<'a>(
        &mut self,
        worlds: &[&World],
        cameras: &[Camera],
        target: impl Into<Target<'a>>,
    ) -> Result<PendingViews<'a>> {
        let (target, mut views) = (target.into(), Vec::new());
        make_views(worlds, cameras, target.size, &mut views)?;
        target.check(views.len())?;
        self.launch_views(worlds, &views, target, usize::MAX)
    }

    /// Waits for views and fills their target.
    pub fn finish_views(&mut self, mut pending: PendingViews<'_>) -> Result<Drawn> {
        self.land_views(&mut pending, 0).map(|()| pending.drawn)
    }

    /// Lands early parts as it goes, so that no more than `most_in_flight` wait.
    pub(crate) fn launch_views<'a>(
        &mut self,
        worlds: &[&World],
        views: &[View],
        mut target: Target<'a>,
        most_in_flight: usize,
    ) -> Result<PendingViews<'a>> {
        let mut pending = PendingViews { flights: VecDeque::new(), drawn: Drawn::default() };
        self.recorder.lighting.keep(worlds);
        for views in views.chunks((ITEMS_A_SUBMISSION / target.pixels_per_view()).max(1)) {
            let part = target.take(views.len() * target.pixels_per_view());
            let outputs = part.planes.each_ref().map(|plane| Some(self.readback.output(plane.as_ref()?.len())));
            let mut planes = Planes::new(part.size.x, part.size.y)?;
            planes.buffers = outputs.each_ref().map(|output| Some(output.as_ref()?.storage.slice(..)));
            let (encoder, recomputed) =
                self.record(|recorder, encoder| recorder.record_views(encoder, worlds, views, planes))?;
            pending.drawn.lights_recomputed += recomputed;
            pending.flights.push_back((
                self.readback.submit(encoder, outputs.into_iter().flatten().collect(), &self.recorder.spans)?,
                part,
            ));
            self.land_views(&mut pending, most_in_flight)?;
        }
        Ok(pending)
    }

    fn land_views(&mut self, pending: &mut PendingViews<'_>, leave: usize) -> Result<()> {
        for (flight, mut part) in pending.flights.drain(..pending.flights.len().saturating_sub(leave)) {
            let mut planes: Vec<_> = part.wanted().collect();
            pending.drawn.overflowed |= self
                .readback
                .land(flight, |number, words| planes[number].1.copy_from_slice(bytemuck::cast_slice(words)))?;
        }
        Ok(())
    }

    fn launch(
        &mut self,
        words: usize,
        record: impl FnOnce(&mut Recorder, &mut wgpu::CommandEncoder, wgpu::BufferSlice<'_>) -> Result<()>,
    ) -> Result<Flight> {
        let output = self.readback.output(words);
        let (encoder, ()) = self.record(|recorder, encoder| record(recorder, encoder, output.storage.slice(..)))?;
        self.readback.submit(encoder, vec![output], &self.recorder.spans)
    }

    /// Runs each part of a batch while the one before is read. `take` gets each item's words in turn.
    fn stream<'a, T: 'a>(
        &mut self,
        parts: impl Iterator<Item = &'a [T]>,
        words: impl Fn(&T) -> usize,
        record: impl Fn(&mut Recorder, &mut wgpu::CommandEncoder, &[T], wgpu::BufferSlice<'_>) -> Result<()>,
        mut take: impl FnMut(usize, &T, &[u32]),
    ) -> Result<()> {
        let (mut flying, mut done) = (None, 0);
        for part in parts.map(Some).chain([None]) {
            let launch = |part: &'a [T]| {
                Ok((
                    self.launch(part.iter().map(&words).sum(), |recorder, encoder, output| {
                        record(recorder, encoder, part, output)
                    })?,
                    part,
                ))
            };
            let next: Result<_> = part.map(launch).transpose();
            let Some((flight, part)) = std::mem::replace(&mut flying, next?) else { continue };
            self.readback.land(flight, |_, mut output| {
                for (item, index) in part.iter().zip(done..) {
                    take(index, item, output.split_off(..words(item)).unwrap_or_default());
                }
            })?;
            done += part.len();
        }
        Ok(())
    }

    pub(crate) fn cast(&mut self, grid: &Grid, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<()> {
        self.stream(
            rays.chunks(ITEMS_A_SUBMISSION / 4),
            |_| 2,
            |recorder, encoder, rays, output| recorder.rays(encoder, grid, rays, output),
            |index, ray, words| {
                let (cells, place) = (f32::from_bits(words[0]), words[1]);
                let distance = if cells.is_finite() { (cells * 65536.0) as u32 } else { FAR };
                hits[index] = Hit::new(
                    &ray.0,
                    IVec2::new(place as i32 & 8191, (place >> 13) as i32 & 8191),
                    Crossing { distance, face: place >> 26 },
                );
            },
        )
    }

    pub(crate) fn scan(&mut self, grid: &Grid, beams: &[Beam], turns: &[IVec2], ranges: &mut [f32]) -> Result<()> {
        self.stream(
            beams.chunks(ITEMS_A_SUBMISSION / turns.len()),
            |_| turns.len(),
            |recorder, encoder, beams, output| recorder.beams(encoder, grid, beams, turns, output),
            |index, _, words| ranges[index * turns.len()..][..turns.len()].copy_from_slice(bytemuck::cast_slice(words)),
        )
    }

    pub(crate) fn sight(&mut self, grid: &Grid, sights: &[Sight], seen: &mut [Seen]) -> Result<()> {
        self.stream(
            runs(sights, usize::MAX, WINDOW_CELLS_A_DISPATCH, Sight::cost),
            |sight| sight.window_words() * 2,
            |recorder, encoder, sights, output| recorder.sight(encoder, grid, sights, output),
            |index, sight, words| seen[index].load(sight, words),
        )
    }

    pub(crate) fn blast(&mut self, grid: &Grid, blasts: &[Blast], impacts: &mut [Vec<Impact>]) -> Result<()> {
        let take = |index: usize, blast: &Blast, window: &[u32]| {
            let radius = blast.tree.radius() as i32;
            impacts[index].clear();
            impacts[index].extend(blast.tree.0.nodes.iter().filter_map(|node| {
                let word = window[(node.offset() + radius).dot(IVec2::new(1, 2 * radius + 1)) as usize];
                (word != 0).then(|| Impact::new(blast.centre, node, word & !(1 << 31), word >> 31 != 0))
            }));
        };
        let parts = runs(blasts, usize::MAX, WINDOW_CELLS_A_DISPATCH, Blast::cost);
        self.stream(
            parts,
            Blast::window_words,
            |recorder, encoder, blasts, output| recorder.blasts(encoder, grid, blasts, output),
            take,
        )
    }
}
