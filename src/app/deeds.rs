//! The cells that the player has destroyed or pushed.

use anyhow::Result;
use glam::IVec2;

use super::painting::put;
use crate::{Face, FloorCell, TileId, World};

pub struct Deed {
    pub cell: FloorCell,
    /// With none, it was destroyed.
    pub pushed: Option<Face>,
    held: Option<TileId>,
}

/// The earliest first.
#[derive(Default)]
pub struct Deeds(Vec<Deed>);

impl Deeds {
    pub fn iter(&self) -> impl Iterator<Item = &Deed> {
        self.0.iter()
    }

    pub fn destroy(&mut self, world: &mut World, floor: usize, cells: &[IVec2]) -> Result<()> {
        let places = cells.iter().map(|&cell| FloorCell { cell, floor });
        let deeds = Vec::from_iter(places.map(|cell| Deed { cell, pushed: None, held: world.holds(cell) }));
        world.destroy_on(floor, cells)?;
        self.0.extend(deeds);
        Ok(())
    }

    pub fn note_push(&mut self, cell: FloorCell, face: Face) {
        self.0.push(Deed { cell, pushed: Some(face), held: None });
    }

    /// Puts back the destroyed cells that are chosen.
    pub fn mend(&mut self, world: &mut World, is_chosen: impl Fn(FloorCell) -> bool) -> Result<()> {
        let mended = Vec::from_iter(self.0.extract_if(.., |deed| deed.pushed.is_none() && is_chosen(deed.cell)));
        mended.into_iter().rev().try_for_each(|deed| put(world, deed.cell, deed.held))
    }
}
