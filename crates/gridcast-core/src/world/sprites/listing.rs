//! What the column pass reads of sprites.

use glam::IVec2;

use super::links::{Links, QUARTERS};
use super::reach;
use super::sprite::{Billboard, CLINGS, LIES, Sprite};
use crate::slots::slot_of;
use crate::tracked::Tracked;
use crate::world::census::{Census, Feature, Usage};
use crate::world::map::Map;

#[derive(Clone, Copy, Debug, Default)]
pub struct Listed {
    /// `None` in a slot that is free.
    pub id: Option<u32>,
    pub usage: Usage,
    /// Whether its links are just its footprint.
    pub stands_clear: bool,
}

impl Listed {
    pub fn new(id: u32, sprite: &Sprite, billboard: &Billboard, stands_clear: bool) -> Self {
        let usage = Usage::up_to(billboard.top)
            .with(Feature::Rich, sprite.is_rich())
            .with(Feature::FixedSprites, sprite.is_fixed())
            .with(Feature::Shadows, sprite.shadow)
            .with(Feature::SolidSprites, sprite.solid_radius > 0.0)
            .with(Feature::RepeatedLayers, !stands_clear || billboard.traits & LIES != 0);
        Self { id: Some(id), usage, stands_clear }
    }
}

/// The billboards and the listed have an item for each slot.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub(crate) billboards: Tracked<Billboard>,
    pub(crate) links: Links,
    pub(crate) listed: Vec<Listed>,
    pub(crate) census: Census,
}

impl Listing {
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

    #[inline]
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.listed.iter().filter_map(|listed| listed.id)
    }

    /// Whether a sprite touches no wall, and so shows just where rays cross it.
    #[inline(always)]
    pub fn stands_clear(&self, id: u32) -> bool {
        self.listed[slot_of(id)].stands_clear
    }

    /// The ids of those that reach into a cell, and of some that come near it.
    pub fn in_cell(&self, cell: IVec2) -> impl Iterator<Item = u32> {
        self.links.in_cell(cell)
    }

    /// Lists a sprite, in place of any that had its slot.
    pub(super) fn list(&mut self, id: u32, sprite: &Sprite, mut billboard: Billboard, map: &Map) {
        let slot = slot_of(id);
        billboard.traits = billboard.traits & !CLINGS | if reach::clings(sprite, map) { CLINGS } else { 0 };
        let cells = reach::cells(sprite, &billboard, map);
        let new = Listed::new(id, sprite, &billboard, cells.is_none());
        self.listed.resize(self.listed.len().max(slot + 1), Listed::default());
        let old = std::mem::replace(&mut self.listed[slot], new);
        let was_listed = old.id.is_some();
        if !was_listed || new.usage != old.usage {
            self.census.count(new.usage, 1);
            if was_listed {
                self.census.count(old.usage, -1);
            }
        }
        let keeps_its_cells = || billboard.footprint().eq(self.billboards[slot].footprint());
        if !(was_listed && old.stands_clear && new.stands_clear && keeps_its_cells()) {
            if was_listed {
                self.links.unlink(id);
            }
            match cells {
                Some(cells) => self.links.link(id, cells.into_iter(), map.size()),
                None => self.links.link(id, billboard.footprint().map(|cell| (cell, QUARTERS)), map.size()),
            }
        }
        self.billboards.update(slot, billboard);
    }

    pub(super) fn unlist(&mut self, id: u32) {
        self.links.unlink(id);
        self.census.count(std::mem::take(&mut self.listed[slot_of(id)]).usage, -1);
    }
}
