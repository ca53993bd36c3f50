use std::ops::{Range, RangeInclusive};

use glam::UVec2;
use gridcast_core::support::{check_frame_size, invalid, within};
use gridcast_core::{Lidar, Noise, PixelLayout, Random, Result, Terrain, World};

pub const MAZE_SIDES: RangeInclusive<u32> = 9..=31;
pub const MOST_TARGETS: u32 = 6;
/// The smallest maze always has a path long enough for this many doors.
pub const MOST_KEYS: u32 = 3;
const MOST_PEOPLE: u32 = 256;
const MOST_FRAME_SKIP: u32 = 1000;

pub fn check_side(what: &str, side: u32, least: u32) -> Result<u32> {
    if within(what, side, least..=*MAZE_SIDES.end())?.is_multiple_of(2) {
        return Err(invalid!("the maze's size is {side}, but must be odd, since walls and passages alternate"));
    }
    Ok(side)
}

/// What an agent has to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Task {
    /// Reach a green ball, for a reward of 1.
    Maze,
    /// Reach the ball whose colour a bar shows, for a reward of 1, again and again in one maze.
    Memory,
    /// Take each key, for 0.1, which opens the door of its colour, and reach the exit, for 1.
    KeyDoor,
    /// Drive to a point by lidar, among people who walk to and fro. Each unit of path saved earns 0.25 and
    /// the goal 1, and each step against a wall or a person costs 0.05.
    PointNav,
}

/// What holds for a whole batch. A unit of length is a cell, or in [`Task::PointNav`] on a map with a
/// [`MetricFrame`](gridcast_core::MetricFrame) a metre.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// What the agents have to do.
    pub task: Task,
    /// Your own map, for `Maze` or `PointNav`. Its doors are opened, its unexplored cells are walls, and the part
    /// that can be walked to from its start is used.
    pub map: Option<World>,
    /// The widths that made mazes may have: odd numbers from 9 to 31; 15 unless set.
    pub sizes: RangeInclusive<u32>,
    /// The levels that episodes are drawn from; the first 2³² unless set. A level is a layout with its goals.
    pub levels: Range<u64>,
    /// The steps after which an episode is cut short. Unless set, it is ample for the level.
    pub max_steps: Option<u32>,
    /// A second limit, as Gymnasium's `TimeLimit` sets. It can only shorten an episode, and it truncates even one
    /// that is done in that step.
    pub time_limit: Option<u32>,
    /// How often a step repeats its action, from 1 to 1,000; 1 unless set. The rewards add up. `max_steps` counts each repeat,
    /// and `time_limit` does not.
    pub frame_skip: u32,
    /// The width and height of a view; 64 by 64 unless set.
    pub view: UVec2,
    /// RGB unless set.
    pub layout: PixelLayout,
    /// The views' field of view; 90 degrees unless set.
    pub fov: f64,
    /// The balls in `Memory`, from 2 to 6; 4 unless set.
    pub targets: u32,
    /// The keys and doors in `KeyDoor`, from 1 to 3; 2 unless set.
    pub keys: u32,
    /// The scanner in `PointNav`, in the map's units. Unless set, a circle of 64 beams that reach 8 units.
    pub lidar: Option<Lidar>,
    /// Its noise and dropouts. The seeds come from the episode.
    pub noise: Noise,
    /// The people in `PointNav`, up to 256; 4 unless set. On a cramped map there may be fewer.
    pub people: u32,
    /// The radius of the robot and the people in `PointNav`; 0.2 units unless set.
    pub radius: f64,
}

impl Settings {
    /// The usual settings for a task.
    pub fn new(task: Task) -> Self {
        Self {
            task,
            map: None,
            sizes: 15..=15,
            levels: 0..1 << 32,
            max_steps: None,
            time_limit: None,
            frame_skip: 1,
            view: UVec2::splat(64),
            layout: PixelLayout::Rgb,
            fov: 90.0,
            targets: 4,
            keys: 2,
            lidar: None,
            noise: Noise::default(),
            people: 4,
            radius: 0.2,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.map.is_some() && matches!(self.task, Task::Memory | Task::KeyDoor) {
            return Err(invalid!("{:?} makes its own mazes; only Maze and PointNav take a map", self.task));
        }
        let least = check_side("the maze's size", *self.sizes.start(), *MAZE_SIDES.start())?;
        check_side("the maze's greatest size", *self.sizes.end(), least)?;
        if self.levels.is_empty() {
            return Err(invalid!("there are no levels from {} up to {}", self.levels.start, self.levels.end));
        }
        within("the most steps", self.max_steps.unwrap_or(1), 1..=u32::MAX)?;
        within("the time limit", self.time_limit.unwrap_or(1), 1..=u32::MAX)?;
        within("the frame skip", self.frame_skip, 1..=MOST_FRAME_SKIP)?;
        check_frame_size(self.view.x, self.view.y)?;
        within("the field of view", self.fov, 1.0..=179.0)?;
        within("the number of targets", self.targets, 2..=MOST_TARGETS)?;
        within("the number of keys", self.keys, 1..=MOST_KEYS)?;
        within("the number of people", self.people, 0..=MOST_PEOPLE)?;
        within("the radius", self.radius, 0.01..=64.0)?;
        self.noise.check()
    }

    /// Differs between settings under which one saved state would mean different things. Of a map it knows only the size.
    pub(super) fn fingerprint(&self) -> u64 {
        let map = self.map.as_ref().map_or(UVec2::ZERO, Terrain::size);
        let counts = [self.task as u32, *self.sizes.start(), *self.sizes.end(), self.targets, self.keys, self.people];
        let parts = counts.into_iter().chain(map.to_array()).map(u64::from).chain([self.radius.to_bits()]);
        Random::keyed(&Vec::from_iter(parts)).word()
    }
}
