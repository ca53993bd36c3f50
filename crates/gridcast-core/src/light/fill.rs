//! Finds the light of one patch. Twin of `shaders/light/fill.wgsl`.

use glam::{IVec2, IVec3};

use super::casters::Caster;
use super::lighting::Sources;
use super::patch::{SAMPLES, Samples};
use super::rays::{CLEAR, Ray, dimmer};
use super::staleness::{LAMP_PART, SHAPE_PART, SKY_PART, SUN_PART};
use super::sum::{self, Found, MOST_LAMP_ENERGY, energy, sun_share};
use super::surface::*;
use crate::fixed::root;
use crate::grid::bits::ones;
use crate::record::constants;
use crate::world::World;

constants! {
    /// A sample's shape. The low bits say which of its taps it can see; one that sees none is buried in a solid.
    TAPS = 4;
    SEEN_TAPS = (1 << TAPS) - 1;
    /// Which of its eight neighbours it cannot see.
    CUT_SHIFT = 4;
    /// How many of its short rays meet something.
    NEAR_SHIFT = 12;
    /// The sum of what gets through along its rays to the sky, a byte from each.
    SKY_SHIFT = 18;
}

const LANES: usize = SAMPLES as usize;

/// What is kept of a patch. `sum::Found` says what its sun and its lamps are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Patch {
    pub gains: Samples,
    shape: Samples,
    sun: Samples,
    lamps: Samples,
}

/// Some points for each sample, axis by axis, and a box round them all.
pub struct Origins<const N: usize> {
    pub points: [[Samples<i32>; 3]; N],
    pub bounds: Bounds,
}

/// Where the rays from some points go.
#[derive(Clone, Copy)]
pub enum Aim<'a, const N: usize> {
    Along(IVec3),
    At(IVec3),
    Each(&'a Origins<N>),
}

pub trait Tracing {
    /// What [`Ray::trace`] gives for each ray. It may be `None` if that is all clear.
    fn trace<const N: usize>(&self, origins: &Origins<N>, aim: Aim<'_, N>, repeat: Option<u32>)
    -> Option<[Samples; N]>;

    /// False only if a caster shades no point of a box.
    fn may_meet(&self, caster: &Caster, bounds: Bounds) -> bool;
}

/// The reference.
impl Tracing for World {
    fn trace<const N: usize>(
        &self,
        origins: &Origins<N>,
        aim: Aim<'_, N>,
        repeat: Option<u32>,
    ) -> Option<[Samples; N]> {
        let trace = |number: usize, sample: usize| {
            let from = origins.point(number, sample);
            let way = match aim {
                Aim::Along(way) => way,
                Aim::At(end) => end - from,
                Aim::Each(ends) => ends.point(number, sample) - from,
            };
            Ray::new(from, way).trace(self, repeat)
        };
        Some(std::array::from_fn(|number| std::array::from_fn(|sample| trace(number, sample))))
    }

    fn may_meet(&self, _: &Caster, _: Bounds) -> bool {
        true
    }
}

impl<const N: usize> Origins<N> {
    /// `place` is given a sample and a number, and keeps within a margin of the patch.
    #[inline(always)]
    fn new(surface: &Surface, margin: i32, place: impl Fn(u32, u32) -> IVec2) -> Self {
        let mut points = [[[0; LANES]; 3]; N];
        for (number, [x, y, z]) in (0..).zip(&mut points) {
            for sample in 0..LANES {
                let place = place(sample as u32, number);
                x[sample] = surface.coordinate(0, place);
                y[sample] = surface.coordinate(1, place);
                z[sample] = surface.coordinate(2, place);
            }
        }
        Self { points, bounds: surface.bounds(margin) }
    }

    #[inline(always)]
    fn anchors(surface: &Surface) -> Self {
        Self::new(surface, -(INSET as i32), |sample, _| anchor_place(sample))
    }

    #[inline(always)]
    fn point(&self, number: usize, sample: usize) -> IVec3 {
        let [x, y, z] = &self.points[number];
        IVec3::new(x[sample], y[sample], z[sample])
    }
}

type Taps = Origins<{ TAPS as usize }>;

impl Patch {
    /// Finds some parts anew, and then the gains.
    #[inline(always)]
    pub fn fill(&mut self, parts: u32, surface: &Surface, sources: Sources<'_>, tracing: &impl Tracing) {
        if parts & SHAPE_PART != 0 {
            self.find_shape(surface, sources, tracing);
        }
        if parts & SKY_PART != 0 {
            self.find_sky(surface, sources, tracing);
        }
        // A tap that its sample cannot see would bring light through a wall.
        let taps = Taps::new(
            surface,
            TAP_LONG as i32,
            #[inline(always)]
            |sample, tap| match self.shape[sample as usize] >> tap & 1 {
                0 => anchor_place(sample),
                _ => tap_place(sample, tap),
            },
        );
        if parts & SUN_PART != 0 {
            self.find_sun(surface, &taps, sources, tracing);
        }
        if parts & LAMP_PART != 0 {
            self.find_lamps(surface, &taps, sources, tracing);
        }
        self.find_gains(surface, sources);
    }

    #[inline(always)]
    fn find_shape(&mut self, surface: &Surface, sources: Sources<'_>, tracing: &impl Tracing) {
        const ENDS: usize = NEAR_SHIFT as usize;
        let place = |sample: u32, end: u32| match end.checked_sub(CUT_SHIFT) {
            None => tap_place(sample, end),
            Some(number) => anchor_place(neighbour(sample, number)),
        };
        let ends = Origins::<ENDS>::new(surface, TAP_LONG as i32, place);
        self.shape = [SEEN_TAPS; _];
        for (bit, passed) in
            tracing.trace(&Origins::anchors(surface), Aim::Each(&ends), None).iter().flatten().enumerate()
        {
            for (shape, &passed) in self.shape.iter_mut().zip(passed) {
                *shape ^= u32::from(passed == 0) << bit;
            }
        }
        if sources.lighting.occlusion == 0 || surface.is_air {
            return;
        }
        let anchors = Origins::anchors(surface);
        for (ray, way) in (0..).zip(surface.ways()) {
            if let Some([passed]) = tracing.trace(&anchors, Aim::Along(to_what_is_near(way, ray)), None) {
                for (shape, passed) in self.shape.iter_mut().zip(passed) {
                    *shape += u32::from(passed == 0) << NEAR_SHIFT;
                }
            }
        }
    }

    #[inline(always)]
    fn find_sky(&mut self, surface: &Surface, sources: Sources<'_>, tracing: &impl Tracing) {
        self.shape.iter_mut().for_each(|shape| *shape &= (1 << SKY_SHIFT) - 1);
        if sources.lighting.sky == 0 {
            return;
        }
        let anchors = Origins::anchors(surface);
        for way in surface.ways().filter_map(to_sky) {
            let [passed] =
                tracing.trace(&anchors, Aim::Along(way), Some(sources.lighting.repeat)).unwrap_or([[CLEAR; _]]);
            for (shape, passed) in self.shape.iter_mut().zip(passed) {
                *shape += ((passed & 255) + 2 * (passed >> 8 & 255) + (passed >> 16)) >> 2 << SKY_SHIFT;
            }
        }
    }

    #[inline(always)]
    fn find_sun(&mut self, surface: &Surface, taps: &Taps, sources: Sources<'_>, tracing: &impl Tracing) {
        let Sources { world, lighting, .. } = sources;
        self.sun = [0; _];
        if sun_share(lighting, surface) == 0 {
            return;
        }
        let mut passed =
            tracing.trace(taps, Aim::Along(lighting.sun_ray()), Some(lighting.repeat)).unwrap_or([[CLEAR; _]; _]);
        for caster in sources.casters().filter(|caster| tracing.may_meet(caster, taps.bounds)) {
            for (tap, passed) in passed.iter_mut().enumerate() {
                for (sample, passed) in passed.iter_mut().enumerate().filter(|(_, passed)| **passed != 0) {
                    *passed = dimmer(*passed, caster.passes(world, taps.point(tap, sample), surface.is_air));
                }
            }
        }
        for passed in passed {
            for (sun, passed) in self.sun.iter_mut().zip(passed) {
                *sun += passed & 255 | (passed & 0xff00) << 2 | (passed & 0xff_0000) << 4;
            }
        }
    }

    #[inline(always)]
    fn find_lamps(&mut self, surface: &Surface, taps: &Taps, sources: Sources<'_>, tracing: &impl Tracing) {
        let lighting = sources.lighting;
        let points = Origins::<1>::new(surface, 0, |sample, _| lattice_place(sample));
        let mut totals = [[0; LANES]; 3];
        for lamp in sources.lamps().filter(|lamp| lamp.may_light(surface, taps.bounds)) {
            let mut strengths = [0; LANES];
            for (sample, strength) in strengths.iter_mut().enumerate() {
                *strength = lamp.falloff(points.point(0, sample));
            }
            if lamp.rise != 0 {
                for (sample, strength) in strengths.iter_mut().enumerate() {
                    *strength = (*strength * lamp.cone(points.point(0, sample))) >> 12;
                }
            }
            if strengths == [0; LANES] {
                continue;
            }
            let passed = tracing.trace(taps, Aim::At(lamp.place()), Some(lighting.repeat));
            for ((shift, colour), totals) in
                [0, 8, 16].into_iter().zip([lamp.red, lamp.green, lamp.blue]).zip(&mut totals)
            {
                let ambient = lighting.ambient >> shift & 255;
                let mut add = |passed: &Samples, taps: u32| {
                    for ((total, strength), passed) in totals.iter_mut().zip(strengths).zip(passed) {
                        let share = passed >> shift & 255;
                        let gain = (((colour * strength) >> 12) * (share + (share >> 7))) >> 8;
                        *total = (*total + (energy(gain, ambient) >> 1) * taps).min(MOST_LAMP_ENERGY);
                    }
                };
                match &passed {
                    None => add(&[CLEAR; _], TAPS),
                    Some(passed) => passed.iter().for_each(|passed| add(passed, 1)),
                }
            }
        }
        for (sample, lamps) in self.lamps.iter_mut().enumerate() {
            let gain = |channel: usize| root(totals[channel][sample] >> 1).min(1023);
            *lamps = gain(0) | gain(1) << 10 | gain(2) << 20;
        }
    }

    #[inline(always)]
    fn find_gains(&mut self, surface: &Surface, sources: Sources<'_>) {
        let lighting = sources.lighting;
        let share = sun_share(lighting, surface);
        let sun = [lighting.sun_red, lighting.sun_green, lighting.sun_blue].map(|colour| (colour * share) >> 8);
        let mut all_shapes = SEEN_TAPS;
        let mut any_shapes = 0;
        for (sample, gains) in self.gains.iter_mut().enumerate() {
            let shape = self.shape[sample];
            // In a crease, half of the rays meet something.
            let closed = ((shape >> NEAR_SHIFT & 63) * (512 / SKY_RAYS)).min(256);
            let found = Found { closed, sky: shape >> SKY_SHIFT, sun: self.sun[sample], lamps: self.lamps[sample] };
            *gains = sum::gains(lighting, sun, found);
            all_shapes &= if shape & SEEN_TAPS == 0 { 0 } else { SEEN_TAPS };
            any_shapes |= shape;
        }
        if all_shapes == 0 || any_shapes >> CUT_SHIFT & 255 != 0 {
            self.keep_light_apart();
        }
    }

    /// Samples are blended with their neighbours. So one that is buried, or that something thin parts from a neighbour,
    /// is no brighter than those: no light leaks, and no seam is darker than what lies beside it.
    #[inline(never)]
    fn keep_light_apart(&mut self) {
        let found = self.gains;
        let is_buried = |sample: u32| self.shape[sample as usize] & SEEN_TAPS == 0;
        for (sample, gains) in (0..).zip(&mut self.gains) {
            let cuts = if is_buried(sample) { 255 } else { self.shape[sample as usize] >> CUT_SHIFT & 255 };
            let parted = ones(cuts.into()).map(|number| neighbour(sample, number as u32));
            let counted = parted.chain([sample]).filter(|&other| !is_buried(other));
            *gains = counted.map(|other| found[other as usize]).reduce(dimmer).unwrap_or(*gains);
        }
    }
}
