//! The brackets, strings and comments that most programming languages share.

const QUOTES: [&str; 5] = ["\"\"\"", "'''", "\"", "'", "`"];

pub enum Token<'a> {
    Text(&'a str),
    Bracket(char),
    Quoted(Quoted<'a>),
}

pub struct Quoted<'a> {
    /// With its quotes.
    pub source: &'a str,
    pub contents: &'a str,
    pub line: usize,
    pub is_raw: bool,
}

pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
    line_start: usize,
    pub line: usize,
    /// A `/*` that is never closed is part of a drawing or of a path.
    last_comment_end: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let last_comment_end = text.match_indices('*').rfind(|&(at, _)| text[at..].starts_with("*/"));
        Self { text, at: 0, line_start: 0, line: 1, last_comment_end: last_comment_end.map_or(0, |(at, _)| at) }
    }

    /// What is left of this line.
    pub fn peek_line(&self) -> Option<&'a str> {
        self.text.get(self.at..)?.lines().next()
    }

    pub fn skip_line(&mut self) {
        self.at += self.peek_line().map_or(0, str::len) + 1;
        self.line_start = self.at;
        self.line += 1;
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let taken = &self.text[self.at..self.at + length];
        self.at += length;
        self.line += taken.matches('\n').count();
        taken
    }

    /// The next token of this line, or else moves on to the next line.
    pub fn next(&mut self, is_in_brackets: bool) -> Option<Token<'a>> {
        let rest = &self.text[self.at..];
        if rest.is_empty() || rest.starts_with('\n') || self.is_comment(rest, is_in_brackets) {
            self.skip_line();
            return None;
        }
        if rest.starts_with("/*") && self.at + "/*".len() <= self.last_comment_end {
            self.advance(rest["/*".len()..].find("*/")? + "/**/".len());
            return Some(Token::Text(""));
        }
        if let Some(string) = self.string(rest) {
            let is_key = self.text[self.at..].trim_start_matches(' ').starts_with(':');
            return Some(if is_key { Token::Text(string.source) } else { Token::Quoted(string) });
        }
        if let Some(bracket) =
            rest.chars().next().filter(|&first| "[{(".contains(first) || is_in_brackets && "]})".contains(first))
        {
            self.advance(1);
            return Some(Token::Bracket(bracket));
        }
        let may_begin_token = |pair: &[u8]| match *pair {
            [before, b'[' | b']' | b'{' | b'}' | b'(' | b')' | b'"' | b'\'' | b'`'] => before != b'\\',
            _ => matches!(pair, [_, b'\n' | b'/'] | [b' ' | b'\t', b'#' | b'-']),
        };
        let length = rest.as_bytes().windows(2).position(may_begin_token).map_or(rest.len(), |before| before + 1);
        Some(Token::Text(self.advance(length)))
    }

    /// `//` begins a comment. So do `#` and `--` before a word, or in brackets a number, unless they are walls.
    fn is_comment(&self, rest: &str, is_in_brackets: bool) -> bool {
        let Some(remark) = rest.strip_prefix("# ").or(rest.strip_prefix("-- ")) else { return rest.starts_with("//") };
        let is_word = remark.chars().take(2).filter(|letter| letter.is_alphabetic()).count() == 2;
        (is_word || is_in_brackets && remark.starts_with(char::is_alphanumeric))
            && !self.text[self.line_start..self.at].trim_start().starts_with(&rest[..1])
    }

    /// A string runs past its line only in long quotes, or as a value, since prose has lone quotes too.
    fn string(&mut self, rest: &'a str) -> Option<Quoted<'a>> {
        let quote = QUOTES.into_iter().find(|quote| rest.starts_with(quote))?;
        let before = &self.text[self.line_start..self.at];
        let is_raw = before.trim_end_matches('#').ends_with(['r', 'R', '@']);
        let is_value = || quote != "'" && before.contains(['=', '(']) && !before.ends_with(char::is_numeric);
        let inside = &rest[quote.len()..];
        let mut is_long = quote.len() > 1;
        let mut bytes = inside.bytes().enumerate();
        let length = loop {
            match bytes.next()? {
                (at, _) if inside.as_bytes()[at..].starts_with(quote.as_bytes()) => break at,
                (_, b'\\') if !is_raw => drop(bytes.next()),
                (_, b'\n') if !is_long => is_long = is_value().then_some(true)?,
                _ => {}
            }
        };
        let line = self.line;
        Some(Quoted { source: self.advance(length + 2 * quote.len()), contents: &inside[..length], line, is_raw })
    }
}

/// What one line of a string stands for. A backslash that begins no known escape is itself.
pub fn unescaped(line: &str) -> String {
    let mut text = String::new();
    let mut symbols = line.chars();
    while let Some(symbol) = symbols.next() {
        match (symbol == '\\').then(|| symbols.next()) {
            None => text.push(symbol),
            Some(None | Some('r')) => {}
            Some(Some('n')) => text.push('\n'),
            Some(Some('t')) => text.push('\t'),
            Some(Some(escaped @ ('\\' | '"' | '\'' | '`'))) => text.push(escaped),
            Some(Some(other)) => text.extend([symbol, other]),
        }
    }
    text
}
