//! Area queries: the raycast tree, blasts, sight, and the cells of simple shapes.

pub mod blast;
pub mod cone;
mod field;
pub mod line;
pub mod shadowcast;
pub mod sight;
pub mod tree;

use glam::IVec2;

use crate::error::{Result, within};
use crate::grid::{Terrain, check_inside};
use crate::limits;
pub use blast::{Blast, Falloff, Impact};
pub use field::BlastField;
pub use sight::{Explored, Seen, Sight};
pub use tree::Tree;

/// The map's cells in the rectangle with these two corner cells, sorted by y and then x. Narrow them
/// down with [`Iterator::filter`] and [`Terrain::material`].
pub fn cells_in_rectangle<T: Terrain + ?Sized>(
    terrain: &T,
    a: IVec2,
    b: IVec2,
) -> impl Iterator<Item = IVec2> + use<T> {
    let (low, high) = (a.min(b).max(IVec2::ZERO), a.max(b).min(terrain.size().as_ivec2() - 1));
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

/// The map's cells with dx² + dy² ≤ radius², sorted by y and then x.
pub fn cells_in_disc<T: Terrain + ?Sized>(
    terrain: &T,
    centre: IVec2,
    radius: u32,
) -> Result<impl Iterator<Item = IVec2> + use<T>> {
    check_inside(terrain, "the centre", centre)?;
    let radius = within("the radius", radius, 0..=limits::RADIUS)? as i32;
    let square = cells_in_rectangle(terrain, centre - radius, centre + radius);
    Ok(square.filter(move |&cell| (cell - centre).length_squared() <= radius * radius))
}

/// The cells in the square round a disc.
pub fn window_cells(radius: u32) -> usize {
    (2 * radius as usize + 1).pow(2)
}

/// Checks a whole batch before any of it runs.
pub fn check_centres(terrain: &impl Terrain, centres: impl Iterator<Item = IVec2>) -> Result<()> {
    centres.enumerate().try_for_each(|(index, centre)| {
        check_inside(terrain, "the centre", centre).map_err(|error| error.at(format_args!("query {index}")))
    })
}
