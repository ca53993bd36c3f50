//! The arithmetic of `fixed` in signed lanes, and how lanes are grouped.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};

use crate::render::tuned::lanes::LANES;
use crate::simd;

pub type Ints<S> = i32x16<S>;
pub type Mask<S> = mask32x16<S>;

/// In place of `FAR`. No depth at which a ray meets anything is this large.
pub const NEVER: i32 = i32::MAX;

/// `mul_div` for lanes that are not negative, but at most [`NEVER`].
#[inline(always)]
pub fn mul_div<S: Simd>(a: Ints<S>, b: u32, divisor: Ints<S>) -> Ints<S> {
    simd::quotient(a.cast_unsigned(), b, divisor.cast_unsigned()).min(NEVER as u32).cast_signed()
}

#[inline(always)]
pub fn mul_signed<S: Simd>(a: Ints<S>, b: Ints<S>, shift: u32) -> Ints<S> {
    simd::mul_signed(a.cast_unsigned(), b.cast_unsigned(), shift).cast_signed()
}

/// For lanes that are not negative, from a float's exponent. Clearing the bit after the highest stops it rounding up.
#[inline(always)]
pub fn bit_length<S: Simd>(value: Ints<S>) -> Ints<S> {
    let float: f32x16<S> = (value & !(value >> 1)).to_float();
    ((float.bitcast::<Ints<S>>() >> 23) - 126).max(0)
}

/// Twin of `pack_cell`.
#[inline(always)]
pub fn pack_cells<S: Simd>([x, y]: [Ints<S>; 2]) -> Ints<S> {
    x & 0xffff | y << 16
}

/// Gives some lanes a new value.
#[inline(always)]
pub fn assign<S: Simd>(target: &mut Ints<S>, lanes: Mask<S>, value: impl SimdInto<Ints<S>, S>) {
    *target = lanes.select(value.simd_into(target.token()), *target);
}

/// Takes out the first of some lanes and all that have the same keys, and returns them with those keys.
#[inline(always)]
pub fn take_group<S: Simd, const KEYS: usize>(
    rest: &mut Mask<S>,
    keys: [&Ints<S>; KEYS],
) -> Option<(Mask<S>, [i32; KEYS])> {
    let first = rest.to_bitmask().trailing_zeros() as usize;
    if first >= LANES {
        return None;
    }
    let mut group = *rest;
    let mut values = [0; KEYS];
    for (value, key) in values.iter_mut().zip(&keys) {
        *value = key[first];
        group &= key.simd_eq(*value);
    }
    *rest &= !group;
    Some((group, values))
}

/// Makes a body a function of its own, in the instruction set of its caller.
macro_rules! apart {
    ($simd:expr, $body:block) => {
        $simd.vectorize(
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use apart;
