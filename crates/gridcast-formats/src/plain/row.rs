//! A line, list or string that may be a row of the map, and how words are told from cells.

use std::borrow::Cow;

use super::cell::{Cell, ROOM, Symbols, is_filler};

/// The fields that are looked at to judge a row.
pub const SAMPLE: usize = 16;

/// In the order in which they are tried, since a comma may be a decimal mark.
pub const SEPARATORS: [char; 4] = [';', '\t', '|', ','];

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// A cell for each character.
    Packed,
    Spaced,
    Separated(char),
}

impl Layout {
    /// The first separator that leaves mostly cells between its marks.
    pub fn of_row(text: &str, symbols: Symbols) -> Self {
        let inner = text.trim_matches(is_filler);
        let is_cell = |field: &str| Cell::parse(field).is_some();
        let parts_cells = |&mark: &char| {
            let filled = text.split(mark).map(bare).filter(|field| !field.is_empty());
            // Bars are walls as often as separators.
            let is_mark = symbols.has(mark) && (mark != '|' || symbols.meets(Symbols::WALLS));
            is_mark
                && (inner.contains(mark) || inner.chars().nth(ROOM - 1).is_none())
                && is_mostly(filled.take(SAMPLE), is_cell)
        };
        if let Some(mark) = SEPARATORS.into_iter().find(parts_cells) {
            return Self::Separated(mark);
        }
        // Numbers may be lined up in columns, but among symbols a run of spaces is floor.
        let mut words = inner.split_ascii_whitespace().take(SAMPLE);
        let is_spaced = symbols.has(' ')
            && inner.contains(' ')
            && match symbols.meets(Symbols::DIGITS) && !symbols.has('#') {
                true => is_mostly(words, |word| is_cell(word) && !word.starts_with("00")),
                false => words.all(is_cell) && !inner.contains("  "),
            };
        if is_spaced { Self::Spaced } else { Self::Packed }
    }
}

#[inline]
pub fn bare(field: &str) -> &str {
    field.trim_matches(|symbol: char| symbol.is_whitespace() || matches!(symbol, '"' | '\''))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Cells,
    /// Only spaces or separators.
    Blank,
    /// Prose or code.
    Words,
    /// Words that belong to the rows beside them: the name of a room, or a mistake.
    Slip,
}

/// What lies between a row and the one before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Above {
    #[default]
    Nothing,
    EmptyLine,
    /// The start or end of an array.
    Break,
}

pub struct Row<'a> {
    pub line: usize,
    pub text: Cow<'a, str>,
    pub symbols: Symbols,
    /// How it would be read if it stood alone.
    pub layout: Layout,
    pub kind: Kind,
    pub above: Above,
    /// Whether it has brackets or quotes of its own.
    pub is_enclosed: bool,
}

impl<'a> Row<'a> {
    pub fn new(line: usize, text: Cow<'a, str>, is_enclosed: bool) -> Self {
        let symbols = Symbols::of(&text);
        let layout = Layout::of_row(&text, symbols);
        let mut row = Self { line, text, symbols, layout, kind: Kind::Cells, above: Above::Nothing, is_enclosed };
        if row.text.chars().all(is_filler) {
            row.kind = Kind::Blank;
        } else if is_assignment(&row.text) || layout == Layout::Packed && row.has_words() {
            row.kind = Kind::Words;
        }
        row
    }

    pub fn is_blank(&self) -> bool {
        self.kind == Kind::Blank
    }

    /// What lies between spaces and separators.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.text.split(is_filler).filter(|field| !field.is_empty())
    }

    /// Whether it has a word, or is a list of fractions or of names such as `x1`.
    pub fn has_words(&self) -> bool {
        let is_fraction = |field: &str| field.contains('.') && field.trim_end_matches('f').parse::<f64>().is_ok();
        let is_other = |field: &str| Cell::parse(field).is_none() && (self.symbols.has(',') || is_fraction(field));
        let has_letters = self.symbols.meets(Symbols::LETTERS);
        let may_list = self.symbols.meets(Symbols::DIGITS) && (has_letters || self.symbols.has('.'));
        let is_list =
            || self.fields().nth(1).is_some() && !is_mostly(self.fields().take(SAMPLE), |field| !is_other(field));
        has_letters && first_word(&self.text).is_some() || may_list && is_list()
    }

    /// Whether it is a line such as `=====`, or Markdown's `|---|---|`.
    pub fn is_rule(&self) -> bool {
        let is_line = self.symbols.is_within(Symbols::of("=-~* \t")) && self.fields().nth(1).is_none();
        is_line || self.symbols.is_within(Symbols::of("|-: ")) && self.text.contains("---")
    }

    /// The numbers of a short line such as `20 20`, `6x4` or `S 3 4`, which may give a size, a count or a place.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        let is_label = |field: &&str| field.len() == 1 && field.starts_with(char::is_alphabetic);
        let fields = self.fields().skip_while(is_label).flat_map(|field| field.split_terminator(['x', 'X', '×']));
        let numbers = fields.filter(|field| !field.is_empty()).take(SAMPLE).map(|field| field.parse().ok());
        numbers.collect::<Option<Vec<_>>>().filter(|numbers| (1..SAMPLE).contains(&numbers.len()))
    }
}

/// Whether more than half of the items pass.
pub fn is_mostly<T>(items: impl IntoIterator<Item = T>, mut passes: impl FnMut(T) -> bool) -> bool {
    items.into_iter().map(|item| if passes(item) { 1_i64 } else { -1 }).sum::<i64>() > 0
}

/// Where three different letters first stand together. Drawings repeat a letter three times running, and words do not.
pub fn first_word(text: &str) -> Option<usize> {
    let is_word = |run: &&str| {
        let letters = || run.chars();
        let first = letters().next();
        let second = letters().find(|&letter| Some(letter) != first);
        let mut triples = letters().zip(letters().skip(1)).zip(letters().skip(2));
        letters().any(|letter| ![first, second].contains(&Some(letter))) && !triples.any(|((a, b), c)| a == b && b == c)
    };
    let word = text.split(|symbol: char| !symbol.is_alphabetic()).filter(|run| run.len() >= ROOM).find(is_word)?;
    Some(word.as_ptr().addr() - text.as_ptr().addr())
}

/// Whether a text begins like `w = 6`, `x += 1` or `h: 4`.
fn is_assignment(text: &str) -> bool {
    let name = text.trim_start().strip_prefix(char::is_alphabetic).unwrap_or_default();
    let value = name.trim_start_matches(char::is_alphanumeric).trim_start_matches([' ', '+']).strip_prefix(['=', ':']);
    value.is_some_and(|value| !value.starts_with(['=', ':']))
}

/// Whether a line begins and ends with the same wall, as drawings do and code does not.
pub fn is_framed(line: &str) -> bool {
    let line = line.trim();
    let is_wall = |first: char| !is_filler(first) && !first.is_numeric() && !"[]{}()`".contains(first);
    let is_code = |first: char| first.is_alphabetic() && first_word(line).is_some() || line.starts_with("/*");
    let mut symbols = line.chars();
    symbols.next().is_some_and(|first| is_wall(first) && symbols.next_back() == Some(first) && !is_code(first))
}
