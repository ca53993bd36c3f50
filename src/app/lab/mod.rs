//! The lab's pictures: ways of covering a disc, each held against exact sight, and blasts.

mod blast;
mod chart;
mod disc;
mod legend;
mod methods;
mod trial;

pub use blast::BlastPicture;
pub use chart::{Chart, Sheet};
pub use legend::{Count, Legend};
pub use methods::Method;
pub use trial::Trial;
