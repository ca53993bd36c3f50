//! The integer arithmetic that every backend shares. Twin of `shaders/shared/fixed.wgsl`.
//!
//! "Qn" in a comment means a number with n fraction bits. Lengths are Q16.

use glam::{DVec2, DVec3, IVec2};

use crate::error::{Result, within};
use crate::limits;

/// One cell.
pub const ONE: i32 = 1 << 16;
/// Farther than anything: a miss, or no limit.
pub const FAR: u32 = u32::MAX;

/// The low 32 bits of `a × b >> shift`.
#[inline(always)]
pub fn mul_shift(a: u32, b: u32, shift: u32) -> u32 {
    ((u64::from(a) * u64::from(b)) >> shift) as u32
}

/// `a × b >> shift`, or `FAR` if that does not fit.
#[inline(always)]
pub fn mul_shift_capped(a: u32, b: u32, shift: u32) -> u32 {
    ((u64::from(a) * u64::from(b)) >> shift).min(u64::from(FAR)) as u32
}

/// `a × b >> shift` rounded toward zero, so that mirrored inputs give mirrored results.
#[inline(always)]
pub fn mul_signed(a: i32, b: u32, shift: u32) -> i32 {
    let size = mul_shift(a.unsigned_abs(), b, shift) as i32;
    if a < 0 { size.wrapping_neg() } else { size }
}

/// [`mul_signed`] for two signed factors.
#[inline(always)]
pub fn product(a: i32, b: i32, shift: u32) -> i32 {
    mul_signed(if b < 0 { -a } else { a }, b.unsigned_abs(), shift)
}

/// A vector's part along a Q29 unit vector, and its part to the right of that. Both wrap.
#[inline(always)]
pub fn along_and_across(vector: IVec2, unit: IVec2) -> IVec2 {
    let times = |a: i32, b: i32| product(b, a, 29);
    let along = times(vector.x, unit.x).wrapping_add(times(vector.y, unit.y));
    IVec2::new(along, times(vector.y, unit.x).wrapping_sub(times(vector.x, unit.y)))
}

/// `a × b / divisor`, or `FAR` if that does not fit or the divisor is zero.
#[inline(always)]
pub fn mul_div(a: u32, b: u32, divisor: u32) -> u32 {
    let wide = u64::from(a) * u64::from(b);
    if (wide >> 32) as u32 >= divisor { FAR } else { (wide / u64::from(divisor)) as u32 }
}

#[inline(always)]
pub fn bit_length(value: u32) -> u32 {
    32 - value.leading_zeros()
}

/// The nearest whole square root of a number under 2³¹.
#[inline(always)]
pub fn root(square: u32) -> u32 {
    // Adding 2⁵² leaves the nearest whole number in the low bits.
    (f64::from(square as i32).sqrt() + (1u64 << 52) as f64).to_bits() as u32
}

/// The heading of a vector in 65,536ths of a turn, good to a quarter of a degree.
#[inline]
pub fn heading(vector: IVec2) -> u32 {
    let (x, y) = (vector.x.unsigned_abs(), vector.y.unsigned_abs());
    let ratio = mul_div(x.min(y), 1 << 15, x.max(y).max(1));
    let mut angle = (ratio * (8192 + ((2847 * (32768 - ratio)) >> 15))) >> 15;
    if y > x {
        angle = 16384 - angle;
    }
    if vector.x < 0 {
        angle = 32768 - angle;
    }
    if vector.y < 0 {
        angle = 65536 - angle;
    }
    angle & 0xffff
}

/// Cuts the bits that a float cannot hold, since devices round them differently.
#[inline(always)]
pub fn float_bits(length: u32) -> u32 {
    let excess = bit_length(length >> 24);
    length >> excess << excess
}

/// A length in cells.
#[inline(always)]
pub fn to_cells(length: u32) -> f32 {
    if length == FAR { f32::INFINITY } else { float_bits(length) as f32 * (1.0 / 65536.0) }
}

/// Rounds to `bits` fraction bits, halves away from zero.
#[inline]
pub fn round_to(value: f64, bits: u32) -> i32 {
    (value * f64::from(1u32 << bits) + 0.5f64.copysign(value)) as i32
}

pub fn length(cells: f64) -> i32 {
    round_to(cells, 16)
}

pub fn vector(value: DVec2, bits: u32) -> IVec2 {
    IVec2::new(round_to(value.x, bits), round_to(value.y, bits))
}

pub fn position(cells: DVec2) -> Result<IVec2> {
    within("x", cells.x, -limits::COORDINATE..=limits::COORDINATE)?;
    within("y", cells.y, -limits::COORDINATE..=limits::COORDINATE)?;
    Ok(vector(cells, 16))
}

pub fn height(what: &str, cells: f64) -> Result<i32> {
    within(what, cells, -limits::HEIGHT..=limits::HEIGHT).map(length)
}

/// A greatest distance; anything beyond the largest map means no limit.
pub fn range(what: &str, cells: f64) -> Result<u32> {
    Ok((within(what, cells, 0.0..=f64::INFINITY)? * 65536.0 + 0.5) as u32)
}

/// The unit vector at an angle in degrees: exact on the axes, and the same on every platform.
pub fn unit(degrees: f64) -> DVec2 {
    let degrees = degrees % 360.0;
    let quarters = round_to(degrees / 90.0, 0);
    let (sin, cos) = libm::sincos((degrees - 90.0 * f64::from(quarters)).to_radians());
    match quarters & 3 {
        0 => DVec2::new(cos, sin),
        1 => DVec2::new(-sin, cos),
        2 => DVec2::new(-cos, -sin),
        _ => DVec2::new(sin, -cos),
    }
}

/// The same, tilted up by a pitch.
pub fn unit_in_space(yaw: f64, pitch: f64) -> DVec3 {
    let tilt = unit(pitch);
    (unit(yaw) * tilt.x).extend(tilt.y)
}

/// A direction of any length as a unit vector.
pub fn normalized(direction: DVec2) -> Result<DVec2> {
    // Dividing by the larger part first keeps 1e-300 and 1e300 from under- or overflowing.
    (direction / direction.abs().max_element()).try_normalize().ok_or_else(|| {
        crate::error::invalid!("the direction is {}, {}, but must be finite and not zero", direction.x, direction.y)
    })
}

/// Frames a second, Q8.
pub fn frame_rate(frames_per_second: f64) -> Result<u32> {
    Ok(round_to(within("the frames per second", frames_per_second, 0.0..=240.0)?, 8) as u32)
}

/// Seconds as the kernels count them: Q8, wrapping.
pub fn ticks(seconds: f64) -> u32 {
    (seconds * 256.0) as u64 as u32
}

#[cfg(test)]
pub mod tests;
