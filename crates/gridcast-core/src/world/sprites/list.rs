//! Keeps each sprite, its billboard and its links in step with each other and with the map.

use std::collections::BTreeSet;

use glam::{BVec2, IVec2};

use super::links::{Links, QUARTERS};
use super::reach;
use super::sprite::{Billboard, CLINGS, LIES, Sprite};
use crate::art::atlas::Atlas;
use crate::error::{Result, within};
use crate::grid::check_inside;
use crate::limits;
use crate::slots::{Ids, Slots, slot_of};
use crate::solids::outline::cells_between;
use crate::solids::records::{Solid, TOPLESS};
use crate::tracked::Tracked;
use crate::world::census::{Census, Feature, Usage};
use crate::world::map::{Changed, FloorCell, Map};

/// An edit changes the solids of the cells beside it, which the sprites listed beside those may touch.
const CELLS_ROUND_AN_EDIT: f64 = 2.0;

#[derive(Clone, Debug, Default)]
pub struct Sprites {
    slots: Slots<Sprite, { limits::SPRITES }>,
    billboards: Tracked<Billboard>,
    links: Links,
    /// For each slot, what its sprite uses, and whether its links are just its footprint.
    listed: Vec<(Usage, bool)>,
    census: Census,
    /// The cells in all their footprints.
    covered: usize,
}

impl Sprites {
    /// There are none yet, and the first to be added get these ids.
    pub fn expect(&mut self, ids: Ids) -> Result<()> {
        Slots::expecting(ids).map(|slots| self.slots = slots)
    }

    pub fn slots(&self) -> &Slots<Sprite, { limits::SPRITES }> {
        &self.slots
    }

    pub fn get(&self, id: u32) -> Option<&Sprite> {
        self.slots.get(id)
    }

    #[inline(always)]
    pub fn billboards(&self) -> &Tracked<Billboard> {
        &self.billboards
    }

    #[inline(always)]
    pub fn links(&self) -> &Links {
        &self.links
    }

    pub fn census(&self) -> &Census {
        &self.census
    }

    /// Whether a sprite touches no wall, and so shows just where rays cross it.
    #[inline(always)]
    pub fn stands_clear(&self, id: u32) -> bool {
        self.listed[slot_of(id)].1
    }

    /// The ids of those that reach into a cell, and of some that come near it.
    pub fn in_cell(&self, cell: IVec2) -> impl Iterator<Item = u32> {
        self.links.in_cell(cell)
    }

    pub fn add(&mut self, sprite: Sprite, map: &Map, atlas: &Atlas) -> Result<u32> {
        let id = self.slots.next_id("the number of sprites")?;
        let billboard = self.admit(&sprite, 0, map, atlas)?;
        self.slots.insert(id, sprite);
        self.list(id, billboard, false, map);
        Ok(id)
    }

    /// The id must name a sprite.
    pub fn replace(&mut self, id: u32, sprite: Sprite, map: &Map, atlas: &Atlas) -> Result<()> {
        let billboard = self.admit(&sprite, self.billboards[slot_of(id)].footprint().count(), map, atlas)?;
        self.slots.replace(id, sprite);
        self.list(id, billboard, true, map);
        Ok(())
    }

    pub fn remove(&mut self, id: u32) -> Option<Sprite> {
        let sprite = self.slots.remove(id)?;
        self.links.unlink(id);
        self.census.count(self.listed[slot_of(id)].0, -1);
        self.covered -= self.billboards[slot_of(id)].footprint().count();
        Some(sprite)
    }

    /// Moves the decals on a block along with it.
    pub fn carry(
        &mut self,
        FloorCell { cell: from, floor }: FloorCell,
        to: IVec2,
        map: &Map,
        atlas: &Atlas,
    ) -> Result<()> {
        let own = |solid: &Solid| solid.floor() == floor && solid.bottom != TOPLESS;
        let block = Vec::from_iter(map.solids_at_rest(from).into_iter().filter(own));
        for id in BTreeSet::from_iter(self.in_cell(from)) {
            let Billboard { traits, bottom, top, .. } = self.billboards[slot_of(id)];
            let clings = traits & CLINGS != 0
                && block.iter().any(|solid| (solid.bottom..=solid.top).contains(&bottom.midpoint(top)));
            if let Some(decal) = self.get(id).filter(|sprite| clings && reach::cell_behind(sprite) == from) {
                let position = decal.position + (to - from).as_dvec2();
                self.replace(id, Sprite { position, ..decal.clone() }, map, atlas)?;
            }
        }
        Ok(())
    }

    /// Lists anew the sprites whose surroundings may have changed.
    pub fn follow(&mut self, map: &Map, changed: Changed) {
        let ids: BTreeSet<u32> = match changed {
            Changed::Round(cell) if self.slots.count() > 0 => {
                let round = cells_between(cell.as_dvec2() - CELLS_ROUND_AN_EDIT, cell.as_dvec2() + CELLS_ROUND_AN_EDIT);
                round.flat_map(|cell| self.in_cell(cell)).collect()
            }
            Changed::Round(_) => return,
            Changed::Anywhere => self.slots.iter().map(|(id, _)| id).collect(),
        };
        ids.into_iter().for_each(|id| self.list(id, self.billboards[slot_of(id)], true, map));
    }

    /// Checks a sprite, and counts its cells in place of `freed` others.
    fn admit(&mut self, sprite: &Sprite, freed: usize, map: &Map, atlas: &Atlas) -> Result<Billboard> {
        let billboard = sprite.compile(atlas)?;
        // A mark on the outer face of the last row or column is on the map.
        let cell = sprite.position.floor().as_ivec2();
        let is_on_far_edge = sprite.position.cmpeq(map.size().as_dvec2()) & BVec2::splat(sprite.is_fixed());
        check_inside(map.grid(), "the sprite's cell", IVec2::select(is_on_far_edge, cell - 1, cell))?;
        let covered = self.covered - freed + billboard.footprint().count();
        self.covered = within("the number of cells that sprites cover", covered, 0..=limits::SPRITE_CELLS)?;
        Ok(billboard)
    }

    fn list(&mut self, id: u32, mut billboard: Billboard, is_listed: bool, map: &Map) {
        let slot = slot_of(id);
        let Some(sprite) = self.slots.get(id) else { return };
        billboard.traits = billboard.traits & !CLINGS | if reach::clings(sprite, map) { CLINGS } else { 0 };
        let cells = reach::cells(sprite, &billboard, map);
        let usage = Usage::up_to(billboard.top)
            .with(Feature::Rich, sprite.is_rich())
            .with(Feature::FixedSprites, sprite.is_fixed())
            .with(Feature::Shadows, sprite.shadow)
            .with(Feature::SolidSprites, sprite.solid_radius > 0.0)
            .with(Feature::RepeatedLayers, cells.is_some() || billboard.traits & LIES != 0);
        self.listed.resize(self.listed.len().max(slot + 1), Default::default());
        let (old_usage, was_plain) = std::mem::replace(&mut self.listed[slot], (usage, cells.is_none()));
        if !is_listed || usage != old_usage {
            self.census.count(usage, 1);
            if is_listed {
                self.census.count(old_usage, -1);
            }
        }
        if !(is_listed && was_plain && cells.is_none() && billboard.footprint().eq(self.billboards[slot].footprint())) {
            if is_listed {
                self.links.unlink(id);
            }
            match cells {
                Some(cells) => {
                    self.links.link(id, cells.into_iter().map(|(cell, traits)| (cell.into(), traits)), map.size())
                }
                None => self.links.link(id, billboard.footprint().map(|cell| (cell, QUARTERS)), map.size()),
            }
        }
        self.billboards.update(slot, billboard);
    }
}
