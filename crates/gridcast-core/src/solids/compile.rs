//! Turns what a cell holds into its solids, and into its material for the flat queries.

use std::ops::Range;

use glam::IVec2;

use super::fitting::{Profile, Rise};
use super::records::*;
use crate::fixed::{self, ONE, mul_shift};
use crate::grid::Material;
use crate::grid::material::{LEGS, MIRRORED};
use crate::pose::Face;
use crate::tile::{Axis, Opening, Shape, Tile, TileId};

pub const SIDES: [Face; 4] = [Face::North, Face::East, Face::South, Face::West];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Motion {
    #[default]
    AtRest,
    /// A door that is this far open, Q16.
    Ajar(i32),
    /// A wall that is `slide` (Q16) from filling the cell, over another tile. Sight and blasts meet it in one cell.
    Sliding { slide: [i32; 2], over: TileId, fills: bool },
}

/// What a cell holds. Its solids follow from this and from the tiles that it names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Content {
    pub tile: TileId,
    pub motion: Motion,
    /// One for each of [`SIDES`].
    pub rises: [Option<Rise>; 4],
}

#[derive(Default)]
pub struct Compiled {
    pub slabs: Vec<Solid>,
    pub parts: Vec<Solid>,
    pub panes: Vec<Solid>,
    pub id: u32,
    pub ground: i32,
}

fn bit(traits: u32, is_set: bool) -> u32 {
    if is_set { traits } else { 0 }
}

impl Content {
    pub fn at_rest(tile: TileId) -> Self {
        Self { tile, ..Self::default() }
    }

    /// The tile that gives the cell its floor and ceiling.
    pub fn room(&self) -> TileId {
        if let Motion::Sliding { over, .. } = self.motion { over } else { self.tile }
    }

    pub fn tiles(&self) -> impl Iterator<Item = TileId> {
        self.rises.into_iter().flatten().map(|rise| rise.back).chain([self.tile, self.room()])
    }

    pub fn profile(&self, tiles: &[Tile]) -> Profile {
        Profile::of(self.room(), &tiles[self.room().index()])
    }

    /// A world is outdoors if any of its cells makes it so. Only there do walls and ceilings have tops.
    pub fn is_outdoors(&self, tiles: &[Tile]) -> bool {
        [self.tile, self.room()]
            .map(|id| &tiles[id.index()])
            .iter()
            .any(|tile| tile.ceiling.is_none() || tile.sets_roof())
    }

    pub fn compile(&self, tiles: &[Tile], is_outdoors: bool) -> (Material, Compiled) {
        let tile = &tiles[self.tile.index()];
        let cell = Cell { content: self, tiles, tile, room: &tiles[self.room().index()], is_outdoors };
        let ground = fixed::length(cell.room.floor_height);
        let mut compiled = Compiled { id: u32::from(self.tile.0) + 1, ground, ..Compiled::default() };
        cell.add_slabs(&mut compiled);
        let material = cell.add_standing(if tile.see_through { &mut compiled.panes } else { &mut compiled.parts });
        (material, compiled)
    }
}

struct Cell<'a> {
    content: &'a Content,
    tiles: &'a [Tile],
    tile: &'a Tile,
    room: &'a Tile,
    is_outdoors: bool,
}

impl Cell<'_> {
    fn slab(&self, heights: Range<i32>, traits: u32) -> Solid {
        Solid {
            traits: traits | side_traits(self.tile),
            side_tile: self.content.tile.0.into(),
            flat_tile: self.content.room().0.into(),
            ..Solid::slab(heights.start, heights.end)
        }
    }

    fn top(&self, height: f64) -> i32 {
        if self.is_outdoors { fixed::length(height) } else { TOPLESS }
    }

    fn add_slabs(&self, out: &mut Compiled) {
        let Self { tile, room, .. } = *self;
        let top = self.top(room.top());
        let mut cover = None;
        if room.is_wall() {
            cover = Some(self.slab(BOTTOMLESS..top, WALL | own_top_traits(tile)));
        } else {
            let jambs = tile.axis().filter(|_| tile.jamb.is_some()).map_or(0, |axis| JAMBS << axis.along().x);
            let glow = bit(GLOWING_TOP, tile.emissive && tile.shape == Shape::Open);
            out.slabs.push(self.slab(BOTTOMLESS..fixed::length(room.floor_height), WALKABLE | jambs | glow));
            if room.ceiling.is_some() {
                // A moving wall that can be stood on bears its rider through the ceiling.
                let is_walkable = room.roof.is_some() || tile.roof.is_some() && tile.top() >= room.ceiling_height;
                cover = Some(self.slab(fixed::length(room.ceiling_height)..top, roof_traits(is_walkable)));
            }
        }
        if let Some(mut cover) = cover {
            let rises = self.content.rises;
            [cover.north, cover.east, cover.south, cover.west] = rises.map(|rise| rise.map_or(top, |rise| rise.top));
            out.slabs.push(cover);
            out.parts
                .extend(SIDES.into_iter().zip(rises).filter_map(|(side, rise)| Some(self.sheet(side, top, rise?))));
        }
        if self.is_outdoors {
            out.slabs.push(Solid::SKY);
        }
    }

    fn sheet(&self, side: Face, bottom: i32, Rise { top, back }: Rise) -> Solid {
        Solid {
            low: side.normal().max(IVec2::ZERO) * ONE,
            high: (side.normal().min(IVec2::ZERO) + 1) * ONE,
            traits: ROOF | WALKABLE | side_traits(&self.tiles[back.index()]),
            side_tile: back.0.into(),
            ..self.slab(bottom..top, 0)
        }
    }

    /// What stands on the floor, as if it filled the cell.
    fn standing(&self) -> Solid {
        let Self { tile, room, .. } = *self;
        let is_ridden = self.content.room() != self.content.tile && tile.roof.is_some();
        let (heights, traits) = match room.ceiling {
            _ if tile.see_through => {
                let heights = fixed::length(room.floor_height)..fixed::length(room.ceiling_height);
                (heights, PANE | bit(UNCLIMBABLE, room.ceiling.is_none()))
            }
            Some(_) if !is_ridden => (BOTTOMLESS..self.top(room.ceiling_height), 0),
            _ => (BOTTOMLESS..self.top(tile.top().max(room.floor_height)), own_top_traits(tile)),
        };
        let solid = self.slab(heights, traits);
        Solid { traits: solid.traits & !FRAME, flat_tile: solid.side_tile, ..solid }
    }

    fn add_standing(&self, out: &mut Vec<Solid>) -> Material {
        let whole = self.tile.material();
        let solid = self.standing();
        match (self.content.motion, self.tile.shape) {
            (Motion::Sliding { slide, fills, .. }, _) => {
                let slide = IVec2::from(slide);
                let low = slide.max(IVec2::ZERO);
                let high = (slide + ONE).min(IVec2::splat(ONE));
                if low.cmpeq(high).any() {
                    return Material::OPEN;
                }
                out.push(Solid { low, high, slide, traits: solid.traits | MOVING, ..solid });
                whole.boxed(low, high, fills)
            }
            (Motion::Ajar(openness), Shape::Door(axis)) => self.add_door(solid, axis, openness, out),
            (_, Shape::Door(axis)) => self.add_door(solid, axis, 0, out),
            (_, Shape::Thin(axis)) => {
                let leaf = leaf(solid, axis, 0..ONE, 0);
                out.push(leaf);
                whole.boxed(leaf.low, leaf.high, true)
            }
            (_, Shape::Wedge(corner)) => {
                let wedge = whole.wedged(corner.faces());
                out.push(Solid { traits: solid.traits | wedge.0.flags & LEGS, ..solid });
                wedge
            }
            (_, shape) => {
                out.extend((shape == Shape::Block && self.tile.see_through).then_some(solid));
                whole
            }
        }
    }

    fn add_door(&self, mut solid: Solid, axis: Axis, openness: i32, out: &mut Vec<Solid>) -> Material {
        if openness == ONE {
            return Material::OPEN;
        }
        let tile = self.tile;
        solid.traits |= LEAF | if tile.opens == Opening::SlideBack { READS_FORWARD } else { READS_BACKWARD };
        let fills = openness < ONE / 2;
        let half = openness / 2;
        let mut material = tile.material();
        let last = match tile.opens {
            Opening::Slide => leaf(solid, axis, openness..ONE, openness),
            Opening::SlideBack => leaf(solid, axis, 0..ONE - openness, -openness),
            Opening::Split if half > 0 => {
                out.push(leaf(solid, axis, 0..ONE / 2 - half, -half));
                material.0.flags |= MIRRORED;
                leaf(solid, axis, ONE / 2 + half..ONE, half)
            }
            Opening::Rise if openness > 0 => {
                let floor = fixed::length(tile.floor_height);
                let top = if solid.top == TOPLESS { fixed::length(tile.ceiling_height) } else { solid.top };
                let lift = mul_shift((top - floor) as u32, openness as u32, 16) as i32;
                material = if fills { material } else { Material::OPEN };
                Solid { bottom: floor + lift, lift, ..leaf(solid, axis, 0..ONE, 0) }
            }
            _ => leaf(solid, axis, 0..ONE, 0),
        };
        out.push(last);
        material.boxed(last.low, last.high, fills)
    }
}

/// A stretch of the line through the middle of a cell.
fn leaf(solid: Solid, axis: Axis, stretch: Range<i32>, slide: i32) -> Solid {
    let along = axis.along();
    let middle = (IVec2::ONE - along) * (ONE / 2);
    Solid { low: middle + along * stretch.start, high: middle + along * stretch.end, slide: along * slide, ..solid }
}

fn side_traits(tile: &Tile) -> u32 {
    let is_framed = tile.jamb.is_some() && tile.axis().is_some();
    bit(FRAME, is_framed) | bit(GLOWING_SIDES, tile.emissive && tile.shape != Shape::Open)
}

fn roof_traits(is_walkable: bool) -> u32 {
    ROOF | if is_walkable { WALKABLE } else { UNCLIMBABLE }
}

fn own_top_traits(tile: &Tile) -> u32 {
    roof_traits(tile.roof.is_some()) | bit(GLOWING_TOP, tile.emissive)
}
