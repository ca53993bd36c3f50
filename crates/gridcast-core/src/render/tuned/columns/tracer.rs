//! Sixteen rays, and the windows of rows that they have still to fill.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::numbers::{Ints, Mask, apart, assign, mul_div};
use super::walks::Walks;
use crate::fixed::FAR;
use crate::limits::{COLUMN_DETOURS, COLUMN_FORKS, COLUMN_SPRITE_TESTS};
use crate::render::camera::View;
use crate::render::lens::{MOVED, UPSIDE_DOWN};
use crate::render::mirrors::LAYERS_BEFORE_A_MIRROR;
use crate::render::span::{Column, FLAT, Fork, UPRIGHT, Window};
use crate::render::tracer::{CROWDED, ENDING, Tally, Tracer, sky_span};
use crate::render::tuned::sheet::Spans;
use crate::render::tuned::strip::Strip;
use crate::solids::records::Solid;
use crate::solids::table::Solids;
use crate::world::scenery::Scenery;

/// With no more surfaces than this a column is not crowded, however many of its parts wait.
const MOST_SURFACES: i32 = (CROWDED - COLUMN_FORKS * ENDING - 1) as i32;

#[derive(Clone, Copy)]
pub struct Windows<S: Simd> {
    pub top: Ints<S>,
    pub bottom: Ints<S>,
    pub room: Ints<S>,
    pub floor: Ints<S>,
    pub since: Ints<S>,
    pub last_event: Ints<S>,
}

/// Where in their cells some parts of rays begin.
#[derive(Clone, Copy)]
pub struct Starts<S: Simd> {
    pub cell: [Ints<S>; 2],
    pub face: Ints<S>,
    pub window: Windows<S>,
}

impl<S: Simd> Starts<S> {
    #[inline(always)]
    pub fn assign(&mut self, lanes: Mask<S>, other: &Self) {
        assign(&mut self.cell[0], lanes, other.cell[0]);
        assign(&mut self.cell[1], lanes, other.cell[1]);
        assign(&mut self.face, lanes, other.face);
        assign(&mut self.window.top, lanes, other.window.top);
        assign(&mut self.window.bottom, lanes, other.window.bottom);
        assign(&mut self.window.room, lanes, other.window.room);
        assign(&mut self.window.floor, lanes, other.window.floor);
        assign(&mut self.window.since, lanes, other.window.since);
        assign(&mut self.window.last_event, lanes, other.window.last_event);
    }
}

/// The eye as the mirrors so far have moved it.
#[derive(Clone, Copy, PartialEq)]
pub struct Eye {
    pub position: IVec2,
    pub height: i32,
    pub lens: u32,
}

/// Parts of rays that wait their turn, and share an eye.
#[derive(Clone, Copy)]
pub struct Forks<S: Simd> {
    pub lanes: Mask<S>,
    pub starts: Starts<S>,
    pub eye: Eye,
}

/// What all the parts of a strip's rays share.
pub struct Shared<'a, S: Simd> {
    pub strip: &'a mut Strip,
    /// For the layers that the scalar tracer is asked for.
    pub column: &'a mut Column,
    /// A lane's parts never outnumber these, so it cannot pass its own limit unseen.
    pub waiting: [Option<Forks<S>>; COLUMN_FORKS as usize],
    pub waiting_count: usize,
    pub surfaces: Ints<S>,
    /// These count for the whole strip, which is at least what any lane has.
    pub layers: u32,
    pub tally: Tally,
    pub is_declined: bool,
}

impl<S: Simd> Shared<'_, S> {
    #[inline(always)]
    pub fn must_decline(&self) -> bool {
        self.is_declined
            || self.surfaces.simd_gt(MOST_SURFACES).any_true()
            || self.layers >= LAYERS_BEFORE_A_MIRROR
            || self.tally.detours > COLUMN_DETOURS
            || self.tally.sprite_tests >= COLUMN_SPRITE_TESTS
    }
}

/// One part of each of sixteen rays.
pub struct Tracers<'a, 's, S: Simd> {
    pub simd: S,
    pub world: &'a Scenery<'a>,
    pub view: &'a View,
    pub lens: u32,
    pub first_column: u32,
    pub walks: Walks<S>,
    pub window: Windows<S>,
    /// Each lane's stack, and the indices in it of the two solids that its window lies between.
    pub kind: Ints<S>,
    pub under: Ints<S>,
    pub over: Ints<S>,
    /// The lanes whose room has parts or panes.
    pub has_standing: Mask<S>,
    /// The cell in front of the faces that are met, and the first link of its sprites.
    pub front: ([Ints<S>; 2], Ints<S>),
    /// How far to the right each ray goes for each cell of depth.
    pub spread: Ints<S>,
    pub shore: Starts<S>,
    pub last_pane: Ints<S>,
    /// These are of the group in hand.
    pub solids: Solids<'a>,
    pub floor: &'a Solid,
    pub ceiling: &'a Solid,
    pub front_room: u32,
    pub out: &'a mut Shared<'s, S>,
}

impl<'a, S: Simd> Tracers<'a, '_, S> {
    #[inline(always)]
    pub fn splat(&self, value: i32) -> Ints<S> {
        Ints::splat(self.simd, value)
    }

    /// Takes in hand the group with a stack, and a floor and a ceiling in that.
    #[inline(always)]
    pub fn take_up(&mut self, kind: i32, under: i32, over: i32) {
        self.solids = self.world.map.stacks().get(kind as u16);
        self.floor = &self.solids.all[under as usize];
        self.ceiling = &self.solids.all[over as usize];
    }

    /// Twin of `View::row`.
    #[inline(always)]
    pub fn free_row(&self, height: Ints<S>, depth: Ints<S>) -> Ints<S> {
        let drop = self.splat(self.view.eye_height) - height;
        let offset = mul_div(drop.abs(), self.view.focal, depth).max(drop.abs().min(1)).min(drop.abs().min(1) << 30);
        (drop.simd_lt(0).select(-offset, offset) + (self.view.horizon * 2048 + 2047)) >> 12
    }

    #[inline(always)]
    pub fn within_window(&self, row: Ints<S>) -> Ints<S> {
        row.max(self.window.top).min(self.window.bottom)
    }

    #[inline(always)]
    pub fn row(&self, height: Ints<S>, depth: Ints<S>) -> Ints<S> {
        self.within_window(self.free_row(height, depth))
    }

    #[inline(always)]
    pub fn starts_with(&self, window: Windows<S>) -> Starts<S> {
        Starts { cell: self.walks.at.cell, face: self.walks.at.face, window }
    }

    #[inline(always)]
    pub fn eye(&self) -> Eye {
        Eye { position: self.walks.origin, height: self.view.eye_height, lens: self.lens }
    }

    /// Makes parts wait. They join others with the same eye, so long as no lane's parts change their order.
    #[inline(always)]
    pub fn postpone(&mut self, forks: &Forks<S>) {
        apart!(self.simd, {
            let Shared { waiting, waiting_count, is_declined, .. } = self.out;
            for earlier in waiting[..*waiting_count].iter_mut().rev().flatten() {
                if (earlier.lanes & forks.lanes).any_true() {
                    break;
                } else if earlier.eye == forks.eye {
                    earlier.lanes |= forks.lanes;
                    return earlier.starts.assign(forks.lanes, &forks.starts);
                }
            }
            *is_declined |= *waiting_count == waiting.len();
            if let Some(slot) = waiting.get_mut(*waiting_count) {
                *slot = Some(*forks);
                *waiting_count += 1;
            }
        });
    }

    /// Adds the spans of those of some lanes that have rows, as surfaces or layers.
    #[inline(always)]
    pub fn add(&mut self, lanes: Mask<S>, spans: &Spans<S>, rows: [Ints<S>; 2], is_layer: bool) {
        let lanes = lanes & rows[0].simd_lt(rows[1]);
        if !lanes.any_true() {
            return;
        }
        self.out.layers += u32::from(is_layer);
        self.out.surfaces = lanes.select(self.out.surfaces + i32::from(!is_layer), self.out.surfaces);
        apart!(self.simd, {
            if self.lens == 0 {
                return self.out.strip.add(lanes, spans, rows, is_layer);
            }
            let mut spans = *spans;
            let mut rows = rows;
            spans.first.lens |= self.lens;
            if self.lens & MOVED != 0 {
                [spans.first.eye_x, spans.first.eye_y] = self.walks.origin.to_array();
            }
            if self.lens & UPSIDE_DOWN != 0 {
                rows = [-rows[1] + self.view.horizon, -rows[0] + self.view.horizon];
                if spans.first.kind() == UPRIGHT {
                    spans.v_step = -spans.v_step;
                    spans.anchor = self.splat(self.view.eye_height);
                } else if spans.first.kind() != FLAT {
                    spans.v_origin = -spans.v_origin;
                }
            }
            self.out.strip.add(lanes, &spans, rows, is_layer);
        });
    }

    #[inline(always)]
    pub fn sky(&mut self, lanes: Mask<S>) {
        let mut spans = Spans::splat(self.simd, sky_span(self.view, IVec2::X));
        spans.u = sky_headings(self.walks.direction);
        self.add(lanes, &spans, [self.window.top, self.window.bottom], false);
    }

    /// Rounds a step so that the first row does not slip over the top of the texture and wrap.
    #[inline(always)]
    pub fn inward(&self, v_step: Ints<S>, top: Ints<S>) -> Ints<S> {
        ((top << 1) + 1).simd_gt(self.view.horizon).select(v_step + 1, v_step)
    }

    /// Leaves something rare to the scalar tracer, for one lane of the group in hand. That may only add layers.
    #[inline(always)]
    pub fn ask_for_layers(&mut self, lane: usize, front: IVec2, ask: impl FnOnce(&mut Tracer<'_, ()>)) {
        let Windows { top, bottom, since, .. } = &self.window;
        self.out.column.layers.clear();
        ask(&mut Tracer {
            world: self.world,
            view: self.view,
            lens: self.lens,
            column: self.first_column + lane as u32,
            walk: self.walks.lane(lane),
            window: Window { top: top[lane], bottom: bottom[lane], since: since[lane] as u32, ..Window::default() },
            solids: self.solids,
            floor: self.floor,
            ceiling: self.ceiling,
            front: (front, 0),
            front_room: self.front_room,
            shore: Fork::default(),
            tally: Tally::default(),
            last_pane: FAR,
            out: self.out.column,
            witness: &mut (),
        });
        for span in &self.out.column.layers {
            self.out.layers += 1;
            self.out.strip.add_layer(lane, span);
        }
    }
}

/// Twin of `fixed::heading`.
#[inline(always)]
pub fn sky_headings<S: Simd>([x, y]: [Ints<S>; 2]) -> Ints<S> {
    let [across, down] = [x.abs(), y.abs()];
    let ratio = mul_div(across.min(down), 1 << 15, across.max(down).max(1));
    let mut angle = (ratio * ((((-ratio + 32768) * 2847) >> 15) + 8192)) >> 15;
    angle = down.simd_gt(across).select(-angle + 16384, angle);
    angle = x.simd_lt(0).select(-angle + 32768, angle);
    y.simd_lt(0).select(-angle, angle) & 0xffff
}
