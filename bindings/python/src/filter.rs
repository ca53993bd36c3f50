//! Which doors or sprites a call counts.

use std::collections::HashSet;
use std::hash::Hash;

use pyo3::prelude::*;

#[derive(FromPyObject)]
pub enum Filter<T: Eq + Hash> {
    All(bool),
    Only(HashSet<T>),
}

impl<T: Eq + Hash> Filter<T> {
    pub fn admits(&self, item: T) -> bool {
        match self {
            Self::All(all) => *all,
            Self::Only(items) => items.contains(&item),
        }
    }
}
