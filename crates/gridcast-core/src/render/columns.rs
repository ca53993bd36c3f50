//! The column pass: one ray makes one column's list of spans. Twin of `shaders/columns/main.wgsl`.
//!
//! The ray keeps a window of rows that are still to be filled, all of which lie between one floor and one ceiling. Wherever
//! it meets new solids, it draws that floor and ceiling so far, and then the faces that show in the window. They narrow it,
//! or part it in two, and then one part waits. Panes and sprites are cut to the window as it is at their depth, so the
//! pixel pass needs no depth test.

use super::camera::View;
use super::span::{Column, Span, Window};
use super::tracer::{ENDING, FULL, LEAVING, SPRITE_MARGIN, Tracer, Witness};
use crate::fixed::FAR;
use crate::grid::Terrain;
use crate::limits::{COLUMN_DETOURS, COLUMN_FORKS};
use crate::ray::walk::{Crossing, Walk};
use crate::solids::records::{BOTTOMLESS, Solid, TOPLESS, WALL};
use crate::solids::table::Solids;
use crate::world::World;

/// Where the ray next goes into one of its cell's parts, or out of one.
#[derive(Clone, Copy)]
struct Event {
    crossing: Crossing,
    /// The part's index in its stack, plus `LEAVING` on the way out. It orders events at one depth.
    number: u32,
}

/// Fills `out`, with its layers in the order in which they are painted. `RICH` is right for any world, and
/// the lean build for one that is not [rich](crate::kernel::Needs::is_rich).
#[inline(always)]
pub fn trace<const RICH: bool>(world: &World, view: &View, column: u32, out: &mut Column, witness: &mut impl Witness) {
    out.surfaces.clear();
    out.layers.clear();
    out.overflowed = false;
    let has_sprites = world.sprites.links().across != 0;
    let margin = if has_sprites { SPRITE_MARGIN as i32 } else { 1 };
    let walk = Walk::new(view.eye, view.ray(column), view.bits, world.size(), margin, view.range);
    let solids = world.map.solids(walk.cell);
    let first = &solids.all[0];
    // An eye that is in a floor or a ceiling sees the room that this belongs to.
    let room = solids.slabs().iter().take_while(|slab| slab.top <= view.eye_height).count().max(1) as u32;
    let mut tracer = Tracer::<_, RICH> {
        world,
        view,
        column,
        walk,
        window: Window { top: 0, bottom: view.height as i32, room, floor: room - 1, since: 0, last_event: 0 },
        solids,
        floor: &Solid::SKY,
        ceiling: &Solid::SKY,
        front: (walk.cell, 0),
        sprite_tests: 0,
        detours: 0,
        last_pane: FAR,
        out,
        witness,
    };
    if first.has(WALL) && first.top > view.eye_height {
        return tracer.face(first, Crossing { distance: 0, face: walk.face }, [0, view.height as i32]);
    }
    tracer.run(has_sprites, margin);
    if out.layers.len() > 1 {
        // They were found from near to far, out of order only within a cell or between parts of the ray.
        out.layers.reverse();
        out.layers.sort_unstable_by_key(Span::paint_order);
    }
}

impl<'a, W: Witness, const RICH: bool> Tracer<'a, W, RICH> {
    #[inline(always)]
    fn run(&mut self, has_sprites: bool, margin: i32) {
        loop {
            self.follow(has_sprites, margin);
            let Some((walk, window)) = RICH.then(|| self.out.forks.pop()).flatten() else { return };
            self.detours += (self.walk.cell - walk.cell).abs().element_sum() as u32;
            self.walk = walk;
            self.window = window;
            self.solids = self.world.map.solids(walk.cell);
            self.last_pane = FAR;
        }
    }

    /// Fills the window.
    #[inline(always)]
    fn follow(&mut self, has_sprites: bool, margin: i32) {
        let world = self.world;
        let mut index = world.grid().index(self.walk.cell);
        self.enter_room();
        loop {
            let has_standing = !self.solids.standing().is_empty();
            if has_sprites {
                self.open_front(self.walk.cell);
            }
            let event = if has_standing { self.seek() } else { None };
            if has_sprites && self.front.1 != 0 {
                self.meet_sprites(event.map_or(FAR, |event| event.crossing.distance));
            }
            let (crossing, met) = if let Some(Event { crossing, number }) = event {
                self.window.since = crossing.distance;
                self.window.last_event = number;
                (crossing, Some(number))
            } else {
                self.window.since = 0;
                self.window.last_event = 0;
                let next =
                    if has_sprites || has_standing { self.advance(margin) } else { self.advance_past(index, margin) };
                match next {
                    None => break,
                    Some(next) if next == index => continue,
                    Some(next) => index = next,
                }
                (Crossing { distance: self.walk.entry(), face: self.walk.face }, None)
            };
            if self.must_end(crossing.distance) {
                break;
            }
            self.pass(world.map.stacks().get(index), crossing, met);
            if self.is_filled(crossing.distance) {
                return;
            }
        }
        self.flats(self.view.range);
        self.sky(self.window.bottom);
    }

    /// Takes the floor and the ceiling of the window's room, with no regard to parts.
    #[inline(always)]
    fn enter_room(&mut self) {
        let room = self.window.room as usize;
        self.floor = &self.solids.all[room - 1];
        self.ceiling = &self.solids.all[room];
    }

    /// Finds the next event in this cell, and the floor and the ceiling that hold until then. Adds the panes before it.
    fn seek(&mut self) -> Option<Event> {
        let Solids { stack, all } = self.solids;
        let level = all[self.window.floor as usize].top;
        self.enter_room();
        self.window.floor = self.window.room - 1;
        let room = self.floor.top..self.ceiling.bottom;
        let now = (self.window.since, self.window.last_event);
        let mut next = Event { crossing: Crossing::MISS, number: 0 };
        self.detours += stack.panes - stack.slabs - 1;
        for (number, solid) in (stack.slabs..).zip(self.solids.standing()) {
            if solid.top <= room.start || solid.bottom >= room.end {
                continue;
            }
            let passage = self.walk.pass_footprint(solid.low, solid.high, solid.traits);
            let depth = passage.entry.distance;
            if number >= stack.parts {
                if depth >= now.0 && depth < next.crossing.distance && depth <= self.view.range {
                    self.pane(solid, passage.entry);
                }
                continue;
            }
            let mut event = Event { crossing: passage.entry, number };
            if (depth, number) <= now {
                event = Event { crossing: Crossing { distance: passage.exit, face: 0 }, number: number + LEAVING };
                if (passage.exit, event.number) <= now {
                    continue;
                } else if solid.top <= level && solid.top > self.floor.top {
                    self.floor = solid;
                    self.window.floor = number;
                } else if solid.top > level && solid.bottom < self.ceiling.bottom {
                    self.ceiling = solid;
                }
            }
            if (event.crossing.distance, event.number) < (next.crossing.distance, next.number) {
                next = event;
            }
        }
        (next.crossing.distance != FAR).then_some(next)
    }

    /// Draws all up to the border of a cell that has `next`, or up to an event, and what shows there.
    #[inline(always)]
    fn pass(&mut self, next: Solids<'a>, crossing: Crossing, event: Option<u32>) {
        let room = self.window.room as usize;
        let is_level = event.is_none()
            && next.slabs().get(room).is_some_and(|ceiling| ceiling.bottom == self.ceiling.bottom)
            && next.all[room - 1].side(crossing.face) == self.floor.top;
        if is_level && self.is_crowded() {
            self.out.overflowed = true;
        } else {
            self.flats(crossing.distance);
        }
        self.solids = next;
        let met = match event {
            None if is_level => 0..0,
            None => 0..next.stack.slabs,
            Some(number) if number < LEAVING => number..number + 1,
            Some(_) => 0..0,
        };
        self.detours += if event.is_some() { 1 } else { met.end.saturating_sub(2) };
        if is_level {
            self.window.floor = self.window.room - 1;
        }
        self.cross(met, crossing);
        if self.window.top < self.window.bottom {
            self.enter_room();
        }
    }

    /// Draws the faces of some solids, from the lowest up, and leaves the window in a gap between them.
    #[inline(always)]
    fn cross(&mut self, numbers: std::ops::Range<u32>, crossing: Crossing) {
        let waiting = self.out.forks.len();
        for number in numbers {
            let solid = &self.solids.all[number as usize];
            let is_slab = number < self.solids.stack.slabs;
            if solid.bottom >= self.ceiling.bottom {
                break;
            }
            let height = solid.side(crossing.face);
            if height > self.floor.top {
                let top = if height == TOPLESS { self.window.top } else { self.row(height, crossing.distance) };
                let bottom = if solid.bottom == BOTTOMLESS {
                    self.window.bottom
                } else {
                    self.row(solid.bottom, crossing.distance)
                };
                self.face(solid, crossing, [top, bottom]);
                if bottom < self.window.bottom && !(RICH && self.fork(top, bottom)) {
                    self.window.top = bottom;
                    break;
                }
                self.window.bottom = top;
            }
            if is_slab || height > self.floor.top {
                self.window.floor = number;
            }
            if is_slab {
                self.window.room = number + 1;
            }
            if self.window.top >= self.window.bottom {
                break;
            }
        }
        // The part that looks toward the horizon goes farther, so that one waits.
        if RICH && self.out.forks.len() > waiting && self.window.top < self.window.bottom {
            let is_seen_from_above = self.view.eye_height > self.solids.all[self.window.floor as usize].top;
            if let Some((_, lower)) = self.out.forks.last_mut().filter(|_| is_seen_from_above) {
                std::mem::swap(lower, &mut self.window);
            }
        }
    }

    /// Makes the rows below a face wait, if there are rows above it too. With no room for that, those above get sky.
    #[inline(always)]
    fn fork(&mut self, top: i32, bottom: i32) -> bool {
        if self.window.top >= top {
            return false;
        }
        if self.is_crowded() || self.out.forks.len() == COLUMN_FORKS as usize {
            self.out.overflowed = true;
            self.sky(top);
            return false;
        }
        self.out.forks.push((self.walk, Window { top: bottom, ..self.window }));
        true
    }

    #[inline(always)]
    fn must_end(&mut self, depth: u32) -> bool {
        let waiting = if RICH { self.out.forks.len() * ENDING as usize } else { 0 };
        let is_full = self.out.surfaces.len() + waiting >= FULL as usize || self.detours > COLUMN_DETOURS;
        self.out.overflowed |= is_full && depth <= self.view.range;
        is_full || depth > self.view.range
    }

    /// Whether the window is closed. One that looks over all that the world has is first filled with sky.
    #[inline(always)]
    fn is_filled(&mut self, depth: u32) -> bool {
        let view = self.view;
        let Window { top, bottom, .. } = self.window;
        let may_clear_all = RICH && top < bottom && self.ceiling.bottom == TOPLESS && view.eye_height < view.highest;
        if may_clear_all && view.downward(bottom as u32 - 1) <= 0 && view.row(view.highest, depth) >= bottom {
            self.sky(bottom);
        }
        self.window.top >= bottom
    }

    /// Moves on a cell, and returns its material index unless the walk is over.
    #[inline(always)]
    fn advance(&mut self, margin: i32) -> Option<u16> {
        let grid = self.world.grid();
        if !grid.contains(self.walk.cell) {
            let room = self.walk.outside(grid.size()) - margin - 1;
            if room > 0 {
                self.walk.leap(room as u32, self.walk.slope());
            }
        }
        self.walk.advance();
        (!self.walk.is_over()).then(|| grid.index(self.walk.cell))
    }

    /// [`Self::advance`] until the material changes: the loop in which a long ray spends its time.
    #[inline(always)]
    fn advance_past(&mut self, index: u16, margin: i32) -> Option<u16> {
        loop {
            self.walk.skip_run(self.world.grid(), index);
            match self.advance(margin) {
                Some(next) if next == index => {}
                other => return other,
            }
        }
    }
}
