//! The spans of sixteen columns, regrouped into sheets: spans of one kind, side by side, one to a lane.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16};

use super::lanes::{LANES, Lanes, load, splat};
use super::sheet::{Sheet, Spans, put};
use crate::render::lens::OWN_VIEW;
use crate::render::span::{FLAT, SLOPE, Span, UPRIGHT};
use crate::style::{MIRROR, OPACITY_SHIFT};

/// How many sheets a span tries before it starts one of its own.
const SHEETS_TRIED: usize = 24;
/// A span may join a sheet from whose rows it is this far.
const ROWS_APART: u32 = 2;

#[derive(Clone, Copy)]
pub struct Entry {
    /// The first span; in a flat sheet the others differ from it only in their rows.
    pub span: Span,
    pub top: u32,
    pub bottom: u32,
    pub sheet: usize,
    /// Whether it is a mirror, or has a view of its own.
    pub is_special: bool,
    /// A bit for each lane that has a span.
    pub lanes: u32,
}

impl Entry {
    /// Its rows within a band, and their lines in a tile.
    #[inline(always)]
    pub fn clip(&self, band: &Range<u32>) -> Option<(Range<u32>, Range<usize>)> {
        let rows = self.top.max(band.start)..self.bottom.min(band.end);
        (!rows.is_empty()).then(|| (rows.clone(), (rows.start - band.start) as usize..(rows.end - band.start) as usize))
    }

    /// Whether spans like one, in some lanes and between two rows, can be painted with it.
    #[inline(always)]
    fn takes(&self, span: &Span, lanes: u32, [top, bottom]: [u32; 2], is_layer: bool) -> bool {
        let own = &self.span;
        let alike = || match span.kind() {
            FLAT => {
                (own.depth, own.mip, own.id, own.style, own.plane)
                    == (span.depth, span.mip, span.id, span.style, span.plane)
            }
            SLOPE => own.style == span.style,
            _ => true,
        };
        let manner = |span: &Span| (span.id, span.style & (MIRROR | 511 << OPACITY_SHIFT));
        // One branch serves for the tests that most sheets fail.
        ((self.lanes & lanes == 0)
            & (top <= self.bottom + ROWS_APART)
            & (self.top <= bottom + ROWS_APART)
            & (own.kind() == span.kind()))
            && alike()
            && (own.lens, own.eye()) == (span.lens, span.eye())
            && (!is_layer || manner(own) == manner(span))
    }

    #[inline(always)]
    fn widen(&mut self, lanes: u32, [top, bottom]: [u32; 2]) {
        self.top = self.top.min(top);
        self.bottom = self.bottom.max(bottom);
        self.lanes |= lanes;
    }
}

/// The sheets and surfaces of a bare strip.
pub const FLOOR: usize = 0;
pub const CEILING: usize = 1;
pub const WALL: usize = 2;

#[derive(Clone, Default)]
pub struct Strip {
    pub sheets: Vec<Sheet>,
    pub used: usize,
    pub surfaces: Vec<Entry>,
    /// In the order of painting.
    pub layers: Vec<Entry>,
    pub overflowed: bool,
    /// Whether it is bare, with no sprite, plain textures and ambient light alone. If so, the rows on which any and all of its lanes are wall.
    pub is_direct: bool,
    pub any_wall: Range<u32>,
    pub all_wall: Range<u32>,
}

impl Strip {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.surfaces.clear();
        self.layers.clear();
        self.used = 0;
        self.overflowed = false;
        self.is_direct = false;
    }

    /// Sheets are most of a frame's working memory, so they grow by less than a vector would.
    #[cold]
    fn add_sheets(&mut self) {
        self.sheets.reserve_exact(self.used / 8 + 1);
        self.sheets.resize_with(self.sheets.capacity(), Sheet::default);
    }

    /// An entry for a new sheet, with no spans yet.
    #[inline(always)]
    fn begin_sheet(&mut self, span: &Span) -> Entry {
        if self.used == self.sheets.len() {
            self.add_sheets();
        }
        self.sheets[self.used].rows = [0; LANES];
        self.used += 1;
        let is_special = (span.lens & OWN_VIEW | span.style & MIRROR) != 0;
        Entry { span: *span, top: u32::MAX, bottom: 0, sheet: self.used - 1, is_special, lanes: 0 }
    }

    #[inline(always)]
    fn entries(&mut self, are_layers: bool) -> &mut Vec<Entry> {
        if are_layers { &mut self.layers } else { &mut self.surfaces }
    }

    /// Adds one column's spans, each to a later sheet than the one before it, so that every lane keeps its order.
    pub fn add_column(&mut self, lane: usize, spans: &[Span], are_layers: bool) {
        let mut next = 0;
        for span in spans {
            let rows = [span.top(), span.bottom()];
            let takes = |entry: &Entry| entry.takes(span, 1 << lane, rows, are_layers);
            match self.entries(are_layers)[next..].iter().take(SHEETS_TRIED).position(takes) {
                Some(skipped) => next += skipped,
                None => {
                    let entry = self.begin_sheet(span);
                    self.entries(are_layers).insert(next, entry);
                }
            }
            let entry = &mut self.entries(are_layers)[next];
            entry.widen(1 << lane, rows);
            let sheet = entry.sheet;
            self.sheets[sheet].set(lane, span);
            next += 1;
        }
    }

    /// The sheet for spans that come in any order.
    #[inline(always)]
    fn sheet_for(&mut self, span: &Span, lanes: u32, rows: [u32; 2], is_layer: bool) -> &mut Sheet {
        let entries = self.entries(is_layer);
        let mut place = entries.len();
        for earlier in (place.saturating_sub(SHEETS_TRIED)..place).rev() {
            if entries[earlier].takes(span, lanes, rows, is_layer) {
                place = earlier;
                break;
            }
        }
        if place == entries.len() {
            let entry = self.begin_sheet(span);
            self.entries(is_layer).push(entry);
        }
        let entries = self.entries(is_layer);
        entries[place].widen(lanes, rows);
        let sheet = entries[place].sheet;
        &mut self.sheets[sheet]
    }

    /// Adds the spans of some lanes. Layers must be [put in order](Self::order_layers) afterward.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        lanes: mask32x16<S>,
        spans: &Spans<S>,
        [top, bottom]: [i32x16<S>; 2],
        is_layer: bool,
    ) {
        let extent = [
            lanes.select(top, top | i32::MAX).reduce_min() as u32,
            lanes.select(bottom, i32x16::splat(lanes.token(), 0)).reduce_max() as u32,
        ];
        let sheet = self.sheet_for(&spans.first, lanes.to_bitmask() as u32, extent, is_layer);
        put(&mut sheet.rows, lanes, top | bottom << 16);
        if spans.first.kind() != FLAT {
            sheet.set_lanes(lanes, spans);
        }
    }

    /// [`Self::add`] for a layer in one lane.
    #[inline(never)]
    pub fn add_layer(&mut self, lane: usize, span: &Span) {
        self.sheet_for(span, 1 << lane, [span.top(), span.bottom()], true).set(lane, span);
    }

    /// The depths by which a layer's lanes are put in order.
    #[inline(always)]
    fn depths<S: Simd>(&self, simd: S, entry: &Entry) -> Lanes<S> {
        if entry.span.kind() == UPRIGHT {
            load(simd, &self.sheets[entry.sheet].depth)
        } else {
            splat(simd, entry.span.u)
        }
    }

    /// Puts the layers in the order of painting. A sheet that is before another in some lanes and after it in others is
    /// parted in two.
    #[inline(always)]
    pub fn order_layers<S: Simd>(&mut self, simd: S) {
        for entry in self.layers.iter_mut().filter(|entry| entry.span.kind() == UPRIGHT) {
            entry.span.depth = self.sheets[entry.sheet].depth[entry.lanes.trailing_zeros() as usize % LANES];
        }
        self.layers.sort_unstable_by_key(|entry| entry.span.paint_order());
        let mut place = 0;
        while place + 1 < self.layers.len() {
            let entry = self.layers[place];
            let depths = self.depths(simd, &entry);
            let (rank, _, id) = entry.span.paint_order().0;
            // The lanes in which a later sheet must come first, and the last such sheet.
            let mut early = 0;
            let mut last = place;
            for (later, other) in (place + 1..).zip(&self.layers[place + 1..]) {
                let (other_rank, _, other_id) = other.span.paint_order().0;
                if entry.lanes & other.lanes != 0
                    && other_rank == rank
                    && other.top < entry.bottom
                    && entry.top < other.bottom
                {
                    let others = self.depths(simd, other);
                    let is_before = if other_id > id { others.simd_ge(depths) } else { others.simd_gt(depths) };
                    let lanes = is_before.to_bitmask() as u32 & entry.lanes & other.lanes;
                    early |= lanes;
                    last = if lanes != 0 { later } else { last };
                }
            }
            if early == 0 {
                place += 1;
            } else if early == entry.lanes {
                self.layers[place..=last].rotate_left(1);
            } else {
                self.part(place, early, last + 1);
                place += 1;
            }
        }
    }

    /// Moves some lanes of a layer to a sheet of their own, at a later place.
    #[inline(never)]
    fn part(&mut self, place: usize, lanes: u32, later: usize) {
        let entry = self.layers[place];
        let sheet = self.begin_sheet(&entry.span).sheet;
        self.sheets[sheet] = self.sheets[entry.sheet].clone();
        for lane in 0..LANES {
            self.sheets[if lanes >> lane & 1 != 0 { entry.sheet } else { sheet }].rows[lane] = 0;
        }
        self.layers[place].lanes &= !lanes;
        self.layers.insert(later, Entry { sheet, lanes, ..entry });
    }
}
