use gridcast::{BeamModel, Noise, Scans};
use gridcast_core::support::total;
use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;

use crate::arrays::{Array, input, output};
use crate::engines::in_parts;
use crate::errors::Result;
use crate::names::{STOPS, choose};
use crate::selection::{Chosen, Selection};

const OBSTACLES_A_RAY: usize = 8;

#[pyclass(frozen, module = "gridcast._native")]
pub struct Lidar {
    pub beams: gridcast::Lidar,
    pub noise: Noise,
    pub miss: f32,
}

#[pymethods]
impl Lidar {
    #[new]
    fn new(
        angles: &Array<'_, f64>,
        range: f64,
        mount: [f64; 3],
        stops: &str,
        faults: (f64, f64, f32),
        metric: bool,
    ) -> Result<Self> {
        let (deviation, dropout, miss) = faults;
        let noise = Noise::new(deviation, dropout, 0);
        noise.check()?;
        let make = if metric { gridcast::Lidar::from_radians } else { gridcast::Lidar::from_degrees };
        let beams = make(input(angles)?.rows()?, range)?.with_mount(mount)?.with_stops(choose("stops", stops, &STOPS)?);
        Ok(Self { beams, noise, miss })
    }
}

/// An array with three axes (sets, rows and parts), and perhaps each row's owner or -1.
#[derive(FromPyObject)]
pub struct Obstacles<'py>(Array<'py, f64>, Option<Array<'py, i64>>);

impl Obstacles<'_> {
    fn owners(&self) -> Result<Option<Vec<Option<u32>>>> {
        let Some(owners) = &self.1 else { return Ok(None) };
        Ok(Some(input(owners)?.rows::<i64>()?.iter().map(|&owner| owner.try_into().ok()).collect()))
    }
}

#[derive(FromPyObject)]
pub struct Request<'py>(Chosen<'py>, Bound<'py, Lidar>, Array<'py, f64>, Obstacles<'py>, Obstacles<'py>, bool, usize);

impl Request<'_> {
    /// A row's work, in rays.
    fn cost(&self) -> usize {
        let obstacles: usize = [&self.3.0, &self.4.0].iter().filter_map(|sets| sets.shape().get(1)).sum();
        self.1.get().beams.beams().saturating_mul(1 + obstacles / OBSTACLES_A_RAY)
    }

    fn run(self, work: impl FnOnce(Scans<'_>, usize) -> Result) -> Result {
        let Self(worlds, lidar, poses, discs, boxes, is_lenient, floor) = self;
        let [disc_owners, box_owners] = [discs.owners()?, boxes.owners()?];
        let [poses, discs, boxes] = [input(&poses)?, input(&discs.0)?, input(&boxes.0)?];
        let [disc_sets, box_sets] = [&discs, &boxes].map(|array| array.shape().first().copied().unwrap_or(0));
        let poses = poses.rows()?;
        let worlds = Selection::new(worlds, poses.len())?;
        let worlds = worlds.list(0..poses.len());
        let mut scans = Scans::new(&worlds, &lidar.get().beams, poses).with_miss(lidar.get().miss).lenient(is_lenient);
        scans = scans.on_floor(floor);
        if let Some(owners) = &disc_owners {
            scans = scans.with_disc_owners(owners);
        }
        if let Some(owners) = &box_owners {
            scans = scans.with_box_owners(owners);
        }
        work(scans.with_discs(discs.rows()?, disc_sets).with_boxes(boxes.rows()?, box_sets), poses.len())
    }
}

#[pyfunction]
pub fn scan(request: Request<'_>, seed: u64, first_row: u64, backend: &str, out: &Array<'_, f32>) -> Result {
    let beams = request.1.get().beams.beams();
    let mut noise = request.1.get().noise;
    noise.seed = seed;
    noise.first_row = first_row;
    let cost = request.cost();
    request.run(|scans, count| {
        let scans = scans.with_noise(noise);
        let mut ranges = output(out)?;
        let ranges = ranges.rows(total(count, beams)?)?;
        in_parts(out.py(), backend, count, cost, |engine, rows| {
            engine.scans(&scans.rows(rows.clone()), &mut ranges[rows.start * beams..rows.end * beams])
        })
    })
}

#[pyfunction]
pub fn likelihoods(
    request: Request<'_>,
    model: [f64; 6],
    measured: &Array<'_, f32>,
    backend: &str,
    out: &Array<'_, f64>,
) -> Result {
    let [deviation, hit, short, miss, random, short_rate] = model;
    let mut model = BeamModel::new(deviation);
    model.hit = hit;
    model.short = short;
    model.miss = miss;
    model.random = random;
    model.short_rate = short_rate;
    let measured = input(measured)?;
    let measured: &[f32] = measured.rows()?;
    let cost = request.cost();
    request.run(|scans, count| {
        let mut results = output(out)?;
        let results = results.rows(count)?;
        in_parts(out.py(), backend, count, cost, |engine, rows| {
            engine.likelihoods(&scans.rows(rows.clone()), &model, measured, &mut results[rows])
        })
    })
}
