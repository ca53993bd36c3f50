//! Numbers for things that, unlike their ids, a level file keeps.

use std::collections::BTreeMap;

use crate::error::{Result, invalid, within};

/// The greatest whole number that JavaScript and JSON keep exactly.
const LAST_HANDLE: u64 = (1 << 53) - 1;

/// A lasting name for a sprite or a light. Unlike an id, it is saved in a level file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Handle(pub u64);

impl Handle {
    pub(crate) fn check(self) -> Result<()> {
        within("the handle", self.0, 1..=LAST_HANDLE).map(drop)
    }
}

/// The handles of one kind of thing, and the ids of their owners.
#[derive(Clone, Debug, Default)]
pub struct Handles {
    owners: BTreeMap<Handle, u32>,
    by_owner: BTreeMap<u32, Handle>,
}

impl Handles {
    pub fn owner(&self, handle: Handle) -> Option<u32> {
        self.owners.get(&handle).copied()
    }

    pub fn of(&self, owner: u32) -> Option<Handle> {
        self.by_owner.get(&owner).copied()
    }

    /// `last` is the greatest handle that the world has ever had.
    pub fn give(&mut self, owner: u32, handle: Handle, last: &mut u64) -> Result<Handle> {
        handle.check()?;
        if self.owners.contains_key(&handle) {
            return Err(invalid!("the handle {} is given twice", handle.0));
        }
        self.owners.insert(handle, owner);
        self.by_owner.insert(owner, handle);
        *last = handle.0.max(*last);
        Ok(handle)
    }

    pub fn get_or_give(&mut self, owner: u32, last: &mut u64) -> Result<Handle> {
        self.of(owner).map_or_else(|| self.give(owner, Handle(*last + 1), last), Ok)
    }

    pub fn forget(&mut self, owner: u32) {
        if let Some(handle) = self.by_owner.remove(&owner) {
            self.owners.remove(&handle);
        }
    }
}
