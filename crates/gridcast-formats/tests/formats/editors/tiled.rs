use std::fs;

use gridcast_formats as formats;
use image::{Rgba, RgbaImage, imageops};

use super::samples::*;
use crate::common::*;

#[test]
fn a_hidden_floor_is_left_out_and_hidden_walls_count() {
    let loaded = changed("hidden-floor.tmx", &[("name=\"Walls\"", "name=\"Walls\" visible=\"0\"")]);
    assert_eq!(floor(&loaded.world, (3, 3)), [SHEET_GREEN; 64]);
    assert_eq!(count(&loaded.world, '#'), 28);
    assert_warns(&loaded, &["hidden: \"Floor old\""]);
    let in_group = changed("group-opacity.tmx", &[("opacity=\"0.3\"", "visible=\"0\"")]);
    assert_warns(&in_group, &["hidden: \"Floor\""]);
}

#[test]
fn a_hidden_ceiling_counts_unless_another_is_visible() {
    let ceiling = |changes: &[(&str, &str)]| {
        let world = changed("hidden-floor.tmx", changes).world;
        texels(&world, world.tile_at((3, 3)).ceiling.unwrap())[0]
    };
    assert_eq!(ceiling(&[("Floor old", "Roof old")]), SHEET_BLUE);
    assert_eq!(ceiling(&[("Floor old", "Roof old"), ("Floor", "Roof")]), SHEET_GREEN);
}

#[test]
fn the_walls_are_the_collidable_layer_or_the_visible_one_of_two() {
    assert_eq!(drawing(&open("collidable.tmx").world), "###/#..");
    let loaded = changed("hidden-floor.tmx", &[("Floor old", "Walls")]);
    assert_eq!(count(&loaded.world, '#'), 28);
}

#[test]
fn sprites_take_visibility_opacity_and_tint_from_their_objects_layers_and_groups() {
    let loaded = open("hidden-object.tmx");
    let looks =
        sprites(&loaded.world).into_iter().map(|sprite| (sprite.opacity, texels(&loaded.world, sprite.texture)[0]));
    assert_eq!(looks.collect::<Vec<_>>(), [(0.25, SHEET_GREEN), (0.25, BLACK)]);
    assert_warns(&loaded, &["hidden"]);
    let grouped = |attribute: &str| {
        let start = format!("<group {attribute}><objectgroup");
        let world = changed("hidden-object.tmx", &[("<objectgroup", &start), ("</map>", "</group></map>")]).world;
        sprites(&world).iter().map(|sprite| sprite.opacity).collect::<Vec<_>>()
    };
    assert_eq!(grouped("opacity=\"0.5\""), [0.125; 2]);
    assert_eq!(grouped("visible=\"0\""), [0.0; 0]);
}

#[test]
fn hidden_doors_and_lights_count_and_a_visible_start_wins() {
    let start = r#"visible="0" type="start"/><object type="start" x="52" y="52"/><object visible="0" gid="2" type="lamp" x="8" y="16"/>
        <object visible="0" type="door" x="44" y="44"/>"#;
    let world = changed("hidden-object.tmx", &[("visible=\"0\"/>", start)]).world;
    assert_eq!(world.start().unwrap().position.to_array(), [6.5, 6.5]);
    assert_eq!([world.lights().count(), count(&world, 'D'), sprites(&world).len()], [1, 1, 2]);
}

#[test]
fn a_floor_takes_its_groups_opacity_and_tint() {
    // The red tint leaves nothing of green, so 70% of the backdrop shows.
    let loaded = open("group-opacity.tmx");
    assert_eq!(floor(&loaded.world, (3, 3)), [[50, 48, 47, 255]; 64]);
    assert_warns(&loaded, &[]);
    let half = changed("hidden-floor.tmx", &[("visible=\"0\"", "tintcolor=\"#80ffff80\"")]);
    assert_eq!(floor(&half.world, (3, 3))[0], [0, 99, 50, 255]);
}

#[test]
fn effects_that_are_not_shown_are_named() {
    let effects = r##"name="Walls" opacity="0.5" parallaxx="2" mode="multiply" tintcolor="red""##;
    let changes = [("name=\"Walls\"", effects), ("<image", "<tileoffset y=\"4\"/><image")];
    assert_warns(&changed("polygon.tmx", &changes), &["opacity", "parallax", "blend mode", "\"red\"", "offset"]);
}

#[test]
fn a_tilesets_offset_moves_scales_and_turns_with_its_object() {
    let place = |changes: &[(&str, &str)]| sprites(&changed("tileoffset.tmx", changes).world)[0].position.to_array();
    assert_eq!(place(&[]), [4.5, 4.5]);
    assert_eq!(place(&[("y=\"24\" width=\"8\"", "y=\"24\" width=\"16\"")]), [7.0, 4.5]);
    assert_eq!(place(&[("gid=\"7\"", "gid=\"7\" rotation=\"90\"")]), [0.5, 5.5]);
    assert_eq!(place(&[("name=\"Walls\"", "name=\"Walls\" offsetx=\"8\"")]), [3.5, 4.5]);
}

#[test]
fn a_wide_wall_tile_fills_the_cells_that_it_covers() {
    let loaded = open("big-tile.tmx");
    assert!(drawing(&loaded.world).starts_with("......../......../..##..../..##..../........"));
    assert_eq!(count(&loaded.world, '#'), 4);
    assert_warns(&loaded, &["wider than a cell"]);
    for one_cell in ["tilewidth=\"8\"", "tilewidth=\"16\" tilerendersize=\"grid\""] {
        let loaded = changed("big-tile.tmx", &[("tilewidth=\"16\"", one_cell)]);
        assert_eq!(count(&loaded.world, '#'), 1);
        assert_warns(&loaded, &[]);
    }
    let world = changed("big-tile.tmx", &[("0,0,0,0,0,0,0,0,6,0", "1,0,0,0,0,0,0,0,6,1")]).world;
    assert_eq!([(2, 2), (3, 3), (3, 2)].map(|cell| world.tile_at(cell).name.as_str()), ["1", "1", "6"]);
}

fn map_with_floors(side: u32, cell: u32, tileset: &str, floors: &str) -> String {
    let walls = vec!["0"; (side * side) as usize].join(",");
    format!(
        r#"<map width="{side}" height="{side}" tilewidth="{cell}" tileheight="{cell}">{tileset}{floors}
        <layer name="Walls"><data encoding="csv">{walls}</data></layer></map>"#
    )
}

#[test]
fn floor_tiles_of_any_size_and_offset_lie_where_one_large_picture_has_them() {
    const SIDE: u32 = 5;
    const CELL: u32 = 8;
    let folder = Folder::new();
    folder.write("ground.png", fs::read(sample("sheet.png")).unwrap());
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [width, height] = [(); 2].map(|()| random.u32(1..20));
        let [tile_x, tile_y, layer_x, layer_y] = [(); 4].map(|()| random.i64(-9..10));
        let tile = RgbaImage::from_fn(width, height, |_, _| Rgba([random.u8(..), 9, 9, 255 * random.u8(..2)]));
        tile.save(folder.path("tile.png")).unwrap();
        let gids: Vec<u32> = (0..SIDE * SIDE).map(|_| if random.u8(..4) == 0 { 9 } else { 0 }).collect();
        let tilesets = format!(
            r#"<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="ground.png"/></tileset>
            <tileset firstgid="9"><tileoffset x="{tile_x}" y="{tile_y}"/><tile id="0"><image source="tile.png"/></tile></tileset>"#
        );
        let floors = format!(
            r#"<layer name="Floor"><data encoding="csv">{}</data></layer>
            <layer name="Floor 2" offsetx="{layer_x}" offsety="{layer_y}"><data encoding="csv">{}</data></layer>"#,
            "2,".repeat(gids.len()),
            gids.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
        );
        let map = folder.write("map.tmx", map_with_floors(SIDE, CELL, &tilesets, &floors));
        let world = formats::load(map).unwrap().world;

        let mut whole = RgbaImage::from_pixel(SIDE * CELL, SIDE * CELL, Rgba(SHEET_GREEN));
        for (index, _) in (0..).zip(&gids).filter(|&(_, &gid)| gid != 0) {
            let left = i64::from(index % SIDE * CELL) + tile_x + layer_x;
            let bottom = i64::from((index / SIDE + 1) * CELL) + tile_y + layer_y;
            imageops::overlay(&mut whole, &tile, left, bottom - i64::from(height));
        }
        for (x, y) in (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE)) {
            let wanted = imageops::crop_imm(&whole, x * CELL, y * CELL, CELL, CELL).to_image();
            assert_eq!(floor(&world, (x as i32, y as i32)).concat(), wanted.into_raw(), "seed {seed}, cell {x},{y}");
        }
    }
}

#[test]
fn a_map_with_too_many_overlaps_still_opens() {
    const SIDE: u32 = 128;
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(1);
    RgbaImage::from_fn(64, 64, |x, y| Rgba([x as u8, y as u8, 0, 255])).save(folder.path("many.png")).unwrap();
    let gids: Vec<String> = (0..SIDE * SIDE).map(|_| random.u32(1..=1024).to_string()).collect();
    let tileset = r#"<tileset firstgid="1" tilewidth="2" tileheight="2"><image source="many.png"/></tileset>"#;
    let floors = format!(
        r#"<layer name="Floor" offsetx="1" offsety="1"><data encoding="csv">{}</data></layer>"#,
        gids.join(",")
    );
    let loaded = formats::load(folder.write("map.tmx", map_with_floors(SIDE, 2, tileset, &floors))).unwrap();
    assert_warns(&loaded, &["fitted into one cell"]);
}

#[test]
fn uneven_frames_keep_their_durations_or_are_said_to_be_averaged() {
    let played = |changes: &[(&str, &str)]| {
        let loaded = changed("animated-uneven.tmx", changes);
        let sprite = sprites(&loaded.world)[0];
        let strip = texels(&loaded.world, sprite.texture);
        let frames: Vec<[u8; 4]> = strip[..strip.len() / 8].iter().copied().step_by(8).collect();
        (frames, sprite.frames_per_second, loaded.warnings.concat().contains("averaged"))
    };
    assert_eq!(played(&[]), ([vec![SHEET_GREEN; 20], vec![SHEET_BLUE]].concat(), 10.0, false));
    let each_once = vec![SHEET_GREEN, SHEET_BLUE];
    assert_eq!(played(&[("2000", "1999"), ("\"100\"", "\"1\"")]), (each_once.clone(), 1.0, true));
    assert_eq!(played(&[("\"100\"", "\"0\"")]), (each_once.clone(), 1.0, true));
    let own_rate = r#"><properties><property name="frames_per_second" value="3"/></properties></object></objectgroup>"#;
    assert_eq!(played(&[("/></objectgroup>", own_rate)]), (each_once, 3.0, false));
}

#[test]
fn json_has_the_same_shapes_offsets_and_visibility_as_xml() {
    let json = r#"{"width":8,"height":2,"tilewidth":8,"tileheight":8,
        "tilesets":[{"firstgid":1,"tilewidth":8,"tileheight":8,"image":"sheet.png","tileoffset":{"x":8,"y":0}}],
        "layers":[{"type":"tilelayer","name":"a","data":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]},
        {"type":"objectgroup","visible":1,"properties":[{"name":"shape","value":"block"}],"objects":[
        {"polygon":[{"x":0,"y":0},{"x":18,"y":0},{"x":0,"y":18}]},{"x":32,"y":4,"polyline":[{"x":0,"y":0},{"x":16,"y":0}]},
        {"x":48,"y":-8,"width":20,"height":22,"ellipse":true},{"gid":1,"y":16,"opacity":0.5},{"gid":1,"y":16,"visible":false}]}]}"#;
    let folder = Folder::new();
    folder.write("sheet.png", fs::read(sample("sheet.png")).unwrap());
    let world = formats::load(folder.write("map.tmj", json)).unwrap().world;
    assert_eq!(drawing(&world), "##..####/#......#");
    let placed: Vec<_> = sprites(&world).iter().map(|sprite| (sprite.position.to_array(), sprite.opacity)).collect();
    assert_eq!(placed, [([1.5, 1.5], 0.5)]);
}

#[test]
fn a_script_opens_as_the_json_within_it() {
    assert_eq!(drawing(&open("export.js").world), "####/#..#/####");
    let folder = Folder::new();
    let json = text("keep.tmj");
    let wrappers = [
        ("(function(name,data){\n if(typeof TileMaps === 'undefined') TileMaps = {};\n})(\"a{b\",\n", ");"),
        ("// The keep\nexport const map = ", ";\nfunction start() {}\n"),
    ];
    for (before, after) in wrappers {
        let loaded = formats::load(folder.write("keep.js", format!("{before}{json}{after}"))).unwrap();
        assert_eq!(folder.saved(&loaded.world), folder.saved(&load("keep.tmj").world));
        assert_warns(&loaded, &[]);
    }
    assert_warns(&formats::load(folder.write("two.js", format!("a = {json}; b = {json};"))).unwrap(), &["first"]);
    assert_refused(write_changed(&folder, "export.js", &[("\"tileheight\":8", "\"tileheight\":x")]), &["line 12"]);
    assert_refused(folder.write("bare.js", "onTileMapLoaded('a', { width: 1 });"), &["double quotes"]);
}

#[test]
fn wild_numbers_never_panic() {
    const NUMBERS: [&str; 9] = ["0", "-1", "0.5", "3", "65536", "2147483647", "-1e300", "1e308", "nan"];
    let folder = Folder::new();
    let names = [
        "polygon.tmx",
        "ellipse.tmx",
        "rotated.tmx",
        "polyline-door.tmx",
        "tileoffset.tmx",
        "big-tile.tmx",
        "animated-uneven.tmx",
        "group-opacity.tmx",
        "tile-offset.ldtk",
        "radius-px.ldtk",
        "tile-field.ldtk",
    ];
    for (name, seed) in names.into_iter().flat_map(|name| (0..25).map(move |seed| (name, seed))) {
        let mut random = fastrand::Rng::with_seed(seed);
        let whole = fs::read_to_string(write_changed(&folder, name, &[])).unwrap();
        let symbols: Vec<char> = whole.chars().collect();
        let damaged: String = (symbols.chunk_by(|first, second| first.is_ascii_digit() == second.is_ascii_digit()))
            .map(|run| match run {
                // Single zeros and ones are mostly cells.
                [first, ..] if first.is_ascii_digit() && !matches!(run, ['0' | '1']) && random.u8(..10) == 0 => {
                    random.choice(NUMBERS).unwrap().to_owned()
                }
                _ => run.iter().collect(),
            })
            .collect();
        let error = formats::load(folder.write(name, damaged)).err();
        assert!(error.is_none_or(|error| error.to_string().contains(name)), "{name}, seed {seed}");
    }
}
