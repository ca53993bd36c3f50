//! The light pass, one sample at a time: the reference. Twin of `shaders/light.wgsl`.

use glam::IVec2;

use crate::area::line;
use crate::area::shadowcast::stride;
use crate::fixed::{mul_div, mul_shift};
use crate::grid::material::{LEGS, MIRRORED, Matter, STOPS_SIGHT, has_leg};
use crate::grid::{Grid, Terrain};
use crate::world::lights::budget::{CHUNK_SAMPLES, CHUNK_SHIFT};
use crate::world::lights::light::Lamp;

/// Whether a cell's box touches one of its 8×8 fine cells. A door lies between two rows of them,
/// so each of its sides is lit apart from the other. A wedge is hollow, so that its long face is lit evenly.
#[inline(always)]
pub fn covers(matter: &Matter, fine: IVec2) -> bool {
    let fine: IVec2 = fine & 7;
    let touches =
        |fine: IVec2| (fine << 13i32).cmple(matter.high).all() && ((fine + 1) << 13i32).cmpge(matter.low).all();
    let is_covered = if matter.flags & LEGS != 0 {
        let edges = [fine.y == 0, fine.x == 7, fine.y == 7, fine.x == 0];
        (0..).zip(edges).any(|(face, is_on_edge)| is_on_edge && has_leg(matter.flags, face))
    } else {
        touches(fine) || (matter.flags & MIRRORED != 0 && touches(7 - fine))
    };
    matter.flags & STOPS_SIGHT != 0 && is_covered
}

fn is_opaque(grid: &Grid, fine: IVec2) -> bool {
    covers(&grid.material(fine >> 3).0, fine)
}

/// Whether a fine cell is within a lamp's reach and out of its shadows.
pub fn reaches(grid: &Grid, lamp: &Lamp, fine: IVec2) -> bool {
    (fine - lamp.centre()).length_squared() as u32 <= lamp.reach * lamp.reach
        && line::sees(&|fine| is_opaque(grid, fine), lamp.centre(), fine)
}

/// Finds a lamp's shadows with a line to every fine cell.
pub fn find_mask(grid: &Grid, lamp: &Lamp, mask: &mut [u32]) {
    let (reach, words) = (lamp.reach as i32, stride(lamp.reach) as i32 * 2);
    for (word, index) in mask.iter_mut().zip(0..) {
        let seen = |bit: &i32| {
            reaches(grid, lamp, lamp.centre() + IVec2::new(index % words * 32 + bit, index / words) - reach)
        };
        *word = (0..32).filter(seen).fold(0, |word, bit| word | 1 << bit);
    }
}

pub fn is_seen(store: &[u32], lamp: &Lamp, fine: IVec2) -> bool {
    let place = (fine - lamp.centre() + lamp.reach as i32).as_uvec2();
    let word = || store[(lamp.mask + place.y * stride(lamp.reach) as u32 * 2 + place.x / 32) as usize];
    place.max_element() <= 2 * lamp.reach && word() >> (place.x % 32) & 1 != 0
}

/// For a sample's column or row in its chunk: the corner between fine cells on which it stands, and
/// which of the two beside that corner lies in the sample's own quarter of a cell.
#[inline(always)]
pub const fn locate(sample: u32) -> (u32, u32) {
    (sample / 3 * 4 + sample % 3 * 2, (sample % 3 != 2) as u32)
}

/// Which of the four fine cells round a corner speak for a sample, given which are opaque: its own,
/// and if that is open, the open ones that connect to it. Bit 0 is the north-west one, bit 1 north-east.
#[inline(always)]
pub const fn voters(opaque: u32, own: u32) -> u32 {
    if opaque >> own & 1 != 0 {
        return 1 << own;
    }
    let beside = !opaque & (1 << (own ^ 1) | 1 << (own ^ 2));
    1 << own | beside | if beside != 0 { !opaque & 1 << (own ^ 3) } else { 0 }
}

/// A lamp's strength at a point with no shadow, Q12.
#[inline(always)]
pub fn strength(lamp: &Lamp, point: IVec2) -> u32 {
    let way: IVec2 = (point - lamp.position) >> 8;
    let squared = way.length_squared() as u32;
    let left = 4096 - mul_shift(squared.min(lamp.squared), lamp.per_squared, 20);
    let round = (left * left) >> 12;
    if lamp.rise == 0 {
        return round;
    }
    let along = way.dot(lamp.direction) >> 12;
    let cosine = mul_div((along * along) as u32, 4096, squared).min(4096) as i32 * along.signum();
    (round * mul_shift((cosine - lamp.edge).max(0) as u32, lamp.rise, 8).min(4096)) >> 12
}

/// Packs summed light, Q7 with eight more fraction bits, into three bytes.
#[inline(always)]
pub fn pack([red, green, blue]: [u32; 3]) -> u32 {
    (red >> 8).min(255) | (green >> 8).min(255) << 8 | (blue >> 8).min(255) << 16
}

pub fn sum_sample<'a>(
    grid: &Grid,
    chunk: IVec2,
    sample: u32,
    lamps: impl IntoIterator<Item = &'a Lamp>,
    is_seen: impl Fn(&Lamp, IVec2) -> bool,
) -> u32 {
    let ((x, own_x), (y, own_y)) = (locate(sample % CHUNK_SAMPLES), locate(sample / CHUNK_SAMPLES));
    let corner = (chunk << (CHUNK_SHIFT + 3)) + IVec2::new(x as i32, y as i32);
    let four = |test: &dyn Fn(IVec2) -> bool| {
        (0..4).fold(0, |bits, bit| bits | u32::from(test(corner - 1 + IVec2::new(bit & 1, bit >> 1))) << bit)
    };
    let voters = voters(four(&|fine| is_opaque(grid, fine)), own_x + 2 * own_y);
    let mut sum = [0; 3];
    for lamp in lamps {
        let share = (four(&|fine| is_seen(lamp, fine)) & voters).count_ones() * (256 / voters.count_ones());
        let light = (strength(lamp, corner << 13) * share) >> 8;
        for (sum, colour) in sum.iter_mut().zip([lamp.red, lamp.green, lamp.blue]) {
            *sum += (colour * light) >> 4;
        }
    }
    pack(sum)
}
