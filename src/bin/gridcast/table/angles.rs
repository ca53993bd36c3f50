//! Reads a lidar's beams: one angle on each row.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use gridcast::limits;

use super::layout::Units;
use super::names::{Column, Name, Unit, excerpt};
use super::records::{Records, count_numbers, number};

/// What the rows above the angles say of them.
#[derive(Default)]
struct Heading {
    /// The place of the angle, and the number of columns, if a header names several.
    column: Option<(usize, usize)>,
    unit: Option<Unit>,
}

fn angular_unit(name: &Name) -> Option<Unit> {
    name.unit.filter(|unit| matches!(unit, Unit::Degrees | Unit::Radians))
}

/// The unit that a row gives when all of it is read as the angles' name.
fn unit_of_row(fields: &[String]) -> Option<Unit> {
    angular_unit(&Name::of(&format!("angles {}", fields.join(" "))))
}

impl Heading {
    fn read(&mut self, fields: &[String], is_spaced: bool) {
        let names = Vec::from_iter(fields.iter().map(|field| Name::of(field)));
        let is_angle = |name: &Name| name.column == Some(Column::Yaw) || name.says("angles");
        let mut angles = names.iter().enumerate().filter(|(_, name)| is_angle(name));
        let only = angles.next().filter(|_| angles.next().is_none() && names.len() > 1);
        self.column = only.map(|(index, _)| (index, names.len())).or(self.column);
        let unit = only.filter(|_| !is_spaced).map_or_else(|| unit_of_row(fields), |(_, name)| angular_unit(name));
        self.unit = unit.or(self.unit);
    }

    fn angle(&self, fields: &[String]) -> Result<f64> {
        let field = match (fields, self.column) {
            ([field], _) => field,
            (_, Some((index, width))) if fields.len() == width => &fields[index],
            _ => {
                bail!("expected one angle on each row, but found {} values; a header can name the angle", fields.len())
            }
        };
        let angle = number(field).filter(|angle| angle.is_finite());
        angle.with_context(|| format!("the angle is {}, which is not a finite number", excerpt(field)))
    }
}

/// The angles in degrees. They are read in the `units`, unless a header gives another.
pub fn read_angles(path: &Path, units: Units) -> Result<Vec<f64>> {
    let records = Records::open(path, 1)?;
    let mut heading = Heading::default();
    let mut angles = Vec::new();
    let mut is_named = false;
    records.for_each(|fields, byte| {
        let is_words = count_numbers(fields) == 0 || fields[0].starts_with(char::is_alphabetic) && records.is_spaced();
        let is_damaged = fields[0].starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first));
        // Under a header that is only the column's name, or with no letter in it, a row is no title.
        let is_damaged = is_damaged
            || is_named && unit_of_row(fields).is_none()
            || !fields.concat().contains(char::is_alphabetic) && fields.concat().contains(char::is_numeric);
        let is_comment = fields[0].starts_with('#') && !fields[0].ends_with(['!', '?']) && fields[0] != "#N/A";
        if angles.is_empty() && (is_comment || is_words && !is_damaged && !fields[0].starts_with('#')) {
            heading.read(fields, records.is_spaced());
            is_named |= matches!(fields, [only] if only.eq_ignore_ascii_case("angle"));
        } else if !is_comment {
            angles.push(heading.angle(fields).with_context(|| records.place(byte))?);
        }
        let most = limits::BEAMS as usize;
        ensure!(angles.len() <= most, "{}: there are more than {most} angles", records.place(byte));
        Ok(())
    })?;
    ensure!(!angles.is_empty(), "{}: there are no angles; expected one on each row", path.display());
    if heading.unit.map_or(units == Units::MetresAndRadians, |unit| unit == Unit::Radians) {
        angles.iter_mut().for_each(|angle| *angle = angle.to_degrees());
    }
    Ok(angles)
}
