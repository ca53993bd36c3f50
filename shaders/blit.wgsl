// Draws a buffer of pixels over the viewport, each the mean of its samples, with no other filtering.

@group(0) @binding(0) var<uniform> picture: Picture;
@group(0) @binding(1) var<storage, read> pixels: array<u32>;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) place: vec2<f32>,
}

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let place = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 0.0, 1.0), place);
}

@fragment
fn colour(at: Corner) -> @location(0) vec4<f32> {
    let pixel = clamp(vec2<i32>(at.place * vec2<f32>(picture.size)), vec2(0), picture.size - 1);
    let count = picture.samples * picture.samples;
    var sum = vec4(count / 2u);
    for (var number = 0u; number < count; number += 1u) {
        let place = vec2<u32>(pixel) * picture.samples + vec2(number % picture.samples, number / picture.samples);
        let bytes = pixels[picture.first + place.y * u32(picture.size.x) * picture.samples + place.x];
        sum += (vec4(bytes) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u);
    }
    let stored = vec4<f32>(sum / count) / 255.0;
    // The bytes are sRGB already; a target that encodes on writing must be given linear values.
    let decoded = select(pow((stored.rgb + 0.055) / 1.055, vec3(2.4)), stored.rgb / 12.92, stored.rgb <= vec3(0.04045));
    return vec4(select(stored.rgb, decoded, picture.decode != 0u), stored.a);
}
