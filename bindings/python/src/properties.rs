//! The game's properties as Python's dicts, lists and scalars.

use gridcast::{Properties, Value, limits};
use gridcast_core::support::within;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyList, PyMapping, PyString};

use crate::errors::{Raised, name_field};

pub fn show_properties<'py>(py: Python<'py>, properties: &Properties) -> PyResult<Bound<'py, PyAny>> {
    let table = PyDict::new(py);
    properties.iter().try_for_each(|(name, value)| table.set_item(name, show(py, value)?))?;
    Ok(table.into_any())
}

fn show<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Flag(flag) => flag.into_bound_py_any(py),
        Value::Integer(whole) => whole.into_bound_py_any(py),
        Value::Number(number) => number.into_bound_py_any(py),
        Value::List(items) => {
            Ok(PyList::new(py, items.iter().map(|item| show(py, item)).collect::<PyResult<Vec<_>>>()?)?.into_any())
        }
        Value::Table(members) => show_properties(py, members),
        text => text.as_text().into_bound_py_any(py),
    }
}

pub fn make_properties(given: &Bound<'_, PyAny>, depth: usize) -> PyResult<Properties> {
    let member = |item: Bound<'_, PyAny>| {
        let (name, value): (Bound<'_, PyAny>, Bound<'_, PyAny>) = item.extract()?;
        let value = make(&value, depth).map_err(|error| name_field(given.py(), &format!("{name:?}"), error))?;
        let not_text = |_| PyTypeError::new_err(format!("a property's name is {name:?}, but must be a str"));
        Ok((name.extract::<String>().map_err(not_text)?, value))
    };
    given.cast::<PyMapping>()?.items()?.iter().map(member).collect()
}

fn make(given: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
    within("the depth of lists and tables", depth, 0..=limits::PROPERTY_DEPTH).map_err(Raised::from)?;
    // NumPy's arrays and scalars become Python's own.
    let given = &if given.hasattr("tolist")? { given.call_method0("tolist")? } else { given.clone() };
    if given.is_instance_of::<PyBool>() {
        given.extract().map(Value::Flag)
    } else if given.is_instance_of::<PyString>() {
        given.extract().map(Value::Text)
    } else if given.hasattr("__index__")? {
        let too_large = |_| PyValueError::new_err(format!("{given} does not fit in 64 bits"));
        given.extract().map(Value::Integer).map_err(too_large)
    } else if given.hasattr("__float__")? {
        given.extract().map(Value::Number)
    } else if given.cast::<PyMapping>().is_ok() {
        make_properties(given, depth + 1).map(Value::Table)
    } else if let Ok(items) = given.extract::<Vec<Bound<'_, PyAny>>>()
        && !given.is_instance_of::<PyBytes>()
    {
        items.iter().map(|item| make(item, depth + 1)).collect::<PyResult<_>>().map(Value::List)
    } else {
        Err(PyTypeError::new_err(format!("{given:?} is not a bool, number, str, list or dict")))
    }
}
