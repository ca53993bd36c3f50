//! Records views: the light passes, the column pass, then the pixel pass for each plane.

use std::collections::HashSet;

use glam::UVec2;
use gridcast_core::internal::{View, check_frame_size, make_views, total};
use gridcast_core::{Camera, Result, Terrain, World};

use super::context::BINDING_WORDS;
use super::light_passes::Pacer;
use super::lighting::Lighting;
use super::pool::Source;
use super::recorder::{Dispatch, Inputs, Recorder, check_output};
use super::shaders::{Job, Kernel, ROWS_AN_INVOCATION, SPAN_WORDS, Tables, WORKGROUP};
use gridcast_core::limits::{COLUMN_LAYERS, COLUMN_SURFACES};

/// What a dispatch may fill of a binding, leaving room for alignment.
const USABLE_WORDS: usize = BINDING_WORDS - 128;

/// The buffers that views are drawn into, four bytes a pixel, laid out as in a [`Target`](crate::Target).
#[derive(Clone, Copy, Debug)]
pub struct Planes<'a> {
    size: UVec2,
    pub(super) buffers: [Option<wgpu::BufferSlice<'a>>; 3],
}

impl<'a> Planes<'a> {
    /// For views of this size, with no planes yet.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Ok(Self { size: check_frame_size(width, height)?, buffers: [None; 3] })
    }

    /// Asks for red, green, blue and alpha bytes.
    pub fn with_colour(mut self, colour: wgpu::BufferSlice<'a>) -> Self {
        self.buffers[0] = Some(colour);
        self
    }

    /// Asks for depth as `f32`.
    pub fn with_depth(mut self, depth: wgpu::BufferSlice<'a>) -> Self {
        self.buffers[1] = Some(depth);
        self
    }

    /// Asks for [ids](crate::PixelId) as `u32`.
    pub fn with_ids(mut self, ids: wgpu::BufferSlice<'a>) -> Self {
        self.buffers[2] = Some(ids);
        self
    }
}

/// A world's tables. Derived ids differ from their parent's in bits that no counter reaches.
struct Sources<'a> {
    cells: Source<'a>,
    texels: Source<'a>,
    /// Matters, looks, mips, billboards, links, heads, the light's chunks, and its store.
    scene: [Source<'a>; 8],
}

impl<'a> Sources<'a> {
    fn new(world: &'a World, lighting: Option<&'a Lighting>) -> Self {
        let (atlas, sprites, none) = (&world.atlas, &world.sprites, Source::scratch(0, 0));
        let [chunks, store] = lighting.map_or([none; 2], |Lighting { plan, .. }| {
            let chunks = Source::tracked(&plan.table);
            [chunks, Source::scratch(!chunks.id(), plan.store_words())]
        });
        Self {
            cells: Source::tracked(&world.grid().cells),
            texels: Source::constant(atlas.id, &atlas.texels),
            scene: [
                Source::tracked(&world.grid().matters),
                Source::tracked(&world.looks),
                Source::constant(atlas.id, &atlas.mips),
                Source::tracked(&sprites.billboards),
                Source::tracked(&sprites.links),
                Source::tracked(&sprites.heads),
                chunks,
                store,
            ],
        }
    }
}

impl Recorder {
    /// Records one view for each camera. The cameras are dealt out to the worlds in equal runs: one
    /// world for all, one for each, or anything between. Returns how many lights it recomputes.
    pub fn views(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        worlds: &[&World],
        cameras: &[Camera],
        planes: Planes<'_>,
    ) -> Result<usize> {
        let mut views = Vec::new();
        make_views(worlds, cameras, planes.size, &mut views)?;
        self.lighting.begin(worlds);
        self.record_views(encoder, worlds, &views, planes, &mut |_| Ok(()))
    }

    /// `pause` is called after each long run of light, and may submit the encoder and begin another.
    pub(super) fn record_views(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        worlds: &[&World],
        views: &[View],
        planes: Planes<'_>,
        pause: &mut dyn FnMut(&mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<usize> {
        let pixels = planes.size.element_product() as usize;
        planes.buffers.iter().flatten().try_for_each(|&plane| check_output(plane, total(views.len(), pixels)?))?;
        let by_world: Vec<(&World, &[View])> =
            views.chunk_by(|a, b| a.world == b.world).map(|views| (worlds[views[0].world as usize], views)).collect();
        for (world, _) in by_world.iter().filter(|(world, _)| !world.lamps.is_empty()) {
            self.lighting.update(world, |lighting| lighting.plan.follow(world), Lighting::bytes)?;
        }
        encoder.clear_buffer(&self.spans, 0, Some(4));
        let (mut rest, mut done, mut recomputed) = (&by_world[..], 0, 0);
        let mut pacer = Pacer::new(pause);
        while let Some(group) = rest.split_off(..self.worlds_that_fit(rest)) {
            let tables = self.sync_worlds(encoder, group)?;
            for (&(world, views), tables) in group.iter().zip(&tables).filter(|((world, _), _)| !world.lamps.is_empty())
            {
                let generation = self.scene.generation(&Sources::new(world, self.lighting.get(world)).scene[7]);
                let work =
                    self.lighting.update(world, |lighting| lighting.take_work(generation, views), Lighting::bytes);
                recomputed += work.sights.len();
                self.record_light(encoder, &work, tables, &mut pacer)?;
            }
            let count: usize = group.iter().map(|(_, views)| views.len()).sum();
            let layers = group.iter().map(|(world, _)| layer_room(world)).max().unwrap_or(0);
            self.record_passes(encoder, &views[done..done + count], &tables, layers, planes, done);
            done += count;
        }
        Ok(recomputed)
    }

    /// How many of these worlds, from the first, the buffers can hold at once; at least one.
    fn worlds_that_fit(&self, worlds: &[(&World, &[View])]) -> usize {
        let (mut counted, mut totals) = (HashSet::new(), [0; 3]);
        let fitting = worlds.iter().take_while(|(world, _)| {
            let Sources { cells, texels, scene } = Sources::new(world, self.lighting.get(world));
            for (pool, source) in [(0, cells), (1, texels)].into_iter().chain(scene.map(|source| (2, source))) {
                if source.words() != 0 && counted.insert((pool, source.id())) {
                    totals[pool] += source.words();
                }
            }
            totals.iter().all(|&words| words <= USABLE_WORDS)
        });
        fitting.count().max(1)
    }

    fn sync_worlds(&mut self, encoder: &mut wgpu::CommandEncoder, worlds: &[(&World, &[View])]) -> Result<Vec<Tables>> {
        let sources: Vec<Sources<'_>> =
            worlds.iter().map(|(world, _)| Sources::new(world, self.lighting.get(world))).collect();
        self.cells.sync(&self.context, encoder, &sources.iter().map(|world| world.cells).collect::<Vec<_>>())?;
        self.texels.sync(&self.context, encoder, &sources.iter().map(|world| world.texels).collect::<Vec<_>>())?;
        self.scene.sync(&self.context, encoder, &sources.iter().flat_map(|world| world.scene).collect::<Vec<_>>())?;
        let tables = worlds.iter().zip(&sources).map(|((world, _), sources)| {
            let [_, looks, mips, billboards, links, heads, light_chunks, light_store] =
                sources.scene.map(|source| self.scene.address(&source));
            Tables {
                light_size: self.lighting.get(world).map_or(UVec2::ZERO, |lighting| lighting.plan.size).as_ivec2(),
                texels: self.texels.address(&sources.texels),
                lists_across: world.sprites.across,
                looks,
                mips,
                billboards,
                links,
                heads,
                light_chunks,
                light_store,
                ..self.grid_tables(world.grid())
            }
        });
        Ok(tables.collect())
    }

    /// Draws views of worlds that are on the device, after `skipped` earlier ones in the planes.
    fn record_passes(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        views: &[View],
        tables: &[Tables],
        layers: u32,
        planes: Planes<'_>,
        skipped: usize,
    ) {
        let (width, pixels) = (planes.size.x as usize, planes.size.element_product() as usize);
        let column_words = (1 + layers + SPAN_WORDS * (layers + planes.size.y.min(COLUMN_SURFACES))) as usize;
        let input_words = View::LAYOUT.words + Tables::LAYOUT.words;
        // Whole views where they fit; otherwise one view, in runs of columns.
        let at_once = (USABLE_WORDS / pixels.max(width * column_words + input_words)).max(1);
        for (number, batch) in views.chunks(at_once).enumerate() {
            let [first_world, last_world] =
                [batch[0], batch[batch.len() - 1]].map(|view| (view.world - views[0].world) as usize);
            let mut inputs = Inputs(vec![0]);
            let first_table = inputs.add(&tables[first_world..=last_world]);
            let address = |view: &View| first_table + (view.world - batch[0].world) * Tables::LAYOUT.words as u32;
            let batch: Vec<View> = batch.iter().map(|view| View { world: address(view), ..*view }).collect();
            let job = Job {
                input: inputs.add(&batch),
                scratch: inputs.0.len().next_multiple_of(32) as u32,
                layers,
                ..Job::default()
            };
            let (columns, run) = (batch.len() * width, (BINDING_WORDS - job.scratch as usize) / column_words);
            self.reserve_spans(encoder, job.scratch as usize + columns.min(run) * column_words);
            encoder.copy_buffer_to_buffer(
                &inputs.upload(&self.context),
                4,
                &self.spans,
                4,
                inputs.0.len() as u64 * 4 - 4,
            );

            let (work, first_view) = (&self.spans.clone(), Some(&self.context.uniform(&batch[0])));
            let start = (skipped + number * at_once) * pixels;
            for first in (0..columns).step_by(run) {
                let count = run.min(columns - first);
                let (job, across) =
                    (Job { first: first as u32, count: count as u32, ..job }, count.div_ceil(WORKGROUP as usize));
                self.dispatch(
                    encoder,
                    Dispatch { kernel: Kernel::Columns, job, work, output: None, first_view, workgroups: [across, 1] },
                );
                for (buffer, plane) in planes.buffers.into_iter().zip(0..).filter(|(buffer, _)| buffer.is_some()) {
                    let output = buffer.map(|buffer| (buffer, start..start + batch.len() * pixels));
                    let workgroups = [across, planes.size.y.div_ceil(ROWS_AN_INVOCATION) as usize];
                    self.dispatch(
                        encoder,
                        Dispatch {
                            kernel: Kernel::Pixels,
                            job: Job { plane, ..job },
                            work,
                            output,
                            first_view,
                            workgroups,
                        },
                    );
                }
            }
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

/// The most layers that one column of a world can have.
fn layer_room(world: &World) -> u32 {
    let panes = if world.has_panes { world.size().element_sum() } else { 0 };
    (panes + world.sprites.count() as u32).min(COLUMN_LAYERS)
}
