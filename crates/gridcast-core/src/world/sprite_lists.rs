//! A world's sprites, found by the cells that they reach into.

use std::collections::BTreeSet;

use glam::IVec2;

use super::slots::{Slots, slot_of};
use super::sprite::{Billboard, Sprite};
use crate::limits;
use crate::record::record;
use crate::tracked::Tracked;

record! {
    /// Says that a sprite reaches into a cell. Link 0 ends a list.
    pub struct Link {
        cell: u32,
        /// Its id.
        sprite: u32,
        next: u32,
    }
}

#[inline(always)]
pub fn pack_cell(cell: IVec2) -> u32 {
    cell.x as u32 & 0xffff | (cell.y as u32) << 16
}

/// What lets a sprite leave its lists without a search through all that share its cells.
#[derive(Clone, Copy, Debug, Default)]
struct Thread {
    /// The link before this one in its list.
    before: u32,
    /// Another link of the same sprite.
    sibling: u32,
}

/// Sprites listed by cell. A ray meets only those on its way, so the rest cost nothing.
#[derive(Clone, Debug, Default)]
pub struct Sprites {
    pub(super) slots: Slots<Sprite, { limits::SPRITES }>,
    pub(super) free_links: Vec<u32>,
    /// For each link.
    threads: Vec<Thread>,
    /// For each slot, one of its sprite's links.
    first_links: Vec<u32>,
    pub billboards: Tracked<Billboard>,
    pub links: Tracked<Link>,
    pub heads: Tracked<u32>,
    /// The side of the square of lists, a power of two; zero until there is a sprite.
    pub across: u32,
    /// Those that are drawn whole, and so move when a wall beside them does.
    pub(super) whole: BTreeSet<u32>,
    /// Set for good by the first sprite that is solid, and by the first that lies on a floor.
    pub(super) has_solid: bool,
    pub(super) has_lying: bool,
}

impl Sprites {
    pub fn count(&self) -> usize {
        self.slots.count()
    }

    #[inline(always)]
    pub fn list(&self, cell: IVec2) -> usize {
        let wrapped = cell.as_uvec2() & (self.across - 1);
        (wrapped.y * self.across + wrapped.x) as usize
    }

    /// The sprites that reach into a cell.
    pub(super) fn in_cell(&self, cell: IVec2) -> impl Iterator<Item = u32> {
        let follow = |link: u32| (link != 0).then(|| &self.links[link as usize]);
        let first = if self.across == 0 { 0 } else { self.heads[self.list(cell)] };
        let links = std::iter::successors(follow(first), move |link| follow(link.next));
        links.filter(move |link| link.cell == pack_cell(cell)).map(|link| link.sprite)
    }

    pub(super) fn link(&mut self, sprite: u32) {
        let mut sibling = 0;
        for cell in self.billboards[slot_of(sprite)].footprint() {
            let list = self.list(cell);
            let link = self.free_links.pop().unwrap_or(self.links.len() as u32);
            let next = self.heads[list];
            self.links.put(link as usize, Link { cell: pack_cell(cell), sprite, next });
            self.heads.put(list, link);
            self.threads.resize(self.links.len(), Thread::default());
            self.threads[link as usize] = Thread { before: 0, sibling };
            self.threads[next as usize].before = link;
            sibling = link;
        }
        self.first_links.resize(self.billboards.len(), 0);
        self.first_links[slot_of(sprite)] = sibling;
    }

    pub(super) fn unlink(&mut self, sprite: u32) {
        let mut link = self.first_links[slot_of(sprite)];
        while link != 0 {
            let Link { cell, next, .. } = self.links[link as usize];
            let Thread { before, sibling } = self.threads[link as usize];
            match before as usize {
                0 => self.heads.put(self.list(IVec2::new(cell as i32, (cell >> 16) as i32)), next),
                before => self.links.put(before, Link { next, ..self.links[before] }),
            }
            self.threads[next as usize].before = before;
            self.free_links.push(link);
            link = sibling;
        }
    }
}
