use glam::{DVec2, IVec2};

use crate::error::{Result, within};
use crate::fixed;
use crate::record::{constants, record};

constants! {
    /// `Wedge::form`: no cone.
    WHOLE = 0;
    /// Up to a half turn: a cell must be inside both edges.
    NARROW = 1;
    /// More: inside either edge is enough.
    WIDE = 2;
}

/// With offsets up to 512, cross products of this precision fit in 31 bits.
const EDGE_BITS: u32 = 20;

record! {
    /// The cells whose centres lie between two edges, or on one. Twin of `shaders/shared/wedge.wgsl`.
    pub struct Wedge {
        left: IVec2,
        right: IVec2,
        form: u32,
        padding: u32,
    }
}

impl Wedge {
    pub(crate) fn new(direction: DVec2, spread: f64) -> Result<Self> {
        let direction = fixed::normalized(direction)?;
        let half = fixed::unit(within("the cone's spread", spread, 0.0..=360.0)? / 2.0);
        let edge = |turn: DVec2| fixed::vector(turn.rotate(direction), EDGE_BITS);
        let form = match spread {
            360.0 => WHOLE,
            ..=180.0 => NARROW,
            _ => WIDE,
        };
        Ok(Self { left: edge(half * DVec2::new(1.0, -1.0)), right: edge(half), form, padding: 0 })
    }

    #[inline(always)]
    pub(crate) fn contains(&self, offset: IVec2) -> bool {
        if self.form == WHOLE {
            return true;
        }
        // Rounding moved each edge by up to half a unit; a cell on an edge must stay inside.
        let slack = offset.abs().element_sum() / 2;
        let (past_left, short_of_right) = (self.left.perp_dot(offset) >= -slack, offset.perp_dot(self.right) >= -slack);
        if self.form == WIDE {
            return past_left || short_of_right;
        }
        // Edges that nearly coincide also enclose the line straight behind.
        past_left && short_of_right && self.left.dot(offset).max(self.right.dot(offset)) >= -slack
    }
}
