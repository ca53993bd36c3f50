//! Text as files hold it, and how messages quote it.

use gridcast_core::Result;
use gridcast_core::support::invalid;

/// Text with no byte-order mark, whose lines all end in `\n`.
pub fn decode(bytes: Vec<u8>) -> String {
    let mut text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    drop(bytes);
    for ending in ["\r\n", "\r"] {
        if text.contains('\r') {
            text = text.replace(ending, "\n");
        }
    }
    text
}

/// The line, counted from 1, that holds a byte of `text`.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Quotes the start of a piece of input, which may be of any length.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Quotes the first few of any number of names.
pub fn listing<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let listed = names.by_ref().take(24).map(excerpt).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

/// Reads JSON, whose errors name their line and column.
pub fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| {
        let (line, column) = (cause.line(), cause.column());
        let error = if cause.is_eof() {
            invalid!("line {line}: the file is cut short")
        } else {
            let message = cause.to_string().replace(&format!(" at line {line} column {column}"), "");
            invalid!("line {line}, column {column}: {message}")
        };
        error.caused_by(cause)
    })
}
