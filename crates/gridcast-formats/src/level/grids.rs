//! Fills the cells from a level's grids and overlays.

use glam::UVec2;
use gridcast_core::support::{invalid, within};
use gridcast_core::{Error, Result, Terrain, World};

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

    /// Visits the cells of the next row, each with whether it is blank. Returns whether there was a row.
    fn next_row(
        &mut self,
        legend: &mut Legend,
        mut visit: impl FnMut(&mut Legend, usize, usize, bool) -> Result<()>,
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
            legend
                .index(key)
                .and_then(|index| visit(legend, x, index, key.trim_start_matches(' ').is_empty()))
                .map_err(|error| error.at(place()))?;
            x += 1;
        }
        Ok(true)
    }
}

/// Which entries appear in any of `grids`.
fn used<'a>(grids: impl Iterator<Item = &'a Text>, legend: &mut Legend, source: Source) -> Result<Vec<bool>> {
    let mut used = vec![false; legend.entries()];
    for grid in grids {
        let mut cursor = Cursor::new(grid, source);
        let mut mark = |_: &mut Legend, _, index: usize, _| {
            used[index] = true;
            Ok(())
        };
        while cursor.next_row(legend, &mut mark)? {}
    }
    Ok(used)
}

pub fn fill(world: &mut World, level: &Level, legend: &mut Legend, source: Source) -> Result<()> {
    for floor in &level.floors {
        world.add_floor(*floor.height.get_ref()).map_err(source.blame(&floor.height))?;
    }
    let further = level.floors.iter().map(|floor| (&floor.grid, &floor.overlays));
    let floors = Vec::from_iter([(&level.grid, &level.overlays)].into_iter().chain(further));
    for &(grid, overlays) in &floors {
        for (count, layer) in (0..).zip([grid].into_iter().chain(overlays)) {
            within("the number of overlays", count, 0..=MOST_OVERLAYS).map_err(source.blame(layer))?;
            if rows(layer).count() > world.size().y as usize {
                return Err(source.blame(layer)(too_large(world.size(), if count == 0 { "floor" } else { "overlay" })));
            }
        }
    }
    // Tiles take their ids in the legend's order. An entry for overlays may be no valid tile alone.
    let in_overlays = used(floors.iter().flat_map(|&(_, overlays)| overlays), legend, source)?;
    for index in (0..in_overlays.len()).filter(|&index| !in_overlays[index]) {
        legend.tile(world, index)?;
    }
    for (floor, (grid, overlays)) in floors.into_iter().enumerate() {
        fill_floor(world, floor, (grid, overlays), legend, source)?;
    }
    legend.link_remains(world)?;
    cells::turn_to_fit(world, &legend.loose)
}

fn too_large(size: UVec2, what: &str) -> Error {
    invalid!("the {what} is larger than the {}x{} grid", size.x, size.y)
}

fn fill_floor(
    world: &mut World,
    floor: usize,
    layers: (&Text, &[Text]),
    legend: &mut Legend,
    source: Source,
) -> Result<()> {
    let size = world.size();
    let (text, overlays) = layers;
    let mut grid = Cursor::new(text, source);
    let mut overlays = Vec::from_iter(overlays.iter().map(|overlay| Cursor::new(overlay, source)));
    let mut indices = vec![None; size.x as usize];
    world.try_fill(floor, |world, cell| {
        if cell.x == 0 {
            indices.fill((floor == 0).then_some(EMPTY));
            grid.next_row(legend, |_, x, index, is_blank| {
                *indices.get_mut(x).ok_or_else(|| too_large(size, "floor"))? =
                    (floor == 0 || !is_blank).then_some(index);
                Ok(())
            })?;
            for overlay in &mut overlays {
                overlay.next_row(legend, |legend, x, over, is_blank| {
                    if over != EMPTY && (floor == 0 || !is_blank) {
                        let base = indices.get_mut(x).ok_or_else(|| too_large(size, "overlay"))?;
                        *base = Some(legend.mix(base.unwrap_or(EMPTY), over)?);
                    }
                    Ok(())
                })?;
            }
        }
        let place = || format!("line {}, cell {},{}", source.row_line(text, cell.y as usize), cell.x, cell.y);
        indices[cell.x as usize].map(|index| legend.tile(world, index).map_err(|error| error.at(place()))).transpose()
    })
}
