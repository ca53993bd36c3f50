//! The pictures that an editor puts in cells, cut from their sheets and laid over each other.

use std::collections::HashSet;

use gridcast_core::support::{check_texture_size, within};
use gridcast_core::{Result, Texture, limits};
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::properties::Properties;
use crate::cells::Lookup;
use crate::images;

pub type PieceId = u16;
pub const NOTHING: PieceId = 0;
/// What shows through the clear parts of a wall, floor or ceiling.
const BACKDROP: [u8; 4] = [72, 70, 68, 255];
/// What a map can do without may take one part in this many of the pieces and texels.
const SPARE_SHARE: u64 = 3;

#[derive(Clone)]
pub struct Piece {
    pub picture: Texture,
    pub name: String,
    pub properties: Properties,
}

impl Piece {
    pub fn plain(picture: Texture) -> Self {
        Self { picture, name: String::new(), properties: Properties::default() }
    }
}

/// A rectangle of a sheet, and how to turn it. The diagonal flip comes first.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cut {
    pub corner: [u32; 2],
    pub size: [u32; 2],
    pub flip_diagonal: bool,
    pub flip_x: bool,
    pub flip_y: bool,
    /// How much of its alpha it loses, in 255ths.
    pub fade: u8,
}

impl Cut {
    /// `None` if the rectangle is empty or its corner lies off the sheet.
    pub fn take(self, sheet: &RgbaImage) -> Result<Option<RgbaImage>> {
        let ([x, y], [width, height]) = (self.corner, self.size);
        if x >= sheet.width() || y >= sheet.height() || width == 0 || height == 0 {
            return Ok(None);
        }
        let (width, height) = (width.min(sheet.width() - x), height.min(sheet.height() - y));
        check_texture_size(width, height)?;
        let mut image = imageops::crop_imm(sheet, x, y, width, height).to_image();
        if self.flip_diagonal {
            image = RgbaImage::from_fn(height, width, |x, y| *image.get_pixel(y, x));
        }
        if self.flip_x {
            imageops::flip_horizontal_in_place(&mut image);
        }
        if self.flip_y {
            imageops::flip_vertical_in_place(&mut image);
        }
        if self.fade > 0 {
            image
                .pixels_mut()
                .for_each(|texel| texel[3] = (u16::from(texel[3]) * u16::from(255 - self.fade) / 255) as u8);
        }
        Ok(Some(image))
    }
}

pub struct Pieces {
    all: Vec<Piece>,
    laid: Lookup<PieceId>,
    /// The addresses of the pictures counted in `texels`, which pieces can share.
    counted: HashSet<usize>,
    texels: usize,
}

impl Default for Pieces {
    fn default() -> Self {
        Self {
            all: vec![Piece::plain(Texture::colour([0; 4]))],
            laid: Lookup::default(),
            counted: HashSet::new(),
            texels: 0,
        }
    }
}

impl Pieces {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn get(&self, id: PieceId) -> &Piece {
        &self.all[usize::from(id)]
    }

    pub fn has_room_to_spare(&self, pieces: u64, texels: u64) -> bool {
        self.all.len() as u64 + pieces <= u64::from(PieceId::MAX) / SPARE_SHARE
            && self.texels as u64 + texels <= limits::TEXELS as u64 / SPARE_SHARE
    }

    pub fn add(&mut self, piece: Piece) -> Result<PieceId> {
        let id = within("the number of different tiles", self.all.len(), 0..=PieceId::MAX.into())?;
        if self.counted.insert(piece.picture.rgba().as_ptr().addr()) {
            self.texels += piece.picture.rgba().len() / 4;
            within("the number of texels", self.texels, 0..=limits::TEXELS)?;
        }
        self.all.push(piece);
        Ok(id as PieceId)
    }

    /// Lays `over` on what a cell holds.
    #[inline]
    pub fn lay(&mut self, cell: &mut PieceId, over: PieceId) -> Result<()> {
        if over != NOTHING {
            *cell = if *cell == NOTHING { over } else { self.blend(*cell, over)? };
        }
        Ok(())
    }

    fn blend(&mut self, under: PieceId, over: PieceId) -> Result<PieceId> {
        let key = u64::from(over) << 16 | u64::from(under);
        if let Some(id) = self.laid.get(key) {
            return Ok(id);
        }
        let (lower, upper) = (self.get(under), self.get(over));
        let id = self.add(Piece {
            picture: overlay(&lower.picture, &upper.picture)?,
            name: if upper.name.is_empty() { &lower.name } else { &upper.name }.clone(),
            properties: upper.properties.over(&lower.properties),
        })?;
        self.laid.insert(key, id);
        Ok(id)
    }

    /// A piece's picture, made opaque unless it is to stay `clear`.
    pub fn texture(&self, id: PieceId, clear: bool) -> Result<Texture> {
        let picture = &self.get(id).picture;
        if clear { Ok(picture.clone()) } else { overlay(&Texture::colour(BACKDROP), picture) }
    }
}

/// One frame of a picture, which plays round and round.
pub fn frame(picture: &Texture, number: u32) -> RgbaImage {
    let size = picture.size();
    let sheet = images::view(picture);
    let left = number % picture.sheet().0 * size.x;
    RgbaImage::from_fn(size.x, size.y, |x, y| sheet[(left + x, y)])
}

/// The result has the size of `over`, and its frames unless only `under` plays.
fn overlay(under: &Texture, over: &Texture) -> Result<Texture> {
    if images::view(over).pixels().all(|texel| texel[3] == 255) {
        return Ok(over.clone());
    }
    let size = over.size();
    let fitting = |frames: &u32| (2..=limits::TEXTURE_SIDE / size.x).contains(frames);
    let frames = [over, under].map(|picture| picture.sheet().0).into_iter().find(fitting).unwrap_or(1);
    let mut strip = RgbaImage::new(size.x * frames, size.y);
    for number in 0..frames {
        let mut image = imageops::resize(&frame(under, number), size.x, size.y, FilterType::Nearest);
        cover(&mut image, &frame(over, number));
        imageops::replace(&mut strip, &image, (number * size.x).into(), 0);
    }
    images::texture(strip)?.with_sheet(frames, 1)
}

fn cover(image: &mut RgbaImage, over: &RgbaImage) {
    for (lower, upper) in image.pixels_mut().zip(over.pixels()) {
        // In integers, so that every platform makes the same texture.
        let (top, bottom) = (u32::from(upper[3]) * 255, u32::from(lower[3]) * u32::from(255 - upper[3]));
        let mix = |channel: usize| {
            (u32::from(upper[channel]) * top + u32::from(lower[channel]) * bottom) / (top + bottom).max(1)
        };
        lower.0 = [mix(0), mix(1), mix(2), (top + bottom) / 255].map(|part| part as u8);
    }
}
