// The one grid traversal. Twin of the core's ray/walk.rs, which says what each member is.

struct Crossing {
    distance: u32,
    face: u32,
}

struct Passage {
    entry: Crossing,
    exit: u32,
}

const MISS = Crossing(FAR, INSIDE);
const NO_PASSAGE = Passage(MISS, FAR);

struct Walk {
    origin: vec2<i32>,
    direction: vec2<i32>,
    size: vec2<u32>,
    step: vec2<i32>,
    cell: vec2<i32>,
    last: vec2<i32>,
    bits: u32,
    error: i32,
    face: u32,
}

var<private> walk: Walk;

fn start_walk(origin: vec2<i32>, direction: vec2<i32>, bits: u32, margin: i32, range: u32) {
    let size = vec2<u32>(abs(direction));
    let cells_in_range = vec2(mul_shift_capped(size.x, range, bits + 16u), mul_shift_capped(size.y, range, bits + 16u));
    let farthest = vec2<i32>(min(cells_in_range, vec2(1u << 16u))) + 2;
    let backward = direction < vec2(0);
    let cell = select(origin, origin - 1, backward) >> vec2(16u);
    let to_line = vec2<u32>(select((cell + 1) * ONE - origin, origin - cell * ONE, backward));
    let last = select(min(cell + farthest, tables.size - 1 + margin), max(cell - farthest, vec2(-margin)), backward);
    let borrow = ((to_line.x * size.y) & 0xffffu) < ((to_line.y * size.x) & 0xffffu);
    let error = i32(mul_shift(to_line.x, size.y, 16u)) - i32(mul_shift(to_line.y, size.x, 16u)) - i32(borrow);
    walk = Walk(origin, direction, size, select(vec2(1), vec2(-1), backward), cell, last, bits, error, INSIDE);
}

fn is_over() -> bool {
    let left = (walk.last - walk.cell) * walk.step;
    return (left.x | left.y) < 0;
}

fn face_x() -> u32 {
    return select(EAST, WEST, walk.step.x > 0);
}

fn face_y() -> u32 {
    return select(SOUTH, NORTH, walk.step.y > 0);
}

fn advance() {
    let along_x = walk.error < 0;
    walk.cell += select(vec2(0, walk.step.y), vec2(walk.step.x, 0), along_x);
    walk.error += select(-i32(walk.size.x), i32(walk.size.y), along_x);
    walk.face = select(face_y(), face_x(), along_x);
}

fn slope() -> u32 {
    return mul_div(min(walk.size.x, walk.size.y), 1u << 16u, max(walk.size.x, walk.size.y));
}

fn settle() {
    if walk.size.x >= walk.size.y && walk.error >= i32(walk.size.y) {
        walk.cell.y += walk.step.y;
        walk.error -= i32(walk.size.x);
    } else if walk.error < -i32(walk.size.x) {
        walk.cell.x += walk.step.x;
        walk.error += i32(walk.size.y);
    }
}

fn leap(count: u32, sideways: u32) {
    let minor = (count * sideways) >> 16u;
    let moves = select(vec2(minor, count), vec2(count, minor), walk.size.x >= walk.size.y);
    walk.cell += vec2<i32>(moves) * walk.step;
    walk.error = bitcast<i32>(bitcast<u32>(walk.error) + moves.x * walk.size.y - moves.y * walk.size.x);
    settle();
    settle();
}

fn move_to(cell: vec2<i32>, face: u32) {
    let moves = bitcast<vec2<u32>>((cell - walk.cell) * walk.step);
    walk.error = bitcast<i32>(bitcast<u32>(walk.error) + moves.x * walk.size.y - moves.y * walk.size.x);
    let came_along_x = walk.size.x != 0u && walk.error >= i32(walk.size.y) - i32(walk.size.x);
    let found = select(select(face_y(), face_x(), came_along_x), INSIDE, all(cell == walk.cell));
    walk.face = select(face, found, face == UNKNOWN_FACE);
    walk.cell = cell;
}

fn outside() -> i32 {
    let beyond = max(-walk.cell, walk.cell - tables.size + 1);
    return max(beyond.x, beyond.y);
}

fn reach(way: i32, size: u32) -> u32 {
    return mul_div(u32(max(way, 0)), 1u << (walk.bits & 31u), size);
}

// The near side in xy, the far side in zw.
fn ways(low: vec2<i32>, high: vec2<i32>) -> vec4<i32> {
    let corner = walk.cell * ONE - walk.origin;
    let a = (corner + low) * walk.step;
    let b = (corner + high) * walk.step;
    return vec4(min(a, b), max(a, b));
}

fn entry() -> u32 {
    let way = ways(vec2(0), vec2(ONE));
    let along_x = (walk.face & 1u) == 1u;
    let distance = reach(select(way.y, way.x, along_x), select(walk.size.y, walk.size.x, along_x));
    return select(distance, 0u, walk.face == INSIDE);
}

fn exit_distance() -> u32 {
    let way = ways(vec2(0), vec2(ONE));
    let along_x = walk.error < 0;
    return reach(select(way.w, way.z, along_x), select(walk.size.y, walk.size.x, along_x));
}

// For the long face of a wedge; √2 long.
fn turned_normal(face: u32) -> vec2<i32> {
    return vec2(select(-1, 1, (face & TURNED_EAST) != 0u), select(-1, 1, (face & SOUTH) != 0u));
}

fn normal(face: u32) -> vec2<i32> {
    let straight = vec2(i32(face == EAST) - i32(face == WEST), i32(face == SOUTH) - i32(face == NORTH));
    return select(straight, turned_normal(face), (face & TURNED) != 0u);
}

fn squareness(face: u32) -> u32 {
    let straight = select(walk.size.y, walk.size.x, (face & 1u) == 1u);
    return select(straight, u32(abs(dot(walk.direction, turned_normal(face)))), RICH && (face & TURNED) != 0u);
}

fn pass_through(matter: Matter) -> Passage {
    let is_twin = RICH && (matter.flags & MIRRORED) != 0u && meets_twin(matter);
    return pass_footprint(select(matter.low, ONE - matter.high, is_twin), select(matter.high, ONE - matter.low, is_twin), matter.flags);
}

fn pass_footprint(low: vec2<i32>, high: vec2<i32>, flags: u32) -> Passage {
    if RICH && (flags & LEGS) != 0u {
        return pass_wedge(flags);
    }
    return pass_box(low, high);
}

fn meets_twin(matter: Matter) -> bool {
    let along_x = matter.low.y == matter.high.y;
    let error_at_centre = walk.error - i32(walk.size.y / 2u) + i32(walk.size.x / 2u);
    let to_centre = ways(vec2(ONE / 2), vec2(ONE / 2));
    let gap = select(matter.low.y, matter.low.x, along_x) - ONE / 2;
    let is_parallel = select(walk.size.x, walk.size.y, along_x) == 0u;
    let meets_later_half = select((error_at_centre < 0) == along_x, select(to_centre.y, to_centre.x, along_x) <= gap, is_parallel);
    return meets_later_half == (select(walk.step.y, walk.step.x, along_x) < 0);
}

fn pass_wedge(legs: u32) -> Passage {
    let long_face = select(TURNED_WEST, TURNED_EAST, has_leg(legs, WEST)) | select(NORTH, SOUTH, has_leg(legs, NORTH));
    let clearance = dot(walk.origin - walk.cell * ONE - ONE / 2, turned_normal(long_face));
    let rate = dot(walk.direction, turned_normal(long_face));
    let enters_solid = select(has_leg(legs, walk.face), clearance < 0, walk.face == INSIDE);
    let leaves_solid = has_leg(legs, select(face_y(), face_x(), walk.error < 0) ^ 2u);
    if !enters_solid && !leaves_solid {
        return NO_PASSAGE;
    }
    let ends = vec2(entry(), exit_distance());
    let way = bitcast<u32>(select(-clearance, clearance, rate < 0));
    let diagonal = min(max(mul_div(way, 1u << (walk.bits & 31u), u32(abs(rate))), ends.x), ends.y);
    let near = ways(vec2(0), vec2(ONE));
    var face = select(walk.face, face_y(), walk.face == INSIDE && near.y == 0 && walk.size.y != 0u);
    face = select(face, face_x(), walk.face == INSIDE && near.x == 0 && walk.size.x != 0u);
    let crossing = Crossing(select(diagonal, ends.x, enters_solid), select(long_face, face, enters_solid));
    return Passage(crossing, select(diagonal, ends.y, leaves_solid));
}

fn pass_box(low: vec2<i32>, high: vec2<i32>) -> Passage {
    let way = ways(low, high);
    let enter_x = select(0u, reach(way.x, walk.size.x), way.x > 0);
    let enter_y = select(0u, reach(way.y, walk.size.y), way.y > 0);
    let distance = max(enter_x, enter_y);
    let leave = min(reach(way.z, walk.size.x), reach(way.w, walk.size.y));
    if min(way.z, way.w) <= 0 || distance > leave || distance == FAR {
        return NO_PASSAGE;
    }
    let meets_x = way.x >= 0 && walk.size.x != 0u && enter_x == distance;
    let meets_y = way.y >= 0 && walk.size.y != 0u && enter_y == distance;
    let extent = high - low;
    let other = select(INSIDE, face_y(), meets_y);
    return Passage(Crossing(distance, select(other, face_x(), meets_x && (!meets_y || extent.x <= extent.y))), leave);
}
