use glam::DVec2;
use gridcast_core::{Corner, Handle, Opening, Placement, Shape, Texture};
use gridcast_formats as formats;

use super::samples::*;
use crate::common::*;
use crate::saving::assert_survives;

fn points<const N: usize>(points: [[f64; 2]; N]) -> Vec<DVec2> {
    points.map(DVec2::from).into()
}

#[test]
fn tiled_sets_the_new_looks() {
    let loaded = open("town.tmx");
    let world = &loaded.world;
    assert_warns(&loaded, &[]);
    let [wedge, house, door, water] = [(0, 0), (1, 0), (2, 0), (0, 1)].map(|cell| world.tile_at(cell));
    assert_eq!(
        (wedge.shape, door.opens, door.shuts_after),
        (Shape::Wedge(Corner::SouthEast), Opening::Rise, Some(3.0))
    );
    assert_eq!(world.texture(house.roof.unwrap()), Texture::builtin("roof-tiles").ok().as_ref());
    let storeys = house.storeys.iter().map(|storey| (storey.from, world.texture(storey.walls[0]).unwrap().size().x));
    assert!(storeys.eq([(1.0, 128), (2.5, 16)]) && house.roof_height == Some(3.0));
    assert_eq!((water.frames_per_second, world.texture(water.floor).unwrap().size().x), (4.0, 8));
    assert_eq!([0, 8].map(|x| floor(world, (0, 1))[x]), [SHEET_BLUE, SHEET_RED]);
    let guard = sprites(world)[0];
    assert_eq!((guard.tint, guard.placement, guard.solid_radius), ([255, 128, 64], Placement::Whole, 0.25));
    assert!(world.atmosphere().sky_fog);
}

#[test]
fn tiled_keeps_what_is_the_games() {
    let world = &assert_survives(&open("town.tmx").world);
    assert_eq!(world.properties(), &data("title = 'Town', par = 90, boss = 3"));
    let tiles = [(0, 0), (1, 0), (2, 0), (3, 0)].map(|cell| world.tile_at(cell).properties.clone());
    assert_eq!(tiles, ["sound = 'stone'", "", "key = 'gold'", "key = 'iron'"].map(data));
    let guard = world.sprite(world.find_sprite(Handle(3)).unwrap()).unwrap();
    assert_eq!(guard.properties, data("speed = 2.0, route = 4, loot = { gold = 5 }"));
    assert_eq!(world.light_properties(world.find_light(Handle(7)).unwrap()), Some(&data("flickers = true")));
    let [door, round, trigger] = world.objects() else { panic!("{:?}", world.objects()) };
    assert_eq!((door.handle, door.position), (Some(Handle(6)), [2.5, 0.5].into()));
    assert_eq!(
        (&*round.name, &*round.class, round.handle, round.is_closed),
        ("round", "Patrol", Some(Handle(4)), false)
    );
    assert_eq!(round.points, points([[1.0, 1.0], [3.0, 1.0], [3.0, 1.5]]));
    assert!(trigger.contains([3.5, 1.5]) && trigger.properties == data("unlocks = 6, lights = 7"));
}

#[test]
fn a_value_that_does_not_fit_gets_a_warning_and_is_left_to_the_game() {
    let loaded =
        changed("town.tmx", &[("\"Whole\"", "\"random\""), ("\"corner\"", "\"side\""), ("1: casement", "casement")]);
    assert_warns(&loaded, &["placement = \"random\"", "no property corner", "storeys"]);
    assert_eq!(sprites(&loaded.world)[0].properties["placement"].as_text(), Some("random"));
    assert_eq!(loaded.world.tile_at((0, 0)).shape, Shape::Block);
}

#[test]
fn a_value_out_of_range_costs_its_owner_nothing_else() {
    let loaded =
        changed("town.tmx", &[("\"0.25\"", "\"16\""), ("\"shuts_after\" value=\"3", "\"door_speed\" value=\"0")]);
    assert_warns(&loaded, &["door_speed is ignored", "solid_radius is ignored"]);
    let guard = sprites(&loaded.world)[0];
    assert_eq!((guard.solid_radius, &guard.properties["solid_radius"]), (0.0, &16.0.into()));
    let door = loaded.world.tile_at((2, 0));
    assert_eq!((door.opens, &door.properties), (Opening::Rise, &data("key = 'gold', door_speed = '0'")));
}

#[test]
fn a_trigger_is_kept_though_a_property_has_the_name_of_a_tiles_key() {
    for (key, changes_ground) in [("opens", false), ("resistance", true)] {
        let world = changed("town.tmx", &[("unlocks", key)]).world;
        let trigger = world.objects().iter().find(|object| object.class == "Trigger").unwrap();
        assert_eq!((trigger.properties.contains_key(key), &trigger.properties["lights"]), (!changes_ground, &7.into()));
        assert_eq!(world.cell((3, 1)) != world.cell((2, 1)), changes_ground);
    }
}

#[test]
fn names_classes_and_hidden_things_are_kept() {
    let world = changed(
        "town.tmx",
        &[("name=\"guard\"", "name=\"Otto\" type=\"Guard\""), ("id=\"7\"", "id=\"7\" name=\"porch\"")],
    )
    .world;
    assert_eq!(sprites(&world)[0].properties["class"], "Guard".into());
    assert_eq!(world.light_properties(world.find_light(Handle(7)).unwrap()).unwrap()["name"], "porch".into());
    let world = changed("town.tmx", &[("id=\"3\"", "id=\"3\" visible=\"0\"")]).world;
    let guard = world.objects().iter().find(|object| object.handle == Some(Handle(3))).unwrap();
    assert_eq!(guard.properties["speed"], 2.0.into());
    let world = changed("town.tmx", &[("iron", "gold"), ("id=\"8\"", "id=\"8\" name=\"back\"")]).world;
    assert_eq!([2, 3].map(|x| &*world.tile_at((x, 0)).name), ["Door", "back"]);
    assert_warns(&changed("town.tmx", &[("id=\"7\"", "id=\"70\"")]), &["refers to object 7"]);
}

#[test]
fn a_wedge_turns_with_its_tile() {
    let [x, y, diagonal] = [1_u32 << 31, 1 << 30, 1 << 29];
    let turns = [
        (x, Corner::NorthWest),
        (y, Corner::SouthEast),
        (diagonal, Corner::SouthWest),
        (diagonal | x, Corner::SouthEast),
    ];
    for (flips, corner) in turns {
        let world = changed("town.tmx", &[("SouthEast", "north-east"), (">1,2,", &format!(">{},2,", 1 | flips))]).world;
        assert_eq!(world.tile_at((0, 0)).shape, Shape::Wedge(corner));
    }
}

#[test]
fn a_class_fills_in_a_table_and_cannot_ask_for_all_memory() {
    let folder = Folder::empty();
    let map = write_changed(&folder, "town.tmx", &[]);
    let loot =
        r#"{"name": "Loot", "members": [{"name": "gold", "value": 1}, {"name": "gems", "type": "float", "value": 2}]}"#;
    folder.write("town.tiled-project", format!(r#"{{"propertyTypes": [{loot}]}}"#));
    assert_eq!(
        sprites(&formats::load(&map).unwrap().world)[0].properties["loot"],
        data("a = { gold = 5, gems = 2.0 }")["a"]
    );
    let class = |depth: usize| {
        let members =
            (0..9).map(|name| format!(r#"{{"name": "{name}", "propertyType": "Loot{}"}}"#, "+".repeat(depth + 1)));
        let text = format!(r#"{{"name": "text", "value": "{}"}}"#, "a".repeat(9000));
        format!(
            r#"{{"name": "Loot{}", "members": [{text}, {}]}}"#,
            "+".repeat(depth),
            Vec::from_iter(members).join(",")
        )
    };
    folder.write(
        "town.tiled-project",
        format!(r#"{{"propertyTypes": [{}]}}"#, Vec::from_iter((0..12).map(class)).join(",")),
    );
    assert!(formats::load(&map).unwrap().warnings.iter().any(|warning| warning.contains("too much memory")));
}

#[test]
fn ldtk_keeps_fields_references_paths_and_the_data_on_tiles() {
    let loaded = open("town.ldtk");
    assert_warns(&loaded, &[]);
    let world = &assert_survives(&loaded.world);
    assert_eq!(world.properties(), &data("par = 90"));
    assert_eq!(sprites(world)[0].properties, data("speed = 2.0, route = 2"));
    let [patrol] = world.objects() else { panic!("{:?}", world.objects()) };
    assert_eq!(
        (&*patrol.class, patrol.handle, &patrol.points),
        ("Patrol", Some(Handle(2)), &points([[1.5, 0.5], [0.5, 0.5]]))
    );
    assert_eq!(patrol.properties, data("stops = [[0.5, 0.5]]"));
    assert_eq!(world.tile_at((0, 0)).properties, data("data = 'slippery', tags = ['Ice']"));
    assert_eq!(world.tile_at((2, 0)).shape, Shape::Wedge(Corner::NorthEast));
}

#[test]
fn lists_are_the_same_in_json_and_xml_and_their_items_take_the_defaults_of_classes() {
    assert_eq!(open("list.tmj").world.properties(), &data("loot = [3, 'key']"));
    let json = r#"{"type": "float", "value": 3}, {"type": "object", "value": 0},
        {"type": "list", "value": [{"type": "bool", "value": true}]},
        {"type": "class", "propertytype": "Chest", "value": {"keys": [{"type": "int", "value": 4}]}}"#;
    let xml = r#"<property name="loot" type="list"><item type="float" value="3"/><item type="object" value="0"/>
        <item type="list"><item type="bool" value="true"/></item>
        <item type="class" propertytype="Chest"><properties>
        <property name="keys" type="list"><item type="int" value="4"/></property></properties></item>
        <item value="key"/></property><property name="title">"#;
    let folder = Folder::empty();
    let chest = r#"{"name": "Chest", "members": [{"name": "gems", "value": [{"type": "string", "value": "jade"}]}]}"#;
    folder.write("game.tiled-project", format!(r#"{{"propertyTypes": [{chest}]}}"#));
    let wanted = data("loot = [3.0, false, [true], { keys = [4], gems = ['jade'] }, 'key']");
    let maps = [
        write_changed(&folder, "list.tmj", &[(r#"{"type": "int", "value": 3}"#, json)]),
        write_changed(&folder, "entities.tmx", &[(r#"<property name="title">"#, xml)]),
    ];
    for map in maps {
        assert_eq!(formats::load(map).unwrap().world.properties()["loot"], wanted["loot"]);
    }
}
