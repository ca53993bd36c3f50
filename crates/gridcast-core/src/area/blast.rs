use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::cone::Wedge;
use super::tree::{Flattened, Node, Tree};
use crate::error::{Result, within};
use crate::fixed::{self, mul_shift};
use crate::grid::hints::{STOPS_ALL, STRAIGHT};
use crate::grid::material::{FORCE_SCALE, Matter, force_units};
use crate::grid::{Grid, Terrain, check_inside};

/// How a blast's force fades with distance. Distance is measured as a share of one more than the
/// radius, so that the rim still feels something.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Falloff(pub(crate) Curve);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Curve {
    #[default]
    None,
    Linear,
    /// At least two weights, Q16.
    Table(Arc<[u32]>),
}

impl Falloff {
    /// Full force all the way out.
    pub const NONE: Self = Self(Curve::None);
    /// `1 − distance / (radius + 1)`.
    pub const LINEAR: Self = Self(Curve::Linear);

    /// From 2 to 1024 factors between 0 and 1, evenly spaced from the centre to one cell past the
    /// radius, with straight lines between them.
    pub fn table(factors: &[f64]) -> Result<Self> {
        within("the length of the falloff table", factors.len(), 2..=1024)?;
        let weights =
            factors.iter().map(|&factor| Ok(fixed::length(within("a falloff factor", factor, 0.0..=1.0)?) as u32));
        Ok(Self(Curve::Table(weights.collect::<Result<_>>()?)))
    }

    /// Every falloff is a table; the two simple ones are shortcuts that give the same numbers.
    pub fn weights(&self) -> &[u32] {
        match &self.0 {
            Curve::None => &[1 << 16, 1 << 16],
            Curve::Linear => &[1 << 16, 0],
            Curve::Table(weights) => weights,
        }
    }
}

#[inline(always)]
fn weight(weights: &[u32], fraction: u16) -> u32 {
    let place = u32::from(fraction) * (weights.len() as u32 - 1);
    let (index, share) = (place as usize >> 16, place & 0xffff);
    mul_shift(weights[index], (1 << 16) - share, 16) + mul_shift(weights[index + 1], share, 16)
}

/// An explosion. Working it out changes nothing; apply what it destroyed with
/// [`World::destroy`](crate::World::destroy) or [`Grid::set`].
///
/// ```
/// # use gridcast_core::*;
/// let mut grid = Grid::new(9, 3)?;
/// grid.set([4, 1], Material::WALL.with_resistance(1.0)?)?;
/// let mut impacts = [Vec::new()];
/// Engine::new().blast(&grid, &[Blast::new([3, 1], 4, 10.0)?], &mut impacts)?;
/// assert!(impacts[0].iter().any(|impact| impact.destroyed && impact.cell == [4, 1].into()));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Blast {
    pub(crate) centre: IVec2,
    pub(crate) tree: Tree,
    pub(crate) force: u32,
    pub(crate) falloff: Falloff,
    pub(crate) wedge: Wedge,
}

/// A cell that a blast reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Impact {
    /// The cell.
    pub cell: IVec2,
    /// Whether the force is at least the resistance of what is solid there, or else of its slab.
    pub destroyed: bool,
    pub(crate) offset: [i16; 2],
    pub(crate) force: u32,
}

impl Impact {
    /// For backends: what a blast does at a node of its tree, with a force in thousandths.
    #[inline(always)]
    pub fn new(centre: IVec2, node: &Node, force: u32, destroyed: bool) -> Self {
        Self { cell: centre + node.offset(), destroyed, offset: [node.dx, node.dy], force }
    }

    /// The force that arrived, to a thousandth.
    #[inline]
    pub fn force(&self) -> f64 {
        f64::from(self.force) / FORCE_SCALE
    }

    /// The force as a vector pointing away from the centre; zero at the centre.
    pub fn push(&self) -> DVec2 {
        DVec2::from(self.offset.map(f64::from)).normalize_or_zero() * self.force()
    }
}

/// What the step into a node pays to pass between two solid cells.
#[inline(always)]
fn squeeze(terrain: &(impl Terrain + ?Sized), cell: IVec2, node: &Node) -> u32 {
    if node.beside == STRAIGHT {
        return 0;
    }
    let [a, b] = [IVec2::X, IVec2::Y].map(|axis| terrain.material(cell - axis * node.offset().signum()).0.toll);
    (a.min(b) >> 1) * (a & b & 1)
}

impl Blast {
    /// A round blast with no falloff.
    pub fn new(centre: impl Into<IVec2>, radius: u32, force: f64) -> Result<Self> {
        let (tree, force) = (Tree::new(radius)?, force_units("the force", force)?);
        Ok(Self { centre: centre.into(), tree, force, falloff: Falloff::NONE, wedge: Wedge::default() })
    }

    /// The same blast somewhere else.
    pub fn at(&self, centre: impl Into<IVec2>) -> Self {
        Self { centre: centre.into(), ..self.clone() }
    }

    /// Sets how the force fades.
    pub fn with_falloff(self, falloff: Falloff) -> Self {
        Self { falloff, ..self }
    }

    /// Keeps only the centre and the cells within a cone `spread` degrees wide.
    pub fn with_cone(self, direction: impl Into<DVec2>, spread: f64) -> Result<Self> {
        Ok(Self { wedge: Wedge::new(direction.into(), spread)?, ..self })
    }

    /// Calls `reach` once for each cell that the blast reaches, parents first. Allocates nothing.
    #[inline]
    pub fn for_each(&self, terrain: &(impl Terrain + ?Sized), mut reach: impl FnMut(Impact)) -> Result<()> {
        check_inside(terrain, "the centre", self.centre).map(|()| self.run(terrain, &mut reach))
    }

    #[inline]
    pub(crate) fn run(&self, terrain: &(impl Terrain + ?Sized), reach: &mut impl FnMut(Impact)) {
        let force = self.force;
        let fading = move |node: &Node| mul_shift(force, (1 << 16) - u32::from(node.fraction), 16);
        match (terrain.as_grid(), &self.falloff.0, self.wedge == Wedge::default()) {
            (Some(grid), Curve::None, true) => self.run_on_grid(grid, move |_| force, reach),
            (Some(grid), Curve::Linear, true) => self.run_on_grid(grid, fading, reach),
            _ => self.run_plainly(terrain, reach),
        }
    }

    /// The reference, and the path for any terrain, cone and table. Twin of `shaders/blast.wgsl`.
    pub(crate) fn run_plainly(&self, terrain: &(impl Terrain + ?Sized), reach: &mut impl FnMut(Impact)) {
        self.descend_plainly(terrain, 0..self.tree.0.nodes.len(), 0, reach);
    }

    /// Walks a run of nodes before all of which the same force has been `spent`.
    fn descend_plainly(
        &self,
        terrain: &(impl Terrain + ?Sized),
        mut run: Range<usize>,
        spent: u32,
        reach: &mut impl FnMut(Impact),
    ) {
        while run.start < run.end {
            let node = &self.tree.0.nodes[run.start];
            let subtree = run.start + 1..node.skip as usize;
            let cell = self.centre + node.offset();
            run.start = subtree.end;
            if !terrain.contains(cell) {
                continue;
            }
            let mut paid = spent + squeeze(terrain, cell, node);
            let force = mul_shift(self.force, weight(self.falloff.weights(), node.fraction), 16);
            if force <= paid {
                continue;
            }
            let Matter { toll, strength, .. } = terrain.material(cell).0;
            if self.wedge.contains(node.offset()) {
                reach(Impact::new(self.centre, node, force - paid, force - paid >= strength));
            }
            paid += toll >> 1;
            if paid == spent {
                run.start = subtree.start;
            } else if paid < self.force {
                self.descend_plainly(terrain, subtree, paid, reach);
            }
        }
    }

    #[inline(always)]
    fn run_on_grid(&self, grid: &Grid, force: impl Fn(&Node) -> u32 + Copy, reach: &mut impl FnMut(Impact)) {
        let run = 0..self.tree.0.nodes.len();
        let radius = self.tree.radius() as i32;
        if grid.contains(self.centre - radius) && grid.contains(self.centre + radius) {
            descend_grid::<false>(self, grid, run, 0, force, reach)
        } else {
            descend_grid::<true>(self, grid, run, 0, force, reach)
        }
    }

    /// Its cell.
    pub fn centre(&self) -> IVec2 {
        self.centre
    }

    /// For backends: its tree as a list.
    pub fn tree(&self) -> &Flattened {
        &self.tree.0
    }

    /// For backends: its force, in thousandths.
    pub fn thousandths(&self) -> u32 {
        self.force
    }

    /// How it weakens with distance.
    pub fn falloff(&self) -> &Falloff {
        &self.falloff
    }

    /// For backends: its cone.
    pub fn wedge(&self) -> Wedge {
        self.wedge
    }
}

/// The tuned walk: the same rules, with one test to pass a cell that has nothing in or beside it.
/// `force` must never rise with distance. With `EDGES`, the disc may reach past the map.
fn descend_grid<const EDGES: bool>(
    blast: &Blast,
    grid: &Grid,
    run: Range<usize>,
    spent: u32,
    force: impl Fn(&Node) -> u32 + Copy,
    reach: &mut impl FnMut(Impact),
) {
    let (nodes, hints) = (&blast.tree.0.nodes[..run.end], &grid.hints[..]);
    let (centre, size) = (blast.centre, grid.size());
    let mut index = run.start;
    while let Some(node) = nodes.get(index) {
        let (cell, left) = (centre + node.offset(), force(node).saturating_sub(spent));
        if left == 0 || (EDGES && (cell.x as u32 >= size.x || cell.y as u32 >= size.y)) {
            index = node.skip as usize;
            continue;
        }
        let hint = hints[(cell.y * size.x as i32 + cell.x) as usize];
        if hint & node.alarm < node.beside {
            reach(Impact::new(centre, node, left, false));
            index += 1;
            continue;
        }
        if hint & STOPS_ALL != 0 && hint & node.beside != node.beside {
            reach(Impact::new(centre, node, left, false));
        } else {
            pay::<EDGES>(blast, grid, index, spent, force, reach);
        }
        index = node.skip as usize;
    }
}

/// Takes the walk through a cell that resists or squeezes it, and on through the cell's subtree.
#[inline(never)]
fn pay<const EDGES: bool>(
    blast: &Blast,
    grid: &Grid,
    index: usize,
    spent: u32,
    force: impl Fn(&Node) -> u32 + Copy,
    reach: &mut impl FnMut(Impact),
) {
    let node = &blast.tree.0.nodes[index];
    let cell = blast.centre + node.offset();
    let paid = spent + squeeze(grid, cell, node);
    let Matter { toll, strength, .. } = grid.material(cell).0;
    if force(node) > paid {
        reach(Impact::new(blast.centre, node, force(node) - paid, force(node) - paid >= strength));
    }
    if force(node) > paid + (toll >> 1) {
        descend_grid::<EDGES>(blast, grid, index + 1..node.skip as usize, paid + (toll >> 1), force, reach);
    }
}
