//! Keeps each sprite, its billboard and its links in step with each other and with the map.

use std::collections::BTreeSet;
use std::ops::Deref;

use glam::{BVec2, IVec2};

use super::listing::Listing;
use super::reach;
use super::sprite::{Billboard, CLINGS, Sprite};
use crate::art::atlas::Atlas;
use crate::error::{Result, within};
use crate::grid::check_inside;
use crate::limits;
use crate::slots::{Ids, Slots, slot_of};
use crate::solids::outline::cells_between;
use crate::solids::records::{Solid, TOPLESS};
use crate::world::map::{Changed, FloorCell, Map};

/// An edit changes the solids of the cells beside it, which the sprites listed beside those may touch.
const CELLS_ROUND_AN_EDIT: f64 = 2.0;

#[derive(Clone, Debug, Default)]
pub struct Sprites {
    slots: Slots<Sprite, { limits::SPRITES }>,
    listing: Listing,
    /// How often one has been added, changed or removed.
    edits: u64,
    /// The cells in all their footprints.
    covered: usize,
}

impl Deref for Sprites {
    type Target = Listing;

    #[inline(always)]
    fn deref(&self) -> &Listing {
        &self.listing
    }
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

    #[cfg(feature = "paths")]
    pub fn edits(&self) -> u64 {
        self.edits
    }

    pub fn add(&mut self, sprite: Sprite, map: &Map, atlas: &Atlas) -> Result<u32> {
        let id = self.slots.next_id("the number of sprites")?;
        let billboard = self.admit(&sprite, 0, map, atlas)?;
        self.slots.insert(id, sprite);
        self.list(id, billboard, map);
        Ok(id)
    }

    /// The id must name a sprite.
    pub fn replace(&mut self, id: u32, sprite: Sprite, map: &Map, atlas: &Atlas) -> Result<()> {
        let billboard = self.admit(&sprite, self.billboards[slot_of(id)].footprint().count(), map, atlas)?;
        self.slots.replace(id, sprite);
        self.list(id, billboard, map);
        Ok(())
    }

    pub fn remove(&mut self, id: u32) -> Option<Sprite> {
        let sprite = self.slots.remove(id)?;
        self.listing.unlist(id);
        self.edits += 1;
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
        ids.into_iter().for_each(|id| self.list(id, self.billboards[slot_of(id)], map));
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

    fn list(&mut self, id: u32, billboard: Billboard, map: &Map) {
        if let Some(sprite) = self.slots.get(id) {
            self.listing.list(id, sprite, billboard, map);
            self.edits += 1;
        }
    }
}
