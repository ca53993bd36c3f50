// Where a patch's samples stand, and the ways in which they look. Twin of the core's light/surface.rs.

struct Surface {
    origin: vec3<i32>,
    across: vec3<i32>,
    down: vec3<i32>,
    outward: vec3<i32>,
    // With `outward`, the axes of its ways.
    tangent: vec3<i32>,
    uphill: vec3<i32>,
    // The box round all its taps.
    low: vec3<i32>,
    high: vec3<i32>,
    is_air: bool,
}

var<private> surface: Surface;
var<private> lighting: Lighting;
var<private> bucket: Bucket;

fn unit(vector: vec3<i32>) -> vec3<i32> {
    return vec3<i32>(vec3<u32>(abs(vector)) * CELL / max(root(u32(dot(vector, vector))), 1u)) * sign(vector);
}

fn quartered(vector: vec2<i32>, quarters: u32) -> vec2<i32> {
    return select(vector, vec2(-vector.y, vector.x), (quarters & 1u) != 0u) * select(1, -1, (quarters & 2u) != 0u);
}

fn lattice_place(number: u32) -> vec2<i32> {
    return vec2<i32>((vec2(number & 3u, number >> 2u) * PATCH_SIDE + 1u) / 3u);
}

fn anchor_place(number: u32) -> vec2<i32> {
    return clamp(lattice_place(number), vec2(i32(INSET)), vec2(i32(PATCH_SIDE - INSET)));
}

fn tap_place(number: u32, tap: u32) -> vec2<i32> {
    return lattice_place(number) + quartered(vec2(i32(TAP_LONG), i32(TAP_SHORT)), tap);
}

fn neighbour(number: u32, side: u32) -> u32 {
    let place = bitcast<vec2<u32>>(vec2(i32(number & 3u), i32(number >> 2u)) + quartered(vec2(1, i32(side >> 2u)), side));
    return select(number, place.y * 4u + place.x, all(place < vec2(4u)));
}

fn surface_point(place: vec2<i32>) -> vec3<i32> {
    return surface.origin + ((surface.across * place.x + surface.down * place.y) >> vec3(10u));
}

fn surface_middle() -> vec3<i32> {
    return surface_point(vec2(i32(PATCH_SIDE / 2u)));
}

fn surface_corner(inner: i32, outer: i32) -> vec3<i32> {
    let rising = max(surface.across, vec3(0)) + max(surface.down, vec3(0));
    let falling = min(surface.across, vec3(0)) + min(surface.down, vec3(0));
    return surface.origin + ((rising * inner + falling * outer) >> vec3(10u));
}

// The height at a corner (Q16) of the slope that a patch lies on, and then how that rises.
fn sloping(corner: vec2<i32>, is_top: bool, height: i32) -> vec3<i32> {
    let stack = load_Stack(tables.stacks, cell_index(corner >> vec2(16u)));
    for (var index = 0u; index < stack.solids; index += 1u) {
        let own = load_Solid(tables.solids, stack.first + index);
        let own_height = select(own.bottom, own.top, is_top);
        if (own.traits & select(SLOPED_BOTTOM, SLOPED_TOP, is_top)) != 0u && (own_height >> COARSER) == height {
            let rise = rise_at(select(own.bottom_slope, -own.top_slope, is_top), corner & vec2(0xffff));
            return vec3(own_height + select(rise, -rise, is_top), select(own.bottom_slope, own.top_slope, is_top)) >> vec3(COARSER);
        }
    }
    return vec3(height, 0, 0);
}

// The world's tables must be open.
fn open_surface(key: vec2<u32>) {
    let kind = key.y & PLANE_KIND;
    let at = bitcast<i32>(key.y) >> PLANE_SHIFT;
    let corner = unpack_pair(key.x ^ PLACE_BIAS) * i32(PATCH_SIDE);
    let cell = i32(CELL);
    var facing: vec3<i32>;
    if kind >= FACING_SIDE {
        var outward = quartered(vec2(0, -1), kind);
        var start = select(vec2(corner.x, at), vec2(at, corner.x), (kind & 1u) != 0u);
        var along = abs(outward.yx);
        if kind >= FACING_CORNER {
            outward = vec2(i32(kind & 1u) * 2, i32(kind & 2u)) - 1;
            start = vec2(corner.x, outward.y * (at * cell - outward.x * corner.x));
            along = vec2(1, -outward.x * outward.y);
        }
        surface.origin = vec3(start + outward * i32(NUDGE), corner.y);
        surface.across = vec3(along * cell, 0);
        surface.down = vec3(0, 0, cell);
        facing = vec3(outward * cell, 0);
    } else {
        let upward = select(1, -1, kind == FACING_DOWN || kind == SLOPING_DOWN);
        var slope = vec3(at, 0, 0);
        if kind >= SLOPING_UP {
            slope = sloping(corner * (1 << COARSER), kind == SLOPING_UP, at);
        }
        let lift = select(i32(NUDGE) + ((abs(slope.y) + abs(slope.z)) >> 8u), 0, kind == IN_THE_AIR);
        surface.origin = vec3(corner, slope.x + upward * lift);
        surface.across = vec3(cell, 0, slope.y);
        surface.down = vec3(0, cell, slope.z);
        facing = vec3(-slope.yz, cell) * upward;
    }
    let outward = unit(facing);
    let tangent = select(unit(vec3(-outward.y, outward.x, 0)), vec3(cell, 0, 0), all(outward.xy == vec2(0)));
    surface.outward = outward;
    surface.tangent = tangent;
    surface.uphill = (outward.yzx * tangent.zxy - outward.zxy * tangent.yzx) >> vec3(10u);
    surface.low = surface_corner(-i32(TAP_LONG), i32(PATCH_SIDE + TAP_LONG));
    surface.high = surface_corner(i32(PATCH_SIDE + TAP_LONG), -i32(TAP_LONG));
    surface.is_air = kind == IN_THE_AIR;
    lighting = load_Lighting(tables.lighting, 0u);
    let square = (surface_middle().xy >> vec2(BUCKET_SHIFT)) & lighting.bucket_mask;
    bucket = load_Bucket(tables.buckets, u32(square.y * (lighting.bucket_mask.x + 1) + square.x));
}

fn listed_lamp(number: u32) -> Lamp {
    return load_Lamp(tables.lamps, scene_word(tables.listed + bucket.first + number));
}

fn surface_way(number: u32) -> vec3<i32> {
    var ways = SKY_WAYS;
    let way = ways[number >> 2u];
    let aside = quartered(way.xy, number);
    return (surface.tangent * aside.x + surface.uphill * aside.y + surface.outward * way.z) >> vec3(10u);
}

// For a way that points up.
fn to_sky(way: vec3<i32>) -> vec3<i32> {
    return vec3(way.xy, max(way.z, i32(LEAST_CLIMB))) * i32(SKY_REACH);
}

fn to_what_is_near(way: vec3<i32>, number: u32) -> vec3<i32> {
    return (way * i32((((number >> 2u) * 3u) & 7u) + 1u)) >> vec3(3u);
}

fn sun_ray() -> vec3<i32> {
    return vec3(lighting.sun, lighting.sun_rise);
}
