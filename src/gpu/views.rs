//! Records views: brings their worlds and light up to date on the device, then hands over to the passes.

use std::collections::HashSet;

use glam::UVec2;
use gridcast_core::kernel::{GridTables, Plan, Shared, View, Work, WorldTables, in_any_view, make_views};
use gridcast_core::support::total;
use gridcast_core::{Camera, Result, World};

use super::context::USABLE_WORDS;
use super::light_passes::Pacer;
use super::planes::Planes;
use super::pool::Source;
use super::recorder::{Recorder, check_output};
use super::resident::Placed;
use super::shaders::Tables;
use super::view_passes::layer_room;

/// A world and its views.
type Scene<'a> = (&'a World, &'a [View]);

/// A world's tables. Derived ids differ from their parent's in bits that no counter reaches.
struct Sources<'a> {
    cells: Source<'a>,
    /// The part that worlds share, and the rest.
    texels: [Source<'a>; 2],
    /// The light's store comes first.
    scene: [Source<'a>; 11],
}

impl<'a> Sources<'a> {
    fn new(world: &'a World, plan: Option<&'a Plan>) -> Self {
        let grid = GridTables::of(world.grid());
        let tables = WorldTables::of(world);
        let [chunks, store] = plan.map_or([Source::NONE; 2], |plan| {
            let chunks = Source::tracked(&plan.table);
            [chunks, Source::scratch(!chunks.id, plan.store_words())]
        });
        Self {
            cells: Source::tracked(grid.cells),
            texels: [shared(tables.shared_texels), Source::tracked(tables.own_texels)],
            scene: [
                store,
                chunks,
                Source::tracked(grid.matters),
                Source::tracked(tables.stacks),
                Source::tracked(tables.solids),
                Source::tracked(tables.pictures),
                Source::tracked(tables.storeys),
                shared(tables.mips),
                Source::tracked(tables.billboards),
                Source::tracked(tables.links),
                Source::tracked(tables.heads),
            ],
        }
    }
}

fn shared<T: bytemuck::Pod>(Shared { items, key }: Shared<'_, T>) -> Source<'_> {
    key.map_or(Source::tracked(items), |key| Source::constant(key, items))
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
        for (_, layout, buffer) in planes.wanted() {
            check_output(buffer, total(views.len(), pixels * layout.bytes_per_pixel())?.div_ceil(4))?;
        }
        let scenes: Vec<Scene<'_>> =
            views.chunk_by(|a, b| a.world == b.world).map(|views| (worlds[views[0].world as usize], views)).collect();
        let epoch = self.epoch();
        let mut placed = Vec::with_capacity(scenes.len());
        let mut changed = Vec::new();
        for (index, &(world, _)) in scenes.iter().enumerate() {
            let resident = self.resident.get(world, epoch);
            placed.push(resident.copied().unwrap_or_default());
            if resident.is_none() {
                changed.push(index);
            }
        }
        let changed_scenes: Vec<Scene<'_>> = changed.iter().map(|&index| scenes[index]).collect();
        self.follow_light(&changed_scenes)?;
        encoder.clear_buffer(&self.spans, 0, Some(4));
        let pacer = &mut Pacer { steps: 0, recomputed: 0, pause };
        if changed.len() < scenes.len() && self.worlds_that_fit(&changed_scenes) >= changed.len() {
            let fresh = self.prepare(encoder, &changed_scenes, pacer)?;
            changed.iter().zip(fresh).for_each(|(&index, fresh)| placed[index] = fresh);
            // Making room for the changed worlds may have dropped the others.
            if self.epoch() == epoch {
                self.record_passes(encoder, views, &placed, planes, 0);
                return Ok(pacer.recomputed);
            }
        }
        self.follow_light(&scenes)?;
        let (mut rest, mut done) = (&scenes[..], 0);
        while let Some(group) = rest.split_off(..self.worlds_that_fit(rest)) {
            let placed = self.prepare(encoder, group, pacer)?;
            let count: usize = group.iter().map(|(_, views)| views.len()).sum();
            self.record_passes(encoder, &views[done..done + count], &placed, planes, done);
            done += count;
        }
        Ok(pacer.recomputed)
    }

    fn follow_light(&mut self, scenes: &[Scene<'_>]) -> Result<()> {
        let mut lit = scenes.iter().filter(|(world, _)| !WorldTables::of(world).lamps.is_empty());
        lit.try_for_each(|(world, _)| self.lighting.update(world, |plan| plan.follow(world), Plan::bytes))
    }

    /// Records the uploads and the light that some scenes need.
    fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scenes: &[Scene<'_>],
        pacer: &mut Pacer<'_>,
    ) -> Result<Vec<Placed>> {
        let all_placed = self.sync_worlds(encoder, scenes)?;
        let mut works = Vec::new();
        let mut lit_tables = Vec::new();
        for (&(world, views), placed) in scenes.iter().zip(&all_placed) {
            if !WorldTables::of(world).lamps.is_empty() {
                let is_lost = self.scene.take_is_blank(&Sources::new(world, self.lighting.get(world)).scene[0]);
                works.push(self.lighting.update(world, |plan| take_work(plan, is_lost, views), Plan::bytes));
                lit_tables.push(placed.tables);
            }
            if self.lighting.get(world).is_none_or(Plan::is_settled) {
                self.resident.insert(world, self.epoch(), *placed);
            }
        }
        self.record_light(encoder, &works, &lit_tables, pacer).map(|()| all_placed)
    }

    /// How many of these worlds, from the first, the buffers can hold at once; at least one.
    fn worlds_that_fit(&self, worlds: &[Scene<'_>]) -> usize {
        let (mut counted, mut totals) = (HashSet::new(), [0; 3]);
        let fitting = worlds.iter().take_while(|(world, _)| {
            let Sources { cells, texels, scene } = Sources::new(world, self.lighting.get(world));
            for (pool, sources) in [&[cells][..], &texels, &scene].into_iter().enumerate() {
                let new = sources.iter().filter(|source| source.words != 0 && counted.insert((pool, source.id)));
                totals[pool] += new.map(|source| source.words).sum::<usize>();
            }
            totals.iter().all(|&words| words <= USABLE_WORDS)
        });
        fitting.count().max(1)
    }

    fn sync_worlds(&mut self, encoder: &mut wgpu::CommandEncoder, worlds: &[Scene<'_>]) -> Result<Vec<Placed>> {
        let sources: Vec<Sources<'_>> =
            worlds.iter().map(|(world, _)| Sources::new(world, self.lighting.get(world))).collect();
        self.cells.sync(encoder, &sources.iter().map(|world| world.cells).collect::<Vec<_>>())?;
        self.texels.sync(encoder, &sources.iter().flat_map(|world| world.texels).collect::<Vec<_>>())?;
        self.scene.sync(encoder, &sources.iter().flat_map(|world| world.scene).collect::<Vec<_>>())?;
        let placed = worlds.iter().zip(&sources).map(|((world, _), sources)| {
            let [light_store, light_chunks, _, stacks, solids, pictures, storeys, mips, billboards, links, heads] =
                sources.scene.map(|source| self.scene.address(&source));
            let shared_texels = sources.texels[0].words as u32;
            let tables = Tables {
                light_size: self.lighting.get(world).map_or(UVec2::ZERO, |plan| plan.size).as_ivec2(),
                texels: self.texels.address(&sources.texels[0]),
                shared_texels,
                own_texels: self.texels.address(&sources.texels[1]).wrapping_sub(shared_texels),
                lists_across: WorldTables::of(world).lists_across,
                stacks,
                solids,
                pictures,
                mips,
                billboards,
                links,
                heads,
                light_chunks,
                light_store,
                storeys,
                ..self.grid_tables(world.grid())
            };
            Placed { tables, layer_room: layer_room(world) }
        });
        Ok(placed.collect())
    }
}

/// The light that some views need. `is_lost` says that the store no longer holds what was found before.
fn take_work(plan: &mut Plan, is_lost: bool, views: &[View]) -> Work {
    if is_lost {
        plan.forget_results();
    }
    plan.schedule(in_any_view(views));
    std::mem::take(&mut plan.work)
}
