// Puts a column's layers in order. Twin of `Span::paint_order` in the core's render/span.rs.

// A mirror is over its reflection and under all else, and one that lies is under all that stand.
fn sort_key(place: u32) -> vec3<u32> {
    let span = load_Span(span_address(work[column_word(1u + place)]));
    let rank = select(0u, 2u * (span.lens >> REFLECTIONS_SHIFT) + u32((span.style & MIRROR) != 0u), TALL);
    return vec3(rank, select(span.depth, span.u, RICH && (span.style & FLAT) != 0u), span.id & (SPRITE_BIT | SLOT_MASK));
}

fn is_nearer(a: u32, b: u32) -> bool {
    let first = sort_key(a);
    let second = sort_key(b);
    return first.x < second.x || (first.x == second.x && is_before(first.y, first.z, second.y, second.z));
}

fn swap_layers(a: u32, b: u32) {
    let kept = work[column_word(1u + a)];
    work[column_word(1u + a)] = work[column_word(1u + b)];
    work[column_word(1u + b)] = kept;
}

// Nearest first, by a heap sort: its worst case fits in what the walk leaves of the drivers' limit.
fn sort_layers() {
    var unbuilt = layers / 2u;
    var end = layers;
    var root = layers;
    while end > 1u {
        var child = 2u * root + 1u;
        if child < end {
            if child + 1u < end && is_nearer(child, child + 1u) {
                child += 1u;
            }
            if is_nearer(root, child) {
                swap_layers(root, child);
                root = child;
            } else {
                root = end;
            }
        } else if unbuilt > 0u {
            unbuilt -= 1u;
            root = unbuilt;
        } else {
            end -= 1u;
            swap_layers(0u, end);
            root = 0u;
        }
    }
}
