use gridcast::envs::{self, Action, STATE_BYTES, Seeds, Settings, Status, Task};
use gridcast_core::support::{invalid, total, within};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, input, output};
use crate::engines::{in_parts, with_engine};
use crate::errors::Result;
use crate::names::{LAYOUTS, TASKS, choose};
use crate::scans::Lidar;
use crate::world::{World, snapshot};

/// In pixels, for a large map.
const RESET_COST: usize = 1 << 13;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Given<'py> {
    task: String,
    map: Option<PyRef<'py, World>>,
    sizes: [u32; 2],
    levels: [u64; 2],
    max_steps: Option<u32>,
    time_limit: Option<u32>,
    view: [u32; 2],
    layout: String,
    fov: f64,
    targets: u32,
    keys: u32,
    lidar: Option<Bound<'py, Lidar>>,
    people: u32,
    radius: f64,
}

impl Given<'_> {
    fn settings(self) -> Result<Settings> {
        let mut settings = Settings::new(choose("task", &self.task, &TASKS)?);
        settings.map = self.map.map(|map| (*snapshot(map)).clone());
        settings.sizes = self.sizes[0]..=self.sizes[1];
        settings.levels = self.levels[0]..self.levels[1];
        settings.max_steps = self.max_steps;
        settings.time_limit = self.time_limit;
        settings.view = self.view.into();
        settings.layout = choose("layout", &self.layout, &LAYOUTS)?;
        settings.fov = self.fov;
        settings.targets = self.targets;
        settings.keys = self.keys;
        settings.lidar = self.lidar.as_ref().map(|lidar| lidar.get().beams.clone());
        settings.noise = self.lidar.map(|lidar| lidar.get().noise).unwrap_or_default();
        settings.people = self.people;
        settings.radius = self.radius;
        Ok(settings)
    }
}

#[pyclass(module = "gridcast._native")]
pub struct Envs(envs::Envs);

impl Envs {
    /// Does work that is the same on every backend.
    fn on_cpu(
        &mut self,
        py: Python<'_>,
        work: impl FnOnce(&mut envs::Envs, &gridcast::Engine) -> gridcast::Result<()> + Send,
    ) -> Result {
        let envs = &mut self.0;
        with_engine(py, "cpu", |engine| Ok(py.detach(move || work(envs, engine))?))
    }

    fn numbers(&self, numbers: Option<Vec<usize>>) -> Vec<usize> {
        numbers.unwrap_or_else(|| (0..self.0.count()).collect())
    }
}

fn column<'py, T: Element>(py: Python<'py>, statuses: &[Status], part: fn(&Status) -> T) -> Bound<'py, PyArray1<T>> {
    PyArray1::from_iter(py, statuses.iter().map(part))
}

fn table<'py, T: Element + Copy, const PARTS: usize>(py: Python<'py>, rows: Vec<[T; PARTS]>) -> Result<Array<'py, T>> {
    let shape = vec![rows.len(), PARTS];
    Ok(PyArray1::from_vec(py, rows.into_flattened()).reshape(shape)?)
}

#[pymethods]
impl Envs {
    /// The caller resets them all at once.
    #[new]
    fn new(py: Python<'_>, settings: Given<'_>, count: usize) -> Result<Self> {
        let settings = settings.settings()?;
        Ok(Self(py.detach(|| envs::Envs::unbegun(settings, count))?))
    }

    fn observation_size(&self) -> usize {
        self.0.observation_size()
    }

    /// Each row has the three seeds, then whether each is given, and last whether to reset at all.
    fn reset(&mut self, py: Python<'_>, seeds: &Array<'_, u64>) -> Result {
        let rows = input(seeds)?;
        let rows: &[[u64; 7]] = rows.rows()?;
        let seeds = |number: usize| {
            let row = rows.get(number).filter(|row| row[6] != 0)?;
            let given = |seed: usize| (row[3 + seed] != 0).then_some(row[seed]);
            let mut seeds = Seeds::default();
            seeds.stream = given(0);
            seeds.level = given(1);
            seeds.start = given(2);
            Some(seeds)
        };
        let envs = &mut self.0;
        in_parts(py, "cpu", envs.count(), RESET_COST, |engine, part| {
            envs.reset(engine, |number| seeds(number).filter(|_| part.contains(&number)))
        })
    }

    /// Takes a number for each discrete action, and a speed and a turn for each other.
    fn step(&mut self, py: Python<'_>, actions: &Array<'_, f64>) -> Result {
        let actions = input(actions)?;
        let discrete = |number: f64| {
            let action = Action::DISCRETE.get(number as usize).filter(|_| number >= 0.0 && number.fract() == 0.0);
            action.copied().ok_or_else(|| invalid!("it is {number}, but must be 0, 1, 2 or 3"))
        };
        let narrow = |part: f64| (if part.is_finite() { part.clamp(-1.0, 1.0) } else { part }) as f32;
        let continuous = |[speed, turn]: [f64; 2]| Ok(Action { speed: narrow(speed), turn: narrow(turn) });
        let actions = match self.0.settings().task {
            Task::PointNav => actions.map_rows("actions", continuous)?,
            _ => actions.map_rows("actions", discrete)?,
        };
        self.on_cpu(py, |envs, engine| envs.step(engine, &actions))
    }

    fn statuses<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        let statuses = Vec::from_iter(self.0.statuses());
        let columns = PyDict::new(py);
        columns.set_item("reward", column(py, &statuses, |status| status.reward))?;
        columns.set_item("terminated", column(py, &statuses, |status| status.terminated))?;
        columns.set_item("truncated", column(py, &statuses, |status| status.truncated))?;
        columns.set_item("pose", table(py, statuses.iter().map(|status| status.pose).collect())?)?;
        columns.set_item("goal", table(py, statuses.iter().map(|status| status.goal).collect())?)?;
        columns.set_item("distance", column(py, &statuses, |status| status.distance))?;
        columns.set_item("level", column(py, &statuses, |status| status.level as i64))?;
        columns.set_item("start", column(py, &statuses, |status| status.start as i64))?;
        columns.set_item("reached", column(py, &statuses, |status| i64::from(status.reached)))?;
        columns.set_item("collided", column(py, &statuses, |status| status.collided))?;
        Ok(columns)
    }

    /// Returns whether any column overflowed.
    fn views(&self, numbers: Option<Vec<usize>>, backend: &str, out: &Array<'_, u8>) -> Result<bool> {
        let numbers = self.numbers(numbers);
        let size = self.0.observation_size();
        let mut bytes = output(out)?;
        let bytes = bytes.rows(total(numbers.len(), size)?)?;
        let mut overflowed = false;
        in_parts(out.py(), backend, numbers.len(), size / 4, |engine, rows| {
            let drawn = self.0.views(engine, &numbers[rows.clone()], &mut bytes[rows.start * size..rows.end * size]);
            drawn.map(|drawn| overflowed |= drawn.overflowed)
        })?;
        Ok(overflowed)
    }

    fn senses(&self, numbers: Option<Vec<usize>>, backend: &str, out: &Array<'_, f32>) -> Result {
        let numbers = self.numbers(numbers);
        let size = self.0.observation_size();
        let mut senses = output(out)?;
        let senses = senses.rows(total(numbers.len(), size)?)?;
        in_parts(out.py(), backend, numbers.len(), size, |engine, rows| {
            self.0.senses(engine, &numbers[rows.clone()], &mut senses[rows.start * size..rows.end * size])
        })
    }

    fn expert_numbers<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        let number = |action: &Action| Action::DISCRETE.iter().position(|other| other == action).unwrap_or(0) as i64;
        PyArray1::from_iter(py, self.0.expert_actions().iter().map(number))
    }

    fn expert_pairs<'py>(&self, py: Python<'py>) -> Result<Array<'py, f32>> {
        table(py, self.0.expert_actions().iter().map(|action| [action.speed, action.turn]).collect())
    }

    fn world(&self, number: usize) -> Result<World> {
        let number = within("the environment's number", number, 0..=self.0.count() - 1)?;
        Ok(self.0.world(number).ok_or_else(|| invalid!("environment {number} has no world"))?.clone().into())
    }

    fn people<'py>(&self, py: Python<'py>, number: usize) -> Result<Array<'py, f64>> {
        table(py, self.0.people(number).collect())
    }

    fn states<'py>(&self, py: Python<'py>) -> Result<Array<'py, u8>> {
        table(py, self.0.states())
    }

    fn set_states(&mut self, py: Python<'_>, states: &Array<'_, u8>) -> Result {
        let states = input(states)?;
        let states: &[[u8; STATE_BYTES]] = states.rows()?;
        self.on_cpu(py, |envs, engine| envs.set_states(engine, states))
    }
}
