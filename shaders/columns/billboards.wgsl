// The spans of sprites. Twin of the core's render/billboards.rs.

// How far right the ray goes for each cell of depth.
var<private> rightward: i32;
var<private> sprite_tests: u32;
// The cell in front of the faces that are met, and the first link of its sprites.
var<private> front: vec2<i32>;
var<private> first_link: u32;
// The cell whose sprites are being met.
var<private> listing: vec2<i32>;
// The next link; whether the sprites are being met on a face; and if not, the depths between which they count.
var<private> link: u32;
const ON_A_FACE = 4u;
var<private> depths: vec2<u32>;
// The sprite that was met: its span less what `draw` adds, its slant, and the depth of its top row if it lies flat.
var<private> sprite_span: Span;
var<private> sprite_slant: u32;
var<private> lying_top: u32;

fn first_link_of(cell: vec2<i32>) -> u32 {
    let wrapped = bitcast<vec2<u32>>(cell) & vec2(tables.lists_across - 1u);
    return scene[tables.heads + wrapped.y * tables.lists_across + wrapped.x];
}

fn open_front() {
    if tables.lists_across != 0u {
        front = walk.cell;
        first_link = first_link_of(front);
    }
}

fn open_sprites() {
    listing = front;
    link = first_link;
    note(ON_A_FACE, false);
    if link != 0u {
        depths = vec2(max(max(entry(), window.since), NEAREST_SPRITE), min(min(exit_distance(), event.distance), view.range));
    }
}

fn open_sprites_on_face() {
    listing = front;
    link = first_link;
    note(ON_A_FACE, true);
    if link != 0u {
        // A part's face on the border of its cell looks into the next one.
        let outward = normal(crossing.face);
        let before = (point_along(walk.direction, crossing.distance) + outward * i32(FLUSH)) >> vec2(16u);
        if (crossing.face & TURNED) == 0u && dot(before - front, outward) == 1 {
            listing += outward;
            link = first_link_of(listing);
        }
    }
}

fn meet_next_sprite() {
    if sprite_tests == COLUMN_SPRITE_TESTS {
        overflow();
        link = 0u;
        return;
    }
    sprite_tests += 1u;
    let listed = load_Link(tables.links, link);
    if all(unpack_pair(listed.cell) == listing) && listed.sprite != view.hidden && (!holds(ON_A_FACE) || (listed.traits & ON_FACES) != 0u) {
        meet_sprite(listed);
    }
    link = listed.next;
}

fn meet_sprite(listed: Link) {
    var sprite = load_Billboard(tables.billboards, listed.sprite & SLOT_MASK);
    let is_fixed = RICH && (sprite.traits & ON_WALL) != 0u;
    let is_lying = RICH && (sprite.traits & LIES) != 0u;
    let clings = RICH && (sprite.traits & CLINGS) != 0u;
    let is_box_face = RICH && (sprite.traits & BOX_FACE) != 0u;
    if clings && holds(ON_A_FACE) {
        sprite.position += solid(face_solid).slide;
        sprite.bottom += solid(face_solid).lift;
        sprite.top += solid(face_solid).lift;
    }
    let place = along_and_across(select(sprite.position - view.eye, view.eye - sprite.position, is_fixed), select(view.facing, sprite.front, is_fixed));
    var depth = bitcast<u32>(place.x);
    var lying_end = 0u;
    if is_lying {
        let last = depth + sprite.reach;
        depth = max(last - min(last, 2u * sprite.reach), depths.x);
        lying_end = min(last, depths.y);
    }
    var right = mul_signed(rightward, depth, view.bits) - place.y;
    sprite_slant = 0u;
    if is_fixed {
        let rate = along_and_across(walk.direction, sprite.front).x;
        depth = select(FAR, mul_div(u32(abs(place.x)), 1u << (view.bits & 31u), u32(abs(rate))), (place.x < 0) != (rate < 0) && (rate < 0 || !is_box_face));
        right = -along_and_across(point_along(walk.direction, depth) - sprite.position, sprite.front).y;
        sprite_slant = slant_of(u32(abs(rate)));
    }
    let across = bitcast<u32>(right) + sprite.width / 2u;
    let is_floor = (sprite.traits & ON_CEILING) == 0u;
    var span = new_span(depth, sprite_picture(sprite), SPRITE_BIT | listed.sprite, sprite.style);
    var heights = vec2(sprite.top, sprite.bottom);
    if is_lying {
        let far_right = mul_signed(rightward, lying_end, view.bits) - place.y;
        let is_beside = min(right, far_right) > i32(sprite.reach) || max(right, far_right) < -i32(sprite.reach);
        let is_sloped = TALL && !is_box_face && select(overhead.traits & SLOPED_BOTTOM, ground.traits & SLOPED_TOP, is_floor) != 0u;
        var room = vec2(overhead.height, ground.height);
        if TALL && ((overhead.traits & SLOPED_BOTTOM) | (ground.traits & SLOPED_TOP)) != 0u {
            let own_place = sprite.position - walk.cell * ONE;
            room = vec2(bottom_at(solid_of(overhead), own_place), top_at(solid_of(ground), own_place));
        }
        let height = select(select(room.x, room.y, is_floor), sprite.bottom, is_box_face);
        var is_seen = select((height > view.eye_height), (height < view.eye_height), is_floor);
        span.depth = u32(abs(view.eye_height - height));
        span.u = select(LYING_DEPTH + sprite.width, u32(max(place.x, 0)), is_box_face);
        span.style |= FLAT;
        span.plane = select(flat_plane(is_floor), plane_of(select(FACING_DOWN, FACING_UP, is_floor), height >> COARSER), is_box_face);
        heights = vec2(height);
        if is_sloped {
            let near = gap_at(depth);
            let far = gap_at(lying_end);
            heights = select(vec2(near.x, far.x), vec2(far.y, near.y), is_floor);
            is_seen = tilt(&span, is_floor, select(far.x, far.y, is_floor), lying_end);
        }
        let gap = bitcast<u32>(max(sprite.bottom, height) - min(sprite.bottom, height));
        if depth >= lying_end || is_beside || !is_seen || gap > LYING_SLACK || (is_box_face && (height > room.x || height < room.y)) {
            return;
        }
        lying_top = select(depth, lying_end, is_floor);
        depth = select(lying_end, depth, is_floor);
    } else if across >= sprite.width || !shows(listed, sprite, depth) {
        return;
    } else {
        // Just in front of the face, and in their true order.
        let biased = max(crossing.distance, BIAS) - BIAS + min((depth - crossing.distance) >> 12u, BIAS - 1u);
        span.depth = select(depth, biased, holds(ON_A_FACE) && !clings);
        span.u = mul_shift(across, sprite.per_width, 16u);
        span.v_origin = bitcast<u32>(sprite.top - view.eye_height) * sprite.per_height;
        if clings {
            span.plane = side_plane(solid(face_solid));
        }
    }
    sighting = Sighting(A_SPRITE, depth, heights, select(vec2(window.top, window.bottom), face_rows, holds(ON_A_FACE)), sprite.per_height);
    sprite_span = span;
}

// Whether an upright sprite shows, whose plane the ray crosses at a depth.
fn shows(listed: Link, sprite: Billboard, depth: u32) -> bool {
    let clings = RICH && (sprite.traits & CLINGS) != 0u;
    var counted = depths;
    if holds(ON_A_FACE) {
        counted = select(vec2(max(crossing.distance, NEAREST_SPRITE), view.range), vec2(NEAREST_SPRITE, crossing.distance), clings);
    }
    if depth < counted.x || depth >= counted.y || (clings && !holds(ON_A_FACE)) {
        return false;
    }
    if !holds(ON_A_FACE) && (listed.traits & QUARTERS) == QUARTERS {
        return true;
    }
    var point = point_along(walk.direction, select(depth, crossing.distance, holds(ON_A_FACE)));
    if clings {
        return bitcast<u32>(-along_and_across(point - sprite.position, sprite.front).x) <= FLUSH;
    }
    if holds(ON_A_FACE) {
        let shown = solid(face_solid);
        let outward = normal(crossing.face);
        // The normal of a wedge's long face is √2 long.
        let farthest = select(sprite.width / 2u, sprite.width * 3u / 4u, (crossing.face & TURNED) != 0u);
        let hides_its_top = shown.bottom < view.eye_height && view.eye_height < side(shown, crossing.face);
        if bitcast<u32>(dot(sprite.position - point, outward)) >= farthest || (shown.traits & PANE) != 0u || !hides_its_top {
            return false;
        }
        point += outward * i32(FLUSH);
    }
    let quarter = select(vec2(0u), vec2(1u, 2u), point - listing * ONE >= vec2(ONE / 2));
    return ((listed.traits >> (quarter.x + quarter.y)) & 1u) != 0u;
}

fn sprite_picture(sprite: Billboard) -> u32 {
    let plays_once = RICH && (sprite.traits & PLAYS_ONCE) != 0u;
    let time = select(view.time, u32(max(bitcast<i32>(view.time - sprite.start), 0)), plays_once);
    let frame = sprite.frame + mul_shift(time, sprite.rate, 16u);
    var picture = sprite.picture + select(frame % sprite.frames, min(frame, sprite.frames - 1u), plays_once);
    if sprite.directions > 1u {
        let turn = heading(view.eye - sprite.position) - sprite.facing + (1u << 12u);
        picture += ((turn >> 13u) & 7u) * sprite.frames;
    }
    return picture;
}
