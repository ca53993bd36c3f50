//! Drawing on the CPU: the camera, the two passes of the reference, and the tuned pixel pass.

mod billboards;
pub mod camera;
pub mod columns;
mod faces;
pub mod layout;
pub mod lens;
pub mod mirrors;
mod overlay;
mod pick;
pub mod pixels;
pub mod reference;
mod seek;
pub mod shine;
pub mod slopes;
pub mod span;
pub mod target;
pub mod tracer;
pub mod tuned;

pub use camera::Camera;
pub use layout::PixelLayout;
pub use overlay::Overlay;
pub use pick::Pick;
pub use target::{Drawn, Frame, PixelId, Target};
