// The patches of all worlds, in the scene buffer.
//
// First comes a count of the patches in use. Then a hash table with linear probing, whose slots are a patch's place, its plane,
// its world's tag, its stamp and its address. Then the queue of those to fill, and then the patches.

// No word of a key is zero, which is a word that no key has claimed.
const PLACE_BIAS = 0x80008000u;
const MOST_PROBES = 64u;
const STAMP_WORD = 3u;
const ADDRESS_WORD = 4u;
// An order in the queue is a slot's address with the stale parts above it, and then the address of its world's tables.
const PARTS_SHIFT = 28u;
// The buffer of orders has these two words, and then for each slice of the queue the size of its dispatch.
const WAS_FULL = 0u;
const QUEUED = 1u;

// That of the view's world.
var<private> world_tag: u32;

fn key_of(plane: u32, at: vec2<i32>) -> vec3<u32> {
    let halves = bitcast<vec2<u32>>(at) >> vec2(PATCH_SHIFT);
    return vec3(((halves.x & 0xffffu) | (halves.y << 16u)) ^ PLACE_BIAS, plane, world_tag);
}

fn slot_address(key: vec3<u32>, probe: u32) -> u32 {
    let mixed = (key.x * 0x9e3779b9u) ^ (key.y * 0x85ebca6bu) ^ (key.z * 0xc2b2ae35u);
    let scattered = ((mixed ^ (mixed >> 15u)) * 0x2c1b3c6du) >> 12u;
    return job.light_store + 1u + ((scattered + probe) & (job.light_slots - 1u)) * SLOT_WORDS;
}

fn order_address(number: u32) -> u32 {
    return job.light_store + 1u + job.light_slots * SLOT_WORDS + number * ORDER_WORDS;
}

fn patch_address(number: u32) -> u32 {
    return order_address(job.light_room) + number * PATCH_WORDS;
}
