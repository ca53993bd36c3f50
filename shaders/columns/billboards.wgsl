// The spans of sprites. Twin of the core's render/billboards.rs.

// How far right the ray goes for each cell of depth.
var<private> rightward: i32;
var<private> sprite_tests: u32;
// The next link of the current cell's sprites, and the depths between which they count.
var<private> link: u32;
var<private> depths: vec2<u32>;
// The sprite that was met: all of its span that needs no depth, its slant, and where it ends if it lies flat.
var<private> sprite_span: Span;
var<private> sprite_slant: u32;
var<private> lying_end: u32;

fn open_sprites() {
    let wrapped = bitcast<vec2<u32>>(walk.cell) & vec2(tables.lists_across - 1u);
    link = scene[tables.heads + wrapped.y * tables.lists_across + wrapped.x];
    if link != 0u {
        var stretch = vec2(entry(), passage.entry.distance);
        stretch = select(stretch, vec2(passage.entry.distance, passage.exit), RICH && stance == ON_BOX);
        stretch = select(stretch, vec2(passage.exit, FAR), RICH && stance == PAST_BOX);
        depths = vec2(max(stretch.x, NEAREST_SPRITE), min(min(exit_distance(), stretch.y), view.range));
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
    if all(unpack_pair(listed.cell) == walk.cell) {
        meet_sprite(listed.sprite);
    }
    link = listed.next;
}

fn meet_sprite(id: u32) {
    let sprite = load_Billboard(tables.billboards, id & SLOT_MASK);
    let is_fixed = RICH && (sprite.traits & ON_WALL) != 0u;
    let is_lying = RICH && (sprite.traits & ON_FLOOR) != 0u;
    let place = along_and_across(select(sprite.position - view.eye, view.eye - sprite.position, is_fixed), select(view.facing, sprite.front, is_fixed));
    var depth = bitcast<u32>(place.x);
    if is_lying {
        let last = depth + sprite.reach;
        depth = max(last - min(last, 2u * sprite.reach), depths.x);
        lying_end = min(last, depths.y);
    }
    var right = mul_signed(rightward, depth, view.bits) - place.y;
    sprite_slant = 0u;
    if is_fixed {
        let rate = along_and_across(walk.direction, sprite.front).x;
        depth = select(FAR, mul_div(u32(abs(place.x)), 1u << (view.bits & 31u), u32(abs(rate))), (place.x < 0) != (rate < 0));
        right = -along_and_across(point_along(walk.direction, depth) - sprite.position, sprite.front).y;
        sprite_slant = slant_of(u32(abs(rate)));
    }
    let across = bitcast<u32>(right) + sprite.width / 2u;
    let under = ground();
    if is_lying {
        let far_right = mul_signed(rightward, lying_end, view.bits) - place.y;
        let is_beside = min(right, far_right) > i32(sprite.reach) || max(right, far_right) < -i32(sprite.reach);
        let is_level = u32(abs(sprite.bottom - under.floor)) <= LYING_SLACK && under.floor < view.eye_height;
        if depth >= lying_end || is_beside || !is_level {
            return;
        }
    } else if depth < depths.x || depth >= depths.y || across >= sprite.width {
        return;
    }
    let highest = select(min(sprite.top, under.ceiling), sprite.top, is_outdoors());
    event = Event(SPRITE, Crossing(depth, WEST), vec2(highest, max(sprite.bottom, under.floor)), sprite.per_height);
    let origin = bitcast<u32>(sprite.top - view.eye_height) * sprite.per_height;
    let u = mul_shift(across, sprite.per_width, 16u);
    sprite_span = Span(0u, 0u, sprite_picture(sprite) * MIP_ENTRIES, u, origin, 0u, SPRITE_BIT | id, sprite.style);
    if is_lying {
        event.heights = vec2(under.floor);
        sprite_span.depth = u32(view.eye_height - under.floor);
        sprite_span.u = LYING_DEPTH + sprite.width;
        sprite_span.style |= FLAT | (under.style & AMBIENT);
    }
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
