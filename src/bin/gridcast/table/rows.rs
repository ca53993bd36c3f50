//! Passes over titles, comments and headers, and turns the other rows into numbers.

use std::collections::VecDeque;
use std::ops::Index;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::header::Header;
use super::layout::{Field, Kind, Layout, Origin};
use super::names::{Column, Columns, Name, Unit, excerpt};
use super::records::{Records, count_numbers, number};

/// A header is looked for among this many rows of words above the data, besides those that name x and y.
const ROWS_OF_WORDS: usize = 4;
/// A file with more titles than this is some other text, and is not read to its end.
const MOST_TITLES: usize = 10_000;

/// One row's values, in the units of its table's kind. A column that it lacks reads as 0.
pub struct Row<'a> {
    values: [Option<f64>; Column::COUNT],
    pub layout: &'a Layout,
}

impl Row<'_> {
    pub fn has(&self, column: Column) -> bool {
        self.values[column as usize].is_some()
    }
}

impl Index<Column> for Row<'_> {
    type Output = f64;

    fn index(&self, column: Column) -> &f64 {
        self.values[column as usize].as_ref().unwrap_or(&0.0)
    }
}

pub struct Table {
    records: Records,
    kind: Kind,
    columns: Option<Columns>,
}

impl Table {
    pub fn open(path: &Path, kind: Kind, columns: Option<&Columns>) -> Result<Self> {
        columns.map(|columns| Layout::given(kind, columns, &[])).transpose()?;
        Ok(Self { records: Records::open(path, kind.usual().len())?, kind, columns: columns.cloned() })
    }

    /// Turns each row into an item, and hands it to `take`. An error of `make` is given the row's line.
    pub fn for_each<T>(
        &self,
        mut make: impl FnMut(&Row<'_>) -> Result<T>,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut reading =
            Reading { table: self, layout: None, headers: VecDeque::new(), title: None, titles: 0, stray: None };
        self.records.for_each(|fields, byte| {
            let place = || self.records.place(byte);
            if reading.passes_over(fields, byte).with_context(place)? {
                return Ok(());
            }
            let layout = reading.settle(fields, byte)?;
            take(read_row(layout, fields).and_then(|row| make(&row)).with_context(place)?)
        })?;
        match reading.title {
            Some(byte) if reading.layout.is_none() && !reading.headers.iter().any(Header::has_position) => {
                Err(anyhow!("expected rows of {}", self.kind.listed()).context(self.records.place(byte)))
            }
            _ => Ok(()),
        }
    }

    /// Turns each row into an item, and hands them over up to `size` at a time.
    pub fn batches<T>(
        &self,
        size: usize,
        make: impl FnMut(&Row<'_>) -> Result<T>,
        take: impl FnMut(&[T]) -> Result<()>,
    ) -> Result<()> {
        in_batches(size, |push| self.for_each(make, push), take)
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

fn read_row<'a>(layout: &'a Layout, fields: &[String]) -> Result<Row<'a>> {
    let found = fields.len();
    let width = layout.width;
    match layout.origin {
        Origin::Flag => ensure!(found <= width, "there are {found} values, but --columns names {width}; end it with _"),
        Origin::Header => ensure!(found <= width, "there are {found} values, but the header has {width} columns"),
        Origin::Count => ensure!(found == width, "expected {width} values, as in the first row, but found {found}"),
    }
    let mut values = [None; Column::COUNT];
    for &Field { column, index, scale } in &layout.fields {
        let field = fields.get(index).filter(|field| !field.is_empty());
        let field = field.with_context(|| format!("{column} is missing"))?;
        let value = number(field).with_context(|| format!("{column} is {}, which is not a number", excerpt(field)))?;
        values[column as usize] = Some(value * scale);
    }
    Ok(Row { values, layout })
}

/// Refuses a title or comment such as "yaw in radians", if the yaw is read otherwise.
fn check_remark(kind: Kind, remark: &str) -> Result<()> {
    let name = Name::of(remark);
    let is_about_yaw = name.column == Some(Column::Yaw) && name.is_first && !name.doubt.is_vague;
    if is_about_yaw && matches!(name.unit, Some(Unit::Degrees | Unit::Radians)) {
        let is_as_read = kind.scale(Column::Yaw, &name, false)? == 1.0;
        ensure!(is_as_read, "{} is not how --metric reads it; name it yaw_deg in --columns", excerpt(remark));
    }
    Ok(())
}

/// What the rows so far have said about the columns.
struct Reading<'a> {
    table: &'a Table,
    layout: Option<Layout>,
    /// The latest rows of words since the last row of data.
    headers: VecDeque<Header>,
    /// The first row that was taken for a title.
    title: Option<u64>,
    titles: usize,
    /// A title that would be a damaged row, should the rows have only x and y.
    stray: Option<(u64, String)>,
}

impl Reading<'_> {
    /// Whether the row is a comment, a title or a header.
    fn passes_over(&mut self, fields: &[String], byte: u64) -> Result<bool> {
        let Table { records, kind, .. } = self.table;
        if number(&fields[0]).is_some() {
            return Ok(false);
        }
        let header = Header::of(fields, records.is_spaced(), byte);
        let is_header = header.as_ref().is_some_and(Header::has_position);
        if let (Some(above), Some(row)) = (self.headers.back_mut(), &header)
            && !is_header
            && above.take_units(row)
        {
            return Ok(true);
        }
        let is_comment = !is_header && self.is_comment(fields)?;
        // Below what may be a header, a row with a number in it is damaged data rather than a title.
        let allows_title = |row: &Header| !row.has_position() || (row.may_be_prose && header.is_some());
        let is_above_all = self.layout.is_none() && self.headers.iter().all(allows_title);
        let is_title = is_above_all && count_numbers(fields) < kind.usual().len() - 1;
        if !(is_header || is_comment || is_title) {
            return Ok(false);
        }
        if !is_header && !is_comment {
            self.title.get_or_insert(byte);
            self.titles += 1;
            ensure!(self.titles <= MOST_TITLES, "expected rows of {}, but so far there is only text", kind.listed());
            let is_sentence = records.is_spaced() && !fields[0].contains(|letter: char| letter.is_ascii_digit());
            self.stray = (header.is_none() && fields.len() == 2 && !is_sentence).then(|| (byte, fields[0].clone()));
        }
        if !is_header && self.table.columns.is_none() && kind.is_poses() {
            fields.iter().try_for_each(|field| check_remark(*kind, field))?;
        }
        if let Some(header) = header.filter(|_| is_header || self.layout.is_none()) {
            if self.headers.len() > ROWS_OF_WORDS {
                self.headers.remove(self.headers.iter().position(|row| !row.has_position()).unwrap_or(0));
            }
            self.headers.push_back(header);
        }
        Ok(true)
    }

    fn is_comment(&self, fields: &[String]) -> Result<bool> {
        let Some(rest) = fields[0].strip_prefix('#') else { return Ok(false) };
        if rest == "N/A"
            || (rest.ends_with(['!', '?']) && !rest.contains(|letter: char| letter.is_lowercase() || letter == ' '))
        {
            bail!("#{rest} is a spreadsheet's error, not a number");
        }
        // Only a row whose first field is not one of its values can both begin with # and be data.
        let first_layout = (self.layout.is_none() && count_numbers(fields) > 1).then(|| self.choose(fields, 0));
        let first_layout = first_layout.and_then(Result::ok);
        let has_number = |field: &Field| fields.get(field.index).is_some_and(|field| number(field).is_some());
        let could_be_data =
            |layout: &Layout| !matches!(layout.origin, Origin::Count) && layout.fields.iter().all(has_number);
        if self.layout.as_ref().or(first_layout.as_ref()).is_some_and(could_be_data) {
            bail!("the row begins with #, so it could be data or a comment; remove the # or the row");
        }
        Ok(true)
    }

    fn header(&self, width: usize) -> Option<&Header> {
        let fits = self.headers.iter().filter_map(|row| Some((row.fit(self.table.kind.usual(), width)?, row)));
        // The last of equals wins.
        fits.max_by_key(|&(fit, _)| fit).map(|(_, row)| row)
    }

    /// An error comes with the byte of the row at fault.
    fn choose(&self, row: &[String], byte: u64) -> Result<Layout, (anyhow::Error, u64)> {
        let kind = self.table.kind;
        let width = row.len();
        let header = self.header(width);
        let layout = match (&self.table.columns, header) {
            (Some(columns), _) => Layout::given(kind, columns, header.map_or(&[], |header| &header.names)),
            (None, Some(header)) => Layout::named(kind, &header.names, row),
            (None, None) => match &self.stray {
                Some((byte, field)) if width == 2 => {
                    return Err((anyhow!("x is {}, which is not a number", excerpt(field)), *byte));
                }
                _ => Layout::counted(kind, width),
            },
        };
        layout.map_err(|cause| (cause, header.map_or(byte, |header| header.byte)))
    }

    /// The layout for a row of data. A new header, as where files were joined, starts a new one.
    fn settle(&mut self, row: &[String], byte: u64) -> Result<&Layout> {
        let layout = match self.layout.take().filter(|_| self.header(row.len()).is_none()) {
            Some(layout) => layout,
            None => self.choose(row, byte).map_err(|(cause, byte)| cause.context(self.table.records.place(byte)))?,
        };
        self.headers.clear();
        Ok(self.layout.insert(layout))
    }
}
