//! The one grid traversal, for drawing and for queries. Twin of `shaders/shared/walk.wgsl`.

use glam::{IVec2, UVec2};

use crate::fixed::{FAR, ONE, mul_div, mul_shift_capped, mul_signed};
use crate::grid::material::{LEGS, MIRRORED, Matter, has_leg};
use crate::grid::{Grid, Terrain};
use crate::pose::Face;
use crate::record::constants;

constants! {
    NORTH = 0;
    EAST = 1;
    SOUTH = 2;
    WEST = 3;
    INSIDE = 4;
    /// For [`Walk::move_to`].
    UNKNOWN_FACE = 5;
    /// Added to `NORTH` or `SOUTH` for the long face of a wedge, which is turned 45° toward the east or west.
    TURNED_EAST = 8;
    TURNED_WEST = 16;
    TURNED = TURNED_EAST | TURNED_WEST;
    /// Fraction bits of a query's unit direction.
    DIRECTION_BITS = 29;
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crossing {
    /// In lengths of the direction, Q16; `FAR` for a miss.
    pub distance: u32,
    /// A [`Face`]'s code, with `TURNED_EAST` or `TURNED_WEST` for a wedge's long face.
    pub face: u32,
}

impl Crossing {
    /// No surface at all.
    pub const MISS: Self = Self { distance: FAR, face: INSIDE };
}

/// Where a ray goes into something that fills part of a cell, and the distance at which it comes out.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    pub entry: Crossing,
    pub exit: u32,
}

impl Passage {
    pub const MISS: Self = Self { entry: Crossing::MISS, exit: FAR };
}

/// The way that a face looks. That of a wedge's long face is √2 long.
#[inline(always)]
pub fn normal(face: u32) -> IVec2 {
    let turn = i32::from(face & TURNED_EAST != 0) - i32::from(face & TURNED_WEST != 0);
    Face::from_code(face).normal() + IVec2::new(turn, 0)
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

    /// Goes from its first cell to one that the ray passes through, and that it enters by `face`.
    #[inline(always)]
    pub fn move_to(&mut self, cell: IVec2, face: u32) {
        let moves = ((cell - self.cell) * self.step).as_uvec2();
        let change = moves.x.wrapping_mul(self.size.y).wrapping_sub(moves.y.wrapping_mul(self.size.x));
        self.error = self.error.wrapping_add(change as i32);
        let came_along_x = self.size.x != 0 && self.error >= self.size.y as i32 - self.size.x as i32;
        self.face = match face {
            UNKNOWN_FACE if cell == self.cell => INSIDE,
            UNKNOWN_FACE if came_along_x => self.face_x(),
            UNKNOWN_FACE => self.face_y(),
            face => face,
        };
        self.cell = cell;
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

    /// The ray's way through the door, thin wall, moving wall or wedge in the current cell.
    #[inline(always)]
    pub fn pass(&self, matter: &Matter) -> Passage {
        if matter.flags & MIRRORED != 0 && self.meets_twin(matter) {
            return self.pass_box(ONE - matter.high, ONE - matter.low);
        }
        self.pass_footprint(matter.low, matter.high, matter.flags)
    }

    /// The ray's way through a box or, if `flags` has legs, a wedge.
    #[inline(always)]
    pub fn pass_footprint(&self, low: IVec2, high: IVec2, flags: u32) -> Passage {
        if flags & LEGS != 0 { self.pass_wedge(flags) } else { self.pass_box(low, high) }
    }

    /// Whether the ray crosses a split door's line on the far side of its middle from the box, which
    /// is the east or south half.
    fn meets_twin(&self, matter: &Matter) -> bool {
        let along_x = matter.low.y == matter.high.y;
        let error_at_centre = self.error - (self.size.y / 2) as i32 + (self.size.x / 2) as i32;
        let (to_centre, _) = self.ways(IVec2::splat(ONE / 2), IVec2::splat(ONE / 2));
        let gap = if along_x { matter.low.x } else { matter.low.y } - ONE / 2;
        // A ray along the door's own line meets the first half that it has not yet left behind.
        let (is_parallel, to_centre, step) = if along_x {
            (self.size.y == 0, to_centre.x, self.step.x)
        } else {
            (self.size.x == 0, to_centre.y, self.step.y)
        };
        let meets_later_half = if is_parallel { to_centre <= gap } else { (error_at_centre < 0) == along_x };
        meets_later_half == (step < 0)
    }

    /// The faces by which the walk enters and leaves decide whether the wedge is met, so that no ray slips
    /// between it and a neighbour. Arithmetic only says where.
    fn pass_wedge(&self, legs: u32) -> Passage {
        let turn = if has_leg(legs, WEST) { TURNED_EAST } else { TURNED_WEST };
        let long_face = turn | if has_leg(legs, NORTH) { SOUTH } else { NORTH };
        let from_centre = (self.origin - self.cell * ONE - ONE / 2) * normal(long_face);
        // This wraps only for an origin so far off that the ray's heading tells its sign.
        let clearance = from_centre.x.wrapping_add(from_centre.y);
        let rate = self.direction.dot(normal(long_face));
        let enters_solid = if self.face == INSIDE { clearance < 0 } else { has_leg(legs, self.face) };
        let leaves_solid = has_leg(legs, if self.error < 0 { self.face_x() } else { self.face_y() } ^ 2);
        if !enters_solid && !leaves_solid {
            return Passage::MISS;
        }
        let entry = self.entry();
        let exit = self.exit();
        let way = if rate < 0 { clearance } else { clearance.wrapping_neg() };
        let diagonal = mul_div(way as u32, 1 << self.bits, rate.unsigned_abs()).max(entry).min(exit);
        let (near, _) = self.ways(IVec2::ZERO, IVec2::splat(ONE));
        let face = match self.face {
            _ if !enters_solid => long_face,
            INSIDE if near.x == 0 && self.size.x != 0 => self.face_x(),
            INSIDE if near.y == 0 && self.size.y != 0 => self.face_y(),
            face => face,
        };
        let distance = if enters_solid { entry } else { diagonal };
        Passage { entry: Crossing { distance, face }, exit: if leaves_solid { exit } else { diagonal } }
    }

    fn pass_box(&self, low: IVec2, high: IVec2) -> Passage {
        let (near, far) = self.ways(low, high);
        let enter = |near: i32, size: u32| if near > 0 { self.reach(near, size) } else { 0 };
        let (enter_x, enter_y) = (enter(near.x, self.size.x), enter(near.y, self.size.y));
        let distance = enter_x.max(enter_y);
        let leave = self.reach(far.x, self.size.x).min(self.reach(far.y, self.size.y));
        if far.min_element() <= 0 || distance > leave || distance == FAR {
            return Passage::MISS;
        }
        let meets_x = near.x >= 0 && self.size.x != 0 && enter_x == distance;
        let meets_y = near.y >= 0 && self.size.y != 0 && enter_y == distance;
        let extent = high - low;
        // At an edge, the broad face wins over the thin one.
        let face = if meets_x && (!meets_y || extent.x <= extent.y) {
            self.face_x()
        } else if meets_y {
            self.face_y()
        } else {
            INSIDE
        };
        Passage { entry: Crossing { distance, face }, exit: leave }
    }

    /// How fast the ray nears a face, with `bits` fraction bits.
    #[inline(always)]
    pub fn squareness(&self, face: u32) -> u32 {
        match face & (TURNED | 1) {
            0 => self.size.y,
            1 => self.size.x,
            _ => self.direction.dot(normal(face)).unsigned_abs(),
        }
    }

    /// The point at a distance, counted from the current cell's corner and kept within that cell.
    #[inline(always)]
    pub fn place(&self, distance: u32) -> IVec2 {
        self.point(distance).wrapping_sub(self.cell * ONE).clamp(IVec2::ZERO, IVec2::splat(ONE))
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
