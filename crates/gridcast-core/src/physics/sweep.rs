//! Where a moving sphere first touches an upright prism. It uses only arithmetic and square roots, which
//! every platform rounds alike.

use glam::DVec3;

use crate::solids::outline::{Outline, TOUCHING};

/// Taken off a sweep's ends and radius and off a prism's height, so that resting on a surface is no contact.
pub const SHRINK: f64 = 1e-7;
/// Even a sweep that grazes halves its gap in each step.
const MOST_STEPS: usize = 64;

pub struct Prism {
    outline: Outline,
    bottom: f64,
    top: f64,
}

impl Prism {
    pub fn new(outline: Outline, bottom: f64, top: f64) -> Self {
        Self { outline, bottom: (bottom + SHRINK).min(top - SHRINK), top: top - SHRINK }
    }

    fn away(&self, point: DVec3) -> DVec3 {
        self.outline.away(point.truncate()).extend(point.z - point.z.clamp(self.bottom, self.top))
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
