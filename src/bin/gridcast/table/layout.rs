//! Decides which field holds which value: from `--columns`, a header, or the number of fields.

use anyhow::{Result, bail, ensure};

use super::names::Column::{self, Dx, Dy, Qw, Qx, Qy, Qz, X, Y, Yaw};
use super::names::{Columns, Name, Unit, excerpt};
use super::records::number;

const QUATERNION: [Column; 4] = [Qx, Qy, Qz, Qw];
const OF_AN_END: &str = "end to target goal 1 2";
/// A warning lists no more columns than this.
const MOST_LISTED: usize = 6;

/// What the rows of a file stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Centres,
    Rays,
    Poses(Units),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Units {
    CellsAndDegrees,
    MetresAndRadians,
}

impl Kind {
    /// The columns of a file that does not name them.
    pub fn usual(self) -> &'static [Column] {
        match self {
            Self::Centres => &[X, Y],
            Self::Rays => &[X, Y, Dx, Dy],
            Self::Poses(_) => &[X, Y, Yaw],
        }
    }

    pub fn listed(self) -> String {
        self.usual().iter().map(Column::to_string).collect::<Vec<_>>().join(",")
    }

    pub fn is_poses(self) -> bool {
        matches!(self, Self::Poses(_))
    }

    /// What a column's values are multiplied by. A unit that suggests the wrong mode is refused, unless it `is_given`.
    pub fn scale(self, column: Column, name: &Name, is_given: bool) -> Result<f64> {
        let is_metric = self == Self::Poses(Units::MetresAndRadians);
        let says = format!("{} says {}", if is_given { "--columns" } else { "the header" }, excerpt(&name.text));
        Ok(match (column, name.unit) {
            (Dx | Dy | Qx | Qy | Qz | Qw, _) | (_, None) => 1.0,
            (X | Y, Some(Unit::Cells)) if is_metric => bail!("{says}, but with --metric positions are in metres"),
            (X | Y, Some(Unit::Cells)) => 1.0,
            (X | Y, Some(Unit::Length(metres))) if is_metric => metres,
            (X | Y, Some(Unit::Length(_))) => bail!(
                "{says}, but positions are read in cells{}; if these are cells, name them x_cells,y_cells in --columns",
                if self.is_poses() { ", or with --metric in metres" } else { "" }
            ),
            (Yaw, Some(Unit::Degrees)) if is_metric => 1.0_f64.to_radians(),
            (Yaw, Some(Unit::Degrees)) => 1.0,
            (Yaw, Some(Unit::Radians)) if is_metric => 1.0,
            (Yaw, Some(Unit::Radians)) if is_given => 1.0_f64.to_degrees(),
            (Yaw, Some(Unit::Radians)) => bail!(
                "{says}, but the yaw is read in degrees, or with --metric in radians; \
                 for radians among cells, name it yaw_rad in --columns"
            ),
            _ => bail!("{says}, which is no unit for {column}; name the right column with --columns"),
        })
    }
}

#[derive(Clone, Copy)]
pub struct Field {
    pub column: Column,
    pub index: usize,
    pub scale: f64,
}

/// What decided the layout, and with that how many values a row may have.
#[derive(Clone, Copy)]
pub enum Origin {
    Flag,
    Header,
    Count,
}

pub struct Layout {
    pub fields: Vec<Field>,
    pub origin: Origin,
    pub width: usize,
    pub warning: Option<String>,
    /// The yaw has the name that racing lines give it.
    pub has_psi: bool,
}

/// The surest of the names that could be `column`.
fn find(names: &[Name], column: Column) -> Result<Option<usize>> {
    // Among many columns, an angle such as `bank_angle` is more likely something else.
    let is_unlikely = |name: &Name| name.doubt.is_vague && name.doubt.is_qualified && names.len() > 3;
    let could_be = |&index: &usize| names[index].column == Some(column) && !is_unlikely(&names[index]);
    let mut found: Vec<usize> = (0..names.len()).filter(could_be).collect();
    found.sort_by_key(|&index| names[index].doubt);
    if let [first, second, ..] = found[..]
        && names[first].doubt == names[second].doubt
    {
        let both = [first, second].map(|index| excerpt(&names[index].text)).join(" and ");
        bail!("the header has two columns that could be {column}, {both}; choose with --columns");
    }
    Ok(found.first().copied())
}

/// The columns that say which way a pose faces: a yaw, a quaternion, or none.
fn find_facing(names: &[Name]) -> Result<Vec<(Column, usize)>> {
    let has = |column| names.iter().any(|name| name.column == Some(column));
    let is_sure = |name: &Name| name.column == Some(Yaw) && !name.doubt.is_vague && !name.doubt.is_qualified;
    // In a plane, qx and qy are 0 and often left out.
    let has_quaternion = has(Qz) && has(Qw) && has(Qx) == has(Qy);
    let wanted: &[Column] = if has_quaternion && !names.iter().any(is_sure) { &QUATERNION } else { &[Yaw] };
    let mut found = Vec::new();
    for &column in wanted {
        found.extend(find(names, column)?.map(|index| (column, index)));
    }
    ensure!(
        !found.is_empty() || !QUATERNION.into_iter().any(has),
        "only part of a quaternion is named; name qx,qy,qz,qw, or qz,qw, or the yaw with --columns"
    );
    Ok(found)
}

/// Where the names put each column; `None` if they lack one that must be there.
fn find_all(kind: Kind, names: &[Name]) -> Result<Option<Vec<(Column, usize)>>> {
    let needed = kind.usual().iter().copied().filter(|&column| column != Yaw);
    if !needed.clone().all(|column| names.iter().any(|name| name.column == Some(column))) {
        return Ok(None);
    }
    let mut found = Vec::new();
    for column in needed {
        found.extend(find(names, column)?.map(|index| (column, index)));
    }
    if kind.is_poses() {
        found.extend(find_facing(names)?);
    }
    Ok(Some(found))
}

/// In `x, y in mm`, the unit is that of both.
fn with_shared_unit(names: &[Name]) -> Vec<Name> {
    let mut names = names.to_vec();
    for second in 1..names.len() {
        if let [x, y] = &mut names[second - 1..=second]
            && [x.column, y.column] == [Some(X), Some(Y)]
        {
            x.unit = x.unit.or(y.unit);
            y.unit = y.unit.or(x.unit);
        }
    }
    names
}

impl Layout {
    /// `header` has a say only in the units that `columns` leave open.
    pub fn given(kind: Kind, Columns(names): &Columns, header: &[Name]) -> Result<Self> {
        let names = &with_shared_unit(names);
        let header = with_shared_unit(header);
        let Some(found) = find_all(kind, names)? else {
            bail!("--columns must name {}", if kind.is_poses() { "x,y".to_owned() } else { kind.listed() });
        };
        let field = |(column, index): (Column, usize)| {
            let scale = match header.get(index).filter(|_| names[index].unit.is_none()) {
                Some(name) => kind.scale(column, name, false)?,
                None => kind.scale(column, &names[index], true)?,
            };
            Ok(Field { column, index, scale })
        };
        let fields = found.into_iter().map(field).collect::<Result<_>>()?;
        let width = if names.last().is_some_and(|name| name.text == "_") { usize::MAX } else { names.len() };
        Ok(Self { fields, origin: Origin::Flag, width, warning: None, has_psi: false })
    }

    /// `row` is the first row of data.
    pub fn named(kind: Kind, names: &[Name], row: &[String]) -> Result<Self> {
        let mut names = with_shared_unit(names);
        // Among more columns, these would more likely be an acceleration and a part of a quaternion.
        if let [_, _, third] = &mut names[..]
            && (third.text.eq_ignore_ascii_case("a") || (third.column == Some(Qz) && third.says("rot rotation")))
        {
            third.column = Some(Yaw);
        }
        let names = &names[..];
        let found = find_all(kind, names)?.map_or_else(|| in_usual_order(kind, names), Ok)?;
        let field = |&(column, index): &(Column, usize)| {
            Ok(Field { column, index, scale: kind.scale(column, &names[index], false)? })
        };
        let fields: Vec<Field> = found.iter().map(field).collect::<Result<_>>()?;
        let mut warning = None;
        if kind.is_poses() && fields.len() == 2 {
            // The place where a file with no header has its yaw.
            if let ([(X, 0), (Y, 1)], [_, _, third]) = (&found[..], names)
                && !third.is_other
                && row.get(2).is_some_and(|field| number(field).is_some())
            {
                bail!(not_an_angle(third));
            }
            let is_unused = |&(index, name): &(usize, &Name)| {
                !name.text.is_empty() && fields.iter().all(|field| field.index != index)
            };
            let unused = names.iter().enumerate().filter(is_unused).map(|(_, name)| excerpt(&name.text));
            let listed = unused.take(MOST_LISTED).collect::<Vec<_>>().join(", ");
            warning = (!listed.is_empty()).then(|| {
                format!("no column is the yaw (not {listed}), so each pose faces the next; --columns can name one")
            });
        }
        let has_psi = found.iter().any(|&(column, index)| column == Yaw && names[index].text.starts_with("psi"));
        Ok(Self { fields, origin: Origin::Header, width: names.len(), warning, has_psi })
    }

    /// For rows of `width` values with no names.
    pub fn counted(kind: Kind, width: usize) -> Result<Self> {
        let found: Vec<(Column, usize)> = match width {
            _ if width == kind.usual().len() => kind.usual().iter().copied().zip(0..).collect(),
            2 if kind.is_poses() => vec![(X, 0), (Y, 1)],
            // TUM's trajectories: perhaps a time, then x, y, z and a quaternion.
            7 | 8 if kind.is_poses() => {
                [X, Y].into_iter().zip(width - 7..).chain(QUATERNION.into_iter().zip(width - 4..)).collect()
            }
            _ => bail!(
                "expected {} values ({}), but found {width}; other columns need a header, or --columns such as {},_",
                kind.usual().len(),
                kind.listed(),
                kind.listed()
            ),
        };
        let fields = found.into_iter().map(|(column, index)| Field { column, index, scale: 1.0 }).collect();
        Ok(Self { fields, origin: Origin::Count, width, warning: None, has_psi: false })
    }
}

fn not_an_angle(name: &Name) -> String {
    format!(
        "{} is not known as an angle; give --columns x,y,yaw if it is the yaw, or x,y,_ to face along the path",
        excerpt(&name.text)
    )
}

/// For a header with names of its own, such as `col,row,angle`.
fn in_usual_order(kind: Kind, names: &[Name]) -> Result<Vec<(Column, usize)>> {
    let usual = kind.usual();
    let advice = format!("so it must name all of {}, or --columns must", kind.listed());
    let is_astray = |(index, name): (usize, &Name)| {
        // A ray's second x and y are its direction, as in `step_x`.
        let is_direction = kind == Kind::Rays && index >= 2 && name.doubt.is_qualified;
        let expected = usual.get(if is_direction { index - 2 } else { index });
        name.column.is_some_and(|column| {
            usual.contains(&column) && usual.get(index) != Some(&column) && expected != Some(&column)
        })
    };
    let has_end = kind == Kind::Rays && names.iter().skip(2).any(|name| name.column == Some(X) && name.says(OF_AN_END));
    ensure!(!has_end, "the header names a ray's end, but dx,dy are its direction; if these are, give --columns");
    ensure!(!names.iter().enumerate().any(is_astray), "the header has its columns in another order, {advice}");
    ensure!(names.len() == usual.len(), "the header has {} columns, {advice}", names.len());
    if let Some(name) = names[..2].iter().find(|name| name.is_other) {
        bail!("the header has {} where a position belongs, {advice}", excerpt(&name.text));
    }
    ensure!(!kind.is_poses() || names[2].column == Some(Yaw), not_an_angle(&names[2]));
    Ok(usual.iter().copied().zip(0..).collect())
}
