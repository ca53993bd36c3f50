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
    // A sprite's textures a cell, upward.
    scale: u32,
}

var<private> stage: u32;
// They share a word, since a bool that outlives a branch takes scalar registers, and AMD chips run out of those.
var<private> flags: u32;
var<private> sighting: Sighting;
var<private> margin: i32;
var<private> last_pane: u32;
var<private> current: u32;
// The solids that are still to be examined.
var<private> cursor: u32;
var<private> cursor_end: u32;
// Where the solids that are being crossed are met, and whether the floor and the ceiling go on there as they were.
var<private> crossing: Crossing;
const GOES_ON = 8u;
// The cell in which this part of the ray began, and the most cells that a part has walked.
var<private> first_cell: u32;
var<private> longest: u32;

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
        if stage == PASSING && is_idle() {
            pass_on();
        }
        if stage == CROSSING && is_idle() {
            examine();
        }
        // Compilers then know that these need no registers in the rest of the turn.
        sprite_span = Span();
        sprite_slant = 0u;
        lying_top = 0u;
        if link != 0u && sighting.kind == NOTHING {
            meet_next_sprite();
        }
        if sighting.kind != NOTHING {
            draw();
        }
        if stage == FACING && add_storey() {
            pass_face();
        }
        if stage == CROSSING && is_idle() {
            finish_crossing();
        }
        if stage == FILLED {
            resume();
        }
        note(CRAMPED, holds(CRAMPED) || surfaces + layers > job.slots);
        stage = select(stage, DONE, holds(CRAMPED));
    }
    if holds(CRAMPED) {
        work[crowded_flag(group)] = 1u;
        return;
    }
    sort_layers();
    work[column_word(0u)] = surfaces | (layers << 16u);
}

fn holds(flag: u32) -> bool {
    return (flags & flag) != 0u;
}

fn note(flag: u32, is_so: bool) {
    flags = (flags & ~flag) | select(0u, flag, is_so);
}

fn is_idle() -> bool {
    return link == 0u && sighting.kind == NOTHING;
}

fn set_off() {
    start_walk(view.eye, column_ray(), view.bits, margin, view.range);
    rightward = product(view.spread, sideways(), view.column_bits);
}

fn start() {
    margin = select(1, i32(SPRITE_MARGIN), tables.lists_across != 0u);
    set_off();
    open_cell();
    // An eye that is in a floor or a ceiling sees the room that this belongs to.
    let room = select(1u, room_at(stack, view.eye_height), RICH);
    window = Window(0, i32(view.height), room, room - 1u, 0u, 0u);
    let holder = select(0u, room, TALL && solid(0u).top <= view.eye_height);
    let wall = solid(holder);
    mark_shore();
    if (wall.traits & WALL) != 0u && wall.bottom <= view.eye_height && view.eye_height < wall.top {
        crossing = Crossing(0u, walk.face);
        sight_face(holder, A_FACE, vec2(TOPLESS, BOTTOMLESS));
        stage = CROSSING;
    } else {
        start_seeking();
    }
}

// The index of the first slab after the lowest that reaches above a height.
fn room_at(of_stack: Stack, height: i32) -> u32 {
    var low = 1u;
    var high = of_stack.slabs;
    while low < high {
        let middle = (low + high) >> 1u;
        let is_under = load_Solid(tables.solids, of_stack.first + middle).top <= height;
        low = select(low, middle + 1u, is_under);
        high = select(middle, high, is_under);
    }
    return low;
}

fn open_cell() {
    last_pane = FAR;
    first_cell = pack_pair(walk.cell);
    current = cell_index(walk.cell);
    stack = load_Stack(tables.stacks, current);
}

// Ends the window with sky, and takes up the part of the ray that waited last.
fn resume() {
    sky(window.bottom);
    stage = DONE;
    if RICH && waiting != 0u {
        let walked = u32(dot(abs(walk.cell - unpack_pair(first_cell)), vec2(1)));
        detours += min(walked, longest);
        longest = max(longest, walked);
        take_fork();
        open_cell();
        mark_shore();
        if detours > COLUMN_DETOURS {
            overflow();
            stage = FILLED;
        } else {
            start_seeking();
        }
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
            leap(u32(room), slope());
        }
        advance();
        index = cell_index(walk.cell);
    }
    cursor = 0u;
    cursor_end = 0u;
    note(GOES_ON, true);
    crossing = Crossing(FAR, walk.face);
    stage = CROSSING;
    if !is_event && index == current && !is_over() {
        return;
    }
    crossing = Crossing(select(entry(), event.distance, is_event), select(walk.face, event.face, is_event));
    let is_ended = is_over() || must_end(crossing.distance);
    let next = load_Stack(tables.stacks, index);
    let is_pile = TALL && !is_event && (stack.upper_floors | next.upper_floors) != 0u;
    var room = window.room;
    if is_pile {
        room = room_at(next, ground.height);
    }
    let under = load_Solid(tables.solids, next.first + room - 1u);
    let over = load_Solid(tables.solids, next.first + room);
    let is_level = !is_event && !is_ended && room < next.slabs
        && over.bottom == overhead.height && side(under, crossing.face) == ground.height;
    // What differs on other floors costs this one no span.
    let continues = TALL && is_level && view.build >= TALL_BUILD && under.top == ground.height
        && looks_like(under, solid_of(ground)) && looks_like(over, solid_of(overhead));
    note(GOES_ON, continues);
    if is_level && !continues && is_crowded() {
        overflow();
    } else if !continues {
        flats(select(crossing.distance, view.range, is_ended));
    }
    if is_ended {
        stage = FILLED;
        return;
    }
    current = index;
    stack = next;
    front_room = window.room;
    if !is_level && !is_event {
        cursor = select(0u, room - 1u, is_pile);
        cursor_end = next.slabs;
    } else if is_event && event_number < LEAVING {
        cursor = event_number;
        cursor_end = event_number + 1u;
    }
    detours += select(min(max(cursor_end - cursor, 2u) - 2u, DETOURS_A_PILE), 1u, is_event);
    if is_level || is_pile {
        window.room = select(max(cursor, 1u), room, is_level);
        window.floor = window.room - 1u;
    }
}

fn flats(depth: u32) {
    add_flat(true, depth);
    add_flat(false, depth);
}

fn looks_like(own: Solid, other: Solid) -> bool {
    return own.flat_row == other.flat_row && own.id == other.id && ((own.traits ^ other.traits) & FLAT_LOOKS) == 0u;
}

fn must_end(depth: u32) -> bool {
    let is_full = load() >= FULL || detours > COLUMN_DETOURS;
    if is_full && depth <= view.range {
        overflow();
    }
    return is_full || depth > view.range;
}

// Puts the window over the solid at the cursor, and moves on.
fn rise(is_met: bool) {
    let is_slab = cursor < stack.slabs;
    window.floor = select(window.floor, cursor, is_slab || is_met);
    window.room = select(window.room, cursor + 1u, is_slab);
    cursor = select(cursor_end, cursor + 1u, window.top < window.bottom);
}

// The top and the bottom of the face of the solid at the cursor.
fn extent() -> vec2<i32> {
    let met = solid(cursor);
    let heights = heights_at(met, met, crossing.distance);
    let top = select(side(met, crossing.face), heights.y - i32(SEAM), TALL && (met.traits & SLOPED_TOP) != 0u);
    let bottom = select(met.bottom, heights.x + i32(SEAM), TALL && (met.traits & SLOPED_BOTTOM) != 0u);
    return vec2(top, select(bottom, min(bottom, top), TALL));
}

// Ends the crossing at a slab that is too high to show. That costs no turn, since most cells have one.
fn stop_under_slab() {
    if cursor < min(cursor_end, stack.slabs) && solid(cursor).bottom >= overhead.height {
        cursor = cursor_end;
    }
}

// So does passing over one that is too low.
fn examine() {
    stop_under_slab();
    if cursor < min(cursor_end, stack.slabs) && side(solid(cursor), crossing.face) <= ground.height {
        rise(false);
    }
    if cursor < cursor_end {
        let heights = extent();
        let gap = gap_at(crossing.distance);
        if heights.y >= gap.x {
            cursor = cursor_end;
        } else if heights.x > gap.y {
            let is_last = TALL && stack.upper_floors != 0u && load() >= FULL;
            if is_last {
                overflow();
            }
            sight_face(cursor, A_FACE, select(heights, vec2(TOPLESS, BOTTOMLESS), is_last));
        } else {
            rise(false);
        }
    }
}

fn draw() {
    let depth = sighting.depth;
    let is_lying = RICH && sighting.kind == A_SPRITE && (sprite_span.style & FLAT) != 0u;
    var heights = sighting.heights;
    var span = sprite_span;
    if sighting.kind != A_FACE && !is_lying {
        let gap = gap_at(depth);
        heights = vec2(min(heights.x, gap.x), max(heights.y, gap.y));
        span.plane = select(span.plane, air_plane(heights, gap), span.plane == 0u);
    }
    var rows = vec2(view_row(heights.x, select(depth, lying_top, is_lying)), view_row(heights.y, depth));
    rows = select(rows, sighting.rows, heights == vec2(TOPLESS, BOTTOMLESS));
    rows = min(max(rows, vec2(sighting.rows.x)), vec2(sighting.rows.y));
    if rows.x < rows.y && !is_lying {
        var slant = sprite_slant;
        if sighting.kind != A_SPRITE {
            span = upright();
            slant = slant_of(squareness(crossing.face));
        }
        span.v_step = half_pixel(depth, select(face_repeat(), sighting.scale, sighting.kind == A_SPRITE));
        span.mip += mip_entry(bit_length(span.v_step) + slant);
        span.style |= clearness_at(depth) << CLEARNESS_SHIFT;
    }
    if sighting.kind == A_FACE {
        open_face(span, rows);
        stage = FACING;
    } else if rows.x < rows.y {
        span.v_step += select(inward(rows.x), 0u, is_lying);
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
    put_fork(fork_with(lower));
    return true;
}

// A window that looks over all that the world has ends here.
fn finish_crossing() {
    stop_under_slab();
    if cursor < cursor_end {
        return;
    }
    var is_open = window.top < window.bottom;
    if !holds(GOES_ON) {
        mark_shore();
    }
    let may_clear_all = RICH && is_open && crossing.distance != FAR && view.eye_height < view.highest;
    if may_clear_all && solid(window.room).bottom == TOPLESS && downward(bitcast<u32>(window.bottom - 1)) <= 0 {
        is_open = view_row(view.highest, crossing.distance) < window.bottom;
    }
    stage = FILLED;
    if is_open {
        start_seeking();
    }
}
