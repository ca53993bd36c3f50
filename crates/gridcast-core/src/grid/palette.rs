//! Numbers the materials of a grid, and reuses the numbers of those that no cell has any more.

use std::collections::HashMap;

use super::material::{Material, Matter};
use crate::error::{Result, within};
use crate::limits;
use crate::tracked::Tracked;

#[derive(Clone)]
pub struct Palette {
    known: HashMap<Material, u16>,
    /// How many cells have each index.
    uses: Vec<u32>,
    free: Vec<u16>,
}

impl Palette {
    pub fn new(matters: &[Matter], cells: &[u16]) -> Self {
        let mut uses = vec![0; matters.len()];
        cells.iter().for_each(|&index| uses[usize::from(index)] += 1);
        // Index 0 also lies outside the map, so it is never free.
        uses[0] += 1;
        let (used, free): (Vec<u16>, Vec<u16>) =
            (0..=u16::MAX).take(matters.len()).partition(|&index| uses[usize::from(index)] > 0);
        let known = used.into_iter().map(|index| (Material(matters[usize::from(index)]), index)).collect();
        Self { known, uses, free }
    }

    /// The index of a material, for one more cell.
    pub fn take(&mut self, material: Material, matters: &mut Tracked<Matter>) -> Result<u16> {
        let index = match self.known.get(&material) {
            Some(&index) => index,
            None => {
                if self.free.is_empty() {
                    within("the number of materials", self.uses.len() + 1, 0..=limits::TILES)?;
                    self.uses.push(0);
                }
                let index = self.free.pop().unwrap_or((self.uses.len() - 1) as u16);
                matters.put(index.into(), material.0);
                self.known.insert(material, index);
                index
            }
        };
        self.uses[usize::from(index)] += 1;
        Ok(index)
    }

    /// [`Self::take`] for a cell that had the index `before`.
    pub fn exchange(&mut self, before: u16, material: Material, matters: &mut Tracked<Matter>) -> Result<u16> {
        self.uses[usize::from(before)] -= 1;
        if self.uses[usize::from(before)] == 0 {
            // A world's grid can hold one material under several indices.
            let old = Material(matters[usize::from(before)]);
            if self.known.get(&old) == Some(&before) {
                self.known.remove(&old);
            }
            self.free.push(before);
        }
        self.take(material, matters).inspect_err(|_| self.uses[usize::from(before)] += 1)
    }
}
