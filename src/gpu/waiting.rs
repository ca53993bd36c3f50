//! Each call that waits for a device is written once, as a future, and its blocking form runs that.

use gridcast_core::{Error, Result};

/// A browser answers only when its event loop runs, so waiting there would freeze the page.
pub const CAN_BLOCK: bool = cfg!(not(target_arch = "wasm32"));

pub fn blocking<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    if !CAN_BLOCK {
        return Err(Error::Invalid("a browser cannot wait for the GPU; use a call that ends in _async".to_owned()));
    }
    pollster::block_on(work)
}
