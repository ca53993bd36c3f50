//! A stream of random numbers for each environment. Python keeps their states in an array.

use gridcast::Random;
use gridcast_core::support::total;
use numpy::{PyArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::arrays::{Array, input, output};
use crate::errors::Result;

/// The stream for each row of three keys.
#[pyfunction]
pub fn keyed_streams<'py>(keys: &Array<'py, u64>) -> Result<Bound<'py, PyArray1<u64>>> {
    let stream = |keys: &[u64; 3]| bytemuck::cast(Random::keyed(keys));
    Ok(PyArray1::from_iter(keys.py(), input(keys)?.rows()?.iter().map(stream)))
}

/// Gives each stream its equal share of `out`.
fn draw<T: numpy::Element + bytemuck::Pod>(
    states: &Array<'_, u64>,
    out: &Array<'_, T>,
    mut fill: impl FnMut(&mut Random, &mut [T]) -> Result,
) -> Result {
    let each = out.len() / states.len().max(1);
    let mut results = output(out)?;
    let results = results.rows(total(states.len(), each)?)?.chunks_mut(each.max(1));
    output(states)?.rows(states.len())?.iter_mut().zip(results).try_for_each(|(random, results)| fill(random, results))
}

#[pyfunction]
pub fn fractions(states: &Array<'_, u64>, out: &Array<'_, f64>) -> Result {
    draw(states, out, |random, fractions| {
        fractions.fill_with(|| random.fraction());
        Ok(())
    })
}

#[pyfunction]
pub fn mazes(states: &Array<'_, u64>, side: u32, loops: u32, out: &Array<'_, u8>) -> Result {
    draw(states, out, |random, cells| {
        cells
            .iter_mut()
            .zip(gridcast::envs::maze(side, loops, random)?)
            .for_each(|(cell, is_wall)| *cell = is_wall.into());
        Ok(())
    })
}
