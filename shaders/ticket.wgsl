// Ends every submission. A device that has been reset can skip kernels and still copy buffers, so the host
// believes a result only if this has counted every submission so far.

@group(0) @binding(0) var<storage, read_write> count: u32;

@compute @workgroup_size(1)
fn main() {
    count += 1u;
}
