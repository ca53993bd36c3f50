//! Plain grids: drawn with characters, saved from a spreadsheet, or copied out of source code.

mod cell;
mod rows;

use gridcast_core::internal::invalid;
use gridcast_core::{Pose, Result, TileId, World};

use super::cells::{self, Lookup};
use super::files::excerpt;
use super::reading::Reading;
use super::scenery;
use cell::{CELLS, Cell, whole_number};
use rows::{QUOTES, Row, SEPARATORS, is_filler};

/// How a row divides into cells.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// A cell for each character.
    Packed,
    Spaced,
    Separated(char),
}

impl Layout {
    fn of(rows: &[Row]) -> Self {
        let mut texts = rows.iter().map(|row| row.text.trim_matches(is_filler));
        if let Some(separator) = SEPARATORS.into_iter().find(|&mark| texts.clone().any(|text| text.contains(mark))) {
            return Self::Separated(separator);
        }
        // Spaces may be cells or lie between cells. A run like `###` or `1111` shows that they are cells.
        let could_be_spaced = |text: &str| {
            let mut words = text.split_ascii_whitespace();
            let is_run = |word: &str| Cell::parse(word).is_none() || word.len() > 2 && word.starts_with("00");
            let lone_run = text.len() > 2 && words.clone().nth(1).is_none();
            !(lone_run || text.contains('#') && text.contains("  ") || words.any(is_run))
        };
        let is_short = |word: &str| word.len() <= 2 || word.contains('.');
        let shows_spacing = |text: &str| text.contains(' ') && text.split_ascii_whitespace().any(is_short);
        if texts.clone().all(could_be_spaced) && texts.any(shows_spacing) { Self::Spaced } else { Self::Packed }
    }

    /// Visits the cells of a row, less the blank ones at its end.
    #[inline]
    fn split<'a>(self, row: &Row<'a>, visit: impl FnMut((usize, &'a str)) -> Result<()>) -> Result<()> {
        let text = row.text.trim_end_matches(is_filler);
        let bare = |cell: &'a str| cell.trim_matches(|symbol: char| symbol.is_whitespace() || QUOTES.contains(&symbol));
        match self {
            Self::Packed => text.split_inclusive(|_| true).enumerate().try_for_each(visit),
            Self::Spaced => text.split_ascii_whitespace().enumerate().try_for_each(visit),
            Self::Separated(mark) => text.split([mark]).map(bare).enumerate().try_for_each(visit),
        }
    }

    fn width(self, row: &Row) -> usize {
        let text = row.text.trim_end_matches(is_filler);
        match self {
            Self::Packed => text.chars().count(),
            Self::Spaced => text.split_ascii_whitespace().count(),
            Self::Separated(mark) => 1 + text.bytes().filter(|&byte| char::from(byte) == mark).count(),
        }
    }

    /// Whether a row leaves some of its empty cells blank, so that a blank row may be meant.
    fn has_blank_cells(self, row: &Row) -> bool {
        let text = row.text.trim_matches(is_filler);
        match self {
            Self::Packed => text.contains(' '),
            Self::Spaced => false,
            Self::Separated(mark) => text.contains(&format!("{mark}{mark}")),
        }
    }
}

/// The numbers in the first rows, if they could be a size such as `6 4` or `6x4`, and how many rows they take.
fn stated_size(rows: &[Row]) -> Option<([usize; 2], usize)> {
    let numbers = |row: &Row| -> Option<Vec<usize>> {
        let words = row.text.split(|symbol| is_filler(symbol) || matches!(symbol, 'x' | 'X' | '×'));
        words.filter(|word| !word.is_empty()).take(3).map(|word| word.parse().ok().filter(|&side| side > 1)).collect()
    };
    match (&numbers(rows.first()?)?[..], rows.get(1).and_then(numbers).as_deref()) {
        (&[first, second], _) => Some(([first, second], 1)),
        (&[first], Some(&[second])) => Some(([first, second], 2)),
        _ => None,
    }
}

struct Table<'a> {
    rows: Vec<Row<'a>>,
    layout: Layout,
    width: usize,
}

impl<'a> Table<'a> {
    fn new(rows: &[Row<'a>]) -> Self {
        let layout = Layout::of(rows);
        let keeps_blanks = rows.iter().any(Row::is_blank) && rows.iter().any(|row| layout.has_blank_cells(row));
        let rows = rows.iter().copied().skip_while(Row::is_blank);
        let rows: Vec<Row> = rows.filter(|row| keeps_blanks || !row.is_blank()).collect();
        Self { width: rows.iter().map(|row| layout.width(row)).max().unwrap_or(0), rows, layout }
    }

    fn without_size_line(rows: &[Row<'a>]) -> Result<Self> {
        let Some(([first, second], lines)) = stated_size(rows) else { return Ok(Self::new(rows)) };
        let body = Self::new(&rows[lines..]);
        let (width, height) = (body.width, body.rows.len());
        if [first, second] == [width, height] || [second, first] == [width, height] {
            Ok(body)
        } else if lines == 1 && width > 2 && body.layout.width(&rows[0]) < width {
            Err(invalid!(
                "line {}: this reads as the size {first}x{second}, but the rows below make {width}x{height}",
                rows[0].line
            ))
        } else {
            Ok(Self::new(rows))
        }
    }
}

pub fn read(text: &str, reading: &mut Reading) -> Result<World> {
    let text = rows::without_comments(text);
    let Table { rows, layout, width } = Table::without_size_line(&rows::find(&text)?)?;
    let mut world = cells::new_world(width, rows.len())?;
    scenery::indoors(&mut world, reading)?;
    // Tiled's CSV export counts its tiles from 0 and marks empty cells with -1.
    let is_minus_one = |after: &str| after.split(is_filler).next().and_then(whole_number) == Some(1);
    let empty = -i32::from(rows.iter().any(|row| row.text.split('-').skip(1).any(is_minus_one)));
    let (mut walls, mut starts, mut start) = (Lookup::default(), 0, None);
    cells::fill_rows(&mut world, |world, y, tiles| {
        layout.split(&rows[y], |(x, text)| {
            let unknown =
                || invalid!("line {}, cell {}: {} is not a cell; {CELLS}", rows[y].line, x + 1, excerpt(text));
            let number = match Cell::parse(text).ok_or_else(unknown)? {
                Cell::Empty => return Ok(()),
                Cell::Number(number) if number == empty => return Ok(()),
                Cell::Start => {
                    starts += 1;
                    start.get_or_insert((x, y));
                    return Ok(());
                }
                Cell::Number(number) => Some(number),
                Cell::Hash => None,
            };
            let key = number.map_or(0, |number| u64::from(number.cast_unsigned()) + 1);
            tiles[x] = walls.get_or_make(key, || add_wall(world, reading, number, empty))?;
            Ok(())
        })
    })?;
    if let Some((x, y)) = start {
        world.set_start(Pose::new(x as f64 + 0.5, y as f64 + 0.5, 0.0))?;
        if starts > 1 {
            reading.warn(format_args!("there are {starts} starts; the first, on line {}, is used", rows[y].line));
        }
    }
    Ok(world)
}

/// The tile for a number, or for `#`.
fn add_wall(world: &mut World, reading: &mut Reading, number: Option<i32>, empty: i32) -> Result<TileId> {
    if number.is_some_and(|number| reading.options.empty_tiles.contains(&number.cast_unsigned())) {
        return Ok(TileId::EMPTY);
    }
    let rank = number.map_or(1, |number| i64::from(number) - i64::from(empty));
    let texture = reading.builtin(world, scenery::numbered_wall(rank))?;
    scenery::add_wall(world, &number.map_or("#".to_owned(), |number| number.to_string()), texture)
}
