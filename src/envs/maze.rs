//! Makes mazes. Rooms are the cells whose x and y are both odd, and passages join them.

use glam::{IVec2, UVec2};
use gridcast_core::internal::Random;

use super::paths::{Node, Paths, STRAIGHT_WAYS, WAYS};

pub fn random_room(side: u32, random: &mut Random) -> Node {
    let [x, y] = [(); 2].map(|()| 1 + 2 * random.below((side / 2).into()) as u32);
    y * side + x
}

pub fn is_room(paths: &Paths, node: Node) -> bool {
    (paths.place(node) & 1) == IVec2::ONE
}

/// A maze with one way between any two rooms, by a depth-first walk from the room that it returns.
pub fn carve(paths: &mut Paths, side: u32, random: &mut Random) -> Node {
    paths.clear(UVec2::splat(side), 1);
    let first = random_room(side, random);
    let mut trail = Vec::with_capacity((side * side / 4) as usize);
    trail.push((first, paths.place(first)));
    while let Some(&(room, place)) = trail.last() {
        let mut choices = [0; STRAIGHT_WAYS];
        let mut count = 0;
        for (way, &step) in WAYS[..STRAIGHT_WAYS].iter().enumerate() {
            choices[count] = way;
            count += usize::from(paths.node(place + 2 * step).is_some_and(|next| !paths.is_linked(next)));
        }
        if count == 0 {
            trail.pop();
        } else {
            let way = choices[random.index(count)];
            trail.push((join(paths, room, way), place + 2 * WAYS[way]));
        }
    }
    first
}

/// Opens some more passages, so that there is a choice of ways.
pub fn add_loops(paths: &mut Paths, side: u32, random: &mut Random) {
    for _ in 0..side {
        let room = random_room(side, random);
        let way = random.index(STRAIGHT_WAYS);
        if paths.node(paths.place(room) + 2 * WAYS[way]).is_some() {
            join(paths, room, way);
        }
    }
}

fn join(paths: &mut Paths, room: Node, way: usize) -> Node {
    let passage = paths.link(room, way);
    paths.link(passage, way)
}
