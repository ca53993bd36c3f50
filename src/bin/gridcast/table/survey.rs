//! Holds poses against their path and the map, for signs that they are not what they are read as.

use anyhow::{Result, ensure};
use gridcast::{Pose, Terrain, TileId, World};

use super::layout::{Origin, Row};
use super::names::Column::{Qw, Qx, Qy, X, Y, Yaw};
use super::names::excerpt;
use super::space::Space;

/// The cosine of 60°. A body that leans further was probably not meant to.
const LEAST_UPRIGHTNESS: f64 = 0.5;
/// The cosine of 80°. A step at a wider angle to the yaw is sideways.
const SIDEWAYS: f64 = 0.17;
/// A warning lists no more columns than this.
const MOST_LISTED: usize = 6;

#[derive(Default)]
pub struct Survey {
    pub rows: usize,
    pub first_byte: u64,
    last: Option<Pose>,
    steps: usize,
    sideways_steps: usize,
    /// If there is no yaw: the header's columns that might have been meant as it.
    unused: Option<Vec<String>>,
    is_tipped: bool,
    /// On a robot's map, with no unit: how many lie in free space as cells, and how many would as metres.
    free: [usize; 2],
    is_robots_log: bool,
}

impl Survey {
    pub fn add(&mut self, row: &Row<'_>, pose: Pose, space: &Space, world: &World) {
        let layout = row.layout;
        if self.rows == 0 {
            self.first_byte = row.byte;
            let names = layout.names.iter().filter(|name| name.column.is_none() && layout.origin == Origin::Header);
            let unused = names.filter(|name| !name.text.is_empty()).take(MOST_LISTED).map(|name| excerpt(&name.text));
            self.unused = layout.field(Yaw).or(layout.field(Qw)).is_none().then(|| unused.collect());
        }
        self.rows += 1;
        self.is_tipped |= 1.0 - 2.0 * (row[Qx].powi(2) + row[Qy].powi(2)) < LEAST_UPRIGHTNESS;
        if let Some(last) = self.last.replace(pose)
            && let Some(step) = (pose.position - last.position).try_normalize()
        {
            let is_psi = layout.field(Yaw).is_some_and(|yaw| layout.names[yaw.index].text.starts_with("psi"));
            self.steps += 1;
            self.sideways_steps += usize::from(is_psi && step.dot(last.direction()).abs() < SIDEWAYS);
        }
        let may_be_metres = space.metric().is_none() && layout.field(X).is_some_and(|x| !x.has_unit);
        if let Some(frame) = space.frame.filter(|_| may_be_metres) {
            self.is_robots_log = layout.field(Qw).is_some();
            for (free, pose) in self.free.iter_mut().zip([pose, frame.pose([row[X], row[Y], 0.0], space.rows)]) {
                let cell = pose.position.floor().as_ivec2();
                *free += usize::from(world.contains(cell) && world.cell(cell) == TileId::EMPTY);
            }
        }
    }

    /// An error where the numbers show a mistake, and warnings where they only hint at one.
    pub fn verdict(&self) -> Result<Vec<String>> {
        let [fit_cells, fit_metres] = self.free.map(|free| 2 * free > self.rows);
        ensure!(self.rows > 0, "there are no poses; expected rows of x,y,yaw");
        ensure!(
            fit_cells || !fit_metres,
            "the positions lie in free space as metres, but not as cells; give --metric, or x_cells in --columns"
        );
        let unused = self.unused.as_deref().unwrap_or_default().join(", ");
        let no_yaw =
            format!("no column is the yaw (not {unused}), so each pose faces the next; --columns can name one");
        let signs = [
            (!unused.is_empty(), no_yaw.as_str()),
            (self.unused.is_some() && self.steps == 0, "there is no yaw, and no path to face along, so the yaw is 0"),
            (
                2 * self.sideways_steps > self.steps,
                "psi lies across the path; if it counts from north, name only x and y in --columns",
            ),
            (self.is_tipped, "a quaternion is far from level. If qw comes first, say so with --columns"),
            (fit_metres || self.is_robots_log, "the positions are read in cells; for the map's metres, give --metric"),
        ];
        Ok(signs.into_iter().filter(|sign| sign.0).map(|(_, warning)| warning.to_owned()).collect())
    }
}
