//! A layout and its goals, which depend on the level's number alone.

use glam::IVec2;
use gridcast_core::{Random, Result, Terrain, TextureId, Thing, TileId, World};

use super::art::{COLOURS, GOAL_COLOUR, marker};
use super::maze::{add_loops, carve, is_room, random_room};
use super::paths::{Field, Node, Paths};
use super::settings::Task;
use super::stage::{Map, Stage};

/// It keeps its memory from one level to the next.
#[derive(Default)]
pub struct Level {
    /// `None` on the stage's map.
    world: Option<World>,
    paths: Paths,
    /// The places to reach, and what shows there. In `KeyDoor` they are the keys in order, then the exit.
    pub stops: Vec<Node>,
    pub markers: Vec<Thing>,
    pub doors: Vec<IVec2>,
    /// Where a start may be, if not anywhere.
    pub starts: Vec<Node>,
}

impl Level {
    pub fn world<'a>(&'a self, stage: &'a Stage) -> &'a World {
        self.world.as_ref().or(stage.map.as_ref().map(|map| &map.world)).unwrap_or(&stage.art.world)
    }

    pub fn paths<'a>(&'a self, stage: &'a Stage) -> &'a Paths {
        stage.map.as_ref().map_or(&self.paths, |map| &map.paths)
    }

    /// In a made `Maze`, the field is left leading to the goal.
    pub fn build(&mut self, stage: &Stage, level: u64, field: &mut Field) -> Result<()> {
        let random = &mut Random::keyed(&[level]);
        self.markers.clear();
        self.stops.clear();
        self.doors.clear();
        self.starts.clear();
        match &stage.map {
            Some(map) => self.build_on(map, stage, random),
            None => self.build_maze(stage, random, field)?,
        }
        Ok(())
    }

    fn build_on(&mut self, map: &Map, stage: &Stage, random: &mut Random) {
        let nodes = map.paths.nodes();
        self.stops.push(nodes[random.index(nodes.len())]);
        if stage.settings.task != Task::PointNav {
            self.show_stops(stage, [(map.goal, GOAL_COLOUR)]);
        }
    }

    fn build_maze(&mut self, stage: &Stage, random: &mut Random, field: &mut Field) -> Result<()> {
        let Stage { settings, art, .. } = stage;
        let sizes = (settings.sizes.end() - settings.sizes.start()) / 2 + 1;
        let side = settings.sizes.start() + 2 * random.below(sizes.into()) as u32;
        let first = carve(&mut self.paths, side, random, field);
        match settings.task {
            Task::Memory => {
                add_loops(&mut self.paths, side, side, random);
                while self.stops.len() < settings.targets as usize {
                    self.stops.extend(Some(random_room(side, random)).filter(|room| !self.stops.contains(room)));
                }
            }
            Task::KeyDoor => self.lock_the_way(first, settings.keys as usize, random, field),
            _ => self.stops.push(first),
        }
        let world = match self.world.take().filter(|world| world.size().x == side) {
            Some(world) => self.world.insert(world),
            None => self.world.insert(art.world.blank(side, side)?),
        };
        let middle = side as i32 / 2;
        world.fill(|cell| match self.paths.is_linked((cell.y * side as i32 + cell.x) as Node) {
            true => TileId::EMPTY,
            false => art.walls[usize::from(cell.x > middle) + 2 * usize::from(cell.y > middle)],
        })?;
        for (cell, tiles) in self.doors.iter().zip(&art.doors) {
            // A passage in an odd row leads east and west, so its door runs north-south.
            world.set_cell(*cell, tiles[cell.y as usize % 2])?;
        }
        let keys = art.keys[..self.doors.len()].iter().copied().zip(COLOURS.len()..);
        match settings.task {
            Task::Memory => self.show_stops(stage, art.balls.iter().copied().zip(0..)),
            _ => self.show_stops(stage, keys.chain([(art.balls[GOAL_COLOUR], GOAL_COLOUR)])),
        }
        Ok(())
    }

    /// Puts the exit as far as can be from `first`, doors along the way there, and each key in the part
    /// of the maze that ends at its door, off the way if it can be. The start is in the first such part.
    fn lock_the_way(&mut self, first: Node, keys: usize, random: &mut Random, field: &Field) {
        let paths = &self.paths;
        let exit = paths.nodes_between(field, paths.greatest_distance(field), f64::INFINITY)[0];
        let home = |node: &Node| (*node != first).then(|| paths.next(field, *node));
        let mut way = Vec::from_iter(std::iter::successors(Some(exit), home));
        way.reverse();
        let passages = way.len() / 2;
        let doors = Vec::from_iter((1..=keys).map(|door| way[2 * (door * passages / (keys + 1)) + 1]));
        // The maze was carved outward from `first`, so a node is listed after the one on its way home.
        let mut parts = vec![0; paths.nodes().iter().max().map_or(0, |&last| last as usize + 1)];
        let mut rooms = vec![Vec::new(); keys + 1];
        for &node in paths.nodes() {
            let part = home(&node).map_or(0, |before| parts[before as usize]) + usize::from(doors.contains(&node));
            parts[node as usize] = part;
            rooms[part].extend(is_room(paths, node).then_some(node));
        }
        let mut is_on_the_way = vec![false; parts.len()];
        way.iter().for_each(|&node| is_on_the_way[node as usize] = true);
        for rooms in &mut rooms[..keys] {
            rooms.sort_by_key(|&room| is_on_the_way[room as usize]);
            let aside = rooms.partition_point(|&room| !is_on_the_way[room as usize]);
            self.stops.push(rooms.swap_remove(random.index(if aside == 0 { rooms.len() } else { aside })));
        }
        self.stops.push(exit);
        self.starts = rooms.swap_remove(0);
        self.doors.extend(doors.iter().map(|&door| paths.place(door)));
    }

    /// Each look is a texture and a label.
    fn show_stops(&mut self, stage: &Stage, looks: impl IntoIterator<Item = (TextureId, usize)>) {
        for (stop, look) in (0..self.stops.len()).zip(looks) {
            self.markers.push(marker(self.world(stage), look, self.paths(stage).centre(self.stops[stop]), stage.unit));
        }
    }

    pub fn take(&mut self, stop: usize) {
        self.markers[stop].visible = false;
    }

    pub fn open(&mut self, door: usize) -> Result<()> {
        self.world.as_mut().map_or(Ok(()), |world| world.set_door(self.doors[door], 1.0))
    }
}
