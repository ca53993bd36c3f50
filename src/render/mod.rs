//! Drawing on the CPU: the camera, the two passes of the reference, and the tuned pixel pass.

pub(crate) mod camera;
pub(crate) mod columns;
mod pick;
pub(crate) mod pixels;
pub(crate) mod span;
pub(crate) mod target;
pub(crate) mod tuned;

use glam::UVec2;

use crate::error::{Result, invalid};
use crate::light::LightMap;
use crate::world::World;
pub use camera::Camera;
use camera::View;
pub use pick::{Pick, Surface};
pub use target::{Frame, PixelId, Target};

/// What a call that draws has to report besides the pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawn {
    /// A column met one of the `COLUMN_` [`limits`](crate::limits), so something distant is missing.
    pub overflowed: bool,
    /// How many lights had their shadows worked out anew.
    pub lights_recomputed: usize,
}

/// Checks the cameras and deals them out to the worlds in equal runs.
pub(crate) fn make_views(worlds: &[&World], cameras: &[Camera], size: UVec2, views: &mut Vec<View>) -> Result<()> {
    if !cameras.len().is_multiple_of(worlds.len()) {
        return Err(invalid!("{} cameras cannot be shared equally among {} worlds", cameras.len(), worlds.len()));
    }
    views.clear();
    for (index, camera) in cameras.iter().enumerate() {
        let world = index / (cameras.len() / worlds.len());
        let view = camera.view(worlds[world], size);
        let view =
            view.map_err(|error| if cameras.len() > 1 { error.at(format_args!("camera {index}")) } else { error })?;
        views.push(View { world: world as u32, ..view });
    }
    Ok(())
}

/// The reference renderer. Returns whether a column overflowed.
pub(crate) fn draw_plainly(world: &World, light: LightMap<'_>, view: &View, mut target: Target<'_>) -> bool {
    let (mut list, mut overflowed) = (span::Column::default(), false);
    for column in 0..view.width {
        columns::trace(world, view, column, &mut list, &mut ());
        overflowed |= list.overflowed;
        let shader = pixels::Shader { atlas: &world.atlas, light, view, column };
        for (plane, pixels) in target.wanted() {
            for (index, span) in list.surfaces.iter().chain(&list.layers).enumerate() {
                for row in span.top()..span.bottom() {
                    let pixel = &mut pixels[(row * view.width + column) as usize];
                    let under = (index >= list.surfaces.len()).then_some(u32::from_le_bytes(*pixel));
                    *pixel = shader.paint(plane, span, row, under).to_le_bytes();
                }
            }
        }
    }
    overflowed
}
