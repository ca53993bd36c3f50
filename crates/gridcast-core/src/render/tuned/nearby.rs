//! The patches that one thread has used lately, which it reads with no lock, sixteen at a time.

use fearless_simd::mask32x16;
use fearless_simd::prelude::*;

use super::lanes::{Array, Lanes};
use crate::grid::bits::ones;
use crate::light::cache::Lit;
use crate::light::patch::Key;
use crate::simd::{gather_at, gather_fours};

/// They take 128 bytes each. There is room for twice as many whenever all have been used.
const FEWEST_PATCHES: usize = 1 << 11;
const MOST_PATCHES: usize = 1 << 15;
/// With few slots in use, a patch is seldom pushed out of its first.
const SLOTS_A_PATCH: usize = 4;
/// A patch that has been pushed out is in another slot of the same run of this many.
const WAYS: usize = 4;
const NAME_WORDS: usize = 4;
const WORDS: usize = 32;
const SCATTER: [u32; 3] = [0x9e37_79b9, 0x85eb_ca6b, 0xc2b2_ae35];

/// Its place and plane, and its world's tag and stamp. Then, for each two neighbouring rows of samples, each column's
/// upper and lower, so that the corners of any square are four words in a row.
#[repr(C, align(128))]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Copied([u32; WORDS]);

#[derive(Default)]
pub struct Nearby {
    /// Indices in `patches`, which may since have been given to others. One more lets the last be read as a word.
    slots: Vec<u16>,
    patches: Vec<Copied>,
    /// The next to be replaced.
    oldest: usize,
    is_full: bool,
}

impl Nearby {
    #[inline(always)]
    pub fn fit(&mut self) {
        if self.patches.is_empty() || self.is_full && self.patches.len() < MOST_PATCHES {
            self.grow();
        }
    }

    #[inline(never)]
    fn grow(&mut self) {
        let count = FEWEST_PATCHES.max(2 * self.patches.len());
        let slots = vec![0; count * SLOTS_A_PATCH + 1];
        *self = Self { slots, patches: vec![Copied::default(); count], ..Self::default() };
    }

    /// The samples at the upper left, lower left, upper right and lower right of a square of each lane's patch. A
    /// square is numbered by its column, plus four for each row. Only `lanes` are sure to be right.
    #[inline(always)]
    pub fn corners<S: Simd>(
        &mut self,
        lit: &Lit<'_>,
        lanes: mask32x16<S>,
        [place, plane]: [Lanes<S>; 2],
        square: Lanes<S>,
    ) -> [Lanes<S>; 4] {
        let lighting = &lit.plan.lighting[0];
        let hash = (place + plane * SCATTER[1] + lighting.tag.wrapping_mul(SCATTER[2])) * SCATTER[0];
        let slots = hash >> (32 - (self.slots.len() - 1).trailing_zeros());
        let first = (gather_at::<S, 2>(bytemuck::cast_slice(&self.slots), slots) & 0xffff) * WORDS as u32;
        let words = bytemuck::cast_slice(&self.patches);
        let [known_place, known_plane, tag, stamp] = gather_fours(words, first);
        let offset = (square << 1) + NAME_WORDS as u32;
        let corners = gather_fours(words, first + offset);
        let differences = (known_place ^ place) | (known_plane ^ plane) | (tag ^ lighting.tag) | (stamp ^ lighting.now);
        let missed = lanes & differences.simd_ne(0);
        if !missed.any_true() {
            return corners;
        }
        let mut arrays = [corners[0].to_array(), corners[1].to_array(), corners[2].to_array(), corners[3].to_array()];
        self.mend(
            lit,
            missed.to_bitmask(),
            [&place.to_array(), &plane.to_array(), &slots.to_array(), &offset.to_array()],
            &mut arrays,
        );
        let simd = place.token();
        [
            Lanes::load_array(simd, arrays[0]),
            Lanes::load_array(simd, arrays[1]),
            Lanes::load_array(simd, arrays[2]),
            Lanes::load_array(simd, arrays[3]),
        ]
    }

    #[inline(never)]
    fn mend(
        &mut self,
        lit: &Lit<'_>,
        lanes: u64,
        [places, planes, slots, offsets]: [&Array; 4],
        corners: &mut [Array; 4],
    ) {
        for lane in ones(lanes).map(|lane| lane as usize) {
            let patch = self.find(lit, Key { place: places[lane], plane: planes[lane] }, slots[lane] as usize);
            for (corner, &gain) in corners.iter_mut().zip(&patch.0[offsets[lane] as usize..]) {
                corner[lane] = gain;
            }
        }
    }

    /// Brings a patch up to date, and to its first slot.
    fn find(&mut self, lit: &Lit<'_>, key: Key, slot: usize) -> &Copied {
        let lighting = &lit.plan.lighting[0];
        let name = [key.place, key.plane, lighting.tag, lighting.now];
        let way = (0..WAYS).find(|way| self.patches[usize::from(self.slots[slot ^ way])].0[..3] == name[..3]);
        // Slots that name patches which are gone or were never there are as good as any other to give up.
        let other = slot ^ way.unwrap_or(1 + self.oldest % (WAYS - 1));
        if way.is_none() {
            self.oldest = (self.oldest + 1) % self.patches.len();
            self.is_full |= self.oldest == 0;
            let spare = if self.slots[slot] == 0 {
                slot
            } else {
                (1..WAYS).map(|way| slot ^ way).find(|&spare| self.slots[spare] == 0).unwrap_or(other)
            };
            self.slots[spare] = self.slots[slot];
            self.slots[slot] = self.oldest as u16;
        } else {
            self.slots.swap(slot, other);
        }
        let patch = &mut self.patches[usize::from(self.slots[slot])];
        if patch.0[..NAME_WORDS] != name {
            let (gains, _) = lit.gains(key);
            patch.0[..NAME_WORDS].copy_from_slice(&name);
            for (pair, (&upper, &lower)) in
                patch.0[NAME_WORDS..].as_chunks_mut().0.iter_mut().zip(gains.iter().zip(&gains[4..]))
            {
                *pair = [upper, lower];
            }
        }
        patch
    }
}
