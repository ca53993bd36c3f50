// The spans of walls, steps, doors and panes. Twin of the core's render/faces.rs.

// The face that is being drawn: its lowest course, the rows of its step, the rows above those, and how many
// of the latter are still to be drawn.
var<private> face_span: Span;
var<private> step_rows: vec2<i32>;
var<private> face_rows: vec2<i32>;
var<private> undrawn: vec2<i32>;
// The courses of the face, how many of them have been passed, and the mip entry and origin of the last of those.
var<private> courses: u32;
var<private> passed: u32;
var<private> course_mip: u32;
var<private> course_origin: u32;

fn lift(shown: Look) -> i32 {
    return select(0, shown.lift, RICH);
}

// What stands in the cell may have slid or risen; a wall, step or lintel has not.
fn is_leaf() -> bool {
    return event.kind != BORDER;
}

// A wall beside a door or thin wall shows its jamb.
fn shows_jamb() -> bool {
    let jamb = ground().jamb;
    return next.form == FORM_WALL && (jamb & 0xffffu) != NO_PICTURE && (jamb >> 16u) == (event.crossing.face & 1u);
}

fn face_picture(north_east: u32, south_west: u32) -> u32 {
    let face = event.crossing.face;
    return (select(south_west, north_east, (face & 7u) < SOUTH) >> ((face & 1u) * 16u)) & 0xffffu;
}

fn v_origin(base: i32) -> u32 {
    return bitcast<u32>(base + select(0, lift(next), is_leaf()) - view.eye_height) * view.repeat;
}

// The face of `next` that the event meets, less what `draw` adds.
fn upright() -> Span {
    let face = event.crossing.face;
    let along_x = (face & 1u) == 1u;
    // A door's own step and lintel show its jamb too.
    let is_frame = !is_leaf() && (next.jamb & 0xffffu) != NO_PICTURE;
    let own = select(face_picture(next.north_east, next.south_west), next.jamb, is_frame);
    let picture = select(own, ground().jamb, shows_jamb()) & 0xffffu;
    let corner = select(walk.cell.x, walk.cell.y, along_x) * ONE;
    let way = mul_signed(select(walk.direction.x, walk.direction.y, along_x), event.crossing.distance, view.bits);
    let along = clamp(select(view.eye.x, view.eye.y, along_x) + way, corner, corner + (ONE - 1));
    let traits = select(0u, next.traits, is_leaf());
    let slide = select(0, select(next.slide.x, next.slide.y, along_x), is_leaf());
    let slid = along + select(-slide, slide, RICH && (traits & SPLITS) != 0u && (along & (ONE / 2)) == 0);
    let u = (bitcast<u32>(slid) * view.repeat) >> 16u;
    let reads_backward = (traits & READS_BACKWARD) != 0u || ((traits & READS_FORWARD) == 0u && (face & 7u) < SOUTH);
    let glow = select(0u, EMISSIVE, (next.traits & GLOWING_WALLS) != 0u && !is_frame);
    let turn = select(0u, SLANTED, RICH && (face & TURNED) != 0u);
    let style = (256u << OPACITY_SHIFT) | glow | ((face & 7u) << FACE_SHIFT) | turn | next.style;
    return Span(0u, 0u, picture * MIP_ENTRIES, select(u, u ^ 0xffffu, reads_backward), v_origin(0), 0u, next.id, style);
}

fn wall_slant() -> u32 {
    return slant_of(squareness(event.crossing.face));
}

// The smaller textures that are called for by a surface which the ray nears at a rate.
fn slant_of(rate: u32) -> u32 {
    return max(view.bits, bit_length(rate)) - bit_length(rate);
}

fn open_face(span: Span) {
    face_span = span;
    courses = select(next.storeys % (1u << COURSES_SHIFT), 0u, shows_jamb());
    passed = 0u;
}

// Returns whether the face is done. One with courses takes a turn of the walk for each.
fn add_faces() -> bool {
    if RICH && courses != 0u {
        let is_step = step_rows.x < step_rows.y;
        let edge = add_course(select(undrawn, step_rows, is_step));
        step_rows.y = select(step_rows.y, edge, is_step);
        undrawn.y = select(edge, undrawn.y, is_step);
        return !is_step && undrawn.x >= undrawn.y;
    }
    add_surface(inward(face_span, step_rows.x), step_rows.x, step_rows.y);
    add_surface(inward(face_span, undrawn.x), undrawn.x, undrawn.y);
    return true;
}

// Draws the lowest course in some rows, and returns its first row.
fn add_course(rows: vec2<i32>) -> i32 {
    var span = face_span;
    if passed != 0u {
        span.mip = course_mip;
        span.v_origin = course_origin;
    }
    var edge = rows.x;
    if passed < courses && rows.x < rows.y {
        let course = load_Course(tables.courses, (next.storeys >> COURSES_SHIFT) + passed);
        edge = clamp(view_row(course.base + select(0, next.lift, is_leaf()), event.crossing.distance), rows.x, rows.y);
        if edge != rows.x && edge < rows.y && is_crowded() {
            overflow();
            edge = rows.x;
        }
        course_mip = face_span.mip % MIP_ENTRIES + face_picture(course.north_east, course.south_west) * MIP_ENTRIES;
        course_origin = v_origin(course.base);
    }
    add_surface(inward(span, edge), edge, rows.y);
    passed = select(passed + 1u, 0u, edge == rows.x);
    return edge;
}
