// Finds what the ray meets next within a cell. Twin of the core's render/seek.rs.

// The top of the floor that the window had, and the next event so far.
var<private> level: i32;
var<private> event: Crossing;
var<private> event_number: u32;
// Whether the room has slopes, whose crossings are still to be found.
const AMONG_SLOPES = 2u;

fn start_seeking() {
    stage = SEEKING;
    level = solid(window.floor).top;
    note(AMONG_SLOPES, TALL && (solid(window.room).traits & OVER_SLOPES) != 0u);
    if TALL && holds(AMONG_SLOPES) {
        stretch = vec2(max(entry(), window.since), exit_distance());
        near_place = place_at(stretch.x);
        level = top_at(solid(window.floor), near_place);
    }
    start_parts();
    open_front();
}

fn start_parts() {
    window.floor = window.room - 1u;
    take_floor(window.floor);
    take_ceiling(window.room);
    cursor = solid(window.room).room & 0xffffu;
    cursor_end = solid(window.room).room >> 16u;
    detours += max(cursor_end - cursor, 1u) - 1u;
    event = MISS;
    event_number = 0u;
    if TALL && holds(AMONG_SLOPES) {
        far_place = place_at(stretch.y);
        floors = vec4(ground.height);
        ceilings = -reachable(vec2(overhead.height)).xxxx;
    }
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
        let passage = pass_footprint(part.low, part.high, part.traits);
        if (part.traits & PANE) == 0u {
            seek_part(part, passage);
            cursor += 1u;
        } else if !(TALL && holds(AMONG_SLOPES)) {
            seek_pane(part, passage.entry);
            cursor += 1u;
        }
    }
    if TALL && holds(AMONG_SLOPES) && (cursor == cursor_end || (solid(cursor).traits & PANE) != 0u) {
        shorten_stretch();
    }
    if cursor == cursor_end && sighting.kind == NOTHING {
        open_sprites();
        stage = PASSING;
    }
}

// Goes through the parts again, until no planes cross within the stretch.
fn shorten_stretch() {
    let turn = next_turn();
    if turn < stretch.y {
        stretch.y = turn;
        start_parts();
    } else {
        note(AMONG_SLOPES, false);
        if stretch.y < min(exit_distance(), event.distance) {
            event = Crossing(stretch.y, 0u);
            event_number = LAST_EVENT;
        }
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
        }
        var is_under = part.top <= level;
        var is_nearest = select((part.bottom < overhead.height), (part.top > ground.height), is_under);
        if TALL && holds(AMONG_SLOPES) {
            let offered = offer(part, level);
            is_under = offered.x;
            is_nearest = offered.y;
        }
        if is_nearest && is_under {
            take_floor(cursor);
            window.floor = cursor;
        } else if is_nearest {
            take_ceiling(cursor);
        }
    }
    if is_before(found.distance, number, event.distance, event_number) {
        event = found;
        event_number = number;
    }
}

fn seek_pane(pane: Solid, met: Crossing) {
    if met.distance >= window.since && met.distance < event.distance && met.distance <= view.range {
        let place = met.distance ^ ((pane.traits >> FLOOR_SHIFT) << FLOOR_SHIFT);
        if place != last_pane {
            crossing = met;
            sight_face(cursor, A_PANE, heights_at(pane, pane, met.distance).yx);
        }
        last_pane = place;
    }
}
