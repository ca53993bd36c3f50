//! Submits work and brings its output back, with the next submission running meanwhile.

use std::sync::{Arc, OnceLock};

use futures_channel::oneshot;
use gridcast_core::{Error, Result};

use super::context::Context;
use super::waiting::CAN_BLOCK;

/// An output buffer and its twin that the host can read.
#[derive(Debug)]
pub struct Output {
    pub storage: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// What the current submission writes.
    pub words: usize,
}

/// Work on its way.
#[derive(Debug)]
pub struct Flight {
    /// The last holds the status: a ticket, then the overflow flag.
    outputs: Vec<Output>,
    mappings: Vec<oneshot::Receiver<Result<(), wgpu::BufferAsyncError>>>,
    ticket: u32,
    /// A browser gives none.
    submission: Option<wgpu::SubmissionIndex>,
}

#[derive(Debug)]
pub struct Readback {
    pub context: Context,
    spare: Vec<Output>,
    /// The first thing that went wrong. A device that has failed is not trusted again.
    failure: Arc<OnceLock<String>>,
    tickets: u32,
}

impl Readback {
    pub fn new(context: Context) -> Self {
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        context.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        context.device.set_device_lost_callback(move |reason, detail| {
            drop(on_loss.set(format!("the device was lost ({reason:?}) {detail}")))
        });
        Self { context, spare: Vec::new(), failure, tickets: 0 }
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(Error::Gpu(cause.trim().to_owned())))
    }

    fn fail(&self, cause: impl ToString) -> Error {
        Error::Gpu(self.failure.get_or_init(|| cause.to_string()).trim().to_owned())
    }

    pub fn output(&mut self, words: usize) -> Output {
        let suits = |output: &Output| (words * 4..=words * 8 + 16).contains(&(output.storage.size() as usize));
        let (storage, readable) = match self.spare.iter().position(suits).map(|found| self.spare.remove(found)) {
            Some(output) => (output.storage, output.readable),
            None => (self.context.storage(words), self.context.buffer(wgpu::BufferUsages::MAP_READ, words * 4)),
        };
        Output { storage, readable, words }
    }

    /// Submits the encoder, followed by copies of the outputs and of the first word of `flag`.
    pub fn submit(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
        mut outputs: Vec<Output>,
        flag: &wgpu::Buffer,
    ) -> Result<Flight> {
        // A device that was reset may hand back zeros, so a ticket travels behind the results.
        self.tickets = self.tickets.wrapping_add(1).max(1);
        let status = self.output(2);
        self.context.queue.write_buffer(&status.storage, 0, &self.tickets.to_le_bytes());
        encoder.copy_buffer_to_buffer(flag, 0, &status.storage, 4, 4);
        outputs.push(status);
        let mut mappings = Vec::new();
        for output in &outputs {
            let (mapped, mapping) = oneshot::channel();
            mappings.push(mapping);
            encoder.copy_buffer_to_buffer(&output.storage, 0, &output.readable, 0, output.words as u64 * 4);
            encoder.map_buffer_on_submit(&output.readable, wgpu::MapMode::Read, .., |result| drop(mapped.send(result)));
        }
        let submission = self.context.queue.submit([encoder.finish()]);
        if submission.is_none() && CAN_BLOCK {
            return Err(self.fail("the device took no work"));
        }
        self.check().map(|()| Flight { outputs, mappings, ticket: self.tickets, submission })
    }

    /// Waits, and hands each output to `take` with its number. Returns the flag.
    pub async fn land(&mut self, flight: Flight, mut take: impl FnMut(usize, &[u32])) -> Result<bool> {
        self.context.wait(flight.submission).map_err(|cause| self.fail(cause))?;
        self.check()?;
        // In a browser that returned at once, and this is what waits.
        for mapping in flight.mappings {
            mapping.await.unwrap_or(Err(wgpu::BufferAsyncError)).map_err(|cause| self.fail(cause))?;
        }
        self.check()?;
        let (last, mut flag) = (flight.outputs.len() - 1, false);
        for (number, output) in flight.outputs.into_iter().enumerate().rev() {
            let bytes = output.readable.get_mapped_range(..).map_err(|cause| self.fail(cause))?;
            match &bytemuck::cast_slice(&bytes)[..output.words] {
                words if number != last => take(number, words),
                &[ticket, set] if ticket == flight.ticket => flag = set != 0,
                _ => return Err(self.fail("the device did not run the work")),
            }
            drop(bytes);
            output.readable.unmap();
            self.spare.push(output);
        }
        // Enough for two flights of three planes and a status.
        self.spare.drain(..self.spare.len().saturating_sub(8));
        Ok(flag)
    }
}
