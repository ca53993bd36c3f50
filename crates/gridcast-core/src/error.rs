use std::fmt::{self, Display};
use std::io;
use std::ops::RangeInclusive;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What every fallible call returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The message is written for the person who supplied the input.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An argument is meaningless or past one of the [`limits`](crate::limits).
    Invalid(String),
    /// A file could not be read, understood or written.
    #[non_exhaustive]
    File {
        /// The file that was asked for; empty for bytes in memory. The fault may lie in one that it names: see [`Error::path`].
        path: PathBuf,
        /// Where in the file, if that is known, and what is wrong there.
        cause: String,
        #[doc(hidden)]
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
    kind: ErrorKind,
    /// The innermost file that was blamed, and the line in it.
    place: Option<(PathBuf, Option<usize>)>,
    source: Option<Arc<AssertUnwindSafe<Box<dyn std::error::Error + Send + Sync>>>>,
}

/// A source cannot be compared, and the message already tells what it says.
impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.place) == (other.kind, &other.place)
    }
}

impl Eq for Origin {}

/// A reader's message begins with its line, where it knows one: `line 3, cell 2: ...`.
fn leading_line(message: &str) -> Option<usize> {
    message.strip_prefix("line ")?.split([':', ',']).next()?.parse().ok()
}

impl Error {
    /// The sort of error, which tells a missing file from a bad one.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Invalid(_) => ErrorKind::Invalid,
            Self::File { origin, .. } => origin.kind,
            Self::NoAdapter(_) => ErrorKind::NoAdapter,
            Self::Gpu(_) => ErrorKind::Gpu,
        }
    }

    /// The file at fault: the one asked for, or the tileset, image or other part that it names.
    pub fn path(&self) -> Option<&Path> {
        let Self::File { origin, .. } = self else { return None };
        origin.place.as_ref().map(|(path, _)| path.as_path())
    }

    /// The line at fault, counted from 1, in [`Self::path`] or in the text that was parsed.
    pub fn line(&self) -> Option<usize> {
        match self {
            Self::Invalid(message) => leading_line(message),
            Self::File { origin, .. } => origin.place.as_ref()?.1,
            _ => None,
        }
    }
}

/// On its way out of a reader, an error is `Invalid`, or a `File` whose path is still empty.
#[doc(hidden)]
impl Error {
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
    pub fn at(self, place: impl Display) -> Self {
        match self {
            Self::Invalid(cause) => Self::Invalid(format!("{place}: {cause}")),
            other => other.amend(|_, cause, _| *cause = format!("{place}: {cause}")),
        }
    }

    /// Blames a file that the one being read names.
    pub fn in_part(self, path: &Path) -> Self {
        self.blame(path).at(path.display())
    }

    /// Blames `path`, unless the error already names a file.
    pub fn in_file(self, path: &Path) -> Self {
        self.blame(path).amend(|named, _, _| path.clone_into(named))
    }

    /// Blames bytes that came from no file.
    pub fn in_memory(self) -> Self {
        self.amend(|_, _, origin| {
            origin.kind = ErrorKind::Malformed;
            origin.place = None;
        })
    }

    /// For the functions that parse text, whose errors have always been `Invalid`.
    pub fn in_argument(self) -> Self {
        match self {
            Self::File { cause, .. } => Self::Invalid(cause),
            other => other,
        }
    }

    fn blame(self, path: &Path) -> Self {
        self.amend(|_, cause, origin| {
            origin.place.get_or_insert_with(|| (path.to_owned(), leading_line(cause)));
        })
    }

    /// Changes an error that has not yet been given its file.
    fn amend(self, change: impl FnOnce(&mut PathBuf, &mut String, &mut Origin)) -> Self {
        let (mut cause, mut origin) = match self {
            Self::Invalid(cause) => (cause, Box::new(Origin { kind: ErrorKind::Malformed, place: None, source: None })),
            Self::File { path, cause, origin } if path.as_os_str().is_empty() => (cause, origin),
            other => return other,
        };
        let mut path = PathBuf::new();
        change(&mut path, &mut cause, &mut origin);
        Self::File { path, cause, origin }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = match self {
            Self::Invalid(cause) => cause.clone(),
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
    let mut printable = String::with_capacity(text.len());
    for symbol in text.chars() {
        if symbol.is_control() {
            printable.extend(symbol.escape_debug());
        } else {
            printable.push(symbol);
        }
    }
    printable
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let Self::File { origin, .. } = self else { return None };
        Some(origin.source.as_ref()?.0.as_ref())
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}
pub use __invalid as invalid;

/// Passes `value` through if it lies in `range`, which NaN never does.
#[inline]
pub fn within<T: PartialOrd + Display>(what: &str, value: T, range: RangeInclusive<T>) -> Result<T> {
    if range.contains(&value) { Ok(value) } else { Err(out_of_range(what, &value, range.start(), range.end())) }
}

#[cold]
fn out_of_range(what: &str, value: &dyn Display, least: &dyn Display, most: &dyn Display) -> Error {
    const LONGEST_NUMBER: usize = 40;
    // Written out, 1e300 would fill four lines.
    let value = value.to_string();
    let short = value.parse::<f64>().ok().filter(|_| value.len() > LONGEST_NUMBER).map(|number| format!("{number:e}"));
    invalid!("{what} is {}, but must be from {least} to {most}", short.unwrap_or(value))
}

/// Passes `value` through unless it is infinite or NaN.
pub fn finite(what: &str, value: f64) -> Result<f64> {
    if value.is_finite() { Ok(value) } else { Err(invalid!("{what} is {value}, but must be a finite number")) }
}
