// One column's window of rows that are still to be filled, and its spans. Twin of the core's render/tracer.rs.

const LEAST = -2147483647 - 1;

// What the ray is passing over and under: a cell's floor and ceiling, or a top and the sky.
struct Ground {
    floor: i32,
    ceiling: i32,
    floor_picture: u32,
    glows: bool,
    jamb: u32,
    style: u32,
}

var<private> top: i32;
var<private> bottom: i32;
var<private> stance: u32;
var<private> surfaces: u32;
var<private> layers: u32;
var<private> ray_sky: Span;
// The parts of the ray that wait: a cell; the walk's error; two rows of 13 bits, a stance and a face.
var<private> forks: array<vec3<u32>, COLUMN_FORKS>;
var<private> waiting: u32;
var<private> retraced: u32;

fn is_under_sky(shown: Look) -> bool {
    return (shown.floor_ceiling >> 16u) == NO_PICTURE;
}

fn is_covered(shown: Look) -> bool {
    return shown.form == FORM_WALL || !is_under_sky(shown);
}

fn is_on_top() -> bool {
    return RICH && stance >= ON_BOX;
}

fn is_outdoors() -> bool {
    return RICH && (is_on_top() || is_under_sky(look));
}

fn is_crowded() -> bool {
    return surfaces >= CROWDED;
}

fn ground() -> Ground {
    if is_on_top() {
        return Ground(look.roof_height, look.roof_height, look.roof, (look.traits & GLOWING_TOP) != 0u, NO_PICTURE, look.style | AMBIENT);
    }
    return Ground(look.floor_height, look.ceiling_height, look.floor_ceiling & 0xffffu, (look.traits & GLOWING_FLOOR) != 0u, look.jamb, look.style);
}

fn overflow() {
    work[0] = 1u;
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

fn flat_span(height: i32, picture: u32, glows: bool) -> Span {
    let style = FLAT | ground().style | select(0u, EMISSIVE, glows);
    return Span(0u, u32(abs(view.eye_height - height)), picture * MIP_ENTRIES, 0u, 0u, 0u, look.id, style);
}

fn flats(rows: vec2<i32>) {
    let under = ground();
    if under.floor < view.eye_height {
        add_surface(flat_span(under.floor, under.floor_picture, under.glows), rows.y, bottom);
        bottom = rows.y;
    }
    if under.ceiling > view.eye_height && !is_outdoors() {
        let edge = min(rows.x, bottom);
        add_surface(flat_span(under.ceiling, look.floor_ceiling >> 16u, false), top, edge);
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

fn sky(edge: i32) {
    add_surface(ray_sky, top, edge);
    top = edge;
}

fn part(face: vec2<i32>, stances: vec2<u32>, height: i32) {
    if RICH && top < face.x && face.y < bottom && (is_crowded() || waiting == COLUMN_FORKS) {
        overflow();
        sky(face.x);
    }
    let upper = vec3(u32(top), u32(face.x), stances.x);
    let lower = vec3(u32(face.y), u32(bottom), stances.y);
    let has_upper = RICH && top < face.x;
    let has_lower = face.y < bottom;
    let is_upper_first = has_upper && (!has_lower || view.eye_height <= height);
    if has_upper && has_lower {
        let later = select(upper, lower, is_upper_first);
        let cell = bitcast<vec2<u32>>(walk.cell);
        let window = later.x | (later.y << 13u) | (later.z << 26u) | (walk.face << 28u);
        forks[waiting] = vec3((cell.x & 0xffffu) | (cell.y << 16u), bitcast<u32>(walk.error), window);
        waiting += 1u;
    }
    let now = select(lower, upper, is_upper_first);
    top = i32(now.x);
    bottom = i32(now.y);
    stance = now.z;
}

fn take_fork() {
    waiting -= 1u;
    let fork = forks[waiting];
    let back = abs(walk.cell - unpack_pair(fork.x));
    retraced += u32(back.x + back.y);
    walk.cell = unpack_pair(fork.x);
    walk.error = bitcast<i32>(fork.y);
    walk.face = fork.z >> 28u;
    top = i32(fork.z & 0x1fffu);
    bottom = i32((fork.z >> 13u) & 0x1fffu);
    stance = (fork.z >> 26u) & 3u;
}

fn inward(span: Span, first_row: i32) -> Span {
    var rounded = span;
    rounded.v_step += u32(downward(u32(first_row)) > 0);
    return rounded;
}
