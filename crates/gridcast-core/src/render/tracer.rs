//! One column's ray, and the window of rows that it has still to fill. Twin of `shaders/columns/window.wgsl`.

use glam::IVec2;

use super::camera::View;
use super::span::{Column, FLAT, Fork, SKY, Span};
use crate::fixed::{FAR, ONE, bit_length, heading};
use crate::limits::{COLUMN_FORKS, COLUMN_LAYERS, COLUMN_SURFACES};
use crate::ray::walk::Walk;
use crate::record::constants;
use crate::world::World;
use crate::world::atlas::MIP_ENTRIES;
use crate::world::look::{GLOWING_FLOOR, GLOWING_TOP, Look, NO_PICTURE};
use crate::world::style::{AMBIENT, CLEARNESS_SHIFT, EMISSIVE};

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
    /// How far beyond the map a sprite can reach.
    SPRITE_MARGIN = 9;
    /// The ray's stance: short of any box or wedge in its cell, beyond that, over that, or over the whole cell.
    IN_CELL = 0;
    PAST_BOX = 1;
    ON_BOX = 2;
    ON_ROOF = 3;
}

/// Told the cell of each span as it is made.
pub trait Witness {
    fn saw(&mut self, _span: &Span, _cell: IVec2) {}
}

impl Witness for () {}

/// What the ray is passing over and under: a cell's floor and ceiling, or a top and the sky.
#[derive(Clone, Copy)]
pub struct Ground {
    pub floor: i32,
    pub ceiling: i32,
    pub floor_picture: u32,
    pub ceiling_picture: u32,
    pub glows: bool,
    pub jamb: u32,
    pub id: u32,
    pub style: u32,
}

impl Ground {
    #[inline(always)]
    pub fn within(look: &Look) -> Self {
        Self {
            floor: look.floor_height,
            ceiling: look.ceiling_height,
            floor_picture: look.floor_ceiling & 0xffff,
            ceiling_picture: look.floor_ceiling >> 16,
            glows: look.traits & GLOWING_FLOOR != 0,
            jamb: look.jamb,
            id: look.id,
            style: look.style,
        }
    }

    #[inline(always)]
    fn on_top_of(look: &Look) -> Self {
        Self {
            floor: look.roof_height,
            ceiling: look.roof_height,
            floor_picture: look.roof,
            ceiling_picture: NO_PICTURE,
            glows: look.traits & GLOWING_TOP != 0,
            jamb: NO_PICTURE,
            id: look.id,
            style: look.style | AMBIENT,
        }
    }

    #[inline(always)]
    pub fn floor_span(&self, eye: i32) -> Span {
        self.flat(eye.abs_diff(self.floor), self.floor_picture, if self.glows { EMISSIVE } else { 0 })
    }

    #[inline(always)]
    pub fn ceiling_span(&self, eye: i32) -> Span {
        self.flat(eye.abs_diff(self.ceiling), self.ceiling_picture, 0)
    }

    #[inline(always)]
    fn flat(&self, drop: u32, picture: u32, glow: u32) -> Span {
        Span {
            depth: drop,
            mip: picture * MIP_ENTRIES,
            id: self.id,
            style: FLAT | self.style | glow,
            ..Span::default()
        }
    }
}

/// Without `RICH` it leaves out all that only a [rich](World::is_rich) world needs.
pub struct Tracer<'a, W, const RICH: bool> {
    pub world: &'a World,
    pub view: &'a View,
    pub column: u32,
    pub walk: Walk,
    pub top: i32,
    pub bottom: i32,
    pub stance: u32,
    pub sprite_tests: u32,
    pub last_pane: u32,
    pub out: &'a mut Column,
    pub witness: &'a mut W,
}

impl<W: Witness, const RICH: bool> Tracer<'_, W, RICH> {
    #[inline(always)]
    pub fn is_on_top(&self) -> bool {
        RICH && self.stance >= ON_BOX
    }

    #[inline(always)]
    pub fn ground(&self, look: &Look) -> Ground {
        if self.is_on_top() { Ground::on_top_of(look) } else { Ground::within(look) }
    }

    #[inline(always)]
    pub fn is_outdoors(&self, ground: &Ground) -> bool {
        RICH && ground.ceiling_picture == NO_PICTURE
    }

    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.out.surfaces.len() >= CROWDED as usize
    }

    #[inline(always)]
    pub fn row(&self, height: i32, depth: u32) -> i32 {
        self.view.row(height, depth).max(self.top).min(self.bottom)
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
    pub fn flats(&mut self, ground: &Ground, depth: u32) {
        let eye = self.view.eye_height;
        if ground.floor < eye {
            let edge = self.row(ground.floor, depth);
            self.add_surface(ground.floor_span(eye), edge, self.bottom);
            self.bottom = edge;
        }
        if ground.ceiling > eye && !self.is_outdoors(ground) {
            let edge = self.row(ground.ceiling, depth);
            self.add_surface(ground.ceiling_span(eye), self.top, edge);
            self.top = edge;
        }
    }

    #[inline(always)]
    pub fn sky(&mut self, edge: i32) {
        if self.top < edge {
            self.add_surface(sky_span(self.view, self.walk.direction), self.top, edge);
        }
        self.top = edge;
    }

    /// Takes the rows of a face out of the window. The ray goes on through those above and below it, each in
    /// its own stance. The part that looks toward the horizon goes farther, so it waits.
    #[inline(always)]
    pub fn part(&mut self, face: [i32; 2], stances: [u32; 2], face_height: i32) {
        let is_parted = RICH && self.top < face[0] && face[1] < self.bottom;
        if is_parted && (self.is_crowded() || self.out.forks.len() == COLUMN_FORKS as usize) {
            self.out.overflowed = true;
            self.sky(face[0]);
        }
        let upper = (self.top, face[0], stances[0]);
        let lower = (face[1], self.bottom, stances[1]);
        let has_upper = RICH && upper.0 < upper.1;
        let has_lower = lower.0 < lower.1;
        let is_upper_first = has_upper && (!has_lower || self.view.eye_height <= face_height);
        let (now, (top, bottom, stance)) = if is_upper_first { (upper, lower) } else { (lower, upper) };
        if has_upper && has_lower {
            self.out.forks.push(Fork { walk: self.walk, top, bottom, stance });
        }
        (self.top, self.bottom, self.stance) = now;
    }

    /// Rounds a step so that the first row does not slip over the top of the texture and wrap.
    #[inline(always)]
    pub fn inward(&self, v_step: u32, top: i32) -> u32 {
        v_step.wrapping_add(u32::from(self.view.downward(top as u32) > 0))
    }

    /// What its depth and the ground before it add to the style of an upright.
    #[inline(always)]
    pub fn style_at(&self, depth: u32) -> u32 {
        self.view.clearness(depth) << CLEARNESS_SHIFT | if self.is_on_top() { AMBIENT } else { 0 }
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
