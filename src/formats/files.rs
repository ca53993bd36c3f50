//! Whole files in and out.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::error::{Error, Result, invalid, within};

/// Room for the largest map as comma-separated numbers.
const MOST_BYTES: u64 = 512 << 20;

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The error does not name the file: the caller knows whether it is the map or one that it names.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => invalid!("there is no such file"),
        _ => invalid!("cannot be read: {cause}"),
    };
    // Asked before opening, since opening a pipe waits for a writer.
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(invalid!("this is {}", if metadata.is_dir() { "a folder" } else { "not a regular file" }));
    }
    let length = within("the file's size in bytes", metadata.len(), 0..=MOST_BYTES)?;
    let mut bytes = Vec::with_capacity(length as usize);
    File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}

/// Text with no byte-order mark, whose lines all end in `\n`.
pub fn decode(bytes: Vec<u8>) -> String {
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    drop(bytes);
    if !text.contains('\r') {
        return text;
    }
    let mut unified = String::with_capacity(text.len());
    for (index, part) in text.split('\r').enumerate() {
        if index > 0 && !part.starts_with('\n') {
            unified.push('\n');
        }
        unified.push_str(part);
    }
    unified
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
    serde_json::from_str(text).map_err(|cause| match cause.is_eof() {
        true => invalid!("line {}: the file is cut short", cause.line()),
        false => invalid!("{cause}"),
    })
}

/// Writes a file whole or not at all: `write` fills a temporary file beside `path`, which then takes
/// its place. A device or pipe, such as `/dev/stdout`, is written directly.
pub fn write_whole(path: impl AsRef<Path>, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let path = path.as_ref();
    replace(path, write).map_err(|cause| Error::file(path, format_args!("cannot be written: {cause}")))
}

/// Whether a path such as `/dev/stdout` leads to a file that is already open, which must not be replaced.
fn names_a_descriptor(path: &Path) -> bool {
    let links =
        std::iter::successors(Some(path.to_owned()), |link| Some(folder_of(link).join(fs::read_link(link).ok()?)));
    let mut folders = links.take(40).filter_map(|link| fs::canonicalize(Path::new(".").join(folder_of(&link))).ok());
    folders.any(|folder| folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")))
}

fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file() || names_a_descriptor(path)) {
        return write(&mut File::options().append(true).open(path)?);
    }
    // Following a link keeps it a link.
    let path = if old.is_some() { fs::canonicalize(path) } else { std::path::absolute(path) }?;
    // Unlike the crate's own files, which are private, this one gets the usual permissions.
    let create = |path: &Path| File::create_new(path);
    let mut temporary = tempfile::Builder::new().prefix(".gridcast-").make_in(folder_of(&path), create)?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    write(temporary.as_file_mut())?;
    temporary.persist(&path)?;
    Ok(())
}
