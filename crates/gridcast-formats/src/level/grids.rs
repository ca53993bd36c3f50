//! Fills the cells from a level's grid and overlays.

use gridcast_core::support::{invalid, within};
use gridcast_core::{Result, Terrain, World};

use super::legend::{EMPTY, Legend};
use super::model::{Level, Source, Text};
use crate::cells;

const MOST_OVERLAYS: usize = 64;

/// The last line may be no more than the indent of the closing quotes.
fn rows(grid: &Text) -> std::str::Lines<'_> {
    let text = grid.get_ref();
    let unindented = text.trim_end_matches([' ', '\t']);
    if unindented.ends_with('\n') { unindented.trim_end_matches('\n') } else { text }.lines()
}

/// An empty world of the grid's size.
pub fn new_world(grid: &Text, key_length: usize, source: Source) -> Result<World> {
    let width = rows(grid).map(|row| row.trim_end().chars().count().div_ceil(key_length)).max().unwrap_or(0);
    cells::new_world(width, rows(grid).count()).map_err(source.blame(grid))
}

/// Reads one grid row by row, as legend indices.
struct Cursor<'a> {
    grid: &'a Text,
    source: Source<'a>,
    rows: std::iter::Enumerate<std::str::Lines<'a>>,
}

impl<'a> Cursor<'a> {
    fn new(grid: &'a Text, source: Source<'a>) -> Self {
        Self { grid, source, rows: rows(grid).enumerate() }
    }

    /// Visits the cells of the next row; returns whether there was one.
    fn next_row(
        &mut self,
        legend: &mut Legend,
        mut visit: impl FnMut(&mut Legend, usize, usize) -> Result<()>,
    ) -> Result<bool> {
        let Some((y, row)) = self.rows.next() else { return Ok(false) };
        let (length, mut rest) = (legend.key_length, row);
        // Spaces at the end of a row are padding, unless they finish a key.
        let padding = row.len() - row.trim_end().len();
        let mut x = 0;
        while rest.len() > padding {
            let key;
            (key, rest) = rest.split_at(rest.char_indices().nth(length).map_or(rest.len(), |(end, _)| end));
            let place = || format!("line {}, cell {x},{y}", self.source.row_line(self.grid, y));
            legend.index(key).and_then(|index| visit(legend, x, index)).map_err(|error| error.at(place()))?;
            x += 1;
        }
        Ok(true)
    }
}

/// Which entries appear in any of `grids`.
fn used(grids: &[Text], legend: &mut Legend, source: Source) -> Result<Vec<bool>> {
    let mut used = vec![false; legend.entries()];
    for grid in grids {
        let mut cursor = Cursor::new(grid, source);
        let mut mark = |_: &mut Legend, _, index: usize| {
            used[index] = true;
            Ok(())
        };
        while cursor.next_row(legend, &mut mark)? {}
    }
    Ok(used)
}

pub fn fill(world: &mut World, level: &Level, legend: &mut Legend, source: Source) -> Result<()> {
    let size = world.size();
    let outside = || invalid!("the overlay is larger than the {}x{} grid", size.x, size.y);
    for (count, overlay) in (1..).zip(&level.overlays) {
        within("the number of overlays", count, 0..=MOST_OVERLAYS).map_err(source.blame(overlay))?;
        if rows(overlay).count() > size.y as usize {
            return Err(source.blame(overlay)(outside()));
        }
    }
    // Tiles take their ids in the legend's order. An entry for overlays may be no valid tile alone.
    for (index, in_overlay) in used(&level.overlays, legend, source)?.into_iter().enumerate() {
        if !in_overlay {
            legend.tile(world, index)?;
        }
    }
    let mut grid = Cursor::new(&level.grid, source);
    let mut overlays: Vec<Cursor> = level.overlays.iter().map(|overlay| Cursor::new(overlay, source)).collect();
    let mut indices = vec![EMPTY; size.x as usize];
    cells::fill_rows(world, |world, y, row| {
        indices.fill(EMPTY);
        grid.next_row(legend, |_, x, index| {
            indices[x] = index;
            Ok(())
        })?;
        for overlay in &mut overlays {
            overlay.next_row(legend, |legend, x, over| {
                if over != EMPTY {
                    let base = indices.get_mut(x).ok_or_else(outside)?;
                    *base = legend.mix(*base, over)?;
                }
                Ok(())
            })?;
        }
        for (x, (cell, &index)) in row.iter_mut().zip(&indices).enumerate() {
            let place = || format!("line {}, cell {x},{y}", source.row_line(&level.grid, y));
            *cell = legend.tile(world, index).map_err(|error| error.at(place()))?;
        }
        Ok(())
    })?;
    legend.link_remains(world)?;
    cells::turn_to_fit(world, &legend.loose)
}
