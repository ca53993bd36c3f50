//! A world's textures.

use std::sync::Arc;

use super::state::World;
use crate::art::atlas::{Atlas, Renumbered};
use crate::art::texture::{Texture, TextureId};
use crate::error::{Result, invalid};
use crate::tile::TileId;

impl World {
    /// A texture of this world.
    pub fn texture(&self, id: TextureId) -> Option<&Texture> {
        Some(&self.atlas.get(id).ok()?.0)
    }

    /// Each id that a texture has had, with its texture unless that has been removed.
    pub fn textures(&self) -> impl ExactSizeIterator<Item = (TextureId, Option<&Texture>)> {
        let textures = self.atlas.textures.iter().map(|slot| slot.as_ref().map(|(texture, _)| texture));
        (0..=u16::MAX).map(TextureId).zip(textures)
    }

    /// Shares the textures with any living world that has the same ones and has also called this.
    pub fn share_textures(&mut self) {
        Atlas::share(&mut self.atlas);
    }

    /// Adds a texture and makes its mipmaps.
    pub fn add_texture(&mut self, texture: Texture) -> Result<TextureId> {
        let (id, renumbered) = Arc::make_mut(&mut self.atlas).add(texture)?;
        self.follow_atlas(renumbered).map(|()| id)
    }

    /// Changes a texture wherever it shows. With the same size and sheet as before, the work and the upload
    /// are those of this texture alone.
    pub fn replace_texture(&mut self, id: TextureId, texture: Texture) -> Result<()> {
        let renumbered = Arc::make_mut(&mut self.atlas).replace(id, texture)?;
        self.follow_atlas(renumbered)?;
        self.edit_atmosphere(|_| {})
    }

    /// Removes a texture that no tile, sprite or sky uses, and returns it. Its memory is reused.
    pub fn remove_texture(&mut self, id: TextureId) -> Result<Texture> {
        let texture = self.atlas.get(id)?.0.clone();
        if let Some(user) = self.user_of(id) {
            return Err(invalid!("texture {} cannot be removed, since {user} uses it", id.0));
        }
        Arc::make_mut(&mut self.atlas).remove(id);
        Ok(texture)
    }

    fn user_of(&self, id: TextureId) -> Option<String> {
        if id == TextureId::GREY {
            return Some("every default tile".to_owned());
        }
        let tile = self.tiles().find(|(_, tile)| tile.textures().any(|texture| texture == id));
        let sprite = || self.sprites().find(|(_, sprite)| sprite.texture == id);
        tile.map(|(tile, _)| format!("tile {}", tile.0))
            .or_else(|| sprite().map(|(sprite, _)| format!("sprite {}", sprite.0)))
            .or_else(|| (self.atmosphere().sky == Some(id)).then(|| "the sky".to_owned()))
    }

    fn follow_atlas(&mut self, Renumbered(is_renumbered): Renumbered) -> Result<()> {
        if is_renumbered {
            (0..self.map.tiles().len()).try_for_each(|index| self.paint_tile(TileId(index as u16)))?;
            let ids = Vec::from_iter(self.sprites().map(|(id, _)| id));
            ids.into_iter().try_for_each(|id| self.edit_sprite(id, |_| {}))?;
        }
        Ok(())
    }
}
