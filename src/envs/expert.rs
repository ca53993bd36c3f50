//! A scripted agent that knows the shortest way.

use super::episode::{Action, Env};
use super::settings::Task;
use super::stage::Stage;

const FORWARD: Action = Action::DISCRETE[0];
/// A little over half a turn, so that a walker never swings to and fro about its way.
const NEAR_ENOUGH: f64 = 0.51;

pub fn action(env: &Env, stage: &Stage) -> Action {
    let pose = env.pose();
    let way = env.lead.waypoint - pose.position;
    let heading = pose.direction();
    // With y to the south, a turn to the left lessens the yaw.
    let turns = -libm::atan2(heading.perp_dot(way), heading.dot(way)).to_degrees() / stage.turn;
    if stage.settings.task == Task::PointNav {
        let speed = if turns.abs() <= 1.0 { (way.length() / stage.stride).min(1.0) } else { 0.0 };
        Action { speed: speed as f32, turn: turns.clamp(-1.0, 1.0) as f32 }
    } else if turns.abs() <= NEAR_ENOUGH {
        FORWARD
    } else {
        Action { speed: 0.0, turn: turns.signum() as f32 }
    }
}
