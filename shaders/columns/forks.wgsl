// The parts of a ray that wait their turn. They are kept in the column's memory, since registers are scarce.

// The core's render/span.rs says what each member is.
struct Fork {
    cell: vec2<i32>,
    face: u32,
    window: Window,
    eye: vec2<i32>,
    eye_height: i32,
    lens: u32,
}

var<private> waiting: u32;
// Whether one found no room, so that the strip must be done again.
const CRAMPED = 1u;

fn fork_with(own: Window) -> Fork {
    return Fork(walk.cell, walk.face, own, view.eye, view.eye_height, lens);
}

fn fork_word(word: u32) -> u32 {
    return column_word(1u + job.layers + job.slots * SPAN_WORDS + waiting * FORK_WORDS + word);
}

fn pack_pair(pair: vec2<i32>) -> u32 {
    return (bitcast<u32>(pair.x) & 0xffffu) | (bitcast<u32>(pair.y) << 16u);
}

fn put_fork(part: Fork) {
    if waiting == job.forks {
        note(CRAMPED, true);
        return;
    }
    work[fork_word(0u)] = pack_pair(part.cell);
    work[fork_word(1u)] = bitcast<u32>(part.window.top);
    work[fork_word(2u)] = u32(part.window.bottom - part.window.top) | (part.face << 13u) | (part.window.last_event << 16u);
    work[fork_word(3u)] = part.window.room | (part.window.floor << 16u);
    work[fork_word(4u)] = part.window.since;
    if TALL {
        work[fork_word(5u)] = bitcast<u32>(part.eye.x);
        work[fork_word(6u)] = bitcast<u32>(part.eye.y);
        work[fork_word(7u)] = bitcast<u32>(part.eye_height);
        work[fork_word(8u)] = part.lens;
    }
    waiting += 1u;
}

// Takes up the part that waited last.
fn take_fork() {
    waiting -= 1u;
    let top = bitcast<i32>(work[fork_word(1u)]);
    let mixed = work[fork_word(2u)];
    let indices = work[fork_word(3u)];
    window = Window(top, top + i32(mixed & 0x1fffu), indices & 0xffffu, indices >> 16u, work[fork_word(4u)], mixed >> 16u);
    if TALL {
        lens = work[fork_word(8u)];
        look_through(lens, bitcast<vec2<i32>>(vec2(work[fork_word(5u)], work[fork_word(6u)])));
        view.eye_height = bitcast<i32>(work[fork_word(7u)]);
        set_off();
    }
    move_to(unpack_pair(work[fork_word(0u)]), (mixed >> 13u) & 7u);
}
