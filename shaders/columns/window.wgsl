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

// The floor or the ceiling that the window lies against. `index` is among all the world's solids.
struct Flat {
    height: i32,
    traits: u32,
    index: u32,
}

var<private> window: Window;
var<private> lens: u32;
var<private> stack: Stack;
var<private> ground: Flat;
var<private> overhead: Flat;
var<private> surfaces: u32;
var<private> layers: u32;
var<private> detours: u32;

// Of the walk's cell.
fn solid(index: u32) -> Solid {
    return load_Solid(tables.solids, stack.first + index);
}

fn solid_of(of_flat: Flat) -> Solid {
    return load_Solid(tables.solids, of_flat.index);
}

fn side(of_solid: Solid, face: u32) -> i32 {
    let pair = select(vec2(of_solid.north, of_solid.east), vec2(of_solid.south, of_solid.west), (face & 2u) != 0u);
    return select(pair.x, pair.y, (face & 1u) != 0u);
}

fn pictures_of(row: u32) -> TilePictures {
    return load_TilePictures(tables.pictures, row);
}

fn take_floor(index: u32) {
    let under = solid(index);
    ground = Flat(under.top, under.traits, stack.first + index);
}

fn take_ceiling(index: u32) {
    let over = solid(index);
    overhead = Flat(over.bottom, select(0u, over.traits, TALL), stack.first + index);
}

fn is_on_roof() -> bool {
    return RICH && (ground.traits & ROOF) != 0u;
}

fn load() -> u32 {
    return surfaces + waiting * ENDING;
}

fn is_crowded() -> bool {
    return load() >= CROWDED;
}

fn overflow() {
    work[0] = 1u;
}

fn window_row(height: i32, depth: u32) -> i32 {
    return min(max(view_row(height, depth), window.top), window.bottom);
}

fn put_span(slot: u32, span: Span, first_row: i32, end_row: i32) {
    var placed = span;
    var rows = vec2(first_row, end_row);
    if TALL {
        let eye = select(vec2(0), view.eye, (lens & MOVED) != 0u);
        placed.lens |= lens;
        placed.eye_x = eye.x;
        placed.eye_y = eye.y;
        if (lens & UPSIDE_DOWN) != 0u {
            let is_upright = (span.style & 3u) == UPRIGHT;
            rows = view.horizon - rows.yx;
            placed.v_step = select(span.v_step, 0u - span.v_step, is_upright);
            placed.v_origin = select(0u - span.v_origin, span.v_origin, is_upright);
            placed.anchor = select(span.anchor, bitcast<u32>(view.eye_height), is_upright);
        }
    }
    placed.rows = u32(rows.x) | (u32(rows.y) << 16u);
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
        put_span(layers, span, first_row, end_row);
        work[column_word(1u + layers)] = layers;
    }
    layers += 1u;
}

fn new_span(depth: u32, picture: u32, id: u32, style: u32) -> Span {
    return Span(0u, depth, picture * MIP_ENTRIES, 0u, 0u, 0u, id, style, 0u, 0u, 0, 0, 0u);
}

// Draws the floor or the ceiling as far as a depth.
fn add_flat(is_floor: bool, depth: u32) {
    var shown = solid_of(overhead);
    if is_floor {
        shown = solid_of(ground);
    }
    let pictures = pictures_of(shown.flat_row);
    let top = select(pictures.floor_ceiling, pictures.roof_jamb, is_on_roof()) & 0xffffu;
    let bottom = select(pictures.floor_ceiling >> 16u, pictures.underside, (shown.traits & UNDERSIDE) != 0u);
    let style = select(0u, EMISSIVE, is_floor && (ground.traits & GLOWING_TOP) != 0u);
    let is_sloped = TALL && (shown.traits & select(SLOPED_BOTTOM, SLOPED_TOP, is_floor)) != 0u;
    var height = select(overhead.height, ground.height, is_floor);
    var span = new_span(0u, select(bottom, top, is_floor), shown.id, FLAT | style);
    var is_seen = select((height > view.eye_height && height != TOPLESS), (height < view.eye_height), is_floor);
    span.depth = u32(abs(view.eye_height - height));
    span.lens = pictures.repeat;
    span.plane = flat_plane(is_floor);
    if is_sloped {
        let gap = gap_at(depth);
        height = select(gap.x, gap.y, is_floor);
        is_seen = tilt(&span, is_floor, height, depth);
        height += select(-i32(SEAM), i32(SEAM), is_floor);
    }
    if !is_seen {
        return;
    }
    let edge = window_row(height, depth);
    let rows = select(vec2(window.top, edge), vec2(edge, window.bottom), is_floor);
    var share = 0u;
    if is_sloped {
        span = finish_slope(span, rows, depth);
    } else if TALL && is_floor && (ground.traits & MIRROR_TOP) != 0u && rows.x < rows.y {
        share = select(0u, pictures.mirrors >> 16u, reflect_in_floor(rows));
    }
    add_opaque(span, rows, share);
    window.top = select(edge, window.top, is_floor);
    window.bottom = select(window.bottom, edge, is_floor);
}

fn sky_span() -> Span {
    var span = new_span(FAR, 0u, 0u, SKY | EMISSIVE);
    if view.sky != NO_PICTURE {
        span.mip = view.sky * MIP_ENTRIES + mip_entry(bit_length(half_pixel(u32(ONE), 1u << 13u)));
        span.u = heading(walk.direction);
        span.style |= 256u << CLEARNESS_SHIFT;
    }
    return span;
}

fn sky(edge: i32) {
    add_surface(sky_span(), window.top, edge);
    window.top = edge;
}

// What to add to a step so that the first row does not slip over the top of the texture and wrap.
fn inward(first_row: i32) -> u32 {
    return u32(downward(bitcast<u32>(first_row)) > 0);
}
