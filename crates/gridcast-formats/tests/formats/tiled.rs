use std::io::Write;
use std::path::PathBuf;

use base64::Engine;
use flate2::Compression;
use gridcast_core::{Axis, Pose, Shape};
use gridcast_formats as formats;

use crate::common::*;

const SHEET: &str = r#"<tileset firstgid="1" source="sheet.tsx"/>"#;

/// Writes a 3x2 map.
fn map(folder: &Folder, tileset: &str, layers: &str) -> PathBuf {
    let head = r#"<map orientation="orthogonal" width="3" height="2" tilewidth="2" tileheight="2">"#;
    folder.write("map.tmx", format!("{head}\n{tileset}\n{layers}</map>"))
}

fn layer(name: &str, cells: &str) -> String {
    format!(r#"<layer name="{name}"><data encoding="csv">{cells}</data></layer>"#)
}

fn packed(gids: &[u32], compression: &str) -> String {
    let plain: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let mut bytes = Vec::new();
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut bytes, Compression::fast()).write_all(&plain).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut bytes, Compression::fast()).write_all(&plain).unwrap(),
        "zstd" => bytes = ruzstd::encoding::compress_to_vec(&plain[..], ruzstd::encoding::CompressionLevel::Fastest),
        _ => bytes = plain,
    }
    let digits = base64::engine::general_purpose::STANDARD.encode(bytes);
    format!("<layer name=\"A\"><data encoding=\"base64\" compression=\"{compression}\">\n {digits}\n</data></layer>")
}

#[test]
fn objects_and_properties_follow_the_convention() {
    let loaded = load("keep.tmx");
    let world = &loaded.world;
    assert_warns(&loaded, &[]);
    assert_eq!(drawing(world), "#####/#...#/##D##/#...#/#####");
    assert_eq!(world.start(), Some(Pose::new(1.5, 1.5, 90.0)));
    assert_eq!((world.tile_at((2, 2)).shape, world.door((2, 2))), (Shape::Door(Axis::EastWest), Some(0.25)));
    assert_eq!([1, 2, 3].map(|x| world.tile_at((x, 3)).floor_height), [0.25, 0.25, 0.0]);
    assert_eq!((world.atmosphere().fog, world.atmosphere().fog_distance), ([16, 32, 48], 12.0));

    let crate_tile = world.tile_at((3, 2));
    assert_eq!((crate_tile.name.as_str(), crate_tile.resistance), ("crate", Some(3.0)));
    assert_eq!(texels(world, world.tile(crate_tile.leaves).unwrap().floor), [BLUE; 4]);
    let (_, light) = world.lights().next().unwrap();
    assert_eq!((light.position.to_array(), light.radius, light.colour), ([3.5, 1.5], 4.0, [255, 128, 0]));
    let (_, coin) = world.sprites().next().unwrap();
    assert_eq!((coin.name.as_str(), coin.position.to_array(), coin.size.to_array()), ("coin", [1.5, 3.75], [1.0, 0.5]));
    assert_eq!((coin.bottom, coin.frames_per_second), (0.25, 4.0));
    assert_eq!(
        loaded.files,
        ["keep.tmx", "sheet.tsj", "keep.tiled-project", "sheet.png", "coin.tx", "sheet.tsx"].map(fixture)
    );
}

#[test]
fn json_gives_the_same_world_as_xml() {
    let folder = Folder::new();
    let xml = folder.saved(&load("keep.tmx").world);
    assert_eq!(folder.saved(&load("keep.tmj").world), xml);
    assert_eq!(folder.saved(&formats::load(folder.write("keep.json", text("keep.tmj"))).unwrap().world), xml);
}

#[test]
fn json_from_before_version_1_2_opens() {
    let old = r#"{"width":2,"height":1,"tilewidth":2,"tileheight":2,"properties":{"fog_distance":"9"},
        "layers":[{"type":"tilelayer","name":"a","data":[1,0]}],
        "tilesets":[{"firstgid":1,"tiles":{"0":{"image":"sheet.png"}},"tileproperties":{"0":{"resistance":2}}}]}"#;
    let world = formats::load(Folder::new().write("old.json", old)).unwrap().world;
    assert_eq!((world.tile_at((0, 0)).resistance, world.atmosphere().fog_distance), (Some(2.0), 9.0));
    assert_eq!(texels(&world, world.tile_at((0, 0)).walls[0]).len(), 16);
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let folder = Folder::new();
    let elements =
        r#"<layer><data><tile gid="1"/><tile/><tile gid="2"/><tile gid="0"/><tile gid="3"/><tile/></data></layer>"#;
    let packed = ["", "zlib", "gzip", "zstd"].map(|compression| packed(&[1, 0, 2, 0, 3, 0], compression));
    for layer in packed.into_iter().chain([layer("A", "1, 0,2,\n0,3,0"), elements.to_owned()]) {
        assert_eq!(drawing(&formats::load(map(&folder, SHEET, &layer)).unwrap().world), "#.#/.#.", "{layer}");
    }
}

#[test]
fn flipped_tiles_have_flipped_textures() {
    let gids = [0, 0x8000_0000, 0x4000_0000, 0x2000_0000, 0xa000_0000, 0x1000_0000].map(|flips| flips | 1);
    let world = formats::load(map(&Folder::new(), SHEET, &packed(&gids, ""))).unwrap().world;
    let corner = |cell| texels(&world, world.tile_at(cell).walls[0]).iter().position(|&texel| texel == WHITE).unwrap();
    assert_eq!([(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1)].map(corner), [1, 0, 3, 2, 3, 1]);
}

#[test]
fn margins_spacing_and_a_transparent_colour_are_heeded() {
    let tileset = r#"<tileset firstgid="1" tilewidth="1" tileheight="1" margin="1" spacing="1">
        <properties><property name="see_through" value="true"/><property name="shape" value="thin"/></properties>
        <image source="sheet.png" trans="00ff00"/></tileset>"#;
    let world = formats::load(map(&Folder::new(), tileset, &layer("A", "1,2,3,0,0,0"))).unwrap().world;
    assert_eq!([0, 1, 2].map(|x| texels(&world, world.tile_at((x, 0)).walls[0])[0]), [RED, [0; 4], BLUE]);
    assert_eq!(drawing(&world), "===/...");
}

#[test]
fn an_infinite_map_is_as_large_as_its_chunks() {
    let layers = r#"<layer name="A"><data encoding="csv">
        <chunk x="-2" y="-1" width="2" height="1">1,0</chunk><chunk x="2" y="0" width="2" height="1">0,1</chunk>
        </data></layer><objectgroup><object name="start" x="1" y="1"/></objectgroup>"#;
    let world = formats::load(map(&Folder::new(), SHEET, layers)).unwrap().world;
    assert_eq!((drawing(&world).as_str(), world.start()), ("#...../.....#", Some(Pose::new(2.5, 1.5, 0.0))));
}

#[test]
fn the_wall_layer_is_found_by_name_or_chosen() {
    let folder = Folder::new();
    let two = |first, second| map(&folder, SHEET, &(layer(first, "1,0,0,0,0,0") + &layer(second, "0,1,2,0,0,0")));
    for name in ["Walls", "COLLISION", "mainWall_2"] {
        let loaded = formats::load(two("Decor", name)).unwrap();
        assert_eq!(drawing(&loaded.world), ".##/...");
        assert_warns(&loaded, &["Decor"]);
    }
    let unclear = two("Upper", "Lower");
    assert_refused(&unclear, &["--walls", "\"Upper\", \"Lower\""]);
    let chosen = options(|options| (options.walls, options.empty_tiles) = (Some("lower".to_owned()), vec![2]));
    assert_eq!(drawing(&chosen.load(&unclear).unwrap().world), ".#./...");
    assert!(chosen.load(two("A", "B")).unwrap_err().to_string().contains("\"A\", \"B\""));
}

#[test]
fn what_cannot_be_shown_is_named() {
    let folder = Folder::new();
    let objects = r#"<objectgroup><object type="door" x="1" y="1"/><object name="trigger" x="3" y="3"/>
        <object name="far" gid="1" x="90" y="9"/></objectgroup><imagelayer name="Backdrop"/>"#;
    let loaded = formats::load(map(&folder, SHEET, &(layer("A", "1,0,0,0,0,0") + objects))).unwrap();
    assert_warns(&loaded, &["a wall is there", "trigger", "far", "Backdrop"]);
    assert_eq!(drawing(&loaded.world), "#../...");
    assert_warns(&formats::load(folder.edit("keep.tmx", "sheet.tsj", "gone.tsj")).unwrap(), &["gone.tsj"]);
    assert_warns(&formats::load(folder.edit("keep.tmx", "value=\"12\"", "value=\"far\"")).unwrap(), &["fog_distance"]);
}

#[test]
fn data_that_lies_is_refused() {
    let folder = Folder::new();
    let refused = |layers: &str, parts: &[&str]| assert_refused(map(&folder, SHEET, layers), parts);
    refused(&layer("A", "1,0,0,0"), &["layer \"A\"", "row 1", "short of 3x2"]);
    refused(&layer("A", "1,0,0,0,x,0"), &["row 1", "\"x\""]);
    for compression in ["zlib", "gzip", "zstd"] {
        refused(&packed(&vec![0; 1 << 16], compression), &["past 3x2"]);
    }
    refused(&packed(&[0; 6], "lzma"), &["lzma"]);
    let chunk = |x: i32| format!(r#"<chunk x="{x}" y="0" width="1" height="1">1</chunk>"#);
    refused(&layer("A", &(chunk(0) + &chunk(i32::MAX))), &["2147483648", "8192"]);
    refused(&layer("A", &(chunk(0) + &chunk(0))), &["overlap"]);
    refused(&"<group>".repeat(100_000), &["line 3", "nesting"]);
    assert_refused(folder.edit("keep.tmx", "width=\"5\"", "width=\"90000\""), &["90000", "8192"]);
    assert_refused(folder.edit("keep.tmx", "width=\"5\"", "width=\"five\""), &["line 2", "five"]);
    assert_refused(folder.edit("keep.tmx", "</map>", ""), &["line 2", "cut short"]);
    assert_refused(folder.edit("keep.tmx", "orthogonal", "isometric"), &["isometric"]);
}

#[test]
fn references_that_loop_are_refused() {
    let folder = Folder::new();
    assert_refused(folder.edit("keep.tmx", "sheet.tsj", "keep.tmx"), &["not a Tiled tileset"]);
    assert_refused(folder.edit("keep.tmj", "sheet.tsx", "keep.tmj"), &["not a tileset"]);
    let folder = Folder::new();
    folder.edit("coin.tx", "name=", "template=\"coin.tx\" name=");
    assert_refused(folder.path("keep.tmx"), &["coin.tx", "refer on"]);
    folder.edit("sheet.tsx", "name=", "source=\"sheet.tsx\" name=");
    assert_refused(folder.path("keep.tmj"), &["sheet.tsx", "refer on"]);
}
