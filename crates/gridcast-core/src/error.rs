//! Errors, and the checks that make them.

use std::fmt::{self, Display};
use std::io;
use std::ops::RangeInclusive;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::IVec2;

/// What every fallible call returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The message is written for the person who supplied the input.
///
/// ```
/// use gridcast_core::{Error, World};
///
/// let Err(Error::OutOfRange { value, most, .. }) = World::new(9000, 1) else { panic!() };
/// assert_eq!([value, most], [9000.0, 8192.0]);
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is outside its range, or past one of the [`limits`](crate::limits).
    #[non_exhaustive]
    OutOfRange {
        /// What it was.
        value: f64,
        /// The least that it may be.
        least: f64,
        /// The most that it may be.
        most: f64,
        /// All that in words, with what the number is and where it stood.
        message: String,
    },
    /// A cell is outside the map.
    #[non_exhaustive]
    OutsideMap {
        /// Which.
        cell: IVec2,
        /// That in words.
        message: String,
    },
    /// An id names nothing in this world: its sprite, light or texture has been removed, or it is another world's.
    #[non_exhaustive]
    Missing {
        /// The id as a number.
        id: u32,
        /// That in words.
        message: String,
    },
    /// An argument is meaningless in some other way.
    Invalid(String),
    /// The caller ended a search.
    Cancelled,
    /// A file or a text could not be read, understood or written.
    #[non_exhaustive]
    File {
        /// The file that was asked for; empty for text or bytes in memory.
        path: PathBuf,
        /// Where in the file, if that is known, and what is wrong there.
        cause: String,
        /// Where the fault began.
        origin: Box<Origin>,
    },
    /// No GPU adapter can run the kernels.
    NoAdapter(String),
    /// The device was lost, ran out of memory or stopped answering. The world is unharmed: carry
    /// on with another engine.
    Gpu(String),
}

/// The sort of an [`Error`], for programs that act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is meaningless or past a limit.
    Invalid,
    /// A file, or the folder to write one in, does not exist.
    NotFound,
    /// A file could not be read or written for another reason; `source()` is the [`io::Error`].
    Io,
    /// A file was read, but what it holds is wrong or past a limit.
    Malformed,
    /// No GPU adapter can run the kernels.
    NoAdapter,
    /// The GPU failed.
    Gpu,
}

/// Where a file's error began.
#[derive(Debug, Clone)]
pub struct Origin {
    /// Whether the file is missing, unreadable or wrong.
    pub kind: ErrorKind,
    /// The file at fault: the one asked for, or the tileset, image or other part that it names.
    pub path: Option<PathBuf>,
    /// The line at fault in that file or in the text, counted from 1.
    pub line: Option<usize>,
    source: Option<Arc<AssertUnwindSafe<Box<dyn std::error::Error + Send + Sync>>>>,
}

/// A source cannot be compared, and the message already tells what it says.
impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.path, self.line) == (other.kind, &other.path, other.line)
    }
}

/// A reader's message begins with its line, where it knows one: `line 3, cell 2: ...`.
fn leading_line(message: &str) -> Option<usize> {
    message.strip_prefix("line ")?.split([':', ',']).next()?.parse().ok()
}

impl Error {
    /// The sort of error, which tells a missing file from a bad one.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::File { origin, .. } => origin.kind,
            Self::NoAdapter(_) => ErrorKind::NoAdapter,
            Self::Gpu(_) => ErrorKind::Gpu,
            _ => ErrorKind::Invalid,
        }
    }

    /// The file at fault: the one asked for, or the tileset, image or other part that it names.
    pub fn path(&self) -> Option<&Path> {
        let Self::File { origin, .. } = self else { return None };
        origin.path.as_deref()
    }

    /// The line at fault, counted from 1, in [`Self::path`] or in the text that was parsed.
    pub fn line(&self) -> Option<usize> {
        let Self::File { origin, .. } = self else { return None };
        origin.line
    }
}

/// For readers. On its way out of one, an error is about an argument, or is a `File` whose path is still empty.
impl Error {
    /// Says that a world has no `what` with an id.
    pub fn missing(what: &str, id: u32) -> Self {
        Self::Missing { id, message: format!("{what} {id} is not in this world") }
    }

    fn message(&mut self) -> Option<&mut String> {
        match self {
            Self::OutOfRange { message, .. } | Self::OutsideMap { message, .. } | Self::Missing { message, .. } => {
                Some(message)
            }
            Self::Invalid(message) => Some(message),
            _ => None,
        }
    }

    /// A failure to read or write a file that is still to be named.
    pub fn io(cause: impl Display, source: io::Error) -> Self {
        let kind = if source.kind() == io::ErrorKind::NotFound { ErrorKind::NotFound } else { ErrorKind::Io };
        Self::Invalid(cause.to_string()).caused_by(source).amend(|_, _, origin| origin.kind = kind)
    }

    /// Keeps the error of a parser or decoder for `source()`.
    pub fn caused_by(self, source: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        self.amend(|_, _, origin| origin.source = Some(Arc::new(AssertUnwindSafe(source.into()))))
    }

    /// Says where in its input an invalid value stands.
    pub fn at(mut self, place: impl Display) -> Self {
        let prefix = |message: &mut String| *message = format!("{place}: {message}");
        match self.message() {
            Some(message) => prefix(message),
            None => return self.amend(|_, cause, _| prefix(cause)),
        }
        self
    }

    /// Blames a file that the one being read names.
    pub fn in_part(self, path: &Path) -> Self {
        self.blame(path).at(path.display())
    }

    /// Blames `path`, unless the error already names a file.
    pub fn in_file(self, path: &Path) -> Self {
        self.blame(path).amend(|named, _, _| path.clone_into(named))
    }

    /// Blames text or bytes that came from no file.
    pub fn in_memory(self) -> Self {
        self.amend(|_, cause, origin| {
            origin.kind = ErrorKind::Malformed;
            origin.path = None;
            origin.line = leading_line(cause);
        })
    }

    fn blame(self, path: &Path) -> Self {
        self.amend(|_, cause, origin| {
            if origin.path.is_none() {
                origin.path = Some(path.to_owned());
                origin.line = leading_line(cause);
            }
        })
    }

    /// Changes an error that has not yet been given its file.
    fn amend(mut self, change: impl FnOnce(&mut PathBuf, &mut String, &mut Origin)) -> Self {
        let (mut cause, mut origin) = match (self.message().map(std::mem::take), self) {
            (Some(cause), _) => {
                (cause, Box::new(Origin { kind: ErrorKind::Malformed, path: None, line: None, source: None }))
            }
            (_, Self::File { path, cause, origin }) if path.as_os_str().is_empty() => (cause, origin),
            (_, other) => return other,
        };
        let mut path = PathBuf::new();
        change(&mut path, &mut cause, &mut origin);
        Self::File { path, cause, origin }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = match self {
            Self::OutOfRange { message, .. } | Self::OutsideMap { message, .. } | Self::Missing { message, .. } => {
                message.clone()
            }
            Self::Invalid(cause) => cause.clone(),
            Self::Cancelled => "the search was cancelled".to_owned(),
            Self::File { path, cause, .. } if path.as_os_str().is_empty() => cause.clone(),
            Self::File { path, cause, .. } => format!("{}: {cause}", path.display()),
            Self::NoAdapter(cause) => format!("no usable GPU adapter: {cause}"),
            Self::Gpu(cause) => return write!(formatter, "the GPU failed: {cause}"),
        };
        formatter.write_str(&printable(&message))
    }
}

/// Text with its control characters spelt out, so that a name from a file cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let spelt = |symbol: char| if symbol.is_control() { symbol.escape_debug().to_string() } else { symbol.into() };
    text.chars().map(spelt).collect()
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let Self::File { origin, .. } = self else { return None };
        Some(origin.source.as_ref()?.0.as_ref())
    }
}

/// [`Error::Invalid`], with a message as `format!` makes it.
#[macro_export]
macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}
pub use invalid;

/// Passes `value` through if it lies in `range`, which NaN never does.
#[inline]
pub fn within<T: PartialOrd + Display>(what: &str, value: T, range: RangeInclusive<T>) -> Result<T> {
    if range.contains(&value) { Ok(value) } else { Err(out_of_range(what, &value, range.start(), range.end())) }
}

#[cold]
fn out_of_range(what: &str, value: &dyn Display, least: &dyn Display, most: &dyn Display) -> Error {
    const LONGEST_NUMBER: usize = 40;
    // Written out, 1e300 would fill four lines.
    let written = value.to_string();
    let [value, low, high] = [value, least, most].map(|number| number.to_string().parse().unwrap_or(f64::NAN));
    let short = if written.len() > LONGEST_NUMBER { format!("{value:e}") } else { written };
    let message = format!("{what} is {short}, but must be from {least} to {most}");
    Error::OutOfRange { value, least: low, most: high, message }
}

/// Passes `value` through unless it is infinite or NaN.
pub fn finite(what: &str, value: f64) -> Result<f64> {
    if value.is_finite() { Ok(value) } else { Err(invalid!("{what} is {value}, but must be a finite number")) }
}
