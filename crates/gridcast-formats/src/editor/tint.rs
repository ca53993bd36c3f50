//! A colour and an opacity that a layer multiplies its pictures by.

use gridcast_core::{Result, Texture};

use crate::images;

/// Red, green, blue and alpha, in 255ths.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tint(pub [u8; 4]);

impl Default for Tint {
    fn default() -> Self {
        Self([255; 4])
    }
}

impl Tint {
    pub fn times(self, other: Self) -> Self {
        Self(std::array::from_fn(|part| ((u16::from(self.0[part]) * u16::from(other.0[part]) + 127) / 255) as u8))
    }

    pub fn faded(self, opacity: f64) -> Self {
        self.times(Self([255, 255, 255, (255.0 * opacity).round() as u8]))
    }

    /// The placeholder for a missing image stays as it is, so that it is noticed.
    pub fn apply(self, picture: Texture) -> Result<Texture> {
        if self == Self::default() || picture.builtin_name().is_some() {
            return Ok(picture);
        }
        let extent = picture.extent();
        let (frames, directions) = picture.sheet();
        let rgba = images::view(&picture).pixels().flat_map(|texel| self.times(Self(texel.0)).0).collect();
        Texture::from_rgba(extent.x, extent.y, rgba)?.with_sheet(frames, directions)
    }
}
