// Reads a picture at a place. Twin of the core's art/lookup.rs.

// An atlas numbers its texels as one array, but those that its world shares with no other lie apart.
fn first_texel(mip: Mip) -> u32 {
    return mip.first_texel + select(tables.own_texels, tables.texels, mip.first_texel < tables.shared_texels);
}

fn texel_at(mip: Mip, place: vec2<u32>) -> u32 {
    let size = vec2(mip.size & 0xffffu, mip.size >> 16u);
    let texel = (place * size) >> vec2(16u);
    return texels[first_texel(mip) + texel.y * size.x + texel.x];
}

// A picture that does not repeat sideways is a layer's, whose clear texels lend no colour.
fn smooth_texel(mip: Mip, place: vec2<u32>, repeats: vec2<bool>) -> u32 {
    let size = vec2(mip.size & 0xffffu, mip.size >> 16u);
    let at = place * size + 0x8000u;
    let whole = at >> vec2(16u);
    let before = select(whole - 1u, select(vec2(0u), size - 1u, repeats), whole == vec2(0u));
    let after = select(select(size - 1u, vec2(0u), repeats), whole, whole < size);
    let share = (at >> vec2(8u)) & vec2(255u);
    let rows = first_texel(mip) + vec2(before.y, after.y) * size.x;
    let upper = blend_texels(vec2(texels[rows.x + before.x], texels[rows.x + after.x]), share.x, !repeats.x);
    let lower = blend_texels(vec2(texels[rows.y + before.x], texels[rows.y + after.x]), share.x, !repeats.x);
    return blend_texels(vec2(upper, lower), share.y, !repeats.x);
}

fn blend_texels(pair: vec2<u32>, share: u32, is_cut_out: bool) -> u32 {
    let alphas = pair >> vec2(24u);
    let colours = select(pair, select(pair, pair.yx, alphas == vec2(0u)), is_cut_out);
    return blend(colours.x, colours.y, share) | (((alphas.x * (256u - share) + alphas.y * share) >> 8u) << 24u);
}
