//! One set of calls, which check their arguments and hand the work to a device.

mod areas;
mod calls;
mod cpu;
pub mod device;
mod lines;
#[cfg(feature = "render")]
mod views;

pub use calls::Engine;

#[cfg(test)]
mod tests;
