use gridcast::envs::{Action, Envs, Seeds, Settings, Status, Task};

use super::*;

const TASKS: [Task; 4] = [Task::Maze, Task::Memory, Task::KeyDoor, Task::PointNav];

fn small(task: Task) -> Settings {
    let mut settings = Settings::new(task);
    settings.sizes = 9..=13;
    settings.view = [24, 16].into();
    settings.noise = Noise::new(0.02, 0.05, 0);
    settings
}

fn observe(envs: &Envs, engine: &mut Engine, number: usize) -> Vec<u8> {
    if envs.settings().task == Task::PointNav {
        let mut senses = vec![0.0f32; envs.count() * envs.observation_size()];
        envs.senses(engine, &Vec::from_iter(0..envs.count()), &mut senses).unwrap();
        return bytemuck::cast_slice(senses.chunks(envs.observation_size()).nth(number).unwrap()).to_vec();
    }
    let mut pixels = vec![0; envs.count() * envs.observation_size()];
    envs.views(engine, &Vec::from_iter(0..envs.count()), &mut pixels).unwrap();
    pixels.chunks(envs.observation_size()).nth(number).unwrap().to_vec()
}

/// What one environment meets under an expert who errs on every fifth step.
fn trajectory(envs: &mut Envs, engine: &mut Engine, number: usize, steps: usize) -> Vec<(Status, Vec<u8>)> {
    let step = |step: usize| {
        let slips = vec![Action::DISCRETE[step % 4]; envs.count()];
        envs.step(engine, &if step % 5 == 4 { slips } else { envs.expert_actions() }).unwrap();
        (
            envs.statuses().nth(number).unwrap(),
            if step.is_multiple_of(40) { observe(envs, engine, number) } else { Vec::new() },
        )
    };
    (0..steps).map(step).collect()
}

/// How each first episode ends under the expert.
fn endings(settings: Settings, count: usize) -> Vec<Status> {
    let engine = Engine::cpu(2).unwrap();
    let mut envs = Envs::new(settings, count).unwrap();
    let mut endings = vec![None; count];
    while endings.contains(&None) {
        envs.step(&engine, &envs.expert_actions()).unwrap();
        for (ending, status) in endings.iter_mut().zip(envs.statuses()) {
            *ending = ending.or((status.terminated || status.truncated).then_some(status));
        }
    }
    endings.into_iter().flatten().collect()
}

/// Five-centimetre cells: two rooms, a narrow door between them, and specks.
fn robot_map() -> World {
    let random = &mut Rng::with_seed(1);
    let mut world = formats::from_walls(240, 160, |cell| {
        let is_edge = cell.min_element() == 0 || cell.x == 239 || cell.y == 159;
        is_edge || (cell.x == 120 && !(70..86).contains(&cell.y)) || random.u32(0..1500) == 0
    })
    .unwrap();
    world.set_metric_frame(Some(MetricFrame::new(0.05, [-3.0, 2.0, 0.3]).unwrap()));
    world
}

#[test]
fn the_expert_solves_every_sampled_level() {
    for (task, sizes, keys) in [(Task::Maze, 9..=31, 1), (Task::KeyDoor, 9..=9, 3), (Task::KeyDoor, 9..=31, 2)] {
        let mut settings = Settings::new(task);
        (settings.sizes, settings.keys) = (sizes, keys);
        let reached = if task == Task::KeyDoor { keys + 1 } else { 1 };
        assert!(endings(settings, 150).iter().all(|end| end.terminated && end.reached == reached), "{task:?}");
    }
    assert!(endings(small(Task::Memory), 100).iter().all(|end| end.truncated && end.reached >= 4));
    let maze = formats::load(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/levels/maze.txt")).unwrap().world;
    let maps = [(Task::PointNav, None), (Task::PointNav, Some(robot_map())), (Task::Maze, Some(maze))];
    for (task, map) in maps.into_iter().chain([(Task::Maze, Some(builtin_level().unwrap()))]) {
        let mut settings = Settings::new(task);
        settings.map = map.clone();
        let failures = Vec::from_iter(endings(settings, 100).into_iter().filter(|end| !end.terminated));
        assert!(failures.is_empty(), "{task:?} on {map:?}: {failures:?}");
    }
}

#[test]
fn a_trajectory_depends_only_on_its_seed_and_actions() {
    for task in TASKS {
        let mut alone = Envs::new(small(task), 1).unwrap();
        alone.reset(&reference(), |_| Some(Seeds::stream(69))).unwrap();
        let expected = trajectory(&mut alone, &mut reference(), 0, 900);
        assert!(expected.iter().any(|(status, _)| status.level != expected[0].0.level), "{task:?} never began anew");
        for engine in &mut fast_engines() {
            let found = trajectory(&mut Envs::new(small(task), 70).unwrap(), engine, 69, 900);
            assert!(found == expected, "{task:?} on {engine}");
        }
    }
}

#[test]
fn a_state_carries_on_in_another_environment() {
    let engine = &mut Engine::cpu(1).unwrap();
    for task in TASKS {
        let mut envs = Envs::new(small(task), 1).unwrap();
        let mut other = Envs::new(small(task), 3).unwrap();
        for _ in 0..12 {
            trajectory(&mut envs, engine, 0, 23);
            other.set_states(engine, &[envs.states()[0]; 3]).unwrap();
            assert!(observe(&other, engine, 2) == observe(&envs, engine, 0), "{task:?}");
            assert!(trajectory(&mut other, engine, 2, 45) == trajectory(&mut envs, engine, 0, 45), "{task:?}");
        }
        assert_refused(Envs::new(Settings::new(task), 1).unwrap().set_states(engine, &envs.states()), "state, row 0");
    }
}

fn on_map(task: Task, map: World) -> Settings {
    let mut settings = small(task);
    settings.map = Some(map);
    settings
}

#[test]
fn a_state_from_another_map_or_in_a_wall_is_refused_and_changes_nothing() {
    let engine = &Engine::cpu(1).unwrap();
    let hall = |pillar: i32| {
        let is_wall = |cell: IVec2| cell.min_element() == 0 || cell.max_element() == 11 || cell == IVec2::splat(pillar);
        formats::from_walls(12, 12, is_wall).unwrap()
    };
    for task in [Task::Maze, Task::PointNav] {
        let [mut envs, other] = [4, 5].map(|pillar| Envs::new(on_map(task, hall(pillar)), 2).unwrap());
        let before = (envs.states(), Vec::from_iter(envs.statuses()));
        assert_refused(envs.set_states(engine, &other.states()), "state, row 0: it is not from");
        for place in [[4.5, 4.5], [-3.0, 2.0]] {
            let mut states = [before.0[1]; 2];
            // After the fingerprint and three seeds.
            states[1][32..48].copy_from_slice(bytemuck::cast_slice::<f64, u8>(&place));
            assert_refused(envs.set_states(engine, &states), "state, row 1: the agent is in a wall");
        }
        assert_eq!((envs.states(), Vec::from_iter(envs.statuses())), before);
    }
}

#[test]
fn agents_keep_to_the_explored_part_of_a_robots_map() {
    // A room with an open side, in a field of grey.
    let shade = |x: u32, y: u32| match (x, y) {
        (41..120, 41..120) => 254,
        (40..120, 40..=120) => 0,
        _ => 205,
    };
    let folder = tempfile::tempdir().unwrap();
    image::GrayImage::from_fn(240, 160, |x, y| [shade(x, y)].into()).save(folder.path().join("map.png")).unwrap();
    let path = folder.path().join("map.yaml");
    std::fs::write(&path, "image: map.png\nresolution: 0.05\norigin: [0, 0, 0]\nfree_thresh: 0.196").unwrap();
    let engine = &Engine::cpu(1).unwrap();
    for task in [Task::Maze, Task::PointNav] {
        let mut envs = Envs::new(on_map(task, formats::load(&path).unwrap().world), 32).unwrap();
        for _ in 0..30 {
            let places = envs.statuses().flat_map(|status| [status.pose[0], status.pose[1], status.goal[0]]);
            assert_eq!(places.filter(|metres| !(2.0..6.0).contains(metres)).count(), 0, "{task:?}");
            envs.step(engine, &[Action::DISCRETE[0]; 32]).unwrap();
        }
    }
}

#[test]
fn the_expert_walks_a_fine_map_to_the_end() {
    assert!(endings(on_map(Task::Maze, robot_map()), 40).iter().all(|ending| ending.terminated));
}

#[test]
fn a_person_who_walks_onto_the_robot_blinds_its_lidar() {
    let engine = &mut Engine::cpu(1).unwrap();
    let mut settings = Settings::new(Task::PointNav);
    settings.people = 60;
    let mut envs = Envs::new(settings, 8).unwrap();
    let mut covered = 0;
    for _ in 0..200 {
        envs.step(engine, &[Action::default(); 8]).unwrap();
        for (number, Status { pose: [x, y, _], .. }) in envs.statuses().enumerate() {
            if envs.people(number).any(|person| (person[0] - x).hypot(person[1] - y) < 0.19) {
                covered += 1;
                assert!(observe(&envs, engine, number)[..64 * 4] == [0; 64 * 4]);
            }
        }
    }
    assert!(covered > 20, "{covered}");
}

#[test]
fn a_damaged_state_is_refused_or_harmless() {
    let (random, engine) = (&mut Rng::with_seed(2), &mut Engine::cpu(1).unwrap());
    for task in TASKS {
        let mut envs = Envs::new(small(task), 1).unwrap();
        let sound = envs.states()[0];
        let mut refused = 0;
        for _ in 0..400 {
            let mut state = sound;
            (0..2).for_each(|_| state[random.usize(8..sound.len())] = [0, 1, 64, 127, 255][random.usize(0..5)]);
            refused += usize::from(envs.set_states(engine, &[state]).is_err());
            assert_eq!(trajectory(&mut envs, engine, 0, 3).len(), 3);
        }
        assert!(refused > 20, "{task:?}");
    }
}

#[test]
fn layout_and_start_have_seeds_of_their_own() {
    let engine = Engine::cpu(1).unwrap();
    for task in TASKS {
        let mut settings = Settings::new(task);
        settings.levels = 5..8;
        let mut envs = Envs::new(settings, 40).unwrap();
        let levels = std::collections::BTreeSet::from_iter(envs.statuses().map(|status| status.level));
        assert_eq!(Vec::from_iter(levels), [5, 6, 7]);
        let seeds = |number: usize| {
            let mut seeds = Seeds::stream(number as u64);
            (seeds.level, seeds.start) = (Some([100, 100, 100, 101][number % 4]), Some([1, 1, 2, 1][number % 4]));
            Some(seeds)
        };
        envs.reset(&engine, seeds).unwrap();
        let statuses = Vec::from_iter(envs.statuses());
        let layout = |number: usize| {
            let world = &envs.world(number).unwrap();
            let mut things = Vec::from_iter(world.sprites().map(|(_, sprite)| sprite.position.as_ivec2().to_array()));
            things.sort();
            (Vec::from_iter(cells(world).map(|cell| world.cell(cell))), things)
        };
        assert!(statuses[0] == statuses[1] && statuses[0].pose != statuses[2].pose, "{task:?}");
        assert!(layout(0) == layout(2) && (layout(0) != layout(3) || statuses[0].goal != statuses[3].goal), "{task:?}");
    }
}

#[test]
fn the_distance_is_that_of_the_shortest_path() {
    let mut settings = Settings::new(Task::Maze);
    settings.sizes = 9..=31;
    let envs = Envs::new(settings, 30).unwrap();
    for (number, status) in envs.statuses().enumerate() {
        let world = &envs.world(number).unwrap();
        let cell = |point: &[f64]| IVec2::new(point[0] as i32, point[1] as i32);
        let mut found = vec![(cell(&status.goal), 0.0)];
        for done in 0.. {
            let Some(&(from, distance)) = found.get(done) else { break };
            for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| from + step) {
                if !world.material(next).is_solid() && found.iter().all(|&(seen, _)| seen != next) {
                    found.push((next, distance + 1.0));
                }
            }
        }
        assert!(found.contains(&(cell(&status.pose), status.distance)), "{status:?}");
        // A tree over all the rooms has one passage fewer than rooms.
        assert_eq!(found.len() as u32, 2 * (world.size().x / 2).pow(2) - 1);
    }
}

#[test]
fn doors_stay_shut_without_their_keys() {
    let (random, engine) = (&mut Rng::with_seed(3), Engine::cpu(1).unwrap());
    let mut settings = Settings::new(Task::KeyDoor);
    settings.sizes = 9..=9;
    let mut envs = Envs::new(settings, 30).unwrap();
    let mut most_open = 0;
    for _ in 0..600 {
        let actions = Vec::from_iter((0..30).map(|_| Action::DISCRETE[[0, 0, 0, 1, 1, 2][random.usize(0..6)]]));
        envs.step(&engine, &actions).unwrap();
        for (number, status) in envs.statuses().enumerate() {
            let world = &envs.world(number).unwrap();
            let open = cells(world).filter(|&cell| world.door(cell) == Some(1.0)).count() as u32;
            assert!(open <= status.reached && status.reached <= open + 1, "{open} doors are open in {status:?}");
            most_open = most_open.max(open);
        }
    }
    assert!(most_open > 0);
}

#[test]
fn people_walk_show_in_the_lidar_and_block_the_robot() {
    let engine = &mut Engine::cpu(1).unwrap();
    let crowd = |people: u32| {
        let mut settings = Settings::new(Task::PointNav);
        settings.people = people;
        Envs::new(settings, 1).unwrap()
    };
    let (mut crowded, mut empty) = (crowd(60), crowd(0));
    let before = Vec::from_iter(crowded.people(0));
    assert!(before.len() > 50 && observe(&crowded, engine, 0) != observe(&empty, engine, 0));
    let bumps = |envs: &mut Envs, engine: &mut Engine| {
        trajectory(envs, engine, 0, 600).iter().filter(|(status, _)| status.collided).count()
    };
    assert!(bumps(&mut crowded, engine) > bumps(&mut empty, engine) + 20);
    assert!(crowded.people(0).zip(before).all(|(now, before)| now != before));
}

#[test]
fn bad_settings_are_refused() {
    let with = |task: Task, edit: fn(&mut Settings)| {
        let mut settings = Settings::new(task);
        edit(&mut settings);
        Envs::new(settings, 1)
    };
    assert_refused(with(Task::Maze, |settings| settings.sizes = 10..=10), "odd");
    assert_refused(with(Task::Maze, |settings| settings.sizes = 9..=33), "31");
    assert_refused(with(Task::Maze, |settings| settings.levels = 4..4), "no levels");
    assert_refused(with(Task::Memory, |settings| settings.map = builtin_level().ok()), "own mazes");
    assert_refused(
        with(Task::Maze, |settings| settings.map = formats::parse_grid("###\n#.#\n###").ok()),
        "cannot walk",
    );
    assert_refused(with(Task::PointNav, |settings| settings.lidar = Lidar::from_radians(&[0.0], 5.0).ok()), "in cells");
    let mut envs = with(Task::PointNav, |_| {}).unwrap();
    assert_refused(envs.step(&reference(), &[Action { speed: f32::NAN, turn: 0.0, side: 0.0 }]), "actions, row 0");
    assert_refused(envs.step(&reference(), &[]), "0 actions");
}
