//! Groups rows into blocks. An array's end parts two; words and empty lines do so only where a map ends.

use std::ops::Range;

use super::cell::ROOM;
use super::row::{Above, Kind, Layout, Row, first_word, is_mostly};

/// A wall may have one gap in this many cells, for a way in or out.
const WALL_PER_GAP: usize = 8;

pub fn group(rows: &mut [Row]) -> Vec<Range<usize>> {
    let downward = (1..rows.len()).map(|lower| (lower, lower - 1));
    let upward = (1..rows.len()).rev().map(|lower| (lower - 1, lower));
    for (words, model) in downward.chain(upward) {
        if rows[words].has_words() && rows[words.max(model)].above == Above::Nothing {
            fit(rows, words, model);
        }
    }
    let is_unbroken = |upper: &Row, lower: &Row| is_row(upper) && is_row(lower) && lower.above == Above::Nothing;
    let mut blocks: Vec<Range<usize>> = Vec::new();
    let mut upper = 0..0;
    for lower in ranges(0, rows.chunk_by(is_unbroken)).filter(|run| is_row(&rows[run.start])) {
        match blocks.last_mut() {
            Some(block) if goes_on(&rows[upper.clone()], &rows[upper.end..lower.start], &rows[lower.clone()]) => {
                block.end = lower.end;
            }
            _ => blocks.push(lower.clone()),
        }
        upper = lower;
    }
    blocks
}

fn is_row(row: &Row) -> bool {
    matches!(row.kind, Kind::Cells | Kind::Slip)
}

/// Where chunks that follow each other from `start` lie.
pub fn ranges<'a, T: 'a>(
    mut start: usize,
    chunks: impl Iterator<Item = &'a [T]>,
) -> impl Iterator<Item = Range<usize>> {
    chunks.map(move |chunk| {
        start += chunk.len();
        start - chunk.len()..start
    })
}

/// Makes a row of a line with words, if it is like the `model` beside it.
fn fit(rows: &mut [Row], words: usize, model: usize) {
    let row = &rows[words];
    let model = &rows[model];
    let text = without_note(row);
    if text.len() < row.text.trim_end().len() && text.chars().count() == without_note(model).chars().count() {
        rows[words] = Row { above: row.above, ..Row::new(row.line, text.to_owned().into(), row.is_enclosed) };
    } else if row.kind == Kind::Words && is_row(model) {
        let [first, model_first] = [row, model].map(|row| row.text.trim_start().chars().next());
        let is_as_wide = Layout::Packed.width(row) == Layout::Packed.width(model);
        let is_walled = is_as_wide && row.text.trim_end().chars().next_back() == first;
        let is_drawn = first == model_first && (is_walled || model.kind == Kind::Cells && model.layout.gaps(model) > 0);
        let is_listed = model.layout != Layout::Packed
            && row.fields().count() == model.fields().count()
            && is_mostly(row.fields(), |field| field.parse::<f64>().is_ok());
        if is_drawn || is_listed {
            rows[words].kind = Kind::Slip;
        }
    }
}

/// A row up to its last wall, if words follow that after a space, as in `#...#  <- start`.
fn without_note<'a>(row: &'a Row) -> &'a str {
    let text = row.text.trim_end();
    let drawn = || {
        let wall = text.trim_start().chars().next().filter(|&wall| !text.ends_with(wall))?;
        let end = text[..first_word(text)?].rfind(wall)? + wall.len_utf8();
        (text[..end].trim_start().len() >= ROOM && text[end..].starts_with([' ', '\t'])).then_some(&text[..end])
    };
    drawn().unwrap_or(text)
}

/// Whether two runs of rows are one map, with empty lines, blank rows or bad rows `between` them.
fn goes_on(upper: &[Row], between: &[Row], lower: &[Row]) -> bool {
    let last = &upper[upper.len() - 1];
    let next = &lower[0];
    let above = between.iter().chain([next]).map(|row| row.above).max();
    if above == Some(Above::Break) {
        return false;
    }
    let layout = Layout::of(upper);
    let width = layout.widest(upper);
    let lower_layout = Layout::of(lower);
    let lower_width = lower_layout.widest(lower);
    if between.iter().any(|row| row.kind == Kind::Words) {
        let is_as_wide = width.abs_diff(lower_width) <= width / 2 && Layout::Packed.width(last) >= ROOM;
        if above != Some(Above::Nothing) || !is_as_wide || layout != lower_layout {
            return false;
        }
    } else if between.iter().any(|blank| blank.text.len() + 1 >= width) && layout.has_blank_cells(upper) {
        return true;
    }
    // A map ends in a wall that is as whole as the one at its other end.
    let is_closed = |rows: &[Row], layout: Layout, end: &Row, other_end: &Row| {
        rows.len() >= ROOM && layout.gaps(end) <= layout.gaps(other_end).min(layout.width(end) / WALL_PER_GAP)
    };
    let is_other = layout != lower_layout || width != lower_width || upper.len() == lower.len();
    let has_no_border = layout.gaps(&upper[0]) > width / WALL_PER_GAP;
    !(is_closed(upper, layout, last, &upper[0])
        || is_closed(lower, lower_layout, next, &lower[lower.len() - 1])
        || upper.len().min(lower.len()) >= ROOM && has_no_border && is_other)
}
