//! The outlines of solids, seen from above, in cells.

use glam::{DVec2, IVec2};

use super::records::{BOTTOMLESS, MOVING, SLOPED, Solid, TOPLESS};
use crate::fixed::ONE;
use crate::grid::material::{LEGS, has_leg};
use crate::ray::walk::{EAST, SOUTH};

/// An overlap smaller than this is rounding.
pub const TOUCHING: f64 = 1e-9;
/// Far enough to be off a face, and too little to see.
pub const HAIR: f64 = 1e-6;

/// A convex outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outline {
    /// For a door or thin wall it has no thickness.
    Rectangle {
        low: DVec2,
        high: DVec2,
    },
    /// The half of a cell that lies from its centre along a diagonal step.
    Wedge {
        centre: DVec2,
        toward: DVec2,
    },
    Disc {
        centre: DVec2,
        radius: f64,
    },
}

impl Outline {
    pub fn cell(cell: IVec2) -> Self {
        Self::Rectangle { low: cell.as_dvec2(), high: cell.as_dvec2() + 1.0 }
    }

    /// The way from its nearest point to `point`.
    pub fn away(&self, point: DVec2) -> DVec2 {
        match *self {
            Self::Rectangle { low, high } => point - point.clamp(low, high),
            Self::Wedge { centre, toward } => {
                let point = point - centre;
                let in_cell = point.clamp(DVec2::splat(-0.5), DVec2::splat(0.5));
                let on_long_face = toward.perp() * (point.dot(toward.perp()) / 2.0).clamp(-0.5, 0.5);
                point - if in_cell.dot(toward) >= 0.0 { in_cell } else { on_long_face }
            }
            Self::Disc { centre, radius } => {
                let way = point - centre;
                if way.length() <= radius { DVec2::ZERO } else { way * (1.0 - radius / way.length()) }
            }
        }
    }

    pub fn holds(&self, point: DVec2) -> bool {
        self.away(point) == DVec2::ZERO
    }

    /// Whether a segment touches it anywhere, so that none slips between two that share a corner.
    pub fn meets(&self, from: DVec2, to: DVec2) -> bool {
        let way = to - from;
        let slack = TOUCHING * way.length();
        let is_beside = |low: DVec2, high: DVec2| from.min(to).cmple(high).all() && from.max(to).cmpge(low).all();
        match *self {
            Self::Rectangle { low, high } => {
                let off_line = way.perp_dot((low + high) / 2.0 - from).abs();
                is_beside(low, high) && off_line <= way.perp().abs().dot(high - low) / 2.0 + slack
            }
            Self::Wedge { centre, toward } => {
                let sides =
                    [toward, toward.perp(), -toward.perp()].map(|way_out| way.perp_dot(centre + way_out / 2.0 - from));
                is_beside(centre - 0.5, centre + 0.5)
                    && [from, to].iter().any(|&end| (end - centre).dot(toward) >= 0.0)
                    && sides.iter().any(|&side| side <= slack)
                    && sides.iter().any(|&side| side >= -slack)
            }
            Self::Disc { centre, .. } => {
                let share = if way == DVec2::ZERO { 0.0 } else { (centre - from).dot(way) / way.length_squared() };
                self.holds(from + way * share.clamp(0.0, 1.0))
            }
        }
    }

    /// Its corners, in order. A wedge has one twice, and a disc has only its centre.
    pub fn corners(&self) -> [DVec2; 4] {
        match *self {
            Self::Rectangle { low, high } => [low, low.with_x(high.x), high, low.with_y(high.y)],
            Self::Wedge { centre, toward } => {
                [toward.perp(), toward, toward, -toward.perp()].map(|way| centre + way / 2.0)
            }
            Self::Disc { centre, .. } => [centre; 4],
        }
    }

    /// A point just outside the middle of each side.
    pub fn doorsteps(&self) -> [DVec2; 4] {
        let round = |middle: DVec2, reach: DVec2| {
            [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|side| middle + side * (reach + HAIR))
        };
        match *self {
            Self::Rectangle { low, high } => round((low + high) / 2.0, (high - low) / 2.0),
            Self::Wedge { centre, toward } => round(centre, DVec2::splat(0.5))
                .map(|point| if (point - centre).dot(toward) > 0.0 { point } else { centre - toward * HAIR }),
            Self::Disc { centre, radius } => round(centre, DVec2::splat(radius)),
        }
    }
}

impl Solid {
    /// Where it stands, if it is in `cell`.
    pub(crate) fn outline(&self, cell: IVec2) -> Outline {
        match self.wedge_corner() {
            Some(corner) => Outline::Wedge { centre: cell.as_dvec2() + 0.5, toward: corner.as_dvec2() },
            None => rectangle(cell, self.low, self.high),
        }
    }

    /// [`Self::outline`], but either share of a moving wall gives the whole of that.
    pub(crate) fn whole_outline(&self, cell: IVec2) -> Outline {
        if self.has(MOVING) { rectangle(cell, self.slide, self.slide + ONE) } else { self.outline(cell) }
    }

    /// The diagonal step toward the corner that it fills, if it is a wedge.
    pub(crate) fn wedge_corner(&self) -> Option<IVec2> {
        self.has(LEGS).then(|| [EAST, SOUTH].map(|face| if has_leg(self.traits, face) { 1 } else { -1 }).into())
    }

    /// Its lowest and its highest. One that has no end is out of all reach.
    pub(crate) fn heights(&self) -> [f64; 2] {
        [self.bottom, self.top].map(|height| match height {
            BOTTOMLESS => f64::MIN,
            TOPLESS => f64::MAX,
            _ => in_cells(height),
        })
    }

    /// How far its bottom and its top rise in a cell's length, going east and going south.
    pub(crate) fn slopes(&self) -> [DVec2; 2] {
        [self.bottom_slope, self.top_slope].map(|slope| slope.as_dvec2() / f64::from(ONE))
    }

    /// Its bottom and top at a point, if it is in `cell`.
    pub(crate) fn heights_at(&self, cell: IVec2, point: DVec2) -> [f64; 2] {
        let [bottom, top] = self.heights();
        if !self.has(SLOPED) {
            return [bottom, top];
        }
        let [under, over] = self.slopes();
        let rise = |slope: DVec2| slope.dot(point - cell.as_dvec2()) - slope.min(DVec2::ZERO).element_sum();
        [bottom + rise(under), top - rise(-over)]
    }
}

fn rectangle(cell: IVec2, low: IVec2, high: IVec2) -> Outline {
    let [low, high] = [low, high].map(|corner| cell.as_dvec2() + corner.as_dvec2() / f64::from(ONE));
    Outline::Rectangle { low, high }
}

pub fn cells_between(low: DVec2, high: DVec2) -> impl Iterator<Item = IVec2> {
    let low = low.floor().as_ivec2();
    let high = high.floor().as_ivec2();
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

/// A Q16 length in cells.
pub fn in_cells(length: i32) -> f64 {
    f64::from(length) / f64::from(ONE)
}
