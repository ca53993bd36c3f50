//! Chooses the block that is the map, and says what else was there.

use std::ops::Range;

use gridcast_core::support::invalid;
use gridcast_core::{Error, Result};

use super::cell::{CELLS, Cell, ROOM, Symbols};
use super::row::{Kind, Layout, Row, is_framed, is_mostly};
use super::{blocks, headings};
use crate::files::excerpt;

/// The other blocks that the warning names.
const MOST_NAMED: usize = 4;
/// So many numbers in order are labels, and not kinds of wall.
const LONG_COUNT: usize = 10;

pub struct Table<'a> {
    pub rows: Vec<Row<'a>>,
    pub layout: Layout,
    pub width: usize,
    /// What was passed over or is in doubt.
    pub notes: Vec<String>,
}

struct Block {
    range: Range<usize>,
    layout: Layout,
    width: usize,
    height: usize,
}

impl Block {
    fn new(rows: &[Row], range: Range<usize>) -> Option<Self> {
        let is_filled = |&index: &usize| !rows[index].is_blank();
        let range = range.clone().find(is_filled)?..range.rev().find(is_filled)? + 1;
        let layout = Layout::of(&rows[range.clone()]);
        let width = layout.widest(&rows[range.clone()]);
        Some(Self { height: range.clone().filter(is_filled).count(), range, layout, width })
    }

    fn is_small(&self) -> bool {
        self.width.min(self.height) < ROOM
    }

    /// Prose and code have lines with no words too, but those repeat few symbols.
    fn is_like_a_map(&self, rows: &[Row], known: Symbols) -> bool {
        let rows = &rows[self.range.clone()];
        let sentences = rows.iter().filter(|row| row.kind != Kind::Cells && row.fields().nth(1).is_some()).count();
        let repeats = |row: &Row| (2 * row.symbols.count()).max(ROOM + 1) <= row.text.chars().count() + 1;
        let is_drawn =
            self.height > 1 && (repeats(&rows[0]) && repeats(&rows[rows.len() - 1]) || is_mostly(rows, repeats));
        let is_plain = || rows.iter().all(|row| row.symbols.is_within(known));
        match self.layout {
            Layout::Packed => ROOM * sentences < rows.len() && (is_drawn || is_plain()),
            _ => self.height > 1 || rows[0].symbols.meets(Symbols::WALLS),
        }
    }

    /// Whether this block might have been meant as the map or a part of it. A line that gives its size was not.
    fn is_worth_naming(&self, rows: &[Row], known: Symbols, map: &Self) -> bool {
        let top = &rows[self.range.start];
        let is_side = |&number: &f64| number == map.width as f64 || number == map.height as f64;
        let is_size = self.range.start < map.range.start && top.numbers().is_some_and(|all| all.iter().all(is_side));
        let is_alike = top.is_enclosed == rows[map.range.start].is_enclosed && top.symbols.meets(Symbols::WALLS);
        let is_piece = is_alike && (self.width == map.width || !top.is_enclosed);
        (is_piece || !self.is_small() && self.is_like_a_map(rows, known)) && !(is_size && self.height == 1)
    }

    fn lines(&self, rows: &[Row]) -> String {
        match [self.range.start, self.range.end - 1].map(|index| rows[index].line) {
            [first, last] if first == last => format!("line {first}"),
            [first, last] => format!("lines {first} to {last}"),
        }
    }
}

/// The largest block of rows, and the first of equals. `known` are the symbols that have a meaning.
pub fn largest(mut rows: Vec<Row<'_>>, known: Symbols) -> Result<Table<'_>> {
    let ranges = blocks::group(&mut rows).into_iter().flat_map(|block| headings::part(&rows, block));
    let blocks: Vec<Block> = ranges.filter_map(|range| Block::new(&rows, range)).collect();
    let filled = rows.iter().filter(|row| !row.is_blank()).count();
    // A block too small for a room is a map only where there is little else.
    let is_map =
        |block: &&Block| (!block.is_small() || 2 * block.height >= filled) && block.is_like_a_map(&rows, known);
    let map = blocks.iter().rev().filter(is_map).max_by_key(|block| block.width * block.height);
    let map = map.ok_or_else(|| no_map(&rows))?;
    let mut notes = Vec::new();
    let mut others = blocks.iter().filter(|block| block.range != map.range && block.is_worth_naming(&rows, known, map));
    let named = others.by_ref().take(MOST_NAMED).map(|block| block.lines(&rows)).collect::<Vec<_>>().join(", ");
    if !named.is_empty() {
        let more = if others.next().is_some() { " and elsewhere" } else { "" };
        notes.push(format!("the map is on {}, and the rows on {named}{more} are passed over", map.lines(&rows)));
    }
    let above = map.range.start.checked_sub(1).map_or(0, |above| rows[above].fields().count());
    let mut table =
        Table { rows: rows.drain(map.range.clone()).collect(), layout: map.layout, width: map.width, notes };
    if table.rows.len() > map.height && !map.layout.has_blank_cells(&table.rows) {
        table.rows.retain(|row| !row.is_blank());
    }
    table.drop_margin();
    if table.layout == Layout::Packed {
        table.check_words()?;
    } else {
        table.drop_labels((map.width - 1..=map.width).contains(&above));
    }
    table.note_doubts();
    Ok(table)
}

fn no_map(rows: &[Row]) -> Error {
    let words = rows.iter().find(|row| matches!(row.kind, Kind::Words | Kind::Slip));
    match words.or_else(|| rows.iter().find(|row| !row.is_blank())) {
        Some(row) => not_a_row(row, &format!("and no block of rows makes a map; {CELLS}")),
        None => invalid!("there are no rows of cells"),
    }
}

fn not_a_row(row: &Row, more: &str) -> Error {
    invalid!("line {}: {} is not a row of cells, {more}", row.line, excerpt(row.text.trim()))
}

/// The first of at least three labels that count up: from 0, from 1, or through the alphabet.
fn counts_from<'a>(labels: impl Iterator<Item = &'a str>) -> Option<Cell> {
    let place = |cell| match cell {
        Cell::Number(number) => i64::from(number),
        Cell::Symbol(letter) => u32::from(letter).into(),
    };
    // A spreadsheet's letters end in `AA`, which is no cell.
    let mut cells = labels.map_while(Cell::parse);
    let first =
        cells.next().filter(|first| matches!(first, Cell::Number(0 | 1) | Cell::Symbol('A'..='Z' | 'a'..='z')))?;
    let last = cells.try_fold(place(first), |last, cell| (place(cell) == last + 1).then_some(last + 1))?;
    (last - place(first) >= 2).then_some(first)
}

impl Table<'_> {
    /// Words in a drawing must keep within its walls.
    fn check_words(&self) -> Result<()> {
        let is_walled = |row: &Row| {
            is_framed(&row.text) || row.kind == Kind::Slip && self.layout.width(row) == self.layout.width(&self.rows[0])
        };
        match self.rows.iter().find(|row| matches!(row.kind, Kind::Words | Kind::Slip) && !is_walled(row)) {
            Some(row) => Err(not_a_row(row, "but lies within the map; mend it, or part two maps with an empty line")),
            None => Ok(()),
        }
    }

    /// Drops the tabs that indent a drawing, and the bar that begins each row of Markdown.
    fn drop_margin(&mut self) {
        let mark = if self.layout == Layout::Packed { '\t' } else { '|' };
        let margin = |row: &Row| row.text.chars().take_while(|&symbol| symbol == mark).count();
        if let Some(margin @ 1..) = self.rows.iter().filter(|row| !row.is_blank()).map(margin).min() {
            self.rows
                .iter_mut()
                .for_each(|row| row.text = row.text.get(margin..).unwrap_or_default().to_owned().into());
            self.width = self.layout.widest(&self.rows);
        }
    }

    /// Drops the first row and column where they count up, as spreadsheets and data frames label a table.
    fn drop_labels(&mut self, has_names: bool) {
        let layout = self.layout;
        let index = |rows: &[Row]| counts_from(rows.iter().map(|row| layout.cells(row).next().unwrap_or_default()));
        let [head, body @ ..] = &self.rows[..] else { return };
        let labels = || layout.cells(head).skip_while(|label| label.is_empty());
        let has_corner = labels().count() < self.width && index(body).is_some();
        // A row of walls of several kinds may count up from 1.
        let first = counts_from(labels()).filter(|&first| !body.is_empty() && (has_corner || first != Cell::Number(1)));
        if let Some(first) = first {
            let head = self.rows.remove(0);
            self.width = layout.widest(&self.rows);
            if let Cell::Number(_) = first {
                self.notes.push(format!("line {} numbers the columns and is passed over", head.line));
            }
        }
        let is_sure = has_names || first.is_some() || self.rows.len() >= LONG_COUNT;
        if self.width > ROOM && index(&self.rows).is_some_and(|top| is_sure || top == Cell::Number(0)) {
            let mark = if let Layout::Separated(mark) = layout { mark } else { ' ' };
            let rest = |text: &str| text.trim_start_matches(' ').split_once(mark).unwrap_or_default().1.to_owned();
            self.rows.iter_mut().for_each(|row| row.text = rest(&row.text).into());
            self.width -= 1;
            self.notes.push("the first column numbers the rows and is passed over".to_owned());
        }
    }

    /// Names what is read as cells, though it may as well be something else.
    fn note_doubts(&mut self) {
        let head = &self.rows[0];
        let height = self.rows.len();
        let is_ruler = head.text.trim().starts_with("0123") || head.text.trim().starts_with("1234");
        if is_ruler && self.rows.get(1).is_some_and(|second| second.symbols.has('#')) {
            self.notes.push(format!("line {} is read as cells; if it numbers the columns, remove it", head.line));
        } else if headings::begins_with_size(head, [self.width, height - 1]) {
            self.notes.push(format!("line {} is read as cells; if it gives the size, remove it", head.line));
        }
        let is_list = self.layout != Layout::Packed && (height == 1 && head.is_enclosed || self.width == 1);
        if is_list && self.width * height >= ROOM * ROOM {
            self.notes.push("the cells are one flat list; give each row of the map a line of its own".to_owned());
        }
    }
}
