//! A device and its queue, and the limits that every device meets.

use std::time::Duration;

use gridcast_core::{Error, Result};

use super::waiting::CAN_BLOCK;

/// How long to wait for one submission.
const PATIENCE: Duration = Duration::from_secs(120);

/// The limits that the kernels need, which are wgpu's downlevel defaults. They need no features.
pub fn required_limits() -> wgpu::Limits {
    wgpu::Limits::downlevel_defaults()
}

/// The most words that one binding may hold on any device.
pub const BINDING_WORDS: usize = 32 << 20;
/// What a dispatch may fill of a binding, leaving room for alignment.
pub const USABLE_WORDS: usize = BINDING_WORDS - 128;
/// Every device can start a binding at a multiple of this many bytes.
pub const BINDING_ALIGNMENT: u64 = 256;
/// The most workgroups along one dimension on any device.
pub const MOST_WORKGROUPS: usize = 65_535;

#[derive(Clone, Debug)]
pub struct Context {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Context {
    pub fn buffer(&self, usage: wgpu::BufferUsages, bytes: usize) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let size = bytes.max(16).next_multiple_of(16) as u64;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("gridcast"),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn storage(&self, words: usize) -> wgpu::Buffer {
        self.buffer(wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC, words * 4)
    }

    /// Each use gets a new buffer: all of a queue's writes land before its next submit, so two
    /// dispatches in one encoder could not share one.
    pub fn filled(&self, usage: wgpu::BufferUsages, bytes: &[u8]) -> wgpu::Buffer {
        let buffer = self.buffer(usage, bytes.len());
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    /// Runs what an encoder holds, and leaves an empty one in its place.
    pub fn submit_and_wait(&self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let full = std::mem::replace(encoder, self.device.create_command_encoder(&Default::default()));
        self.wait(self.queue.submit([full.finish()])).map_err(|cause| Error::Gpu(cause.to_string()))
    }

    /// In a browser it returns at once.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<(), wgpu::PollError> {
        if !CAN_BLOCK {
            return Ok(());
        }
        self.device.poll(wgpu::PollType::Wait { submission_index, timeout: Some(PATIENCE) }).map(drop)
    }

    pub fn uniform(&self, value: &impl bytemuck::Pod) -> wgpu::Buffer {
        self.filled(wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(value))
    }
}

/// Each submission is kept to about this many pixels or rays: enough to fill a large GPU, short
/// enough not to trip a watchdog, and leaving others to overlap with its readback.
pub const ITEMS_A_SUBMISSION: usize = 4 << 20;

/// A dispatch gives every item as many workgroups as its largest needs. So this cuts items that are
/// sorted by their need into runs within a factor of two, each with the need of its largest.
pub fn alike_in_size<T>(sorted: &[T], need: impl Fn(&T) -> usize + Copy) -> impl Iterator<Item = (&[T], usize)> {
    let runs = sorted.chunk_by(move |a, b| need(a).next_power_of_two() == need(b).next_power_of_two());
    runs.map(move |run| (run, run.last().map_or(0, need)))
}

#[test]
fn one_large_item_does_not_make_the_small_ones_large() {
    let needs = [vec![9; 1000], vec![12, 40, 804]].concat();
    let runs = Vec::from_iter(alike_in_size(&needs, |&need| need).map(|(run, need)| (run.len(), need)));
    assert_eq!(runs, [(1001, 12), (1, 40), (1, 804)]);
}
