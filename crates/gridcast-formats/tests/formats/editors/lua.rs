use std::collections::BTreeMap;

use gridcast_core::{Handle, Value};
use gridcast_formats as formats;

use super::samples::*;
use crate::common::*;

const PROPERTIES: &str = "properties = {}";

#[test]
fn lua_gives_the_same_world_as_xml_under_any_name() {
    assert_eq!(drawing(&open("export.lua").world), "####/#..#/####");
    let folder = Folder::new();
    let xml = folder.saved(&load("keep.tmx").world);
    let assigned = format!("-- The keep\nlocal {}\nreturn keep\n", text("keep.lua").replacen("return", "keep =", 1));
    for map in [fixture("keep.lua"), folder.write("keep.txt", assigned)] {
        assert_eq!(folder.saved(&formats::load(map).unwrap().world), xml);
    }
}

#[test]
fn lua_has_its_own_ways_to_write_shapes_tints_and_references() {
    let layers = r#"layers = {
        { type = "tilelayer", name = "Floor", tintcolor = { 0, 0, 0 }, chunks = {
            { x = -1, y = 0, width = 1, height = 1, data = { 1 } } } },
        { type = "objectgroup", objects = { { id = 7, shape = "ellipse", width = 8, height = 8 } } },"#;
    let properties = r#"properties = { ["boss"] = { id = 7 }, ["badge"] = { ["id"] = 7 } }"#;
    let world = changed("export.lua", &[("layers = {", layers), (PROPERTIES, properties)]).world;
    assert_eq!(drawing(&world), ".####/.#..#/.####");
    assert_eq!(floor(&world, (0, 0)), [BLACK; 64]);
    assert_eq!(world.properties(), &data("boss = 7, badge = { id = 7 }"));
    assert_eq!((world.objects()[0].handle, world.objects()[0].points.len()), (Some(Handle(7)), 24));
}

#[test]
fn a_tileset_is_found_where_it_was_exported_to() {
    let folder = Folder::new();
    let tileset =
        folder.write("s.lua", "return { luaversion = '5.1', tilewidth = 2, tileheight = 2, image = 'sheet.png' }");
    let map = folder.edit("keep.lua", "\"sheet.tsx\"", "'gone.tsx', exportfilename = 's.lua'");
    assert_eq!(floor(&formats::load(map).unwrap().world, (1, 1)), [BLUE; 4]);
    assert_refused(tileset, &["this is a tileset"]);
}

#[test]
fn other_lua_is_a_plain_grid() {
    let own = "return {\n version = 1,\n tilewidth = 8,\n grid = {\n {1,1,1},\n {1,0,1},\n {1,1,1}\n }\n}";
    assert_eq!(drawing(&formats::load(Folder::new().write("own.lua", own)).unwrap().world), "###/#.#/###");
}

#[test]
fn faults_name_their_line() {
    let folder = Folder::new();
    let deep = format!("properties = {}", "{".repeat(100_000));
    let cases = [
        ("properties = load()", "line 10: expected a table"),
        ("properties = { a = 1 b = 2 }", "line 10: expected a comma"),
        ("properties = { a = 1, 2 }", "line 10: a table mixes"),
        ("properties = { a = '\\q' }", "line 10: expected an escape"),
        ("properties = {} --[[", "line 10: a long string"),
        ("properties = {\n\n}, class = 7", "line 12"),
        (&deep, "line 10: the depth of nesting"),
    ];
    for (fault, message) in cases {
        assert_refused(write_changed(&folder, "export.lua", &[(PROPERTIES, fault)]), &[message]);
    }
    assert_refused(write_changed(&folder, "export.lua", &[("\n}", "")]), &["cut short"]);
}

/// Any value, and one of the ways to write it.
fn literal(random: &mut fastrand::Rng, depth: usize) -> (Value, String) {
    const PARTS: [(&str, &str); 7] =
        [("\"", "\\\""), ("\\", "\\\\"), ("\n", "\\n"), ("é", "\\195\\169"), ("é", "é"), ("--", "--"), ("}'", "}'")];
    const SEPARATORS: [&str; 4] = [",", " ;\n", ", -- {\n", "--[=[ ]]\n]=],"];
    let separator = random.choice(SEPARATORS).unwrap();
    match random.u8(..if depth == 0 { 5 } else { 7 }) {
        0 => (true.into(), "true".into()),
        1 => Some(random.i64(..)).map(|whole| (whole.into(), whole.to_string())).unwrap(),
        2 => Some(f64::from(random.i16(..)) / 1024.0).map(|number| (number.into(), format!("{number:e}"))).unwrap(),
        3 => ("a]]\\n".into(), "[=[\na]]\\n]=]".into()),
        4 => {
            let (text, written): (String, String) = (0..random.u8(..5)).map(|_| random.choice(PARTS).unwrap()).unzip();
            (text.as_str().into(), format!("\"{written}\""))
        }
        5 => {
            let (items, written): (Vec<_>, Vec<_>) = (0..random.u8(..4)).map(|_| literal(random, depth - 1)).unzip();
            (Value::List(items), format!("{{{}}}", written.join(separator)))
        }
        _ => {
            let (first, bare) = literal(random, depth - 1);
            let (second, quoted) = literal(random, depth - 1);
            let members = BTreeMap::from([("a".to_owned(), first), ("b c".to_owned(), second)]);
            (
                Value::Table(members.into_iter().collect()),
                format!("{{a={bare}{separator}['b c'] = {quoted}{separator}}}"),
            )
        }
    }
}

#[test]
fn any_literal_comes_back_as_it_was_written() {
    let folder = Folder::new();
    for seed in 0..100 {
        let (value, written) = literal(&mut fastrand::Rng::with_seed(seed), 3);
        let map = write_changed(&folder, "export.lua", &[(PROPERTIES, &format!("properties = {{ x = {written} }}"))]);
        assert_eq!(formats::load(map).unwrap().world.properties()["x"], value, "{written}");
    }
}
