//! Regroups sixteen columns' spans into sheets: spans of one kind, side by side, one to a lane.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::bare;
use super::lanes::{LANES, load};
use super::rooms::Rooms;
use super::scene::Scene;
use super::sheet::Sheet;
use crate::ray::leap::Packet;
use crate::render::camera::{LEAN_BUILD, RICH_BUILD};
use crate::render::columns::trace;
use crate::render::lens::OWN_VIEW;
use crate::render::span::{Column, FLAT, SLOPE, Span, UPRIGHT};
use crate::style::{EMISSIVE, MIRROR, OPACITY_SHIFT};

/// How many sheets a span tries before it starts one of its own.
const LOOK_AHEAD: usize = 24;

#[derive(Clone, Copy)]
pub struct Entry {
    /// The first span; in a flat sheet the others differ from it only in their rows.
    pub span: Span,
    pub top: u32,
    pub bottom: u32,
    pub sheet: usize,
    /// Whether it is a mirror, or has a view of its own.
    pub is_special: bool,
    pub last_lane: usize,
}

/// The sheets and surfaces of a bare strip.
pub const FLOOR: usize = 0;
pub const CEILING: usize = 1;
pub const WALL: usize = 2;

#[derive(Clone, Default)]
pub struct Strip {
    pub sheets: Vec<Sheet>,
    /// In the order of painting.
    pub surfaces: Vec<Entry>,
    pub layers: Vec<Entry>,
    pub overflowed: bool,
    /// Whether it is bare and in ambient light alone. If so, the rows on which any and all of its lanes are wall.
    pub is_direct: bool,
    pub any_wall: Range<u32>,
    pub all_wall: Range<u32>,
}

/// Builds neighbouring strips, `bare::STRIPS` at most.
#[inline(always)]
pub fn build<S: Simd>(
    simd: S,
    scene: &Scene<'_>,
    strips: &mut [Strip],
    first_column: u32,
    column: &mut Column,
    rooms: &mut Rooms,
) {
    let walks = bare::walk(simd, scene, first_column, strips.len(), rooms);
    for ((strip, walk), first_column) in strips.iter_mut().zip(&walks).zip((first_column..).step_by(LANES)) {
        strip.build(simd, scene, first_column, walk.as_ref(), column, rooms);
    }
}

impl Strip {
    #[inline(always)]
    fn build<S: Simd>(
        &mut self,
        simd: S,
        scene: &Scene<'_>,
        first_column: u32,
        walk: Option<&Packet<S>>,
        column: &mut Column,
        rooms: &mut Rooms,
    ) {
        self.surfaces.clear();
        self.layers.clear();
        self.overflowed = false;
        self.is_direct = false;
        self.sheets.resize_with(self.sheets.len().max(3), Sheet::default);
        let spans = match (walk, self.sheets.first_chunk_mut()) {
            (Some(walk), Some(sheets)) => {
                bare::finish(scene, bare::rays(simd, scene, first_column), walk, sheets, rooms)
            }
            _ => None,
        };
        match spans {
            Some(spans) => {
                let rows = load(simd, &self.sheets[WALL].rows);
                self.any_wall = (rows & 0xffff).reduce_min()..(rows >> 16).reduce_max();
                self.all_wall = (rows & 0xffff).reduce_max()..(rows >> 16).reduce_min();
                self.is_direct = scene.light.is_none() && spans[FLOOR].style & EMISSIVE == 0;
                let extents = [self.all_wall.end..scene.view.height, 0..self.all_wall.start, self.any_wall.clone()];
                for (sheet, (span, rows)) in spans.into_iter().zip(extents).enumerate() {
                    self.surfaces.push(Entry {
                        span,
                        top: rows.start,
                        bottom: rows.end,
                        sheet,
                        is_special: false,
                        last_lane: 0,
                    });
                }
            }
            None if scene.view.build == LEAN_BUILD => self.trace_each::<false, false>(scene, first_column, column),
            None if scene.view.build == RICH_BUILD => self.trace_richly::<false>(scene, first_column, column),
            None => self.trace_richly::<true>(scene, first_column, column),
        }
        for entry in self.surfaces.iter().chain(&self.layers).filter(|entry| entry.span.kind() != FLAT) {
            self.sheets[entry.sheet].finish(simd, scene, &entry.span);
        }
    }

    /// One copy serves every instruction set, and leaves the code for lean worlds small.
    #[inline(never)]
    fn trace_richly<const TALL: bool>(&mut self, scene: &Scene<'_>, first_column: u32, column: &mut Column) {
        self.trace_each::<true, TALL>(scene, first_column, column);
    }

    #[inline(always)]
    fn trace_each<const RICH: bool, const TALL: bool>(
        &mut self,
        scene: &Scene<'_>,
        first_column: u32,
        column: &mut Column,
    ) {
        let mut used = 0;
        for (lane, x) in (first_column..scene.view.width).take(LANES).enumerate() {
            trace::<RICH, TALL>(scene.world, scene.view, x, column, &mut ());
            self.overflowed |= column.overflowed;
            merge::<false, RICH, TALL>(&mut self.surfaces, &mut self.sheets, &mut used, lane, &column.surfaces);
            merge::<true, RICH, TALL>(&mut self.layers, &mut self.sheets, &mut used, lane, &column.layers);
        }
    }
}

/// Puts each span in a later sheet than the one before it, so every lane keeps its order.
#[inline(always)]
fn merge<const LAYERS: bool, const RICH: bool, const TALL: bool>(
    entries: &mut Vec<Entry>,
    sheets: &mut Vec<Sheet>,
    used: &mut usize,
    lane: usize,
    spans: &[Span],
) {
    let mut next = 0;
    for span in spans {
        let fits = |entry: &Entry| {
            let alike = match span.kind() {
                UPRIGHT if LAYERS => entry.span.id == span.id,
                FLAT => {
                    (entry.span.depth, entry.span.mip, entry.span.id, entry.span.style)
                        == (span.depth, span.mip, span.id, span.style)
                        && (!RICH || entry.span.plane == span.plane)
                }
                SLOPE if TALL => entry.span.style == span.style && (!LAYERS || entry.span.id == span.id),
                kind => entry.span.kind() == kind,
            };
            let manner = |span: &Span| {
                (span.lens, span.eye(), span.style & if LAYERS { 3 | MIRROR | 511 << OPACITY_SHIFT } else { 0 })
            };
            alike
                && (!TALL || manner(&entry.span) == manner(span))
                && entry.last_lane != lane
                && span.top() <= entry.bottom + 2
                && entry.top <= span.bottom() + 2
        };
        match entries[next..].iter().take(LOOK_AHEAD).position(fits) {
            Some(skipped) => next += skipped,
            None => {
                if *used == sheets.len() {
                    sheets.push(Sheet::default());
                }
                sheets[*used].rows = [0; LANES];
                let is_special = TALL && (span.lens & OWN_VIEW | span.style & MIRROR) != 0;
                let entry = Entry {
                    span: *span,
                    top: span.top(),
                    bottom: span.bottom(),
                    sheet: *used,
                    is_special,
                    last_lane: lane,
                };
                entries.insert(next, entry);
                *used += 1;
            }
        }
        let entry = &mut entries[next];
        (entry.top, entry.bottom, entry.last_lane) = (entry.top.min(span.top()), entry.bottom.max(span.bottom()), lane);
        sheets[entry.sheet].set::<RICH>(lane, span);
        next += 1;
    }
}
