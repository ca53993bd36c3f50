//! Writes files whole or not at all, and pictures as PNG.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use glam::UVec2;

use crate::error::{Error, Result};

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// The folder that holds a file; empty for the working one.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// Writes a file whole or not at all: `write` fills a temporary file beside `path`, which then takes
/// its place. A device or pipe, such as `/dev/stdout`, is written directly. A symbolic link is
/// written through, even if it leads to no file yet, and a read-only file is an error.
pub fn write_whole(path: impl AsRef<Path>, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let path = path.as_ref();
    replace(path, write).map_err(|cause| Error::io(format!("cannot be written: {cause}"), cause).in_file(path))
}

/// A path, and then each place that its symbolic links lead to.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS + 1)
}

/// Whether a path such as `/dev/stdout` leads to a file that is already open, which must not be replaced.
fn names_a_descriptor(path: &Path) -> bool {
    let mut folders = links(path).filter_map(|link| fs::canonicalize(Path::new(".").join(folder_of(&link))).ok());
    folders.any(|folder| folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")))
}

fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let old = match fs::metadata(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        found => Some(found?),
    };
    if let Some(old) = &old {
        if !old.is_file() || names_a_descriptor(path) {
            return write(&mut File::options().append(true).open(path)?);
        }
        // A rename asks only the folder's leave, so the file's own is asked here. Root could open any.
        if old.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        File::options().write(true).open(path)?;
    }
    // Following a link keeps it a link.
    let path = std::path::absolute(links(path).last().unwrap_or_default())?;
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

/// Encodes four bytes a pixel, for speed rather than size.
pub fn write_png(out: impl io::Write, size: UVec2, rgba: &[u8]) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Adaptive);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgba)?;
    Ok(writer.finish()?)
}
