use super::*;
use crate::scenes::{between, open_pose};

fn dark(grid: &str, lights: &str) -> World {
    level(grid, &format!("lights = [{lights}]\n[atmosphere]\nambient = \"#000000\""))
}

/// The red of the floor at a point, looked at from close by.
fn floor_light(engine: &mut Engine, world: &World, x: f64, y: f64) -> u8 {
    let mut camera = camera(x - 0.01, y, 0.0);
    (camera.eye, camera.pitch, camera.fov, camera.depth_shading) = (Some(0.01), -45.0, 1.0, false);
    draw(engine, world, &camera, [1, 1]).colour()[0][0]
}

#[test]
fn light_never_passes_a_wall_a_corner_or_a_shut_door() {
    let (random, mut engine) = (&mut Rng::with_seed(1), Engine::cpu(1).unwrap());
    for grid in [
        "#########\n#...#...#\n#...D...#\n#...#...#\n#########",
        "#########\n#..#....#\n#...#...#\n#..#....#\n#########",
    ] {
        for _ in 0..30 {
            let world = dark(
                grid,
                &format!(
                    "{{ at = [{}, {}], radius = 12, intensity = 8 }}",
                    between(random, 1.0, 3.0),
                    between(random, 1.0, 4.0)
                ),
            );
            let beyond = camera(between(random, 5.01, 7.9), between(random, 1.1, 3.9), between(random, 120.0, 240.0));
            for size in [[48, 48], [16, 1100]] {
                assert!(draw(&mut engine, &world, &beyond, size).colour().iter().all(|&pixel| pixel == [0, 0, 0, 255]));
            }
            assert!(floor_light(&mut engine, &world, 2.0, 2.5) > 100);
        }
    }
}

#[test]
fn light_spills_in_as_a_door_opens_and_comes_through_a_blasted_hole() {
    let (mut world, engine) = (
        dark("#########\n#...X...#\n#...D...#\n#...#...#\n#########", "{ at = [1.5, 2.5], radius = 12 }"),
        &mut reference(),
    );
    let lit = [0.0, 0.3, 0.6, 1.0].map(|openness| {
        world.set_door([4, 2], openness).unwrap();
        (0..30).filter(|&step| floor_light(engine, &world, 6.5, 1.05 + f64::from(step) / 10.0) > 0).count()
    });
    assert!(lit[0] == 0 && lit.is_sorted_by(|a, b| a < b), "{lit:?}");
    world.set_door([4, 2], 0.0).unwrap();
    world.destroy(&[IVec2::new(4, 1)]).unwrap();
    assert!(floor_light(engine, &world, 5.3, 1.3) > 20);
}

#[test]
fn a_pillar_casts_a_shadow_and_a_cone_has_edges() {
    let (open, engine) = (".........\n".repeat(4), &mut reference());
    let world = dark(&format!("{open}....#....\n{open}"), "{ at = [1.5, 4.5], radius = 12 }");
    assert_eq!(
        [4.5, 3.8, 5.2, 2.5, 6.5].map(|y| floor_light(engine, &world, 7.5, y) > 0),
        [false, false, false, true, true]
    );
    let world = dark(&open.repeat(2), "{ at = [4.5, 4.5], radius = 6, yaw = 90, spread = 60 }");
    assert_eq!(
        [[4.5, 7.0], [5.3, 7.0], [6.5, 7.0], [4.5, 2.0]].map(|[x, y]| floor_light(engine, &world, x, y) > 0),
        [true, true, false, false]
    );
}

#[test]
fn light_is_smooth_across_cell_borders() {
    let world = dark(
        "........\n..#.....\n....#...\n........\n.#......\n........",
        "{ at = [3.4, 3.3], radius = 7 }, { at = [0.5, 0.5], radius = 9 }",
    );
    let (random, engine) = (&mut Rng::with_seed(2), &mut reference());
    for _ in 0..400 {
        let place = open_pose(&world, random).position;
        let (x, y) = ((place.x * 2.0).round().clamp(1.0, 15.0) / 2.0, place.y);
        if [-0.02, 0.02].iter().all(|step| !world.material([(x + step) as i32, y as i32].into()).is_solid()) {
            assert!(
                floor_light(engine, &world, x - 0.002, y).abs_diff(floor_light(engine, &world, x + 0.002, y)) <= 4,
                "at {x},{y}"
            );
        }
    }
}

#[test]
fn light_falls_on_sprites_and_emissive_things_need_none() {
    let mut world = dark("......", "");
    let white = world.add_texture(Texture::colour([255; 4])).unwrap();
    let sprite = world.add_sprite(Sprite::new(white, [3.5, 0.5])).unwrap();
    let middle = |world: &World| draw(&mut reference(), world, &camera(0.5, 0.5, 0.0), [1, 1]).colour()[0];
    assert_eq!(middle(&world), [0, 0, 0, 255]);
    let mut red = Light::new([3.0, 0.5], 5.0);
    red.colour = [255, 0, 0];
    world.add_light(red).unwrap();
    assert!(matches!(middle(&world), [150..=255, 0, 0, 255]));
    world.edit_sprite(sprite, |sprite| sprite.emissive = true).unwrap();
    assert!(matches!(middle(&world), [200..=255, 200..=255, 200..=255, 255]));
}

#[test]
fn kept_light_equals_light_worked_out_afresh() {
    let (random, mut kept) = (&mut Rng::with_seed(3), Engine::cpu(2).unwrap());
    let mut world = crate::scenes::random_world(5, &crate::scenes::FEATURES).unwrap();
    for round in 0..60 {
        let (camera, first) = (Camera::new(open_pose(&world, random)), world.lights().next().unwrap().0);
        assert!(
            draw(&mut kept, &world, &camera, [48, 32]) == draw(&mut Engine::cpu(1).unwrap(), &world, &camera, [48, 32]),
            "round {round}"
        );
        match round % 3 {
            0 => crate::scenes::stir(&mut world, random).unwrap(),
            1 => world.advance(0.1).unwrap(),
            _ => {
                world.add_light(Light::new(open_pose(&world, random).position, between(random, 1.0, 6.0))).unwrap();
                world.remove_light(first).unwrap();
            }
        }
    }
}
