//! What the columns of one row of floor, ceiling or sky share.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{IVec2, UVec2};

use super::canvas::BAND;
use super::lanes::{Lanes, scale_halves, splat, texel_offset};
use super::strip::Entry;
use crate::art::atlas::Mip;
use crate::fixed::to_cells;
use crate::light::patch::mix;
use crate::render::camera::View;
use crate::render::lens::OWN_VIEW;
use crate::render::pixels::{FlatRow, flat_row, sky_v};

/// A power of two that holds every row of the tallest frame at a few heights.
const REMEMBERED_ROWS: usize = 1 << 13;
const REMEMBERED_HEIGHTS: usize = 32;
/// In place of a drop, which is never this large.
const SKY_DROP: u32 = u32::MAX;

/// The part of a row that needs divisions. It does not depend on the pose or the pitch.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// For the sky, the depth is how far down the texture the row is.
    pub flat: FlatRow,
    /// What ambient light and fog do to a texel.
    pub gain: u32,
    pub haze: u32,
    /// The depth as frames have it.
    pub cells: u32,
}

/// Shapes by their drop, their distance from the horizon and their textures' size, kept from view to view.
pub struct Shapes {
    /// All else that they depend on, and how often that has changed.
    lens: [u32; 6],
    generation: u32,
    entries: Vec<([u32; 4], Shape)>,
}

impl Shapes {
    fn new() -> Self {
        Self { lens: [0; 6], generation: 0, entries: vec![Default::default(); REMEMBERED_ROWS] }
    }

    fn focus(&mut self, view: &View) {
        let lens = [view.focal, view.last_mip, view.fog_distance, view.fog, view.ambient, view.sky_scale];
        if std::mem::replace(&mut self.lens, lens) != lens {
            self.generation = self.generation.checked_add(1).unwrap_or_else(|| {
                self.entries.fill(Default::default());
                1
            });
        }
    }

    #[inline(always)]
    pub fn get(&mut self, view: &View, drop: u32, row: u32) -> Shape {
        let distance = view.downward(row).unsigned_abs();
        let key = [self.generation, drop, distance, view.repeat];
        let slot = (distance / 2 + ((drop ^ view.repeat).wrapping_mul(0x9e37_79b9) >> 16)) as usize % REMEMBERED_ROWS;
        let entry = &mut self.entries[slot];
        if entry.0 != key {
            *entry = (key, work_out(view, drop, row));
        }
        entry.1
    }

    /// Down the sky's texture, Q16.
    #[inline(always)]
    pub fn sky(&mut self, view: &View, row: u32) -> u32 {
        self.get(view, SKY_DROP, row).flat.depth
    }
}

#[inline(never)]
fn work_out(view: &View, drop: u32, row: u32) -> Shape {
    let mut shape = Shape::default();
    if drop == SKY_DROP {
        shape.flat.depth = sky_v(view, row);
    } else {
        shape.flat = flat_row(view, drop, row);
        shape.cells = to_cells(shape.flat.depth).to_bits();
        shape.gain = mix(0, view.ambient, shape.flat.clearness);
        shape.haze = mix(0, view.fog, 256 - shape.flat.clearness) | 0xff00_0000;
    }
    shape
}

#[derive(Clone, Copy, Default)]
pub struct Row {
    pub shape: Shape,
    pub middle: UVec2,
    pub step: UVec2,
}

impl Row {
    #[inline(always)]
    pub fn new(view: &View, shape: Shape) -> Self {
        let (middle, step) = shape.flat.ground(view);
        Self { shape, middle, step }
    }

    /// The texture coordinates of the columns that are this many half pixels from the middle.
    #[inline(always)]
    pub fn place<S: Simd>(&self, sideways: Lanes<S>) -> [Lanes<S>; 2] {
        [sideways * self.step.x + self.middle.x, sideways * self.step.y + self.middle.y]
    }
}

/// The index in the atlas of each lane's texel.
#[inline(always)]
pub fn flat_index<S: Simd>([u, v]: [Lanes<S>; 2], mip: Mip) -> Lanes<S> {
    let place = scale_halves(u >> 16 | v & 0xffff_0000, splat(u.token(), mip.size));
    texel_offset(place, splat(u.token(), mip.size << 16 | 1)) + mip.first_texel
}

pub type Table = [Row; BAND];

/// A flat's drop, and what gives it a view of its own.
type Key = (u32, u32, IVec2);

/// The rows of the current band, for each height of floor or ceiling met so far.
pub struct Rows {
    pub shapes: Shapes,
    /// What each table is for, and the rows of it that have been filled.
    filled: Vec<(Key, Range<u32>)>,
    tables: Vec<Table>,
}

impl Rows {
    pub fn new() -> Self {
        Self {
            shapes: Shapes::new(),
            filled: Vec::with_capacity(REMEMBERED_HEIGHTS),
            tables: vec![[Row::default(); _]; REMEMBERED_HEIGHTS],
        }
    }

    pub fn begin_band(&mut self, view: &View) {
        self.shapes.focus(view);
        self.filled.clear();
    }

    /// The table for a flat sheet, from the band's first row, in which at least that sheet's rows are filled.
    #[inline(always)]
    pub fn flat_for(&mut self, view: &View, entry: &Entry, band: &Range<u32>) -> &Table {
        let key = (entry.span.depth, entry.span.lens & OWN_VIEW, entry.span.eye());
        let wanted = entry.top.max(band.start)..entry.bottom.min(band.end);
        let found = self.filled.iter().position(|(known, _)| *known == key);
        let is_ready =
            |&index: &usize| self.filled[index].1.start <= wanted.start && wanted.end <= self.filled[index].1.end;
        let index = found.filter(is_ready).unwrap_or_else(|| self.fill(view, key, found, band.start, wanted));
        &self.tables[index]
    }

    #[inline(never)]
    fn fill(&mut self, view: &View, key: Key, found: Option<usize>, first_row: u32, wanted: Range<u32>) -> usize {
        let index = found.unwrap_or_else(|| {
            if self.filled.len() == REMEMBERED_HEIGHTS {
                self.filled.clear();
            }
            self.filled.push((key, wanted.start..wanted.start));
            self.filled.len() - 1
        });
        let filled = &mut self.filled[index].1;
        for row in (wanted.start..filled.start).chain(filled.end..wanted.end) {
            self.tables[index][(row - first_row) as usize] = Row::new(view, self.shapes.get(view, key.0, row));
        }
        *filled = filled.start.min(wanted.start)..filled.end.max(wanted.end);
        index
    }
}
