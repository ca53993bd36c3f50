//! The tuned way to trace a patch's rays. It walks the cells that any of them can cross, and tests sixteen at a time
//! against the few solids there that are at the right height.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16, u32x16};
use glam::{IVec2, IVec3, Vec3};

use super::casters::Caster;
use super::fill::{Aim, Origins, Tracing};
use super::patch::{COARSER, Samples};
use super::rays::{CLEAR, RAY_END, RAY_START, WHOLE_WAY, bounds_of, cuts, dimmer, pace_of, through_pane};
use super::surface::{Bounds, CELL};
use crate::grid::material::LEGS;
use crate::simd::quotient;
use crate::solids::records::{PANE, SLOPED, Solid};
use crate::world::World;

/// A beam is this much wider than its rays where it starts, Q10. It is less than samples stand off their surface.
const START_SLACK: i32 = 1;
/// Rounded times put a ray off its line by less than its length shifted by this.
const DRIFT_SHIFT: u32 = 9;

pub struct Beams<'a, S: Simd> {
    pub simd: S,
    pub world: &'a World,
}

/// Sixteen of `rays::Ray`.
#[derive(Clone, Copy)]
struct Bundle<S: Simd> {
    from: [i32x16<S>; 3],
    way: [i32x16<S>; 3],
    pace: [i32x16<S>; 3],
}

impl<S: Simd> Bundle<S> {
    #[inline(always)]
    fn new<const N: usize>(simd: S, origins: &Origins<N>, aim: Aim<'_, N>, number: usize) -> Self {
        let zero = i32x16::splat(simd, 0);
        let mut bundle = Self { from: [zero; 3], way: [zero; 3], pace: [zero; 3] };
        for axis in 0..3 {
            let from = i32x16::load_array_ref(simd, &origins.points[number][axis]);
            let way = match aim {
                Aim::Along(way) => zero + way[axis],
                Aim::At(end) => zero + end[axis] - from,
                Aim::Each(ends) => i32x16::load_array_ref(simd, &ends.points[number][axis]) - from,
            };
            bundle.from[axis] = from;
            bundle.way[axis] = way.simd_eq(0).select(zero + 1, way);
            bundle.pace[axis] = match aim {
                Aim::Along(way) => zero + pace_of(way[axis]),
                _ => {
                    quotient(u32x16::splat(simd, WHOLE_WAY), 1, bundle.way[axis].abs().cast_unsigned()).cast_signed()
                        & !1
                }
            };
        }
        bundle
    }

    #[inline(always)]
    fn point(&self, time: i32x16<S>) -> [i32x16<S>; 3] {
        let mut point = self.from;
        for (part, way) in point.iter_mut().zip(self.way) {
            *part += (way * (time >> 16) + ((way * ((time >> 3) & 0x1fff)) >> 13)) >> 13;
        }
        point
    }

    /// The rays that meet a solid, and when each is first and last within its box.
    #[inline(always)]
    fn meeting(&self, solid: &Solid, cell: IVec2) -> (mask32x16<S>, [i32x16<S>; 2]) {
        let zero = i32x16::splat(self.from[0].token(), 0);
        let [low, high] = bounds_of(solid, cell);
        let mut entry = zero + i32::MIN;
        let mut exit = zero + i32::MAX;
        for axis in 0..3 {
            let is_back = self.way[axis].simd_lt(0);
            let beyond = self.way[axis].abs() + 1;
            let to_low = zero + low[axis] - self.from[axis];
            let to_high = zero + high[axis] - self.from[axis];
            let odd = i32::from(axis == 1);
            entry = entry.max(is_back.select(-to_high, to_low).max(-1).min(beyond) * self.pace[axis] + odd);
            exit = exit.min(is_back.select(-to_low, to_high).max(-1).min(beyond) * self.pace[axis] + odd);
        }
        let mut met = entry.simd_le(exit) & entry.simd_lt(RAY_END as i32) & exit.simd_ge(RAY_START as i32);
        let times = [entry.max(0), exit.min(RAY_END as i32)];
        if solid.has(SLOPED | LEGS) && met.any_true() {
            let ends = [self.point(times[0]), self.point(times[1])];
            for cut in cuts(solid).into_iter().flatten() {
                let mut deepest = zero + i32::MIN;
                for [x, y, z] in ends {
                    let rise = ((x - (cell.x << 10)) * cut.rise.x + (y - (cell.y << 10)) * cut.rise.y) >> 10;
                    deepest = deepest.max(rise + z * cut.upward + cut.offset);
                }
                met &= deepest.simd_ge(0);
            }
        }
        (met, times)
    }
}

/// A box that moves from where some rays start to where they end, as a time goes from 0 to 1. Lengths are from `corner`.
struct Hull {
    corner: IVec3,
    low: Vec3,
    high: Vec3,
    low_rate: Vec3,
    high_rate: Vec3,
}

impl Hull {
    #[inline(always)]
    fn new([low, high]: Bounds, ends: Bounds) -> Self {
        let corner = low & -(CELL as i32);
        let slack = ((ends[1] - low).abs().max((ends[0] - high).abs()) >> DRIFT_SHIFT) + 2;
        Self {
            corner,
            low: (low - corner - START_SLACK).as_vec3(),
            high: (high - corner + START_SLACK).as_vec3(),
            low_rate: (ends[0] - low - slack).as_vec3(),
            high_rate: (ends[1] - high + slack).as_vec3(),
        }
    }

    /// The least and the greatest coordinate along an axis between two times.
    #[inline(always)]
    fn extent(&self, axis: usize, [first, last]: [f32; 2]) -> [i32; 2] {
        let least = self.low[axis] + self.low_rate[axis] * if self.low_rate[axis] < 0.0 { last } else { first };
        let most = self.high[axis] + self.high_rate[axis] * if self.high_rate[axis] > 0.0 { last } else { first };
        [least as i32 - 1 + self.corner[axis], most as i32 + 1 + self.corner[axis]]
    }

    /// Visits the solids that it may touch, the nearer first, until told to stop.
    #[inline(always)]
    fn each_solid(&self, world: &World, mut goes_on: impl FnMut(&Solid, IVec2) -> bool) {
        let rate = self.low_rate + self.high_rate;
        let along = usize::from(rate.y.abs() > rate.x.abs());
        let [least, most] = self.extent(along, [0.0, 1.0]).map(|length| length >> 10);
        // Going backward is going forward in a mirror.
        let (step, start, back, front, back_rate, front_rate) = match rate[along] < 0.0 {
            false => (1, least, self.low[along], self.high[along], self.low_rate[along], self.high_rate[along]),
            true => (-1, most, -self.high[along], -self.low[along], -self.high_rate[along], -self.low_rate[along]),
        };
        let per_front = if front_rate > 0.0 { front_rate.recip() } else { 0.0 };
        let per_back = back_rate.recip();
        let mut border = ((((start + i32::from(step < 0)) << 10) - self.corner[along]) * step) as f32;
        let highest = if self.low_rate.z >= 0.0 { world.map.census().highest() >> COARSER } else { i32::MAX };
        for line in (0..=most - least).map(|count| start + count * step) {
            let first = (border - front) * per_front;
            border += CELL as f32;
            let last = if back_rate > 0.0 { (border - back) * per_back } else { 1.0 };
            let times = [if first > 0.0 { first } else { 0.0 }, if last < 1.0 { last } else { 1.0 }];
            let [bottom, top] = self.extent(2, times);
            if bottom > highest {
                return;
            }
            let sides = self.extent(1 - along, times);
            for across in sides[0] >> 10..(sides[1] >> 10) + 1 {
                let cell = if along == 0 { IVec2::new(line, across) } else { IVec2::new(across, line) };
                for solid in world.map.solids(cell).all {
                    if solid.bottom >> COARSER <= top && solid.top >> COARSER >= bottom && !goes_on(solid, cell) {
                        return;
                    }
                }
            }
        }
    }
}

impl<S: Simd> Tracing for Beams<'_, S> {
    #[inline(always)]
    fn trace<const N: usize>(
        &self,
        origins: &Origins<N>,
        aim: Aim<'_, N>,
        repeat: Option<u32>,
    ) -> Option<[Samples; N]> {
        let Self { simd, world } = *self;
        let ends = match aim {
            Aim::Along(way) => [origins.bounds[0] + way, origins.bounds[1] + way],
            Aim::At(end) => [end; 2],
            Aim::Each(ends) => ends.bounds,
        };
        let mut bundles = None;
        let mut passed = [[CLEAR; _]; N];
        let mut is_met = false;
        Hull::new(origins.bounds, ends).each_solid(
            world,
            #[inline(always)]
            |solid, cell| {
                if solid.has(PANE) && repeat.is_none() {
                    return true;
                }
                if bundles.is_none() {
                    let mut made = [Bundle::new(simd, origins, aim, 0); N];
                    for (number, bundle) in made.iter_mut().enumerate().skip(1) {
                        *bundle = Bundle::new(simd, origins, aim, number);
                    }
                    bundles = Some(made);
                }
                let mut left = u32x16::splat(simd, 0);
                for (bundle, passed) in bundles.iter().flatten().zip(&mut passed) {
                    let before = u32x16::load_array_ref(simd, passed);
                    let (met, times) = bundle.meeting(solid, cell);
                    is_met |= met.any_true();
                    if let Some(repeat) = repeat.filter(|_| solid.has(PANE)) {
                        let [first, last] = [bundle.point(times[0]), bundle.point(times[1])];
                        let mut middle = [[0; _]; 3];
                        for (axis, middle) in middle.iter_mut().enumerate() {
                            *middle = ((first[axis] + last[axis]) >> 1).to_array();
                        }
                        tint(world, solid, repeat, (met & before.simd_ne(0)).to_bitmask(), &middle, passed);
                    } else {
                        met.select(u32x16::splat(simd, 0), before).store_array(passed);
                    }
                    left |= u32x16::load_array_ref(simd, passed);
                }
                left.simd_ne(0).any_true()
            },
        );
        is_met.then_some(passed)
    }

    #[inline(always)]
    fn may_meet(&self, caster: &Caster, bounds: Bounds) -> bool {
        caster.may_shade(bounds)
    }
}

#[inline(never)]
fn tint(world: &World, pane: &Solid, repeat: u32, lanes: u64, points: &[Samples<i32>; 3], passed: &mut Samples) {
    for (lane, passed) in passed.iter_mut().enumerate().filter(|(lane, _)| lanes >> lane & 1 != 0) {
        let point = IVec3::from(points.each_ref().map(|axis| axis[lane]));
        *passed = dimmer(*passed, through_pane(world, pane, point, repeat));
    }
}
