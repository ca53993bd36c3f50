//! A device and its queue, and the limits that every device meets.

/// The limits that the kernels need, which are wgpu's downlevel defaults. They need no features.
pub fn required_limits() -> wgpu::Limits {
    wgpu::Limits::downlevel_defaults()
}

/// The most words that one binding may hold on any device.
pub const BINDING_WORDS: usize = 32 << 20;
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

    pub fn uniform(&self, value: &impl bytemuck::Pod) -> wgpu::Buffer {
        self.filled(wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(value))
    }
}

/// Each submission is kept to about this many pixels or rays: enough to fill a large GPU, short
/// enough not to trip a watchdog, and leaving others to overlap with its readback.
pub const ITEMS_A_SUBMISSION: usize = 4 << 20;
