use std::collections::HashMap;

use glam::{DVec2, I64Vec2, IVec2};

use super::blast::Impact;
use crate::grid::Terrain;
use crate::grid::material::{FORCE_SCALE, UNBREAKABLE};

/// Sums are kept in square pages this many cells across, so their cost follows the blasts' area.
const PAGE: i32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Sum {
    force: u64,
    push: I64Vec2,
}

/// The blasts of a batch added up. The sums are exact, so their order makes no difference.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BlastField {
    pages: HashMap<IVec2, [Sum; (PAGE * PAGE) as usize]>,
    destroyed: Vec<IVec2>,
}

fn locate(cell: IVec2) -> (IVec2, usize) {
    let within = cell & (PAGE - 1);
    (cell - within, (within.y * PAGE + within.x) as usize)
}

impl BlastField {
    pub(crate) fn add(&mut self, impacts: &[Impact]) {
        for run in impacts.chunk_by(|a, b| locate(a.cell).0 == locate(b.cell).0) {
            let page = self.pages.entry(locate(run[0].cell).0).or_insert([Sum::default(); _]);
            for impact in run {
                let sum = &mut page[locate(impact.cell).1];
                sum.force += u64::from(impact.force);
                sum.push += (impact.push() * FORCE_SCALE).round().as_i64vec2();
            }
        }
    }

    pub(crate) fn find_destroyed(&mut self, terrain: &impl Terrain) {
        let breaks = |&cell: &IVec2| {
            let strength = terrain.material(cell).0.strength;
            strength != UNBREAKABLE && self.sum(cell).force >= strength.into()
        };
        self.destroyed = self.reached().into_iter().filter(breaks).collect();
    }

    fn sum(&self, cell: IVec2) -> Sum {
        let (page, index) = locate(cell);
        self.pages.get(&page).map_or_else(Sum::default, |page| page[index])
    }

    /// The summed force at a cell; zero if no blast reached it.
    pub fn force(&self, cell: impl Into<IVec2>) -> f64 {
        self.sum(cell.into()).force as f64 / FORCE_SCALE
    }

    /// The summed push at a cell.
    pub fn push(&self, cell: impl Into<IVec2>) -> DVec2 {
        self.sum(cell.into()).push.as_dvec2() / FORCE_SCALE
    }

    /// The cells that any blast reached, sorted by y and then x.
    pub fn reached(&self) -> Vec<IVec2> {
        let pages = self.pages.iter().flat_map(|(&corner, page)| {
            let reached = page.iter().zip(0..).filter(|(sum, _)| sum.force > 0);
            reached.map(move |(_, index): (_, i32)| corner + IVec2::new(index % PAGE, index / PAGE))
        });
        let mut cells: Vec<IVec2> = pages.collect();
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        cells
    }

    /// The cells that the summed force destroys: each once, sorted by y and then x.
    pub fn destroyed(&self) -> &[IVec2] {
        &self.destroyed
    }
}
