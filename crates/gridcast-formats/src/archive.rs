//! A map and its files in a zip archive.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::Path;

use gridcast_core::Result;
use gridcast_core::support::{invalid, printable};
use zip::ZipArchive;

use super::choice::{self, Choice};
use super::files::listing;
use super::options::{Loaded, Options};
use super::source::{MOST_BYTES, plain_name};

pub fn is_zip(bytes: &[u8]) -> bool {
    // One that holds nothing starts with its end record.
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// Whether a path is hidden, or is one of the twins that macOS puts into archives.
pub fn is_clutter(name: &str) -> bool {
    name.split('/').any(|part| part == "__MACOSX" || part.starts_with('.') && ![".", ".."].contains(&part))
}

/// The files of a zip archive but for its [clutter](is_clutter), by names such as `art/wall.png`. They may come to `most_bytes`.
pub fn unzip(bytes: &[u8], most_bytes: u64) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))
        .map_err(|cause| invalid!("this is not a whole zip archive").caused_by(cause))?;
    let mut files = BTreeMap::new();
    let mut left = most_bytes;
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(|cause| invalid!("{cause}").caused_by(cause))?;
        let given = file.name().map_err(|cause| invalid!("{cause}").caused_by(cause))?.replace('\\', "/");
        let name = plain_name(Path::new(given.trim_start_matches('/')));
        if given.ends_with('/') || is_clutter(&name) {
            continue;
        }
        let size = file.size();
        left = left.checked_sub(size).ok_or_else(|| invalid!("its files come to more than {} MB", most_bytes >> 20))?;
        let mut contents = Vec::new();
        // One byte more, so that a size which lies is found out.
        if file.take(size + 1).read_to_end(&mut contents).ok() != Some(size as usize) {
            return Err(invalid!("{name} is damaged"));
        }
        if files.insert(name.clone(), contents).is_some() {
            return Err(invalid!("two files are called {name}"));
        }
    }
    Ok(files)
}

pub fn read(path: &Path, bytes: &[u8], options: &Options) -> Result<Loaded> {
    let files = unzip(bytes, MOST_BYTES)?;
    let read = &mut |name: &str| files.get(name).cloned().ok_or_else(|| io::ErrorKind::NotFound.into());
    let names = Vec::from_iter(files.keys().map(String::as_str));
    let Choice { name, rivals, broken, .. } =
        choice::choose(&names, options, read).ok_or_else(|| invalid!("the archive holds no files"))?;
    let mut loaded = choice::load(name, &names, options, read).map_err(|error| error.in_part(Path::new(name)))?;
    if !broken.is_empty() {
        let warning = format!(
            "this is opened, since no map can be read from {}; unpack the archive to learn why",
            listing(broken)
        );
        loaded.warnings.insert(0, warning);
    }
    if !rivals.is_empty() {
        loaded.warnings.insert(0, format!("this is opened, and not {}; unpack the archive to choose", listing(rivals)));
    }
    loaded.warnings.iter_mut().for_each(|warning| *warning = printable(&format!("{name}: {warning}")));
    loaded.files = vec![path.to_owned()];
    Ok(loaded)
}
