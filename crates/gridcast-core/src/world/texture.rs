use std::hash::Hasher;
use std::sync::{Arc, Mutex, Weak};

use glam::UVec2;
use siphasher::sip::SipHasher13;

use crate::error::{Result, invalid, within};
use crate::limits;
use crate::record::record;

/// Each picture has this many entries in the mip table, one for each power of two of pixel size.
pub const MIP_ENTRIES: u32 = 16;

/// An RGBA image for walls, floors, sprites or the sky. It need not be square or a power of two.
/// Clones share their pixels.
#[derive(Clone, PartialEq, Eq)]
pub struct Texture {
    pub(crate) rgba: Arc<Vec<u8>>,
    /// Of the whole image.
    pub(crate) extent: UVec2,
    pub(crate) frames: u32,
    pub(crate) directions: u32,
    /// Set for our own art, which a level file names instead of copying.
    pub(crate) builtin: Option<&'static str>,
}

#[doc(hidden)]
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
        Ok(Self { rgba: Arc::new(rgba), extent: UVec2::new(width, height), frames: 1, directions: 1, builtin: None })
    }

    /// One plain colour.
    pub fn colour(rgba: [u8; 4]) -> Self {
        Self { rgba: Arc::new(rgba.into()), extent: UVec2::ONE, frames: 1, directions: 1, builtin: None }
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
}

#[doc(hidden)]
impl Texture {
    /// The width and height of the whole image.
    pub fn extent(&self) -> UVec2 {
        self.extent
    }

    /// The frames and directions.
    pub fn sheet(&self) -> (u32, u32) {
        (self.frames, self.directions)
    }

    pub fn builtin_name(&self) -> Option<&'static str> {
        self.builtin
    }

    /// Saved images are named by this, so it must be the same on every platform and in every release.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = SipHasher13::new();
        [self.extent.x, self.frames, self.directions].iter().for_each(|number| hasher.write(&number.to_le_bytes()));
        hasher.write(&(self.rgba.len() as u64).to_le_bytes());
        hasher.write(&self.rgba);
        hasher.finish()
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Texture").field("size", &self.size()).finish_non_exhaustive()
    }
}

/// A texture's place in its world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextureId(pub(crate) u16);

impl TextureId {
    /// The plain grey that every world starts with.
    pub const GREY: Self = Self(0);

    #[doc(hidden)]
    pub fn from_index(index: u16) -> Self {
        Self(index)
    }

    #[doc(hidden)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

record! {
    /// One level of one picture.
    pub struct Mip {
        first_texel: u32,
        /// The width, and the height above it.
        size: u32,
    }
}

/// All of a world's pictures in one array, so that one gather can read from several.
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    /// A hash of the contents: worlds with the same textures share one copy on the GPU.
    pub id: u64,
    /// Each texture and the number of its first picture.
    pub textures: Vec<(Texture, u32)>,
    pub mips: Vec<Mip>,
    pub texels: Vec<u32>,
}

impl Atlas {
    pub fn add(&mut self, texture: Texture) -> Result<TextureId> {
        let (size, pictures) = (texture.size(), texture.frames * texture.directions);
        let first = self.mips.len() as u32 / MIP_ENTRIES;
        let texels: u32 = level_sizes(size).map(UVec2::element_product).sum();
        within("the number of textures", (first + pictures) as usize, 0..=limits::TEXTURES)?;
        within("the number of texels", self.texels.len() + (texels * pictures) as usize, 0..=limits::TEXELS)?;
        for picture in 0..pictures {
            let corner = UVec2::new(picture % texture.frames, picture / texture.frames) * size;
            let texel = |place: UVec2| texture.rgba.as_chunks().0[(place.y * texture.extent.x + place.x) as usize];
            self.add_picture(Picture::from_fn(size, |place| texel(corner + place)));
        }
        self.id = self.id.rotate_left(1).wrapping_mul(3) ^ texture.fingerprint();
        self.textures.push((texture, first));
        Ok(TextureId(self.textures.len() as u16 - 1))
    }

    /// Replaces an atlas by an equal one that was shared before and is still in use.
    pub fn share(atlas: &mut Arc<Self>) {
        static SHARED: Mutex<Vec<Weak<Atlas>>> = Mutex::new(Vec::new());
        // Sharing only saves memory, and a wait could last for ever in a process that has forked.
        let Ok(mut shared) = SHARED.try_lock() else { return };
        shared.retain(|other| other.strong_count() > 0);
        let mut living = shared.iter().filter_map(Weak::upgrade);
        match living.find(|other| other.id == atlas.id && other.textures == atlas.textures) {
            Some(other) => *atlas = other,
            None => shared.push(Arc::downgrade(atlas)),
        }
    }

    fn add_picture(&mut self, mut image: Picture) {
        let mut levels = Vec::new();
        for size in level_sizes(image.size) {
            if !levels.is_empty() {
                image = halve(&image, size);
            }
            levels.push(Mip { first_texel: self.texels.len() as u32, size: size.x | size.y << 16 });
            self.texels.extend(image.texels.iter().map(|&texel| u32::from_le_bytes(texel)));
        }
        // Entry n serves pixels that cover 2^(n − 14) of the picture, up to twice that.
        let last = levels.len() - 1;
        self.mips.extend((0..MIP_ENTRIES as usize).map(|entry| levels[(entry + last).saturating_sub(14).min(last)]));
    }

    pub fn get(&self, id: TextureId) -> Result<&(Texture, u32)> {
        self.textures.get(usize::from(id.0)).ok_or_else(|| invalid!("texture {} belongs to another world", id.0))
    }

    pub fn picture(&self, id: TextureId) -> Result<u32> {
        Ok(self.get(id)?.1)
    }
}

fn level_sizes(size: UVec2) -> impl Iterator<Item = UVec2> {
    std::iter::successors(Some(size), |&size| (size != UVec2::ONE).then(|| (size + 1) / 2))
}

struct Picture {
    size: UVec2,
    texels: Vec<[u8; 4]>,
}

impl Picture {
    fn from_fn(size: UVec2, texel: impl Fn(UVec2) -> [u8; 4]) -> Self {
        let mut texels = Vec::with_capacity(size.element_product() as usize);
        (0..size.y).for_each(|y| texels.extend((0..size.x).map(|x| texel(UVec2::new(x, y)))));
        Self { size, texels }
    }
}

/// Averages in integers, so that every platform agrees. Clear texels lend no colour.
fn halve(image: &Picture, size: UVec2) -> Picture {
    Picture::from_fn(size, |place| {
        let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| {
            let source = (2 * place + step).min(image.size - 1);
            image.texels[(source.y * image.size.x + source.x) as usize].map(u32::from)
        });
        let alpha: u32 = four.iter().map(|texel| texel[3]).sum();
        let weight = |texel: &[u32; 4]| if alpha == 0 { 1 } else { texel[3] };
        let total: u32 = four.iter().map(weight).sum();
        let mean =
            |channel: usize| (four.iter().map(|texel| texel[channel] * weight(texel)).sum::<u32>() + total / 2) / total;
        [mean(0), mean(1), mean(2), (alpha + 2) / 4].map(|value| value as u8)
    })
}
