//! Decides which shadows and which chunks of light are out of date. Every backend follows this plan.

use std::collections::HashMap;

use glam::{DVec2, IVec2, UVec2};

use crate::error::Result;
use crate::grid::Terrain;
use crate::record::record;
use crate::tracked::{Cursor, Tracked};
use crate::world::World;
use crate::world::lights::budget::{CHUNK_SHIFT, CHUNK_WORDS, check_store, size_in_chunks};
use crate::world::lights::light::Lamp;

/// A chunk's entry, its list of lamps and its job.
const BYTES_A_CHUNK: usize = 128;

record! {
    /// The job of summing one chunk.
    pub struct Bake {
        chunk: IVec2,
        /// Where in the store its samples go.
        samples: u32,
        /// Its run of `Work::lamps`.
        first_lamp: u32,
        lamp_count: u32,
        padding: u32,
    }
}

/// The light that must be worked out before a frame.
#[derive(Default)]
pub struct Work {
    /// The lamps whose shadows must be found first.
    pub sights: Vec<Lamp>,
    /// The chunks to sum anew.
    pub bakes: Vec<Bake>,
    /// The lamps that reach each of them, in runs.
    pub lamps: Vec<Lamp>,
}

impl Work {
    /// The lamps that reach one of its chunks.
    pub fn lamps_of(&self, bake: &Bake) -> &[Lamp] {
        &self.lamps[bake.first_lamp as usize..][..bake.lamp_count as usize]
    }
}

#[derive(Default)]
struct Chunk {
    lamps: Vec<usize>,
    dirty: bool,
}

/// Hands out runs of the store, reusing freed ones of the same length.
#[derive(Default)]
struct Space {
    used: u32,
    free: HashMap<u32, Vec<u32>>,
}

impl Space {
    fn take(&mut self, words: u32) -> Result<u32> {
        if let Some(start) = self.free.get_mut(&words).and_then(Vec::pop) {
            return Ok(start);
        }
        // The dark chunk comes first.
        let start = self.used.max(CHUNK_WORDS);
        self.used = start + words;
        check_store(self.used as usize).map(|()| start)
    }

    fn give_back(&mut self, start: u32, words: u32) {
        self.free.entry(words).or_default().push(start);
    }
}

/// Follows a world's edits, and decides which shadows and which chunks of its light map are stale.
#[derive(Default)]
pub struct Plan {
    cells_seen: Cursor,
    lamps_seen: Cursor,
    /// Each lamp as it was last seen, with its mask placed, and whether that mask is out of date.
    lamps: Vec<(Lamp, bool)>,
    chunks: HashMap<IVec2, Chunk>,
    dirty: Vec<IVec2>,
    space: Space,
    /// Scratch for the lamps that one edit touches.
    disturbed: Vec<usize>,
    /// The light map's table of chunks; empty until there is a light.
    pub table: Tracked<u32>,
    /// In chunks.
    pub size: UVec2,
    /// What is still to be done.
    pub work: Work,
}

impl Plan {
    /// The words that the store must have.
    pub fn store_words(&self) -> usize {
        self.space.used.max(CHUNK_WORDS) as usize
    }

    /// Whether no work is waiting to come into view.
    pub fn is_settled(&self) -> bool {
        self.dirty.is_empty()
    }

    /// Roughly the memory that the plan itself holds.
    pub fn bytes(&self) -> usize {
        let work = (self.work.lamps.capacity() + self.work.sights.capacity() + self.lamps.len()) * size_of::<Lamp>();
        work + size_of_val(&*self.table) + self.chunks.capacity() * BYTES_A_CHUNK
    }

    /// Catches up with the edits to a world that has lamps.
    pub fn follow(&mut self, world: &World) -> Result<()> {
        // Freed runs of the wrong lengths can fill the store, so a fresh start gets a try too.
        self.catch_up(world).or_else(|_| {
            *self = Self::default();
            self.catch_up(world).inspect_err(|_| *self = Self::default())
        })
    }

    fn catch_up(&mut self, world: &World) -> Result<()> {
        if self.table.is_empty() {
            self.size = size_in_chunks(world.size());
            self.table = Tracked::new(vec![0; self.size.element_product() as usize]);
        }
        match world.grid().cells.journal().since(self.cells_seen) {
            Some(edits) => edits.flatten().for_each(|offset| {
                let width = world.size().x as usize;
                self.disturb(IVec2::new((offset % width) as i32, (offset / width) as i32));
            }),
            None => self.forget_results(),
        }
        self.cells_seen = world.grid().cells.journal().cursor();
        if self.lamps_seen != world.lights.lamps().journal().cursor() {
            self.lamps.resize(world.lights.lamps().len(), Default::default());
            world.lights.lamps().iter().enumerate().try_for_each(|(index, lamp)| self.replace(index, *lamp))?;
            self.lamps_seen = world.lights.lamps().journal().cursor();
        }
        Ok(())
    }

    /// Marks everything out of date, as when the store has been lost.
    pub fn forget_results(&mut self) {
        (0..self.lamps.len()).for_each(|index| self.outdate(index));
    }

    fn outdate(&mut self, index: usize) {
        // Baking any of a lamp's chunks renews its mask, so all those of a stale one are dirty already.
        if !std::mem::replace(&mut self.lamps[index].1, true) {
            self.lamps[index].0.chunks(self.size).for_each(|place| self.soil(place));
        }
    }

    fn soil(&mut self, place: IVec2) {
        if !std::mem::replace(&mut self.chunks.entry(place).or_default().dirty, true) {
            self.dirty.push(place);
        }
    }

    fn disturb(&mut self, cell: IVec2) {
        let mut disturbed = std::mem::take(&mut self.disturbed);
        let is_disturbed = |&index: &usize| {
            let (lamp, stale) = &self.lamps[index];
            let (low, high) = lamp.cells();
            !stale && cell.clamp(low, high) == cell
        };
        let near = self.chunks.get(&(cell >> CHUNK_SHIFT)).map_or(&[][..], |chunk| &chunk.lamps);
        disturbed.extend(near.iter().copied().filter(is_disturbed));
        disturbed.drain(..).for_each(|index| self.outdate(index));
        self.disturbed = disturbed;
    }

    fn replace(&mut self, index: usize, mut lamp: Lamp) -> Result<()> {
        let (old, stale) = self.lamps[index];
        lamp.mask = old.mask;
        if lamp == old {
            return Ok(());
        }
        if lamp.reach != old.reach {
            if old.reach != 0 {
                self.space.give_back(old.mask, old.mask_words());
            }
            lamp.mask = if lamp.reach == 0 { 0 } else { self.space.take(lamp.mask_words())? };
        }
        self.lamps[index] = (lamp, stale || (lamp.centre(), lamp.reach) != (old.centre(), old.reach));
        if lamp.chunks(self.size).eq(old.chunks(self.size)) {
            lamp.chunks(self.size).for_each(|place| self.soil(place));
            return Ok(());
        }
        for place in old.chunks(self.size) {
            self.soil(place);
            self.chunks.entry(place).or_default().lamps.retain(|&other| other != index);
        }
        for place in lamp.chunks(self.size) {
            self.soil(place);
            self.chunks.entry(place).or_default().lamps.push(index);
            if self.table[self.slot(place)] == 0 {
                let samples = self.space.take(CHUNK_WORDS)?;
                self.table.put(self.slot(place), samples);
            }
        }
        for place in old.chunks(self.size) {
            if self.chunks[&place].lamps.is_empty() {
                self.space.give_back(self.table[self.slot(place)], CHUNK_WORDS);
                self.table.put(self.slot(place), 0);
            }
        }
        Ok(())
    }

    fn slot(&self, place: IVec2) -> usize {
        (place.y * self.size.x as i32 + place.x) as usize
    }

    /// Lists the work for the discs, in cells, that are `in_view`, and counts it as done. The rest waits.
    pub fn schedule(&mut self, in_view: impl Fn(DVec2, f64) -> bool) {
        let Self { work, lamps, chunks, table, size, .. } = self;
        work.sights.clear();
        work.bakes.clear();
        work.lamps.clear();
        self.dirty.retain(|&place| {
            let Some(chunk) = chunks.get_mut(&place).filter(|chunk| !chunk.lamps.is_empty()) else {
                chunks.remove(&place);
                return false;
            };
            let side = f64::from(1 << CHUNK_SHIFT);
            if !in_view((place.as_dvec2() + 0.5) * side, side * 0.75) {
                return true;
            }
            work.bakes.push(Bake {
                chunk: place,
                samples: table[(place.y * size.x as i32 + place.x) as usize],
                first_lamp: work.lamps.len() as u32,
                lamp_count: chunk.lamps.len() as u32,
                padding: 0,
            });
            for &index in &chunk.lamps {
                let (lamp, stale) = &mut lamps[index];
                work.lamps.push(*lamp);
                if std::mem::take(stale) {
                    work.sights.push(*lamp);
                }
            }
            chunk.dirty = false;
            false
        });
    }
}
