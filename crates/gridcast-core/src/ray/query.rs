//! Single rays, and what they hit.

use glam::{DVec2, IVec2, UVec2};

use super::cast::{self, Beam};
use super::walk::{self, Crossing, DIRECTION_BITS, TURNED, Walk};
use crate::error::Result;
use crate::fixed::{self, FAR};
use crate::grid::Terrain;
use crate::grid::material::{STOPS_MOVEMENT, STOPS_SIGHT};
use crate::pose::Face;

/// What stops a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stops {
    /// What blocks sight. Glass and grates do not.
    Sight,
    /// What blocks movement. Glass and grates do.
    Movement,
}

impl Stops {
    pub(crate) fn flag(self) -> u32 {
        match self {
            Self::Sight => STOPS_SIGHT,
            Self::Movement => STOPS_MOVEMENT,
        }
    }

    /// Whether nothing of this kind lies between two points: a line of sight, or an empty path.
    pub fn is_clear(
        self,
        terrain: &(impl Terrain + ?Sized),
        from: impl Into<DVec2>,
        to: impl Into<DVec2>,
    ) -> Result<bool> {
        let ray = Ray::between(from.into(), to.into(), self)?;
        // A segment may end on a face.
        let is_at_end = |hit: Hit| hit.face != Face::Inside && hit.distance + (hit.distance >> 23) + 2 >= ray.0.range;
        Ok(ray.cast(terrain).is_none_or(is_at_end))
    }
}

/// A ray, checked and rounded once, ready to cast on any backend.
///
/// ```
/// # use gridcast_core::*;
/// let grid = Grid::from_fn(9, 3, |cell| if cell.x == 4 { Material::WALL } else { Material::OPEN })?;
/// let hit = Ray::new([1.5, 1.5], [1.0, 0.0], Stops::Sight)?.cast(&grid).unwrap();
/// assert_eq!((hit.face, hit.distance()), (Face::West, 2.5));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ray(pub(crate) Beam);

impl Ray {
    /// A ray of unlimited range. The direction may have any length but zero.
    pub fn new(origin: impl Into<DVec2>, direction: impl Into<DVec2>, stops: Stops) -> Result<Self> {
        let unit = fixed::normalized(direction.into())?;
        // However small a part is, its sign decides which side of a grid line the ray runs on.
        let part = |part: f64| match fixed::round_to(part, DIRECTION_BITS) {
            0 if part != 0.0 => part.signum() as i32,
            rounded => rounded,
        };
        let direction = IVec2::new(part(unit.x), part(unit.y));
        Ok(Self(Beam { origin: fixed::position(origin.into())?, direction, range: FAR, stops: stops.flag() }))
    }

    fn between(from: DVec2, to: DVec2, stops: Stops) -> Result<Self> {
        fixed::position(to)?;
        Self::new(from, if from == to { DVec2::X } else { to - from }, stops)?.with_range(from.distance(to))
    }

    /// Makes anything farther than `range` cells a miss.
    pub fn with_range(mut self, range: f64) -> Result<Self> {
        self.0.range = fixed::range("the range", range)?;
        Ok(self)
    }

    /// For backends: the ray as kernels read it.
    pub fn beam(&self) -> Beam {
        self.0
    }

    /// The first thing that stops the ray.
    pub fn cast(&self, terrain: &(impl Terrain + ?Sized)) -> Option<Hit> {
        let (cell, crossing) = cast::cast(terrain, &self.0);
        Hit::new(&self.0, cell, crossing)
    }
}

/// Where a ray stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// The cell that stopped it.
    pub cell: IVec2,
    /// The face by which it entered. The long face of a wedge counts as north or south.
    pub face: Face,
    /// The `TURNED` bits of that face.
    turn: u8,
    point: IVec2,
    distance: u32,
}

impl Hit {
    /// For backends: what a kernel found; `None` for a miss.
    #[inline(always)]
    pub fn new(beam: &Beam, cell: IVec2, Crossing { distance, face }: Crossing) -> Option<Self> {
        // The GPU reports a float, so every backend keeps the bits that one holds.
        let distance = (distance != FAR).then(|| fixed::float_bits(distance))?;
        Some(Self {
            cell,
            face: Face::from_code(face),
            turn: (face & TURNED) as u8,
            point: walk::point_along(beam.origin, beam.direction, DIRECTION_BITS, distance),
            distance,
        })
    }

    /// The point that the ray touched. Rounding never puts it past the face.
    pub fn point(&self) -> DVec2 {
        self.point.as_dvec2() / 65536.0
    }

    /// The unit vector that points out of the face; zero if the ray started inside.
    pub fn normal(&self) -> DVec2 {
        walk::normal(self.face as u32 | u32::from(self.turn)).as_dvec2().normalize_or_zero()
    }

    /// The straight distance from the ray's origin, in cells.
    pub fn distance(&self) -> f64 {
        f64::from(self.distance) / 65536.0
    }
}

/// The cells that a segment passes through, in order, each sharing a side with the one before.
/// They run from the cell that holds `from` to the cell that holds `to`, inside a map or not.
pub fn cells_along(from: impl Into<DVec2>, to: impl Into<DVec2>) -> Result<impl Iterator<Item = IVec2>> {
    let (from, to) = (from.into(), to.into());
    let beam = Ray::between(from, to, Stops::Sight)?.0;
    let mut walk = Walk::new(beam.origin, beam.direction, DIRECTION_BITS, UVec2::ZERO, 0, FAR);
    let (first, last): (IVec2, IVec2) = (beam.origin >> 16, fixed::position(to)? >> 16);
    Ok(std::iter::successors(Some(first), move |&cell: &IVec2| {
        // A walk from a grid line starts across it; and rounding must not carry it past the end.
        let along_x = match (cell.x == last.x, cell.y == last.y) {
            (true, true) => return None,
            (true, false) => false,
            (false, true) => true,
            (false, false) => {
                if walk.cell == cell {
                    walk.advance();
                }
                walk.cell.x != cell.x
            }
        };
        Some(cell + (last - cell).signum() * if along_x { IVec2::X } else { IVec2::Y })
    }))
}
