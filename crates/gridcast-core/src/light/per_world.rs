//! The plan of each lit world that has been drawn, for as long as the world lasts.

use std::collections::HashMap;
use std::sync::Weak;

use super::plan::Plan;
use crate::world::scenery::Scenery;

/// However large a world is, room is kept for no more of its patches than this: about 100 MB.
const MOST_PATCHES_A_WORLD: usize = 3 << 17;

struct Kept {
    plan: Plan,
    life: Weak<()>,
    patches: usize,
}

/// A plan is no larger than its world's own lights and sprites make it, so none is forgotten for room.
#[derive(Default)]
pub struct Plans {
    kept: HashMap<u64, Kept>,
    patches: usize,
    /// Dropped worlds are looked for when there are more plans than this, which keeps that cost in step with adding them.
    sweep_at: usize,
}

impl Plans {
    /// Brings a lit world's plan up to date.
    pub fn follow(&mut self, world: &Scenery<'_>) -> &Plan {
        let (owner, life) = world.light_owner();
        if self.kept.len() >= self.sweep_at && !self.kept.contains_key(&owner) {
            self.kept.retain(|_, kept| kept.life.strong_count() > 0);
            self.patches = self.kept.values().map(|kept| kept.patches).sum();
            self.sweep_at = self.kept.len() + self.kept.len() / 8 + 1;
        }
        let fresh = || Kept { plan: Plan::default(), life: life.watch(), patches: 0 };
        let kept = self.kept.entry(owner).or_insert_with(fresh);
        if kept.plan.follow(world) {
            let patches = kept.plan.patches(world).min(MOST_PATCHES_A_WORLD);
            self.patches = self.patches + patches - std::mem::replace(&mut kept.patches, patches);
        }
        &kept.plan
    }

    /// The plan of a world, if it is lit and has been followed.
    #[inline]
    pub fn get(&self, world: &Scenery<'_>) -> Option<&Plan> {
        Some(&world.is_lit().then(|| self.kept.get(&world.light_owner().0))??.plan)
    }

    /// The patches that are worth keeping room for.
    pub fn patches(&self) -> usize {
        self.patches
    }
}

#[test]
fn dropped_worlds_are_forgotten_and_living_ones_are_not() {
    let worlds = vec![crate::world::World::new(1, 1).unwrap(); 40];
    let mut plans = Plans::default();
    (0..100).for_each(|_| _ = plans.follow(&(&worlds[0].clone()).into()));
    assert_eq!(plans.kept.len(), 1);
    worlds.iter().for_each(|world| _ = plans.follow(&world.into()));
    assert_eq!((plans.kept.len(), plans.patches()), (40, 40 * plans.kept[&worlds[0].identity()].patches));
}
