use crate::{Backend, Pose, Walker};

use super::*;

fn play_at(pose: Pose) -> (Play, Engine) {
    (Play::new(crate::builtin_level().unwrap(), Camera::new(pose)), Engine::new(Backend::Cpu).unwrap())
}

#[test]
fn a_second_of_walking_ends_in_the_same_place_at_any_frame_rate() {
    let ends = [10, 30, 144].map(|rate| {
        let (mut play, mut engine) = play_at(Pose::new(2.5, 11.5, 0.0));
        let wish = Wish { movement: DVec2::X, turn: DVec2::X * 0.1, ..Wish::default() };
        (0..rate).for_each(|_| play.update(wish, 1.0 / f64::from(rate), &mut engine).unwrap());
        play.camera.pose.position
    });
    assert!(ends[0].x > 5.0 && ends.iter().all(|end| end.distance(ends[0]) < 0.01), "{ends:?}");
}

#[test]
fn a_shot_leaves_a_mark() {
    let (mut play, mut engine) = play_at(Pose::new(3.2, 11.5, 180.0));
    let sprites = play.world.sprites().count();
    play.shoot(&mut engine).unwrap();
    play.update(Wish::default(), 0.6, &mut engine).unwrap();
    assert_eq!(play.world.sprites().count(), sprites + 1);
}

#[test]
fn the_carpet_leads_straight_over_the_bridge_to_the_town() {
    let (mut play, mut engine) = play_at(crate::builtin_level().unwrap().start().unwrap());
    play.update(Wish { movement: DVec2::X, ..Wish::default() }, 14.0, &mut engine).unwrap();
    assert!(play.body.position.x > 44.0 && play.feet() == 0.0, "{:?}", play.body);
}

#[test]
fn there_are_ways_to_the_galleries_the_inns_upstairs_and_the_top_of_the_tower() {
    let (mut play, mut engine) = play_at(crate::builtin_level().unwrap().start().unwrap());
    for (goal, floor) in [([4.5, 14.5, 1.125], 1), ([51.5, 4.5, 1.125], 1), ([58.5, 10.0, 5.625], 5)] {
        let corners = Walker::new(&play.world, &play.body).path(goal).unwrap().unwrap();
        for corner in corners {
            for _ in 0..3000 {
                let way = corner.truncate() - play.body.position;
                let seconds = (way.length() / (WALK * play.unit())).min(LONGEST_STEP);
                play.camera.pose.yaw = way.to_angle().to_degrees();
                play.world.set_door([50, 6], 1.0).unwrap();
                play.walk(Wish { movement: DVec2::X, ..Wish::default() }, seconds).unwrap();
                if way.length() < 1e-3 {
                    break;
                }
            }
        }
        play.update(Wish::default(), 0.5, &mut engine).unwrap();
        assert_eq!((play.feet(), play.floor()), (goal[2], floor), "{:?}", play.body);
    }
}

#[test]
fn the_lift_takes_the_player_up_the_tower_and_can_be_called_from_any_floor() {
    let (mut play, mut engine) = play_at(Pose::new(60.5, 12.5, 180.0));
    play.use_ahead().and_then(|()| play.update(Wish::default(), 4.0, &mut engine)).unwrap();
    play.update(Wish { movement: DVec2::X, ..Wish::default() }, 0.35, &mut engine).unwrap();
    assert_eq!((play.feet(), play.floor()), (5.625, 5));
    play.turn(180.0, 0.0);
    play.use_ahead().and_then(|()| play.update(Wish::default(), 4.0, &mut engine)).unwrap();
    assert_eq!((play.feet(), play.world.lift([60, 12])), (5.625, Some(0.0)));
}

#[test]
fn the_ramp_leads_a_patrol_onto_the_terrace() {
    let (mut play, mut engine) = play_at(Pose::new(3.2, 11.5, 0.0));
    let is_up = |play: &Play| play.world.sprites().any(|(_, sprite)| sprite.bottom == 2.25 && sprite.tint[0] < 255);
    assert!((0..400).any(|_| play.update(Wish::default(), 0.1, &mut engine).map(|()| is_up(&play)).unwrap()));
}

#[test]
fn shooting_the_barrels_opens_the_cracked_wall() {
    let (mut play, mut engine) = play_at(Pose::new(2.5, 2.9, 0.0));
    play.camera.pitch = -3.0;
    assert!(play.world.material([8, 2].into()).is_solid());
    play.shoot(&mut engine).unwrap();
    (0..20).for_each(|_| play.update(Wish::default(), 0.1, &mut engine).unwrap());
    assert!(!play.world.material([8, 2].into()).is_solid());
    assert!(!play.is_busy());
}

#[test]
fn a_gentle_push_walks_slowly() {
    let [slow, fast] = [0.25, 1.0].map(|push| {
        let (mut play, mut engine) = play_at(Pose::new(2.5, 11.5, 0.0));
        play.update(Wish { movement: DVec2::X * push, ..Wish::default() }, 0.5, &mut engine).unwrap();
        play.body.position.x - 2.5
    });
    assert!((fast / slow - 4.0).abs() < 1e-6);
}

#[test]
fn a_player_who_is_walled_in_steps_aside_and_any_other_stays() {
    let (mut play, _) = play_at(Pose::default());
    let random = &mut fastrand::Rng::with_seed(1);
    let wall = play.world.cell([0, 0]);
    for _ in 0..200 {
        let cell = crate::app::scenes::open_cell(&play.world, random);
        let position = cell.as_dvec2() + 0.5;
        play.stand(Stance { pose: Pose { position, yaw: 0.0 }, pitch: 0.0, feet: None }).unwrap();
        play.step_aside(true).unwrap();
        let before = play.stance();
        play.step_aside(true).unwrap();
        assert_eq!(play.stance(), before);
        let cell = before.pose.cell();
        let floor = play.world.cell(cell);
        play.world.set_cell(cell, wall).unwrap();
        play.step_aside(true).unwrap();
        let eye = play.body.position.extend(play.camera.eye.unwrap());
        assert!(play.world.sees(eye, eye + 0.01).unwrap(), "{before:?} {eye}");
        assert!(
            before.feet > Some(0.5) || play.camera.pose.cell() != cell && play.body.position.distance(position) < 3.0,
            "{before:?} {eye}"
        );
        play.world.set_cell(cell, floor).unwrap();
    }
}

#[test]
fn each_named_place_is_somewhere_to_stand() {
    let (mut play, _) = play_at(Pose::default());
    let stances = Vec::from_iter(crate::app::places::places(&play.world).map(|(_, stance)| stance));
    assert!(stances.len() >= 8);
    for stance in stances {
        play.stand(stance).unwrap();
        let feet = play.feet();
        play.step_aside(true).unwrap();
        assert_eq!(play.stance(), Stance { feet: Some(feet), ..stance });
    }
}
