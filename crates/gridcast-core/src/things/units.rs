//! Between a batch's units and a world's cells and degrees.

use std::borrow::Cow;
use std::f64::consts::TAU;

use glam::DVec2;

use super::thing::Thing;
use crate::error::Result;
use crate::grid::Terrain;
use crate::pose::Pose;
use crate::world::World;
use crate::world::settings::MetricFrame;

/// With a frame and the map's rows, they are metres and radians.
#[derive(Clone, Copy, Default)]
pub struct Units(Option<(MetricFrame, u32)>);

impl Units {
    pub fn of(world: &World, is_metric: bool) -> Result<Self> {
        Ok(Self(is_metric.then(|| world.require_metric_frame()).transpose()?.map(|frame| (frame, world.size().y))))
    }

    /// The length of a cell.
    #[inline]
    pub fn cell(self) -> f64 {
        self.0.map_or(1.0, |(frame, _)| frame.resolution())
    }

    /// What turns their sideways into the right. In metres it is the left, as y is to the left of x.
    pub fn rightward(self) -> f64 {
        if self.0.is_some() { -1.0 } else { 1.0 }
    }

    /// A turn to the right, in degrees, as a turn of theirs.
    #[cfg(feature = "paths")]
    pub fn turn(self, degrees: f64) -> f64 {
        if self.0.is_some() { -degrees.to_radians() } else { degrees }
    }

    /// From 0 to 360 degrees, or within ±π.
    #[inline]
    pub fn wrapped(self, yaw: f64) -> f64 {
        if self.0.is_some() { libm::remainder(yaw, TAU) } else { yaw.rem_euclid(360.0) }
    }

    #[inline]
    pub fn pose_in_cells(self, position: DVec2, yaw: f64) -> Pose {
        self.0.map_or(Pose { position, yaw }, |(frame, rows)| frame.pose([position.x, position.y, yaw], rows))
    }

    #[inline]
    pub fn position_from_cells(self, position: DVec2) -> DVec2 {
        self.0.map_or(position, |(frame, rows)| DVec2::from_slice(&frame.metres(Pose { position, yaw: 0.0 }, rows)))
    }

    #[inline]
    pub fn in_cells(self, things: &[Thing]) -> Cow<'_, [Thing]> {
        let convert = |thing: &Thing| {
            let mut own = *thing;
            Pose { position: own.position, yaw: own.yaw } = self.pose_in_cells(thing.position, thing.yaw);
            own.size /= self.cell();
            for length in [&mut own.feet, &mut own.vertical_speed, &mut own.radius, &mut own.lamp] {
                *length /= self.cell();
            }
            own
        };
        if self.0.is_some() { things.iter().map(convert).collect() } else { things.into() }
    }
}
