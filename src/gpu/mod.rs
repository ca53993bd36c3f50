//! The GPU backend.
//!
//! A [`Recorder`] puts kernels into your own encoder and leaves the results in your own buffers; it
//! never submits or waits. A [`Blitter`] draws such a frame on a surface. [`Headless`] owns a device
//! and reads results back, for programs that have none; most use it through [`Engine`](crate::Engine).

mod adapters;
mod batches;
mod blit;
#[cfg(target_arch = "wasm32")]
mod browser;
mod context;
mod headless;
mod light_passes;
mod light_store;
mod lines;
mod pending;
mod planes;
mod pool;
mod queries;
mod readback;
mod recorder;
mod resident;
mod shaders;
mod submitter;
mod sweeps;
mod timing;
mod view_passes;
mod views;
#[cfg(target_os = "linux")]
mod vulkan;
mod waiting;

pub(crate) use adapters::adapters_on;
pub use adapters::{adapters, adapters_of, instances, is_software};
pub use blit::Blitter;
pub use context::required_limits;
pub use headless::Headless;
pub use pending::PendingViews;
pub use planes::Planes;
pub use recorder::Recorder;
#[doc(hidden)]
pub use shaders::Kernel;
pub use timing::Timing;
