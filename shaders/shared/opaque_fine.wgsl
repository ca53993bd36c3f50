// What blocks light, on a grid eight times finer than the map. Twin of `covers` in the core's light/bake.rs.

fn is_opaque(fine: vec2<i32>) -> bool {
    let matter = matter_at(fine >> vec2(3u));
    let corner = (fine & vec2(7)) << vec2(13u);
    return (matter.flags & STOPS_SIGHT) != 0u && all(corner <= matter.high) && all(corner + 8192 >= matter.low);
}
