//! The latest changes to the shapes in cells, so that light is found anew only where they can matter.

use std::collections::VecDeque;

use glam::IVec2;

use crate::grid::material::LEGS;
use crate::solids::records::{PANE, Solid};

const REMEMBERED: usize = 64;

#[derive(Clone, Copy)]
pub struct Reshaping {
    pub cell: IVec2,
    /// The lowest and the highest of the solids that came or went.
    pub heights: [i32; 2],
}

#[derive(Clone, Default)]
pub struct Reshapings {
    count: u64,
    latest: VecDeque<Reshaping>,
}

/// Whether light cannot tell two solids apart.
fn are_alike(first: &Solid, second: &Solid) -> bool {
    let shape =
        |of: &Solid| (of.bottom, of.top, of.low, of.high, of.bottom_slope, of.top_slope, of.traits & (LEGS | PANE));
    shape(first) == shape(second) && (!first.has(PANE) || first == second)
}

impl Reshapings {
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Those after so many, or `None` if any cell may have changed.
    pub fn since(&self, count: u64) -> Option<impl Iterator<Item = &Reshaping>> {
        let first = self.latest.len().checked_sub(usize::try_from(self.count - count).ok()?)?;
        Some(self.latest.range(first..))
    }

    pub(super) fn note(&mut self, cell: IVec2, before: &[Solid], after: &[Solid]) {
        let gone = before.iter().filter(|solid| !after.iter().any(|other| are_alike(solid, other)));
        let come = after.iter().filter(|solid| !before.iter().any(|other| are_alike(solid, other)));
        let heights = gone.chain(come).map(|solid| [solid.bottom, solid.top]);
        if let Some(heights) = heights.reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])]) {
            if self.latest.len() == REMEMBERED {
                self.latest.pop_front();
            }
            self.latest.push_back(Reshaping { cell, heights });
            self.count += 1;
        }
    }

    pub(super) fn note_everywhere(&mut self) {
        self.latest.clear();
        self.count += 1;
    }
}
