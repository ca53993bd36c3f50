//! Changes to a world's lights.

use super::lights::light::{Light, LightId};
use super::state::World;
use crate::error::{Error, Result};

impl World {
    /// Adds a light, unless the world's lights would then need more than [`limits::LIGHT_BYTES`](crate::limits::LIGHT_BYTES).
    pub fn add_light(&mut self, light: Light) -> Result<LightId> {
        self.lights.add(light, self.map.size(), false).map(|(id, _)| id)
    }

    /// [`Self::add_light`] for a saved level, which must open whole. A light that there is no memory
    /// for is kept, but is dark until it is edited; the reason is returned.
    pub fn restore_light(&mut self, light: Light) -> Result<(LightId, Option<Error>)> {
        self.lights.add(light, self.map.size(), true)
    }

    /// A light, unless it has been removed.
    pub fn light(&self, id: LightId) -> Option<&Light> {
        self.lights.slots().get(id.0)
    }

    pub(super) fn require_light(&self, id: LightId) -> Result<&Light> {
        self.light(id).ok_or_else(|| Error::missing("light", id.0))
    }

    /// Every light.
    pub fn lights(&self) -> impl Iterator<Item = (LightId, &Light)> {
        self.lights.slots().iter().map(|(id, light)| (LightId(id), light))
    }

    /// Moves or changes a light. If the result is invalid, the light stays as it was.
    pub fn edit_light(&mut self, id: LightId, edit: impl FnOnce(&mut Light)) -> Result<()> {
        let mut light = self.require_light(id)?.clone();
        edit(&mut light);
        self.lights.replace(id.0, light, self.map.size())
    }

    /// Removes a light and returns it.
    pub fn remove_light(&mut self, id: LightId) -> Option<Light> {
        self.data.light_handles.forget(id.0);
        self.lights.remove(id.0, self.map.size())
    }
}
