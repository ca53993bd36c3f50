// What blocks light, on a grid eight times finer than the map. Twin of `covers` in the core's light/bake.rs.

fn touches(matter: Matter, fine: vec2<i32>) -> bool {
    let corner = fine << vec2(13u);
    return all(corner <= matter.high) && all(corner + 8192 >= matter.low);
}

fn is_opaque(fine: vec2<i32>) -> bool {
    let matter = matter_at(fine >> vec2(3u));
    let place = fine & vec2(7);
    var is_covered = touches(matter, place);
    if (matter.flags & LEGS) != 0u {
        let edges = u32(place.y == 0) | (u32(place.x == 7) << EAST) | (u32(place.y == 7) << SOUTH) | (u32(place.x == 0) << WEST);
        is_covered = ((matter.flags >> LEGS_SHIFT) & edges) != 0u;
    } else if (matter.flags & MIRRORED) != 0u {
        is_covered = is_covered || touches(matter, 7 - place);
    }
    return (matter.flags & STOPS_SIGHT) != 0u && is_covered;
}
