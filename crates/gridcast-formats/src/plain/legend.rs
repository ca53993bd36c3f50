//! What each symbol of a map stands for.

use std::collections::HashMap;

use super::cell::{Cell, is_filler, whole_number};
use super::row::Layout;
use super::table::Table;
use crate::options::Options;

/// A letter or mark that the border holds no more often than this is a way in or out.
pub const MOST_DOORS: usize = 2;
const STARTS: [char; 3] = ['P', 'p', '@'];

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Floor,
    Wall,
    Start,
}

pub struct Legend<'a> {
    pub options: &'a Options,
    /// The walls, if the user names them.
    pub named: Option<Vec<Cell>>,
    /// The number for an empty cell: 0 or -1.
    pub empty: i32,
    /// How often each cell occurs in the first and last row and at the ends of the others, blanks aside.
    border: HashMap<Cell, usize>,
    pub border_length: usize,
    has_start: bool,
}

/// `#X1` names three symbols. Numbers of several digits need a list such as `1,12` or `-1`.
fn named_walls(symbols: &str) -> Vec<Cell> {
    let is_list = symbols.contains(',') || symbols.starts_with('-');
    let numbers = symbols.split_terminator(',').map(|number| number.trim().parse().ok().map(Cell::Number));
    let list = numbers.collect::<Option<_>>().filter(|_| is_list);
    list.unwrap_or_else(|| symbols.matches(|_| true).filter_map(Cell::parse).collect())
}

impl<'a> Legend<'a> {
    pub fn new(table: &Table, options: &'a Options) -> Self {
        // Tiled's CSV export counts its tiles from 0 and marks empty cells with -1.
        let is_one =
            |rest: &str| rest.split(|next| is_filler(next) || next == '|').next().and_then(whole_number) == Some(1);
        let mut signed = table.rows.iter().filter(|row| table.layout != Layout::Packed && row.symbols.has('-'));
        let empty = -i32::from(signed.any(|row| row.text.split('-').skip(1).any(is_one)));
        let mut border = HashMap::new();
        for (y, row) in table.rows.iter().enumerate() {
            let mut cells = table.layout.cells(row).filter_map(Cell::parse).filter(|&cell| cell != Cell::BLANK);
            let ends = [cells.next(), cells.next_back()];
            let between = (y == 0 || y + 1 == table.rows.len()).then_some(cells);
            ends.into_iter()
                .flatten()
                .chain(between.into_iter().flatten())
                .for_each(|cell| *border.entry(cell).or_default() += 1);
        }
        let symbols = options.wall_symbols.as_deref();
        let is_start = |start: char| !symbols.is_some_and(|walls| walls.contains(start));
        let has_start =
            table.rows.iter().any(|row| STARTS.into_iter().any(|start| row.symbols.has(start) && is_start(start)));
        let border_length = border.values().sum();
        Self { options, named: symbols.map(named_walls), empty, border, border_length, has_start }
    }

    pub fn on_border(&self, cell: Cell) -> usize {
        self.border.get(&cell).copied().unwrap_or(0)
    }

    pub fn meaning(&self, cell: Cell) -> Meaning {
        let count = self.on_border(cell);
        let is_wall = match (&self.named, cell) {
            (_, Cell::Number(number)) if self.options.empty_tiles.contains(&number.cast_unsigned()) => false,
            (Some(named), _) => named.contains(&cell),
            (None, Cell::Number(number)) => number != self.empty,
            (None, Cell::Symbol(symbol)) if !cell.is_new() => symbol == '#',
            // Junctions such as `┼` occur only inside.
            (None, Cell::Symbol('─'..='╿')) => {
                self.border.keys().any(|cell| matches!(cell, Cell::Symbol('─'..='╿')))
            }
            (None, _) if cell.is_stroke() => count > 0,
            (None, Cell::Symbol(symbol)) => count > MOST_DOORS || symbol != 'S' && 4 * count > self.border_length,
        };
        match cell {
            _ if is_wall => Meaning::Wall,
            Cell::Symbol(symbol) if STARTS.contains(&symbol) || symbol == 'S' && !self.has_start => Meaning::Start,
            _ => Meaning::Floor,
        }
    }
}
