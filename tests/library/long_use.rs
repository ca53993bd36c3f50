//! Cost follows the work, and limits are met when something is added, not when it is drawn.

use super::*;
use crate::scenes::cell_in;

fn recomputed(engine: &mut Engine, worlds: &[World]) -> usize {
    let cameras = vec![camera(0.5, 0.5, 45.0); worlds.len()];
    engine.render_views(&Vec::from_iter(worlds), &cameras, Target::new(4, 4).unwrap()).unwrap().lights_recomputed
}

#[test]
fn light_is_kept_for_many_worlds_in_turn_in_chunks_and_round_a_preview() {
    let worlds = vec![level("...\n...\n...", "lights = [{ at = [1.5, 1.5], radius = 2 }]"); 60];
    for mut engine in fast_engines() {
        // A device's buffers grow to fit in a few rounds.
        (0..4).for_each(|_| worlds.chunks(1).for_each(|one| _ = recomputed(&mut engine, one)));
        for size in [1, 7, 60] {
            let again: usize = worlds.chunks(size).map(|chunk| recomputed(&mut engine, chunk)).sum();
            assert_eq!(again + recomputed(&mut engine, &worlds[..1]), 0, "{engine}, {size} at a time");
        }
    }
}

#[test]
fn large_worlds_used_by_turns_come_to_stay_on_the_device() {
    let worlds = vec![World::new(1024, 1024).unwrap(); 30];
    let mut engine = Engine::from(devices().remove(0));
    let totals = [(); 6].map(|()| {
        worlds.chunks(1).for_each(|one| _ = recomputed(&mut engine, one));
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
fn the_light_that_passes_the_limit_is_refused_and_the_rest_are_drawn() {
    let mut world = World::new(1000, 1000).unwrap();
    let lamp = |index: i32| Light::new(IVec2::new(index % 14, index / 14).as_dvec2() * 70.0 + 35.0, 32.0);
    let ids = Vec::from_iter((0..).map_while(|index| world.add_light(lamp(index)).ok()));
    assert!((80..120).contains(&ids.len()), "{}", ids.len());
    assert_refused(world.add_light(lamp(190)), "memory that the lights need");
    let mut small = lamp(190);
    small.radius = 0.5;
    let small = world.add_light(small).unwrap();
    assert_refused(world.edit_light(small, |light| light.radius = 32.0), "memory that the lights need");
    let mut engine = Engine::cpu(2).unwrap();
    for _ in 0..2 {
        draw(&mut engine, &world, &camera(20.0, 20.0, 225.0), [8, 8]);
        world.edit_light(ids[0], |light| light.radius = 1.0).unwrap();
        world.edit_light(small, |light| light.radius = 32.0).unwrap();
    }
}

#[test]
fn a_saved_level_with_too_much_light_opens_whole_and_draws() {
    let light = |index: u32| format!("[[lights]]\nat = [35, {}]\nradius = 32\n", 35 + index * 70);
    let grid = format!("{}\n", ".".repeat(72)) + &".\n".repeat(8000);
    let text = format!("version = 1\ngrid = '''\n{grid}'''\n{}", String::from_iter((0..114).map(light)));
    let loaded = formats::Options::default().load_from("lit.toml", |_| Ok(text.clone().into())).unwrap();
    assert!(loaded.warnings[0].contains("lights stay dark, the first on line 8"), "{:?}", loaded.warnings);
    let again = formats::from_bytes(&formats::to_bytes(&loaded.world).unwrap()).unwrap();
    assert_eq!(again.lights().count(), 114);
    draw(&mut Engine::cpu(2).unwrap(), &again, &camera(35.0, 20.0, 270.0), [8, 8]);
}

#[test]
fn light_that_takes_several_submissions_gives_the_same_bytes() {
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
