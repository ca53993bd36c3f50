// Exact sight: one invocation for each cell of a window, and one row of workgroups for each query.
// Twin of `compute_plainly` in src/area/sight.rs.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read> scene: array<u32>;
@group(0) @binding(4) var<storage, read_write> output: array<atomic<u32>>;

fn is_opaque(cell: vec2<i32>) -> bool {
    return (matter_at(cell).flags & OPAQUE) != 0u;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) bit: u32) {
    tables = load_Tables(job.tables, 0u);
    let query = load_Query(job.input, group.y);
    let offset = window_offset(query.radius, group.x, bit);
    let cell = query.centre + offset;
    let in_disc = u32(dot(offset, offset)) <= query.radius * query.radius && contains(cell);
    let seen = in_disc && wedge_contains(load_Wedge(job.second_input, group.y), offset) && sees(query.centre, cell);
    let word = gather_bits(bit, seen);
    if job.merged == 0u {
        if (bit & 31u) == 0u && offset.y <= i32(query.radius) {
            atomicStore(&output[job.output + query.window + group.x * 2u + (bit >> 5u)], word);
        }
    } else if seen {
        let address = job.output + u32(cell.y * ((tables.size.x + 31) >> 5u) + (cell.x >> 5u));
        atomicOr(&output[address], 1u << (u32(cell.x) & 31u));
    }
}
