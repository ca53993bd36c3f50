//! Finds the rows of a grid among titles, comments, declarations and brackets.

use gridcast_core::internal::{invalid, within};
use gridcast_core::{Error, Result, limits};

use super::cell::{CELLS, Cell};
use crate::formats::files::excerpt;

pub const SEPARATORS: [char; 4] = [';', '\t', '|', ','];
pub const QUOTES: [char; 2] = ['"', '\''];
const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];
/// Leaves room for blank rows between the rows of the tallest map, and for size lines.
const MOST_ROWS: usize = 4 * limits::MAP_SIDE as usize;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub line: usize,
    /// It spans lines if its brackets do.
    pub text: &'a str,
}

impl Row<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.chars().all(is_filler)
    }
}

pub fn is_filler(symbol: char) -> bool {
    symbol.is_whitespace() || SEPARATORS.contains(&symbol) || QUOTES.contains(&symbol)
}

/// Drops comments but keeps their line ends, so that lines keep their numbers.
pub fn without_comments(text: &str) -> std::borrow::Cow<'_, str> {
    if !text.contains('/') && !text.lines().any(|line| hash_comment(line).is_some()) {
        return text.into();
    }
    let (mut kept, mut in_block) = (String::with_capacity(text.len()), false);
    for mut rest in text.lines() {
        loop {
            if in_block {
                let Some((_, after)) = rest.split_once("*/") else { break };
                rest = after;
            }
            let (code, block) = rest.split_once("/*").map_or((rest, None), |(code, block)| (code, Some(block)));
            let line_comment = code.find("//").or_else(|| hash_comment(code));
            kept.push_str(line_comment.map_or(code, |start| code[..start].trim_end()));
            in_block = block.is_some() && line_comment.is_none();
            match block {
                Some(block) if in_block => rest = block,
                _ => break,
            }
        }
        kept.push('\n');
    }
    kept.into()
}

/// Where a comment like `# top row` starts. A wall is never followed by a word.
fn hash_comment(line: &str) -> Option<usize> {
    let start = line.rfind('#')?;
    let mut after = line[start + 1..].strip_prefix(' ')?.chars();
    (after.next()?.is_alphabetic() && after.next()?.is_alphabetic()).then_some(start)
}

/// Whether a piece of text is words, such as a title or a declaration, and not a row with a slip in it.
fn is_prose(text: &str) -> bool {
    let letters = text.chars().filter(|&symbol| symbol.is_alphabetic() && !matches!(symbol, 'P' | 'p')).count();
    let words = || text.split(is_filler).filter(|word| !word.is_empty());
    let is_mostly_cells = || {
        let cells = words().filter(|word| Cell::parse(word).is_some()).count();
        cells >= 3 && 2 * cells > words().count() || letters == 1 && text.matches(char::is_numeric).count() >= 3
    };
    if letters == 0 || is_mostly_cells() {
        return false;
    }
    let others = text.chars().filter(|&symbol| !symbol.is_alphabetic() && !is_filler(symbol)).count();
    let start = text.trim_start_matches(|symbol: char| !symbol.is_alphanumeric());
    let drawn = text.matches(['#', '.']).count();
    start.starts_with(char::is_alphabetic) && drawn < 2 * letters || letters > 2 * others
}

#[derive(Default)]
struct Finder<'a> {
    rows: Vec<Row<'a>>,
    /// Words after the last row, which are a fault if another row follows.
    footer: Option<Row<'a>>,
    title: Option<Row<'a>>,
}

impl<'a> Finder<'a> {
    fn take(&mut self, mut row: Row<'a>, bracketed: bool) -> Result<()> {
        // A Markdown fence comes along with a pasted grid.
        if row.text.starts_with("```") {
            return Ok(());
        }
        // A string that is assigned may have a prefix, as in `map += L"#..#";`.
        if bracketed && row.text.trim_start().starts_with("L\"") {
            row.text = &row.text.trim_start()[1..];
        }
        if row.is_blank() {
            let may_be_cells = !bracketed && !row.text.is_empty() && !self.rows.is_empty();
            if may_be_cells && self.rows.len() < MOST_ROWS {
                self.rows.push(row);
            }
            return Ok(());
        }
        if is_prose(row.text) {
            if self.rows.is_empty() { &mut self.title } else { &mut self.footer }.get_or_insert(row);
            return Ok(());
        }
        if let Some(words) = self.footer {
            return Err(not_a_row(words));
        }
        if bracketed {
            let text = row.text.trim_start_matches(|symbol: char| symbol.is_whitespace() || symbol == ',');
            row.line += row.text[..row.text.len() - text.len()].matches('\n').count();
            row.text = text;
        }
        // A list of strings has a row in each, unless each is one cell.
        let mut strings = row.text.split(QUOTES).skip(1).step_by(2);
        let quoted = row.text.trim_start().starts_with(QUOTES);
        let drawn = |text: &str| text.len() > 1 && (text.contains('#') || bracketed && text.len() > 2);
        if quoted && (strings.clone().count() == 1 || strings.clone().any(drawn)) {
            return strings.try_for_each(|text| self.push(Row { text, ..row }));
        }
        self.push(row)
    }

    fn push(&mut self, row: Row<'a>) -> Result<()> {
        if self.rows.len() >= MOST_ROWS {
            let error = within("the map's height", self.rows.len(), 1..=limits::MAP_SIDE as usize);
            error.map_err(|error| error.at(format_args!("by line {}", row.line)))?;
        }
        self.rows.push(row);
        Ok(())
    }
}

fn not_a_row(row: Row) -> Error {
    invalid!("line {}: {} is not a row of cells; {CELLS}", row.line, excerpt(row.text.trim()))
}

/// The rows of a text without comments. Rows of spaces or separators come too, but no empty lines.
pub fn find(text: &str) -> Result<Vec<Row<'_>>> {
    let mut finder = Finder::default();

    let (mut depth, mut opened_on) = (0_usize, 0);
    let (mut start, mut start_line, mut after_bracket) = (0, 1, false);
    let (mut offset, mut line) = (0, 1);
    for whole in text.split_inclusive('\n') {
        // Brackets in a declaration, as in `int map[4][6] =`, hold no cells.
        let declared = if depth == 0 { whole.rfind('=').map_or(0, |sign| sign + 1) } else { 0 };
        if declared > 0 {
            (start, after_bracket) = (offset + declared, true);
        }
        let title = depth == 0 && declared == 0 && is_title(whole);
        let has_brackets = !title && OPENING.iter().chain(&CLOSING).any(|&bracket| whole.contains(bracket));
        let brackets = if has_brackets { &whole[declared..] } else { "" };
        for (column, bracket) in brackets.match_indices(|symbol| OPENING.contains(&symbol) || CLOSING.contains(&symbol))
        {
            let end = offset + declared + column;
            let piece = Row { line: start_line, text: &text[start..end] };
            if bracket.starts_with(CLOSING) {
                finder.take(piece, true)?;
                depth = depth.saturating_sub(1);
            } else {
                // What leads up to a bracket, such as `vec!` or a key, is no row.
                opened_on = if depth == 0 { line } else { opened_on };
                depth += 1;
            }
            (start, start_line, after_bracket) = (end + 1, line, true);
        }
        (offset, line) = (offset + whole.len(), line + 1);
        // An inner list is one row however it is wrapped.
        if depth < 2 {
            let piece = Row { line: start_line, text: text[start..offset].trim_end_matches('\n') };
            finder.take(piece, depth > 0 || after_bracket)?;
            (start, start_line, after_bracket) = (offset, line, false);
        }
    }
    if depth > 0 {
        return Err(invalid!("line {opened_on}: this bracket is never closed, so the file may be cut short"));
    }
    while finder.rows.pop_if(|row| row.is_blank()).is_some() {}
    match finder.title {
        _ if !finder.rows.is_empty() => Ok(finder.rows),
        Some(words) => Err(not_a_row(words)),
        None => Err(invalid!("there are no rows of cells")),
    }
}

/// Whether a line is words with an aside in brackets, such as `Cellar (6 by 4)`.
fn is_title(line: &str) -> bool {
    line.starts_with(char::is_alphabetic) && line.matches(OPENING).count() == 1 && line.matches(CLOSING).count() == 1
}
