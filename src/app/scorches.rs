//! The marks that blasts leave on walls, floors and ceilings.

use std::collections::VecDeque;

use crate::{FloorCell, Pick, Sprite, SpriteId, Surface, Texture, TextureId, World};

const MOST_MARKS: usize = 32;

#[derive(Default)]
pub struct Scorches {
    texture: Option<TextureId>,
    marks: VecDeque<SpriteId>,
}

impl Scorches {
    /// Glass takes no mark. A world that is full of sprites or textures goes without.
    pub fn add(&mut self, world: &mut World, pick: &Pick, size: f64) -> Option<()> {
        if matches!(pick.surface, Surface::Sprite(_))
            || world.tile_at(FloorCell::new(pick.cell, pick.floor)).see_through
        {
            return None;
        }
        self.texture = self.texture.or_else(|| world.add_texture(Texture::builtin("scorch").ok()?).ok());
        self.marks.push_back(world.add_sprite(Sprite::decal(self.texture?, pick.point, pick.normal, size)).ok()?);
        if self.marks.len() > MOST_MARKS {
            world.remove_sprite(self.marks.pop_front()?);
        }
        Some(())
    }
}
