//! Queries that know heights, and the light at a point.

use gridcast::glam::DVec3;
use gridcast::{Contact, Surface, limits};
use gridcast_core::support::within;
use pyo3::prelude::*;

use crate::arrays::{Array, input, output};
use crate::engines::in_parts;
use crate::errors::{Result, in_row};
use crate::filter::Filter;
use crate::names::{STOPS, choose};
use crate::walking::on_floor;
use crate::world::{World, snapshot};

/// What a trace and a look at the light cost, beside a pixel.
const COST: usize = 4096;

/// The kind of surface, the sprite or -1, the cell and its floor.
fn place(contact: Contact) -> [i32; 5] {
    let (kind, sprite) = match contact.surface {
        Surface::Floor => (1, -1),
        Surface::Ceiling => (2, -1),
        Surface::Sprite(id) => (3, id.index() as i32),
        _ => (0, -1),
    };
    [kind, sprite, contact.cell.x, contact.cell.y, contact.floor as i32]
}

/// Each row of two points gives its `place`, or -1 five times; and its point, normal and distance.
#[pyfunction]
pub fn trace(
    world: PyRef<'_, World>,
    lines: &Array<'_, f64>,
    sphere: (f64, String, Filter<u32>),
    shooters: &Array<'_, i32>,
    places: &Array<'_, i32>,
    lengths: &Array<'_, f64>,
) -> Result {
    let py = lines.py();
    let world = snapshot(world);
    let (radius, stops, targets) = sphere;
    let stops = choose("stops", &stops, &STOPS)?;
    let lines = input(lines)?;
    let lines: &[[DVec3; 2]] = lines.rows()?;
    let mut places = output(places)?;
    let places: &mut [[i32; 5]] = places.rows(lines.len())?;
    let mut lengths = output(lengths)?;
    let lengths: &mut [[f64; 7]] = lengths.rows(lines.len())?;
    let shooters = input(shooters)?;
    let shooters: &[i32] = shooters.rows()?;
    within("the radius", radius, 0.0..=limits::TRACE_RADIUS)?;
    in_parts(py, "cpu", lines.len(), COST, |engine, rows| {
        let mut contacts = vec![None; rows.len()];
        engine.try_each(&mut contacts, |index, contact| {
            let row = rows.start + index;
            let is_target = |id: u32| targets.admits(id) && shooters.get(row) != Some(&(id as i32));
            let traced = world.trace(lines[row][0], lines[row][1], radius, stops, |id, _| is_target(id.index()));
            traced.map(|found| *contact = found).map_err(in_row("starts and ends", row))
        })?;
        for (row, contact) in rows.zip(contacts) {
            let (point, normal, distance) =
                contact.map_or((DVec3::NAN, DVec3::NAN, f64::INFINITY), |met| (met.point, met.normal, met.distance));
            places[row] = contact.map_or([-1; 5], place);
            lengths[row] = [point.x, point.y, point.z, normal.x, normal.y, normal.z, distance];
        }
        Ok(())
    })
}

#[pyfunction]
pub fn light_at(world: PyRef<'_, World>, points: &Array<'_, f64>, out: &Array<'_, f64>) -> Result {
    let py = points.py();
    let world = snapshot(world);
    let points = input(points)?;
    let points: &[DVec3] = points.rows()?;
    let mut lights = output(out)?;
    let lights: &mut [[f64; 3]] = lights.rows(points.len())?;
    in_parts(py, "cpu", points.len(), COST, |engine, rows| {
        engine.try_each(&mut lights[rows.clone()], |index, light| {
            let row = rows.start + index;
            world.light_at(on_floor(&world, points[row])).map(|found| *light = found).map_err(in_row("points", row))
        })
    })
}
