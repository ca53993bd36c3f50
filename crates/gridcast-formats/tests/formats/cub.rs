use std::fs;

use gridcast_core::{Axis, Pose, Shape, Texture};
use gridcast_formats as formats;

use crate::common::*;

#[test]
fn a_scene_has_its_faces_colours_door_sprite_and_start() {
    let loaded = load("scene.cub");
    let world = &loaded.world;
    assert_warns(&loaded, &[]);
    assert_eq!(drawing(world), "..#######/###..#..#/#....D..#/#########");
    assert_eq!(world.start(), Some(Pose::new(1.5, 2.5, 180.0)));
    assert_eq!(world.tile_at((5, 2)).shape, Shape::Door(Axis::NorthSouth));
    assert_eq!(world.sprites().map(|(_, sprite)| sprite.position.to_array()).collect::<Vec<_>>(), [[7.5, 2.5]]);
    let wall = world.tile_at((0, 1));
    assert_eq!(wall.walls.map(|face| world.texture(face).unwrap().size().x), [3, 3, 4, 6]);
    assert_eq!(texels(world, wall.floor), [[10, 20, 30, 255]]);
    assert_eq!(texels(world, wall.ceiling.unwrap()), [[40, 50, 60, 255]]);
}

#[test]
fn a_loosely_written_xpm_opens() {
    let texture = formats::load_texture(fixture("wall.xpm")).unwrap();
    assert_eq!(texture.rgba(), [[0; 4], RED, [47, 79, 79, 255], BLUE, BLUE, RED].concat());
    let cut_short = Folder::new().edit("wall.xpm", "3 2 4", "3 9 4");
    assert!(formats::load_texture(cut_short).unwrap_err().to_string().contains("wall.xpm"));
}

#[test]
fn dialects_open() {
    let folder = Folder::new();
    let open = |from, to| formats::load(folder.edit("scene.cub", from, to)).unwrap().world;
    assert_eq!(open("S ./sheet.png", "DO ./sheet.png").door((7, 2)), Some(0.0));
    let textured = open("F 10, 20,30", "F ./sheet.png");
    assert_eq!(texels(&textured, textured.tile_at((1, 2)).floor).len(), 16);
    let spaced = folder.write("spaced.cub", "F1,2,3\n1 1 1\n1 N 1\n1 1 1\n");
    assert_eq!(drawing(&formats::load(spaced).unwrap().world), "###/#.#/###");
}

#[test]
fn what_an_examiner_would_refuse_gets_a_warning() {
    let folder = Folder::new();
    let cases = [
        ("1W0", "100", "no start"),
        ("1W0", "1WN", "2 starts"),
        ("1W0", "W00", "line 12, column 1"),
        ("1W0", "1WK", "\"K\""),
        ("C 40,50,60\n", "", "no C line"),
        ("R 640 480", "MUSIC theme", "line 1 is ignored"),
        ("R 640 480", "F 1,2,3", "line 7 is ignored"),
    ];
    for (from, to, warning) in cases {
        assert_warns(&formats::load(folder.edit("scene.cub", from, to)).unwrap(), &[warning]);
    }
}

#[test]
fn a_value_that_cannot_be_read_is_refused_with_its_line() {
    let folder = Folder::new();
    for colour in ["C 40,50", "C 40,50,256", "C 40,,60", "C 40,5o,60", "C 4,5,6,7", "C"] {
        assert_refused(folder.edit("scene.cub", "C 40,50,60", colour), &["line 8"]);
    }
    assert_refused(folder.write("bare.cub", "F 1,2,3\n"), &["no map"]);
}

#[test]
fn textures_are_found_in_the_maps_parents() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("maps/good")).unwrap();
    let loaded = formats::load(folder.write("maps/good/scene.cub", text("scene.cub"))).unwrap();
    assert_warns(&loaded, &[]);
    assert!(loaded.files.contains(&folder.path("maps/good/wall.xpm")));
}

#[test]
fn a_missing_image_gives_a_placeholder_and_one_warning() {
    let folder = Folder::new();
    fs::remove_file(folder.path("wall.xpm")).unwrap();
    let loaded = formats::load(folder.path("scene.cub")).unwrap();
    assert_warns(&loaded, &["wall.xpm"]);
    let shown = loaded.world.texture(loaded.world.tile_at((0, 1)).walls[0]).unwrap();
    assert_eq!(shown.rgba(), Texture::builtin("missing").unwrap().rgba());
    assert!(folder.saved(&loaded.world).contains("wall.xpm"));
}

#[test]
fn the_xpm_colour_opaque_is_black() {
    let loaded = formats::load(fixture("").with_file_name("editor-fixtures").join("opaque.cub")).unwrap();
    assert_warns(&loaded, &[]);
    assert_eq!(texels(&loaded.world, loaded.world.tile_at((0, 0)).walls[0]), [[0, 0, 0, 255], [0x12, 0x34, 0x56, 255]]);
}
