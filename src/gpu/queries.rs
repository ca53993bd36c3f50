//! Records sight and blasts.

use glam::{IVec2, UVec2};
use gridcast_core::kernel::{Wedge, runs, window_cells, window_words};
use gridcast_core::support::{check_centres, check_size, total_of};
use gridcast_core::{Blast, Grid, Result, Sight, Terrain};

use super::context::{MOST_WORKGROUPS, alike_in_size};
use super::pool::Source;
use super::recorder::{Dispatch, Inputs, Recorder, check_output};
use super::shaders::{Job, Kernel, Query, WORKGROUP};
use super::sweeps::Sweeps;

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

pub(super) fn sight_words(sight: &Sight) -> usize {
    window_words(sight.radius())
}

pub(super) fn sight_cost(sight: &Sight) -> usize {
    window_cells(sight.radius()).max(sight_words(sight))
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
        check_output(output, total_of(sights.iter().map(sight_words))?)?;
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
        check_centres(grid, sights.iter().map(Sight::centre))?;
        let tables = &self.sync_grids(encoder, &[grid], &[])?;
        let mut done = 0;
        for sights in runs(sights, MOST_WORKGROUPS, WINDOW_CELLS_A_DISPATCH, sight_cost) {
            let mut words = done..done;
            let query = |sight: &Sight| {
                let window = words.len() as u32;
                words.end += sight_words(sight);
                (Query { centre: sight.centre(), radius: sight.radius(), window, ..Query::default() }, sight.wedge())
            };
            let queries = sights.iter().map(query).collect();
            done = words.end;
            let output = Some((output, union.map_or(words, |words| 0..words)));
            self.record_sweeps(encoder, Sweeps { tables, queries, output, is_merged: union.is_some() });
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
        check_centres(grid, blasts.iter().map(Blast::centre))?;
        clear(encoder, output, total_of(blasts.iter().map(blast_words))?)?;
        self.record_blasts(encoder, grid, blasts, Job::default(), output)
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
        check_centres(grid, blasts.iter().map(Blast::centre))?;
        clear(encoder, output, check_size(size.x.into(), size.y.into())?.element_product() as usize)?;
        for top in (0..size.y).step_by(FIELD_ROWS_A_DISPATCH as usize) {
            let corner = corner.saturating_add(IVec2::Y * top as i32);
            let extent = size.with_y(FIELD_ROWS_A_DISPATCH.min(size.y - top)).as_ivec2();
            let job = Job { corner, extent, merged: 1, ..Job::default() };
            self.record_blasts(encoder, grid, blasts, job, output.slice(u64::from(top * size.x) * 4..))?;
        }
        Ok(())
    }

    /// Each blast has a window of its own in the output, unless the job sums them over its rectangle.
    fn record_blasts(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        grid: &Grid,
        blasts: &[Blast],
        job: Job,
        output: wgpu::BufferSlice<'_>,
    ) -> Result<()> {
        let kernel = Kernel::Blast;
        let mut words = 0..0;
        for blasts in runs(blasts, MOST_WORKGROUPS, WINDOW_CELLS_A_DISPATCH, blast_cost) {
            let alike = || blasts.chunk_by(|a, b| a.tree().id == b.tree().id && a.falloff() == b.falloff());
            let trees = Vec::from_iter(alike().map(|blasts| tree_sources(&blasts[0])));
            let mut inputs = Inputs::default();
            let tables = inputs.add(&self.sync_grids(encoder, &[grid], trees.as_flattened())?);
            let mut queries = Vec::new();
            words.start = words.end;
            for (blasts, [nodes, leaves]) in alike().zip(&trees) {
                let weights = blasts[0].falloff().weights();
                let shared = Query {
                    radius: blasts[0].tree().radius,
                    nodes: self.scene.address(nodes),
                    leaves: self.scene.address(leaves),
                    leaf_count: leaves.words as u32,
                    weights: inputs.add(weights),
                    weight_count: weights.len() as u32,
                    ..Query::default()
                };
                for blast in blasts {
                    let window = words.len() as u32;
                    let query = Query { centre: blast.centre(), force: blast.thousandths(), window, ..shared };
                    queries.push((query, blast.wedge()));
                    words.end += blast_words(blast);
                }
            }
            queries.sort_by_key(|(query, _)| blast_workgroups(query));
            let (queries, wedges): (Vec<Query>, Vec<Wedge>) = queries.into_iter().unzip();
            let mut job = Job { tables, input: inputs.add(&queries), second_input: inputs.add(&wedges), ..job };
            let written = if job.merged == 0 { words.clone() } else { 0..job.extent.element_product() as usize };
            let work = &inputs.upload(&self.context);
            for (alike, workgroups) in alike_in_size(&queries, blast_workgroups) {
                let workgroups = [workgroups, alike.len(), 1];
                let output = Some((output, written.clone()));
                self.dispatch(encoder, Dispatch { kernel, job, work, output, first_view: None, workgroups });
                job.first += alike.len() as u32;
            }
        }
        Ok(())
    }
}

/// The nodes and the leaves.
fn tree_sources(blast: &Blast) -> [Source<'_>; 2] {
    let tree = blast.tree();
    [Source::constant(tree.id, &tree.nodes), Source::constant(!tree.id, &tree.leaves)]
}

fn blast_workgroups(query: &Query) -> usize {
    query.leaf_count.div_ceil(WORKGROUP) as usize
}
