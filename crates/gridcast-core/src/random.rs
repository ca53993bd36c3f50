//! Seeded numbers that are the same on every platform and in every release: the SplitMix64 generator.

/// 2⁶⁴ over the golden ratio, made odd.
const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;
/// These spread each bit of the state over the whole word.
const MIXERS: [u64; 2] = [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

/// Random numbers that are the same on every platform and in every release.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Random(u64);

impl Random {
    /// A stream that is unrelated to those of any other keys, however close they are.
    pub fn keyed(keys: &[u64]) -> Self {
        Self(keys.iter().fold(0, |state, &key| Self(state ^ key).word()))
    }

    /// The next 64 bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GAMMA);
        let word = (self.0 ^ self.0 >> 30).wrapping_mul(MIXERS[0]);
        let word = (word ^ word >> 27).wrapping_mul(MIXERS[1]);
        word ^ word >> 31
    }

    /// A number under a bound.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(bound)) >> 64) as u64
    }

    /// A place in a list.
    #[inline]
    pub fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    /// From 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1u64 << 53) as f64
    }
}

#[test]
fn the_stream_never_changes() {
    let mut random = Random(0);
    assert_eq!([random.word(), random.word()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    assert_ne!(Random::keyed(&[1, 0]), Random::keyed(&[0, 1]));
}
