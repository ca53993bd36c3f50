use glam::{DVec2, IVec2};

use super::World;
use super::texture::{Atlas, TextureId};
use crate::error::{Result, finite, invalid, within};
use crate::grid::{Terrain, check_inside};
use crate::record::record;
use crate::tracked::Tracked;
use crate::{fixed, limits};

/// Lists are found by the cell's coordinates modulo this, so a large map needs no large table.
const MOST_LISTS_ACROSS: u32 = 256;
const MOST_LINKS: usize = 1 << 21;

/// A sprite in its world. Once the sprite is removed, a new one may get the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SpriteId(pub(crate) u32);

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

    fn compile(&self, atlas: &Atlas) -> Result<Billboard> {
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
    fn footprint(&self) -> impl Iterator<Item = IVec2> + Clone + use<> {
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
    slots: Vec<Option<Sprite>>,
    free_slots: Vec<u32>,
    free_links: Vec<u32>,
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

    fn link(&mut self, sprite: u32) {
        for cell in self.billboards[sprite as usize].footprint() {
            let (list, link) = (self.list(cell), self.free_links.pop().unwrap_or(self.links.len() as u32));
            self.links.put(link as usize, Link { cell: pack_cell(cell), sprite, next: self.heads[list] });
            self.heads.put(list, link);
        }
    }

    fn unlink(&mut self, sprite: u32) {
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

impl World {
    fn compile_sprite(&self, sprite: &Sprite) -> Result<Billboard> {
        let billboard = sprite.compile(&self.atlas)?;
        check_inside(self, "the sprite's cell", sprite.position.floor().as_ivec2())?;
        let links = self.sprites.links.len() - self.sprites.free_links.len() + billboard.footprint().count();
        within("the number of cells that sprites cover", links, 0..=MOST_LINKS)?;
        Ok(billboard)
    }

    /// Adds a sprite.
    pub fn add_sprite(&mut self, sprite: Sprite) -> Result<SpriteId> {
        let billboard = self.compile_sprite(&sprite)?;
        let across = self.size().max_element().next_power_of_two().min(MOST_LISTS_ACROSS);
        let sprites = &mut self.sprites;
        within("the number of sprites", sprites.count() + 1, 0..=limits::SPRITES)?;
        if sprites.across == 0 {
            sprites.across = across;
            sprites.heads = Tracked::new(vec![0; (across * across) as usize]);
            sprites.links.put(0, Link::default());
        }
        let slot = sprites.free_slots.pop().unwrap_or_else(|| {
            sprites.slots.push(None);
            sprites.slots.len() as u32 - 1
        });
        sprites.slots[slot as usize] = Some(sprite);
        sprites.billboards.put(slot as usize, billboard);
        sprites.link(slot);
        Ok(SpriteId(slot))
    }

    /// A sprite, unless it has been removed.
    pub fn sprite(&self, id: SpriteId) -> Option<&Sprite> {
        self.sprites.slots.get(id.0 as usize)?.as_ref()
    }

    /// Every sprite.
    pub fn sprites(&self) -> impl Iterator<Item = (SpriteId, &Sprite)> {
        self.sprites.slots.iter().zip(0..).filter_map(|(sprite, slot)| Some((SpriteId(slot), sprite.as_ref()?)))
    }

    /// Moves or changes a sprite. If the result is invalid, the sprite stays as it was.
    pub fn edit_sprite(&mut self, id: SpriteId, edit: impl FnOnce(&mut Sprite)) -> Result<()> {
        let mut sprite = self.sprite(id).ok_or_else(|| invalid!("sprite {} is not in this world", id.0))?.clone();
        edit(&mut sprite);
        let billboard = self.compile_sprite(&sprite)?;
        let (sprites, slot) = (&mut self.sprites, id.0 as usize);
        sprites.slots[slot] = Some(sprite);
        if billboard.footprint().eq(sprites.billboards[slot].footprint()) {
            sprites.billboards.put(slot, billboard);
        } else {
            sprites.unlink(id.0);
            sprites.billboards.put(slot, billboard);
            sprites.link(id.0);
        }
        Ok(())
    }

    /// Removes a sprite and returns it.
    pub fn remove_sprite(&mut self, id: SpriteId) -> Option<Sprite> {
        let sprite = self.sprites.slots.get_mut(id.0 as usize)?.take()?;
        self.sprites.unlink(id.0);
        self.sprites.free_slots.push(id.0);
        Some(sprite)
    }
}
