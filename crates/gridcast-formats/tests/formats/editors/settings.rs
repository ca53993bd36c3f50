//! Keys of our own format that are set in an editor.

use gridcast_core::{Shape, Texture, TextureId, Tile, World};
use gridcast_formats::{Loaded, Options};

use super::samples::*;
use crate::common::*;

/// `name=value` pairs, parted by semicolons, as Tiled's XML.
fn properties(pairs: &str) -> String {
    let pairs = pairs.split(';').filter_map(|pair| pair.trim().split_once('='));
    let each: String = pairs.map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#)).collect();
    format!("<properties>{each}</properties>")
}

/// A room of 4×4 cells, with properties on the map and its wall layer.
fn room(map: &str, layer: &str, objects: &str) -> Loaded {
    let text = format!(
        r#"<map width="4" height="4" tilewidth="8" tileheight="8">{}
        <tileset firstgid="1" tilewidth="8" tileheight="8"><image source="sheet.png"/></tileset>
        <layer name="Walls">{}<data encoding="csv">2,2,2,2,2,0,0,2,2,0,0,2,2,2,2,2</data></layer>
        <objectgroup>{objects}</objectgroup></map>"#,
        properties(map),
        properties(layer)
    );
    written(&text, &Options::default()).unwrap()
}

/// An object on the cells from one to the east.
fn object(name: &str, [x, y]: [u8; 2], cells: u8, pairs: &str) -> String {
    let place = format!(r#"x="{}" y="{}" width="{}" height="8""#, x * 8, y * 8, cells * 8);
    format!(r#"<object name="{name}" {place}>{}</object>"#, properties(pairs))
}

fn art(world: &World, texture: TextureId) -> &str {
    world.texture(texture).and_then(Texture::builtin_name).unwrap_or("?")
}

fn remains(world: &World, cell: (i32, i32)) -> &Tile {
    world.tile(world.tile_at(cell).leaves).unwrap()
}

#[test]
fn a_layers_walls_replace_its_pictures_and_leaves_is_named() {
    let loaded = open("wall-textures.tmx");
    let wall = loaded.world.tile_at((0, 0));
    assert_eq!(wall.walls.map(|face| art(&loaded.world, face)), ["brick"; 4]);
    assert_eq!(wall.properties, data("leaves = 'rubble'"));
    assert_warns(&loaded, &["leaves of tile \"2\""]);
}

#[test]
fn objects_set_walls_jambs_floors_and_ceilings() {
    let objects = [
        object("door", [1, 1], 1, "walls=metal; jamb=planks"),
        object("pool", [2, 1], 1, "floor=water; ceiling=#ff0000ff"),
        object("pillar", [0, 0], 1, "walls=brick, stone, metal, mossy"),
    ];
    let loaded = room("", "", &objects.concat());
    let world = &loaded.world;
    assert_warns(&loaded, &[]);
    let [door, pool, pillar] = [(1, 1), (2, 1), (0, 0)].map(|cell| world.tile_at(cell));
    assert_eq!([door.walls[0], door.jamb.unwrap(), pool.floor].map(|id| art(world, id)), ["metal", "planks", "water"]);
    assert_eq!(texels(world, pool.ceiling.unwrap()), [BLUE]);
    assert_eq!(pillar.walls.map(|face| art(world, face)), ["brick", "stone", "metal", "mossy"]);
    assert!(world.tiles().all(|(_, tile)| tile.properties.is_empty()) && world.objects().is_empty());
}

#[test]
fn a_map_gives_its_looks_to_cells_that_set_none() {
    let objects = object("door", [1, 1], 1, "") + &object("yard", [2, 2], 1, "ceiling=sky");
    let loaded = room("walls=brick; jamb=planks; floor=grass; ceiling=beams", "", &objects);
    let world = &loaded.world;
    assert_warns(&loaded, &[]);
    let [wall, door, open, yard] = [(0, 0), (1, 1), (2, 1), (2, 2)].map(|cell| world.tile_at(cell));
    let looks = [wall.walls[0], door.walls[0], door.jamb.unwrap(), open.floor, open.ceiling.unwrap()];
    assert_eq!(looks.map(|id| art(world, id)), ["brick", "door", "planks", "grass", "beams"]);
    assert!(yard.ceiling.is_none() && world.properties().is_empty());
}

#[test]
fn a_tile_field_of_ldtk_gives_a_floor() {
    let world = changed("tile-field.ldtk", &[("\"__identifier\": \"texture\"", "\"__identifier\": \"Floor\"")]).world;
    assert_eq!(floor(&world, (1, 1)), [SHEET_GREEN; 64]);
}

#[test]
fn a_floor_that_is_a_number_is_the_games() {
    let loaded = room("", "", &object("stairs", [1, 1], 1, "floor=2.5"));
    assert_warns(&loaded, &["floor = \"2.5\""]);
    assert_eq!(loaded.world.objects()[0].properties, data("floor = '2.5'"));
    assert_eq!(loaded.world.cell((1, 1)), loaded.world.cell((2, 1)));
}

#[test]
fn a_destroyed_wall_leaves_its_cells_heights_and_roof() {
    let house = "floor_height=0.25; ceiling_height=2; ceiling=beams; roof=roof-tiles; roof_height=3; resistance=1";
    let block = format!("{house}; shape=block");
    let cases = [
        (room("", house, ""), (0, 1)),
        (room("", "", &object("house", [0, 1], 4, house)), (0, 1)),
        (room("", "", &object("crate", [1, 1], 1, &block)), (1, 1)),
        (room("", "", &object("door", [1, 1], 1, house)), (1, 1)),
        (room("", "", &(object("hall", [1, 1], 2, house) + &object("crate", [1, 1], 1, "shape=block"))), (1, 1)),
    ];
    for (index, (Loaded { world, .. }, cell)) in cases.iter().enumerate() {
        let left = remains(world, *cell);
        let heights = (left.floor_height, left.ceiling_height, left.roof_height);
        assert_eq!((left.shape, heights), (Shape::Open, (0.25, 2.0, Some(3.0))), "case {index}");
        assert_eq!([left.ceiling, left.roof].map(|id| art(world, id.unwrap())), ["beams", "roof-tiles"]);
    }
}

#[test]
fn a_top_that_is_only_the_walls_goes_with_it() {
    for layer in ["roof=planks; roof_height=3", "roof=planks; roof_height=0.5; ceiling=beams"] {
        let world = room("", layer, "").world;
        assert_eq!((remains(&world, (0, 0)).roof, remains(&world, (0, 0)).roof_height), (None, None));
    }
}

#[test]
fn a_sprite_has_the_shape_of_its_texture() {
    assert_eq!(sprites(&open("wide-sprite.tmx").world)[0].size.to_array(), [5.0, 1.0]);
    for (more, size, frame) in [("size=0.5", [2.5, 0.5], 0), ("frames=5; frame=3", [1.0, 1.0], 3)] {
        let loaded = room("", "", &object("post", [1, 1], 2, &format!("texture=sheet.png; {more}")));
        assert_warns(&loaded, &[]);
        assert_eq!((sprites(&loaded.world)[0].size.to_array(), sprites(&loaded.world)[0].frame), (size, frame));
    }
    assert_warns(&room("", "", &object("post", [1, 1], 1, "texture=sheet.png; frames=3")), &["does not divide"]);
}

#[test]
fn an_intensity_is_a_percentage_only_as_a_whole_number_in_ldtk() {
    let intensity = |loaded: &Loaded| loaded.world.lights().next().unwrap().1.intensity;
    let tiled = open("intensity.tmx");
    assert_eq!(intensity(&tiled), 8.0);
    assert_warns(&tiled, &["8, the limit, and not 9"]);
    for (field, wanted) in
        [(r#""Int", "__value": 50"#, 0.5), (r#""Int", "__value": 2"#, 2.0), (r#""Float", "__value": 9"#, 8.0)]
    {
        let map = Folder::new();
        let map = gridcast_formats::load(map.edit("keep.ldtk", r#""__value": 50"#, &format!(r#""__type": {field}"#)));
        assert_eq!(intensity(&map.unwrap()), wanted);
    }
}

#[test]
fn a_property_that_can_have_no_effect_is_named_and_kept() {
    let objects = object("guard", [1, 1], 1, "texture=sentry; roof=planks") + &object("door", [2, 2], 1, "open_for=1");
    let loaded = room("resistance=2; time=60", "fog=#000000; axis=east-west; corner=north-west", &objects);
    let on_tile =
        ["fog", "axis", "corner"].map(|key| format!("{key} is left to the game: it has no effect on tile \"2\""));
    let others =
        ["resistance is left", "time of the map", "no effect on object \"guard\"", "open_for of object \"door\""];
    assert_warns(&loaded, &[&on_tile.each_ref().map(String::as_str)[..], &others].concat());
    assert_eq!(loaded.world.properties(), &data("resistance = '2', time = '60'"));
    assert_eq!(sprites(&loaded.world)[0].properties, data("roof = 'planks'"));
}

#[test]
fn a_property_is_not_idle_if_one_heir_uses_it_or_a_twin_did() {
    let shared = properties("radius=3") + &object("light", [1, 1], 1, "") + &object("start", [2, 1], 1, "");
    let twins = object("door", [1, 2], 1, "opens=rise") + &object("door", [2, 2], 1, "opens=rise");
    assert_warns(&room("", "", &(shared + &twins)), &[]);
}
