//! Writes files whole or not at all, and pictures as PNG.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use glam::UVec2;

use crate::error::{Error, Result};

/// The folder that holds a file; empty for the working one.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// Writes a file whole or not at all: `write` fills a temporary file beside `path`, which then takes
/// its place. A device or pipe, such as `/dev/stdout`, is written directly.
pub fn write_whole(path: impl AsRef<Path>, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let path = path.as_ref();
    replace(path, write).map_err(|cause| Error::io(format!("cannot be written: {cause}"), cause).in_file(path))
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
