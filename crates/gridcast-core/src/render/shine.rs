//! Where a pixel takes its light. Twin of `shaders/light/shine.wgsl`.
//!
//! That is a point of its own ray, short of its surface by more than rounding, so it is never beyond a wall or a floor.

use glam::IVec2;

use super::camera::View;
use super::lens::{UPSIDE_DOWN, closing};
use super::span::{FLAT, SLOPE, Span};
use crate::fixed::{ONE, mul_div, mul_signed};
use crate::grid::Terrain;
use crate::light::cache::Lit;
use crate::light::patch::{Key, blend_samples, in_plane, mix, within_margin};
use crate::ray::walk::point_along;
use crate::record::constants;

constants! {
    /// In the last place of a depth, or of a distance from the horizon.
    SHORT = 2;
    /// An upright's depth is also less by itself shifted by this.
    SHORTER_SHIFT = 14;
    /// Deeper points count as this deep.
    DEEPEST_LIGHT = 1 << 31;
}

/// The light on a row of a span. It is sampled on every few rows, but only within the span, and blended between those.
pub fn light_on(lit: &Lit<'_>, view: &View, span: &Span, column: u32, row: u32) -> u32 {
    let sample = |row: u32| {
        let at = place(lit, view, span, view.ray(column), row.clamp(span.top(), span.bottom() - 1));
        blend_samples(&lit.gains(Key::new(span.plane, at)).0, at)
    };
    let first = row >> view.light_rows << view.light_rows;
    match row - first {
        0 => sample(first),
        step => mix(sample(first), sample(first + (1 << view.light_rows)), step << (8 - view.light_rows)),
    }
}

fn place(lit: &Lit<'_>, view: &View, span: &Span, ray: IVec2, row: u32) -> IVec2 {
    let point = |depth: u32| point_along(view.eye, ray, view.bits, depth.saturating_sub(SHORT));
    let lying = |closing: u32| point(mul_div(span.depth, view.focal, closing + SHORT).min(DEEPEST_LIGHT));
    match span.kind() {
        FLAT => within_margin(lying(view.downward(row).unsigned_abs() << 11), lit.world.size()),
        SLOPE => {
            let corner = IVec2::new((span.anchor << 16) as i32, (span.anchor & 0xffff_0000) as i32);
            lying(closing(view, span, row)).clamp(corner, corner + (ONE - 1))
        }
        _ => {
            let depth = span.depth.min(DEEPEST_LIGHT - 1);
            let fall = mul_div(depth, 1 << 15, view.focal).min(DEEPEST_LIGHT);
            let (eye, downward) = match span.lens & UPSIDE_DOWN {
                0 => (view.eye_height, view.downward(row)),
                _ => (span.anchor as i32, -view.downward(row)),
            };
            let height = eye.wrapping_sub(mul_signed(downward, fall - (fall >> 11), 4));
            in_plane(span.plane, point(depth - (depth >> SHORTER_SHIFT)), height)
        }
    }
}
