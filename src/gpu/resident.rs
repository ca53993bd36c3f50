//! Remembers which worlds are up to date on the device, so that an unchanged one costs one look-up.

use gridcast_core::World;
use gridcast_core::kernel::{identity, revision};
use rustc_hash::FxHashMap;

use super::shaders::Tables;

/// All that the passes need to know of a world that is on the device.
#[derive(Clone, Copy, Default)]
pub struct Placed {
    pub tables: Tables,
    /// The most layers that one of its columns can have.
    pub layer_room: u32,
}

#[derive(Default)]
pub struct Resident {
    /// The recorder's, when these were true.
    epoch: u64,
    /// By each world's identity, with its revision.
    worlds: FxHashMap<u64, (u64, Placed)>,
}

impl Resident {
    pub fn get(&self, world: &World, epoch: u64) -> Option<&Placed> {
        let (known, placed) = self.worlds.get(&identity(world))?;
        (self.epoch == epoch && *known == revision(world)).then_some(placed)
    }

    pub fn insert(&mut self, world: &World, epoch: u64, placed: Placed) {
        if std::mem::replace(&mut self.epoch, epoch) != epoch {
            self.worlds.clear();
        }
        self.worlds.insert(identity(world), (revision(world), placed));
    }
}
