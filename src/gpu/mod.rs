//! The GPU backend.
//!
//! A [`Recorder`] puts kernels into your own encoder and leaves the results in your own buffers; it
//! never submits or waits. A [`Blitter`] draws such a frame on a surface. [`Headless`] owns a device
//! and reads results back, for programs that have none; most use it through [`Engine`](crate::Engine).

mod blit;
mod headless;
mod pool;
mod queries;
mod readback;
mod recorder;
mod shaders;
mod views;

pub use blit::Blitter;
pub use headless::{Headless, PendingViews, Timing, adapters, adapters_of, is_software};
pub use recorder::Recorder;
pub use views::Planes;

/// The limits that the kernels need, which are wgpu's downlevel defaults. They need no features.
pub fn required_limits() -> wgpu::Limits {
    wgpu::Limits::downlevel_defaults()
}

/// The most words that one binding may hold on any device.
const BINDING_WORDS: usize = 32 << 20;
/// Every device can start a binding at a multiple of this many bytes.
const BINDING_ALIGNMENT: u64 = 256;
/// The most workgroups along one dimension on any device.
const MOST_WORKGROUPS: usize = 65_535;

#[derive(Clone, Debug)]
struct Context {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Context {
    fn buffer(&self, usage: wgpu::BufferUsages, bytes: usize) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let size = bytes.max(16).next_multiple_of(16) as u64;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("gridcast"),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    fn storage(&self, words: usize) -> wgpu::Buffer {
        self.buffer(wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC, words * 4)
    }

    /// Each use gets a new buffer: all of a queue's writes land before its next submit, so two
    /// dispatches in one encoder could not share one.
    fn filled(&self, usage: wgpu::BufferUsages, bytes: &[u8]) -> wgpu::Buffer {
        let buffer = self.buffer(usage, bytes.len());
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    fn uniform(&self, value: &impl bytemuck::Pod) -> wgpu::Buffer {
        self.filled(wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(value))
    }
}

/// Splits `items` into runs of at most `most` whose costs add up to at most `budget`, or of one item.
pub(crate) fn runs<T>(
    mut items: &[T],
    most: usize,
    budget: usize,
    cost: impl Fn(&T) -> usize,
) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let mut total = 0;
        let fitting = items.iter().take(most).take_while(|item| {
            total += cost(item);
            total <= budget
        });
        items.split_off(..fitting.count().max(1))
    })
}
