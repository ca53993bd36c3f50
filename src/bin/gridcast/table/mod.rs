//! Reads CSV files of numbers as people save them, a row at a time.
//!
//! 1. The **separator** is the one that yields the most numbers and names (`records`).
//! 2. Lines of words above the rows are a **heading**. Below, only comments and new headers are passed over (`heading`).
//! 3. Columns go by **name**: those of `--columns`, else a header's, else the usual ones for so many values (`layout`).
//! 4. A name may state a **unit**. Without one, the command's own is meant (`names`, `kind`).
//! 5. Numbers that plainly mean something else are **refused**, with the remedy (`signs`, `survey`).

mod heading;
mod kind;
mod layout;
mod names;
mod poses;
mod records;
mod rows;
mod signs;
mod space;
mod survey;

pub use kind::{Kind, Units};
pub use layout::Row;
pub use names::{Column, Columns};
pub use poses::{PoseTable, Station};
pub use rows::{Table, in_batches, read_angles};
pub use space::Space;
