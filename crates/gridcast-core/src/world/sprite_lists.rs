//! A world's sprites, found by the cells that they reach into.

use std::collections::BTreeSet;

use glam::IVec2;

use super::sprite::{Billboard, Sprite};
use crate::record::record;
use crate::tracked::Tracked;

record! {
    /// Says that a sprite reaches into a cell. Link 0 ends a list.
    pub struct Link {
        cell: u32,
        sprite: u32,
        next: u32,
    }
}

#[inline(always)]
pub fn pack_cell(cell: IVec2) -> u32 {
    cell.x as u32 & 0xffff | (cell.y as u32) << 16
}

/// Sprites listed by cell. A ray meets only those on its way, so the rest cost nothing.
#[derive(Clone, Debug, Default)]
pub struct Sprites {
    pub(super) slots: Vec<Option<Sprite>>,
    pub(super) free_slots: Vec<u32>,
    pub(super) free_links: Vec<u32>,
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
        self.slots.len() - self.free_slots.len()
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
        for cell in self.billboards[sprite as usize].footprint() {
            let (list, link) = (self.list(cell), self.free_links.pop().unwrap_or(self.links.len() as u32));
            self.links.put(link as usize, Link { cell: pack_cell(cell), sprite, next: self.heads[list] });
            self.heads.put(list, link);
        }
    }

    pub(super) fn unlink(&mut self, sprite: u32) {
        for cell in self.billboards[sprite as usize].footprint() {
            let list = self.list(cell);
            let (mut before, mut link) = (0, self.heads[list] as usize);
            while self.links[link].sprite != sprite {
                (before, link) = (link, self.links[link].next as usize);
            }
            let next = self.links[link].next;
            match before {
                0 => self.heads.put(list, next),
                _ => self.links.put(before, Link { next, ..self.links[before] }),
            }
            self.free_links.push(link as u32);
        }
    }
}
