use anyhow::Result;
use gridcast::{MetricFrame, Pose};

use super::kind::Units;

/// The frame in which the user gives poses.
#[derive(Clone, Copy)]
pub struct Space {
    /// The map's own frame, if it has one.
    pub frame: Option<MetricFrame>,
    pub rows: u32,
    pub units: Units,
}

impl Space {
    pub fn metric(&self) -> Option<MetricFrame> {
        self.frame.filter(|_| self.units == Units::MetresAndRadians)
    }

    /// The length of a cell.
    pub fn cell(&self) -> f64 {
        self.metric().map_or(1.0, |frame| frame.resolution())
    }

    /// The same pose in cells and degrees.
    pub fn pose(&self, x: f64, y: f64, yaw: f64) -> Result<Pose> {
        let pose = self.metric().map_or(Pose::new(x, y, yaw), |frame| frame.pose([x, y, yaw], self.rows));
        Ok(pose.check().map(|()| pose)?)
    }
}
