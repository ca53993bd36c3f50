//! The column pass: one ray makes one column's list of spans. Twin of `shaders/columns/main.wgsl`.
//!
//! The ray keeps a window of rows that are still to be filled, all of which lie between one floor and one ceiling. Wherever
//! it meets new solids, it draws that floor and ceiling so far, and then the faces that show in the window. They narrow it,
//! or part it in two, and then one part waits. Panes and sprites are cut to the window as it is at their depth, so the
//! pixel pass needs no depth test.

use super::camera::{TALL_BUILD, View};
use super::slopes::SEAM;
use super::span::{Column, Fork, Span, Window};
use super::tracer::{FULL, LEAVING, SPRITE_MARGIN, Tally, Tracer, Witness};
use crate::fixed::FAR;
use crate::grid::Terrain;
use crate::limits::{COLUMN_DETOURS, COLUMN_FORKS};
use crate::ray::walk::{Crossing, Walk};
use crate::record::constants;
use crate::solids::records::{BOTTOMLESS, SLOPED_BOTTOM, SLOPED_TOP, Solid, TOPLESS, WALL};
use crate::solids::table::Solids;
use crate::world::scenery::Scenery;

constants! {
    /// The most that the slabs of one cell count for among a column's detours. Few of many floors' slabs are examined.
    DETOURS_A_PILE = 4;
}

/// Fills `out`, with its layers in the order in which they are painted.
#[inline(always)]
pub fn trace(world: &Scenery<'_>, camera: &View, column: u32, out: &mut Column, witness: &mut impl Witness) {
    out.surfaces.clear();
    out.layers.clear();
    out.overflowed = false;
    let has_sprites = world.sprites.links().across != 0;
    let margin = if has_sprites { SPRITE_MARGIN as i32 } else { 1 };
    let set_off = |view: &View| Walk::new(view.eye, view.ray(column), view.bits, world.size(), margin, view.range);
    let mut reflected;
    let mut view = camera;
    let mut walk = set_off(view);
    let (room, holder) = first_room(world.map.solids(walk.cell), view.eye_height);
    let mut window = Window { top: 0, bottom: view.height as i32, room, floor: room - 1, since: 0, last_event: 0 };
    let mut lens = 0;
    let mut tally = Tally::default();
    loop {
        let mut tracer = Tracer {
            world,
            view,
            lens,
            column,
            walk,
            window,
            solids: world.map.solids(walk.cell),
            floor: &Solid::SKY,
            ceiling: &Solid::SKY,
            front: (walk.cell, 0),
            front_room: 0,
            shore: Fork::default(),
            tally,
            last_pane: FAR,
            out,
            witness,
        };
        if let Some(holder) = holder {
            return tracer.face(holder, Crossing { distance: 0, face: walk.face }, [window.top, window.bottom]);
        }
        tracer.follow(has_sprites, margin);
        let walked = (tracer.walk.cell - walk.cell).abs().element_sum() as u32;
        tally = tracer.tally;
        let Some(fork) = out.forks.pop() else { break };
        tally.detours += walked.min(tally.longest);
        tally.longest = tally.longest.max(walked);
        Fork { window, lens, .. } = fork;
        view = camera;
        if lens != 0 {
            reflected = View { eye_height: fork.eye_height, ..camera.through(lens, fork.eye) };
            view = &reflected;
        }
        walk = set_off(view);
        walk.move_to(fork.cell, fork.face);
    }
    if out.layers.len() > 1 {
        // They were found from near to far, out of order only within a cell or between parts of the ray.
        out.layers.reverse();
        out.layers.sort_unstable_by_key(Span::paint_order);
    }
}

/// The room that an eye sees, and the wall that it is in, if any. One in a floor or a ceiling sees the room that this belongs to.
#[inline(always)]
pub fn first_room(solids: Solids<'_>, eye: i32) -> (u32, Option<u32>) {
    let room = solids.room_at(eye);
    let holder = if solids.all[0].top > eye { 0 } else { room };
    let wall = &solids.all[holder as usize];
    (room, (wall.has(WALL) && (wall.bottom..wall.top).contains(&eye)).then_some(holder))
}

impl<'a, W: Witness> Tracer<'a, W> {
    /// Fills the window.
    #[inline(always)]
    fn follow(&mut self, has_sprites: bool, margin: i32) {
        if self.tally.detours > COLUMN_DETOURS {
            self.out.overflowed = true;
            return self.sky(self.window.bottom);
        }
        let world = self.world;
        let mut index = world.grid().index(self.walk.cell);
        self.enter_room();
        self.mark_shore();
        loop {
            let has_standing = !self.solids.all[self.window.room as usize].room().is_empty();
            if has_sprites {
                self.open_front(self.walk.cell);
            }
            let event = if has_standing { self.seek() } else { None };
            if has_sprites && self.front.1 != 0 {
                self.meet_sprites(event.map_or(FAR, |event| event.crossing.distance));
            }
            let (crossing, met) = if let Some(event) = event {
                self.window.since = event.crossing.distance;
                self.window.last_event = event.number;
                (event.crossing, Some(event.number))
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

    #[inline(always)]
    fn mark_shore(&mut self) {
        self.shore = self.fork_with(self.window);
    }

    /// Draws all up to the border of a cell that has `next`, or up to an event, and what shows there.
    #[inline(always)]
    fn pass(&mut self, next: Solids<'a>, crossing: Crossing, event: Option<u32>) {
        let is_pile = event.is_none() && self.solids.stack.upper_floors | next.stack.upper_floors != 0;
        let room = if is_pile { next.room_at(self.floor.top) } else { self.window.room } as usize;
        let is_level = event.is_none() && next.is_level_with(room as u32, self.floor, self.ceiling, crossing.face);
        // What differs on other floors costs this one no span.
        let goes_on = is_level && self.view.build >= TALL_BUILD && next.continues(room, self.floor, self.ceiling);
        if is_level && !goes_on && self.is_crowded() {
            self.out.overflowed = true;
        } else if !goes_on {
            self.flats(crossing.distance);
        }
        self.solids = next;
        self.front_room = self.window.room;
        let first = if is_pile { room as u32 - 1 } else { 0 };
        let met = match event {
            None if is_level => 0..0,
            None => first..next.stack.slabs,
            Some(number) if number < LEAVING => number..number + 1,
            Some(_) => 0..0,
        };
        self.tally.detours +=
            if event.is_some() { 1 } else { (met.len() as u32).saturating_sub(2).min(DETOURS_A_PILE) };
        if is_level || is_pile {
            self.window.room = if is_level { room as u32 } else { first.max(1) };
            self.window.floor = self.window.room - 1;
        }
        self.cross(met, crossing);
        if self.window.top < self.window.bottom {
            self.enter_room();
            if !goes_on {
                self.mark_shore();
            }
        }
    }

    /// The bottom and the top of the face of a solid that the ray meets.
    #[inline(always)]
    fn extent(&self, solid: &Solid, crossing: Crossing) -> [i32; 2] {
        let [bottom, top] = self.heights(solid, solid, crossing.distance);
        let top = if solid.has(SLOPED_TOP) { top - SEAM as i32 } else { solid.side(crossing.face) };
        let bottom = if solid.has(SLOPED_BOTTOM) { bottom + SEAM as i32 } else { bottom };
        [bottom.min(top), top]
    }

    /// Draws the faces of some solids, from the lowest up, and leaves the window in a gap between them.
    #[inline(always)]
    fn cross(&mut self, numbers: std::ops::Range<u32>, crossing: Crossing) {
        for number in numbers {
            let is_slab = number < self.solids.stack.slabs;
            let [ceiling, floor] = self.gap(crossing.distance);
            let [foot, height] = self.extent(&self.solids.all[number as usize], crossing);
            if foot >= ceiling {
                break;
            }
            if height > floor {
                let is_last = self.solids.stack.upper_floors != 0 && self.load() >= FULL;
                self.out.overflowed |= is_last;
                let top =
                    if height == TOPLESS || is_last { self.window.top } else { self.row(height, crossing.distance) };
                let bottom =
                    if foot == BOTTOMLESS || is_last { self.window.bottom } else { self.row(foot, crossing.distance) };
                self.face(number, crossing, [top, bottom]);
                if bottom < self.window.bottom && !self.fork(top, bottom) {
                    self.window.top = bottom;
                    break;
                }
                self.window.bottom = top;
            }
            if is_slab || height > floor {
                self.window.floor = number;
            }
            if is_slab {
                self.window.room = number + 1;
            }
            if self.window.top >= self.window.bottom {
                break;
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
        self.out.forks.push(self.fork_with(Window { top: bottom, ..self.window }));
        true
    }

    #[inline(always)]
    fn must_end(&mut self, depth: u32) -> bool {
        let is_full = self.load() >= FULL || self.tally.detours > COLUMN_DETOURS;
        self.out.overflowed |= is_full && depth <= self.view.range;
        is_full || depth > self.view.range
    }

    /// Whether the window is closed. One that looks over all that the world has is first filled with sky.
    #[inline(always)]
    fn is_filled(&mut self, depth: u32) -> bool {
        let view = self.view;
        let Window { top, bottom, .. } = self.window;
        let may_clear_all = top < bottom && self.ceiling.bottom == TOPLESS && view.eye_height < view.highest;
        if may_clear_all && view.downward((bottom - 1) as u32) <= 0 && view.row(view.highest, depth) >= bottom {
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
