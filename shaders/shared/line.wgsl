// Sight, one target at a time. Twin of src/area/line.rs. The pass supplies `is_opaque`.

fn is_line_clear(start: vec2<i32>, end: vec2<i32>) -> bool {
    let size = abs(end - start);
    let along_x = vec2(sign(end.x - start.x), 0);
    let along_y = vec2(0, sign(end.y - start.y));
    var cell = start;
    var error = size.y - size.x;
    var x_side_clear = true;
    var y_side_clear = true;
    while any(cell != end) && (x_side_clear || y_side_clear) {
        if error == 0 {
            x_side_clear = x_side_clear && !is_opaque(cell + along_x);
            y_side_clear = y_side_clear && !is_opaque(cell + along_y);
        }
        let moves = vec2(i32(error <= 0), i32(error >= 0));
        cell += along_x * moves.x + along_y * moves.y;
        error += 2 * (size.y * moves.x - size.x * moves.y);
        if is_opaque(cell) {
            x_side_clear = false;
            y_side_clear = false;
        }
    }
    return x_side_clear || y_side_clear;
}

fn sees(centre: vec2<i32>, goal: vec2<i32>) -> bool {
    if all(goal == centre) || is_opaque(centre) {
        return all(goal == centre);
    }
    // An open goal is tried itself; an opaque one by its neighbours in x, in y and in both.
    let inward = sign(centre - goal);
    var attempt = i32(is_opaque(goal));
    let last = attempt * 3;
    var seen = false;
    while attempt <= last && !seen {
        let cell = goal + inward * vec2(attempt & 1, attempt >> 1u);
        seen = !is_opaque(cell) && is_line_clear(centre, cell);
        attempt += 1;
    }
    return seen;
}

var<workgroup> votes: array<atomic<u32>, 2>;

// A workgroup decides 64 bits of a sight window. Returns the word that holds this invocation's bit.
fn gather_bits(bit: u32, seen: bool) -> u32 {
    if seen {
        atomicOr(&votes[bit >> 5u], 1u << (bit & 31u));
    }
    workgroupBarrier();
    return atomicLoad(&votes[bit >> 5u]);
}

fn window_stride(radius: u32) -> u32 {
    return (2u * radius + 64u) >> 6u;
}

// The offset from the centre of one bit of a window's 64-bit word.
fn window_offset(radius: u32, word: u32, bit: u32) -> vec2<i32> {
    let row = word / window_stride(radius);
    return vec2(i32((word - row * window_stride(radius)) * 64u + bit), i32(row)) - i32(radius);
}
