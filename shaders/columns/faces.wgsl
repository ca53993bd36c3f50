// The spans of solids' sides. Twin of the core's render/faces.rs.

// The face that is being drawn: its solid's index, its lowest storey, its rows, and the last of them still to be drawn.
var<private> face_solid: u32;
var<private> face_span: Span;
var<private> face_rows: vec2<i32>;
var<private> undrawn_end: i32;
// The share of it that is a reflection.
var<private> face_share: u32;
// Its storeys that are still to be examined.
var<private> storey: u32;
var<private> storey_end: u32;

fn sight_face(index: u32, kind: u32, heights: vec2<i32>) {
    face_solid = index;
    sighting = Sighting(kind, crossing.distance, heights, vec2(window.top, window.bottom), 0u);
}

// A wall beside a door or thin wall shows its jamb.
fn shows_jamb() -> bool {
    return (solid(face_solid).traits & WALL) != 0u && (ground.traits & (JAMBS << (crossing.face & 1u))) != 0u;
}

fn face_pictures() -> TilePictures {
    return pictures_of(select(solid(face_solid).side_row, solid_of(ground).flat_row, shows_jamb()));
}

fn is_framed() -> bool {
    return shows_jamb() || (solid(face_solid).traits & FRAME) != 0u;
}

// Textures a cell.
fn face_repeat() -> u32 {
    return select(view.repeat, face_pictures().repeat, TALL && face_pictures().repeat != 0u);
}

fn face_picture(north_east: u32, south_west: u32) -> u32 {
    return (select(south_west, north_east, (crossing.face & 7u) < SOUTH) >> ((crossing.face & 1u) * 16u)) & 0xffffu;
}

fn v_origin(base: i32) -> u32 {
    return bitcast<u32>(base - view.eye_height) * face_repeat();
}

// The face's span, less what `draw` adds.
fn upright() -> Span {
    let shown = solid(face_solid);
    let face = crossing.face;
    let along_x = (face & 1u) == 1u;
    let own = face_pictures();
    let picture = select(face_picture(own.north_east, own.south_west), own.roof_jamb >> 16u, is_framed());
    let corner = select(walk.cell.x, walk.cell.y, along_x) * ONE;
    let way = mul_signed(select(walk.direction.x, walk.direction.y, along_x), crossing.distance, view.bits);
    let along = clamp(select(view.eye.x, view.eye.y, along_x) + way, corner, corner + (ONE - 1));
    let u = (bitcast<u32>(along - select(shown.slide.x, shown.slide.y, along_x)) * face_repeat()) >> 16u;
    let reads_backward = (shown.traits & READS_BACKWARD) != 0u || ((shown.traits & READS_FORWARD) == 0u && (face & 7u) < SOUTH);
    let glow = select(0u, EMISSIVE, (shown.traits & (GLOWING_SIDES | FRAME)) == GLOWING_SIDES);
    let turn = select(0u, SLANTED, RICH && (face & TURNED) != 0u);
    let style = (256u << OPACITY_SHIFT) | glow | ((face & 7u) << FACE_SHIFT) | turn;
    var span = new_span(crossing.distance, picture, shown.id, style);
    span.u = select(u, u ^ 0xffffu, reads_backward);
    span.v_origin = v_origin(shown.base);
    span.plane = side_plane(shown);
    return span;
}

// The smaller textures that are called for by a surface which the ray nears at a rate.
fn slant_of(rate: u32) -> u32 {
    return max(view.bits, bit_length(rate)) - bit_length(rate);
}

fn open_face(span: Span, rows: vec2<i32>) {
    face_span = span;
    face_rows = rows;
    undrawn_end = rows.y;
    face_share = 0u;
    if TALL && rows.x < rows.y && !is_framed() && (solid(face_solid).traits & MIRROR_SIDES) != 0u {
        face_share = select(0u, face_pictures().mirrors & 0xffffu, reflect_in_face(face_solid, rows));
    }
    if RICH {
        let storeys = select(face_pictures().storeys, 0u, shows_jamb() || rows.x >= rows.y);
        storey = storeys >> STOREYS_SHIFT;
        storey_end = storey + storeys % (1u << STOREYS_SHIFT);
    }
}

// Draws the lowest storey that is left, and returns whether the face is done.
fn add_storey() -> bool {
    var span = face_span;
    var edge = face_rows.x;
    if RICH && storey < storey_end {
        let next = load_StoreyPictures(tables.storeys, storey);
        let base = next.base + solid(face_solid).base;
        edge = clamp(view_row(base, crossing.distance), face_rows.x, undrawn_end);
        if edge != face_rows.x && edge < undrawn_end && is_crowded() {
            overflow();
            edge = face_rows.x;
        }
        face_span.mip = span.mip % MIP_ENTRIES + face_picture(next.north_east, next.south_west) * MIP_ENTRIES;
        face_span.v_origin = v_origin(base);
        storey += 1u;
    }
    span.v_step += inward(edge);
    add_opaque(span, vec2(edge, undrawn_end), face_share);
    undrawn_end = edge;
    return edge == face_rows.x;
}
