//! The shape that an object has on the map, and the cells that it covers.

use std::ops::Range;

use glam::{DVec2, IVec2, UVec2};
use gridcast_core::kernel::unit;
use gridcast_core::support::extremes;

/// The game gets an ellipse as a polygon with this many corners.
const ELLIPSE_CORNERS: u8 = 24;

/// A shape on the map, in cells.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    /// A point is a rectangle of no size.
    Rectangle(Frame),
    Ellipse(Frame),
    Polygon(Vec<DVec2>),
    Polyline(Vec<DVec2>),
}

/// A box that may be turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub centre: DVec2,
    /// From the centre to the middles of two neighbouring sides.
    pub axes: [DVec2; 2],
}

/// Neighbouring cells of one row.
pub struct Run {
    pub y: i32,
    pub x: Range<i32>,
}

impl Frame {
    fn corners(self) -> [DVec2; 4] {
        let [across, down] = self.axes;
        [-across - down, across - down, across + down, down - across].map(|step| self.centre + step)
    }

    /// The line along the middle of a box so thin that it can slip between the centres of cells.
    fn spine(self) -> Option<[DVec2; 2]> {
        let mut axes = self.axes;
        axes.sort_by(|first, second| first.length().total_cmp(&second.length()));
        let [short, long] = axes;
        (short.length() < 0.5).then_some([self.centre - long, self.centre + long])
    }
}

impl Outline {
    fn corners(&self) -> Vec<DVec2> {
        match self {
            Self::Rectangle(frame) | Self::Ellipse(frame) => frame.corners().into(),
            Self::Polygon(points) | Self::Polyline(points) => points.clone(),
        }
    }

    /// Its corners, of which a point has none, and whether the last joins the first.
    pub fn points(&self) -> (Vec<DVec2>, bool) {
        match *self {
            Self::Rectangle(frame) | Self::Ellipse(frame) if frame.axes == [DVec2::ZERO; 2] => (Vec::new(), false),
            Self::Ellipse(Frame { centre, axes: [across, down] }) => {
                let ways = (0..ELLIPSE_CORNERS).map(|step| unit(360.0 * f64::from(step) / f64::from(ELLIPSE_CORNERS)));
                (ways.map(|way| centre + across * way.x + down * way.y).collect(), true)
            }
            _ => (self.corners(), !matches!(self, Self::Polyline(_))),
        }
    }

    /// About how many steps [`Self::runs`] takes.
    pub fn length_on(&self, map: UVec2) -> u64 {
        let steps = |[from, to]: [DVec2; 2]| (to - from).abs().min(map.as_dvec2()).max_element() as u64;
        sides(&self.corners()).map(steps).sum()
    }

    /// The map's cells under it, row by row and each once. An area has those whose centres it covers,
    /// a line or a thin area an unbroken chain, and anything smaller the cell that it is in.
    pub fn runs(&self, map: UVec2) -> Vec<Run> {
        let corners = self.corners();
        if !corners.iter().all(|corner| corner.is_finite()) {
            return Vec::new();
        }
        let [low, high] = extremes(&corners);
        let mut middle = low.midpoint(high);
        let mut cover = Cover { map: map.as_ivec2(), runs: Vec::new() };
        match self {
            Self::Rectangle(_) | Self::Polygon(_) => cover.polygon(&corners),
            Self::Ellipse(frame) => cover.ellipse(*frame),
            Self::Polyline(points) => cover.polyline(points),
        }
        match self {
            Self::Rectangle(frame) | Self::Ellipse(frame) => {
                middle = frame.centre;
                frame.spine().into_iter().for_each(|spine| cover.segment(spine));
            }
            _ if cover.runs.is_empty() && cover.holds(middle) && (high - low).max_element() > 1.0 => {
                sides(&corners).for_each(|side| cover.segment(side));
            }
            _ => {}
        }
        if cover.runs.is_empty() {
            cover.point(middle);
        }
        cover.merged()
    }
}

fn sides(corners: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// The first of `count` cells whose centre is not before `place`.
fn first_from(place: f64, count: i32) -> i32 {
    ((place - 0.5).ceil() as i32).clamp(0, count)
}

/// Where a segment crosses the middle of each of the first `rows` rows. Its southern end does not count.
fn crossings([from, to]: [DVec2; 2], rows: i32) -> impl Iterator<Item = DVec2> {
    let [top, bottom] = if from.y < to.y { [from, to] } else { [to, from] };
    (first_from(top.y, rows)..first_from(bottom.y, rows)).map(move |row| {
        let y = f64::from(row) + 0.5;
        DVec2::new(top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y), y)
    })
}

struct Cover {
    map: IVec2,
    runs: Vec<Run>,
}

impl Cover {
    fn holds(&self, point: DVec2) -> bool {
        point.cmpge(DVec2::ZERO).all() && point.cmplt(self.map.as_dvec2()).all()
    }

    fn point(&mut self, point: DVec2) {
        if self.holds(point) {
            let cell = point.as_ivec2();
            self.runs.push(Run { y: cell.y, x: cell.x..cell.x + 1 });
        }
    }

    fn span(&mut self, y: i32, west: f64, east: f64) {
        let x = first_from(west, self.map.x)..first_from(east, self.map.x);
        if !x.is_empty() {
            self.runs.push(Run { y, x });
        }
    }

    /// One cell in each row or, if the segment is flatter than a diagonal, in each column.
    fn segment(&mut self, ends: [DVec2; 2]) {
        let step = (ends[1] - ends[0]).abs();
        if step.y >= step.x {
            crossings(ends, self.map.y).for_each(|point| self.point(point));
        } else {
            let mirror = |point: DVec2| DVec2::new(point.y, point.x);
            crossings(ends.map(mirror), self.map.x).for_each(|point| self.point(mirror(point)));
        }
    }

    fn polyline(&mut self, points: &[DVec2]) {
        points.windows(2).for_each(|ends| self.segment([ends[0], ends[1]]));
        // The joints close the gaps between segments. A free end on a cell's edge must not claim that cell.
        let free_ends = usize::from(points.first() != points.last());
        points.iter().take(points.len() - free_ends).skip(1).for_each(|&joint| self.point(joint));
    }

    /// By the even-odd rule, as Tiled fills it.
    fn polygon(&mut self, corners: &[DVec2]) {
        let mut all: Vec<DVec2> = sides(corners).flat_map(|side| crossings(side, self.map.y)).collect();
        all.sort_unstable_by(|first, second| first.y.total_cmp(&second.y).then(first.x.total_cmp(&second.x)));
        all.as_chunks().0.iter().for_each(|[west, east]| self.span(west.y as i32, west.x, east.x));
    }

    fn ellipse(&mut self, Frame { centre, axes: [across, down] }: Frame) {
        let reach_squared = across.y * across.y + down.y * down.y;
        let reach = reach_squared.sqrt();
        let slant = (across.x * across.y + down.x * down.y) / reach_squared;
        let stretch = across.perp_dot(down).abs() / reach_squared;
        for row in first_from(centre.y - reach, self.map.y)..first_from(centre.y + reach, self.map.y) {
            let south = f64::from(row) + 0.5 - centre.y;
            let middle = centre.x + slant * south;
            let half = stretch * (reach_squared - south * south).max(0.0).sqrt();
            self.span(row, middle - half, middle + half);
        }
    }

    fn merged(mut self) -> Vec<Run> {
        self.runs.sort_unstable_by_key(|run| (run.y, run.x.start));
        self.runs.dedup_by(|next, kept| {
            let joins = next.y == kept.y && next.x.start <= kept.x.end;
            if joins {
                kept.x.end = kept.x.end.max(next.x.end);
            }
            joins
        });
        self.runs
    }
}
