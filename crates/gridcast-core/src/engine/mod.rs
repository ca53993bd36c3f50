//! One set of calls, which check their arguments and hand the work to a device.

mod areas;
mod calls;
mod cpu;
pub mod device;
#[cfg(feature = "render")]
mod drawing;
mod lines;
#[cfg(feature = "render")]
mod sampling;
#[cfg(feature = "render")]
mod views;

pub use calls::Engine;

#[cfg(test)]
mod tests;
