//! What each kind of cell is to the room that the eye is in. Where there are several floors, cells that are alike in that
//! room differ on others, and rays in lanes would otherwise stop at each.

use fearless_simd::prelude::*;

use super::lanes::Lanes;
use crate::render::camera::View;
use crate::simd::gather;
use crate::solids::records::Solid;
use crate::world::World;

const UNKNOWN: u32 = 0;
/// More of the same room, with nothing in it.
pub const SAME_ROOM: u32 = 1;
const OTHER: u32 = 2;
/// Added to the index of a slab that rises from under the room's floor.
pub const FIRST_SLAB: u32 = 3;

/// The floor and the ceiling round the eye, if nothing stands between them in its cell.
#[inline(always)]
pub fn own_room<'a>(world: &'a World, view: &View) -> Option<[&'a Solid; 2]> {
    let solids = world.map.solids(view.eye >> 16);
    let room = solids.room_at(view.eye_height) as usize;
    let [floor, ceiling] = [&solids.all[room - 1], solids.slabs().get(room)?];
    (floor.top < view.eye_height && view.eye_height < ceiling.bottom && ceiling.room().is_empty())
        .then_some([floor, ceiling])
}

/// Worked out for each kind when a ray first meets it.
#[derive(Default)]
pub struct Rooms {
    by_kind: Vec<u32>,
    known: Vec<u32>,
}

impl Rooms {
    pub fn forget(&mut self) {
        self.known.drain(..).for_each(|kind| self.by_kind[kind as usize] = UNKNOWN);
    }

    #[inline(always)]
    pub fn of<S: Simd>(&mut self, world: &World, room: [&Solid; 2], kinds: Lanes<S>) -> Lanes<S> {
        let count = world.map.stacks().stacks.len();
        if self.by_kind.len() < count {
            self.by_kind.resize(count, UNKNOWN);
            self.known.reserve(count);
        }
        if gather(&self.by_kind, kinds).simd_eq(UNKNOWN).any_true() {
            self.learn(world, room, &kinds.to_array());
        }
        gather(&self.by_kind, kinds)
    }

    #[inline(never)]
    fn learn(&mut self, world: &World, [floor, ceiling]: [&Solid; 2], kinds: &[u32]) {
        for &kind in kinds {
            if self.by_kind[kind as usize] != UNKNOWN {
                continue;
            }
            let solids = world.map.stacks().get(kind as u16);
            let room = solids.room_at(floor.top);
            let slab = if solids.all[0].top > floor.top { 0 } else { room };
            let under = &solids.all[room as usize - 1];
            let is_level = slab > 0 && [under.north, under.east, under.south, under.west] == [floor.top; 4];
            self.by_kind[kind as usize] = match &solids.all[slab as usize] {
                over if is_level && over.room().is_empty() && solids.continues(room as usize, floor, ceiling) => {
                    SAME_ROOM
                }
                wall if wall.bottom <= floor.top => FIRST_SLAB + solids.stack.first + slab,
                _ => OTHER,
            };
            self.known.push(kind);
        }
    }
}
