//! The spans of sprites. Twin of `shaders/columns/billboards.wgsl`.

use std::ops::Range;

use super::span::{FLAT, LYING_DEPTH, SPRITE_BIT, Span};
use super::tracer::{Ground, LYING_SLACK, NEAREST_SPRITE, ON_BOX, PAST_BOX, Tracer, Witness};
use crate::fixed::{FAR, along_and_across, bit_length, heading, mul_div, mul_shift};
use crate::limits::COLUMN_SPRITE_TESTS;
use crate::ray::walk::Passage;
use crate::world::atlas::MIP_ENTRIES;
use crate::world::look::Look;
use crate::world::slots::slot_of;
use crate::world::sprite::{Billboard, ON_FLOOR, ON_WALL, PLAYS_ONCE};
use crate::world::sprite_lists::pack_cell;
use crate::world::style::AMBIENT;

impl<W: Witness, const RICH: bool> Tracer<'_, W, RICH> {
    /// Adds the sprites that the ray crosses in the current cell: before, over or beyond its box, by the stance.
    #[inline(always)]
    pub fn meet_sprites(&mut self, look: &Look, passage: &Passage) {
        let sprites = &self.world.sprites;
        let mut link = sprites.heads[sprites.list(self.walk.cell)];
        if link == 0 {
            return;
        }
        let (near, far) = match self.stance {
            ON_BOX if RICH => (passage.entry.distance, passage.exit),
            PAST_BOX if RICH => (passage.exit, FAR),
            _ => (self.walk.entry(), passage.entry.distance),
        };
        let depths = near.max(NEAREST_SPRITE)..self.walk.exit().min(far).min(self.view.range);
        let ground = self.ground(look);
        while link != 0 {
            if self.sprite_tests == COLUMN_SPRITE_TESTS {
                self.out.overflowed = true;
                return;
            }
            self.sprite_tests += 1;
            let entry = &sprites.links[link as usize];
            if entry.cell == pack_cell(self.walk.cell) {
                self.meet_sprite(&ground, entry.sprite, &depths);
            }
            link = entry.next;
        }
    }

    #[inline(always)]
    fn meet_sprite(&mut self, ground: &Ground, id: u32, depths: &Range<u32>) {
        let (view, sprite) = (self.view, &self.world.sprites.billboards[slot_of(id)]);
        if RICH && sprite.traits & ON_FLOOR != 0 {
            return self.meet_lying(ground, id, depths);
        }
        let (depth, right, slant) = if RICH && sprite.traits & ON_WALL != 0 {
            self.cross_plane(sprite)
        } else {
            let (depth, right) = view.ahead_and_right(sprite.position);
            (depth, view.right_at(self.column, depth).wrapping_sub(right), 0)
        };
        let across = (right as u32).wrapping_add(sprite.width / 2);
        if !depths.contains(&depth) || across >= sprite.width {
            return;
        }
        let highest = if self.is_outdoors(ground) { sprite.top } else { sprite.top.min(ground.ceiling) };
        let (top, bottom) = (self.row(highest, depth), self.row(sprite.bottom.max(ground.floor), depth));
        if top >= bottom {
            return;
        }
        let v_step = view.half_pixel(depth, sprite.per_height);
        let span = Span {
            rows: 0,
            depth,
            mip: self.picture(sprite) * MIP_ENTRIES + view.mip(bit_length(v_step) + slant),
            u: mul_shift(across, sprite.per_width, 16),
            v_origin: ((sprite.top - view.eye_height) as u32).wrapping_mul(sprite.per_height),
            v_step: self.inward(v_step, top),
            id: SPRITE_BIT | id,
            style: self.style_at(depth) | sprite.style,
        };
        self.add_layer(span, top, bottom);
    }

    /// The depth at which the ray crosses a fixed sprite's plane, how far across from its middle, and the
    /// smaller textures that the slant calls for.
    fn cross_plane(&self, sprite: &Billboard) -> (u32, i32, u32) {
        let gap = sprite.ahead_and_right(self.view.eye).x;
        let rate = along_and_across(self.walk.direction, sprite.front).x;
        let nears = (gap < 0) != (rate < 0);
        let depth = if nears { mul_div(gap.unsigned_abs(), 1 << self.view.bits, rate.unsigned_abs()) } else { FAR };
        let squareness = bit_length(rate.unsigned_abs());
        // Its own right is on the left of one who faces it.
        let right = sprite.ahead_and_right(self.walk.point(depth)).y.wrapping_neg();
        (depth, right, self.view.bits.max(squareness) - squareness)
    }

    /// Adds the rows of this cell's floor on which a sprite can lie. The pixel pass finds its outline.
    fn meet_lying(&mut self, ground: &Ground, id: u32, depths: &Range<u32>) {
        let (view, sprite) = (self.view, &self.world.sprites.billboards[slot_of(id)]);
        let (depth, right) = view.ahead_and_right(sprite.position);
        let last = depth.wrapping_add(sprite.reach);
        let near = last.saturating_sub(2 * sprite.reach).max(depths.start);
        let far = last.min(depths.end);
        let sides = [near, far].map(|depth| view.right_at(self.column, depth).wrapping_sub(right));
        let is_beside = sides[0].min(sides[1]) > sprite.reach as i32 || sides[0].max(sides[1]) < -(sprite.reach as i32);
        let is_level = sprite.bottom.abs_diff(ground.floor) <= LYING_SLACK && ground.floor < view.eye_height;
        if near >= far || is_beside || !is_level {
            return;
        }
        let (top, bottom) = (self.row(ground.floor, far), self.row(ground.floor, near));
        if top < bottom {
            let span = Span {
                depth: view.eye_height.abs_diff(ground.floor),
                mip: self.picture(sprite) * MIP_ENTRIES,
                u: LYING_DEPTH + sprite.width,
                id: SPRITE_BIT | id,
                style: FLAT | sprite.style | ground.style & AMBIENT,
                ..Span::default()
            };
            self.add_layer(span, top, bottom);
        }
    }

    #[inline(always)]
    fn picture(&self, sprite: &Billboard) -> u32 {
        let view = self.view;
        let mut picture = sprite.picture;
        if RICH && sprite.traits & PLAYS_ONCE != 0 {
            picture += sprite.frame_reached(view.time).min(sprite.frames - 1);
        } else if sprite.frames > 1 {
            picture += (sprite.frame + mul_shift(view.time, sprite.rate, 16)) % sprite.frames;
        }
        if sprite.directions > 1 {
            let round = heading(view.eye - sprite.position).wrapping_sub(sprite.facing).wrapping_add(1 << 12);
            picture += (round >> 13 & 7) * sprite.frames;
        }
        picture
    }
}
