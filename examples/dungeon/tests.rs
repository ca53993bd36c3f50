use gridcast::Walker;
use gridcast::glam::{DVec2, DVec3};

use crate::game::{Game, Input, State};
use crate::hud::Hud;

fn turn_to(game: &Game, point: DVec3) -> DVec2 {
    let way = point - game.eye();
    let camera = game.camera();
    let pitch = way.z.atan2(way.truncate().length()).to_degrees();
    DVec2::new(way.truncate().to_angle().to_degrees() - camera.pose.yaw, pitch - camera.pitch)
}

/// Walks for at most twenty seconds, trying every door. With `fights` it stops to shoot any guard in sight.
fn go(game: &mut Game, goal: [f64; 3], fights: bool) {
    for _ in 0..1200 {
        let foe = game
            .guards
            .iter()
            .map(|guard| guard.eye())
            .find(|&eye| fights && game.world.sees(game.eye(), eye).unwrap());
        let path = Walker::new(&game.world, &game.player).path(goal).unwrap().unwrap_or_default();
        let next = path.into_iter().find(|corner| corner.truncate().distance(game.player.position) > 0.06);
        let input = match (foe, next) {
            (Some(foe), _) => Input { turn: turn_to(game, foe - DVec3::Z * 0.2), shoot: true, ..Input::default() },
            (None, Some(next)) => {
                Input { turn: turn_to(game, next.with_z(game.eye().z)), movement: DVec2::X, open: true, shoot: false }
            }
            (None, None) => return,
        };
        game.tick(input).unwrap();
    }
}

fn wait(game: &mut Game, ticks: u32) {
    (0..ticks).for_each(|_| game.tick(Input::default()).unwrap());
}

#[test]
fn a_player_who_fights_blows_the_wall_takes_the_key_and_gets_out() {
    let game = &mut Game::new().unwrap();
    go(game, [10.5, 2.4, 0.0], true);
    wait(game, 30);
    game.tick(Input { turn: turn_to(game, DVec3::new(13.6, 2.6, 0.3)), shoot: true, ..Input::default() }).unwrap();
    assert_eq!(game.world.tile_at([14, 2]), game.world.tile_at([15, 2]));
    go(game, [16.5, 2.6, 0.0], true);
    assert_eq!((game.bag.len(), game.message()), (1, "You have the gold key"));
    go(game, [9.5, 16.0, 0.0], true);
    assert_eq!(game.state, State::Won, "at {}, health {}", game.player.position, game.health);
}

#[test]
fn the_gates_stay_locked_without_the_key() {
    let game = &mut Game::new().unwrap();
    go(game, [9.5, 9.5, 0.0], true);
    assert_eq!((game.world.door([9, 8]), game.message()), (Some(0.0), "This needs the gold key"));
}

#[test]
fn a_guard_who_hears_a_shot_finds_the_way_through_doors() {
    let game = &mut Game::new().unwrap();
    wait(game, 600);
    assert_eq!(game.health, 100.0);
    game.tick(Input { turn: DVec2::X * 180.0, ..Input::default() }).unwrap();
    for _ in 0..60 {
        game.tick(Input { shoot: true, ..Input::default() }).unwrap();
        wait(game, 30);
    }
    assert_eq!((game.state, game.player.position.to_array()), (State::Lost, [1.5, 2.5]));
}

#[test]
fn a_guard_follows_the_player_up_to_the_loft() {
    let game = &mut Game::new().unwrap();
    game.guards.truncate(1);
    game.guards[0].is_alert = true;
    game.health = 1e6;
    go(game, [6.5, 5.5, 1.375], false);
    wait(game, 900);
    let guard = game.guards[0].body;
    assert_eq!([game.player.feet, guard.feet], [1.375; 2]);
    assert!(guard.position.distance(game.player.position) < 1.0 && game.pain > 0, "{guard:?}");
}

#[test]
fn the_hud_shows_the_health_that_is_left() {
    let red_pixels = |game: &Game| {
        let mut pixels = vec![[0, 0, 0, 255]; 960 * 540];
        Hud { size: [960, 540], pixels: &mut pixels }.draw(game).unwrap();
        pixels.iter().filter(|pixel| **pixel == [214, 40, 48, 255]).count()
    };
    let mut game = Game::new().unwrap();
    let full = red_pixels(&game);
    game.health /= 2.0;
    assert_eq!(full - red_pixels(&game), 100 * 16);
}
