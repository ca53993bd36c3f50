use gridcast_core::Pose;
use gridcast_formats as formats;

use crate::common::*;

#[test]
fn entities_follow_the_convention() {
    let loaded = load("keep.ldtk");
    let world = &loaded.world;
    assert_warns(&loaded, &["Below/Crypt", "Trigger"]);
    assert_eq!(drawing(world), "#####/#...#/##D##/#...#/#####");
    assert_eq!(world.start(), Some(Pose::new(1.5, 1.5, 90.0)));
    assert_eq!(world.lights().map(|(_, light)| light.intensity).collect::<Vec<_>>(), [0.5]);
    assert_eq!(world.sprites().map(|(_, sprite)| sprite.position.to_array()).collect::<Vec<_>>(), [[1.5, 3.5]]);
    assert_eq!(world.atmosphere().ambient, [64; 3]);
}

#[test]
fn values_show_their_colour_under_their_tiles() {
    let world = load("keep.ldtk").world;
    let face = |cell| texels(&world, world.tile_at(cell).walls[0]);
    assert_eq!(face((0, 0)), [WHITE, RED, RED, RED]);
    assert_eq!([face((1, 0))[0], face((1, 0))[3]], [[255, 255, 0, 255], [128, 96, 64, 255]]);
    assert!(face((3, 2)).contains(&[32, 64, 192, 255]));
    assert_eq!([(0, 0), (3, 2)].map(|cell| world.tile_at(cell).name.as_str()), ["rock", "2"]);
    assert_eq!(texels(&world, world.tile_at((1, 1)).floor), [BLUE; 4]);
}

#[test]
fn a_tile_can_be_faded_and_a_black_one_leaves_the_colour_showing() {
    let folder = Folder::new();
    let face = |path| {
        let world = formats::load(path).unwrap().world;
        texels(&world, world.tile_at((0, 0)).walls[0])
    };
    assert_eq!(face(folder.edit("keep.ldtk", "\"f\": 1", "\"f\": 1, \"a\": 0.2"))[3], [153, 76, 51, 255]);
    image::RgbImage::new(4, 4).save(folder.path("sheet.png")).unwrap();
    assert!(face(folder.path("keep.ldtk")).contains(&[128, 96, 64, 255]));
}

#[test]
fn a_level_of_another_world_is_read_from_its_own_file() {
    for name in ["crypt", "Below/Crypt"] {
        let loaded = options(|options| options.level = Some(name.to_owned())).load(fixture("keep.ldtk")).unwrap();
        assert_eq!((drawing(&loaded.world).as_str(), loaded.world.tile_at((0, 0)).name.as_str()), ("#../..#", "rock"));
        assert!(loaded.files.contains(&fixture("crypt.ldtkl")));
    }
}

#[test]
fn options_choose_the_walls() {
    let open = |options: formats::Options| drawing(&options.load(fixture("keep.ldtk")).unwrap().world);
    assert_eq!(open(options(|options| options.empty_tiles = vec![1])), "...../...../..D#./...../.....");
    assert_eq!(open(options(|options| options.walls = Some("Floor".to_owned()))), "...../.#.../..D../...../.....");
}

#[test]
fn faults_name_the_level_and_layer() {
    let folder = Folder::new();
    assert_refused(
        folder.edit("keep.ldtk", "[1,1,1,", "[1,"),
        &["level \"Keep\"", "layer \"Collisions\"", "23 values"],
    );
    assert_refused(folder.edit("keep.ldtk", "[1,1,1,", "[1,true,"), &["line"]);
    assert_refused(folder.path("crypt.ldtkl"), &["--level"]);

    let folder = Folder::new();
    let level = |name: &str| options(|options| options.level = Some(name.to_owned())).load(folder.path("keep.ldtk"));
    assert!(level("Attic").unwrap_err().to_string().contains("\"Castle/Keep\", \"Below/Crypt\""));
    folder.edit("crypt.ldtkl", "\"coordId\": 5", "\"coordId\": 6");
    assert!(level("Crypt").unwrap_err().to_string().contains("cell 6"));
    folder.write("crypt.ldtkl", "{");
    let message = level("Crypt").unwrap_err().to_string();
    assert!(["keep.ldtk", "crypt.ldtkl", "cut short"].iter().all(|part| message.contains(part)), "{message}");
}
