//! Makes mazes. Rooms are the cells whose x and y are both odd, and passages join them.

use glam::{IVec2, UVec2};
use gridcast_core::{Random, Result};

use super::paths::{Field, Node, Paths, STRAIGHT_WAYS, WAYS};
use super::settings::{MAZE_SIDES, check_side};

const MOST_ROOMS: usize = *MAZE_SIDES.end() as usize / 2;
/// For each set of ways, those ways over and over. Twelve is fair to sets of one to four.
const PICKS: [[u8; 12]; 1 << STRAIGHT_WAYS] = {
    let mut picks = [[0; 12]; 1 << STRAIGHT_WAYS];
    let mut set = 1;
    while set < picks.len() {
        let mut filled = 0;
        let mut way = 0;
        while filled < picks[set].len() {
            picks[set][filled] = way as u8;
            filled += set >> way & 1;
            way = (way + 1) % STRAIGHT_WAYS;
        }
        set += 1;
    }
    picks
};

pub fn random_room(side: u32, random: &mut Random) -> Node {
    let [x, y] = [(); 2].map(|()| 1 + 2 * random.below((side / 2).into()) as u32);
    y * side + x
}

pub fn is_room(paths: &Paths, node: Node) -> bool {
    (paths.place(node) & 1) == IVec2::ONE
}

/// A maze with one way between any two rooms, by a depth-first walk from the room that it returns.
/// The field leads to that room.
pub fn carve(paths: &mut Paths, side: u32, random: &mut Random, field: &mut Field) -> Node {
    paths.clear(UVec2::splat(side), 1);
    // A bit for each room that is still to be reached, in rows with a clear one above and below.
    let rooms = side as usize / 2;
    let mut unreached = [0u32; MOST_ROOMS + 2];
    unreached[1..=rooms].fill(((1 << rooms) - 1) << 1);
    let first = random_room(side, random);
    let mut trail = Vec::with_capacity(rooms * rooms);
    let mut room = first;
    let mut place = (paths.place(first) + 1) / 2;
    field.begin();
    loop {
        let row = place.y as usize;
        unreached[row] &= !(1 << place.x);
        let beside = [unreached[row] >> 1, unreached[row + 1], unreached[row] << 1, unreached[row - 1]];
        let choices = (0..STRAIGHT_WAYS).fold(0, |choices, way| choices | (beside[way] >> place.x & 1) << way);
        if choices == 0 {
            let Some(before) = trail.pop() else { return first };
            (room, place) = before;
            continue;
        }
        let way = usize::from(PICKS[choices as usize][random.index(PICKS[0].len())]);
        field.extend_straight([1, 2].map(|steps| 2 * trail.len() as u32 + steps));
        trail.push((room, place));
        room = join(paths, room, way);
        place += WAYS[way];
    }
}

/// Makes a square maze with an odd side from 9 to 31, and says row by row which cells are walls. There is one way between
/// any two places, and then so many random walls are opened, if they are still there.
pub fn maze(side: u32, loops: u32, random: &mut Random) -> Result<impl Iterator<Item = bool> + use<>> {
    let mut paths = Paths::default();
    carve(&mut paths, check_side("the maze's size", side, *MAZE_SIDES.start())?, random, &mut Field::default());
    add_loops(&mut paths, side, loops.min(side.pow(3)), random);
    Ok((0..side * side).map(move |cell| !paths.is_linked(cell)))
}

/// Opens some more passages, so that there is a choice of ways.
pub fn add_loops(paths: &mut Paths, side: u32, tries: u32, random: &mut Random) {
    for _ in 0..tries {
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
