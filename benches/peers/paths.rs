//! Paths and flow fields, beside Dijkstra's search over the cells with a binary heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;
use std::time::Instant;

use gridcast::glam::IVec2;
use gridcast::{Body, Terrain, TileId, Walker, World, cells_in_rectangle, formats};

use crate::Result;
use crate::batches::{poses, stem};
use crate::report::{Report, agreement, heading, race, row, surely};
use crate::textbook::Map;

const STRAIGHT: u32 = 12;
const DIAGONAL: u32 = 17;
const ROOM: i32 = 8;
/// Our ways are not held to the cells' middles, so they are a little shorter.
const LEAST_SHARE_OF_THE_LENGTH: f64 = 0.85;

/// The cost from a cell to every other, by eight ways and cutting no corner.
fn dijkstra(map: &Map, from: IVec2, costs: &mut Vec<u32>) {
    let index = |cell: IVec2| (cell.y * map.size.x + cell.x) as usize;
    let is_open = |x: i32, y: i32| map.get(x, y) == Some(0);
    costs.clear();
    costs.resize(map.cells.len(), u32::MAX);
    costs[index(from)] = 0;
    let mut heap = BinaryHeap::from([Reverse((0, from.x, from.y))]);
    while let Some(Reverse((cost, x, y))) = heap.pop() {
        if cost > costs[index(IVec2::new(x, y))] {
            continue;
        }
        for (dx, dy) in [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)] {
            let is_straight = dx * dy == 0;
            if is_open(x + dx, y + dy) && (is_straight || is_open(x + dx, y) && is_open(x, y + dy)) {
                let next = cost + if is_straight { STRAIGHT } else { DIAGONAL };
                let known = &mut costs[index(IVec2::new(x + dx, y + dy))];
                if next < *known {
                    *known = next;
                    heap.push(Reverse((next, x + dx, y + dy)));
                }
            }
        }
    }
}

/// Each wall has one doorway, at a seeded place.
fn rooms() -> Result<World> {
    let doorway = |room: IVec2| 1 + fastrand::Rng::with_seed(room.dot(IVec2::new(1, 99)) as u64).i32(0..ROOM - 1);
    let is_wall = |cell: IVec2| {
        let within = cell % ROOM;
        let is_border = cell.min_element() == 0 || cell.max_element() == 12 * ROOM;
        is_border || within.min_element() == 0 && within.max_element() != doorway(cell / ROOM)
    };
    Ok(formats::from_walls(97, 97, is_wall)?)
}

/// A robot keeps out of what is unexplored, and so do both contenders.
fn explored(world: &World) -> Result<World> {
    Ok(formats::from_walls(world.size().x, world.size().y, |cell| world.cell(cell) != TileId::EMPTY)?)
}

pub fn beside_dijkstra(report: &mut Report, maps: &[&str]) -> Result {
    let mut worlds = vec![("96×96 rooms".to_owned(), rooms()?)];
    for path in maps {
        worlds.push((stem(path), explored(&formats::load(path)?.world)?));
    }
    heading(
        "Between the two ends of a map, one thread, as multiples of Dijkstra's time",
        &["map", "Dijkstra, ms", "path", "the first", "flow field", "the first"],
    );
    for (name, world) in &worlds {
        let map = Map::of(world, |_| 1);
        let mut costs = Vec::new();
        let mut farthest = |from: IVec2| {
            dijkstra(&map, from, &mut costs);
            let reached =
                cells_in_rectangle(world, IVec2::ZERO, IVec2::MAX).zip(&costs).filter(|way| *way.1 != u32::MAX);
            reached.max_by_key(|way| way.1).map_or((from, 0), |(cell, &cost)| (cell, cost))
        };
        let (start, _) = farthest(poses(world, 1)[0].cell());
        let (end, cost) = farthest(start);
        let body = Body::new(world, start.as_dvec2() + 0.5);
        let goal = (end.as_dvec2() + 0.5).extend(0.0);
        let path = |world: &World| -> Result<_> { Ok(Walker::new(world, &body).path(goal)?.ok_or("no path")?) };
        let flow = |world: &World| -> Result<_> { Ok(Walker::new(world, &body).flow(goal, f64::INFINITY)?) };
        let first = |search: &dyn Fn(&World) -> Result| -> Result<f64> {
            let fresh = explored(world)?;
            let begun = Instant::now();
            search(&fresh).map(|()| begun.elapsed().as_secs_f64())
        };
        let first_path = first(&|world| path(world).map(drop))?;
        let first_flow = first(&|world| flow(world).map(drop))?;
        let [theirs, later_path, later_flow] = race(
            2.0,
            [&mut surely(|| dijkstra(&map, end, black_box(&mut costs))), &mut || path(world).map(drop), &mut || {
                flow(world).map(drop)
            }],
        )?;
        let corners = path(world)?;
        let steps = corners.iter().zip(&corners[1..]).map(|(from, to)| from.distance(*to));
        let length = body.position.distance(corners[0].truncate()) + steps.sum::<f64>();
        for ours in [length, flow(world)?.distance(&body).ok_or("no way")?] {
            let theirs = f64::from(cost) / f64::from(STRAIGHT);
            agreement(name, ours.min(theirs) / ours.max(theirs), LEAST_SHARE_OF_THE_LENGTH)?;
        }
        row(name, &[theirs * 1e3], &[later_path, first_path, later_flow, first_flow].map(|time| time / theirs));
        report.add(format!("A path across {name} / Dijkstra on the cells"), theirs / later_path);
        report.add(format!("A flow field over {name} / the same"), theirs / later_flow);
    }
    Ok(())
}
