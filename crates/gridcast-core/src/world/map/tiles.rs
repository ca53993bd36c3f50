//! Adds and replaces a map's tiles, and brings their cells up to date.

use std::ops::Range;

use glam::{DVec2, IVec2};

use super::cells::{Changed, Map};
use crate::error::{Error, Result, invalid};
use crate::grid::hints::own;
use crate::limits;
use crate::solids::content::{Content, SIDES};
use crate::tile::{Shape, Tile, TileId};
use crate::world::census::Feature;

impl Map {
    pub fn tiles(&self) -> &[Tile] {
        &self.rules.tiles
    }

    #[inline]
    pub fn tile(&self, id: TileId) -> Result<&Tile> {
        self.tiles().get(id.index()).ok_or_else(|| Error::missing("tile", id.0.into()))
    }

    /// The tile must have been checked. What it leaves may come later.
    pub fn add_tile(&mut self, tile: Tile) -> Result<TileId> {
        let index = self.free_index()?;
        let id = TileId(self.tiles().len() as u16);
        let rows = self.new_rows(tile.boxes.len());
        self.rules.rows.push(rows);
        self.rules.tiles.push(tile);
        self.at_rest.push(index);
        self.define(index, Content::at_rest(id));
        if id == TileId::EMPTY {
            self.settle(Changed::Anywhere);
        }
        Ok(id)
    }

    fn new_rows(&mut self, boxes: usize) -> Range<u32> {
        let first = self.rules.row_count;
        self.rules.row_count += 1 + boxes as u32;
        first..self.rules.row_count
    }

    /// The tile must have been checked. Returns whether the solids of any cell may have changed.
    pub fn replace_tile(&mut self, id: TileId, tile: Tile) -> Result<bool> {
        if id == TileId::EMPTY && tile.shape != Shape::Open {
            return Err(invalid!("the empty tile must stay open, since it also lies outside the map"));
        }
        if id == TileId::EMPTY && !(tile.is_bare() && [tile.ceiling_slope, tile.roof_slope] == [DVec2::ZERO; 2]) {
            return Err(invalid!(
                "the empty tile cannot have a slope, a box or a lift, since it also lies outside the map"
            ));
        }
        if tile.boxes.len() >= self.rules.rows[id.index()].len() {
            self.rules.rows[id.index()] = self.new_rows(limits::BOXES);
        }
        self.rules.tiles[id.index()] = tile;
        let summary = |map: &Self, index: usize| {
            let matter = map.grid.matters[index];
            ((matter.flags, matter.low, own(&matter)), map.kinds[index].profile)
        };
        let others = self.others.iter().filter(|(content, _)| content.tiles().any(|tile| tile == id));
        let mut is_in_use = false;
        let mut has_new_material = false;
        let mut reshaped = Vec::new();
        for index in Vec::from_iter(others.map(|(_, &index)| index).chain([self.at_rest[id.index()]])) {
            let before = summary(self, index.into());
            self.define(index, self.kinds[usize::from(index)].content.clone());
            let now = summary(self, index.into());
            let is_used = self.grid.uses[usize::from(index)] > 0;
            is_in_use |= is_used;
            has_new_material |= is_used && before.0 != now.0;
            reshaped.extend((is_used && before.1 != now.1).then_some(index));
        }
        if is_in_use {
            self.forget_upper_grids();
            self.reshapings.note_everywhere();
        }
        if has_new_material {
            self.grid.refresh();
        }
        let cells: usize = reshaped.iter().map(|&index| self.grid.uses[usize::from(index)] as usize).sum();
        let is_common = cells * (SIDES.len() + 1) > self.grid.cells.len() || (cells > 0 && id == TileId::EMPTY);
        if is_common || self.rules.is_outdoors != self.census().has(Feature::Outdoors) {
            self.settle(Changed::Anywhere);
        } else if cells > 0 && self.rules.is_outdoors {
            self.cells_of(&reshaped).into_iter().for_each(|cell| _ = self.settle(Changed::Round(cell)));
        }
        Ok(is_in_use)
    }

    fn cells_of(&self, kinds: &[u16]) -> Vec<IVec2> {
        let mut is_wanted = vec![false; self.kinds.len()];
        kinds.iter().for_each(|&index| is_wanted[usize::from(index)] = true);
        let width = self.size().x as usize;
        let cells = self.grid.cells[..self.size().element_product() as usize].iter().enumerate();
        let wanted = cells.filter(|&(_, &index)| is_wanted[usize::from(index)]);
        wanted.map(|(offset, _)| IVec2::new((offset % width) as i32, (offset / width) as i32)).collect()
    }

    /// Which boxes stop flat queries depends on the eye's height.
    pub fn set_eye_height(&mut self, height: f64) {
        let has_changed = std::mem::replace(&mut self.rules.eye_height, height) != height;
        if has_changed && self.tiles().iter().any(|tile| !tile.boxes.is_empty()) {
            self.follow_rules();
        }
    }

    pub(super) fn follow_rules(&mut self) {
        self.forget_upper_grids();
        self.define_all();
        self.grid.refresh();
    }
}
