// Finds the light of the patches in the queue: a workgroup for each, and an invocation for each tap of each sample.
// Twin of the core's light/fill.rs.
//
// Lamps are taken in rounds, a dispatch for each, so that none runs for long. All rays share one call of `trace`, since
// compilers copy a function into every place that calls it.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read_write> scene: array<u32>;
@group(0) @binding(4) var<storage, read> texels: array<u32>;

// A patch's words, after its gains. Between rounds, the gains and the lamps hold the lamps' energy so far.
const SHAPE_WORDS = SAMPLES;
const SUN_WORDS = 2u * SAMPLES;
const LAMP_WORDS = 3u * SAMPLES;

// The first of a tap's turns at each kind of ray. Those before go to its sample's taps and neighbours.
const NEAR_TURN = NEAR_SHIFT / TAPS;
const SKY_TURN = NEAR_TURN + SKY_RAYS / TAPS;
const SUN_TURN = SKY_TURN + SKY_RAYS / TAPS;
const LAMP_TURN = SUN_TURN + 1u;

// What one tap has found.
struct Found {
    lamps: vec3<u32>,
    shape: u32,
    sun: u32,
}

var<workgroup> all_found: array<Found, WORKGROUP>;
var<workgroup> shapes: array<u32, SAMPLES>;
var<workgroup> all_gains: array<u32, SAMPLES>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let order = order_address(job.first_patch + group.x);
    let slot = scene[order] & ((1u << PARTS_SHIFT) - 1u);
    tables = load_Tables(scene[order + 1u], 0u);
    open_surface(vec2(scene[slot], scene[slot + 1u]));
    let later_parts = select(0u, LAMP_PART, job.first_lamp < bucket.lamps);
    let parts = (scene[order] >> PARTS_SHIFT) & select(later_parts, ALL_PARTS, job.first_lamp == 0u);
    let number = index / TAPS;
    let own = scene[slot + ADDRESS_WORD] + number;
    var shape = select(scene[own + SHAPE_WORDS], 0u, (parts & SHAPE_PART) != 0u);
    all_found[index] = look(number, index % TAPS, parts, shape);
    workgroupBarrier();

    let writes = index % TAPS == 0u && parts != 0u;
    let is_last_round = (parts & LAMP_PART) == 0u || job.first_lamp + LAMPS_A_ROUND >= bucket.lamps;
    if writes {
        var sun = select(scene[own + SUN_WORDS], 0u, (parts & SUN_PART) != 0u);
        var lamps = scene[own + LAMP_WORDS];
        var total = select(unpack_energy(vec2(scene[own], lamps)), vec3(0u), job.first_lamp == 0u);
        shape &= select(FAR, (1u << SKY_SHIFT) - 1u, (parts & SKY_PART) != 0u);
        for (var tap = 0u; tap < TAPS; tap += 1u) {
            shape += all_found[index + tap].shape;
            sun += all_found[index + tap].sun;
            total = min(total + all_found[index + tap].lamps, vec3(MOST_LAMP_ENERGY));
        }
        lamps = select(lamps, pack_tens(min(roots(total >> vec3(1u)), vec3(1023u))), (parts & LAMP_PART) != 0u);
        let stored = select(pack_energy(total), vec2(gains_of(shape, sun, lamps), lamps), is_last_round);
        scene[own] = stored.x;
        scene[own + SHAPE_WORDS] = shape;
        scene[own + SUN_WORDS] = sun;
        scene[own + LAMP_WORDS] = stored.y;
        shapes[number] = shape;
        all_gains[number] = stored.x;
    }
    workgroupBarrier();
    if writes && is_last_round {
        scene[own] = kept_apart(number);
    }
}

fn pack_energy(total: vec3<u32>) -> vec2<u32> {
    return total.xy | (vec2(total.z, total.z >> 11u) << vec2(21u));
}

fn unpack_energy(words: vec2<u32>) -> vec3<u32> {
    return vec3(words & vec2(MOST_LAMP_ENERGY), (words.x >> 21u) | ((words.y >> 21u) << 11u));
}

// Traces one tap's share of a sample's rays. `known_shape` is zero if that is to be found.
fn look(number: u32, tap: u32, parts: u32, known_shape: u32) -> Found {
    var found = Found(vec3(0u), 0u, 0u);
    let lamps = select(0u, min(bucket.lamps - job.first_lamp, LAMPS_A_ROUND), (parts & LAMP_PART) != 0u);
    let anchor = surface_point(anchor_place(number));
    for (var turn = select(SUN_TURN, 0u, (parts & (SHAPE_PART | SKY_PART)) != 0u); turn < LAMP_TURN + lamps; turn += 1u) {
        let sees_tap = (((known_shape | found.shape) >> tap) & 1u) != 0u;
        let start = select(anchor, surface_point(tap_place(number, tap)), turn >= SUN_TURN && sees_tap);
        let ray_number = turn * TAPS + tap;
        var way = sun_ray();
        var is_wanted = (parts & SUN_PART) != 0u && sun_share() != 0u;
        var gain = vec3(0u);
        if turn < NEAR_TURN {
            way = surface_point(select(anchor_place(neighbour(number, ray_number - CUT_SHIFT)), tap_place(number, tap), turn == 0u)) - start;
            is_wanted = (parts & SHAPE_PART) != 0u;
        } else if turn < SUN_TURN {
            let way_number = (ray_number - NEAR_TURN * TAPS) % SKY_RAYS;
            let unit_way = surface_way(way_number);
            let is_near_wanted = (parts & SHAPE_PART) != 0u && lighting.occlusion != 0u && !surface.is_air;
            way = select(to_sky(unit_way), to_what_is_near(unit_way, way_number), turn < SKY_TURN);
            is_wanted = select((parts & SKY_PART) != 0u && lighting.sky != 0u && unit_way.z > 0, is_near_wanted, turn < SKY_TURN);
        } else if turn >= LAMP_TURN {
            let lamp = listed_lamp(job.first_lamp + turn - LAMP_TURN);
            way = lamp_place(lamp) - start;
            gain = (vec3(lamp.red, lamp.green, lamp.blue) * strength(lamp, surface_point(lattice_place(number)))) >> vec3(12u);
            is_wanted = may_light(lamp) && any(gain != vec3(0u));
        }
        if !is_wanted {
            continue;
        }
        let passed = trace(new_ray(start, way), turn >= SKY_TURN);
        if turn < NEAR_TURN {
            found.shape |= u32((passed.x == 0u) != (turn == 0u)) << (ray_number & 31u);
        } else if turn < SKY_TURN {
            found.shape += u32(passed.x == 0u) << NEAR_SHIFT;
        } else if turn < SUN_TURN {
            found.shape += ((passed.x + 2u * passed.y + passed.z) >> 2u) << SKY_SHIFT;
        } else if turn == SUN_TURN {
            found.sun = pack_tens(min(passed, vec3(past_casters(start))));
        } else {
            let tinted = (gain * (passed + (passed >> vec3(7u)))) >> vec3(8u);
            found.lamps += energy(tinted, channels(lighting.ambient)) >> vec3(1u);
        }
    }
    return found;
}

fn is_buried(number: u32) -> bool {
    return (shapes[number] & SEEN_TAPS) == 0u;
}

fn kept_apart(number: u32) -> u32 {
    let cuts = select(shapes[number] >> CUT_SHIFT, 255u, is_buried(number));
    var least = channels(all_gains[number]);
    var counts = !is_buried(number);
    for (var side = 0u; side < 8u; side += 1u) {
        let other = neighbour(number, side);
        if ((cuts >> side) & 1u) != 0u && !is_buried(other) {
            least = min(select(vec3(255u), least, counts), channels(all_gains[other]));
            counts = true;
        }
    }
    return pack_bytes(least);
}
