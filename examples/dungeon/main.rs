//! A small, complete game: blow a hole to the key, keep clear of the guards, unlock the door and
//! reach the exit.

mod game;
#[path = "../window/mod.rs"]
mod window;

use game::{Game, Input, State};
use gridcast::glam::UVec2;
use gridcast::{Backend, Engine, Target};
use window::{KeyCode, Result};

const SIZE: UVec2 = UVec2::new(960, 540);

fn main() -> Result {
    let (mut game, mut engine) = (Game::new()?, Engine::new(Backend::Cpu)?);
    window::run(SIZE, |controls, pixels| {
        let down = |key: KeyCode| controls.keys.contains(&key);
        let axis = |more: KeyCode, less: KeyCode| f64::from(i8::from(down(more)) - i8::from(down(less)));
        if down(KeyCode::KeyR) {
            game = Game::new()?;
        }
        game.tick(Input {
            forward: axis(KeyCode::KeyW, KeyCode::KeyS) + axis(KeyCode::ArrowUp, KeyCode::ArrowDown),
            sideways: axis(KeyCode::KeyD, KeyCode::KeyA),
            turn: axis(KeyCode::ArrowRight, KeyCode::ArrowLeft),
            throw: down(KeyCode::Space),
            open: down(KeyCode::KeyE),
        })?;
        engine.render(&game.world, &game.camera(), Target::new(SIZE.x, SIZE.y)?.with_colour(pixels))?;
        let health = (game.health.max(0.0) / 100.0 * f64::from(SIZE.x)) as usize;
        pixels.rchunks_exact_mut(SIZE.x as usize).take(6).for_each(|line| line[..health].fill([200, 40, 40, 255]));
        let task = if game.has_key {
            "E unlocks the door; reach the exit"
        } else {
            "Space throws a grenade; the key is behind the cracked wall"
        };
        Ok(match game.state {
            State::Playing => format!("Dungeon: WASD and arrows move. {task}. Guards: {}", game.guards_left()),
            State::Won => "You are out! R plays again".to_owned(),
            State::Lost => "You fell. R tries again".to_owned(),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is a key and the ticks for which it is held.
    fn replay(keys: &str) -> Game {
        let mut game = Game::new().unwrap();
        for (key, ticks) in keys.split_whitespace().map(|word| word.split_at(1)) {
            let axis = |more, less| f64::from(i8::from(key == more) - i8::from(key == less));
            let input = Input {
                forward: axis("w", "s"),
                sideways: axis("d", "a"),
                turn: axis(">", "<"),
                throw: key == "g",
                open: key == "e",
            };
            (0..ticks.parse().unwrap()).for_each(|_| game.tick(input).unwrap());
        }
        game
    }

    #[test]
    fn recorded_inputs_win() {
        let game = replay("w50 g1 .85 g1 .85 w150 s90 d100 w25 e1 .45 w100 a20");
        assert_eq!((game.state, game.has_key), (State::Won, true), "{:?}, health {}", game.pose(), game.health);
        assert!(game.guards_left() < 2);
    }

    #[test]
    fn the_door_stays_locked_without_the_key() {
        let game = replay("w110 d100 w25 e1 .45 w40");
        assert_eq!((game.world.door([8, 6]), game.pose().cell()), (Some(0.0), [8, 6].into()));
    }

    #[test]
    fn a_guard_who_sees_you_comes_for_you_and_one_who_does_not_stays() {
        assert_eq!(replay(".600").health, 100.0);
        assert_eq!(replay("w100 d100 .600").state, State::Lost);
    }
}
