// How a span is seen, where that is not just as the camera sees. Twin of the core's render/lens.rs.

fn turned(vector: vec2<i32>, turn: u32) -> vec2<i32> {
    let swapped = select(vector, vector.yx, (turn & SWAP) != 0u);
    return select(swapped, -swapped, (vec2(turn) & vec2(NEGATE_X, NEGATE_Y)) != vec2(0u));
}

fn turn_of(outward: vec2<i32>) -> u32 {
    let straight = select(NEGATE_Y, NEGATE_X, outward.x != 0);
    let slanting = select(SWAP, SWAP | NEGATE_X | NEGATE_Y, outward.x == outward.y);
    return select(slanting, straight, outward.x * outward.y == 0);
}

fn turned_lens(before_lens: u32, turn: u32) -> u32 {
    let before = (before_lens >> TURN_SHIFT) & 7u;
    let swapped = (before & SWAP) | ((before & NEGATE_X) << 1u) | ((before & NEGATE_Y) >> 1u);
    let after = turn ^ select(before, swapped, (turn & SWAP) != 0u);
    return ((before_lens ^ ((before ^ after) << TURN_SHIFT)) | MOVED) + (1u << REFLECTIONS_SHIFT);
}

// It sets only the members that change, so that the others stay the same for a whole workgroup.
fn look_through(own_lens: u32, eye: vec2<i32>) {
    // Reading it again spares the registers that would hold it until here.
    let camera = load_View(job.input, view_number);
    let turn = (own_lens >> TURN_SHIFT) & 7u;
    view.eye = select(camera.eye, eye, (own_lens & MOVED) != 0u);
    view.forward = turned(camera.forward, turn);
    view.across = turned(camera.across, turn);
    view.facing = turned(camera.facing, turn);
    view.spread = select(camera.spread, -camera.spread, (countOneBits(turn) & 1u) == 1u);
    view.repeat = select(camera.repeat, own_lens & OWN_REPEAT, (own_lens & OWN_REPEAT) != 0u);
    view.hidden = select(camera.hidden, NO_SPRITE, (own_lens >> REFLECTIONS_SHIFT) != 0u);
}

fn closing(span: Span, row: u32) -> u32 {
    return max(u32(abs(((downward(row) << 11u) >> (span.v_step & 31u)) + bitcast<i32>(span.v_origin))), 1u);
}

// Twin of the one in the core's render/pixels.rs.
fn slope_depth(span: Span, row: u32) -> u32 {
    return min(mul_div(span.depth, view.focal, closing(span, row)), span.u);
}
