// The second pass of sight and of shadows, a word of a window at a time. It keeps the open cells that lie
// in the disc, and adds the opaque ones that have a seen, open cell one step toward the centre.

// The offset from the centre of a word's lowest bit.
fn word_start(radius: u32, word: u32) -> vec2<i32> {
    let row = word / window_stride(radius);
    return vec2(i32((word - row * window_stride(radius)) * 32u), i32(row)) - i32(radius);
}

// The bits of a word from one on; it may lie outside the word.
fn bits_from(first: i32) -> u32 {
    return select(FAR << u32(clamp(first, 0, 31)), 0u, first > 31);
}

// The greatest x in the disc on a row. A float's root is a guess, which whole numbers settle.
fn row_reach(radius: i32, y: i32) -> i32 {
    let most = radius * radius - y * y;
    let guess = i32(sqrt(f32(most)) + 0.5);
    return guess - i32(guess * guess > most);
}

fn seen_word(query: Query, word: u32) -> u32 {
    let start = word_start(query.radius, word);
    let stride = window_stride(query.radius);
    let own = job.scratch + query.scratch + word;
    let inner = own - bitcast<u32>(sign(start.y)) * stride;
    let open = work[own];
    let before = work[inner];
    var west = 0u;
    var east = 0u;
    if start.x > 0 {
        west = (work[own - 1u] | work[inner - 1u]) >> 31u;
    }
    if start.x + 31 < 0 {
        east = (work[own + 1u] | work[inner + 1u]) << 31u;
    }
    let behind = before | ((((open | before) << 1u) | west) & bits_from(1 - start.x)) | ((((open | before) >> 1u) | east) & ~bits_from(-start.x));
    let reach = row_reach(i32(query.radius), start.y);
    let in_disc = bits_from(-reach - start.x) & ~bits_from(reach + 1 - start.x);
    var seen = open & in_disc;
    var candidates = behind & ~open & in_disc;
    while candidates != 0u {
        let bit = firstTrailingBit(candidates);
        candidates &= candidates - 1u;
        seen |= u32(is_opaque(query.centre + start + vec2(i32(bit), 0))) << bit;
    }
    // The centre is seen even if it is opaque.
    return seen | select(0u, bits_from(-start.x) & ~bits_from(1 - start.x), start.y == 0);
}

fn window_words(radius: u32) -> u32 {
    return window_stride(radius) * (2u * radius + 1u);
}
