use fastrand::Rng;

use super::*;

/// A number of any length, often all ones or a lone bit, where carries and rounding go wrong.
pub fn awkward(random: &mut Rng) -> u32 {
    let shift = random.u32(0..32);
    match random.u32(0..8) {
        0 => u32::MAX >> shift,
        1 => (1u32 << shift).wrapping_add_signed(random.i32(-2..=2)),
        _ => random.u32(..) >> shift,
    }
}

#[test]
fn products_and_quotients_are_those_of_wide_integers() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..100_000 {
        let [a, b, divisor] = [(); 3].map(|()| awkward(random));
        let (wide, shift) = (u128::from(a) * u128::from(b), random.u32(0..64));
        let capped = |value: u128| u32::try_from(value).unwrap_or(FAR);
        assert_eq!(mul_shift(a, b, shift), (wide / (1 << shift) % (1 << 32)) as u32);
        assert_eq!(mul_shift_capped(a, b, shift), capped(wide / (1 << shift)));
        assert_eq!(mul_div(a, b, divisor), wide.checked_div(divisor.into()).map_or(FAR, capped));
        let [a, b] = [a, b].map(|size| (size >> 1) as i32 * [1, -1][random.usize(0..2)]);
        let toward_zero = (i128::from(a) * i128::from(b) / (1 << shift)) as i32;
        assert_eq!(product(a, b, shift), toward_zero, "{a} {b} {shift}");
    }
}

#[test]
fn a_heading_is_within_a_quarter_of_a_degree() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..20_000 {
        let vector = IVec2::new(random.i32(..), random.i32(..)) >> random.u32(1..28);
        let exact = f64::from(vector.y).atan2(vector.x.into()).to_degrees();
        let error = (f64::from(heading(vector)) / 65536.0 * 360.0 - exact + 180.0).rem_euclid(360.0) - 180.0;
        assert!(error.abs() < 0.25, "{vector}: {error}");
    }
    assert_eq!([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(heading), [0, 16384, 32768, 49152]);
}

#[test]
fn a_length_becomes_the_greatest_float_that_is_not_above_it() {
    let random = &mut Rng::with_seed(3);
    for length in std::iter::repeat_with(|| awkward(random)).take(20_000).filter(|&length| length != FAR) {
        let (cells, exact) = (to_cells(length), f64::from(length) / 65536.0);
        assert!(f64::from(cells) <= exact && exact < f64::from(cells.next_up()), "{length}");
    }
    assert_eq!(to_cells(FAR), f32::INFINITY);
}

#[test]
fn halves_round_away_from_zero() {
    assert_eq!([0.49, 0.5, -0.5, -1.49, 2.5].map(|value| round_to(value, 0)), [0, 1, -1, -1, 3]);
    assert_eq!(range("a range", f64::INFINITY), Ok(FAR));
}

#[test]
fn unit_vectors_are_exact_on_the_axes_and_close_elsewhere() {
    assert_eq!([0.0, 90.0, -180.0, 630.0].map(unit), [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]);
    let random = &mut Rng::with_seed(4);
    for degrees in std::iter::repeat_with(|| random.f64() * 1440.0 - 720.0).take(2000) {
        assert!(unit(degrees).distance(DVec2::from_angle(degrees.to_radians())) < 1e-14);
    }
}
