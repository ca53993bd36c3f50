//! One environment: how an episode begins, and what a step does.

use glam::DVec2;
use gridcast_core::support::{invalid, within};
use gridcast_core::{Drive, Pose, Random, Result, Stops, Terrain, Thing};

use super::level::Level;
use super::paths::{Field, Lead, Node};
use super::people::Person;
use super::settings::Task;
use super::stage::{REACH, Stage};
use super::survey::body_at;

/// The bytes of one environment's saved state.
pub const STATE_BYTES: usize = size_of::<State>();

/// In units of path: the nearest that a start may be to the goal, and in `PointNav` the farthest.
const NEAREST_START: f64 = 1.0;
pub const FARTHEST_DRIVE: f64 = 10.0;
/// A walker starts at least this share of the longest way from the goal.
const LEAST_SHARE: f64 = 1.0 / 3.0;
/// A door opens to its key from this many cells away.
const DOOR_REACH: f64 = 1.0;
const KEY_REWARD: f64 = 0.1;
const REWARD_A_UNIT: f64 = 0.25;
const BUMP_COST: f64 = 0.05;
/// The usual limits of an episode: steps for each cell of a maze, and for each unit of a map's longest way.
const STEPS_A_CELL: u32 = 4;
const STEPS_A_UNIT: f64 = 24.0;
const STEPS_TO_DRIVE: u32 = 300;

/// What an agent does in one step: it turns, and then moves. Each part is clipped to ±1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Action {
    /// At 1 it goes ahead by 0.25 units, or in `PointNav` 0.2.
    pub speed: f32,
    /// At 1 it turns left by 15°, or in `PointNav` 22.5°.
    pub turn: f32,
    /// At 1 it goes as far to the left as it would go ahead.
    pub side: f32,
}

impl Action {
    /// The discrete actions: forward, left, right and back.
    pub const DISCRETE: [Self; 4] = [
        Self { speed: 1.0, ..Self::IDLE },
        Self { turn: 1.0, ..Self::IDLE },
        Self { turn: -1.0, ..Self::IDLE },
        Self { speed: -1.0, ..Self::IDLE },
    ];
    /// To the left, and to the right.
    pub const SIDESTEPS: [Self; 2] = [Self { side: 1.0, ..Self::IDLE }, Self { side: -1.0, ..Self::IDLE }];
    /// Doing nothing.
    pub const IDLE: Self = Self { speed: 0.0, turn: 0.0, side: 0.0 };
}

/// How an environment stands after its latest step or reset.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// For that step.
    pub reward: f64,
    /// The task is done.
    pub terminated: bool,
    /// The steps ran out first.
    pub truncated: bool,
    /// x, y and yaw: cells and degrees, or in `PointNav` on a robot's map, metres and radians.
    pub pose: [f64; 3],
    /// The x and y of what must be reached next.
    pub goal: [f64; 2],
    /// The length of the shortest path there; infinite if there is none.
    pub distance: f64,
    /// The seed of the layout.
    pub level: u64,
    /// The seed of the start, and of the people and requests.
    pub start: u64,
    /// In this episode, each skipped frame counted.
    pub steps: u32,
    /// The goals, balls or keys reached in this episode.
    pub reached: u32,
    /// That step was hindered by a wall or a person.
    pub collided: bool,
}

/// All that an environment is, besides what follows from its seeds. Its bytes are what is saved.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct State {
    fingerprint: u64,
    /// Gives the seeds of later episodes.
    pub stream: Random,
    pub level: u64,
    pub start: u64,
    pose: [f64; 3],
    reward: f64,
    pub steps: u32,
    pub reached: u32,
    /// Which of the level's stops must be reached next.
    pub target: u16,
    pub doors_opened: u16,
    is_done: u16,
    has_collided: u16,
}

#[derive(Default)]
pub struct Env {
    pub state: State,
    pub level: Level,
    people: Vec<Person>,
    /// To the target.
    field: Field,
    pub lead: Lead,
    /// The height of the floor under the agent. That of a made maze is zero.
    ground: f64,
    most_steps: u32,
}

impl Env {
    pub fn pose(&self) -> Pose {
        let [x, y, yaw] = self.state.pose;
        Pose::new(x, y, yaw)
    }

    /// In cells, and never in water.
    pub fn agent(&self, stage: &Stage) -> Thing {
        let mut agent = Thing::default();
        Pose { position: agent.position, yaw: agent.yaw } = self.pose();
        agent.radius = stage.radius;
        agent.feet = self.ground;
        agent.visible = false;
        agent
    }

    pub fn goal(&self, stage: &Stage) -> DVec2 {
        self.level.paths(stage).centre(self.level.stops[usize::from(self.state.target)])
    }

    /// Where its people are, as the task is told.
    pub fn told_people(&self, stage: &Stage) -> impl Iterator<Item = [f64; 2]> {
        self.people.iter().map(|person| stage.told_place(person.position(self.state.steps)))
    }

    /// Begins an episode. The seeds that are not given come from the stream, which moves on either way.
    pub fn begin(&mut self, stage: &Stage, level: Option<u64>, start: Option<u64>) -> Result<()> {
        let levels = &stage.settings.levels;
        let mut stream = self.state.stream;
        let level = level.unwrap_or(levels.start + stream.below(levels.end - levels.start));
        let start = start.unwrap_or(stream.below(1 << u32::BITS));
        self.state = State { fingerprint: stage.fingerprint, stream, level, start, ..State::default() };
        self.level.build(stage, level, &mut self.field)?;
        let random = &mut Random::keyed(&[level, start]);
        if stage.settings.task == Task::Memory {
            self.state.target = random.index(self.level.stops.len()) as u16;
        }
        if stage.settings.task != Task::Maze || stage.map.is_some() {
            self.aim(stage);
        }
        let starts = self.starts(stage);
        let paths = self.level.paths(stage);
        let position = paths.centre(starts[random.index(starts.len())]);
        self.state.pose = [position.x, position.y, stage.turn * random.below((360.0 / stage.turn) as u64) as f64];
        self.people.clear();
        if stage.settings.task == Task::PointNav {
            let person = |_| Person::place(stage, paths, &starts, position, random);
            self.people.extend((0..stage.settings.people).filter_map(person));
        }
        self.most_steps = stage.settings.max_steps.unwrap_or_else(|| self.ample_steps(stage));
        self.look_ahead(stage);
        Ok(())
    }

    fn starts(&self, stage: &Stage) -> Vec<Node> {
        let paths = self.level.paths(stage);
        let longest = paths.greatest_distance(&self.field);
        let nearest = (NEAREST_START * stage.unit).min(longest);
        let starts = match stage.settings.task {
            Task::KeyDoor => self.level.starts.clone(),
            Task::PointNav => paths.nodes_between(&self.field, nearest, FARTHEST_DRIVE * stage.unit),
            _ => paths.nodes_between(&self.field, nearest.max(longest * LEAST_SHARE), f64::INFINITY),
        };
        // On a very coarse map, even the next node is beyond the farthest drive.
        if starts.is_empty() { paths.nodes_between(&self.field, nearest, f64::INFINITY) } else { starts }
    }

    fn ample_steps(&self, stage: &Stage) -> u32 {
        let cells = self.level.world(stage).size().element_product();
        match (stage.settings.task, &stage.map) {
            (Task::PointNav, _) => STEPS_TO_DRIVE,
            (Task::Maze, Some(map)) => {
                (STEPS_A_UNIT * (map.paths.greatest_distance(&self.field) / stage.unit + 1.0)) as u32
            }
            (Task::Maze, None) => STEPS_A_CELL * cells,
            _ => 2 * STEPS_A_CELL * cells,
        }
    }

    fn aim(&mut self, stage: &Stage) {
        self.level.paths(stage).flood(self.level.stops[usize::from(self.state.target)], &mut self.field);
    }

    fn look_ahead(&mut self, stage: &Stage) {
        self.lead = self.lead_from(stage, self.pose().position);
        self.ground = stage.map.as_ref().map_or(0.0, |map| map.world.floor_height(self.pose().position));
    }

    /// After an episode's last step, the next begins another, and its action is ignored.
    pub fn step(&mut self, stage: &Stage, action: Action) -> Result<()> {
        if self.state.is_done != 0 || self.state.steps >= self.most_steps || self.is_out_of_time(stage) {
            return self.begin(stage, None, None);
        }
        self.tick(stage, action)?;
        for _ in 1..stage.settings.frame_skip {
            if self.state.is_done != 0 || self.state.steps >= self.most_steps {
                break;
            }
            let State { reward, has_collided, .. } = self.state;
            self.tick(stage, action)?;
            self.state.reward += reward;
            self.state.has_collided |= has_collided;
        }
        Ok(())
    }

    #[inline]
    fn tick(&mut self, stage: &Stage, action: Action) -> Result<()> {
        let before = self.lead.distance;
        self.state.steps += 1;
        self.state.has_collided = self.walk(stage, action)?.into();
        self.look_ahead(stage);
        self.state.reward = 0.0;
        if stage.settings.task == Task::PointNav {
            let saved = Some((before - self.lead.distance) / stage.unit).filter(|saved| saved.is_finite());
            self.state.reward = REWARD_A_UNIT * saved.unwrap_or(0.0) - BUMP_COST * f64::from(self.state.has_collided);
        }
        if self.lead.distance <= REACH * stage.unit {
            self.arrive(stage);
        }
        let door = usize::from(self.state.doors_opened);
        let next_door = self.level.doors.get(door).filter(|_| door < self.state.reached as usize);
        if next_door.is_some_and(|cell| self.pose().position.distance(cell.as_dvec2() + 0.5) <= DOOR_REACH) {
            self.level.open(door)?;
            self.state.doors_opened += 1;
        }
        Ok(())
    }

    fn is_out_of_time(&self, stage: &Stage) -> bool {
        stage.settings.time_limit.is_some_and(|limit| self.state.steps.div_ceil(stage.settings.frame_skip) >= limit)
    }

    /// The way to the target from any point.
    pub fn lead_from(&self, stage: &Stage, point: DVec2) -> Lead {
        self.level.paths(stage).lead(&self.field, self.level.world(stage), point)
    }

    /// Returns whether anything was in the way.
    fn walk(&mut self, stage: &Stage, action: Action) -> Result<bool> {
        let [speed, turn, side] = [action.speed, action.turn, action.side].map(|part| f64::from(part.clamp(-1.0, 1.0)));
        let drive = Drive { forward: speed * stage.stride, side: -side * stage.stride, turn: -turn * stage.turn };
        let from = self.pose().position;
        let mut agent = self.agent(stage);
        // A turn on the spot then reads nothing of the world, which is seldom in the cache.
        let is_hindered = if speed == 0.0 && side == 0.0 {
            agent.yaw = (agent.yaw + drive.turn).rem_euclid(360.0);
            false
        } else {
            // It keeps to floor 0, and so has no height of its own to remember.
            let body = body_at(self.level.world(stage), from, stage.radius);
            agent.feet = body.feet;
            agent.size.y = body.height;
            agent.drive(self.level.world(stage), drive, 0.0)?
        };
        let mut to = agent.position;
        let people = self.people.iter().map(|person| person.position(self.state.steps));
        let mut touched = people.filter(|person| person.distance(to) < 2.0 * stage.radius).peekable();
        let is_touching = touched.peek().is_some();
        // People never give way, so the robot may always move off one, but never further in.
        if touched.any(|person| person.distance(to) < person.distance(from)) {
            to = from;
        }
        self.state.pose = [to.x, to.y, agent.yaw];
        Ok(is_touching || is_hindered)
    }

    fn arrive(&mut self, stage: &Stage) {
        let target = usize::from(self.state.target);
        let stops = self.level.stops.len();
        self.state.reached += 1;
        if stage.settings.task == Task::Memory {
            let mut random = Random::keyed(&[self.state.level, self.state.start, self.state.reached.into()]);
            self.state.target = ((target + 1 + random.index(stops - 1)) % stops) as u16;
            self.state.reward += 1.0;
        } else if target + 1 < stops {
            self.level.take(target);
            self.state.target += 1;
            self.state.reward += KEY_REWARD;
        } else {
            self.state.is_done = 1;
            self.state.reward += 1.0;
            return;
        }
        self.aim(stage);
        self.look_ahead(stage);
    }

    pub fn status(&self, stage: &Stage) -> Status {
        let State { reward, level, start, steps, reached, .. } = self.state;
        Status {
            reward,
            terminated: self.state.is_done != 0,
            truncated: self.state.is_done == 0 && steps >= self.most_steps || self.is_out_of_time(stage),
            pose: stage.told(self.pose()),
            goal: stage.told_place(self.goal(stage)),
            distance: self.lead.distance / stage.told_length,
            level,
            start,
            steps,
            reached,
            collided: self.state.has_collided != 0,
        }
    }

    /// The state must have been checked.
    pub fn restore(&mut self, stage: &Stage, state: State) -> Result<()> {
        self.begin(stage, Some(state.level), Some(state.start))?;
        self.state = State { fingerprint: stage.fingerprint, ..state };
        if stage.settings.task == Task::KeyDoor {
            (0..state.target.into()).for_each(|key| self.level.take(key));
            (0..state.doors_opened.into()).try_for_each(|door| self.level.open(door))?;
        }
        if !self.is_in_the_open(stage)? {
            if state.fingerprint == stage.fingerprint {
                return Err(invalid!("the agent is in a wall or off the map"));
            }
            // Format 2 let agents into unexplored space. Such an episode begins again.
            self.begin(stage, Some(state.level), Some(state.start))?;
            self.state.stream = state.stream;
        }
        self.aim(stage);
        self.look_ahead(stage);
        Ok(())
    }

    fn is_in_the_open(&self, stage: &Stage) -> Result<bool> {
        let world = self.level.world(stage);
        let body = body_at(world, self.pose().position, stage.radius);
        let waist = body.position.extend(body.feet + body.height / 2.0);
        let contact = world.trace(waist, waist, 0.0, Stops::Movement, |_, _| false)?;
        Ok(world.contains(body.position.floor().as_ivec2()) && contact.is_none())
    }
}

impl State {
    pub fn check(&self, stage: &Stage) -> Result<()> {
        // In format 2 a fingerprint was of the settings alone.
        if ![stage.fingerprint, stage.settings.fingerprint()].contains(&self.fingerprint) {
            return Err(invalid!("it is not from an environment with this task, map and settings"));
        }
        let (last_stop, doors) = match stage.settings.task {
            Task::Memory => (stage.settings.targets - 1, 0),
            Task::KeyDoor => (stage.settings.keys, stage.settings.keys),
            _ => (0, 0),
        };
        within("the target", self.target.into(), 0..=last_stop)?;
        within("the number of open doors", self.doors_opened.into(), 0..=doors)?;
        within("the number of things reached", self.reached, 0..=self.steps)?;
        Pose::new(self.pose[0], self.pose[1], self.pose[2]).check()
    }
}
