// Reading the map. Twin of the core's grid/mod.rs.

fn contains(cell: vec2<i32>) -> bool {
    return all(bitcast<vec2<u32>>(cell) < vec2<u32>(tables.size));
}

fn cell_offset(cell: vec2<i32>) -> u32 {
    return u32(cell.y * tables.size.x + cell.x);
}

// The material index of a cell; zero outside the map.
fn cell_index(cell: vec2<i32>) -> u32 {
    if !contains(cell) {
        return 0u;
    }
    let offset = cell_offset(cell);
    return (cells[tables.cells + (offset >> 1u)] >> ((offset & 1u) * 16u)) & 0xffffu;
}

fn matter_at(cell: vec2<i32>) -> Matter {
    return load_Matter(tables.matters, cell_index(cell));
}

fn has_leg(flags: u32, face: u32) -> bool {
    return (flags & LEGS & (1u << ((LEGS_SHIFT + face) & 31u))) != 0u;
}
