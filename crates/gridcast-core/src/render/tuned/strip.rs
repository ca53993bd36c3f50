//! Regroups sixteen columns' spans into sheets: spans of one kind, side by side, one to a lane.

use fearless_simd::prelude::*;

use super::bare;
use super::lanes::{Array, LANES, load};
use super::scene::Scene;
use super::sheet::Sheet;
use crate::render::columns::trace;
use crate::render::span::{Column, FLAT, Span};

/// How many sheets a span tries before it starts one of its own.
const LOOK_AHEAD: usize = 24;

#[derive(Clone, Copy)]
pub struct Entry {
    /// The first span; in a flat sheet the others differ from it only in their rows.
    pub span: Span,
    pub top: u32,
    pub bottom: u32,
    pub sheet: usize,
    last_lane: usize,
}

#[repr(align(64))]
#[derive(Clone, Default)]
pub struct Strip {
    pub ray_x: Array,
    pub ray_y: Array,
    pub sheets: Vec<Sheet>,
    /// In the order of painting.
    pub surfaces: Vec<Entry>,
    pub layers: Vec<Entry>,
    pub overflowed: bool,
}

impl Strip {
    #[inline(always)]
    pub fn build<S: Simd>(&mut self, simd: S, scene: &Scene<'_>, first_column: u32, column: &mut Column) {
        self.surfaces.clear();
        self.layers.clear();
        self.overflowed = false;
        let rays = bare::rays(simd, scene, first_column);
        (self.ray_x, self.ray_y) = (rays[0].to_array(), rays[1].to_array());
        self.sheets.resize_with(self.sheets.len().max(3), Sheet::default);
        match self.sheets.first_chunk_mut().and_then(
            #[inline(always)]
            |sheets| bare::trace(scene, rays, sheets),
        ) {
            Some(spans) => {
                for (sheet, span) in spans.into_iter().enumerate() {
                    let rows = load(simd, &self.sheets[sheet].rows);
                    let (top, bottom) = ((rows & 0xffff).reduce_min(), (rows >> 16).reduce_max());
                    self.surfaces.push(Entry { span, top, bottom, sheet, last_lane: 0 });
                }
            }
            None => self.trace_each(scene, first_column, column),
        }
        for entry in
            self.surfaces.iter().chain(&self.layers).filter(|entry| entry.span.kind() != FLAT && entry.span.is_plain())
        {
            self.sheets[entry.sheet].finish(simd, scene, rays);
        }
    }

    #[inline(always)]
    fn trace_each(&mut self, scene: &Scene<'_>, first_column: u32, column: &mut Column) {
        let mut used = 0;
        for (lane, x) in (first_column..scene.view.width).take(LANES).enumerate() {
            trace(scene.world, scene.view, x, column, &mut ());
            self.overflowed |= column.overflowed;
            merge::<false>(&mut self.surfaces, &mut self.sheets, &mut used, lane, &column.surfaces);
            merge::<true>(&mut self.layers, &mut self.sheets, &mut used, lane, &column.layers);
        }
    }
}

/// Puts each span in a later sheet than the one before it, so every lane keeps its order.
#[inline(always)]
fn merge<const LAYERS: bool>(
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
                _ if LAYERS => entry.span.id == span.id,
                FLAT => {
                    (entry.span.depth, entry.span.mip, entry.span.id, entry.span.style)
                        == (span.depth, span.mip, span.id, span.style)
                }
                kind => entry.span.kind() == kind,
            };
            alike
                && entry.span.is_plain() == span.is_plain()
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
                entries.insert(
                    next,
                    Entry { span: *span, top: span.top(), bottom: span.bottom(), sheet: *used, last_lane: lane },
                );
                *used += 1;
            }
        }
        let entry = &mut entries[next];
        (entry.top, entry.bottom, entry.last_lane) = (entry.top.min(span.top()), entry.bottom.max(span.bottom()), lane);
        sheets[entry.sheet].set(lane, span);
        next += 1;
    }
}
