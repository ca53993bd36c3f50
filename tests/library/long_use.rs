//! Cost follows the work, and limits are met when something is added, never when it is drawn.

use super::*;
use crate::scenes::cell_in;

#[test]
fn large_worlds_used_by_turns_come_to_stay_on_the_device() {
    let worlds = vec![World::new(1024, 1024).unwrap(); 30];
    let mut engine = Engine::from(devices().remove(0));
    let totals = [(); 6].map(|()| {
        worlds.chunks(1).for_each(|one| _ = draw(&mut engine, &one[0], &camera(0.5, 0.5, 45.0), [4, 4]));
        engine.gpu().unwrap().submit(|recorder, _| Ok(recorder.uploaded_bytes())).unwrap()
    });
    assert_eq!(totals[4], totals[5]);
}

#[test]
fn a_grid_reuses_the_materials_that_no_cell_has() {
    let wall = |thousandths: u32| Material::WALL.with_resistance(f64::from(thousandths) / 1000.0).unwrap();
    let mut worn = Grid::new(3, 3).unwrap();
    (0..200_000).rev().for_each(|left| worn.set([1, 1], wall(left)).unwrap());
    assert_eq!(worn.material([1, 1].into()), wall(0));

    let mut full = Grid::from_fn(256, 257, |cell| wall((cell.y * 256 + cell.x) as u32 % 65_535)).unwrap();
    full.set([5, 5], wall(999_999)).unwrap();
    assert_refused(full.set([0, 0], wall(999_998)), "materials is 65537");
    assert_eq!(full.material(IVec2::ZERO), wall(0));

    // A world's grid numbers its materials in another way, and here the empty one resists.
    let mut world = level("#X.D\n.P#.", "");
    world.edit_tile(TileId::EMPTY, |tile| tile.resistance = Some(1.0)).unwrap();
    let (mut grid, random) = (world.grid().clone(), &mut Rng::with_seed(1));
    let mut expected = Vec::from_iter(cells(&grid).map(|cell| grid.material(cell)));
    let mut engines = fast_engines();
    for round in 0..300 {
        let (cell, material) =
            (cell_in(&grid, random), [Material::OPEN, Material::WALL, wall(random.u32(0..4))][round % 3]);
        grid.set(cell, material).unwrap();
        expected[(cell.y * 4 + cell.x) as usize] = material;
        assert!(cells(&grid).map(|cell| grid.material(cell)).eq(expected.iter().copied()));
        let blast = |engine: &mut Engine| engine.blast_field(&grid, &[Blast::new([0, 1], 4, 3.0).unwrap()]).unwrap();
        assert!(round % 10 != 0 || engines.iter_mut().all(|engine| blast(engine) == blast(&mut reference())));
    }
}

#[test]
fn twenty_thousand_pushwalls_move_as_each_would_alone() {
    let (mut many, mut one) = (level(&format!("{}\n", "P...".repeat(100)).repeat(200), ""), level("P...", ""));
    for world in [&mut many, &mut one] {
        Vec::from_iter(cells(world)).into_iter().for_each(|cell| _ = world.activate(cell, Face::West).unwrap());
        (0..3).for_each(|_| world.advance(0.45).unwrap());
    }
    assert!(cells(&many).all(|cell| many.material(cell) == one.material([cell.x % 4, 0].into())));
}

#[test]
fn a_level_with_the_most_and_the_largest_lamps_opens_and_its_last_one_shines() {
    let light = |index: usize| format!("[[lights]]\nat = [{}, {}]\nradius = 32\n", index % 64 * 16, index / 64 * 16);
    let grid = format!("{}\n", ".".repeat(1024)) + &".\n".repeat(1023);
    let lights = String::from_iter((0..limits::LIGHTS).map(light));
    let text = format!("version = 1\natmosphere.ambient = '#000000'\ngrid = '''\n{grid}'''\n{lights}");
    let loaded = formats::Options::default().load_from("lit.toml", |_| Ok(text.clone().into())).unwrap();
    assert!(!loaded.warnings.concat().contains("light"), "{:?}", loaded.warnings);
    let look = |engine: &mut Engine| draw(engine, &loaded.world, &unshaded(1020.0, 1020.0, 225.0), [16, 16]);
    let expected = look(&mut reference());
    assert!(at(&expected, 8, 15).0[0] > 50 && fast_engines().iter_mut().all(|engine| look(engine) == expected));
}

#[test]
fn more_light_than_a_cache_holds_only_costs_time() {
    let mut world = World::new(2048, 2048).unwrap();
    world.edit_tile(TileId::EMPTY, |tile| tile.ceiling = None).unwrap();
    let wall = world.add_tile(Tile::wall(TextureId::GREY)).unwrap();
    world.fill(|cell| if cell % 7 == IVec2::ZERO { wall } else { TileId::EMPTY }).unwrap();
    world.edit_atmosphere(|air| (air.ambient, air.sun) = ([40; 3], Some(Sun::new(30.0, 50.0)))).unwrap();
    // From so high, each pixel has a patch of its own.
    let from_above = |number: u32| {
        let mut camera = unshaded(f64::from(number % 3) * 600.0, 300.0 + f64::from(number / 3) * 600.0, 0.0);
        (camera.eye, camera.pitch) = (Some(200.0), -60.0);
        camera
    };
    let cameras = Vec::from_iter((0..7).map(from_above));
    let look = |engine: &mut Engine| {
        let mut colour = vec![[0; 4]; cameras.len() << 16];
        let drawn = engine.render_views(&[&world], &cameras, Target::new(256, 256).unwrap().with_colour(&mut colour));
        assert!(!drawn.unwrap().overflowed, "{engine}");
        colour
    };
    let mut engine = Engine::cpu(2).unwrap();
    let expected = look(&mut engine);
    assert!(expected.iter().filter(|pixel| pixel[0] > 100).count() > 400_000);
    assert!(look(&mut engine) == expected && look(&mut devices().remove(0).into()) == expected);
}

#[test]
fn light_that_takes_several_rounds_gives_the_same_bytes() {
    let lights = String::from_iter((0..160).map(|index| {
        format!("{{ at = [{}.5, 1.5], radius = {}, intensity = 0.02 }},", index % 12, 32 - index % 2 * 29)
    }));
    let wall = "#".repeat(12);
    let world = level(
        &format!("{wall}\n............\n{wall}"),
        &format!("lights = [{lights}]\n[atmosphere]\nambient = '#000000'"),
    );
    let expected = draw(&mut Engine::cpu(2).unwrap(), &world, &camera(0.5, 1.5, 0.0), [32, 32]);
    assert!(draw(&mut devices().remove(0).into(), &world, &camera(0.5, 1.5, 0.0), [32, 32]) == expected);
}

#[test]
fn the_farthest_cells_are_simply_outside_the_map() {
    let mut world = level("PD", "");
    let mut seen = Seen::new();
    let sight = Sight::new([0, 0], 3).unwrap();
    sight.compute(&world, &mut seen).unwrap();
    let field = reference().blast_field(world.grid(), &[Blast::new([0, 0], 3, 1.0).unwrap()]).unwrap();
    for cell in [IVec2::MIN, IVec2::MAX, IVec2::new(i32::MIN, 0), IVec2::new(0, i32::MAX)] {
        for face in [Face::North, Face::East, Face::South, Face::West, Face::Inside] {
            assert_eq!(world.activate(cell, face), Ok(false));
        }
        assert!(world.set_door(cell, 0.5).is_err() && world.set_cell(cell, TileId::EMPTY).is_err());
        assert!(!seen.contains(cell) && !Explored::new(&world).contains(cell) && field.force(cell) == 0.0);
        assert!(sight.sees(&world, cell) == Ok(false) && cells_in_disc(&world, cell, 3).is_err());
        assert!(Body::new(&world, cell.as_dvec2()).slide(&world, [1.0, 0.0]).is_err());
    }
}
