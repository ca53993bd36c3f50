//! Pictures drawn over a finished frame.

use glam::DVec2;

use super::pixels::{layer_alpha, shade};
use super::span::Span;
use super::target::Target;
use crate::art::texture::Texture;
use crate::error::{Result, finite, within};
use crate::fixed;
use crate::light::patch::mix;
use crate::style::OPACITY_SHIFT;

/// A picture to draw over a frame: a weapon, or part of a HUD.
///
/// ```
/// # use gridcast_core::*;
/// let mut frame = Frame::new(320, 200)?;
/// let dot = Texture::colour([255, 0, 0, 255]);
/// Overlay::new(&dot, [160.0, 100.0]).draw(&mut frame)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlay<'a> {
    /// A picture, or a sheet, of which the first row is used. It need not belong to a world.
    pub texture: &'a Texture,
    /// Its top left corner, in pixels. What lies off the frame is left out.
    pub position: DVec2,
    /// Its width and height in pixels; one for each texel unless set.
    pub size: DVec2,
    /// The frame of a sheet, which wraps.
    pub frame: u32,
    /// The red, green and blue light on it, each from 0 to 2, as [`World::light_at`](crate::World::light_at) gives it.
    /// 1, the default, shows it as drawn.
    pub light: [f64; 3],
    /// From 0 to 1; multiplies the texture's alpha.
    pub opacity: f64,
}

impl<'a> Overlay<'a> {
    /// The picture as drawn, at its own size.
    pub fn new(texture: &'a Texture, position: impl Into<DVec2>) -> Self {
        let size = texture.size().as_dvec2();
        Self { texture, position: position.into(), size, frame: 0, light: [1.0; 3], opacity: 1.0 }
    }

    /// Draws it over the colour of each view in a frame or target. Depth and ids stay as they are.
    pub fn draw<'t>(&self, target: impl Into<Target<'t>>) -> Result<()> {
        let mut target = target.into();
        let [columns, rows] = [0, 1].map(|axis| self.texels_along(axis, target.size[axis]));
        let (columns, rows) = (columns?, rows?);
        let mut light = 0;
        for (part, shift) in self.light.into_iter().zip([0, 8, 16]) {
            light |= (fixed::round_to(within("the light", part, 0.0..=2.0)?, 7).min(255) as u32) << shift;
        }
        let opacity = fixed::round_to(within("the opacity", self.opacity, 0.0..=1.0)?, 8) as u32;
        let layer = Span { style: opacity << OPACITY_SHIFT, ..Span::default() };
        let view_bytes = target.pixels_per_view() * target.layout.bytes_per_pixel();
        target.check(target.planes[0].as_ref().map_or(0, |colour| (colour.len() / view_bytes).max(1)))?;
        let texels = self.texture.rgba().as_chunks().0;
        let first = (self.frame % self.texture.frames * self.texture.size().x) as usize;
        for view in target.planes[0].iter_mut().flat_map(|colour| colour.chunks_exact_mut(view_bytes)) {
            for &(row, y) in &rows {
                for &(column, x) in &columns {
                    let texel = u32::from_le_bytes(texels[first + y * self.texture.extent.x as usize + x]);
                    let alpha = layer_alpha(&layer, texel);
                    if alpha != 0 {
                        let pixel = row * target.size.x as usize + column;
                        let colour = mix(target.layout.get(view, pixel), shade(texel, light, 256, 0, 256), alpha);
                        target.layout.put(view, pixel, colour | 0xff00_0000);
                    }
                }
            }
        }
        Ok(())
    }

    /// Along one axis, each pixel whose centre it covers, with the texel there.
    fn texels_along(&self, axis: usize, pixels: u32) -> Result<Vec<(usize, usize)>> {
        let start = finite("the overlay's position", self.position[axis])?;
        let length = within("the overlay's size", finite("the overlay's size", self.size[axis])?, 0.0..=f64::INFINITY)?;
        let texels = f64::from(self.texture.size()[axis]);
        let places = (0..pixels).map(|pixel| (pixel as usize, (f64::from(pixel) + 0.5 - start) * texels / length));
        let covered = places.filter(|(_, place)| (0.0..texels).contains(place));
        Ok(covered.map(|(pixel, place)| (pixel, place as usize)).collect())
    }
}
