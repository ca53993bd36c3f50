//! The state of a user's own task, and the calls over all its environments.

mod batch;
mod drive;
#[cfg(feature = "render")]
mod look;
mod neighbours;
#[cfg(feature = "paths")]
mod routes;
mod scan;
mod senses;
mod thing;
mod units;

pub use batch::Things;
pub use drive::Drive;
#[cfg(feature = "render")]
pub use look::{Eye, Tags};
#[cfg(feature = "paths")]
pub use routes::{Route, Scatter};
pub use thing::Thing;
