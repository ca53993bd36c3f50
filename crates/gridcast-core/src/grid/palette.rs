//! Numbers the materials of a grid, and reuses the numbers of those that no cell has any more.

use std::collections::HashMap;

use super::material::{Material, Matter};
use crate::error::{Result, within};
use crate::limits;

#[derive(Clone, Default)]
pub struct Palette {
    known: HashMap<Material, u16>,
    free: Vec<u16>,
}

impl Palette {
    /// `uses` counts the cells that have each material.
    pub fn new(matters: &[Matter], uses: &[u32]) -> Self {
        let (used, free): (Vec<u16>, Vec<u16>) =
            (0..=u16::MAX).take(matters.len()).partition(|&index| uses[usize::from(index)] > 0);
        Self { known: used.into_iter().map(|index| (Material(matters[usize::from(index)]), index)).collect(), free }
    }

    /// The index of a material, among `count` so far, and whether it is new there.
    pub fn take(&mut self, material: Material, count: usize) -> Result<(u16, bool)> {
        if let Some(&index) = self.known.get(&material) {
            return Ok((index, false));
        }
        let next = || within("the number of materials", count + 1, 0..=limits::TILES).map(|_| count as u16);
        let index = self.free.pop().map_or_else(next, Ok)?;
        self.known.insert(material, index);
        Ok((index, true))
    }

    pub fn release(&mut self, index: u16, material: Material) {
        // A world's grid can hold one material under several indices.
        if self.known.get(&material) == Some(&index) {
            self.known.remove(&material);
        }
        self.free.push(index);
    }
}
