use fastrand::Rng;
use gridcast_core::{Corner, Handle, Opening, Placement, Shape, Sprite, Texture, TextureId, Value, World};
use gridcast_formats::parse_level;

use crate::common::*;
use crate::saving::assert_survives;

const FROZEN: &str = "version-2.toml";

#[test]
fn version_2_keeps_its_tiles() {
    let mut world = load(FROZEN).world;
    let [wedge, shop, door, water] = [(5, 0), (5, 1), (2, 1), (4, 1)].map(|cell| world.tile_at(cell).clone());
    assert_eq!((wedge.shape, wedge.properties), (Shape::Wedge(Corner::NorthWest), data("sound = 'wood', hard = true")));
    assert_eq!((texels(&world, shop.roof.unwrap()), shop.roof_height), (vec![RED], Some(3.0)));
    let storeys = shop.storeys.iter().map(|storey| (storey.from, storey.walls.map(|face| texels(&world, face)[0])));
    assert!(storeys.eq([(1.0, [BLUE; 4]), (2.0, [RED, BLUE, RED, BLUE])]));
    assert_eq!((door.opens, door.door_speed, door.shuts_after), (Opening::Split, 2.0, Some(4.0)));
    assert_eq!(water.frames_per_second, 5.0);
    assert_eq!((shop.storeys[0].walls[0].index(), world.texture(TextureId::from_index(2))), (3, None));
    world.advance(1.25).unwrap();
    assert_eq!(world.door((2, 1)), Some(0.5));
}

#[test]
fn version_2_keeps_its_scene_and_data() {
    let mut world = load(FROZEN).world;
    assert!(world.atmosphere().sky_fog && world.atmosphere().smooth);
    assert_eq!(world.properties()["waves"], Value::List(vec![1.into(), 2.5.into(), "boss".into()]));
    assert_eq!(world.properties()["music"], Value::Table([("loops".to_owned(), true.into())].into()));
    let sprite = world.sprite(world.find_sprite(Handle(4)).unwrap()).unwrap();
    assert_eq!((sprite.tint, sprite.plays_once_from, sprite.placement), ([128, 255, 64], Some(2.0), Placement::Whole));
    assert_eq!((sprite.solid_radius, sprite.properties["patrol"].as_integer()), (0.25, Some(7)));
    assert_eq!(world.light_properties(world.find_light(Handle(5)).unwrap()), Some(&data("flickers = true")));
    let [round] = world.objects() else { panic!("{:?}", world.objects()) };
    assert_eq!((&*round.name, &*round.class, round.yaw, round.handle), ("round", "patrol", 45.0, Some(Handle(7))));
    assert!(
        round.position == [2.5, 1.5].into() && round.contains([3.5, 1.5]) && round.properties == data("pace = 0.5")
    );
    let fresh = world.add_sprite(Sprite::new(TextureId::GREY, [0.5, 0.5])).unwrap();
    assert_eq!(world.sprite_handle(fresh), Ok(Handle(10)));
}

#[test]
fn bad_values_name_their_line() {
    let folder = Folder::new();
    let cases = [
        ("last_handle = 9", "last_handle = 0", "from 1"),
        ("[[objects]]", "[[objects]]\nat = [1, 1]\nhandle = 4\n[[objects]]", "a sprite has the handle 4"),
        ("removed_textures = [2]", "removed_textures = [7]", "7 is not an id"),
        ("par = 90", "par = nan", "NaN"),
        ("smooth = true", "smooth = 1", "boolean"),
        ("corner = \"north-west\"", "corner = \"north\"", "north-west"),
        (", corner = \"north-west\"", "", "needs a `corner`"),
        ("shape = \"wedge\", ", "", "needs `shape"),
        ("roof_height = 3", "roof_height = -3", "below the roof"),
        ("from = 2,", "from = 1,", "lowest up"),
        ("from = 2,", "form = 2,", "unknown field `form`"),
        ("\"split\"", "\"swing\"", "slide-back"),
        ("door_speed = 2", "door_speed = 0", "speed is 0"),
        ("shuts_after = 4", "shuts_after = -4", "is -4"),
        ("frames_per_second = 5", "frames_per_second = 500", "is 500"),
        ("tint = \"#80ff40\"", "tint = \"green\"", "#rrggbb"),
        ("placement = \"whole\"", "placement = \"roof\"", "floor"),
        ("properties = { flickers = true }", "properties = 3", "map"),
        (
            "[[objects]]\nname = \"round\"\nclass = \"patrol\"\npoints = [[1, 1], [4, 1], [4, 2]]",
            "[[objects]]",
            "`at` or",
        ),
    ];
    for (from, to, cause) in cases {
        let line = text(FROZEN).split(from).next().unwrap().matches('\n').count() + 1;
        assert_refused(folder.edit(FROZEN, from, to), &[&format!("line {line}"), cause]);
    }
}

#[test]
fn both_versions_are_read_alike_and_the_newest_is_written() {
    let folder = Folder::new();
    for line in [
        "last_handle = 3",
        "properties.a = 1",
        "objects = [{ at = [1, 1] }]",
        "atmosphere.smooth = true",
        "legend.x = { shape = 'wedge', corner = 'south-east' }",
        "legend.x = { frames_per_second = 1 }",
        "legend.x.properties.a = 1",
        "sprites = [{ texture = '#ffffff', at = [0, 0], tint = '#ff0000' }]",
        "lights = [{ at = [0, 0], radius = 1, properties = { a = 1 } }]",
    ] {
        let level = |version: u32| format!("version = {version}\ngrid = '.'\n{line}");
        let [old, new] = [1, 2].map(|version| folder.saved(&parse_level(&level(version)).unwrap()));
        assert!(old == new && new.starts_with("version = 3\n"), "{line}");
    }
}

fn random_text(random: &mut Rng) -> String {
    let parts = ["a", "é", "\"", "'''", "\\", "\n", "\r\n", "\0", ".", " ", "=", "#", "}", "\u{feff}", "1979-05-27"];
    (0..random.usize(0..5)).map(|_| parts[random.usize(0..parts.len())]).collect()
}

fn random_value(random: &mut Rng, depth: u32) -> Value {
    let count = random.usize(0..4);
    match random.u32(0..if depth < 3 { 6 } else { 4 }) {
        0 => random.bool().into(),
        1 => [i64::MIN, i64::MAX, 0, random.i64(..)][count].into(),
        2 => [f64::INFINITY, 1e300, 2.0, random.f64()][count].into(),
        3 => random_text(random).into(),
        4 => Value::List((0..count).map(|_| random_value(random, depth + 1)).collect()),
        _ => Value::Table((0..count).map(|_| (random_text(random), random_value(random, depth + 1))).collect()),
    }
}

#[test]
fn any_data_survives_wherever_it_is_kept() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..40 {
        let mut data = || (0..3).map(|_| (random_text(random), random_value(random, 0))).collect();
        let mut world = World::new(1, 1).unwrap();
        let mut object = gridcast_core::Object::new([-3.0, 0.1]);
        object.properties = data();
        world.set_objects(vec![object]).and_then(|()| world.set_properties(data())).unwrap();
        world.edit_tile(gridcast_core::TileId::EMPTY, |tile| tile.properties = data()).unwrap();
        world.add_tile(gridcast_core::Tile::default()).unwrap();
        assert_survives(&world);
    }
}

#[test]
fn textures_keep_their_ids_round_those_that_were_removed() {
    let mut world = World::new(1, 1).unwrap();
    let ids = [1, 2, 3, 4, 5].map(|red| world.add_texture(Texture::colour([red, 0, 0, 255])).unwrap());
    [0, 2, 4].into_iter().for_each(|index| drop(world.remove_texture(ids[index]).unwrap()));
    let again = assert_survives(&world);
    assert_eq!(ids.map(|id| again.texture(id).map(|texture| texture.rgba()[0])), [None, Some(2), None, Some(4), None]);
}
