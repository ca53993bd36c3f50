//! The keys of light, in levels and in editors.

use gridcast_core::{Sun, World};
use gridcast_formats::{self as formats, parse_level};
use serde_json::{Value, json};

use crate::common::*;

const FROZEN: &str = "version-3-light.toml";

fn assert_has_every_key(world: &World) {
    let mut sun = Sun::new(135.0, 20.5);
    (sun.colour, sun.intensity) = ([255, 224, 192], 2.0);
    let air = world.atmosphere();
    assert_eq!((air.sun, air.sky_light, air.occlusion), (Some(sun), [64, 80, 128], 0.5));
    let lamps = Vec::from_iter(world.lights().map(|(_, light)| (light.height, light.pitch)));
    assert_eq!(lamps, [(Some(1.75), -40.0), (None, 0.0)]);
    assert!(world.sprites().next().unwrap().1.shadow);
}

#[test]
fn a_frozen_level_with_light_opens_whole_and_is_saved_whole() {
    let loaded = load(FROZEN);
    assert_warns(&loaded, &[]);
    assert_has_every_key(&loaded.world);
    assert_has_every_key(&parse_level(&Folder::empty().saved(&loaded.world)).unwrap());
    assert_has_every_key(&formats::from_bytes(&formats::to_bytes(&loaded.world).unwrap()).unwrap());
}

#[test]
fn a_bad_value_is_refused_with_its_line_and_an_idle_one_is_pointed_out() {
    let folder = Folder::new();
    for (from, to, cause) in [
        ("pitch = 20.5", "pitch = 91", "the sun's pitch is 91"),
        ("pitch = 20.5, ", "", "pitch"),
        ("yaw = 135", "yaw = nan", "the sun's yaw"),
        ("intensity = 2", "intensity = 9", "the sun's intensity is 9"),
        ("intensity = 2", "strength = 2", "strength"),
        ("#ffe0c0", "warm", "#rrggbb"),
        ("#405080", "#40508", "#rrggbb"),
        ("occlusion = 0.5", "occlusion = 50", "the occlusion is 50"),
        ("height = 1.75", "height = 1e9", "the light's height"),
        ("pitch = -40", "pitch = -140", "the light's pitch is -140"),
        ("shadow = true", "shadow = 1", "boolean"),
    ] {
        let line = text(FROZEN).split(from).next().unwrap().matches('\n').count() + 1;
        assert_refused(folder.edit(FROZEN, from, to), &[&format!("line {line}"), cause]);
    }
    assert_warns(&formats::load(folder.edit(FROZEN, ", spread = 90", "")).unwrap(), &["`pitch` has no effect"]);
}

#[test]
fn in_tiled_every_key_is_a_property() {
    let properties = |given: Value| {
        Vec::from_iter(given.as_object().unwrap().iter().map(|(name, value)| {
            let kind = if value.is_string() {
                "string"
            } else if value.is_boolean() {
                "bool"
            } else {
                "float"
            };
            json!({ "name": name, "type": kind, "value": value })
        }))
    };
    let object = |name: &str, given: Value| json!({ "name": name, "x": 12, "y": 4, "point": true, "properties": properties(given) });
    let objects = [
        object("lamp", json!({ "height": 1.75, "pitch": -40, "spread": 90 })),
        object("lamp", json!({})),
        object("tree", json!({ "texture": "tree", "shadow": true })),
    ];
    let sun = "{ yaw = 135, pitch = 20.5, colour = '#ffe0c0', intensity = 2 }";
    let map = json!({
        "type": "map", "orientation": "orthogonal", "width": 3, "height": 1, "tilewidth": 8, "tileheight": 8,
        "properties": properties(json!({ "sun": sun, "sky_light": "#405080", "occlusion": 0.5 })),
        "tilesets": [{ "firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "sheet.png" }],
        "layers": [
            { "type": "tilelayer", "name": "Walls", "width": 3, "height": 1, "data": [1, 0, 0] },
            { "type": "objectgroup", "objects": objects },
        ],
    });
    let folder = Folder::empty();
    folder.write("sheet.png", std::fs::read(fixture("../editor-fixtures/sheet.png")).unwrap());
    let loaded = formats::load(folder.write("lit.tmj", map.to_string())).unwrap();
    assert_warns(&loaded, &[]);
    assert_has_every_key(&loaded.world);
}
