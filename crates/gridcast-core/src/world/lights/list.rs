//! Keeps each light, its lamp and the memory that they need in step.

use glam::UVec2;

use super::budget::LightBudget;
use super::light::{Lamp, Light, LightId};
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

    /// A light that there is no memory for is refused, or with `keeps_dark` added dark, and given with that error.
    pub fn add(&mut self, light: Light, map: UVec2, keeps_dark: bool) -> Result<(LightId, Option<Error>)> {
        let id = self.slots.next_id("the number of lights")?;
        let lit = self.put_lamp(id, light.compile()?, map);
        let reason = if keeps_dark { lit.err() } else { lit.map(|()| None)? };
        self.slots.insert(id, light);
        Ok((LightId(id), reason))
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
        self.lamps.put(slot_of(id), lamp);
        Ok(())
    }
}
