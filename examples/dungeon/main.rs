//! A small, complete game: blow a hole to the key, fight off the guards, and get out by the gate.
//! `level.toml` holds its guards, keys, locks, hints and goal.

mod effects;
mod game;
mod guards;
mod hud;
#[cfg(test)]
mod tests;
#[path = "../window/mod.rs"]
mod window;

use game::{Game, Input};
use gridcast::glam::{DVec2, UVec2};
use gridcast::{Backend, Engine, Target, Value};
use hud::Hud;
use window::{KeyCode, MouseButton, Result};

const SIZE: UVec2 = UVec2::new(960, 540);
/// Degrees for each count of the mouse, and for each tick of an arrow key.
const MOUSE_TURN: DVec2 = DVec2::new(0.12, -0.12);
const KEY_TURN: f64 = 2.5;

fn main() -> Result {
    let mut game = Game::new()?;
    let mut engine = Engine::new(Backend::Cpu)?;
    window::run(SIZE, true, |controls, pixels| {
        let down = |key: KeyCode| controls.keys.contains(&key);
        let axis = |more: KeyCode, less: KeyCode| f64::from(i8::from(down(more)) - i8::from(down(less)));
        if down(KeyCode::KeyR) {
            game = Game::new()?;
        }
        let forward = axis(KeyCode::KeyW, KeyCode::KeyS) + axis(KeyCode::ArrowUp, KeyCode::ArrowDown);
        let key_turn = DVec2::X * KEY_TURN * axis(KeyCode::ArrowRight, KeyCode::ArrowLeft);
        game.tick(Input {
            movement: DVec2::new(forward, axis(KeyCode::KeyD, KeyCode::KeyA)),
            turn: controls.motion.as_dvec2() * MOUSE_TURN + key_turn,
            shoot: down(KeyCode::Space) || controls.buttons.contains(&MouseButton::Left),
            open: down(KeyCode::KeyE) || controls.buttons.contains(&MouseButton::Right),
        })?;
        engine.render(&game.world, &game.camera(), Target::new(SIZE.x, SIZE.y)?.with_colour(pixels))?;
        Hud { size: SIZE.into(), pixels }.draw(&game)?;
        Ok(game.world.properties().get("title").and_then(Value::as_text).unwrap_or_default().to_owned())
    })
}
