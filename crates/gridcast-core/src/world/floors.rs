//! A world's floors, and the heights at which things stand on them.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3, IVec2};

use super::map::{Changed, FloorCell};
use super::sprites::sprite::{Placement, SpriteId};
use super::state::World;
use crate::error::Result;
use crate::fixed;
use crate::grid::Grid;
use crate::solids::outline::{HAIR, cells_between, in_cells};
use crate::solids::records::{BOX, SLOPED, Solid, WALKABLE, WALL};

/// How far below a surface something may be and still count as on it, and how far above it a sprite may hover.
const SUNK: f64 = 1.0 / 8.0;
const HOVERING: f64 = 1.0 / 4.0;

impl World {
    /// The height of each floor, by its number. Floor 0 is at zero.
    pub fn floors(&self) -> &[f64] {
        &self.map.rules().floors
    }

    /// Adds a further floor with nothing on it, and returns its number. Its tiles' heights count from `height`.
    ///
    /// ```
    /// # use gridcast_core::*;
    /// let mut world = World::new(5, 3)?;
    /// let upstairs = world.add_floor(1.125)?;
    /// world.set_cell(FloorCell::new([2, 1], upstairs), TileId::EMPTY)?;
    /// assert_eq!(world.floor_height_on(upstairs, [2.5, 1.5]), Some(1.125));
    /// assert_eq!(world.floor_height_on(upstairs, [3.5, 1.5]), None);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add_floor(&mut self, height: f64) -> Result<usize> {
        self.map.add_floor(height)
    }

    /// Gives a further floor another height. Sprites stay where they are.
    pub fn move_floor(&mut self, floor: usize, height: f64) -> Result<()> {
        self.map.move_floor(floor, height).map(|()| self.follow_map(Changed::Anywhere))
    }

    /// The materials of a floor, for rays, scans, sight and blasts.
    pub fn floor_grid(&self, floor: usize) -> Result<&Grid> {
        self.map.floor_grid(floor)
    }

    /// The floor that a point (x, y and height) is on: the highest that has a tile at or below it, there or beside it.
    pub fn floor_at(&self, point: impl Into<DVec3>) -> usize {
        let point =
            point.into().clamp(DVec3::splat(-crate::limits::COORDINATE), DVec3::splat(crate::limits::COORDINATE));
        let near = cells_between(point.truncate() - 1.0, point.truncate() + 1.0);
        let holdings = near.flat_map(|cell| self.map.content(cell).upper.iter().copied());
        let below =
            holdings.filter(|&(floor, holding)| in_cells(self.map.rules().level(floor, holding)) <= point.z + SUNK);
        below.map(|(floor, _)| floor).max_by(|&a, &b| self.floors()[a].total_cmp(&self.floors()[b])).unwrap_or(0)
    }

    /// The height of floor 0 at a point. On a box that rests there, or on a wall or wedge that has a `roof`, that is its top.
    pub fn floor_height(&self, position: impl Into<DVec2>) -> f64 {
        in_cells(self.ground(position.into()))
    }

    /// [`Self::floor_height`] on any floor; `None` where a further floor has nothing.
    pub fn floor_height_on(&self, floor: usize, position: impl Into<DVec2>) -> Option<f64> {
        self.ground_on(floor, position.into()).map(in_cells)
    }

    /// [`Self::floor_height`], Q16.
    #[inline]
    pub(crate) fn ground(&self, position: DVec2) -> i32 {
        let solids = self.map.solids(position.floor().as_ivec2());
        let is_plain = solids.standing().is_empty() && !solids.all[0].has(WALL);
        if is_plain { solids.stack.ground } else { self.ground_on(0, position).unwrap_or(0) }
    }

    fn ground_on(&self, floor: usize, position: DVec2) -> Option<i32> {
        let cell = position.floor().as_ivec2();
        let level = self.map.rules().level(floor, self.map.holding(FloorCell { cell, floor })?);
        let is_within =
            |solid: &Solid, hair: f64| solid.whole_outline(cell).holds(position + DVec2::new(hair, hair / 2.0));
        let solids = self.map.solids(cell);
        let parts = solids.standing().iter().filter(|part| match part.has(SLOPED | BOX) {
            true => is_within(part, 0.0),
            false => is_within(part, HAIR) && is_within(part, -HAIR),
        });
        let under = solids.slabs().iter().chain(parts).filter(|solid| solid.floor() == floor && solid.has(WALKABLE));
        let climb = |&height: &i32| {
            let resting = under.clone().filter(|solid| solid.bottom <= if solid.has(BOX) { height } else { level });
            resting.map(|solid| fixed::length(solid.heights_at(cell, position)[1])).max().filter(|&top| top > height)
        };
        std::iter::successors(Some(level), climb).last()
    }

    /// The solids of a point's cell that it is over or in, each with the height of its top there.
    pub(crate) fn tops_at(&self, position: DVec2) -> impl Iterator<Item = (&Solid, f64)> {
        let cell = position.floor().as_ivec2();
        let under = self.map.solids(cell).opaque().filter(move |solid| solid.outline(cell).holds(position));
        under.map(move |solid| (solid, solid.heights_at(cell, position)[1]))
    }

    /// The highest top that is not above a point.
    pub(crate) fn top_beneath(&self, point: DVec3) -> Option<(&Solid, f64)> {
        self.tops_at(point.truncate()).filter(|&(_, top)| top <= point.z).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The sprites that stand or lie on some of a cell's solids, each with the height of that top.
    pub(super) fn riders(
        &self,
        FloorCell { cell, floor }: FloorCell,
        bears: impl Fn(&Solid) -> bool,
    ) -> Vec<(SpriteId, f64)> {
        let rider = |id: SpriteId| {
            let sprite = self.sprite(id).filter(|sprite| sprite.position.floor().as_ivec2() == cell)?;
            let mut wades =
                self.map.solids(cell).all.iter().filter(|solid| solid.floor() == floor).map(|solid| solid.wade);
            let reach = SUNK + in_cells(wades.find(|&wade| wade > 0).unwrap_or(0));
            let (solid, top) = self.top_beneath(sprite.position.extend(sprite.bottom + reach))?;
            let is_hung = matches!(sprite.placement, Placement::Wall | Placement::Ceiling);
            (solid.floor() == floor && bears(solid) && !is_hung && sprite.bottom <= top + HOVERING).then_some((id, top))
        };
        BTreeSet::from_iter(self.sprites.in_cell(cell)).into_iter().map(SpriteId).filter_map(rider).collect()
    }

    /// Lets a sprite fall from a top that was at `height`.
    pub(super) fn drop_sprite(&mut self, id: SpriteId, height: f64) -> Result<()> {
        let position = self.require_sprite(id)?.position;
        let landing = self.top_beneath(position.extend(height)).map_or(height, |(_, top)| top);
        self.edit_sprite(id, |sprite| sprite.bottom += landing - height)
    }

    /// The cells round a cell that hold the same tile on its floor, joined by their sides, and that cell first.
    pub(super) fn platform(&self, start: FloorCell) -> Vec<FloorCell> {
        let mut found = vec![start];
        let mut known = BTreeSet::from([start]);
        let mut done = 0;
        while let Some(&cell) = found.get(done) {
            let beside = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell.beside(step));
            found
                .extend(beside.into_iter().filter(|&cell| self.holds(cell) == self.holds(start) && known.insert(cell)));
            done += 1;
        }
        found
    }
}
