use std::collections::HashMap;
use std::ops::Range;

use gridcast_core::kernel::GridTables;
use gridcast_core::support::invalid;
use gridcast_core::{Error, Grid, Result, Terrain};

use super::context::{BINDING_ALIGNMENT, Context, shortfall};
use super::light_store::LightStore;
use super::pool::{Pool, Source};
use super::resident::Resident;
use super::shaders::{Job, Kernel, Tables};

/// Records gridcast's kernels into your encoder, and keeps copies of worlds on your device.
///
/// Every call first records the upload of whatever has changed, so submit the encoders in the order
/// in which they were filled. If you drop one unsubmitted, call [`Self::forget`]. Output buffers need
/// `STORAGE | COPY_DST` usage. Batches of any size are split into dispatches that the device can run.
pub struct Recorder {
    pub(super) context: Context,
    pipelines: HashMap<Kernel, wgpu::ComputePipeline>,
    pub(super) cells: Pool,
    pub(super) scene: Pool,
    pub(super) texels: Pool,
    /// The column pass's inputs and spans. Its first word is set if a column overflows.
    pub(super) spans: wgpu::Buffer,
    /// The inputs of sight's second pass, and the windows that the first fills for it.
    pub(super) windows: wgpu::Buffer,
    pub(super) light: LightStore,
    pub(super) resident: Resident,
    /// While work is being timed: the queries for the start and the end of its passes, and whether one has begun.
    pub(super) stamps: Option<(wgpu::QuerySet, bool)>,
}

/// The words that a dispatch reads from its work buffer.
#[derive(Default)]
pub(super) struct Inputs(pub Vec<u32>);

impl Inputs {
    /// Returns the address of the first item.
    pub fn add<T: bytemuck::Pod>(&mut self, items: &[T]) -> u32 {
        let address = self.0.len() as u32;
        self.0.extend_from_slice(bytemuck::cast_slice(items));
        address
    }

    pub fn upload(&self, context: &Context) -> wgpu::Buffer {
        context.filled(wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC, bytemuck::cast_slice(&self.0))
    }
}

pub(super) struct Dispatch<'a> {
    pub kernel: Kernel,
    pub job: Job,
    pub work: &'a wgpu::Buffer,
    /// The caller's buffer, and the words of it that this dispatch writes.
    pub output: Option<(wgpu::BufferSlice<'a>, Range<usize>)>,
    pub first_view: Option<&'a wgpu::Buffer>,
    pub workgroups: [usize; 3],
}

/// A dispatch that has its pipeline and its buffers.
pub(super) struct Bound {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

impl Bound {
    pub fn set(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
    }
}

pub(super) fn check_output(output: wgpu::BufferSlice<'_>, words: usize) -> Result<()> {
    let (usage, bytes) = (wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST, output.size());
    if !output.buffer().usage().contains(usage) || !output.offset().is_multiple_of(4) {
        return Err(invalid!("an output needs STORAGE | COPY_DST usage, and must start at a multiple of 4 bytes"));
    }
    if bytes < words as u64 * 4 {
        return Err(invalid!("the output has {bytes} bytes, but needs {}", words as u64 * 4));
    }
    Ok(())
}

/// Binds some words of a slice from an aligned offset, and says how many words come before them.
pub(super) fn window(slice: wgpu::BufferSlice<'_>, words: Range<usize>) -> (wgpu::BindingResource<'_>, u32) {
    let start = slice.offset() + words.start as u64 * 4;
    let lead = start % BINDING_ALIGNMENT;
    let size = wgpu::BufferSize::new(lead + words.len() as u64 * 4);
    let binding = wgpu::BufferBinding { buffer: slice.buffer(), offset: start - lead, size };
    (wgpu::BindingResource::Buffer(binding), lead as u32 / 4)
}

impl Recorder {
    /// Fails if the device falls short of [`required_limits`](super::required_limits). Each kernel is compiled on first use.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        if let Some(shortfall) = shortfall(&device.limits()) {
            return Err(Error::NoAdapter(shortfall));
        }
        let context = Context::new(device, queue);
        Ok(Self {
            pipelines: HashMap::new(),
            cells: Pool::new(&context, 0),
            scene: Pool::new(&context, 1),
            texels: Pool::new(&context, 0),
            spans: context.storage(1),
            windows: context.storage(1),
            light: LightStore::new(&context),
            resident: Resident::default(),
            stamps: None,
            context,
        })
    }

    /// Forgets what is on the device, so that the next call uploads everything again.
    pub fn forget(&mut self) {
        [&mut self.cells, &mut self.scene, &mut self.texels].into_iter().for_each(Pool::forget);
    }

    /// The bytes of maps, tiles, textures, sprites and trees uploaded so far.
    pub fn uploaded_bytes(&self) -> u64 {
        self.cells.uploaded_bytes + self.scene.uploaded_bytes + self.texels.uploaded_bytes
    }

    /// Uploads grids together with other tables that a query needs.
    pub(super) fn sync_grids(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        grids: &[&Grid],
        others: &[Source<'_>],
    ) -> Result<Vec<Tables>> {
        let cells = Vec::from_iter(grids.iter().map(|grid| Source::tracked(GridTables::of(grid).cells)));
        let tables = grids.iter().map(|grid| GridTables::of(grid));
        let matters = Vec::from_iter(tables.flat_map(|tables| [tables.matters, tables.pieces]).map(Source::tracked));
        self.cells.sync(encoder, &cells)?;
        self.scene.sync(encoder, &[others, &matters].concat())?;
        Ok(grids.iter().map(|grid| self.grid_tables(grid)).collect())
    }

    pub(super) fn grid_tables(&self, grid: &Grid) -> Tables {
        Tables {
            size: grid.size().as_ivec2(),
            cells: self.cells.address(&Source::tracked(GridTables::of(grid).cells)),
            matters: self.scene.address(&Source::tracked(GridTables::of(grid).matters)),
            pieces: self.scene.address(&Source::tracked(GridTables::of(grid).pieces)),
            ..Tables::default()
        }
    }

    /// Differs whenever a table on the device may have moved or gone.
    pub(super) fn epoch(&self) -> u64 {
        self.cells.epoch + self.scene.epoch + self.texels.epoch
    }

    pub(super) fn dispatch(&mut self, encoder: &mut wgpu::CommandEncoder, dispatch: Dispatch<'_>) {
        let [x, y, z] = dispatch.workgroups.map(|count| count as u32);
        let mut pass = self.begin_pass(encoder);
        self.bind(dispatch).set(&mut pass);
        pass.dispatch_workgroups(x, y, z);
    }

    pub(super) fn bind(&mut self, Dispatch { kernel, mut job, work, output, first_view, .. }: Dispatch<'_>) -> Bound {
        let compile = || self.context.pipeline(&kernel.source());
        let pipeline = self.pipelines.entry(kernel).or_insert_with(compile);
        let output = output.map(|(slice, words)| {
            let (binding, lead) = window(slice, words);
            job.output = lead;
            binding
        });
        let job = self.context.uniform(&job);
        let map = if kernel.reads_texels() { &self.texels } else { &self.cells };
        let map = (kernel != Kernel::EmptyLight).then_some(&map.buffer);
        let whole = [Some(&job), map, Some(&self.scene.buffer), Some(work)];
        let whole = whole.map(|buffer| buffer.map(wgpu::Buffer::as_entire_binding));
        let resources = whole.into_iter().chain([output, first_view.map(wgpu::Buffer::as_entire_binding)]);
        let group = self.context.bind(&pipeline.get_bind_group_layout(0), resources);
        Bound { pipeline: pipeline.clone(), group }
    }

    pub(super) fn begin_pass<'e>(&mut self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::ComputePass<'e> {
        let timestamp_writes = self.stamps.as_mut().map(|(query_set, has_begun)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: (!std::mem::replace(has_begun, true)).then_some(0),
            end_of_pass_write_index: Some(1),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes })
    }
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Recorder").finish_non_exhaustive()
    }
}
