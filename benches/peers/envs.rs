//! The jobs that the Python package's benchmark also does, so that it can tell what Python adds.

use std::hint::black_box;

use fastrand::Rng;
use gridcast::envs::{Action, Envs, Seeds, Settings, Task};
use gridcast::{Engine, Lidar, Scans, formats};

use crate::Result;
use crate::batches::poses;
use crate::report::{heading, race, row};

const MAZES: usize = 4096;
const PARTICLES: usize = 4000;
const BEAMS: u32 = 60;
const RANGE_IN_METRES: f64 = 10.0;

pub fn beside_python(maps: &[&str]) -> Result {
    heading("Jobs that Python does too, one thread", &["job", "a second"]);
    let mut engine = Engine::cpu(1)?;
    let mut random = Rng::with_seed(0);
    let mut envs = Envs::new(Settings::new(Task::Maze), MAZES)?;
    let mut pixels = vec![0; MAZES * envs.observation_size()];
    let all = Vec::from_iter(0..MAZES);
    envs.reset(&engine, |env| Some(Seeds::stream(env as u64)))?;
    let mut step = || {
        let actions = Vec::from_iter(all.iter().map(|_| Action::DISCRETE[random.usize(..Action::DISCRETE.len())]));
        envs.step(&engine, &actions)?;
        black_box(Vec::from_iter(envs.statuses()));
        Ok(envs.views(&mut engine, &all, &mut pixels).map(drop)?)
    };
    let [time] = race(1.0, [&mut step])?;
    row("Maze steps", &[MAZES as f64 / time], &[]);

    let Some(path) = maps.first() else { return Ok(()) };
    let world = formats::load(path)?.world;
    let Some(frame) = world.metric_frame() else { return Ok(()) };
    let lidar = Lidar::new(BEAMS, 270.0, RANGE_IN_METRES / frame.resolution())?;
    let rows = Vec::from_iter(poses(&world, PARTICLES).iter().map(|pose| [pose.position.x, pose.position.y, pose.yaw]));
    let mut ranges = vec![0.0; PARTICLES * BEAMS as usize];
    let [time] = race(1.0, [&mut || Ok(engine.scans(&Scans::new(&[&world], &lidar, &rows), &mut ranges)?)])?;
    row("Particles' rays", &[ranges.len() as f64 / time], &[]);
    Ok(())
}
