// Rays and scans: one invocation for each ray. Twin of the core's ray/cast.rs, with leaps through open space.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read> scene: array<u32>;
@group(0) @binding(4) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    if invocation.x >= job.count {
        return;
    }
    let number = invocation.x / max(job.beams, 1u);
    var table_number = 0u;
    if job.table_numbers != 0u {
        table_number = work[job.table_numbers + number];
    }
    tables = load_Tables(job.tables, table_number);
    var beam = load_Beam(job.input, number);
    if job.beams != 0u {
        let address = job.second_input + 2u * (invocation.x - number * job.beams);
        beam.direction = turned(beam.direction, bitcast<vec2<i32>>(vec2(work[address], work[address + 1u])));
    }
    let crossing = first_crossing(beam);
    if job.beams != 0u {
        output[job.output + invocation.x] = to_cells(crossing.distance);
    } else {
        let place = u32(walk.cell.x) | (u32(walk.cell.y) << 13u) | (crossing.face << 26u);
        output[job.output + 2u * invocation.x] = to_cells(crossing.distance);
        output[job.output + 2u * invocation.x + 1u] = select(place, 0u, crossing.distance == FAR);
    }
}

fn turned(way: vec2<i32>, turn: vec2<i32>) -> vec2<i32> {
    let x = product(way.x, turn.x, DIRECTION_BITS) - product(way.y, turn.y, DIRECTION_BITS);
    return vec2(x, product(way.x, turn.y, DIRECTION_BITS) + product(way.y, turn.x, DIRECTION_BITS));
}

// King's moves to the nearest cell that could stop a ray, or fewer.
fn room() -> u32 {
    if !contains(walk.cell) {
        return u32(outside());
    }
    if tables.clearance == 0u {
        return 0u;
    }
    let offset = cell_offset(walk.cell);
    return (scene[tables.clearance + (offset >> 2u)] >> ((offset & 3u) * 8u)) & 255u;
}

fn first_crossing(beam: Beam) -> Crossing {
    start_walk(beam.origin, beam.direction, DIRECTION_BITS, 0, beam.range);
    let sideways = slope();
    var crossing = MISS;
    while crossing.distance == FAR && !is_over() {
        let free = room();
        if free == 0u {
            crossing = meet(beam);
        } else {
            leap(free - 1u, sideways);
        }
        if crossing.distance == FAR {
            advance();
        }
    }
    if crossing.distance > beam.range {
        return MISS;
    }
    return crossing;
}

fn meet(beam: Beam) -> Crossing {
    let matter = matter_at(walk.cell);
    if (matter.flags & beam.stops) == 0u {
        return MISS;
    } else if (matter.flags & PARTIAL) != 0u {
        return meet_pieces(matter, beam);
    } else if walk.face == INSIDE {
        return Crossing(0u, starting_face(beam));
    }
    return Crossing(entry(), walk.face);
}

// A material that is not of several pieces is its own.
fn meet_pieces(matter: Matter, beam: Beam) -> Crossing {
    let is_several = RICH && (matter.flags & SEVERAL) != 0u;
    let count = select(1u, matter.pieces % (1u << PIECES_SHIFT), is_several);
    var nearest = MISS;
    for (var number = 0u; number < count; number += 1u) {
        var piece = matter;
        if is_several {
            piece = load_Matter(tables.pieces, (matter.pieces >> PIECES_SHIFT) + number);
        }
        let met = pass_through(piece).entry;
        if (piece.flags & beam.stops) != 0u && met.distance < nearest.distance {
            nearest = met;
        }
    }
    return nearest;
}

fn is_open_behind(beam: Beam, back: vec2<i32>) -> bool {
    return (matter_at(walk.cell - back * walk.step).flags & (beam.stops | PARTIAL)) != beam.stops;
}

fn starting_face(beam: Beam) -> u32 {
    let on_x = (walk.origin.x & (ONE - 1)) == 0 && walk.size.x != 0u;
    let on_y = (walk.origin.y & (ONE - 1)) == 0 && walk.size.y != 0u;
    if on_x && is_open_behind(beam, vec2(1, 0)) {
        return face_x();
    } else if on_y && is_open_behind(beam, vec2(0, 1)) {
        return face_y();
    } else if on_x && on_y && is_open_behind(beam, vec2(1, 1)) {
        return face_x();
    }
    return INSIDE;
}
