//! Cuts a text into rows: bare lines, and the innermost lists and the strings of source code. Comments are left out.

use std::borrow::Cow;
use std::mem::take;

use gridcast_core::Result;
use gridcast_core::support::{invalid, within};

use super::cell::{ROOM, is_filler, whole_number};
use super::row::{Above, Kind, Layout, Row, first_word, is_framed};
use super::tokens::{Quoted, Token, Tokens, unescaped};

const MOST_ROWS: usize = 1 << 20;
const DEEPEST: usize = 256;

/// A bracket that is not yet closed.
struct Open {
    line: usize,
    /// How many rows came before it.
    rows: usize,
    is_innermost: bool,
}

/// What lies between two brackets or line ends.
#[derive(Default)]
struct Piece<'a> {
    text: Cow<'a, str>,
    /// The strings that are long enough to be rows.
    strings: Vec<Quoted<'a>>,
    short_strings: usize,
    /// The bracket before it on its line.
    after: Option<char>,
    /// That bracket follows a name or another's end, as in `map[4][6]`.
    is_subscript: bool,
}

#[derive(Default)]
struct Scanner<'a> {
    line: usize,
    rows: Vec<Row<'a>>,
    open: Vec<Open>,
    above: Above,
}

/// Every row and line of words, in order.
pub fn scan(text: &str) -> Result<Vec<Row<'_>>> {
    let mut scanner = Scanner::default();
    let mut tokens = Tokens::new(text);
    while let Some(line) = tokens.peek_line() {
        scanner.line = tokens.line;
        if line.trim_start().starts_with("```") {
            scanner.above = Above::Break;
            tokens.skip_line();
        } else if scanner.is_drawn(line) {
            scanner.push(line.into(), false)?;
            tokens.skip_line();
        } else {
            scanner.take_line(&mut tokens, line)?;
        }
    }
    let after_words = scanner.rows.iter().rposition(|row| row.kind == Kind::Words).map_or(0, |last| last + 1);
    match scanner.open.iter().find(|open| open.rows >= after_words) {
        Some(open) => Err(invalid!("line {}: this bracket is never closed, so the file may be cut short", open.line)),
        None => Ok(scanner.rows),
    }
}

impl<'a> Scanner<'a> {
    /// Whether a line's marks are all cells. Under a wall of `#`, a line that begins with one is no comment.
    fn is_drawn(&self, line: &str) -> bool {
        let is_under_wall =
            self.above == Above::Nothing && self.rows.last().is_some_and(|row| row.text.starts_with('#'));
        match self.open.last() {
            Some(open) => open.is_innermost && is_framed(line) && first_word(line).is_none(),
            None => is_framed(line) || is_under_wall && line.starts_with("# ") && !line.contains("//"),
        }
    }

    fn take_line(&mut self, tokens: &mut Tokens<'a>, line: &'a str) -> Result<()> {
        let rows = self.rows.len();
        let depth = self.open.len();
        let mut piece = Piece::default();
        while let Some(token) = tokens.next(!self.open.is_empty()) {
            match token {
                Token::Text(text) => piece.text += text,
                Token::Quoted(string) => {
                    piece.text += string.source;
                    if string.contents.chars().nth(ROOM - 1).is_none() {
                        piece.short_strings += 1;
                    } else if piece.strings.len() <= MOST_ROWS {
                        piece.strings.push(string);
                    }
                }
                Token::Bracket(bracket) => {
                    let follows_name = piece.text.ends_with(char::is_alphanumeric);
                    let is_subscript = follows_name || piece.text.is_empty() && piece.after.is_some();
                    self.take_piece(piece, Some(bracket))?;
                    match bracket {
                        '[' | '{' | '(' => self.open(),
                        _ => self.close(),
                    }
                    piece = Piece { after: Some(bracket), is_subscript, ..Piece::default() };
                }
            }
        }
        let has_brackets = piece.after.is_some();
        if !has_brackets && piece.text.is_empty() && depth == 0 {
            self.above = self.above.max(Above::EmptyLine);
        }
        self.take_piece(piece, None)?;
        // Brackets that hold no row belong to a statement, a title or a drawing.
        let is_whole =
            has_brackets && self.rows.len() == rows && depth == 0 && !line.trim_end().ends_with(['[', '{', '(']);
        if is_whole { self.push(line.into(), false) } else { Ok(()) }
    }

    /// `before` is the bracket that ends the piece.
    fn take_piece(&mut self, piece: Piece<'a>, before: Option<char>) -> Result<()> {
        let Piece { text, strings, short_strings, after, is_subscript } = piece;
        let ends = [text.split(',').next(), text.rsplit(',').next()];
        let has_numbers = || ends.iter().flatten().any(|field| whole_number(field.trim()).is_some());
        let is_csv = self.open.is_empty() && strings.len() > 1;
        if strings.len() > short_strings && !is_csv && !has_numbers() {
            return strings.into_iter().try_for_each(|string| self.take_string(string));
        }
        let is_empty = text.trim_matches(|symbol| is_filler(symbol) || symbol == '+').is_empty();
        let is_list = text.trim().contains(is_filler);
        match (after, before) {
            (_, Some('[' | '{' | '(')) if !text.starts_with(char::is_numeric) || !text.contains(',') => Ok(()),
            (Some('('), Some(')')) if !is_list || text.contains(char::is_lowercase) && short_strings == 0 => Ok(()),
            (Some('['), Some(']')) if !is_list && is_subscript => Ok(()),
            (Some('[' | '{' | '('), Some(']' | '}' | ')')) if text.len() > 1 => self.push(text, true),
            // Lua numbers a list from 0 with `{[0]= 1, 1}`.
            (Some(']'), Some('}')) if text.starts_with('=') => self.push(text[1..].to_owned().into(), true),
            (Some(']' | '}' | ')'), _) | (Some(_), Some(_)) => Ok(()),
            _ if text.is_empty() || is_empty && !self.open.is_empty() => Ok(()),
            _ => match text.trim_matches(is_filler).strip_prefix("0b") {
                Some(bits) if bits.chars().all(|bit| bit.is_digit(2)) => self.push(bits.to_owned().into(), true),
                _ => self.push(text, false),
            },
        }
    }

    /// Each line of a string is a row, and so is what ends in `\n`.
    fn take_string(&mut self, string: Quoted<'a>) -> Result<()> {
        for (text, line) in string.contents.split('\n').zip(string.line..) {
            self.line = line;
            match text {
                "" => self.above = self.above.max(Above::EmptyLine),
                _ if string.is_raw || !text.contains('\\') => self.push(text.into(), true)?,
                _ => unescaped(text).lines().try_for_each(|row| self.push(row.to_owned().into(), true))?,
            }
        }
        Ok(())
    }

    fn open(&mut self) {
        if let Some(outer) = self.open.last_mut() {
            outer.is_innermost = false;
        }
        if self.open.len() < DEEPEST {
            self.open.push(Open { line: self.line, rows: self.rows.len(), is_innermost: true });
        }
    }

    /// The rows of an array are parted from all others.
    fn close(&mut self) {
        let Some(open) = self.open.pop() else { return };
        let held = &self.rows[open.rows..];
        if open.is_innermost && !self.open.is_empty() && is_wrapped_row(held) {
            let text = held.iter().map(|line| &*line.text).collect::<Vec<_>>().join(" ");
            let row = Row { above: held[0].above, ..Row::new(open.line, text.into(), true) };
            self.rows.truncate(open.rows);
            self.rows.push(row);
        } else if held.len() > 1 {
            self.rows[open.rows].above = Above::Break;
            self.above = Above::Break;
        }
    }

    fn push(&mut self, text: Cow<'a, str>, is_enclosed: bool) -> Result<()> {
        self.rows.push(Row { above: take(&mut self.above), ..Row::new(self.line, text, is_enclosed) });
        let count = within("the number of lines, lists and strings", self.rows.len(), 0..=MOST_ROWS);
        count.map(drop).map_err(|error| error.at(format_args!("line {}", self.line)))
    }
}

/// Whether the lines of a list within a list are one long row, and not the rows of a flat array.
fn is_wrapped_row(lines: &[Row]) -> bool {
    let Some(first) = lines.first().filter(|first| first.layout != Layout::Packed) else { return false };
    let count = first.fields().count();
    let is_grid = lines.len() >= ROOM && count > 1 && lines.iter().all(|line| line.fields().count() == count);
    !is_grid && lines.iter().all(|line| !line.is_enclosed && line.kind == Kind::Cells)
}
