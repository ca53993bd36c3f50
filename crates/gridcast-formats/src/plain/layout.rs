//! How rows divide into cells.

use super::cell::{Cell, QUOTES, Symbols, is_filler};
use super::row::{Row, is_mostly};

/// The fields of a row that show whether its separator is one.
const SAMPLE: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// A cell for each character.
    Packed,
    Spaced,
    Separated(char),
}

impl Layout {
    pub fn of(rows: &[Row]) -> Self {
        let rows = || rows.iter().filter(|row| !row.is_blank());
        let is_table = |&mark: &char| {
            let is_parted = |row: &&Row| row.symbols.has(mark) && row.text.trim_matches(is_filler).contains(mark);
            let is_cell = |field: &str| Cell::parse(bare(field)).is_some();
            let is_listed = |row: &Row| is_mostly(row.text.split(mark).take(SAMPLE), is_cell);
            // Bars are walls as often as separators.
            let has_values =
                mark != '|' || rows().any(|row| row.symbols.meets(Symbols::DIGITS) || row.symbols.has('#'));
            let fits = |row: &Row| is_listed(row) && (mark != '|' || is_parted(&row) || !row.symbols.has('|'));
            has_values && rows().any(|row| is_parted(&row)) && rows().take(1).all(fits) && is_mostly(rows(), fits)
        };
        if let Some(separator) = [';', '\t', '|', ','].into_iter().find(is_table) {
            return Self::Separated(separator);
        }
        let texts = || rows().map(|row| row.text.trim_matches(is_filler));
        // Spaces may be cells or lie between cells. A run like `###` or `1111` shows that they are cells.
        let could_be_spaced = |row: &Row| {
            let text = row.text.trim_matches(is_filler);
            let mut words = text.split_ascii_whitespace();
            let is_run = |word: &str| {
                word.len() > 1 && (Cell::parse(word).is_none() || word.len() > 2 && word.starts_with("00"))
            };
            let lone_run = text.chars().nth(2).is_some() && words.clone().nth(1).is_none();
            let is_drawn =
                row.symbols.has('#') || !row.symbols.meets(Symbols::DIGITS) && !row.symbols.is_within(Symbols::KNOWN);
            !(lone_run || is_drawn && text.contains("  ") || words.any(is_run))
        };
        let is_short = |word: &str| word.chars().nth(2).is_none() || word.contains('.');
        let shows_spacing = |text: &str| text.contains(' ') && text.split_ascii_whitespace().any(is_short);
        // Even columns of numbers are a table even if one of them is a slip.
        let has_columns = || {
            let count = rows().next().map_or(0, |row| Self::Spaced.width(row));
            let fits = |row: &Row| row.symbols.meets(Symbols::DIGITS) && !row.symbols.has('#') && row.is_mostly_cells();
            count > 2 && rows().all(|row| fits(row) && Self::Spaced.width(row) == count)
        };
        let is_spaced = (rows().all(could_be_spaced) || has_columns()) && texts().any(shows_spacing);
        if is_spaced { Self::Spaced } else { Self::Packed }
    }

    /// A row less the blank cells at its end.
    fn trimmed<'a>(self, row: &Row<'a>) -> &'a str {
        row.text.trim_end_matches(|symbol| is_filler(symbol) || self == Self::Separated(symbol))
    }

    /// Visits the cells of a row until `visit` fails.
    #[inline]
    pub fn split<'a, E>(self, row: &Row<'a>, visit: impl FnMut((usize, &'a str)) -> Result<(), E>) -> Result<(), E> {
        let text = self.trimmed(row);
        match self {
            Self::Packed => text.split_inclusive(|_| true).enumerate().try_for_each(visit),
            Self::Spaced => text.split_ascii_whitespace().enumerate().try_for_each(visit),
            Self::Separated(mark) => text.split([mark]).map(bare).enumerate().try_for_each(visit),
        }
    }

    /// [`Self::split`] for where speed matters less.
    pub fn cells<'a>(self, row: &Row<'a>) -> Box<dyn DoubleEndedIterator<Item = &'a str> + 'a> {
        let text = self.trimmed(row);
        match self {
            Self::Packed => Box::new(text.matches(|_| true)),
            Self::Spaced => Box::new(text.split_ascii_whitespace()),
            Self::Separated(mark) => Box::new(text.split(mark).map(bare)),
        }
    }

    pub fn width(self, row: &Row) -> usize {
        let text = self.trimmed(row);
        match self {
            Self::Packed => text.chars().count(),
            Self::Spaced => text.split_ascii_whitespace().count(),
            Self::Separated(mark) => 1 + text.bytes().filter(|&byte| char::from(byte) == mark).count(),
        }
    }

    pub fn widest(self, rows: &[Row]) -> usize {
        rows.iter().filter(|row| !row.is_blank()).map(|row| self.width(row)).max().unwrap_or(0)
    }

    /// Whether a row leaves some of its empty cells blank, so that a blank row may be meant.
    pub fn has_blank_cells(self, row: &Row) -> bool {
        let text = self.trimmed(row).trim_start_matches(is_filler);
        match self {
            Self::Packed => text.contains(' '),
            Self::Spaced => false,
            Self::Separated(mark) => text.contains(&format!("{mark}{mark}")),
        }
    }

    /// Drops the first cell of a row of a table.
    pub fn drop_first(self, row: &mut Row) {
        let parts = match self {
            Self::Separated(mark) => row.text.split_once(mark),
            _ => row.text.trim_start().split_once(' '),
        };
        row.text = parts.map_or("", |(_, rest)| rest);
    }
}

#[inline]
fn bare(field: &str) -> &str {
    field.trim_matches(|symbol: char| symbol.is_whitespace() || QUOTES.contains(&symbol))
}
