//! Parts a block at its headings: lines such as `6 4`, `E1M1` or `=====`, which are unlike the rows and outside them.

use std::ops::Range;

use super::blocks::ranges;
use super::cell::{ROOM, Symbols, is_filler};
use super::row::{Kind, Layout, Row, is_mostly};

/// A longer number is a row of digits, unless the map is as large.
const LARGEST_NUMBER: usize = 999;

/// Each heading becomes a block of its own.
pub fn part(rows: &[Row], block: Range<usize>) -> Vec<Range<usize>> {
    let is_heading = find(&rows[block.clone()]);
    ranges(block.start, is_heading.chunk_by(|upper, lower| !upper && !lower)).collect()
}

/// Whether some numbers begin with the two `sides`, in either order.
pub fn begins_with_size(row: &Row, sides: [usize; 2]) -> bool {
    let [width, height] = sides.map(|side| side as f64);
    let is_size = |numbers: Vec<f64>| numbers.starts_with(&[width, height]) || numbers.starts_with(&[height, width]);
    sides.iter().all(|&side| side >= ROOM) && row.numbers().is_some_and(is_size)
}

fn find(rows: &[Row]) -> Vec<bool> {
    let layout = Layout::of(rows);
    let widths: Vec<usize> = rows.iter().map(|row| layout.width(row)).collect();
    let usual = usual_width(widths.clone());
    let largest = LARGEST_NUMBER.max(usual).max(rows.len()) as f64;
    let is_numbers = |row: &Row| row.numbers().is_some_and(|numbers| numbers.iter().all(|&number| number <= largest));
    let is_unlike = |(row, &width): (&Row, &usize)| {
        let is_padded = matches!(layout, Layout::Separated(mark) if row.text.split(mark).nth(usual - 1).is_some());
        let is_uneven = width > usual || width < usual && !is_padded;
        let is_odd = || row.is_rule() || is_uneven && !row.symbols.is_within(Symbols::KNOWN);
        row.kind == Kind::Cells && (is_odd() || (is_uneven || row.layout != layout) && is_numbers(row))
    };
    let unlike: Vec<bool> = rows.iter().zip(&widths).map(is_unlike).collect();
    let body = || rows.iter().zip(&unlike).filter(|(row, unlike)| !**unlike && !row.is_blank()).map(|(row, _)| row);
    let alphabet = |skipped| body().skip(skipped).fold(Symbols::of(" "), |all, row| all.and(row.symbols));
    let known = alphabet(0);
    let mut headings = vec![false; rows.len()];
    for run in ranges(0, unlike.chunk_by(|upper, lower| upper == lower)).filter(|run| unlike[run.start]) {
        let beside = [run.start.checked_sub(1).map(|above| &rows[above]), rows.get(run.end)];
        let is_at_end = beside.iter().flatten().count() == 1;
        let is_past_wall = beside.iter().flatten().any(|row| !row.is_blank() && layout.gaps(row) == 0);
        for y in run {
            let row = &rows[y];
            let symbols = row.text.chars().filter(|&symbol| !is_filler(symbol));
            let is_foreign = !is_mostly(symbols, |symbol| known.has(symbol));
            let is_flush = !row.text.starts_with(' ');
            headings[y] = match is_numbers(row) {
                true if row.symbols.is_within(known) => is_at_end && is_past_wall && is_flush && widths[y] != usual,
                true => is_at_end || is_past_wall,
                false if layout != Layout::Packed && row.is_rule() && row.layout == Layout::Packed => true,
                false => is_foreign && (is_past_wall || is_at_end && widths[y] != usual),
            };
        }
    }
    // A size that is as wide as the rows, and holds a digit that they lack, is no row either.
    if let Some(top) = headings.iter().position(|is_heading| !is_heading) {
        let height = (top + 1..rows.len()).filter(|&y| !headings[y] && !rows[y].is_blank()).count();
        let is_new = unlike[top] || !rows[top].symbols.is_within(alphabet(1));
        headings[top] = is_new && begins_with_size(&rows[top], [usual, height]);
    }
    headings
}

/// The width of the row that a cell is typically in.
fn usual_width(mut widths: Vec<usize>) -> usize {
    widths.sort_unstable();
    let mut left = widths.iter().sum::<usize>() / 2;
    let is_middle = |width: &usize| left.checked_sub(*width).map(|rest| left = rest).is_none();
    widths.into_iter().find(is_middle).unwrap_or(1)
}
