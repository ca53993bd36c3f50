//! The spans of sprites. Those that face the eye over level ground are found in lanes, and the others one lane at a time.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::numbers::{Ints, Mask, apart, assign, mul_signed, pack_cells, take_group};
use super::tracer::Tracers;
use super::walks::Progress;
use crate::grid::bits::ones;
use crate::limits::COLUMN_SPRITE_TESTS;
use crate::ray::walk::{Crossing, TURNED, normal};
use crate::render::billboards::{Meeting, sprite_span};
use crate::render::tracer::{FLUSH, NEAREST_SPRITE};
use crate::render::tuned::sheet::Spans;
use crate::simd::gather;
use crate::slots::slot_of;
use crate::solids::records::{SLOPED_BOTTOM, SLOPED_TOP, Solid};
use crate::world::sprites::links::{Link, ON_FACES, QUARTERS};
use crate::world::sprites::sprite::{Billboard, CLINGS, LIES, ON_WALL};

impl<'a, S: Simd> Tracers<'a, '_, S> {
    #[inline(always)]
    fn heads(&self, [x, y]: [Ints<S>; 2]) -> Ints<S> {
        let links = self.world.sprites.links();
        let last = links.across as i32 - 1;
        gather(&links.heads, ((y & last) << links.across.trailing_zeros() | x & last).cast_unsigned()).cast_signed()
    }

    /// Returns those of some lanes whose cell may have sprites.
    #[inline(always)]
    pub fn open_front(&mut self, lanes: Mask<S>, at: &Progress<S>) -> Mask<S> {
        if self.world.sprites.links().across == 0 {
            return Mask::splat(self.simd, false);
        }
        let heads = self.heads(at.cell);
        assign(&mut self.front.0[0], lanes, at.cell[0]);
        assign(&mut self.front.0[1], lanes, at.cell[1]);
        assign(&mut self.front.1, lanes, heads);
        lanes & heads.simd_ne(0)
    }

    /// The next link of a list, if the strip may look at any more.
    #[inline(always)]
    fn next_link(&mut self, next: &mut i32) -> Option<(&'a Link, &'a Billboard)> {
        let sprites = &self.world.sprites;
        if *next == 0 || self.out.tally.sprite_tests >= COLUMN_SPRITE_TESTS {
            return None;
        }
        let link = &sprites.links().links[*next as usize];
        self.out.tally.sprite_tests += 1;
        *next = link.next as i32;
        Some((link, &sprites.billboards()[slot_of(link.sprite)]))
    }

    /// The depth of a sprite that faces the eye, how far across it each ray is there, and the lanes that are within it.
    #[inline(always)]
    fn meet(&self, lanes: Mask<S>, sprite: &Billboard) -> (u32, Ints<S>, Mask<S>) {
        let (depth, right) = self.view.ahead_and_right(sprite.position);
        let across =
            mul_signed(self.spread, self.splat(depth as i32), self.view.bits) - right + (sprite.width / 2) as i32;
        (depth, across, lanes & across.cast_unsigned().simd_lt(sprite.width))
    }

    #[inline(always)]
    pub fn meet_sprites(&mut self, lanes: Mask<S>, until: Ints<S>) {
        self.meet_sprites_in(lanes, &{ self.walks.at }, until);
    }

    /// Adds the sprites that some rays cross in their cells, from the last event until a depth. In those lanes, `at` is
    /// where the walks are.
    #[inline(always)]
    pub fn meet_sprites_in(&mut self, lanes: Mask<S>, at: &Progress<S>, until: Ints<S>) {
        let mut rest = self.open_front(lanes, at);
        if !rest.any_true() {
            return;
        }
        let cells = pack_cells(at.cell);
        while let Some((lanes, [mut next])) = take_group(&mut rest, [&self.front.1]) {
            while let Some((link, sprite)) = self.next_link(&mut next) {
                let lanes = lanes & cells.simd_eq(link.cell as i32);
                if sprite.traits & (LIES | CLINGS) == CLINGS || link.sprite == self.view.hidden {
                    continue;
                }
                let faces_the_eye = sprite.traits & (LIES | ON_WALL) == 0;
                let (depth, across, within) = self.meet(lanes, sprite);
                if (if faces_the_eye { within } else { lanes }).any_true() {
                    self.meet_within(
                        if faces_the_eye { within } else { lanes },
                        link,
                        sprite,
                        faces_the_eye.then_some(depth),
                        across,
                        until,
                    );
                }
            }
        }
    }

    /// A sprite that faces the eye comes with its depth.
    #[inline(always)]
    fn meet_within(
        &mut self,
        mut rest: Mask<S>,
        link: &Link,
        sprite: &Billboard,
        depth: Option<u32>,
        across: Ints<S>,
        until: Ints<S>,
    ) {
        apart!(self.simd, {
            let near = self.walks.entry().max(self.window.since).max(NEAREST_SPRITE as i32).cast_unsigned();
            let far = self.walks.exit().min(until).cast_unsigned().min(self.view.range);
            if let Some(depth) = depth {
                rest &= near.simd_le(depth) & far.simd_gt(depth);
            }
            while let Some((lanes, [kind, under, over])) = take_group(&mut rest, [&self.kind, &self.under, &self.over])
            {
                self.take_up(kind, under, over);
                match depth.filter(|_| !(self.floor.has(SLOPED_TOP) || self.ceiling.has(SLOPED_BOTTOM))) {
                    Some(depth) => self.add_sprite(lanes, link, sprite, depth, across),
                    None => {
                        for lane in ones(lanes.to_bitmask()).map(|lane| lane as usize) {
                            let cell = IVec2::new(self.walks.at.cell[0][lane], self.walks.at.cell[1][lane]);
                            self.ask_for_layers(lane, cell, |tracer| {
                                tracer.meet_within(link, sprite, &(near[lane]..far[lane]))
                            });
                        }
                    }
                }
            }
        });
    }

    #[inline(always)]
    fn add_sprite(&mut self, mut lanes: Mask<S>, link: &Link, sprite: &Billboard, depth: u32, across: Ints<S>) {
        if link.traits & QUARTERS != QUARTERS {
            let [x, y] = self.walks.place(self.splat(depth as i32));
            let quarter = (x >> 15).min(1) | (y >> 15).min(1) << 1;
            lanes &= ((self.splat(link.traits as i32) >> quarter) & 1).simd_ne(0);
        }
        let meeting = Meeting { depth, across: 0, slant: 0, plane: 0 };
        let gap = [self.ceiling.bottom, self.floor.top];
        let (span, [top, bottom]) = sprite_span(self.view, link.sprite, sprite, meeting, gap);
        let rows = [self.within_window(self.splat(top)), self.within_window(self.splat(bottom))];
        let mut spans = Spans::splat(self.simd, span);
        spans.u = mul_signed(across, self.splat(sprite.per_width as i32), 16);
        spans.v_step = self.inward(spans.v_step, rows[0]);
        self.add(lanes, &spans, rows, true);
    }

    /// Adds the decals on some rows of a face, and what that face would cut from the sprites beside it.
    #[inline(always)]
    pub fn meet_sprites_on(&mut self, lanes: Mask<S>, solid: &Solid, depth: Ints<S>, face: u32, rows: [Ints<S>; 2]) {
        let (mut cell, mut heads) = self.front;
        let mut rest = lanes & heads.simd_ne(0);
        if !rest.any_true() {
            return;
        }
        apart!(self.simd, {
            let axis = (!face & 1) as usize;
            let outward = normal(face)[axis];
            let before = (self.walks.point(axis, depth) + outward * FLUSH as i32) >> 16;
            let looks_on = rest & before.simd_eq(cell[axis] + outward);
            if face & TURNED == 0 && outward != 0 && looks_on.any_true() {
                assign(&mut cell[axis], looks_on, before);
                heads = self.heads(cell);
            }
            let cells = pack_cells(cell);
            while let Some((lanes, [mut next])) = take_group(&mut rest, [&heads]) {
                while let Some((link, sprite)) = self.next_link(&mut next) {
                    if link.traits & ON_FACES == 0 || link.sprite == self.view.hidden {
                        continue;
                    }
                    let mut asked = lanes & cells.simd_eq(link.cell as i32);
                    if sprite.traits & (ON_WALL | CLINGS) == 0 {
                        let (own_depth, _, within) = self.meet(asked, sprite);
                        asked = within & depth.cast_unsigned().simd_le(own_depth);
                    }
                    for lane in ones(asked.to_bitmask()).map(|lane| lane as usize) {
                        let crossing = Crossing { distance: depth[lane] as u32, face };
                        let rows = [rows[0][lane], rows[1][lane]];
                        let cell = IVec2::new(cell[0][lane], cell[1][lane]);
                        self.ask_for_layers(lane, cell, |tracer| {
                            tracer.meet_on_face(link, sprite, solid, crossing, rows)
                        });
                    }
                }
            }
        });
    }
}
