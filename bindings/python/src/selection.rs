//! Which world each row of a call is in.

use std::ops::Range;
use std::sync::Arc;

use gridcast_core::support::{invalid, within};
use pyo3::prelude::*;

use crate::arrays::{Array, input};
use crate::errors::{Result, in_row};
use crate::world::World;

/// The worlds, and each row's index among them. Without indices the rows are dealt out in equal runs.
pub type Chosen<'py> = (Vec<PyRef<'py, World>>, Option<Array<'py, i64>>);

/// The worlds as they were when the call began; an edit from another thread goes to a copy.
pub struct Selection {
    worlds: Vec<Arc<gridcast::World>>,
    /// Empty if there is only one world.
    numbers: Vec<usize>,
}

impl Selection {
    pub fn new((worlds, index): Chosen<'_>, rows: usize) -> Result<Self> {
        let worlds = Vec::from_iter(worlds.into_iter().map(|world| world.0.clone()));
        let count = worlds.len();
        let mut numbers = Vec::new();
        if let Some(index) = index {
            let index = input(&index)?;
            let index: &[i64] = index.rows()?;
            within("the length of index", index.len(), rows..=rows)?;
            for (row, &number) in index.iter().enumerate() {
                numbers.push(within("the world", number, 0..=count as i64 - 1).map_err(in_row("index", row))? as usize);
            }
        } else if !rows.is_multiple_of(count) {
            return Err(invalid!("{rows} rows cannot be shared equally among {count} worlds; give an index").into());
        } else if count > 1 {
            numbers.extend((0..rows).map(|row| row / (rows / count)));
        }
        Ok(Self { worlds, numbers })
    }

    pub fn of(&self, row: usize) -> &gridcast::World {
        &self.worlds[self.numbers.get(row).copied().unwrap_or(0)]
    }

    /// One world for all these rows, or one for each.
    pub fn list(&self, rows: Range<usize>) -> Vec<&gridcast::World> {
        if self.worlds.len() == 1 { vec![self.of(0)] } else { rows.map(|row| self.of(row)).collect() }
    }
}
