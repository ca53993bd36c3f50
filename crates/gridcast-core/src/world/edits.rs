//! Changes to a world's kinds of tile and its lights.

use super::light::{Lamp, Light, LightId};
use super::sprite::Billboard;
use super::state::World;
use super::tile::{Shape, Tile, TileId};
use crate::error::{Error, Result, invalid, within};
use crate::grid::Terrain;
use crate::grid::hints::own;
use crate::grid::material::Matter;
use crate::limits;
use crate::tracked::Tracked;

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
    /// Adds a light, unless the world's lights would then need more than [`limits::LIGHT_BYTES`].
    pub fn add_light(&mut self, light: Light) -> Result<LightId> {
        let slot = self.lights.iter().position(Option::is_none).unwrap_or(self.lights.len());
        within("the number of lights", slot + 1, 0..=limits::LIGHTS)?;
        self.put_light(slot, Some(light), light.compile()?)?;
        Ok(LightId(slot as u32))
    }

    fn put_light(&mut self, slot: usize, light: Option<Light>, lamp: Lamp) -> Result<()> {
        self.light_room.replace(&self.lamps.get(slot).copied().unwrap_or_default(), &lamp, self.size())?;
        self.lights.resize(self.lights.len().max(slot + 1), None);
        self.lights[slot] = light;
        self.lamps.put(slot, lamp);
        Ok(())
    }

    /// [`Self::add_light`] for a saved level, which must open whole. A light that there is no memory
    /// for is kept, but is dark until it is edited; the reason is returned.
    #[doc(hidden)]
    pub fn restore_light(&mut self, light: Light) -> Result<Option<Error>> {
        let slot = within("the number of lights", self.lights.len() + 1, 0..=limits::LIGHTS)? - 1;
        match self.put_light(slot, Some(light), light.compile()?) {
            Ok(()) => Ok(None),
            Err(reason) => self.put_light(slot, Some(light), Lamp::default()).map(|()| Some(reason)),
        }
    }

    /// A light, unless it has been removed.
    pub fn light(&self, id: LightId) -> Option<&Light> {
        self.lights.get(id.0 as usize)?.as_ref()
    }

    pub(super) fn require_light(&self, id: LightId) -> Result<&Light> {
        self.light(id).ok_or_else(|| invalid!("light {} is not in this world", id.0))
    }

    /// Every light.
    pub fn lights(&self) -> impl Iterator<Item = (LightId, &Light)> {
        self.lights.iter().zip(0..).filter_map(|(light, slot)| Some((LightId(slot), light.as_ref()?)))
    }

    /// Moves or changes a light. If the result is invalid, the light stays as it was.
    pub fn edit_light(&mut self, id: LightId, edit: impl FnOnce(&mut Light)) -> Result<()> {
        let mut light = *self.require_light(id)?;
        edit(&mut light);
        self.put_light(id.0 as usize, Some(light), light.compile()?)
    }

    /// Removes a light and returns it.
    pub fn remove_light(&mut self, id: LightId) -> Option<Light> {
        let light = *self.light(id)?;
        self.annex.light_handles.forget(id.0);
        self.annex.light_properties.remove(&id.0);
        self.put_light(id.0 as usize, None, Lamp::default()).ok().map(|()| light)
    }
}

/// For saving a world whole: a level file lists sprites and lights, but not the gaps between their ids.
#[doc(hidden)]
impl World {
    /// The ids of removed sprites, the next to be reused last, and those of removed lights.
    pub fn vacancies(&self) -> [Vec<u32>; 2] {
        let lights = (0..).zip(&self.lights).filter(|(_, light)| light.is_none());
        [self.sprites.free_slots.clone(), lights.map(|(slot, _)| slot).collect()]
    }

    /// Spreads the sprites and lights out, which must have no gaps yet, to leave these [`Self::vacancies`].
    pub fn leave_vacant(&mut self, [sprites, lights]: [Vec<u32>; 2]) -> Result<()> {
        let old = std::mem::take(&mut self.sprites);
        old.billboards.iter().for_each(|billboard| self.skyline.count_top(billboard.top, -1));
        let spread_sprites = spread(old.slots, &sprites, limits::SPRITES)?;
        self.annex.sprite_handles.renumber(new_ids(&spread_sprites));
        for (slot, sprite) in spread_sprites {
            match sprite {
                Some(sprite) => drop(self.add_sprite(sprite)?),
                None => {
                    self.sprites.slots.push(None);
                    self.sprites.billboards.put(slot, Billboard::default());
                }
            }
        }
        self.sprites.free_slots = sprites;
        let pairs = self.lights.iter().zip(self.lamps.iter()).map(|(light, &lamp)| light.map(|light| (light, lamp)));
        let spread = spread(pairs.collect(), &lights, limits::LIGHTS)?;
        let new_id = new_ids(&spread);
        self.annex.light_handles.renumber(&new_id);
        let properties = std::mem::take(&mut self.annex.light_properties);
        self.annex.light_properties = properties.into_iter().map(|(id, properties)| (new_id(id), properties)).collect();
        self.lights = spread.iter().map(|(_, pair)| pair.map(|(light, _)| light)).collect();
        self.lamps =
            Tracked::new(spread.iter().map(|(_, pair)| pair.map_or(Lamp::default(), |(_, lamp)| lamp)).collect());
        Ok(())
    }
}

fn spread<T>(items: Vec<Option<T>>, vacant: &[u32], most: usize) -> Result<Vec<(usize, Option<T>)>> {
    let items: Vec<T> = items.into_iter().flatten().collect();
    let mut is_vacant = vec![false; within("the number of ids", items.len() + vacant.len(), 0..=most)?];
    for &id in vacant {
        let slot = is_vacant.get_mut(id as usize).filter(|is_vacant| !**is_vacant);
        *slot.ok_or_else(|| invalid!("id {id} cannot be vacant"))? = true;
    }
    let mut items = items.into_iter();
    Ok(is_vacant.into_iter().map(|is_vacant| if is_vacant { None } else { items.next() }).enumerate().collect())
}

/// Where each item has gone, by its place in the order.
fn new_ids<T>(spread: &[(usize, Option<T>)]) -> impl Fn(u32) -> u32 + use<T> {
    let ids: Vec<u32> = spread.iter().filter(|(_, item)| item.is_some()).map(|&(slot, _)| slot as u32).collect();
    move |old| ids[old as usize]
}
