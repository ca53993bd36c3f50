//! Turns rows into poses on the map: from a yaw, a quaternion, or the way that the path goes.

use std::path::Path;

use anyhow::{Result, ensure};
use gridcast::{Pose, World, limits};

use super::kind::{Kind, Units};
use super::layout::Row;
use super::names::Column::{Eye, Qw, Qx, Qy, Qz, X, Y, Yaw};
use super::names::Columns;
use super::rows::{Table, in_batches};
use super::space::Space;
use super::survey::Survey;

/// How far from 1 the length of a quaternion may be, for logs with few decimals.
const QUATERNION_TOLERANCE: f64 = 0.05;

/// A row's pose, and the height of its eye in cells if it gives one.
#[derive(Clone, Copy)]
pub struct Station {
    pub pose: Pose,
    pub eye: Option<f64>,
}

impl Space {
    /// A row's station, and whether the row says which way it faces.
    fn read(&self, row: &Row<'_>) -> Result<(Station, bool)> {
        let has = |column| row.layout.field(column).is_some();
        let yaw = match (has(Qw), self.units) {
            (false, _) => row[Yaw],
            (true, Units::MetresAndRadians) => quaternion_yaw(row)?,
            (true, Units::CellsAndDegrees) => quaternion_yaw(row)?.to_degrees(),
        };
        let eye = row[Eye] / self.cell();
        ensure!(
            eye.abs() <= limits::HEIGHT,
            "the eye is {eye} cells high, but must be within {} of zero",
            limits::HEIGHT
        );
        Ok((Station { pose: self.pose(row[X], row[Y], yaw)?, eye: has(Eye).then_some(eye) }, has(Yaw) || has(Qw)))
    }
}

/// The angle from x toward y at which the body's own x axis points, in radians.
fn quaternion_yaw(row: &Row<'_>) -> Result<f64> {
    let [x, y, z, w] = [Qx, Qy, Qz, Qw].map(|column| row[column]);
    let length = (x * x + y * y + z * z + w * w).sqrt();
    ensure!(
        (length - 1.0).abs() <= QUATERNION_TOLERANCE,
        "qx,qy,qz,qw are {x},{y},{z},{w}, which is no rotation; if those columns hold something else, give --columns"
    );
    Ok(libm::atan2(2.0 * (w * z + x * y), w * w + x * x - y * y - z * z))
}

pub struct PoseTable {
    table: Table,
    space: Space,
    pub count: usize,
}

impl PoseTable {
    /// Checks every row, so that a bad one is reported before any work. Warnings go to standard error.
    pub fn open(path: &Path, columns: Option<&Columns>, space: Space, world: &World) -> Result<Self> {
        let table = Table::open(path, Kind::Poses(space.units), columns)?;
        let mut survey = Survey::default();
        table.for_each(|row| space.read(row).map(|(station, _)| survey.add(row, station.pose, &space, world)), Ok)?;
        for warning in survey.verdict().map_err(|cause| table.blame(survey.first_byte, cause))? {
            crate::output::warn(format_args!("{}: {warning}", path.display()));
        }
        Ok(Self { table, space, count: survey.rows })
    }

    /// Hands over the poses up to `size` at a time, and shows how many `things` have been made of them.
    pub fn batches(&self, size: usize, things: &str, mut take: impl FnMut(&[Station]) -> Result<()>) -> Result<()> {
        let bar = crate::output::progress(self.count, things)?;
        in_batches(size, |push| self.for_each(push), |poses| take(poses).map(|()| bar.inc(poses.len() as u64)))
    }

    /// Hands over each pose, in cells and degrees.
    /// A pose with no yaw waits for the next place, and faces it. The last keeps the way that it came.
    pub fn for_each(&self, take: &mut dyn FnMut(Station) -> Result<()>) -> Result<()> {
        let mut held = Pose::new(0.0, 0.0, 0.0);
        let mut waiting_eyes = Vec::new();
        let step = |(Station { mut pose, eye }, is_facing): (Station, bool)| {
            let way = pose.position - held.position;
            if !waiting_eyes.is_empty() && !is_facing {
                held.yaw =
                    if pose.position == held.position { held.yaw } else { libm::atan2(way.y, way.x).to_degrees() };
                pose.yaw = held.yaw;
            }
            if is_facing || pose.position != held.position {
                waiting_eyes.drain(..).try_for_each(|eye| take(Station { pose: held, eye }))?;
            }
            held = pose;
            waiting_eyes.extend((!is_facing).then_some(eye));
            if is_facing { take(Station { pose, eye }) } else { Ok(()) }
        };
        self.table.for_each(|row| self.space.read(row), step)?;
        waiting_eyes.into_iter().try_for_each(|eye| take(Station { pose: held, eye }))
    }
}
