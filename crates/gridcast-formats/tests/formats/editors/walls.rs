//! Walls that Tiled authors mark by a tile's property, or draw as shapes.

use gridcast_core::Result;
use gridcast_formats::{self as formats, Loaded};

use super::samples::*;
use crate::common::*;

/// Covers the first two cells.
const BAR: &str = r#"<object width="16" height="8"/>"#;

fn tiles(attributes: &str, cells: &str) -> String {
    format!(r#"<layer {attributes}><data encoding="csv">{cells}</data></layer>"#)
}

fn shapes(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

/// A row of four cells. Tile 1 is red and unmarked, 2 is green and collides, and 3 is blue and does not.
fn row(layers: &[String], walls: Option<&str>) -> Result<Loaded> {
    let mark = |id, flag| {
        format!(r#"<tile id="{id}"><properties><property name="collides" value="{flag}"/></properties></tile>"#)
    };
    let text = format!(
        r#"<map width="4" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" tilewidth="8" tileheight="8"><image source="sheet.png"/>{}{}</tileset>{}</map>"#,
        mark(1, true),
        mark(2, false),
        layers.concat()
    );
    written(&text, &options(|options| options.walls = walls.map(str::to_owned)))
}

fn walls_of(layers: &[String], walls: Option<&str>) -> String {
    drawing(&row(layers, walls).unwrap().world)
}

#[test]
fn marked_tiles_are_walls_and_the_rest_is_floor() {
    const ROOM: &str = "####/#..#/#..#/####";
    let loaded = open("collides.tmx");
    assert_eq!(drawing(&loaded.world), ROOM);
    assert_eq!([(1, 1), (2, 2)].map(|cell| floor(&loaded.world, cell)[0]), [SHEET_RED, SHEET_BLUE]);
    assert_eq!(loaded.world.tile_at((0, 0)).properties, data("collides = true"));
    assert_warns(&loaded, &[]);
    for mark in [r#""Collide" type="bool""#, r#""solid""#, r#""collidable" type="string""#, r#""isSolid""#] {
        assert_eq!(drawing(&changed("collides.tmx", &[(r#""collides" type="bool""#, mark)]).world), ROOM, "{mark}");
    }
    assert_eq!(drawing(&changed("collides.tmx", &[(r#""collides""#, r#""walkable""#), ("true", "false")]).world), ROOM);
    assert_warns(&changed("collides.tmx", &[(r#""collides""#, r#""hard""#)]), &["every cell is a wall"]);
}

#[test]
fn a_mark_may_come_from_a_class_a_layer_or_old_json() {
    let folder = Folder::empty();
    let rock = r#"{"name": "Rock", "members": [{"name": "solid", "type": "bool", "value": true}]}"#;
    folder.write("game.tiled-project", format!(r#"{{"propertyTypes": [{rock}]}}"#));
    let by_class = write_changed(&folder, "collides.tmx", &[("collides", "hard"), ("<tile ", "<tile type=\"Rock\" ")]);
    assert_eq!(count(&formats::load(by_class).unwrap().world, '#'), 12);

    let layer = tiles("name='Rocks'", "1,3,0,1")
        .replace("<data", "<properties><property name='solid' value='true'/></properties><data");
    assert_eq!(walls_of(&[tiles("name='Grass'", "1,1,1,1"), layer], None), "#..#");

    let old = r#"{"width":2,"height":1,"tilewidth":8,"tileheight":8,"layers":[{"type":"tilelayer","data":[1,2]}],
        "tilesets":[{"firstgid":1,"tilewidth":8,"tileheight":8,"image":"sheet.png","tileproperties":{"1":{"collides":"true"}}}]}"#;
    assert_eq!(drawing(&formats::load(folder.write("old.json", old)).unwrap().world), ".#");
}

#[test]
fn marks_count_on_every_layer_that_the_player_is_on() {
    let layers = [
        tiles("name='Below Player'", "2,1,1,1"),
        tiles("name='World'", "0,2147483650,3,0"),
        tiles("name='Above Player'", "0,0,2,0"),
        tiles("name='Roof'", "0,0,0,2"),
    ];
    let loaded = row(&layers, None).unwrap();
    assert_eq!(drawing(&loaded.world), "##..");
    assert_eq!([1, 2, 3].map(|x| floor(&loaded.world, (x, 0))[0]), [SHEET_RED, SHEET_BLUE, SHEET_RED]);
    assert_warns(&loaded, &["\"Above Player\""]);
    assert_eq!(walls_of(&layers, Some("world")), ".#..");

    let hidden = row(&[tiles("name='Map'", "1,1,1,1"), tiles("name='Meta' visible='0'", "2,3,0,0")], None).unwrap();
    assert_eq!((drawing(&hidden.world).as_str(), floor(&hidden.world, (1, 0))[0]), ("#...", SHEET_RED));
}

#[test]
fn a_wall_layer_needs_no_marks_and_its_pictures_win() {
    let layers = [tiles("name='Walls'", "1,3,0,0"), tiles("name='Props'", "2,0,2,1")];
    let world = row(&layers, None).unwrap().world;
    assert_eq!((drawing(&world).as_str(), texels(&world, world.tile_at((0, 0)).walls[0])[0]), ("#.#.", SHEET_RED));
    assert_eq!(walls_of(&layers, Some("Walls")), "#...");
    assert_eq!(walls_of(&[tiles("name='Map'", "1,0,0,1")], None), "#..#");
    let rivals =
        [tiles("name='Walls 1'", "1,0,0,0"), tiles("name='Walls 2'", "0,1,0,0"), tiles("name='Props'", "0,0,2,0")];
    assert!(row(&rivals, None).unwrap_err().to_string().contains("--walls"));
}

#[test]
fn shapes_in_a_wall_layer_are_walls_hidden_or_not() {
    for attributes in ["\"Collisions\"", "\"walls\" visible=\"0\"", "\"Blocked\"", "\"Forest colliders\""] {
        let loaded = changed("object-walls.tmx", &[("\"Collisions\"", attributes)]);
        let world = &loaded.world;
        assert_eq!(drawing(world), "####/#.../#.../#...", "{attributes}");
        assert_eq!([texels(world, world.tile_at((0, 0)).walls[0])[0], floor(world, (1, 1))[0]], [SHEET_RED; 2]);
        assert_eq!(world.objects().len(), 2);
        assert_warns(&loaded, &[]);
    }
    assert_eq!(walls_of(&[shapes("Walls", BAR)], None), "##..");
    assert_eq!(walls_of(&[tiles("name='Walls'", "0,0,0,1"), shapes("Collision shapes", BAR)], None), "##.#");
}

#[test]
fn only_bare_shapes_in_a_plainly_named_layer_are_walls() {
    let others = r#"<object name="door" x="16" width="8" height="8"/><object gid="1" x="24" y="8"/>
        <object x="28" y="4"><point/></object><object x="24" width="8" height="8"><text>Here</text></object>"#;
    let grass = tiles("name='Grass'", "1,1,1,1");
    let world = row(&[grass, shapes("Walls", &format!("{BAR}{others}"))], None).unwrap().world;
    assert_eq!((drawing(&world).as_str(), sprites(&world).len()), ("##D.", 1));
    assert_eq!(walls_of(&[tiles("name='Map'", "1,0,0,0"), shapes("Obstacles", others)], None), "#.D.");
    assert_eq!(walls_of(&[tiles("name='Walls'", "0,0,0,1"), shapes("Wall triggers", BAR)], None), "...#");
}

#[test]
fn the_option_and_its_errors_know_object_layers() {
    let layers = [tiles("name='Upper'", "1,1,1,1"), tiles("name='Lower'", "0,0,0,1"), shapes("rects", BAR)];
    assert_eq!(walls_of(&layers, Some("Rects")), "##..");
    for wanted in [None, Some("nothing")] {
        let error = row(&layers, wanted).unwrap_err().to_string();
        assert!(error.contains("\"Upper\", \"Lower\", \"rects\""), "{error}");
    }
    assert_warns(&row(&[shapes("rects", "")], Some("rects")).unwrap(), &["has no shapes"]);
}
