//! Remembers which worlds are up to date on the device, so that an unchanged one costs one look-up.

use gridcast_core::kernel::{Plan, Scenery};
use rustc_hash::FxHashMap;

use super::shaders::Tables;

/// All that the passes need to know of a world that is on the device.
#[derive(Clone, Copy, Default)]
pub struct Placed {
    pub tables: Tables,
    /// The most layers that one of its columns can have.
    pub layer_room: u32,
    /// More patches of light than its views are likely to show, and the most lamps that one has listed. Zeros if it is unlit.
    pub patches: usize,
    pub lamps: u32,
}

#[derive(Default)]
pub struct Resident {
    /// The recorder's, when these were true.
    epoch: u64,
    /// By each world's identity, with its revision and that of its light.
    worlds: FxHashMap<u64, ([u64; 3], Placed)>,
}

impl Resident {
    pub fn get(&self, world: &Scenery<'_>, plan: Option<&Plan>, epoch: u64) -> Option<&Placed> {
        let (known, placed) = self.worlds.get(&world.identity())?;
        (self.epoch == epoch && *known == revisions(world, plan)).then_some(placed)
    }

    pub fn insert(&mut self, world: &Scenery<'_>, plan: Option<&Plan>, epoch: u64, placed: Placed) {
        if std::mem::replace(&mut self.epoch, epoch) != epoch {
            self.worlds.clear();
        }
        self.worlds.insert(world.identity(), (revisions(world, plan), placed));
    }
}

fn revisions(world: &Scenery<'_>, plan: Option<&Plan>) -> [u64; 3] {
    let [host, edits] = world.revision();
    [host, edits, plan.map_or(0, |plan| u64::from(plan.lighting[0].tag) << 32 | u64::from(plan.lighting[0].now))]
}
