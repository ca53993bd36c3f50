//! Paths, flow fields, and bodies that meet each other.

use std::cell::RefCell;

use gridcast::glam::{DVec2, DVec3};
use gridcast::{Body, Crowd, Walker};
use pyo3::prelude::*;

use crate::arrays::{Array, input, output};
use crate::engines::in_parts;
use crate::errors::{Result, in_row};
use crate::filter::Filter;
use crate::world::{World, snapshot};

/// Seconds enough to fall from any height at one cell a second squared.
const LONG_FALL: f64 = 1000.0;
/// What a long move can cost, beside a pixel.
const MOVE_COST: usize = 1 << 16;

/// What is unset is in proportion to the world's eye height.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Measures {
    radius: Option<f64>,
    height: Option<f64>,
    step: Option<f64>,
    steepness: Option<f64>,
    drop: Option<f64>,
    doors: Filter<(i32, i32, usize)>,
    sprites: Filter<u32>,
}

/// A height of NaN stands for the floor's.
pub fn on_floor(world: &gridcast::World, point: DVec3) -> DVec3 {
    if point.z.is_nan() { point.with_z(world.floor_height(point.truncate())) } else { point }
}

fn sized_body(world: &gridcast::World, place: DVec3, [radius, height, step, steepness]: [Option<f64>; 4]) -> Body {
    let mut body = Body::new(world, place.truncate());
    body.feet = on_floor(world, place).z;
    body.radius = radius.unwrap_or(body.radius);
    body.height = height.unwrap_or(body.height);
    body.step = step.unwrap_or(body.step);
    body.steepness = steepness.unwrap_or(body.steepness);
    body
}

impl Measures {
    fn body(&self, world: &gridcast::World, place: DVec3) -> Body {
        sized_body(world, place, [self.radius, self.height, self.step, self.steepness])
    }

    /// Runs a search without the GIL, and ends it if a signal's handler raises an exception.
    fn search<T: Send>(
        &self,
        py: Python<'_>,
        world: &gridcast::World,
        body: &Body,
        search: impl FnOnce(&Walker) -> gridcast::Result<T> + Send,
    ) -> Result<T> {
        py.detach(|| {
            let signals = RefCell::new(Ok(()));
            let walker = Walker::new(world, body)
                .with_drop(self.drop.unwrap_or(body.step))
                .with_doors_on_floors(|door| self.doors.admits((door.cell.x, door.cell.y, door.floor)))
                .with_sprites(|id, _| self.sprites.admits(id.index()))
                .with_cancel(|| {
                    *signals.borrow_mut() = Python::attach(|py| py.check_signals());
                    signals.borrow().is_err()
                });
            let found = search(&walker);
            signals.replace(Ok(()))?;
            Ok(found?)
        })
    }
}

#[pyfunction]
pub fn path(world: PyRef<'_, World>, ends: [[f64; 3]; 2], measures: Measures) -> Result<Option<Vec<[f64; 3]>>> {
    let py = world.py();
    let world = snapshot(world);
    let [start, goal] = ends.map(DVec3::from_array);
    let found =
        measures.search(py, &world, &measures.body(&world, start), |walker| walker.path(on_floor(&world, goal)))?;
    Ok(found.map(|corners| corners.iter().map(DVec3::to_array).collect()))
}

#[pyclass(module = "gridcast._native", frozen)]
pub struct Flow {
    field: gridcast::FlowField,
    body: Body,
}

#[pymethods]
impl Flow {
    #[new]
    fn new(world: PyRef<'_, World>, goal: [f64; 3], range: f64, measures: Measures) -> Result<Self> {
        let py = world.py();
        let world = snapshot(world);
        let goal = on_floor(&world, goal.into());
        let body = measures.body(&world, goal);
        Ok(Self { field: measures.search(py, &world, &body, |walker| walker.flow(goal, range))?, body })
    }

    /// Each place gives a direction and a distance.
    fn ways(&self, world: &World, places: &Array<'_, f64>, out: &Array<'_, f64>) -> Result {
        let places = input(places)?;
        let places: &[DVec3] = places.rows()?;
        for (way, &place) in output(out)?.rows::<DVec3>(places.len())?.iter_mut().zip(places) {
            let mut body = self.body;
            body.position = place.truncate();
            body.feet = on_floor(&world.0, place).z;
            let direction = self.field.direction(&body).unwrap_or_default();
            *way = direction.extend(self.field.distance(&body).unwrap_or(f64::INFINITY));
        }
        Ok(())
    }
}

/// Moves `places` in place, one after another. Each body then lands on what is under it.
#[pyfunction]
pub fn slide_among(
    world: PyRef<'_, World>,
    places: &Array<'_, f64>,
    ways: &Array<'_, f64>,
    sizes: &Array<'_, f64>,
) -> Result {
    let py = ways.py();
    let world = snapshot(world);
    let ways = input(ways)?;
    let ways: &[DVec2] = ways.rows()?;
    let sizes = input(sizes)?;
    let mut places = output(places)?;
    let places: &mut [DVec3] = places.rows(ways.len())?;
    let body = |(&place, size): (&DVec3, &[f64; 4])| {
        sized_body(&world, place, size.map(|length| Some(length).filter(|length| !length.is_nan())))
    };
    let mut crowd = Crowd::new(places.iter().zip(sizes.rows()?).map(body).collect());
    in_parts(py, "cpu", ways.len(), MOVE_COST, |_, rows| {
        rows.into_iter().try_for_each(|row| {
            let moved = crowd.slide(row, &world, ways[row]).and_then(|()| crowd.fall(row, &world, 1.0, LONG_FALL));
            moved.map(drop).map_err(in_row("positions and ways", row))
        })
    })?;
    places.iter_mut().zip(crowd.bodies()).for_each(|(place, body)| *place = body.position.extend(body.feet));
    Ok(())
}
