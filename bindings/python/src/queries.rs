//! Rays, sight, blasts and moves.

use gridcast::glam::{DVec2, IVec2};
use gridcast::{Blast, Body, Falloff, Hit, Pose, Ray, Seen, Sight, Terrain};
use gridcast_core::kernel::{unit, window_cells};
use gridcast_core::support::{finite, total, within};
use pyo3::prelude::*;

use crate::arrays::{Array, input, output};
use crate::engines::in_parts;
use crate::errors::{Result, in_row};
use crate::names::{FALLOFFS, STOPS, choose};
use crate::selection::{Chosen, Selection};
use crate::world::{World, pose_in, snapshot};

/// What a ray and a move cost, beside a pixel.
const RAY_COST: usize = 16;
const MOVE_COST: usize = 1024;
/// Areas are worked out this many cells at a time, since their lists take more room than the results.
const CELLS_AT_A_TIME: usize = 4 << 20;

/// Each ray gives its cell's x and y and its face, or -1 three times; and its point, its distance and its normal.
#[pyfunction]
pub fn cast(
    world: PyRef<'_, World>,
    rays: &Array<'_, f64>,
    reach: (f64, String, bool, usize),
    backend: &str,
    places: &Array<'_, i32>,
    lengths: &Array<'_, f64>,
) -> Result {
    let py = rays.py();
    let (range, stops, is_metric, floor) = reach;
    let world = snapshot(world);
    let grid = world.floor_grid(floor)?;
    let stops = choose("stops", &stops, &STOPS)?;
    let frame = is_metric.then(|| world.require_metric_frame()).transpose()?;
    let cell = frame.map_or(1.0, |frame| frame.resolution());
    let range = within("the range", range, 0.0..=f64::INFINITY)? / cell;
    let ray = |[x, y, dx, dy]: [f64; 4]| {
        let way = DVec2::new(dx, dy);
        let way = frame.map_or(way, |frame| unit(-frame.origin()[2].to_degrees()).rotate(way) * DVec2::new(1.0, -1.0));
        Ray::new(pose_in(&world, [x, y, 0.0], is_metric)?.position, way, stops)?.with_range(range)
    };
    let measure = |hit: Hit| {
        let point = Pose { position: hit.point(), yaw: 0.0 };
        let [x, y, _] = frame.map_or(hit.point().extend(0.0).into(), |frame| frame.metres(point, world.size().y));
        let normal = hit.normal();
        let normal =
            frame.map_or(normal, |frame| unit(frame.origin()[2].to_degrees()).rotate(normal.with_y(-normal.y)));
        [x, y, hit.distance() * cell, normal.x, normal.y]
    };
    let rays = input(rays)?;
    let rays: &[[f64; 4]] = rays.rows()?;
    let mut places = output(places)?;
    let places: &mut [[i32; 3]] = places.rows(rays.len())?;
    let mut lengths = output(lengths)?;
    let lengths: &mut [[f64; 5]] = lengths.rows(rays.len())?;
    in_parts(py, backend, rays.len(), RAY_COST, |engine, rows| {
        let checked = rows.clone().map(|row| ray(rays[row]).map_err(in_row("rays", row)));
        let mut hits = vec![None; rows.len()];
        engine.cast(grid, &checked.collect::<gridcast::Result<Vec<_>>>()?, &mut hits)?;
        for (row, hit) in rows.zip(hits) {
            places[row] = hit.map_or([-1; 3], |hit| [hit.cell.x, hit.cell.y, hit.face as i32]);
            lengths[row] = hit.map_or([f64::NAN, f64::NAN, f64::INFINITY, f64::NAN, f64::NAN], measure);
        }
        Ok(())
    })
}

/// Each area's yaw, and the width that all their cones have.
type Cones<'py> = Option<(Array<'py, f64>, f64)>;

fn read_cones(cones: Cones<'_>, count: usize) -> Result<Vec<(DVec2, f64)>> {
    let Some((yaws, spread)) = cones else { return Ok(Vec::new()) };
    let cones = input(&yaws)?.map_rows("yaw", |yaw| Ok((unit(finite("the yaw", yaw)?), spread)))?;
    within("the number of yaws", cones.len(), count..=count)?;
    Ok(cones)
}

/// Where a cell lies in the square window round a centre.
fn place_in_window(cell: IVec2, centre: IVec2, radius: u32) -> usize {
    (cell - centre + radius as i32).dot(IVec2::new(1, 2 * radius as i32 + 1)) as usize
}

fn runs(rows: std::ops::Range<usize>, window: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let length = (CELLS_AT_A_TIME / window).max(1);
    rows.clone().step_by(length).map(move |first| first..rows.end.min(first + length))
}

#[pyfunction]
pub fn sight(
    world: PyRef<'_, World>,
    cells: &Array<'_, f64>,
    area: (u32, usize),
    cones: Cones<'_>,
    backend: &str,
    out: &Array<'_, u8>,
) -> Result {
    let (radius, floor) = area;
    let world = snapshot(world);
    let grid = world.floor_grid(floor)?;
    let centres = input(cells)?.cells("cells", &world)?;
    let cones = read_cones(cones, centres.len())?;
    Sight::new(IVec2::ZERO, radius)?;
    let window = window_cells(radius);
    let mut windows = output(out)?;
    let windows: &mut [u8] = windows.rows(total(centres.len(), window)?)?;
    let sight = |row: usize| {
        let sight = Sight::new(centres[row], radius)?;
        cones.get(row).map_or(Ok(sight), |&(direction, spread)| sight.with_cone(direction, spread))
    };
    let mut seen = Vec::new();
    in_parts(out.py(), backend, centres.len(), window, |engine, rows| {
        for rows in runs(rows, window) {
            seen.resize_with(rows.len(), Seen::new);
            engine.sight(grid, &rows.clone().map(sight).collect::<gridcast::Result<Vec<_>>>()?, &mut seen)?;
            for (row, seen) in rows.zip(&seen) {
                let window = &mut windows[row * window..][..window];
                window.fill(0);
                seen.runs()
                    .for_each(|(cell, length)| window[place_in_window(cell, centres[row], radius)..][..length].fill(1));
            }
        }
        Ok(())
    })
}

#[derive(FromPyObject)]
pub enum FalloffArgument {
    Name(String),
    Table(Vec<f64>),
}

#[pyfunction]
pub fn blast(
    world: PyRef<'_, World>,
    cells: &Array<'_, f64>,
    charge: (u32, f64, FalloffArgument, usize),
    cones: Cones<'_>,
    backend: &str,
    forces: &Array<'_, f64>,
    destroyed: &Array<'_, u8>,
) -> Result {
    let py = cells.py();
    let (radius, force, falloff, floor) = charge;
    let world = snapshot(world);
    let grid = world.floor_grid(floor)?;
    let centres = input(cells)?.cells("cells", &world)?;
    let cones = read_cones(cones, centres.len())?;
    let first = Blast::new(IVec2::ZERO, radius, force)?.with_falloff(match falloff {
        FalloffArgument::Name(name) => choose("falloff", &name, &FALLOFFS)?,
        FalloffArgument::Table(factors) => Falloff::table(&factors)?,
    });
    let window = window_cells(radius);
    let mut forces = output(forces)?;
    let forces: &mut [f64] = forces.rows(total(centres.len(), window)?)?;
    let mut destroyed = output(destroyed)?;
    let destroyed: &mut [u8] = destroyed.rows(forces.len())?;
    let blast = |row: usize| match cones.get(row) {
        Some(&(direction, spread)) => first.at(centres[row]).with_cone(direction, spread),
        None => Ok(first.at(centres[row])),
    };
    let mut impacts = Vec::new();
    in_parts(py, backend, centres.len(), window, |engine, rows| {
        for rows in runs(rows, window) {
            impacts.resize_with(rows.len(), Vec::new);
            engine.blast(grid, &rows.clone().map(blast).collect::<gridcast::Result<Vec<_>>>()?, &mut impacts)?;
            forces[rows.start * window..rows.end * window].fill(0.0);
            destroyed[rows.start * window..rows.end * window].fill(0);
            for (row, impact) in rows.zip(&impacts).flat_map(|(row, list)| list.iter().map(move |impact| (row, impact)))
            {
                let place = row * window + place_in_window(impact.cell, centres[row], radius);
                forces[place] = impact.force();
                destroyed[place] = impact.destroyed.into();
            }
        }
        Ok(())
    })
}

/// Moves `positions` in place.
#[pyfunction]
pub fn slide(worlds: Chosen<'_>, positions: &Array<'_, f64>, ways: &Array<'_, f64>, radius: Option<f64>) -> Result {
    let py = ways.py();
    let ways = input(ways)?;
    let ways: &[DVec2] = ways.rows()?;
    let worlds = Selection::new(worlds, ways.len())?;
    let mut positions = output(positions)?;
    let positions: &mut [DVec2] = positions.rows(ways.len())?;
    radius.map(|radius| within("the radius", radius, 0.01..=64.0)).transpose()?;
    let longest = ways.iter().map(|way| way.length()).fold(1.0, f64::max);
    in_parts(py, "cpu", ways.len(), MOVE_COST.saturating_mul(longest as usize), |engine, rows| {
        let body = |row: usize| {
            Pose { position: positions[row], yaw: 0.0 }.check().map_err(in_row("positions", row))?;
            Pose { position: ways[row], yaw: 0.0 }.check().map_err(in_row("ways", row))?;
            let mut body = Body::new(worlds.of(row), positions[row]);
            body.radius = radius.unwrap_or(body.radius);
            Ok(body)
        };
        let mut bodies = rows.clone().map(body).collect::<gridcast::Result<Vec<_>>>()?;
        engine.slide(&worlds.list(rows.clone()), &mut bodies, &ways[rows.clone()])?;
        positions[rows].iter_mut().zip(bodies).for_each(|(position, body)| *position = body.position);
        Ok(())
    })
}
