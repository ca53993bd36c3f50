use gridcast_core::World;

use super::samples::*;
use crate::common::*;

/// The top row of texels of the two open cells, which begins at pixel 8.
fn top_row(world: &World) -> Vec<[u8; 4]> {
    [1, 2].into_iter().flat_map(|x| floor(world, (x, 1)).into_iter().take(8)).collect()
}

#[test]
fn a_hidden_floor_is_left_out_and_hidden_walls_count() {
    let loaded = changed("hidden.ldtk", &[("\"visible\": true", "\"visible\": false")]);
    assert_eq!(top_row(&loaded.world), [SHEET_GREEN; 16]);
    assert_eq!(drawing(&loaded.world), "####/#..#/####");
    assert_warns(&loaded, &["hidden: \"Floor_old\""]);
    let stripe_hidden = changed("tile-offset.ldtk", &[("\"visible\": true", "\"visible\": false")]);
    assert_eq!(top_row(&stripe_hidden.world), [SHEET_GREEN; 16]);
}

#[test]
fn black_that_overhangs_a_floor_is_filler_unless_it_is_soft_or_drawn_there() {
    let last_texel = |changes: &[(&str, &str)]| floor(&changed("overhang.ldtk", changes).world, (1, 1))[63];
    assert_eq!(floor(&open("overhang.ldtk").world, (1, 1)), [SHEET_GREEN; 64]);
    assert_eq!(last_texel(&[("\"a\": 1", "\"a\": 0.75")]), SHEET_GREEN);
    assert_eq!(last_texel(&[("\"a\": 1", "\"a\": 0.2")]), [0, 160, 0, 255]);
    assert_eq!(last_texel(&[("\"src\": [8, 0]", "\"src\": [24, 0]")]), BLACK);
}

#[test]
fn a_tile_off_the_grid_lies_at_its_own_pixel() {
    let stripe = |world: &World| -> Vec<usize> {
        (8..).zip(top_row(world)).filter(|&(_, texel)| texel == WHITE).map(|(pixel, _)| pixel).collect()
    };
    assert_eq!(stripe(&open("tile-offset.ldtk").world), [13, 14]);
    assert_eq!(stripe(&changed("tile-offset.ldtk", &[("[13, 8]", "[15, 8]")]).world), [15, 16]);
    let small = [("\"tileGridSize\": 8", "\"tileGridSize\": 4"), ("\"uid\": 2,", "\"uid\": 2, \"tilePivotX\": 1,")];
    assert_eq!(stripe(&changed("tile-offset.ldtk", &small).world), [17, 18]);
}

#[test]
fn a_value_named_ground_is_floor_only_beside_one_named_wall() {
    let loaded = open("ground.ldtk");
    assert_eq!(drawing(&loaded.world), "####/#..#/#..#/####");
    assert!(floor(&loaded.world, (1, 1)).contains(&[128, 96, 64, 255]));
    assert_warns(&loaded, &["--empty-tiles 0"]);
    assert_eq!(count(&changed("ground.ldtk", &[("\"Wall\"", "\"Stone\"")]).world, '#'), 16);
    let told = options(|options| options.empty_tiles = vec![0]).load(sample("ground.ldtk")).unwrap();
    assert_eq!(count(&told.world, '#'), 16);
}

#[test]
fn a_radius_has_the_unit_that_the_editor_draws_it_in() {
    let radius = |changes: &[(&str, &str)]| changed("radius-px.ldtk", changes).world.lights().next().unwrap().1.radius;
    assert_eq!(radius(&[]), 6.0);
    assert_eq!(radius(&[("48", "20")]), 2.5);
    assert_eq!(radius(&[("48", "20"), ("RadiusPx", "RadiusGrid"), ("\"__gridSize\": 8", "\"__gridSize\": 4")]), 10.0);
    assert_warns(&changed("radius-px.ldtk", &[("48", "[48]")]), &["a list"]);
}

#[test]
fn a_tile_field_gives_a_sprite_or_the_sky_its_picture() {
    let sky =
        r#""fieldInstances": [{"__identifier": "Sky", "__value": {"tilesetUid": 1, "x": 0, "y": 0, "w": 2, "h": 1}}]"#;
    let loaded = changed("tile-field.ldtk", &[("\"fieldInstances\": []", sky)]);
    let world = &loaded.world;
    assert_warns(&loaded, &[]);
    assert_eq!(texels(world, sprites(world)[0].texture), [SHEET_GREEN; 64]);
    assert_eq!(texels(world, world.atmosphere().sky.unwrap()), [SHEET_RED; 2]);
}

#[test]
fn sprites_take_their_layers_visibility_and_opacity() {
    let faded = changed("tile-field.ldtk", &[("\"__opacity\": 1", "\"__opacity\": 0.5")]);
    assert_eq!(sprites(&faded.world)[0].opacity, 0.5);
    let hidden = changed("tile-field.ldtk", &[("\"visible\": true", "\"visible\": false")]);
    assert!(sprites(&hidden.world).is_empty());
    assert_warns(&hidden, &["hidden: \"Barrel\""]);
}
