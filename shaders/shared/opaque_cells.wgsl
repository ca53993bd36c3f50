// What blocks sight.

fn is_opaque(cell: vec2<i32>) -> bool {
    return (matter_at(cell).flags & OPAQUE) != 0u;
}
