// What a ray of light meets. Twin of the core's light/rays.rs.

// Whether either of two points, counted from their cell's corner, is on the solid side of a plane.
fn reaches_cut(rise: vec2<i32>, upward: i32, offset: i32, first: vec3<i32>, last: vec3<i32>) -> bool {
    let depths = (vec2(dot(rise, first.xy), dot(rise, last.xy)) >> vec2(10u)) + upward * vec2(first.z, last.z);
    return max(depths.x, depths.y) + offset + i32(SKIN) >= 0;
}

fn reaches_slope(rise: vec2<i32>, upward: i32, height: i32, first: vec3<i32>, last: vec3<i32>) -> bool {
    return reaches_cut(rise, upward, height - max(rise.x, 0) - max(rise.y, 0), first, last);
}

fn survives_cuts(own: Solid, first: vec3<i32>, last: vec3<i32>) -> bool {
    let toward = select(vec2(-1), vec2(1), vec2(has_leg(own.traits, EAST), has_leg(own.traits, SOUTH)));
    let top = reaches_slope(own.top_slope >> vec2(COARSER), -1, own.top >> COARSER, first, last);
    let bottom = reaches_slope(-(own.bottom_slope >> vec2(COARSER)), 1, -(own.bottom >> COARSER), first, last);
    let wedge = reaches_cut(toward * i32(CELL), 0, -(toward.x + toward.y) * i32(CELL / 2u), first, last);
    return (top || (own.traits & SLOPED_TOP) == 0u) && (bottom || (own.traits & SLOPED_BOTTOM) == 0u) && (wedge || (own.traits & LEGS) == 0u);
}

fn through_pane(pane: Solid, point: vec3<i32>) -> vec3<u32> {
    let pictures = load_TilePictures(tables.pictures, pane.side_row);
    let repeat = select(lighting.repeat, pictures.repeat, pictures.repeat != 0u);
    let extent = pane.high - pane.low;
    let runs_south = extent.y > extent.x;
    let fine = point * (1 << COARSER);
    let along = select(fine.x - pane.slide.x, fine.y - pane.slide.y, runs_south);
    let place = (bitcast<vec2<u32>>(vec2(along, pane.base - fine.z)) * repeat) >> vec2(16u);
    let picture = select(pictures.still & 0xffffu, pictures.still >> 16u, runs_south);
    let level = min(max(bit_length(repeat), FILTER_BITS) - FILTER_BITS, MIP_ENTRIES - 1u);
    let flip = vec2(select(0xffffu, 0u, (pane.traits & READS_FORWARD) != 0u), 0u);
    let texel = texel_at(load_Mip(tables.mips, picture * MIP_ENTRIES + level), place ^ flip);
    let alpha = texel >> 24u;
    let open = 255u - alpha;
    return min((open * open * 255u + 4u * alpha * open * channels(texel)) / (255u * 255u), vec3(255u));
}

// The light that gets to a ray's end. It is one flat loop, over the solids of cell after cell.
fn trace(own: Ray, is_tinted: bool) -> vec3<u32> {
    let end = select(i32(RAY_END), min(ray_times(own, vec3(0, 0, lighting.highest + 1)).z, i32(RAY_END)), own.way.z > 0);
    let step = sign(own.way.xy);
    var cell = own.start.xy >> vec2(10u);
    var stack = load_Stack(tables.stacks, cell_index(cell));
    var index = 0u;
    var passed = vec3(255u);
    var goes_on = true;
    while goes_on {
        let corner = vec3(cell * i32(CELL), 0);
        let met = load_Solid(tables.solids, stack.first + index);
        let times = passage(own, corner + (vec3(met.low, met.bottom) >> vec3(COARSER)), corner + (vec3(met.high, met.top) >> vec3(COARSER)));
        if is_met(times) {
            let first = ray_point(own, max(times.x, 0));
            let last = ray_point(own, min(times.y, i32(RAY_END)));
            if (met.traits & (SLOPED | LEGS)) == 0u || survives_cuts(met, first - corner, last - corner) {
                if (met.traits & PANE) == 0u {
                    passed = vec3(0u);
                    goes_on = false;
                } else if is_tinted {
                    passed = min(passed, through_pane(met, (first + last) >> vec3(1u)));
                }
            }
        }
        index += 1u;
        if index == stack.solids {
            let borders = ray_times(own, vec3((cell + max(step, vec2(0))) * i32(CELL), 0));
            goes_on = goes_on && min(borders.x, borders.y) < end;
            cell += select(vec2(0, step.y), vec2(step.x, 0), borders.x < borders.y);
            stack = load_Stack(tables.stacks, cell_index(cell));
            index = 0u;
        }
    }
    return passed;
}
