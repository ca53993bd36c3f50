//! Submits work and brings its output back, with the next submission running meanwhile.

use futures_channel::oneshot;
use gridcast_core::Result;

use super::submitter::{LOST, Submitter};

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
    pub submitter: Submitter,
    spare: Vec<Output>,
}

impl Readback {
    pub fn new(submitter: Submitter) -> Self {
        Self { submitter, spare: Vec::new() }
    }

    pub fn output(&mut self, words: usize) -> Output {
        let context = &self.submitter.context;
        let suits = |output: &Output| (words * 4..=words * 8 + 16).contains(&(output.storage.size() as usize));
        let (storage, readable) = match self.spare.iter().position(suits).map(|found| self.spare.remove(found)) {
            Some(output) => (output.storage, output.readable),
            None => (context.storage(words), context.buffer(wgpu::BufferUsages::MAP_READ, words * 4)),
        };
        Output { storage, readable, words }
    }

    /// Submits the encoder, followed by copies of the outputs and of the first word of `flag`.
    pub fn submit(
        &mut self,
        encoder: wgpu::CommandEncoder,
        mut outputs: Vec<Output>,
        flag: &wgpu::Buffer,
    ) -> Result<Flight> {
        let status = self.output(2);
        let status_buffer = status.storage.clone();
        outputs.push(status);
        let mut mappings = Vec::new();
        let (ticket, submission) = self.submitter.submit(encoder, |encoder| {
            encoder.copy_buffer_to_buffer(&self.submitter.counted, 0, &status_buffer, 0, 4);
            encoder.copy_buffer_to_buffer(flag, 0, &status_buffer, 4, 4);
            for output in &outputs {
                let (mapped, mapping) = oneshot::channel();
                mappings.push(mapping);
                encoder.copy_buffer_to_buffer(&output.storage, 0, &output.readable, 0, output.words as u64 * 4);
                encoder.map_buffer_on_submit(&output.readable, wgpu::MapMode::Read, .., |result| {
                    drop(mapped.send(result))
                });
            }
        })?;
        Ok(Flight { outputs, mappings, ticket, submission })
    }

    /// Waits, and hands each output to `take` with its number. Returns the flag.
    pub async fn land(&mut self, flight: Flight, mut take: impl FnMut(usize, &[u32])) -> Result<bool> {
        self.submitter.wait(flight.submission)?;
        // In a browser that returned at once, and this is what waits.
        for mapping in flight.mappings {
            // Any other cause has been reported by now, but a browser may tell of a loss only later.
            mapping.await.unwrap_or(Err(wgpu::BufferAsyncError)).map_err(|_| self.submitter.fail(LOST))?;
        }
        self.submitter.check()?;
        let (last, mut flag) = (flight.outputs.len() - 1, false);
        for (number, output) in flight.outputs.into_iter().enumerate().rev() {
            let bytes = output.readable.get_mapped_range(..).map_err(|cause| self.submitter.fail(cause))?;
            match &bytemuck::cast_slice(&bytes)[..output.words] {
                words if number != last => take(number, words),
                &[ticket, set] if ticket == flight.ticket => flag = set != 0,
                _ => return Err(self.submitter.fail("the device did not run the work")),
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
