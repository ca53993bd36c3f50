//! Keeps each cell's material and solids in step with what it holds, and with its neighbours.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};

use crate::error::{Error, Result, invalid, within};
use crate::grid::hints::own;
use crate::grid::material::LEGS;
use crate::grid::{Grid, Terrain, all_cells};
use crate::limits;
use crate::solids::compile::{Content, Motion, SIDES};
use crate::solids::fitting::Profile;
use crate::solids::records::{BOTTOMLESS, TOPLESS};
use crate::solids::table::{Solids, Stacks};
use crate::tile::{Shape, Tile, TileId};
use crate::world::census::{Census, Feature, Usage};

/// Where solids may differ after an edit.
#[derive(Clone, Copy)]
pub enum Changed {
    /// In a cell and the four beside it.
    Round(IVec2),
    Anywhere,
}

/// A distinct content.
#[derive(Clone, Copy, Default)]
struct Kind {
    content: Content,
    profile: Profile,
    usage: Usage,
    is_counted: bool,
}

/// A cell holds the index of its kind, which is also that of its material and its stack.
#[derive(Clone)]
pub struct Map {
    grid: Grid,
    stacks: Stacks,
    tiles: Vec<Tile>,
    kinds: Vec<Kind>,
    /// The kind of each tile at rest. It lasts, while the others go with their last cell.
    at_rest: Vec<u16>,
    others: BTreeMap<Content, u16>,
    free: Vec<u16>,
    /// Of the kinds that cells have.
    census: Census,
    /// What the stacks were compiled for.
    is_outdoors: bool,
}

impl Map {
    /// It needs its empty tile before anything else.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        let (stacks, tiles, kinds, at_rest, others, free, census) = Default::default();
        let grid = Grid::new(width, height)?;
        Ok(Self { grid, stacks, tiles, kinds, at_rest, others, free, census, is_outdoors: false })
    }

    #[inline(always)]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    #[inline(always)]
    pub fn stacks(&self) -> &Stacks {
        &self.stacks
    }

    #[inline(always)]
    pub fn size(&self) -> UVec2 {
        self.grid.size()
    }

    pub fn census(&self) -> &Census {
        &self.census
    }

    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    pub fn tile(&self, id: TileId) -> Result<&Tile> {
        self.tiles.get(id.index()).ok_or_else(|| Error::missing("tile", id.0.into()))
    }

    #[inline]
    pub fn content(&self, cell: IVec2) -> &Content {
        &self.kind(cell).content
    }

    #[inline]
    fn kind(&self, cell: IVec2) -> &Kind {
        &self.kinds[usize::from(self.grid.index(cell))]
    }

    #[inline(always)]
    pub fn solids(&self, cell: IVec2) -> Solids<'_> {
        self.stacks.get(self.grid.index(cell))
    }

    /// The solids that a cell would have if nothing in it had moved.
    pub fn solids_at_rest(&self, cell: IVec2) -> Solids<'_> {
        let content = self.content(cell);
        if content.motion == Motion::AtRest {
            self.solids(cell)
        } else {
            self.stacks.get(self.at_rest[content.tile.index()])
        }
    }

    /// The tile must have been checked. What it leaves may come later.
    pub fn add_tile(&mut self, tile: Tile) -> Result<TileId> {
        let index = self.free_index()?;
        let id = TileId(self.tiles.len() as u16);
        self.tiles.push(tile);
        self.at_rest.push(index);
        self.define(index, Content::at_rest(id));
        if id == TileId::EMPTY {
            self.settle(Changed::Anywhere);
        }
        Ok(id)
    }

    /// The tile must have been checked.
    pub fn replace_tile(&mut self, id: TileId, tile: Tile) -> Result<()> {
        if id == TileId::EMPTY && tile.shape != Shape::Open {
            return Err(invalid!("the empty tile must stay open, since it also lies outside the map"));
        }
        self.tiles[id.index()] = tile;
        let summary = |map: &Self, index: usize| {
            let matter = map.grid.matters[index];
            ((matter.flags, matter.low, own(matter.toll)), map.kinds[index].profile)
        };
        let others = self.others.iter().filter(|(content, _)| content.tiles().any(|tile| tile == id));
        let mut has_new_material = false;
        let mut reshaped = Vec::new();
        for index in Vec::from_iter(others.map(|(_, &index)| index).chain([self.at_rest[id.index()]])) {
            let before = summary(self, index.into());
            self.define(index, self.kinds[usize::from(index)].content);
            let now = summary(self, index.into());
            let is_used = self.grid.uses[usize::from(index)] > 0;
            has_new_material |= is_used && before.0 != now.0;
            reshaped.extend((is_used && before.1 != now.1).then_some(index));
        }
        if has_new_material {
            self.grid.refresh();
        }
        let cells: usize = reshaped.iter().map(|&index| self.grid.uses[usize::from(index)] as usize).sum();
        let is_common = cells * (SIDES.len() + 1) > self.grid.cells.len() || (cells > 0 && id == TileId::EMPTY);
        if is_common || self.is_outdoors != self.census.has(Feature::Outdoors) {
            self.settle(Changed::Anywhere);
        } else if cells > 0 && self.is_outdoors {
            self.cells_of(&reshaped).into_iter().for_each(|cell| _ = self.settle(Changed::Round(cell)));
        }
        Ok(())
    }

    fn cells_of(&self, kinds: &[u16]) -> Vec<IVec2> {
        let mut is_wanted = vec![false; self.kinds.len()];
        kinds.iter().for_each(|&index| is_wanted[usize::from(index)] = true);
        let width = self.size().x as usize;
        let cells = self.grid.cells[..self.size().element_product() as usize].iter().enumerate();
        let wanted = cells.filter(|&(_, &index)| is_wanted[usize::from(index)]);
        wanted.map(|(offset, _)| IVec2::new((offset % width) as i32, (offset / width) as i32)).collect()
    }

    /// `None` if the cell held that already.
    pub fn put(&mut self, cell: IVec2, tile: TileId, motion: Motion) -> Result<Option<Changed>> {
        let before = *self.content(cell);
        if (before.tile, before.motion) == (tile, motion) {
            return Ok(None);
        }
        self.hold(cell, Content { tile, motion, ..Content::default() })?;
        Ok(Some(self.settle(Changed::Round(cell))))
    }

    /// [`Self::put`] for filling a whole map, which [`Self::finish_loading`] must follow.
    #[inline]
    pub fn load(&mut self, cell: IVec2, tile: TileId) -> Result<()> {
        let Some(&index) = self.at_rest.get(tile.index()) else { return self.tile(tile).map(drop) };
        if index != self.grid.index(cell) {
            self.grid.load(cell, index);
        }
        Ok(())
    }

    pub fn finish_loading(&mut self) {
        (0..self.kinds.len()).for_each(|index| self.recount(index as u16));
        self.settle(Changed::Anywhere);
    }

    fn hold(&mut self, cell: IVec2, content: Content) -> Result<()> {
        let before = self.grid.index(cell);
        let is_at_rest = content == Content::at_rest(content.tile);
        let index = match if is_at_rest { self.at_rest.get(content.tile.index()) } else { self.others.get(&content) } {
            Some(&index) => index,
            None => {
                // A door in motion keeps its index, so it can move even in a world that has none to spare.
                let is_own = self.grid.uses[usize::from(before)] == 1;
                let own = is_own.then(|| self.others.remove(&self.kinds[usize::from(before)].content)).flatten();
                let index = own.map_or_else(|| self.free_index(), Ok)?;
                self.others.insert(content, index);
                self.define(index, content);
                index
            }
        };
        self.grid.put(cell, index);
        self.recount(before);
        self.recount(index);
        Ok(())
    }

    fn free_index(&mut self) -> Result<u16> {
        let next = self.kinds.len();
        self.free
            .pop()
            .map_or_else(|| within("the number of tiles", next + 1, 0..=limits::TILES).map(|_| next as u16), Ok)
    }

    fn define(&mut self, index: u16, content: Content) {
        let (material, compiled) = content.compile(&self.tiles, self.is_outdoors);
        self.grid.define(index, material);
        self.stacks.define(index, compiled);
        let profile = content.profile(&self.tiles);
        self.kinds.resize(self.grid.matters.len(), Kind::default());
        let usage = self.usage(index, &content).with(Feature::Rooms, profile.is_room());
        let kind = &mut self.kinds[usize::from(index)];
        if kind.is_counted {
            self.census.count(kind.usage, -1);
        }
        *kind = Kind { content, profile, usage, is_counted: self.grid.uses[usize::from(index)] > 0 };
        if kind.is_counted {
            self.census.count(usage, 1);
        }
    }

    fn usage(&self, index: u16, content: &Content) -> Usage {
        let solids = self.stacks.get(index);
        let drawn = || solids.all.iter().filter(|solid| solid.bottom != TOPLESS);
        let has_storeys = content.tiles().any(|tile| !self.tiles[tile.index()].storeys.is_empty());
        let can_part_a_ray = solids.opaque().iter().any(|solid| solid.bottom != BOTTOMLESS && solid.top != TOPLESS);
        Usage::up_to(drawn().map(|solid| solid.top).max().unwrap_or(BOTTOMLESS))
            .with(Feature::Outdoors, content.is_outdoors(&self.tiles))
            .with(Feature::Rich, has_storeys || drawn().any(|solid| solid.has(LEGS)))
            .with(Feature::Panes, solids.stack.panes > solids.stack.parts)
            .with(Feature::RepeatedLayers, can_part_a_ray || solids.stack.panes > solids.stack.parts + 1)
    }

    /// Notices that a kind has got its first cell, or lost its last.
    fn recount(&mut self, index: u16) {
        let kind = &mut self.kinds[usize::from(index)];
        let is_used = self.grid.uses[usize::from(index)] > 0;
        if std::mem::replace(&mut kind.is_counted, is_used) != is_used {
            self.census.count(kind.usage, if is_used { 1 } else { -1 });
            self.free.extend((!is_used).then(|| self.others.remove(&kind.content)).flatten());
        }
    }

    /// Fits the cells round a change. The first cell to be outdoors, or the last, changes them all.
    fn settle(&mut self, mut changed: Changed) -> Changed {
        if self.is_outdoors != self.census.has(Feature::Outdoors) {
            self.is_outdoors ^= true;
            (0..self.kinds.len()).for_each(|index| self.define(index as u16, self.kinds[index].content));
            changed = Changed::Anywhere;
        }
        let can_rise = self.is_outdoors && self.census.has(Feature::Rooms);
        match changed {
            Changed::Round(cell) if can_rise || !self.others.is_empty() => {
                SIDES.iter().map(|side| cell + side.normal()).chain([cell]).for_each(|cell| self.fit(cell));
            }
            Changed::Anywhere if can_rise || self.others.keys().any(|content| content.rises != [None; 4]) => {
                all_cells(self.size()).for_each(|cell| self.fit(cell));
            }
            _ => {}
        }
        changed
    }

    #[inline]
    fn fit(&mut self, cell: IVec2) {
        let Kind { content, profile, .. } = self.kind(cell);
        let rise = |beside: IVec2| profile.rise(&self.kind(beside).profile, &self.kinds[0].profile);
        let rises = if self.is_outdoors { SIDES.map(|side| rise(cell + side.normal())) } else { [None; 4] };
        if rises != content.rises && self.grid.contains(cell) {
            let bare = Content { rises: [None; 4], ..*content };
            // A world that has used every index must still open, so there the cell goes unfitted.
            let _ = self.hold(cell, Content { rises, ..bare }).or_else(|_| self.hold(cell, bare));
        }
    }
}
