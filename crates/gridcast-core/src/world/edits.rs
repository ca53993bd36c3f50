//! Changes to a world's kinds of tile, its sprites and its lights.

use super::light::{Lamp, Light, LightId};
use super::sprite::{Billboard, Link, Sprite, SpriteId};
use super::state::World;
use super::tile::{Shape, Tile, TileId};
use crate::error::{Error, Result, invalid, within};
use crate::grid::hints::own;
use crate::grid::{Terrain, check_inside};
use crate::limits;
use crate::tracked::Tracked;

/// Sprites' lists are found by the cell's coordinates modulo this, so a large map needs no large table.
const MOST_LISTS_ACROSS: u32 = 256;
const MOST_LINKS: usize = 1 << 21;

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
        let (material, look) = tile.compile(id, &self.atlas, 0)?;
        let before = self.grid.matters[usize::from(index)];
        self.define_look(Some(index), material, look)?;
        self.tiles[id.index()].0 = tile;
        if (before.flags, before.low, own(before.toll)) != (material.0.flags, material.0.low, own(material.0.toll)) {
            self.grid.refresh();
        }
        self.redraw_movers()
    }
}

impl World {
    fn compile_sprite(&self, sprite: &Sprite) -> Result<Billboard> {
        let billboard = sprite.compile(&self.atlas)?;
        check_inside(self, "the sprite's cell", sprite.position.floor().as_ivec2())?;
        let links = self.sprites.links.len() - self.sprites.free_links.len() + billboard.footprint().count();
        within("the number of cells that sprites cover", links, 0..=MOST_LINKS)?;
        Ok(billboard)
    }

    /// Adds a sprite.
    pub fn add_sprite(&mut self, sprite: Sprite) -> Result<SpriteId> {
        let billboard = self.compile_sprite(&sprite)?;
        let across = self.size().max_element().next_power_of_two().min(MOST_LISTS_ACROSS);
        let sprites = &mut self.sprites;
        within("the number of sprites", sprites.count() + 1, 0..=limits::SPRITES)?;
        if sprites.across == 0 {
            sprites.across = across;
            sprites.heads = Tracked::new(vec![0; (across * across) as usize]);
            sprites.links.put(0, Link::default());
        }
        let slot = sprites.free_slots.pop().unwrap_or_else(|| {
            sprites.slots.push(None);
            sprites.slots.len() as u32 - 1
        });
        sprites.slots[slot as usize] = Some(sprite);
        sprites.billboards.put(slot as usize, billboard);
        sprites.link(slot);
        Ok(SpriteId(slot))
    }

    /// A sprite, unless it has been removed.
    pub fn sprite(&self, id: SpriteId) -> Option<&Sprite> {
        self.sprites.slots.get(id.0 as usize)?.as_ref()
    }

    /// Every sprite.
    pub fn sprites(&self) -> impl Iterator<Item = (SpriteId, &Sprite)> {
        self.sprites.slots.iter().zip(0..).filter_map(|(sprite, slot)| Some((SpriteId(slot), sprite.as_ref()?)))
    }

    /// Moves or changes a sprite. If the result is invalid, the sprite stays as it was.
    pub fn edit_sprite(&mut self, id: SpriteId, edit: impl FnOnce(&mut Sprite)) -> Result<()> {
        let mut sprite = self.sprite(id).ok_or_else(|| invalid!("sprite {} is not in this world", id.0))?.clone();
        edit(&mut sprite);
        let billboard = self.compile_sprite(&sprite)?;
        let (sprites, slot) = (&mut self.sprites, id.0 as usize);
        sprites.slots[slot] = Some(sprite);
        if billboard.footprint().eq(sprites.billboards[slot].footprint()) {
            sprites.billboards.put(slot, billboard);
        } else {
            sprites.unlink(id.0);
            sprites.billboards.put(slot, billboard);
            sprites.link(id.0);
        }
        Ok(())
    }

    /// Removes a sprite and returns it.
    pub fn remove_sprite(&mut self, id: SpriteId) -> Option<Sprite> {
        let sprite = self.sprites.slots.get_mut(id.0 as usize)?.take()?;
        self.sprites.unlink(id.0);
        self.sprites.free_slots.push(id.0);
        Some(sprite)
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

    /// Every light.
    pub fn lights(&self) -> impl Iterator<Item = (LightId, &Light)> {
        self.lights.iter().zip(0..).filter_map(|(light, slot)| Some((LightId(slot), light.as_ref()?)))
    }

    /// Moves or changes a light. If the result is invalid, the light stays as it was.
    pub fn edit_light(&mut self, id: LightId, edit: impl FnOnce(&mut Light)) -> Result<()> {
        let mut light = *self.light(id).ok_or_else(|| invalid!("light {} is not in this world", id.0))?;
        edit(&mut light);
        self.put_light(id.0 as usize, Some(light), light.compile()?)
    }

    /// Removes a light and returns it.
    pub fn remove_light(&mut self, id: LightId) -> Option<Light> {
        let light = *self.light(id)?;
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

    /// Spreads the sprites and lights out, in their order, to leave these [`Self::vacancies`].
    pub fn leave_vacant(&mut self, [sprites, lights]: [Vec<u32>; 2]) -> Result<()> {
        for (slot, sprite) in spread(std::mem::take(&mut self.sprites).slots, &sprites, limits::SPRITES)? {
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
