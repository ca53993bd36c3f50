// The shadows of sprites in the sun. Twin of the core's light/casters.rs.

// The share of the sun that gets past the bucket's casters to a point.
fn past_casters(point: vec3<i32>) -> u32 {
    var hidden = 0u;
    for (var number = 0u; number < bucket.casters; number += 1u) {
        let caster = load_Caster(tables.casters, scene_word(tables.listed + bucket.first + bucket.lamps + number));
        let whole_way = point.xy - caster.position;
        let way = clamp(whole_way, vec2(-i32(SHADOW_BOUND)), vec2(i32(SHADOW_BOUND)));
        let gap = -dot(way, caster.front) >> 12u;
        let across = ((dot(way, caster.right) + gap * caster.drift) >> 12u) + i32(caster.width / 2u);
        let place = bitcast<vec2<u32>>(vec2(across, caster.top - point.z - ((gap * caster.climb) >> 12u)));
        let is_own = surface.is_air && all(vec2<u32>(abs(whole_way)) <= vec2(caster.width / 2u + OWN_MARGIN));
        if gap > 0 && gap <= caster.reach && all(place < vec2(caster.width, caster.height)) && !is_own {
            let texel = texel_at(load_Mip(tables.mips, caster.mip), (place * vec2(caster.per_width, caster.per_height)) >> vec2(10u));
            hidden = max(hidden, ((texel >> 24u) * caster.opacity) >> 8u);
        }
    }
    return 255u - hidden;
}
