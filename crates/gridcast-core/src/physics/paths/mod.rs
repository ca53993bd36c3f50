//! Ways for a body to walk. They run between places half a cell apart, so a body of any size can keep to
//! the middle of a passage, and a roof and the room beneath it are different places.

mod flow;
mod gait;
mod lattice;
mod places;
mod search;
mod sites;
mod visits;
mod walker;

pub use flow::FlowField;
pub use sites::Sites;
pub use walker::Walker;

#[cfg(test)]
mod tests;
