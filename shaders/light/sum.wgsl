// How strong each light is, and how they add up. Twin of the core's light/sum.rs.

// A float's root is within one of it on any device.
fn root(square: u32) -> u32 {
    let near = u32(sqrt(f32(square)) + 0.5);
    return near - u32(near != 0u && near * near - near >= square) + u32(near * near + near < square);
}

fn roots(squares: vec3<u32>) -> vec3<u32> {
    return vec3(root(squares.x), root(squares.y), root(squares.z));
}

fn energy(gain: vec3<u32>, ambient: vec3<u32>) -> vec3<u32> {
    return gain * (gain + 2u * ambient);
}

fn sun_share() -> u32 {
    return select(u32(max(dot(surface.outward, sun_ray()) >> 19u, 0)), SUN_ON_SPRITES, surface.is_air && lighting.sun_rise > 0);
}

fn shortened(way: vec3<i32>) -> vec3<i32> {
    return clamp(way >> vec3(2u), vec3(-i32(BEYOND_LAMPS)), vec3(i32(BEYOND_LAMPS)));
}

// From the box round the surface's taps to another.
fn squared_gap(low: vec3<i32>, high: vec3<i32>) -> u32 {
    let gap = shortened(max(max(surface.low - high, low - surface.high), vec3(0)));
    return u32(dot(gap, gap));
}

fn lamp_place(lamp: Lamp) -> vec3<i32> {
    return vec3(lamp.position, lamp.height);
}

fn may_light(lamp: Lamp) -> bool {
    let place = lamp_place(lamp);
    let is_before = (dot(place - surface_middle(), surface.outward) >> 10u) >= -i32(NUDGE);
    return squared_gap(place, place) < lamp.squared && (surface.is_air || is_before);
}

// With no shadow, Q12.
fn strength(lamp: Lamp, point: vec3<i32>) -> u32 {
    let way = shortened(point - lamp_place(lamp));
    let squared = u32(dot(way, way));
    let left = 4095u - ((min(squared, lamp.squared) * lamp.per_squared) >> 20u);
    var share = 4096u;
    if lamp.rise != 0u {
        let along = dot(way, vec3(lamp.direction, lamp.climb)) >> 12u;
        let cosine = i32(min(mul_div(u32(along * along), 4096u, squared), 4096u)) * sign(along);
        share = min(mul_shift(u32(max(cosine - lamp.edge, 0)), lamp.rise, 8u), 4096u);
    }
    return (((left * left) >> 12u) * share) >> 12u;
}

fn tens(word: u32) -> vec3<u32> {
    return (vec3(word) >> vec3(0u, 10u, 20u)) & vec3(1023u);
}

fn pack_tens(values: vec3<u32>) -> u32 {
    return values.x | (values.y << 10u) | (values.z << 20u);
}

fn greatest(values: vec3<u32>) -> u32 {
    return max(values.x, max(values.y, values.z));
}

fn gains_of(shape: u32, sun: u32, lamps: u32) -> u32 {
    let closed = min(((shape >> NEAR_SHIFT) & 63u) * (512u / SKY_RAYS), 256u);
    let base = (channels(lighting.ambient) * (256u - ((lighting.occlusion * closed) >> 8u))) >> vec3(8u);
    let sky = (channels(lighting.sky) * (shape >> SKY_SHIFT)) >> vec3(13u);
    let full_sun = (vec3(lighting.sun_red, lighting.sun_green, lighting.sun_blue) * sun_share()) >> vec3(8u);
    let sunlight = (full_sun * tens(sun)) >> vec3(10u);
    let added = roots(base * base + energy(sky, base) + energy(sunlight, base) + tens(lamps) * tens(lamps)) - base;
    let room = BRIGHTEST - greatest(base);
    let factor = (room << 12u) / root(room * room + greatest(added) * greatest(added));
    return pack_bytes(base + ((added * factor) >> vec3(12u)));
}
