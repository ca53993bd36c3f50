//! Records sight and blasts.

use glam::{IVec2, UVec2};
use gridcast_core::kernel::{Wedge, runs, window_cells};
use gridcast_core::support::{check_centres, check_size, total_of};
use gridcast_core::{Blast, Grid, Result, Sight, Terrain};

use super::context::{MOST_WORKGROUPS, alike_in_size};
use super::pool::Source;
use super::recorder::{Dispatch, Inputs, Recorder, check_output};
use super::shaders::{Job, Kernel, Query, Tables, WORKGROUP};
use super::sweeps::{Sweeps, window_words};

/// Bounds a dispatch's time, its output, and the trees that it needs on the device.
pub(super) const WINDOW_CELLS_A_DISPATCH: usize = 6 << 20;
/// The rows of the widest field that fit in one binding.
const FIELD_ROWS_A_DISPATCH: u32 = 4000;

pub(super) fn blast_words(blast: &Blast) -> usize {
    window_cells(blast.tree().radius)
}

pub(super) fn blast_cost(blast: &Blast) -> usize {
    blast_words(blast) + blast.falloff().weights().len()
}

pub(super) fn sight_cost(sight: &Sight) -> usize {
    window_cells(sight.radius()).max(window_words(sight.radius()))
}

fn clear(encoder: &mut wgpu::CommandEncoder, output: wgpu::BufferSlice<'_>, words: usize) -> Result<()> {
    check_output(output, words)?;
    encoder.clear_buffer(output.buffer(), output.offset(), Some(words as u64 * 4));
    Ok(())
}

impl Recorder {
    /// Records sight. Each query writes a window of `2r + 1` rows, each padded to a multiple of 64
    /// bits, in which bit `dx + r` of row `dy + r` is set if that cell is seen.
    pub fn sight(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        grid: &Grid,
        sights: &[Sight],
        output: wgpu::BufferSlice<'_>,
    ) -> Result<()> {
        check_output(output, total_of(sights.iter().map(|sight| window_words(sight.radius())))?)?;
        self.record_sight(encoder, grid, sights, output, None)
    }

    /// Records sight, and adds what anyone sees to a bit for each cell of the map, in rows padded to
    /// a multiple of 32 bits. It clears nothing, so the buffer can remember what has ever been seen.
    pub fn sight_union(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        grid: &Grid,
        sights: &[Sight],
        output: wgpu::BufferSlice<'_>,
    ) -> Result<()> {
        let words = (grid.size().x.div_ceil(32) * grid.size().y) as usize;
        check_output(output, words)?;
        self.record_sight(encoder, grid, sights, output, Some(words))
    }

    fn record_sight(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        grid: &Grid,
        sights: &[Sight],
        output: wgpu::BufferSlice<'_>,
        union: Option<usize>,
    ) -> Result<()> {
        check_centres(grid, sights.iter().map(|sight| sight.centre()))?;
        let (tables, mut done) = (self.sync_grid(encoder, grid, &[])?, 0);
        for sights in runs(sights, MOST_WORKGROUPS, WINDOW_CELLS_A_DISPATCH, sight_cost) {
            let mut words = done..done;
            let query = |sight: &Sight| {
                let window = words.len() as u32;
                words.end += window_words(sight.radius());
                (Query { centre: sight.centre(), radius: sight.radius(), window, ..Query::default() }, sight.wedge())
            };
            let queries = sights.iter().map(query).collect();
            done = words.end;
            let output = Some((output, union.map_or(words, |words| 0..words)));
            let kernels = [Kernel::Sweep, Kernel::Sight];
            self.record_sweeps(
                encoder,
                Sweeps { kernels, tables: &[tables], queries, output, is_merged: union.is_some() },
            );
        }
        Ok(())
    }

    /// Records blasts. Each writes `2r + 1` rows of `2r + 1` words: the force at that cell in
    /// thousandths, zero if it is not reached, with the top bit set if it is destroyed.
    pub fn blasts(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        grid: &Grid,
        blasts: &[Blast],
        output: wgpu::BufferSlice<'_>,
    ) -> Result<()> {
        check_centres(grid, blasts.iter().map(|blast| blast.centre()))?;
        clear(encoder, output, total_of(blasts.iter().map(blast_words))?)?;
        self.record_blasts(encoder, grid, blasts, Job::default(), |words| (output, words))
    }

    /// Records blasts summed over a rectangle of cells: a word for each, row by row, that holds the
    /// force in thousandths, or `u32::MAX` if the sum is greater than that.
    pub fn blast_field(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        grid: &Grid,
        blasts: &[Blast],
        corner: IVec2,
        size: UVec2,
        output: wgpu::BufferSlice<'_>,
    ) -> Result<()> {
        check_centres(grid, blasts.iter().map(|blast| blast.centre()))?;
        clear(encoder, output, check_size(size.x.into(), size.y.into())?.element_product() as usize)?;
        for top in (0..size.y).step_by(FIELD_ROWS_A_DISPATCH as usize) {
            let extent = size.with_y(FIELD_ROWS_A_DISPATCH.min(size.y - top));
            let job = Job {
                corner: corner.saturating_add(IVec2::Y * top as i32),
                extent: extent.as_ivec2(),
                merged: 1,
                ..Job::default()
            };
            self.record_blasts(encoder, grid, blasts, job, |_| {
                (output, (top * size.x) as usize..((top + extent.y) * size.x) as usize)
            })?;
        }
        Ok(())
    }

    fn record_blasts<'a>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        grid: &Grid,
        blasts: &[Blast],
        job: Job,
        output: impl Fn(Words) -> (wgpu::BufferSlice<'a>, Words),
    ) -> Result<()> {
        fn tree(blast: &Blast) -> [Source<'_>; 2] {
            let tree = blast.tree();
            [Source::constant(tree.id, &tree.nodes), Source::constant(!tree.id, &tree.leaves)]
        }
        let mut done = 0;
        for blasts in runs(blasts, MOST_WORKGROUPS, WINDOW_CELLS_A_DISPATCH, blast_cost) {
            let alike = || blasts.chunk_by(|a, b| a.tree().id == b.tree().id && a.falloff() == b.falloff());
            let trees: Vec<Source<'_>> = alike().flat_map(|blasts| tree(&blasts[0])).collect();
            let mut batch = Batch::new(self.sync_grid(encoder, grid, &trees)?, done);
            for blasts in alike() {
                let ([nodes, leaves], weights) = (tree(&blasts[0]), blasts[0].falloff().weights());
                let shared = Query {
                    radius: blasts[0].tree().radius,
                    nodes: self.scene.address(&nodes),
                    leaves: self.scene.address(&leaves),
                    leaf_count: leaves.words() as u32,
                    weights: batch.inputs.add(weights),
                    weight_count: weights.len() as u32,
                    ..Query::default()
                };
                for blast in blasts {
                    let query = Query { centre: blast.centre(), force: blast.thousandths(), ..shared };
                    batch.add(query, blast.wedge(), blast_words(blast), leaves.words().div_ceil(WORKGROUP as usize));
                }
            }
            done = batch.words.end;
            let output = output(batch.words.clone());
            self.run_blasts(encoder, batch, job, output);
        }
        Ok(())
    }

    fn run_blasts(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        mut batch: Batch,
        job: Job,
        output: (wgpu::BufferSlice<'_>, Words),
    ) {
        batch.queries.sort_by_key(|&(_, _, workgroups)| workgroups);
        let (queries, wedges): (Vec<Query>, Vec<Wedge>) =
            batch.queries.iter().map(|&(query, wedge, _)| (query, wedge)).unzip();
        let mut job = Job { input: batch.inputs.add(&queries), second_input: batch.inputs.add(&wedges), ..job };
        let work = &batch.inputs.upload(&self.context);
        for (alike, workgroups) in alike_in_size(&batch.queries, |&(_, _, workgroups)| workgroups) {
            let workgroups = [workgroups, alike.len(), 1];
            let output = Some(output.clone());
            self.dispatch(encoder, Dispatch { kernel: Kernel::Blast, job, work, output, first_view: None, workgroups });
            job.first += alike.len() as u32;
        }
    }
}

type Words = std::ops::Range<usize>;

/// The blasts of one binding of the output. Its inputs begin with the grid's tables.
struct Batch {
    inputs: Inputs,
    /// Each with its cone and the workgroups that it needs.
    queries: Vec<(Query, Wedge, usize)>,
    /// Their windows in the output.
    words: Words,
}

impl Batch {
    fn new(tables: Tables, first_word: usize) -> Self {
        let mut inputs = Inputs::default();
        inputs.add(&[tables]);
        Self { inputs, queries: Vec::new(), words: first_word..first_word }
    }

    fn add(&mut self, query: Query, wedge: Wedge, words: usize, workgroups: usize) {
        self.queries.push((Query { window: self.words.len() as u32, ..query }, wedge, workgroups));
        self.words.end += words;
    }
}
