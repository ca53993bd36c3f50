//! The one grid traversal, for drawing and for queries. Twin of `shaders/shared/walk.wgsl`.

use glam::{IVec2, UVec2};

use crate::fixed::{FAR, ONE, mul_div, mul_shift_capped, mul_signed};
use crate::grid::material::Matter;
use crate::grid::{Grid, Terrain};
use crate::record::constants;

constants! {
    NORTH = 0;
    EAST = 1;
    SOUTH = 2;
    WEST = 3;
    INSIDE = 4;
    /// Fraction bits of a query's unit direction.
    DIRECTION_BITS = 29;
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Crossing {
    /// In lengths of the direction, Q16; `FAR` for a miss.
    pub distance: u32,
    pub face: u32,
}

#[doc(hidden)]
impl Crossing {
    pub const MISS: Self = Self { distance: FAR, face: INSIDE };
}

#[derive(Clone, Copy, Debug)]
pub struct Walk {
    /// Q16, within ±2³⁰.
    pub origin: IVec2,
    /// With `bits` fraction bits, each part within ±2²⁹.
    pub direction: IVec2,
    pub bits: u32,
    pub size: UVec2,
    pub step: IVec2,
    pub cell: IVec2,
    /// The last column and row worth visiting.
    pub last: IVec2,
    /// `to_x × size.y − to_y × size.x`, where `to_x` and `to_y` are the ways to the next grid lines.
    /// It stays between `-size.x` and `size.y`, and is negative when the column's end comes first.
    pub error: i32,
    /// The face by which the current cell was entered.
    pub face: u32,
}

impl Walk {
    /// Starts in the cell that the ray is in just after its origin. The walk ends `margin` cells
    /// beyond the map, or soon after `range`.
    #[inline(always)]
    pub fn new(origin: IVec2, direction: IVec2, bits: u32, map: UVec2, margin: i32, range: u32) -> Self {
        let axis = |origin: i32, direction: i32, side: u32| {
            let reach = mul_shift_capped(direction.unsigned_abs(), range, bits + 16).min(1 << 16) as i32 + 2;
            if direction < 0 {
                let cell = (origin - 1) >> 16;
                (-1, cell, origin - cell * ONE, (cell - reach).max(-margin))
            } else {
                let cell = origin >> 16;
                (1, cell, (cell + 1) * ONE - origin, (cell + reach).min(side as i32 - 1 + margin))
            }
        };
        let (step_x, x, to_x, last_x) = axis(origin.x, direction.x, map.x);
        let (step_y, y, to_y, last_y) = axis(origin.y, direction.y, map.y);
        let size = direction.abs().as_uvec2();
        let error = (i64::from(to_x) * i64::from(size.y) - i64::from(to_y) * i64::from(size.x)) >> 16;
        Self {
            origin,
            direction,
            bits,
            size,
            step: IVec2::new(step_x, step_y),
            cell: IVec2::new(x, y),
            last: IVec2::new(last_x, last_y),
            error: error as i32,
            face: INSIDE,
        }
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        let left = (self.last - self.cell) * self.step;
        (left.x | left.y) < 0
    }

    #[inline(always)]
    pub fn face_x(&self) -> u32 {
        if self.step.x > 0 { WEST } else { EAST }
    }

    #[inline(always)]
    pub fn face_y(&self) -> u32 {
        if self.step.y > 0 { NORTH } else { SOUTH }
    }

    /// Moves to the next cell, which always shares a side with this one: no ray slips through a corner.
    #[inline(always)]
    pub fn advance(&mut self) {
        if self.error < 0 {
            self.cell.x += self.step.x;
            self.error += self.size.y as i32;
            self.face = self.face_x();
        } else {
            self.cell.y += self.step.y;
            self.error -= self.size.x as i32;
            self.face = self.face_y();
        }
    }

    /// Advances for as long as the next cell lies in the map and has the material `index`, without
    /// tracking the face.
    #[inline(always)]
    pub fn skip_run(&mut self, grid: &Grid, index: u16) {
        if !grid.contains(self.cell) {
            return;
        }
        let end = self.last.clamp(IVec2::ZERO, grid.size().as_ivec2() - 1);
        let mut left = (end - self.cell) * self.step;
        let (mut offset, down) = (grid.offset(self.cell) as isize, self.step.y as isize * grid.size().x as isize);
        loop {
            if self.error < 0 {
                offset += self.step.x as isize;
                if left.x <= 0 || grid.cells[offset as usize] != index {
                    break;
                }
                left.x -= 1;
                self.error += self.size.y as i32;
            } else {
                offset += down;
                if left.y <= 0 || grid.cells[offset as usize] != index {
                    break;
                }
                left.y -= 1;
                self.error -= self.size.x as i32;
            }
        }
        self.cell = end - left * self.step;
    }

    /// The lesser part of the direction over the greater, Q16, rounded down.
    #[inline(always)]
    pub fn slope(&self) -> u32 {
        mul_div(self.size.min_element(), 1 << 16, self.size.max_element())
    }

    /// Moves `cells` (under 2¹⁵) along the longer axis and at most as many along the other, to exactly
    /// a cell that `advance` would visit. The slope gives the second count to within two.
    #[inline(always)]
    pub fn leap(&mut self, cells: u32, slope: u32) {
        let minor = (cells * slope) >> 16;
        let moves = if self.size.x >= self.size.y { UVec2::new(cells, minor) } else { UVec2::new(minor, cells) };
        self.cell += moves.as_ivec2() * self.step;
        let change = moves.x.wrapping_mul(self.size.y).wrapping_sub(moves.y.wrapping_mul(self.size.x));
        self.error = self.error.wrapping_add(change as i32);
        for _ in 0..2 {
            if self.size.x >= self.size.y && self.error >= self.size.y as i32 {
                self.cell.y += self.step.y;
                self.error -= self.size.x as i32;
            } else if self.error < -(self.size.x as i32) {
                self.cell.x += self.step.x;
                self.error += self.size.y as i32;
            }
        }
    }

    /// King's moves from the current cell to the map; zero or less inside it.
    #[inline(always)]
    pub fn outside(&self, map: UVec2) -> i32 {
        (-self.cell).max(self.cell - map.as_ivec2() + 1).max_element()
    }

    /// The distance at which the ray has gone `way` along an axis on which its direction is `size`.
    #[inline(always)]
    fn reach(&self, way: i32, size: u32) -> u32 {
        mul_div(way.max(0) as u32, 1 << self.bits, size)
    }

    /// How far along each axis the near and the far side of a box in the current cell lie.
    #[inline(always)]
    fn ways(&self, low: IVec2, high: IVec2) -> (IVec2, IVec2) {
        let corner = self.cell * ONE - self.origin;
        let (a, b) = ((corner + low) * self.step, (corner + high) * self.step);
        (a.min(b), a.max(b))
    }

    /// The distance at which the ray entered the current cell.
    #[inline(always)]
    pub fn entry(&self) -> u32 {
        if self.face == INSIDE {
            return 0;
        }
        let (near, _) = self.ways(IVec2::ZERO, IVec2::splat(ONE));
        let (way, size) = if self.face & 1 == 1 { (near.x, self.size.x) } else { (near.y, self.size.y) };
        self.reach(way, size)
    }

    /// The distance at which the ray will leave the current cell.
    #[inline(always)]
    pub fn exit(&self) -> u32 {
        let mut next = *self;
        next.advance();
        next.entry()
    }

    /// Where the ray enters the box of a door, thin wall or moving wall in the current cell.
    pub fn enter_box(&self, matter: &Matter) -> Crossing {
        let (near, far) = self.ways(matter.low, matter.high);
        let enter = |near: i32, size: u32| if near > 0 { self.reach(near, size) } else { 0 };
        let (enter_x, enter_y) = (enter(near.x, self.size.x), enter(near.y, self.size.y));
        let distance = enter_x.max(enter_y);
        let leave = self.reach(far.x, self.size.x).min(self.reach(far.y, self.size.y));
        if far.min_element() <= 0 || distance > leave || distance == FAR {
            return Crossing::MISS;
        }
        let meets_x = near.x >= 0 && self.size.x != 0 && enter_x == distance;
        let meets_y = near.y >= 0 && self.size.y != 0 && enter_y == distance;
        let extent = matter.high - matter.low;
        // At an edge, the broad face wins over the thin one.
        let face = if meets_x && (!meets_y || extent.x <= extent.y) {
            self.face_x()
        } else if meets_y {
            self.face_y()
        } else {
            INSIDE
        };
        Crossing { distance, face }
    }

    /// The point at a distance, Q16.
    #[inline(always)]
    pub fn point(&self, distance: u32) -> IVec2 {
        point_along(self.origin, self.direction, self.bits, distance)
    }
}

#[inline(always)]
pub fn point_along(origin: IVec2, direction: IVec2, bits: u32, distance: u32) -> IVec2 {
    origin.wrapping_add(direction.map(|part| mul_signed(part, distance, bits)))
}
