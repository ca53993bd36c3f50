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

// What the next turn does: look into a cell, go through what is in it, draw faces, or take up a waiting part.
const ARRIVING = 0u;
const MEETING = 1u;
const FACING = 2u;
const FILLED = 3u;
const DONE = 4u;

const NOTHING = 0u;
const PANE = 1u;
const SPRITE = 2u;
// The border with another kind of cell; a box or wedge; the end of the ray.
const BORDER = 3u;
const BOX = 4u;
const ENDED = 5u;

struct Event {
    kind: u32,
    crossing: Crossing,
    // The top and bottom of a layer, or the ceiling and floor of the ground that is left.
    heights: vec2<i32>,
    // Textures a cell, upward.
    scale: u32,
}

var<private> stage: u32;
var<private> event: Event;
var<private> margin: i32;
var<private> ray_slope: u32;
var<private> last_pane: u32;
// The current cell: its material, its look, the ray's way through its box, and a pane that is still to be drawn.
var<private> current: u32;
var<private> look: Look;
var<private> passage: Passage;
var<private> pane: Crossing;
// The cell whose face the event meets.
var<private> next: Look;
// The face's own height, which says which part of the window goes on first.
var<private> face_height: i32;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    if !open_view(group, index) || (job.is_redo != 0u && work[crowded_flag(group)] == 0u) {
        return;
    }
    start();
    while stage != DONE {
        if stage == ARRIVING {
            arrive();
        }
        if stage == MEETING {
            meet();
        }
        if stage == FACING && add_faces() {
            pass_face();
        }
        if stage == FILLED {
            resume();
        }
        stage = select(stage, DONE, surfaces + layers > job.slots);
    }
    if surfaces + layers > job.slots {
        work[crowded_flag(group)] = 1u;
        return;
    }
    sort_layers();
    work[column_word(0u)] = surfaces | (layers << 16u);
}

fn start() {
    margin = select(1, i32(SPRITE_MARGIN), tables.lists_across != 0u);
    start_walk(view.eye, column_ray(), view.bits, margin, view.range);
    bottom = i32(view.height);
    if outside() - margin > 1 {
        ray_slope = slope();
    }
    ray_sky = sky_span();
    rightward = product(i32(view.spread), sideways(), view.column_bits);
    open_cell();
    if RICH && view.highest != LEAST && is_covered(look) && view.eye_height > look.roof_height {
        stance = ON_ROOF;
    }
}

fn open_cell() {
    last_pane = FAR;
    current = cell_index(walk.cell);
    look = load_Look(tables.looks, current);
}

// Ends the window with sky, and takes up the part of the ray that waited last.
fn resume() {
    sky(bottom);
    stage = DONE;
    if RICH && waiting != 0u {
        take_fork();
        open_cell();
        stage = ARRIVING;
        if retraced > COLUMN_RETRACED_CELLS {
            overflow();
            stage = FILLED;
        }
    }
}

// Only the eye's own cell can be.
fn is_within_wall() -> bool {
    return look.form == FORM_WALL && !is_on_top();
}

fn arrive() {
    stage = MEETING;
    pane = MISS;
    passage = NO_PASSAGE;
    if look.form >= FORM_SLAB && !(RICH && stance == ON_ROOF) {
        meet_box();
    }
    if tables.lists_across != 0u && !is_within_wall() {
        open_sprites();
    }
}

fn meet_box() {
    let found = pass_through(load_Matter(tables.matters, current));
    if found.entry.distance == FAR || found.entry.distance > view.range {
        return;
    }
    if look.form != FORM_PANE {
        passage = found;
    } else if found.entry.distance != last_pane {
        pane = found.entry;
        last_pane = pane.distance;
    }
}

fn meet() {
    event.kind = NOTHING;
    if pane.distance != FAR {
        event = Event(PANE, pane, vec2(look.ceiling_height, look.floor_height + lift(look)), view.repeat);
        next = look;
        pane = MISS;
    } else if link != 0u {
        meet_next_sprite();
    } else {
        leave();
    }
    if event.kind != NOTHING {
        draw();
    }
}

fn leave() {
    stage = ARRIVING;
    event = Event(BOX, passage.entry, vec2(ground().ceiling, ground().floor), view.repeat);
    next = look;
    if is_within_wall() {
        event.kind = BORDER;
        event.crossing = Crossing(0u, walk.face);
        return;
    }
    var is_last = false;
    if passage.entry.distance != FAR && !(RICH && stance == PAST_BOX) {
        is_last = !RICH || (!is_under_sky(look) && look.lift == 0);
        event.crossing.distance = select(passage.entry.distance, passage.exit, is_on_top());
    } else {
        step_on();
    }
    if event.kind != NOTHING && !is_last && must_end(event.crossing.distance) {
        event.kind = ENDED;
        event.crossing.distance = view.range;
    }
}

fn step_on() {
    let room = outside() - margin - 1;
    if room > 0 {
        leap(u32(room), ray_slope);
    }
    advance();
    stance = select(stance, IN_CELL, RICH && stance == PAST_BOX);
    let index = cell_index(walk.cell);
    event.kind = NOTHING;
    if is_over() || index != current {
        current = index;
        next = load_Look(tables.looks, index);
        // A room that is higher than its walls has no outside of its own, so they carry on.
        let is_room = !is_under_sky(next) && next.form != FORM_WALL;
        if is_on_top() && look.form == FORM_WALL && is_room && (next.traits & FACADE) != 0u {
            next.north_east = look.north_east;
            next.south_west = look.south_west;
            next.storeys = look.storeys;
        }
        // A façade that rises past its roof is, from that roof, a step up to the open ground.
        if RICH && stance == ON_ROOF && !is_covered(next) && rises(look) && next.ceiling_height > look.roof_height {
            var parapet = look;
            parapet.form = FORM_OPEN;
            parapet.floor_height = next.ceiling_height;
            parapet.floor_ceiling = next.floor_ceiling;
            next = parapet;
        }
        event.kind = select(BORDER, ENDED, is_over());
        event.crossing = Crossing(select(entry(), view.range, is_over()), walk.face);
    }
}

// Whether its face reaches the ceiling height of the open ground before it.
fn rises(shown: Look) -> bool {
    return (shown.traits & FACADE) != 0u && (shown.form != FORM_WALL || view.has_courtyards != 0u);
}

fn must_end(depth: u32) -> bool {
    let is_full = event.kind != ENDED && depth <= view.range && surfaces + waiting * ENDING >= FULL;
    if is_full {
        overflow();
    }
    return is_full || depth > view.range;
}

fn draw() {
    let depth = event.crossing.distance;
    let is_lying = RICH && event.kind == SPRITE && (sprite_span.style & 3u) == FLAT;
    let rows = vec2(window_row(event.heights.x, select(depth, lying_end, is_lying)), window_row(event.heights.y, depth));
    var span = sprite_span;
    var slant = sprite_slant;
    if event.kind != SPRITE {
        span = upright();
        slant = wall_slant();
    }
    if !is_lying {
        span.depth = depth;
        span.v_step = half_pixel(depth, event.scale);
        span.mip += mip_entry(bit_length(span.v_step) + slant);
        span.style |= (clearness_at(depth) << CLEARNESS_SHIFT) | select(0u, AMBIENT, is_on_top());
    }
    if event.kind >= BORDER {
        open_face(span);
        cross(rows);
    } else if rows.x < rows.y {
        add_layer(span, rows.x, rows.y);
    }
}

// Draws the ground that is left, whose ceiling and floor end at `rows`, and finds the rows of the faces ahead.
fn cross(rows: vec2<i32>) {
    let depth = event.crossing.distance;
    let left = ground();
    let is_border = event.kind == BORDER;
    let is_roofed = !RICH || !is_under_sky(next);
    let is_solid = next.form == FORM_WALL || (is_on_top() && is_roofed);
    let same_shape = left.floor == next.floor_height && left.ceiling == next.ceiling_height && is_outdoors() != is_roofed;
    if is_border && is_crowded() && same_shape && !is_solid && !is_on_top() {
        overflow();
    } else if !is_within_wall() {
        flats(rows);
    }
    step_rows = vec2(bottom);
    if is_border && !is_solid && next.floor_height > left.floor {
        bottom = window_row(next.floor_height, depth);
        step_rows.x = bottom;
    }
    face_height = select(next.roof_height, max(next.roof_height, left.ceiling), is_border && rises(next));
    let has_face = is_border || (event.kind == BOX && !is_on_top());
    face_rows = vec2(top);
    if has_face && is_outdoors() && (!is_border || is_covered(next)) && !is_within_wall() {
        face_rows = vec2(window_row(face_height, depth));
    }
    let has_lintel = is_border && !is_solid && is_roofed && (is_outdoors() || next.ceiling_height < left.ceiling);
    if has_lintel || (has_face && !is_border && lift(next) != 0) {
        face_rows.y = window_row(select(next.floor_height + lift(next), next.ceiling_height, is_border), depth);
    } else if has_face && (is_solid || !is_border) {
        face_rows.y = bottom;
    }
    undrawn = face_rows;
    stage = select(FACING, FILLED, event.kind == ENDED);
}

// Takes the face out of the window, and goes on into its cell. A window that looks over all that the world has ends.
fn pass_face() {
    // What was drawn from a roof may have been a parapet, and not the cell itself.
    if RICH && stance == ON_ROOF {
        next = load_Look(tables.looks, current);
    }
    part(face_rows, select(vec2(ON_BOX, PAST_BOX), vec2(ON_ROOF, IN_CELL), event.kind == BORDER), face_height);
    look = next;
    stage = select(FILLED, ARRIVING, top < bottom);
    if top < bottom && is_outdoors() && view.eye_height < view.highest && downward(u32(bottom) - 1u) <= 0 {
        stage = select(ARRIVING, FILLED, view_row(view.highest, event.crossing.distance) >= bottom);
    }
}
