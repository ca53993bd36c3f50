//! One column's ray, and the window of rows that it has still to fill. Twin of `shaders/columns/window.wgsl`.

use glam::IVec2;

use super::camera::View;
use super::span::{Column, FLAT, SKY, Span, Window};
use crate::art::atlas::MIP_ENTRIES;
use crate::fixed::{FAR, ONE, bit_length, heading};
use crate::limits::{COLUMN_LAYERS, COLUMN_SURFACES};
use crate::ray::walk::Walk;
use crate::record::constants;
use crate::solids::records::{GLOWING_TOP, ROOF, Solid, TOPLESS};
use crate::solids::table::Solids;
use crate::style::{AMBIENT, CLEARNESS_SHIFT, EMISSIVE};
use crate::world::World;
use crate::world::map::pictures::NO_PICTURE;

constants! {
    /// From this many surfaces on, only changes of shape get a span, and a ray parts no more.
    CROWDED = COLUMN_SURFACES - 64;
    /// What the end of a ray, or of one of its parts, can add.
    ENDING = 3;
    /// From this many on, the column ends: one more cell adds up to four.
    FULL = COLUMN_SURFACES - 4 - ENDING;
    /// Sprites nearer than this are not drawn.
    NEAREST_SPRITE = 1 << 10;
    /// How far above or below a floor a sprite that lies on it may be.
    LYING_SLACK = 1 << 14;
    /// How far behind a decal its face may lie, Q16: a little more than a decal stands off.
    FLUSH = 1 << 10;
    /// How far in front of a face, at most, a sprite is drawn that the face would cut, Q16.
    BIAS = 256;
    /// How far beyond the map a sprite can reach.
    SPRITE_MARGIN = 9;
    /// Added to a part's index for the event of leaving it. No stack has this many solids.
    LEAVING = 256;
}

/// Told the cell of each span as it is made.
pub trait Witness {
    fn saw(&mut self, _span: &Span, _cell: IVec2) {}
}

impl Witness for () {}

/// The span, with no rows yet, of a solid's top, in a cell whose spans have an id.
#[inline(always)]
pub fn floor_span(world: &World, floor: &Solid, id: u32, eye: i32) -> Span {
    let pictures = &world.pictures.tiles[floor.flat_tile as usize];
    let (picture, light) = if floor.has(ROOF) { (pictures.roof_jamb, AMBIENT) } else { (pictures.floor_ceiling, 0) };
    flat_span(eye.abs_diff(floor.top), picture & 0xffff, id, light | if floor.has(GLOWING_TOP) { EMISSIVE } else { 0 })
}

#[inline(always)]
pub fn ceiling_span(world: &World, ceiling: &Solid, id: u32, eye: i32) -> Span {
    flat_span(eye.abs_diff(ceiling.bottom), world.pictures.tiles[ceiling.flat_tile as usize].floor_ceiling >> 16, id, 0)
}

#[inline(always)]
fn flat_span(drop: u32, picture: u32, id: u32, style: u32) -> Span {
    Span { depth: drop, mip: picture * MIP_ENTRIES, id, style: FLAT | style, ..Span::default() }
}

/// Without `RICH` it leaves out all that only a rich world needs.
pub struct Tracer<'a, W, const RICH: bool> {
    pub world: &'a World,
    pub view: &'a View,
    pub column: u32,
    pub walk: Walk,
    pub window: Window,
    /// Those of the walk's cell, and the two that the window lies between.
    pub solids: Solids<'a>,
    pub floor: &'a Solid,
    pub ceiling: &'a Solid,
    /// The cell in front of the faces that are met, and the first link of its sprites.
    pub front: (IVec2, u32),
    pub sprite_tests: u32,
    /// The work beyond one step for each cell: cells walked again, and solids beyond those that any cell has.
    pub detours: u32,
    pub last_pane: u32,
    pub out: &'a mut Column,
    pub witness: &'a mut W,
}

impl<W: Witness, const RICH: bool> Tracer<'_, W, RICH> {
    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.out.surfaces.len() >= CROWDED as usize
    }

    #[inline(always)]
    pub fn row(&self, height: i32, depth: u32) -> i32 {
        self.view.row(height, depth).max(self.window.top).min(self.window.bottom)
    }

    #[inline(always)]
    pub fn add_surface(&mut self, span: Span, top: i32, bottom: i32) {
        if top < bottom {
            let span = Span { rows: (top | bottom << 16) as u32, ..span };
            self.witness.saw(&span, self.walk.cell);
            self.out.surfaces.push(span);
        }
    }

    #[inline(always)]
    pub fn add_layer(&mut self, span: Span, top: i32, bottom: i32) {
        if self.out.layers.len() < COLUMN_LAYERS as usize {
            let span = Span { rows: (top | bottom << 16) as u32, ..span };
            self.witness.saw(&span, self.walk.cell);
            self.out.layers.push(span);
        } else {
            self.out.overflowed = true;
        }
    }

    /// Draws the floor and ceiling as far as a depth.
    #[inline(always)]
    pub fn flats(&mut self, depth: u32) {
        let eye = self.view.eye_height;
        let id = self.solids.stack.id;
        if self.floor.top < eye {
            let edge = self.row(self.floor.top, depth);
            if edge < self.window.bottom {
                self.add_surface(floor_span(self.world, self.floor, id, eye), edge, self.window.bottom);
            }
            self.window.bottom = edge;
        }
        if self.ceiling.bottom > eye && !(RICH && self.ceiling.bottom == TOPLESS) {
            let edge = self.row(self.ceiling.bottom, depth);
            if self.window.top < edge {
                self.add_surface(ceiling_span(self.world, self.ceiling, id, eye), self.window.top, edge);
            }
            self.window.top = edge;
        }
    }

    #[inline(always)]
    pub fn sky(&mut self, edge: i32) {
        if self.window.top < edge {
            self.add_surface(sky_span(self.view, self.walk.direction), self.window.top, edge);
        }
        self.window.top = edge;
    }

    /// Rounds a step so that the first row does not slip over the top of the texture and wrap.
    #[inline(always)]
    pub fn inward(&self, v_step: u32, top: i32) -> u32 {
        v_step.wrapping_add(u32::from(self.view.downward(top as u32) > 0))
    }

    /// What its depth and the floor before it add to the style of an upright.
    #[inline(always)]
    pub fn style_at(&self, depth: u32) -> u32 {
        self.view.clearness(depth) << CLEARNESS_SHIFT | if RICH && self.floor.has(ROOF) { AMBIENT } else { 0 }
    }
}

#[inline(always)]
pub fn sky_span(view: &View, direction: IVec2) -> Span {
    let mut span = Span { depth: FAR, style: SKY | EMISSIVE, ..Span::default() };
    if view.sky != NO_PICTURE {
        span.mip = view.sky * MIP_ENTRIES + view.mip(bit_length(view.half_pixel(ONE as u32, 1 << 13)));
        span.u = heading(direction);
        span.style |= 256 << CLEARNESS_SHIFT;
    }
    span
}
