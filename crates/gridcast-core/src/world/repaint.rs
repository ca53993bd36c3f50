//! Keeps the looks of tiles in step with their descriptions, the time and the world's textures.

use std::sync::Arc;

use super::atlas::Renumbered;
use super::look::{COURSES_SHIFT, Course, Look};
use super::state::World;
use super::texture::{Texture, TextureId};
use super::tile::{Tile, TileId};
use crate::error::{Result, invalid};
use crate::limits::STOREYS;

impl World {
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
            (0..self.tiles.len()).try_for_each(|index| self.repaint_tile(TileId(index as u16)))?;
            self.repaint_movers()?;
            self.sprites()
                .map(|(id, _)| id)
                .collect::<Vec<_>>()
                .into_iter()
                .try_for_each(|id| self.edit_sprite(id, |_| {}))?;
        }
        Ok(())
    }

    /// Puts a tile in place of the one with its id, or after the last.
    pub(super) fn define_tile(&mut self, id: TileId, tile: Tile) -> Result<()> {
        let (material, mut look) = tile.compile(id, &self.atlas)?;
        let index = self.define_look(self.tiles.get(id.index()).map(|&(_, index)| index), material, look)?;
        if !tile.storeys.is_empty() {
            let next = self.first_courses.len() * STOREYS;
            let first = *self.first_courses.entry(id).or_insert(next);
            self.courses.write(first, &[Course::default(); STOREYS]);
            look.storeys = (first << COURSES_SHIFT | tile.storeys.len()) as u32;
            self.looks.put(index.into(), look);
        }
        if tile.frames_per_second > 0.0 {
            self.animated_tiles.insert(id);
        } else {
            self.animated_tiles.remove(&id);
        }
        self.has_rich_things |= tile.is_rich();
        self.skyline.count_tile(&tile, 1);
        match self.tiles.get_mut(id.index()) {
            Some((old, _)) => self.skyline.count_tile(&std::mem::replace(old, tile), -1),
            None => self.tiles.push((tile, index)),
        }
        self.repaint_tile(id)
    }

    /// Gives the tiles that play their textures the pictures of the present time.
    pub(super) fn animate_tiles(&mut self) -> Result<()> {
        if self.animated_tiles.is_empty() {
            return Ok(());
        }
        let animated = std::mem::take(&mut self.animated_tiles);
        let painted = animated.iter().try_for_each(|&id| self.repaint_tile(id));
        self.animated_tiles = animated;
        painted.and_then(|()| self.repaint_movers())
    }

    fn repaint_tile(&mut self, id: TileId) -> Result<()> {
        let (tile, index) = &self.tiles[id.index()];
        let index = usize::from(*index);
        let mut look = self.looks[index];
        let mut courses = [Course::default(); STOREYS];
        tile.paint(&self.atlas, self.time, &mut look, &mut courses)?;
        let courses = &courses[..look.courses().len()];
        if self.courses[look.courses()] != *courses {
            self.courses.write(look.courses().start, courses);
        }
        self.put_look(index, look);
        Ok(())
    }

    /// Leaves the materials alone, since a change to one makes shadows stale.
    pub(super) fn put_look(&mut self, index: usize, look: Look) {
        if self.looks[index] != look {
            self.looks.put(index, look);
        }
    }
}
