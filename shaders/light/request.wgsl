// Finds the patches that the pixel pass will read, and queues those that are new or stale. One invocation has a band of a column.
//
// If it finds the store full, empty.wgsl empties that and it runs again. The host never needs to know.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read_write> scene: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> orders: array<atomic<u32>>;

// The span whose samples are being gone through, their rows that are left, and the number of the next span.
var<private> sampled: Span;
var<private> sample_row: u32;
var<private> samples_end: u32;
var<private> span_number: u32;
var<private> last_key: vec3<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    if work[crowded_flag(group)] != job.is_redo {
        return;
    }
    open_band(group, index);
    world_tag = load_Lighting(tables.lighting, 0u).tag;
    let now = load_Lighting(tables.lighting, 0u).now;
    var is_done = false;
    while !is_done {
        is_done = !seek_wanted(now);
        if !is_done {
            ask_for(last_key, now);
        }
    }
}

// Goes on to the next sample whose patch may need asking for. Few do, so these loops are kept small.
fn seek_wanted(now: u32) -> bool {
    var is_wanted = false;
    while !is_wanted && (sample_row < samples_end || span_number < spans) {
        if sample_row >= samples_end {
            open_next_span();
        }
        while !is_wanted && sample_row < samples_end {
            let key = key_of(sampled.plane, light_place(sampled, sample_row));
            if any(key != last_key) {
                is_wanted = !is_ready(key, now);
            }
            last_key = key;
            sample_row += light_block(sampled);
        }
    }
    return is_wanted;
}

fn open_next_span() {
    span_number = next_in_band(span_number);
    if span_number < spans {
        let slot = slot_of_span(span_number);
        let rows = rows_in_band(slot);
        sampled = open_span(slot);
        if (sampled.style & FLAT) == 0u {
            open_upright_light(sampled);
        }
        sample_row = rows.x & ~(light_block(sampled) - 1u);
        samples_end = select(0u, rows.y + light_block(sampled) - 1u, takes_light(sampled));
        span_number += 1u;
    }
}

// Whether a key's first slot has its patch, which is fresh or queued.
fn is_ready(key: vec3<u32>, now: u32) -> bool {
    let slot = slot_address(key, 0u);
    let found = vec4(scene_word(slot), scene_word(slot + 1u), scene_word(slot + 2u), scene_word(slot + STAMP_WORD));
    return all(found == vec4(key, now)) && scene_word(slot + ADDRESS_WORD) != FAR;
}

// Each word of a key is claimed on its own. Only those who agree on one go on to the next, so a slot ends up with a whole key.
fn claim_slot(key: vec3<u32>) -> u32 {
    var probe = 0u;
    var word = 0u;
    while word < 3u && probe < MOST_PROBES {
        let address = slot_address(key, probe) + word;
        let wanted = select(select(key.z, key.y, word == 1u), key.x, word == 0u);
        let found = atomicLoad(&scene[address]);
        if found == 0u {
            // The next turn reads what came of it.
            _ = atomicCompareExchangeWeak(&scene[address], 0u, wanted);
        } else {
            probe += u32(found != wanted);
            word = select(0u, word + 1u, found == wanted);
        }
    }
    return select(FAR, slot_address(key, probe), word == 3u);
}

fn note_full() {
    if job.is_asking_again == 0u {
        atomicStore(&orders[WAS_FULL], 1u);
    } else {
        work[0] = 1u;
    }
}

fn ask_for(key: vec3<u32>, now: u32) {
    let slot = claim_slot(key);
    if slot == FAR || atomicLoad(&scene[slot + ADDRESS_WORD]) == FAR {
        note_full();
        return;
    }
    if atomicLoad(&scene[slot + STAMP_WORD]) == now {
        return;
    }
    // Of all who ask, one sees the old stamp.
    let stamp = atomicExchange(&scene[slot + STAMP_WORD], now);
    var parts = 0u;
    if stamp == 0u {
        let number = atomicAdd(&scene[job.light_store], 1u);
        atomicStore(&scene[slot + ADDRESS_WORD], select(FAR, patch_address(number), number < job.light_room));
        if number >= job.light_room {
            note_full();
            return;
        }
        parts = ALL_PARTS;
    } else if stamp != now {
        open_surface(key.xy);
        parts = stale_parts(stamp);
    }
    if parts != 0u {
        let number = atomicAdd(&orders[QUEUED], 1u);
        atomicStore(&scene[order_address(number)], slot | (parts << PARTS_SHIFT));
        atomicStore(&scene[order_address(number) + 1u], view.world);
        let slice = FIRST_SLICE + number / PATCHES_A_SLICE * 3u;
        atomicAdd(&orders[slice], 1u);
        atomicStore(&orders[slice + 1u], 1u);
        atomicStore(&orders[slice + 2u], 1u);
    }
}
