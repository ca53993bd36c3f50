// Which open cells a centre sees: those of `sees` in the core's area/line.rs, in steps that grow with the
// area. The pass supplies `is_opaque` and `mark_seen`.
//
// An eighth of the disc has cells (along, across) with across ≤ along, and is cut into `radius` sectors
// of equal slope. A cell hides the slopes between its two outermost corners, which is always more than a
// sector holds. So what is left of a sector is one gap, and a cell can only trim it from an end. A line
// moved a hair to one side or the other is clear if its slope lies in a gap, or at an end of one.

// Slopes are fractions, across over along, with parts of at most 1,025.
fn is_less(a: vec2<i32>, b: vec2<i32>) -> bool {
    return a.x * b.y < b.x * a.y;
}

fn low_corner(along: i32, across: i32) -> vec2<i32> {
    return vec2(2 * across - 1, 2 * along + 1);
}

fn high_corner(along: i32, across: i32) -> vec2<i32> {
    return vec2(2 * across + 1, 2 * along - 1);
}

// `number` counts to eight times the radius, so that neighbouring invocations read neighbouring cells.
fn sweep_sector(centre: vec2<i32>, radius: i32, number: u32) {
    let eighth = number / u32(max(radius, 1));
    let sector = i32(number - eighth * u32(radius));
    let signs = vec2(1) - 2 * vec2<i32>(vec2(eighth, eighth >> 1u) & vec2(1u));
    let outward = signs * select(vec2(1, 0), vec2(0, 1), eighth >= 4u);
    let sideways = signs - outward;
    var low = vec2(sector, radius);
    var high = vec2(sector + 1, radius);
    var along = 1;
    var across = 0;
    // The first cell at this distance that the gap may touch.
    var first = 0;
    var going = eighth < 8u && radius > 0 && !is_opaque(centre);
    while going {
        let offset = along * outward + across * sideways;
        if is_opaque(centre + offset) {
            // Cells are taken from low to high, and only on the diagonal can one hide its neighbour's centre.
            if is_less(low, low_corner(along, across)) {
                high = select(high, low_corner(along, across), is_less(low_corner(along, across), high));
            } else if is_less(low, high_corner(along, across)) {
                low = high_corner(along, across);
            }
        } else if !is_less(vec2(across, along), low) && !is_less(high, vec2(across, along)) {
            mark_seen(offset);
        }
        across += 1;
        if !is_less(low_corner(along, across), high) {
            along += 1;
            first += i32(!is_less(low, high_corner(along, first)));
            across = first;
        }
        going = is_less(low, high) && along * along + first * first <= radius * radius;
    }
}
