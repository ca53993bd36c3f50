//! Where a map's files come from.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use gridcast_core::support::within;
use gridcast_core::{Error, Result};

/// Room for the largest map as comma-separated numbers.
pub const MOST_BYTES: u64 = 512 << 20;

pub enum Source<'a> {
    Disk,
    /// With the names of all its files, if it knows them.
    Caller(ReadFile<'a>, Option<&'a [&'a str]>),
}

pub type ReadFile<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

impl Source<'_> {
    /// The error does not name the file: the caller knows whether it is the map or one that it names.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        match self {
            Self::Disk => read_from_disk(path),
            Self::Caller(read, _) => {
                let bytes = read(&plain_name(path)).map_err(unreadable)?;
                check_length(bytes.len() as u64).map(|_| bytes)
            }
        }
    }

    /// Whether anything has this name, even if it cannot be read.
    pub fn has(&mut self, path: &Path) -> bool {
        match self {
            Self::Disk => path.exists(),
            Self::Caller(read, _) => {
                !read(&plain_name(path)).is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound)
            }
        }
    }

    pub fn has_file(&mut self, path: &Path) -> bool {
        if matches!(self, Self::Disk) { path.is_file() } else { self.has(path) }
    }

    /// The files of one kind in a folder, in order. `None` if this source cannot list them.
    pub fn list(&self, folder: &Path, extension: &str) -> Option<Vec<PathBuf>> {
        let paths = match self {
            Self::Disk => Vec::from_iter(
                fs::read_dir(folder.join(".")).ok()?.flatten().map(|entry| folder.join(entry.file_name())),
            ),
            Self::Caller(_, names) => {
                let folder = self.name(folder);
                (*names)?.iter().map(PathBuf::from).filter(|path| path.parent() == Some(&folder)).collect()
            }
        };
        // macOS leaves a `._` twin beside each file that it copies to another file system.
        let is_twin = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
        let is_wanted = |path: &PathBuf| path.extension() == Some(extension.as_ref()) && !is_twin(path);
        let mut files: Vec<PathBuf> = paths.into_iter().filter(is_wanted).collect();
        files.sort();
        Some(files)
    }

    /// A path as this source is asked for it.
    pub fn name(&self, path: &Path) -> PathBuf {
        if matches!(self, Self::Disk) { path.to_owned() } else { plain_name(path).into() }
    }

    /// Where a folder is from the root of the disk, if it is on one.
    pub fn whole_path(&self, folder: &Path) -> Option<PathBuf> {
        matches!(self, Self::Disk).then(|| Path::new(".").join(folder).canonicalize().ok())?
    }

    /// The folders above one, the nearest first.
    pub fn parents(&self, folder: &Path) -> Vec<PathBuf> {
        self.whole_name(folder).unwrap_or_default().ancestors().skip(1).map(Path::to_owned).collect()
    }

    /// A folder's one name from this source's root. `None` if the disk does not have it.
    pub fn whole_name(&self, folder: &Path) -> Option<PathBuf> {
        if matches!(self, Self::Disk) { self.whole_path(folder) } else { Some(self.name(folder)) }
    }
}

/// Archives and tables of files know neither `..` nor backslashes.
pub fn plain_name(path: &Path) -> String {
    let mut kept = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if kept.file_name().is_some() => drop(kept.pop()),
            _ => kept.push(part),
        }
    }
    kept.to_string_lossy().replace('\\', "/")
}

fn check_length(bytes: u64) -> Result<u64> {
    within("the file's size in bytes", bytes, 0..=MOST_BYTES)
}

fn unreadable(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => Error::io("there is no such file", cause),
        _ => Error::io(format!("cannot be read: {cause}"), cause),
    }
}

fn read_from_disk(path: &Path) -> Result<Vec<u8>> {
    // Asked before opening, since opening a pipe waits for a writer.
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if metadata.is_dir() {
        return Err(Error::io("this is a folder", io::ErrorKind::IsADirectory.into()));
    }
    if !metadata.is_file() {
        return Err(Error::io("this is not a regular file", io::ErrorKind::InvalidInput.into()));
    }
    let length = check_length(metadata.len())?;
    let mut bytes = Vec::with_capacity(length as usize);
    File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}
