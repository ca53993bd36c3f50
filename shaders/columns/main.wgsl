// The column pass: one invocation walks one column's ray and lists its spans.
// Twin of the core's render/columns.rs.
//
// Some drivers end an invocation's loops after 65,535 turns in all, and count an inner loop once for
// each of several invocations. So the walk is one flat loop, and so is the sort.
//
// Compilers copy a function into every place that calls it, and the time that DirectX's FXC takes grows
// with the square of the result. So each turn of the walk finds at most one `Sighting`, and all share `draw`.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read> scene: array<u32>;

// What the next turn does, once any sprites have been met: examine a part or a pane; go on to the next event or cell;
// examine a solid that is met there; draw a storey of its face; or take up a part of the ray that waits.
const SEEKING = 0u;
const PASSING = 1u;
const CROSSING = 2u;
const FACING = 3u;
const FILLED = 4u;
const DONE = 5u;

const NOTHING = 0u;
const A_PANE = 1u;
const A_SPRITE = 2u;
const A_FACE = 3u;

struct Sighting {
    kind: u32,
    depth: u32,
    // Its top and bottom, and the rows that it must keep to.
    heights: vec2<i32>,
    rows: vec2<i32>,
    // Textures a cell, upward.
    scale: u32,
}

var<private> stage: u32;
var<private> sighting: Sighting;
var<private> margin: i32;
var<private> ray_slope: u32;
var<private> last_pane: u32;
var<private> current: u32;
// The solids that are still to be examined.
var<private> cursor: u32;
var<private> cursor_end: u32;
// While seeking: the top of the floor that the window had, and the next event so far.
var<private> level: i32;
var<private> event: Crossing;
var<private> event_number: u32;
// Where the solids that are being crossed are met, and how many parts of the ray were waiting before.
var<private> crossing: Crossing;
var<private> waited: u32;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    if !open_view(group, index) || (job.is_redo != 0u && work[crowded_flag(group)] == 0u) {
        return;
    }
    start();
    while stage != DONE {
        if stage == SEEKING && is_idle() {
            seek();
        }
        if link != 0u && sighting.kind == NOTHING {
            meet_next_sprite();
        }
        if stage == PASSING && is_idle() {
            pass_on();
        }
        if stage == CROSSING && is_idle() {
            examine();
        }
        if sighting.kind != NOTHING {
            draw();
        }
        if stage == FACING && add_storey() {
            pass_face();
        }
        if stage == CROSSING && is_idle() && is_crossed() {
            finish_crossing();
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

fn is_idle() -> bool {
    return link == 0u && sighting.kind == NOTHING;
}

fn start() {
    margin = select(1, i32(SPRITE_MARGIN), tables.lists_across != 0u);
    start_walk(view.eye, column_ray(), view.bits, margin, view.range);
    if outside() - margin > 1 {
        ray_slope = slope();
    }
    ray_sky = sky_span();
    rightward = product(i32(view.spread), sideways(), view.column_bits);
    open_cell();
    // An eye that is in a floor or a ceiling sees the room that this belongs to.
    var room = 1u;
    while RICH && room < stack.slabs && solid(room).top <= view.eye_height {
        room += 1u;
    }
    window = Window(0, i32(view.height), room, room - 1u, 0u, 0u);
    if (solid(0u).traits & WALL) != 0u && solid(0u).top > view.eye_height {
        crossing = Crossing(0u, walk.face);
        sight_face(0u, A_FACE, vec2(TOPLESS, BOTTOMLESS));
        stage = CROSSING;
    } else {
        start_seeking();
    }
}

fn open_cell() {
    last_pane = FAR;
    current = cell_index(walk.cell);
    stack = load_Stack(tables.stacks, current);
}

// Ends the window with sky, and takes up the part of the ray that waited last.
fn resume() {
    sky(window.bottom);
    stage = DONE;
    if RICH && waiting != 0u {
        take_fork();
        open_cell();
        start_seeking();
    }
}

fn start_seeking() {
    stage = SEEKING;
    level = solid(window.floor).top;
    window.floor = window.room - 1u;
    take_floor(window.floor);
    take_ceiling(window.room);
    cursor = stack.slabs;
    cursor_end = stack.panes;
    detours += max(cursor_end - cursor, 1u) - 1u;
    event = MISS;
    event_number = 0u;
    open_front();
}

fn is_before(depth: u32, number: u32, other_depth: u32, other_number: u32) -> bool {
    return depth < other_depth || (depth == other_depth && number < other_number);
}

fn has_passed(depth: u32, number: u32) -> bool {
    return !is_before(window.since, window.last_event, depth, number);
}

fn seek() {
    if cursor < cursor_end {
        let part = solid(cursor);
        if part.top > solid(window.room - 1u).top && part.bottom < solid(window.room).bottom {
            let passage = pass_footprint(part.low, part.high, part.traits);
            if cursor < stack.parts {
                seek_part(part, passage);
            } else {
                seek_pane(part, passage.entry);
            }
        }
        cursor += 1u;
    }
    if cursor == cursor_end && sighting.kind == NOTHING {
        open_sprites();
        stage = PASSING;
    }
}

fn seek_part(part: Solid, passage: Passage) {
    var found = passage.entry;
    var number = cursor;
    if has_passed(found.distance, number) {
        found = Crossing(passage.exit, 0u);
        number += LEAVING;
        if has_passed(found.distance, number) {
            return;
        } else if part.top <= level && part.top > ground.height {
            take_floor(cursor);
            window.floor = cursor;
        } else if part.top > level && part.bottom < overhead.height {
            take_ceiling(cursor);
        }
    }
    if is_before(found.distance, number, event.distance, event_number) {
        event = found;
        event_number = number;
    }
}

fn seek_pane(pane: Solid, entry: Crossing) {
    if entry.distance >= window.since && entry.distance < event.distance && entry.distance <= view.range {
        if entry.distance != last_pane {
            crossing = entry;
            sight_face(cursor, A_PANE, vec2(pane.top, pane.bottom));
        }
        last_pane = entry.distance;
    }
}

// Goes to the next event or cell, and draws the floor and the ceiling that far if anything changes there.
fn pass_on() {
    let is_event = event.distance != FAR;
    window.since = select(0u, event.distance, is_event);
    window.last_event = select(0u, event_number, is_event);
    var index = current;
    if !is_event {
        let room = outside() - margin - 1;
        if room > 0 {
            leap(u32(room), ray_slope);
        }
        advance();
        index = cell_index(walk.cell);
    }
    cursor = 0u;
    cursor_end = 0u;
    waited = waiting;
    crossing = Crossing(FAR, walk.face);
    stage = CROSSING;
    if !is_event && index == current && !is_over() {
        return;
    }
    crossing = Crossing(select(entry(), event.distance, is_event), select(walk.face, event.face, is_event));
    let is_ended = is_over() || must_end(crossing.distance);
    let next = load_Stack(tables.stacks, index);
    let is_level = !is_event && !is_ended && window.room < next.slabs
        && load_Solid(tables.solids, next.first + window.room).bottom == overhead.height
        && side(load_Solid(tables.solids, next.first + window.room - 1u), crossing.face) == ground.height;
    if is_level && is_crowded() {
        overflow();
    } else {
        flats(select(crossing.distance, view.range, is_ended));
    }
    if is_ended {
        stage = FILLED;
        return;
    }
    current = index;
    stack = next;
    if is_level {
        window.floor = window.room - 1u;
    } else if !is_event {
        cursor_end = next.slabs;
    } else if event_number < LEAVING {
        cursor = event_number;
        cursor_end = event_number + 1u;
    }
    detours += select(max(cursor_end, 2u) - 2u, 1u, is_event);
}

fn must_end(depth: u32) -> bool {
    let is_full = surfaces + waiting * ENDING >= FULL || detours > COLUMN_DETOURS;
    if is_full && depth <= view.range {
        overflow();
    }
    return is_full || depth > view.range;
}

fn is_crossed() -> bool {
    return cursor >= cursor_end || solid(cursor).bottom >= overhead.height;
}

// Puts the window over the solid at the cursor, and moves on.
fn rise(is_met: bool) {
    let is_slab = cursor < stack.slabs;
    window.floor = select(window.floor, cursor, is_slab || is_met);
    window.room = select(window.room, cursor + 1u, is_slab);
    cursor = select(cursor_end, cursor + 1u, window.top < window.bottom);
}

// It passes over one solid that cannot show at no cost of a turn, since most cells have one.
fn examine() {
    if !is_crossed() && side(solid(cursor), crossing.face) <= ground.height {
        rise(false);
    }
    if !is_crossed() {
        let height = side(solid(cursor), crossing.face);
        if height > ground.height {
            sight_face(cursor, A_FACE, vec2(height, solid(cursor).bottom));
        } else {
            rise(false);
        }
    }
}

fn draw() {
    let depth = sighting.depth;
    let is_lying = RICH && sighting.kind == A_SPRITE && (sprite_span.style & 3u) == FLAT;
    var rows = vec2(view_row(sighting.heights.x, select(depth, lying_top, is_lying)), view_row(sighting.heights.y, depth));
    rows = select(rows, sighting.rows, sighting.heights == vec2(TOPLESS, BOTTOMLESS));
    rows = min(max(rows, vec2(sighting.rows.x)), vec2(sighting.rows.y));
    var span = sprite_span;
    if rows.x < rows.y && !is_lying {
        var slant = sprite_slant;
        if sighting.kind != A_SPRITE {
            span = upright();
            slant = slant_of(squareness(crossing.face));
        }
        span.v_step = half_pixel(depth, sighting.scale);
        span.mip += mip_entry(bit_length(span.v_step) + slant);
        span.style |= (clearness_at(depth) << CLEARNESS_SHIFT) | ambient_style();
    }
    if sighting.kind == A_FACE {
        open_face(span, rows);
        stage = FACING;
    } else if rows.x < rows.y {
        add_layer(span, rows.x, rows.y);
        if sighting.kind == A_PANE {
            face_rows = rows;
            open_sprites_on_face();
        }
    }
    sighting.kind = NOTHING;
}

// Takes a face's rows out of the window.
fn pass_face() {
    stage = CROSSING;
    if face_rows.x < face_rows.y {
        open_sprites_on_face();
    }
    if face_rows.y < window.bottom && !(RICH && fork(face_rows)) {
        window.top = face_rows.y;
        cursor = cursor_end;
    } else {
        window.bottom = face_rows.x;
        rise(true);
    }
}

// Makes the rows below a face wait, if there are rows above it too. With no room for that, those above get sky.
fn fork(rows: vec2<i32>) -> bool {
    if window.top >= rows.x {
        return false;
    }
    if is_crowded() || waiting == COLUMN_FORKS {
        overflow();
        sky(rows.x);
        return false;
    }
    var lower = window;
    lower.top = rows.y;
    put_fork(waiting, lower);
    waiting += 1u;
    return true;
}

// A window that looks over all that the world has ends here.
fn finish_crossing() {
    var is_open = window.top < window.bottom;
    // The part that looks toward the horizon goes farther, so that one waits.
    if RICH && waiting > waited && is_open && view.eye_height > solid(window.floor).top {
        let lower = fork_window(waiting - 1u);
        put_fork(waiting - 1u, window);
        window = lower;
    }
    let may_clear_all = RICH && is_open && crossing.distance != FAR && view.eye_height < view.highest;
    if may_clear_all && solid(window.room).bottom == TOPLESS && downward(u32(window.bottom) - 1u) <= 0 {
        is_open = view_row(view.highest, crossing.distance) < window.bottom;
    }
    stage = FILLED;
    if is_open {
        start_seeking();
    }
}
