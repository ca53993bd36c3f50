//! People who walk to and fro. Where one is depends only on the step, so they need no state.

use glam::DVec2;
use gridcast_core::Random;

use super::paths::{Node, Paths, WAYS};
use super::stage::Stage;

/// In units.
const LONGEST_BEAT: f64 = 5.0;
/// In radii. A person who leaves a doorway by this much never blocks it for good.
const SHORTEST_BEAT: f64 = 6.0;
/// The radii between a person's centre and the robot's when an episode begins.
const ELBOW_ROOM: f64 = 4.0;
/// As shares of the robot's full speed.
const SLOWEST: f64 = 0.25;
const FASTEST: f64 = 0.75;
const TRIES: usize = 16;

#[derive(Clone, Copy)]
pub struct Person {
    ends: [DVec2; 2],
    /// In lengths of the beat: how far they have walked at the start, and in each step.
    phase: f64,
    pace: f64,
}

impl Person {
    /// Someone whose beat begins at one of `nodes`, unless no room is found.
    pub fn place(stage: &Stage, paths: &Paths, nodes: &[Node], robot: DVec2, random: &mut Random) -> Option<Self> {
        (0..TRIES).find_map(|_| {
            let first = nodes[random.index(nodes.len())];
            let way = random.index(WAYS.len());
            let from = paths.centre(first);
            let longest = (LONGEST_BEAT * stage.unit).max(SHORTEST_BEAT * stage.radius);
            let onward = |&node: &Node| {
                (paths.leads(node, way) && from.distance(paths.centre(node)) < longest).then(|| paths.beside(node, way))
            };
            let to = paths.centre(std::iter::successors(Some(first), onward).last()?);
            let speed = (SLOWEST + (FASTEST - SLOWEST) * random.fraction()) * stage.stride;
            let person = Self { ends: [from, to], phase: 2.0 * random.fraction(), pace: speed / from.distance(to) };
            let has_room = from.distance(to) >= SHORTEST_BEAT * stage.radius;
            (has_room && person.position(0).distance(robot) >= ELBOW_ROOM * stage.radius).then_some(person)
        })
    }

    pub fn position(&self, step: u32) -> DVec2 {
        let walked = (self.phase + self.pace * f64::from(step)) % 2.0;
        self.ends[1] + (self.ends[0] - self.ends[1]) * (walked - 1.0).abs()
    }
}
