//! Paths, flow fields, and bodies that meet each other.

use std::collections::HashSet;

use gridcast::glam::{DVec2, DVec3};
use gridcast::{Body, Walker};
use pyo3::prelude::*;

use crate::arrays::{Array, input, output};
use crate::errors::{Result, in_row};
use crate::world::{World, snapshot};

/// What is unset is in proportion to the world's eye height.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Measures {
    radius: Option<f64>,
    height: Option<f64>,
    step: Option<f64>,
    drop: Option<f64>,
    doors: Doors,
}

#[derive(FromPyObject)]
enum Doors {
    All(bool),
    Only(HashSet<(i32, i32)>),
}

/// A height of NaN stands for the floor's.
fn on_floor(world: &gridcast::World, point: DVec3) -> DVec3 {
    if point.z.is_nan() { point.with_z(world.floor_height(point.truncate())) } else { point }
}

impl Measures {
    fn body(&self, world: &gridcast::World, place: DVec3) -> Body {
        let mut body = Body::new(world, place.truncate());
        body.feet = on_floor(world, place).z;
        body.radius = self.radius.unwrap_or(body.radius);
        body.height = self.height.unwrap_or(body.height);
        body.step = self.step.unwrap_or(body.step);
        body
    }

    fn walker<'a>(&'a self, world: &'a gridcast::World, body: &Body) -> Walker<'a> {
        Walker::new(world, body).with_drop(self.drop.unwrap_or(body.step)).with_doors(|cell| match &self.doors {
            Doors::All(all) => *all,
            Doors::Only(cells) => cells.contains(&cell.into()),
        })
    }
}

#[pyfunction]
pub fn path(world: PyRef<'_, World>, ends: [[f64; 3]; 2], measures: Measures) -> Result<Option<Vec<[f64; 3]>>> {
    let py = world.py();
    let world = snapshot(world);
    let [start, goal] = ends.map(DVec3::from_array);
    let found = py.detach(|| measures.walker(&world, &measures.body(&world, start)).path(on_floor(&world, goal)))?;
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
        Ok(Self { field: py.detach(|| measures.walker(&world, &body).flow(goal, range))?, body })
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

/// Moves `positions` in place, one after another.
#[pyfunction]
pub fn slide_among(
    world: PyRef<'_, World>,
    positions: &Array<'_, f64>,
    ways: &Array<'_, f64>,
    radius: Option<f64>,
) -> Result {
    let py = ways.py();
    let world = snapshot(world);
    let ways = input(ways)?;
    let ways: &[DVec2] = ways.rows()?;
    let mut positions = output(positions)?;
    let positions: &mut [DVec2] = positions.rows(ways.len())?;
    let mut bodies: Vec<Body> = positions.iter().map(|&position| Body::new(&world, position)).collect();
    bodies.iter_mut().for_each(|body| body.radius = radius.unwrap_or(body.radius));
    for row in 0..ways.len() {
        let mut body = bodies[row];
        py.check_signals()?;
        body.slide_among(&world, ways[row], &bodies).map_err(in_row("positions and ways", row))?;
        bodies[row] = body;
        positions[row] = body.position;
    }
    Ok(())
}
