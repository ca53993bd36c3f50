use std::collections::HashMap;
use std::path::PathBuf;
use std::{fs, io};

use gridcast_core::{Shape, Texture};
use gridcast_formats::{self as formats, Options};

use super::samples::*;
use crate::common::*;

fn gate_project(shape: &str) -> String {
    fs::read_to_string(sample("class-default.tiled-project")).unwrap().replace("door", shape)
}

#[test]
fn a_tile_takes_its_classes_defaults_unless_it_has_its_own() {
    let loaded = open("class-default.tmx");
    assert_eq!([count(&loaded.world, 'D'), count(&loaded.world, '#')], [1, 0]);
    assert!(loaded.files.iter().any(|file| file.ends_with("class-default.tiled-project")));
    let folder = Folder::empty();
    folder.write("game.tiled-project", gate_project("door"));
    let own = r#"type="Gate"><properties><property name="shape" value="thin"/></properties></tile>"#;
    let world = formats::load(write_changed(&folder, "class-default.tmx", &[("type=\"Gate\"/>", own)])).unwrap().world;
    assert_eq!(count(&world, '='), 1);
}

#[test]
fn maps_layers_tilesets_objects_and_properties_have_classes_too() {
    let project = r#"{"folders": ["maps"], "propertyTypes": [
        {"name": "Cave", "members": [{"name": "fog_distance", "value": 7}, {"name": "sky", "value": "big.png"}]},
        {"name": "Hard", "members": [{"name": "resistance", "value": 5}]},
        {"name": "Hot", "members": [{"name": "emissive", "value": true}, {"name": "again", "propertyType": "Hot"}]},
        {"name": "Barrel", "members": [{"name": "look", "propertyType": "Look", "value": {"size": 2}}]},
        {"name": "Look", "members": [{"name": "texture", "value": "big.png"}, {"name": "size", "value": 1}]},
        {"name": "Side", "type": "enum", "values": ["a"]}]}"#;
    let map = r#"<map class="Cave" width="2" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" class="Hard" tilewidth="8" tileheight="8"><image source="../big.png"/></tileset>
        <group class="Hot"><layer><data encoding="csv">1,0</data></layer></group>
        <objectgroup><object type="Barrel" x="12" y="4"/><object x="12" y="4"><properties>
        <property name="a" type="class" propertytype="Look"><properties><property name="size" value="3"/></properties></property>
        </properties></object></objectgroup></map>"#;
    let folder = Folder::empty();
    folder.write("game.tiled-project", project);
    folder.write("big.png", fs::read(sample("big.png")).unwrap());
    fs::create_dir(folder.path("maps")).unwrap();
    let loaded = formats::load(folder.write("maps/cave.tmx", map)).unwrap();
    let world = &loaded.world;
    assert_warns(&loaded, &[]);
    assert_eq!((world.tile_at((0, 0)).resistance, world.tile_at((0, 0)).emissive), (Some(5.0), true));
    assert_eq!(sprites(world).iter().map(|sprite| sprite.size.y).collect::<Vec<_>>(), [2.0, 3.0]);
    assert_eq!(world.atmosphere().fog_distance, 7.0);
    assert_eq!(world.texture(world.atmosphere().sky.unwrap()).map(Texture::size), Some([16, 16].into()));
}

#[test]
fn a_damaged_outdated_or_second_project_gets_a_warning() {
    let folder = Folder::empty();
    let map = write_changed(&folder, "class-default.tmx", &[]);
    folder.write("b.tiled-project", "{\n[");
    assert_warns(&formats::load(&map).unwrap(), &["b.tiled-project: line 2"]);
    folder.write("b.tiled-project", r#"{"objectTypesFile": "types.xml"}"#);
    assert_warns(&formats::load(&map).unwrap(), &["types.xml"]);
    folder.write("a.tiled-project", gate_project("door"));
    assert_warns(&formats::load(&map).unwrap(), &["a.tiled-project: of several"]);
    folder.write("class-default.tiled-project", gate_project("thin"));
    let loaded = formats::load(&map).unwrap();
    assert_warns(&loaded, &[]);
    assert_eq!(count(&loaded.world, '='), 1);
}

#[test]
fn a_callers_source_is_asked_for_a_project_named_as_the_map_or_its_folder() {
    let shape = |map: &str, project: &str| {
        let map_text = fs::read(sample("class-default.tmx")).unwrap();
        let files = HashMap::from([(map, map_text), (project, gate_project("door").into_bytes())]);
        let read = |name: &str| files.get(name).cloned().ok_or(io::ErrorKind::NotFound.into());
        let loaded = Options::default().load_from(map, read).unwrap();
        (loaded.world.tile_at((3, 3)).shape != Shape::Block, loaded.files.contains(&PathBuf::from(project)))
    };
    for project in ["game/maps/a.1", "game/maps/maps", "game/game", "a.1"] {
        assert_eq!(shape("game/maps/a.1.tmx", &format!("{project}.tiled-project")), (true, true), "{project}");
    }
    assert_eq!(shape("a.tmx", "a.tiled-project"), (true, true));
    // On the disk, a project lies beside this map.
    let on_disk = sample("class-default.tmx").display().to_string().replace('\\', "/");
    assert_eq!(shape(&on_disk, "other.tiled-project"), (false, false));
}

#[test]
fn a_project_above_the_map_counts_only_if_it_lists_the_maps_folder() {
    let folder = Folder::empty();
    fs::create_dir_all(folder.path("game/maps")).unwrap();
    fs::create_dir(folder.path("game/map")).unwrap();
    folder.write("game/maps/sheet.png", fs::read(sample("sheet.png")).unwrap());
    let map = folder.write("game/maps/a.tmx", fs::read(sample("class-default.tmx")).unwrap());
    let cases = [
        (r#"["."]"#, true),
        (r#"["gone", "game/map/../maps/"]"#, true),
        (r#"["game/map"]"#, false),
        (r#"["gone"]"#, false),
        ("[]", false),
    ];
    for (folders, is_own) in cases {
        folder.write("a.tiled-project", gate_project("door").replace(r#"["."]"#, folders));
        let from_disk = formats::load(&map).unwrap();
        let from_caller = Options::default().load_from("game/maps/a.tmx", |name| fs::read(folder.path(name))).unwrap();
        for loaded in [from_disk, from_caller] {
            assert_eq!(count(&loaded.world, 'D'), usize::from(is_own), "{folders}");
            assert_warns(&loaded, if is_own { &[] } else { &[NO_PROJECT] });
        }
    }
    folder.write("b.tiled-project", gate_project("thin"));
    assert_eq!(count(&formats::load(&map).unwrap().world, '='), 1);
}

#[test]
fn classes_without_a_project_are_named() {
    let loaded = formats::load(write_changed(&Folder::empty(), "class-default.tmx", &[])).unwrap();
    assert_warns(&loaded, &["no defaults: \"Gate\""]);
}
