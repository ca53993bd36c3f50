//! Remembers which worlds are up to date on the device, so that an unchanged one costs one look-up.

use gridcast_core::World;
use gridcast_core::kernel::{identity, revision};
use rustc_hash::FxHashMap;

use super::shaders::Tables;

#[derive(Default)]
pub struct Resident {
    /// The recorder's, when these were true.
    epoch: u64,
    /// By each world's identity, with its revision.
    worlds: FxHashMap<u64, (u64, Tables)>,
}

impl Resident {
    pub fn get(&self, world: &World, epoch: u64) -> Option<&Tables> {
        let (known, tables) = self.worlds.get(&identity(world))?;
        (self.epoch == epoch && *known == revision(world)).then_some(tables)
    }

    pub fn insert(&mut self, world: &World, epoch: u64, tables: Tables) {
        if std::mem::replace(&mut self.epoch, epoch) != epoch {
            self.worlds.clear();
        }
        self.worlds.insert(identity(world), (revision(world), tables));
    }
}
