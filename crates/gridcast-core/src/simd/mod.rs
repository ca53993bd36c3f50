//! The vector operations that `fearless_simd` lacks. This is the library's only unsafe code.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod gathers;

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16, i32x16, u16x32, u32x4, u32x16, u64x2, u64x8};

use crate::fixed::FAR;

/// The best instruction set that this processor has.
#[inline]
pub fn level() -> Level {
    static LEVEL: OnceLock<Level> = OnceLock::new();
    *LEVEL.get_or_init(|| {
        #[cfg(target_arch = "x86_64")]
        gathers::choose();
        Level::new()
    })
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
        use std::arch::x86_64::{__m512i, _mm512_i32gather_epi32};
        let (base, indices) = (bytes.as_ptr().cast(), indices.to_array());
        // Even where its gathers are slow, AVX-512 gains nothing by loads.
        if simd.level().as_avx512().is_some() {
            // SAFETY: the token proves that the instruction exists, and the clamp above keeps every
            // index positive and every read inside `bytes`. Gathers need no alignment.
            let read: __m512i = unsafe { _mm512_i32gather_epi32::<SCALE>(bytemuck::cast(indices), base) };
            return u32x16::load_array(simd, bytemuck::cast(read));
        }
        if simd.level().as_avx2().is_some() {
            // SAFETY: as above.
            let read = unsafe { gathers::read::<SCALE>(base, indices, gathers::are_slow()) };
            return u32x16::load_array(simd, read);
        }
    }
    let mut read = indices.to_array();
    for lane in &mut read {
        *lane = bytemuck::pod_read_unaligned(&bytes[*lane as usize * SCALE as usize..][..4]);
    }
    u32x16::load_array(simd, read)
}

/// Reads `words[index]` and the word after it for each lane. An index too near the end reads the last two.
#[inline(always)]
pub fn gather_pairs<S: Simd>(words: &[u32], indices: u32x16<S>) -> [u32x16<S>; 2] {
    let [first, second] = gather_runs::<S, 2, 2>(words, indices);
    first.deinterleave(second).into()
}

/// The same for four words.
#[inline(always)]
pub fn gather_fours<S: Simd>(words: &[u32], indices: u32x16<S>) -> [u32x16<S>; 4] {
    let [first, second, third, fourth] = gather_runs::<S, 4, 4>(words, indices);
    let (early_even, early_odd) = first.deinterleave(second);
    let (late_even, late_odd) = third.deinterleave(fourth);
    let (first, third) = early_even.deinterleave(late_even);
    let (second, fourth) = early_odd.deinterleave(late_odd);
    [first, second, third, fourth]
}

/// A run of words for each lane, one after another. Plain loads do that faster than a gather for each word.
#[inline(always)]
fn gather_runs<S: Simd, const WORDS: usize, const VECTORS: usize>(
    words: &[u32],
    indices: u32x16<S>,
) -> [u32x16<S>; VECTORS] {
    assert!(words.len() >= WORDS);
    let simd = indices.token();
    let indices = indices.min((words.len() - WORDS).min(u32::MAX as usize) as u32).to_array();
    // Stored indices cost a load each. Left to itself, the compiler takes them out of their register.
    let indices = std::hint::black_box(&indices);
    // SAFETY: the clamp above keeps each run inside `words`.
    let run = |lane: usize| unsafe { words.as_ptr().add(indices[lane] as usize).cast::<[u32; WORDS]>().read() };
    let mut vectors = [u32x16::splat(simd, 0); VECTORS];
    for (number, vector) in vectors.iter_mut().enumerate() {
        let mut blocks = [u32x4::splat(simd, 0); 4];
        for (block, slot) in blocks.iter_mut().zip(4 * number..).map(|(block, slot)| (block, slot * 4 / WORDS)) {
            *block = match WORDS {
                4 => u32x4::from_slice(simd, &run(slot)),
                _ => u64x2::load_array(
                    simd,
                    [
                        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&run(slot))),
                        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&run(slot + 1))),
                    ],
                )
                .bitcast(),
            };
        }
        *vector = blocks[0].combine(blocks[1]).combine(blocks[2].combine(blocks[3]));
    }
    vectors
}

/// The upper half of each 16-bit product.
#[inline(always)]
pub fn high_products<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> u16x32<S> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::__m256i;
        let (simd, a, b) = (a.token(), a.to_array(), b.to_array());
        if simd.level().as_avx512().is_some() {
            // SAFETY: the token proves that the instruction exists.
            let high = unsafe { high_products_avx512(bytemuck::cast(a), bytemuck::cast(b)) };
            return u16x32::load_array(simd, bytemuck::cast(high));
        }
        if simd.level().as_avx2().is_some() {
            let (a, b): ([__m256i; 2], [__m256i; 2]) = (bytemuck::cast(a), bytemuck::cast(b));
            // SAFETY: as above.
            return u16x32::load_array(
                simd,
                bytemuck::cast(unsafe { [high_products_avx2(a[0], b[0]), high_products_avx2(a[1], b[1])] }),
            );
        }
    }
    let (mut high, other) = (a.to_array(), b.to_array());
    for (high, other) in high.iter_mut().zip(other) {
        *high = ((u32::from(*high) * u32::from(other)) >> 16) as u16;
    }
    u16x32::load_array(a.token(), high)
}

/// The intrinsic is a widening product to the compiler, which turns it into six instructions in a loop
/// where one factor stays the same.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn high_products_avx2(a: std::arch::x86_64::__m256i, b: std::arch::x86_64::__m256i) -> std::arch::x86_64::__m256i {
    let high;
    // SAFETY: the instruction is part of AVX2, and touches only these registers.
    unsafe {
        std::arch::asm!("vpmulhuw {}, {}, {}", lateout(ymm_reg) high, in(ymm_reg) a, in(ymm_reg) b, options(pure, nomem, nostack, preserves_flags));
    }
    high
}

/// As for AVX2, where the intrinsic becomes nine instructions.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw")]
#[inline]
fn high_products_avx512(a: std::arch::x86_64::__m512i, b: std::arch::x86_64::__m512i) -> std::arch::x86_64::__m512i {
    let high;
    // SAFETY: the instruction is part of AVX-512BW, and touches only these registers.
    unsafe {
        std::arch::asm!("vpmulhuw {}, {}, {}", lateout(zmm_reg) high, in(zmm_reg) a, in(zmm_reg) b, options(pure, nomem, nostack, preserves_flags));
    }
    high
}

/// `fixed::mul_signed` for each lane, with a shift of at most 32.
#[inline(always)]
pub fn mul_signed<S: Simd>(a: u32x16<S>, b: u32x16<S>, shift: u32) -> u32x16<S> {
    let sign = (a.cast_signed() >> 31).cast_unsigned();
    (mul_shift((a ^ sign) - sign, b, shift) ^ sign) - sign
}

#[inline(always)]
fn mul_shift<S: Simd>(a: u32x16<S>, b: u32x16<S>, shift: u32) -> u32x16<S> {
    let [a, b]: [u64x8<S>; 2] = [a.bitcast(), b.bitcast()];
    let low = u64::from(u32::MAX);
    let even = (a & low) * (b & low);
    let odd = (a >> 32) * (b >> 32);
    ((even >> shift) & low | (odd << (32 - shift)) & !low).bitcast()
}

/// The three low bytes of each lane, lane after lane.
#[inline(always)]
pub fn pack_rgb<S: Simd>(colours: u32x16<S>) -> [u8; 48] {
    let lanes = colours.to_array();
    #[cfg(target_arch = "x86_64")]
    if colours.token().level().as_avx2().is_some() {
        use std::arch::x86_64::{__m256i, _mm256_blend_epi32, _mm256_permutevar8x32_epi32, _mm256_shuffle_epi8};
        const DROP_ALPHA: [[i8; 16]; 2] = [[0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1]; 2];
        // Each half holds three words. The first eight of the twelve make one vector, and the rest half of one.
        const LOW_ORDER: [u32; 8] = [0, 1, 2, 4, 5, 6, 0, 0];
        const HIGH_ORDER: [u32; 8] = [2, 4, 5, 6, 0, 0, 0, 1];
        let [low, high]: [__m256i; 2] = bytemuck::cast(lanes);
        // SAFETY: the token proves that the instructions exist.
        let words = unsafe {
            let low = _mm256_permutevar8x32_epi32(
                _mm256_shuffle_epi8(low, bytemuck::cast(DROP_ALPHA)),
                bytemuck::cast(LOW_ORDER),
            );
            let high = _mm256_permutevar8x32_epi32(
                _mm256_shuffle_epi8(high, bytemuck::cast(DROP_ALPHA)),
                bytemuck::cast(HIGH_ORDER),
            );
            [_mm256_blend_epi32::<0b1100_0000>(low, high), high]
        };
        let [first, second, third, _]: [[u8; 16]; 4] = bytemuck::cast(words);
        return bytemuck::cast([first, second, third]);
    }
    let mut words = [0u32; 12];
    for (three, &[a, b, c, d]) in words.as_chunks_mut().0.iter_mut().zip(lanes.as_chunks().0) {
        *three = [a & 0xff_ffff | b << 24, b >> 8 & 0xffff | c << 16, c >> 16 & 0xff | d << 8];
    }
    bytemuck::cast(words)
}

/// The lowest byte of every lane, then the second of every lane, then the third.
#[inline(always)]
pub fn split_channels<S: Simd>(colours: u32x16<S>) -> [[u8; 16]; 3] {
    let lanes = colours.to_array();
    #[cfg(target_arch = "x86_64")]
    if colours.token().level().as_avx2().is_some() {
        use std::arch::x86_64::{
            __m256i, _mm256_permutevar8x32_epi32, _mm256_shuffle_epi8, _mm256_unpackhi_epi32, _mm256_unpacklo_epi32,
        };
        const BY_CHANNEL: [[u8; 16]; 2] = [[0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]; 2];
        const IN_ORDER: [u32; 8] = [0, 4, 1, 5, 2, 6, 3, 7];
        let [low, high]: [__m256i; 2] = bytemuck::cast(lanes);
        // SAFETY: the token proves that the instructions exist.
        let words = unsafe {
            let low = _mm256_shuffle_epi8(low, bytemuck::cast(BY_CHANNEL));
            let high = _mm256_shuffle_epi8(high, bytemuck::cast(BY_CHANNEL));
            [
                _mm256_permutevar8x32_epi32(_mm256_unpacklo_epi32(low, high), bytemuck::cast(IN_ORDER)),
                _mm256_permutevar8x32_epi32(_mm256_unpackhi_epi32(low, high), bytemuck::cast(IN_ORDER)),
            ]
        };
        let [red, green, blue, _]: [[u8; 16]; 4] = bytemuck::cast(words);
        return [red, green, blue];
    }
    let mut channels = [[0; 16]; 3];
    for (channel, shift) in channels.iter_mut().zip([0, 8, 16]) {
        channel.iter_mut().zip(lanes).for_each(|(byte, lane)| *byte = (lane >> shift) as u8);
    }
    channels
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
    let sign = (a >> 31) ^ (b >> 31);
    let size = mul_shift(a.abs().cast_unsigned(), u32x16::splat(a.token(), b.unsigned_abs()), shift);
    (size.cast_signed() ^ sign) - sign
}

/// `fixed::mul_shift_capped` for each lane.
#[inline(always)]
pub fn mul_shift_capped<S: Simd>(a: u32x16<S>, b: u32, shift: u32) -> u32x16<S> {
    let low = u64::from(u32::MAX);
    let pairs: u64x8<S> = a.bitcast();
    let even = ((pairs & low) * u64::from(b)) >> shift;
    let odd = ((pairs >> 32) * u64::from(b)) >> shift;
    let excess: u32x16<S> = (even >> 32 | odd & !low).bitcast();
    excess.simd_eq(0).select((even & low | odd << 32).bitcast(), u32x16::splat(a.token(), FAR))
}

/// `fixed::mul_div` for numbers under 2³¹, but at most 2³¹.
#[inline(always)]
pub fn quotient<S: Simd>(a: u32x16<S>, b: u32, divisor: u32x16<S>) -> u32x16<S> {
    quotients(a, u32x16::splat(a.token(), b), divisor)
}

/// [`quotient`] with a factor for each lane.
#[inline(always)]
pub fn quotients<S: Simd>(a: u32x16<S>, b: u32x16<S>, divisor: u32x16<S>) -> u32x16<S> {
    const MOST: u32 = 1 << 31;
    let mut lanes = a.to_array();
    for ((lane, factor), divisor) in lanes.iter_mut().zip(b.to_array()).zip(divisor.to_array()) {
        let near = f64::from(*lane as i32) * f64::from(factor as i32) / f64::from(divisor as i32);
        let capped = if near < f64::from(MOST + 1) { near } else { f64::from(MOST + 1) };
        // Adding 2⁵² leaves the nearest whole number in the low bits.
        *lane = (capped + (1u64 << 52) as f64).to_bits() as u32;
    }
    // That is the quotient or one more, and the remainder's low 32 bits tell which.
    let nearest = u32x16::load_array(a.token(), lanes);
    (nearest - ((a * b - nearest * divisor) >> 31)).min(MOST)
}

/// The bits of `fixed::to_cells` for each lane.
#[inline(always)]
pub fn to_cells<S: Simd>(lengths: u32x16<S>) -> u32x16<S> {
    // Smearing the top byte's highest bit downward masks the excess bits.
    let mut excess = lengths >> 24;
    for shift in [1, 2, 4] {
        excess |= excess >> shift;
    }
    let cells = (lengths & !excess).to_float::<f32x16<S>>() * (1.0 / 65536.0);
    lengths.simd_eq(FAR).select(u32x16::splat(lengths.token(), f32::INFINITY.to_bits()), cells.bitcast())
}

#[cfg(test)]
mod tests;
