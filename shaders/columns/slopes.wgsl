// The spans of slopes, and where slopes cross other planes. Twin of the core's render/slopes.rs.

// The stretch of the ray that is being examined: its ends, and their places in the cell.
var<private> stretch: vec2<u32>;
var<private> near_place: vec2<i32>;
var<private> far_place: vec2<i32>;
// Each has the heights at both ends of the plane that is highest first, and then of the one that is highest last.
var<private> floors: vec4<i32>;
var<private> ceilings: vec4<i32>;

fn place_at(depth: u32) -> vec2<i32> {
    return clamp(point_along(walk.direction, depth) - walk.cell * ONE, vec2(0), vec2(ONE));
}

fn top_at(of_solid: Solid, place: vec2<i32>) -> i32 {
    return of_solid.top - rise_at(-of_solid.top_slope, place);
}

fn bottom_at(of_solid: Solid, place: vec2<i32>) -> i32 {
    return of_solid.bottom + rise_at(of_solid.bottom_slope, place);
}

// The height of one solid's bottom and of another's top, where the ray is at a depth.
fn heights_at(over: Solid, under: Solid, depth: u32) -> vec2<i32> {
    var heights = vec2(over.bottom, under.top);
    if TALL && ((over.traits & SLOPED_BOTTOM) | (under.traits & SLOPED_TOP)) != 0u {
        let place = place_at(depth);
        heights = vec2(bottom_at(over, place), top_at(under, place));
    }
    return heights;
}

// The heights of the ceiling and the floor.
fn gap_at(depth: u32) -> vec2<i32> {
    var gap = vec2(overhead.height, ground.height);
    if TALL && ((overhead.traits & SLOPED_BOTTOM) | (ground.traits & SLOPED_TOP)) != 0u {
        gap = heights_at(solid_of(overhead), solid_of(ground), depth);
    }
    return gap;
}

fn reachable(heights: vec2<i32>) -> vec2<i32> {
    return clamp(heights, vec2(-i32(OUT_OF_REACH)), vec2(i32(OUT_OF_REACH)));
}

// Returns whether a part is under the window, and whether it is the nearest on its side.
fn offer(part: Solid, floor_level: i32) -> vec2<bool> {
    var heights = reachable(vec2(top_at(part, near_place), top_at(part, far_place)));
    let is_under = heights.x <= floor_level + i32(UNDERFOOT);
    if !is_under {
        heights = -reachable(vec2(bottom_at(part, near_place), bottom_at(part, far_place)));
    }
    let before = select(ceilings, floors, is_under);
    let lead = heights - before.xy;
    let is_first = lead.x > i32(SEAM) || (lead.x >= -i32(SEAM) && lead.y > 0);
    let after = vec4(select(before.xy, heights, is_first), select(before.zw, heights, heights.y > before.w));
    floors = select(floors, after, is_under);
    ceilings = select(after, ceilings, is_under);
    return vec2(is_under, is_first);
}

fn meeting(gaps: vec2<i32>) -> u32 {
    if gaps.x > 0 && gaps.y < -i32(SEAM) && stretch.x < stretch.y {
        return stretch.x + mul_div(stretch.y - stretch.x, u32(gaps.x), u32(gaps.x) + u32(-gaps.y)) + 1u;
    }
    return FAR;
}

fn next_turn() -> u32 {
    return min(min(meeting(floors.xy - floors.zw), meeting(ceilings.xy - ceilings.zw)), meeting(-ceilings.xy - floors.xy));
}

// Makes a flat's span that of a slope, and returns whether the eye is in front of it.
fn tilt(span: ptr<function, Span>, is_floor: bool, height: i32, depth: u32) -> bool {
    let rise = select(solid_of(overhead).bottom_slope, solid_of(ground).top_slope, is_floor);
    let rate = product(rise.x, walk.direction.x, view.bits) + product(rise.y, walk.direction.y, view.bits);
    let scale = max(bit_length(u32(abs(rate))) + bit_length(max(depth, view.focal)), SLOPE_BITS) - SLOPE_BITS;
    let drop = ((view.eye_height - height) >> (scale & 31u)) + mul_signed(rate, depth, 16u + scale);
    (*span).depth = u32(abs(drop));
    (*span).v_origin = bitcast<u32>(mul_signed(rate, view.focal, 16u + scale));
    (*span).v_step = scale;
    (*span).style |= SLOPE;
    (*span).anchor = (bitcast<u32>(walk.cell.x) & 0xffffu) | (bitcast<u32>(walk.cell.y) << 16u);
    return select((drop < 0), (drop > 0), is_floor);
}

fn finish_slope(tilted: Span, rows: vec2<i32>, depth: u32) -> Span {
    var span = tilted;
    span.u = min(depth, u32(TOPLESS));
    let middle = bitcast<u32>((rows.x + rows.y) >> 1u);
    let half_pixels = min(mul_shift_capped(closing(span, middle), 1u << (span.v_step & 31u), 11u), view.focal >> 11u);
    span.mip += mip_for(mul_shift(slope_depth(span, middle), select(view.repeat, span.lens, span.lens != 0u), 16u), half_pixels);
    return span;
}
