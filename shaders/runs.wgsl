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

// Rows are shared for the least and the greatest drop of the band's flats, and for those of its reflected flats.
const DROPS = select(2u, 4u, TALL);
const HAS_SKY = 4u;

var<workgroup> found: array<atomic<u32>, 5>;
var<workgroup> shared_rows: array<SharedRow, DROPS * SHARED_ROWS>;
var<workgroup> sky_rows: array<u32, BAND>;

// A sprite that lies flat has a texture's scale of its own, as some tiles do.
fn can_share(span: Span, is_layer: bool) -> bool {
    return (span.style & (3u | EMISSIVE)) == FLAT && (!is_layer || is_mirror(span)) && !(TALL && (span.lens & OWN_REPEAT) != 0u);
}

fn least_drop(span: Span) -> u32 {
    return select(0u, 2u, TALL && (span.lens >> REFLECTIONS_SHIFT) != 0u);
}

fn drop_at(number: u32) -> u32 {
    return atomicLoad(&found[number]);
}

fn share_rows(index: u32) {
    if index <= HAS_SKY {
        atomicStore(&found[index], select(0u, FAR, index == 0u || index == 2u));
    }
    workgroupBarrier();
    for (var number = 0u; number < select(surfaces, spans, TALL); number += 1u) {
        let slot = slot_of_span(number);
        let rows = rows_in_band(slot);
        if rows.x < rows.y {
            let span = load_Span(span_address(slot));
            if can_share(span, number >= surfaces) {
                atomicMin(&found[least_drop(span)], span.depth);
                atomicMax(&found[least_drop(span) + 1u], span.depth);
            } else if (span.style & 3u) == SKY {
                atomicStore(&found[HAS_SKY], 1u);
            }
        }
    }
    workgroupBarrier();
    var wanted = (u32(drop_at(0u) <= drop_at(1u)) + u32(drop_at(0u) < drop_at(1u))) * SHARED_ROWS;
    if TALL && drop_at(2u) <= drop_at(3u) {
        wanted = DROPS * SHARED_ROWS;
    }
    for (var entry = index; entry < wanted; entry += WORKGROUP) {
        let number = small_quotient(entry, SHARED_ROWS);
        let row = band + entry - number * SHARED_ROWS;
        let drop = drop_at(number);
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
    if index < BAND && atomicLoad(&found[HAS_SKY]) != 0u {
        sky_rows[index] = sky_v(band + index);
    }
    workgroupBarrier();
}

fn paint_run(span: Span, rows: vec2<u32>, is_layer: bool) {
    let number = least_drop(span) + u32(span.depth != drop_at(least_drop(span)));
    let is_shared = can_share(span, is_layer) && span.depth == drop_at(number);
    // Adding a row to this gives its entry.
    let table = number * SHARED_ROWS - band;
    if (span.style & FLAT) == 0u {
        paint_upright(span, rows, is_layer);
    } else if !is_shared {
        paint_lying(span, rows, is_layer);
    } else if takes_light(span) {
        paint_lit_flat(span, rows, table, TALL && is_layer);
    } else {
        paint_unlit_flat(span, rows, table, TALL && is_layer);
    }
}

fn put_over(row: u32, colour: u32, span: Span, texel: u32, is_layer: bool) {
    var value = colour;
    if is_layer {
        value = blend(painted(row), colour, layer_alpha(span, texel)) | OPAQUE_ALPHA;
    }
    put(row, value);
}

// A wall, a layer or the sky.
fn paint_upright(span: Span, rows: vec2<u32>, is_layer: bool) {
    let tint_colour = tint_of(span);
    var by = tint(tinted(unlit(span), tint_colour), side_shade(span), span.style >> CLEARNESS_SHIFT);
    let mip = load_Mip(tables.mips, span.mip);
    let size = vec2(mip.size & 0xffffu, mip.size >> 16u);
    let first = first_texel(mip) + ((span.u * size.x) >> 16u);
    var v = span.v_origin + span.v_step * bitcast<u32>(downward(rows.x));
    if takes_light(span) {
        open_upright_light(span);
        var sampling = start_sampling(span, rows.x);
        var row = rows.x;
        while row < rows.y {
            sampling = with_sample(sampling, light_from(span.plane, upright_light_place(span, nearest_row(span, sampling.next))));
            let end = min(lit_until(sampling), rows.y);
            for (; is_layer && row < end; row += 1u) {
                let texel = texels[first + (((v >> 16u) * size.y) >> 16u) * size.x];
                by.gain = tint(tinted(light_on(sampling, row), tint_colour), side_shade(span), span.style >> CLEARNESS_SHIFT).gain;
                put_over(row, shade(texel, by), span, texel, true);
                v += 2u * span.v_step;
            }
            for (; row < end; row += 1u) {
                by.gain = tint(light_on(sampling, row), side_shade(span), span.style >> CLEARNESS_SHIFT).gain;
                put(row, shade(texels[first + (((v >> 16u) * size.y) >> 16u) * size.x], by));
                v += 2u * span.v_step;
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
    let way = bitcast<vec2<i32>>(ground.xy + ground.zw * bitcast<u32>(sideways()));
    let turn = select(0u, (span.lens >> TURN_SHIFT) & 7u, TALL);
    return plain_texel(Lookup(span.mip + (mip & 0xffffu), from_eye(bitcast<vec2<u32>>(turned(way, turn)))));
}

fn paint_unlit_flat(span: Span, rows: vec2<u32>, table: u32, is_layer: bool) {
    for (var row = rows.x; row < rows.y; row += 1u) {
        let looks = shared_rows[table + row].looks;
        let texel = ground_texel(span, shared_rows[table + row].ground, looks.x);
        // Ambient light never brightens, so no channel can overflow.
        let dimmed = (channels(texel) * channels(looks.y)) >> vec3(7u);
        put_over(row, (dimmed.x | (dimmed.y << 8u) | (dimmed.z << 16u) | OPAQUE_ALPHA) + looks.z, span, OPAQUE_ALPHA, is_layer);
    }
}

fn lit_ground(span: Span, entry: u32, light: u32) -> u32 {
    let looks = shared_rows[entry].looks;
    let texel = ground_texel(span, shared_rows[entry].ground, looks.x);
    return shade(texel, Tint(tint(light, 256u, looks.x >> 16u).gain, channels(looks.z) << vec3(8u)));
}

fn paint_lit_flat(span: Span, rows: vec2<u32>, table: u32, is_layer: bool) {
    var sampling = start_sampling(span, rows.x);
    var row = rows.x;
    while row < rows.y {
        let depth = shared_rows[table + nearest_row(span, sampling.next)].light_depth;
        sampling = with_sample(sampling, light_from(span.plane, within_margin(point_along(ray, depth))));
        let end = min(lit_until(sampling), rows.y);
        for (; is_layer && row < end; row += 1u) {
            put_over(row, lit_ground(span, table + row, light_on(sampling, row)), span, OPAQUE_ALPHA, true);
        }
        for (; row < end; row += 1u) {
            put(row, lit_ground(span, table + row, light_on(sampling, row)));
        }
    }
}

// A slope, a sprite that lies flat, or a flat whose rows are not shared.
fn paint_lying(span: Span, rows: vec2<u32>, is_layer: bool) {
    let tint_colour = tint_of(span);
    var sampling = even_light(unlit(span));
    if takes_light(span) {
        sampling = start_sampling(span, rows.x);
    }
    var row = rows.x;
    while row < rows.y {
        if takes_light(span) {
            sampling = with_sample(sampling, light_from(span.plane, lying_light_place(span, nearest_row(span, sampling.next))));
        }
        let end = min(lit_until(sampling), rows.y);
        if RICH && is_layer && !is_mirror(span) {
            let sprite = billboard(span);
            for (; row < end; row += 1u) {
                let depth = depth_at(span, row);
                let at = on_lying_sprite(span, sprite, row, depth);
                if at.mip != FAR {
                    let texel = plain_texel(at);
                    let light = tinted(light_on(sampling, row), tint_colour);
                    put_over(row, shade(texel, tint(light, 256u, clearness_at(depth))), span, texel, true);
                }
            }
        } else if is_slope(span) {
            for (; row < end; row += 1u) {
                let depth = slope_depth(span, row);
                put(row, shade(plain_texel(on_slope(span, depth)), tint(light_on(sampling, row), 256u, clearness_at(depth))));
            }
        } else {
            for (; row < end; row += 1u) {
                let depth = flat_depth(span.depth, row);
                let colour = shade(plain_texel(on_flat(span, row, depth)), tint(light_on(sampling, row), 256u, clearness_at(depth)));
                put_over(row, colour, span, OPAQUE_ALPHA, TALL && is_layer);
            }
        }
    }
}
