use std::sync::{Arc, Mutex, PoisonError};

use glam::IVec2;

use crate::error::{Result, within};
use crate::grid::{Terrain, check_inside, hints};
use crate::limits;
use crate::tracked::fresh_id;

/// The cache forgets the trees used longest ago once it holds more nodes than this (48 MB).
const CACHED_NODES: usize = 4 << 20;

/// A cell of the disc. The shaders read it as three words.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Node {
    pub dx: i16,
    pub dy: i16,
    /// The index of the first node after this one's subtree.
    pub skip: u32,
    /// The distance from the centre over one more than the radius, Q16.
    pub fraction: u16,
    /// The hint bits of the two cells that the step from the parent passes between, or `STRAIGHT`.
    pub beside: u8,
    /// The hint bits that call for a closer look.
    pub alarm: u8,
}

impl Node {
    #[inline(always)]
    pub fn offset(&self) -> IVec2 {
        IVec2::new(self.dx.into(), self.dy.into())
    }
}

#[derive(Debug)]
pub struct Flattened {
    pub id: u64,
    pub radius: u32,
    /// Depth first, the centre first.
    pub nodes: Vec<Node>,
    /// The nodes with no children, in order.
    pub leaves: Vec<u32>,
}

/// A tree over a disc, in which each cell's parent is a neighbour nearer the centre and the path to
/// each cell is close to straight. Trees are cached by radius, and clones share their nodes.
#[derive(Clone, Debug)]
pub struct Tree(pub(crate) Arc<Flattened>);

impl Tree {
    /// The tree for the cells with dx² + dy² ≤ radius².
    pub fn new(radius: u32) -> Result<Self> {
        static CACHE: Mutex<Vec<Tree>> = Mutex::new(Vec::new());
        within("the radius", radius, 0..=limits::RADIUS)?;
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        let tree = match cache.iter().rposition(|tree| tree.radius() == radius) {
            Some(found) => cache.remove(found),
            None => {
                while cache.iter().map(|tree| tree.0.nodes.len()).sum::<usize>() > CACHED_NODES {
                    cache.remove(0);
                }
                Self(Arc::new(flatten(radius)))
            }
        };
        cache.push(tree.clone());
        Ok(tree)
    }

    /// The radius of the disc.
    pub fn radius(&self) -> u32 {
        self.0.radius
    }

    /// Visits the cells of the disc round `centre` that lie in the map, each after its parent.
    ///
    /// `visit` gets a cell and the state that its parent returned (`state` for the centre). It
    /// returns the state for the cell's children, or `None` to skip everything behind the cell.
    pub fn walk<S>(
        &self,
        terrain: &(impl Terrain + ?Sized),
        centre: impl Into<IVec2>,
        state: S,
        mut visit: impl FnMut(IVec2, &S) -> Option<S>,
    ) -> Result<()> {
        let centre = centre.into();
        check_inside(terrain, "the centre", centre)?;
        descend(&self.0.nodes, 0..self.0.nodes.len(), &state, &mut |offset, state| {
            terrain.contains(centre + offset).then(|| visit(centre + offset, state))?
        });
        Ok(())
    }

    /// Each cell's offset from the centre and its parent's, parents first. The centre is its own parent.
    pub fn branches(&self) -> Vec<(IVec2, IVec2)> {
        let mut branches = Vec::with_capacity(self.0.nodes.len());
        descend(&self.0.nodes, 0..self.0.nodes.len(), &IVec2::ZERO, &mut |offset, &parent| {
            branches.push((offset, parent));
            Some(offset)
        });
        branches
    }
}

fn descend<S>(
    nodes: &[Node],
    mut siblings: std::ops::Range<usize>,
    state: &S,
    visit: &mut impl FnMut(IVec2, &S) -> Option<S>,
) {
    let mut inherited: Option<S> = None;
    while siblings.start < siblings.end {
        let node = &nodes[siblings.start];
        let (children, is_last) = (siblings.start + 1..node.skip as usize, node.skip as usize == siblings.end);
        siblings.start = children.end;
        match visit(node.offset(), inherited.as_ref().unwrap_or(state)) {
            // Most nodes are an only child, and need no call of their own.
            Some(state) if is_last => (siblings, inherited) = (children, Some(state)),
            Some(state) => descend(nodes, children, &state, visit),
            None => {}
        }
    }
}

/// The greatest stray, and for the octant 0 ≤ y ≤ x, by `x × (radius + 1) + y`, whether each cell's
/// parent is its diagonal neighbour.
///
/// From the rim inward, each cell takes the inner neighbour nearer to the middle of the slopes in
/// its subtree, which keeps every path through it close to its line. `lean` tips the close calls.
fn choose_parents(radius: usize, lean: f64) -> (f64, Vec<bool>) {
    let side = radius + 1;
    let (mut diagonal, mut stray) = (vec![false; side * side], 0.0f64);
    let mut slopes = vec![(f64::MAX, f64::MIN); side * side];
    for x in (1..side).rev() {
        for y in (0..=x).take_while(|y| x * x + y * y <= radius * radius) {
            let (own, (least, most)) = (y as f64 / x as f64, slopes[x * side + y]);
            let (least, most) = (least.min(own), most.max(own));
            let off_line = |slope: f64| (y as f64 - slope * x as f64).abs() / (1.0 + slope * slope).sqrt();
            stray = stray.max(off_line(least)).max(off_line(most));
            let steps_down = y == x || (y > 0 && (least + most) / 2.0 * ((x - 1) as f64) < y as f64 - 0.5 + lean);
            diagonal[x * side + y] = steps_down;
            let parent = &mut slopes[(x - 1) * side + y - usize::from(steps_down)];
            *parent = (parent.0.min(least), parent.1.max(most));
        }
    }
    (stray, diagonal)
}

fn flatten(radius: u32) -> Flattened {
    // No one lean keeps every radius within its bound, so the best of several is taken.
    let trials =
        [0.0, 0.01, -0.01, 0.03, -0.03, 0.06, -0.06].into_iter().map(|lean| choose_parents(radius as usize, lean));
    let (_, diagonal) = trials.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    let step_into = |cell: IVec2| {
        let size = cell.abs();
        if diagonal[(size.max_element() * (radius as i32 + 1) + size.min_element()) as usize] {
            cell.signum()
        } else {
            cell.signum() * if size.x > size.y { IVec2::X } else { IVec2::Y }
        }
    };
    let mut tree = Flattened { id: fresh_id(), radius, nodes: Vec::new(), leaves: Vec::new() };
    append(&mut tree, IVec2::ZERO, IVec2::ZERO, &step_into);
    tree
}

fn append(tree: &mut Flattened, cell: IVec2, step: IVec2, step_into: &impl Fn(IVec2) -> IVec2) {
    const AROUND: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
    let index = tree.nodes.len();
    tree.nodes.push(Node {
        dx: cell.x as i16,
        dy: cell.y as i16,
        skip: 0,
        fraction: (cell.as_dvec2().length() / f64::from(tree.radius + 1) * 65536.0).round() as u16,
        beside: hints::beside(step),
        alarm: hints::beside(step) | hints::HAS_TOLL,
    });
    for step in AROUND.map(IVec2::from) {
        let child = cell + step;
        if child != IVec2::ZERO && child.length_squared() as u32 <= tree.radius.pow(2) && step_into(child) == step {
            append(tree, child, step, step_into);
        }
    }
    tree.nodes[index].skip = tree.nodes.len() as u32;
    if tree.nodes.len() == index + 1 {
        tree.leaves.push(index as u32);
    }
}
