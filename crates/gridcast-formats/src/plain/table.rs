//! Chooses the block that is the map, and says what else was there.

use std::ops::Range;

use gridcast_core::internal::invalid;
use gridcast_core::{Error, Result};

use super::blocks::{self, ROOM};
use super::cell::{CELLS, Symbols, whole_number};
use super::layout::Layout;
use super::row::{Kind, Row, is_mostly};
use crate::files::excerpt;

/// The other blocks that the warning names.
const MOST_NAMED: usize = 4;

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
    keeps_blanks: bool,
}

impl Block {
    fn new(rows: &[Row], range: Range<usize>) -> Option<Self> {
        let is_filled = |&index: &usize| !rows[index].is_blank();
        let range = range.clone().find(is_filled)?..range.rev().find(is_filled)? + 1;
        let rows = &rows[range.clone()];
        let layout = Layout::of(rows);
        let keeps_blanks = rows.iter().any(Row::is_blank) && rows.iter().any(|row| layout.has_blank_cells(row));
        let height = rows.iter().filter(|row| keeps_blanks || !row.is_blank()).count();
        Some(Self { range, layout, width: layout.widest(rows), height, keeps_blanks })
    }

    fn is_small(&self) -> bool {
        self.width < ROOM || self.height < ROOM
    }

    /// Prose and code have lines with no words too, but those are uneven, and repeat few symbols.
    fn is_like_a_map(&self, rows: &[Row], known: Symbols) -> bool {
        let rows = &rows[self.range.clone()];
        let top = &rows[0];
        let bottom = &rows[rows.len() - 1];
        let labels = rows.iter().filter(|row| row.kind == Kind::Label).count();
        let is_list =
            |row: &Row| row.symbols.has(',') && row.symbols.meets(Symbols::DIGITS) && row.fields().nth(1).is_some();
        if ROOM * labels >= rows.len() || self.layout == Layout::Packed && is_mostly(rows, is_list) {
            return false;
        }
        let known = if self.layout == Layout::Separated('|') { known.and(Symbols::of("|")) } else { known };
        if rows.iter().all(|row| row.symbols.is_within(known))
            || self.layout != Layout::Packed && top.symbols.meets(Symbols::DIGITS)
        {
            return true;
        }
        let length = |row: &Row| row.text.chars().count();
        let repeats = |row: &Row| length(row) >= ROOM && 2 * row.symbols.count() <= length(row) + 1;
        let is_even =
            |row: &Row| self.layout.width(row) == self.width || length(row) == length(top) && length(row) >= self.width;
        let is_walled = |row: &Row| row.text.trim_start().starts_with(|first| top.symbols.has(first));
        match self.height {
            1 => top.symbols.has('#') && !top.symbols.has(' '),
            2 => rows.iter().all(is_even) && (repeats(top) || self.layout != Layout::Packed),
            _ => {
                let is_drawn =
                    self.layout != Layout::Packed || repeats(top) && repeats(bottom) || is_mostly(rows, repeats);
                is_drawn && (is_mostly(rows, is_even) || is_mostly(&rows[1..], is_walled))
            }
        }
    }

    /// Whether this block might have been meant as the map or a part of it.
    fn is_worth_naming(&self, rows: &[Row], known: Symbols, map: &Self) -> bool {
        let top = &rows[self.range.start];
        let numbers = top.few_numbers().filter(|_| self.height == 1 && !top.is_enclosed);
        if let Some(numbers) = numbers {
            let is_side = |number| [map.width, map.height].contains(number);
            return self.range.start > map.range.start || numbers.len() > 2 || !numbers.iter().all(is_side);
        }
        let touches = self.range.end == map.range.start || self.range.start == map.range.end;
        let is_piece = touches && !top.is_enclosed && top.symbols.meets(Symbols::of("#").and(Symbols::DIGITS));
        let is_title = self.height == 1 && top.symbols.meets(Symbols::LETTERS) && self.width != map.width;
        let is_rival = self.width * self.height > map.width * map.height || self.is_like_a_map(rows, known);
        !is_title && (is_piece || is_rival && (!self.is_small() || self.width == map.width))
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
    let blocks: Vec<Block> =
        blocks::group(&mut rows).into_iter().filter_map(|range| Block::new(&rows, range)).collect();
    let filled = rows.iter().filter(|row| !row.is_blank()).count();
    // A block too small for a room is a map only where there is little else.
    let is_enough = |block: &Block| {
        let is_only_one = blocks.len() == 1 && block.width.min(block.height) > 1;
        let is_plain = rows[block.range.clone()].iter().all(|row| row.symbols.is_within(known));
        !block.is_small() || 2 * block.height >= filled || is_only_one && is_plain
    };
    let is_map = |block: &&Block| is_enough(block) && block.is_like_a_map(&rows, known);
    let map = blocks.iter().rev().filter(is_map).max_by_key(|block| block.width * block.height);
    let map = map.ok_or_else(|| no_map(&rows))?;
    let kept = rows[map.range.clone()].iter().copied().filter(|row| map.keeps_blanks || !row.is_blank());
    let mut table = Table { rows: kept.collect(), layout: map.layout, width: map.width, notes: Vec::new() };
    let mut others = blocks.iter().filter(|block| block.range != map.range && block.is_worth_naming(&rows, known, map));
    let named: Vec<String> = others.by_ref().take(MOST_NAMED).map(|block| block.lines(&rows)).collect();
    if !named.is_empty() {
        let more = if others.next().is_some() { " and elsewhere" } else { "" };
        let named = named.join(", ");
        table.notes.push(format!("the map is on {}, and the rows on {named}{more} are passed over", map.lines(&rows)));
    }
    match table.layout {
        Layout::Packed => {
            table.drop_rules();
            table.drop_indent();
        }
        _ => table.drop_labels(map.range.start.checked_sub(1).map(|above| &rows[above])),
    }
    table.doubt_flat_list();
    table.doubt_head();
    Ok(table)
}

fn no_map(rows: &[Row]) -> Error {
    let words = rows.iter().find(|row| matches!(row.kind, Kind::Words | Kind::Label));
    match words.or_else(|| rows.iter().find(|row| !row.is_blank())) {
        Some(row) => invalid!(
            "line {}: {} is not a row of cells, and no block of rows makes a map; {CELLS}",
            row.line,
            excerpt(row.text.trim())
        ),
        None => invalid!("there are no rows of cells"),
    }
}

/// The first of at least three numbers that count up from 0 or 1.
fn counts_from<'a>(mut fields: impl Iterator<Item = &'a str>) -> Option<i32> {
    let first = whole_number(fields.next()?).filter(|first| (0..=1).contains(first))?;
    let last = fields.try_fold(first, |last, field| whole_number(field).filter(|&next| next == last + 1))?;
    (last - first >= 2).then_some(first)
}

impl Table<'_> {
    /// Drops a line such as `=====` from above or below a drawing that has a whole wall there already.
    fn drop_rules(&mut self) {
        let is_rule = |row: &Row| row.symbols.is_within(Symbols::of("=-~* \t"));
        let is_wall = |row: &Row| Symbols::of(row.text.trim()).is_within(Symbols::of("#123456789"));
        let first = self.rows.iter().take_while(|row| is_rule(row)).count();
        let end = self.rows.iter().rposition(|row| !is_rule(row)).map_or(first, |last| last + 1);
        let body = &self.rows[first..end];
        let [top, .., bottom] = body else { return };
        let keeps = |rules: &[Row], wall: &Row| {
            let is_used = |rule: &Row| body.iter().any(|row| row.symbols.meets(Symbols::of(rule.text.trim())));
            !is_wall(wall) || rules.iter().any(is_used)
        };
        let first = if keeps(&self.rows[..first], top) { 0 } else { first };
        let end = if keeps(&self.rows[end..], bottom) { self.rows.len() } else { end };
        self.rows = self.rows[first..end].to_vec();
        self.width = self.layout.widest(&self.rows);
    }

    /// A first row that could be cells, but could as well be a ruler or a size.
    fn doubt_head(&mut self) {
        let [head, second, ..] = &self.rows[..] else { return };
        let digits = head.text.trim();
        let counts_up =
            |start: usize| digits.bytes().zip(start..).all(|(digit, place)| digit == b'0' + (place % 10) as u8);
        let is_ruler = second.symbols.has('#') && digits.len() > ROOM && (counts_up(0) || counts_up(1));
        let sides = [self.width, self.rows.len() - 1];
        let begins_with_size =
            |numbers: Vec<usize>| numbers.starts_with(&sides) || numbers.starts_with(&[sides[1], sides[0]]);
        let is_size = sides[0].min(sides[1]) >= ROOM && head.few_numbers().is_some_and(begins_with_size);
        if is_ruler || is_size {
            let role = if is_ruler { "numbers the columns" } else { "gives the size" };
            self.notes.push(format!("line {} is read as cells; if it {role}, remove it", head.line));
        }
    }

    /// Drops the tabs that indent a drawing in source code.
    fn drop_indent(&mut self) {
        let tabs = |row: &Row| row.text.bytes().take_while(|&byte| byte == b'\t').count();
        let indent = self.rows.iter().filter(|row| !row.is_blank()).map(tabs).min().unwrap_or(0);
        for row in self.rows.iter_mut().filter(|row| !row.is_blank()) {
            row.text = &row.text[indent..];
        }
        self.width -= indent;
    }

    /// Drops the head and the index column that spreadsheets and data frames add. `above` is the line before the rows.
    fn drop_labels(&mut self, above: Option<&Row>) {
        let layout = self.layout;
        if layout == Layout::Separated('|') && self.rows.iter().all(|row| row.text.trim_start().starts_with('|')) {
            self.drop_first_column();
        }
        let first_cell = |row: &Row<'_>| layout.cells(row).next().unwrap_or_default().len();
        let is_indexed =
            |rows: &[Row]| counts_from(rows.iter().map(|row| layout.cells(row).next().unwrap_or_default()));
        let [head, body @ ..] = &self.rows[..] else { return };
        let labels = || layout.cells(head).skip_while(|label| label.is_empty());
        let has_corner = first_cell(head) == 0 || layout.width(head) < self.width;
        let is_new = |label: &str| label.chars().any(|symbol| !body.iter().any(|row| row.symbols.has(symbol)));
        let is_numbered = match counts_from(labels()) {
            Some(_) if has_corner && is_indexed(body).is_some() => true,
            Some(0) => self.width > 10 || labels().last().is_some_and(is_new),
            _ => false,
        };
        let is_letter = |label: &str| label.len() == 1 && label.starts_with(char::is_alphabetic);
        let is_lettered =
            labels().all(|label| is_letter(label) && head.text.matches(label).count() == 1) && labels().count() > 1;
        let has_head = !body.is_empty() && (is_numbered || is_lettered);
        if has_head {
            let head = self.rows.remove(0);
            self.width = layout.widest(&self.rows);
            if is_numbered {
                self.notes.push(format!("line {} numbers the columns and is passed over", head.line));
            }
        }
        let is_headed =
            has_head || above.is_some_and(|above| (self.width - 1..=self.width).contains(&above.fields().count()));
        // Without a head, the first column may be walls of several kinds.
        let is_index = |first| is_headed || self.rows.len() > if first == 0 { ROOM } else { 9 };
        if self.width > ROOM && is_indexed(&self.rows).is_some_and(is_index) {
            self.drop_first_column();
            self.notes.push("the first column numbers the rows and is passed over".to_owned());
        }
    }

    fn drop_first_column(&mut self) {
        self.rows.iter_mut().for_each(|row| self.layout.drop_first(row));
        self.width -= 1;
    }

    /// An array that is not broken into rows does not say how wide its map is.
    fn doubt_flat_list(&mut self) {
        let top = &self.rows[0];
        let is_line = self.rows.len() == 1 && top.is_enclosed && self.layout != Layout::Packed;
        let is_column = self.width == 1 && top.symbols.has(',');
        if (is_line || is_column) && self.width * self.rows.len() >= ROOM * ROOM {
            self.notes.push("the cells are one flat list; give each row of the map a line of its own".to_owned());
        }
    }
}
