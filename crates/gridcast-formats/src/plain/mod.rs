//! Plain grids: drawn with characters, saved from a spreadsheet, or part of source code.
//!
//! 1. A **row** is a line, or in source code an innermost list, a string or a binary number (`code`).
//! 2. Its **cells** are parted as most rows of its block part theirs (`layout`).
//! 3. Words and empty lines end a **block** only where a map ends. Words within a map are an error (`blocks`).
//! 4. A line that is unlike the rows, and lies outside them, is a **heading** (`headings`).
//! 5. The **map** is the largest block, less the labels of a table (`table`).
//! 6. `#`, numbers and the border's symbols are **walls** (`legend`).
//!
//! A warning names whatever else could have been meant (`doubts`).

mod blocks;
mod cell;
mod code;
mod doubts;
mod headings;
mod layout;
mod legend;
mod row;
mod table;
mod tokens;

use std::borrow::Cow;

use gridcast_core::support::invalid;
use gridcast_core::{Error, Pose, Result, TileId, World};

use super::cells::{self, Lookup};
use super::files::{excerpt, line_at};
use super::reading::Reading;
use super::scenery;
use cell::{CELLS, Cell, Symbols};
use doubts::Used;
use legend::{Legend, Meaning};
use table::Table;

pub fn read(text: &str, reading: &mut Reading) -> Result<World> {
    if let Some(offset) = text.find('\0') {
        let line = line_at(text, offset);
        return Err(invalid!("line {line}: this is a binary file, or UTF-16 with no byte-order mark"));
    }
    let text = without_lookalikes(text);
    let known = Symbols::KNOWN.and(Symbols::of(reading.options.wall_symbols.as_deref().unwrap_or_default()));
    let table = table::largest(code::scan(&text)?, known)?;
    let world = cells::new_world(table.width, table.rows.len());
    let mut world = world.map_err(|error| error.at(format_args!("line {}", table.rows[0].line)))?;
    scenery::indoors(&mut world, reading)?;
    let legend = Legend::new(&table, reading.options);
    let used = fill(&mut world, reading, &table, &legend)?;
    let notes: Vec<String> = doubts::guesses(&legend, &used).into_iter().chain(table.notes.iter().cloned()).collect();
    if !notes.is_empty() {
        reading.warn(notes.join("; "));
    }
    if let Some(doubt) = doubts::doubt(&legend, &used, table.width * table.rows.len()) {
        reading.warn(doubt);
    }
    let starts = || used.iter().filter(|used| used.meaning == Meaning::Start);
    if let Some([x, y]) = starts().next().map(|first| first.place) {
        world.set_start(Pose::new(x as f64 + 0.5, y as f64 + 0.5, 0.0))?;
        let count: usize = starts().map(|used| used.count).sum();
        if count > 1 {
            reading.warn(format_args!("there are {count} starts; the first, on line {}, is used", table.rows[y].line));
        }
    }
    Ok(world)
}

fn without_lookalikes(text: &str) -> Cow<'_, str> {
    let plain_form = |symbol| match symbol {
        '\u{a0}' => Some(' '),
        '０'..='９' => char::from_digit(u32::from(symbol) - u32::from('０'), 10),
        // Emoji carry the first of these invisible marks, and pasted text the others.
        '\u{fe0f}' | '\u{200b}' | '\u{feff}' => None,
        _ => Some(symbol),
    };
    let is_plain = text.is_ascii() || text.chars().all(|symbol| plain_form(symbol) == Some(symbol));
    if is_plain { text.into() } else { text.chars().filter_map(plain_form).collect() }
}

/// Sets every cell, and lists the symbols in the order of their first use.
fn fill(world: &mut World, reading: &mut Reading, table: &Table, legend: &Legend) -> Result<Vec<Used>> {
    let mut used = Vec::new();
    let mut known = Lookup::default();
    let pads_with_walls = legend.meaning(Cell::BLANK) == Meaning::Wall;
    cells::fill_rows(world, |world, y, tiles| {
        let row = &table.rows[y];
        let mut put = |(x, text): (usize, &str)| -> Result<()> {
            let cell = Cell::parse(text).ok_or_else(|| not_a_cell(row.line, x, text))?;
            let (index, tile) = known.get_or_make(cell.key(), || {
                let meaning = legend.meaning(cell);
                used.push(Used { cell, meaning, count: 0, place: [x, y] });
                let wall = (meaning == Meaning::Wall).then(|| add_wall(world, reading, cell, legend.empty));
                Ok((used.len() - 1, wall.unwrap_or(Ok(TileId::EMPTY))?))
            })?;
            used[index].count += 1;
            tiles[x] = tile;
            Ok(())
        };
        table.layout.cells(row).enumerate().try_for_each(&mut put)?;
        if pads_with_walls {
            (table.layout.width(row)..table.width).try_for_each(|x| put((x, "")))?;
        }
        Ok(())
    })?;
    Ok(used)
}

#[cold]
fn not_a_cell(line: usize, x: usize, text: &str) -> Error {
    let advice = match text {
        "\t" => "draw with spaces, since a tab has no fixed width",
        "\u{fffd}" => "save the file as UTF-8",
        _ => CELLS,
    };
    invalid!("line {line}, cell {}: {} is not a cell; {advice}", x + 1, excerpt(text))
}

fn add_wall(world: &mut World, reading: &mut Reading, cell: Cell, empty: i32) -> Result<TileId> {
    let rank = match cell {
        Cell::Number(number) => i64::from(number) - i64::from(empty),
        Cell::Symbol(_) => 1,
    };
    let texture = reading.builtin(world, scenery::numbered_wall(rank))?;
    scenery::add_wall(world, &cell.to_string(), texture)
}
