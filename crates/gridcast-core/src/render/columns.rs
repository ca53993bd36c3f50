//! The column pass: one ray makes one column's list of spans. Twin of `shaders/columns.wgsl`.
//!
//! The ray keeps a window of rows that are still to be filled. Floors, ceilings and steps close it
//! from both ends. Panes and sprites are cut to the window as it is at their depth, so the pixel
//! pass needs no depth test.

use glam::IVec2;

use super::camera::View;
use super::span::{CLEARNESS_SHIFT, Column, EMISSIVE, FACE_SHIFT, FLAT, OPACITY_SHIFT, SKY, SPRITE_BIT, Span};
use crate::fixed::{FAR, ONE, bit_length, heading, mul_shift};
use crate::grid::Terrain;
use crate::limits::{COLUMN_LAYERS, COLUMN_SPRITE_TESTS, COLUMN_SURFACES};
use crate::ray::walk::{Crossing, EAST, NORTH, SOUTH, WEST, Walk};
use crate::record::constants;
use crate::world::World;
use crate::world::sprite::pack_cell;
use crate::world::texture::MIP_ENTRIES;
use crate::world::tile::{FORM_PANE, FORM_SLAB, FORM_WALL, GLOWING_FLOOR, GLOWING_WALLS, Look, NO_PICTURE};

constants! {
    /// From this many surfaces on, only changes of shape get a span.
    CROWDED = COLUMN_SURFACES - 64;
    /// From this many on, the column ends: one more cell adds up to four, and the ending three.
    FULL = COLUMN_SURFACES - 7;
    /// Sprites nearer than this are not drawn.
    NEAREST_SPRITE = 1 << 10;
    /// How far beyond the map a sprite can reach.
    SPRITE_MARGIN = 9;
}

/// Told the cell of each span as it is made.
pub trait Witness {
    fn saw(&mut self, _span: &Span, _cell: IVec2) {}
}

impl Witness for () {}

struct Tracer<'a, W> {
    world: &'a World,
    view: &'a View,
    column: u32,
    walk: Walk,
    top: i32,
    bottom: i32,
    sprite_tests: u32,
    last_pane: u32,
    out: &'a mut Column,
    witness: &'a mut W,
}

/// Fills `out`, with its layers in the order in which they are painted.
#[inline(always)]
pub fn trace(world: &World, view: &View, column: u32, out: &mut Column, witness: &mut impl Witness) {
    out.surfaces.clear();
    out.layers.clear();
    out.overflowed = false;
    let has_sprites = world.sprites.across != 0;
    let margin = if has_sprites { SPRITE_MARGIN as i32 } else { 1 };
    let walk = Walk::new(view.eye, view.ray(column), view.bits, world.size(), margin, view.range);
    let bottom = view.height as i32;
    let mut tracer =
        Tracer { world, view, column, walk, top: 0, bottom, sprite_tests: 0, last_pane: FAR, out, witness };
    tracer.run(has_sprites, margin);
    if out.layers.len() > 1 {
        // They were found from near to far, out of order only within a cell.
        out.layers.reverse();
        out.layers.sort_unstable_by_key(Span::paint_order);
    }
}

impl<W: Witness> Tracer<'_, W> {
    #[inline(always)]
    fn run(&mut self, has_sprites: bool, margin: i32) {
        let (world, grid) = (self.world, &self.world.grid);
        let mut index = grid.index(self.walk.cell);
        let mut look = &world.looks[usize::from(index)];
        if look.form == FORM_WALL {
            return self.wall(look, look, Crossing { distance: 0, face: self.walk.face }, self.top, self.bottom);
        }
        loop {
            let mut blocker = Crossing::MISS;
            if look.form >= FORM_SLAB {
                blocker = self.meet_box(look, index);
            }
            if has_sprites {
                self.meet_sprites(look, blocker.distance);
            }
            if blocker.distance != FAR {
                self.flats(look, blocker.distance);
                self.sky_down_to(look, look.ceiling_height, blocker.distance);
                return self.wall(look, look, blocker, self.top, self.bottom);
            }
            let next = if has_sprites || look.form >= FORM_SLAB {
                self.advance(margin)
            } else {
                self.advance_past(index, margin)
            };
            let Some(next) = next else { break };
            if next != index {
                let crossing = Crossing { distance: self.walk.entry(), face: self.walk.face };
                if crossing.distance > self.view.range {
                    break;
                }
                if self.out.surfaces.len() >= FULL as usize {
                    self.out.overflowed = true;
                    break;
                }
                let next_look = &world.looks[usize::from(next)];
                self.enter(look, next_look, crossing);
                if self.top >= self.bottom {
                    return;
                }
                (index, look) = (next, next_look);
            }
        }
        self.flats(look, self.view.range);
        self.sky(self.bottom);
    }

    /// Moves on a cell, and returns its material index unless the walk is over.
    #[inline(always)]
    fn advance(&mut self, margin: i32) -> Option<u16> {
        let grid = &self.world.grid;
        if !grid.contains(self.walk.cell) {
            let room = self.walk.outside(grid.size()) - margin - 1;
            if room > 0 {
                self.walk.leap(room as u32, self.walk.slope());
            }
        }
        self.walk.advance();
        (!self.walk.is_over()).then(|| grid.index(self.walk.cell))
    }

    /// [`Self::advance`] until the material changes: the loop in which a long ray spends its time.
    #[inline(always)]
    fn advance_past(&mut self, index: u16, margin: i32) -> Option<u16> {
        loop {
            self.walk.skip_run(&self.world.grid, index);
            match self.advance(margin) {
                Some(next) if next == index => {}
                other => return other,
            }
        }
    }

    /// Draws the border between two kinds of cell.
    #[inline(always)]
    fn enter(&mut self, look: &Look, next: &Look, crossing: Crossing) {
        let (under_sky, next_under_sky) = (is_under_sky(look), is_under_sky(next));
        let same_shape = look.floor_height == next.floor_height
            && look.ceiling_height == next.ceiling_height
            && under_sky == next_under_sky;
        if self.out.surfaces.len() >= CROWDED as usize && same_shape && next.form != FORM_WALL {
            self.out.overflowed = true;
            return;
        }
        self.flats(look, crossing.distance);
        if next.form == FORM_WALL || !next_under_sky {
            self.sky_down_to(look, look.ceiling_height.max(next.ceiling_height), crossing.distance);
        }
        if next.form == FORM_WALL {
            self.wall(look, next, crossing, self.top, self.bottom);
            self.top = self.bottom;
            return;
        }
        if next.floor_height > look.floor_height {
            let edge = self.row(next.floor_height, crossing.distance);
            self.step(next, crossing, edge, self.bottom);
            self.bottom = edge;
        }
        if !next_under_sky && (under_sky || next.ceiling_height < look.ceiling_height) {
            let edge = self.row(next.ceiling_height, crossing.distance);
            self.step(next, crossing, self.top, edge);
            self.top = edge;
        }
    }

    #[inline(always)]
    fn row(&self, height: i32, depth: u32) -> i32 {
        self.view.row(height, depth).max(self.top).min(self.bottom)
    }

    #[inline(always)]
    fn add_surface(&mut self, span: Span, top: i32, bottom: i32) {
        if top < bottom {
            let span = Span { rows: (top | bottom << 16) as u32, ..span };
            self.witness.saw(&span, self.walk.cell);
            self.out.surfaces.push(span);
        }
    }

    #[inline(always)]
    fn add_layer(&mut self, span: Span, top: i32, bottom: i32) {
        if self.out.layers.len() < COLUMN_LAYERS as usize {
            let span = Span { rows: (top | bottom << 16) as u32, ..span };
            self.witness.saw(&span, self.walk.cell);
            self.out.layers.push(span);
        } else {
            self.out.overflowed = true;
        }
    }

    /// Draws the floor and ceiling of `look` as far as a depth.
    #[inline(always)]
    fn flats(&mut self, look: &Look, depth: u32) {
        let eye = self.view.eye_height;
        let flat = |height: i32, picture: u32, glow: u32| flat_span(look, eye.abs_diff(height), picture, glow);
        if look.floor_height < eye {
            let edge = self.row(look.floor_height, depth);
            self.add_surface(
                flat(look.floor_height, look.floor_ceiling & 0xffff, look.glow & GLOWING_FLOOR),
                edge,
                self.bottom,
            );
            self.bottom = edge;
        }
        if look.ceiling_height > eye && !is_under_sky(look) {
            let edge = self.row(look.ceiling_height, depth);
            self.add_surface(flat(look.ceiling_height, look.floor_ceiling >> 16, 0), self.top, edge);
            self.top = edge;
        }
    }

    /// The sky waits for something to stand against it, so that tall things show behind low ones.
    #[inline(always)]
    fn sky_down_to(&mut self, look: &Look, height: i32, depth: u32) {
        if is_under_sky(look) {
            self.sky(self.row(height, depth));
        }
    }

    #[inline(always)]
    fn sky(&mut self, edge: i32) {
        if self.top < edge {
            self.add_surface(sky_span(self.view, self.walk.direction), self.top, edge);
        }
        self.top = edge;
    }

    /// Draws a face of `look`, seen from a cell of `before`.
    #[inline(always)]
    fn wall(&mut self, before: &Look, look: &Look, crossing: Crossing, top: i32, bottom: i32) {
        if top < bottom {
            let jamb = before.jamb & 0xffff;
            let is_jamb = jamb != NO_PICTURE && look.form == FORM_WALL && before.jamb >> 16 == crossing.face & 1;
            let picture = if is_jamb { jamb } else { face_picture(look, crossing.face) };
            self.add_surface(self.upright(look, picture, crossing, top), top, bottom);
        }
    }

    /// Draws a step or lintel. That of a door or thin wall is part of its frame.
    fn step(&mut self, look: &Look, crossing: Crossing, top: i32, bottom: i32) {
        let jamb = look.jamb & 0xffff;
        let frame =
            Look { north_east: jamb * 0x1_0001, south_west: jamb * 0x1_0001, glow: 0, slide: IVec2::ZERO, ..*look };
        self.wall(look, if jamb == NO_PICTURE { look } else { &frame }, crossing, top, bottom);
    }

    #[inline(always)]
    fn upright(&self, look: &Look, picture: u32, Crossing { distance, face }: Crossing, top: i32) -> Span {
        let (view, walk) = (self.view, &self.walk);
        let corner = walk.cell * ONE;
        let point = walk.point(distance).clamp(corner, corner + (ONE - 1)) - look.slide;
        let (along, squarely) = if face & 1 == 1 { (point.y, walk.size.x) } else { (point.x, walk.size.y) };
        let u = (along as u32).wrapping_mul(view.repeat) >> 16;
        let v_step = view.half_pixel(distance, view.repeat);
        // A wall seen at a slant is squeezed sideways, and needs a smaller texture than its depth says.
        let slant = view.bits.max(bit_length(squarely)) - bit_length(squarely);
        Span {
            rows: 0,
            depth: distance,
            mip: picture * MIP_ENTRIES + view.mip(bit_length(v_step) + slant),
            u: if face == NORTH || face == EAST { u ^ 0xffff } else { u },
            v_origin: (-view.eye_height as u32).wrapping_mul(view.repeat),
            v_step: self.inward(v_step, top),
            id: look.id,
            style: self.style(distance, 256, look.glow & GLOWING_WALLS) | face << FACE_SHIFT | look.style,
        }
    }

    /// Rounds a step so that the first row does not slip over the top of the texture and wrap.
    #[inline(always)]
    fn inward(&self, v_step: u32, top: i32) -> u32 {
        v_step.wrapping_add(u32::from(self.view.downward(top as u32) > 0))
    }

    #[inline(always)]
    fn style(&self, depth: u32, opacity: u32, glow: u32) -> u32 {
        self.view.clearness(depth) << CLEARNESS_SHIFT | opacity << OPACITY_SHIFT | if glow != 0 { EMISSIVE } else { 0 }
    }

    /// Adds a see-through box as a layer; returns where the ray meets an opaque one.
    fn meet_box(&mut self, look: &Look, index: u16) -> Crossing {
        let crossing = self.walk.enter_box(&self.world.grid.matters[usize::from(index)]);
        if crossing.distance == FAR || crossing.distance > self.view.range {
            return Crossing::MISS;
        }
        if look.form != FORM_PANE {
            return crossing;
        }
        let (top, bottom) =
            (self.row(look.ceiling_height, crossing.distance), self.row(look.floor_height, crossing.distance));
        // A ray through the joint of two panes meets both.
        if top < bottom && crossing.distance != self.last_pane {
            self.add_layer(self.upright(look, face_picture(look, crossing.face), crossing, top), top, bottom);
        }
        self.last_pane = crossing.distance;
        Crossing::MISS
    }

    /// Adds the sprites that the ray crosses within the current cell, short of `blocked`.
    #[inline(always)]
    fn meet_sprites(&mut self, look: &Look, blocked: u32) {
        let sprites = &self.world.sprites;
        let mut link = sprites.heads[sprites.list(self.walk.cell)];
        if link == 0 {
            return;
        }
        let depths = self.walk.entry().max(NEAREST_SPRITE)..self.walk.exit().min(blocked).min(self.view.range);
        while link != 0 {
            if self.sprite_tests == COLUMN_SPRITE_TESTS {
                self.out.overflowed = true;
                return;
            }
            self.sprite_tests += 1;
            let entry = &sprites.links[link as usize];
            if entry.cell == pack_cell(self.walk.cell) {
                self.meet_sprite(look, entry.sprite, &depths);
            }
            link = entry.next;
        }
    }

    #[inline(always)]
    fn meet_sprite(&mut self, look: &Look, index: u32, depths: &std::ops::Range<u32>) {
        let (view, sprite) = (self.view, &self.world.sprites.billboards[index as usize]);
        let (depth, right) = view.ahead_and_right(sprite.position);
        let across = (view.right_at(self.column, depth).wrapping_sub(right) as u32).wrapping_add(sprite.width / 2);
        if !depths.contains(&depth) || across >= sprite.width {
            return;
        }
        let highest = if is_under_sky(look) { sprite.top } else { sprite.top.min(look.ceiling_height) };
        let (top, bottom) = (self.row(highest, depth), self.row(sprite.bottom.max(look.floor_height), depth));
        if top >= bottom {
            return;
        }
        let mut picture = sprite.picture;
        if sprite.frames > 1 {
            picture += (sprite.frame + mul_shift(view.time, sprite.rate, 16)) % sprite.frames;
        }
        if sprite.directions > 1 {
            let round = heading(view.eye - sprite.position).wrapping_sub(sprite.facing).wrapping_add(1 << 12);
            picture += (round >> 13 & 7) * sprite.frames;
        }
        let v_step = view.half_pixel(depth, sprite.per_height);
        let span = Span {
            rows: 0,
            depth,
            mip: picture * MIP_ENTRIES + view.mip(bit_length(v_step)),
            u: mul_shift(across, sprite.per_width, 16),
            v_origin: ((sprite.top - view.eye_height) as u32).wrapping_mul(sprite.per_height),
            v_step: self.inward(v_step, top),
            id: SPRITE_BIT | index,
            style: self.style(depth, sprite.opacity, sprite.emissive) | WEST << FACE_SHIFT,
        };
        self.add_layer(span, top, bottom);
    }
}

#[inline(always)]
pub fn flat_span(look: &Look, drop: u32, picture: u32, glow: u32) -> Span {
    let style = FLAT | look.style | if glow != 0 { EMISSIVE } else { 0 };
    Span { depth: drop, mip: picture * MIP_ENTRIES, id: look.id, style, ..Span::default() }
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

#[inline(always)]
pub fn is_under_sky(look: &Look) -> bool {
    look.floor_ceiling >> 16 == NO_PICTURE
}

#[inline(always)]
fn face_picture(look: &Look, face: u32) -> u32 {
    (if face < SOUTH { look.north_east } else { look.south_west }) >> ((face & 1) * 16) & 0xffff
}
