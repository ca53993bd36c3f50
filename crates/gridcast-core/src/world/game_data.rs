//! What a world keeps for the game: properties, objects and handles.

use std::collections::BTreeSet;

use super::state::World;
use crate::data::handles::Handle;
use crate::data::objects::Object;
use crate::data::properties::Properties;
use crate::error::{Error, Result, invalid, within};
use crate::limits;
use crate::slots::Ids;
use crate::world::lights::light::LightId;
use crate::world::sprites::sprite::SpriteId;

impl World {
    /// The game's data on the whole level.
    pub fn properties(&self) -> &Properties {
        &self.data.properties
    }

    /// Replaces the game's data on the whole level.
    pub fn set_properties(&mut self, properties: Properties) -> Result<()> {
        properties.check().map(|()| self.data.properties = properties)
    }

    /// The game's data on a light, unless the light has been removed.
    pub fn light_properties(&self, id: LightId) -> Option<&Properties> {
        Some(&self.light(id)?.properties)
    }

    /// Replaces the game's data on a light.
    pub fn set_light_properties(&mut self, id: LightId, properties: Properties) -> Result<()> {
        self.edit_light(id, |light| light.properties = properties)
    }

    /// The things on the map that have no picture.
    pub fn objects(&self) -> &[Object] {
        &self.data.objects
    }

    /// Replaces the objects. None may share its handle with another, or with a sprite or light.
    pub fn set_objects(&mut self, objects: Vec<Object>) -> Result<()> {
        self.restore_objects(objects, |index, error| error.at(format_args!("object {index}")))
    }

    /// A sprite's handle. It gets one when it is first asked for, so ask before the world is saved or copied.
    pub fn sprite_handle(&mut self, id: SpriteId) -> Result<Handle> {
        self.require_sprite(id)?;
        self.data.sprite_handles.get_or_give(id.0, &mut self.data.last_handle)
    }

    /// A light's handle. It gets one when it is first asked for, so ask before the world is saved or copied.
    pub fn light_handle(&mut self, id: LightId) -> Result<Handle> {
        self.require_light(id)?;
        self.data.light_handles.get_or_give(id.0, &mut self.data.last_handle)
    }

    /// The sprite that has a handle, unless it has been removed.
    pub fn find_sprite(&self, handle: Handle) -> Option<SpriteId> {
        self.data.sprite_handles.owner(handle).map(SpriteId)
    }

    /// The light that has a handle, unless it has been removed.
    pub fn find_light(&self, handle: Handle) -> Option<LightId> {
        self.data.light_handles.owner(handle).map(LightId)
    }
}

/// For saving a world and reading it back.
impl World {
    /// The ids of the sprites, and those of the lights.
    pub fn ids(&self) -> [Ids; 2] {
        [self.sprites.slots().ids(), self.lights.slots().ids()]
    }

    /// Gives these [`Self::ids`] to the sprites and lights that are added next. There must be none yet.
    pub fn expect_ids(&mut self, [sprites, lights]: [Ids; 2]) -> Result<()> {
        if self.sprites().next().is_some() || self.lights().next().is_some() {
            return Err(invalid!("ids can be set only before there is a sprite or a light"));
        }
        self.sprites.expect(sprites).and(self.lights.expect(lights))
    }

    /// [`Self::set_objects`], where `blame` says where the object with an index came from.
    pub fn restore_objects(&mut self, objects: Vec<Object>, blame: impl Fn(usize, Error) -> Error) -> Result<()> {
        within("the number of objects", objects.len(), 0..=limits::OBJECTS)?;
        let mut handles = BTreeSet::new();
        let mut claim = |handle: Handle| {
            let owner = match () {
                () if self.find_sprite(handle).is_some() => "a sprite",
                () if self.find_light(handle).is_some() => "a light",
                () if !handles.insert(handle.0) => "another object",
                () => return Ok(()),
            };
            Err(invalid!("{owner} has the handle {}", handle.0))
        };
        for (index, object) in objects.iter().enumerate() {
            let checked = object.check().and(self.map.check_floor(object.floor));
            let checked = checked.and_then(|()| object.handle.map_or(Ok(()), &mut claim));
            checked.map_err(|error| blame(index, error))?;
        }
        self.data.last_handle = handles.into_iter().fold(self.data.last_handle, u64::max);
        self.data.objects = objects;
        Ok(())
    }

    /// A sprite's handle, if it has one yet.
    pub fn given_sprite_handle(&self, id: SpriteId) -> Option<Handle> {
        self.data.sprite_handles.of(id.0)
    }

    /// A light's handle, if it has one yet.
    pub fn given_light_handle(&self, id: LightId) -> Option<Handle> {
        self.data.light_handles.of(id.0)
    }

    /// Gives a sprite the handle that it had.
    pub fn restore_sprite_handle(&mut self, id: SpriteId, handle: Handle) -> Result<()> {
        self.data.sprite_handles.give(id.0, handle, &mut self.data.last_handle).map(drop)
    }

    /// Gives a light the handle that it had.
    pub fn restore_light_handle(&mut self, id: LightId, handle: Handle) -> Result<()> {
        self.data.light_handles.give(id.0, handle, &mut self.data.last_handle).map(drop)
    }

    /// The greatest handle that the world has ever had, or zero.
    pub fn last_handle(&self) -> u64 {
        self.data.last_handle
    }

    /// Keeps new handles above one.
    pub fn restore_last_handle(&mut self, last: Handle) -> Result<()> {
        if last.0 == 0 {
            return Err(invalid!("handles count from 1"));
        }
        last.check().map(|()| self.data.last_handle = self.data.last_handle.max(last.0))
    }
}
