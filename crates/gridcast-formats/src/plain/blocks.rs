//! Groups rows into blocks: words, the ends of arrays, lines of numbers and some empty lines part them.

use std::ops::Range;

use super::cell::{Cell, Symbols, is_filler};
use super::layout::Layout;
use super::row::{Above, Kind, Row, is_framed, is_mostly};

/// The rows and columns that it takes to wall in a cell.
pub const ROOM: usize = 3;
/// A wall may have one gap in this many cells, for a way in or out.
const WALL_PER_GAP: usize = 8;

/// Every row that is not words is in exactly one block.
pub fn group(rows: &mut [Row]) -> Vec<Range<usize>> {
    cut_side_notes(rows);
    adopt_words(rows);
    let is_joined = |upper: &Row, lower: &Row| {
        let has_words = upper.kind == Kind::Words || lower.kind == Kind::Words;
        !has_words && lower.above != Above::Break && upper.is_enclosed == lower.is_enclosed
    };
    let runs = ranges(0, rows.chunk_by(is_joined)).filter(|run| rows[run.start].kind != Kind::Words);
    let sections = runs.flat_map(|run| part_at_empty_lines(rows, run));
    sections.flat_map(|section| part_at_strays(rows, section)).collect()
}

/// Where chunks that follow each other from `start` lie.
fn ranges<'a, T: 'a>(mut start: usize, chunks: impl Iterator<Item = &'a [T]>) -> impl Iterator<Item = Range<usize>> {
    chunks.map(move |chunk| {
        start += chunk.len();
        start - chunk.len()..start
    })
}

/// Cuts off the words beside a drawing, as in `#...#  <- start`.
fn cut_side_notes(rows: &mut [Row]) {
    let downward = (1..rows.len()).map(|lower| (lower, lower - 1));
    let upward = (1..rows.len()).rev().map(|lower| (lower - 1, lower));
    for (noted, model) in downward.chain(upward) {
        let row = rows[noted];
        if row.kind != Kind::Words || rows[model].kind != Kind::Cells || rows[noted.max(model)].above != Above::Nothing
        {
            continue;
        }
        let drawn = rows[model].text.trim_end();
        let Some((text, note)) = row.text.split_at_checked(drawn.len()) else { continue };
        let is_walled_by = |wall: char| [text, drawn].iter().all(|text| text.starts_with(wall) && text.ends_with(wall));
        let has_its_ends =
            is_walled_by('#') || ('1'..='9').any(is_walled_by) && text.contains(' ') == drawn.contains(' ');
        let cells = Row { above: row.above, ..Row::new(row.line, text, row.is_enclosed) };
        if has_its_ends
            && drawn.len() >= ROOM
            && note.starts_with([' ', '\t'])
            && cells.kind == Kind::Cells
            && !is_framed(row.text)
        {
            rows[noted] = cells;
        }
    }
}

/// Makes rows of the lines with words that fit the row beside them, such as `#  abc  #` or `1,null,1`.
fn adopt_words(rows: &mut [Row]) {
    let mut model = None;
    for index in 0..rows.len() {
        match rows[index].kind {
            Kind::Words if rows[index].above == Above::Nothing => {
                rows[index].kind = model.map_or(Kind::Words, |model| fit(&rows[index], &rows[model], true));
            }
            Kind::Cells => model = Some(index),
            _ => {}
        }
        // A long model would be measured again for each short line after it.
        let is_far_shorter = model.is_some_and(|model| 4 * rows[index].text.len() < rows[model].text.len());
        if rows[index].kind == Kind::Words || is_far_shorter {
            model = None;
        }
    }
    for index in (1..rows.len()).rev() {
        if rows[index - 1].kind == Kind::Words && rows[index].kind == Kind::Cells && rows[index].above == Above::Nothing
        {
            rows[index - 1].kind = fit(&rows[index - 1], &rows[index], false);
        }
    }
}

/// What a line with words is, beside a row. Above the row it is more likely a title.
fn fit(words: &Row, row: &Row, is_below: bool) -> Kind {
    let count = row.fields().count();
    let is_table = count >= ROOM && row.is_mostly_cells() && Layout::of(&[*row]) != Layout::Packed;
    let is_slip = words.is_mostly_cells() || is_below && words.symbols.meets(Symbols::DIGITS) && row.symbols.has(',');
    let is_in_step = words.fields().count() == count || words.text.matches(',').count() + 1 == count;
    if is_table && is_slip && is_in_step {
        return Kind::Cells;
    }
    let text = words.text.trim();
    let is_shared = |symbol| row.symbols.has(symbol) && (symbol.is_ascii() || !symbol.is_alphabetic());
    let is_as_wide = Layout::Packed.width(words) == Layout::Packed.width(row);
    let is_alike = is_mostly(text.chars().filter(|&symbol| symbol != ' '), is_shared);
    let is_walled = is_below && text.starts_with(is_shared) && text.ends_with(is_shared);
    let is_list = words.symbols.has(',') && row.symbols.has(',') && row.symbols.meets(Symbols::DIGITS);
    if is_list || [is_as_wide, is_alike, is_walled].into_iter().filter(|&sign| sign).count() < 2 {
        Kind::Words
    } else if text.contains(' ') {
        Kind::Label
    } else {
        Kind::Cells
    }
}

fn part_at_empty_lines(rows: &[Row], run: Range<usize>) -> Vec<Range<usize>> {
    let is_joined = |upper: &Row, lower: &Row| lower.above == Above::Nothing && upper.is_blank() == lower.is_blank();
    let mut sections = Vec::new();
    let mut start = run.start;
    let mut upper: Option<Range<usize>> = None;
    for lower in ranges(run.start, rows[run.clone()].chunk_by(is_joined)).filter(|part| !rows[part.start].is_blank()) {
        if let Some(upper) = upper.replace(lower.clone())
            && are_apart(&rows[upper.clone()], &rows[upper.end..lower.start], &rows[lower.clone()])
        {
            sections.push(start..lower.start);
            start = lower.start;
        }
    }
    sections.push(start..run.end);
    sections
}

/// Whether the rows on either side of empty or blank lines are two maps, and not one with a gap in it.
fn are_apart(upper: &[Row], blanks: &[Row], lower: &[Row]) -> bool {
    if upper.len() < ROOM || lower.len() < ROOM {
        return false;
    }
    let layout = Layout::of(upper);
    let width = layout.widest(upper);
    let is_full = |blank: &Row| blank.is_enclosed || blank.text.len() + 1 >= width;
    if blanks.iter().any(is_full) && upper.iter().any(|row| layout.has_blank_cells(row)) {
        return false;
    }
    let is_wall = |row: &Row| {
        let is_open =
            |cell: &&str| matches!(Cell::parse(cell), Some(Cell::Number(-1 | 0) | Cell::Symbol(' ' | '.' | '_')));
        let cells = || layout.cells(row).skip_while(|cell| cell.trim().is_empty());
        cells().filter(is_open).count() * WALL_PER_GAP <= cells().count()
    };
    let is_closed = is_wall(&upper[upper.len() - 1]);
    let is_another = upper.len() == lower.len() || width != layout.widest(lower);
    is_closed || is_wall(&lower[0]) || layout != Layout::of(lower) || is_another && !is_wall(&upper[0])
}

/// How many of the first rows give the size of the rest, as `6 4`, `6x4` or a line for each side.
fn size_lines(rows: &[Row]) -> usize {
    let states_size = |&lines: &usize| {
        let numbers: Option<Vec<_>> = rows[..lines].iter().map(Row::few_numbers).collect();
        let Some(numbers) = numbers.map(|numbers| numbers.concat()) else { return false };
        let body = &rows[lines..];
        let height = body.iter().filter(|row| !row.is_blank()).count();
        let width = || Layout::of(body).widest(body);
        match numbers[..] {
            [side] => side >= ROOM && side == height && side == width(),
            [first, second] if first > 1 && second > 1 => {
                first == height && second == width() || second == height && first == width()
            }
            _ => false,
        }
    };
    (1..rows.len().min(3)).find(states_size).unwrap_or(0)
}

/// Parts from a section the rows that are unlike it: lines of a few numbers, and rules such as `=====`.
fn part_at_strays(rows: &[Row], section: Range<usize>) -> Vec<Range<usize>> {
    let first = section.start + rows[section.clone()].iter().take_while(|row| row.is_blank()).count();
    let start = first + size_lines(&rows[first..section.end]);
    let strays = strays(&rows[start..section.end]);
    let parts = ranges(start, strays.chunk_by(|upper, lower| !upper && !lower));
    (first..start).map(|line| line..line + 1).chain(parts).collect()
}

fn strays(rows: &[Row]) -> Vec<bool> {
    let mut seen = Symbols::default();
    let mut repeated = Symbols::NOT_ASCII;
    for row in rows {
        repeated = repeated.and(seen.shared_with(row.symbols));
        seen = seen.and(row.symbols);
    }
    let is_foreign = |row: &Row| {
        let is_new =
            row.symbols.shared_with(repeated).is_within(Symbols::FILLER) && !row.symbols.is_within(Symbols::KNOWN);
        // Markdown rules off the head of a table.
        is_new || row.symbols.is_within(Symbols::of("|-: ")) && row.symbols.has('-') && seen.meets(Symbols::DIGITS)
    };
    // Four digits together are a row, since few maps have such a side.
    let is_numbers =
        |row: &Row| row.few_numbers().is_some() && row.fields().all(|field| field.len() < 4 || field.contains('x'));
    let is_doubtful = |row: &Row| row.is_blank() || is_foreign(row) || is_numbers(row);
    if rows.iter().all(|row| row.is_blank() || !is_doubtful(row)) {
        return vec![false; rows.len()];
    }
    let mut body: Vec<Row> = rows.iter().copied().filter(|row| !is_doubtful(row)).collect();
    if body.len() < 2 {
        let usual = usual_length(rows);
        let is_afterword = rows.len() > ROOM && rows[rows.len() - 1].above == Above::EmptyLine;
        let rows = &rows[..rows.len() - usize::from(is_afterword)];
        body = rows.iter().copied().filter(|row| !is_doubtful(row) || length(row) == usual).collect();
    }
    let layout = Layout::of(&body);
    let width = layout.widest(&body);
    let alphabet = body.iter().fold(Symbols::default(), |all, row| all.and(row.symbols));
    let is_padded = body.iter().any(|row| layout.has_blank_cells(row));
    let top = rows.iter().take_while(|row| is_doubtful(row) && layout.width(row) != width).count();
    let bottom =
        rows.len() - rows.iter().rev().take_while(|row| is_doubtful(row) && layout.width(row) != width).count();
    let fields = |row: &Row| layout.width(row).max(row.text.matches([',', ';', '\t']).count() + 1);
    let is_new = |row: &Row| !Symbols::of(row.text.trim()).is_within(alphabet);
    let is_size = |row: &Row| is_numbers(row) && fields(row) == 2 && is_new(row);
    let is_ragged = (top..bottom).any(|y| !rows[y].is_blank() && fields(&rows[y]) < width && !is_size(&rows[y]));
    let is_stray = |(index, row): (usize, &Row)| {
        if row.is_blank() || !is_doubtful(row) {
            return false;
        }
        let is_outside = index < top || index >= bottom;
        if !is_numbers(row) {
            return if layout == Layout::Packed { is_outside } else { !row.is_mostly_cells() || is_outside };
        }
        if layout == Layout::Packed {
            let is_at_end = index == 0 || index + 1 == rows.len();
            let has_new_digits = !row.symbols.shared_with(alphabet).meets(Symbols::DIGITS);
            let is_alone = is_at_end && has_new_digits && row.text.trim().contains(' ');
            let is_even = layout.width(row) == width || row.text.len() == width;
            return is_alone || is_new(row) && !is_even;
        }
        let is_short = !is_padded && width >= ROOM && 2 * fields(row) <= width;
        fields(row) < width
            && (is_size(row) && !is_ragged
                || is_outside && (is_new(row) || is_short) && (!is_ragged || width > 2 * ROOM))
    };
    rows.iter().enumerate().map(is_stray).collect()
}

fn length(row: &Row) -> usize {
    row.text.trim_end_matches(is_filler).len()
}

/// The length of the row that a symbol is typically in.
fn usual_length(rows: &[Row]) -> usize {
    let mut lengths: Vec<usize> = rows.iter().map(length).collect();
    lengths.sort_unstable();
    let mut left = lengths.iter().sum::<usize>() / 2;
    let is_middle = |length: &usize| left.checked_sub(*length).map(|rest| left = rest).is_none();
    lengths.into_iter().find(is_middle).unwrap_or(0)
}
