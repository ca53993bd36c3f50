//! What each kind of table holds, and in what units.

use anyhow::{Result, bail};

use super::names::Column::{self, Dx, Dy, Eye, X, Y, Yaw};
use super::names::{Name, Unit, excerpt};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Centres,
    Rays,
    Poses(Units),
    /// A lidar's beams.
    Angles(Units),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Units {
    CellsAndDegrees,
    MetresAndRadians,
}

impl Kind {
    pub fn usual(self) -> &'static [Column] {
        match self {
            Self::Centres => &[X, Y],
            Self::Rays => &[X, Y, Dx, Dy],
            Self::Poses(_) => &[X, Y, Yaw],
            Self::Angles(_) => &[Yaw],
        }
    }

    pub fn needed(self) -> &'static [Column] {
        if let Self::Poses(_) = self { &[X, Y] } else { self.usual() }
    }

    pub fn noun(self, column: Column) -> String {
        if let Self::Angles(_) = self { "the angle".to_owned() } else { format!("{column:?}").to_lowercase() }
    }

    pub fn listed(self, columns: &[Column]) -> String {
        columns.iter().map(|&column| self.noun(column)).collect::<Vec<_>>().join(",")
    }

    pub fn expected(self) -> String {
        format!("expected rows of {}", self.listed(self.usual()))
    }

    pub fn is_metric(self) -> bool {
        matches!(self, Self::Poses(Units::MetresAndRadians) | Self::Angles(Units::MetresAndRadians))
    }

    /// The names of `width` columns that have none.
    pub fn names_for(self, width: usize) -> Result<Vec<Name>> {
        let usual = self.listed(self.usual());
        let count = self.usual().len();
        let names = match (self, width) {
            (Self::Angles(_), 1) => "angle",
            _ if width == count => &usual,
            (Self::Poses(_), 2) => "x,y",
            (Self::Poses(_), 7) => "x,y,z,qx,qy,qz,qw",
            (Self::Poses(_), 8) => "time,x,y,z,qx,qy,qz,qw",
            (Self::Angles(_), _) => bail!("expected one angle on each row, but found {width}; a header can name it"),
            _ => bail!("expected {count} values ({usual}), but found {width}; give a header, or --columns {usual},_"),
        };
        Ok(names.split(',').map(Name::of).collect())
    }

    /// What a column's values are multiplied by. A unit that suggests the other mode is refused, unless it `is_given`.
    pub fn scale(self, column: Column, name: &Name, is_given: bool) -> Result<f64> {
        let fault = match (column, name.unit, self.is_metric()) {
            (X | Y | Eye, Some(Unit::Length(metres)), true) => return Ok(metres),
            (Yaw, Some(Unit::Degrees), true) => return Ok(1.0_f64.to_radians()),
            (Yaw, Some(Unit::Radians), false) if is_given || self.usual() == [Yaw] => return Ok(1.0_f64.to_degrees()),
            (Yaw, Some(Unit::Radians), false) => {
                "the yaw is read in degrees, or with --metric in radians; among cells, name it yaw_rad in --columns"
            }
            (X | Y | Eye, Some(Unit::Length(_)), false) => {
                "positions are read in cells, or with --metric in metres; if these are cells, name x_cells in --columns"
            }
            (X | Y | Eye, Some(Unit::Cells), true) => "with --metric positions are in metres",
            (X | Y | Eye | Yaw, Some(unit), _) if unit.is_angle() != (column == Yaw) => {
                "that unit does not suit the column"
            }
            _ => return Ok(1.0),
        };
        bail!("{} says {}, but {fault}", if is_given { "--columns" } else { "the header" }, excerpt(&name.text))
    }
}
