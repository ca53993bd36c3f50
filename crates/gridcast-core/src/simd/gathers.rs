//! Two ways to read sixteen words with AVX2. Gathers usually beat plain loads, but Intel's microcode against
//! Downfall makes them take twice as long as those.

use std::arch::x86_64::{
    __cpuid, __m256i, _mm256_blend_epi32, _mm256_i32gather_epi32, _mm256_set1_epi32, _mm256_setzero_si256,
};
use std::sync::atomic::{AtomicBool, Ordering};

const INTEL: u32 = u32::from_le_bytes(*b"Genu");
/// The models of family 6 that get that microcode, from Skylake's servers to Rocket Lake.
const SLOWED_MODELS: [u32; 11] = [0x55, 0x6a, 0x6c, 0x7e, 0x8c, 0x8d, 0x8e, 0x9e, 0xa5, 0xa6, 0xa7];

static ARE_SLOW: AtomicBool = AtomicBool::new(false);

#[inline(always)]
pub fn are_slow() -> bool {
    ARE_SLOW.load(Ordering::Relaxed)
}

/// It goes by the model, since timing the two is unreliable while the vector units wake.
pub fn choose() {
    ARE_SLOW.store(__cpuid(0).ebx == INTEL && is_slowed(__cpuid(1).eax), Ordering::Relaxed);
}

fn is_slowed(signature: u32) -> bool {
    let family = signature >> 8 & 0xf;
    let model = (signature >> 12 & 0xf0) | (signature >> 4 & 0xf);
    family == 6 && SLOWED_MODELS.contains(&model)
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
fn ice_lake_and_coffee_lake_are_slowed_but_not_haswell_or_alder_lake() {
    assert_eq!([0x606a6, 0x906ea, 0x306c3, 0x90672].map(is_slowed), [true, true, false, false]);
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
