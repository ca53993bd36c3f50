// Wide integer arithmetic from 32-bit parts. Twin of the core's fixed.rs.

// The low word, then the high word.
fn mul_wide(a: u32, b: u32) -> vec2<u32> {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let first = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
    return vec2(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

fn shift_wide(wide: vec2<u32>, shift: u32) -> vec2<u32> {
    let part = shift & 31u;
    let high = wide.y >> part;
    // Two shifts, since one of 32 is undefined.
    let low = (wide.x >> part) | ((wide.y << 1u) << (31u - part));
    return select(vec2(low, high), vec2(high, 0u), shift >= 32u);
}

fn mul_shift(a: u32, b: u32, shift: u32) -> u32 {
    return shift_wide(mul_wide(a, b), shift).x;
}

fn mul_shift_capped(a: u32, b: u32, shift: u32) -> u32 {
    let wide = shift_wide(mul_wide(a, b), shift);
    return select(wide.x, FAR, wide.y != 0u);
}

fn mul_signed(a: i32, b: u32, shift: u32) -> i32 {
    let size = mul_shift(u32(abs(a)), b, shift);
    return bitcast<i32>(select(size, 0u - size, a < 0));
}

// For a shift of 1 to 31.
fn mul_signed_pair(a: vec2<i32>, b: u32, shift: u32) -> vec2<i32> {
    let x = mul_wide(u32(abs(a.x)), b);
    let y = mul_wide(u32(abs(a.y)), b);
    let size = (vec2(x.x, y.x) >> vec2(shift & 31u)) | (vec2(x.y, y.y) << vec2((32u - shift) & 31u));
    return bitcast<vec2<i32>>(select(size, 0u - size, a < vec2(0)));
}

fn product(a: i32, b: i32, shift: u32) -> i32 {
    return mul_signed(select(a, -a, b < 0), u32(abs(b)), shift);
}

fn along_and_across(vector: vec2<i32>, unit: vec2<i32>) -> vec2<i32> {
    let along = product(unit.x, vector.x, 29u) + product(unit.y, vector.y, 29u);
    return vec2(along, product(unit.x, vector.y, 29u) - product(unit.y, vector.x, 29u));
}

// Floats only propose a quotient, and integers make it exact. This is 1 - 2^-19: WGSL lets a proposal's roundings
// add up to under half of that, so it is never too large on any device.
const SHORTFALL = 0.9999980926513672;

// Exact up to 2^17. Beyond, it may be a little too small.
fn small_quotient(value: u32, divisor: u32) -> u32 {
    let proposed = u32(f32(value) * (SHORTFALL / f32(divisor)));
    return proposed + u32(value - proposed * divisor >= divisor);
}

fn less_wide(wide: vec2<u32>, taken: vec2<u32>) -> vec2<u32> {
    return vec2(wide.x - taken.x, wide.y - taken.y - u32(wide.x < taken.x));
}

// The first proposal is at most 2^14 short, so the second is at most one short.
fn mul_div(a: u32, b: u32, divisor: u32) -> u32 {
    let wide = mul_wide(a, b);
    let inverse = SHORTFALL / f32(max(divisor, 1u));
    let first = u32(f32(a) * f32(b) * inverse);
    let rest = less_wide(wide, mul_wide(first, divisor));
    let second = u32((f32(rest.y) * 4294967296.0 + f32(rest.x)) * inverse);
    let last = less_wide(rest, mul_wide(second & 0xffffu, divisor));
    return select(first + second + u32(last.y != 0u || last.x >= divisor), FAR, wide.y >= divisor);
}

fn bit_length(value: u32) -> u32 {
    return firstLeadingBit(value) + 1u;
}

fn heading(vector: vec2<i32>) -> u32 {
    let size = vec2<u32>(abs(vector));
    let ratio = mul_div(min(size.x, size.y), 1u << 15u, max(max(size.x, size.y), 1u));
    var angle = (ratio * (8192u + ((2847u * (32768u - ratio)) >> 15u))) >> 15u;
    angle = select(angle, 16384u - angle, size.y > size.x);
    angle = select(angle, 32768u - angle, vector.x < 0);
    angle = select(angle, 65536u - angle, vector.y < 0);
    return angle & 0xffffu;
}

// The bits of a float. The conversion and the scaling are both exact.
fn to_cells(distance: u32) -> u32 {
    let excess = bit_length(distance >> 24u) & 31u;
    let cells = f32((distance >> excess) << excess) * (1.0 / 65536.0);
    return select(bitcast<u32>(cells), 0x7f800000u, distance == FAR);
}

// Two signed 16-bit halves.
fn unpack_pair(word: u32) -> vec2<i32> {
    return vec2(bitcast<i32>(word << 16u), bitcast<i32>(word)) >> vec2(16u);
}
