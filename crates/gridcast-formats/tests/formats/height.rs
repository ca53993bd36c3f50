//! Floors, and the other keys of version 3, in levels and in editors.

use gridcast_core::{Cuboid, FloorCell, Lift, Shape, TileId, World};
use gridcast_formats::{self as formats, parse_level};
use serde_json::{Value, json};

use crate::common::*;

const FROZEN: &str = "version-3.toml";

/// A floor's cells, with a space for nothing.
fn plan(world: &World, floor: usize) -> String {
    let symbol = |x, y| match world.holds(FloorCell::new([x, y], floor)).and_then(|id| world.tile(id)) {
        None => ' ',
        Some(tile) if tile.shape == Shape::Block => '#',
        Some(tile) if matches!(tile.shape, Shape::Door(_)) => 'D',
        Some(_) => '.',
    };
    Vec::from_iter(
        drawing(world)
            .split('/')
            .zip(0..)
            .map(|(row, y)| String::from_iter((0..row.len() as i32).map(|x| symbol(x, y)))),
    )
    .join("/")
}

#[test]
fn a_frozen_level_of_version_3_opens_whole_and_is_saved_whole() {
    let loaded = load(FROZEN);
    assert_warns(&loaded, &[]);
    let folder = Folder::empty();
    let saved = folder.saved(&loaded.world);
    let copy = parse_level(&saved).unwrap();
    assert_eq!(folder.saved(&copy), saved);
    for world in [loaded.world, copy] {
        let upstairs = |x: i32| world.tile_at(FloorCell::new([x, 1], 1));
        assert_eq!((world.floors(), plan(&world, 1)), (&[0.0, 1.25][..], "## # /.D.. /     ".to_owned()));
        assert_eq!((world.start_height(), world.door(FloorCell::new([1, 1], 1))), (Some(1.25), Some(0.5)));
        assert_eq!((world.lift([3, 1]), world.tile_at([3, 1]).lift), (Some(0.5), Some(Lift { to: 1.25, speed: 2.0 })));
        assert_eq!((upstairs(2).thickness, upstairs(2).slab_resistance, upstairs(3).slab), (0.25, Some(3.0), false));
        assert_eq!(Vec::from_iter(upstairs(2).boxes.iter().map(|cuboid| cuboid.to.z)), [0.3, 1.0]);
        assert_eq!(world.tile_at([1, 1]).floor_slope.to_array(), [0.25, -0.125]);
        let water = world.tile_at([2, 1]);
        assert_eq!((water.floor_mirror, water.wade, water.texture_size), (0.5, 0.2, Some(4.0)));
        assert_eq!((world.sprites().next().unwrap().1.bottom, world.objects()[0].floor), (1.25, 1));
        assert_eq!(world.holds(FloorCell::new([0, 1], 1)), Some(TileId::EMPTY));
    }
}

#[test]
fn a_bad_value_is_refused_with_its_line() {
    let folder = Folder::new();
    for (from, to, cause) in [
        ("height = 1.25\ngrid = \"\"\"\n## #", "height = 5000\ngrid = \"\"\"\n## #", "the floor's height is 5000"),
        ("thickness = 0.25", "thickness = -1", "the thickness is -1"),
        ("floor_slope = [0.25, -0.125]", "floor_slope = [9, 0]", "slope is 9"),
        ("floor_slope = [0.25, -0.125]", "floor_slope = [1, 0, 0]", "2 values"),
        ("floor_slope = [0.25, -0.125]", "floor_slope = [1, 0], floor_mirror = 1", "cannot reflect"),
        ("to = [1, 1, 0.3]", "to = [2, 1, 0.3]", "a box's x is 2"),
        ("to = [1, 1, 0.3]", "to = [1, 1, -1]", "least corner"),
        ("mirror = 0.8", "mirror = 1.5", "share is 1.5"),
        ("wade = 0.2", "wade = -1", "wade is -1"),
        ("texture_size = 4", "texture_size = 0", "texture size is 0"),
        ("speed = 2", "speed = 0", "speed is 0"),
        ("speed = 2", "sped = 2", "sped"),
        ("at = [3, 1], height = 0.5", "at = [3, 1], height = 7", "height is 7"),
        ("at = [1, 1], floor = 1", "at = [1, 1], floor = 2", "floor"),
        ("at = [2.5, 1.5], floor = 1", "at = [2.5, 1.5], floor = 2", "the floor is 2"),
        ("at = [0.5, 1.5], floor = 1", "at = [0.5, 1.5], floor = 2", "the floor is 2"),
        (".Dto", ".D?o", "?"),
        (".Dto", ".Dto##", "larger than the 5x3 grid"),
    ] {
        let line = text(FROZEN).split(from).next().unwrap().matches('\n').count() + 1;
        assert_refused(folder.edit(FROZEN, from, to), &[&format!("line {line}"), cause]);
    }
    let floors = "[[floors]]\nheight = 1\ngrid = '.'\n".repeat(16);
    assert_refused(folder.write("tall.toml", format!("version = 3\ngrid = '.'\n{floors}")), &["line 4", "17"]);
}

#[test]
fn in_tiled_a_group_with_a_height_is_a_floor_and_every_key_is_a_property() {
    let property = |(name, value): (&str, &str)| json!({ "name": name, "type": "string", "value": value });
    let layer =
        |name: &str, data: [u8; 4]| json!({ "type": "tilelayer", "name": name, "width": 4, "height": 1, "data": data });
    let keys = [
        ("thickness", "0.5"),
        ("underside", "beams"),
        ("slab_resistance", "2"),
        ("Floor Slope", "0.25, 0"),
        ("boxes", "{ from = [0, 0, 0], to = [0.5, 1, 0.25] }"),
        ("mirror", "0.5"),
        ("wade", "0.125"),
        ("texture_size", "2"),
        ("lift", "{ to = 0.5 }"),
    ];
    let objects = json!([
        { "id": 1, "x": 8, "y": 0, "width": 8, "height": 8, "properties": keys.map(property) },
        { "id": 2, "name": "start", "x": 20, "y": 4, "point": true },
        { "id": 3, "name": "trigger", "x": 20, "y": 4, "point": true },
    ]);
    let upstairs = [
        layer("Floor", [1, 1, 1, 0]),
        layer("Walls", [1, 0, 0, 0]),
        json!({ "type": "objectgroup", "objects": objects }),
    ];
    let group = json!({ "type": "group", "name": "Up", "layers": upstairs, "properties": [{ "name": "height", "type": "float", "value": 1.5 }] });
    let mut map: Value = serde_json::from_str(&text("keep.tmj")).unwrap();
    for (key, value) in [("width", 4), ("height", 1), ("tilewidth", 8), ("tileheight", 8)] {
        map[key] = value.into();
    }
    map["tilesets"] = json!([{ "firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "sheet.png" }]);
    map["layers"] = json!([layer("Walls", [0, 0, 0, 1]), group]);
    let folder = Folder::empty();
    folder.write("sheet.png", std::fs::read(fixture("../editor-fixtures/sheet.png")).unwrap());
    let loaded = formats::load(folder.write("up.tmj", map.to_string())).unwrap();
    let world = &loaded.world;
    assert_warns(&loaded, &["they have no picture: \"trigger\""]);
    assert_eq!((world.floors(), plan(world, 0), plan(world, 1)), (&[0.0, 1.5][..], "...#".into(), "#.. ".into()));
    let tile = world.tile_at(FloorCell::new([1, 0], 1));
    assert_eq!((tile.thickness, tile.slab_resistance, tile.floor_slope.x, tile.mirror), (0.5, Some(2.0), 0.25, 0.5));
    assert_eq!((tile.wade, tile.texture_size, tile.lift), (0.125, Some(2.0), Some(Lift { to: 0.5, speed: 1.0 })));
    assert_eq!(tile.boxes, [Cuboid { from: [0.0; 3].into(), to: [0.5, 1.0, 0.25].into(), texture: None }]);
    assert!(tile.underside.is_some() && tile.properties.is_empty());
    assert_eq!((world.start_height(), world.objects()[0].floor), (Some(1.5), 1));
}

#[test]
fn in_ldtk_levels_at_one_place_are_floors_by_their_depths() {
    let source = std::fs::read_to_string(fixture("../editor-fixtures/ground.ldtk")).unwrap();
    let mut project: Value = serde_json::from_str(&source).unwrap();
    let level = |name: &str, x: i32, depth: i32, cells: [u8; 4]| {
        let mut level = project["levels"][0].clone();
        level["identifier"] = name.into();
        level["worldX"] = x.into();
        level["worldY"] = 0.into();
        level["worldDepth"] = depth.into();
        level["layerInstances"][0]["intGridCsv"] = [cells, [0; 4], [0; 4], [0; 4]].concat().into();
        level
    };
    let levels = [
        level("Ground", 0, 0, [2, 1, 1, 1]),
        level("Cellar", 0, -1, [2; 4]),
        level("Attic", 0, 1, [1, 2, 0, 0]),
        level("Barn", 64, 1, [2; 4]),
    ];
    project["levels"] = levels.to_vec().into();
    let world = formats::load(Folder::empty().write("house.ldtk", project.to_string())).unwrap().world;
    assert_eq!(world.floors(), [0.0, 1.125, 2.25]);
    assert_eq!([0, 1, 2].map(|floor| plan(&world, floor)[..4].to_owned()), ["####", "#...", ".#  "]);
}
