use glam::IVec2;

use crate::error::{Result, within};
use crate::fixed::ONE;
use crate::limits;
use crate::pose::Face;
use crate::record::{constants, record};

constants! {
    /// Rays that look for what blocks sight stop at the material's box.
    STOPS_SIGHT = 1;
    /// Rays that look for what blocks movement stop at the material's box.
    STOPS_MOVEMENT = 2;
    /// The box is smaller than the cell.
    PARTIAL = 4;
    /// Area sight treats the whole cell as opaque.
    OPAQUE = 8;
    /// A wedge has a bit from here on for each of the two faces that it lies along: its legs.
    LEGS_SHIFT = 4;
    LEGS = 15 << LEGS_SHIFT;
    /// The box has a twin, mirrored in the cell's centre.
    MIRRORED = 256;
    /// Rays meet several pieces, which its grid lists, and the box is the one round them all.
    SEVERAL = 512;
    PIECES_SHIFT = 9;
    /// A resistance greater than any force.
    UNBREAKABLE = 1 << 30;
}

/// Forces are whole thousandths, so that the decimals people type add up exactly.
pub const FORCE_SCALE: f64 = 1000.0;

pub fn force_units(what: &str, force: f64) -> Result<u32> {
    Ok((within(what, force, 0.0..=limits::FORCE)? * FORCE_SCALE + 0.5) as u32)
}

record! {
    /// A [`Material`] as the kernels read it.
    pub struct Matter {
        /// The corners of the solid box within the cell, Q16.
        low: IVec2,
        high: IVec2,
        flags: u32,
        /// Twice the resistance, plus one if solid: zero means that a blast ignores the cell.
        toll: u32,
        /// The force that destroys it.
        strength: u32,
        /// The number of its pieces, and from `PIECES_SHIFT` up the index of the first.
        pieces: u32,
    }
}

impl Matter {
    pub(crate) fn pieces(&self) -> std::ops::Range<u32> {
        let first = self.pieces >> PIECES_SHIFT;
        first..first + self.pieces % (1 << PIECES_SHIFT)
    }
}

/// Whether a wedge lies along a face of its cell.
#[inline(always)]
pub fn has_leg(flags: u32, face: u32) -> bool {
    flags & LEGS & 1 << (LEGS_SHIFT + face) != 0
}

/// What a cell is to rays, sight and blasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Material(pub(crate) Matter);

impl Material {
    /// Stops nothing.
    pub const OPEN: Self = Self::new(0, 0);
    /// Stops sight and movement, and is unbreakable.
    pub const WALL: Self = Self::new(STOPS_SIGHT | OPAQUE | STOPS_MOVEMENT, UNBREAKABLE << 1 | 1);
    /// Stops movement but not sight, and is unbreakable.
    pub const GLASS: Self = Self::new(STOPS_MOVEMENT, UNBREAKABLE << 1 | 1);
    /// Stops sight but neither movement nor blasts.
    pub const SMOKE: Self = Self::new(STOPS_SIGHT | OPAQUE, 0);

    const fn new(flags: u32, toll: u32) -> Self {
        Self(Matter { low: IVec2::ZERO, high: IVec2::splat(ONE), flags, toll, strength: UNBREAKABLE, pieces: 0 })
    }

    /// Sets the force that the cell takes out of a blast, which is also the force that destroys it
    /// if it is solid. Infinity is unbreakable.
    pub fn with_resistance(mut self, resistance: f64) -> Result<Self> {
        let units = if resistance == f64::INFINITY { UNBREAKABLE } else { force_units("the resistance", resistance)? };
        self.0.toll = units << 1 | self.0.toll & 1;
        if self.is_solid() {
            self.0.strength = units;
        }
        Ok(self)
    }

    /// The force that the cell takes out of a blast; infinity if it is unbreakable.
    pub fn resistance(&self) -> f64 {
        match self.0.toll >> 1 {
            UNBREAKABLE => f64::INFINITY,
            units => f64::from(units) / FORCE_SCALE,
        }
    }

    /// Whether the cell blocks movement.
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.0.toll & 1 != 0
    }

    /// Whether the cell blocks sight.
    #[inline]
    pub fn is_opaque(&self) -> bool {
        self.0.flags & OPAQUE != 0
    }

    /// Shrinks the solid to a box. Area queries see the cell as open unless `fills`.
    pub(crate) fn boxed(mut self, low: IVec2, high: IVec2, fills: bool) -> Self {
        self.0 = Matter { low, high, flags: self.0.flags | PARTIAL, ..self.0 };
        if !fills {
            self.0.flags &= !OPAQUE;
            self.0.toll = 0;
            self.0.strength = UNBREAKABLE;
        }
        self
    }

    /// Lets a force destroy a cell that is not solid.
    pub(crate) fn breaking_at(mut self, force: f64) -> Self {
        if let Some(units) = force_units("the force", force).ok().filter(|_| !self.is_solid()) {
            self.0.strength = self.0.strength.min(units);
        }
        self
    }

    /// The same with some boxes in its cell, and its pieces if it then has several.
    pub(crate) fn with_boxes(self, mut pieces: Vec<Self>) -> (Self, Vec<Self>) {
        let Some(&first) = pieces.first().filter(|_| self.0.flags & (OPAQUE | PARTIAL) != OPAQUE) else {
            return (self, Vec::new());
        };
        pieces.extend((self.0.flags & STOPS_MOVEMENT != 0).then_some(self));
        if pieces.len() == 1 {
            return (first, Vec::new());
        }
        let whole = if self.is_solid() { Matter { flags: first.0.flags, ..self.0 } } else { first.0 };
        let low = pieces.iter().fold(whole.low, |low, piece| low.min(piece.0.low));
        let high = pieces.iter().fold(whole.high, |high, piece| high.max(piece.0.high));
        (Self(Matter { low, high, flags: whole.flags | SEVERAL, ..whole }), pieces)
    }

    /// Away from its own grid, a material of several pieces is the box round them.
    pub(crate) fn alone(self) -> Self {
        Self(Matter { flags: self.0.flags & !SEVERAL, pieces: 0, ..self.0 })
    }

    /// Shrinks the solid to the half of the cell between two faces.
    pub(crate) fn wedged(mut self, [first, second]: [Face; 2]) -> Self {
        self.0.flags |= PARTIAL | (1 << first as u32 | 1 << second as u32) << LEGS_SHIFT;
        self
    }
}
