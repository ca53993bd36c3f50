// Finds the patches that the pixel pass will read, and queues those that are new or stale. One invocation has a band of a column.
//
// It runs in three steps. If the first finds the store full, the second empties that and the third asks again. Otherwise
// those two do nothing, so the host never needs to know.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read_write> scene: array<atomic<u32>>;
// Whether the store was full; the length of the queue; and then for each slice of the queue the size of its dispatch.
@group(0) @binding(4) var<storage, read_write> orders: array<atomic<u32>>;

const WAS_FULL = 0u;
const QUEUED = 1u;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    if job.light_step != ASKING && atomicLoad(&orders[WAS_FULL]) == 0u {
        return;
    }
    if job.light_step == EMPTYING {
        empty_store(group.x * WORKGROUP + index);
        return;
    }
    if work[crowded_flag(group)] != job.is_redo {
        return;
    }
    open_band(group, index);
    var last_key = vec3(0u);
    for (var number = 0u; number < spans; number += 1u) {
        let rows = rows_in_band(slot_of_span(number));
        if rows.x >= rows.y {
            continue;
        }
        let span = open_span(slot_of_span(number));
        if !takes_light(span) {
            continue;
        }
        if (span.style & FLAT) == 0u {
            open_upright_light(span);
        }
        let block = light_block(span);
        for (var row = rows.x & ~(block - 1u); row + 1u < rows.y + block; row += block) {
            let key = key_of(span.plane, light_place(span, row));
            if any(key != last_key) {
                ask_for(key);
            }
            last_key = key;
        }
    }
}

fn empty_store(invocation: u32) {
    for (var word = job.light_store + invocation; word < order_address(0u); word += EMPTYING_WORKGROUPS * WORKGROUP) {
        atomicStore(&scene[word], 0u);
    }
    if invocation != WAS_FULL && invocation < arrayLength(&orders) {
        atomicStore(&orders[invocation], 0u);
    }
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
    if job.light_step == ASKING {
        atomicStore(&orders[WAS_FULL], 1u);
    } else {
        work[0] = 1u;
    }
}

fn ask_for(key: vec3<u32>) {
    let slot = claim_slot(key);
    if slot == FAR || atomicLoad(&scene[slot + ADDRESS_WORD]) == FAR {
        note_full();
        return;
    }
    let now = load_Lighting(tables.lighting, 0u).now;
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
