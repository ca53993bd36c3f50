// The planes from which spans take their light. Twin of some functions in the core's light/patch.rs.

fn plane_of(kind: u32, at: i32) -> u32 {
    return kind | (bitcast<u32>(at) << PLANE_SHIFT);
}

// Of the floor or the ceiling.
fn flat_plane(is_floor: bool) -> u32 {
    let is_sloped = TALL && select(overhead.traits & SLOPED_BOTTOM, ground.traits & SLOPED_TOP, is_floor) != 0u;
    let kind = select(select(FACING_DOWN, FACING_UP, is_floor), select(SLOPING_DOWN, SLOPING_UP, is_floor), is_sloped);
    return plane_of(kind, select(overhead.height, ground.height, is_floor) >> COARSER);
}

// Of the face that is being crossed.
fn side_plane(of_solid: Solid) -> u32 {
    let face = crossing.face;
    let outward = normal(face);
    if (face & TURNED) != 0u {
        let kind = FACING_CORNER + u32(outward.x > 0) + 2u * u32(outward.y > 0);
        return plane_of(kind, dot(outward, walk.cell) + ((outward.x + outward.y) >> 1u));
    }
    let corner = walk.cell * ONE + select(of_solid.low, of_solid.high, outward.x + outward.y > 0);
    return select(plane_of(FACING_SIDE + face, select(corner.y, corner.x, (face & 1u) != 0u) >> COARSER), 0u, face == INSIDE);
}

// Of a sprite that shows between two heights, in a gap between a ceiling and a floor.
fn air_plane(heights: vec2<i32>, gap: vec2<i32>) -> u32 {
    let middle = min(max((heights.x + heights.y) >> 1u, gap.y + i32(AIR_STEP)), gap.x - i32(AIR_STEP));
    return plane_of(IN_THE_AIR, ((middle & -i32(AIR_STEP)) | i32(AIR_STEP / 2u)) >> COARSER);
}
