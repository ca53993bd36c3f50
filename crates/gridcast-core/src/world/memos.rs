//! What the readers of a world have worked out and want to find again. Each checks for itself whether that still holds.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

const MOST_KEPT: usize = 8;

/// A reader takes its memo out while it works, so threads never wait for each other.
#[derive(Default)]
pub struct Memos(Mutex<Vec<Box<dyn Any + Send>>>);

impl Memos {
    pub fn take<T: Any>(&self, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
        let mut memos = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = memos.iter().rposition(|memo| memo.downcast_ref().is_some_and(&is_wanted))?;
        memos.remove(place).downcast().ok().map(|memo| *memo)
    }

    /// The one memo of a type that its readers use together.
    pub fn share<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut memos = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        memos.iter().find_map(|memo| memo.downcast_ref::<Arc<T>>().cloned()).unwrap_or_else(|| {
            let memo = Arc::<T>::default();
            memos.push(Box::new(memo.clone()));
            memo
        })
    }

    /// The one that was used longest ago may make room for it.
    pub fn put(&self, memo: impl Any + Send) {
        let mut memos = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if memos.len() >= MOST_KEPT {
            memos.remove(0);
        }
        memos.push(Box::new(memo));
    }
}

impl Clone for Memos {
    fn clone(&self) -> Self {
        Self::default()
    }
}
