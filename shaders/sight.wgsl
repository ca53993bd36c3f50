// Exact sight, after the sweep: one invocation for each word of a window, and one row of workgroups for
// each query. Its results are those of `compute_plainly` in the core's area/sight.rs.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read> scene: array<u32>;
@group(0) @binding(4) var<storage, read_write> output: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    let query = load_Query(job.input, job.first + invocation.y);
    tables = load_Tables(job.tables, 0u);
    if invocation.x >= window_words(query.radius) {
        return;
    }
    let start = word_start(query.radius, invocation.x);
    let cell = query.centre + start;
    let in_map = select(0u, bits_from(-cell.x) & ~bits_from(tables.size.x - cell.x), contains(vec2(0, cell.y)));
    var seen = seen_word(query, invocation.x) & in_map;
    let wedge = load_Wedge(job.second_input, job.first + invocation.y);
    var untested = select(seen, 0u, wedge.form == WHOLE);
    while untested != 0u {
        let bit = firstTrailingBit(untested);
        untested &= untested - 1u;
        seen ^= u32(!wedge_contains(wedge, start + vec2(i32(bit), 0))) << bit;
    }
    if job.merged == 0u {
        atomicStore(&output[job.output + query.window + invocation.x], seen);
        return;
    }
    // The word straddles two of the map's; any part of it that is outside the map is clear.
    let address = job.output + bitcast<u32>(cell.y * ((tables.size.x + 31) >> 5u) + (cell.x >> 5u));
    let shift = bitcast<u32>(cell.x) & 31u;
    let parts = vec2(seen << shift, (seen >> 1u) >> (31u - shift));
    if parts.x != 0u {
        atomicOr(&output[address], parts.x);
    }
    if parts.y != 0u {
        atomicOr(&output[address + 1u], parts.y);
    }
}
