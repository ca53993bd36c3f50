// The triangle peer's shaders: a texture, times light from the corners, in fog.

struct Scene {
    projection: mat4x4<f32>,
    // Its colour, and the depth at which it hides half.
    fog: vec4<f32>,
}

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) place: vec2<f32>,
    @location(1) light: vec3<f32>,
    @location(2) depth: f32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var nearest: sampler;

@vertex
fn project(@location(0) point: vec3<f32>, @location(1) place: vec2<f32>, @location(2) light: vec3<f32>, @location(3) fogged: f32) -> Fragment {
    let position = scene.projection * vec4(point, 1.0);
    return Fragment(position, place, light, position.w * fogged);
}

@fragment
fn shade(fragment: Fragment) -> @location(0) vec4<f32> {
    let texel = textureSample(picture, nearest, fragment.place);
    return vec4(mix(scene.fog.rgb, texel.rgb * fragment.light, scene.fog.w / (scene.fog.w + fragment.depth)), texel.a);
}
