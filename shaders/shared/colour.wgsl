// Colours of three bytes.

const OPAQUE_ALPHA = 0xff000000u;

fn channels(colour: u32) -> vec3<u32> {
    return vec3(colour, colour >> 8u, colour >> 16u) & vec3(255u);
}

fn pack_bytes(values: vec3<u32>) -> u32 {
    let bytes = min(values, vec3(255u));
    return bytes.x | (bytes.y << 8u) | (bytes.z << 16u);
}

// Twin of `mix` in the core's light/patch.rs.
fn blend(start: u32, end: u32, share: u32) -> u32 {
    let mask = vec2(0xff00ffu, 0xff00u);
    let parts = (((vec2(start) & mask) * (256u - share) + (vec2(end) & mask) * share) >> vec2(8u)) & mask;
    return parts.x | parts.y;
}
