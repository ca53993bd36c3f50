//! The spans of sprites. Twin of `shaders/columns/billboards.wgsl`.

use std::ops::Range;

use glam::IVec2;

use super::camera::View;
use super::span::{FLAT, LYING_DEPTH, SPRITE_BIT, Span};
use super::tracer::{BIAS, FLUSH, LYING_SLACK, NEAREST_SPRITE, Tracer, Witness};
use crate::art::atlas::MIP_ENTRIES;
use crate::fixed::{FAR, ONE, along_and_across, bit_length, mul_div, mul_shift};
use crate::light::patch::{AIR_STEP, air_plane, bottom_plane, side_plane, top_plane};
use crate::limits::COLUMN_SPRITE_TESTS;
use crate::ray::walk::{Crossing, TURNED, normal};
use crate::slots::slot_of;
use crate::solids::records::{PANE, SLOPED_BOTTOM, SLOPED_TOP, Solid};
use crate::style::CLEARNESS_SHIFT;
use crate::world::sprites::links::{Link, ON_FACES, QUARTERS, pack_cell};
use crate::world::sprites::sprite::{BOX_FACE, Billboard, CLINGS, LIES, ON_CEILING, ON_WALL};

/// Where the ray crosses a sprite's plane.
#[derive(Clone, Copy)]
pub struct Meeting {
    pub depth: u32,
    /// From the sprite's left edge; it wraps.
    pub across: u32,
    /// The smaller textures that the slant calls for.
    pub slant: u32,
    /// That of the face that a decal clings to; otherwise none.
    pub plane: u32,
}

impl<'a, W: Witness> Tracer<'a, W> {
    #[inline(always)]
    pub fn open_front(&mut self, cell: IVec2) {
        let links = self.world.sprites.links();
        self.front = (cell, links.heads[links.list(cell)]);
    }

    /// Visits the sprites of the cell in front.
    #[inline(always)]
    fn each_sprite(&mut self, mut visit: impl FnMut(&mut Self, &Link, &'a Billboard)) {
        let sprites = &self.world.sprites;
        let (cell, mut next) = self.front;
        while next != 0 {
            if self.tally.sprite_tests == COLUMN_SPRITE_TESTS {
                self.out.overflowed = true;
                return;
            }
            self.tally.sprite_tests += 1;
            let link = &sprites.links().links[next as usize];
            if link.cell == pack_cell(cell) && link.sprite != self.view.hidden {
                visit(self, link, &sprites.billboards()[slot_of(link.sprite)]);
            }
            next = link.next;
        }
    }

    /// Adds the sprites that the ray crosses in this cell, from the last event until a depth.
    #[inline(always)]
    pub fn meet_sprites(&mut self, until: u32) {
        let near = self.walk.entry().max(self.window.since).max(NEAREST_SPRITE);
        let depths = near..self.walk.exit().min(until).min(self.view.range);
        self.each_sprite(
            #[inline(always)]
            |tracer, link, sprite| tracer.meet_within(link, sprite, &depths),
        );
    }

    /// Adds a sprite if the ray crosses it between two depths.
    #[inline(always)]
    pub fn meet_within(&mut self, link: &Link, sprite: &Billboard, depths: &Range<u32>) {
        if sprite.traits & LIES != 0 {
            self.meet_lying(link.sprite, sprite, depths);
        } else if sprite.traits & CLINGS == 0 {
            let meeting = self.meet(sprite);
            let is_met = depths.contains(&meeting.depth) && meeting.across < sprite.width;
            if is_met && (link.traits & QUARTERS == QUARTERS || self.may_show(link, self.walk.point(meeting.depth))) {
                self.add_sprite(link.sprite, sprite, meeting, meeting.depth, [self.window.top, self.window.bottom]);
            }
        }
    }

    /// Adds the decals on some rows of a face, and what that face would cut from the sprites beside it.
    #[inline(always)]
    pub fn meet_sprites_on(&mut self, solid: &Solid, crossing: Crossing, rows: [i32; 2]) {
        let own = self.front;
        if own.1 == 0 {
            return;
        }
        // A part's face on the border of its cell looks into the next one.
        let outward = normal(crossing.face);
        let before = (self.walk.point(crossing.distance) + outward * FLUSH as i32) >> 16_i32;
        if crossing.face & TURNED == 0 && (before - own.0).dot(outward) == 1 {
            self.open_front(own.0 + outward);
        }
        self.each_sprite(
            #[inline(always)]
            |tracer, link, sprite| {
                if link.traits & ON_FACES != 0 {
                    tracer.meet_on_face(link, sprite, solid, crossing, rows);
                }
            },
        );
        self.front = own;
    }

    #[inline(never)]
    pub fn meet_on_face(&mut self, link: &Link, sprite: &Billboard, solid: &Solid, crossing: Crossing, rows: [i32; 2]) {
        let Crossing { distance, face } = crossing;
        let view = self.view;
        let hit = self.walk.point(distance);
        let clings = sprite.traits & CLINGS != 0;
        let mut sprite = *sprite;
        let shows = if clings {
            sprite.position += solid.slide;
            sprite.bottom += solid.lift;
            sprite.top += solid.lift;
            sprite.ahead_and_right(hit).x.wrapping_neg() as u32 <= FLUSH
        } else {
            let gap = sprite.position.wrapping_sub(hit).dot(normal(face)) as u32;
            // The normal of a wedge's long face is √2 long.
            let reach = if face & TURNED != 0 { sprite.width * 3 / 4 } else { sprite.width / 2 };
            let hides_its_top = solid.bottom < view.eye_height && view.eye_height < solid.side(face);
            gap < reach && !solid.has(PANE) && hides_its_top && self.may_show(link, hit + normal(face) * FLUSH as i32)
        };
        let meeting = self.meet(&sprite);
        let depths = if clings { NEAREST_SPRITE..distance } else { distance.max(NEAREST_SPRITE)..view.range };
        if shows && depths.contains(&meeting.depth) && meeting.across < sprite.width {
            // Just in front of the face, and in their true order.
            let biased = distance.saturating_sub(BIAS) + (meeting.depth.wrapping_sub(distance) >> 12).min(BIAS - 1);
            let meeting =
                Meeting { plane: if clings { side_plane(solid, self.walk.cell, face) } else { 0 }, ..meeting };
            self.add_sprite(link.sprite, &sprite, meeting, if clings { meeting.depth } else { biased }, rows);
        }
    }

    /// Whether a sprite may show at a point of the cell in front.
    #[inline(always)]
    fn may_show(&self, link: &Link, point: IVec2) -> bool {
        let quarter = (point - self.front.0 * ONE).cmpge(IVec2::splat(ONE / 2)).bitmask();
        link.traits >> quarter & 1 != 0
    }

    #[inline(always)]
    fn meet(&self, sprite: &Billboard) -> Meeting {
        let view = self.view;
        if sprite.traits & ON_WALL == 0 {
            let (depth, right) = view.ahead_and_right(sprite.position);
            let right = view.right_at(self.column, depth).wrapping_sub(right);
            return Meeting { depth, across: (right as u32).wrapping_add(sprite.width / 2), slant: 0, plane: 0 };
        }
        let gap = sprite.ahead_and_right(view.eye).x;
        let rate = along_and_across(self.walk.direction, sprite.front).x;
        let nears = (gap < 0) != (rate < 0) && (rate < 0 || sprite.traits & BOX_FACE == 0);
        let depth = if nears { mul_div(gap.unsigned_abs(), 1 << view.bits, rate.unsigned_abs()) } else { FAR };
        let squareness = bit_length(rate.unsigned_abs());
        // Its own right is on the left of one who faces it.
        let right = sprite.ahead_and_right(self.walk.point(depth)).y.wrapping_neg();
        let across = (right as u32).wrapping_add(sprite.width / 2);
        Meeting { depth, across, slant: view.bits.max(squareness) - squareness, plane: 0 }
    }

    /// Adds what shows of a sprite in some rows, as a layer at `shown_depth`.
    #[inline(always)]
    fn add_sprite(&mut self, id: u32, sprite: &Billboard, meeting: Meeting, shown_depth: u32, rows: [i32; 2]) {
        let (span, extent) = sprite_span(self.view, id, sprite, meeting, self.gap(meeting.depth));
        let [top, bottom] = extent.map(|row| row.max(rows[0]).min(rows[1]));
        if top < bottom {
            let span = Span { depth: shown_depth, v_step: self.inward(span.v_step, top), ..span };
            self.add_layer(span, [top, bottom], self.floor);
        }
    }

    /// Adds the rows of this cell's floor or ceiling on which a sprite can lie. The pixel pass finds its outline.
    fn meet_lying(&mut self, id: u32, sprite: &Billboard, depths: &Range<u32>) {
        let view = self.view;
        let (depth, right) = view.ahead_and_right(sprite.position);
        let last = depth.wrapping_add(sprite.reach);
        let near = last.saturating_sub(2 * sprite.reach).max(depths.start);
        let far = last.min(depths.end);
        let sides = [near, far].map(|depth| view.right_at(self.column, depth).wrapping_sub(right));
        let is_beside = sides[0].min(sides[1]) > sprite.reach as i32 || sides[0].max(sides[1]) < -(sprite.reach as i32);
        let is_floor = sprite.traits & ON_CEILING == 0;
        let place = sprite.position - self.walk.cell * ONE;
        let gap = [self.ceiling.bottom_at(place), self.floor.top_at(place)];
        let is_lid = sprite.traits & BOX_FACE != 0;
        let level = if is_lid { sprite.bottom } else { gap[usize::from(is_floor)] };
        let is_in_the_room = !is_lid || (gap[1]..=gap[0]).contains(&level);
        if near >= far || is_beside || sprite.bottom.abs_diff(level) > LYING_SLACK || !is_in_the_room {
            return;
        }
        // A lid is a level surface of its own.
        let lid = &Solid::slab(level, level);
        let [floor, ceiling] = if is_lid { [lid; 2] } else { [self.floor, self.ceiling] };
        let [near_height, far_height] =
            [near, far].map(|depth| if is_lid { level } else { self.gap(depth)[usize::from(is_floor)] });
        let flat = Span {
            depth: view.eye_height.abs_diff(level),
            mip: picture(view, sprite) * MIP_ENTRIES,
            u: if is_lid { depth.cast_signed().max(0) as u32 } else { LYING_DEPTH + sprite.width },
            id: SPRITE_BIT | id,
            style: FLAT | sprite.style,
            plane: if is_floor { top_plane(floor) } else { bottom_plane(ceiling) },
            ..Span::default()
        };
        let span = match if is_floor { floor.has(SLOPED_TOP) } else { ceiling.has(SLOPED_BOTTOM) } {
            true => self.tilted(flat, is_floor, far_height, far),
            false => (if is_floor { level < view.eye_height } else { level > view.eye_height }).then_some(flat),
        };
        let [near, far] = [self.row(near_height, near), self.row(far_height, far)];
        let rows = if is_floor { [far, near] } else { [near, far] };
        if let Some(span) = span.filter(|_| rows[0] < rows[1]) {
            self.add_layer(span, rows, if is_floor { self.floor } else { self.ceiling });
        }
    }
}

#[inline(always)]
fn picture(view: &View, sprite: &Billboard) -> u32 {
    sprite.picture_from(view.eye - sprite.position, view.time)
}

/// The span of a sprite that stands between a ceiling and a floor, and all the rows that it would cover.
#[inline(always)]
pub fn sprite_span(
    view: &View,
    id: u32,
    sprite: &Billboard,
    Meeting { depth, across, slant, plane }: Meeting,
    [ceiling, floor]: [i32; 2],
) -> (Span, [i32; 2]) {
    let heights = [sprite.top.min(ceiling), sprite.bottom.max(floor)];
    let v_step = view.half_pixel(depth, sprite.per_height);
    let middle = ((heights[0] + heights[1]) >> 1).max(floor + AIR_STEP as i32).min(ceiling - AIR_STEP as i32);
    let span = Span {
        depth,
        mip: picture(view, sprite) * MIP_ENTRIES + view.mip(bit_length(v_step) + slant),
        u: mul_shift(across, sprite.per_width, 16),
        v_origin: view.v_origin(sprite.top, sprite.per_height),
        v_step,
        id: SPRITE_BIT | id,
        style: view.clearness(depth) << CLEARNESS_SHIFT | sprite.style,
        plane: if plane == 0 { air_plane(middle) } else { plane },
        ..Span::default()
    };
    (span, [view.row(heights[0], depth), view.row(heights[1], depth)])
}
