//! Where a body can walk, as a lattice of linked nodes, and the shortest ways over it.

use glam::{DVec2, IVec2, UVec2};
use gridcast_core::kernel::ones;
use gridcast_core::{Shape, Stops, World};

/// The straight ways, then the diagonal ones. Flipping the bit `REVERSE` turns one round.
pub const WAYS: [IVec2; 8] =
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y, IVec2::ONE, IVec2::new(-1, 1), IVec2::NEG_ONE, IVec2::new(1, -1)];
const REVERSE: usize = 2;
pub const STRAIGHT_WAYS: usize = 4;
/// Of a straight and a diagonal step: 99/70 is √2 to five figures.
const COSTS: [u32; 2] = [70, 99];
const UNREACHED: u32 = u32::MAX;
/// How many nodes away a body that is off the lattice looks for it.
const SEARCH: i32 = 2;

/// A node's place in the lattice, row by row.
pub type Node = u32;

#[derive(Clone, Default)]
pub struct Paths {
    size: IVec2,
    /// Cells from one node to the next.
    spacing: i32,
    /// A bit for each way that leads from a node.
    links: Vec<u8>,
    /// The linked nodes, and where each is in that list, so that a field need hold no others.
    nodes: Vec<Node>,
    slots: Vec<u32>,
}

/// Every linked node's cost to one goal.
#[derive(Clone, Default)]
pub struct Field(Vec<u32>);

impl Field {
    /// Starts a field whose goal is the first node to be linked.
    pub fn begin(&mut self) {
        self.0.clear();
        self.0.push(0);
    }

    /// Gives the next nodes to be linked their numbers of straight steps from the goal.
    #[inline]
    pub fn extend_straight(&mut self, steps: [u32; 2]) {
        self.0.extend(steps.map(|steps| steps * COSTS[0]));
    }
}

/// How to get to a goal from some point.
#[derive(Clone, Copy, Default)]
pub struct Lead {
    pub waypoint: DVec2,
    /// In cells; infinite if there is no way.
    pub distance: f64,
}

impl Paths {
    /// Unlinks everything, keeping the memory.
    pub fn clear(&mut self, cells: UVec2, spacing: u32) {
        self.size = cells.map(|side| side.div_ceil(spacing)).as_ivec2();
        self.spacing = spacing as i32;
        self.links.clear();
        self.links.resize(self.size.element_product() as usize, 0);
        self.slots.resize(self.links.len(), 0);
        self.nodes.clear();
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn node(&self, place: IVec2) -> Option<Node> {
        place.as_uvec2().cmplt(self.size.as_uvec2()).all().then(|| (place.y * self.size.x + place.x) as Node)
    }

    pub fn place(&self, node: Node) -> IVec2 {
        IVec2::new(node as i32 % self.size.x, node as i32 / self.size.x)
    }

    /// The places round a point, its own among them.
    pub fn places_near(&self, point: DVec2) -> impl Iterator<Item = IVec2> + use<> {
        let own = self.place_of(point);
        (-SEARCH..=SEARCH).flat_map(move |y| (-SEARCH..=SEARCH).map(move |x| own + IVec2::new(x, y)))
    }

    fn place_of(&self, point: DVec2) -> IVec2 {
        point.floor().as_ivec2().div_euclid(IVec2::splat(self.spacing))
    }

    /// The middle of the cell that a node stands in.
    pub fn centre(&self, node: Node) -> DVec2 {
        (self.place(node) * self.spacing + self.spacing / 2).as_dvec2() + 0.5
    }

    #[inline]
    pub fn beside(&self, node: Node, way: usize) -> Node {
        node.wrapping_add_signed(WAYS[way].y * self.size.x + WAYS[way].x)
    }

    #[inline]
    pub fn is_linked(&self, node: Node) -> bool {
        self.links[node as usize] != 0
    }

    #[inline]
    pub fn leads(&self, node: Node, way: usize) -> bool {
        self.links[node as usize] >> way & 1 != 0
    }

    /// A node and its links in one word.
    pub fn word(&self, node: Node) -> u64 {
        u64::from(self.links[node as usize]) << Node::BITS | u64::from(node)
    }

    /// Cells from one node to the next.
    pub fn spacing(&self) -> f64 {
        self.spacing.into()
    }

    /// Joins a node to its neighbour, both ways, and gives that neighbour.
    #[inline]
    pub fn link(&mut self, node: Node, way: usize) -> Node {
        let other = self.beside(node, way);
        for (end, way) in [(node, way), (other, way ^ REVERSE)] {
            if !self.is_linked(end) {
                self.slots[end as usize] = self.nodes.len() as u32;
                self.nodes.push(end);
            }
            self.links[end as usize] |= 1 << way;
        }
        other
    }

    /// A node's linked neighbours, each with whether the step to it is diagonal.
    #[inline]
    fn neighbours(&self, node: Node) -> impl Iterator<Item = (Node, usize)> {
        let ways = ones(self.links[node as usize].into()).map(|way| way as usize);
        ways.map(move |way| (self.beside(node, way), way / STRAIGHT_WAYS))
    }

    /// Dijkstra's search. With a queue for each cost of step, both stay sorted and no heap is needed.
    pub fn flood(&self, goal: Node, Field(costs): &mut Field) {
        costs.clear();
        costs.resize(self.nodes.len(), UNREACHED);
        costs[self.slots[goal as usize] as usize] = 0;
        let mut queues = [Vec::with_capacity(self.nodes.len()), Vec::new()];
        let mut heads = [0; 2];
        queues[0].push((0, goal));
        loop {
            let [straight, diagonal] =
                [0, 1].map(|kind| queues[kind].get(heads[kind]).map_or(UNREACHED, |next| next.0));
            let kind = usize::from(diagonal < straight);
            let Some(&(cost, node)) = queues[kind].get(heads[kind]) else { return };
            heads[kind] += 1;
            for (next, kind) in self.neighbours(node) {
                let known = &mut costs[self.slots[next as usize] as usize];
                if cost + COSTS[kind] < *known {
                    *known = cost + COSTS[kind];
                    queues[kind].push((*known, next));
                }
            }
        }
    }

    fn cost(&self, Field(costs): &Field, node: Node) -> u32 {
        costs[self.slots[node as usize] as usize]
    }

    pub fn greatest_distance(&self, Field(costs): &Field) -> f64 {
        self.cells(costs.iter().copied().max().unwrap_or(0))
    }

    fn cells(&self, cost: u32) -> f64 {
        f64::from(cost) * f64::from(self.spacing) / f64::from(COSTS[0])
    }

    /// The linked nodes that are from `least` to `most` cells from the field's goal.
    pub fn nodes_between(&self, Field(costs): &Field, least: f64, most: f64) -> Vec<Node> {
        let [least, most] = [least, most].map(|cells| (cells * f64::from(COSTS[0]) / f64::from(self.spacing)) as u32);
        let between = self.nodes.iter().zip(costs).filter(|(_, cost)| (least..=most).contains(cost));
        let mut nodes = Vec::with_capacity(self.nodes.len());
        nodes.extend(between.map(|(&node, _)| node));
        nodes
    }

    /// The next node on the way to the field's goal; the goal itself once there.
    pub fn next(&self, field: &Field, node: Node) -> Node {
        let onward =
            self.neighbours(node).find(|&(next, kind)| self.cost(field, next) + COSTS[kind] == self.cost(field, node));
        onward.map_or(node, |(next, _)| next)
    }

    pub fn lead(&self, field: &Field, world: &World, point: DVec2) -> Lead {
        let linked = |place: IVec2| self.node(place).filter(|&node| self.is_linked(node));
        let next = linked(self.place_of(point)).map(|own| self.next(field, own)).or_else(|| {
            let is_in_view = |node: &Node| Stops::Movement.is_clear(world, point, self.centre(*node)) == Ok(true);
            let gap = |node: &Node| point.distance_squared(self.centre(*node));
            let in_view = || self.places_near(point).filter_map(linked).filter(is_in_view);
            let nearest = in_view().min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
            // A link can cut across the open part of a cell, and the nearest node may be the one just left.
            let tile = world.tile_at(point.floor().as_ivec2());
            let is_part_open = matches!(tile.shape, Shape::Wedge(_)) || !tile.boxes.is_empty();
            let onward = self.next(field, nearest);
            Some(if is_part_open && is_in_view(&onward) { onward } else { nearest })
        });
        let Some(next) = next else { return Lead { waypoint: point, distance: f64::INFINITY } };
        let waypoint = self.centre(next);
        Lead { waypoint, distance: point.distance(waypoint) + self.cells(self.cost(field, next)) }
    }
}
