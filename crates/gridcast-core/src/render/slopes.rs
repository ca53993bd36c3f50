//! The spans of slopes, and where slopes cross other planes. Twin of `shaders/columns/slopes.wgsl`.

use glam::IVec2;

use super::lens::closing;
use super::pixels::{mip_for, slope_depth};
use super::span::{SLOPE, Span};
use super::tracer::{Tracer, Witness, ceiling_span, floor_span};
use crate::fixed::{FAR, bit_length, mul_div, mul_shift, mul_shift_capped, mul_signed, product};
use crate::record::constants;
use crate::solids::records::Solid;
use crate::world::sprites::links::pack_cell;

constants! {
    /// More than rounding makes two slopes differ by where they meet, Q16. A slope is drawn this much too far, and its
    /// sides this much too short, so that no row of a side shows at a seam.
    SEAM = 16;
    /// A solid whose top is no more than this above the window's floor is under the window, Q16.
    UNDERFOOT = 256;
    /// Beyond all heights, but with room to subtract.
    OUT_OF_REACH = 1 << 29;
    /// A rate of climb times a depth or a focal length is scaled down to this many bits.
    SLOPE_BITS = 45;
}

/// Of some planes along a stretch of the ray, the heights at both ends: of the one that is highest as the stretch
/// begins, and of the one that is highest at its end.
#[derive(Clone, Copy)]
struct Envelope {
    first: IVec2,
    last: IVec2,
}

impl Envelope {
    fn new(height: i32) -> Self {
        Self { first: IVec2::splat(height), last: IVec2::splat(height) }
    }

    /// Returns whether the plane is now the first.
    fn offer(&mut self, heights: IVec2) -> bool {
        let lead = heights - self.first;
        let is_first = lead.x > SEAM as i32 || (lead.x >= -(SEAM as i32) && lead.y > 0);
        self.first = if is_first { heights } else { self.first };
        self.last = if heights.y > self.last.y { heights } else { self.last };
        is_first
    }
}

/// The floors and the ceilings along a stretch of the ray within one cell. Ceilings are turned over.
pub struct Planes {
    depths: [u32; 2],
    places: [IVec2; 2],
    floors: Envelope,
    ceilings: Envelope,
}

fn reachable(height: i32) -> i32 {
    height.clamp(-(OUT_OF_REACH as i32), OUT_OF_REACH as i32)
}

impl Planes {
    /// Between two slabs.
    pub fn new(depths: [u32; 2], places: [IVec2; 2], floor: &Solid, ceiling: &Solid) -> Self {
        Self { depths, places, floors: Envelope::new(floor.top), ceilings: Envelope::new(-reachable(ceiling.bottom)) }
    }

    /// Returns whether a part is under the window, whose floor was at `level`, and whether it is the nearest on its side.
    pub fn offer(&mut self, part: &Solid, level: i32) -> (bool, bool) {
        let tops = IVec2::from(self.places.map(|place| reachable(part.top_at(place))));
        if tops.x <= level + UNDERFOOT as i32 {
            return (true, self.floors.offer(tops));
        }
        (false, self.ceilings.offer(-IVec2::from(self.places.map(|place| reachable(part.bottom_at(place))))))
    }

    /// Just past where the floor or the ceiling gives way to another, or the two meet; `FAR` if they do not.
    pub fn next_turn(&self) -> u32 {
        let [near, far] = self.depths;
        let meeting = |gaps: IVec2| {
            let is_crossed = gaps.x > 0 && gaps.y < -(SEAM as i32) && near < far;
            if is_crossed { near + mul_div(far - near, gaps.x as u32, gaps.x.abs_diff(gaps.y)) + 1 } else { FAR }
        };
        let Self { floors, ceilings, .. } = self;
        meeting(floors.first - floors.last)
            .min(meeting(ceilings.first - ceilings.last))
            .min(meeting(-ceilings.first - floors.first))
    }
}

impl<W: Witness> Tracer<'_, W> {
    /// Makes a flat's span that of a slope, which has a height at a depth. It is `None` if the eye is behind that.
    pub fn tilted(&self, flat: Span, is_floor: bool, height: i32, depth: u32) -> Option<Span> {
        let view = self.view;
        let slope = if is_floor { self.floor.top_slope } else { self.ceiling.bottom_slope };
        let rate =
            product(slope.x, self.walk.direction.x, view.bits) + product(slope.y, self.walk.direction.y, view.bits);
        let scale = (bit_length(rate.unsigned_abs()) + bit_length(depth.max(view.focal))).saturating_sub(SLOPE_BITS);
        let drop = ((view.eye_height - height) >> scale).wrapping_add(mul_signed(rate, depth, 16 + scale));
        let tilt = mul_signed(rate, view.focal, 16 + scale);
        let span = Span {
            depth: drop.unsigned_abs(),
            v_origin: tilt as u32,
            v_step: scale,
            style: flat.style | SLOPE,
            anchor: pack_cell(self.walk.cell),
            ..flat
        };
        (if is_floor { drop > 0 } else { drop < 0 }).then_some(span)
    }

    /// Draws a floor or a ceiling that slopes, as far as a depth.
    pub fn slope(&mut self, is_floor: bool, depth: u32) {
        let Self { world, view, floor, ceiling, .. } = *self;
        let height = self.gap(depth)[usize::from(is_floor)];
        let flat = if is_floor { floor_span(world, floor, 0) } else { ceiling_span(world, ceiling, 0) };
        let Some(mut span) = self.tilted(flat, is_floor, height, depth) else { return };
        let edge = self.row(height + if is_floor { SEAM as i32 } else { -(SEAM as i32) }, depth);
        let rows = match is_floor {
            true => [edge, std::mem::replace(&mut self.window.bottom, edge)],
            false => [std::mem::replace(&mut self.window.top, edge), edge],
        };
        span.u = depth.min(i32::MAX as u32);
        // A span is within one cell, so the copy of the texture that suits its middle serves for all of it.
        let middle = ((rows[0] + rows[1]) >> 1) as u32;
        let repeat = if span.lens != 0 { span.lens } else { view.repeat };
        let half_pixels = mul_shift_capped(closing(view, &span, middle), 1 << span.v_step, 11).min(view.focal >> 11);
        span.mip += mip_for(view, mul_shift(slope_depth(view, &span, middle), repeat, 16), half_pixels);
        self.add_surface(span, rows, if is_floor { floor } else { ceiling });
    }
}
