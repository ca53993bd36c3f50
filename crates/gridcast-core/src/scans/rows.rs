//! A run of a batch's rows: what a device casts for them, and what is then done to each.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use glam::DVec2;

use super::obstacles::{Disc, Fan, Rectangle, seen_from};
use super::request::{Dealt, Scans};
use crate::error::{Error, Result, finite, within};
use crate::grid::{Grid, Terrain};
use crate::pose::Pose;
use crate::ray::cast::Beam;
use crate::threads::{PerThread, Threads};
use crate::world::World;

/// The farthest that an obstacle may lie or reach. It leaves room for a map in UTM coordinates.
const LARGEST_LENGTH: f64 = 1e9;
const RAYS_A_TASK: usize = 1 << 14;

pub struct Rows<'a> {
    scans: &'a Scans<'a>,
    pub rows: Range<usize>,
    /// One for all rows, or one for each.
    pub grids: Vec<&'a Grid>,
    pub beams: Vec<Beam>,
    /// Each row's length of a cell; `None` if its pose is spoilt.
    cells: Vec<Option<f64>>,
    /// `None` if there are no obstacles.
    fan: Option<Fan>,
    /// The way that each box lies, from number `first_box` on.
    box_directions: Vec<DVec2>,
    first_box: usize,
}

impl<'a> Rows<'a> {
    /// The batch must have been checked.
    pub fn new(scans: &'a Scans<'a>, rows: Range<usize>) -> Result<Self> {
        let Scans { worlds, lidar, poses, .. } = *scans;
        let poses_each = poses.len() / worlds.len().max(1);
        let world_of = |row: usize| if worlds.len() == 1 { worlds[0] } else { worlds[row / poses_each] };
        let mut beams = Vec::with_capacity(rows.len());
        let mut cells = Vec::with_capacity(rows.len());
        for row in rows.clone() {
            let (sensor, cell) = in_cells(lidar.sensor(poses[row]), lidar.is_metric.then(|| world_of(row)))?;
            let beam = match lidar.beam(sensor, cell) {
                Err(error) if !scans.is_lenient => return Err(refusal(scans, row, error)),
                beam => beam,
            };
            cells.push(beam.is_ok().then_some(cell));
            beams.push(beam.or_else(|_| lidar.beam(Pose::default(), f64::MAX))?);
        }
        let grid_of = |row: usize| scans.grid.map_or_else(|| world_of(row).floor_grid(scans.floor), Ok);
        let grids = rows.clone().take(if worlds.len() <= 1 { 1 } else { usize::MAX }).map(grid_of);
        let grids = grids.collect::<Result<_>>()?;
        let discs = check_obstacles(&scans.discs, &rows, poses.len(), ["x", "y", "the radius"], 2)?;
        let names = ["x", "y", "the yaw", "the length", "the width"];
        let boxes = check_obstacles(&scans.boxes, &rows, poses.len(), names, 3)?;
        let handedness = if lidar.is_metric { -1.0 } else { 1.0 };
        let has_obstacles = !(discs.is_empty() && boxes.is_empty());
        Ok(Self {
            scans,
            grids,
            rows,
            beams,
            cells,
            fan: has_obstacles.then(|| Fan::new(lidar.turns_as_cast(), handedness)),
            first_box: boxes.start,
            box_directions: scans.boxes.rows[boxes].iter().map(|&[_, _, yaw, ..]| lidar.direction(yaw)).collect(),
        })
    }

    /// Whether the device's ranges are already the results.
    pub fn is_done_by_device(&self) -> bool {
        let Scans { lidar, noise, miss, .. } = self.scans;
        let is_plain = lidar.is_cast_in_order() && !lidar.is_metric && noise.is_none() && *miss == f32::INFINITY;
        is_plain && self.fan.is_none() && self.cells.iter().all(Option::is_some)
    }

    /// Turns the device's ranges into the true ones, from which `conclude` finds each row's result. A row whose pose is
    /// spoilt gets NaN for its ranges, and its result is left alone. Without threads it is the reference.
    pub fn finish<T: Send>(
        &self,
        threads: Option<&Threads>,
        ranges: &mut [f32],
        results: &mut [T],
        conclude: impl Fn(usize, &mut [f32]) -> T + Sync,
    ) {
        let level = threads.map(|threads| threads.level);
        let beams = self.scans.lidar.beams();
        let each = (RAYS_A_TASK / beams).max(1);
        let tasks = self.rows.clone().step_by(each).zip(ranges.chunks_mut(each * beams).zip(results.chunks_mut(each)));
        let threads = threads.unwrap_or(Threads::caller());
        threads.share(&mut PerThread::default(), tasks, |spare, (first, (ranges, results))| {
            for ((row, ranges), result) in (first..).zip(ranges.chunks_mut(beams)).zip(results) {
                match self.find_true_ranges(level, row, ranges, spare) {
                    true => *result = conclude(row, ranges),
                    false => ranges.fill(f32::NAN),
                }
            }
        });
    }

    /// Returns false if the row's pose is spoilt.
    fn find_true_ranges(&self, level: Option<Level>, row: usize, ranges: &mut [f32], spare: &mut Vec<f32>) -> bool {
        let Some(cell) = self.cells[row - self.rows.start] else { return false };
        let lidar = self.scans.lidar;
        if lidar.is_metric {
            ranges.iter_mut().for_each(|range| *range = (f64::from(*range) * cell) as f32);
        }
        if let Some(fan) = &self.fan {
            let (discs, boxes) = self.obstacles(row);
            match level {
                None => {
                    discs.for_each(|disc| fan.cut_plainly(&disc, lidar.range, ranges));
                    boxes.for_each(|rectangle| fan.cut_plainly(&rectangle, lidar.range, ranges));
                }
                Some(level) => dispatch!(level, simd => {
                    for disc in discs {
                        fan.cut(simd, &disc, lidar.range, ranges);
                    }
                    for rectangle in boxes {
                        fan.cut(simd, &rectangle, lidar.range, ranges);
                    }
                }),
            }
        }
        lidar.restore_order(ranges, spare);
        true
    }

    /// Turns true ranges into what the sensor reports.
    pub fn report(&self, row: usize, ranges: &mut [f32]) {
        let Scans { lidar, noise, miss, .. } = self.scans;
        noise.apply(row, lidar.range as f32, ranges);
        if *miss != f32::INFINITY {
            ranges.iter_mut().for_each(|range| *range = if *range == f32::INFINITY { *miss } else { *range });
        }
    }

    /// What a row's sensor can meet, in its own frame.
    #[inline(always)]
    fn obstacles(&self, row: usize) -> (impl Iterator<Item = Disc>, impl Iterator<Item = Rectangle>) {
        let Scans { lidar, poses, discs, boxes, .. } = self.scans;
        let body = DVec2::from_slice(&poses[row]);
        let [x, y, yaw] = lidar.sensor(poses[row]);
        let heading = lidar.direction(yaw);
        let place = move |point: DVec2| seen_from(heading, point - DVec2::new(x, y));
        let disc = move |number: usize| {
            let [x, y, radius] = discs.rows[number];
            let centre = DVec2::new(x, y);
            let is_other = !discs.is_own(number, [row, poses.len()], centre - body, radius);
            (is_other && radius > 0.0).then(|| Disc { centre: place(centre), radius })
        };
        let rectangle = move |number: usize| {
            let [x, y, _, length, width] = boxes.rows[number];
            let centre = DVec2::new(x, y);
            let along = self.box_directions[number - self.first_box];
            let half_size = DVec2::new(length, width) / 2.0;
            let is_other = !boxes.is_own(number, [row, poses.len()], centre - body, half_size.max_element());
            let seen = || Rectangle { centre: place(centre), along: seen_from(heading, along), half_size };
            (is_other && half_size != DVec2::ZERO).then(seen)
        };
        (discs.of(row, poses.len()).filter_map(disc), boxes.of(row, poses.len()).filter_map(rectangle))
    }
}

/// A pose in cells and degrees, and the length of a cell in the units that it came in.
fn in_cells(pose @ [x, y, yaw]: [f64; 3], in_metres_of: Option<&World>) -> Result<(Pose, f64)> {
    let Some(world) = in_metres_of else { return Ok((Pose::new(x, y, yaw), 1.0)) };
    let frame = world.require_metric_frame()?;
    Ok((frame.pose(pose, world.size().y), frame.resolution()))
}

/// Names the part that the caller gave, since a mount or a frame spreads one NaN over all three.
#[cold]
fn refusal(scans: &Scans<'_>, row: usize, error: Error) -> Error {
    let error = if scans.lidar.is_metric { error.at("in the map's cells") } else { error };
    let mut parts = ["x", "y", "the yaw"].into_iter().zip(scans.poses[row]);
    parts.find_map(|(name, part)| finite(name, part).err()).unwrap_or(error).at(format_args!("poses, row {row}"))
}

/// Checks the obstacles that some rows meet, and says which those are. Parts from `first_size` on are sizes.
fn check_obstacles<const PARTS: usize>(
    obstacles: &Dealt<'_, [f64; PARTS]>,
    rows: &Range<usize>,
    poses: usize,
    names: [&str; PARTS],
    first_size: usize,
) -> Result<Range<usize>> {
    let met = obstacles.of(rows.start, poses).start..obstacles.of(rows.end.saturating_sub(1), poses).end;
    let place = |number: usize| match obstacles.rows.len() / obstacles.sets {
        _ if obstacles.sets == 1 => format!("{}, row {number}", obstacles.what),
        each => format!("{}, set {}, row {}", obstacles.what, number / each, number % each),
    };
    for number in met.clone() {
        for (part, &value) in obstacles.rows[number].iter().enumerate() {
            let least = if part < first_size { -LARGEST_LENGTH } else { 0.0 };
            within(names[part], value, least..=LARGEST_LENGTH).map_err(|error| error.at(place(number)))?;
        }
    }
    Ok(met)
}
