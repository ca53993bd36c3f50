//! Records rays and scans.

use glam::IVec2;
use gridcast_core::kernel::{Beam, GridTables, Needs, aim};
use gridcast_core::support::total;
use gridcast_core::{Grid, Lidar, Pose, Ray, Result};
use rustc_hash::FxHashMap;

use super::context::{MOST_WORKGROUPS, USABLE_WORDS};
use super::pool::Source;
use super::recorder::{Dispatch, Inputs, Recorder, check_output};
use super::shaders::{Job, Kernel, WORKGROUP};

const RAYS_A_DISPATCH: usize = MOST_WORKGROUPS * WORKGROUP as usize;

/// Takes as many grids from the front as the device can hold at once, and at least one. Gives each of them once, and
/// for each one taken, its number among those.
fn distinct<'a>(grids: &[&'a Grid]) -> (Vec<&'a Grid>, Vec<u32>) {
    let mut distinct = Vec::new();
    let mut known = FxHashMap::default();
    let mut words = 0;
    let number = |&grid: &&'a Grid| {
        let number = *known.entry(std::ptr::from_ref(grid)).or_insert(distinct.len());
        if number == distinct.len() {
            // A cell takes two bytes in one buffer, and one in the other beside the materials.
            let GridTables { cells, matters, pieces } = GridTables::of(grid);
            words += cells.len() / 2 + size_of_val(&matters[..]) + size_of_val(&pieces[..]);
            if words > USABLE_WORDS && number > 0 {
                return None;
            }
            distinct.push(grid);
        }
        Some(number as u32)
    };
    let numbers = grids.iter().map_while(number).collect();
    (distinct, numbers)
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
            let (grids, numbers) =
                if grids.len() == 1 { (grids.to_vec(), Vec::new()) } else { distinct(&grids[done..done + most]) };
            let taken = if numbers.is_empty() { most } else { numbers.len() };
            let count = taken * rays_each;
            // A grid has a leap table, or may earn one by its share of these rays.
            let leaps = grids.iter().map(|grid| GridTables::clearance(grid, count / grids.len()));
            let leaps = Vec::from_iter(leaps.map(|table| table.map_or(Source::NONE, Source::tracked)));
            let mut tables = self.sync_grids(encoder, &grids, &leaps)?;
            tables.iter_mut().zip(&leaps).for_each(|(tables, leaps)| tables.clearance = self.scene.address(leaps));
            let mut inputs = Inputs::default();
            let job = Job {
                tables: inputs.add(&tables),
                input: inputs.add(&beams[done..done + taken]),
                second_input: inputs.add(turns),
                table_numbers: if tables.len() == 1 { 0 } else { inputs.add(&numbers) },
                count: count as u32,
                beams: turns.len() as u32,
                ..Job::default()
            };
            let work = &inputs.upload(&self.context);
            let output = Some((output, done * words_each..(done + taken) * words_each));
            let workgroups = [count.div_ceil(WORKGROUP as usize), 1, 1];
            let is_rich = grids.iter().any(|grid| Needs::has_rich_rays(grid));
            let kernel = if is_rich { Kernel::RichCast } else { Kernel::Cast };
            self.dispatch(encoder, Dispatch { kernel, job, work, output, first_view: None, workgroups });
            done += taken;
        }
        Ok(())
    }
}
