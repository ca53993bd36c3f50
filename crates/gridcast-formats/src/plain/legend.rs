//! What each symbol of a map stands for, and what to say about that.

use std::collections::HashMap;

use super::cell::{Cell, Symbols, is_filler, whole_number};
use super::layout::Layout;
use super::table::Table;
use crate::files::listing;
use crate::options::Options;

const BOX_DRAWING: std::ops::RangeInclusive<char> = '─'..='╿';
/// A letter or mark that the border holds no more often than this is a way in or out.
const MOST_DOORS: usize = 2;
/// Fewer walls than this in an open border are pillars.
const FEWEST_IN_A_MAZE: usize = 6;
const CHOOSE: &str = "--wall-symbols chooses the walls";

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Floor,
    Wall,
    Start,
    /// The start, if the map has no other.
    SpareStart,
}

/// A symbol or number that the map holds.
pub struct Used {
    pub cell: Cell,
    pub meaning: Meaning,
    pub count: usize,
    /// Its first cell, as x and y.
    pub place: [usize; 2],
}

pub struct Legend<'a> {
    options: &'a Options,
    /// The walls, if the user names them.
    named: Option<Vec<Cell>>,
    /// The number for an empty cell: 0 or -1.
    pub empty: i32,
    /// How often each cell's key occurs in the first and last row and at the ends of the others, blanks aside.
    border: HashMap<u64, usize>,
    border_length: usize,
    has_box_border: bool,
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
        let is_minus_one =
            |after: &str| after.split(|next| is_filler(next) || next == '|').next().and_then(whole_number) == Some(1);
        let mut signed = table.rows.iter().filter(|row| table.layout != Layout::Packed && row.symbols.has('-'));
        let empty = -i32::from(signed.any(|row| row.text.split('-').skip(1).any(is_minus_one)));
        let named = options.wall_symbols.as_deref().map(named_walls);
        let mut legend =
            Self { options, named, empty, border: HashMap::new(), border_length: 0, has_box_border: false };
        for (y, row) in table.rows.iter().enumerate() {
            let mut cells = table.layout.cells(row).filter_map(Cell::parse).filter(|&cell| cell != Cell::BLANK);
            if y == 0 || y + 1 == table.rows.len() {
                cells.for_each(|cell| legend.add_to_border(cell));
            } else {
                cells.next().into_iter().chain(cells.next_back()).for_each(|cell| legend.add_to_border(cell));
            }
        }
        legend
    }

    fn add_to_border(&mut self, cell: Cell) {
        *self.border.entry(cell.key()).or_default() += 1;
        self.border_length += 1;
        self.has_box_border |= matches!(cell, Cell::Symbol(symbol) if BOX_DRAWING.contains(&symbol));
    }

    fn on_border(&self, cell: Cell) -> usize {
        self.border.get(&cell.key()).copied().unwrap_or(0)
    }

    fn makes_up_border(&self, symbol: char) -> bool {
        let count = self.on_border(Cell::Symbol(symbol));
        match symbol {
            // Junctions such as `┼` occur only inside.
            _ if BOX_DRAWING.contains(&symbol) => self.has_box_border,
            '+' | '-' | '|' | '/' | '\\' => count > 0,
            _ => count > MOST_DOORS || symbol != 'S' && 4 * count > self.border_length,
        }
    }

    pub fn meaning(&self, cell: Cell) -> Meaning {
        let is_wall = match (&self.named, cell) {
            (_, Cell::Number(number)) if self.options.empty_tiles.contains(&number.cast_unsigned()) => false,
            (Some(named), _) => named.contains(&cell),
            (None, Cell::Number(number)) => number != self.empty,
            (None, Cell::Symbol(symbol)) => symbol == '#' || is_guessed(cell) && self.makes_up_border(symbol),
        };
        match cell {
            _ if is_wall => Meaning::Wall,
            Cell::Symbol('P' | 'p' | '@') => Meaning::Start,
            Cell::Symbol('S') => Meaning::SpareStart,
            _ => Meaning::Floor,
        }
    }

    /// How the symbols with no meaning of their own were read.
    pub fn guesses(&self, used: &[Used]) -> Option<String> {
        let read_as = |(meaning, name)| {
            let guessed = used.iter().filter(|used| used.meaning == meaning && is_guessed(used.cell));
            let symbols: Vec<String> = guessed.map(|used| used.cell.to_string()).collect();
            (!symbols.is_empty()).then(|| format!("{} as {name}", listing(symbols.iter().map(String::as_str))))
        };
        let meanings = [(Meaning::Wall, "wall"), (Meaning::Floor, "floor"), (Meaning::SpareStart, "the start")];
        let parts: Vec<String> = meanings.into_iter().filter_map(read_as).collect();
        (self.named.is_none() && !parts.is_empty()).then(|| format!("read {} ({CHOOSE})", parts.join(" and ")))
    }

    /// Why the walls are probably not the ones that the map's author meant.
    pub fn doubt(&self, used: &[Used], cells: usize) -> Option<String> {
        let total = |counts: &dyn Fn(&Used) -> usize| used.iter().map(counts).sum::<usize>();
        let inside = |used: &Used| used.count.saturating_sub(self.on_border(used.cell));
        let walls = total(&|used| if used.meaning == Meaning::Wall { used.count } else { 0 });
        if walls == cells {
            return Some(format!("no cell is open; {CHOOSE}, and --empty-tiles opens numbers"));
        } else if self.named.is_some() {
            return (walls == 0).then(|| "the map has none of the symbols given to --wall-symbols".to_owned());
        } else if !self.options.empty_tiles.is_empty() {
            return None;
        }
        let zero = Cell::Number(0);
        let zeros_inside = total(&|used| if used.cell == zero { inside(used) } else { 0 });
        let walls_inside = total(&|used| if used.meaning == Meaning::Wall { inside(used) } else { 0 });
        let open_inside = total(&inside) - walls_inside;
        // Where 0 is a wall of the border it is likely one inside too, and it takes more to doubt that.
        let outnumbering = if self.on_border(zero) == 0 { 1 } else { 4 };
        if self.empty == -1 && zeros_inside > outnumbering * open_inside {
            return Some(format!("-1 is read as empty, so 0 is a wall; --empty-tiles 0 opens it, and {CHOOSE}"));
        }
        let blanks_inside =
            total(&|used| if matches!(used.cell, Cell::Symbol(' ' | '.' | '_')) { inside(used) } else { 0 });
        let has_other_floor = self.empty == 0 && self.on_border(zero) > MOST_DOORS && 2 * zeros_inside < blanks_inside;
        let is_open_border = |used: &&Used| {
            used.meaning != Meaning::Wall && 4 * self.on_border(used.cell) >= 3 * self.border_length.max(1)
        };
        let is_maze = walls_inside >= open_inside.max(FEWEST_IN_A_MAZE);
        let encloses_other_floor = |used: &&Used| walls == 0 && 2 * inside(used) < open_inside;
        let border = used.iter().find(is_open_border).filter(|used| is_maze || encloses_other_floor(used));
        let cell = border.map(|used| used.cell).or(has_other_floor.then_some(zero))?;
        Some(format!(
            "the border's {cell} is read as open; if it is a wall, give it to --wall-symbols with the other walls"
        ))
    }
}

fn is_guessed(cell: Cell) -> bool {
    matches!(cell, Cell::Symbol(symbol) if !matches!(symbol, ' ' | '#' | '.' | '_' | 'P' | 'p' | '@'))
}

/// The symbols that have a meaning before the map is seen.
pub fn known_symbols(options: &Options) -> Symbols {
    Symbols::KNOWN.and(Symbols::of(options.wall_symbols.as_deref().unwrap_or_default()))
}
