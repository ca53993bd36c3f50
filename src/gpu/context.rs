//! A device and its queue, and the limits that every device meets.

/// The limits that the kernels need, which are wgpu's downlevel defaults. They need no features.
pub fn required_limits() -> wgpu::Limits {
    wgpu::Limits::downlevel_defaults()
}

/// Names the first of the [`required_limits`] that a device falls short of.
pub fn shortfall(limits: &wgpu::Limits) -> Option<String> {
    // Older browsers do not know the limits of single stages, and wgpu reads them as zero. No kernel runs in those stages.
    let needed = wgpu::Limits {
        max_bind_groups_plus_vertex_buffers: 0,
        max_storage_buffers_in_vertex_stage: 0,
        max_storage_buffers_in_fragment_stage: 0,
        max_storage_textures_in_vertex_stage: 0,
        max_storage_textures_in_fragment_stage: 0,
        ..required_limits()
    };
    let mut shortfall = None;
    needed.check_limits_with_fail_fn(limits, true, |name, needed, found| {
        shortfall = Some(format!("the device's {name} is {found}, but must be {needed}"));
    });
    shortfall
}

const LABEL: Option<&str> = Some("gridcast");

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
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { device: device.clone(), queue: queue.clone() }
    }

    pub fn buffer(&self, usage: wgpu::BufferUsages, bytes: usize) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let size = bytes.max(16).next_multiple_of(16) as u64;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: LABEL, size, usage, mapped_at_creation: false })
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

    pub fn pipeline(&self, source: &str) -> wgpu::ComputePipeline {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        // The kernels write all the workgroup memory that they read.
        let compilation_options =
            wgpu::PipelineCompilationOptions { zero_initialize_workgroup_memory: false, ..Default::default() };
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: LABEL,
            layout: None,
            module: &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: LABEL, source }),
            entry_point: None,
            compilation_options,
            cache: None,
        })
    }

    /// Each resource's binding is its place in the list.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = Option<wgpu::BindingResource<'a>>>,
    ) -> wgpu::BindGroup {
        let numbered = resources.into_iter().zip(0..);
        let entries =
            numbered.filter_map(|(resource, binding)| Some(wgpu::BindGroupEntry { binding, resource: resource? }));
        let entries = &Vec::from_iter(entries);
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: LABEL, layout, entries })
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
