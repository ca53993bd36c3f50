//! Changes to a world's sprites.

use super::sprites::sprite::{Sprite, SpriteId};
use super::state::World;
use crate::error::{Error, Result};
use crate::fixed::ticks;
use crate::slots::slot_of;

impl World {
    /// Adds a sprite.
    pub fn add_sprite(&mut self, sprite: Sprite) -> Result<SpriteId> {
        self.sprites.add(sprite, &self.map, &self.atlas).map(SpriteId)
    }

    /// A sprite, unless it has been removed.
    pub fn sprite(&self, id: SpriteId) -> Option<&Sprite> {
        self.sprites.get(id.0)
    }

    pub(super) fn require_sprite(&self, id: SpriteId) -> Result<&Sprite> {
        self.sprite(id).ok_or_else(|| Error::missing("sprite", id.0))
    }

    /// Every sprite.
    pub fn sprites(&self) -> impl Iterator<Item = (SpriteId, &Sprite)> {
        self.sprites.slots().iter().map(|(id, sprite)| (SpriteId(id), sprite))
    }

    /// Whether a sprite that [plays once](Sprite::plays_once_from) has shown its last frame for that frame's time.
    pub fn has_played(&self, id: SpriteId) -> bool {
        self.sprite(id).is_some_and(|sprite| {
            let billboard = &self.sprites.billboards()[slot_of(id.0)];
            sprite.plays_once_from.is_some() && billboard.frame_reached(ticks(self.time())) >= billboard.frames
        })
    }

    /// Moves or changes a sprite. If the result is invalid, the sprite stays as it was.
    pub fn edit_sprite(&mut self, id: SpriteId, edit: impl FnOnce(&mut Sprite)) -> Result<()> {
        let mut sprite = self.require_sprite(id)?.clone();
        edit(&mut sprite);
        self.sprites.replace(id.0, sprite, &self.map, &self.atlas)
    }

    /// Removes a sprite and returns it.
    pub fn remove_sprite(&mut self, id: SpriteId) -> Option<Sprite> {
        self.data.sprite_handles.forget(id.0);
        self.sprites.remove(id.0)
    }
}
