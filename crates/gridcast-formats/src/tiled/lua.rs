//! Tiled's Lua export: one table literal, which is rewritten as the JSON that it stands for.

use gridcast_core::support::{invalid, within};
use gridcast_core::{Error, Result};
use serde_json::{Number, Value};

use super::xml::{MOST_DEPTH, MOST_ELEMENTS};
use crate::files::{excerpt, line_at};

/// The key that `{ id = 3 }`, a property's reference to an object, gets. A class's member is written `["id"]`.
pub const REFERENCE: &str = "<object>";

/// Whether a text is a table that Tiled wrote, and not some other program's grid.
pub fn is_export(text: &str) -> bool {
    let sets = |key: &str| text.split(key).skip(1).any(|after| after.trim_start().starts_with('='));
    is_table(text) && sets("tilewidth") && (sets("luaversion") || text.contains("\"tilelayer\""))
}

pub fn is_table(text: &str) -> bool {
    Rewriter::new(text).skip_preamble().unwrap_or(false)
}

/// Values keep their lines, and their columns where there is room, so that errors give the file's.
pub fn json(text: &str) -> Result<String> {
    let mut rewriter = Rewriter::new(text);
    rewriter.skip_preamble()?;
    rewriter.value(0, false)?;
    if rewriter.take_word("return")? {
        rewriter.word()?;
    }
    rewriter.take(";")?;
    rewriter.skip_space()?;
    if rewriter.rest.is_empty() { Ok(rewriter.json) } else { Err(rewriter.expected("the end of the file")) }
}

struct Rewriter<'a> {
    text: &'a str,
    rest: &'a str,
    json: String,
    /// How much of the text has had its line ends copied.
    copied: usize,
    /// Where the current line starts in the text.
    text_line: usize,
    /// Where it starts in the JSON.
    json_line: usize,
    tables: usize,
}

impl<'a> Rewriter<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, rest: text, json: String::new(), copied: 0, text_line: 0, json_line: 0, tables: 0 }
    }

    fn position(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn blame(&self, error: Error) -> Error {
        error.at(format_args!("line {}", line_at(self.text, self.position())))
    }

    fn expected(&self, what: &str) -> Error {
        self.blame(match self.rest.lines().next() {
            Some(found) => invalid!("expected {what}, not {}", excerpt(found)),
            None => invalid!("the file is cut short"),
        })
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|symbol| !belongs(symbol)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Comments count as space.
    fn skip_space(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_start();
            let Some(comment) = self.rest.strip_prefix("--") else { return Ok(()) };
            self.rest = comment;
            if self.long_string()?.is_none() {
                self.take_while(|symbol| symbol != '\n');
            }
        }
    }

    fn take(&mut self, token: &str) -> Result<bool> {
        self.skip_space()?;
        Ok(self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some())
    }

    fn require(&mut self, token: &str) -> Result<()> {
        if self.take(token)? { Ok(()) } else { Err(self.expected(token)) }
    }

    /// A name or a number, which may be empty.
    fn word(&mut self) -> Result<&'a str> {
        self.skip_space()?;
        let start = self.position();
        loop {
            let part = self.take_while(|symbol| symbol.is_ascii_alphanumeric() || matches!(symbol, '_' | '.'));
            let may_have_sign = self.position() == start || part.ends_with(['e', 'E']);
            match self.rest.strip_prefix(['-', '+']) {
                Some(rest) if may_have_sign && !rest.starts_with('-') => self.rest = rest,
                _ => return Ok(&self.text[start..self.position()]),
            }
        }
    }

    fn take_word(&mut self, wanted: &str) -> Result<bool> {
        let before = self.rest;
        let is_there = self.word()? == wanted;
        if !is_there {
            self.rest = before;
        }
        Ok(is_there)
    }

    /// Passes `return`, `map =` or `local map =`, and tells whether a table follows.
    fn skip_preamble(&mut self) -> Result<bool> {
        self.take_word("local")?;
        let is_statement = self.take_word("return")? || (!self.word()?.is_empty() && self.take("=")?);
        self.skip_space()?;
        Ok(is_statement && self.rest.starts_with('{'))
    }

    /// Brings the JSON to the line and column that the text is at.
    fn catch_up(&mut self) {
        let position = self.position();
        for (offset, _) in self.text[self.copied..position].match_indices('\n') {
            self.json.push('\n');
            self.text_line = self.copied + offset + 1;
            self.json_line = self.json.len();
        }
        self.copied = position;
        let behind = (position - self.text_line).saturating_sub(self.json.len() - self.json_line);
        self.json.extend(std::iter::repeat_n(' ', behind));
    }

    fn value(&mut self, depth: usize, is_property: bool) -> Result<()> {
        self.skip_space()?;
        self.catch_up();
        if self.take("{")? {
            return self.table(depth + 1, is_property);
        }
        if let Some(text) = self.string()? {
            self.json += &Value::from(text).to_string();
            return Ok(());
        }
        let before = self.rest;
        match self.word()? {
            "nil" => self.json += "null",
            word @ ("true" | "false") => self.json += word,
            word => {
                let number =
                    word.parse::<i64>().ok().map(Number::from).or_else(|| Number::from_f64(word.parse().ok()?));
                let Some(number) = number else {
                    self.rest = before;
                    return Err(self.expected("a table, a string, a decimal number, true or false"));
                };
                self.json += &number.to_string();
            }
        }
        Ok(())
    }

    /// From after its opening brace. A table with keys becomes an object, and any other a list.
    fn table(&mut self, depth: usize, is_property: bool) -> Result<()> {
        self.tables += 1;
        within("the depth of nesting", depth, 0..=MOST_DEPTH).map_err(|error| self.blame(error))?;
        within("the number of tables", self.tables, 0..=MOST_ELEMENTS).map_err(|error| self.blame(error))?;
        let mut has_keys = None;
        while !self.take("}")? {
            let key = self.key(is_property)?;
            match has_keys.replace(key.is_some()) {
                None => self.json.push(if key.is_some() { '{' } else { '[' }),
                Some(had_keys) if had_keys == key.is_some() => self.json.push(','),
                Some(_) => return Err(self.blame(invalid!("a table mixes values with keys and values without"))),
            }
            if let Some(key) = &key {
                self.json += &format!("{}:", Value::from(key.as_str()));
            }
            self.value(depth, is_property || key.is_some_and(|key| key == "properties"))?;
            if !self.take(",")? && !self.take(";")? && !self.rest.starts_with('}') {
                return Err(self.expected("a comma or }"));
            }
        }
        self.json += has_keys.map_or("[]", |has_keys| if has_keys { "}" } else { "]" });
        Ok(())
    }

    /// The `name =` or `["name"] =` that comes next, if one does.
    fn key(&mut self, is_property: bool) -> Result<Option<String>> {
        let before = self.rest;
        if self.rest.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
            let name = self.word()?;
            if self.take("=")? {
                return Ok(Some(if is_property && name == "id" { REFERENCE } else { name }.to_owned()));
            }
        } else if self.long_string()?.is_none() && self.take("[")? {
            self.skip_space()?;
            let name = self.string()?.ok_or_else(|| self.expected("a key in quotes"))?;
            self.require("]")?;
            self.require("=")?;
            return Ok(Some(name));
        }
        self.rest = before;
        Ok(None)
    }

    fn string(&mut self) -> Result<Option<String>> {
        let Some(quote) = self.rest.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
            return Ok(self.long_string()?.map(str::to_owned));
        };
        self.rest = &self.rest[1..];
        // An escape gives a byte, and several may make one character.
        let mut bytes = Vec::new();
        loop {
            bytes.extend(self.take_while(|symbol| ![quote, '\\'].contains(&symbol)).bytes());
            if let Some(rest) = self.rest.strip_prefix(quote) {
                self.rest = rest;
                return Ok(Some(String::from_utf8_lossy(&bytes).into_owned()));
            }
            let (byte, rest) = escape(self.rest).ok_or_else(|| self.expected("an escape such as \\n or \\10"))?;
            bytes.push(byte);
            self.rest = rest;
        }
    }

    /// The text between `[[` and `]]`, or `[=[` and `]=]` and so on, if that comes next.
    fn long_string(&mut self) -> Result<Option<&'a str>> {
        let Some(after) = self.rest.strip_prefix('[') else { return Ok(None) };
        let (level, after) = after.split_at(after.len() - after.trim_start_matches('=').len());
        let Some(after) = after.strip_prefix('[') else { return Ok(None) };
        let unclosed = || self.blame(invalid!("a long string or comment is never closed"));
        let (text, rest) = after.split_once(&format!("]{level}]")).ok_or_else(unclosed)?;
        self.rest = rest;
        Ok(Some(text.strip_prefix('\n').unwrap_or(text)))
    }
}

/// The byte that a Lua 5.1 escape at the start of a text stands for, and what follows it.
fn escape(text: &str) -> Option<(u8, &str)> {
    const LETTERS: &str = "abfnrtv\\\"'\n";
    const BYTES: &[u8] = b"\x07\x08\x0c\n\r\t\x0b\\\"'\n";
    const MOST_DIGITS: usize = 3;
    let text = text.strip_prefix('\\')?;
    match text.bytes().take(MOST_DIGITS).take_while(u8::is_ascii_digit).count() {
        0 => LETTERS.find(text.chars().next()?).map(|index| (BYTES[index], &text[1..])),
        digits => Some((text[..digits].parse().ok()?, &text[digits..])),
    }
}
