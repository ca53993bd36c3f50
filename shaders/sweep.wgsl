// The first pass of sight: one invocation for each sector, and one row of workgroups for
// each query. It sets the open cells that are seen, in a cleared window of scratch space.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read> scene: array<u32>;
@group(0) @binding(4) var<storage, read_write> output: array<atomic<u32>>;

var<private> query: Query;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    query = load_Query(job.input, job.first + invocation.y);
    tables = load_Tables(job.tables, 0u);
    if invocation.x == 0u && !is_opaque(query.centre) {
        mark_seen(vec2(0));
    }
    sweep_sector(query.centre, i32(query.radius), invocation.x);
}

fn mark_seen(offset: vec2<i32>) {
    let place = vec2<u32>(offset + i32(query.radius));
    let word = job.scratch + query.scratch + place.y * window_stride(query.radius) + (place.x >> 5u);
    atomicOr(&output[job.output + word], 1u << (place.x & 31u));
}
