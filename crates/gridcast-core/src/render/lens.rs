//! How a span is seen, where that is not just as the camera sees. Twin of `shaders/shared/lens.wgsl`.
//!
//! A reflection is a plain view from an eye behind the mirror. Mirrors stand along the axes or the diagonals, so that view
//! is the camera's with its vectors swapped and negated, and all its arithmetic stays exact. Water moves the eye under
//! the surface, and turns the rows over about the horizon.

use glam::{IVec2, Vec2Swizzles};

use super::camera::{NO_SPRITE, View};
use super::span::{REFLECTIONS_SHIFT, Span};
use crate::record::constants;

constants! {
    /// The bits of a lens: a flat's or a slope's textures a cell, Q16, or zero for the world's.
    OWN_REPEAT = (1 << 17) - 1;
    /// A turn swaps x and y, and then negates either.
    TURN_SHIFT = 17;
    NEGATE_X = 1;
    NEGATE_Y = 2;
    SWAP = 4;
    /// An upright mirror has moved the eye.
    MOVED = 1 << 20;
    UPSIDE_DOWN = 1 << 21;
    /// What makes a span need a view of its own.
    OWN_VIEW = OWN_REPEAT | 7 << TURN_SHIFT | MOVED;
}

#[inline(always)]
pub fn turned(vector: IVec2, turn: u32) -> IVec2 {
    let sign = |bit: u32| if turn & bit != 0 { -1 } else { 1 };
    (if turn & SWAP != 0 { vector.yx() } else { vector }) * IVec2::new(sign(NEGATE_X), sign(NEGATE_Y))
}

/// The turn by which a face with this normal reflects.
#[inline(always)]
pub fn turn_of(normal: IVec2) -> u32 {
    match normal.x * normal.y {
        0 if normal.x != 0 => NEGATE_X,
        0 => NEGATE_Y,
        1 => SWAP | NEGATE_X | NEGATE_Y,
        _ => SWAP,
    }
}

/// A lens after one more reflection in an upright mirror.
#[inline(always)]
pub fn turned_lens(lens: u32, turn: u32) -> u32 {
    let before = lens >> TURN_SHIFT & 7;
    let swapped = before & SWAP | (before & NEGATE_X) << 1 | (before & NEGATE_Y) >> 1;
    let after = turn ^ if turn & SWAP != 0 { swapped } else { before };
    (lens ^ (before ^ after) << TURN_SHIFT | MOVED) + (1 << REFLECTIONS_SHIFT)
}

impl View {
    /// The view through a lens. `eye` counts only if that has moved.
    #[inline]
    pub(crate) fn through(&self, lens: u32, eye: IVec2) -> Self {
        let turn = lens >> TURN_SHIFT & 7;
        Self {
            eye: if lens & MOVED != 0 { eye } else { self.eye },
            forward: turned(self.forward, turn),
            across: turned(self.across, turn),
            facing: turned(self.facing, turn),
            spread: if turn.count_ones() % 2 == 1 { -self.spread } else { self.spread },
            repeat: if lens & OWN_REPEAT != 0 { lens & OWN_REPEAT } else { self.repeat },
            hidden: if lens >> REFLECTIONS_SHIFT != 0 { NO_SPRITE } else { self.hidden },
            ..*self
        }
    }
}

/// How fast the ray of a row nears a slope, in the span's scale.
#[inline(always)]
pub fn closing(view: &View, span: &Span, row: u32) -> u32 {
    ((view.downward(row) << 11 >> span.v_step) + span.v_origin as i32).unsigned_abs().max(1)
}
