// Blasts: one invocation for each leaf of the flattened tree, and one row of workgroups for each blast.
// Twin of `descend_plainly` in the core's area/blast.rs.
//
// An invocation walks from the centre to its leaf, finding each child by the skip indices, and
// writes the cells that no earlier leaf passes through. All paths are about as long as the radius,
// so invocations keep in step and need no stack.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read> scene: array<u32>;
@group(0) @binding(4) var<storage, read_write> output: array<atomic<u32>>;

var<private> query: Query;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    query = load_Query(job.input, job.first + invocation.y);
    if invocation.x >= query.leaf_count {
        return;
    }
    tables = load_Tables(job.tables, 0u);
    let wedge = load_Wedge(job.second_input, job.first + invocation.y);
    let leaf = scene[query.leaves + invocation.x];
    var first_owned = 0u;
    if invocation.x != 0u {
        first_owned = scene[query.leaves + invocation.x - 1u] + 1u;
    }
    var index = 0u;
    var spent = 0u;
    while index <= leaf && spent < query.force {
        let node = query.nodes + index * 3u;
        let skip = scene[node + 1u];
        if skip <= leaf {
            index = skip;
        } else {
            spent = visit(node, spent, index >= first_owned && wedge_contains(wedge, unpack_pair(scene[node])));
            index += 1u;
        }
    }
}

// Returns the force spent up to and including a node; all of it if the walk ends there.
fn visit(node: u32, spent: u32, is_wanted: bool) -> u32 {
    let offset = unpack_pair(scene[node]);
    let cell = query.centre + offset;
    let rest = scene[node + 2u];
    var paid = spent;
    if ((rest >> 16u) & STRAIGHT) == 0u {
        let a = matter_at(cell - vec2(sign(offset.x), 0)).toll;
        let b = matter_at(cell - vec2(0, sign(offset.y))).toll;
        paid += (min(a, b) >> 1u) * (a & b & 1u);
    }
    let force = mul_shift(query.force, weight(rest & 0xffffu), 16u);
    if !contains(cell) || force <= paid {
        return query.force;
    }
    let toll = matter_at(cell).toll;
    if is_wanted {
        deliver(offset, force - paid, force - paid >= matter_at(cell).strength);
    }
    return paid + (toll >> 1u);
}

fn weight(fraction: u32) -> u32 {
    let place = fraction * (query.weight_count - 1u);
    let address = query.weights + (place >> 16u);
    let share = place & 0xffffu;
    return mul_shift(work[address], 65536u - share, 16u) + mul_shift(work[address + 1u], share, 16u);
}

fn deliver(offset: vec2<i32>, force: u32, destroyed: bool) {
    if job.merged == 0u {
        let place = vec2<u32>(offset + i32(query.radius));
        let address = job.output + query.window + place.y * (2u * query.radius + 1u) + place.x;
        atomicStore(&output[address], force | (u32(destroyed) << 31u));
        return;
    }
    let place = bitcast<vec2<u32>>(query.centre + offset - job.corner);
    if all(place < vec2<u32>(job.extent)) {
        let address = job.output + place.y * u32(job.extent.x) + place.x;
        // Whoever wraps the sum pins it at the top, so the order of the blasts never matters.
        if atomicAdd(&output[address], force) > ~force {
            atomicMax(&output[address], FAR);
        }
    }
}
