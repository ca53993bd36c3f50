// The camera, and where a column's spans are kept. Twin of the core's render/camera.rs.

@group(0) @binding(5) var<uniform> first_view: View;

var<private> view: View;
var<private> view_number: u32;
// This invocation's column: within the dispatch, and within its view.
var<private> lane: u32;
var<private> column: u32;

// A workgroup has a strip of one view's columns. Returns whether this invocation has a column.
fn open_view(group: vec3<u32>, index: u32) -> bool {
    let across = group.x * WORKGROUP + index;
    lane = group.z * job.columns + across;
    column = job.first + across;
    view_number = job.first_view + group.z;
    view = first_view;
    if view_number != 0u {
        view = load_View(job.input, view_number);
    }
    tables = load_Tables(view.world, 0u);
    return across < job.columns;
}

// The word that is set if a strip's spans did not fit. Such a strip is done again, with full room.
fn crowded_flag(group: vec3<u32>) -> u32 {
    let strips = (first_view.width + WORKGROUP - 1u) / WORKGROUP;
    return job.second_input + (job.first_view + group.z) * strips + job.first / WORKGROUP + group.x;
}

// A column's words lie a whole dispatch apart, so that neighbouring invocations touch neighbouring
// memory. Word 0 counts its surfaces and layers, then comes the order of its layers, its spans, and its forks.
fn column_word(word: u32) -> u32 {
    return job.scratch + word * job.count + lane;
}

// Layers take slots from the first on, and surfaces from the last back.
fn span_address(slot: u32) -> u32 {
    return column_word(1u + job.layers + slot * SPAN_WORDS);
}

fn sideways() -> i32 {
    return 2 * i32(column) + 1 - i32(view.width);
}

fn downward(row: u32) -> i32 {
    return 2 * bitcast<i32>(row) + 1 - view.horizon;
}

fn column_ray() -> vec2<i32> {
    let across = vec2(product(view.across.x, sideways(), view.column_bits), product(view.across.y, sideways(), view.column_bits));
    return view.forward + across;
}

fn point_along(ray: vec2<i32>, depth: u32) -> vec2<i32> {
    return view.eye + mul_signed_pair(ray, depth, view.bits);
}

fn view_row(height: i32, depth: u32) -> i32 {
    let drop = view.eye_height - height;
    let offset = i32(clamp(mul_div(u32(abs(drop)), view.focal, depth), 1u, 1u << 30u));
    return (view.horizon * 2048 + offset * sign(drop) + 2047) >> 12u;
}

fn half_pixel(depth: u32, scale: u32) -> u32 {
    return mul_shift_capped(mul_shift_capped(depth, scale, 16u), view.pixel, view.pixel_shift);
}

fn mip_entry(bits: u32) -> u32 {
    return min(max(bits, 18u) - 18u, view.last_mip);
}

fn mip_for(scaled: u32, half_pixels: u32) -> u32 {
    return mip_entry(bit_length(min(small_quotient(scaled, max(half_pixels, 1u)), 87381u) * (3u << 14u)));
}

fn clearness_at(depth: u32) -> u32 {
    let share = small_quotient(view.fog_distance << 8u, max(view.fog_distance + (depth >> 8u), 1u));
    return select(share, 256u, view.fog_distance == 0u);
}
