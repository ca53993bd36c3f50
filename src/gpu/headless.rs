//! A device of our own, and how work is submitted to it.

use gridcast_core::support::within;
use gridcast_core::{Error, Result};

use super::adapters::adapters;
use super::context::{Context, required_limits};
use super::readback::{Flight, Readback};
use super::recorder::Recorder;
use super::submitter::Submitter;
use super::waiting::{CAN_BLOCK, blocking};

/// A device of gridcast's own, with blocking calls. Turn it into an [`Engine`](crate::Engine) for
/// the full set of them. After an [`Error::Gpu`] every call fails; make a new one or use the CPU.
///
/// In a browser, the calls that would wait give an error. Use those that end in `_async`.
#[derive(Debug)]
pub struct Headless {
    info: wgpu::AdapterInfo,
    pub(super) recorder: Recorder,
    pub(super) readback: Readback,
}

impl Headless {
    /// Opens the first of [`adapters`], even if it is a software one.
    pub fn new() -> Result<Self> {
        let advice = match CAN_BLOCK {
            true => "none was found; check the drivers, WGPU_BACKEND and WGPU_ADAPTER_NAME",
            false => "in a browser, await Headless::new_async",
        };
        Self::on(adapters().first().ok_or_else(|| Error::NoAdapter(advice.to_owned()))?)
    }

    /// [`Self::new`], awaited. In a browser it asks for the fastest adapter.
    pub async fn new_async() -> Result<Self> {
        if CAN_BLOCK {
            return Self::new();
        }
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let adapter = instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() });
        Self::on_async(&adapter.await.map_err(|_| Error::NoAdapter("this browser offers none".to_owned()))?).await
    }

    /// Opens an adapter, with no more than the [`required_limits`] and the adapter's size of texture.
    pub fn on(adapter: &wgpu::Adapter) -> Result<Self> {
        blocking(Self::on_async(adapter))
    }

    /// [`Self::on`], awaited.
    pub async fn on_async(adapter: &wgpu::Adapter) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: required_limits().using_resolution(adapter.limits()),
            ..Default::default()
        };
        let request = || adapter.request_device(&descriptor);
        #[cfg(target_arch = "wasm32")]
        let request = || super::browser::asking_for_known_limits(request);
        let (device, queue) = request().await.map_err(|cause| Error::NoAdapter(cause.to_string()))?;
        let readback = Readback::new(Submitter::new(Context::new(&device, &queue)));
        Ok(Self { info: adapter.get_info(), recorder: Recorder::new(&device, &queue)?, readback })
    }

    /// The adapter's name, kind and driver.
    pub fn info(&self) -> &wgpu::AdapterInfo {
        &self.info
    }

    /// The device, for making buffers that results stay in.
    pub fn device(&self) -> &wgpu::Device {
        &self.recorder.context.device
    }

    /// The device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.recorder.context.queue
    }

    pub(super) fn record<T>(
        &mut self,
        record: impl FnOnce(&mut Recorder, &mut wgpu::CommandEncoder) -> Result<T>,
    ) -> Result<(wgpu::CommandEncoder, T)> {
        self.readback.submitter.check()?;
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
        self.readback.submitter.submit(encoder, |_| {}).map(|_| value)
    }

    /// Runs what `record` records into a buffer of this many 32-bit words, and lends the result to `read`
    /// straight from mapped memory, with no copy on the host.
    pub fn read<T>(
        &mut self,
        words: usize,
        record: impl FnOnce(&mut Recorder, &mut wgpu::CommandEncoder, wgpu::BufferSlice<'_>) -> Result<()>,
        read: impl FnOnce(&[u32]) -> T,
    ) -> Result<T> {
        blocking(self.read_async(words, record, read))
    }

    /// [`Self::read`], awaited.
    pub async fn read_async<T>(
        &mut self,
        words: usize,
        record: impl FnOnce(&mut Recorder, &mut wgpu::CommandEncoder, wgpu::BufferSlice<'_>) -> Result<()>,
        read: impl FnOnce(&[u32]) -> T,
    ) -> Result<T> {
        let most = (self.device().limits().max_buffer_size / 4).min(usize::MAX as u64 / 4) as usize;
        within("the number of words to read", words, 0..=most)?;
        let flight = self.launch(words, |recorder, encoder, output| {
            // The buffer has been used before, and some kernels only add to what is there.
            encoder.clear_buffer(output.buffer(), 0, None);
            record(recorder, encoder, output)
        })?;
        let mut read = Some(read);
        let mut result = None;
        self.readback.land(flight, |_, words| result = read.take().map(|read| read(words))).await?;
        result.ok_or_else(|| Error::Gpu("the device gave no result".to_owned()))
    }

    pub(super) fn launch(
        &mut self,
        words: usize,
        record: impl FnOnce(&mut Recorder, &mut wgpu::CommandEncoder, wgpu::BufferSlice<'_>) -> Result<()>,
    ) -> Result<Flight> {
        let output = self.readback.output(words);
        let (encoder, ()) = self.record(|recorder, encoder| record(recorder, encoder, output.storage.slice(..)))?;
        self.readback.submit(encoder, vec![output], &self.recorder.spans)
    }
}
