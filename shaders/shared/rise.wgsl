// How far a slope is above its lowest corner at a place. Twin of the one in the core's solids/records.rs.
fn rise_at(rise: vec2<i32>, place: vec2<i32>) -> i32 {
    let way = select(place, ONE - place, rise < vec2(0));
    return product(abs(rise.x), way.x, 16u) + product(abs(rise.y), way.y, 16u);
}
