use glam::IVec2;

use super::cast::Beam;
use super::query::Stops;
use super::walk::DIRECTION_BITS;
use crate::error::{Result, within};
use crate::pose::Pose;
use crate::{fixed, limits};

/// A range scanner: beams at equal angles from `yaw − fov/2` to `yaw + fov/2`, both included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lidar {
    /// Each beam's angle from the heading, as a unit vector.
    pub(crate) turns: Vec<IVec2>,
    range: u32,
    stops: Stops,
}

impl Lidar {
    /// A scanner that is stopped by what blocks movement. `fov` is in degrees, up to 360, and
    /// `range` in cells, which may be infinite. A single beam points straight ahead.
    pub fn new(beams: u32, fov: f64, range: f64) -> Result<Self> {
        within("the number of beams", beams, 1..=limits::BEAMS)?;
        within("the scan's field of view", fov, 0.0..=360.0)?;
        let gaps = f64::from(beams - 1);
        let angle = |beam: u32| fov * (f64::from(beam) - gaps / 2.0) / gaps.max(1.0);
        Ok(Self {
            turns: (0..beams).map(|beam| fixed::vector(fixed::unit(angle(beam)), DIRECTION_BITS)).collect(),
            range: fixed::range("the range", range)?,
            stops: Stops::Movement,
        })
    }

    /// Chooses what stops the beams.
    pub fn with_stops(self, stops: Stops) -> Self {
        Self { stops, ..self }
    }

    /// The number of beams in a scan.
    pub fn beams(&self) -> usize {
        self.turns.len()
    }

    #[doc(hidden)]
    pub fn turns(&self) -> &[IVec2] {
        &self.turns
    }

    /// The beam straight ahead of each pose.
    #[doc(hidden)]
    pub fn aim(&self, poses: &[Pose]) -> Result<Vec<Beam>> {
        let aim = |(index, pose): (usize, &Pose)| {
            pose.check().map_err(|error| error.at(format_args!("pose {index}")))?;
            Ok(Beam {
                origin: fixed::vector(pose.position, 16),
                direction: fixed::vector(pose.direction(), DIRECTION_BITS),
                range: self.range,
                stops: self.stops.flag(),
            })
        };
        poses.iter().enumerate().map(aim).collect()
    }
}
