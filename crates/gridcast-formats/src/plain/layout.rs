//! The layout of a block of rows, and their cells.

use super::cell::{Cell, Symbols, is_filler};
use super::row::{Kind, Layout, Row, SEPARATORS, bare};

impl Layout {
    /// That of most rows. But one long run such as `#####` shows that the spaces or marks in the others are cells.
    pub fn of(rows: &[Row]) -> Self {
        let rows = || rows.iter().filter(|row| row.kind == Kind::Cells);
        let candidates = SEPARATORS.map(Self::Separated).into_iter().chain([Self::Spaced, Self::Packed]);
        let votes = |layout: &Self| rows().filter(|row| row.layout == *layout && !row.is_rule()).count();
        let usual = candidates.rev().max_by_key(votes).filter(|usual| votes(usual) > 0).unwrap_or(Self::Packed);
        let has = |symbols| rows().any(|row| row.layout == usual && row.symbols.meets(symbols));
        if matches!(usual, Self::Separated(mark) if mark != '|') && has(Symbols::DIGITS) {
            return usual;
        }
        let has_walls = has(Symbols::WALLS);
        let longest = rows().map(|row| row.text.trim().len()).max().unwrap_or(0);
        let is_run = |row: &Row| row.layout == Self::Packed && 2 * row.text.trim().len() > longest;
        if rows().any(|row| is_run(row) && !(has_walls && row.is_rule())) { Self::Packed } else { usual }
    }

    /// A row less the blank cells at its end.
    fn trimmed<'a>(self, row: &'a Row) -> &'a str {
        row.text.trim_end_matches(|symbol| is_filler(symbol) || self == Self::Separated(symbol))
    }

    #[inline]
    pub fn cells<'a>(self, row: &'a Row) -> impl DoubleEndedIterator<Item = &'a str> {
        let ends_cell = move |symbol: char| match self {
            Self::Packed => true,
            Self::Spaced => symbol.is_ascii_whitespace(),
            Self::Separated(mark) => symbol == mark,
        };
        self.trimmed(row).split_inclusive(ends_cell).filter_map(move |cell| match self {
            Self::Packed => Some(cell),
            Self::Spaced => Some(cell.trim_ascii_end()).filter(|cell| !cell.is_empty()),
            Self::Separated(mark) => Some(bare(cell.strip_suffix(mark).unwrap_or(cell))),
        })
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

    /// How many of a row's cells are open, as far as the row alone can tell. It is a whole wall if none is.
    pub fn gaps(self, row: &Row) -> usize {
        let mut cells = self.cells(row).map(Cell::parse).skip_while(|&cell| cell == Some(Cell::BLANK)).peekable();
        let first = cells.peek().copied().flatten();
        let is_wall = |cell: Cell| match cell {
            Cell::Number(number) => number != 0 && number != -1,
            Cell::Symbol(symbol) => {
                matches!(symbol, '#' | 'A'..='Z') || cell.is_stroke() || Some(cell) == first && cell.is_new()
            }
        };
        cells.filter(|cell| !cell.is_some_and(is_wall)).count()
    }

    /// Whether some rows leave their empty cells blank, so that a blank row may be meant.
    pub fn has_blank_cells(self, rows: &[Row]) -> bool {
        let is_blank = |cell: &&str| cell.trim().is_empty();
        rows.iter().any(|row| self.cells(row).skip_while(is_blank).any(|cell| is_blank(&cell)))
    }
}
