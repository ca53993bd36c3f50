//! Tells a header from the titles and comments around it.

use super::names::{Column, Name, is_unit};
use super::records::count_numbers;

/// What NumPy and MATLAB put before a header.
const COMMENT_MARKS: [char; 2] = ['#', '%'];
const BRACKETS: [char; 2] = ['(', '['];
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const OF_A_SENTENCE: &str = "and or is are of the then";

/// A row of words, which may turn out to name the columns.
pub struct Header {
    pub names: Vec<Name>,
    pub byte: u64,
    /// It is a comment, or its words are parted only by spaces, so it could as well be a sentence.
    pub may_be_prose: bool,
}

/// Names from words, giving a unit that stands apart, as in `x [m] y [m]`, back to its name.
fn from_words<'a>(words: impl Iterator<Item = &'a str>) -> Vec<Name> {
    let mut fields: Vec<String> = Vec::new();
    for word in words.filter(|word| !word.trim_start_matches(COMMENT_MARKS).is_empty()) {
        match fields.last_mut() {
            Some(last) if word.starts_with(BRACKETS) && !last.starts_with(BRACKETS) => *last += &format!(" {word}"),
            _ => fields.push(word.to_owned()),
        }
    }
    fields.iter().map(|field| Name::of(field)).collect()
}

impl Header {
    /// `None` for a row that holds a number.
    pub fn of(fields: &[String], is_spaced: bool, byte: u64) -> Option<Self> {
        if count_numbers(fields) > 0 {
            return None;
        }
        let is_loose = is_spaced || fields.len() == 1;
        let line = fields.join(" ");
        // A label may come first, as in `# columns: x y yaw`.
        let list = line.split_once(": ").map_or(line.as_str(), |(_, list)| list);
        let names = if !is_loose {
            fields.iter().map(|field| Name::of(field)).collect()
        } else if list.contains(SEPARATORS) {
            // A header that was typed into a script need not be parted as the rows are.
            list.split(SEPARATORS).map(|field| Name::of(field.trim())).collect()
        } else if is_spaced && list == line {
            from_words(fields.iter().map(String::as_str))
        } else {
            from_words(list.split_whitespace())
        };
        Some(Self { names, byte, may_be_prose: is_loose || line.starts_with(COMMENT_MARKS) })
    }

    /// Adds the units from the row below, if that is what it holds.
    pub fn take_units(&mut self, below: &Self) -> bool {
        let worded = below.names.iter().filter(|name| name.text.contains(char::is_alphanumeric)).count();
        let units = below.names.iter().filter(|name| is_unit(&name.text)).count();
        let are_units = units > 0 && 2 * units >= worded && below.names.len() <= self.names.len();
        if are_units {
            for (name, unit) in self.names.iter_mut().zip(&below.names).filter(|(_, unit)| is_unit(&unit.text)) {
                *name = Name::of(&format!("{} {}", name.text, unit.text));
            }
        }
        are_units
    }

    fn has(&self, column: Column) -> bool {
        self.names.iter().any(|name| name.column == Some(column))
    }

    pub fn has_position(&self) -> bool {
        self.has(Column::X) && self.has(Column::Y)
    }

    /// How well it suits rows of `width` values that should hold `wanted`; `None` if it is only a title.
    pub fn fit(&self, wanted: &[Column], width: usize) -> Option<(bool, bool)> {
        let is_as_wide = self.names.len() == width;
        let within = &self.names[..width.min(self.names.len())];
        let has_all = wanted.iter().all(|&column| within.iter().any(|name| name.column == Some(column)));
        let is_sentence =
            self.names.iter().any(|name| name.says(OF_A_SENTENCE)) && !self.names.iter().any(|name| name.is_other);
        let is_header = if self.may_be_prose {
            has_all || (is_as_wide && self.has_position() && !is_sentence)
        } else {
            is_as_wide || self.has_position()
        };
        is_header.then_some((self.has_position(), is_as_wide || !self.may_be_prose))
    }
}
