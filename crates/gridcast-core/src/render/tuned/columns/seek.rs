//! Finds what the rays meet next within their cells.

use fearless_simd::prelude::*;

use super::numbers::{Ints, Mask, NEVER, apart, assign, take_group};
use super::slopes::{Planes, top_at};
use super::tracer::Tracers;
use crate::render::tracer::{LAST_EVENT, LEAVING};
use crate::solids::records::{OVER_SLOPES, PANE};

/// A lane with none has the depth `NEVER`.
#[derive(Clone, Copy)]
pub struct Events<S: Simd> {
    pub depth: Ints<S>,
    pub face: Ints<S>,
    pub number: Ints<S>,
}

impl<S: Simd> Events<S> {
    #[inline(always)]
    fn assign(&mut self, lanes: Mask<S>, other: &Self) {
        assign(&mut self.depth, lanes, other.depth);
        assign(&mut self.face, lanes, other.face);
        assign(&mut self.number, lanes, other.number);
    }
}

/// Whether one depth and number come before another.
#[inline(always)]
fn precedes<S: Simd>(first: [Ints<S>; 2], second: [Ints<S>; 2]) -> Mask<S> {
    first[0].simd_lt(second[0]) | (first[0].simd_eq(second[0]) & first[1].simd_lt(second[1]))
}

impl<S: Simd> Tracers<'_, '_, S> {
    /// Finds each lane's next event, and the floor and the ceiling that hold until then. Adds the panes before it.
    #[inline(always)]
    pub fn seek(&mut self, mut rest: Mask<S>) -> Events<S> {
        apart!(self.simd, {
            let mut events = self.no_events();
            while let Some((lanes, [kind, room, floor])) =
                take_group(&mut rest, [&self.kind, &self.window.room, &self.window.floor])
            {
                self.take_up(kind, room - 1, room);
                let Self { floor: slab, ceiling: over, .. } = *self;
                let underfoot = &self.solids.all[floor as usize];
                if over.has(OVER_SLOPES) {
                    let near = self.walks.entry().max(self.window.since);
                    let place = self.walks.place(near);
                    let exit = self.walks.exit();
                    let mut until = exit;
                    let mut pending = lanes;
                    // Shortens the stretch until no planes cross within it.
                    while pending.any_true() {
                        let mut planes = Planes::new([near, until], [place, self.walks.place(until)], slab, over);
                        let mut next = self.seek_parts(pending, room, top_at(underfoot, place), Some(&mut planes));
                        let turn = planes.next_turn();
                        let turning =
                            Events { depth: until, face: self.splat(0), number: self.splat(LAST_EVENT as i32) };
                        next.assign(until.simd_lt(exit.min(next.depth)), &turning);
                        events.assign(pending, &next);
                        pending &= turn.simd_lt(until);
                        until = until.min(turn);
                    }
                } else {
                    events.assign(lanes, &self.seek_parts(lanes, room, self.splat(underfoot.top), None));
                }
                for number in over.room().filter({
                    let all = self.solids.all;
                    move |&number| all[number as usize].has(PANE)
                }) {
                    self.meet_pane(lanes, kind, number, events.depth);
                }
            }
            events
        })
    }

    #[inline(always)]
    fn no_events(&self) -> Events<S> {
        Events { depth: self.splat(NEVER), face: self.splat(0), number: self.splat(0) }
    }

    #[inline(always)]
    fn meet_pane(&mut self, lanes: Mask<S>, kind: i32, number: u32, until: Ints<S>) {
        let pane = &self.solids.all[number as usize];
        let passage = self.walks.pass_footprint(lanes, pane);
        let is_in_range = passage.entry.cast_unsigned().simd_le(self.view.range);
        let mut rest = lanes & passage.entry.simd_ge(self.window.since) & passage.entry.simd_lt(until) & is_in_range;
        while let Some((lanes, [under, over, face])) = take_group(&mut rest, [&self.under, &self.over, &passage.face]) {
            self.take_up(kind, under, over);
            self.pane(lanes, pane, passage.entry, face as u32);
        }
    }

    /// `level` is the height of the floor that each window had.
    #[inline(always)]
    fn seek_parts(
        &mut self,
        lanes: Mask<S>,
        room: i32,
        level: Ints<S>,
        mut planes: Option<&mut Planes<S>>,
    ) -> Events<S> {
        let all = self.solids.all;
        let now = [self.window.since, self.window.last_event];
        let mut next = self.no_events();
        let mut under = self.splat(room - 1);
        let mut over = self.splat(room);
        let mut floor_top = self.splat(self.floor.top);
        let mut ceiling_bottom = self.splat(self.ceiling.bottom);
        self.out.tally.detours += self.ceiling.room().len() as u32;
        for number in self.ceiling.room().take_while(|&number| !all[number as usize].has(PANE)) {
            let part = &all[number as usize];
            let passage = self.walks.pass_footprint(lanes, part);
            let mut event = Events { depth: passage.entry, face: passage.face, number: self.splat(number as i32) };
            let leaving = Events { depth: passage.exit, face: self.splat(0), number: event.number + LEAVING as i32 };
            let has_entered = !precedes(now, [event.depth, event.number]);
            let is_within = has_entered & precedes(now, [leaving.depth, leaving.number]);
            let [is_under, is_nearest] = match &mut planes {
                Some(planes) => planes.offer(is_within, part, level),
                None => {
                    let is_under = level.simd_ge(part.top);
                    let is_nearest =
                        (is_under & floor_top.simd_lt(part.top)) | (!is_under & ceiling_bottom.simd_gt(part.bottom));
                    [is_under, is_nearest & is_within]
                }
            };
            assign(&mut under, is_nearest & is_under, event.number);
            assign(&mut floor_top, is_nearest & is_under, part.top);
            assign(&mut over, is_nearest & !is_under, event.number);
            assign(&mut ceiling_bottom, is_nearest & !is_under, part.bottom);
            event.assign(has_entered, &leaving);
            let is_next = (!has_entered | is_within) & precedes([event.depth, event.number], [next.depth, next.number]);
            next.assign(is_next, &event);
        }
        assign(&mut self.under, lanes, under);
        assign(&mut self.window.floor, lanes, under);
        assign(&mut self.over, lanes, over);
        next
    }
}
