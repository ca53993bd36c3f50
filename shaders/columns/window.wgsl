// One column's window of rows that are still to be filled, and its spans. Twin of the core's render/tracer.rs.

const TOPLESS = 2147483647;
const BOTTOMLESS = -TOPLESS - 1;

// The core's render/span.rs says what each member is.
struct Window {
    top: i32,
    bottom: i32,
    room: u32,
    floor: u32,
    since: u32,
    last_event: u32,
}

// The floor or the ceiling that the window lies against.
struct Flat {
    height: i32,
    traits: u32,
    tile: u32,
}

var<private> window: Window;
var<private> stack: Stack;
var<private> ground: Flat;
var<private> overhead: Flat;
var<private> surfaces: u32;
var<private> layers: u32;
var<private> ray_sky: Span;
// The parts of the ray that wait: a cell; the walk's error; two rows of 13 bits and a face; the window's indices.
var<private> forks: array<vec4<u32>, COLUMN_FORKS>;
var<private> fork_depths: array<u32, COLUMN_FORKS>;
var<private> waiting: u32;
var<private> detours: u32;

// Of the walk's cell.
fn solid(index: u32) -> Solid {
    return load_Solid(tables.solids, stack.first + index);
}

fn side(of_solid: Solid, face: u32) -> i32 {
    let pair = select(vec2(of_solid.north, of_solid.east), vec2(of_solid.south, of_solid.west), (face & 2u) != 0u);
    return select(pair.x, pair.y, (face & 1u) != 0u);
}

fn pictures_of(tile: u32) -> TilePictures {
    return load_TilePictures(tables.pictures, tile);
}

fn take_floor(index: u32) {
    let under = solid(index);
    ground = Flat(under.top, under.traits, under.flat_tile);
}

fn take_ceiling(index: u32) {
    let over = solid(index);
    overhead = Flat(over.bottom, 0u, over.flat_tile);
}

fn is_on_roof() -> bool {
    return RICH && (ground.traits & ROOF) != 0u;
}

fn ambient_style() -> u32 {
    return select(0u, AMBIENT, is_on_roof());
}

fn is_crowded() -> bool {
    return surfaces >= CROWDED;
}

fn overflow() {
    work[0] = 1u;
}

fn window_row(height: i32, depth: u32) -> i32 {
    return min(max(view_row(height, depth), window.top), window.bottom);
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

fn flat_span(height: i32, picture: u32, style: u32) -> Span {
    return Span(0u, u32(abs(view.eye_height - height)), picture * MIP_ENTRIES, 0u, 0u, 0u, stack.id, FLAT | style);
}

fn flats(depth: u32) {
    if ground.height < view.eye_height {
        let edge = window_row(ground.height, depth);
        let pictures = pictures_of(ground.tile);
        let picture = select(pictures.floor_ceiling, pictures.roof_jamb, is_on_roof()) & 0xffffu;
        let style = ambient_style() | select(0u, EMISSIVE, (ground.traits & GLOWING_TOP) != 0u);
        add_surface(flat_span(ground.height, picture, style), edge, window.bottom);
        window.bottom = edge;
    }
    if overhead.height > view.eye_height && overhead.height != TOPLESS {
        let edge = window_row(overhead.height, depth);
        add_surface(flat_span(overhead.height, pictures_of(overhead.tile).floor_ceiling >> 16u, 0u), window.top, edge);
        window.top = edge;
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
    add_surface(ray_sky, window.top, edge);
    window.top = edge;
}

fn put_fork(slot: u32, part: Window) {
    let cell = bitcast<vec2<u32>>(walk.cell);
    let rows = u32(part.top) | (u32(part.bottom) << 13u) | (walk.face << 26u);
    let indices = part.room | (part.floor << 8u) | (part.last_event << 16u);
    forks[slot] = vec4((cell.x & 0xffffu) | (cell.y << 16u), bitcast<u32>(walk.error), rows, indices);
    fork_depths[slot] = part.since;
}

fn fork_window(slot: u32) -> Window {
    let packed = forks[slot];
    let rows = vec2<i32>(vec2(packed.z, packed.z >> 13u) & vec2(0x1fffu));
    return Window(rows.x, rows.y, packed.w & 0xffu, (packed.w >> 8u) & 0xffu, fork_depths[slot], packed.w >> 16u);
}

fn take_fork() {
    waiting -= 1u;
    let packed = forks[waiting];
    let back = abs(walk.cell - unpack_pair(packed.x));
    detours += u32(back.x + back.y);
    walk.cell = unpack_pair(packed.x);
    walk.error = bitcast<i32>(packed.y);
    walk.face = packed.z >> 26u;
    window = fork_window(waiting);
}

fn inward(span: Span, first_row: i32) -> Span {
    var rounded = span;
    rounded.v_step += u32(downward(u32(first_row)) > 0);
    return rounded;
}
