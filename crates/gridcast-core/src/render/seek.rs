//! Finds what the ray meets next within a cell. Twin of `shaders/columns/seek.wgsl`.

use super::slopes::Planes;
use super::tracer::{LAST_EVENT, LEAVING, Tracer, Witness};
use crate::fixed::FAR;
use crate::ray::walk::Crossing;
use crate::solids::records::{OVER_SLOPES, PANE};

/// Where the ray next goes into one of its cell's parts or out of one, or where two planes cross.
#[derive(Clone, Copy)]
pub struct Event {
    pub crossing: Crossing,
    /// The part's index in its stack, plus `LEAVING` on the way out. It orders events at one depth.
    pub number: u32,
}

impl<W: Witness> Tracer<'_, W> {
    /// Takes the floor and the ceiling of the window's room, with no regard to parts.
    #[inline(always)]
    pub fn enter_room(&mut self) {
        let room = self.window.room as usize;
        self.floor = &self.solids.all[room - 1];
        self.ceiling = &self.solids.all[room];
    }

    /// Finds the next event in this cell, and the floor and the ceiling that hold until then. Adds the panes before it.
    pub fn seek(&mut self) -> Option<Event> {
        let all = self.solids.all;
        let over = &all[self.window.room as usize];
        let next = match over.has(OVER_SLOPES) {
            true => self.seek_among_slopes(),
            false => self.seek_parts(all[self.window.floor as usize].top, None),
        };
        for pane in over.room().map(|number| &all[number as usize]).filter(|solid| solid.has(PANE)) {
            let entry = self.walk.pass_footprint(pane.low, pane.high, pane.traits).entry;
            if (self.window.since..next.crossing.distance).contains(&entry.distance)
                && entry.distance <= self.view.range
            {
                self.pane(pane, entry);
            }
        }
        (next.crossing.distance != FAR).then_some(next)
    }

    /// Shortens the stretch until no planes cross within it.
    fn seek_among_slopes(&mut self) -> Event {
        let all = self.solids.all;
        let room = self.window.room as usize;
        let near = self.walk.entry().max(self.window.since);
        let place = self.walk.place(near);
        let level = all[self.window.floor as usize].top_at(place);
        let exit = self.walk.exit();
        let mut until = exit;
        loop {
            let mut planes = Planes::new([near, until], [place, self.walk.place(until)], &all[room - 1], &all[room]);
            let next = self.seek_parts(level, Some(&mut planes));
            match planes.next_turn() {
                turn if turn < until => until = turn,
                _ if until >= exit.min(next.crossing.distance) => return next,
                _ => return Event { crossing: Crossing { distance: until, face: 0 }, number: LAST_EVENT },
            }
        }
    }

    /// `level` is the height of the floor that the window had.
    #[inline(always)]
    fn seek_parts(&mut self, level: i32, mut planes: Option<&mut Planes>) -> Event {
        self.enter_room();
        self.window.floor = self.window.room - 1;
        let standing = self.ceiling.room();
        let now = (self.window.since, self.window.last_event);
        let mut next = Event { crossing: Crossing::MISS, number: 0 };
        self.tally.detours += standing.len() as u32 - 1;
        let all = self.solids.all;
        for (number, part) in
            standing.map(|number| (number, &all[number as usize])).take_while(|(_, solid)| !solid.has(PANE))
        {
            let passage = self.walk.pass_footprint(part.low, part.high, part.traits);
            let mut event = Event { crossing: passage.entry, number };
            if (passage.entry.distance, number) <= now {
                event = Event { crossing: Crossing { distance: passage.exit, face: 0 }, number: number + LEAVING };
                if (passage.exit, event.number) <= now {
                    continue;
                }
                let (is_under, is_nearest) = match &mut planes {
                    Some(planes) => planes.offer(part, level),
                    None if part.top <= level => (true, part.top > self.floor.top),
                    None => (false, part.bottom < self.ceiling.bottom),
                };
                if is_nearest && is_under {
                    self.floor = part;
                    self.window.floor = number;
                } else if is_nearest {
                    self.ceiling = part;
                }
            }
            if (event.crossing.distance, event.number) < (next.crossing.distance, next.number) {
                next = event;
            }
        }
        next
    }
}
