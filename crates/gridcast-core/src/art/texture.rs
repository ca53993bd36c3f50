use std::hash::Hasher;
use std::path::PathBuf;
use std::sync::Arc;

use glam::UVec2;
use siphasher::sip::SipHasher13;

use crate::error::{Result, invalid, within};
use crate::limits;

/// An RGBA image for walls, floors, sprites or the sky. It need not be square or a power of two.
/// Clones share their pixels.
///
/// ```
/// # use gridcast_core::*;
/// let two_frames = Texture::from_rgba(2, 1, vec![255, 0, 0, 255, 0, 0, 255, 255])?.with_sheet(2, 1)?;
/// assert_eq!(two_frames.size(), [1, 1].into());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Texture {
    pub(crate) rgba: Arc<Vec<u8>>,
    /// Of the whole image.
    pub(crate) extent: UVec2,
    pub(crate) frames: u32,
    pub(crate) directions: u32,
    /// Set for our own art, which a level file names instead of copying.
    pub(crate) builtin: Option<&'static str>,
    pub(crate) missing: Option<Arc<Missing>>,
}

/// The image that a placeholder stands in for. A level file goes on naming it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Missing {
    /// The folder of the map that named it, if that map was on a disk.
    pub folder: Option<PathBuf>,
    /// Its path from there.
    pub name: String,
    /// Its frames and directions.
    pub sheet: (u32, u32),
    /// The x, y, width and height of what is used, if not all of it.
    pub part: Option<[u32; 4]>,
}

/// Refuses a size that is past the limit, before its texels are made.
pub fn check_texture_size(width: u32, height: u32) -> Result<()> {
    within("the texture's width", width, 1..=limits::TEXTURE_SIDE)?;
    within("the texture's height", height, 1..=limits::TEXTURE_SIDE).map(drop)
}

impl Texture {
    /// From four bytes a texel, row by row from the top. Alpha is not premultiplied.
    pub fn from_rgba(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self> {
        check_texture_size(width, height)?;
        let (given, needed) = (rgba.len(), width as usize * height as usize * 4);
        if given != needed {
            return Err(invalid!("a {width}x{height} texture needs {needed} bytes, not {given}"));
        }
        Ok(Self::single(UVec2::new(width, height), rgba))
    }

    /// One plain colour.
    pub fn colour(rgba: [u8; 4]) -> Self {
        Self::single(UVec2::ONE, rgba.into())
    }

    fn single(extent: UVec2, rgba: Vec<u8>) -> Self {
        Self { rgba: Arc::new(rgba), extent, frames: 1, directions: 1, builtin: None, missing: None }
    }

    /// Treats the image as a sprite sheet with a column for each frame and a row for each direction.
    /// With eight rows, the first shows the sprite's front, and each next one is the view from 45°
    /// further clockwise round it.
    pub fn with_sheet(self, frames: u32, directions: u32) -> Result<Self> {
        within("the number of frames", frames, 1..=limits::TEXTURE_SIDE)?;
        if ![1, 8].contains(&directions) {
            return Err(invalid!("a sheet has 1 or 8 directions, not {directions}"));
        }
        let (width, height) = self.extent.into();
        if width % frames != 0 || height % directions != 0 {
            return Err(invalid!(
                "a {width}x{height} image does not divide into {frames} columns and {directions} rows"
            ));
        }
        Ok(Self { frames, directions, ..self })
    }

    /// Width and height in texels; for a sheet, of one picture.
    pub fn size(&self) -> UVec2 {
        self.extent / UVec2::new(self.frames, self.directions)
    }

    /// The whole image, four bytes a texel.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// The width and height of the whole image.
    pub fn extent(&self) -> UVec2 {
        self.extent
    }

    /// The frames and directions.
    pub fn sheet(&self) -> (u32, u32) {
        (self.frames, self.directions)
    }

    /// Its name, if it is built in.
    pub fn builtin_name(&self) -> Option<&'static str> {
        self.builtin
    }

    /// Marks it as the placeholder for an image, whose path a saved level then keeps.
    pub fn standing_in_for(self, missing: Missing) -> Self {
        Self { missing: Some(missing.into()), ..self }
    }

    /// The image that it stands in for, if any.
    pub fn missing(&self) -> Option<&Missing> {
        self.missing.as_deref()
    }

    /// Saved images are named by this, so it must be the same on every platform and in every release.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = SipHasher13::new();
        [self.extent.x, self.frames, self.directions].iter().for_each(|number| hasher.write(&number.to_le_bytes()));
        hasher.write(&(self.rgba.len() as u64).to_le_bytes());
        hasher.write(&self.rgba);
        if let Some(Missing { name, part, .. }) = self.missing() {
            hasher.write(name.as_bytes());
            part.iter().flatten().for_each(|number| hasher.write(&number.to_le_bytes()));
        }
        hasher.finish()
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Texture").field("size", &self.size()).finish_non_exhaustive()
    }
}

/// A texture's place in its world. Once the texture is removed, a new one may get the same id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct TextureId(pub(crate) u16);

impl TextureId {
    /// The plain grey that every world starts with.
    pub const GREY: Self = Self(0);

    /// The id with an [index](Self::index).
    pub fn from_index(index: u16) -> Self {
        Self(index)
    }

    /// The id as a number.
    pub fn index(self) -> usize {
        self.0.into()
    }
}
