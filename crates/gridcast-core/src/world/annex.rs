//! What a world keeps for the game: properties, objects and handles.

use std::collections::BTreeSet;

use super::data::Object;
use super::handles::Handle;
use super::light::LightId;
use super::properties::Properties;
use super::sprite::SpriteId;
use super::state::World;
use crate::error::{Error, Result, invalid, within};
use crate::limits;

impl World {
    /// The game's data on the whole level.
    pub fn properties(&self) -> &Properties {
        &self.annex.properties
    }

    /// Replaces the game's data on the whole level.
    pub fn set_properties(&mut self, properties: Properties) -> Result<()> {
        properties.check().map(|()| self.annex.properties = properties)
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
        &self.annex.objects
    }

    /// Replaces the objects. None may share its handle with another, or with a sprite or light.
    pub fn set_objects(&mut self, objects: Vec<Object>) -> Result<()> {
        self.restore_objects(objects, |index, error| error.at(format_args!("object {index}")))
    }

    /// A sprite's handle. It gets one when it is first asked for, so ask before the world is saved or copied.
    pub fn sprite_handle(&mut self, id: SpriteId) -> Result<Handle> {
        self.require_sprite(id)?;
        self.annex.sprite_handles.get_or_give(id.0, &mut self.annex.last_handle)
    }

    /// A light's handle. It gets one when it is first asked for, so ask before the world is saved or copied.
    pub fn light_handle(&mut self, id: LightId) -> Result<Handle> {
        self.require_light(id)?;
        self.annex.light_handles.get_or_give(id.0, &mut self.annex.last_handle)
    }

    /// The sprite that has a handle, unless it has been removed.
    pub fn find_sprite(&self, handle: Handle) -> Option<SpriteId> {
        self.annex.sprite_handles.owner(handle).map(SpriteId)
    }

    /// The light that has a handle, unless it has been removed.
    pub fn find_light(&self, handle: Handle) -> Option<LightId> {
        self.annex.light_handles.owner(handle).map(LightId)
    }
}

/// For readers and the writer.
#[doc(hidden)]
impl World {
    /// `blame` says where the object with an index came from.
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
            let checked = object.check().and_then(|()| object.handle.map_or(Ok(()), &mut claim));
            checked.map_err(|error| blame(index, error))?;
        }
        self.annex.last_handle = handles.into_iter().fold(self.annex.last_handle, u64::max);
        self.annex.objects = objects;
        Ok(())
    }

    pub fn given_sprite_handle(&self, id: SpriteId) -> Option<Handle> {
        self.annex.sprite_handles.of(id.0)
    }

    pub fn given_light_handle(&self, id: LightId) -> Option<Handle> {
        self.annex.light_handles.of(id.0)
    }

    pub fn restore_sprite_handle(&mut self, id: SpriteId, handle: Handle) -> Result<()> {
        self.annex.sprite_handles.give(id.0, handle, &mut self.annex.last_handle).map(drop)
    }

    pub fn restore_light_handle(&mut self, id: LightId, handle: Handle) -> Result<()> {
        self.annex.light_handles.give(id.0, handle, &mut self.annex.last_handle).map(drop)
    }

    /// The greatest handle that the world has ever had, or zero.
    pub fn last_handle(&self) -> u64 {
        self.annex.last_handle
    }

    pub fn restore_last_handle(&mut self, last: Handle) -> Result<()> {
        if last.0 == 0 {
            return Err(invalid!("handles count from 1"));
        }
        last.check().map(|()| self.annex.last_handle = self.annex.last_handle.max(last.0))
    }
}
