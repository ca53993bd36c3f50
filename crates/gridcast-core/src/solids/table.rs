//! The stacks of a world, and the room that their solids take.

use std::collections::BTreeSet;

use super::compile::Compiled;
use super::records::{Solid, Stack};
use crate::tracked::Tracked;

/// A stack has the index of its cells' material.
#[derive(Clone, Default)]
pub struct Stacks {
    pub stacks: Tracked<Stack>,
    pub solids: Tracked<Solid>,
    /// The length and the start of each run of solids that no stack has.
    free: BTreeSet<(u32, u32)>,
}

impl Stacks {
    /// Replaces a stack, or adds one after the last.
    pub fn define(&mut self, index: u16, Compiled { slabs, parts, panes, id, ground }: Compiled) {
        let ends = [slabs.len(), slabs.len() + parts.len()];
        let solids = [slabs, parts, panes].concat();
        let length = solids.len() as u32;
        self.free.extend(self.stacks.get(usize::from(index)).map(|old| (old.panes, old.first)));
        let fitting = self.free.range((length, 0)..(length + 1, 0)).next().copied();
        let first = fitting.and_then(|run| self.free.take(&run)).map_or(self.solids.len() as u32, |(_, first)| first);
        self.solids.write(first as usize, &solids);
        let stack = Stack { first, slabs: ends[0] as u32, parts: ends[1] as u32, panes: length, id, ground };
        self.stacks.put(index.into(), stack);
    }

    #[inline(always)]
    pub fn get(&self, index: u16) -> Solids<'_> {
        let stack = &self.stacks[usize::from(index)];
        Solids { stack, all: &self.solids[stack.first as usize..(stack.first + stack.panes) as usize] }
    }
}

/// A stack with its solids.
#[derive(Clone, Copy)]
pub struct Solids<'a> {
    pub stack: &'a Stack,
    pub all: &'a [Solid],
}

impl<'a> Solids<'a> {
    #[inline(always)]
    pub fn slabs(&self) -> &'a [Solid] {
        &self.all[..self.stack.slabs as usize]
    }

    /// The slabs and the parts.
    pub fn opaque(&self) -> &'a [Solid] {
        &self.all[..self.stack.parts as usize]
    }

    /// The parts and the panes.
    #[inline(always)]
    pub fn standing(&self) -> &'a [Solid] {
        &self.all[self.stack.slabs as usize..]
    }
}
