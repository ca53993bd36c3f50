//! The spans of slopes, and where slopes cross other planes.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::numbers::{Ints, Mask, NEVER, apart, assign, bit_length, mul_div, mul_signed, pack_cells};
use super::tracer::Tracers;
use crate::fixed::ONE;
use crate::render::pixels::{FOOTPRINT_SHARE, LONGEST_FOOTPRINT};
use crate::render::slopes::{OUT_OF_REACH, SEAM, SLOPE_BITS, UNDERFOOT};
use crate::render::span::{SLOPE, Span};
use crate::render::tracer::{ceiling_span, floor_span};
use crate::render::tuned::sheet::Spans;
use crate::simd::{product, quotients};
use crate::solids::records::{SLOPED_BOTTOM, SLOPED_TOP, Solid};

type Pair<S> = [Ints<S>; 2];

#[inline(always)]
fn rise<S: Simd>(slope: IVec2, place: Pair<S>) -> Ints<S> {
    let x = if slope.x < 0 { -place[0] + ONE } else { place[0] };
    let y = if slope.y < 0 { -place[1] + ONE } else { place[1] };
    product(x, slope.x.abs(), 16) + product(y, slope.y.abs(), 16)
}

#[inline(always)]
pub fn top_at<S: Simd>(solid: &Solid, place: Pair<S>) -> Ints<S> {
    let top = Ints::splat(place[0].token(), solid.top);
    if solid.has(SLOPED_TOP) { top - rise(-solid.top_slope, place) } else { top }
}

#[inline(always)]
fn bottom_at<S: Simd>(solid: &Solid, place: Pair<S>) -> Ints<S> {
    let bottom = Ints::splat(place[0].token(), solid.bottom);
    if solid.has(SLOPED_BOTTOM) { bottom + rise(solid.bottom_slope, place) } else { bottom }
}

#[inline(always)]
fn reachable<S: Simd>(height: Ints<S>) -> Ints<S> {
    height.max(-(OUT_OF_REACH as i32)).min(OUT_OF_REACH as i32)
}

#[derive(Clone, Copy)]
struct Envelope<S: Simd> {
    first: Pair<S>,
    last: Pair<S>,
}

impl<S: Simd> Envelope<S> {
    /// Returns the lanes in which the plane is now the first.
    #[inline(always)]
    fn offer(&mut self, lanes: Mask<S>, heights: Pair<S>) -> Mask<S> {
        let lead = heights[0] - self.first[0];
        let is_first =
            lanes & (lead.simd_gt(SEAM as i32) | (lead.simd_ge(-(SEAM as i32)) & heights[1].simd_gt(self.first[1])));
        let is_last = lanes & heights[1].simd_gt(self.last[1]);
        for (end, &height) in heights.iter().enumerate() {
            assign(&mut self.first[end], is_first, height);
            assign(&mut self.last[end], is_last, height);
        }
        is_first
    }
}

pub struct Planes<S: Simd> {
    depths: Pair<S>,
    places: [Pair<S>; 2],
    floors: Envelope<S>,
    ceilings: Envelope<S>,
}

impl<S: Simd> Planes<S> {
    #[inline(always)]
    pub fn new(depths: Pair<S>, places: [Pair<S>; 2], floor: &Solid, ceiling: &Solid) -> Self {
        let floor = [Ints::splat(depths[0].token(), floor.top); 2];
        let ceiling = [-reachable(Ints::splat(depths[0].token(), ceiling.bottom)); 2];
        Self {
            depths,
            places,
            floors: Envelope { first: floor, last: floor },
            ceilings: Envelope { first: ceiling, last: ceiling },
        }
    }

    /// Returns where a part is under the window, and in which of `lanes` it is the nearest on its side.
    #[inline(always)]
    pub fn offer(&mut self, lanes: Mask<S>, part: &Solid, level: Ints<S>) -> [Mask<S>; 2] {
        if !lanes.any_true() {
            return [lanes; 2];
        }
        let [near, far] = self.places;
        let tops = [reachable(top_at(part, near)), reachable(top_at(part, far))];
        let bottoms = [-reachable(bottom_at(part, near)), -reachable(bottom_at(part, far))];
        let is_under = tops[0].simd_le(level + UNDERFOOT as i32);
        [is_under, self.floors.offer(lanes & is_under, tops) | self.ceilings.offer(lanes & !is_under, bottoms)]
    }

    #[inline(always)]
    pub fn next_turn(&self) -> Ints<S> {
        let [near, far] = self.depths;
        let Self { floors, ceilings, .. } = self;
        let mut turn = Ints::splat(near.token(), NEVER);
        let overhead = [-ceilings.first[0], -ceilings.first[1]];
        for (upper, lower) in
            &[(&floors.first, &floors.last), (&ceilings.first, &ceilings.last), (&overhead, &floors.first)]
        {
            let gaps = [upper[0] - lower[0], upper[1] - lower[1]];
            let is_crossed = gaps[0].simd_gt(0) & gaps[1].simd_lt(-(SEAM as i32)) & near.simd_lt(far);
            if is_crossed.any_true() {
                let way = quotients(
                    (far - near).cast_unsigned(),
                    gaps[0].cast_unsigned(),
                    (gaps[0] - gaps[1]).cast_unsigned(),
                );
                turn = is_crossed.select(turn.min(near + way.cast_signed() + 1), turn);
            }
        }
        turn
    }
}

impl<S: Simd> Tracers<'_, '_, S> {
    /// The heights of a solid's bottom and top where the rays are at some depths.
    #[inline(always)]
    pub fn heights(&self, bottom: &Solid, top: &Solid, depth: Ints<S>) -> Pair<S> {
        if !(bottom.has(SLOPED_BOTTOM) || top.has(SLOPED_TOP)) {
            return [self.splat(bottom.bottom), self.splat(top.top)];
        }
        apart!(self.simd, {
            let place = self.walks.place(depth);
            [bottom_at(bottom, place), top_at(top, place)]
        })
    }

    /// Draws a floor or a ceiling that slopes, as far as a depth, or with none to the draw distance.
    #[inline(always)]
    pub fn slope(&mut self, lanes: Mask<S>, is_floor: bool, depth: Option<Ints<S>>) {
        apart!(self.simd, {
            let Self { world, view, floor, ceiling, .. } = *self;
            let depth = depth.unwrap_or(self.splat(view.range.min(NEVER as u32) as i32));
            let slope = if is_floor { floor.top_slope } else { ceiling.bottom_slope };
            let [x, y] = self.walks.direction;
            let rate = product(x, slope.x, view.bits) + product(y, slope.y, view.bits);
            let bits = bit_length(rate.abs()) + bit_length(depth.max(view.focal as i32));
            self.out.is_declined |= (lanes & (bits.simd_gt(SLOPE_BITS as i32) | depth.simd_eq(NEVER))).any_true();
            let height = self.heights(ceiling, floor, depth)[usize::from(is_floor)];
            let drop = mul_signed(rate, depth, 16) - height + view.eye_height;
            let lanes = lanes & if is_floor { drop.simd_gt(0) } else { drop.simd_lt(0) };
            let edge = self.row(height + if is_floor { SEAM as i32 } else { -(SEAM as i32) }, depth);
            let rows = if is_floor { [edge, self.window.bottom] } else { [self.window.top, edge] };
            assign(if is_floor { &mut self.window.bottom } else { &mut self.window.top }, lanes, edge);
            if !(lanes & rows[0].simd_lt(rows[1])).any_true() {
                return;
            }
            let flat = if is_floor { floor_span(world, floor, 0) } else { ceiling_span(world, ceiling, 0) };
            let mut spans = Spans::splat(self.simd, Span { style: flat.style | SLOPE, ..flat });
            spans.depth = drop.abs();
            spans.u = depth;
            spans.v_origin = mul_signed(rate, self.splat(view.focal as i32), 16);
            spans.anchor = pack_cells(self.walks.at.cell);
            let middle = ((rows[0] + rows[1]) | 1) - view.horizon;
            let closing = ((middle << 11) + spans.v_origin).abs().max(1);
            let repeat = if flat.lens != 0 { flat.lens } else { view.repeat };
            let scaled =
                mul_signed(mul_div(spans.depth, view.focal, closing).min(depth), self.splat(repeat as i32), 16);
            let half_pixels = (closing >> 11).min((view.focal >> 11) as i32).max(1);
            self.out.is_declined |= (lanes & scaled.simd_lt(0)).any_true();
            let footprint = mul_div(scaled, 1, half_pixels).min(LONGEST_FOOTPRINT as i32) * FOOTPRINT_SHARE as i32;
            spans.mip += self.mip(footprint, self.splat(0));
            self.add(lanes, &spans, rows, false);
        });
    }

    /// The entry of the mip table for a half pixel's size (Q32, unsigned), and some more levels.
    #[inline(always)]
    pub fn mip(&self, half_pixel: Ints<S>, more: Ints<S>) -> Ints<S> {
        let bits = half_pixel.simd_lt(0).select(self.splat(32), bit_length(half_pixel));
        (bits + more - 18).max(0).min(self.view.last_mip as i32)
    }
}
