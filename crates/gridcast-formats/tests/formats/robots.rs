//! Images, Moving AI maps and ROS maps.

use gridcast_core::{MetricFrame, TileId};
use gridcast_formats as formats;

use crate::common::*;

#[test]
fn a_pixel_is_a_wall_if_its_mean_is_under_128() {
    assert_eq!(drawing(&load("cellar.png").world), CELLAR);
    assert_eq!(drawing(&load("office.pgm").world), "#.../##..");
}

#[test]
fn every_depth_and_format_of_image_gives_the_same_cells() {
    let (folder, image) = (Folder::new(), image::open(fixture("office.pgm")).unwrap());
    let forms: [(&str, image::DynamicImage); 5] = [
        ("grey16.png", image.to_luma16().into()),
        ("grey-alpha.PNG", image.to_luma_alpha8().into()),
        ("deep.png", image.to_rgba16().into()),
        ("colour.bmp", image.to_rgb8().into()),
        ("colour.ppm", image.to_rgb8().into()),
    ];
    for (name, image) in forms {
        image.save(folder.path(name)).unwrap();
        assert_eq!(drawing(&formats::load(folder.path(name)).unwrap().world), "#.../##..", "{name}");
    }
}

#[test]
fn an_image_that_lies_about_its_size_is_refused() {
    let folder = Folder::new();
    assert_refused(folder.write("huge.pgm", "P5 9000 10 255 "), &["9000", "8192"]);
    assert_refused(folder.write("short.pgm", "P5 8000 8000 255 abc"), &["cut short"]);
}

#[test]
fn moving_ai_terrain_is_solid_or_open() {
    let folder = Folder::new();
    assert_eq!(drawing(&load("cellar.map").world), CELLAR);
    assert_eq!(load("cellar.map").world.tile_at((4, 1)).name, "W");
    assert_eq!(drawing(&formats::load(folder.edit("cellar.map", "type octile\n", "")).unwrap().world), CELLAR);
}

#[test]
fn a_moving_ai_map_must_match_its_header() {
    let folder = Folder::new();
    assert_refused(folder.edit("cellar.map", "height 4", "height 5"), &["4 of its 5 rows"]);
    assert_refused(folder.edit("cellar.map", "height 4", "height 3"), &["line 8", "more rows"]);
    assert_refused(folder.edit("cellar.map", "width 6", "width 7"), &["line 5", "6 cells"]);
    assert_refused(folder.edit("cellar.map", "width 6", "width 4000000000"), &["4000000000", "8192"]);
    assert_refused(folder.edit("cellar.map", "@.T", "@.?"), &["line 7, column 3"]);
}

#[test]
fn a_ros_map_keeps_its_frame_and_three_states() {
    let loaded = load("office.yaml");
    let world = &loaded.world;
    assert_eq!(drawing(world), "#.../#...");
    assert_eq!([(1, 0), (1, 1), (2, 1)].map(|cell| world.tile_at(cell).name.as_str()), ["unknown"; 3]);
    assert_eq!([(2, 0), (3, 1)].map(|cell| world.cell(cell)), [TileId::EMPTY; 2]);
    assert_eq!(world.metric_frame(), MetricFrame::new(0.05, [-1.5, 2.0, 0.25]).ok());
    assert_eq!((world.tile_at((0, 0)).ceiling_height, world.atmosphere().eye_height), (50.0, 24.0));
    assert_eq!(loaded.files, [fixture("office.yaml"), fixture("office.pgm")]);

    let walled = options(|options| options.unknown_is_solid = true).load(fixture("office.yaml")).unwrap();
    assert_eq!(drawing(&walled.world), "##../###.");
}

#[test]
fn ros_settings_change_what_is_solid() {
    let folder = Folder::new();
    let cases = [
        ("negate: 0", "negate: 1", ".###/..##"),
        ("negate: 0", "negate: True", ".###/..##"),
        ("negate: 0", "mode: raw", "..../##.."),
        ("0.65", "1.0", "#.../...."),
        ("office.pgm", "/home/robot/maps/office.pgm", "#.../#..."),
        ("0.25]", "-nan]", "#.../#..."),
    ];
    for (from, to, cells) in cases {
        assert_eq!(drawing(&formats::load(folder.edit("office.yaml", from, to)).unwrap().world), cells, "{to}");
    }
}

#[test]
fn a_bad_ros_map_is_refused_with_its_line() {
    let folder = Folder::new();
    assert_refused(folder.edit("office.yaml", "office.pgm", "gone.pgm"), &["line 1", "gone.pgm", "no such file"]);
    assert_refused(folder.edit("office.yaml", "0.05", "0,05"), &["line 2", "0,05"]);
    assert_refused(folder.edit("office.yaml", "0.05", "0"), &["line 2", "resolution"]);
    assert_refused(folder.edit("office.yaml", "0.65", "65"), &["line 5", "occupied_thresh"]);
    assert_refused(folder.edit("office.yaml", "resolution", "scale"), &["resolution"]);
}

#[test]
fn the_grey_of_unexplored_cells_is_unknown_whatever_the_threshold() {
    let folder = Folder::new();
    let names = |to: &str| {
        let world = formats::load(folder.edit("office.yaml", "0.196", to)).unwrap().world;
        [(1, 0), (3, 1)].map(|cell| world.tile_at(cell).name == "unknown")
    };
    assert_eq!(names("0.25"), [true, false]);
    assert_eq!(names("0.25\nmode: scale"), [false, false]);

    let mut image = image::GrayImage::from_pixel(60, 40, [205].into());
    for (x, y) in (5..12).flat_map(|x| (25..30).map(move |y| (x, y))) {
        image.put_pixel(x, y, [254].into());
    }
    image.save(folder.path("room.png")).unwrap();
    let path =
        folder.write("room.yaml", text("office.yaml").replace("office.pgm", "room.png").replace("0.196", "0.25"));
    let start = formats::load(&path).unwrap().world.start().unwrap().position;
    assert!((5.0..12.0).contains(&start.x) && (25.0..30.0).contains(&start.y), "{start}");
    let walled = options(|options| options.unknown_is_solid = true).load(&path).unwrap();
    assert_eq!(drawing(&walled.world).matches('.').count(), 7 * 5);
}

#[test]
fn yaml_that_ros_takes_opens() {
    let folder = Folder::new();
    let cases: [(&str, &str, &[&str]); 7] = [
        ("0.25]", ".nan]", &["yaw"]),
        ("0.25]", "-.NaN]", &["yaw"]),
        ("0.196", "0.196\nnegate: 0", &[]),
        ("0.196", "0.196\nnegate: 1", &["`negate` is given different values"]),
        ("0.196", "0.196\n---", &[]),
        ("0.196", "0.196\n---\nnegate: 1", &["first YAML document"]),
        ("image", "%YAML 1.2\n---\nimage", &[]),
    ];
    for (from, to, warnings) in cases {
        let loaded = formats::load(folder.edit("office.yaml", from, to)).unwrap();
        assert_eq!(drawing(&loaded.world), "#.../#...", "{to}");
        assert_warns(&loaded, warnings);
    }
    assert_refused(folder.edit("office.yaml", "-1.5", ".nan"), &["line 3", "origin"]);
    assert_refused(folder.write("bare.yaml", "---\n"), &["image"]);
}

#[test]
fn an_image_whose_walls_are_not_dark_gets_advice() {
    let folder = Folder::new();
    let cases: [([u8; 3], [u8; 3], &[&str]); 7] = [
        ([0, 0, 0], [255, 255, 255], &[]),
        ([200, 0, 0], [150, 255, 150], &[]),
        ([150, 255, 150], [150, 255, 150], &[]),
        ([255, 255, 255], [0, 0, 0], &["inside out"]),
        ([0, 0, 255], [0, 0, 0], &["no cell is open"]),
        ([180, 180, 180], [255, 255, 255], &["no cell is a wall"]),
        ([255, 255, 0], [0, 0, 0], &["light colour"]),
    ];
    for (wall, floor, warnings) in cases {
        let colour = |x, y| image::Rgb(if x % 5 == 0 || y % 3 == 0 { wall } else { floor });
        image::RgbImage::from_fn(6, 4, colour).save(folder.path("room.png")).unwrap();
        let loaded = formats::load(folder.path("room.png")).unwrap();
        assert_warns(&loaded, warnings);
        assert!(loaded.warnings.iter().all(|warning| warning.contains("paint the walls black")));
    }
}

#[test]
fn clear_pixels_of_an_image_are_floor() {
    let folder = Folder::new();
    for floor in [[0, 0, 0, 0], [255, 0, 0, 0], [0, 0, 0, 100]] {
        let colour = |x, y| image::Rgba(if x % 5 == 0 || y % 3 == 0 { [0, 0, 0, 200] } else { floor });
        image::RgbaImage::from_fn(6, 4, colour).save(folder.path("room.png")).unwrap();
        let loaded = formats::load(folder.path("room.png")).unwrap();
        assert_eq!(drawing(&loaded.world), "######/#....#/#....#/######");
        assert_warns(&loaded, &[]);
    }
}
