// What every kernel binds. The constants, the structs and their `load_` functions come from Rust:
// see src/gpu/shaders.rs.

@group(0) @binding(0) var<uniform> job: Job;
// The dispatch's inputs, then its scratch space.
@group(0) @binding(3) var<storage, read_write> work: array<u32>;

var<private> tables: Tables;
