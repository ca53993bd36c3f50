//! Keeps each light, its lamp and the memory that they need in step.

use glam::UVec2;

use super::budget::LightBudget;
use super::light::{Lamp, Light};
use crate::error::{Error, Result};
use crate::limits;
use crate::slots::{Ids, Slots, slot_of};
use crate::tracked::Tracked;

#[derive(Clone, Default)]
pub struct Lights {
    slots: Slots<Light, { limits::LIGHTS }>,
    lamps: Tracked<Lamp>,
    budget: LightBudget,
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

    /// A light that there is no memory for is refused, unless `keep_dark` passes over that error.
    pub fn add(&mut self, light: Light, map: UVec2, keep_dark: impl FnOnce(Error) -> Result<()>) -> Result<u32> {
        let id = self.slots.next_id("the number of lights")?;
        self.put_lamp(id, light.compile()?, map).or_else(keep_dark)?;
        self.slots.insert(id, light);
        Ok(id)
    }

    /// The id must name a light.
    pub fn replace(&mut self, id: u32, light: Light, map: UVec2) -> Result<()> {
        self.put_lamp(id, light.compile()?, map).map(|()| self.slots.replace(id, light))
    }

    pub fn remove(&mut self, id: u32, map: UVec2) -> Option<Light> {
        let light = self.slots.remove(id)?;
        self.put_lamp(id, Lamp::default(), map).ok().map(|()| light)
    }

    fn put_lamp(&mut self, id: u32, lamp: Lamp, map: UVec2) -> Result<()> {
        self.budget.replace(&self.lamps.get(slot_of(id)).copied().unwrap_or_default(), &lamp, map)?;
        self.lamps.write(slot_of(id), &[lamp]);
        Ok(())
    }
}
