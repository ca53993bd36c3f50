//! A world's textures with their mipmaps, packed as the kernels read them.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, Weak};

use glam::UVec2;

use super::texels::Texels;
use super::texture::{Texture, TextureId};
use crate::error::{Result, invalid, within};
use crate::limits;
use crate::record::record;
use crate::tracked::Tracked;

/// Each picture has this many entries in the mip table, one for each power of two of pixel size.
pub const MIP_ENTRIES: u32 = 16;
/// Gaps are closed once they hold more texels than are in use, and more than this.
const TEXELS_WORTH_PACKING: usize = 1 << 20;

record! {
    /// One level of one picture.
    pub struct Mip {
        first_texel: u32,
        /// The width, and the height above it.
        size: u32,
    }
}

/// The gaps in a table, which are reused by runs of the same length.
#[derive(Clone, Debug, Default)]
struct Gaps {
    by_length: HashMap<usize, Vec<usize>>,
    total: usize,
}

impl Gaps {
    fn add(&mut self, start: usize, length: usize) {
        self.by_length.entry(length).or_default().push(start);
        self.total += length;
    }

    /// Only a gap from `least` on will do.
    fn take(&mut self, length: usize, least: usize) -> Option<usize> {
        let starts = self.by_length.get_mut(&length)?;
        let found = starts.iter().rposition(|&start| start >= least)?;
        self.total -= length;
        Some(starts.remove(found))
    }
}

/// All of a world's pictures in one array, so that one gather can read from several.
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    /// A hash of the contents: worlds with the same textures share one copy on the GPU.
    pub id: u64,
    /// Set once a texture has been replaced or removed. The hash then means nothing, and the GPU follows the edits.
    pub is_edited: bool,
    pub revision: u64,
    /// Each texture and the number of its first picture.
    pub textures: Vec<Option<(Texture, u32)>>,
    pub mips: Tracked<Mip>,
    pub texels: Texels,
    vacant: BTreeSet<u16>,
    picture_gaps: Gaps,
    texel_gaps: Gaps,
}

/// Whether an edit changed the numbers of pictures, which tiles and sprites hold.
#[must_use]
pub struct Renumbered(pub bool);

impl Texture {
    fn pictures(&self) -> usize {
        (self.frames * self.directions) as usize
    }

    /// Counting mipmaps.
    fn texels(&self) -> usize {
        level_sizes(self.size()).map(UVec2::element_product).sum::<u32>() as usize * self.pictures()
    }
}

impl Atlas {
    pub fn add(&mut self, texture: Texture) -> Result<(TextureId, Renumbered)> {
        self.check_room(&texture, None)?;
        let id = self.vacant.pop_first().unwrap_or_else(|| {
            self.textures.push(None);
            self.textures.len() as u16 - 1
        });
        self.id = self.id.rotate_left(1).wrapping_mul(3) ^ texture.fingerprint();
        self.store(id.into(), texture);
        Ok((TextureId(id), self.pack_if_wasteful()))
    }

    pub fn replace(&mut self, id: TextureId, texture: Texture) -> Result<Renumbered> {
        let (old, _) = self.get(id)?;
        self.check_room(&texture, Some(old))?;
        // A gap is refilled at once by a run of its length, so an equal sheet keeps its pictures' numbers.
        let is_same_sheet = old.sheet() == texture.sheet();
        self.release(id);
        self.store(id.index(), texture);
        Ok(Renumbered(self.pack_if_wasteful().0 || !is_same_sheet))
    }

    /// The id must name a texture.
    pub fn remove(&mut self, id: TextureId) {
        self.release(id);
        self.vacant.insert(id.0);
        while self.textures.pop_if(|slot| slot.is_none()).is_some() {
            self.vacant.pop_last();
        }
    }

    fn check_room(&self, new: &Texture, old: Option<&Texture>) -> Result<()> {
        let pictures = self.pictures() - self.picture_gaps.total - old.map_or(0, Texture::pictures);
        let texels = self.texels.len() - self.texel_gaps.total - old.map_or(0, Texture::texels);
        within("the number of textures", pictures + new.pictures(), 0..=limits::TEXTURES)?;
        within("the number of texels", texels + new.texels(), 0..=limits::TEXELS).map(drop)
    }

    fn pictures(&self) -> usize {
        self.mips.len() / MIP_ENTRIES as usize
    }

    fn release(&mut self, id: TextureId) {
        let Some((texture, first)) = self.textures[id.index()].take() else { return };
        self.picture_gaps.add(first as usize, texture.pictures());
        self.texel_gaps.add(self.mips[(first * MIP_ENTRIES) as usize].first_texel as usize, texture.texels());
        self.is_edited = true;
        self.revision += 1;
    }

    fn store(&mut self, slot: usize, texture: Texture) {
        let first = self.picture_gaps.take(texture.pictures(), 0).unwrap_or(self.pictures());
        let first_open = self.texels.open(texture.texels(), (!self.is_edited).then_some(self.id));
        let mut next_texel = self.texel_gaps.take(texture.texels(), first_open).unwrap_or(self.texels.len());
        let size = texture.size();
        for picture in 0..texture.pictures() as u32 {
            let corner = UVec2::new(picture % texture.frames, picture / texture.frames) * size;
            let texel = |place: UVec2| texture.rgba.as_chunks().0[(place.y * texture.extent.x + place.x) as usize];
            let image = Picture::from_fn(size, |place| texel(corner + place));
            self.store_picture(first + picture as usize, image, first_open, &mut next_texel);
        }
        self.textures[slot] = Some((texture, first as u32));
        self.revision += 1;
    }

    fn store_picture(&mut self, number: usize, mut image: Picture, first_open: usize, next_texel: &mut usize) {
        let mut levels = Vec::new();
        let mut texels = Vec::new();
        for size in level_sizes(image.size) {
            if !levels.is_empty() {
                image = halve(&image, size);
            }
            levels.push(Mip { first_texel: (*next_texel + texels.len()) as u32, size: size.x | size.y << 16 });
            texels.extend(image.texels.iter().map(|&texel| u32::from_le_bytes(texel)));
        }
        self.texels.write(first_open, *next_texel, &texels);
        *next_texel += texels.len();
        // Entry n serves pixels that cover 2^(n − 14) of the picture, up to twice that.
        let last = levels.len() - 1;
        let entries: [Mip; MIP_ENTRIES as usize] =
            std::array::from_fn(|entry| levels[(entry + last).saturating_sub(14).min(last)]);
        self.mips.write(number * entries.len(), &entries);
    }

    fn pack_if_wasteful(&mut self) -> Renumbered {
        let is_wasteful = self.texel_gaps.total > (self.texels.len() / 2).max(TEXELS_WORTH_PACKING)
            || self.texels.len() > limits::TEXELS
            || self.pictures() > limits::TEXTURES;
        if is_wasteful {
            (self.mips, self.texels, self.picture_gaps, self.texel_gaps) = Default::default();
            for slot in 0..self.textures.len() {
                if let Some((texture, _)) = self.textures[slot].take() {
                    self.store(slot, texture);
                }
            }
        }
        Renumbered(is_wasteful)
    }

    /// Replaces an atlas by an equal one that was shared before and is still in use.
    pub fn share(atlas: &mut Arc<Self>) {
        static SHARED: Mutex<Vec<Weak<Atlas>>> = Mutex::new(Vec::new());
        if atlas.is_edited {
            return;
        }
        // Sharing only saves memory, and a wait could last for ever in a process that has forked.
        let Ok(mut shared) = SHARED.try_lock() else { return };
        shared.retain(|other| other.strong_count() > 0);
        let mut living = shared.iter().filter_map(Weak::upgrade);
        match living.find(|other| other.id == atlas.id && other.textures == atlas.textures) {
            Some(other) => *atlas = other,
            None => shared.push(Arc::downgrade(atlas)),
        }
    }

    pub fn get(&self, id: TextureId) -> Result<&(Texture, u32)> {
        let found = self.textures.get(id.index()).and_then(Option::as_ref);
        found.ok_or_else(|| invalid!("texture {} belongs to another world, or has been removed", id.0))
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
