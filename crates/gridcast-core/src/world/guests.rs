//! Sprites and lamps that are drawn in a world without being part of it, so that many batches of them can share one world.

use super::lights::light::{Lamp, Light};
use super::sprites::links::{Link, MOST_LISTS_ACROSS, QUARTERS, pack_cell, unpack_cell};
use super::sprites::listing::{Listed, Listing};
use super::sprites::reach;
use super::sprites::sprite::{BOX_FACE, Billboard, Sprite};
use super::state::World;
use crate::error::{Result, within};
use crate::grid::{Terrain, check_inside};
use crate::tracked::{Cursor, Life, Tracked};
use crate::{fixed, limits};

/// A world with no sprites of its own gets about this many lists for each guest.
const LISTS_A_GUEST: u32 = 16;
const FEWEST_LISTS_ACROSS: u32 = 16;

/// A copy of a world's listing, with guests in the slots after its own.
#[derive(Default)]
pub struct Guests {
    pub listing: Listing,
    /// The tables that were copied, unless there were no sprites; and the lists across.
    source: (Option<[Cursor; 3]>, u32),
    own_slots: usize,
    own_links: usize,
}

impl Guests {
    /// Roughly what a copy of a world's listing takes.
    pub fn bytes_for(world: &World) -> usize {
        let Listing { billboards, links, .. } = &*world.sprites;
        size_of_val(&**billboards) + size_of_val(&*links.links) + size_of_val(&*links.heads)
    }

    /// Leaves it with only the world's own sprites, and ready for about so many guests.
    pub fn begin(&mut self, world: &World, guests: usize) {
        let own: &Listing = &world.sprites;
        let cursors = [own.billboards.journal(), own.links.links.journal(), own.links.heads.journal()];
        let ample = (guests as u32 * LISTS_A_GUEST).isqrt().clamp(FEWEST_LISTS_ACROSS, MOST_LISTS_ACROSS);
        let source = match own.links.across {
            0 => (None, world.size().max_element().min(ample).next_power_of_two()),
            across => (Some(cursors.map(|journal| journal.cursor())), across),
        };
        if std::mem::replace(&mut self.source, source) == source {
            self.send_away();
        } else {
            self.copy(own);
        }
        self.listing.census = own.census.summary();
    }

    fn copy(&mut self, own: &Listing) {
        let Listing { billboards, links, listed, .. } = &mut self.listing;
        billboards.replace(&own.billboards);
        listed.clone_from(&own.listed);
        links.across = self.source.1;
        links.links.replace(&own.links.links);
        links.links.edit_all().resize(own.links.links.len().max(1), Link::default());
        links.heads.replace(&own.links.heads);
        links.heads.edit_all().resize(links.across.pow(2) as usize, 0);
        self.own_slots = billboards.len();
        self.own_links = links.links.len();
    }

    /// Each guest's links went to the heads of their lists, so they come off in the reverse order.
    fn send_away(&mut self) {
        let Listing { billboards, links, listed, .. } = &mut self.listing;
        billboards.edit_all().truncate(self.own_slots);
        listed.truncate(self.own_slots);
        for index in (self.own_links..links.links.len()).rev() {
            let Link { cell, next, .. } = links.links[index];
            let list = links.list(unpack_cell(cell));
            links.heads.edit_all()[list] = next;
        }
        links.links.edit_all().truncate(self.own_links);
    }

    /// The id of the first guest. Those of the others follow it.
    pub fn first_id(&self) -> u32 {
        self.own_slots as u32
    }

    #[inline]
    pub fn add(&mut self, sprite: &Sprite, world: &World) -> Result<()> {
        check_inside(world, "its cell", sprite.position.floor().as_ivec2())?;
        self.list(sprite, sprite.compile(&world.atlas)?, world)
    }

    /// Adds a sprite on a wall, floor or ceiling as one face of a box, just where it is.
    pub fn add_face(&mut self, face: &Sprite, world: &World) -> Result<()> {
        let billboard = face.compile(&world.atlas)?;
        let position = fixed::position(face.position)?;
        self.list(face, Billboard { position, traits: billboard.traits | BOX_FACE, ..billboard }, world)
    }

    #[inline]
    fn list(&mut self, sprite: &Sprite, billboard: Billboard, world: &World) -> Result<()> {
        let Listing { billboards, links, listed, census } = &mut self.listing;
        let id = within("the number of sprites", billboards.len() + 1, 0..=limits::SPRITES)? as u32 - 1;
        let cells = reach::cells(sprite, &billboard, &world.map);
        let guest = Listed::new(id, sprite, &billboard, cells.is_none());
        census.join(guest.usage);
        listed.push(guest);
        billboards.edit_all().push(billboard);
        let mut link = |(cell, traits)| {
            let list = links.list(cell);
            let next = std::mem::replace(&mut links.heads.edit_all()[list], links.links.len() as u32);
            links.links.edit_all().push(Link { cell: pack_cell(cell), sprite: id, next, traits });
        };
        match cells {
            Some(cells) => cells.into_iter().for_each(link),
            None => billboard.footprint().for_each(|cell| link((cell, QUARTERS))),
        }
        within("the number of cells that sprites cover", links.links.len(), 0..=limits::SPRITE_CELLS).map(drop)
    }
}

/// A world's lamps, and after them some guests. The light that they give is kept for as long as this lives.
#[derive(Default)]
pub struct GuestLamps {
    pub lamps: Tracked<Lamp>,
    pub life: Life,
    host: u64,
}

impl GuestLamps {
    pub fn set(&mut self, world: &World, guests: impl Iterator<Item = Result<Light>>) -> Result<()> {
        // Kept light follows the edits of one world, and would not notice another in its place.
        if self.host != world.identity() {
            *self = Self { host: world.identity(), ..Self::default() };
        }
        let mut count = 0;
        for lamp in world.lights.lamps().iter().copied().map(Ok).chain(guests.map(|light| light?.compile())) {
            self.lamps.update(count, lamp?);
            count = within("the number of lights", count + 1, 0..=limits::LIGHTS)?;
        }
        (count..self.lamps.len()).for_each(|slot| self.lamps.update(slot, Lamp::default()));
        Ok(())
    }
}
