//! Lists sprites by the cells that they reach into. A ray meets only those on its way, so the rest cost nothing.

use glam::{IVec2, UVec2};

use crate::record::{constants, record};
use crate::slots::slot_of;
use crate::tracked::Tracked;

/// A list is found by its cell's coordinates modulo this, so a large map needs no large table.
pub const MOST_LISTS_ACROSS: u32 = 256;

constants! {
    /// `Link::traits` has a bit for each quarter of the cell in which the sprite may show, row by row.
    QUARTERS = 15;
    /// It may show in front of a face that ends a ray here: as a decal, or since that face would cut into it.
    ON_FACES = 16;
}

record! {
    /// Says that a sprite reaches into a cell. Link 0 ends a list.
    pub struct Link {
        cell: u32,
        /// Its id.
        sprite: u32,
        next: u32,
        traits: u32,
    }
}

#[inline(always)]
pub fn pack_cell(cell: IVec2) -> u32 {
    cell.x as u32 & 0xffff | (cell.y as u32) << 16
}

pub fn unpack_cell(cell: u32) -> IVec2 {
    IVec2::new((cell & 0xffff) as i32, (cell >> 16) as i32)
}

/// What lets a sprite leave its lists without a search through all that share its cells.
#[derive(Clone, Copy, Debug, Default)]
struct Thread {
    /// The link before this one in its list.
    before: u32,
    /// Another link of the same sprite.
    sibling: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Links {
    pub links: Tracked<Link>,
    pub heads: Tracked<u32>,
    /// The side of the square of lists, a power of two; zero until there is a sprite.
    pub across: u32,
    free: Vec<u32>,
    /// For each link.
    threads: Vec<Thread>,
    /// For each slot, one of its sprite's links.
    first_links: Vec<u32>,
}

impl Links {
    #[inline(always)]
    pub fn list(&self, cell: IVec2) -> usize {
        let wrapped = cell.as_uvec2() & (self.across - 1);
        (wrapped.y * self.across + wrapped.x) as usize
    }

    /// The sprites that reach into a cell.
    pub fn in_cell(&self, cell: IVec2) -> impl Iterator<Item = u32> {
        let follow = |link: u32| (link != 0).then(|| &self.links[link as usize]);
        let first = if self.across == 0 { 0 } else { self.heads[self.list(cell)] };
        let links = std::iter::successors(follow(first), move |link| follow(link.next));
        links.filter(move |link| link.cell == pack_cell(cell)).map(|link| link.sprite)
    }

    /// Lists a sprite in some cells of a map, each with its traits.
    pub(super) fn link(&mut self, sprite: u32, cells: impl Iterator<Item = (IVec2, u32)>, map: UVec2) {
        if self.across == 0 {
            self.across = map.max_element().next_power_of_two().min(MOST_LISTS_ACROSS);
            self.heads = Tracked::new(vec![0; (self.across * self.across) as usize]);
            self.links.put(0, Link::default());
        }
        let mut sibling = 0;
        for (cell, traits) in cells {
            let list = self.list(cell);
            let link = self.free.pop().unwrap_or(self.links.len() as u32);
            let next = self.heads[list];
            self.links.put(link as usize, Link { cell: pack_cell(cell), sprite, next, traits });
            self.heads.put(list, link);
            self.threads.resize(self.links.len(), Thread::default());
            self.threads[link as usize] = Thread { before: 0, sibling };
            self.threads[next as usize].before = link;
            sibling = link;
        }
        self.first_links.resize(self.first_links.len().max(slot_of(sprite) + 1), 0);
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
            self.free.push(link);
            link = sibling;
        }
    }
}
