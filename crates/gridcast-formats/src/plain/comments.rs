//! Clears a text of comments and of symbols that only look like others.

use std::borrow::Cow;

use super::row::{has_word, is_framed};

/// Lines keep their numbers.
pub fn cleared(text: &str) -> Cow<'_, str> {
    let mut text = without_comments(text);
    if !text.is_ascii() && text.chars().any(|symbol| plain_form(symbol) != Some(symbol)) {
        text = text.chars().filter_map(plain_form).collect();
    }
    text
}

fn plain_form(symbol: char) -> Option<char> {
    match symbol {
        '\u{a0}' => Some(' '),
        '０'..='９' => char::from_digit(u32::from(symbol) - u32::from('０'), 10),
        // Emoji carry the first of these invisible marks, and pasted text the others.
        '\u{fe0f}' | '\u{200b}' | '\u{feff}' => None,
        _ => Some(symbol),
    }
}

fn without_comments(text: &str) -> Cow<'_, str> {
    if !text.contains('/') && !text.lines().any(|line| line_comment(line).is_some()) {
        return text.into();
    }
    let mut kept = String::with_capacity(text.len());
    let mut in_block = false;
    // A `/*` that is never closed is part of a drawing or of a path.
    let closing_lines = text.rfind("*/").map_or(0, |end| text[..=end].lines().count());
    for (index, mut rest) in text.lines().enumerate() {
        let is_drawn = is_framed(rest) && !has_word(rest) && !rest.trim_start().starts_with("/*");
        if is_drawn && !in_block {
            kept.push_str(rest);
            rest = "";
        }
        loop {
            if in_block {
                let Some((_, after)) = rest.split_once("*/") else { break };
                rest = after;
            }
            let block = unquoted(rest, "/*").filter(|_| index < closing_lines);
            let code = &rest[..block.unwrap_or(rest.len())];
            let comment = line_comment(code);
            kept.push_str(comment.map_or(code, |start| code[..start].trim_end()));
            in_block = block.is_some() && comment.is_none();
            if !in_block {
                break;
            }
            rest = &rest[code.len() + "/*".len()..];
        }
        kept.push('\n');
    }
    kept.into()
}

/// Where a mark first occurs, unless that is within a string.
fn unquoted(line: &str, mark: &str) -> Option<usize> {
    let start = line.find(mark)?;
    line[..start].matches('"').count().is_multiple_of(2).then_some(start)
}

/// Where a comment like `// 1`, `, # 1`, `# top row` or `-- top row` starts. A wall is never followed by a word.
fn line_comment(line: &str) -> Option<usize> {
    let before_word = |start: usize, mark: &str| {
        let mut after = line[start..].strip_prefix(mark)?.chars();
        let is_quoted = line[..start].matches(['"', '\'']).count() % 2 == 1;
        (after.next()?.is_alphabetic() && after.next()?.is_alphabetic() && !is_quoted).then_some(start)
    };
    let slashes = || line.contains('/').then(|| unquoted(line, "//"))?;
    let hash = || before_word(line.rfind('#')?, "# ");
    let dashes = || before_word(line.find('-')?, "-- ").filter(|_| !is_framed(line));
    let row_number = || {
        let (code, number) = line.rsplit_once('#')?;
        (code.trim_end().ends_with(',') && number.trim().parse::<usize>().is_ok()).then_some(code.len())
    };
    slashes().or_else(hash).or_else(row_number).or_else(dashes)
}
