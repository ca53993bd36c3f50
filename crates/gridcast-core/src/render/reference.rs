//! The two passes, a column and a pixel at a time.

use super::camera::View;
use super::target::Target;
use super::{columns, pixels, span};
use crate::light::cache::Lit;
use crate::world::scenery::Scenery;

/// The reference renderer. Returns whether a column overflowed.
pub(crate) fn draw_plainly(world: &Scenery<'_>, light: Option<Lit<'_>>, view: &View, mut target: Target<'_>) -> bool {
    let (mut list, mut overflowed) = (span::Column::default(), false);
    let mut pixels = vec![0; view.height as usize];
    for column in 0..view.width {
        columns::trace(world, view, column, &mut list, &mut ());
        overflowed |= list.overflowed;
        for (plane, layout, bytes) in target.wanted() {
            for (index, span) in list.surfaces.iter().chain(&list.layers).enumerate() {
                let shader = pixels::Shader { world, light, view: &view.through(span.lens, span.eye()), column };
                for row in span.top()..span.bottom() {
                    let under = (index >= list.surfaces.len()).then_some(pixels[row as usize]);
                    pixels[row as usize] = shader.paint(plane, span, row, under);
                }
            }
            (0..).zip(&pixels).for_each(|(row, &pixel)| layout.put(bytes, (row * view.width + column) as usize, pixel));
        }
    }
    overflowed
}
