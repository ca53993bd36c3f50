//! Cuts a text into what may be rows: bare lines, and the innermost lists and strings of source code.

use std::ops::Range;

use gridcast_core::Result;
use gridcast_core::internal::{invalid, within};

use super::cell::{QUOTES, Symbols, is_filler};
use super::row::{Above, Kind, Row, has_word, is_framed};

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];
/// What opens and closes a string of many lines.
const LONG_QUOTES: [&str; 4] = ["\"\"\"", "'''", "`", "\""];
const MOST_ROWS: usize = 1 << 20;
const DEEPEST: usize = 256;

/// A bracket that is not yet closed.
struct Open {
    line: usize,
    /// Where its contents start in the text.
    offset: usize,
    /// How many rows came before it.
    rows: usize,
    is_innermost: bool,
}

struct Scanner<'a> {
    text: &'a str,
    line: usize,
    rows: Vec<Row<'a>>,
    open: Vec<Open>,
    above: Above,
}

/// Every row and line of words, in order.
pub fn scan(text: &str) -> Result<Vec<Row<'_>>> {
    let mut scanner = Scanner { text, line: 0, rows: Vec::new(), open: Vec::new(), above: Above::Nothing };
    let mut offset = 0;
    for line in text.split('\n') {
        scanner.line += 1;
        scanner.take_line(offset, line)?;
        offset += line.len() + 1;
    }
    let after_words = scanner.rows.iter().rposition(|row| row.kind == Kind::Words).map_or(0, |last| last + 1);
    match scanner.open.iter().find(|open| open.rows >= after_words) {
        Some(open) => Err(invalid!("line {}: this bracket is never closed, so the file may be cut short", open.line)),
        None => Ok(scanner.rows),
    }
}

fn is_punctuation(text: &str) -> bool {
    text.chars().all(|symbol| is_filler(symbol) || "[]{}()`+\\".contains(symbol))
}

/// Where the contents of each string lie.
fn strings(text: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text.as_bytes()[from..].iter().position(|byte| matches!(byte, b'"' | b'\''))? + 1;
        let end = start + text[start..].find(char::from(text.as_bytes()[start - 1]))?;
        from = end + 1;
        Some(start..end)
    })
}

impl<'a> Scanner<'a> {
    fn take_line(&mut self, offset: usize, line: &'a str) -> Result<()> {
        if line.is_empty() {
            self.part(Above::EmptyLine);
            return Ok(());
        }
        let is_mark = |byte| matches!(byte, b'[' | b']' | b'{' | b'}' | b'(' | b')' | b'"' | b'\'' | b'`');
        let Some(first_mark) = line.bytes().position(is_mark) else { return self.push_bare(line) };
        let (before, after) = line.split_at(first_mark);
        // A Markdown fence comes along with a pasted grid.
        if after.starts_with("```") {
            self.part(Above::Break);
            return Ok(());
        }
        let is_code = is_punctuation(before) || has_word(before) || is_declaration(before);
        if let Some((quote, rest)) = lone_quote(after).filter(|_| !is_framed(line)) {
            let opens = is_code && !is_punctuation(rest);
            let start = line.len() - rest.len();
            if is_code || is_punctuation(rest) || rest.starts_with('.') && has_word(rest) {
                // A string of many lines may share its first and last line with code.
                let code = if is_code { 0..start - quote.len() } else { start..line.len() };
                if !is_code {
                    self.push_bare(before)?;
                }
                if line[code.clone()].contains(OPENING) || line[code.clone()].contains(CLOSING) {
                    self.take_code(offset + code.start..offset + code.end)?;
                }
                self.part(Above::Break);
                return if opens { self.push_bare(rest) } else { Ok(()) };
            }
        }
        let closes = !self.open.is_empty() && after.starts_with(CLOSING) && is_punctuation(after);
        let is_list = line.contains(',') || line.contains(';') && after.starts_with(QUOTES);
        let is_statement = line.trim_end().ends_with(OPENING) || line.trim_end().ends_with(");");
        if is_framed(line) || !(is_code || closes || is_list || is_statement) {
            return self.push_bare(line);
        }
        let count = self.rows.len();
        if self.open.is_empty() && line.trim_end().ends_with(OPENING) {
            self.part(Above::Break);
        }
        self.take_code(offset..offset + line.len())?;
        if self.rows.len() == count && has_word(line) && !line.trim_end().ends_with(OPENING) && !closes {
            self.push(Row { kind: Kind::Words, ..Row::new(self.line, line, false) })?;
        }
        Ok(())
    }

    /// Takes what lies between the brackets of one line.
    fn take_code(&mut self, range: Range<usize>) -> Result<()> {
        let line = &self.text[range.clone()];
        let mut quoted = strings(line).peekable();
        let mut start = 0;
        let mut last = None;
        for (at, byte) in line.bytes().enumerate() {
            if !matches!(byte, b'[' | b']' | b'{' | b'}' | b'(' | b')') {
                continue;
            }
            while quoted.next_if(|string| string.end < at).is_some() {}
            if quoted.peek().is_some_and(|string| string.contains(&at)) {
                continue;
            }
            let bracket = char::from(byte);
            if CLOSING.contains(&bracket) {
                if !holds_no_row(line, start..at) {
                    self.take_piece(&line[start..at], last, true)?;
                }
                self.close(range.start + at)?;
            } else {
                self.open(range.start + at + 1);
            }
            start = at + 1;
            last = Some(bracket);
        }
        self.take_piece(&line[start..], last, false)
    }

    /// Takes the strings in a piece of code, or else the piece itself. `last` is the bracket before it.
    fn take_piece(&mut self, piece: &'a str, last: Option<char>, is_closed: bool) -> Result<()> {
        let is_key = |string: &Range<usize>| piece[string.end + 1..].trim_start().starts_with(':');
        let is_setting = |string: &Range<usize>| {
            piece[..string.start - 1].trim_end().ends_with("\":") && !piece[string.clone()].contains(['#', '\\'])
        };
        let has_only_strings = || {
            let quoted_commas: usize = strings(piece).map(|string| piece[string].matches(',').count()).sum();
            strings(piece).count() + quoted_commas > piece.trim_matches(is_filler).matches(',').count()
        };
        let is_drawn = |string: Range<usize>| {
            let is_alone = !piece[..string.start].trim_start_matches(is_filler).contains([',', ';', '\t'])
                && piece[string.end..].trim_start_matches(is_filler).chars().all(|next| !next.is_alphanumeric());
            let text = &piece[string];
            let is_listed = !self.open.is_empty();
            match text.chars().count() {
                0 => false,
                1 => is_listed && is_alone && piece.matches(',').count() < 2,
                length => is_alone || text.contains('#') || length > 2 && is_listed && has_only_strings(),
            }
        };
        // A list of strings has a row in each, unless each is one cell.
        if strings(piece).take(2).any(is_drawn) {
            for string in strings(piece).filter(|string| !is_key(string) && !is_setting(string)) {
                for text in piece[string].split_terminator("\\n") {
                    self.push(Row::new(self.line, text, true))?;
                }
            }
            return Ok(());
        }
        let mut piece = piece.trim_start_matches(|symbol: char| symbol.is_whitespace() || symbol == ',');
        if last.is_some_and(|last| CLOSING.contains(&last)) {
            // Lua numbers a list from 0 with `{[0]= 1, 1}`.
            piece = piece.strip_prefix('=').filter(|_| is_closed).unwrap_or_default();
        }
        if piece.chars().all(is_filler) && !piece.contains(',') || piece.trim() == "+" {
            return Ok(());
        }
        self.push(Row::new(self.line, piece, is_closed && last.is_some()))
    }

    fn open(&mut self, offset: usize) {
        if let Some(outer) = self.open.last_mut() {
            outer.is_innermost = false;
        }
        if self.open.len() < DEEPEST {
            self.open.push(Open { line: self.line, offset, rows: self.rows.len(), is_innermost: true });
        }
    }

    fn close(&mut self, offset: usize) -> Result<()> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let held = &self.rows[open.rows..];
        if held.len() < 2 && (held.is_empty() || open.line == self.line) {
            return Ok(());
        }
        if open.is_innermost && self.is_wrapped_row(&open, offset) {
            self.above = held[0].above;
            self.rows.truncate(open.rows);
            return self.push(Row::new(open.line, self.text[open.offset..offset].trim(), true));
        }
        self.rows[open.rows].above = Above::Break;
        self.part(Above::Break);
        Ok(())
    }

    /// Whether the lines of a list within a list are one long row, and not the rows of a flat array.
    fn is_wrapped_row(&self, list: &Open, end: usize) -> bool {
        let lines = &self.rows[list.rows..];
        let before = self.text[..list.offset - 1].trim_end_matches(|symbol: char| {
            symbol.is_alphanumeric() || symbol.is_whitespace() || matches!(symbol, '!' | '_')
        });
        let is_inner = !self.open.is_empty() && before.ends_with([',', '[', '{', ']']);
        let count = lines[0].fields().count();
        let is_grid = lines.len() > 2 && count > 1 && lines.iter().all(|line| line.fields().count() == count);
        // Lua opens a string of many lines with `[[`.
        let is_string = lines[0].line > list.line && !self.text[list.offset..end].contains(',');
        is_inner
            && !is_grid
            && !is_string
            && lines
                .iter()
                .all(|line| (!line.is_enclosed || line.text.chars().count() == 1) && line.kind != Kind::Words)
    }

    fn part(&mut self, by: Above) {
        if by > self.above {
            self.above = by;
        }
    }

    fn push_bare(&mut self, line: &'a str) -> Result<()> {
        let line = line.strip_suffix("\\n\\").unwrap_or(line);
        // An array of binary numbers has a row in each.
        let bits = line.trim_matches(is_filler).strip_prefix("0b");
        let bits = bits.filter(|bits| bits.bytes().all(|bit| matches!(bit, b'0' | b'1')));
        self.push(Row::new(self.line, bits.unwrap_or(line), bits.is_some()))
    }

    fn push(&mut self, mut row: Row<'a>) -> Result<()> {
        let is_in_array = !self.open.is_empty() && (row.is_enclosed || row.symbols.has(','));
        if row.is_blank() && !row.is_enclosed && self.open.last().is_some_and(|open| !open.is_innermost) {
            return Ok(());
        }
        row.above = std::mem::take(&mut self.above);
        if is_in_array && row.above == Above::EmptyLine {
            row.above = Above::Nothing;
        }
        self.rows.push(row);
        if self.rows.len() > MOST_ROWS {
            let error = within("the number of lines, lists and strings", self.rows.len(), 0..=MOST_ROWS);
            error.map_err(|error| error.at(format_args!("line {}", self.line)))?;
        }
        Ok(())
    }
}

/// Whether a text is like `m = ` or `$m=`.
fn is_declaration(text: &str) -> bool {
    text.contains('=') && Symbols::of(text).meets(Symbols::LETTERS) && !text.contains("==")
}

/// A quote that starts or ends a string of many lines, and what follows it.
fn lone_quote(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(OPENING);
    let (quote, rest) = LONG_QUOTES.into_iter().find_map(|quote| Some((quote, text.strip_prefix(quote)?)))?;
    (!rest.contains(quote)).then_some((quote, rest))
}

/// Whether some brackets are those of `map[4][6]`, `[0] =`, `draw(x, y, 1)` or `(ii)`.
fn holds_no_row(line: &str, contents: Range<usize>) -> bool {
    let before = &line[..contents.start];
    let inside = &line[contents.clone()];
    let follows_name = |bracket| before.strip_suffix(bracket).is_some_and(|name| name.ends_with(char::is_alphanumeric));
    let is_assigned = line[contents.end + 1..].trim_start().starts_with('=');
    let names_variables = || !inside.contains(QUOTES) && inside.contains(|symbol: char| symbol.is_ascii_lowercase());
    let is_index = follows_name('[') || before.ends_with("][") && !inside.contains(',');
    let is_aside = before.ends_with('(') && !inside.contains(is_filler);
    is_assigned || is_index || is_aside || follows_name('(') && names_variables()
}
