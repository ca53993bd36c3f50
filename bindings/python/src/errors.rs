//! The library's errors as Python's own exceptions.

use std::error::Error as _;
use std::io;

use gridcast::{Error, ErrorKind};
use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;

pub type Result<T = ()> = std::result::Result<T, Raised>;

/// Lets `?` take errors of both kinds.
pub struct Raised(PyErr);

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        let number = error.source().and_then(|source| source.downcast_ref::<io::Error>()?.raw_os_error());
        Self(match (error.kind(), number.filter(|_| cfg!(unix))) {
            // Python chooses the subclass by the number.
            (ErrorKind::NotFound | ErrorKind::Io, Some(number)) => PyOSError::new_err((number, message)),
            (ErrorKind::NotFound, _) => PyFileNotFoundError::new_err(message),
            (ErrorKind::Io, _) => PyOSError::new_err(message),
            (ErrorKind::NoAdapter | ErrorKind::Gpu, _) => PyRuntimeError::new_err(message),
            _ => PyValueError::new_err(message),
        })
    }
}

/// Names the argument and the row that an error is about.
pub fn in_row(argument: &str, row: usize) -> impl FnOnce(Error) -> Error {
    move |error| error.at(format_args!("{argument}, row {row}"))
}

pub fn name_field(py: Python<'_>, key: &str, error: PyErr) -> PyErr {
    let message = format!("{key}: {}", error.value(py));
    if error.is_instance_of::<PyTypeError>(py) { PyTypeError::new_err(message) } else { PyValueError::new_err(message) }
}
