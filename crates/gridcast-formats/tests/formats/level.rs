use gridcast_core::{Axis, MetricFrame, Pose, Shape, Texture};
use gridcast_formats::{self as formats, parse_level};

use crate::common::*;

const FROZEN: &str = "version-1.toml";

#[test]
fn version_1_keeps_its_tiles() {
    let world = &load(FROZEN).world;
    assert_eq!(drawing(world), "#########/#...D...#/#.=.###.#/#...#.#.#/#####....");
    let (wall, cracked, door, pane) =
        (world.tile_at((0, 0)), world.tile_at((6, 3)), world.tile_at((4, 1)), world.tile_at((2, 2)));
    assert_eq!(wall.walls.map(|face| world.texture(face).unwrap().size().x)[1..], [4, 1, 6]);
    assert_eq!((wall.floor, wall.ceiling_height), (world.tile_at((3, 1)).floor, 1.5));
    assert_eq!((cracked.name.as_str(), cracked.walls, cracked.resistance), ("cracked", wall.walls, Some(3.0)));
    let rubble = world.tile(cracked.leaves).unwrap();
    assert_eq!((rubble.name.as_str(), rubble.ceiling, rubble.emissive), ("rubble", None, true));
    assert_eq!((door.shape, door.resistance), (Shape::Door(Axis::NorthSouth), Some(f64::INFINITY)));
    assert_eq!(world.texture(door.jamb.unwrap()), Texture::builtin("jamb").ok().as_ref());
    assert_eq!((pane.shape, pane.see_through), (Shape::Thin(Axis::EastWest), true));
    assert_eq!(texels(world, pane.walls[0]), [[0, 128, 255, 128]]);
    assert_eq!([(1, 1), (3, 1), (3, 2)].map(|cell| world.tile_at(cell).floor_height), [0.25, 0.0, 0.25]);
}

#[test]
fn version_1_keeps_its_scene() {
    let mut world = load(FROZEN).world;
    assert_eq!((world.start(), world.time()), (Some(Pose::new(1.5, 1.5, 90.0)), 2.5));
    assert_eq!(world.metric_frame(), MetricFrame::new(0.5, [1.0, 2.0, 0.25]).ok());
    let air = world.atmosphere();
    assert_eq!((air.ambient, air.fog, air.sky.is_some()), ([128, 112, 96], [16, 32, 48], true));
    assert_eq!([air.fog_distance, air.eye_height, air.texture_size], [20.0, 0.6, 2.0]);

    let [coin, guard] = [0, 1].map(|index| world.sprites().nth(index).unwrap().1);
    assert_eq!((coin.bottom, world.texture(coin.texture).unwrap().size().to_array()), (0.25, [2, 4]));
    assert_eq!(
        (guard.name.as_str(), guard.size.to_array(), guard.frame, guard.emissive),
        ("guard", [0.5, 0.75], 1, true)
    );
    assert_eq!([guard.bottom, guard.yaw, guard.frames_per_second, guard.opacity], [0.1, 45.0, 4.0, 0.5]);
    let (_, light) = world.lights().next().unwrap();
    assert_eq!(
        (light.colour, [light.radius, light.intensity, light.yaw, light.spread]),
        ([255, 128, 0], [5.0, 2.0, 180.0, 90.0])
    );

    assert_eq!(world.door((4, 1)), Some(0.25));
    world.advance(5.0).unwrap();
    assert_eq!(world.door((4, 1)), Some(1.0));
    assert_eq!((world.tile_at((5, 2)).name.as_str(), world.tile_at((7, 2)).push_distance), ("rubble", 2));
}

#[test]
fn keys_can_be_wide_or_outside_ascii() {
    let level = |grid: &str, key: &str| format!("version = 1\ngrid = '{grid}'\nlegend.'{key}'.shape = 'block'");
    assert_eq!(drawing(&parse_level(&level("█.█ █", "█")).unwrap()), "#.#.#");
    assert_eq!(drawing(&parse_level(&level("w ..  w ", "w ")).unwrap()), "#..#");
}

#[test]
fn an_overlay_entry_need_not_be_a_valid_tile_alone() {
    let level =
        "version = 1\ngrid = 'T'\noverlays = ['^']\n[legend]\nT = { ceiling_height = 5 }\n'^' = { floor_height = 3 }";
    assert_eq!(parse_level(level).unwrap().floor_height((0.5, 0.5)), 3.0);
}

#[test]
fn errors_name_their_line() {
    let folder = Folder::new();
    let cases = [
        ("time = 2.5", "tim = 2.5", "unknown field `tim`"),
        ("[1.5, 1.5, 90]", "[1.5, 1.5, 90, 0]", "3 values"),
        ("#...#.C.#", "#...#.?.#", "cell 6,3"),
        (" ^ .", " ^ .      ^", "larger than"),
        ("fog = \"#102030\"", "fog = \"grey\"", "#rrggbb"),
        ("fog_distance = 20", "fog_distance = -1", "fog distance"),
        ("builtin:dusk", "builtin:dawn", "dawn"),
        ("frames = 2,", "frames = 3,", "3 columns"),
        ("frames = 2,", "frame = 2,", "unknown field `frame`"),
        ("\"tiles\", \"#ff", "\"tile\", \"#ff", "not a name from [textures]"),
        ("like = \"#\", push", "like = \"P\", push", "circle"),
        ("like = \"#\", push", "like = \",\", push", "only a block"),
        ("leaves = \",\"", "leaves = \"?\"", "not in the legend"),
        ("\"^\" =", "\"^^\" =", "length"),
        ("[[lights]]\nat = [3.5, 1.5]\nradius = 5", "[[lights]]\nat = [3.5, 1.5]\nradius = 50", "radius"),
        ("[[sprites]]\ntexture = \"coin\"\nat = [1.5", "[[sprites]]\ntexture = \"coin\"\nat = [91.5", "outside"),
        ("[[doors]]\nat = [4", "[[doors]]\nat = [3", "no door"),
        ("[[pushwalls]]\nat = [5", "[[pushwalls]]\nat = [3", "nothing can slide"),
    ];
    for (from, to, cause) in cases {
        let line = text(FROZEN).split(from).next().unwrap().matches('\n').count() + 1;
        assert_refused(folder.edit(FROZEN, from, to), &[&format!("line {line}"), cause]);
    }
}

#[test]
fn a_newer_version_is_refused_before_its_keys_are_judged() {
    let folder = Folder::new();
    assert_refused(folder.write("new.toml", "portals = 3\nversion = 4"), &["line 2", "version 4", "newer"]);
    assert_refused(folder.write("new.toml", "grid = '.'"), &["version = 3"]);
}

#[test]
fn a_missing_image_is_a_warning_where_one_can_be_given() {
    let level = "version = 1\ngrid = '.'\natmosphere.sky = 'gone.png'";
    assert_warns(&formats::load(Folder::new().write("level.toml", level)).unwrap(), &["gone.png"]);
    assert!(parse_level(level).unwrap_err().to_string().contains("line 3: gone.png"));
}

#[test]
fn the_manuals_examples_open() {
    let first = |page: &str| parse_level(page.split("```").nth(1).unwrap().trim_start_matches("toml")).unwrap();
    assert_eq!(first(include_str!("../../../../docs/level-format.md")).door((4, 2)), Some(0.0));
    assert_eq!(first(include_str!("../../../../docs/worlds.md")).door((3, 2)), Some(0.0));
    assert_eq!(first(include_str!("../../../../docs/height.md")).floors().len(), 3);
    assert!(first(include_str!("../../../../docs/light.md")).atmosphere().sun.is_some());
}
