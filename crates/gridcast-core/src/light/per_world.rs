//! Something kept for each world that has been drawn, for as long as the world and the memory last.

use std::collections::HashMap;
use std::sync::Weak;

use crate::world::World;

/// Past this many bytes, the worlds drawn longest ago are forgotten. One call's worlds always stay.
const BUDGET: usize = 256 << 20;
/// Dropped worlds are not looked for until this many bytes are held.
const WORTH_SWEEPING: usize = 1 << 20;

struct Kept<T> {
    value: T,
    life: Weak<()>,
    bytes: usize,
    last_call: u64,
}

/// Something that is kept for each world, until the world is dropped or the memory is needed.
pub struct PerWorld<T> {
    kept: HashMap<u64, Kept<T>>,
    budget: usize,
    bytes: usize,
    /// Sweeping only when this is passed keeps its cost in step with what was added.
    sweep_at: usize,
    calls: u64,
}

impl<T> Default for PerWorld<T> {
    fn default() -> Self {
        Self { kept: HashMap::new(), budget: BUDGET, bytes: 0, sweep_at: WORTH_SWEEPING, calls: 0 }
    }
}

impl<T: Default> PerWorld<T> {
    /// Begins a call that draws these worlds, and makes room.
    pub fn begin(&mut self, worlds: &[&World]) {
        self.calls += 1;
        if self.bytes <= self.sweep_at {
            return;
        }
        for world in worlds {
            self.kept.entry(world.identity()).and_modify(|kept| kept.last_call = self.calls);
        }
        self.kept.retain(|_, kept| kept.life.strong_count() > 0);
        let mut latest_first: Vec<_> = self.kept.iter().map(|(&id, kept)| (kept.last_call, kept.bytes, id)).collect();
        latest_first.sort_unstable_by(|a, b| b.cmp(a));
        self.bytes = 0;
        for (last_call, bytes, id) in latest_first {
            if last_call == self.calls || self.bytes + bytes <= self.budget {
                self.bytes += bytes;
            } else {
                self.kept.remove(&id);
            }
        }
        self.sweep_at = self.bytes + (self.bytes / 8).max(WORTH_SWEEPING.min(self.budget));
    }

    /// Changes what is kept for a world. `bytes` then tells its size.
    pub fn update<R>(&mut self, world: &World, change: impl FnOnce(&mut T) -> R, bytes: impl Fn(&T) -> usize) -> R {
        let fresh = || Kept { value: T::default(), life: world.life.watch(), bytes: 0, last_call: 0 };
        let kept = self.kept.entry(world.identity()).or_insert_with(fresh);
        let result = change(&mut kept.value);
        self.bytes -= kept.bytes;
        kept.bytes = size_of::<Kept<T>>() + bytes(&kept.value);
        kept.last_call = self.calls;
        self.bytes += kept.bytes;
        result
    }

    /// What is kept for a world, if anything.
    pub fn get(&self, world: &World) -> Option<&T> {
        Some(&self.kept.get(&world.identity())?.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EACH: usize = 1 << 20;

    fn draw(cache: &mut PerWorld<()>, worlds: &[&World]) {
        cache.begin(worlds);
        worlds.iter().for_each(|world| cache.update(world, |()| (), |()| EACH));
    }

    #[test]
    fn the_budget_forgets_the_oldest_but_never_the_worlds_of_one_call() {
        let worlds = vec![World::new(1, 1).unwrap(); 40];
        let mut cache = PerWorld { budget: 10 * EACH, ..PerWorld::default() };
        worlds.iter().for_each(|world| draw(&mut cache, &[world]));
        assert!(cache.bytes < 13 * EACH && worlds[31..].iter().all(|world| cache.get(world).is_some()));
        let all = Vec::from_iter(&worlds);
        draw(&mut cache, &all);
        cache.begin(&all);
        assert_eq!(cache.kept.len(), 40);
    }

    #[test]
    fn dropped_worlds_are_forgotten() {
        let mut cache = PerWorld::default();
        (0..100).for_each(|_| draw(&mut cache, &[&World::new(1, 1).unwrap()]));
        assert!(cache.kept.len() <= 3);
    }
}
