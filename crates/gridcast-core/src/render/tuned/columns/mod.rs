//! The column pass in lanes: sixteen rays make the sheets of a strip. Each file is the twin of the one in `render`.
//!
//! The rays step together until each has met something. Those that have met the same thing form a group, for which every
//! choice that depends on solids is made once, and only depths and rows are worked out in lanes. A strip that comes near
//! any of a column's limits is declined, so none of what happens past those is here.

mod billboards;
mod faces;
mod follow;
mod mirrors;
mod numbers;
mod seek;
mod slopes;
mod tracer;
mod walks;

pub use follow::trace;
pub use numbers::bit_length;
pub use tracer::sky_headings;
