//! What can stand in a cell, and how it moves.

use glam::{DVec3, IVec2};

use crate::art::texture::TextureId;
use crate::pose::Face;

/// The way that a door or thin wall runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Axis {
    /// Along x: it parts north from south.
    EastWest,
    /// Along y: it parts east from west.
    NorthSouth,
}

impl Axis {
    pub(crate) fn along(self) -> IVec2 {
        match self {
            Self::EastWest => IVec2::X,
            Self::NorthSouth => IVec2::Y,
        }
    }
}

/// A corner of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Corner {
    /// The least x and the least y.
    NorthWest,
    /// The greatest x and the least y.
    NorthEast,
    /// The greatest x and the greatest y.
    SouthEast,
    /// The least x and the greatest y.
    SouthWest,
}

impl Corner {
    /// The two faces that meet there.
    pub(crate) fn faces(self) -> [Face; 2] {
        match self {
            Self::NorthWest => [Face::North, Face::West],
            Self::NorthEast => [Face::North, Face::East],
            Self::SouthEast => [Face::South, Face::East],
            Self::SouthWest => [Face::South, Face::West],
        }
    }
}

/// How a door opens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Opening {
    /// It slides east or south.
    #[default]
    Slide,
    /// It slides west or north.
    SlideBack,
    /// Its two halves slide apart.
    Split,
    /// It rises. Rays, sight and light pass once it is half open, and a body once its head does.
    Rise,
}

/// The textures of a tile's faces from some height upward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Storey {
    /// The height at which it begins, and on which its textures stand.
    pub from: f64,
    /// The north, east, south and west faces.
    pub walls: [TextureId; 4],
}

/// What stands between a cell's floor and its ceiling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// Nothing.
    #[default]
    Open,
    /// A wall that fills the cell.
    Block,
    /// A wall of no thickness through the middle of the cell.
    Thin(Axis),
    /// A thin wall that [opens](crate::Tile::opens). Its back is its front mirrored.
    Door(Axis),
    /// A wall that fills the half of the cell toward a corner. Its long face, at 45°, counts as a north
    /// or south face. For area sight and blasts it fills the cell.
    Wedge(Corner),
}

/// A solid box within a cell: a pillar, a table's top or a rail. Bodies can stand on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cuboid {
    /// Its least x and y, from 0 to 1, and its bottom, which counts from the tile's floor height.
    pub from: DVec3,
    /// Its greatest x and y, and its top.
    pub to: DVec3,
    /// For all its faces. Without one, it shows the tile's walls.
    pub texture: Option<TextureId>,
}

/// How a floor travels when it is [activated](crate::World::activate).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lift {
    /// The height at its other end, counted as the tile's floor height is.
    pub to: f64,
    /// Cells a second.
    pub speed: f64,
}
