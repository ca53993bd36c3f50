// Which parts of a patch an edit can have changed. Twin of the core's light/staleness.rs.

// Which of some parts have a ray that can cross an edit.
fn shaded_parts(edit: Edit, parts: u32) -> u32 {
    let middle = (surface.low + surface.high) >> vec3(1u);
    let slack = ((surface.high - surface.low) >> vec3(1u)) + i32(EDIT_SLACK);
    let low = vec3(edit.low, edit.bottom) - slack;
    let high = vec3(edit.high, edit.top) + slack;
    let gap = max(low - middle, middle - high);
    let tests_sky = (parts & SKY_PART) != 0u && lighting.sky != 0u && max(gap.x, gap.y) <= (high.z - middle.z) * i32(FLATTEST);
    var shaded = select(0u, parts & LAMP_PART, bucket.lamps > LAMPS_WORTH_TESTING);
    let lamps = select(0u, bucket.lamps, (parts & ~shaded & LAMP_PART) != 0u);
    // First the ways to the sky, then the sun, then the lamps.
    for (var number = select(SKY_RAYS, 0u, tests_sky); number <= SKY_RAYS + lamps; number += 1u) {
        var part = select(0u, SUN_PART, sun_share() != 0u);
        var way = sun_ray();
        if number < SKY_RAYS {
            part = select(0u, SKY_PART, surface_way(number).z > 0);
            way = to_sky(surface_way(number));
        } else if number > SKY_RAYS {
            let lamp = listed_lamp(number - SKY_RAYS - 1u);
            part = select(0u, LAMP_PART, may_light(lamp));
            way = lamp_place(lamp) - middle;
        }
        if (part & parts & ~shaded) != 0u && is_met(passage(new_ray(middle, way), low, high)) {
            shaded |= part;
        }
    }
    return shaded;
}

fn stale_parts(stamp: u32) -> u32 {
    let stamps = vec4(lighting.shape_stamp, lighting.sky_stamp, lighting.sun_stamp, lighting.lamp_stamp);
    var parts = dot(select(vec4(0u), vec4(SHAPE_PART, SKY_PART, SUN_PART, LAMP_PART), vec4(stamp) < stamps), vec4(1u));
    for (var number = 0u; number < lighting.edits && (parts & SHAPE_PART) == 0u; number += 1u) {
        let edit = load_Edit(tables.edits, number);
        if edit.stamp > stamp {
            parts |= select(0u, edit.near_parts, squared_gap(vec3(edit.low, edit.bottom), vec3(edit.high, edit.top)) < edit.squared);
            if (edit.shaded_parts & ~parts) != 0u {
                parts |= shaded_parts(edit, edit.shaded_parts & ~parts);
            }
        }
    }
    return select(parts, ALL_PARTS, (parts & SHAPE_PART) != 0u);
}
