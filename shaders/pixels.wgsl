// The pixel pass: one invocation paints a band of rows of one column in one plane, so that neighbouring
// invocations write neighbouring pixels. Twin of the core's render/pixels.rs.
//
// `paint` can do any span, a pixel at a time, and does depth, ids and smooth textures. For plain colour, each kind of span
// has a loop of its own in runs.wgsl. One of the files in output/ supplies `put`, `painted` and `finish`.

@group(0) @binding(1) var<storage, read> texels: array<u32>;
@group(0) @binding(2) var<storage, read> scene: array<u32>;

// From the eye, in textures.
struct FlatRow {
    middle: vec2<u32>,
    step: vec2<u32>,
    mip: u32,
}

const WHITE = 0xffffffu;

// The first pixel of the view among those of the output.
var<private> first_pixel: u32;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    if work[crowded_flag(group)] != job.is_redo {
        return;
    }
    open_band(group, index);
    first_pixel = (job.first_view + group.z) * view.width * view.height;
    world_tag = load_Lighting(tables.lighting, 0u).tag;
    let has_runs = job.plane == COLOUR && !(RICH && view.is_smooth != 0u);
    if job.plane == COLOUR {
        share_rows(index);
    }
    var number = next_in_band(0u);
    while has_runs && number < spans {
        let slot = slot_of_span(number);
        paint_run(open_span(slot), rows_in_band(slot), number >= surfaces);
        number = next_in_band(number + 1u);
    }
    while number < spans {
        let slot = slot_of_span(number);
        paint(open_span(slot), rows_in_band(slot), number >= surfaces);
        number = next_in_band(number + 1u);
    }
    finish(index);
}

fn is_mirror(span: Span) -> bool {
    return TALL && (span.style & MIRROR) != 0u;
}

fn depth_at(span: Span, row: u32) -> u32 {
    var depth = span.depth;
    if is_slope(span) {
        depth = slope_depth(span, row);
    } else if (span.style & 3u) == FLAT {
        depth = flat_depth(span.depth, row);
    }
    return depth;
}

fn paint(span: Span, rows: vec2<u32>, is_layer: bool) {
    let is_lit = job.plane == COLOUR && takes_light(span);
    if is_lit && (span.style & FLAT) == 0u {
        open_upright_light(span);
    }
    var sampling = start_sampling(span, rows.x);
    var row = rows.x;
    while row < rows.y {
        if is_lit && row >= lit_until(sampling) {
            sampling = with_sample(sampling, light_from(span.plane, light_place(span, sampling.next)));
        }
        if !is_lit || row < lit_until(sampling) {
            paint_pixel(span, row, select(unlit(span), light_on(sampling, row), is_lit), is_layer);
            row += 1u;
        }
    }
}

fn paint_pixel(span: Span, row: u32, light: u32, is_layer: bool) {
    let depth = depth_at(span, row);
    var texel = 0u;
    if job.plane == COLOUR || is_layer {
        texel = span_texel(span, row, depth, is_layer && !is_mirror(span));
    }
    var value = select(span.id, to_cells(depth), job.plane == DEPTH);
    if job.plane == COLOUR {
        let clearness = select(span.style >> CLEARNESS_SHIFT, clearness_at(depth), (span.style & FLAT) != 0u);
        value = shade(texel, tint(tinted(light, tint_of(span)), side_shade(span), clearness));
    }
    if is_layer {
        let alpha = layer_alpha(span, texel);
        let under = painted(row);
        value = select(select(value, under, alpha < SOLID_ALPHA && !is_mirror(span)), blend(under, value, alpha) | OPAQUE_ALPHA, job.plane == COLOUR);
    }
    put(row, value);
}

fn unlit(span: Span) -> u32 {
    return select(view.ambient, FULL_LIGHT, (span.style & EMISSIVE) != 0u);
}

// White unless it is a tinted sprite's.
fn tint_of(span: Span) -> u32 {
    var colour = WHITE;
    if RICH && (span.style & TINTED) != 0u {
        colour = billboard(span).tint;
    }
    return colour;
}

fn tinted(light: u32, colour: u32) -> u32 {
    if RICH && colour != WHITE {
        return pack_bytes((channels(light) * (channels(colour) + 1u)) >> vec3(8u));
    }
    return light;
}

fn billboard(span: Span) -> Billboard {
    return load_Billboard(tables.billboards, span.id & SLOT_MASK);
}

fn side_shade(span: Span) -> u32 {
    let shade = select(SIDE_SHADE, SLANT_SHADE, RICH && (span.style & SLANTED) != 0u);
    return select(256u, shade, (span.style & (3u | EMISSIVE | (1u << FACE_SHIFT))) == UPRIGHT);
}

fn layer_alpha(span: Span, texel: u32) -> u32 {
    return (select((texel >> 24u) + (texel >> 31u), 256u, is_mirror(span)) * ((span.style >> OPACITY_SHIFT) & 511u)) >> 8u;
}

fn flat_depth(drop: u32, row: u32) -> u32 {
    return min(mul_div(drop, view.focal, u32(abs(downward(row))) << 11u), FAR - 1u);
}

fn flat_row(depth: u32, row: u32) -> FlatRow {
    let scaled = mul_shift(depth, view.repeat, 16u);
    let ahead = bitcast<vec2<u32>>(mul_signed_pair(view.forward, scaled, view.bits - 16u));
    let across = bitcast<vec2<u32>>(mul_signed_pair(view.across, scaled, view.bits + view.column_bits - 16u));
    return FlatRow(ahead, across, flat_mip(scaled, row));
}

fn flat_mip(scaled: u32, row: u32) -> u32 {
    return mip_for(scaled, u32(abs(downward(row))));
}

// How far a pixel lies from the top left corner of a sprite that lies flat.
fn lying_place(sprite: Billboard, depth: u32) -> vec2<u32> {
    let middle = along_and_across(point_along(view.forward, depth) - sprite.position, sprite.front);
    let shift = view.bits + view.column_bits - 8u;
    let step = along_and_across(vec2(mul_signed(view.across.x, depth, shift), mul_signed(view.across.y, depth, shift)), sprite.front);
    let half = vec2(i32(sprite.width), sprite.top - sprite.bottom) / 2;
    // From below, its right is on the other side.
    let turn = vec2(select(1, -1, (sprite.traits & ON_CEILING) != 0u), -1);
    return bitcast<vec2<u32>>(middle.yx * turn + half + ((step.yx * turn * sideways()) >> vec2(8u)));
}

fn sky_v(row: u32) -> u32 {
    let up = mul_div(u32(abs(downward(row))) << 11u, view.sky_scale, view.focal);
    let above = (up - (1u << 16u)) % (2u * ZENITH);
    return select(min(above, 2u * ZENITH - 1u - above), 0xffffu - up, up <= 0xffffu);
}

// An entry in the table of mips, and a place in its picture.
struct Lookup {
    mip: u32,
    place: vec2<u32>,
}

fn from_eye(way: vec2<u32>) -> vec2<u32> {
    return (bitcast<vec2<u32>>(view.eye) * view.repeat + way) >> vec2(16u);
}

fn on_flat(span: Span, row: u32, depth: u32) -> Lookup {
    let ground = flat_row(depth, row);
    return Lookup(span.mip + ground.mip, from_eye(ground.middle + ground.step * bitcast<u32>(sideways())));
}

fn on_slope(span: Span, depth: u32) -> Lookup {
    return Lookup(span.mip, (bitcast<vec2<u32>>(point_along(ray, depth)) * view.repeat) >> vec2(16u));
}

// Its mip is `FAR` beside the sprite.
fn on_lying_sprite(span: Span, sprite: Billboard, row: u32, depth: u32) -> Lookup {
    let off = lying_place(sprite, depth);
    let is_beside = off.x >= sprite.width || off.y >= u32(sprite.top - sprite.bottom);
    let mip = span.mip + flat_mip(mul_shift(depth, sprite.per_height, 16u), row);
    return Lookup(select(mip, FAR, is_beside), vec2(mul_shift(off.x, sprite.per_width, 16u), mul_shift(off.y, sprite.per_height, 16u)));
}

fn plain_texel(at: Lookup) -> u32 {
    return texel_at(load_Mip(tables.mips, at.mip), at.place);
}

fn span_texel(span: Span, row: u32, depth: u32, is_layer: bool) -> u32 {
    let kind = span.style & 3u;
    var at = Lookup(span.mip, vec2(span.u, (span.v_origin + span.v_step * bitcast<u32>(downward(row))) >> 16u));
    if RICH && (kind & FLAT) != 0u && is_layer {
        at = on_lying_sprite(span, billboard(span), row, depth);
    } else if kind == FLAT {
        at = on_flat(span, row, depth);
    } else if is_slope(span) {
        at = on_slope(span, depth);
    } else if kind == SKY {
        at.place.y = sky_v(row);
    }
    if at.mip == FAR {
        return 0u;
    }
    if RICH && view.is_smooth != 0u {
        return smooth_texel(load_Mip(tables.mips, at.mip), at.place, vec2(!is_layer, !is_layer && kind != SKY));
    }
    return plain_texel(at);
}

// What light and fog do to a texel: each channel's factor, Q8, and what is added to it, Q8.
struct Tint {
    gain: vec3<u32>,
    haze: vec3<u32>,
}

fn tint(light: u32, side: u32, clearness: u32) -> Tint {
    let gain = (channels(light) * ((side * clearness) >> 8u)) >> vec3(8u);
    return Tint((gain & vec3(255u)) << vec3(1u), (channels(view.fog) * (256u - clearness)) & vec3(0xff00u));
}

fn shade(texel: u32, by: Tint) -> u32 {
    let wide = min(channels(texel) * by.gain + by.haze, vec3(0xffffu));
    return (wide.x >> 8u) | (wide.y & 0xff00u) | ((wide.z >> 8u) << 16u) | OPAQUE_ALPHA;
}
