//! The lab: runs one method of covering a disc, holds it against exact sight, and draws the result.

mod methods;

use std::time::Duration;

use crate::{Grid, Seen, Sight, Terrain, cells_in_disc};
use anyhow::Result;
use glam::{IVec2, UVec2};
use web_time::Instant;

use crate::app::draw::canvas::{Canvas, Colour, INK, LETTER, MARGIN, blend};
use crate::app::draw::floor::{FloorView, OUTSIDE};
use crate::app::draw::plan::{MARKER, Plan};
pub use methods::Method;
use methods::{Observer, Prepared};

const ONCE: Colour = [70, 160, 110, 255];
const OFTEN: Colour = [250, 225, 90, 255];
const SOLID: Colour = [245, 245, 250, 255];
const NEVER: Colour = [66, 70, 110, 255];
const DROPPED: Colour = [245, 60, 70, 255];
const REACHED: Colour = [215, 90, 245, 255];
/// In pixels, before scaling.
const LEGEND_CORNER: u32 = 12;
const SWATCH_INSET: u32 = 2;
/// More lines than this would hide the cells.
const MOST_LINES: usize = 16_000;

pub struct Trial {
    pub method: Method,
    /// Visits, cells visited, solids found, cells never visited, wrongly dropped, wrongly reached.
    pub counts: [usize; 6],
    pub time: Duration,
    tally: Tally,
    truth: Seen,
}

struct Tally {
    centre: IVec2,
    radius: i32,
    visits: Vec<u32>,
    lines: Vec<(IVec2, IVec2)>,
}

impl Tally {
    fn index(&self, cell: IVec2) -> usize {
        (cell - self.centre + self.radius).dot(IVec2::new(1, 2 * self.radius + 1)) as usize
    }
}

impl Observer for Tally {
    fn visit(&mut self, cell: IVec2) {
        let index = self.index(cell);
        self.visits[index] += 1;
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

impl Trial {
    /// The time is the best of up to `repeats` runs.
    pub fn run(grid: &Grid, method: Method, centre: IVec2, radius: u32, repeats: usize) -> Result<Self> {
        let mut truth = Seen::new();
        Sight::new(centre, radius)?.compute(grid, &mut truth)?;
        let mut prepared = Prepared::new(method, radius)?;
        let visits = vec![0; (2 * radius as usize + 1).pow(2)];
        let mut tally = Tally { centre, radius: radius as i32, visits, lines: Vec::new() };
        prepared.run(grid, centre, radius, &mut tally)?;
        let (mut time, began) = (Duration::MAX, Instant::now());
        for _ in (0..repeats).take_while(|&run| run == 0 || began.elapsed() < Duration::from_millis(200)) {
            let (start, mut sum) = (Instant::now(), 0);
            prepared.run(grid, centre, radius, &mut sum)?;
            std::hint::black_box(sum);
            time = time.min(start.elapsed());
        }
        let mut counts = [0; 6];
        for cell in cells_in_disc(grid, centre, radius)? {
            let (visits, seen) = (tally.visits[tally.index(cell)] as usize, truth.contains(cell));
            let found = visits > 0;
            let flags = [found, found && grid.material(cell).is_opaque(), !found, seen && !found, found && !seen];
            counts[0] += visits;
            counts[1..].iter_mut().zip(flags).for_each(|(count, flag)| *count += usize::from(flag));
        }
        Ok(Self { method, counts, time, tally, truth })
    }

    fn colour(&self, floor: FloorView<'_>, cell: IVec2) -> Colour {
        let (Tally { centre, radius, .. }, ground) = (&self.tally, floor.colour(cell));
        if !floor.grid.contains(cell) || (cell - centre).length_squared() > radius * radius {
            return ground;
        }
        let opaque = floor.grid.material(cell).is_opaque();
        match (self.tally.visits[self.tally.index(cell)], self.truth.contains(cell)) {
            (0, true) => DROPPED,
            (0, false) if opaque => ground,
            (0, false) => NEVER,
            (_, false) => REACHED,
            _ if opaque => SOLID,
            (visits, _) => blend(ONCE, [OFTEN[0], OFTEN[1], OFTEN[2], (f64::from(visits).log2() * 51.0) as u8]),
        }
    }

    /// Draws the cells, and the rays or branches.
    pub fn draw(&self, floor: FloorView<'_>, plan: &mut Plan, zoom: u32) {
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
        plan.dots([middle(self.tally.centre)], 4.0 * zoom as f32, MARKER);
    }

    /// Each count, what it counts, and the colour of such cells.
    pub fn legend(&self) -> [(usize, &'static str, Colour); 6] {
        let [visits, cells, solids, never, dropped, reached] = self.counts;
        [
            (cells, "cells visited; this colour if once", ONCE),
            (visits, "visits; this colour for 32 or more", OFTEN),
            (solids, "solids found", SOLID),
            (never, "never visited", NEVER),
            (dropped, "wrongly dropped", DROPPED),
            (reached, "wrongly reached", REACHED),
        ]
    }

    pub fn draw_legend(&self, canvas: &mut Canvas, zoom: u32) {
        let microseconds = self.time.as_secs_f64() * 1e6;
        let heading = (format!("{}, radius {}: {microseconds:.1} µs", self.method.title(), self.tally.radius), INK);
        let rows = self.legend().map(|(count, label, _)| (format!("   {count:>7}  {label}"), INK));
        let Ok(mut panel) = Canvas::panel(&[&[heading], &rows[..]].concat(), zoom) else { return };
        for ((.., colour), row) in self.legend().into_iter().zip(1..) {
            let corner = UVec2::Y * LETTER * row + MARGIN + SWATCH_INSET;
            panel.rectangle(corner * zoom, UVec2::splat(LETTER.y - 2 * SWATCH_INSET) * zoom, colour);
        }
        canvas.rectangle(UVec2::splat(LEGEND_CORNER * zoom), panel.size(), OUTSIDE);
        canvas.paste(&panel, UVec2::splat(LEGEND_CORNER * zoom));
    }
}
