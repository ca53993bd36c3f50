// What every kernel binds. The constants, the structs and their `load_` functions come from Rust:
// see src/gpu/shaders.rs. So does binding 3, `work`: the dispatch's inputs, then any scratch space.

@group(0) @binding(0) var<uniform> job: Job;

var<private> tables: Tables;
