//! Decides which field holds which value.

use std::ops::Index;

use anyhow::{Context, Result, bail, ensure};

use super::kind::Kind;
use super::names::Column::{self, Eye, Qw, Qx, Qy, Qz, X, Y, Yaw};
use super::names::{Name, excerpt, has};
use super::records::{Line, count_numbers, number};

const OF_AN_END: &str = "end to target goal 1 2";

/// Where the columns' names come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Flag,
    Header,
    Count,
}

pub struct Field {
    pub column: Column,
    pub index: usize,
    pub scale: f64,
    pub has_unit: bool,
}

pub struct Layout {
    kind: Kind,
    pub origin: Origin,
    pub names: Vec<Name>,
    pub fields: Vec<Field>,
    /// No row may have fewer values, since a gap cannot be seen between spaces, or placed without names.
    fewest: usize,
}

/// One row's values, in the units of its table's kind. A column that it lacks reads as 0.
pub struct Row<'a> {
    values: [f64; Column::COUNT],
    pub layout: &'a Layout,
    /// Where it begins in the file.
    pub byte: u64,
}

impl Index<Column> for Row<'_> {
    type Output = f64;

    fn index(&self, column: Column) -> &f64 {
        &self.values[column as usize]
    }
}

impl Layout {
    /// `row` is the first row of data. Of the `flag`, the `header` and a `remark`, the first to give a unit counts.
    pub fn new(kind: Kind, flag: &[Name], header: &[Name], remark: Option<&Name>, row: &Line<'_>) -> Result<Self> {
        let (origin, names) = match (flag, header) {
            ([], []) => (Origin::Count, kind.names_for(row.fields.len())?),
            ([], _) => (Origin::Header, with_yaw(kind, header, row.fields)?),
            _ => (Origin::Flag, flag.to_vec()),
        };
        let places = places(kind, &names, origin)?;
        let field = |&(column, index): &(Column, usize)| {
            // In `x, y in mm`, the unit is that of both.
            let other_axis = places.iter().find(|other| matches!([column, other.0], [X, Y] | [Y, X]));
            let indices = [index, other_axis.map_or(index, |other| other.1)];
            let [given, stated] = [flag, header]
                .map(|names| indices.iter().filter_map(|&index| names.get(index)).find(|name| name.unit.is_some()));
            let name = given.or(stated).or(remark.filter(|_| column == Yaw));
            let scale = name.map_or(Ok(1.0), |name| kind.scale(column, name, given.is_some()))?;
            Ok(Field { column, index, scale, has_unit: name.is_some() })
        };
        let fields = places.iter().map(field).collect::<Result<_>>()?;
        let fewest = if row.is_spaced || origin == Origin::Count { count_numbers(row.fields) } else { 0 };
        Ok(Self { kind, origin, names, fields, fewest })
    }

    pub fn field(&self, column: Column) -> Option<&Field> {
        self.fields.iter().find(|field| field.column == column)
    }

    /// The row of the `fields` that begin at `byte`.
    pub fn read(&self, fields: &[String], byte: u64) -> Result<Row<'_>> {
        let found = fields.len();
        let width = self.names.len();
        match self.origin {
            _ if found < self.fewest => {
                bail!("expected {} values, as in the first row, but found {found}", self.fewest)
            }
            _ if found <= width || self.names[width - 1].text == "_" => {}
            Origin::Flag => bail!("there are {found} values, but --columns names {width}; end it with _"),
            Origin::Header => bail!("there are {found} values, but the header has {width} columns"),
            Origin::Count => bail!("expected {width} values, as in the first row, but found {found}"),
        }
        let mut values = [0.0; Column::COUNT];
        for &Field { column, index, scale, .. } in &self.fields {
            let field = fields.get(index).map_or("", String::as_str);
            let found =
                || if field.is_empty() { "missing".to_owned() } else { format!("{}, not a number", excerpt(field)) };
            let value = number(field).with_context(|| format!("{} is {}", self.kind.noun(column), found()))?;
            values[column as usize] = value * scale;
        }
        Ok(Row { values, layout: self, byte })
    }
}

/// Names the yaw where a word too vague among more columns can mean nothing else.
fn with_yaw(kind: Kind, header: &[Name], row: &[String]) -> Result<Vec<Name>> {
    let mut names = header.to_vec();
    let is_number = |index| row.get(index).is_some_and(|field: &String| number(field).is_some());
    let is_usual = kind.usual().ends_with(&[Yaw]) && names.len() == kind.usual().len();
    let is_beams = matches!(kind, Kind::Angles(_));
    for (index, name) in names.iter_mut().enumerate().filter(|(_, name)| !has(header, Yaw) && !name.is_other) {
        let is_in_its_place = is_usual && index + 1 == header.len() && is_number(index);
        if is_beams && (is_in_its_place || name.says("angle")) || is_in_its_place && name.says("a angle rot rotation") {
            name.column = Some(Yaw);
        } else if is_in_its_place && name.column.is_none() {
            let name = excerpt(&name.text);
            bail!("{name} is not known as an angle; give --columns x,y,yaw if it is, or x,y,_ to face along the path");
        }
    }
    Ok(names)
}

/// Where the names put each column. A pose faces by a sure yaw, else by a quaternion, else by any yaw or none.
fn places(kind: Kind, names: &[Name], origin: Origin) -> Result<Vec<(Column, usize)>> {
    let has = |column| has(names, column);
    if !kind.needed().iter().all(|&column| has(column)) {
        let needed = kind.listed(kind.needed());
        ensure!(!matches!(kind, Kind::Angles(_)), "the header must name {needed}, as angle or angle_deg");
        ensure!(origin != Origin::Flag, "--columns must name {needed}");
        let has_end = kind == Kind::Rays && names.iter().any(|name| name.says(OF_AN_END));
        ensure!(!has_end, "the header names a ray's end, but dx,dy are its direction; if these are, give --columns");
        bail!("the header must name {needed}; for other names or another order, give --columns");
    }
    let mut wanted = kind.usual();
    if matches!(kind, Kind::Poses(_)) && !names.iter().any(Name::is_sure_yaw) {
        // In a plane, qx and qy are 0 and often left out.
        if has(Qz) && has(Qw) && has(Qx) == has(Qy) {
            wanted = &[X, Y, Qx, Qy, Qz, Qw];
        } else if !has(Yaw) && [Qx, Qy, Qz, Qw].into_iter().any(has) {
            bail!("only part of a quaternion is named; name qx,qy,qz,qw, or qz,qw, or the yaw with --columns");
        }
    }
    let mut places = Vec::new();
    for &column in wanted.iter().chain(matches!(kind, Kind::Poses(_)).then_some(&Eye)) {
        let mut found = Vec::from_iter(names.iter().enumerate().filter(|(_, name)| name.column == Some(column)));
        found.sort_by_key(|(_, name)| name.doubt);
        if let [(_, first), (_, second), ..] = found[..] {
            let noun = kind.noun(column);
            let both = [first, second].map(|name| excerpt(&name.text)).join(" and ");
            ensure!(first.doubt < second.doubt, "there are two columns that could be {noun}: {both}; rename one");
        }
        places.extend(found.first().map(|&(index, _)| (column, index)));
    }
    Ok(places)
}
