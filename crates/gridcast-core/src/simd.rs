//! The vector operations that `fearless_simd` lacks. This is the library's only unsafe code.

#![allow(unsafe_code)]

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, i32x16, u16x32, u32x16};

/// The best instruction set that this processor has.
#[inline]
pub fn level() -> Level {
    static LEVEL: OnceLock<Level> = OnceLock::new();
    *LEVEL.get_or_init(Level::new)
}

/// Every instruction set that this processor has, the best first.
pub fn levels() -> Vec<Level> {
    #[cfg(target_arch = "x86_64")]
    {
        let best = level();
        let levels = [
            best.as_avx512().map(Level::Avx512),
            best.as_avx2().map(Level::Avx2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_sse2().map(Level::Sse2),
        ];
        levels.into_iter().flatten().collect()
    }
    #[cfg(not(target_arch = "x86_64"))]
    vec![level()]
}

/// Reads `words[index]` for each lane. An index past the end reads the last word.
#[inline(always)]
pub fn gather<S: Simd>(words: &[u32], indices: u32x16<S>) -> u32x16<S> {
    gather_at::<S, 4>(bytemuck::cast_slice(words), indices)
}

/// Reads the four bytes at `index × SCALE` for each lane, or the last four that can be read so.
#[inline(always)]
pub fn gather_at<S: Simd, const SCALE: i32>(bytes: &[u8], indices: u32x16<S>) -> u32x16<S> {
    let simd = indices.token();
    assert!(bytes.len() >= 4);
    let indices = indices.min(((bytes.len() - 4) / SCALE as usize).min(i32::MAX as usize) as u32);
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{__m256i, __m512i, _mm256_i32gather_epi32, _mm512_i32gather_epi32};
        let (base, indices) = (bytes.as_ptr().cast(), indices.to_array());
        if simd.level().as_avx512().is_some() {
            // SAFETY: the token proves that the instruction exists, and the clamp above keeps every
            // index positive and every read inside `bytes`. Gathers need no alignment.
            let read: __m512i = unsafe { _mm512_i32gather_epi32::<SCALE>(bytemuck::cast(indices), base) };
            return u32x16::load_array(simd, bytemuck::cast(read));
        }
        if simd.level().as_avx2().is_some() {
            let [low, high]: [__m256i; 2] = bytemuck::cast(indices);
            // SAFETY: as above.
            let read =
                unsafe { [_mm256_i32gather_epi32::<SCALE>(base, low), _mm256_i32gather_epi32::<SCALE>(base, high)] };
            return u32x16::load_array(simd, bytemuck::cast(read));
        }
    }
    let mut read = indices.to_array();
    for lane in &mut read {
        *lane = bytemuck::pod_read_unaligned(&bytes[*lane as usize * SCALE as usize..][..4]);
    }
    u32x16::load_array(simd, read)
}

/// The upper half of each 16-bit product.
#[inline(always)]
pub fn high_products<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> u16x32<S> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{__m256i, _mm256_mulhi_epu16, _mm512_mulhi_epu16};
        let (simd, a, b) = (a.token(), a.to_array(), b.to_array());
        if simd.level().as_avx512().is_some() {
            // SAFETY: the token proves that the instruction exists.
            return u16x32::load_array(
                simd,
                bytemuck::cast(unsafe { _mm512_mulhi_epu16(bytemuck::cast(a), bytemuck::cast(b)) }),
            );
        }
        if simd.level().as_avx2().is_some() {
            let (a, b): ([__m256i; 2], [__m256i; 2]) = (bytemuck::cast(a), bytemuck::cast(b));
            // SAFETY: as above.
            return u16x32::load_array(
                simd,
                bytemuck::cast(unsafe { [_mm256_mulhi_epu16(a[0], b[0]), _mm256_mulhi_epu16(a[1], b[1])] }),
            );
        }
    }
    let (mut high, other) = (a.to_array(), b.to_array());
    for (high, other) in high.iter_mut().zip(other) {
        *high = ((u32::from(*high) * u32::from(other)) >> 16) as u16;
    }
    u16x32::load_array(a.token(), high)
}

/// `fixed::mul_signed` for each lane, with a shift of at most 32.
#[inline(always)]
pub fn mul_signed<S: Simd>(a: u32x16<S>, b: u32x16<S>, shift: u32) -> u32x16<S> {
    use fearless_simd::u64x8;
    let sign = (a.cast_signed() >> 31).cast_unsigned();
    let (a, b): (u64x8<S>, u64x8<S>) = (((a ^ sign) - sign).bitcast(), b.bitcast());
    let low = u64::from(u32::MAX);
    let (even, odd) = ((a & low) * (b & low), (a >> 32) * (b >> 32));
    let size: u32x16<S> = ((even >> shift) & low | (odd << (32 - shift)) & !low).bitcast();
    (size ^ sign) - sign
}

/// Asks for the cache line at `index` ahead of its use. Any index is harmless.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let _address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_address.cast());
    }
}

/// `fixed::product` for each lane.
#[inline(always)]
pub fn product<S: Simd>(a: i32x16<S>, b: i32, shift: u32) -> i32x16<S> {
    let a = if b < 0 { -a } else { a };
    mul_signed(a.bitcast(), u32x16::splat(a.token(), b.unsigned_abs()), shift).bitcast()
}

/// `fixed::mul_div` for lanes under 2³¹ and divisors above zero. While the product is under 2⁵³, a
/// double's quotient never rounds up to the next whole number, so this is exact.
#[inline(always)]
pub fn quotient<S: Simd>(a: u32x16<S>, b: u32, divisor: u32x16<S>) -> u32x16<S> {
    let (mut lanes, divisors) = (a.to_array(), divisor.to_array());
    for (lane, divisor) in lanes.iter_mut().zip(divisors) {
        let exact = f64::from(*lane as i32) * f64::from(b) / f64::from(divisor as i32);
        let capped = if exact < f64::from(u32::MAX) { exact } else { f64::from(u32::MAX) };
        // Adding 2⁵² leaves a whole number in the low bits.
        *lane = (capped.floor() + (1u64 << 52) as f64).to_bits() as u32;
    }
    u32x16::load_array(a.token(), lanes)
}

#[cfg(test)]
mod tests;
