//! Six ways to find the cells that light from a centre reaches. Each stops at opaque cells.

use std::ops::Range;

use crate::{Grid, Pose, Seen, Sight, Terrain, Tree};
use anyhow::Result;
use glam::IVec2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Method {
    EveryCell,
    Fan,
    Rim,
    SimpleTree,
    #[default]
    Tree,
    Sight,
}

impl Method {
    pub const ALL: [Self; 6] = [Self::EveryCell, Self::Fan, Self::Rim, Self::SimpleTree, Self::Tree, Self::Sight];

    pub fn title(self) -> &'static str {
        match self {
            Self::EveryCell => "A ray to every cell",
            Self::Fan => "A fan of equal angles",
            Self::Rim => "Rays to the rim's cells",
            Self::SimpleTree => "The simple tree",
            Self::Tree => "gridcast's tree",
            Self::Sight => "Exact sight",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::EveryCell => {
                "Draws a line from the centre to each cell. It misses little, but does the most work by far."
            }
            Self::Fan => "Draws 360 lines, one for each degree. Far from the centre they leave gaps.",
            Self::Rim => "Draws a line to each cell at the edge of the range, so the middle is visited many times.",
            Self::SimpleTree => {
                "Each cell is lit by its neighbour toward the centre. It is quick, but shadows fall wrongly."
            }
            Self::Tree => "Each cell is lit by one neighbour, chosen to keep paths straight. Blasts spread this way.",
            Self::Sight => "Sees a cell if a straight line to its centre is clear. The others are judged by this.",
        }
    }
}

/// Told of each visit to a cell, and of each ray or branch from one cell to another.
pub trait Observer {
    fn visit(&mut self, cell: IVec2);
    fn line(&mut self, _from: IVec2, _to: IVec2) {}
}

/// A method with what it can work out once for a radius.
pub enum Prepared {
    /// Offsets to aim at.
    Rays(Vec<IVec2>),
    /// Each offset with its parent and the index after its subtree, depth first.
    SimpleTree(Vec<(IVec2, IVec2, usize)>),
    Tree(Tree),
    Sight(Seen),
}

pub fn disc(radius: i32) -> impl Iterator<Item = IVec2> {
    let square = (-radius..=radius).flat_map(move |y| (-radius..=radius).map(move |x| IVec2::new(x, y)));
    square.filter(move |offset| offset.length_squared() <= radius * radius)
}

impl Prepared {
    pub fn new(method: Method, radius: u32) -> Result<Self> {
        let reach = radius as i32;
        // One ray a degree, as games commonly cast; the far aim keeps each angle accurate.
        let fan_aim = |yaw: i32| (Pose::new(0.0, 0.0, yaw.into()).direction() * 8192.0).round().as_ivec2();
        Ok(match method {
            Method::EveryCell => Self::Rays(disc(reach).collect()),
            Method::Fan => Self::Rays((0..360).map(fan_aim).collect()),
            Method::Rim => {
                let on_rim = |offset: &IVec2| {
                    [IVec2::X, IVec2::Y].iter().any(|&step| (offset.abs() + step).length_squared() > reach * reach)
                };
                Self::Rays(disc(reach).filter(on_rim).collect())
            }
            Method::SimpleTree => {
                let mut nodes = Vec::new();
                grow_simply(&mut nodes, IVec2::ZERO, IVec2::ZERO, reach);
                Self::SimpleTree(nodes)
            }
            Method::Tree => Self::Tree(Tree::new(radius)?),
            Method::Sight => Self::Sight(Seen::new()),
        })
    }

    /// The parts into which its work can be cut.
    pub fn steps(&self) -> usize {
        if let Self::Rays(aims) = self { aims.len() } else { 1 }
    }

    pub fn run(
        &mut self,
        grid: &Grid,
        centre: IVec2,
        radius: u32,
        steps: Range<usize>,
        observer: &mut impl Observer,
    ) -> Result<()> {
        match self {
            Self::Rays(aims) => aims[steps].iter().for_each(|&aim| ray(grid, centre, aim, radius as i32, observer)),
            Self::SimpleTree(nodes) => {
                let mut index = 0;
                while let Some(&(offset, parent, skip)) = nodes.get(index) {
                    let goes_on =
                        grid.contains(centre + offset) && branch(grid, centre + parent, centre + offset, observer);
                    index = if goes_on { index + 1 } else { skip };
                }
            }
            Self::Tree(tree) => {
                tree.walk(grid, centre, centre, |cell, &parent| branch(grid, parent, cell, observer).then_some(cell))?
            }
            Self::Sight(seen) => {
                Sight::new(centre, radius)?.compute(grid, seen)?;
                seen.iter().for_each(|cell| observer.visit(cell));
            }
        }
        Ok(())
    }
}

/// Returns whether light passes on.
fn branch(grid: &Grid, parent: IVec2, cell: IVec2, observer: &mut impl Observer) -> bool {
    observer.visit(cell);
    observer.line(parent, cell);
    !grid.material(cell).is_opaque()
}

/// Bresenham's line toward an offset, until it arrives, leaves the disc or the map, or meets an opaque cell.
fn ray(grid: &Grid, centre: IVec2, aim: IVec2, radius: i32, observer: &mut impl Observer) {
    let (size, step) = (aim.abs(), aim.signum());
    let (mut offset, mut error, mut last) = (IVec2::ZERO, size.x - size.y, centre);
    while offset.length_squared() <= radius * radius && grid.contains(centre + offset) {
        last = centre + offset;
        observer.visit(last);
        if offset == aim || grid.material(last).is_opaque() {
            break;
        }
        let moves = IVec2::new((2 * error > -size.y).into(), (2 * error < size.x).into());
        offset += moves * step;
        error += moves.y * size.x - moves.x * size.y;
    }
    observer.line(centre, last);
}

/// Each cell's parent is its neighbour nearest the centre.
fn grow_simply(nodes: &mut Vec<(IVec2, IVec2, usize)>, offset: IVec2, parent: IVec2, radius: i32) {
    let index = nodes.len();
    nodes.push((offset, parent, 0));
    for child in (0..9).map(|around| offset + IVec2::new(around % 3 - 1, around / 3 - 1)) {
        if child != offset && child - child.signum() == offset && child.length_squared() <= radius * radius {
            grow_simply(nodes, child, offset, radius);
        }
    }
    nodes[index].2 = nodes.len();
}
