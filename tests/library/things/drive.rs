use super::*;

fn drive(world: &World, things: &mut [Thing], which: &[usize], drives: &[Drive]) -> Vec<bool> {
    alone(things).drive(&reference(), &[world], which, drives, Drive::GRAVITY).unwrap()
}

fn ahead(forward: f64) -> Drive {
    Drive { forward, ..Drive::default() }
}

#[test]
fn a_thing_turns_and_then_moves_as_a_body_does() {
    let world = maze(11, 20, 1);
    let random = &mut Rng::with_seed(1);
    let mut things = scattered(&world, Thing::default(), 6, 1);
    for _ in 0..300 {
        let [forward, side, turn] = [1.0, 1.0, 90.0].map(|most| between(random, -most, most));
        let before = things.clone();
        let hindered = drive(&world, &mut things, &[4, 1], &[Drive { forward, side, turn }; 2]);
        for (index, hindered) in [4, 1].into_iter().zip(hindered) {
            let facing = Pose::new(0.0, 0.0, (before[index].yaw + turn).rem_euclid(360.0));
            let way = facing.direction() * forward + facing.direction().perp() * side;
            let mut body = Body::new(&world, before[index].position);
            body.radius = 0.25;
            body.slide(&world, way).unwrap();
            assert_eq!((things[index].position, things[index].yaw), (body.position, facing.yaw));
            assert_eq!(hindered, body.position.distance(before[index].position + way) > 1e-6);
        }
        assert_eq!([things[0], things[5]], [before[0], before[5]]);
    }
}

#[test]
fn two_that_meet_head_on_share_the_way_and_never_swap() {
    for forward in [1.0, 3.0, 40.0] {
        let mut things = [solid(3.5, 4.5, 0.0), solid(5.5, 4.5, 180.0)];
        assert_eq!(drive(&room(9), &mut things, &[0, 1], &[ahead(forward); 2]), [true; 2]);
        assert!((things[0].position.x - 4.25).abs() < 1e-9 && (things[1].position.x - 4.75).abs() < 1e-9);
    }
}

#[test]
fn a_faster_thing_catches_a_slower_and_one_beside_the_way_is_passed() {
    let mut things = [solid(1.5, 4.5, 0.0), solid(2.5, 4.5, 0.0), solid(4.0, 5.1, 180.0), thing(2.0, 4.5, 0.0)];
    let hindered = drive(&room(9), &mut things, &[0, 1, 2], &[ahead(4.0), ahead(2.0), ahead(2.0)]);
    assert_eq!(hindered, [true, false, false]);
    assert!(things[0].touches(&things[1]));
}

#[test]
fn solid_things_never_overlap_and_their_order_plays_no_part() {
    for seed in 0..6 {
        let world = maze(9, 30, seed);
        let random = &mut Rng::with_seed(seed);
        let mut things = scattered(&world, solid(0.0, 0.0, 0.0), 24, seed);
        let which = Vec::from_iter(0..20);
        for _ in 0..60 {
            let mut any =
                |_| Drive { forward: between(random, -0.2, 0.8), side: 0.1, turn: between(random, -40.0, 40.0) };
            let drives = Vec::from_iter(which.iter().map(&mut any));
            let mut reversed = Vec::from_iter(things.iter().rev().copied());
            drive(&world, &mut things, &which, &drives);
            drive(&world, &mut reversed, &Vec::from_iter(which.iter().map(|index| 23 - index)), &drives);
            for (index, (own, twin)) in things.iter().zip(reversed.iter().rev()).enumerate() {
                assert!(own.position.distance(twin.position) < 1e-6, "seed {seed}");
                assert!(things[..index].iter().all(|other| own.position.distance(other.position) > 0.5 - 1e-6));
                assert!(!world.material(own.position.as_ivec2()).is_solid());
            }
        }
    }
}

#[test]
fn a_thing_climbs_a_ramp_passes_over_another_and_falls_off_the_edge() {
    let world = gallery();
    let mut things = [solid(1.5, 1.5, 0.0), solid(6.5, 1.5, 0.0)];
    (0..20).for_each(|_| assert_eq!(drive(&world, &mut things, &[0], &[ahead(0.25)]), [false]));
    assert_eq!(things.map(|thing| thing.feet), [1.0, 0.0]);
    assert_eq!(alone(&mut things).touching(&reference(), &[0]).unwrap(), [false; 2]);
    drive(&world, &mut things, &[0], &[Drive { forward: 3.0, side: 0.0, turn: 90.0 }]);
    drive(&world, &mut things, &[0], &[Drive { forward: 3.0, side: 0.0, turn: 90.0 }]);
    assert_eq!((things[0].feet, things[0].vertical_speed), (0.98, -0.04));
    (0..9).for_each(|_| _ = drive(&world, &mut things, &[0], &[Drive::default()]));
    assert_eq!((things[0].feet, things[0].vertical_speed), (0.0, 0.0));
}

#[test]
fn in_metres_a_turn_and_a_sidestep_go_to_the_left() {
    let mut world = room(21);
    world.set_metric_frame(Some(MetricFrame::new(0.5, [10.0, 20.0, 0.3]).unwrap()));
    let mut things = [thing(14.0, 26.0, 0.0)];
    let drives = [Drive { forward: 1.0, side: 0.5, turn: std::f64::consts::FRAC_PI_2 }];
    alone(&mut things).in_metres(true).drive(&reference(), &[&world], &[0], &drives, 0.0).unwrap();
    assert!(things[0].position.distance(DVec2::new(13.5, 27.0)) < 1e-9);
    assert_refused(
        alone(&mut things).in_metres(true).drive(&reference(), &[&room(9)], &[0], &drives, 0.0),
        "resolution",
    );
}

#[test]
fn a_refusal_names_the_part_the_environment_and_the_thing_and_changes_nothing() {
    let world = room(9);
    let mut state = [thing(4.5, 4.5, 0.0); 600];
    let mut drives = [ahead(1.0); 200];
    drives[170].side = f64::NAN;
    let attempt = |state: &mut [Thing], which: &[usize], drives: &[Drive]| {
        Things::new(state, 3).unwrap().drive(&Engine::cpu(2).unwrap(), &[&world], which, drives, 0.0)
    };
    assert_refused(attempt(&mut state, &[1], &drives), "environment 170, thing 1: side is NaN");
    assert_refused(attempt(&mut state, &[1, 1], &[Drive::default(); 400]), "thing 1 twice");
    assert_refused(attempt(&mut state, &[3], &drives), "which");
    assert_refused(attempt(&mut state, &[1], &drives[1..]), "199 drives");
    assert_eq!(state, [thing(4.5, 4.5, 0.0); 600]);
    state[302].feet = f64::INFINITY;
    assert_refused(attempt(&mut state, &[1], &[ahead(1.0); 200]), "environment 100, thing 2: feet is inf");
    assert_eq!(state[1].position.x, 4.5);
}

#[test]
fn things_that_overlap_move_apart() {
    for which in [&[0][..], &[0, 1]] {
        let mut things = [solid(4.5, 4.5, 0.0); 2];
        (0..5).for_each(|_| _ = drive(&room(9), &mut things, which, &vec![Drive::default(); which.len()]));
        assert!(things[0].position.distance(things[1].position) >= 0.5 - 1e-6);
    }
}
