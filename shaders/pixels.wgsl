// The pixel pass: one invocation paints a few rows of one column in one plane, so that neighbouring
// invocations write neighbouring pixels. Twin of src/render/pixels.rs.

@group(0) @binding(1) var<storage, read> texels: array<u32>;
@group(0) @binding(2) var<storage, read> scene: array<u32>;
@group(0) @binding(4) var<storage, read_write> output: array<u32>;

struct FlatRow {
    middle: vec2<u32>,
    step: vec2<u32>,
    mip: u32,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    if invocation.x >= job.count {
        return;
    }
    let number = open_view(invocation.x);
    let origin = job.output + number * view.width * view.height + column;
    let counts = work[column_word(0u)];
    let surfaces = counts & 0xffffu;
    let total = surfaces + (counts >> 16u);
    for (var index = 0u; index < total; index += 1u) {
        var slot = job.layers + index;
        if index >= surfaces {
            slot = work[column_word(total - index)];
        }
        let rows = work[span_address(slot)];
        let first_row = max(rows & 0xffffu, invocation.y * ROWS_AN_INVOCATION);
        let end_row = min(rows >> 16u, (invocation.y + 1u) * ROWS_AN_INVOCATION);
        if first_row < end_row {
            paint(load_Span(span_address(slot)), first_row, end_row, origin, index >= surfaces);
        }
    }
}

fn paint(span: Span, first_row: u32, end_row: u32, origin: u32, is_layer: bool) {
    let kind = span.style & 3u;
    let is_shaded_side = kind == UPRIGHT && (span.style & (EMISSIVE | (1u << FACE_SHIFT))) == 0u;
    let side = select(256u, SIDE_SHADE, is_shaded_side);
    let is_lit = job.plane == COLOUR && (span.style & EMISSIVE) == 0u && tables.light_chunks != 0u;
    var lights = vec2(select(view.ambient, FULL_LIGHT, (span.style & EMISSIVE) != 0u));
    for (var row = first_row; row < end_row; row += 1u) {
        let rows_in = row & ((1u << view.light_rows) - 1u);
        if is_lit && (row == first_row || (kind == FLAT && rows_in == 0u)) {
            lights = lights_from(span, row - rows_in);
        }
        var depth = span.depth;
        if kind == FLAT {
            depth = flat_depth(span.depth, row);
        }
        var texel = 0u;
        if job.plane == COLOUR || is_layer {
            texel = span_texel(span, row, depth);
        }
        var value = select(span.id, to_cells(depth), job.plane == DEPTH);
        if job.plane == COLOUR {
            let clearness = select(span.style >> CLEARNESS_SHIFT, clearness_at(depth), kind == FLAT);
            let light = blend(lights.x, lights.y, rows_in << (8u - view.light_rows));
            value = shade(texel, light, (side * clearness) >> 8u, clearness);
        }
        let address = origin + row * view.width;
        if is_layer {
            let alpha = (((texel >> 24u) + (texel >> 31u)) * ((span.style >> OPACITY_SHIFT) & 511u)) >> 8u;
            let under = output[address];
            value = select(select(value, under, alpha < SOLID_ALPHA), blend(under, value, alpha) | 0xff000000u, job.plane == COLOUR);
        }
        output[address] = value;
    }
}

fn flat_depth(drop: u32, row: u32) -> u32 {
    return min(mul_div(drop, view.focal, u32(abs(downward(row))) << 11u), FAR - 1u);
}

fn flat_row(depth: u32, row: u32) -> FlatRow {
    let scaled = mul_shift(depth, view.repeat, 16u);
    let ahead = bitcast<vec2<u32>>(mul_signed_pair(view.forward, scaled, view.bits - 16u));
    let across = bitcast<vec2<u32>>(mul_signed_pair(view.across, scaled, view.bits + view.column_bits - 16u));
    let covered = min(scaled / max(u32(abs(downward(row))), 1u), 87381u) * (3u << 14u);
    return FlatRow(bitcast<vec2<u32>>(view.eye) * view.repeat + ahead, across, mip_entry(bit_length(covered)));
}

fn sky_v(row: u32) -> u32 {
    return mul_div(0xffffu, view.focal >> 1u, (view.focal >> 1u) + (u32(abs(downward(row))) << 11u));
}

fn span_texel(span: Span, row: u32, depth: u32) -> u32 {
    var listed = span.mip;
    var place = vec2(span.u, (span.v_origin + span.v_step * bitcast<u32>(downward(row))) >> 16u);
    if (span.style & 3u) == FLAT {
        let ground = flat_row(depth, row);
        listed += ground.mip;
        place = (ground.middle + ground.step * bitcast<u32>(sideways())) >> vec2(16u);
    } else if (span.style & 3u) == SKY {
        place.y = sky_v(row);
    }
    let mip = load_Mip(tables.mips, listed);
    let size = vec2(mip.size & 0xffffu, mip.size >> 16u);
    let texel = (place * size) >> vec2(16u);
    return texels[tables.texels + mip.first_texel + texel.y * size.x + texel.x];
}

// The light on a row that begins a block, and on the row that begins the next.
fn lights_from(span: Span, row: u32) -> vec2<u32> {
    if (span.style & 3u) != FLAT {
        return vec2(light_at(span.depth));
    }
    let rows = clamp(vec2(row, row + (1u << view.light_rows)), vec2(span.rows & 0xffffu), vec2((span.rows >> 16u) - 1u));
    return vec2(light_at(flat_depth(span.depth, rows.x)), light_at(flat_depth(span.depth, rows.y)));
}

fn light_at(depth: u32) -> u32 {
    let sampled = sample_light(point_along(column_ray(), depth - (depth >> 10u) - min(depth, 1u)));
    return pack_bytes(channels(sampled) + channels(view.ambient));
}

fn sample_light(signed_point: vec2<i32>) -> u32 {
    let point = bitcast<vec2<u32>>(signed_point);
    let chunk = point >> vec2(16u + CHUNK_SHIFT);
    if any(chunk >= vec2<u32>(tables.light_size)) {
        return 0u;
    }
    let samples = scene[tables.light_chunks + chunk.y * u32(tables.light_size.x) + chunk.x];
    if samples == 0u {
        return 0u;
    }
    let quarter = (point >> vec2(14u)) & vec2(15u);
    let share = (point >> vec2(6u)) & vec2(255u);
    let place = quarter + (quarter >> vec2(1u));
    let first = tables.light_store + samples + place.y * CHUNK_SAMPLES + place.x;
    let north = blend(scene[first], scene[first + 1u], share.x);
    return blend(north, blend(scene[first + CHUNK_SAMPLES], scene[first + CHUNK_SAMPLES + 1u], share.x), share.y);
}

fn shade(texel: u32, light: u32, scale: u32, clearness: u32) -> u32 {
    let gain = (channels(light) * scale) >> vec3(8u);
    let haze = (channels(view.fog) * (256u - clearness)) >> vec3(8u);
    return pack_bytes(((channels(texel) * gain) >> vec3(7u)) + haze) | 0xff000000u;
}
