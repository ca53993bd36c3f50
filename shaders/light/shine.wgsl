// Where a pixel takes its light. Twin of the core's render/shine.rs.

// An upright's place in its plane at the horizon, and how far that falls for each half pixel, Q20.
var<private> light_origin: vec2<i32>;
var<private> light_fall: u32;

fn takes_light(span: Span) -> bool {
    return RICH && (span.style & EMISSIVE) == 0u && span.plane != 0u && tables.lighting != 0u;
}

// The rows between two samples. A standing sprite's light is the same on all of its own.
fn light_block(span: Span) -> u32 {
    return select(1u << view.light_rows, BAND, (span.plane & PLANE_KIND) == IN_THE_AIR);
}

fn is_upside_down(span: Span) -> bool {
    return TALL && (span.lens & UPSIDE_DOWN) != 0u;
}

fn open_upright_light(span: Span) {
    let depth = min(span.depth, DEEPEST_LIGHT - 1u);
    light_origin = point_along(ray, max(depth - (depth >> SHORTER_SHIFT), SHORT) - SHORT);
    light_fall = 0u;
    if (span.plane & PLANE_KIND) >= FACING_SIDE {
        let runs_south = (span.plane & (FACING_CORNER | 1u)) == (FACING_SIDE | 1u);
        let eye = select(view.eye_height, bitcast<i32>(span.anchor), is_upside_down(span));
        let fall = min(mul_div(depth, 1u << 15u, view.focal), DEEPEST_LIGHT);
        light_origin = vec2(select(light_origin.x, light_origin.y, runs_south), eye);
        light_fall = fall - (fall >> 11u);
    }
}

fn upright_light_place(span: Span, row: u32) -> vec2<i32> {
    return light_origin - vec2(0, mul_signed(select(downward(row), -downward(row), is_upside_down(span)), light_fall, 4u));
}

fn lying_light_depth(drop: u32, rate: u32) -> u32 {
    return max(min(mul_div(drop, view.focal, rate + SHORT), DEEPEST_LIGHT), SHORT) - SHORT;
}

fn within_margin(point: vec2<i32>) -> vec2<i32> {
    let is_near = bitcast<vec2<u32>>(point) + (LIT_MARGIN << 16u) < ((vec2<u32>(tables.size) + 2u * LIT_MARGIN) << vec2(16u));
    return select(vec2(-i32(FAR_AWAY)), point, all(is_near));
}

fn nearest_row(span: Span, row: u32) -> u32 {
    return clamp(row, span.rows & 0xffffu, (span.rows >> 16u) - 1u);
}

fn lying_light_place(span: Span, row: u32) -> vec2<i32> {
    let point = point_along(ray, lying_light_depth(span.depth, select(u32(abs(downward(row))) << 11u, closing(span, row), is_slope(span))));
    let corner = bitcast<vec2<i32>>(vec2(span.anchor << 16u, span.anchor & 0xffff0000u));
    return select(within_margin(point), clamp(point, corner, corner + (ONE - 1)), is_slope(span));
}

// For any span. An upright's light must have been opened.
fn light_place(span: Span, wanted_row: u32) -> vec2<i32> {
    let row = nearest_row(span, wanted_row);
    if (span.style & FLAT) == 0u {
        return upright_light_place(span, row);
    }
    return lying_light_place(span, row);
}
