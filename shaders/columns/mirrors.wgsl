// Mirrors and water. Twin of the core's render/mirrors.rs.

// Where the stretch of floor began that is still to be drawn.
var<private> shore_cell: vec2<i32>;
var<private> shore_face: u32;
var<private> shore: Window;
// The window's room in the cell before.
var<private> front_room: u32;

fn mark_shore() {
    shore_cell = walk.cell;
    shore_face = walk.face;
    shore = window;
}

fn add_opaque(span: Span, rows: vec2<i32>, share: u32) {
    if !(TALL && share != 0u) {
        add_surface(span, rows.x, rows.y);
    } else if rows.x < rows.y {
        var own = span;
        own.style = (span.style & ~(511u << OPACITY_SHIFT)) | ((256u - share) << OPACITY_SHIFT) | MIRROR;
        add_layer(own, rows.x, rows.y);
    }
}

fn reflect_as(part: Fork) -> bool {
    if (lens >> REFLECTIONS_SHIFT) >= REFLECTIONS {
        return false;
    }
    if waiting == COLUMN_FORKS || layers >= LAYERS_BEFORE_A_MIRROR || is_crowded() {
        overflow();
        return false;
    }
    put_fork(part);
    return true;
}

fn reflect_in_floor(rows: vec2<i32>) -> bool {
    let turned_over = Window(view.horizon - rows.y, view.horizon - rows.x, shore.room, shore.floor, shore.since, shore.last_event);
    let own_lens = (lens ^ UPSIDE_DOWN) + (1u << REFLECTIONS_SHIFT);
    return reflect_as(Fork(shore_cell, shore_face, turned_over, view.eye, 2 * ground.height - view.eye_height, own_lens));
}

fn reflect_in_face(number: u32, rows: vec2<i32>) -> bool {
    let outward = normal(crossing.face);
    let on_face = select(solid(number).low, solid(number).high, outward > vec2(0));
    let anchor = walk.cell * ONE + select(on_face, vec2(ONE / 2), (crossing.face & TURNED) != 0u);
    let offset = view.eye - anchor;
    if crossing.face == INSIDE || u32(max(abs(offset.x), abs(offset.y))) > FARTHEST_MIRROR {
        return false;
    }
    let turn = turn_of(outward);
    var cell = walk.cell;
    var own = Window(rows.x, rows.y, window.room, window.floor, crossing.distance, LAST_EVENT);
    // A slab's face is on the border, so its reflection starts in the cell before.
    if number < stack.slabs {
        cell += outward;
        own = Window(rows.x, rows.y, front_room, front_room - 1u, 0u, 0u);
    }
    return reflect_as(Fork(cell, UNKNOWN_FACE, own, anchor + turned(offset, turn), view.eye_height, turned_lens(lens, turn)));
}
