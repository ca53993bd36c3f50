//! Counts what a level's text holds, in one pass and no memory. Parsed, a table takes a kilobyte and a number a hundred
//! bytes, so a text that is far past a limit must be refused before that.

use std::collections::HashMap;

use gridcast_core::support::invalid;
use gridcast_core::{Result, limits};
use toml_parser::lexer::TokenKind;

use crate::files::{excerpt, line_at};

/// The top-level keys that hold many tables, and how many.
const MOST_TABLES: [(&str, usize); 8] = [
    ("legend", limits::TILES),
    ("textures", limits::TEXTURES),
    ("sprites", limits::SPRITES),
    ("lights", limits::LIGHTS),
    ("objects", limits::OBJECTS),
    ("doors", limits::OBJECTS),
    ("lifts", limits::OBJECTS),
    ("pushwalls", limits::OBJECTS),
];
/// Under any other key. A few too many are left to the parser, whose message says more.
const MOST_STRAY_TABLES: usize = 1024;
/// More words than any table needs, and more than any list outside the tables does.
const WORDS_A_TABLE: usize = 128;
const LOOSE_WORDS: usize = 4 * limits::TEXTURES;
/// What lies under these keys has limits of its own, or none.
const UNCOUNTED: [&str; 5] = ["properties", "points", "storeys", "boxes", "lift"];

/// What lies under one top-level key.
#[derive(Default)]
struct Tally {
    tables: usize,
    words: usize,
}

impl Tally {
    fn check(&self, key: &str) -> Result<()> {
        // The table that holds the others counts too.
        let most = MOST_TABLES.iter().find(|(known, _)| *known == key).map_or(MOST_STRAY_TABLES, |&(_, most)| most);
        if self.tables > most + 1 {
            return Err(invalid!("{} has more than {most} entries, which is the limit", excerpt(key)));
        }
        match LOOSE_WORDS + WORDS_A_TABLE * self.tables {
            most if self.words > most => {
                Err(invalid!("{} has over {most} values, more than a level can use", excerpt(key)))
            }
            _ => Ok(()),
        }
    }
}

/// Where the last token stood.
#[derive(Default)]
struct Place<'a> {
    /// The top-level key.
    key: &'a str,
    /// Brackets open in a value.
    depth: usize,
    is_within_line: bool,
    is_in_header: bool,
    /// The words of the last header, if there has been one.
    header: Option<Vec<&'a str>>,
    /// The depth at which a value began that is not counted.
    uncounted_from: Option<usize>,
}

impl<'a> Place<'a> {
    /// Moves past a token, and says whether that adds a table and whether it adds a word.
    fn pass(&mut self, kind: TokenKind, text: &'a str) -> [bool; 2] {
        use TokenKind::{Comma, Comment, Dot, Equals, Newline, Whitespace};
        use TokenKind::{LeftCurlyBracket, LeftSquareBracket, RightCurlyBracket, RightSquareBracket};
        let starts_line = self.depth == 0 && !self.is_within_line;
        self.is_within_line = kind != Newline && (self.is_within_line || !matches!(kind, Whitespace | Comment));
        if self.uncounted_from == Some(self.depth) && matches!(kind, Comma | RightCurlyBracket | Newline) {
            self.uncounted_from = None;
        }
        match kind {
            Newline => return [std::mem::take(&mut self.is_in_header), false],
            Whitespace | Comment | Dot | Equals | Comma => return [false; 2],
            LeftSquareBracket if starts_line => {
                self.is_in_header = true;
                self.header = Some(Vec::new());
            }
            LeftSquareBracket | RightSquareBracket if self.is_in_header => {}
            LeftSquareBracket | LeftCurlyBracket => self.depth += 1,
            RightSquareBracket | RightCurlyBracket => self.depth = self.depth.saturating_sub(1),
            _ => self.pass_word(text.trim_matches(['"', '\'']), starts_line),
        }
        [kind == LeftCurlyBracket, true]
    }

    fn pass_word(&mut self, word: &'a str, starts_line: bool) {
        match &mut self.header {
            Some(header) if self.is_in_header => {
                // A level has no counted key that is deeper than this.
                header.extend((header.len() < 3).then_some(word));
                self.key = header[0];
            }
            None if starts_line => self.key = word,
            _ => {}
        }
        if UNCOUNTED.contains(&word) && !self.is_in_header {
            self.uncounted_from.get_or_insert(self.depth);
        }
    }

    fn is_counted(&self) -> bool {
        self.uncounted_from.is_none() && !self.header.iter().flatten().any(|word| UNCOUNTED.contains(word))
    }
}

pub fn check(text: &str) -> Result<()> {
    let mut tallies: HashMap<&str, Tally> = HashMap::new();
    let mut place = Place::default();
    for token in toml_parser::Source::new(text).lex() {
        let start = token.span().start();
        let [is_table, is_word] = place.pass(token.kind(), &text[start..token.span().end()]);
        if (is_table || is_word) && place.is_counted() {
            // Unknown keys share one tally, so that a million of them are refused too.
            let is_known = MOST_TABLES.iter().any(|(known, _)| *known == place.key);
            let tally = tallies.entry(if is_known { place.key } else { "" }).or_default();
            tally.tables += usize::from(is_table);
            tally.words += usize::from(is_word);
            tally.check(place.key).map_err(|error| error.at(format_args!("line {}", line_at(text, start))))?;
        }
    }
    Ok(())
}
