// The column pass: one invocation walks one column's ray and lists its spans.
// Twin of the core's render/columns.rs.
//
// Some drivers end an invocation's loops after 65,535 turns in all, and count an inner loop once for
// each of several invocations. So the walk is one flat loop, and so is the sort.
//
// Compilers copy a function into every place that calls it, and the time that DirectX's FXC takes grows
// with the square of the result. So each turn of the walk only finds an `Event`, and all share `draw`.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read> scene: array<u32>;

var<private> top: i32;
var<private> bottom: i32;
var<private> surfaces: u32;
var<private> layers: u32;
var<private> sprite_tests: u32;
var<private> last_pane: u32;
var<private> margin: i32;
// What is the same all along the ray: its slope, its sky, and how far right it goes for each cell of depth.
var<private> ray_slope: u32;
var<private> ray_sky: Span;
var<private> rightward: i32;
// The current cell: its material, its look, the box that ends the ray in it, a pane in it that is still to
// be drawn, the next link of its sprites, and the depths between which they count.
var<private> current: u32;
var<private> look: Look;
var<private> blocker: Crossing;
var<private> pane: Crossing;
var<private> link: u32;
var<private> depths: vec2<u32>;

const NOTHING = 0u;
const PANE = 1u;
const SPRITE = 2u;
// The border with another kind of cell; a wall or box that fills the window; the end of the ray.
const BORDER = 3u;
const CLOSED = 4u;
const ENDED = 5u;

struct Event {
    kind: u32,
    crossing: Crossing,
    // The top and bottom of a layer, or the ceiling and floor of the cell that is left.
    heights: vec2<i32>,
    // Textures a cell, upward.
    scale: u32,
}

var<private> event: Event;
// The cell beyond a border, or the sprite that was met, with all of its span that needs no depth.
var<private> next: Look;
var<private> sprite_span: Span;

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
    if outside() - margin > 1 {
        ray_slope = slope();
    }
    ray_sky = sky_span();
    rightward = product(i32(view.spread), sideways(), view.column_bits);
    var going = true;
    var arriving = true;
    while going {
        if arriving {
            arrive();
        }
        event.kind = NOTHING;
        arriving = pane.distance == FAR && link == 0u;
        if pane.distance != FAR {
            event = Event(PANE, pane, vec2(look.ceiling_height, look.floor_height), view.repeat);
            next = look;
            pane = MISS;
        } else if link != 0u {
            meet_next_sprite();
        } else {
            leave();
        }
        if event.kind != NOTHING {
            draw();
            going = top < bottom && surfaces + layers <= job.slots;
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
    pane = MISS;
    blocker = MISS;
    if look.form == FORM_WALL {
        // Only the eye's own cell is ever arrived at with a wall in it.
        blocker = Crossing(0u, walk.face);
    } else if look.form >= FORM_SLAB {
        meet_box();
    }
    if tables.lists_across != 0u && look.form != FORM_WALL {
        let wrapped = bitcast<vec2<u32>>(walk.cell) & vec2(tables.lists_across - 1u);
        link = scene[tables.heads + wrapped.y * tables.lists_across + wrapped.x];
        if link != 0u {
            depths = vec2(max(entry(), NEAREST_SPRITE), min(min(exit_distance(), blocker.distance), view.range));
        }
    }
}

fn leave() {
    event = Event(CLOSED, blocker, vec2(look.ceiling_height, look.floor_height), view.repeat);
    next = look;
    if blocker.distance != FAR {
        return;
    }
    let room = outside() - margin - 1;
    if room > 0 {
        leap(u32(room), ray_slope);
    }
    advance();
    let index = cell_index(walk.cell);
    if !is_over() && index == current {
        event.kind = NOTHING;
        return;
    }
    current = index;
    next = load_Look(tables.looks, index);
    event.crossing = Crossing(entry(), walk.face);
    event.kind = select(BORDER, CLOSED, next.form == FORM_WALL);
    let same_shape = look.floor_height == next.floor_height && look.ceiling_height == next.ceiling_height && is_under_sky(look) == is_under_sky(next);
    if is_over() || event.crossing.distance > view.range {
        event.kind = ENDED;
    } else if surfaces >= FULL {
        overflow();
        event.kind = ENDED;
    } else if surfaces >= CROWDED && same_shape && event.kind == BORDER {
        overflow();
        event.kind = NOTHING;
        look = next;
    }
    if event.kind == ENDED {
        event.crossing.distance = view.range;
    }
}

fn overflow() {
    work[0] = 1u;
}

fn draw() {
    let depth = event.crossing.distance;
    let rows = vec2(window_row(event.heights.x, depth), window_row(event.heights.y, depth));
    let v_step = half_pixel(depth, event.scale);
    var span = sprite_span;
    var slant = 0u;
    if event.kind != SPRITE {
        span = upright();
        slant = wall_slant();
    }
    span.depth = depth;
    span.mip += mip_entry(bit_length(v_step) + slant);
    span.v_step = v_step;
    span.style |= clearness_at(depth) << CLEARNESS_SHIFT;
    if event.kind >= BORDER {
        cross_border(rows, span);
        look = next;
    } else if rows.x < rows.y {
        add_layer(span, rows.x, rows.y);
    }
}

// Draws the cell that is left, whose ceiling and floor end at `rows`, then the next one's step and lintel.
// A wall is a step that reaches the top of the window.
fn cross_border(rows: vec2<i32>, face: Span) {
    let depth = event.crossing.distance;
    let under_sky = is_under_sky(look);
    if look.form != FORM_WALL {
        flats(rows);
    }
    var step_top = bottom;
    var lintel_end = top;
    if event.kind == BORDER && next.floor_height > look.floor_height {
        step_top = window_row(next.floor_height, depth);
    }
    let has_lintel = event.kind == BORDER && !is_under_sky(next) && (under_sky || next.ceiling_height < look.ceiling_height);
    // The sky waits for something to stand against it, so that tall things show behind low ones.
    let has_sky = look.form != FORM_WALL && under_sky && (event.kind == CLOSED || has_lintel);
    if has_sky || has_lintel {
        lintel_end = window_row(next.ceiling_height, depth);
    }
    if has_sky || event.kind == ENDED {
        // The higher of two ceilings is on the earlier row.
        let edge = select(min(clamp(rows.x, top, bottom), lintel_end), bottom, event.kind == ENDED);
        add_surface(ray_sky, top, edge);
        top = edge;
    }
    step_top = select(max(step_top, top), top, event.kind == CLOSED);
    lintel_end = select(top, clamp(lintel_end, top, step_top), has_lintel);
    add_surface(inward(face, step_top), step_top, bottom);
    add_surface(inward(face, top), top, lintel_end);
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

fn flats(rows: vec2<i32>) {
    if look.floor_height < view.eye_height {
        add_surface(flat_span(look.floor_height, look.floor_ceiling & 0xffffu, look.glow & GLOWING_FLOOR), rows.y, bottom);
        bottom = rows.y;
    }
    if look.ceiling_height > view.eye_height && !is_under_sky(look) {
        let edge = min(rows.x, bottom);
        add_surface(flat_span(look.ceiling_height, look.floor_ceiling >> 16u, 0u), top, edge);
        top = edge;
    }
}

fn sky_span() -> Span {
    var span = Span(0u, FAR, 0u, 0u, 0u, 0u, 0u, SKY | EMISSIVE);
    if view.sky != NO_PICTURE {
        span.mip = view.sky * MIP_ENTRIES + mip_entry(bit_length(half_pixel(u32(ONE), 1u << 13u)));
        span.u = heading(walk.direction);
        span.style |= 256u << CLEARNESS_SHIFT;
    }
    return span;
}

// The face of `next` that the event meets, less what `draw` adds.
fn upright() -> Span {
    let face = event.crossing.face;
    let along_x = (face & 1u) == 1u;
    // A wall beside a door or thin wall shows its jamb. So do that door's own step and lintel.
    let is_jamb = next.form == FORM_WALL && (look.jamb & 0xffffu) != NO_PICTURE && (look.jamb >> 16u) == (face & 1u);
    let is_frame = event.kind == BORDER && (next.jamb & 0xffffu) != NO_PICTURE;
    let picture = select(select(face_picture(next, face), look.jamb, is_jamb), next.jamb, is_frame) & 0xffffu;
    let corner = select(walk.cell.x, walk.cell.y, along_x) * ONE;
    let way = mul_signed(select(walk.direction.x, walk.direction.y, along_x), event.crossing.distance, view.bits);
    let point = clamp(select(view.eye.x, view.eye.y, along_x) + way, corner, corner + (ONE - 1));
    let slide = select(select(next.slide.x, next.slide.y, along_x), 0, is_frame);
    let u = (bitcast<u32>(point - slide) * view.repeat) >> 16u;
    let glow = select(0u, EMISSIVE, (next.glow & GLOWING_WALLS) != 0u && !is_frame);
    return Span(
        0u,
        0u,
        picture * MIP_ENTRIES,
        select(u, u ^ 0xffffu, face == NORTH || face == EAST),
        bitcast<u32>(-view.eye_height) * view.repeat,
        0u,
        next.id,
        (256u << OPACITY_SHIFT) | glow | (face << FACE_SHIFT) | next.style,
    );
}

fn wall_slant() -> u32 {
    let squarely = bit_length(select(walk.size.y, walk.size.x, (event.crossing.face & 1u) == 1u));
    return max(view.bits, squarely) - squarely;
}

fn inward(span: Span, first_row: i32) -> Span {
    var rounded = span;
    rounded.v_step += u32(downward(u32(first_row)) > 0);
    return rounded;
}

fn meet_box() {
    let crossing = enter_box(load_Matter(tables.matters, current));
    if crossing.distance == FAR || crossing.distance > view.range {
        return;
    }
    if look.form != FORM_PANE {
        blocker = crossing;
    } else if crossing.distance != last_pane {
        pane = crossing;
        last_pane = crossing.distance;
    }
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
    let across = bitcast<u32>(mul_signed(rightward, depth, view.bits) - place.y) + sprite.width / 2u;
    if depth < depths.x || depth >= depths.y || across >= sprite.width {
        return;
    }
    var picture = sprite.picture + (sprite.frame + mul_shift(view.time, sprite.rate, 16u)) % sprite.frames;
    if sprite.directions > 1u {
        let turn = heading(view.eye - sprite.position) - sprite.facing + (1u << 12u);
        picture += ((turn >> 13u) & 7u) * sprite.frames;
    }
    let highest = select(min(sprite.top, look.ceiling_height), sprite.top, is_under_sky(look));
    event = Event(SPRITE, Crossing(depth, WEST), vec2(highest, max(sprite.bottom, look.floor_height)), sprite.per_height);
    sprite_span = Span(
        0u,
        0u,
        picture * MIP_ENTRIES,
        mul_shift(across, sprite.per_width, 16u),
        bitcast<u32>(sprite.top - view.eye_height) * sprite.per_height,
        0u,
        SPRITE_BIT | index,
        (sprite.opacity << OPACITY_SHIFT) | select(0u, EMISSIVE, sprite.emissive != 0u) | (WEST << FACE_SHIFT),
    );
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
