use super::*;

fn route(world: &World, mut thing: Thing, goal: [f64; 3], opens_doors: bool) -> Route {
    let goals = [(DVec2::from_slice(&goal), Some(goal[2]))];
    alone(std::slice::from_mut(&mut thing))
        .routes(&reference(), &[world], &[0], &goals, f64::INFINITY, opens_doors)
        .unwrap()[0]
}

#[test]
fn places_are_free_apart_and_joined_to_the_start() {
    let plain = formats::parse_grid("#########\n#..#....#\n#..#....#\n#########").unwrap();
    let mut with_a_start = plain.clone();
    with_a_start.set_start(Pose::new(1.5, 1.5, 0.0)).unwrap();
    for (world, count, [west, east]) in
        [(plain, 6, [4.25, 7.75]), (with_a_start, 3, [1.25, 2.75]), (gallery(), 40, [1.25, 7.75])]
    {
        for seed in 0..10 {
            let things = scattered(&world, Thing::default(), count, seed);
            for (index, thing) in things.iter().enumerate() {
                assert!((west..=east).contains(&thing.position.x));
                assert!(
                    things[..index]
                        .iter()
                        .all(|other| !other.touches(thing) || other.position.distance(thing.position) >= 0.5)
                );
                assert!(route(&world, *thing, things[0].position.extend(things[0].feet).into(), false).distance < 30.0);
            }
            assert_eq!(things.iter().any(|thing| thing.feet == 1.0), world.floors().len() > 1);
        }
    }
}

#[test]
fn only_wanted_rows_are_placed_and_only_their_streams_move_on() {
    let world = room(9);
    let mut state = [thing(4.5, 4.5, 0.0); 4];
    let first = [1, 2].map(|seed| Random::keyed(&[seed]));
    let mut streams = first;
    let mut place = |state: &mut [Thing], gap: f64| {
        let how = Scatter { gap, opens_doors: false };
        Things::new(state, 2).unwrap().place(
            &reference(),
            &[&world],
            &[0, 1],
            &[false, false, false, true],
            how,
            &mut streams,
        )
    };
    assert_refused(place(&mut state, 9.0), "environment 1, thing 1: no free place");
    place(&mut state, 3.0).unwrap();
    assert!(state[..3] == [thing(4.5, 4.5, 0.0); 3] && state[3].position.distance(state[2].position) >= 3.5);
    assert!(streams[0] == first[0] && streams[1] != first[1]);
}

#[test]
fn a_route_leads_upstairs_and_follows_the_worlds_edits() {
    let mut world = gallery();
    let goal = [6.5, 6.5, 1.0];
    let mut walker = thing(6.5, 6.5, 0.0);
    let length = route(&world, walker, goal, false).distance;
    let steps = (0..200).take_while(|_| {
        let Route { distance, turn } = route(&world, walker, goal, false);
        walker.drive(&world, Drive { forward: 0.1, side: 0.0, turn }, Drive::GRAVITY).unwrap();
        distance > 0.15
    });
    assert!((steps.count() as f64 * 0.1 / length - 1.0).abs() < 0.15 && walker.feet == 1.0);
    world.set_cell([3, 1], TileId::EMPTY).unwrap();
    assert_eq!(route(&world, thing(6.5, 6.5, 0.0), goal, false).distance, f64::INFINITY);
}

#[test]
fn a_shut_door_is_passed_only_by_those_who_open_doors() {
    let mut world = formats::parse_grid("#####\n#...#\n#####").unwrap();
    let door = world.tile(TileId::EMPTY).unwrap().clone().with_shape(Shape::Door(Axis::NorthSouth), TextureId::GREY);
    let door = world.add_tile(door).unwrap();
    world.set_cell([2, 1], door).unwrap();
    let distance = |opens_doors| route(&world, thing(1.5, 1.5, 0.0), [3.5, 1.5, 0.0], opens_doors).distance;
    assert_eq!([distance(false), distance(true)], [f64::INFINITY, 2.0]);
}

#[test]
fn every_place_in_the_built_in_level_leads_to_every_other() {
    let mut world = builtin_level().unwrap();
    for door in Vec::from_iter(cells(&world).filter(|&cell| world.door(cell).is_some())) {
        world.set_door(door, 1.0).unwrap();
    }
    let things = scattered(&world, Thing::default(), 300, 1);
    for goal in &things[..2] {
        let goal = goal.position.extend(goal.feet).into();
        for mut walker in things.iter().copied().chain([thing(56.0, 18.0, 0.0)]) {
            let from = walker.position.extend(walker.feet);
            let arrives = (0..4000).any(|_| {
                let Route { distance, turn } = route(&world, walker, goal, false);
                walker.drive(&world, Drive { forward: 0.1, side: 0.0, turn }, Drive::GRAVITY).unwrap();
                distance < 0.2
            });
            assert!(arrives, "from {from} it stuck at {} and {}", walker.position, walker.feet);
        }
    }
}
