//! Follows the rays from one thing that they meet to the next. Twin of `render::columns`.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::numbers::{Ints, Mask, NEVER, apart, assign, take_group};
use super::tracer::{Eye, Forks, Shared, Starts, Tracers, Windows};
use super::walks::{FARTHEST_EYE, Walks};
use crate::grid::Terrain;
use crate::render::camera::{TALL_BUILD, View, WITH_MIRRORS};
use crate::render::columns::{DETOURS_A_PILE, first_room};
use crate::render::slopes::SEAM;
use crate::render::span::Column;
use crate::render::tracer::{LEAVING, SPRITE_MARGIN, Tally, ceiling_span, floor_span};
use crate::render::tuned::lanes::{lane_numbers, rays, sideways};
use crate::render::tuned::sheet::Spans;
use crate::render::tuned::strip::Strip;
use crate::simd::product;
use crate::solids::records::{BOTTOMLESS, MIRROR_TOP, SLOPED_BOTTOM, SLOPED_TOP, Solid, TOPLESS};
use crate::solids::table::Solids;
use crate::world::scenery::Scenery;

/// From farther outside the map than this many cells, the scalar walk is quicker, since it leaps there.
const FARTHEST_OUTSIDE: i32 = 64;
/// In place of an event's number, for the border of a cell.
const BORDER: i32 = -1;

/// Adds a strip's sheets, and returns whether they are whole.
#[inline(always)]
pub fn trace<S: Simd>(
    simd: S,
    world: &Scenery<'_>,
    camera: &View,
    first_column: u32,
    strip: &mut Strip,
    column: &mut Column,
) -> bool {
    let zero = Ints::splat(simd, 0);
    let margin = if world.sprites.links().across != 0 { SPRITE_MARGIN as i32 } else { 1 };
    let cell = camera.eye >> 16_i32;
    if (-cell).max(cell - world.size().as_ivec2()).max_element() > FARTHEST_OUTSIDE {
        return false;
    }
    let mut out = Shared {
        strip,
        column,
        waiting: [None; _],
        waiting_count: 0,
        surfaces: zero,
        layers: 0,
        tally: Tally::default(),
        is_declined: false,
    };
    let mut next: Option<Forks<S>> = None;
    let mut reflected;
    loop {
        let mut view = camera;
        let Eye { position, height, lens } =
            next.map_or(Eye { position: view.eye, height: 0, lens: 0 }, |forks| forks.eye);
        if lens != 0 {
            reflected = View { eye_height: height, ..camera.through(lens, position) };
            view = &reflected;
        }
        if position.abs().max_element() > FARTHEST_EYE {
            return false;
        }
        let [x, y] = rays(simd, view, first_column);
        let mut walks = Walks::new(view, [x.cast_signed(), y.cast_signed()], world.size(), margin);
        let mut window = Windows {
            top: zero,
            bottom: zero + view.height as i32,
            room: zero,
            floor: zero,
            since: zero,
            last_event: zero,
        };
        let mut lanes = lane_numbers(simd).simd_lt(view.width - first_column);
        if let Some(forks) = &next {
            walks.move_to(forks.starts.cell, forks.starts.face);
            window = forks.starts.window;
            lanes = forks.lanes;
        }
        let kind = walks.at.kind(world.grid());
        let mut rest = if next.is_none() { lanes } else { Mask::splat(simd, false) };
        while let Some((lanes, [kind])) = take_group(&mut rest, [&kind]) {
            let (room, None) = first_room(world.map.stacks().get(kind as u16), view.eye_height) else {
                return false;
            };
            assign(&mut window.room, lanes, room as i32);
            assign(&mut window.floor, lanes, room as i32 - 1);
        }
        let mut tracers = Tracers {
            simd,
            world,
            view,
            lens,
            first_column,
            walks,
            window,
            kind,
            under: zero,
            over: zero,
            has_standing: lanes,
            front: (walks.at.cell, zero),
            spread: product(sideways(simd, view, first_column).cast_signed(), view.spread, view.column_bits),
            shore: Starts { cell: walks.at.cell, face: walks.at.face, window },
            last_pane: zero - 1,
            solids: world.map.stacks().get(0),
            floor: &Solid::SKY,
            ceiling: &Solid::SKY,
            front_room: 0,
            out: &mut out,
        };
        tracers.follow(lanes, next.is_some());
        if out.must_decline() {
            return false;
        }
        let Some(count) = out.waiting_count.checked_sub(1) else { return true };
        out.waiting_count = count;
        next = out.waiting[count];
    }
}

impl<'a, S: Simd> Tracers<'a, '_, S> {
    /// Fills the windows. Every cell of a part that has waited counts as a detour.
    #[inline(always)]
    fn follow(&mut self, mut open: Mask<S>, has_waited: bool) {
        let none = Mask::splat(self.simd, false);
        let range = self.view.range.min(NEVER as u32) as i32;
        let mut rest = open;
        while let Some((lanes, [kind, room])) = take_group(&mut rest, [&self.kind, &self.window.room]) {
            self.enter_room(lanes, self.world.map.stacks().get(kind as u16), room);
        }
        let mut ended = none;
        while open.any_true() && !self.out.must_decline() {
            let mut depth = self.splat(NEVER);
            let mut face = self.splat(0);
            let mut event = self.splat(BORDER);
            let mut at_event = none;
            if (open & self.has_standing).any_true() {
                let events = self.seek(open & self.has_standing);
                at_event = open & self.has_standing & events.depth.simd_ne(NEVER);
                self.meet_sprites(at_event, events.depth);
                assign(&mut self.window.since, at_event, events.depth);
                assign(&mut self.window.last_event, at_event, events.number);
                assign(&mut event, at_event, events.number);
                depth = events.depth;
                face = events.face;
            }
            let walking = open & !at_event;
            let mut next = self.kind;
            let mut is_over = none;
            if walking.any_true() {
                let steps;
                (next, steps) = self.advance_past(walking);
                self.out.tally.detours += if has_waited { steps } else { 0 };
                is_over = walking & self.walks.is_over(&self.walks.at);
                assign(&mut depth, walking, self.walks.entry());
                assign(&mut face, walking, self.walks.at.face);
            }
            let mut rest = at_event | (walking & next.simd_ne(self.kind));
            is_over |= rest & depth.simd_gt(range);
            ended |= is_over;
            open &= !is_over;
            rest &= !is_over;
            while let Some((lanes, [kind, under, over, room, next, face, event])) =
                take_group(&mut rest, [&self.kind, &self.under, &self.over, &self.window.room, &next, &face, &event])
            {
                self.take_up(kind, under, over);
                self.front_room = room as u32;
                assign(&mut self.kind, lanes, next);
                self.pass(lanes, self.world.map.stacks().get(next as u16), depth, face as u32, event);
            }
            open &= self.window.top.simd_lt(self.window.bottom);
        }
        let mut rest = ended;
        while let Some((lanes, [kind, under, over])) = take_group(&mut rest, [&self.kind, &self.under, &self.over]) {
            self.take_up(kind, under, over);
            self.flats(lanes, None);
        }
        if ended.any_true() {
            self.sky(ended);
        }
    }

    /// Moves some lanes on until their material changes, or by one cell where something stands. It returns each lane's
    /// material, and the most steps that any took.
    #[inline(always)]
    fn advance_past(&mut self, mut moving: Mask<S>) -> (Ints<S>, u32) {
        let mut next = self.kind;
        let mut steps = 0;
        // This goes on in all lanes, so that no read of the map waits for the one before it.
        let mut ahead = self.walks.at;
        loop {
            self.meet_sprites_in(moving, &ahead, self.splat(NEVER));
            assign(&mut self.window.since, moving, 0);
            assign(&mut self.window.last_event, moving, 0);
            ahead = self.walks.advanced(&ahead);
            self.walks.at.assign(moving, &ahead);
            assign(&mut next, moving, ahead.kind(self.world.grid()));
            moving &= next.simd_eq(self.kind) & !(self.has_standing | self.walks.is_over(&ahead));
            steps += 1;
            if !moving.any_true() {
                return (next, steps);
            }
        }
    }

    /// Takes the floor and the ceiling of a room, with no regard to parts.
    #[inline(always)]
    fn enter_room(&mut self, lanes: Mask<S>, solids: Solids<'_>, room: i32) {
        assign(&mut self.under, lanes, room - 1);
        assign(&mut self.over, lanes, room);
        let is_empty = solids.all[room as usize].room().is_empty();
        self.has_standing = if is_empty { self.has_standing & !lanes } else { self.has_standing | lanes };
    }

    #[inline(always)]
    fn pass(&mut self, lanes: Mask<S>, next: Solids<'a>, depth: Ints<S>, face: u32, event: i32) {
        let is_pile = event == BORDER && self.solids.stack.upper_floors | next.stack.upper_floors != 0;
        let room = if is_pile { next.room_at(self.floor.top) } else { self.front_room };
        let is_level = event == BORDER && next.is_level_with(room, self.floor, self.ceiling, face);
        let goes_on =
            is_level && self.view.build >= TALL_BUILD && next.continues(room as usize, self.floor, self.ceiling);
        if !goes_on {
            self.flats(lanes, Some(depth));
        }
        self.solids = next;
        let first = if is_pile { room - 1 } else { 0 };
        let met = match event as u32 {
            _ if is_level => 0..0,
            _ if event == BORDER => first..next.stack.slabs,
            number if number < LEAVING => number..number + 1,
            _ => 0..0,
        };
        self.out.tally.detours += DETOURS_A_PILE;
        if is_level || is_pile {
            let room = if is_level { room } else { first.max(1) } as i32;
            assign(&mut self.window.room, lanes, room);
            assign(&mut self.window.floor, lanes, room - 1);
        }
        self.cross(lanes, met, depth, face);
        let open = lanes & self.window.top.simd_lt(self.window.bottom);
        if !goes_on && self.view.build == WITH_MIRRORS {
            self.shore.assign(open, &self.starts_with(self.window));
        }
        let mut rest = open;
        while let Some((lanes, [room])) = take_group(&mut rest, [&self.window.room]) {
            self.enter_room(lanes, next, room);
            if next.all[room as usize].bottom == TOPLESS && self.view.eye_height < self.view.highest {
                self.fill_over_all(lanes, depth);
            }
        }
    }

    /// Fills with sky the windows that look over all that the world has.
    #[inline(always)]
    fn fill_over_all(&mut self, lanes: Mask<S>, depth: Ints<S>) {
        let bottom = self.window.bottom;
        let looks_up = lanes & ((bottom << 1) - 1).simd_le(self.view.horizon);
        if looks_up.any_true() {
            let lanes = looks_up & self.free_row(self.splat(self.view.highest), depth).simd_ge(bottom);
            if lanes.any_true() {
                self.sky(lanes);
                assign(&mut self.window.top, lanes, bottom);
            }
        }
    }

    #[inline(always)]
    fn cross(&mut self, mut lanes: Mask<S>, numbers: Range<u32>, depth: Ints<S>, face: u32) {
        if numbers.is_empty() {
            return;
        }
        let [ceiling, floor] = self.heights(self.ceiling, self.floor, depth);
        for number in numbers {
            let is_slab = number < self.solids.stack.slabs;
            let solid = &self.solids.all[number as usize];
            let [bottom, top] = self.heights(solid, solid, depth);
            let height = if solid.has(SLOPED_TOP) { top - SEAM as i32 } else { self.splat(solid.side(face)) };
            let foot = if solid.has(SLOPED_BOTTOM) { bottom + SEAM as i32 } else { bottom }.min(height);
            lanes &= foot.simd_lt(ceiling) & self.window.top.simd_lt(self.window.bottom);
            if !lanes.any_true() {
                break;
            }
            let shows = lanes & height.simd_gt(floor);
            if shows.any_true() {
                let is_topless = !solid.has(SLOPED_TOP) && solid.side(face) == TOPLESS;
                let top = if is_topless { self.window.top } else { self.row(height, depth) };
                let is_bottomless = solid.bottom == BOTTOMLESS;
                let bottom = if is_bottomless { self.window.bottom } else { self.row(foot, depth) };
                self.face(shows, number, depth, face, [top, bottom]);
                let has_gap = shows & bottom.simd_lt(self.window.bottom);
                let parts = has_gap & self.window.top.simd_lt(top);
                if parts.any_true() {
                    let starts = self.starts_with(Windows { top: bottom, ..self.window });
                    self.postpone(&Forks { lanes: parts, starts, eye: self.eye() });
                }
                let goes_under = has_gap & !parts;
                assign(&mut self.window.top, goes_under, bottom);
                lanes &= !goes_under;
                assign(&mut self.window.bottom, shows & lanes, top);
            }
            assign(&mut self.window.floor, if is_slab { lanes } else { lanes & shows }, number as i32);
            if is_slab {
                assign(&mut self.window.room, lanes, number as i32 + 1);
            }
        }
    }

    /// Draws the floor and the ceiling as far as a depth, or with none to the draw distance.
    #[inline(always)]
    fn flats(&mut self, lanes: Mask<S>, depth: Option<Ints<S>>) {
        apart!(self.simd, {
            let Self { floor, ceiling, world, view, .. } = *self;
            let eye = view.eye_height;
            if floor.has(SLOPED_TOP) {
                self.slope(lanes, true, depth);
            } else if floor.top < eye {
                let rows @ [edge, bottom] = [self.edge(floor.top, depth), self.window.bottom];
                let shows = lanes & edge.simd_lt(bottom);
                if shows.any_true() {
                    let share = if floor.has(MIRROR_TOP) { self.reflect_in_floor(shows, rows) } else { 0 };
                    self.add_opaque(shows, &Spans::splat(self.simd, floor_span(world, floor, eye)), rows, share);
                    assign(&mut self.window.bottom, shows, edge);
                }
            }
            if ceiling.has(SLOPED_BOTTOM) {
                self.slope(lanes, false, depth);
            } else if ceiling.bottom > eye && ceiling.bottom != TOPLESS {
                let rows @ [_, edge] = [self.window.top, self.edge(ceiling.bottom, depth)];
                self.add(lanes, &Spans::splat(self.simd, ceiling_span(world, ceiling, eye)), rows, false);
                assign(&mut self.window.top, lanes, edge);
            }
        });
    }

    #[inline(always)]
    fn edge(&self, height: i32, depth: Option<Ints<S>>) -> Ints<S> {
        match depth {
            Some(depth) => self.row(self.splat(height), depth),
            None => self.within_window(self.splat(self.view.row(height, self.view.range))),
        }
    }
}
