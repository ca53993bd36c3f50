//! A line, list or string that may be a row of the map, and how words are told from cells.

use super::cell::{Cell, Symbols, is_filler};

/// The fields that are looked at to judge a row.
const SAMPLE: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Cells,
    /// Only spaces or separators.
    Blank,
    /// Prose or code.
    Words,
    /// Words between two walls, such as the name of a room.
    Label,
}

/// What lies between a row and the one before it.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Above {
    #[default]
    Nothing,
    EmptyLine,
    /// The start or end of an array.
    Break,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub line: usize,
    /// It spans lines if its brackets do.
    pub text: &'a str,
    pub symbols: Symbols,
    pub kind: Kind,
    pub above: Above,
    /// Whether it has brackets or quotes of its own.
    pub is_enclosed: bool,
}

impl<'a> Row<'a> {
    pub fn new(line: usize, text: &'a str, is_enclosed: bool) -> Self {
        let symbols = Symbols::of(text);
        let mut row = Self { line, text, symbols, kind: Kind::Cells, above: Above::Nothing, is_enclosed };
        let has_letters = symbols.meets(Symbols::LETTERS.and(Symbols::NOT_ASCII));
        if text.chars().all(is_filler) {
            row.kind = Kind::Blank;
        } else if has_letters && (has_word(text) || is_assignment(text)) || row.lists_other_things() {
            row.kind = Kind::Words;
        }
        row
    }

    pub fn is_blank(&self) -> bool {
        self.kind == Kind::Blank
    }

    /// What lies between spaces and separators.
    pub fn fields(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.text.split(is_filler).filter(|field| !field.is_empty())
    }

    pub fn is_mostly_cells(&self) -> bool {
        is_mostly(self.fields().take(SAMPLE), |field| Cell::parse(field).is_some())
    }

    /// Whether it is a list of fractions or of names such as `x1`.
    fn lists_other_things(&self) -> bool {
        let is_fraction = |field: &str| field.contains('.') && field.trim_end_matches('f').parse::<f64>().is_ok();
        let is_name = |field: &str| self.symbols.has(',') && field.starts_with(char::is_alphabetic);
        let is_other = |field: &str| Cell::parse(field).is_none() && (is_fraction(field) || is_name(field));
        // A drawing may have digits for walls and dots for floor.
        let is_drawn = || self.fields().nth(1).is_none();
        self.symbols.meets(Symbols::DIGITS)
            && self.symbols.meets(Symbols::FILLER)
            && is_mostly(self.fields().take(SAMPLE), is_other)
            && !is_drawn()
    }

    /// The numbers of a line such as `20 20`, `6x4` or `S 3 4`, which may give a size, a count or a place.
    pub fn few_numbers(&self) -> Option<Vec<usize>> {
        const MOST: usize = 4;
        const LONGEST_LINE: usize = 24;
        let text = self.text.trim_matches(is_filler);
        if text.len() > LONGEST_LINE || self.text.trim_end().contains("   ") {
            return None;
        }
        let named = text.strip_prefix(|symbol: char| symbol.is_ascii_alphabetic());
        let text = named.filter(|rest| rest.starts_with(is_filler)).unwrap_or(text);
        let fields = text.split(|symbol| is_filler(symbol) || matches!(symbol, 'x' | 'X' | '×'));
        let numbers: Vec<usize> =
            fields.filter(|field| !field.is_empty()).map(|field| field.parse().ok()).collect::<Option<_>>()?;
        (1..=MOST).contains(&numbers.len()).then_some(numbers)
    }
}

/// Whether more than half of the items pass.
pub fn is_mostly<T>(items: impl IntoIterator<Item = T>, mut passes: impl FnMut(T) -> bool) -> bool {
    items.into_iter().map(|item| if passes(item) { 1_i64 } else { -1 }).sum::<i64>() > 0
}

/// Whether three different letters stand together. Drawings repeat a letter three times running, and words do not.
pub fn has_word(text: &str) -> bool {
    text.split(|symbol: char| !symbol.is_alphabetic()).filter(|run| run.len() >= 3).any(|run| {
        let letters = || run.chars();
        let first = letters().next();
        let second = letters().find(|&letter| Some(letter) != first);
        let mut triples = letters().zip(letters().skip(1)).zip(letters().skip(2));
        letters().any(|letter| ![first, second].contains(&Some(letter))) && !triples.any(|((a, b), c)| a == b && b == c)
    })
}

/// Whether a text begins like `w = 6`, `x += 1` or `h: 4`.
fn is_assignment(text: &str) -> bool {
    let text = text.trim_start();
    let rest = text.trim_start_matches(char::is_alphanumeric);
    let mut rest = rest.strip_prefix(" +").or(rest.strip_prefix(" -")).unwrap_or(rest).trim_start().chars();
    let is_sign = |symbol| matches!(symbol, Some('=' | ':'));
    text.starts_with(char::is_alphabetic) && is_sign(rest.next()) && !is_sign(rest.next())
}

/// Whether a line begins and ends with the same wall, as drawings do and code does not.
pub fn is_framed(line: &str) -> bool {
    let mut symbols = line.trim().chars();
    symbols.next().is_some_and(|first| {
        !first.is_alphanumeric() && !is_filler(first) && !"[]{}()".contains(first) && symbols.next_back() == Some(first)
    })
}
