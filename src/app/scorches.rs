//! The marks that blasts leave on walls, floors and ceilings.

use std::collections::VecDeque;

use crate::{FloorCell, Pick, Sprite, SpriteId, Surface, Texture, TextureId, World};

const MOST_MARKS: usize = 32;

/// A point on a surface, and the surface's normal.
pub type Mark = [[f64; 3]; 2];

#[derive(Default)]
pub struct Scorches {
    texture: Option<TextureId>,
    marks: VecDeque<(SpriteId, Mark)>,
}

/// Glass and sprites take no mark.
pub fn mark_for(world: &World, pick: &Pick) -> Option<Mark> {
    let is_glass = world.tile_at(FloorCell::new(pick.cell, pick.floor)).see_through;
    (!is_glass && !matches!(pick.surface, Surface::Sprite(_))).then_some([pick.point.into(), pick.normal.into()])
}

impl Scorches {
    /// A world that is full of sprites or textures goes without.
    pub fn add(&mut self, world: &mut World, mark @ [point, normal]: Mark, size: f64) -> Option<()> {
        self.texture = self.texture.or_else(|| world.add_texture(Texture::builtin("scorch").ok()?).ok());
        self.marks.push_back((world.add_sprite(Sprite::decal(self.texture?, point, normal, size)).ok()?, mark));
        if self.marks.len() > MOST_MARKS {
            world.remove_sprite(self.marks.pop_front()?.0);
        }
        Some(())
    }

    pub fn marks(&self) -> Vec<Mark> {
        self.marks.iter().map(|&(_, mark)| mark).collect()
    }
}
