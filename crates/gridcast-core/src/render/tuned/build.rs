//! Chooses how a strip's columns are traced: as a bare room, in lanes, or one at a time.

use fearless_simd::prelude::*;

use super::bystanders::Bystanders;
use super::lanes::{LANES, load, rays};
use super::rooms::Rooms;
use super::scene::Scene;
use super::sheet::Sheet;
use super::strip::{Entry, FLOOR, Strip, WALL};
use super::{bare, columns};
use crate::limits::{COLUMN_FORKS, COLUMN_LAYERS, COLUMN_SURFACES};
use crate::ray::leap::Packet;
use crate::render::columns::trace;
use crate::render::span::{Column, FLAT};
use crate::style::EMISSIVE;

/// One thread's memory for tracing.
pub struct Builder {
    pub column: Column,
    rooms: Rooms,
    bystanders: Bystanders,
}

impl Default for Builder {
    /// Which thread gets the busiest column is chance, so each has room for it from the start.
    fn default() -> Self {
        let [surfaces, layers] = [COLUMN_SURFACES, COLUMN_LAYERS].map(|most| Vec::with_capacity(most as usize));
        let column = Column { surfaces, layers, forks: Vec::with_capacity(COLUMN_FORKS as usize), overflowed: false };
        Self { column, rooms: Rooms::default(), bystanders: Bystanders::default() }
    }
}

impl Builder {
    /// Must come before the strips of each view.
    pub fn begin(&mut self, scene: &Scene<'_>) {
        self.rooms.forget();
        self.bystanders.gather(scene);
    }

    /// Builds neighbouring strips, `bare::STRIPS` at most.
    #[inline(always)]
    pub fn build<S: Simd>(&mut self, simd: S, scene: &Scene<'_>, strips: &mut [Strip], first_column: u32) {
        let Self { column, rooms, bystanders } = self;
        let walks = bare::walk(simd, scene, first_column, strips.len(), rooms, bystanders.are_all);
        for ((strip, walk), first_column) in strips.iter_mut().zip(&walks).zip((first_column..).step_by(LANES)) {
            strip.clear();
            let is_bare = match walk {
                Some(walk) => {
                    build_bare(simd, scene, strip, first_column, walk, rooms)
                        && bystanders.add(simd, scene, strip, first_column, walk)
                }
                None => false,
            };
            if !is_bare && !trace_in_lanes(simd, scene, strip, first_column, column) {
                trace_each(scene, strip, first_column, column);
            }
            for entry in strip.surfaces.iter().chain(&strip.layers).filter(|entry| entry.span.kind() != FLAT) {
                strip.sheets[entry.sheet].finish(simd, scene, &entry.span);
            }
        }
    }
}

/// Returns whether the strip is bare.
#[inline(always)]
fn build_bare<S: Simd>(
    simd: S,
    scene: &Scene<'_>,
    strip: &mut Strip,
    first_column: u32,
    walk: &Packet<S>,
    rooms: &mut Rooms,
) -> bool {
    strip.used = 3;
    strip.sheets.resize_with(strip.sheets.len().max(strip.used), Sheet::default);
    let Some(sheets) = strip.sheets.first_chunk_mut() else { return false };
    let Some(spans) = bare::finish(scene, rays(simd, scene.view, first_column), walk, sheets, rooms) else {
        return false;
    };
    let rows = load(simd, &strip.sheets[WALL].rows);
    strip.any_wall = (rows & 0xffff).reduce_min()..(rows >> 16).reduce_max();
    strip.all_wall = (rows & 0xffff).reduce_max()..(rows >> 16).reduce_min();
    strip.is_direct = scene.light.is_none() && scene.view.is_smooth == 0 && spans[FLOOR].style & EMISSIVE == 0;
    let extents = [strip.all_wall.end..scene.view.height, 0..strip.all_wall.start, strip.any_wall.clone()];
    for (sheet, (span, rows)) in spans.into_iter().zip(extents).enumerate() {
        strip.surfaces.push(Entry {
            span,
            top: rows.start,
            bottom: rows.end,
            sheet,
            is_special: false,
            lanes: u32::MAX,
        });
    }
    true
}

/// It is a call of its own, so that bare strips keep their registers.
#[inline(never)]
fn trace_in_lanes<S: Simd>(
    simd: S,
    scene: &Scene<'_>,
    strip: &mut Strip,
    first_column: u32,
    column: &mut Column,
) -> bool {
    strip.clear();
    simd.vectorize(
        #[inline(always)]
        || {
            let is_whole = columns::trace(simd, scene.world, scene.view, first_column, strip, column);
            if is_whole {
                strip.order_layers(simd);
            }
            is_whole
        },
    )
}

#[inline(never)]
fn trace_each(scene: &Scene<'_>, strip: &mut Strip, first_column: u32, column: &mut Column) {
    strip.clear();
    for (lane, x) in (first_column..scene.view.width).take(LANES).enumerate() {
        trace(scene.world, scene.view, x, column, &mut ());
        strip.overflowed |= column.overflowed;
        strip.add_column(lane, &column.surfaces, false);
        strip.add_column(lane, &column.layers, true);
    }
}
