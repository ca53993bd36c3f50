//! How strong each light is, and how they add up. Twin of `shaders/light/sum.wgsl`.
//!
//! A *gain* multiplies a texel's bytes, and 128 is one. Bytes go about as the square root of energy, so lights add as
//! squares. A light's energy is what it would add to the ambient's if it were alone and its gain were simply added.

use glam::IVec3;

use super::lighting::Lighting;
use super::surface::{Bounds, NUDGE, Surface};
use crate::fixed::{mul_div, mul_shift, root};
use crate::record::constants;
use crate::world::lights::light::Lamp;

constants! {
    /// What added light comes near and never reaches.
    BRIGHTEST = 224;
    /// The share of the sun that a sprite takes, Q8, whichever way it faces.
    SUN_ON_SPRITES = 192;
    /// Half the energy of all lamps at all four taps counts up to this.
    MOST_LAMP_ENERGY = (1 << 21) - 1;
    /// No lamp reaches this far along an axis, Q8.
    BEYOND_LAMPS = 1 << 14;
}

#[inline(always)]
pub fn energy(gain: u32, ambient: u32) -> u32 {
    gain * (gain + 2 * ambient)
}

/// The cosine between a surface's normal and the way to the sun, Q8; zero if it is turned away.
#[inline(always)]
pub fn sun_share(lighting: &Lighting, surface: &Surface) -> u32 {
    let cosine = (surface.normal.dot(lighting.sun_ray()) >> 19).max(0) as u32;
    if surface.is_air && lighting.sun_rise > 0 { SUN_ON_SPRITES } else { cosine }
}

#[inline(always)]
fn shortened(way: i32) -> i32 {
    (way >> 2).clamp(-(BEYOND_LAMPS as i32), BEYOND_LAMPS as i32)
}

/// The square of the distance between two boxes, Q16, or less.
#[inline(always)]
pub fn squared_gap(first: Bounds, second: Bounds) -> u32 {
    (first[0] - second[1]).max(second[0] - first[1]).max(IVec3::ZERO).map(shortened).length_squared() as u32
}

impl Lamp {
    /// Whether it is near enough to a patch, whose box this is, and not behind it.
    #[inline(always)]
    pub(super) fn may_light(&self, surface: &Surface, bounds: Bounds) -> bool {
        let is_near = squared_gap(bounds, [self.place(); 2]) < self.squared;
        is_near && (surface.is_air || (self.place() - surface.middle()).dot(surface.normal) >> 10 >= -(NUDGE as i32))
    }

    /// Its strength at a point with no shadow, Q12, were it no cone.
    #[inline(always)]
    pub(super) fn falloff(&self, point: IVec3) -> u32 {
        let squared = (point - self.place()).map(shortened).length_squared() as u32;
        let left = 4095 - ((squared.min(self.squared) * self.per_squared) >> 20);
        (left * left) >> 12
    }

    /// The share of that which a cone gives to a point, Q12.
    #[inline(always)]
    pub(super) fn cone(&self, point: IVec3) -> u32 {
        let way = (point - self.place()).map(shortened);
        let along = way.dot(self.direction.extend(self.climb)) >> 12;
        let cosine = mul_div((along * along) as u32, 4096, way.length_squared() as u32).min(4096);
        (mul_shift((cosine as i32 * along.signum() - self.edge).max(0) as u32, self.rise, 8)).min(4096)
    }
}

/// What a sample has found.
pub struct Found {
    /// The share of the ambient that a corner's occlusion applies to, Q8.
    pub closed: u32,
    /// The share of open sky, Q13.
    pub sky: u32,
    /// Ten bits for each channel: the share of the sun that gets here, and the root of the lamps' energy.
    pub sun: u32,
    pub lamps: u32,
}

/// A sample's gains. `sun` is the gains of the sun on its surface.
#[inline(always)]
pub fn gains(lighting: &Lighting, sun: [u32; 3], found: Found) -> u32 {
    let kept = 256 - ((lighting.occlusion * found.closed) >> 8);
    let mut bases = [0; 3];
    let mut added = [0; 3];
    for channel in 0..3 {
        let base = ((lighting.ambient >> (8 * channel) & 255) * kept) >> 8;
        let sky = ((lighting.sky >> (8 * channel) & 255) * found.sky) >> 13;
        let sun = (sun[channel] * (found.sun >> (10 * channel) & 1023)) >> 10;
        let lamps = found.lamps >> (10 * channel) & 1023;
        bases[channel] = base;
        added[channel] = root(base * base + energy(sky, base) + energy(sun, base) + lamps * lamps) - base;
    }
    // All three are rolled off by one factor, so that the light keeps its colour.
    let room = BRIGHTEST - bases[0].max(bases[1]).max(bases[2]);
    let most = added[0].max(added[1]).max(added[2]);
    let factor = quotient(room << 12, root(room * room + most * most));
    let gain = |channel: usize| bases[channel] + ((added[channel] * factor) >> 12);
    gain(0) | gain(1) << 8 | gain(2) << 16
}

/// Whole division of numbers under 2²¹, in a way that runs in lanes.
#[inline(always)]
fn quotient(dividend: u32, divisor: u32) -> u32 {
    let nearest = (dividend as i32 as f32 / divisor as i32 as f32 + (1 << 23) as f32).to_bits() & 0x7f_ffff;
    nearest - u32::from(nearest * divisor > dividend)
}
