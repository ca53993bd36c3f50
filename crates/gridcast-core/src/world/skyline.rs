//! How high a world's tiles and sprites reach, so that a ray which has passed over them all can stop.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::tile::{Opening, Shape, Tile};
use crate::fixed;

#[derive(Clone, Debug, Default)]
pub struct Skyline {
    /// How many tiles and sprites end at each height.
    tops: BTreeMap<i32, isize>,
    /// The tiles that lie under the sky or set a roof.
    outdoor_tiles: isize,
    /// The tiles that a ray can pass both over and under.
    arches: isize,
}

impl Skyline {
    /// `change` is 1 for a thing that comes and -1 for one that goes.
    pub fn count_top(&mut self, height: i32, change: isize) {
        match self.tops.entry(height) {
            Entry::Occupied(entry) if *entry.get() + change == 0 => drop(entry.remove()),
            entry => *entry.or_default() += change,
        }
    }

    pub fn count_tile(&mut self, tile: &Tile, change: isize) {
        let is_wall = tile.shape == Shape::Block && !tile.see_through;
        self.count_top(fixed::length(if is_wall { tile.top() } else { tile.top().max(tile.ceiling_height) }), change);
        self.outdoor_tiles += change * isize::from(tile.ceiling.is_none() || tile.sets_roof());
        self.arches += change * isize::from(!is_wall && (tile.ceiling.is_some() || tile.opens == Opening::Rise));
    }

    /// `None` for a world that is all indoors.
    pub fn highest(&self) -> Option<i32> {
        self.tops.last_key_value().map(|(&height, _)| height).filter(|_| self.outdoor_tiles > 0)
    }

    pub fn can_part_rays(&self) -> bool {
        self.outdoor_tiles > 0 && self.arches > 0
    }
}
