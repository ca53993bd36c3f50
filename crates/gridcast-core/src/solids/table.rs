//! The stacks of a world, and the room that their solids take.

use super::records::{PANE, Solid, Stack};
use crate::tracked::{Runs, Tracked};

/// A stack has the index of its cells' material.
#[derive(Clone, Default)]
pub struct Stacks {
    pub stacks: Tracked<Stack>,
    pub solids: Runs<Solid>,
}

impl Stacks {
    /// Replaces a stack, or adds one after the last.
    pub fn define(&mut self, index: u16, stack: Stack, solids: &[Solid]) {
        let old = self.stacks.get(usize::from(index)).map_or(0..0, |old| old.first..old.first + old.solids);
        let first = self.solids.replace(old, solids);
        self.stacks.put(index.into(), Stack { first, solids: solids.len() as u32, ..stack });
    }

    #[inline(always)]
    pub fn get(&self, index: u16) -> Solids<'_> {
        let stack = &self.stacks[usize::from(index)];
        Solids { stack, all: &self.solids.items[stack.first as usize..(stack.first + stack.solids) as usize] }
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
    pub fn opaque(&self) -> impl Iterator<Item = &'a Solid> + use<'a> {
        self.all.iter().filter(|solid| !solid.has(PANE))
    }

    /// The parts and the panes.
    #[inline(always)]
    pub fn standing(&self) -> &'a [Solid] {
        &self.all[self.stack.slabs as usize..]
    }

    /// Whether a ray that comes from between a floor and a ceiling enters a room by a face with no step in either.
    #[inline(always)]
    pub fn is_level_with(&self, room: u32, floor: &Solid, ceiling: &Solid, face: u32) -> bool {
        self.slabs().get(room as usize).is_some_and(|over| over.bottom == ceiling.bottom)
            && self.all[room as usize - 1].side(face) == floor.top
    }

    /// Whether a room has the same floor and ceiling as these, drawn alike.
    #[inline(always)]
    pub fn continues(&self, room: usize, floor: &Solid, ceiling: &Solid) -> bool {
        let [under, over] = [&self.all[room - 1], &self.all[room]];
        under.top == floor.top && over.bottom == ceiling.bottom && under.looks_like(floor) && over.looks_like(ceiling)
    }

    /// The index of the first slab after the lowest that reaches above a height; the number of slabs if there is none.
    #[inline(always)]
    pub fn room_at(&self, height: i32) -> u32 {
        self.slabs().partition_point(|slab| slab.top <= height).max(1) as u32
    }
}
