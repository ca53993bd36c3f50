//! Reads CSV files of numbers as people save them, a row at a time.

mod angles;
mod header;
mod layout;
mod names;
mod poses;
mod records;
mod rows;

pub use angles::read_angles;
pub use layout::{Kind, Units};
pub use names::{Column, Columns};
pub use poses::{PoseTable, Space};
pub use rows::{Row, Table};
