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

fn mul_signed_pair(a: vec2<i32>, b: u32, shift: u32) -> vec2<i32> {
    return vec2(mul_signed(a.x, b, shift), mul_signed(a.y, b, shift));
}

fn product(a: i32, b: i32, shift: u32) -> i32 {
    return mul_signed(select(a, -a, b < 0), u32(abs(b)), shift);
}

fn along_and_across(vector: vec2<i32>, unit: vec2<i32>) -> vec2<i32> {
    let along = product(unit.x, vector.x, 29u) + product(unit.y, vector.y, 29u);
    return vec2(along, product(unit.x, vector.y, 29u) - product(unit.y, vector.x, 29u));
}

// One 16-bit digit of a long division whose divisor has its top bit set. The first guess is at
// most two too large.
fn quotient_digit(upper: u32, next: u32, divisor: u32) -> u32 {
    let high = divisor >> 16u;
    let low = divisor & 0xffffu;
    var digit = upper / high;
    var rest = upper - digit * high;
    if digit > 0xffffu || digit * low > ((rest << 16u) | next) {
        digit -= 1u;
        rest += high;
        if rest <= 0xffffu && (digit > 0xffffu || digit * low > ((rest << 16u) | next)) {
            digit -= 1u;
        }
    }
    return digit;
}

fn mul_div(a: u32, b: u32, divisor: u32) -> u32 {
    let wide = mul_wide(a, b);
    if wide.y >= divisor {
        return FAR;
    }
    let shift = (32u - bit_length(divisor)) & 31u;
    let normal = divisor << shift;
    let upper = (wide.y << shift) | ((wide.x >> 1u) >> (31u - shift));
    let lower = wide.x << shift;
    let first = quotient_digit(upper, lower >> 16u, normal);
    let rest = ((upper << 16u) | (lower >> 16u)) - first * normal;
    return (first << 16u) | quotient_digit(rest, lower & 0xffffu, normal);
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
