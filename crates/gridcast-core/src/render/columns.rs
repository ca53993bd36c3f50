//! The column pass: one ray makes one column's list of spans. Twin of `shaders/columns/main.wgsl`.
//!
//! The ray keeps a window of rows that are still to be filled. Floors, ceilings and steps close it
//! from both ends. Panes and sprites are cut to the window as it is at their depth, so the pixel
//! pass needs no depth test. Under the sky the ray goes on over walls, and at an opening its window
//! parts in two: over the roof and into the room.

use super::camera::View;
use super::faces::Part;
use super::span::{Column, Span};
use super::tracer::{ENDING, FULL, IN_CELL, ON_BOX, ON_ROOF, PAST_BOX, SPRITE_MARGIN, Tracer, Witness};
use crate::fixed::FAR;
use crate::grid::Terrain;
use crate::limits::COLUMN_RETRACED_CELLS;
use crate::ray::walk::{Crossing, Passage, Walk};
use crate::world::World;
use crate::world::look::{FACADE, FORM_OPEN, FORM_PANE, FORM_SLAB, FORM_WALL, Look};

/// Fills `out`, with its layers in the order in which they are painted. `RICH` is right for any world, and
/// the other build for one that is not [rich](World::is_rich).
#[inline(always)]
pub fn trace<const RICH: bool>(world: &World, view: &View, column: u32, out: &mut Column, witness: &mut impl Witness) {
    out.surfaces.clear();
    out.layers.clear();
    out.overflowed = false;
    let has_sprites = world.sprites.across != 0;
    let margin = if has_sprites { SPRITE_MARGIN as i32 } else { 1 };
    let mut tracer = Tracer::<_, RICH> {
        world,
        view,
        column,
        walk: Walk::new(view.eye, view.ray(column), view.bits, world.size(), margin, view.range),
        top: 0,
        bottom: view.height as i32,
        stance: IN_CELL,
        sprite_tests: 0,
        last_pane: FAR,
        out,
        witness,
    };
    tracer.run(has_sprites, margin);
    if out.layers.len() > 1 {
        // They were found from near to far, out of order only within a cell or between parts of the ray.
        out.layers.reverse();
        out.layers.sort_unstable_by_key(Span::paint_order);
    }
}

impl<W: Witness, const RICH: bool> Tracer<'_, W, RICH> {
    #[inline(always)]
    fn run(&mut self, has_sprites: bool, margin: i32) {
        let view = self.view;
        let look = self.world.look(self.walk.cell);
        if RICH && view.highest != i32::MIN && look.is_covered() && view.eye_height > look.roof_height {
            self.stance = ON_ROOF;
        } else if look.form == FORM_WALL {
            let crossing = Crossing { distance: 0, face: self.walk.face };
            return self.face(&self.ground(look), look, Part::Side, crossing, [self.top, self.bottom]);
        }
        let mut retraced = 0;
        loop {
            if retraced <= COLUMN_RETRACED_CELLS {
                self.follow(has_sprites, margin);
            } else {
                self.out.overflowed = true;
                self.sky(self.bottom);
            }
            let Some(fork) = RICH.then(|| self.out.forks.pop()).flatten() else { return };
            retraced += (self.walk.cell - fork.walk.cell).abs().element_sum() as u32;
            self.walk = fork.walk;
            self.top = fork.top;
            self.bottom = fork.bottom;
            self.stance = fork.stance;
            self.last_pane = FAR;
        }
    }

    /// Fills the window.
    #[inline(always)]
    fn follow(&mut self, has_sprites: bool, margin: i32) {
        let world = self.world;
        let mut index = world.grid.index(self.walk.cell);
        let mut look = &world.looks[usize::from(index)];
        loop {
            let has_box = look.form >= FORM_SLAB && !(RICH && self.stance == ON_ROOF);
            let passage = if has_box { self.meet_box(look, index) } else { Passage::MISS };
            if has_sprites {
                self.meet_sprites(look, &passage);
            }
            if passage.entry.distance != FAR && !(RICH && self.stance == PAST_BOX) {
                let is_last = !RICH || (!look.is_under_sky() && look.lift == 0);
                let depth = if self.is_on_top() { passage.exit } else { passage.entry.distance };
                if !is_last && self.must_end(depth) {
                    break;
                }
                self.cross_box(look, passage.entry, depth);
                if is_last || self.is_filled(look, depth) {
                    return;
                }
                continue;
            }
            let next = if has_sprites || has_box { self.advance(margin) } else { self.advance_past(index, margin) };
            if RICH && self.stance == PAST_BOX {
                self.stance = IN_CELL;
            }
            let Some(next) = next else { break };
            if next != index {
                let crossing = Crossing { distance: self.walk.entry(), face: self.walk.face };
                if self.must_end(crossing.distance) {
                    break;
                }
                let next_look = &world.looks[usize::from(next)];
                self.enter(look, next_look, crossing);
                (index, look) = (next, next_look);
                if self.is_filled(look, crossing.distance) {
                    return;
                }
            }
        }
        self.flats(&self.ground(look), self.view.range);
        self.sky(self.bottom);
    }

    #[inline(always)]
    fn must_end(&mut self, depth: u32) -> bool {
        let waiting = if RICH { self.out.forks.len() * ENDING as usize } else { 0 };
        let is_full = depth <= self.view.range && self.out.surfaces.len() + waiting >= FULL as usize;
        self.out.overflowed |= is_full;
        is_full || depth > self.view.range
    }

    /// Whether the window is closed. One that looks over all that the world has is first filled with sky.
    #[inline(always)]
    fn is_filled(&mut self, look: &Look, depth: u32) -> bool {
        let view = self.view;
        let may_clear_all =
            self.top < self.bottom && self.is_outdoors(&self.ground(look)) && view.eye_height < view.highest;
        if may_clear_all && view.downward(self.bottom as u32 - 1) <= 0 && view.row(view.highest, depth) >= self.bottom {
            self.sky(self.bottom);
        }
        self.top >= self.bottom
    }

    /// Moves on a cell, and returns its material index unless the walk is over.
    #[inline(always)]
    fn advance(&mut self, margin: i32) -> Option<u16> {
        let grid = &self.world.grid;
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
            self.walk.skip_run(&self.world.grid, index);
            match self.advance(margin) {
                Some(next) if next == index => {}
                other => return other,
            }
        }
    }

    /// Draws the border between two kinds of cell.
    #[inline(always)]
    fn enter(&mut self, look: &Look, next: &Look, crossing: Crossing) {
        let parapet = if RICH && self.stance == ON_ROOF { self.parapet(look, next) } else { None };
        let next = parapet.as_ref().unwrap_or(next);
        let ground = self.ground(look);
        let depth = crossing.distance;
        let is_outdoors = self.is_outdoors(&ground);
        let is_roofed = !RICH || !next.is_under_sky();
        // From a top, a room is closed: from within, the wall beside it reaches its ceiling.
        let is_solid = next.form == FORM_WALL || (self.is_on_top() && is_roofed);
        let same_shape =
            ground.floor == next.floor_height && ground.ceiling == next.ceiling_height && is_outdoors != is_roofed;
        if self.is_crowded() && same_shape && !is_solid && !self.is_on_top() {
            self.out.overflowed = true;
            return;
        }
        self.flats(&ground, depth);
        if !is_solid && next.floor_height > ground.floor {
            let edge = self.row(next.floor_height, depth);
            self.face(&ground, next, Part::Side, crossing, [edge, self.bottom]);
            self.bottom = edge;
        }
        let height = next.face_height(ground.ceiling, next.form != FORM_WALL, self.view.has_courtyards != 0);
        let top = if is_outdoors && next.is_covered() { self.row(height, depth) } else { self.top };
        let has_lintel = is_roofed && (is_outdoors || next.ceiling_height < ground.ceiling);
        let bottom = match () {
            () if is_solid => self.bottom,
            () if has_lintel => self.row(next.ceiling_height, depth),
            () => top,
        };
        let walled_in;
        let mut shown = next;
        // A room that is higher than its walls has no outside of its own, so they carry on.
        if self.is_on_top()
            && is_roofed
            && look.form == FORM_WALL
            && next.form != FORM_WALL
            && next.traits & FACADE != 0
        {
            walled_in =
                Look { north_east: look.north_east, south_west: look.south_west, storeys: look.storeys, ..*next };
            shown = &walled_in;
        }
        self.face(&ground, shown, Part::Side, crossing, [top, bottom]);
        self.part([top, bottom], [ON_ROOF, IN_CELL], height);
    }

    /// A façade that rises past its roof is, from that roof, a step up to the open ground.
    fn parapet(&self, look: &Look, next: &Look) -> Option<Look> {
        let floor_height = look.face_height(next.ceiling_height, look.form != FORM_WALL, self.view.has_courtyards != 0);
        let step = Look { form: FORM_OPEN, floor_height, floor_ceiling: next.floor_ceiling, ..*look };
        (!next.is_covered() && floor_height > look.roof_height).then_some(step)
    }

    /// Draws the face of the box in the current cell or, from over the box, its top. `depth` is where that ends.
    #[inline(always)]
    fn cross_box(&mut self, look: &Look, entry: Crossing, depth: u32) {
        let ground = self.ground(look);
        self.flats(&ground, depth);
        if self.is_on_top() {
            self.stance = PAST_BOX;
            return;
        }
        let top = if self.is_outdoors(&ground) { self.row(look.roof_height, depth) } else { self.top };
        let bottom = if RICH && look.lift != 0 { self.row(look.floor_height + look.lift, depth) } else { self.bottom };
        self.face(&ground, look, Part::Leaf, entry, [top, bottom]);
        self.part([top, bottom], [ON_BOX, PAST_BOX], look.roof_height);
    }

    /// Adds a see-through box as a layer; returns the ray's way through an opaque one.
    fn meet_box(&mut self, look: &Look, index: u16) -> Passage {
        let passage = self.walk.pass(&self.world.grid.matters[usize::from(index)]);
        if passage.entry.distance == FAR || passage.entry.distance > self.view.range {
            return Passage::MISS;
        }
        if look.form != FORM_PANE {
            return passage;
        }
        self.pane(look, passage.entry);
        Passage::MISS
    }
}
