//! The sprites of bare strips. Where a world has few, and all face the eye, it is quicker to project each once than to look
//! for them in every cell on the way. It gives what `render::billboards` gives.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::lanes::{load, sideways, splat};
use super::rooms::own_room;
use super::scene::Scene;
use super::sheet::Spans;
use super::strip::{Strip, WALL};
use crate::fixed::ONE;
use crate::ray::leap::Packet;
use crate::render::billboards::{Meeting, sprite_span};
use crate::render::span::Span;
use crate::render::tracer::NEAREST_SPRITE;
use crate::simd::{mul_signed, product};
use crate::slots::slot_of;
use crate::world::census::Feature;

/// With no more than these, no column comes near its limits either.
const MOST_SPRITES: usize = 64;
const MOST_LINKS: usize = 1024;
/// This near its edge (Q16), rounding may put a ray in a cell that does not list the sprite.
const RIM: u32 = 64;

#[derive(Clone, Copy)]
struct Bystander {
    id: u32,
    depth: u32,
    right: i32,
}

pub struct Bystanders {
    /// Whether they are all that can show. If not, there are none.
    pub are_all: bool,
    /// In the order of painting.
    in_view: Vec<Bystander>,
}

impl Default for Bystanders {
    fn default() -> Self {
        Self { are_all: true, in_view: Vec::with_capacity(MOST_SPRITES) }
    }
}

impl Bystanders {
    pub fn gather(&mut self, Scene { world, view, .. }: &Scene<'_>) {
        let sprites = &world.sprites;
        self.in_view.clear();
        self.are_all = sprites.billboards().len() <= MOST_SPRITES
            && sprites.links().links.len() <= MOST_LINKS
            && !sprites.census().has(Feature::FixedSprites);
        if !self.are_all || sprites.links().across == 0 {
            return;
        }
        let spread = i64::from(view.right_at(view.width - 1, ONE as u32)) + 2;
        for id in sprites.ids().filter(|&id| id != view.hidden) {
            let sprite = &sprites.billboards()[slot_of(id)];
            let (depth, right) = view.ahead_and_right(sprite.position);
            let half_width = (i64::from(depth) * spread) >> 16;
            if depth as i32 >= NEAREST_SPRITE as i32 && i64::from(right).abs() <= half_width + i64::from(sprite.reach) {
                self.in_view.push(Bystander { id, depth, right });
            }
        }
        self.in_view.sort_unstable_by_key(|sprite| std::cmp::Reverse((sprite.depth, slot_of(sprite.id))));
    }

    /// Adds their layers to a bare strip. It declines one in which a sprite may show on a wall, or through one.
    #[inline(always)]
    pub fn add<S: Simd>(
        &self,
        simd: S,
        scene: &Scene<'_>,
        strip: &mut Strip,
        first_column: u32,
        walk: &Packet<S>,
    ) -> bool {
        self.in_view.is_empty() || self.add_some(simd, scene, strip, first_column, walk)
    }

    #[inline(never)]
    fn add_some<S: Simd>(
        &self,
        simd: S,
        scene: &Scene<'_>,
        strip: &mut Strip,
        first_column: u32,
        walk: &Packet<S>,
    ) -> bool {
        simd.vectorize(
            #[inline(always)]
            || {
                let Scene { world, view, .. } = scene;
                let Some([floor, ceiling]) = own_room(world, view) else { return false };
                let sideways = sideways(simd, view, first_column).cast_signed();
                let columns = sideways.simd_le(view.sideways(view.width - 1));
                let spread = product(sideways, view.spread, view.column_bits).cast_unsigned();
                let walls = load(simd, &strip.sheets[WALL].depth).min(view.range);
                for &Bystander { id, depth, right } in &self.in_view {
                    let sprite = &world.sprites.billboards()[slot_of(id)];
                    let across = mul_signed(spread, splat(simd, depth), view.bits) - right as u32 + sprite.width / 2;
                    let within = columns & across.simd_lt(sprite.width);
                    let lanes = within & walls.simd_gt(depth);
                    if !world.sprites.stands_clear(id) && within.any_true() {
                        let landing = walk.landing();
                        let by_x = (landing.face & 1).simd_ne(0);
                        let middle = (by_x.select(landing.cell[0], landing.cell[1]) << 16) + ONE / 2;
                        let own =
                            by_x.select(i32x16::splat(simd, sprite.position.x), i32x16::splat(simd, sprite.position.y));
                        let is_beside = (own - middle).abs().simd_le(ONE / 2 + sprite.reach as i32);
                        if (lanes | within & is_beside).any_true() {
                            return false;
                        }
                    } else if lanes.any_true() {
                        if (lanes & (across - RIM).simd_ge(sprite.width - 2 * RIM)).any_true() {
                            return false;
                        }
                        let meeting = Meeting { depth, across: 0, slant: 0, plane: 0 };
                        let (span, rows) = sprite_span(view, id, sprite, meeting, [ceiling.bottom, floor.top]);
                        let [top, bottom] = rows.map(|row| row.clamp(0, view.height as i32));
                        if top < bottom {
                            let v_step = span.v_step.wrapping_add(u32::from(view.downward(top as u32) > 0));
                            let mut spans = Spans::splat(simd, Span { v_step, ..span });
                            spans.u = mul_signed(across, splat(simd, sprite.per_width), 16).cast_signed();
                            strip.add(lanes, &spans, [i32x16::splat(simd, top), i32x16::splat(simd, bottom)], true);
                            strip.is_direct = false;
                        }
                    }
                }
                true
            },
        )
    }
}
