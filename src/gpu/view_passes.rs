//! Records the column pass, then the pixel pass for each plane.
//!
//! A column may need room for over a thousand spans, but nearly all need under twenty. So a batch too
//! large to give every column full room is first drawn with little. A strip that does not fit sets a
//! flag, and further passes through the same memory redo the flagged strips, a few views at a time.

use gridcast_core::kernel::{LEAN_BUILD, Scenery, TALL_BUILD, View, WorldTables};
use gridcast_core::limits::{COLUMN_FORKS, COLUMN_LAYERS, COLUMN_SURFACES};
use gridcast_core::{PixelLayout, Terrain};

use super::context::{MOST_WORKGROUPS, USABLE_WORDS};
use super::light_passes::Demand;
use super::planes::Planes;
use super::recorder::{Dispatch, Inputs, Recorder};
use super::resident::Placed;
use super::shaders::{BAND, BUILDS, FORK_WORDS, Job, Kernel, SPAN_WORDS, Tables, WORKGROUP};

/// A first pass gives a column a slot for every this many rows, and never fewer than `FEWEST_SLOTS`.
const ROWS_A_SLOT: u32 = 2;
const FEWEST_SLOTS: u32 = 40;
const USUAL_FORKS: u32 = 6;
/// Each span samples light once or twice more than its rows call for. This is ample for a column's share of those.
const SAMPLES_AT_EDGES: usize = 16;
/// Scratch of this many words is too little to be worth saving by further passes.
const AMPLE_WORDS: usize = 8 << 20;

/// The most layers that one column of a world can have.
pub fn layer_room(world: &Scenery<'_>) -> u32 {
    let needs = world.needs();
    let panes = if needs.has_panes { world.size().element_sum() } else { 0 };
    match panes + WorldTables::of(*world).billboards.len() as u32 {
        _ if needs.has_mirrors => COLUMN_LAYERS,
        1.. if needs.repeats_layers => COLUMN_LAYERS,
        things => things.min(COLUMN_LAYERS),
    }
}

/// The spans that a column has room for, how many of them can be layers, and the parts of its ray that can wait.
#[derive(Clone, Copy, PartialEq)]
struct Room {
    slots: u32,
    layers: u32,
    forks: u32,
    span_words: u32,
}

impl Room {
    fn full(height: u32, layers: u32, build: u32) -> Self {
        let forks = if build == LEAN_BUILD { 0 } else { COLUMN_FORKS };
        let span_words = SPAN_WORDS[build as usize];
        Self { slots: height.min(COLUMN_SURFACES) + layers, layers, forks, span_words }
    }

    /// The same full room, unless that has over twice the usual slots.
    fn usual(self, height: u32) -> Self {
        let slots = (height / ROWS_A_SLOT).max(FEWEST_SLOTS);
        let less = Self { slots, layers: self.layers.min(slots), forks: self.forks.min(USUAL_FORKS), ..self };
        if self.slots <= 2 * slots { self } else { less }
    }

    fn words(self) -> usize {
        (1 + self.layers + self.span_words * self.slots + FORK_WORDS * self.forks) as usize
    }
}

/// The views of one binding of each plane.
struct Batch<'a> {
    job: Job,
    planes: Planes<'a>,
    /// Among those of the planes.
    views: std::ops::Range<usize>,
    first_view: wgpu::Buffer,
    scratch_words: usize,
    /// For the columns, for pixels that are words, and for packed pixels.
    kernels: [Kernel; 3],
    /// `None` if no colour is drawn of a lit world.
    light: Option<Demand>,
    /// The most samples of light that one column takes.
    samples: usize,
}

impl Recorder {
    /// Draws views of worlds that are on the device, after `skipped` earlier ones in the planes.
    pub(super) fn record_passes(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        views: &[View],
        worlds: &[Placed],
        planes: Planes<'_>,
        skipped: usize,
    ) {
        let width = planes.size.x as usize;
        let strips = width.div_ceil(WORKGROUP as usize);
        let layers = worlds.iter().map(|world| world.layer_room).max().unwrap_or(0);
        let build = views.iter().map(|view| view.build).max().unwrap_or(LEAN_BUILD).min(TALL_BUILD);
        let full = Room::full(planes.size.y, layers, build);
        let usual = full.usual(planes.size.y);
        let input_words = View::LAYOUT.words + Tables::LAYOUT.words + strips;
        let words_a_view = (planes.size.element_product() as usize).max(width * usual.words() + input_words);
        let at_once = (USABLE_WORDS / words_a_view).clamp(1, MOST_WORKGROUPS);
        for (batch, first) in views.chunks(at_once).zip((skipped..).step_by(at_once)) {
            let [first_world, last_world] =
                [batch[0], batch[batch.len() - 1]].map(|view| (view.world - views[0].world) as usize);
            let mut inputs = Inputs(Vec::with_capacity(1 + batch.len() * input_words));
            inputs.add(&[0]);
            let first_table = inputs.0.len() as u32;
            worlds[first_world..=last_world].iter().for_each(|world| _ = inputs.add(&[world.tables]));
            let address = |view: &View| first_table + (view.world - batch[0].world) * Tables::LAYOUT.words as u32;
            let input = inputs.0.len() as u32;
            batch.iter().for_each(|view| _ = inputs.add(&[View { world: address(view), ..*view }]));
            let flags = inputs.add(&vec![0u32; batch.len() * strips]);
            let scratch = inputs.0.len().next_multiple_of(32);

            let columns = batch.len() * width;
            let scratch_words =
                (columns * usual.words()).max(AMPLE_WORDS).min(columns * full.words()).min(USABLE_WORDS - scratch);
            self.reserve_spans(encoder, scratch + scratch_words);
            // The first word is the flag of overflow, which earlier batches may have set.
            let uploaded = inputs.upload(&self.context);
            encoder.copy_buffer_to_buffer(&uploaded, 4, &self.spans, 4, inputs.0.len() as u64 * 4 - 4);
            let placed = &worlds[first_world..=last_world];
            let patches: usize = placed.iter().map(|world| world.patches).sum();
            let lamps = placed.iter().map(|world| world.lamps).max().unwrap_or(0);
            let light = (patches > 0 && planes.buffers[0].is_some()).then_some(Demand { patches, lamps, build });
            let job = if light.is_some() { self.open_light(encoder) } else { Job::default() };
            let mut batch = Batch {
                job: Job { input, second_input: flags, scratch: scratch as u32, ..job },
                planes,
                views: first..first + batch.len(),
                first_view: self.context.uniform(&View { world: first_table, ..batch[0] }),
                scratch_words,
                kernels: BUILDS[build as usize],
                light,
                samples: (planes.size.y >> batch[0].light_rows) as usize + SAMPLES_AT_EDGES,
            };
            if usual != full && scratch_words < columns * full.words() {
                self.record_runs(encoder, &batch, usual);
                batch.job.is_redo = 1;
            }
            self.record_runs(encoder, &batch, full);
        }
    }

    /// Whole views where they fit the scratch and the store of light; otherwise one view at a time, in runs of strips.
    fn record_runs(&mut self, encoder: &mut wgpu::CommandEncoder, batch: &Batch<'_>, room: Room) {
        let width = batch.planes.size.x as usize;
        let mut fitting = batch.scratch_words / room.words();
        if batch.light.is_some_and(|light| light.patches > self.light.room as usize) {
            fitting = fitting.min(self.light.room as usize / batch.samples);
        }
        let views_a_run = (fitting / width).max(1);
        let columns_a_run = if fitting >= width { width } else { fitting - fitting % WORKGROUP as usize };
        for first_view in (0..batch.views.len()).step_by(views_a_run) {
            for first in (0..width).step_by(columns_a_run) {
                let views = views_a_run.min(batch.views.len() - first_view);
                let columns = columns_a_run.min(width - first);
                let job = Job {
                    first_view: first_view as u32,
                    first: first as u32,
                    columns: columns as u32,
                    count: (views * columns) as u32,
                    slots: room.slots,
                    layers: room.layers,
                    forks: room.forks,
                    ..batch.job
                };
                self.record_run(encoder, batch, job, views);
            }
        }
    }

    fn record_run(&mut self, encoder: &mut wgpu::CommandEncoder, batch: &Batch<'_>, job: Job, views: usize) {
        let mut workgroups = [job.columns.div_ceil(WORKGROUP) as usize, 1, views];
        let work = &self.spans.clone();
        let first_view = Some(&batch.first_view);
        let [columns, words, packed] = batch.kernels;
        self.dispatch(encoder, Dispatch { kernel: columns, job, work, output: None, first_view, workgroups });
        workgroups[1] = batch.planes.size.y.div_ceil(BAND) as usize;
        if let Some(light) = batch.light {
            self.record_light(
                encoder,
                &Dispatch { kernel: words, job, work, output: None, first_view, workgroups },
                light,
            );
        }
        for (plane, layout, buffer) in batch.planes.wanted() {
            let bytes_a_view = batch.planes.size.element_product() as usize * layout.bytes_per_pixel();
            let start = batch.views.start * bytes_a_view;
            let output = Some((buffer, start / 4..(batch.views.end * bytes_a_view).div_ceil(4)));
            let job = Job { plane, pixel_layout: layout as u32, first_byte: start as u32 % 4, ..job };
            let kernel = if layout == PixelLayout::Rgba { words } else { packed };
            self.dispatch(encoder, Dispatch { kernel, job, work, output, first_view, workgroups });
        }
    }

    fn reserve_spans(&mut self, encoder: &mut wgpu::CommandEncoder, words: usize) {
        if (self.spans.size() as usize) < words * 4 {
            let larger = self.context.storage(words);
            encoder.copy_buffer_to_buffer(&self.spans, 0, &larger, 0, 4);
            self.spans = larger;
        }
    }
}

#[test]
fn a_small_view_among_many_sprites_takes_under_100_kb_of_a_large_batch() {
    use gridcast_core::{Camera, Pose, Sprite, TextureId, World};

    let mut world = World::new(64, 64).unwrap();
    (0..1024).for_each(|_| _ = world.add_sprite(Sprite::new(TextureId::GREY, [9.5, 9.5])).unwrap());
    let cameras = vec![Camera::new(Pose::new(1.5, 1.5, 0.0)); 1000];
    let gpu = super::headless::Headless::new().unwrap();
    let mut recorder = Recorder::new(gpu.device(), gpu.queue()).unwrap();
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    recorder.views(&mut encoder, &[&world], &cameras, Planes::new(64, 64).unwrap()).unwrap();
    assert!((80_000..100_000).contains(&(recorder.spans.size() / 1000)), "{}", recorder.spans.size());
}
