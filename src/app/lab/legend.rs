//! What the colours of the lab's picture mean.

use glam::UVec2;
use serde::Serialize;

use crate::app::draw::canvas::{Canvas, Colour, INK, LETTER, MARGIN};
use crate::app::draw::floor::OUTSIDE;

/// These mean the same in every picture: a wall that is reached, a cell in range that is not, and what should catch the eye.
pub const WALL_REACHED: Colour = [245, 245, 250, 255];
pub const NOT_REACHED: Colour = [66, 70, 110, 255];
pub const ALERT: Colour = [245, 60, 70, 255];
/// In pixels, before scaling.
const CORNER: u32 = 12;
const SWATCH_INSET: u32 = 2;

#[derive(Clone, Copy, Serialize)]
pub struct Count {
    pub count: usize,
    pub colour: Colour,
    pub label: &'static str,
    /// A sentence, for where there is room.
    pub meaning: &'static str,
}

impl Count {
    pub fn new(count: usize, colour: Colour, label: &'static str, meaning: &'static str) -> Self {
        Self { count, colour, label, meaning }
    }
}

#[derive(Default)]
pub struct Legend {
    pub heading: String,
    pub counts: Vec<Count>,
}

impl Legend {
    pub fn draw(&self, canvas: &mut Canvas, zoom: u32) {
        let rows = self.counts.iter().map(|Count { count, label, .. }| format!("   {count:>7}  {label}"));
        let lines = Vec::from_iter([self.heading.clone()].into_iter().chain(rows).map(|line| (line, INK)));
        let Ok(mut panel) = Canvas::panel(&lines, zoom) else { return };
        for (count, row) in self.counts.iter().zip(1..) {
            let corner = UVec2::Y * LETTER * row + MARGIN + SWATCH_INSET;
            panel.rectangle(corner * zoom, UVec2::splat(LETTER.y - 2 * SWATCH_INSET) * zoom, count.colour);
        }
        canvas.rectangle(UVec2::splat(CORNER * zoom), panel.size(), OUTSIDE);
        canvas.paste(&panel, UVec2::splat(CORNER * zoom));
    }
}
