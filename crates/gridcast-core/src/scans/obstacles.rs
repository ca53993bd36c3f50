//! Where beams meet discs and boxes. Everything here is in the sensor's frame.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{DVec2, IVec2};

use crate::ray::walk::DIRECTION_BITS;

const LANES: usize = 16;
/// Far more than single precision can be out by, as a share of an obstacle's distance.
const SLACK: f64 = 1e-5;
const NEARLY_ALONG: f64 = 1e-100;

/// Sixteen beams' cosines and sines: exact, and rounded for the first, rough test.
struct Block {
    exact: [[f64; LANES]; 2],
    rough: [[f32; LANES]; 2],
}

impl Block {
    #[inline(always)]
    fn way(&self, lane: usize) -> DVec2 {
        DVec2::new(self.exact[0][lane], self.exact[1][lane])
    }
}

/// The directions of a scan's beams.
pub struct Fan(Vec<Block>);

impl Fan {
    /// `handedness` is -1 to mirror the turns.
    pub fn new(turns: &[IVec2], handedness: f64) -> Self {
        let scale = DVec2::new(1.0, handedness) / f64::from(1 << DIRECTION_BITS);
        let block = |turns: &[IVec2]| {
            // NaN fails every test, so the lanes past the last beam meet nothing.
            let way = |lane: usize| turns.get(lane).map_or(DVec2::NAN, |turn| turn.as_dvec2() * scale);
            let exact = [0, 1].map(|axis| std::array::from_fn(|lane| way(lane)[axis]));
            Block { exact, rough: exact.map(|parts| parts.map(|part| part as f32)) }
        };
        Self(turns.chunks(LANES).map(block).collect())
    }

    /// Shortens every range whose beam meets the obstacle within `farthest`.
    pub fn cut_plainly(&self, obstacle: &impl Obstacle, farthest: f64, ranges: &mut [f32]) {
        for (beam, range) in ranges.iter_mut().enumerate() {
            *range = shorter(*range, meet(obstacle, self.0[beam / LANES].way(beam % LANES), farthest));
        }
    }

    /// [`Self::cut_plainly`] for only the blocks of beams that pass through the circle round the obstacle.
    #[inline(always)]
    pub fn cut<S: Simd>(&self, simd: S, obstacle: &impl Obstacle, farthest: f64, ranges: &mut [f32]) {
        let (centre, radius) = obstacle.bounds();
        let reach = radius + (radius + centre.abs().element_sum()) * SLACK;
        if centre.abs().max_element() - reach > farthest {
            return;
        }
        let [x, y, reach] = [centre.x as f32, centre.y as f32, reach as f32];
        for (block, ranges) in self.0.iter().zip(ranges.chunks_mut(LANES)) {
            let cosine = f32x16::load_array(simd, block.rough[0]);
            let sine = f32x16::load_array(simd, block.rough[1]);
            if ((cosine * y - sine * x).abs().simd_le(reach) & (cosine * x + sine * y).simd_ge(-reach)).any_true() {
                // These loops have no branches, so the compiler does them in lanes.
                let mut distances = [0.0; LANES];
                for (lane, distance) in distances.iter_mut().enumerate() {
                    *distance = meet(obstacle, block.way(lane), farthest);
                }
                match ranges.first_chunk_mut::<LANES>() {
                    Some(whole) => shorten(whole, &distances),
                    None => shorten(ranges, &distances),
                }
            }
        }
    }
}

#[inline(always)]
fn meet(obstacle: &impl Obstacle, way: DVec2, farthest: f64) -> f32 {
    let distance = obstacle.distance(way);
    (if distance <= farthest { distance } else { f64::INFINITY }) as f32
}

#[inline(always)]
fn shorten(ranges: &mut [f32], distances: &[f32; LANES]) {
    for (range, &distance) in ranges.iter_mut().zip(distances) {
        *range = shorter(*range, distance);
    }
}

/// Unlike `min` and `max`, these two never leave NaN or the sign of zero to the platform.
#[inline(always)]
fn shorter<T: PartialOrd>(length: T, other: T) -> T {
    if other < length { other } else { length }
}

#[inline(always)]
fn longer(length: f64, other: f64) -> f64 {
    if other > length { other } else { length }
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
        if ahead + half_chord > 0.0 { longer(0.0, ahead - half_chord) } else { f64::INFINITY }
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
        let enter = longer(enter_x, enter_y);
        let leave = shorter(leave_x, leave_y);
        if (enter <= leave) & (leave > 0.0) { longer(0.0, enter) } else { f64::INFINITY }
    }
}

/// Where a beam enters and leaves the band `half` to either side of `centre` on one axis.
#[inline(always)]
fn crossing(centre: f64, half: f64, way: f64) -> (f64, f64) {
    // Along the band, a finite factor keeps a beam on its edge from giving NaN.
    let per_way = 1.0 / longer(NEARLY_ALONG, way.abs()).copysign(way);
    let half = half.copysign(way);
    ((centre - half) * per_way, (centre + half) * per_way)
}

/// A vector in the frame whose x axis is `heading`.
#[inline(always)]
pub fn seen_from(heading: DVec2, vector: DVec2) -> DVec2 {
    DVec2::new(heading.dot(vector), heading.perp_dot(vector))
}
