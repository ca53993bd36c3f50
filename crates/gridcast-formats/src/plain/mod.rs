//! Plain grids: drawn with characters, saved from a spreadsheet, or part of source code.
//!
//! `code` cuts the text into rows, `blocks` groups them, `table` takes the largest block, and `legend` tells its
//! walls from its floor.

mod blocks;
mod cell;
mod code;
mod comments;
mod layout;
mod legend;
mod row;
mod table;

use gridcast_core::internal::invalid;
use gridcast_core::{Error, Pose, Result, TileId, World};

use super::cells::{self, Lookup};
use super::files::{excerpt, line_at};
use super::reading::Reading;
use super::scenery;
use cell::{CELLS, Cell};
use legend::{Legend, Meaning, Used};
use table::Table;

pub fn read(text: &str, reading: &mut Reading) -> Result<World> {
    if let Some(offset) = text.find('\0') {
        let line = line_at(text, offset);
        return Err(invalid!(
            "line {line}: this is a binary file of no known format, or UTF-16 with no byte-order mark"
        ));
    }
    let text = comments::cleared(text);
    let table = table::largest(code::scan(&text)?, legend::known_symbols(reading.options))?;
    let world = cells::new_world(table.width, table.rows.len());
    let mut world = world.map_err(|error| error.at(format_args!("line {}", table.rows[0].line)))?;
    scenery::indoors(&mut world, reading)?;
    let legend = Legend::new(&table, reading.options);
    let mut used = fill(&mut world, reading, &table, &legend)?;
    if used.iter().any(|used| used.meaning == Meaning::Start) {
        let spare = used.iter_mut().filter(|used| used.meaning == Meaning::SpareStart);
        spare.for_each(|used| used.meaning = Meaning::Floor);
    }
    let notes: Vec<String> = legend.guesses(&used).into_iter().chain(table.notes.iter().cloned()).collect();
    if !notes.is_empty() {
        reading.warn(notes.join("; "));
    }
    if let Some(doubt) = legend.doubt(&used, table.width * table.rows.len()) {
        reading.warn(doubt);
    }
    let starts = || used.iter().filter(|used| matches!(used.meaning, Meaning::Start | Meaning::SpareStart));
    if let Some([x, y]) = starts().next().map(|first| first.place) {
        world.set_start(Pose::new(x as f64 + 0.5, y as f64 + 0.5, 0.0))?;
        let count: usize = starts().map(|used| used.count).sum();
        if count > 1 {
            reading.warn(format_args!("there are {count} starts; the first, on line {}, is used", table.rows[y].line));
        }
    }
    Ok(world)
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
                let is_wall = meaning == Meaning::Wall;
                Ok((
                    used.len() - 1,
                    if is_wall { add_wall(world, reading, cell, legend.empty)? } else { TileId::EMPTY },
                ))
            })?;
            used[index].count += 1;
            tiles[x] = tile;
            Ok(())
        };
        table.layout.split(row, &mut put)?;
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
