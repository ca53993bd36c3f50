//! A world as it is drawn.

use std::ops::Deref;

use super::census::Needs;
use super::guests::{GuestLamps, Guests};
use super::lights::light::Lamp;
use super::sprites::listing::Listing;
use super::state::World;
use crate::tracked::{Life, Tracked};

/// A world with the sprites and lamps that are drawn in it: its own, and perhaps some guests. All else is the world's.
#[derive(Clone, Copy)]
pub struct Scenery<'a> {
    pub(crate) world: &'a World,
    pub(crate) sprites: &'a Listing,
    guest_lamps: Option<&'a GuestLamps>,
}

impl<'a> From<&'a World> for Scenery<'a> {
    #[inline]
    fn from(world: &'a World) -> Self {
        Self { world, sprites: &world.sprites, guest_lamps: None }
    }
}

impl Deref for Scenery<'_> {
    type Target = World;

    #[inline(always)]
    fn deref(&self) -> &World {
        self.world
    }
}

impl<'a> Scenery<'a> {
    /// Each of some worlds, with only what is its own.
    pub fn of_each(worlds: &[&'a World]) -> Vec<Self> {
        worlds.iter().map(|&world| world.into()).collect()
    }

    pub(crate) fn with_guests(world: &'a World, guests: &'a Guests, guest_lamps: Option<&'a GuestLamps>) -> Self {
        Self { world, sprites: &guests.listing, guest_lamps }
    }

    #[inline]
    pub(crate) fn lamps(&self) -> &'a Tracked<Lamp> {
        self.guest_lamps.map_or(self.world.lights.lamps(), |guests| &guests.lamps)
    }

    /// A number that sceneries share only if they share all their light, and how long that light lasts.
    #[inline]
    pub(crate) fn light_owner(&self) -> (u64, &'a Life) {
        (self.lamps().journal().cursor().table, self.guest_lamps.map_or(&self.world.life, |guests| &guests.life))
    }

    /// Whether it has more than ambient light.
    #[inline]
    pub fn is_lit(&self) -> bool {
        self.guest_lamps.is_some() || self.world.is_lit()
    }

    /// What the kernels must allow for in it now.
    #[inline]
    pub fn needs(&self) -> Needs {
        Needs::of(self.map.census(), self.sprites.census(), self.atmosphere().smooth || self.is_lit())
    }

    /// A number that no other scenery has, not even that of a clone.
    #[inline]
    pub fn identity(&self) -> u64 {
        self.sprites.billboards().journal().cursor().table
    }

    /// Numbers that differ after any change to its tables.
    #[inline]
    pub fn revision(&self) -> [u64; 2] {
        let links = self.sprites.links();
        let pictures = [self.pictures.rows.journal(), self.pictures.storeys.journal()];
        let sprites = [self.sprites.billboards().journal(), links.links.journal(), links.heads.journal()];
        let edits: u64 = pictures.iter().chain(&sprites).map(|journal| journal.cursor().edits).sum();
        [self.world.identity(), edits + self.map.revision() + self.atlas.revision]
    }
}
