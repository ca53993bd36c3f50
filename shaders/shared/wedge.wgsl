// Cones. Twin of the core's area/cone.rs.

fn wedge_contains(wedge: Wedge, offset: vec2<i32>) -> bool {
    let slack = (abs(offset.x) + abs(offset.y)) >> 1u;
    let past_left = wedge.left.x * offset.y - wedge.left.y * offset.x >= -slack;
    let short_of_right = offset.x * wedge.right.y - offset.y * wedge.right.x >= -slack;
    let ahead = max(dot(wedge.left, offset), dot(wedge.right, offset)) >= -slack;
    return wedge.form == WHOLE || select(past_left && short_of_right && ahead, past_left || short_of_right, wedge.form == WIDE);
}
