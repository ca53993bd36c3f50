//! Each operation against its scalar twin, at every level that this processor has.

use fastrand::Rng;
use fearless_simd::dispatch;

use super::*;
use crate::fixed::{self, tests::awkward};

fn check<S: Simd>(simd: S, random: &mut Rng) {
    let [a, b]: [[u32; 16]; 2] = std::array::from_fn(|_| std::array::from_fn(|_| awkward(random)));
    let each = |twin: &dyn Fn(u32, u32) -> u32| std::array::from_fn(|lane| twin(a[lane], b[lane]));
    let (lanes_a, lanes_b) = (u32x16::load_array(simd, a), u32x16::load_array(simd, b));
    let (shift, factor) = (random.u32(0..=32), random.i32(-i32::MAX..));

    assert_eq!(
        mul_signed(lanes_a, lanes_b, shift).to_array(),
        each(&|a, b| fixed::mul_signed(a as i32, b, shift) as u32)
    );
    let products = product(lanes_a.cast_signed() >> 2, factor, shift).cast_unsigned();
    assert_eq!(products.to_array(), each(&|a, _| fixed::product(a as i32 >> 2, factor, shift) as u32));

    let factor = awkward(random);
    let capped = mul_shift_capped(lanes_a, factor, shift);
    assert_eq!(capped.to_array(), each(&|a, _| fixed::mul_shift_capped(a, factor, shift)));
    let factor = factor >> 1;
    let quotients = quotient(lanes_a >> 1, factor, (lanes_b >> 1).max(1));
    assert_eq!(quotients.to_array(), each(&|a, b| fixed::mul_div(a >> 1, factor, (b >> 1).max(1)).min(1 << 31)));
    assert_eq!(to_cells(lanes_a).to_array(), each(&|a, _| fixed::to_cells(a).to_bits()));

    let highs: u32x16<S> = high_products::<S>(lanes_a.bitcast(), lanes_b.bitcast()).bitcast();
    assert_eq!(highs.to_array(), each(&|a, b| ((a & 0xffff) * (b & 0xffff)) >> 16 | ((a >> 16) * (b >> 16)) & !0xffff));

    let colours = b.map(u32::to_le_bytes);
    assert_eq!(pack_rgb(lanes_b), colours.map(|[red, green, blue, _]| [red, green, blue]).as_flattened());
    assert_eq!(split_channels(lanes_b), [0, 1, 2].map(|channel| colours.map(|colour| colour[channel])));

    assert_eq!(gather(&b, lanes_a).to_array(), each(&|index, _| b[(index as usize).min(15)]));
    for (word, read) in gather_pairs(&b, lanes_a).into_iter().enumerate() {
        assert_eq!(read.to_array(), each(&|index, _| b[(index as usize).min(14) + word]));
    }
    for (word, read) in gather_fours(&b, lanes_a).into_iter().enumerate() {
        assert_eq!(read.to_array(), each(&|index, _| b[(index as usize).min(12) + word]));
    }
    let bytes: &[u8] = bytemuck::cast_slice(&b);
    let unaligned = |index: u32, _| bytemuck::pod_read_unaligned(&bytes[(index as usize).min(60)..][..4]);
    assert_eq!(gather_at::<S, 1>(bytes, lanes_a).to_array(), each(&unaligned));
}

#[test]
fn lanes_give_what_scalars_give() {
    for level in levels() {
        let random = &mut Rng::with_seed(1);
        (0..2000).for_each(|_| dispatch!(level, simd => check(simd, random)));
    }
}
