//! Turns the lines of data into rows of numbers.

use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, ensure};
use gridcast::limits;

use super::heading::Heading;
use super::kind::{Kind, Units};
use super::layout::{Layout, Origin, Row};
use super::names::{Column, Columns, Name};
use super::records::{Line, Records, count_numbers};
use super::signs::Signs;

pub struct Table {
    records: Records,
    kind: Kind,
    /// From `--columns`.
    columns: Vec<Name>,
}

impl Table {
    pub fn open(path: &Path, kind: Kind, columns: Option<&Columns>) -> Result<Self> {
        let columns = columns.map_or(Vec::new(), |columns| columns.0.clone());
        Ok(Self { records: Records::open(path, kind.usual().len())?, kind, columns })
    }

    /// Gives an error the file and line of the row at `byte`.
    pub fn blame(&self, byte: u64, cause: Error) -> Error {
        cause.context(self.records.place(byte))
    }

    /// Turns each row into an item, and hands it to `take`. An error of `make` is given the row's line.
    pub fn for_each<T>(
        &self,
        mut make: impl FnMut(&Row<'_>) -> Result<T>,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut heading = Heading::default();
        let mut signs = Signs::default();
        let mut current: Option<Layout> = None;
        self.records.for_each(|line| {
            let place = || self.records.place(line.byte);
            if self.passes_over(line, &mut heading, current.as_ref()).with_context(place)? {
                return Ok(());
            }
            // A new header, as where files were joined, gives a new layout.
            let layout = match current.take().filter(|_| heading.header(self.kind, line.fields.len()).is_none()) {
                Some(layout) => layout,
                None => self.layout(line, &heading).map_err(|(byte, cause)| self.blame(byte, cause))?,
            };
            heading = Heading::after(heading.remark.take());
            let row = current.insert(layout).read(line.fields, line.byte).with_context(place)?;
            take(signs.add(&row, line.fields).and_then(|()| make(&row)).with_context(place)?)
        })?;
        let is_only_text = heading.titles > 0 && heading.header(self.kind, 0).is_none();
        ensure!(!is_only_text, self.blame(0, anyhow!(self.kind.expected())));
        signs.fault(self.kind).map_or(Ok(()), |(byte, cause)| Err(self.blame(byte, cause)))
    }

    fn passes_over(&self, line: &Line<'_>, heading: &mut Heading, current: Option<&Layout>) -> Result<bool> {
        let is_heading = heading.takes(line, self.kind, current.is_none())?;
        if !is_heading || count_numbers(line.fields) == 0 {
            return Ok(is_heading);
        }
        // Where names say which fields count, the others may hold anything.
        let first = current.is_none().then(|| self.layout(line, heading).ok()).flatten();
        let is_data = |layout: &Layout| layout.origin != Origin::Count && layout.read(line.fields, line.byte).is_ok();
        let is_data = current.or(first.as_ref()).is_some_and(is_data);
        ensure!(
            !is_data || !line.fields[0].starts_with('#'),
            "the row begins with #, so it could be data or a comment; remove the # or the row"
        );
        Ok(!is_data)
    }

    /// The layout of the rows from `first` on. An error comes with the byte of the line at fault.
    fn layout(&self, first: &Line<'_>, heading: &Heading) -> Result<Layout, (u64, Error)> {
        let header = heading.header(self.kind, first.fields.len());
        let names = header.map_or(&[][..], |header| &header.names);
        let layout = Layout::new(self.kind, &self.columns, names, heading.remark.as_ref(), first);
        let layout = layout.map_err(|cause| (header.map_or(first.byte, |header| header.byte), cause))?;
        let stray = heading.stray.as_ref().filter(|stray| header.is_none() && stray.1.len() == first.fields.len());
        if let Some((byte, stray)) = stray {
            layout.read(stray, *byte).map_err(|cause| (*byte, cause))?;
        }
        Ok(layout)
    }
}

/// Gathers the items that `produce` pushes, and hands them over up to `size` at a time.
pub fn in_batches<T>(
    size: usize,
    produce: impl FnOnce(&mut dyn FnMut(T) -> Result<()>) -> Result<()>,
    mut take: impl FnMut(&[T]) -> Result<()>,
) -> Result<()> {
    let mut batch = Vec::new();
    produce(&mut |item| {
        batch.push(item);
        if batch.len() >= size {
            take(&batch)?;
            batch.clear();
        }
        Ok(())
    })?;
    if batch.is_empty() { Ok(()) } else { take(&batch) }
}

/// A lidar's beams, in degrees. They are read in the `units`, unless the heading gives another.
pub fn read_angles(path: &Path, units: Units) -> Result<Vec<f64>> {
    let mut angles = Vec::new();
    let add = |row: &Row<'_>| {
        let angle = row[Column::Yaw];
        ensure!(angle.is_finite(), "the angle is {angle}, which is not a finite number");
        ensure!(angles.len() < limits::BEAMS as usize, "there are more than {} angles", limits::BEAMS);
        angles.push(if units == Units::MetresAndRadians { angle.to_degrees() } else { angle });
        Ok(())
    };
    Table::open(path, Kind::Angles(units), None)?.for_each(add, Ok)?;
    ensure!(!angles.is_empty(), "{}: there are no angles; expected one on each row", path.display());
    Ok(angles)
}
