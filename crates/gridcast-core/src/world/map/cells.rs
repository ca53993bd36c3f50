//! Keeps each cell's material and solids in step with what it holds, and with its neighbours.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::{IVec2, UVec2};

use super::reshapings::Reshapings;
use crate::error::{Result, within};
use crate::grid::material::LEGS;
use crate::grid::{Grid, Terrain, all_cells};
use crate::limits;
use crate::solids::content::{Content, Holding, Motion, Rules, SIDES};
use crate::solids::fitting::Profile;
use crate::solids::pile::Pile;
use crate::solids::records::*;
use crate::solids::table::{Solids, Stacks};
use crate::tile::TileId;
use crate::world::census::{Census, Feature, Usage};

/// Where solids may differ after an edit.
#[derive(Clone, Copy)]
pub enum Changed {
    /// In a cell and the four beside it.
    Round(IVec2),
    Anywhere,
}

/// A distinct content.
#[derive(Clone, Default)]
pub(super) struct Kind {
    pub content: Content,
    pub profile: Profile,
    usage: Usage,
    is_counted: bool,
}

/// A cell holds the index of its kind, which is also that of its stack, and of its material on every floor.
#[derive(Clone)]
pub struct Map {
    pub(super) grid: Grid,
    /// Those of the further floors, each made when a query first needs it.
    pub(super) upper_grids: Vec<OnceLock<Grid>>,
    stacks: Stacks,
    pub(super) rules: Rules,
    pub(super) kinds: Vec<Kind>,
    /// The kind of each tile at rest and alone. It lasts, while the others go with their last cell.
    pub(super) at_rest: Vec<u16>,
    pub(super) others: BTreeMap<Content, u16>,
    free: Vec<u16>,
    /// Of the kinds that cells have.
    census: Census,
    pub(super) reshapings: Reshapings,
}

impl Map {
    /// It needs its empty tile before anything else.
    pub fn new(width: u32, height: u32, eye_height: f64) -> Result<Self> {
        let (upper_grids, stacks, kinds, at_rest, others, free, census, reshapings) = Default::default();
        let grid = Grid::new(width, height)?;
        let rules = Rules { floors: vec![0.0], eye_height, ..Rules::default() };
        Ok(Self { grid, upper_grids, stacks, rules, kinds, at_rest, others, free, census, reshapings })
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

    /// It grows with every change to a cell or a stack. Matters and solids are written only together with a stack.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.grid.cells.journal().cursor().edits + self.stacks.stacks.journal().cursor().edits
    }

    pub fn reshapings(&self) -> &Reshapings {
        &self.reshapings
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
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
    pub fn solids_at_rest(&self, cell: IVec2) -> Vec<Solid> {
        let content = self.content(cell);
        let moved = content.holdings().filter(|(_, holding)| holding.motion != Motion::AtRest);
        let rested = moved.fold(None, |rested: Option<Content>, (floor, holding)| {
            Some(rested.as_ref().unwrap_or(content).with(floor, Some(Holding::at_rest(holding.tile))))
        });
        rested.map_or_else(|| self.solids(cell).all.to_vec(), |content| Pile::new(&content, &self.rules).solids)
    }

    /// `None` if the cell held that already.
    pub fn put(&mut self, cell: IVec2, floor: usize, holding: Option<Holding>) -> Result<Option<Changed>> {
        if self.content(cell).on(floor) == holding {
            return Ok(None);
        }
        self.hold(cell, self.content(cell).with(floor, holding))?;
        Ok(Some(self.settle(Changed::Round(cell))))
    }

    /// [`Self::put`] for filling a whole floor, which [`Self::finish_loading`] must follow. The tile must exist.
    #[inline]
    pub fn load(&mut self, cell: IVec2, floor: usize, tile: Option<TileId>) -> Result<()> {
        let index = match tile {
            Some(tile) if self.upper_grids.is_empty() => self.at_rest[tile.index()],
            _ => self.index_for_loading(cell, floor, tile.map(Holding::at_rest))?,
        };
        if index != self.grid.index(cell) {
            self.grid.load(cell, index);
        }
        Ok(())
    }

    #[inline(never)]
    fn index_for_loading(&mut self, cell: IVec2, floor: usize, holding: Option<Holding>) -> Result<u16> {
        if self.content(cell).on(floor) == holding {
            return Ok(self.grid.index(cell));
        }
        let content = self.content(cell).with(floor, holding);
        self.find(&content).map_or_else(|| self.free_index().map(|index| self.introduce(index, content)), Ok)
    }

    pub fn finish_loading(&mut self) {
        self.forget_upper_grids();
        self.reshapings.note_everywhere();
        (0..self.kinds.len()).for_each(|index| self.recount(index as u16));
        self.settle(Changed::Anywhere);
    }

    pub(super) fn forget_upper_grids(&mut self) {
        self.upper_grids.fill_with(OnceLock::new);
    }

    fn find(&self, content: &Content) -> Option<u16> {
        let tile = content.ground.tile;
        if *content == Content::at_rest(tile) { self.at_rest.get(tile.index()) } else { self.others.get(content) }
            .copied()
    }

    fn introduce(&mut self, index: u16, content: Content) -> u16 {
        self.others.insert(content.clone(), index);
        self.define(index, content);
        index
    }

    fn hold(&mut self, cell: IVec2, content: Content) -> Result<()> {
        let before = self.grid.index(cell);
        let mut replaced = None;
        let index = match self.find(&content) {
            Some(index) => index,
            None => {
                replaced = Some(self.stacks.get(before).all.to_vec());
                // A door in motion keeps its index, so it can move even in a world that has none to spare.
                let is_own = self.grid.uses[usize::from(before)] == 1;
                let own = is_own.then(|| self.others.remove(&self.kinds[usize::from(before)].content)).flatten();
                let index = own.map_or_else(|| self.free_index(), Ok)?;
                self.introduce(index, content)
            }
        };
        self.reshapings.note(
            cell,
            replaced.as_deref().unwrap_or(self.stacks.get(before).all),
            self.stacks.get(index).all,
        );
        self.grid.put(cell, index);
        self.upper_grids.iter_mut().filter_map(OnceLock::get_mut).for_each(|grid| grid.put(cell, index));
        self.recount(before);
        self.recount(index);
        Ok(())
    }

    pub(super) fn free_index(&mut self) -> Result<u16> {
        let next = self.kinds.len();
        let what = if self.upper_grids.is_empty() {
            "the number of tiles"
        } else {
            "the number of tiles and of piles of them"
        };
        self.free.pop().map_or_else(|| within(what, next + 1, 0..=limits::TILES).map(|_| next as u16), Ok)
    }

    pub(super) fn define(&mut self, index: u16, content: Content) {
        let pile = Pile::new(&content, &self.rules);
        let grids = [Some(&mut self.grid)].into_iter().chain(self.upper_grids.iter_mut().map(OnceLock::get_mut));
        for (floor, grid) in grids.enumerate().filter_map(|(floor, grid)| Some((floor, grid?))) {
            let (material, pieces) = pile.material(&content, &self.rules, floor);
            grid.define(index, material, &pieces);
        }
        self.stacks.define(index, pile.stack, &pile.solids);
        let profile = content.profile(&self.rules);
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

    /// Compiles every kind again, after a change to the rules.
    pub(super) fn define_all(&mut self) {
        self.reshapings.note_everywhere();
        (0..self.kinds.len()).for_each(|index| self.define(index as u16, self.kinds[index].content.clone()));
    }

    fn usage(&self, index: u16, content: &Content) -> Usage {
        let solids = self.stacks.get(index);
        let drawn = || solids.all.iter().filter(|solid| solid.bottom != TOPLESS);
        let any = |traits: u32| drawn().any(|solid| solid.has(traits));
        let has = |test: fn(&crate::tile::Tile) -> bool| content.tiles().any(|tile| test(self.rules.tile(tile)));
        let can_part_a_ray = solids.opaque().any(|solid| solid.bottom != BOTTOMLESS && solid.top != TOPLESS);
        let is_tall = any(SLOPED | BOX | MIRROR_SIDES | MIRROR_TOP) || has(|tile| tile.texture_size.is_some());
        Usage::up_to(drawn().map(|solid| solid.top).max().unwrap_or(BOTTOMLESS))
            .with(Feature::Outdoors, content.is_outdoors(&self.rules))
            .with(Feature::Rich, any(LEGS) || has(|tile| !tile.storeys.is_empty()))
            .with(Feature::Tall, is_tall || !content.upper.is_empty())
            .with(Feature::Slopes, any(SLOPED))
            .with(Feature::Mirrors, any(MIRROR_SIDES | MIRROR_TOP))
            .with(Feature::Panes, any(PANE))
            .with(Feature::RepeatedLayers, can_part_a_ray || drawn().filter(|solid| solid.has(PANE)).count() > 1)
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
    pub(super) fn settle(&mut self, mut changed: Changed) -> Changed {
        if self.rules.is_outdoors != self.census.has(Feature::Outdoors) {
            self.rules.is_outdoors ^= true;
            self.define_all();
            changed = Changed::Anywhere;
        }
        let can_rise = self.rules.is_outdoors && self.census.has(Feature::Rooms);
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
        let rises = if self.rules.is_outdoors { SIDES.map(|side| rise(cell + side.normal())) } else { [None; 4] };
        if rises != content.rises && self.grid.contains(cell) {
            let bare = Content { rises: [None; 4], ..content.clone() };
            // A world that has used every index must still open, so there the cell goes unfitted.
            let _ = self.hold(cell, Content { rises, ..bare.clone() }).or_else(|_| self.hold(cell, bare));
        }
    }
}
