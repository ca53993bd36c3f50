// The pixel pass's fast loops, for colour. Each gives the bytes of `paint`, with the work that a span's
// rows share done once, and the work that a row's columns share done once for the workgroup.

// A row of a floor or ceiling at one height.
struct SharedRow {
    // `FlatRow`'s middle and step.
    ground: vec4<u32>,
    // The mip entry, and above it the clearness; then the gain and the haze of ambient light alone.
    looks: vec3<u32>,
    light_depth: u32,
}

// Light is also sampled on the row after the band.
const SHARED_ROWS = BAND + 1u;

// The least and the greatest drop of the band's flats, and whether it has sky. Flats at other heights are rare.
var<workgroup> found: array<atomic<u32>, 3>;
var<workgroup> shared_rows: array<SharedRow, 2u * SHARED_ROWS>;
var<workgroup> sky_rows: array<u32, BAND>;
var<private> drops: vec2<u32>;

fn share_rows(index: u32) {
    if index < 3u {
        atomicStore(&found[index], select(0u, FAR, index == 0u));
    }
    workgroupBarrier();
    for (var number = 0u; number < surfaces; number += 1u) {
        let slot = job.slots - 1u - number;
        let rows = rows_in_band(slot);
        if rows.x < rows.y {
            let span = load_Span(span_address(slot));
            if (span.style & 3u) == FLAT && !needs_own_view(span) {
                atomicMin(&found[0], span.depth);
                atomicMax(&found[1], span.depth);
            } else if (span.style & 3u) == SKY {
                atomicStore(&found[2], 1u);
            }
        }
    }
    workgroupBarrier();
    drops = vec2(atomicLoad(&found[0]), atomicLoad(&found[1]));
    let wanted = (u32(drops.x <= drops.y) + u32(drops.x < drops.y)) * SHARED_ROWS;
    for (var entry = index; entry < wanted; entry += WORKGROUP) {
        let is_second = entry >= SHARED_ROWS;
        let row = band + select(entry, entry - SHARED_ROWS, is_second);
        let drop = select(drops.x, drops.y, is_second);
        let depth = flat_depth(drop, row);
        var light_depth = 0u;
        if RICH && tables.lighting != 0u {
            light_depth = lying_light_depth(drop, u32(abs(downward(row))) << 11u);
        }
        let ground = flat_row(depth, row);
        let clearness = clearness_at(depth);
        let looks = vec3(ground.mip | (clearness << 16u), blend(0u, view.ambient, clearness), blend(0u, view.fog, 256u - clearness));
        shared_rows[entry] = SharedRow(vec4(ground.middle, ground.step), looks, light_depth);
    }
    if index < BAND && atomicLoad(&found[2]) != 0u {
        sky_rows[index] = sky_v(band + index);
    }
    workgroupBarrier();
}

// Returns false, and paints nothing, if the span has no loop of its own.
fn paint_run(span: Span, rows: vec2<u32>, is_layer: bool) -> bool {
    if job.plane != COLOUR || (RICH && view.is_smooth != 0u) || is_slope(span) {
        return false;
    }
    if (span.style & 3u) != FLAT {
        paint_upright(span, rows, is_layer);
        return true;
    }
    if (span.style & EMISSIVE) != 0u || (RICH && is_layer) || needs_own_view(span) || all(drops != vec2(span.depth)) {
        return false;
    }
    // Adding a row to this gives its entry.
    let table = select(SHARED_ROWS, 0u, span.depth == drops.x) - band;
    if takes_light(span) {
        paint_lit_flat(span, rows, table);
    } else {
        paint_unlit_flat(span, rows, table);
    }
    return true;
}

// A wall, a layer or the sky.
fn paint_upright(span: Span, rows: vec2<u32>, is_layer: bool) {
    var by = tint(tinted(unlit(span), span), side_shade(span), span.style >> CLEARNESS_SHIFT);
    let mip = load_Mip(tables.mips, span.mip);
    let size = vec2(mip.size & 0xffffu, mip.size >> 16u);
    let first = first_texel(mip) + ((span.u * size.x) >> 16u);
    var v = span.v_origin + span.v_step * bitcast<u32>(downward(rows.x));
    if takes_light(span) {
        var sampling = start_sampling(span, rows.x);
        var row = rows.x;
        while row < rows.y {
            if waits_for_light(sampling, row) {
                sampling = with_sample(sampling, light_from(span.plane, upright_light_place(span, nearest_row(span, sampling.next))));
            }
            if !waits_for_light(sampling, row) {
                let texel = texels[first + (((v >> 16u) * size.y) >> 16u) * size.x];
                by.gain = tint(tinted(light_on(sampling, row), span), side_shade(span), span.style >> CLEARNESS_SHIFT).gain;
                var colour = shade(texel, by);
                if is_layer {
                    colour = blend(painted(row), colour, layer_alpha(span, texel)) | OPAQUE_ALPHA;
                }
                put(row, colour);
                v += 2u * span.v_step;
                row += 1u;
            }
        }
    } else if is_layer {
        for (var row = rows.x; row < rows.y; row += 1u) {
            let texel = texels[first + (((v >> 16u) * size.y) >> 16u) * size.x];
            put(row, blend(painted(row), shade(texel, by), layer_alpha(span, texel)) | OPAQUE_ALPHA);
            v += 2u * span.v_step;
        }
    } else if (span.style & 3u) == SKY {
        for (var row = rows.x; row < rows.y; row += 1u) {
            put(row, shade(texels[first + ((sky_rows[row - band] * size.y) >> 16u) * size.x], by));
        }
    } else {
        for (var row = rows.x; row < rows.y; row += 1u) {
            put(row, shade(texels[first + (((v >> 16u) * size.y) >> 16u) * size.x], by));
            v += 2u * span.v_step;
        }
    }
}

fn ground_texel(span: Span, ground: vec4<u32>, mip: u32) -> u32 {
    let place = (ground.xy + ground.zw * bitcast<u32>(sideways())) >> vec2(16u);
    return texel_at(load_Mip(tables.mips, span.mip + (mip & 0xffffu)), place);
}

fn paint_unlit_flat(span: Span, rows: vec2<u32>, table: u32) {
    for (var row = rows.x; row < rows.y; row += 1u) {
        let looks = shared_rows[table + row].looks;
        let texel = ground_texel(span, shared_rows[table + row].ground, looks.x);
        // Ambient light never brightens, so no channel can overflow.
        let dimmed = (channels(texel) * channels(looks.y)) >> vec3(7u);
        put(row, (dimmed.x | (dimmed.y << 8u) | (dimmed.z << 16u) | OPAQUE_ALPHA) + looks.z);
    }
}

fn paint_lit_flat(span: Span, rows: vec2<u32>, table: u32) {
    var sampling = start_sampling(span, rows.x);
    var row = rows.x;
    while row < rows.y {
        if waits_for_light(sampling, row) {
            let depth = shared_rows[table + nearest_row(span, sampling.next)].light_depth;
            sampling = with_sample(sampling, light_from(span.plane, within_margin(point_along(ray, depth))));
        }
        if !waits_for_light(sampling, row) {
            let looks = shared_rows[table + row].looks;
            let texel = ground_texel(span, shared_rows[table + row].ground, looks.x);
            let gain = tint(light_on(sampling, row), 256u, looks.x >> 16u).gain;
            put(row, shade(texel, Tint(gain, channels(looks.z) << vec3(8u))));
            row += 1u;
        }
    }
}
