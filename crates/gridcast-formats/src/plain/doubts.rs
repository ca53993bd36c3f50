//! Says what was guessed about a map's symbols, and when its walls are probably not the ones meant.

use super::cell::Cell;
use super::legend::{Legend, MOST_DOORS, Meaning};
use crate::files::listing;

/// Fewer walls than this in an open border are pillars.
const FEWEST_IN_A_MAZE: usize = 6;
/// Walls that outnumber the open cells this many times are nearly all of a map.
const NEARLY_ALL: usize = 4;
/// A map with more kinds of wall than there are digits has many cells of each.
const MOST_KINDS: usize = 9;
const CHOOSE: &str = "--wall-symbols chooses the walls";

/// A symbol or number that the map holds.
pub struct Used {
    pub cell: Cell,
    pub meaning: Meaning,
    pub count: usize,
    /// Its first cell, as x and y.
    pub place: [usize; 2],
}

/// How the symbols with no meaning of their own were read.
pub fn guesses(legend: &Legend, used: &[Used]) -> Option<String> {
    let read_as = |(meaning, name)| {
        let guessed = used.iter().filter(|used| used.meaning == meaning && used.cell.is_new());
        let symbols: Vec<String> = guessed.map(|used| used.cell.to_string()).collect();
        (!symbols.is_empty()).then(|| format!("{} as {name}", listing(symbols.iter().map(String::as_str))))
    };
    let meanings = [(Meaning::Wall, "wall"), (Meaning::Floor, "floor"), (Meaning::Start, "the start")];
    let parts: Vec<String> = meanings.into_iter().filter_map(read_as).collect();
    (legend.named.is_none() && !parts.is_empty()).then(|| format!("read {} ({CHOOSE})", parts.join(" and ")))
}

/// Floor fills a map and walls surround it. This says which symbol does the other's job.
pub fn doubt(legend: &Legend, used: &[Used], cells: usize) -> Option<String> {
    let (walls, open): (Vec<&Used>, Vec<&Used>) = used.iter().partition(|used| used.meaning == Meaning::Wall);
    let inside = |used: &&Used| used.count.saturating_sub(legend.on_border(used.cell));
    let [walls_inside, open_inside] = [&walls, &open].map(|these| these.iter().map(inside).sum::<usize>());
    let count: usize = walls.iter().map(|wall| wall.count).sum();
    let floor = walls.iter().copied().max_by_key(inside).filter(|wall| matches!(wall.cell, Cell::Number(_)));
    let remedy =
        floor.map_or(String::new(), |Used { cell, .. }| format!("; if {cell} is floor, give --empty-tiles {cell}"));
    // A dungeon is mostly wall too, but of one or two kinds.
    let is_crowded = (walls.len() > 2 || legend.empty == -1) && walls_inside > NEARLY_ALL * open_inside;
    let is_enclosed =
        |floor: &Used| legend.on_border(floor.cell) == 0 && walls.len() > 1 && floor.count >= 2 * open_inside;
    let is_like_a_wall = |used: &&&Used| {
        let on_border = legend.on_border(used.cell);
        let surrounds = 4 * on_border >= 3 * legend.border_length.max(1);
        let has_other_floor = on_border > MOST_DOORS && 3 * inside(used) < open_inside;
        surrounds && walls_inside >= open_inside.max(FEWEST_IN_A_MAZE)
            || has_other_floor && (surrounds && walls.is_empty() || used.cell == Cell::Number(0))
    };
    if legend.named.is_some() && count < cells {
        walls.is_empty().then(|| "the map has none of the symbols given to --wall-symbols".to_owned())
    } else if walls.len() > MOST_KINDS && 2 * walls.len() > count {
        Some("most numbers occur only once, as in a table of measurements; each is read as a wall".to_owned())
    } else if count == cells {
        Some(format!("no cell is open; {CHOOSE}{remedy}"))
    } else if !legend.options.empty_tiles.is_empty() {
        None
    } else if floor.is_some_and(|floor| is_crowded || is_enclosed(floor)) {
        Some(format!("only {} is empty, so most cells are walls{remedy}", legend.empty))
    } else {
        let wall = open.iter().find(is_like_a_wall)?.cell;
        Some(format!("the border's {wall} is read as open; if it is a wall, {CHOOSE}"))
    }
}
