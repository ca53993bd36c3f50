//! Keeps each light and its lamp in step.

use super::light::{Lamp, Light, LightId};
use crate::error::Result;
use crate::limits;
use crate::slots::{Ids, Slots, slot_of};
use crate::tracked::Tracked;

#[derive(Clone, Default)]
pub struct Lights {
    slots: Slots<Light, { limits::LIGHTS }>,
    lamps: Tracked<Lamp>,
}

impl Lights {
    /// There are none yet, and the first to be added get these ids.
    pub fn expect(&mut self, ids: Ids) -> Result<()> {
        Slots::expecting(ids).map(|slots| self.slots = slots)
    }

    pub fn slots(&self) -> &Slots<Light, { limits::LIGHTS }> {
        &self.slots
    }

    #[inline]
    pub fn lamps(&self) -> &Tracked<Lamp> {
        &self.lamps
    }

    pub fn add(&mut self, light: Light) -> Result<LightId> {
        let id = self.slots.next_id("the number of lights")?;
        self.lamps.put(slot_of(id), light.compile()?);
        self.slots.insert(id, light);
        Ok(LightId(id))
    }

    /// The id must name a light.
    pub fn replace(&mut self, id: u32, light: Light) -> Result<()> {
        self.lamps.update(slot_of(id), light.compile()?);
        self.slots.replace(id, light);
        Ok(())
    }

    pub fn remove(&mut self, id: u32) -> Option<Light> {
        self.slots.remove(id).inspect(|_| self.lamps.put(slot_of(id), Lamp::default()))
    }
}
