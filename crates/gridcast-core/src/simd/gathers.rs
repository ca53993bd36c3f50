//! Two ways to read sixteen words with AVX2. Gathers beat plain loads on some processors, and take over
//! twice as long on others, such as Intel's with the microcode against Downfall. So the two are timed once.

use std::arch::x86_64::{__m256i, _mm256_blend_epi32, _mm256_i32gather_epi32, _mm256_set1_epi32, _mm256_setzero_si256};
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use fearless_simd::Level;

const TRIALS: usize = 5;
const READS_A_TRIAL: usize = 128;

static ARE_SLOW: AtomicBool = AtomicBool::new(false);

#[inline(always)]
pub fn are_slow() -> bool {
    ARE_SLOW.load(Ordering::Relaxed)
}

pub fn choose(level: Level) {
    if level.as_avx2().is_some() {
        let mut best = [Duration::MAX; 2];
        for by_loads in [false, true].repeat(TRIALS) {
            // SAFETY: the processor has AVX2.
            best[usize::from(by_loads)] = best[usize::from(by_loads)].min(unsafe { time(by_loads) });
        }
        // Loads leave less room for the arithmetic round them, so they must win clearly.
        ARE_SLOW.store(best[1] * 4 < best[0] * 3, Ordering::Relaxed);
    }
}

#[target_feature(enable = "avx2")]
fn time(by_loads: bool) -> Duration {
    let words = [0i32; 256];
    let indices = std::array::from_fn(|lane| lane as u32 * 16);
    let start = Instant::now();
    for _ in 0..READS_A_TRIAL {
        // SAFETY: every index is inside `words`.
        black_box(unsafe { read::<4>(black_box(words.as_ptr()), *black_box(&indices), by_loads) });
    }
    start.elapsed()
}

/// # Safety
///
/// The processor must have AVX2, and four bytes must be readable at each `base + index × SCALE`.
#[inline(always)]
pub unsafe fn read<const SCALE: i32>(base: *const i32, indices: [u32; 16], by_loads: bool) -> [u32; 16] {
    // SAFETY: the caller's.
    unsafe {
        if by_loads {
            // Stored indices cost a load each. Left to itself, the compiler takes them out of their register.
            let mut stored = indices;
            std::arch::asm!("/* {} */", in(reg) &mut stored, options(nostack, preserves_flags));
            let [low, high]: &[[u32; 8]; 2] = bytemuck::cast_ref(&stored);
            return bytemuck::cast([load::<SCALE>(base, low), load::<SCALE>(base, high)]);
        }
        let [low, high]: [__m256i; 2] = bytemuck::cast(indices);
        bytemuck::cast([_mm256_i32gather_epi32::<SCALE>(base, low), _mm256_i32gather_epi32::<SCALE>(base, high)])
    }
}

#[inline(always)]
unsafe fn load<const SCALE: i32>(base: *const i32, indices: &[u32; 8]) -> __m256i {
    macro_rules! blend {
        ($($lane:literal)*) => {{
            let mut words = _mm256_setzero_si256();
            $(
                let word = base.byte_add(indices[$lane] as usize * SCALE as usize).read_unaligned();
                words = _mm256_blend_epi32::<{ 1 << $lane }>(words, _mm256_set1_epi32(word));
            )*
            words
        }};
    }
    // SAFETY: as for `read`.
    unsafe { blend!(0 1 2 3 4 5 6 7) }
}

#[test]
fn both_ways_read_the_same_words() {
    let bytes: [u8; 256] = std::array::from_fn(|index| index as u8);
    let mut random = fastrand::Rng::with_seed(1);
    for by_loads in [false, true].repeat(20).into_iter().filter(|_| std::is_x86_feature_detected!("avx2")) {
        let indices = [(); 16].map(|()| random.u32(0..=126));
        // SAFETY: the processor has AVX2, and the last word read ends with `bytes`.
        let words = unsafe { read::<2>(bytes.as_ptr().cast(), indices, by_loads) };
        assert_eq!(words, indices.map(|index| bytemuck::pod_read_unaligned::<u32>(&bytes[index as usize * 2..][..4])));
    }
}
