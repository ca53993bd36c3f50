use gridcast_core::support::{finite, invalid, total, within};
use gridcast_core::{Drawn, Engine, Random, Result, Sprite, World};

use super::episode::{Action, Env, STATE_BYTES, State, Status};
use super::expert;
use super::observe::{self, GOAL_SENSES, Measures, view_bytes};
use super::settings::{Settings, Task};
use super::stage::Stage;

const MOST_ENVS: usize = 1 << 20;
/// What a batch on a user's map may take for its distances over it.
const MOST_MAP_BYTES: u64 = 4 << 30;
/// What a field takes for each node.
const BYTES_EACH: u64 = 4;

/// What an episode begins from. A seed that is `None` carries on from the episodes before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seeds {
    /// Restarts the stream from which this and later episodes draw their other two seeds.
    pub stream: Option<u64>,
    /// This episode's level, which need not be among [`Settings::levels`].
    pub level: Option<u64>,
    /// This episode's start, people and requests.
    pub start: Option<u64>,
}

impl Seeds {
    /// Restarts the stream.
    pub fn stream(seed: u64) -> Self {
        Self { stream: Some(seed), ..Self::default() }
    }
}

/// A batch of environments with the same [`Settings`].
pub struct Envs {
    stage: Stage,
    envs: Vec<Env>,
}

impl Envs {
    /// Environment `i` begins as if reset with the stream seed `i`.
    pub fn new(settings: Settings, count: usize) -> Result<Self> {
        let mut envs = Self::unbegun(settings, count)?;
        envs.reset(&Engine::cpu(1)?, |env| Some(Seeds::stream(env as u64))).map(|()| envs)
    }

    /// [`Self::new`] with no episodes begun. Every one must be reset before anything else.
    #[doc(hidden)]
    pub fn unbegun(settings: Settings, count: usize) -> Result<Self> {
        within("the number of environments", count, 1..=MOST_ENVS)?;
        let stage = Stage::new(settings)?;
        if let Some(map) = &stage.map {
            let bytes = count as u64 * BYTES_EACH * map.paths.nodes().len() as u64;
            within("the memory that so many environments need on this map, in bytes,", bytes, 0..=MOST_MAP_BYTES)?;
        }
        Ok(Self { stage, envs: std::iter::repeat_with(Env::default).take(count).collect() })
    }

    /// The number of environments.
    pub fn count(&self) -> usize {
        self.envs.len()
    }

    /// What they were made with.
    pub fn settings(&self) -> &Settings {
        &self.stage.settings
    }

    /// The bytes of one of [`Self::views`], or in `PointNav` the numbers in one row of [`Self::senses`].
    pub fn observation_size(&self) -> usize {
        match self.settings().task {
            Task::PointNav => self.stage.lidar.beams() + GOAL_SENSES,
            _ => view_bytes(self.settings()),
        }
    }

    /// Begins a new episode in each environment for whose number `seeds` gives any.
    pub fn reset(&mut self, engine: &Engine, seeds: impl Fn(usize) -> Option<Seeds> + Sync) -> Result<()> {
        engine.try_each(&mut self.envs, |number, env| {
            let Some(Seeds { stream, level, start }) = seeds(number) else { return Ok(()) };
            env.state.stream = stream.map_or(env.state.stream, |seed| Random::keyed(&[seed]));
            env.begin(&self.stage, level, start)
        })
    }

    /// Takes one step in each. One whose episode has ended begins the next instead, with no reward.
    pub fn step(&mut self, engine: &Engine, actions: &[Action]) -> Result<()> {
        self.check_count("actions", actions.len())?;
        for (row, action) in actions.iter().enumerate() {
            let parts = [("the speed", action.speed), ("the turn", action.turn), ("the side", action.side)];
            let checked = parts.into_iter().try_for_each(|(name, part)| finite(name, part.into()).map(drop));
            checked.map_err(|error| error.at(format_args!("actions, row {row}")))?;
        }
        engine.try_each(&mut self.envs, |number, env| env.step(&self.stage, actions[number]))
    }

    /// How each stands.
    pub fn statuses(&self) -> impl ExactSizeIterator<Item = Status> {
        self.envs.iter().map(|env| env.status(&self.stage))
    }

    /// Draws what the agents with these numbers see. A bar along the bottom shows the colour that `Memory`
    /// asks for, or the keys taken in `KeyDoor`.
    pub fn views(&self, engine: &mut Engine, numbers: &[usize], bytes: &mut [u8]) -> Result<Drawn> {
        self.measured_views(engine, numbers, bytes, Measures::default())
    }

    /// [`Self::views`], with depth or labels.
    pub fn measured_views(
        &self,
        engine: &mut Engine,
        numbers: &[usize],
        bytes: &mut [u8],
        measures: Measures<'_>,
    ) -> Result<Drawn> {
        observe::views(&self.stage, &self.pick(numbers)?, engine, bytes, measures)
    }

    /// For `PointNav`, a row for each of these agents: its ranges over the lidar's range, the straight
    /// distance to the goal over 10 units (all at most 1), and the cosine and sine of the goal's angle to the left.
    pub fn senses(&self, engine: &mut Engine, numbers: &[usize], senses: &mut [f32]) -> Result<()> {
        if self.settings().task != Task::PointNav {
            return Err(invalid!("only PointNav has a lidar"));
        }
        let needed = total(numbers.len(), self.observation_size())?;
        within("the length of the slice for the senses", senses.len(), needed..=needed)?;
        observe::senses(&self.stage, &self.pick(numbers)?, engine, senses)
    }

    /// What a scripted expert would do now in each. Outside `PointNav` it is one of [`Action::DISCRETE`].
    pub fn expert_actions(&self) -> Vec<Action> {
        self.envs.iter().map(|env| expert::action(env, &self.stage)).collect()
    }

    /// A copy of an environment's world as it is now, with its balls and keys as sprites.
    pub fn world(&self, number: usize) -> Result<World> {
        let level = &self.pick(&[number])?[0].level;
        let mut world = level.world(&self.stage).clone();
        for marker in level.markers.iter().filter(|marker| marker.visible) {
            let mut sprite = Sprite::new(marker.texture, marker.position);
            sprite.size = marker.size;
            sprite.bottom = marker.feet;
            sprite.emissive = marker.emissive;
            world.add_sprite(sprite)?;
        }
        Ok(world)
    }

    /// The x and y of an environment's people, in the units of [`Status::pose`].
    pub fn people(&self, number: usize) -> impl Iterator<Item = [f64; 2]> {
        self.envs.get(number).into_iter().flat_map(|env| env.told_people(&self.stage))
    }

    /// Each environment's whole state, later episodes included.
    pub fn states(&self) -> Vec<[u8; STATE_BYTES]> {
        self.envs.iter().map(|env| bytemuck::cast(env.state)).collect()
    }

    /// Puts each environment in a state that any environment with the same settings and map was in. If one is
    /// refused, none changes.
    pub fn set_states(&mut self, engine: &Engine, states: &[[u8; STATE_BYTES]]) -> Result<()> {
        self.check_count("states", states.len())?;
        let states = Vec::from_iter(states.iter().map(|bytes| bytemuck::pod_read_unaligned::<State>(bytes)));
        for (row, state) in states.iter().enumerate() {
            state.check(&self.stage).map_err(|error| error.at(format_args!("state, row {row}")))?;
        }
        let before = Vec::from_iter(self.envs.iter().map(|env| env.state));
        let mut restore = |states: &[State]| {
            engine.try_each(&mut self.envs, |row, env| {
                env.restore(&self.stage, states[row]).map_err(|error| error.at(format_args!("state, row {row}")))
            })
        };
        restore(&states).or_else(|refusal| restore(&before).and(Err(refusal)))
    }

    fn check_count(&self, what: &str, given: usize) -> Result<()> {
        if given == self.count() { Ok(()) } else { Err(invalid!("{given} {what} for {} environments", self.count())) }
    }

    fn pick(&self, numbers: &[usize]) -> Result<Vec<&Env>> {
        let env = |&number: &usize| Ok(&self.envs[within("the environment's number", number, 0..=self.count() - 1)?]);
        numbers.iter().map(env).collect()
    }
}

impl std::fmt::Debug for Envs {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Envs({:?}, {})", self.settings().task, self.count())
    }
}
