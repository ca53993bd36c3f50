//! What a level says is kept, used or named.

use std::fmt::Write;

use gridcast_formats as formats;

use crate::common::*;

const WITH_MISSING: &str = r##"
version = 2
grid = "#."
legend."#" = { shape = "block", walls = "art/wall.png" }
textures.imp = { file = "art/imp.png", frames = 4, directions = 8 }
sprites = [{ texture = "imp", at = [1.5, 0.5], frame = 3 }]
"##;

#[test]
fn a_missing_picture_keeps_its_path_wherever_the_level_goes() {
    let folder = Folder::new();
    let path = folder.write("lacking.toml", WITH_MISSING);
    let world = formats::load(&path).unwrap().world;
    std::fs::create_dir(folder.path("below")).unwrap();
    let unpacked = formats::from_bytes(&formats::to_bytes(&world).unwrap()).unwrap();
    for (world, name, way) in [(&world, "lacking.toml", ""), (&world, "below/a.toml", "../"), (&unpacked, "b.toml", "")]
    {
        formats::save(world, folder.path(name)).unwrap();
        let text = std::fs::read_to_string(folder.path(name)).unwrap();
        assert!(text.contains(&format!("\"{way}art/wall.png\"")) && !text.contains("builtin:missing"), "{text}");
        assert!(text.contains(&format!("\"{way}art/imp.png\", frames = 4, directions = 8")), "{text}");
    }
    std::fs::create_dir(folder.path("art")).unwrap();
    image::RgbaImage::from_pixel(2, 2, RED.into()).save(folder.path("art/wall.png")).unwrap();
    let found = formats::load(folder.path("below/a.toml")).unwrap().world;
    assert_eq!(texels(&found, found.tile_at([0, 0]).walls[0]), [RED; 4]);
}

#[test]
fn each_tile_keeps_its_part_of_a_missing_tileset() {
    let folder = Folder::new();
    let map = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="2" tileheight="2">
        <tileset firstgid="1" tilewidth="2" tileheight="2"><image source="set.png" width="4" height="4"/></tileset>
        <layer name="walls" width="3" height="1"><data encoding="csv">1,0,4</data></layer></map>"#;
    let world = formats::load(folder.write("a.tmx", map)).unwrap().world;
    formats::save(&world, folder.path("a.toml")).unwrap();
    formats::save(&formats::load(folder.path("a.toml")).unwrap().world, folder.path("a.toml")).unwrap();
    let shade = |x: u32, y: u32| [(x / 2 * 100) as u8, (y / 2 * 100) as u8, 0, 255];
    image::RgbaImage::from_fn(4, 4, |x, y| shade(x, y).into()).save(folder.path("set.png")).unwrap();
    let found = formats::load(folder.path("a.toml")).unwrap().world;
    assert_eq!(texels(&found, found.tile_at([0, 0]).walls[0]), [shade(0, 0); 4]);
    assert_eq!(texels(&found, found.tile_at([2, 0]).walls[0]), [shade(2, 2); 4]);
    let beyond = "version = 2\ngrid = '.'\ntextures.a = { file = 'set.png', part = [3, 0, 2, 2] }";
    let refusal = formats::load(folder.write("b.toml", beyond)).unwrap_err().to_string();
    assert!(refusal.contains("line 3") && refusal.contains("right edge"), "{refusal}");
}

#[test]
fn a_key_that_can_have_no_effect_is_named_with_its_line() {
    let folder = Folder::new();
    for (line, key) in [
        ("legend.a = { shape = 'block', opens = 'rise' }", "opens"),
        ("legend.a = { shape = 'thin', shuts_after = 2 }", "shuts_after"),
        ("legend.a = { shape = 'block', jamb = '#ffffff' }", "jamb"),
        ("legend.a = { shape = 'block', frames_per_second = 3 }", "frames_per_second"),
        ("atmosphere.sky_fog = true", "sky_fog"),
        ("lights = [{ at = [0, 0], radius = 2, yaw = 40 }]", "yaw"),
    ] {
        let loaded = formats::load(folder.write("idle.toml", format!("version = 1\ngrid = '.'\n{line}"))).unwrap();
        assert_warns(&loaded, &[&format!("line 3: `{key}` has no effect")]);
    }
    let inherited = "version = 2\ngrid = '.'\nlegend.a.opens = 'rise'\nlegend.b = { like = 'a', shape = 'door' }";
    assert_warns(&formats::load(folder.write("used.toml", inherited)).unwrap(), &[]);
}

#[test]
fn tiles_that_share_large_properties_are_saved_at_the_size_that_they_were_read() {
    let mut text = "version = 2\ngrid = '...'\n[legend.000.properties]\n".to_owned();
    (0..500).for_each(|number| writeln!(text, "p{number} = {number}").unwrap());
    (1..500).for_each(|number| writeln!(text, "[legend.{number:03}]\nlike = '000'\nproperties.p7 = {number}").unwrap());
    let world = formats::parse_level(&text).unwrap();
    let saved = Folder::new().saved(&world);
    assert!(saved.len() < 3 * text.len(), "{}", saved.len());
    assert!(formats::parse_level(&saved).unwrap().tiles().eq(world.tiles()));
}

#[test]
fn a_long_name_cannot_be_copied_without_end() {
    let mut text = format!("version = 2\ngrid = '...'\n[legend.000]\nname = '{}'\n", "n".repeat(1 << 20));
    (1..400).for_each(|number| writeln!(text, "[legend.{number:03}]\nlike = '000'").unwrap());
    assert!(formats::parse_level(&text).unwrap_err().to_string().contains("size of all names and properties"));
}
