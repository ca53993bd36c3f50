//! Turns what a cell holds on one floor into solids, and into its material for the flat queries.

use std::ops::Range;

use glam::{DVec2, IVec2};

use super::content::{Holding, Motion, Rules, SIDES};
use super::fitting::Rise;
use super::records::*;
use crate::fixed::{self, ONE, mul_shift};
use crate::grid::Material;
use crate::grid::material::{LEGS, MIRRORED};
use crate::pose::Face;
use crate::tile::{Axis, Opening, Shape, Tile};

/// The solids of one floor or of several, not yet joined.
#[derive(Default)]
pub struct Shapes {
    pub slabs: Vec<Solid>,
    pub standing: Vec<Solid>,
}

/// A top or a bottom: the height of its lowest corner, and its slope.
#[derive(Clone, Copy)]
struct Plane(i32, IVec2);

impl Plane {
    fn level(height: i32) -> Self {
        Self(height, IVec2::ZERO)
    }

    fn highest(self) -> i32 {
        self.0 + self.1.abs().element_sum()
    }
}

fn bit(traits: u32, is_set: bool) -> u32 {
    if is_set { traits } else { 0 }
}

/// A cell on one floor.
pub struct Cell<'a> {
    rules: &'a Rules,
    floor: usize,
    holding: Holding,
    tile: &'a Tile,
    room: &'a Tile,
    /// The height of the floor that its tiles' heights count from.
    base: i32,
}

impl<'a> Cell<'a> {
    pub fn new(rules: &'a Rules, floor: usize, holding: Holding) -> Self {
        let base = fixed::length(rules.floors[floor]);
        Self { rules, floor, holding, tile: rules.tile(holding.tile), room: rules.tile(holding.room()), base }
    }

    /// Adds its solids, and returns its material with no regard to boxes.
    pub fn compile(&self, rises: [Option<Rise>; 4], out: &mut Shapes) -> Material {
        self.add_slabs(rises, out);
        self.add_boxes(&mut out.standing);
        self.add_standing(&mut out.standing)
    }

    /// The height at which all that it holds begins.
    pub fn lowest(&self) -> i32 {
        self.underside().0
    }

    fn plane(&self, height: f64, slope: DVec2) -> Plane {
        Plane(self.base + fixed::length(height), fixed::vector(slope, 16))
    }

    fn ground(&self) -> Plane {
        Plane(self.rules.level(self.floor, self.holding), fixed::vector(self.room.floor_slope, 16))
    }

    fn underside(&self) -> Plane {
        let Plane(height, slope) = self.ground();
        let thickness = if self.room.slab { fixed::length(self.room.thickness) } else { 0 };
        if self.floor == 0 { Plane::level(BOTTOMLESS) } else { Plane(height - thickness, slope) }
    }

    fn ceiling(&self) -> Plane {
        self.plane(self.room.ceiling_height, self.room.ceiling_slope)
    }

    fn or_topless(&self, top: Plane) -> Plane {
        if self.rules.is_outdoors { top } else { Plane::level(TOPLESS) }
    }

    fn solid(&self, bottom: Plane, top: Plane, traits: u32) -> Solid {
        let slopes = bit(SLOPED_BOTTOM, bottom.1 != IVec2::ZERO) | bit(SLOPED_TOP, top.1 != IVec2::ZERO);
        let scale = bit(OWN_SCALE, self.tile.texture_size.is_some() || self.room.texture_size.is_some());
        Solid {
            bottom_slope: bottom.1,
            top_slope: top.1,
            traits: traits | side_traits(self.tile) | slopes | scale | (self.floor as u32) << FLOOR_SHIFT,
            side_row: self.rules.rows[self.holding.tile.index()].start,
            flat_row: self.rules.rows[self.holding.room().index()].start,
            base: self.base,
            id: u32::from(self.holding.tile.0) + 1,
            ..Solid::slab(bottom.0, top.highest())
        }
    }

    fn lifted(&self, solid: Solid) -> Solid {
        let lift = self.holding.lift();
        Solid { lift, base: solid.base + lift, traits: solid.traits | bit(LIFT, self.tile.lift.is_some()), ..solid }
    }

    fn add_slabs(&self, rises: [Option<Rise>; 4], out: &mut Shapes) {
        let Self { tile, room, .. } = *self;
        let top = self.or_topless(self.plane(room.top(), room.top_slope()));
        if room.is_wall() {
            return self.add_cover(
                self.solid(self.underside(), top, WALL | UNDERSIDE | own_top_traits(tile)),
                rises,
                out,
            );
        }
        if self.floor == 0 || room.slab {
            let jambs = tile.axis().filter(|_| tile.jamb.is_some()).map_or(0, |axis| JAMBS << axis.along().x);
            let glow = bit(GLOWING_TOP, tile.emissive && tile.shape == Shape::Open);
            let traits = WALKABLE | UNDERSIDE | jambs | glow | bit(MIRROR_TOP, share(room.floor_mirror) > 0);
            let floor = self.solid(self.underside(), self.ground(), traits);
            out.add_slab(self.lifted(Solid { wade: fixed::length(room.wade), ..floor }));
        }
        if room.ceiling.is_some() {
            // A moving wall that can be stood on bears its rider through the ceiling.
            let is_walkable = room.roof.is_some() || tile.roof.is_some() && tile.top() >= room.ceiling_height;
            self.add_cover(self.solid(self.ceiling(), top, roof_traits(is_walkable)), rises, out);
        }
    }

    fn add_cover(&self, mut cover: Solid, rises: [Option<Rise>; 4], out: &mut Shapes) {
        let top = cover.top;
        let rises = rises.map(|rise| rise.filter(|rise| rise.top > top));
        [cover.north, cover.east, cover.south, cover.west] = rises.map(|rise| rise.map_or(top, |rise| rise.top));
        out.add_slab(cover);
        out.standing.extend(SIDES.into_iter().zip(rises).filter_map(|(side, rise)| Some(self.sheet(side, top, rise?))));
    }

    fn sheet(&self, side: Face, bottom: i32, Rise { top, back }: Rise) -> Solid {
        let solid = self.solid(Plane::level(bottom), Plane::level(top), 0);
        Solid {
            low: side.normal().max(IVec2::ZERO) * ONE,
            high: (side.normal().min(IVec2::ZERO) + 1) * ONE,
            traits: ROOF | WALKABLE | side_traits(self.rules.tile(back)),
            side_row: self.rules.rows[back.index()].start,
            ..solid
        }
    }

    fn add_boxes(&self, out: &mut Vec<Solid>) {
        let first_row = self.rules.rows[self.holding.tile.index()].start + 1;
        for (cuboid, row) in self.tile.boxes.iter().zip(first_row..) {
            let slide =
                if let Motion::Sliding { slide, .. } = self.holding.motion { slide.into() } else { IVec2::ZERO };
            let [bottom, top] = [cuboid.from.z, cuboid.to.z].map(|z| Plane::level(self.ground().0 + fixed::length(z)));
            let [low, high] = [cuboid.from, cuboid.to].map(|corner| fixed::vector(corner.truncate(), 16) + slide);
            let solid = self.solid(bottom, top, BOX | WALKABLE | bit(GLOWING_SIDES | GLOWING_TOP, self.tile.emissive));
            let solid = Solid { slide, traits: solid.traits & !FRAME, side_row: row, flat_row: row, ..solid };
            let solid = Solid { low: low.max(IVec2::ZERO), high: high.min(IVec2::splat(ONE)), ..solid };
            out.extend(solid.low.cmple(solid.high).all().then(|| self.lifted(solid)));
        }
    }

    /// What stands on the floor, as if it filled the cell.
    fn standing(&self) -> Solid {
        let Self { tile, room, .. } = *self;
        let is_ridden = self.holding.room() != self.holding.tile && tile.roof.is_some();
        let foot = if self.floor == 0 && !tile.see_through { Plane::level(BOTTOMLESS) } else { self.ground() };
        let own_top = self.plane(tile.top().max(room.floor_height), tile.top_slope());
        let solid = match room.ceiling {
            _ if tile.see_through => self.solid(foot, self.ceiling(), PANE | bit(UNCLIMBABLE, room.ceiling.is_none())),
            Some(_) if !is_ridden => self.solid(foot, self.or_topless(self.ceiling()), UNDERSIDE),
            _ => self.solid(foot, self.or_topless(own_top), UNDERSIDE | own_top_traits(tile)),
        };
        Solid { traits: solid.traits & !FRAME, flat_row: solid.side_row, ..solid }
    }

    fn add_standing(&self, out: &mut Vec<Solid>) -> Material {
        let whole = self.tile.material();
        let solid = self.standing();
        match (self.holding.motion, self.tile.shape) {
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
                let floor = self.ground().0;
                let top = if solid.top == TOPLESS { self.ceiling().highest() } else { solid.top };
                let lift = mul_shift((top - floor) as u32, openness as u32, 16) as i32;
                material = if fills { material } else { Material::OPEN };
                let risen =
                    Solid { bottom: floor + lift, lift, base: self.base + lift, ..leaf(solid, axis, 0..ONE, 0) };
                Solid { bottom_slope: IVec2::ZERO, traits: risen.traits & !(SLOPED_BOTTOM | UNDERSIDE), ..risen }
            }
            _ => leaf(solid, axis, 0..ONE, 0),
        };
        out.push(last);
        material.boxed(last.low, last.high, fills)
    }
}

impl Shapes {
    /// What slopes is a part. Where it must have no end, or be a wall, it gets a level core too.
    fn add_slab(&mut self, solid: Solid) {
        if !solid.has(SLOPED) {
            return self.slabs.push(solid);
        }
        self.standing.push(solid);
        let bottom = solid.bottom + solid.bottom_slope.abs().element_sum();
        let top = solid.top - solid.top_slope.abs().element_sum();
        if bottom < top && (solid.has(WALL) || bottom == BOTTOMLESS || top == TOPLESS) {
            let level = Solid { bottom_slope: IVec2::ZERO, top_slope: IVec2::ZERO, ..solid };
            self.slabs.push(Solid { bottom, traits: solid.traits & !SLOPED, ..level }.up_to(top));
        }
    }
}

/// A mirror's share, Q8.
pub fn share(mirror: f64) -> u32 {
    fixed::round_to(mirror, 8) as u32
}

/// A stretch of the line through the middle of a cell.
fn leaf(solid: Solid, axis: Axis, stretch: Range<i32>, slide: i32) -> Solid {
    let along = axis.along();
    let middle = (IVec2::ONE - along) * (ONE / 2);
    Solid { low: middle + along * stretch.start, high: middle + along * stretch.end, slide: along * slide, ..solid }
}

fn side_traits(tile: &Tile) -> u32 {
    let is_framed = tile.jamb.is_some() && tile.axis().is_some();
    let glows = tile.emissive && tile.shape != Shape::Open;
    bit(FRAME, is_framed) | bit(GLOWING_SIDES, glows) | bit(MIRROR_SIDES, share(tile.mirror) > 0 && !tile.see_through)
}

fn roof_traits(is_walkable: bool) -> u32 {
    ROOF | if is_walkable { WALKABLE } else { UNCLIMBABLE }
}

fn own_top_traits(tile: &Tile) -> u32 {
    roof_traits(tile.roof.is_some()) | bit(GLOWING_TOP, tile.emissive)
}
