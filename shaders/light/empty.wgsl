// Empties the store if a request found it full. If not, it cancels the second request, whose size is in `work`.

@group(0) @binding(2) var<storage, read_write> scene: array<u32>;
@group(0) @binding(4) var<storage, read_write> orders: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    if orders[WAS_FULL] == 0u {
        work[0] = 0u;
        return;
    }
    for (var word = job.light_store + invocation.x; word < order_address(0u); word += EMPTYING_WORKGROUPS * WORKGROUP) {
        scene[word] = 0u;
    }
    if invocation.x != WAS_FULL && invocation.x < arrayLength(&orders) {
        orders[invocation.x] = 0u;
    }
}
