//! The patches that the CPU keeps from frame to frame, of all worlds together.

use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, dispatch};

use super::beam::Beams;
use super::fill::Patch;
use super::lighting::Sources;
use super::patch::{Key, Samples};
use super::per_world::Plans;
use super::plan::Plan;
use super::staleness::{ALL_PARTS, stale_parts};
use super::surface::{Surface, TAP_LONG};
use crate::world::World;

/// About 280 MB, which only thousands of worlds can fill.
const MOST_PATCHES: usize = 1 << 20;
/// A set holds from half of this to all of it.
const PATCHES_A_SET: usize = 32;

struct Entry {
    key: Key,
    tag: u32,
    stamp: u32,
    patch: Box<Patch>,
}

/// Each patch has one set in which it can be. A thread that misses one fills it while it holds that set.
#[derive(Default)]
pub struct Cache {
    sets: Vec<Mutex<Vec<Entry>>>,
    room_a_set: usize,
}

#[inline(always)]
fn scattered(key: Key, tag: u32) -> usize {
    let mixed =
        (u64::from(key.plane ^ tag.rotate_left(20)) << 32 | u64::from(key.place)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as usize
}

impl Cache {
    /// Makes room for the worlds that have plans.
    pub fn fit(&mut self, plans: &Plans) {
        let room = plans.patches().min(MOST_PATCHES);
        let sets = room.div_ceil(PATCHES_A_SET).next_power_of_two();
        if room > 0 && sets > self.sets.len() {
            let old = std::mem::replace(&mut self.sets, (0..sets).map(|_| Mutex::default()).collect());
            for entry in old.into_iter().flat_map(|set| set.into_inner().unwrap_or_else(PoisonError::into_inner)) {
                let set = &mut self.sets[scattered(entry.key, entry.tag) % sets];
                set.get_mut().unwrap_or_else(PoisonError::into_inner).push(entry);
            }
        }
        self.room_a_set = room.div_ceil(self.sets.len().max(1)).max(1);
    }
}

/// One world's light, for the length of a call.
#[derive(Clone, Copy)]
pub struct Lit<'a> {
    pub world: &'a World,
    pub plan: &'a Plan,
    pub cache: &'a Cache,
    /// The reference has none, and after any change it finds each patch whole.
    pub level: Option<Level>,
}

impl Lit<'_> {
    /// Also returns the parts that had to be found.
    #[inline(never)]
    pub fn gains(&self, key: Key) -> (Samples, u32) {
        let lighting = &self.plan.lighting[0];
        let Cache { sets, room_a_set } = self.cache;
        let hash = scattered(key, lighting.tag);
        let mut set = sets[hash & (sets.len() - 1)].lock().unwrap_or_else(PoisonError::into_inner);
        let found = set.iter().position(|entry| entry.key == key && entry.tag == lighting.tag);
        if let Some(entry) = found.map(|place| &set[place]).filter(|entry| entry.stamp == lighting.now) {
            return (entry.patch.gains, 0);
        }
        let surface = Surface::new(self.world, key);
        let sources = self.plan.sources(self.world, &surface);
        let is_reached = || sources.lamps().any(|lamp| lamp.may_light(&surface, surface.bounds(TAP_LONG as i32)));
        if self.level.is_some() && lighting.has_only_lamps() && !is_reached() {
            return ([lighting.ambient; _], 0);
        }
        let place = found.unwrap_or_else(|| {
            if set.len() < *room_a_set {
                set.push(Entry { key, tag: 0, stamp: 0, patch: Box::default() });
                return set.len() - 1;
            }
            // Dropping any by chance keeps a share of them when there are too many. Dropping the oldest would keep none.
            (hash >> 16).wrapping_add(lighting.now as usize) % set.len()
        });
        let entry = &mut set[place];
        let parts = match found.and(self.level) {
            Some(_) => stale_parts(entry.stamp, &surface, sources, &self.plan.edits),
            None => ALL_PARTS,
        };
        entry.key = key;
        entry.tag = lighting.tag;
        entry.stamp = lighting.now;
        if parts != 0 {
            fill(&mut entry.patch, parts, &surface, sources, self.level);
        }
        (entry.patch.gains, parts)
    }
}

pub fn fill(patch: &mut Patch, parts: u32, surface: &Surface, sources: Sources<'_>, level: Option<Level>) {
    match level {
        Some(level) => {
            dispatch!(level, simd => patch.fill(parts, surface, sources, &Beams { simd, world: sources.world }))
        }
        None => patch.fill(parts, surface, sources, sources.world),
    }
}
