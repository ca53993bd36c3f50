use gridcast::glam::DVec2;

use super::*;
use crate::scenes::{FEATURES, awkward_camera, between, random_world};

#[test]
fn a_body_slides_along_walls_and_climbs_only_low_steps() {
    let world = level("########\n#......#\n#.s..L.#\n########", "");
    let mut body = Body::new(&world, [1.5, 1.5]);
    body.slide(&world, [3.0, -3.0]).unwrap();
    assert!(body.position.distance([4.5, 1.2].into()) < 1e-6, "{body:?}");
    let mut body = Body::new(&world, [1.5, 2.5]);
    body.slide(&world, [1.0, 0.0]).unwrap();
    assert_eq!(body.feet, 0.25);
    body.slide(&world, [1.5, 0.0]).unwrap();
    assert!(!body.fall(&world, 10.0, 0.1).unwrap() && body.fall(&world, 10.0, 1.0).unwrap());
    body.slide(&world, [5.0, 0.0]).unwrap();
    assert!((body.position.x - 4.8).abs() < 1e-6 && body.feet == 0.0);
}

#[test]
fn a_body_never_tunnels_at_any_speed() {
    let (world, random) =
        (level("..###....\n.#...#...\n#....G...\n#....D...\n.#..##...\n..##.....", ""), &mut Rng::with_seed(1));
    for radius in [0.01, 0.05, 0.2, 0.45] {
        let mut body = Body::new(&world, [2.5, 2.5]);
        body.radius = radius;
        for _ in 0..150 {
            let heading = Pose::new(
                0.0,
                0.0,
                if random.bool() { f64::from(random.u32(0..8) * 45) } else { between(random, 0.0, 360.0) },
            );
            body.slide(&world, heading.direction() * between(random, -3.0, 8.0).exp2()).unwrap();
            let DVec2 { x, y } = body.position;
            let within = [2.0..5.0, 1.0..5.5, 1.0..5.5, 2.0..4.0]
                .get((y as usize).wrapping_sub(1))
                .is_some_and(|row| row.contains(&x));
            assert!(within, "{body:?}");
        }
    }
}

#[test]
fn a_half_open_door_is_the_same_to_picture_rays_and_bodies() {
    let mut world = level("#####\n..D.#\n#####", "");
    world.set_door([2, 1], 0.5).unwrap();
    for (y, expected) in [(1.15, 3.5), (1.49, 3.5), (1.51, 2.0), (1.85, 2.0)] {
        let camera = camera(0.5, y, 0.0);
        assert_eq!(Ray::new([0.5, y], [1.0, 0.0], Stops::Movement).unwrap().cast(&world).unwrap().distance(), expected);
        assert_eq!(f64::from(draw(&mut reference(), &world, &camera, [1, 1]).depth()[0]), expected);
        assert_eq!(world.hitscan(&camera, Stops::Sight).unwrap().unwrap().depth, expected);
        if (y - 1.5).abs() > 0.1 {
            let mut body = Body::new(&world, [0.5, y]);
            body.radius = 0.1;
            body.slide(&world, [9.0, 0.0]).unwrap();
            assert!((body.position.x - (0.4 + expected)).abs() < 1e-6);
        }
    }
    let jamb = draw(&mut reference(), &world, &camera(2.2, 1.5, 270.0), [1, 1]).colour()[0];
    assert!(jamb[2] > 4 * jamb[0]);
    assert!(!world.material([2, 1].into()).is_opaque());
    world.set_door([2, 1], 0.49).unwrap();
    assert!(world.material([2, 1].into()).is_opaque());
}

#[test]
fn doors_open_and_shut_over_time() {
    let mut world = level(".D.", "");
    assert!(!world.activate([0, 0], Face::West).unwrap() && world.activate([1, 0], Face::West).unwrap());
    let after = |world: &mut World, seconds: f64| world.advance(seconds).map(|()| world.door([1, 0])).unwrap();
    assert_eq!([after(&mut world, 0.5), after(&mut world, 9.0)], [Some(0.75), Some(1.0)]);
    world.activate([1, 0], Face::East).unwrap();
    assert_eq!(after(&mut world, 9.0), Some(0.0));
    assert_refused(world.set_door([0, 0], 0.5), "no door in cell 0,0");
}

#[test]
fn a_pushwall_slides_its_distance_or_until_it_is_stopped() {
    let distance =
        |world: &World| Ray::new([0.0, 0.5], [1.0, 0.0], Stops::Sight).unwrap().cast(world).unwrap().distance();
    for (grid, steps, expected) in [
        (".P....", &[0.25, 1.0, 0.5, 9.0][..], &[1.25, 2.25, 2.75, 3.0][..]),
        (".P.#", &[0.5, 100.0], &[1.5, 2.0]),
        (".P....", &[100.0], &[3.0]),
    ] {
        let mut world = level(grid, "");
        assert!(world.activate([1, 0], Face::West).unwrap());
        assert_eq!(
            Vec::from_iter(steps.iter().map(|&step| world.advance(step).map(|()| distance(&world)).unwrap())),
            expected
        );
        assert_eq!(cells(&world).filter(|&cell| world.tile_at(cell).push_distance > 0).count(), 1);
    }
}

#[test]
fn hitscan_names_the_cell_face_texture_position_or_sprite() {
    let world = level("..G...#", r##"sprites = [{ texture = "#ff0000", at = [4.5, 0.5], size = [0.2, 0.2] }]"##);
    let shoot = |y: f64, pitch: f64, stops: Stops| {
        let mut camera = camera(0.5, y, 0.0);
        camera.pitch = pitch;
        world.hitscan(&camera, stops).unwrap().unwrap()
    };
    let wall = shoot(0.25, 0.0, Stops::Sight);
    assert_eq!(
        (wall.surface, wall.cell, wall.point, wall.texture_position),
        (Surface::Wall(Face::West), [6, 0].into(), [6.0, 0.25, 0.5].into(), [0.25, 0.5].into())
    );
    assert_eq!(shoot(0.25, 0.0, Stops::Movement).cell, IVec2::new(2, 0));
    assert_eq!(shoot(0.5, -5.7, Stops::Sight).surface, Surface::Sprite(world.sprites().next().unwrap().0));
    let floor = shoot(0.5, -26.565, Stops::Sight);
    assert!(floor.surface == Surface::Floor && floor.point.distance([1.5, 0.5, 0.0].into()) < 0.001);
}

#[test]
fn picking_agrees_with_the_picture() {
    let random = &mut Rng::with_seed(2);
    for seed in 0..24 {
        let world = random_world(seed, &FEATURES[..[6, FEATURES.len()][seed as usize / 12]]).unwrap();
        let camera = awkward_camera(&world, random);
        let frame = draw(&mut reference(), &world, &camera, [24, 16]);
        for (index, (depth, id)) in (0..).zip(frame.depth().iter().zip(frame.ids())) {
            let pick = world.pick(&camera, [24, 16], [index % 24, index / 24]).unwrap();
            assert!(pick.map_or(depth.is_infinite(), |pick| (pick.depth / f64::from(*depth) - 1.0).abs() < 1e-6
                || pick.depth == 0.0));
            match pick.map(|pick| (pick.surface, FloorCell::new(pick.cell, pick.floor))) {
                Some((Surface::Sprite(sprite), _)) => assert_eq!(id.sprite(), Some(sprite)),
                Some((Surface::Wall(_), cell)) => assert_eq!(id.tile(), Some(world.cell(cell))),
                _ => assert_eq!(id.sprite(), None),
            }
        }
    }
}

#[test]
fn a_bad_edit_changes_nothing() {
    let mut world = level("..#", r##"sprites = [{ texture = "#ff0000", at = [0.5, 0.5] }]"##);
    let sprite = world.sprites().next().unwrap().0;
    assert_refused(world.edit_sprite(sprite, |sprite| sprite.position.x = 7.0), "outside the 3x1 map");
    assert_refused(world.edit_tile(TileId::EMPTY, |tile| tile.floor_height = 2.0), "below the ceiling");
    assert_refused(world.add_light(Light::new([1.0, 1.0], 33.0)), "radius is 33");
    assert_refused(world.destroy(&[[2, 0].into(), [3, 0].into()]), "3,0 is outside");
    assert_eq!(
        (
            world.sprite(sprite).unwrap().position.x,
            world.floor_height([0.5, 0.5]),
            world.material([2, 0].into()).is_solid()
        ),
        (0.5, 0.0, true)
    );
}

#[test]
fn a_map_with_no_start_gets_one_facing_a_long_view() {
    let start = level("############\n#..........#\n############", "").start().unwrap();
    assert!(start.yaw % 180.0 == 0.0 && (start.position.x + start.direction().x * 8.0 - 6.0).abs() < 5.0, "{start:?}");
    assert_eq!(level("##", "").start(), None);
}
