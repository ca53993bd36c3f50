//! Records rays and scans.

use glam::IVec2;
use gridcast_core::kernel::{Beam, GridTables, Needs, aim};
use gridcast_core::support::total;
use gridcast_core::{Grid, Lidar, Pose, Ray, Result, Terrain};
use rustc_hash::FxHashMap;

use super::context::{MOST_WORKGROUPS, USABLE_WORDS};
use super::pool::Source;
use super::recorder::{Dispatch, Inputs, Recorder, check_output};
use super::shaders::{Job, Kernel, Tables, WORKGROUP};

const RAYS_A_DISPATCH: usize = MOST_WORKGROUPS * WORKGROUP as usize;

/// The grids of one dispatch, each once, and which of them each of its beams is cast in.
#[derive(Default)]
struct Distinct<'a> {
    grids: Vec<&'a Grid>,
    numbers: Vec<u32>,
}

impl<'a> Distinct<'a> {
    /// Takes as many from the front as the device can hold at once, and at least one.
    fn of(grids: &[&'a Grid]) -> Self {
        let mut distinct = Self::default();
        let mut known = FxHashMap::default();
        let mut words = 0;
        for &grid in grids {
            let number = *known.entry(std::ptr::from_ref(grid)).or_insert(distinct.grids.len());
            if number == distinct.grids.len() {
                // A cell takes two bytes in one buffer, and one in the other beside the materials.
                words += (grid.size().element_product() as usize).div_ceil(2)
                    + size_of_val(&GridTables::of(grid).matters[..]);
                if words > USABLE_WORDS && number > 0 {
                    break;
                }
                distinct.grids.push(grid);
            }
            distinct.numbers.push(number as u32);
        }
        distinct
    }
}

impl Recorder {
    /// Records rays. Each writes two words: the distance as an `f32`, infinite for a miss, and
    /// `cell_x | cell_y << 13 | face << 26`, faces counting north, east, south, west, inside from 0.
    pub fn rays(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        grid: &Grid,
        rays: &[Ray],
        output: wgpu::BufferSlice<'_>,
    ) -> Result<()> {
        self.beams(encoder, &[grid], &rays.iter().map(Ray::beam).collect::<Vec<_>>(), &[], output)
    }

    /// Records scans, whose beams are made on the device. Writes an `f32` range for each beam of each pose.
    pub fn scans(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        grid: &Grid,
        lidar: &Lidar,
        poses: &[Pose],
        output: wgpu::BufferSlice<'_>,
    ) -> Result<()> {
        self.beams(encoder, &[grid], &aim(grid, lidar, poses)?, lidar.turns(), output)
    }

    /// There is one grid for all the beams, or one for each. With no turns, casts the beams as they are.
    pub(super) fn beams(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        grids: &[&Grid],
        beams: &[Beam],
        turns: &[IVec2],
        output: wgpu::BufferSlice<'_>,
    ) -> Result<()> {
        let rays_each = turns.len().max(1);
        let words_each = if turns.is_empty() { 2 } else { turns.len() };
        check_output(output, total(beams.len(), words_each)?)?;
        let mut done = 0;
        while done < beams.len() {
            let most = (RAYS_A_DISPATCH / rays_each).min(beams.len() - done);
            let distinct = match grids {
                [grid] => Distinct { grids: vec![grid], numbers: Vec::new() },
                _ => Distinct::of(&grids[done..done + most]),
            };
            let taken = if distinct.numbers.is_empty() { most } else { distinct.numbers.len() };
            let count = taken * rays_each;
            let tables = self.sync_for_rays(encoder, &distinct.grids, count / distinct.grids.len())?;
            let mut inputs = Inputs::default();
            let job = Job {
                tables: inputs.add(&tables),
                input: inputs.add(&beams[done..done + taken]),
                second_input: inputs.add(turns),
                table_numbers: if tables.len() == 1 { 0 } else { inputs.add(&distinct.numbers) },
                count: count as u32,
                beams: turns.len() as u32,
                ..Job::default()
            };
            let work = &inputs.upload(&self.context);
            let output = Some((output, done * words_each..(done + taken) * words_each));
            let workgroups = [count.div_ceil(WORKGROUP as usize), 1, 1];
            let is_rich = distinct.grids.iter().any(|grid| Needs::has_rich_rays(grid));
            let kernel = if is_rich { Kernel::RichCast } else { Kernel::Cast };
            self.dispatch(encoder, Dispatch { kernel, job, work, output, first_view: None, workgroups });
            done += taken;
        }
        Ok(())
    }

    /// Uploads grids, with the leap table of each that has one or earns it by this many rays.
    fn sync_for_rays(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        grids: &[&Grid],
        rays: usize,
    ) -> Result<Vec<Tables>> {
        let cells = Vec::from_iter(grids.iter().map(|grid| Source::tracked(GridTables::of(grid).cells)));
        let scene = Vec::from_iter(grids.iter().map(|grid| {
            [
                GridTables::clearance(grid, rays).map_or(Source::scratch(0, 0), Source::tracked),
                Source::tracked(GridTables::of(grid).matters),
            ]
        }));
        self.cells.sync(&self.context, encoder, &cells)?;
        self.scene.sync(&self.context, encoder, scene.as_flattened())?;
        let tables = |(grid, [clearance, _]): (&&Grid, &[Source<'_>; 2])| Tables {
            clearance: self.scene.address(clearance),
            ..self.grid_tables(grid)
        };
        Ok(grids.iter().zip(&scene).map(tables).collect())
    }
}
