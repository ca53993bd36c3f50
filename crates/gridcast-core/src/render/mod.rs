//! Drawing on the CPU: the camera, the two passes of the reference, and the tuned pixel pass.

pub mod camera;
pub mod columns;
pub mod layout;
mod pick;
pub mod pixels;
pub mod reference;
pub mod span;
pub mod target;
pub mod tuned;

pub use camera::Camera;
pub use layout::PixelLayout;
pub use pick::{Pick, Surface};
pub use target::{Drawn, Frame, PixelId, Target};
