// Reads light from the patches. Twin of `blend_samples` in the core's light/patch.rs.

// The patch that is sought or was read last, the slots that have been tried for it, and its address once it is found.
var<private> last_key: vec2<u32>;
var<private> probes: u32;
var<private> last_patch: u32;

// It is `FAR` if the patch is not found yet, and the caller must ask again. Mesa counts a loop's turn even where no
// invocation takes it, so a loop of its own would double what a column of many layers spends of that limit.
fn light_from(plane: u32, at: vec2<i32>) -> u32 {
    let key = key_of(plane, at);
    if any(key.xy != last_key) {
        last_key = key.xy;
        probes = 0u;
    }
    if probes < MOST_PROBES {
        let slot = slot_address(key, probes);
        let is_found = all(vec3(scene[slot], scene[slot + 1u], scene[slot + 2u]) == key);
        last_patch = select(FAR, scene[slot + ADDRESS_WORD], is_found);
        probes = select(probes + 1u, MOST_PROBES, is_found);
    }
    if last_patch == FAR {
        return select(view.ambient, FAR, probes < MOST_PROBES);
    }
    let steps = (bitcast<vec2<u32>>(at) & vec2((1u << PATCH_SHIFT) - 1u)) * 3u;
    let share = (steps >> vec2(PATCH_SHIFT - 8u)) & vec2(255u);
    let first = last_patch + (steps.y >> PATCH_SHIFT) * 4u + (steps.x >> PATCH_SHIFT);
    let upper = blend(scene[first], scene[first + 1u], share.x);
    return blend(upper, blend(scene[first + 4u], scene[first + 5u], share.x), share.y);
}

// The light on the last two rows that were sampled, and the next such row.
struct Sampling {
    lights: vec2<u32>,
    next: u32,
    block: u32,
}

fn start_sampling(span: Span, first_row: u32) -> Sampling {
    return Sampling(vec2(0u), first_row & ~(light_block(span) - 1u), light_block(span));
}

// A row is painted once the samples on both sides of it are in.
fn lit_until(sampling: Sampling) -> u32 {
    return max(sampling.next, sampling.block) - sampling.block;
}

fn even_light(light: u32) -> Sampling {
    return Sampling(vec2(light), FAR, 0u);
}

fn with_sample(sampling: Sampling, light: u32) -> Sampling {
    let is_found = light != FAR;
    let lights = select(sampling.lights, vec2(sampling.lights.y, light), is_found);
    return Sampling(lights, sampling.next + select(0u, sampling.block, is_found), sampling.block);
}

fn light_on(sampling: Sampling, row: u32) -> u32 {
    return blend(sampling.lights.x, sampling.lights.y, (row << (8u - view.light_rows)) & 255u);
}
