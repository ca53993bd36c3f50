// The column pass: one invocation walks one column's ray and lists its spans.
// Twin of the core's render/columns.rs.
//
// Some drivers end an invocation's loops after 65,535 turns in all, and count an inner loop once for
// each of several invocations. So the walk is one flat loop, and so is the sort.
//
// Compilers copy a function into every place that calls it, and DirectX's FXC takes seconds for each
// copy of the large ones. So all that can end a cell shares the one sequence of calls in `leave`.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read> scene: array<u32>;

var<private> top: i32;
var<private> bottom: i32;
var<private> surfaces: u32;
var<private> layers: u32;
var<private> sprite_tests: u32;
var<private> last_pane: u32;
var<private> margin: i32;
var<private> ray_heading: u32;
// The current cell: its material, its look, the box that ends the ray in it, the next link of its
// sprites, and the depths between which they count.
var<private> current: u32;
var<private> look: Look;
var<private> blocker: Crossing;
var<private> link: u32;
var<private> depths: vec2<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    if !open_view(group, index) || (job.is_redo != 0u && work[crowded_flag(group)] == 0u) {
        return;
    }
    margin = select(1, i32(SPRITE_MARGIN), tables.lists_across != 0u);
    start_walk(view.eye, column_ray(), view.bits, margin, view.range);
    bottom = i32(view.height);
    last_pane = FAR;
    current = cell_index(walk.cell);
    look = load_Look(tables.looks, current);
    if view.sky != NO_PICTURE {
        ray_heading = heading(walk.direction);
    }
    var going = true;
    var arriving = true;
    while going {
        if arriving {
            arrive();
            arriving = false;
        }
        if link != 0u {
            meet_next_sprite();
        } else {
            going = leave();
            arriving = true;
        }
    }
    if surfaces + layers > job.slots {
        work[crowded_flag(group)] = 1u;
        return;
    }
    sort_layers();
    work[column_word(0u)] = surfaces | (layers << 16u);
}

fn arrive() {
    blocker = MISS;
    if look.form == FORM_WALL {
        // Only the eye's own cell is ever arrived at with a wall in it.
        blocker = Crossing(0u, walk.face);
        return;
    }
    if look.form >= FORM_SLAB {
        blocker = meet_box();
    }
    if tables.lists_across != 0u {
        let wrapped = bitcast<vec2<u32>>(walk.cell) & vec2(tables.lists_across - 1u);
        link = scene[tables.heads + wrapped.y * tables.lists_across + wrapped.x];
        if link != 0u {
            depths = vec2(max(entry(), NEAREST_SPRITE), min(min(exit_distance(), blocker.distance), view.range));
        }
    }
}

// Returns whether the column goes on.
fn leave() -> bool {
    var next = look;
    var crossing = blocker;
    var ended = false;
    if blocker.distance == FAR {
        let room = outside() - margin - 1;
        if room > 0 {
            leap(u32(room), slope());
        }
        advance();
        ended = is_over();
        let index = cell_index(walk.cell);
        if !ended && index == current {
            return true;
        }
        current = index;
        next = load_Look(tables.looks, index);
        crossing = Crossing(entry(), walk.face);
        ended = ended || crossing.distance > view.range;
        let same_shape = look.floor_height == next.floor_height && look.ceiling_height == next.ceiling_height && is_under_sky(look) == is_under_sky(next);
        if !ended && surfaces >= select(FULL, CROWDED, same_shape && next.form != FORM_WALL) {
            overflow();
            ended = surfaces >= FULL;
            if !ended {
                look = next;
                return true;
            }
        }
    }
    let depth = select(crossing.distance, view.range, ended);
    let is_closed = !ended && (blocker.distance != FAR || next.form == FORM_WALL);
    if look.form != FORM_WALL {
        flats(depth);
        // The sky waits for something to stand against it, so that tall things show behind low ones.
        if ended || (is_under_sky(look) && (is_closed || !is_under_sky(next))) {
            sky(select(window_row(max(look.ceiling_height, next.ceiling_height), depth), bottom, ended));
        }
    }
    if !ended {
        faces(next, crossing, is_closed);
    }
    look = next;
    return top < bottom && surfaces + layers <= job.slots;
}

fn overflow() {
    work[0] = 1u;
}

// The step up to the next cell and its lintel. A wall is a step that reaches the top of the window.
fn faces(next: Look, crossing: Crossing, is_closed: bool) {
    var step_top = select(bottom, top, is_closed);
    if !is_closed && next.floor_height > look.floor_height {
        step_top = window_row(next.floor_height, crossing.distance);
    }
    var lintel_end = top;
    if !is_closed && !is_under_sky(next) && (is_under_sky(look) || next.ceiling_height < look.ceiling_height) {
        lintel_end = min(window_row(next.ceiling_height, crossing.distance), step_top);
    }
    if step_top < bottom || top < lintel_end {
        var shown = next;
        if !is_closed {
            shown = framed(next);
        }
        let jamb = look.jamb & 0xffffu;
        let is_jamb = jamb != NO_PICTURE && shown.form == FORM_WALL && (look.jamb >> 16u) == (crossing.face & 1u);
        let span = upright(shown, select(face_picture(shown, crossing.face), jamb, is_jamb), crossing);
        add_surface(inward(span, step_top), step_top, bottom);
        add_surface(inward(span, top), top, lintel_end);
    }
    top = lintel_end;
    bottom = step_top;
}

fn window_row(height: i32, depth: u32) -> i32 {
    return min(max(view_row(height, depth), top), bottom);
}

fn put_span(slot: u32, span: Span, first_row: i32, end_row: i32) {
    var placed = span;
    placed.rows = u32(first_row) | (u32(end_row) << 16u);
    store_Span(span_address(slot), placed);
}

// Spans that there is no slot for are only counted.
fn add_surface(span: Span, first_row: i32, end_row: i32) {
    if first_row < end_row {
        surfaces += 1u;
        if surfaces + layers <= job.slots {
            put_span(job.slots - surfaces, span, first_row, end_row);
        }
    }
}

fn add_layer(span: Span, first_row: i32, end_row: i32) {
    if layers == COLUMN_LAYERS {
        overflow();
        return;
    }
    if surfaces + layers < job.slots {
        put_span(layers, inward(span, first_row), first_row, end_row);
        work[column_word(1u + layers)] = layers;
    }
    layers += 1u;
}

fn flat_span(height: i32, picture: u32, glow: u32) -> Span {
    let style = FLAT | look.style | select(0u, EMISSIVE, glow != 0u);
    return Span(0u, u32(abs(view.eye_height - height)), picture * MIP_ENTRIES, 0u, 0u, 0u, look.id, style);
}

fn flats(depth: u32) {
    if look.floor_height < view.eye_height {
        let edge = window_row(look.floor_height, depth);
        add_surface(flat_span(look.floor_height, look.floor_ceiling & 0xffffu, look.glow & GLOWING_FLOOR), edge, bottom);
        bottom = edge;
    }
    if look.ceiling_height > view.eye_height && !is_under_sky(look) {
        let edge = window_row(look.ceiling_height, depth);
        add_surface(flat_span(look.ceiling_height, look.floor_ceiling >> 16u, 0u), top, edge);
        top = edge;
    }
}

fn sky(edge: i32) {
    var span = Span(0u, FAR, 0u, 0u, 0u, 0u, 0u, SKY | EMISSIVE);
    if view.sky != NO_PICTURE && top < edge {
        span.mip = view.sky * MIP_ENTRIES + mip_entry(bit_length(half_pixel(u32(ONE), 1u << 13u)));
        span.u = ray_heading;
        span.style |= 256u << CLEARNESS_SHIFT;
    }
    add_surface(span, top, edge);
    top = edge;
}

// The step or lintel of a door or thin wall is part of its frame.
fn framed(shown: Look) -> Look {
    var frame = shown;
    let jamb = shown.jamb & 0xffffu;
    if jamb != NO_PICTURE {
        frame.north_east = jamb * 0x10001u;
        frame.south_west = jamb * 0x10001u;
        frame.glow = 0u;
        frame.slide = vec2(0);
    }
    return frame;
}

fn upright(shown: Look, picture: u32, crossing: Crossing) -> Span {
    let corner = walk.cell * ONE;
    let point = clamp(point_along(walk.direction, crossing.distance), corner, corner + (ONE - 1)) - shown.slide;
    let along_x = (crossing.face & 1u) == 1u;
    let u = (bitcast<u32>(select(point.x, point.y, along_x)) * view.repeat) >> 16u;
    let v_step = half_pixel(crossing.distance, view.repeat);
    let squarely = bit_length(select(walk.size.y, walk.size.x, along_x));
    let slant = max(view.bits, squarely) - squarely;
    return Span(
        0u,
        crossing.distance,
        picture * MIP_ENTRIES + mip_entry(bit_length(v_step) + slant),
        select(u, u ^ 0xffffu, crossing.face == NORTH || crossing.face == EAST),
        bitcast<u32>(-view.eye_height) * view.repeat,
        v_step,
        shown.id,
        style_at(crossing.distance, 256u, shown.glow & GLOWING_WALLS) | (crossing.face << FACE_SHIFT) | shown.style,
    );
}

fn inward(span: Span, first_row: i32) -> Span {
    var rounded = span;
    rounded.v_step += u32(downward(u32(first_row)) > 0);
    return rounded;
}

fn style_at(depth: u32, opacity: u32, glow: u32) -> u32 {
    return (clearness_at(depth) << CLEARNESS_SHIFT) | (opacity << OPACITY_SHIFT) | select(0u, EMISSIVE, glow != 0u);
}

fn meet_box() -> Crossing {
    let crossing = enter_box(load_Matter(tables.matters, current));
    if crossing.distance == FAR || crossing.distance > view.range {
        return MISS;
    }
    if look.form != FORM_PANE {
        return crossing;
    }
    let first_row = window_row(look.ceiling_height, crossing.distance);
    let end_row = window_row(look.floor_height, crossing.distance);
    if first_row < end_row && crossing.distance != last_pane {
        add_layer(upright(look, face_picture(look, crossing.face), crossing), first_row, end_row);
    }
    last_pane = crossing.distance;
    return MISS;
}

fn meet_next_sprite() {
    if sprite_tests == COLUMN_SPRITE_TESTS {
        overflow();
        link = 0u;
        return;
    }
    sprite_tests += 1u;
    let listed = load_Link(tables.links, link);
    if all(unpack_pair(listed.cell) == walk.cell) {
        meet_sprite(listed.sprite);
    }
    link = listed.next;
}

fn meet_sprite(index: u32) {
    let sprite = load_Billboard(tables.billboards, index);
    let place = ahead_and_right(sprite.position);
    let depth = bitcast<u32>(place.x);
    let across = bitcast<u32>(right_at(depth) - place.y) + sprite.width / 2u;
    if depth < depths.x || depth >= depths.y || across >= sprite.width {
        return;
    }
    let first_row = window_row(select(min(sprite.top, look.ceiling_height), sprite.top, is_under_sky(look)), depth);
    let end_row = window_row(max(sprite.bottom, look.floor_height), depth);
    if first_row >= end_row {
        return;
    }
    var picture = sprite.picture + (sprite.frame + mul_shift(view.time, sprite.rate, 16u)) % sprite.frames;
    if sprite.directions > 1u {
        let turn = heading(view.eye - sprite.position) - sprite.facing + (1u << 12u);
        picture += ((turn >> 13u) & 7u) * sprite.frames;
    }
    let v_step = half_pixel(depth, sprite.per_height);
    let span = Span(
        0u,
        depth,
        picture * MIP_ENTRIES + mip_entry(bit_length(v_step)),
        mul_shift(across, sprite.per_width, 16u),
        bitcast<u32>(sprite.top - view.eye_height) * sprite.per_height,
        v_step,
        SPRITE_BIT | index,
        style_at(depth, sprite.opacity, sprite.emissive) | (WEST << FACE_SHIFT),
    );
    add_layer(span, first_row, end_row);
}

fn is_under_sky(shown: Look) -> bool {
    return (shown.floor_ceiling >> 16u) == NO_PICTURE;
}

fn face_picture(shown: Look, face: u32) -> u32 {
    return (select(shown.south_west, shown.north_east, face < SOUTH) >> ((face & 1u) * 16u)) & 0xffffu;
}

fn is_nearer(a: u32, b: u32) -> bool {
    let first = load_Span(span_address(work[column_word(1u + a)]));
    let second = load_Span(span_address(work[column_word(1u + b)]));
    return first.depth < second.depth || (first.depth == second.depth && first.id < second.id);
}

fn swap_layers(a: u32, b: u32) {
    let kept = work[column_word(1u + a)];
    work[column_word(1u + a)] = work[column_word(1u + b)];
    work[column_word(1u + b)] = kept;
}

// Nearest first, by a heap sort: its worst case fits in what the walk leaves of the drivers' limit.
fn sort_layers() {
    var unbuilt = layers / 2u;
    var end = layers;
    var root = layers;
    while end > 1u {
        var child = 2u * root + 1u;
        if child < end {
            if child + 1u < end && is_nearer(child, child + 1u) {
                child += 1u;
            }
            if is_nearer(root, child) {
                swap_layers(root, child);
                root = child;
            } else {
                root = end;
            }
        } else if unbuilt > 0u {
            unbuilt -= 1u;
            root = unbuilt;
        } else {
            end -= 1u;
            swap_layers(0u, end);
            root = 0u;
        }
    }
}
