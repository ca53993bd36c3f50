//! NumPy's memory as slices.

use bytemuck::Pod;
use gridcast::glam::IVec2;
use gridcast_core::support::{check_inside, invalid};
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::errors::{Result, in_row};

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

pub struct Input<'py, T: Element>(PyReadonlyArrayDyn<'py, T>);
pub struct Output<'py, T: Element>(PyReadwriteArrayDyn<'py, T>);

/// A slice of an array in Fortran's order would silently be read the wrong way.
fn check_order<T: Element>(array: &Array<'_, T>) -> Result {
    if array.is_c_contiguous() { Ok(()) } else { Err(invalid!("an array is not in C order").into()) }
}

pub fn input<'py, T: Element>(array: &Array<'py, T>) -> Result<Input<'py, T>> {
    check_order(array)?;
    Ok(Input(array.try_readonly().map_err(|_| invalid!("an argument is also the `out` of a call that is running"))?))
}

pub fn output<'py, T: Element>(array: &Array<'py, T>) -> Result<Output<'py, T>> {
    check_order(array)?;
    Ok(Output(array.try_readwrite().map_err(|_| invalid!("out shares its memory with an array that is in use"))?))
}

impl<T: Element + Pod> Input<'_, T> {
    pub fn rows<Row: Pod>(&self) -> Result<&[Row]> {
        let flat = self.0.as_slice().map_err(|cause| invalid!("{cause}"))?;
        Ok(bytemuck::try_cast_slice(flat).map_err(|_| invalid!("an array's rows have the wrong length"))?)
    }

    /// An error names the argument and the row.
    pub fn map_rows<Row: Pod, U>(&self, argument: &str, make: impl Fn(Row) -> gridcast::Result<U>) -> Result<Vec<U>> {
        let rows = self.rows()?.iter().enumerate();
        Ok(rows.map(|(row, &given)| make(given).map_err(in_row(argument, row))).collect::<gridcast::Result<_>>()?)
    }

    pub fn shape(&self) -> &[usize] {
        self.0.shape()
    }
}

impl<T: Element + Pod> Output<'_, T> {
    /// It must hold exactly `count` rows.
    pub fn rows<Row: Pod>(&mut self, count: usize) -> Result<&mut [Row]> {
        let flat = self.0.as_slice_mut().map_err(|cause| invalid!("{cause}"))?;
        let rows = bytemuck::try_cast_slice_mut(flat).ok().filter(|rows| rows.len() == count);
        Ok(rows.ok_or_else(|| invalid!("out has the wrong size"))?)
    }
}

impl Input<'_, f64> {
    /// Rows of x and y as cells of a map.
    pub fn cells(&self, argument: &str, world: &gridcast::World) -> Result<Vec<IVec2>> {
        let cell = |[x, y]: [f64; 2]| {
            if x.fract() != 0.0 || y.fract() != 0.0 {
                return Err(invalid!("{x},{y} is no cell; its x and y must be whole numbers"));
            }
            let cell = IVec2::new(x as i32, y as i32);
            check_inside(world, "cell", cell).map(|()| cell)
        };
        self.map_rows(argument, cell)
    }
}

/// [`Output::rows`] for a result that may not be wanted.
pub fn optional_rows<'a, T: Element + Pod>(
    array: &'a mut Option<Output<'_, T>>,
    count: usize,
) -> Result<Option<&'a mut [T]>> {
    array.as_mut().map(|array| array.rows(count)).transpose()
}

/// The next items of such a result.
pub fn take<'a, T>(rest: &mut Option<&'a mut [T]>, count: usize) -> Option<&'a mut [T]> {
    rest.as_mut()?.split_off_mut(..count)
}
