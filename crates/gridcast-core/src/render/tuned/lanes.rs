//! Sixteen 32-bit lanes, one a column, and the pixel arithmetic on them.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u8x64, u16x32, u32x16};

use crate::art::texels::Texels;
use crate::render::camera::View;
use crate::simd::{gather, gather_pairs, product};

pub const LANES: usize = 16;
pub type Lanes<S> = u32x16<S>;
pub type Array = [u32; LANES];

/// Selects two bytes of a colour, each in a 16-bit half.
const EVEN_BYTES: u32 = 0x00ff_00ff;

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: u32) -> Lanes<S> {
    Lanes::splat(simd, value)
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, array: &Array) -> Lanes<S> {
    Lanes::load_array_ref(simd, array)
}

#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> Lanes<S> {
    load(simd, &std::array::from_fn(|lane| lane as u32))
}

/// `View::ray` for sixteen columns; past the frame's edge, the last one's.
#[inline(always)]
pub fn rays<S: Simd>(simd: S, view: &View, first_column: u32) -> [Lanes<S>; 2] {
    let sideways = sideways(simd, view, first_column).cast_signed().min(view.sideways(view.width - 1));
    [
        (product(sideways, view.across.x, view.column_bits) + view.forward.x).cast_unsigned(),
        (product(sideways, view.across.y, view.column_bits) + view.forward.y).cast_unsigned(),
    ]
}

/// `View::sideways` for sixteen columns.
#[inline(always)]
pub fn sideways<S: Simd>(simd: S, view: &View, first_column: u32) -> Lanes<S> {
    (lane_numbers(simd) << 1) + view.sideways(first_column) as u32
}

#[inline(always)]
fn halves<S: Simd>(lanes: Lanes<S>) -> u16x32<S> {
    lanes.bitcast()
}

/// `x + y × width`, for `x` and `y` in the halves of `place` and `pitch` holding 1 and the width.
#[inline(always)]
pub fn texel_offset<S: Simd>(place: Lanes<S>, pitch: Lanes<S>) -> Lanes<S> {
    halves(place).cast_signed().pairwise_dot_product(halves(pitch).cast_signed()).cast_unsigned()
}

/// The upper 16 bits of the product of each pair of halves.
#[inline(always)]
pub fn scale_halves<S: Simd>(a: Lanes<S>, b: Lanes<S>) -> Lanes<S> {
    crate::simd::high_products(halves(a), halves(b)).bitcast()
}

#[inline(always)]
pub fn add_bytes<S: Simd>(a: Lanes<S>, b: Lanes<S>) -> Lanes<S> {
    a.bitcast::<u8x64<S>>().saturating_add(b.bitcast::<u8x64<S>>()).bitcast()
}

/// A colour with a 16-bit half for each byte: red and blue, then green and alpha.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd>(u16x32<S>, u16x32<S>);

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub fn new(colour: Lanes<S>) -> Self {
        Self(halves(colour & EVEN_BYTES), halves(colour) >> 8)
    }

    #[inline(always)]
    pub fn splat(simd: S, colour: u32) -> Self {
        Self::new(splat(simd, colour))
    }

    /// [`Self::shade`] for gains of at most 128, which cannot overflow.
    #[inline(always)]
    pub fn dim(self, gain: Self, haze: Lanes<S>) -> Lanes<S> {
        let odd = self.1 * gain.1;
        add_bytes(((self.0 * gain.0) >> 7 | (odd + odd) & 0xff00).bitcast(), haze)
    }

    #[inline(always)]
    pub fn pack(self) -> Lanes<S> {
        (self.0 | self.1 << 8).bitcast()
    }

    /// This in some lanes, and a colour in the others.
    #[inline(always)]
    pub fn or_else(self, lanes: mask32x16<S>, other: Lanes<S>) -> Self {
        let other = Self::new(other);
        let even: Lanes<S> = lanes.select(self.0.bitcast(), other.0.bitcast());
        let odd: Lanes<S> = lanes.select(self.1.bitcast(), other.1.bitcast());
        Self(halves(even), halves(odd))
    }

    /// Times a Q8 factor.
    #[inline(always)]
    pub fn scale(self, factor: Lanes<S>) -> Self {
        let factor = halves(factor | factor << 16);
        Self((self.0 * factor) >> 8, (self.1 * factor) >> 8)
    }

    /// Times a colour, in which 255 is one.
    #[inline(always)]
    pub fn tint(self, colour: u32) -> Self {
        let by = Self::splat(self.0.token(), colour);
        Self((self.0 * (by.0 + 1)) >> 8, (self.1 * (by.1 + 1)) >> 8)
    }

    /// Twin of `light::patch::mix`.
    #[inline(always)]
    pub fn mix(self, other: Self, share: Lanes<S>) -> Self {
        let share = halves(share | share << 16);
        // The sum wraps on the way but ends within 16 bits.
        Self(((self.0 << 8) + (other.0 - self.0) * share) >> 8, ((self.1 << 8) + (other.1 - self.1) * share) >> 8)
    }

    /// The last step of `pixels::shade`. `haze` also carries the alpha.
    #[inline(always)]
    pub fn shade(self, gain: Self, haze: Lanes<S>) -> Lanes<S> {
        add_bytes(Self(((self.0 * gain.0) >> 7).min(255), ((self.1 * gain.1) >> 7).min(255)).pack(), haze)
    }
}

/// [`Wide::mix`] from one colour to another, in equal steps.
pub struct Ramp<S: Simd> {
    /// Q8.
    now: Wide<S>,
    step: Wide<S>,
}

impl<S: Simd> Ramp<S> {
    /// It has `1 << shift` steps, and begins at one of them.
    #[inline(always)]
    pub fn new(from: Wide<S>, to: Wide<S>, shift: u32, first: u32) -> Self {
        let step = Wide((to.0 - from.0) << (8 - shift), (to.1 - from.1) << (8 - shift));
        Self { now: Wide((from.0 << 8) + step.0 * first as u16, (from.1 << 8) + step.1 * first as u16), step }
    }

    #[inline(always)]
    pub fn next(&mut self) -> Lanes<S> {
        let Wide(even, odd) = self.now;
        self.now = Wide(even + self.step.0, odd + self.step.1);
        (even >> 8 | odd & 0xff00).bitcast()
    }
}

/// An atlas's texels, as a loop that gathers them holds them.
#[derive(Clone, Copy)]
pub struct TexelSource<'a> {
    shared: &'a [u32],
    own: &'a [u32],
}

impl<'a> TexelSource<'a> {
    #[inline(always)]
    pub fn new(texels: &'a Texels) -> Self {
        Self { shared: &texels.shared.texels, own: &texels.own }
    }

    /// Two texels for each lane, which is quick where the second follows the first.
    #[inline(always)]
    pub fn gather_two<S: Simd>(self, first: Lanes<S>, second: Lanes<S>) -> [Lanes<S>; 2] {
        let first_own = self.shared.len() as u32;
        let is_own = first.simd_ge(first_own);
        let (texels, start) = if is_own.any_true() { (self.own, first_own) } else { (self.shared, 0) };
        if texels.len() < 2 || (first - start).simd_ge(texels.len() as u32 - 1).any_true() {
            std::hint::cold_path();
            return [self.gather(first), self.gather(second)];
        }
        let pair = gather_pairs(texels, first - start);
        if second.simd_eq(first + 1).all_true() { pair } else { [pair[0], self.gather(second)] }
    }

    #[inline(always)]
    pub fn gather<S: Simd>(self, indices: Lanes<S>) -> Lanes<S> {
        if self.own.is_empty() {
            return gather(self.shared, indices);
        }
        // Without this hint, the loops round it keep registers free for what follows.
        std::hint::cold_path();
        let texels = gather(self.shared, indices);
        let first_own = self.shared.len() as u32;
        let is_own = indices.simd_ge(first_own);
        if is_own.any_true() { is_own.select(gather(self.own, indices - first_own), texels) } else { texels }
    }
}
