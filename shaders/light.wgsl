// The light passes: each lamp's shadows by the sight kernel, then their sum in each chunk.
// Twin of the core's light/bake.rs.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read_write> scene: array<u32>;

// One invocation for each word of a mask, and one row of workgroups for each lamp.
@compute @workgroup_size(WORKGROUP)
fn find_mask(@builtin(global_invocation_id) invocation: vec3<u32>) {
    let query = load_Query(job.input, job.first + invocation.y);
    tables = load_Tables(job.tables, query.table);
    if invocation.x < window_words(query.radius) {
        scene[tables.light_store + query.window + invocation.x] = seen_word(query, invocation.x);
    }
}

fn seen_bit(lamp: Lamp, fine: vec2<i32>) -> u32 {
    let place = bitcast<vec2<u32>>(fine - (lamp.position >> vec2(13u)) + i32(lamp.reach));
    if max(place.x, place.y) > 2u * lamp.reach {
        return 0u;
    }
    let word = scene[tables.light_store + lamp.mask + place.y * window_stride(lamp.reach) + (place.x >> 5u)];
    return (word >> (place.x & 31u)) & 1u;
}

fn find_voters(opaque: u32, own: u32) -> u32 {
    let beside = ~opaque & ((1u << (own ^ 1u)) | (1u << (own ^ 2u)));
    let connected = beside | select(0u, ~opaque & (1u << (own ^ 3u)), beside != 0u);
    return (1u << own) | select(connected, 0u, ((opaque >> own) & 1u) != 0u);
}

fn strength(lamp: Lamp, point: vec2<i32>) -> u32 {
    let way = (point - lamp.position) >> vec2(8u);
    let squared = u32(dot(way, way));
    let left = 4096u - mul_shift(min(squared, lamp.squared), lamp.per_squared, 20u);
    let all_round = (left * left) >> 12u;
    if lamp.rise == 0u {
        return all_round;
    }
    let along = dot(way, lamp.direction) >> 12u;
    let cosine = i32(min(mul_div(u32(along * along), 4096u, squared), 4096u)) * sign(along);
    return (all_round * min(mul_shift(u32(max(cosine - lamp.edge, 0)), lamp.rise, 8u), 4096u)) >> 12u;
}

// One invocation for each sample, and one row of workgroups for each chunk.
@compute @workgroup_size(WORKGROUP)
fn sum_sample(@builtin(global_invocation_id) invocation: vec3<u32>) {
    tables = load_Tables(job.tables, work[job.table_numbers + invocation.y]);
    let bake = load_Bake(job.input, invocation.y);
    let place = vec2(invocation.x % CHUNK_SAMPLES, invocation.x / CHUNK_SAMPLES);
    let corner = (bake.chunk << vec2(CHUNK_SHIFT + 3u)) + vec2<i32>(place / 3u * 4u + place % 3u * 2u);
    let north_east = corner - vec2(0, 1);
    let south_west = corner - vec2(1, 0);
    let opaque = u32(is_opaque(corner - 1)) | (u32(is_opaque(north_east)) << 1u) | (u32(is_opaque(south_west)) << 2u) | (u32(is_opaque(corner)) << 3u);
    let voters = find_voters(opaque, u32(place.x % 3u != 2u) + 2u * u32(place.y % 3u != 2u));
    var sum = vec3(0u);
    for (var index = 0u; index < bake.lamp_count; index += 1u) {
        let lamp = load_Lamp(job.second_input, bake.first_lamp + index);
        let seen = seen_bit(lamp, corner - 1) | (seen_bit(lamp, north_east) << 1u) | (seen_bit(lamp, south_west) << 2u) | (seen_bit(lamp, corner) << 3u);
        let share = countOneBits(seen & voters) * (256u / countOneBits(voters));
        let light = (strength(lamp, corner << vec2(13u)) * share) >> 8u;
        sum += (vec3(lamp.red, lamp.green, lamp.blue) * light) >> vec3(4u);
    }
    scene[tables.light_store + bake.samples + invocation.x] = pack_bytes(sum >> vec3(8u));
}
