//! Where a moving sphere first touches an upright prism. It uses only arithmetic and square roots, which
//! every platform rounds alike.

use glam::{DVec2, DVec3, IVec2};

use crate::solids::outline::{Outline, TOUCHING};
use crate::solids::records::{SLOPED, Solid};

/// Taken off a sweep's ends and radius and off a prism's height, so that resting on a surface is no contact.
pub const SHRINK: f64 = 1e-7;
/// Even a sweep that grazes halves its gap in each step.
const MOST_STEPS: usize = 64;

pub struct Prism<'a> {
    outline: Outline,
    /// The lowest and the highest that it is.
    bottom: f64,
    top: f64,
    /// The solid and its cell, if it slopes.
    sloped: Option<(&'a Solid, IVec2)>,
}

impl<'a> Prism<'a> {
    pub fn new(outline: Outline, bottom: f64, top: f64) -> Self {
        Self { outline, bottom: (bottom + SHRINK).min(top - SHRINK), top: top - SHRINK, sloped: None }
    }

    /// With `is_sealed`, another solid lies on it, and nothing may slip between them.
    pub fn of(solid: &'a Solid, cell: IVec2, is_sealed: bool) -> Self {
        let [bottom, top] = solid.heights();
        let top = if is_sealed { top + 3.0 * SHRINK } else { top };
        Self { sloped: solid.has(SLOPED).then_some((solid, cell)), ..Self::new(solid.outline(cell), bottom, top) }
    }

    fn away(&self, point: DVec3) -> DVec3 {
        let aside = self.outline.away(point.truncate());
        let Some((solid, cell)) = self.sloped else {
            return aside.extend(point.z - point.z.clamp(self.bottom, self.top));
        };
        let heights = |place: DVec2| {
            let [bottom, top] = solid.heights_at(cell, place);
            [(bottom + SHRINK).min(top - SHRINK), top - SHRINK]
        };
        let [bottom, top] = heights(point.truncate() - aside);
        if (bottom..=top).contains(&point.z) {
            return aside.extend(0.0);
        }
        // The nearest point is then on that plane: straight across from the point, or on an edge.
        let side = usize::from(point.z > top);
        let on_plane = |place: DVec2| place.extend(heights(place)[side]);
        let normal = (-solid.slopes()[side]).extend(1.0);
        let corners = self.outline.corners().map(on_plane);
        let across = (point - corners[0]).project_onto(normal);
        if self.outline.holds((point - across).truncate()) {
            return across;
        }
        let from_edge = |corner: usize| {
            let edge = corners[(corner + 1) % corners.len()] - corners[corner];
            let way = point - corners[corner];
            way - edge * (way.dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
        };
        (0..corners.len())
            .map(from_edge)
            .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
            .unwrap_or(across)
    }
}

pub struct Sweep {
    from: DVec3,
    direction: DVec3,
    radius: f64,
    /// Only what is touched before this counts.
    pub length: f64,
}

impl Sweep {
    pub fn new(from: DVec3, to: DVec3, radius: f64) -> Self {
        let direction = (to - from).normalize_or_zero();
        Self { from, direction, radius: (radius - SHRINK).max(0.0), length: (from.distance(to) - SHRINK).max(SHRINK) }
    }

    pub fn at(&self, distance: f64) -> DVec3 {
        self.from + self.direction * distance
    }

    /// The distance and the normal of the first touch. A sphere that starts in touch is free to move away.
    ///
    /// The gap to a convex solid is a convex function of the distance, so Newton's method never steps past its root.
    pub fn meets(&self, prism: &Prism) -> Option<(f64, DVec3)> {
        let heights = [self.from.z, self.at(self.length).z];
        let is_clear = |gap: &dyn Fn(f64) -> f64| heights.iter().all(|&height| gap(height) > self.radius);
        if is_clear(&|height| height - prism.top) || is_clear(&|height| prism.bottom - height) {
            return None;
        }
        let mut distance = 0.0;
        let mut normal = DVec3::ZERO;
        for step in 0..MOST_STEPS {
            if distance >= self.length {
                return None;
            }
            // The first look is from just after the start, which tells heading out of a face from heading in.
            let probe = if step == 0 { SHRINK } else { distance };
            let away = prism.away(self.at(probe));
            let gap = away.length();
            if gap <= if step == 0 { 0.0 } else { TOUCHING } {
                let behind = || prism.away(self.at(-SHRINK)).normalize_or_zero();
                return Some((distance, if step == 0 { behind() } else { normal }));
            }
            normal = away / gap;
            let closing = -normal.dot(self.direction);
            if closing <= 0.0 {
                return None;
            }
            if gap - self.radius <= TOUCHING {
                return Some((distance, normal));
            }
            distance = probe + (gap - self.radius) / closing;
        }
        None
    }
}
