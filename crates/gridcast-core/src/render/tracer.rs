//! One column's ray, and the window of rows that it has still to fill. Twin of `shaders/columns/window.wgsl`.

use glam::IVec2;

use super::camera::View;
use super::lens::{MOVED, UPSIDE_DOWN};
use super::span::{Column, FLAT, Fork, SKY, Span, UPRIGHT, Window};
use crate::art::atlas::MIP_ENTRIES;
use crate::fixed::{FAR, ONE, bit_length, heading};
use crate::light::patch::{bottom_plane, top_plane};
use crate::limits::{COLUMN_LAYERS, COLUMN_SURFACES};
use crate::ray::walk::Walk;
use crate::record::constants;
use crate::solids::records::{GLOWING_TOP, MIRROR_TOP, ROOF, SLOPED_BOTTOM, SLOPED_TOP, Solid, TOPLESS, UNDERSIDE};
use crate::solids::table::Solids;
use crate::style::{CLEARNESS_SHIFT, EMISSIVE};
use crate::world::World;
use crate::world::map::pictures::NO_PICTURE;
use crate::world::scenery::Scenery;

constants! {
    /// From this many surfaces on, with what the waiting parts can add, only changes of shape get a span, and a ray parts no more.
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
    LEAVING = 1024;
    /// It comes after every other event at its depth.
    LAST_EVENT = 2 * LEAVING;
}

/// Told the cell of each span as it is made, and the solid that it shows or, for a sprite, stands over.
pub trait Witness {
    fn saw(&mut self, _span: &Span, _cell: IVec2, _solid: &Solid) {}
}

impl Witness for () {}

/// The span, with no rows yet, of a solid's top.
#[inline(always)]
pub fn floor_span(world: &World, floor: &Solid, eye: i32) -> Span {
    let pictures = &world.pictures.rows[floor.flat_row as usize];
    let picture = if floor.has(ROOF) { pictures.roof_jamb } else { pictures.floor_ceiling };
    let span = flat_span(floor, eye.abs_diff(floor.top), picture & 0xffff, pictures.repeat);
    Span { style: FLAT | if floor.has(GLOWING_TOP) { EMISSIVE } else { 0 }, plane: top_plane(floor), ..span }
}

#[inline(always)]
pub fn ceiling_span(world: &World, ceiling: &Solid, eye: i32) -> Span {
    let pictures = &world.pictures.rows[ceiling.flat_row as usize];
    let picture = if ceiling.has(UNDERSIDE) { pictures.underside } else { pictures.floor_ceiling >> 16 };
    Span { plane: bottom_plane(ceiling), ..flat_span(ceiling, eye.abs_diff(ceiling.bottom), picture, pictures.repeat) }
}

#[inline(always)]
fn flat_span(solid: &Solid, drop: u32, picture: u32, repeat: u32) -> Span {
    Span { depth: drop, mip: picture * MIP_ENTRIES, id: solid.id, style: FLAT, lens: repeat, ..Span::default() }
}

/// The work that all the parts of one ray have done.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub sprite_tests: u32,
    /// Beyond one step for each cell of the longest part: the other parts' cells, and solids that not every cell has.
    pub detours: u32,
    pub longest: u32,
}

/// One part of a ray.
pub struct Tracer<'a, W> {
    pub world: &'a Scenery<'a>,
    /// As the mirrors so far have changed it, which `lens` records.
    pub view: &'a View,
    pub lens: u32,
    pub column: u32,
    pub walk: Walk,
    pub window: Window,
    /// Those of the walk's cell, and the two that the window lies between.
    pub solids: Solids<'a>,
    pub floor: &'a Solid,
    pub ceiling: &'a Solid,
    /// The cell in front of the faces that are met, the first link of its sprites, and the window's room in it.
    pub front: (IVec2, u32),
    pub front_room: u32,
    /// Where the stretch of floor began that is still to be drawn. Its reflection starts there.
    pub shore: Fork,
    pub tally: Tally,
    pub last_pane: u32,
    pub out: &'a mut Column,
    pub witness: &'a mut W,
}

impl<W: Witness> Tracer<'_, W> {
    /// The surfaces so far, and the most that ending the waiting parts can add.
    #[inline(always)]
    pub fn load(&self) -> u32 {
        self.out.surfaces.len() as u32 + self.out.forks.len() as u32 * ENDING
    }

    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.load() >= CROWDED
    }

    #[inline(always)]
    pub fn row(&self, height: i32, depth: u32) -> i32 {
        self.view.row(height, depth).max(self.window.top).min(self.window.bottom)
    }

    /// A part of the ray that goes on from here.
    #[inline(always)]
    pub fn fork_with(&self, window: Window) -> Fork {
        let Walk { cell, face, origin: eye, .. } = self.walk;
        Fork { cell, face, window, eye, eye_height: self.view.eye_height, lens: self.lens }
    }

    /// The heights of a solid's bottom and top where the ray is at a depth.
    #[inline(always)]
    pub fn heights(&self, bottom: &Solid, top: &Solid, depth: u32) -> [i32; 2] {
        if !(bottom.has(SLOPED_BOTTOM) || top.has(SLOPED_TOP)) {
            return [bottom.bottom, top.top];
        }
        let place = self.walk.place(depth);
        [bottom.bottom_at(place), top.top_at(place)]
    }

    /// The heights of the ceiling and the floor at a depth.
    #[inline(always)]
    pub fn gap(&self, depth: u32) -> [i32; 2] {
        self.heights(self.ceiling, self.floor, depth)
    }

    /// Gives a span its rows in the frame, and its lens.
    #[inline(always)]
    fn placed(&self, mut span: Span, mut top: i32, mut bottom: i32) -> Span {
        if self.lens != 0 {
            span.lens |= self.lens;
            if self.lens & MOVED != 0 {
                [span.eye_x, span.eye_y] = self.walk.origin.to_array();
            }
            if self.lens & UPSIDE_DOWN != 0 {
                [top, bottom] = [self.view.horizon - bottom, self.view.horizon - top];
                let downward = if span.kind() == UPRIGHT { &mut span.v_step } else { &mut span.v_origin };
                *downward = downward.wrapping_neg();
                span.anchor = if span.kind() == UPRIGHT { self.view.eye_height as u32 } else { span.anchor };
            }
        }
        Span { rows: (top | bottom << 16) as u32, ..span }
    }

    #[inline(always)]
    pub fn add_surface(&mut self, span: Span, [top, bottom]: [i32; 2], solid: &Solid) {
        if top < bottom {
            let span = self.placed(span, top, bottom);
            self.witness.saw(&span, self.walk.cell, solid);
            self.out.surfaces.push(span);
        }
    }

    #[inline(always)]
    pub fn add_layer(&mut self, span: Span, [top, bottom]: [i32; 2], solid: &Solid) {
        if self.out.layers.len() < COLUMN_LAYERS as usize {
            let span = self.placed(span, top, bottom);
            self.witness.saw(&span, self.walk.cell, solid);
            self.out.layers.push(span);
        } else {
            self.out.overflowed = true;
        }
    }

    /// Draws the floor and ceiling as far as a depth.
    #[inline(always)]
    pub fn flats(&mut self, depth: u32) {
        let Self { floor, ceiling, .. } = *self;
        let eye = self.view.eye_height;
        if floor.has(SLOPED_TOP) {
            self.slope(true, depth);
        } else if floor.top < eye {
            let rows @ [edge, bottom] = [self.row(floor.top, depth), self.window.bottom];
            if edge < bottom {
                let share = if floor.has(MIRROR_TOP) { self.reflect_in_floor(rows) } else { 0 };
                self.add_opaque(floor_span(self.world, floor, eye), rows, floor, share);
            }
            self.window.bottom = edge;
        }
        if ceiling.has(SLOPED_BOTTOM) {
            self.slope(false, depth);
        } else if ceiling.bottom > eye && ceiling.bottom != TOPLESS {
            let edge = self.row(ceiling.bottom, depth);
            if self.window.top < edge {
                self.add_surface(ceiling_span(self.world, ceiling, eye), [self.window.top, edge], ceiling);
            }
            self.window.top = edge;
        }
    }

    #[inline(always)]
    pub fn sky(&mut self, edge: i32) {
        if self.window.top < edge {
            self.add_surface(sky_span(self.view, self.walk.direction), [self.window.top, edge], &Solid::SKY);
        }
        self.window.top = edge;
    }

    /// Rounds a step so that the first row does not slip over the top of the texture and wrap.
    #[inline(always)]
    pub fn inward(&self, v_step: u32, top: i32) -> u32 {
        v_step.wrapping_add(u32::from(self.view.downward(top as u32) > 0))
    }

    /// What its depth adds to the style of an upright.
    #[inline(always)]
    pub fn style_at(&self, depth: u32) -> u32 {
        self.view.clearness(depth) << CLEARNESS_SHIFT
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
