use glam::{DVec2, IVec2};

use crate::error::{Result, finite};
use crate::fixed;

/// A place on the map and a heading.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// In cells: x runs east and y south.
    pub position: DVec2,
    /// In degrees: 0 faces east and 90 south.
    pub yaw: f64,
}

impl Pose {
    pub(crate) fn as_rows(poses: &[Self]) -> Vec<[f64; 3]> {
        poses.iter().map(|pose| [pose.position.x, pose.position.y, pose.yaw]).collect()
    }

    /// A pose at `x`, `y` that faces `yaw`.
    pub fn new(x: f64, y: f64, yaw: f64) -> Self {
        Self { position: DVec2::new(x, y), yaw }
    }

    /// The unit vector that the pose faces.
    pub fn direction(&self) -> DVec2 {
        fixed::unit(self.yaw)
    }

    /// The cell that holds the position.
    pub fn cell(&self) -> IVec2 {
        self.position.floor().as_ivec2()
    }

    /// Fails if a part is not finite or the position is past the limit. Every call that takes a
    /// pose checks this; call it yourself to learn which of many poses is at fault.
    pub fn check(&self) -> Result<()> {
        fixed::position(self.position)?;
        finite("the yaw", self.yaw).map(drop)
    }
}

/// The side of a cell by which a ray enters it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Face {
    /// The side with the least y.
    North,
    /// The side with the greatest x.
    East,
    /// The side with the greatest y.
    South,
    /// The side with the least x.
    West,
    /// The ray started inside.
    Inside,
}

impl Face {
    pub(crate) fn from_code(code: u32) -> Self {
        [Self::North, Self::East, Self::South, Self::West, Self::Inside][(code & 7).min(4) as usize]
    }

    /// The step from a cell to its neighbour on this side; zero for [`Face::Inside`].
    pub fn normal(self) -> IVec2 {
        [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::ZERO][self as usize]
    }
}

impl std::fmt::Display for Face {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(["north", "east", "south", "west", "inside"][*self as usize])
    }
}
