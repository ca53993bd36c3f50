//! Runs one method of covering a disc, holds it against exact sight, and draws the result.

use std::time::Duration;

use anyhow::Result;
use glam::IVec2;
use web_time::Instant;

use super::disc::Disc;
use super::legend::{ALERT, Count, Legend, NOT_REACHED, WALL_REACHED};
use super::methods::{Method, Observer, Prepared};
use crate::app::draw::canvas::{Colour, blend};
use crate::app::draw::floor::FloorView;
use crate::app::draw::plan::Plan;
use crate::{Grid, Seen, Sight, Terrain, cells_in_disc};

const ONCE: Colour = [70, 160, 110, 255];
const OFTEN: Colour = [250, 225, 90, 255];
const REACHED: Colour = [215, 90, 245, 255];
/// More lines than this would hide the cells.
const MOST_LINES: usize = 16_000;
/// Steps between looks at the clock.
const STEPS_AT_ONCE: usize = 512;
/// Timing stops repeating after this long.
const LONGEST_TIMING: Duration = Duration::from_millis(200);

pub struct Trial {
    pub method: Method,
    /// Visits, cells visited, solids found, cells never visited, wrongly dropped, wrongly reached. All 0 until it is done.
    pub counts: [usize; 6],
    pub time: Duration,
    prepared: Prepared,
    steps_done: usize,
    tally: Tally,
    truth: Seen,
    /// Which cells of the disc are opaque: all that the result depends on.
    opaque: Vec<bool>,
}

struct Tally {
    visits: Disc<u32>,
    lines: Vec<(IVec2, IVec2)>,
}

impl Observer for Tally {
    fn visit(&mut self, cell: IVec2) {
        *self.visits.at(cell) += 1;
    }

    fn line(&mut self, from: IVec2, to: IVec2) {
        if self.lines.len() <= MOST_LINES {
            self.lines.push((from, to));
        }
    }
}

/// The least that a caller could do with a visit, for timing.
impl Observer for i32 {
    fn visit(&mut self, cell: IVec2) {
        *self = self.wrapping_add(cell.x ^ cell.y);
    }
}

fn opaque_cells(grid: &Grid, centre: IVec2, radius: u32) -> Result<Vec<bool>> {
    Ok(cells_in_disc(grid, centre, radius)?.map(|cell| grid.material(cell).is_opaque()).collect())
}

impl Trial {
    /// It is carried out by [`Self::advance`].
    pub fn new(grid: &Grid, method: Method, centre: IVec2, radius: u32) -> Result<Self> {
        let mut truth = Seen::new();
        Sight::new(centre, radius)?.compute(grid, &mut truth)?;
        Ok(Self {
            method,
            counts: [0; 6],
            time: Duration::ZERO,
            prepared: Prepared::new(method, radius)?,
            steps_done: 0,
            tally: Tally { visits: Disc::new(centre, radius), lines: Vec::new() },
            truth,
            opaque: opaque_cells(grid, centre, radius)?,
        })
    }

    /// A whole trial. The time is the best of up to `repeats` runs.
    pub fn run(grid: &Grid, method: Method, centre: IVec2, radius: u32, repeats: usize) -> Result<Self> {
        let mut trial = Self::new(grid, method, centre, radius)?;
        trial.advance(grid, Duration::MAX)?;
        let began = Instant::now();
        for _ in (0..repeats).take_while(|&run| run == 0 || began.elapsed() < LONGEST_TIMING) {
            let start = Instant::now();
            let mut sum = 0;
            trial.prepared.run(grid, centre, radius, 0..trial.steps_done, &mut sum)?;
            std::hint::black_box(sum);
            trial.time = trial.time.min(start.elapsed());
        }
        Ok(trial)
    }

    fn query(&self) -> (IVec2, u32) {
        (self.tally.visits.centre, self.tally.visits.radius as u32)
    }

    /// Whether a new trial would be the same.
    pub fn is_of(&self, grid: &Grid, method: Method, centre: IVec2, radius: u32) -> bool {
        (self.method, self.query()) == (method, (centre, radius))
            && opaque_cells(grid, centre, radius).is_ok_and(|opaque| opaque == self.opaque)
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        self.steps_done as f64 / self.prepared.steps() as f64
    }

    fn is_done(&self) -> bool {
        self.steps_done == self.prepared.steps()
    }

    /// Works for about so long. A ray to each cell of the largest disc takes seconds in all.
    pub fn advance(&mut self, grid: &Grid, budget: Duration) -> Result<()> {
        let (centre, radius) = self.query();
        let began = Instant::now();
        while !self.is_done() && began.elapsed() < budget {
            let steps = self.steps_done..self.prepared.steps().min(self.steps_done + STEPS_AT_ONCE);
            let start = Instant::now();
            self.steps_done = steps.end;
            self.prepared.run(grid, centre, radius, steps, &mut self.tally)?;
            self.time += start.elapsed();
            if self.is_done() {
                self.count(grid)?;
            }
        }
        Ok(())
    }

    fn count(&mut self, grid: &Grid) -> Result<()> {
        let (centre, radius) = self.query();
        for (cell, &is_opaque) in cells_in_disc(grid, centre, radius)?.zip(&self.opaque) {
            let visits = *self.tally.visits.at(cell) as usize;
            let seen = self.truth.contains(cell);
            let found = visits > 0;
            let flags = [found, found && is_opaque, !found, seen && !found, found && !seen];
            self.counts[0] += visits;
            self.counts[1..].iter_mut().zip(flags).for_each(|(count, flag)| *count += usize::from(flag));
        }
        Ok(())
    }

    fn colour(&self, floor: FloorView<'_>, cell: IVec2) -> Colour {
        let Some(&visits) = self.tally.visits.get(cell).filter(|_| floor.grid.contains(cell)) else {
            return floor.colour(cell);
        };
        let opaque = floor.grid.material(cell).is_opaque();
        match (visits, self.truth.contains(cell)) {
            (0, true) if self.is_done() => ALERT,
            (0, _) if opaque => floor.colour(cell),
            (0, _) => NOT_REACHED,
            (_, false) => REACHED,
            _ if opaque => WALL_REACHED,
            (visits, _) => blend(ONCE, [OFTEN[0], OFTEN[1], OFTEN[2], (f64::from(visits).log2() * 51.0) as u8]),
        }
    }

    /// Draws the cells, and the rays or branches.
    pub fn draw(&self, floor: FloorView<'_>, plan: &mut Plan) {
        plan.fill(|cell| self.colour(floor, cell));
        let middle = |cell: IVec2| cell.as_dvec2() + 0.5;
        if self.tally.lines.len() <= MOST_LINES && plan.scale >= 4.0 {
            let alpha = match self.method {
                Method::EveryCell => 14,
                Method::Fan | Method::Rim => 70,
                _ => 170,
            };
            plan.lines(self.tally.lines.iter().map(|&(from, to)| (middle(from), middle(to))), [10, 20, 20, alpha]);
        }
    }

    pub fn legend(&self) -> Legend {
        let [visits, cells, solids, never, dropped, reached] = self.counts;
        let counts = vec![
            Count::new(cells, ONCE, "Cells reached", "The method gets to these. Green ones it visits just once."),
            Count::new(visits, OFTEN, "Visits in all", "The work that it does. Yellow cells get 32 visits or more."),
            Count::new(solids, WALL_REACHED, "Walls found", "The walls among the cells that it reaches."),
            Count::new(never, NOT_REACHED, "Cells not reached", "In range, but it leaves them dark."),
            Count::new(dropped, ALERT, "Missed, though in sight", "Its mistakes: these should be lit."),
            Count::new(reached, REACHED, "Reached, though hidden", "Its mistakes: these should be dark."),
        ];
        let outcome = if self.is_done() {
            format!("{:.1} µs", self.time.as_secs_f64() * 1e6)
        } else {
            format!("{:.0}% done", self.progress() * 100.0)
        };
        Legend { heading: format!("{}, radius {}: {outcome}", self.method.title(), self.query().1), counts }
    }
}
