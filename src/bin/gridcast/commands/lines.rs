//! `cast` and `scan`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gridcast::app::draw::floor::FloorView;
use gridcast::app::draw::plan::{MARKER, Plan};
use gridcast::glam::{DVec2, IVec2};
use gridcast::{Engine, Hit, Lidar, Pose, Ray, Terrain, limits};

use crate::args::{CastArgs, ScanArgs};
use crate::npy;
use crate::output::{self, has_extension};
use crate::overlap::STANDARD_OUTPUT;
use crate::table::{Column, Kind, PoseTable, Row, Space, Table, Units, in_batches, read_angles};

const RAYS_A_BATCH: usize = 1 << 20;
/// More scans than this would only cover each other up.
const SCANS_IN_A_PICTURE: usize = 16;

pub fn cast(args: &CastArgs) -> Result<()> {
    let ray = |[x, y, dx, dy]: [f64; 4]| Ok(Ray::new([x, y], [dx, dy], args.line.stops)?.with_range(args.line.range)?);
    ray([0.0, 0.0, 1.0, 0.0])?;
    let ray = |row: &Row<'_>| ray([Column::X, Column::Y, Column::Dx, Column::Dy].map(|column| row[column]));
    let output = args.output.as_deref().unwrap_or(Path::new(STANDARD_OUTPUT));
    let world = args.common.map.load_sparing([args.rays.as_path()], &[output])?;
    let grid = world.floor_grid(args.line.floor.number)?;
    let table = Table::open(&args.rays, Kind::Rays, args.columns.as_ref())?;
    // A bad row is reported before any work.
    table.for_each(ray, |_| Ok(()))?;
    let mut engine = Engine::new(args.common.backend)?;
    output::to(args.output.as_deref(), |out| {
        writeln!(out, "hit,cell_x,cell_y,face,distance{}", if args.normals { ",normal_x,normal_y" } else { "" })?;
        let produce = |push: &mut dyn FnMut(Ray) -> Result<()>| table.for_each(ray, push);
        in_batches(RAYS_A_BATCH, produce, |rays| {
            let mut hits = vec![None; rays.len()];
            engine.cast(grid, rays, &mut hits)?;
            Ok(hits.iter().try_for_each(|hit| match hit {
                Some(hit @ Hit { cell, face, .. }) if args.normals => {
                    let DVec2 { x, y } = hit.normal();
                    writeln!(out, "1,{},{},{face},{:.5},{x:.5},{y:.5}", cell.x, cell.y, hit.distance())
                }
                Some(hit) => writeln!(out, "1,{},{},{},{:.5}", hit.cell.x, hit.cell.y, hit.face, hit.distance()),
                None => writeln!(out, "0,,,,inf{}", if args.normals { ",," } else { "" }),
            })?)
        })
    })
}

pub fn scan(args: &ScanArgs) -> Result<()> {
    let path = &args.output;
    let is_png = has_extension(path, "png");
    let is_npy = has_extension(path, "npy") || output::is_stream(path);
    ensure!(is_png || is_npy, "{}: the name must end in .npy or .png", path.display());
    let tables = [Some(args.poses.as_path()), args.angles.as_deref()].into_iter().flatten();
    let beams = u32::try_from(args.beams)
        .ok()
        .with_context(|| format!("the number of beams is {}, but must be from 1 to {}", args.beams, limits::BEAMS))?;
    Lidar::new(beams, args.fov, args.line.range)?;
    let world = args.common.map.load_sparing(tables, &[path])?;
    let space = args.common.map.space(&world, args.metric)?;
    let grid = world.floor_grid(args.line.floor.number)?;
    let lidar = lidar_in_cells(args, beams, space)?;
    let table = PoseTable::open(&args.poses, args.columns.as_ref(), space, &world)?;
    let (mut engine, mut ranges) = (Engine::new(args.common.backend)?, Vec::new());
    if is_png {
        let mut poses = Vec::new();
        table.for_each(&mut |station| {
            poses.extend((poses.len() < SCANS_IN_A_PICTURE).then_some(station.pose));
            Ok(())
        })?;
        if table.count > poses.len() {
            output::warn(format_args!("the picture shows the first {} of {} scans", poses.len(), table.count));
        }
        ranges.resize(poses.len() * lidar.beams(), 0.0);
        engine.scan(grid, &lidar, &poses, &mut ranges)?;
        return draw_scans(FloorView::new(&world, args.line.floor.number)?, &lidar, &poses, &ranges, path);
    }
    output::to(Some(path), |out| {
        out.write_all(&npy::header(npy::FLOAT32, &[table.count as u64, lidar.beams() as u64]))?;
        table.batches((8 * RAYS_A_BATCH / lidar.beams()).min(1 << 16), "scans", |stations| {
            let poses = Vec::from_iter(stations.iter().map(|station| station.pose));
            ranges.resize(poses.len() * lidar.beams(), 0.0);
            engine.scan(grid, &lidar, &poses, &mut ranges)?;
            if args.metric {
                ranges.iter_mut().for_each(|range| *range = (f64::from(*range) * space.cell()) as f32);
            }
            Ok(out.write_all(bytemuck::cast_slice(&ranges))?)
        })
    })
}

/// The table's poses come in cells and degrees, whatever they were given in, so the lidar must too.
fn lidar_in_cells(args: &ScanArgs, beams: u32, space: Space) -> Result<Lidar> {
    let range = args.line.range / space.cell();
    let lidar = match &args.angles {
        Some(path) => Lidar::from_degrees(&read_angles(path, space.units)?, range)?,
        None => Lidar::new(beams, args.fov, range)?,
    };
    let mount @ [ahead, aside, turn] = args.mount.unwrap_or_default();
    let lidar = lidar.with_stops(args.line.stops);
    Ok(match space.units {
        Units::CellsAndDegrees => lidar.with_mount(mount)?,
        // With y up, angles grow the other way round.
        Units::MetresAndRadians => {
            lidar.mirrored().with_mount([ahead / space.cell(), -aside / space.cell(), -turn.to_degrees()])?
        }
    })
}

fn draw_scans(floor: FloorView<'_>, lidar: &Lidar, poses: &[Pose], ranges: &[f32], output: &Path) -> Result<()> {
    let mut plan = Plan::of_cells([0, 0].into(), floor.grid.size().as_ivec2() - 1)?;
    plan.fill(|cell| floor.colour(cell));
    let farthest = lidar.range().min(floor.grid.size().element_sum().into());
    for (pose, ranges) in poses.iter().zip(ranges.chunks_exact(lidar.beams())) {
        let [x, y, yaw] = lidar.sensor([pose.position.x, pose.position.y, pose.yaw]);
        let pose = Pose::new(x, y, yaw);
        let end = |(range, turn): (&f32, &IVec2)| {
            let way = pose.direction().rotate(turn.as_dvec2().normalize());
            (pose.position + way * f64::from(*range).min(farthest), range.is_finite())
        };
        let ends: Vec<(DVec2, bool)> =
            ranges.iter().zip(lidar.turns()).step_by(ranges.len().div_ceil(4096)).map(end).collect();
        plan.lines(ends.iter().map(|&(end, _)| (pose.position, end)), [255, 196, 70, 90]);
        plan.dots(ends.iter().filter(|(_, returned)| *returned).map(|&(end, _)| end), 1.5, [255, 70, 70, 255]);
        plan.dots([pose.position], 4.0, MARKER);
    }
    output::save_canvas(&plan.canvas, output)
}
