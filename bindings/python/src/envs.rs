use gridcast::envs::{self, Action, Measures, STATE_BYTES, Seeds, Settings, Status};
use gridcast_core::support::total;
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, input, optional_rows, output, take};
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
    frame_skip: u32,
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
        settings.frame_skip = self.frame_skip;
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

fn action_table<'py>(py: Python<'py>, actions: &[Action]) -> Result<Array<'py, f32>> {
    table(py, actions.iter().map(|action| [action.speed, action.turn, action.side]).collect())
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

    /// Takes a speed, a turn and a side for each.
    fn step(&mut self, py: Python<'_>, actions: &Array<'_, f64>) -> Result {
        let narrow = |part: f64| (if part.is_finite() { part.clamp(-1.0, 1.0) } else { part }) as f32;
        let action = |parts: [f64; 3]| {
            let [speed, turn, side] = parts.map(narrow);
            Ok(Action { speed, turn, side })
        };
        let actions = input(actions)?.map_rows("actions", action)?;
        self.on_cpu(py, |envs, engine| envs.step(engine, &actions))
    }

    /// The usual ones, then the sidesteps, and last doing nothing.
    #[staticmethod]
    fn discrete_actions(py: Python<'_>) -> Result<Array<'_, f32>> {
        action_table(py, &[&Action::DISCRETE[..], &Action::SIDESTEPS, &[Action::IDLE]].concat())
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
    fn views(
        &self,
        numbers: Option<Vec<usize>>,
        backend: &str,
        out: &Array<'_, u8>,
        depth: Option<Array<'_, f32>>,
        labels: Option<Array<'_, i32>>,
    ) -> Result<bool> {
        let numbers = self.numbers(numbers);
        let size = self.0.observation_size();
        let pixels = self.0.settings().view.element_product() as usize;
        let mut bytes = output(out)?;
        let bytes = bytes.rows(total(numbers.len(), size)?)?;
        let mut depth = depth.as_ref().map(output).transpose()?;
        let mut depth = optional_rows(&mut depth, numbers.len() * pixels)?;
        let mut labels = labels.as_ref().map(output).transpose()?;
        let mut labels = optional_rows(&mut labels, numbers.len() * pixels)?;
        let mut overflowed = false;
        in_parts(out.py(), backend, numbers.len(), size / 4, |engine, rows| {
            let count = rows.len() * pixels;
            let measures = Measures { depth: take(&mut depth, count), labels: take(&mut labels, count) };
            let bytes = &mut bytes[rows.start * size..rows.end * size];
            self.0.measured_views(engine, &numbers[rows], bytes, measures).map(|drawn| overflowed |= drawn.overflowed)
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

    fn expert_actions<'py>(&self, py: Python<'py>) -> Result<Array<'py, f32>> {
        action_table(py, &self.0.expert_actions())
    }

    fn world(&self, number: usize) -> Result<World> {
        Ok(self.0.world(number)?.into())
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
