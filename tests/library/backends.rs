use super::*;
use crate::checks::{KERNELS, Kernel, difference};
use crate::scenes::{FEATURES, open_pose, random_world, stir};

fn run(kernel: Kernel, engine: &mut Engine, world: &World, seed: u64) -> Result<Vec<u32>> {
    pollster::block_on(checks::run(kernel, engine, world, seed))
}

fn assert_all_equal(engines: &mut [Engine], mut world: World, seed: u64, name: &str) {
    let mut reference = reference();
    for seed in [seed, seed + 1000] {
        for kernel in KERNELS {
            let expected = run(kernel, &mut reference, &world, seed).unwrap();
            for engine in &mut *engines {
                assert_eq!(
                    difference(&run(kernel, engine, &world, seed).unwrap(), &expected),
                    None,
                    "{kernel:?} on {engine}, {name}, seed {seed}"
                );
            }
        }
        stir(&mut world, &mut Rng::with_seed(seed)).unwrap();
    }
}

#[test]
fn every_feature_alone_and_in_mixtures_gives_the_same_bytes() {
    let mut engines = fast_engines();
    engines.extend(Engine::cpu_at_each_simd_level(1).unwrap());
    engines.extend([Engine::cpu(5).unwrap(), Engine::new(Backend::Auto).unwrap()]);
    let random = &mut Rng::with_seed(9);
    let mixtures = (0..10).map(|_| Vec::from_iter(FEATURES.into_iter().filter(|_| random.u32(0..3) != 0)));
    for (features, seed) in
        [vec![], FEATURES.to_vec()].into_iter().chain(FEATURES.map(|feature| vec![feature])).chain(mixtures).zip(100..)
    {
        assert_all_equal(&mut engines, random_world(seed, &features).unwrap(), seed, &format!("{features:?}"));
    }
    assert_all_equal(&mut engines, builtin_level().unwrap(), 1, "the built-in level");
    assert_all_equal(&mut engines, World::new(1, 1).unwrap(), 2, "one open cell");
}

#[test]
fn plain_mazes_give_the_same_bytes_at_every_simd_level() {
    let (mut world, random) =
        (formats::parse_grid(include_str!("../../assets/levels/maze.txt")).unwrap(), &mut Rng::with_seed(1));
    let (mut engines, mut reference) = (Engine::cpu_at_each_simd_level(1).unwrap(), reference());
    world.edit_tile(world.cell([0, 0]), |tile| (tile.emissive, tile.walls[1]) = (true, tile.floor)).unwrap();
    world.add_light(Light::new([30.5, 30.5], 20.0)).unwrap();
    for round in 0..400 {
        if round >= 250 {
            let place = open_pose(&world, random).position;
            world.add_sprite(Sprite::new(TextureId::GREY, place)).unwrap();
        }
        world.edit_atmosphere(|air| air.texture_size = [1.0, 1.0, 3.3][round % 3]).unwrap();
        let (camera, size) = (
            crate::scenes::awkward_camera(&world, random),
            if round % 40 == 0 { [7680, 5] } else { [random.u32(1..200), random.u32(1..90)] },
        );
        let expected = draw(&mut reference, &world, &camera, size);
        engines.iter_mut().for_each(|engine| {
            assert!(draw(engine, &world, &camera, size) == expected, "{engine}: {camera:?} at {size:?}")
        });
    }
}

#[test]
fn walls_a_thousand_cells_away_give_the_same_bytes_at_every_simd_level() {
    let random = &mut Rng::with_seed(1);
    let mut world = World::new(1200, 1200).unwrap();
    let stone = world.add_texture(Texture::builtin("stone").unwrap()).unwrap();
    let wall = world.add_tile(Tile::wall(stone)).unwrap();
    for along in 0..1200 {
        let pillar = [random.i32(0..1200), random.i32(0..1200)];
        [[along, 0], [0, along], [1199, along], pillar]
            .into_iter()
            .for_each(|cell| world.set_cell(cell, wall).unwrap());
    }
    let mut engines = Engine::cpu_at_each_simd_level(1).unwrap();
    for round in 0..60 {
        world.edit_tile(TileId::EMPTY, |tile| tile.ceiling = (round % 2 == 0).then_some(stone)).unwrap();
        let mut camera = Camera::new(open_pose(&world, random));
        camera.fov = [1.0, 3.0, 20.0][round % 3];
        let expected = draw(&mut reference(), &world, &camera, [320, 24]);
        for engine in &mut engines {
            assert!(draw(engine, &world, &camera, [320, 24]) == expected, "{engine}: {camera:?}");
        }
    }
}

#[test]
fn the_comparison_notices_one_wrong_bit_and_one_wrong_texel() {
    let (mut world, engine) = (random_world(1, &FEATURES[..7]).unwrap(), &mut Engine::from(devices().remove(0)));
    for kernel in KERNELS {
        let (mut found, expected) =
            (run(kernel, engine, &world, 1).unwrap(), run(kernel, &mut reference(), &world, 1).unwrap());
        assert_eq!(difference(&found, &expected), None);
        let middle = found.len() / 2;
        found[middle] ^= 1;
        assert!(difference(&found, &expected).unwrap().starts_with("1 of"), "{kernel:?}");
        assert!(difference(&expected[1..], &expected).is_some());
    }
    // The GPU alone is given a floor that differs in one texel.
    let expected = run(Kernel::Views, &mut reference(), &world, 1).unwrap();
    let floor = world.texture(world.tile_at([-1, -1]).floor).unwrap();
    let mut rgba = floor.rgba().to_vec();
    rgba[0] ^= 128;
    let floor = world.add_texture(Texture::from_rgba(floor.size().x, floor.size().y, rgba).unwrap()).unwrap();
    world.edit_tile(TileId::EMPTY, |tile| tile.floor = floor).unwrap();
    assert!(difference(&run(Kernel::Views, engine, &world, 1).unwrap(), &expected).is_some());
}

#[test]
fn the_longest_ray_crosses_the_largest_map() {
    let mut world = World::new(8192, 8192).unwrap();
    let wall = world.add_tile(Tile::wall(TextureId::GREY)).unwrap();
    (8100..8192).flat_map(|along| [[8191, along], [along, 8191]]).for_each(|cell| world.set_cell(cell, wall).unwrap());
    world.add_sprite(Sprite::new(TextureId::GREY, [8190.0, 8150.0])).unwrap();
    world.add_light(Light::new([8188.5, 8188.5], 4.0)).unwrap();
    let starts = [(0.25, 0.5), (-16384.0, -16383.75)];
    let rays = starts.map(|start| Ray::new(start, [1.0, 1.0], Stops::Sight).unwrap());
    let results = |engine: &mut Engine| {
        let mut hits = [None; 2];
        engine.cast(world.grid(), &rays, &mut hits).unwrap();
        let close = [(0.25, 0.5), (-16384.0, -16383.75), (8186.0, 8187.0)]
            .map(|(x, y)| draw(engine, &world, &camera(x, y, 45.0), [33, 9]));
        (hits, close)
    };
    let (hits, frames) = results(&mut reference());
    for ((hit, frame), (_, y)) in hits.iter().zip(&frames).zip(starts) {
        let exact = (8191.0 - y) * 2f64.sqrt();
        assert!(
            (hit.unwrap().distance() - exact).abs() < 0.01
                && (f64::from(frame.depth()[4 * 33 + 16]) - exact).abs() < 0.01
        );
    }
    fast_engines().iter_mut().for_each(|engine| assert!(results(engine) == (hits, frames.clone()), "{engine}"));
}

#[test]
fn radius_512_is_right_on_every_backend() {
    let (random, breakable) = (&mut Rng::with_seed(1), Material::WALL.with_resistance(3.0).unwrap());
    let grid =
        Grid::from_fn(
            1100,
            700,
            |cell| if cell.x != 530 && random.u32(0..900) == 0 { breakable } else { Material::OPEN },
        )
        .unwrap();
    let results = |engine: &mut Engine| {
        let (mut seen, mut impacts) = ([Seen::new()], [Vec::new()]);
        engine.sight(&grid, &[Sight::new([530, 520], 512).unwrap()], &mut seen).unwrap();
        engine
            .blast(&grid, &[Blast::new([530, 520], 512, 900.0).unwrap().with_falloff(Falloff::LINEAR)], &mut impacts)
            .unwrap();
        (seen, impacts)
    };
    let expected = results(&mut reference());
    assert!(expected.0[0].iter().any(|cell| cell.y < 12) && expected.1[0].iter().any(|impact| impact.cell.y == 8));
    fast_engines().iter_mut().for_each(|engine| assert!(results(engine) == expected, "{engine}"));
}

#[test]
fn past_its_bounds_a_column_fails_alike_everywhere_and_says_so() {
    let sprites = |count: u32, across: f64| {
        let (mut world, random) = (World::new(4, 3).unwrap(), &mut Rng::with_seed(1));
        for _ in 0..count {
            let mut sprite = Sprite::new(TextureId::GREY, [2.2 + random.f64() * 0.6, across]);
            (sprite.size, sprite.opacity, sprite.bottom) =
                ([0.1, 0.5].into(), 0.1 + random.f64() / 2.0, random.f64() / 2.0);
            world.add_sprite(sprite).unwrap();
        }
        world
    };
    let striped = |height: f64| {
        let (mut world, mut tile) = (World::new(4000, 3).unwrap(), Tile::default());
        (tile.emissive, tile.floor_height) = (true, height);
        let stripe = world.add_tile(tile).unwrap();
        world.fill(|cell| if cell.x % 2 == 0 { stripe } else { TileId::EMPTY }).unwrap();
        world
    };
    let mut engines = fast_engines();
    for (world, overflows) in [
        (sprites(1024, 1.5), false),
        (sprites(1500, 1.5), true),
        (sprites(25_000, 1.9), true),
        (striped(0.0), true),
        (striped(0.001), true),
    ] {
        let (mut camera, is_long) = (camera(0.5, 1.5, 0.0), world.size().x > 4);
        camera.fov = 1.0;
        let render = |engine: &mut Engine| {
            let mut frame = if is_long { Frame::new(1400, 1200) } else { Frame::new(9, 40) }.unwrap().with_ids();
            (engine.render(&world, &camera, &mut frame).unwrap().overflowed, frame)
        };
        let expected = render(&mut reference());
        assert!(expected.0 == overflows && expected.1.colour().iter().all(|pixel| pixel[3] == 255));
        engines.iter_mut().for_each(|engine| assert!(render(engine) == expected, "{engine} on {world:?}"));
    }
}

#[test]
fn each_camera_can_have_a_world_of_its_own() {
    let (worlds, random) = (
        Vec::from_iter((0..12).map(|seed| random_world(seed, &FEATURES[..seed as usize]).unwrap())),
        &mut Rng::with_seed(1),
    );
    let cameras =
        Vec::from_iter(worlds.iter().flat_map(|world| [(); 2].map(|()| Camera::new(open_pose(world, random)))));
    let singly = cameras
        .iter()
        .enumerate()
        .flat_map(|(index, camera)| draw(&mut reference(), &worlds[index / 2], camera, [20, 12]).colour().to_vec());
    let (expected, worlds) = (Vec::from_iter(singly), Vec::from_iter(&worlds));
    for mut engine in fast_engines() {
        let mut colour = vec![[0; 4]; expected.len()];
        engine.render_views(&worlds, &cameras, Target::new(20, 12).unwrap().with_colour(&mut colour)).unwrap();
        assert!(colour == expected, "{engine}");
        engine.render_views(&worlds, &[], Target::new(20, 12).unwrap()).unwrap();
        assert_refused(engine.render_views(&worlds, &cameras[1..], Target::new(20, 12).unwrap()), "23 cameras");
    }
}

#[test]
fn empty_batches_work() {
    let grid = Grid::new(3, 3).unwrap();
    for mut engine in fast_engines() {
        assert_eq!(engine.cast(&grid, &[], &mut []), Ok(()));
        assert_eq!(engine.scan(&grid, &Lidar::new(3, 90.0, 9.0).unwrap(), &[], &mut []), Ok(()));
        assert_eq!(engine.sight(&grid, &[], &mut []), Ok(()));
        assert_eq!(engine.blast(&grid, &[], &mut []), Ok(()));
    }
}

/// The browser's tests hold their own results against the same file.
#[test]
fn the_fingerprints_of_verify_are_those_on_file() {
    let mut verifier = app::verify::Verifier::new(Vec::new()).unwrap();
    let worlds = [(String::new(), builtin_level().unwrap())].into_iter().chain(app::verify::random_worlds().unwrap());
    worlds.for_each(|(name, world)| pollster::block_on(verifier.check(&name, world, checks::run)).unwrap());
    let found = verifier.fingerprints().join("\n") + "\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/fingerprints.txt");
    if std::env::var_os("GRIDCAST_BLESS").is_some() {
        std::fs::write(path, &found).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), found, "if that is meant, run with GRIDCAST_BLESS=1");
}

#[test]
fn awaited_calls_refuse_what_blocking_ones_do() {
    let world = World::new(4, 4).unwrap();
    let lidar = Lidar::new(3, 90.0, 9.0).unwrap();
    let ray = Ray::new([1.0, 1.0], [1.0, 0.0], Stops::Sight).unwrap();
    for mut engine in fast_engines() {
        pollster::block_on(async {
            let target = Target::new(2, 2).unwrap().with_depth(&mut []);
            assert_refused(engine.render_views_async(&[&world], &[camera(1.0, 1.0, 0.0)], target).await, "need 4");
            assert_refused(engine.cast_async(world.grid(), &[ray], &mut []).await, "1 hits");
            assert_refused(engine.scan_async(world.grid(), &lidar, &[Pose::default()], &mut []).await, "3 ranges");
            assert_refused(engine.scans_async(&Scans::new(&[&world], &lidar, &[[1.0; 3]]), &mut []).await, "3 ranges");
            let sights = [Sight::new([9, 1], 2).unwrap()];
            assert_refused(engine.sight_async(world.grid(), &sights, &mut []).await, "1 results");
            assert_refused(engine.sight_async(world.grid(), &sights, &mut [Seen::new()]).await, "outside");
            let blasts = [Blast::new([9, 1], 2, 1.0).unwrap()];
            assert_refused(engine.blast_async(world.grid(), &blasts, &mut []).await, "1 results");
            assert_refused(engine.blast_async(world.grid(), &blasts, &mut [Vec::new()]).await, "outside");
        });
    }
}
