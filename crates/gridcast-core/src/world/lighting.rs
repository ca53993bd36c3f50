//! Changes to a world's lights.

use super::lights::light::{AT_EYE_HEIGHT, LAMP_BITS, Lamp, Light, LightId};
use super::state::World;
use crate::error::{Error, Result};
use crate::fixed;

impl World {
    /// Adds a light.
    pub fn add_light(&mut self, light: Light) -> Result<LightId> {
        self.lights.add(light)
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

    /// The same lamp, with a height if it had none.
    pub(crate) fn placed(&self, lamp: &Lamp) -> Lamp {
        if lamp.height != AT_EYE_HEIGHT {
            return *lamp;
        }
        let ground = self.ground(lamp.position.as_dvec2() / f64::from(1 << LAMP_BITS));
        let lift = self.map.content(lamp.position >> LAMP_BITS).ground.lift();
        Lamp { height: (ground - lift + fixed::length(self.atmosphere().eye_height)) >> (16 - LAMP_BITS), ..*lamp }
    }

    /// Moves or changes a light. If the result is invalid, the light stays as it was.
    pub fn edit_light(&mut self, id: LightId, edit: impl FnOnce(&mut Light)) -> Result<()> {
        let mut light = self.require_light(id)?.clone();
        edit(&mut light);
        self.lights.replace(id.0, light)
    }

    /// Removes a light and returns it.
    pub fn remove_light(&mut self, id: LightId) -> Option<Light> {
        self.data.light_handles.forget(id.0);
        self.lights.remove(id.0)
    }
}
