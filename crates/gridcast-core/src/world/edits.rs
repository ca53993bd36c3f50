//! Changes to a world's kinds of tile and its lights.

use super::light::{Lamp, Light, LightId};
use super::slots::{Ids, Slots, slot_of};
use super::state::World;
use super::tile::{Shape, Tile, TileId};
use crate::error::{Error, Result, invalid};
use crate::grid::Terrain;
use crate::grid::hints::own;
use crate::grid::material::Matter;

const LIGHT_COUNT: &str = "the number of lights";

impl World {
    /// Changes a kind of tile everywhere. If the result is invalid, the tile stays as it was.
    /// A change of shape, or to or from unbreakable, visits the whole map.
    pub fn edit_tile(&mut self, id: TileId, edit: impl FnOnce(&mut Tile)) -> Result<()> {
        let (mut tile, index) = self.entry(id)?.clone();
        edit(&mut tile);
        self.entry(tile.leaves)?;
        if id == TileId::EMPTY && tile.shape != Shape::Open {
            return Err(invalid!("the empty tile must stay open, since it also lies outside the map"));
        }
        let summary = |matter: &Matter| (matter.flags, matter.low, own(matter.toll));
        let before = summary(&self.grid.matters[usize::from(index)]);
        self.define_tile(id, tile)?;
        if before != summary(&self.grid.matters[usize::from(index)]) {
            self.grid.refresh();
        }
        self.redraw_movers()?;
        self.nudge_sprites(None)
    }
}

impl World {
    /// Adds a light, unless the world's lights would then need more than [`limits::LIGHT_BYTES`](crate::limits::LIGHT_BYTES).
    pub fn add_light(&mut self, light: Light) -> Result<LightId> {
        let id = self.lights.next_id(LIGHT_COUNT)?;
        self.put_lamp(id, light.compile()?)?;
        self.lights.insert(id, light);
        Ok(LightId(id))
    }

    fn put_lamp(&mut self, id: u32, lamp: Lamp) -> Result<()> {
        self.light_room.replace(&self.lamps.get(slot_of(id)).copied().unwrap_or_default(), &lamp, self.size())?;
        self.lamps.write(slot_of(id), &[lamp]);
        Ok(())
    }

    /// [`Self::add_light`] for a saved level, which must open whole. A light that there is no memory
    /// for is kept, but is dark until it is edited; the reason is returned.
    #[doc(hidden)]
    pub fn restore_light(&mut self, light: Light) -> Result<(LightId, Option<Error>)> {
        let id = self.lights.next_id(LIGHT_COUNT)?;
        let reason = self.put_lamp(id, light.compile()?).err();
        self.lights.insert(id, light);
        Ok((LightId(id), reason))
    }

    /// A light, unless it has been removed.
    pub fn light(&self, id: LightId) -> Option<&Light> {
        self.lights.get(id.0)
    }

    pub(super) fn require_light(&self, id: LightId) -> Result<&Light> {
        self.light(id).ok_or_else(|| invalid!("light {} is not in this world", id.0))
    }

    /// Every light.
    pub fn lights(&self) -> impl Iterator<Item = (LightId, &Light)> {
        self.lights.iter().map(|(id, light)| (LightId(id), light))
    }

    /// Moves or changes a light. If the result is invalid, the light stays as it was.
    pub fn edit_light(&mut self, id: LightId, edit: impl FnOnce(&mut Light)) -> Result<()> {
        let mut light = self.require_light(id)?.clone();
        edit(&mut light);
        self.put_lamp(id.0, light.compile()?)?;
        self.lights.replace(id.0, light);
        Ok(())
    }

    /// Removes a light and returns it.
    pub fn remove_light(&mut self, id: LightId) -> Option<Light> {
        let light = self.lights.remove(id.0)?;
        self.annex.light_handles.forget(id.0);
        self.put_lamp(id.0, Lamp::default()).ok().map(|()| light)
    }
}

/// For saving a world whole: a level file lists sprites and lights, but not their ids.
#[doc(hidden)]
impl World {
    /// Those of the sprites, and those of the lights.
    pub fn ids(&self) -> [Ids; 2] {
        [self.sprites.slots.ids(), self.lights.ids()]
    }

    /// Gives these [`Self::ids`] to the sprites and lights that are added next. There must be none yet.
    pub fn expect_ids(&mut self, [sprites, lights]: [Ids; 2]) -> Result<()> {
        self.sprites.slots = Slots::expecting(sprites)?;
        self.lights = Slots::expecting(lights)?;
        Ok(())
    }
}
