//! The calls on things, whose records lie in one array that Python owns.

use std::mem::offset_of;

use gridcast::{Drive, Engine, Eye, Noise, Random, Scatter, Tags, Target, Thing, Things};
use gridcast_core::support::{invalid, total};
use numpy::{Element, PyArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrays::{Array, input, optional_rows, output, take};
use crate::engines::{in_parts, with_engine};
use crate::errors::Result;
use crate::names::{LAYOUTS, choose};
use crate::scans::Lidar;
use crate::world::World;

type Flat<'py, T> = Bound<'py, PyArray1<T>>;
type Worlds<'a> = &'a [&'a gridcast::World];

/// The words of a record.
const WORDS: usize = size_of::<Thing>() / size_of::<u64>();
/// In pixels, for a way that has not been searched yet.
const ROUTE_COST: usize = 1 << 20;

/// Each field's offset in a record, and the bytes of a new thing.
#[pyfunction]
pub fn thing_layout(py: Python<'_>) -> (Vec<(&'static str, usize)>, Bound<'_, PyBytes>) {
    macro_rules! offsets {
        ($($field:ident)*) => { vec![$((stringify!($field), offset_of!(Thing, $field))),*] };
    }
    let offsets = offsets!(
        position yaw feet vertical_speed radius size lamp label frame texture tint lamp_colour visible solid boxed emissive
    );
    (offsets, PyBytes::new(py, bytemuck::bytes_of(&Thing::default())))
}

/// What every call names.
#[derive(FromPyObject)]
pub struct Call<'py>(
    /// The records, with axes for the environment, the thing and the word.
    Array<'py, u64>,
    /// The chosen environments, in rising order, and one world or one for each of those.
    Array<'py, i64>,
    Vec<PyRef<'py, World>>,
    /// `which`, and whether they are in metres.
    Vec<usize>,
    bool,
);

/// The chosen environments, as they are lent to Rust.
struct Lent<'a> {
    envs: Vec<(usize, &'a mut [Thing])>,
    worlds: Worlds<'a>,
    which: &'a [usize],
    each: usize,
    is_metric: bool,
}

impl Lent<'_> {
    fn part(&mut self, places: std::ops::Range<usize>) -> gridcast::Result<(Things<'_>, Worlds<'_>)> {
        let worlds = if self.worlds.len() > 1 { &self.worlds[places.clone()] } else { self.worlds };
        let envs = self.envs[places].iter_mut().map(|(number, things)| (*number, &mut **things));
        Ok((Things::of(envs, self.each)?.in_metres(self.is_metric), worlds))
    }
}

impl<'py> Call<'py> {
    fn lend<T>(self, work: impl FnOnce(Python<'py>, Lent<'_>) -> Result<T>) -> Result<T> {
        let Self(records, numbers, worlds, which, is_metric) = self;
        let &[count, each, WORDS] = records.shape() else { return Err(invalid!("those are no things").into()) };
        // An edit from another thread then goes to a copy.
        let worlds = Vec::from_iter(worlds.into_iter().map(|world| world.0.clone()));
        let worlds = &Vec::from_iter(worlds.iter().map(|world| &**world));
        let mut words = output(&records).map_err(|_| invalid!("another thread is using these things"))?;
        let mut rest = words.rows::<u64>(count * each * WORDS)?.chunks_mut((each * WORDS).max(1)).enumerate();
        let mut envs = Vec::with_capacity(numbers.len());
        let mut next = 0;
        for &number in input(&numbers)?.rows::<i64>()? {
            let skipped = (number as usize).checked_sub(std::mem::replace(&mut next, number as usize + 1));
            let (number, words) =
                skipped.and_then(|skipped| rest.nth(skipped)).ok_or_else(|| invalid!("envs is out of order"))?;
            let things = bytemuck::checked::try_cast_slice_mut(words);
            envs.push((
                number,
                things.map_err(|_| invalid!("environment {number}: a flag is neither True nor False"))?,
            ));
        }
        work(records.py(), Lent { envs, worlds, which: &which, each, is_metric })
    }

    /// Does all at once what is the same on every backend.
    fn on_cpu<T: Element + Send>(
        self,
        work: impl FnOnce(&mut Things<'_>, &Engine, Worlds<'_>, &[usize]) -> gridcast::Result<Vec<T>> + Send,
    ) -> Result<Flat<'py, T>> {
        self.lend(|py, mut lent| {
            let which = lent.which;
            let (mut things, worlds) = lent.part(0..lent.envs.len())?;
            let results = with_engine(py, "cpu", |engine| Ok(py.detach(|| work(&mut things, engine, worlds, which))?))?;
            Ok(PyArray1::from_vec(py, results))
        })
    }

    fn rows(&self) -> usize {
        self.1.len() * self.3.len()
    }
}

fn or_nothing(index: Option<usize>) -> i64 {
    index.map_or(-1, |index| index as i64)
}

#[pyfunction]
pub fn drive<'py>(call: Call<'py>, drives: &Array<'_, f64>, gravity: f64) -> Result<Flat<'py, bool>> {
    let drives = input(drives)?;
    let drives: &[Drive] = drives.rows()?;
    call.on_cpu(|things, engine, worlds, which| things.drive(engine, worlds, which, drives, gravity))
}

#[pyfunction]
pub fn touching(call: Call<'_>) -> Result<Flat<'_, bool>> {
    call.on_cpu(|things, engine, _, which| things.touching(engine, which))
}

#[pyfunction]
pub fn shoot(call: Call<'_>, range: f64, eye: Option<f64>) -> Result<Flat<'_, i64>> {
    call.on_cpu(|things, engine, worlds, which| {
        Ok(things.shoot(engine, worlds, which, range, eye)?.into_iter().map(or_nothing).collect())
    })
}

#[pyfunction]
pub fn in_sight(call: Call<'_>, fov: f64, range: f64) -> Result<Flat<'_, bool>> {
    call.on_cpu(|things, engine, worlds, which| things.in_sight(engine, worlds, which, fov, range))
}

#[pyfunction]
pub fn underfoot(call: Call<'_>) -> Result<Flat<'_, i64>> {
    call.on_cpu(|things, engine, worlds, which| {
        Ok(things
            .underfoot(engine, worlds, which)?
            .into_iter()
            .map(|tile| or_nothing(tile.map(|tile| tile.index())))
            .collect())
    })
}

/// The x, y and floor of each row, or -1 for all three.
#[pyfunction]
pub fn facing(call: Call<'_>, reach: f64) -> Result<Flat<'_, i64>> {
    call.on_cpu(|things, engine, worlds, which| {
        let cells = things.facing(engine, worlds, which, reach)?.into_iter();
        Ok(cells
            .flat_map(|cell| cell.map_or([-1; 3], |at| [at.cell.x.into(), at.cell.y.into(), at.floor as i64]))
            .collect())
    })
}

#[pyfunction]
pub fn place(call: Call<'_>, wanted: &Array<'_, u8>, gap: f64, opens_doors: bool, states: &Array<'_, u64>) -> Result {
    let wanted = input(wanted)?.map_rows("where", |flag: u8| Ok(flag != 0))?;
    let mut streams = output(states)?;
    let streams = streams.rows(states.len())?;
    let how = Scatter { gap, opens_doors };
    let placed = call.on_cpu::<u8>(|things, engine, worlds, which| {
        things.place(engine, worlds, which, &wanted, how, streams).map(|()| Vec::new())
    });
    placed.map(drop)
}

/// Fills `out` with each row's distance and turn.
#[pyfunction]
pub fn routes(
    call: Call<'_>,
    goals: (Array<'_, f64>, bool),
    range: f64,
    opens_doors: bool,
    out: &Array<'_, f64>,
) -> Result {
    let (goals, has_height) = goals;
    let goal = |[x, y, height]: [f64; 3]| Ok(([x, y].into(), has_height.then_some(height)));
    let goals = input(&goals)?.map_rows("goals", goal)?;
    let mut results = output(out)?;
    let results: &mut [[f64; 2]] = results.rows(call.rows())?;
    call.lend(|py, mut lent| {
        let which = lent.which;
        in_parts(py, "cpu", lent.envs.len(), ROUTE_COST, |engine, places| {
            let rows = places.start * which.len()..places.end * which.len();
            let (things, worlds) = lent.part(places)?;
            let routes = things.routes(engine, worlds, which, &goals[rows.clone()], range, opens_doors)?;
            results[rows].iter_mut().zip(routes).for_each(|(result, route)| *result = [route.distance, route.turn]);
            Ok(())
        })
    })
}

/// With states, it adds the lidar's noise and dropouts.
#[pyfunction]
pub fn scan_things(
    call: Call<'_>,
    lidar: &Lidar,
    states: Option<Array<'_, u64>>,
    backend: &str,
    out: &Array<'_, f32>,
) -> Result {
    let beams = lidar.beams.beams();
    let mut ranges = output(out)?;
    let ranges: &mut [f32] = ranges.rows(total(call.rows(), beams)?)?;
    let each = (call.3.len() * beams).max(1);
    call.lend(|py, mut lent| {
        let which = lent.which;
        in_parts(py, backend, lent.envs.len(), each, |engine, places| {
            let ranges = &mut ranges[places.start * which.len() * beams..places.end * which.len() * beams];
            let (things, worlds) = lent.part(places)?;
            things.scan(engine, worlds, which, &lidar.beams, ranges)
        })
    })?;
    if let Some(states) = states {
        for (stream, ranges) in output(&states)?.rows::<Random>(states.len())?.iter_mut().zip(ranges.chunks_mut(each)) {
            let noise = Noise::new(lidar.noise.deviation, lidar.noise.dropout, stream.word());
            ranges
                .chunks_mut(beams)
                .enumerate()
                .for_each(|(row, ranges)| noise.apply(row, lidar.beams.range() as f32, ranges));
        }
    }
    if lidar.miss != f32::INFINITY {
        ranges.iter_mut().filter(|range| **range == f32::INFINITY).for_each(|range| *range = lidar.miss);
    }
    Ok(())
}

/// Colour, depth, things and labels.
#[derive(FromPyObject)]
pub struct Planes<'py>(
    Option<Array<'py, u8>>,
    Option<Array<'py, f32>>,
    Option<Array<'py, i32>>,
    Option<Array<'py, i32>>,
);

/// `eyes` has a field of view, a pitch and a height, in one row for all or one for each. Returns whether a column overflowed.
#[pyfunction]
pub fn look(
    call: Call<'_>,
    eyes: (Array<'_, f64>, bool),
    shape: ([u32; 2], String),
    backend: &str,
    planes: Planes<'_>,
) -> Result<bool> {
    let (eyes, has_height) = eyes;
    let ([width, height], layout) = shape;
    let eye = |[fov, pitch, height]: [f64; 3]| Ok(Eye { fov, pitch, height: has_height.then_some(height) });
    let eyes = input(&eyes)?.map_rows("eyes", eye)?;
    let layout = choose("layout", &layout, &LAYOUTS)?;
    let pixels = Target::new(width, height)?.pixels_per_view();
    let all_pixels = total(call.rows(), pixels)?;
    let mut colour = planes.0.as_ref().map(output).transpose()?;
    let mut colour = optional_rows(&mut colour, total(all_pixels, layout.bytes_per_pixel())?)?;
    let mut depth = planes.1.as_ref().map(output).transpose()?;
    let mut depth = optional_rows(&mut depth, all_pixels)?;
    let mut indices = planes.2.as_ref().map(output).transpose()?;
    let mut indices = optional_rows(&mut indices, all_pixels)?;
    let mut labels = planes.3.as_ref().map(output).transpose()?;
    let mut labels = optional_rows(&mut labels, all_pixels)?;
    let mut overflowed = false;
    call.lend(|py, mut lent| {
        let which = lent.which;
        in_parts(py, backend, lent.envs.len(), which.len() * pixels, |engine, places| {
            let rows = places.start * which.len()..places.end * which.len();
            let count = rows.len() * pixels;
            let mut target = Target::new(width, height)?;
            if let Some(bytes) = take(&mut colour, count * layout.bytes_per_pixel()) {
                target = target.with_pixels(layout, bytes);
            }
            if let Some(depth) = take(&mut depth, count) {
                target = target.with_depth(depth);
            }
            let tags = Tags { things: take(&mut indices, count), labels: take(&mut labels, count) };
            let (things, worlds) = lent.part(places)?;
            let eyes = if eyes.len() == 1 { &eyes } else { &eyes[rows] };
            things.look(engine, worlds, which, eyes, target, tags).map(|drawn| overflowed |= drawn.overflowed)
        })
    })?;
    Ok(overflowed)
}
