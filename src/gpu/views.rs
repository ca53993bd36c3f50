//! Records views: brings their worlds and light up to date on the device, then hands over to the passes.

use std::collections::HashSet;

use gridcast_core::kernel::{GridTables, Scenery, Shared, View, WorldTables, make_views};
use gridcast_core::support::total;
use gridcast_core::{Camera, Result, World};

use super::context::USABLE_WORDS;
use super::light_store::LightStore;
use super::planes::Planes;
use super::pool::Source;
use super::recorder::{Recorder, check_output};
use super::resident::{Placed, Resident};
use super::shaders::Tables;
use super::view_passes::layer_room;

/// A world and its views.
type Scene<'a> = (&'a Scenery<'a>, &'a [View]);

/// A world's tables.
struct Sources<'a> {
    cells: Source<'a>,
    /// The part that worlds share, and the rest.
    texels: [Source<'a>; 2],
    scene: [Source<'a>; 9],
    /// The store that all worlds share comes first.
    light: [Source<'a>; 7],
}

impl<'a> Sources<'a> {
    fn new(world: &'a Scenery<'a>, store: &'a LightStore) -> Self {
        let grid = GridTables::of(world.grid());
        let tables = WorldTables::of(*world);
        let light = store.plans.get(world).map_or([Source::NONE; _], |plan| {
            [
                store.source(),
                Source::tracked(&plan.lighting),
                Source::tracked(&plan.edits),
                Source::tracked(&plan.lamps),
                Source::tracked(&plan.casters),
                Source::tracked(&plan.buckets),
                Source::tracked(&plan.listed),
            ]
        });
        Self {
            cells: Source::tracked(grid.cells),
            texels: [shared(tables.shared_texels), Source::tracked(tables.own_texels)],
            light,
            scene: [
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
    /// world for all, one for each, or anything between.
    pub fn views(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        worlds: &[&World],
        cameras: &[Camera],
        planes: Planes<'_>,
    ) -> Result<()> {
        let mut views = Vec::new();
        let worlds = &Scenery::of_each(worlds);
        make_views(worlds, cameras, planes.size, &mut views)?;
        self.record_views(encoder, worlds, &views, planes)
    }

    pub(super) fn record_views(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        worlds: &[Scenery<'_>],
        views: &[View],
        planes: Planes<'_>,
    ) -> Result<()> {
        let pixels = planes.size.element_product() as usize;
        for (_, layout, buffer) in planes.wanted() {
            check_output(buffer, total(views.len(), pixels * layout.bytes_per_pixel())?.div_ceil(4))?;
        }
        let scenes: Vec<Scene<'_>> =
            views.chunk_by(|a, b| a.world == b.world).map(|views| (&worlds[views[0].world as usize], views)).collect();
        scenes.iter().filter(|(world, _)| world.is_lit()).for_each(|(world, _)| _ = self.light.plans.follow(world));
        if self.light.fit() {
            self.resident = Resident::default();
        }
        let epoch = self.epoch();
        let mut placed = Vec::with_capacity(scenes.len());
        let mut changed = Vec::new();
        for (index, &(world, _)) in scenes.iter().enumerate() {
            let resident = self.resident.get(world, self.light.plans.get(world), epoch);
            placed.push(resident.copied().unwrap_or_default());
            if resident.is_none() {
                changed.push(index);
            }
        }
        let changed_scenes: Vec<Scene<'_>> = changed.iter().map(|&index| scenes[index]).collect();
        encoder.clear_buffer(&self.spans, 0, Some(4));
        if changed.len() < scenes.len() && self.worlds_that_fit(&changed_scenes) >= changed.len() {
            let fresh = self.sync_worlds(encoder, &changed_scenes)?;
            changed.iter().zip(fresh).for_each(|(&index, fresh)| placed[index] = fresh);
            // Making room for the changed worlds may have dropped the others.
            if self.epoch() == epoch {
                self.record_passes(encoder, views, &placed, planes, 0);
                return Ok(());
            }
        }
        let (mut rest, mut done) = (&scenes[..], 0);
        while let Some(group) = rest.split_off(..self.worlds_that_fit(rest)) {
            let placed = self.sync_worlds(encoder, group)?;
            let count: usize = group.iter().map(|(_, views)| views.len()).sum();
            self.record_passes(encoder, &views[done..done + count], &placed, planes, done);
            done += count;
        }
        Ok(())
    }

    /// How many of these worlds, from the first, the buffers can hold at once; at least one.
    fn worlds_that_fit(&self, worlds: &[Scene<'_>]) -> usize {
        let (mut counted, mut totals) = (HashSet::new(), [0; 3]);
        let fitting = worlds.iter().take_while(|(world, _)| {
            let Sources { cells, texels, scene, light } = Sources::new(world, &self.light);
            for (pool, sources) in [(0, &[cells][..]), (1, &texels), (2, &scene), (2, &light)] {
                let new = sources.iter().filter(|source| source.words != 0 && counted.insert((pool, source.id)));
                totals[pool] += new.map(|source| source.words).sum::<usize>();
            }
            totals.iter().all(|&words| words <= USABLE_WORDS)
        });
        fitting.count().max(1)
    }

    fn sync_worlds(&mut self, encoder: &mut wgpu::CommandEncoder, worlds: &[Scene<'_>]) -> Result<Vec<Placed>> {
        let sources: Vec<Sources<'_>> = worlds.iter().map(|(world, _)| Sources::new(world, &self.light)).collect();
        self.cells.sync(encoder, &sources.iter().map(|world| world.cells).collect::<Vec<_>>())?;
        self.texels.sync(encoder, &sources.iter().flat_map(|world| world.texels).collect::<Vec<_>>())?;
        self.scene.sync(
            encoder,
            &sources.iter().flat_map(|world| world.scene.into_iter().chain(world.light)).collect::<Vec<_>>(),
        )?;
        let placed = worlds.iter().zip(&sources).map(|((world, _), sources)| {
            let [_, stacks, solids, pictures, storeys, mips, billboards, links, heads] =
                sources.scene.map(|source| self.scene.address(&source));
            let [_, lighting, edits, lamps, casters, buckets, listed] =
                sources.light.map(|source| self.scene.address(&source));
            let shared_texels = sources.texels[0].words as u32;
            let tables = Tables {
                texels: self.texels.address(&sources.texels[0]),
                shared_texels,
                own_texels: self.texels.address(&sources.texels[1]).wrapping_sub(shared_texels),
                lists_across: WorldTables::of(**world).lists_across,
                stacks,
                solids,
                pictures,
                mips,
                billboards,
                links,
                heads,
                lighting,
                edits,
                lamps,
                casters,
                buckets,
                listed,
                storeys,
                ..self.grid_tables(world.grid())
            };
            let (patches, lamps) =
                self.light.plans.get(world).map_or((0, 0), |plan| (plan.patches(world), plan.most_lamps));
            Placed { tables, layer_room: layer_room(world), patches, lamps }
        });
        let placed = Vec::from_iter(placed);
        for ((world, _), &placed) in worlds.iter().zip(&placed) {
            self.resident.insert(world, self.light.plans.get(world), self.epoch(), placed);
        }
        Ok(placed)
    }
}
