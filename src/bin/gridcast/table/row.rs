use std::ops::Index;

use super::layout::Layout;
use super::names::Column;

/// One row's values, in the units of its table's kind. A column that it lacks reads as 0.
pub struct Row<'a> {
    pub(super) values: [f64; Column::COUNT],
    pub layout: &'a Layout,
    /// Where it begins in the file.
    pub byte: u64,
}

impl Index<Column> for Row<'_> {
    type Output = f64;

    fn index(&self, column: Column) -> &f64 {
        &self.values[column as usize]
    }
}
