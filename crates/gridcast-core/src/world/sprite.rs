use glam::{DVec2, IVec2};

use super::texture::{Atlas, TextureId};
use crate::error::{Result, finite, within};
use crate::record::record;
use crate::tracked::Tracked;
use crate::{fixed, limits};

/// A sprite in its world. Once the sprite is removed, a new one may get the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SpriteId(pub(crate) u32);

#[doc(hidden)]
impl SpriteId {
    pub fn from_index(index: u32) -> Self {
        Self(index)
    }

    pub fn index(self) -> u32 {
        self.0
    }
}

/// An upright picture that always faces the camera.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// Free text for the game, such as `"key"`.
    pub name: String,
    /// A picture, or a sheet from [`Texture::with_sheet`](crate::Texture::with_sheet).
    pub texture: TextureId,
    /// Where it stands, inside the map.
    pub position: DVec2,
    /// The height of its lower edge; 0 unless set.
    pub bottom: f64,
    /// Width and height in cells; 1 by 1 unless set.
    pub size: DVec2,
    /// The way that it faces, in degrees, for a sheet with eight directions.
    pub yaw: f64,
    /// The frame shown at time zero.
    pub frame: u32,
    /// The speed of the animation, up to 240; 0 holds the frame.
    pub frames_per_second: f64,
    /// From 0 to 1; multiplies the texture's alpha.
    pub opacity: f64,
    /// Shows it at full brightness in any light.
    pub emissive: bool,
}

impl Sprite {
    /// A still sprite, one cell wide and high, with its foot at height zero.
    pub fn new(texture: TextureId, position: impl Into<DVec2>) -> Self {
        Self {
            name: String::new(),
            texture,
            position: position.into(),
            bottom: 0.0,
            size: DVec2::ONE,
            yaw: 0.0,
            frame: 0,
            frames_per_second: 0.0,
            opacity: 1.0,
            emissive: false,
        }
    }

    pub(super) fn compile(&self, atlas: &Atlas) -> Result<Billboard> {
        let side = |what: &str, side: f64| within(what, side, 1.0 / 256.0..=limits::SPRITE_SIZE).map(fixed::length);
        let (width, height) = (side("the sprite's width", self.size.x)?, side("the sprite's height", self.size.y)?);
        let bottom = fixed::height("the sprite's bottom", self.bottom)?;
        let (texture, picture) = atlas.get(self.texture)?;
        Ok(Billboard {
            position: fixed::position(self.position)?,
            width: width as u32,
            bottom,
            top: bottom + height,
            per_width: fixed::mul_div(1 << 16, 1 << 16, width as u32),
            per_height: fixed::mul_div(1 << 16, 1 << 16, height as u32),
            picture: *picture,
            frames: texture.frames,
            directions: texture.directions,
            frame: self.frame % texture.frames,
            rate: fixed::round_to(within("the frames per second", self.frames_per_second, 0.0..=240.0)?, 8) as u32,
            facing: fixed::length(finite("the sprite's yaw", self.yaw)? % 360.0 / 360.0) as u32 & 0xffff,
            opacity: fixed::round_to(within("the opacity", self.opacity, 0.0..=1.0)?, 8) as u32,
            emissive: self.emissive.into(),
            padding: 0,
        })
    }
}

record! {
    /// A [`Sprite`] as the column pass reads it.
    pub struct Billboard {
        position: IVec2,
        width: u32,
        bottom: i32,
        top: i32,
        /// Reciprocals, Q16.
        per_width: u32,
        per_height: u32,
        picture: u32,
        frames: u32,
        directions: u32,
        frame: u32,
        /// Frames a second, Q8.
        rate: u32,
        /// In 65,536ths of a turn.
        facing: u32,
        /// Q8.
        opacity: u32,
        emissive: u32,
        padding: u32,
    }
}

impl Billboard {
    /// The cells that the picture can reach as it turns, with a margin for rounding.
    pub(super) fn footprint(&self) -> impl Iterator<Item = IVec2> + Clone + use<> {
        let reach = self.width as i32 / 2 + 8;
        let (low, high): (IVec2, IVec2) = ((self.position - reach) >> 16, (self.position + reach) >> 16);
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
    }
}

record! {
    /// Says that a sprite reaches into a cell. Link 0 ends a list.
    pub struct Link {
        cell: u32,
        sprite: u32,
        next: u32,
    }
}

#[inline(always)]
pub fn pack_cell(cell: IVec2) -> u32 {
    cell.x as u32 & 0xffff | (cell.y as u32) << 16
}

/// Sprites listed by cell. A ray meets only those on its way, so the rest cost nothing.
#[derive(Clone, Debug, Default)]
pub struct Sprites {
    pub(super) slots: Vec<Option<Sprite>>,
    pub(super) free_slots: Vec<u32>,
    pub(super) free_links: Vec<u32>,
    pub billboards: Tracked<Billboard>,
    pub links: Tracked<Link>,
    pub heads: Tracked<u32>,
    /// The side of the square of lists, a power of two; zero until there is a sprite.
    pub across: u32,
}

impl Sprites {
    pub fn count(&self) -> usize {
        self.slots.len() - self.free_slots.len()
    }

    #[inline(always)]
    pub fn list(&self, cell: IVec2) -> usize {
        let wrapped = cell.as_uvec2() & (self.across - 1);
        (wrapped.y * self.across + wrapped.x) as usize
    }

    pub(super) fn link(&mut self, sprite: u32) {
        for cell in self.billboards[sprite as usize].footprint() {
            let (list, link) = (self.list(cell), self.free_links.pop().unwrap_or(self.links.len() as u32));
            self.links.put(link as usize, Link { cell: pack_cell(cell), sprite, next: self.heads[list] });
            self.heads.put(list, link);
        }
    }

    pub(super) fn unlink(&mut self, sprite: u32) {
        for cell in self.billboards[sprite as usize].footprint() {
            let list = self.list(cell);
            let (mut before, mut link) = (0, self.heads[list] as usize);
            while self.links[link].sprite != sprite {
                (before, link) = (link, self.links[link].next as usize);
            }
            let next = self.links[link].next;
            match before {
                0 => self.heads.put(list, next),
                _ => self.links.put(before, Link { next, ..self.links[before] }),
            }
            self.free_links.push(link as u32);
        }
    }
}
