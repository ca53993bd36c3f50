//! Picks, cameras, bodies and paths meet the same solids as pictures and traces do, by the same brute force.

use gridcast::glam::{DVec2, DVec3};
use gridcast_core::kernel;

use super::*;
use crate::oracle::{Line, Met, Style, camera_in, furnished_world};
use crate::scenes::between;

const STYLES: [Style; 3] = [Style::Rich, Style::Outdoors { has_facades: false }, Style::Outdoors { has_facades: true }];
/// Of a radius: short of what a body only touches.
const RIM: f64 = 0.999;

fn first_opaque(world: &World, from: DVec3, along: DVec3) -> Met {
    Line { world, from, along }.meet_cells().into_iter().find(|met| !met.is_layer).unwrap()
}

fn bare_world(random: &mut Rng, style: Style) -> World {
    let mut world = furnished_world(random, style);
    Vec::from_iter(world.sprites().map(|(id, _)| id)).into_iter().for_each(|id| drop(world.remove_sprite(id)));
    world
}

/// A body that has come to rest in a room or on a roof.
fn settled_body(world: &World, random: &mut Rng) -> Body {
    let camera = camera_in(world, random);
    let mut body = Body::new(world, camera.pose.position.floor() + 0.5);
    body.feet = camera.eye.unwrap();
    body.radius = between(random, 0.1, 0.3);
    body.height = 0.25;
    body.step = 0.2;
    body.fall(world, 10.0, 9.0).unwrap();
    body
}

/// Points just within a body's rim, from its centre.
fn rim(body: &Body, degrees_apart: usize) -> impl Iterator<Item = DVec2> {
    (1..360).step_by(degrees_apart).map(|yaw| Pose::new(0.0, 0.0, f64::from(yaw)).direction() * body.radius * RIM)
}

/// Whether nothing comes near the axis of a body, between its step and its head.
fn is_free(world: &World, body: &Body) -> bool {
    let from = body.position.extend(body.feet + body.step + 0.01);
    let is_outside = world.trace(from, from, 0.0, Stops::Movement, |_, _| false) == Ok(None);
    // Over a wall with no roof, a body counts as buried in it.
    let tile = world.tile_at(body.position.floor().as_ivec2());
    is_outside
        && (tile.shape != Shape::Block || tile.roof.is_some())
        && rim(body, 30).all(|way| Line { world, from, along: way.extend(0.0) }.meet_cells()[0].depth > 1.0)
}

#[test]
fn a_shot_hits_what_brute_force_does() {
    let random = &mut Rng::with_seed(1);
    for style in STYLES.repeat(8) {
        let world = bare_world(random, style);
        for camera in [(); 40].map(|()| camera_in(&world, random)) {
            let from = camera.pose.position.extend(camera.eye.unwrap());
            let along = camera.pose.direction().extend(camera.pitch.to_radians().tan());
            let expected = first_opaque(&world, from, along);
            let found = world.hitscan(&camera, Stops::Sight).unwrap().map_or(f64::INFINITY, |pick| pick.depth);
            assert!(
                found == expected.depth || (found.recip() - expected.depth.recip()).abs() < 0.02 / found.min(100.0),
                "{found}, {expected:?}"
            );
        }
    }
}

#[test]
fn a_body_stands_on_what_brute_force_finds_beneath_it_and_enters_nothing() {
    let (random, mut on_roofs) = (&mut Rng::with_seed(2), 0);
    for style in STYLES.repeat(12) {
        let world = bare_world(random, style);
        let bodies = Vec::from_iter((0..16).map(|_| settled_body(&world, random)).filter(|body| is_free(&world, body)));
        for mut body in bodies {
            for _ in 0..25 {
                body.slide(&world, Pose::new(0.0, 0.0, between(random, 0.0, 360.0)).direction() * 0.4).unwrap();
                assert!(body.fall(&world, 10.0, 9.0).unwrap());
                let beneath = |off: DVec2| {
                    first_opaque(&world, (body.position + off).extend(body.feet + 0.01), DVec3::NEG_Z).height
                };
                let is_borne = |off: DVec2| (beneath(off) - body.feet).abs() < 1e-3;
                // It can hang by the edge of its foot, or stand on a wall with no thickness.
                let from = body.position.extend(body.feet - 0.001);
                let holds_it = |way: DVec2| {
                    is_borne(way)
                        || Line { world: &world, from, along: way.extend(0.0) }.meet_cells()[0].depth <= 1.0 / RIM
                };
                assert!(beneath(DVec2::ZERO) < body.feet + 1e-3, "{body:?}");
                assert!(is_borne(DVec2::ZERO) || rim(&body, 1).any(holds_it), "{body:?}");
                assert!(is_free(&world, &body), "{body:?}");
                on_roofs += u32::from(body.feet > 0.7);
            }
        }
    }
    assert!(on_roofs > 100, "{on_roofs}");
}

#[test]
fn a_path_passes_through_nothing_that_brute_force_finds() {
    let (random, mut corners) = (&mut Rng::with_seed(3), 0);
    for style in STYLES.repeat(40) {
        let world = bare_world(random, style);
        let [mut body, goal] = [(); 2].map(|()| settled_body(&world, random));
        let walker = Walker::new(&world, &body).with_doors(|_| false).with_drop(9.0);
        let path = walker.path(goal.position.extend(goal.feet)).unwrap().filter(|_| is_free(&world, &body));
        for corner in path.into_iter().flatten() {
            while body.position.distance(corner.truncate()) > 1e-4 {
                let way = (corner.truncate() - body.position).clamp_length_max(0.05);
                let aim = body.position + way;
                body.slide(&world, way).and_then(|()| body.fall(&world, 10.0, 9.0)).unwrap();
                assert!(body.position.distance(aim) < 1e-3, "{body:?} is kept from {corner}");
            }
            assert!(is_free(&world, &body) && (body.feet - corner.z).abs() < 1e-3, "{body:?} at {corner}");
            corners += 1;
        }
    }
    assert!(corners > 50, "{corners}");
}

#[test]
fn a_world_is_the_same_whatever_order_its_edits_came_in() {
    let random = &mut Rng::with_seed(4);
    for seed in 0..12 {
        let mut world = scenes::random_world(seed, &scenes::FEATURES).unwrap();
        (0..3).for_each(|_| scenes::stir(&mut world, random).unwrap());
        for tile in [(); 4].map(|()| TileId::from_index(random.u16(..world.tiles().count() as u16))) {
            let raise = |tile: &mut Tile| {
                tile.ceiling_height += 0.75;
                tile.roof_height = tile.roof_height.map(|height| height + 0.75);
            };
            world.edit_tile(tile, raise).unwrap();
        }
        let fresh = formats::from_bytes(&formats::to_bytes(&world).unwrap()).unwrap();
        assert_eq!(kernel::Scenery::from(&world).needs(), kernel::Scenery::from(&fresh).needs());
        for _ in 0..10 {
            let mut camera = Camera::new(scenes::open_pose(&world, random));
            camera.eye = Some(between(random, 0.0, 4.0));
            assert!(
                draw(&mut reference(), &world, &camera, [48, 32]) == draw(&mut reference(), &fresh, &camera, [48, 32])
            );
        }
    }
}

#[test]
fn only_the_tiles_that_cells_use_count() {
    let mut world = level("..#..", "");
    let facts =
        |world: &World| (kernel::Scenery::from(world).needs(), world.sees([0.5, 0.5, 2.0], [4.5, 0.5, 2.0]).unwrap());
    let indoors = facts(&world);
    assert!(!indoors.0.is_rich && !indoors.0.has_panes && !indoors.1);
    let sky = world.add_tile(Tile::open(TextureId::GREY, None)).unwrap();
    let glass = world
        .add_tile(level("G", "").tile_at([0, 0]).clone().with_shape(Shape::Wedge(Corner::NorthEast), TextureId::GREY));
    assert_eq!(facts(&world), indoors);
    world.set_cell([0, 0], sky).and(world.set_cell([1, 0], glass.unwrap())).unwrap();
    assert!(facts(&world).0.is_rich && facts(&world).0.has_panes && facts(&world).1);
    world.set_cell([0, 0], TileId::EMPTY).and(world.set_cell([1, 0], TileId::EMPTY)).unwrap();
    assert_eq!(facts(&world), indoors);
}

#[test]
fn a_body_whose_feet_are_set_to_a_thin_roof_stays_on_it() {
    for height in (0..20).map(|twentieths| 1.0 + f64::from(twentieths) / 20.0) {
        let world = level("hhh", &format!("[legend.h]\nroof = '#ffffff'\nceiling_height = {height}"));
        let mut body = Body::new(&world, [1.5, 0.5]);
        body.feet = height;
        assert!(body.fall(&world, 10.0, 1.0).unwrap() && (body.feet - height).abs() < 1e-4, "{height}");
    }
}

#[test]
fn a_body_does_not_drop_into_a_wall_that_is_pushed() {
    for ground in ['.', ','] {
        let crate_tile = format!("[legend.C]\nlike = 'P'\nroof = '#ffffff'\nleaves = '{ground}'");
        let mut world = level(&".C...".replace('.', &ground.to_string()), &crate_tile);
        let mut body = Body::new(&world, [1.9, 0.5]);
        assert!(body.feet == 1.0 && world.activate([1, 0], Face::West).unwrap());
        for _ in 0..9 {
            world.advance(0.1).and_then(|()| body.slide(&world, [0.0; 2])).unwrap();
            assert!(body.fall(&world, 10.0, 0.1).unwrap() && (body.feet, body.position.x) == (1.0, 1.9), "{body:?}");
        }
    }
}

#[test]
fn the_usual_eye_is_above_the_top_that_it_stands_on() {
    let world = level(",W,", "[legend.W]\nshape = 'block'\nroof = '#ffffff'\nroof_height = 2");
    let mut camera = camera(1.5, 0.5, 0.0);
    camera.pitch = -60.0;
    let pick = world.hitscan(&camera, Stops::Sight).unwrap().unwrap();
    assert!(pick.surface == Surface::Floor && pick.point.distance(DVec3::new(1.789, 0.5, 2.0)) < 0.01, "{pick:?}");
}
