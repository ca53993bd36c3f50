//! Where beams meet discs and boxes. Everything here is in the sensor's frame.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{DVec2, IVec2};

use crate::grid::bits::ones;
use crate::ray::walk::DIRECTION_BITS;

const LANES: usize = 16;
/// Far more than single precision can be out by, as a share of an obstacle's distance.
const SLACK: f64 = 1e-5;

/// The directions of a scan's beams: exact, and rounded for the first, rough test.
#[derive(Default)]
pub struct Fan {
    exact: Vec<DVec2>,
    rough: Vec<[[f32; LANES]; 2]>,
}

impl Fan {
    /// `handedness` is -1 to mirror the turns.
    pub fn new(turns: &[IVec2], handedness: f64) -> Self {
        let scale = DVec2::new(1.0, handedness) / f64::from(1 << DIRECTION_BITS);
        let exact = Vec::from_iter(turns.iter().map(|turn| turn.as_dvec2() * scale));
        // NaN fails every test, so the lanes past the last beam are never chosen.
        let part = |block: &[DVec2], axis: usize| {
            std::array::from_fn(|lane| block.get(lane).map_or(f32::NAN, |way| way[axis] as f32))
        };
        let rough = exact.chunks(LANES).map(|block| [part(block, 0), part(block, 1)]).collect();
        Self { exact, rough }
    }

    /// Shortens every range whose beam meets the obstacle within `farthest`.
    pub fn cut_plainly(&self, obstacle: &impl Obstacle, farthest: f64, ranges: &mut [f32]) {
        ranges.iter_mut().zip(&self.exact).for_each(|(range, &way)| cut(obstacle, way, farthest, range));
    }

    /// [`Self::cut_plainly`] for only the beams that pass through the circle round the obstacle.
    #[inline(always)]
    pub fn cut<S: Simd>(&self, simd: S, obstacle: &impl Obstacle, farthest: f64, ranges: &mut [f32]) {
        let (centre, radius) = obstacle.bounds();
        let reach = radius + (radius + centre.abs().element_sum()) * SLACK;
        if centre.abs().max_element() - reach > farthest {
            return;
        }
        let [x, y, reach] = [centre.x as f32, centre.y as f32, reach as f32];
        for (block, &[cosine, sine]) in self.rough.iter().enumerate() {
            let cosine = f32x16::load_array(simd, cosine);
            let sine = f32x16::load_array(simd, sine);
            let is_near = (cosine * y - sine * x).abs().simd_le(reach) & (cosine * x + sine * y).simd_ge(-reach);
            for lane in ones(is_near.to_bitmask()) {
                let beam = block * LANES + lane as usize;
                cut(obstacle, self.exact[beam], farthest, &mut ranges[beam]);
            }
        }
    }
}

#[inline(always)]
fn cut(obstacle: &impl Obstacle, way: DVec2, farthest: f64, range: &mut f32) {
    let distance = obstacle.distance(way);
    let distance = if distance <= farthest { distance as f32 } else { f32::INFINITY };
    *range = if distance < *range { distance } else { *range };
}

pub trait Obstacle {
    /// The centre and radius of a circle that holds it.
    fn bounds(&self) -> (DVec2, f64);
    /// How far a beam from the origin goes to meet it: zero from inside, and infinity for a miss.
    fn distance(&self, way: DVec2) -> f64;
}

pub struct Disc {
    pub centre: DVec2,
    pub radius: f64,
}

impl Obstacle for Disc {
    #[inline(always)]
    fn bounds(&self) -> (DVec2, f64) {
        (self.centre, self.radius)
    }

    #[inline(always)]
    fn distance(&self, way: DVec2) -> f64 {
        let ahead = way.dot(self.centre);
        let aside = way.perp_dot(self.centre);
        // NaN for a beam that passes by.
        let half_chord = (self.radius * self.radius - aside * aside).sqrt();
        if ahead + half_chord > 0.0 { at_least_zero(ahead - half_chord) } else { f64::INFINITY }
    }
}

pub struct Rectangle {
    pub centre: DVec2,
    /// The unit vector along its length.
    pub along: DVec2,
    pub half_size: DVec2,
}

impl Obstacle for Rectangle {
    #[inline(always)]
    fn bounds(&self) -> (DVec2, f64) {
        (self.centre, self.half_size.length())
    }

    #[inline(always)]
    fn distance(&self, way: DVec2) -> f64 {
        let centre = seen_from(self.along, self.centre);
        let way = seen_from(self.along, way);
        let (enter_x, leave_x) = crossing(centre.x, self.half_size.x, way.x);
        let (enter_y, leave_y) = crossing(centre.y, self.half_size.y, way.y);
        let enter = enter_x.max(enter_y);
        let leave = leave_x.min(leave_y);
        if enter <= leave && leave > 0.0 { at_least_zero(enter) } else { f64::INFINITY }
    }
}

/// Where a beam enters and leaves the band `half` to either side of `centre` on one axis.
#[inline(always)]
fn crossing(centre: f64, half: f64, way: f64) -> (f64, f64) {
    if way == 0.0 {
        let enter = if centre.abs() <= half { f64::NEG_INFINITY } else { f64::INFINITY };
        return (enter, -enter);
    }
    let half = half.copysign(way);
    ((centre - half) / way, (centre + half) / way)
}

/// Unlike `max`, this never leaves the sign of zero to the platform.
#[inline(always)]
fn at_least_zero(distance: f64) -> f64 {
    if distance > 0.0 { distance } else { 0.0 }
}

/// A vector in the frame whose x axis is `heading`.
#[inline(always)]
pub fn seen_from(heading: DVec2, vector: DVec2) -> DVec2 {
    DVec2::new(heading.dot(vector), heading.perp_dot(vector))
}
