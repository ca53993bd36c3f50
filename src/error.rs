use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// What every fallible call returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The message is written for the person who supplied the input.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is meaningless or past one of the [`limits`](crate::limits).
    #[error("{0}")]
    Invalid(String),
    /// A file could not be read, understood or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file at fault.
        path: PathBuf,
        /// Where in the file, if that is known, and what is wrong there.
        cause: String,
    },
    /// No GPU adapter can run the kernels.
    #[error("no usable GPU adapter: {0}")]
    NoAdapter(String),
    /// The device was lost, ran out of memory or stopped answering. The world is unharmed: carry
    /// on with another engine.
    #[error("the GPU failed: {0}")]
    Gpu(String),
}

impl Error {
    pub(crate) fn file(path: &Path, cause: impl Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }

    /// Says where in its input an invalid value stands.
    pub(crate) fn at(self, place: impl Display) -> Self {
        match self {
            Self::Invalid(cause) => Self::Invalid(format!("{place}: {cause}")),
            other => other,
        }
    }

    /// Blames `path`, unless the error already names a file.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        match self {
            Self::Invalid(cause) => Self::file(path, cause),
            other => other,
        }
    }
}

macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;

/// Passes `value` through if it lies in `range`, which NaN never does.
#[inline]
pub(crate) fn within<T: PartialOrd + Display>(what: &str, value: T, range: RangeInclusive<T>) -> Result<T> {
    if range.contains(&value) { Ok(value) } else { Err(out_of_range(what, &value, range.start(), range.end())) }
}

#[cold]
fn out_of_range(what: &str, value: &dyn Display, least: &dyn Display, most: &dyn Display) -> Error {
    invalid!("{what} is {value}, but must be from {least} to {most}")
}

pub(crate) fn finite(what: &str, value: f64) -> Result<f64> {
    if value.is_finite() { Ok(value) } else { Err(invalid!("{what} is {value}, but must be a finite number")) }
}
