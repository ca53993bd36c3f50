//! A scripted agent that knows the shortest way.

use gridcast_core::Pose;

use super::episode::{Action, Env};
use super::settings::Task;
use super::stage::Stage;
use super::survey::slide;

const FORWARD: Action = Action::DISCRETE[0];
/// A little over half a turn, so that a walker never swings to and fro about its way.
const NEAR_ENOUGH: f64 = 0.51;
/// A step that saves this share of its length is taken without trying other headings.
const GOOD_STEP: f64 = 0.8;

pub fn action(env: &Env, stage: &Stage) -> Action {
    let pose = env.pose();
    let way = env.lead.waypoint - pose.position;
    let heading = pose.direction();
    // With y to the south, a turn to the left lessens the yaw.
    let turns = -libm::atan2(heading.perp_dot(way), heading.dot(way)).to_degrees() / stage.turn;
    if stage.settings.task == Task::PointNav {
        let speed = if turns.abs() <= 1.0 { (way.length() / stage.stride).min(1.0) } else { 0.0 };
        Action { speed: speed as f32, turn: turns.clamp(-1.0, 1.0) as f32, side: 0.0 }
    } else {
        let overshoots = stage.stride > env.level.paths(stage).spacing() / 2.0;
        let turns = if overshoots { turns_to_best_step(env, stage) } else { turns };
        if turns.abs() <= NEAR_ENOUGH { FORWARD } else { Action { speed: 0.0, turn: turns.signum() as f32, side: 0.0 } }
    }
}

/// On a fine map a whole step would carry a walker past the next node, so it tries a step along each heading.
fn turns_to_best_step(env: &Env, stage: &Stage) -> f64 {
    let pose = env.pose();
    let world = env.level.world(stage);
    let distance_after = |turns: i32| {
        let heading = Pose { yaw: (pose.yaw - f64::from(turns) * stage.turn).rem_euclid(360.0), ..pose }.direction();
        let end = slide(world, pose.position, heading * stage.stride, stage.radius);
        end.map_or(f64::INFINITY, |end| env.lead_from(stage, end).distance)
    };
    if distance_after(0) < env.lead.distance - GOOD_STEP * stage.stride {
        return 0.0;
    }
    // Of equals the nearest is taken, so that the walker settles on one.
    let half_circle = (180.0 / stage.turn) as i32;
    let tries = (0..=half_circle).flat_map(|turns| [turns, -turns]).skip(1).map(|turns| (turns, distance_after(turns)));
    tries.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |(turns, _)| turns.into())
}
