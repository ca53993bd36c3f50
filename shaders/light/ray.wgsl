// A ray of light, and the boxes that it passes. Twin of `Ray` in the core's light/rays.rs.

struct Ray {
    start: vec3<i32>,
    way: vec3<i32>,
    pace: vec3<i32>,
}

fn new_ray(start: vec3<i32>, wanted: vec3<i32>) -> Ray {
    let way = select(wanted, vec3(1), wanted == vec3(0));
    return Ray(start, way, vec3<i32>((vec3(WHOLE_WAY) / vec3<u32>(abs(way))) & vec3(~1u)));
}

fn ray_times(own: Ray, point: vec3<i32>) -> vec3<i32> {
    let gap = select(point - own.start, own.start - point, own.way < vec3(0));
    return clamp(gap, vec3(-1), abs(own.way) + 1) * own.pace + vec3(0, 1, 0);
}

// When it is first and last within a box.
fn passage(own: Ray, low: vec3<i32>, high: vec3<i32>) -> vec2<i32> {
    let first = ray_times(own, select(low, high, own.way < vec3(0)));
    let last = ray_times(own, select(high, low, own.way < vec3(0)));
    return vec2(max(first.x, max(first.y, first.z)), min(last.x, min(last.y, last.z)));
}

fn is_met(times: vec2<i32>) -> bool {
    return times.x <= times.y && times.x < i32(RAY_END) && times.y >= i32(RAY_START);
}

fn ray_point(own: Ray, time: i32) -> vec3<i32> {
    return own.start + ((own.way * (time >> 16u) + ((own.way * ((time >> 3u) & 0x1fff)) >> vec3(13u))) >> vec3(13u));
}
