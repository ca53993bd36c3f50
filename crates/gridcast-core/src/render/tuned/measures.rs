//! Paints the depth and the ids of surfaces. They need no texture, so one loop serves both.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i32x16};

use super::band::Plane;
use super::canvas::Measures;
use super::general::slope_depths;
use super::lanes::{LANES, load, splat};
use super::rows::Shapes;
use super::scene::Scene;
use super::sheet::Sheet;
use super::strip::{CEILING, Entry, FLOOR, Strip, WALL};
use super::upright::Cover;
use crate::render::span::{DEPTH, FLAT, SLOPE, Span};
use crate::{fixed, simd};

/// Of bare strips, this many are painted along each row at one go.
const STRIPS_A_RUN: usize = 32;

#[inline(always)]
pub fn surface<S: Simd>(
    simd: S,
    scene: &Scene<'_>,
    (entry, sheet): (&Entry, &Sheet),
    rows: Range<u32>,
    mut measures: Measures<'_>,
    shapes: &mut Shapes,
) {
    let cover = Cover::new(simd, sheet);
    let ids = load(simd, &sheet.id);
    match entry.span.kind() {
        FLAT => {
            for (line, row) in rows.enumerate() {
                let depth = shapes.get(scene.view, entry.span.depth, row).cells;
                measures.put(line, cover.at(row), splat(simd, depth), splat(simd, entry.span.id));
            }
        }
        SLOPE => {
            for (line, row) in rows.enumerate() {
                measures.put(line, cover.at(row), simd::to_cells(slope_depths(simd, scene.view, sheet, row)), ids);
            }
        }
        _ => {
            let depths = simd::to_cells(load(simd, &sheet.depth));
            for (line, row) in rows.enumerate() {
                measures.put(line, cover.at(row), depths, ids);
            }
        }
    }
}

/// Paints one plane of bare strips straight into the target, row by row.
#[inline(never)]
pub fn bare(
    scene: &Scene<'_>,
    strips: &[Strip],
    first_column: usize,
    band: &Range<u32>,
    plane: &mut Plane<'_>,
    shapes: &mut Shapes,
) {
    let width = scene.view.width as usize;
    let is_depth = plane.number == DEPTH;
    let mut behind = |span: &Span, row: u32| match span.kind() {
        _ if !is_depth => span.id,
        FLAT => shapes.get(scene.view, span.depth, row).cells,
        _ => fixed::to_cells(span.depth).to_bits(),
    };
    let first_floor = strips.iter().map(|strip| strip.all_wall.end).min().unwrap_or(0);
    let words = plane.words();
    dispatch!(scene.level, simd => {
        let mut walls = [[splat(simd, 0).cast_signed(); 3]; STRIPS_A_RUN];
        for (run, left) in strips.chunks(STRIPS_A_RUN).zip((first_column..).step_by(STRIPS_A_RUN * LANES)) {
            for (wall, sheet) in walls.iter_mut().zip(run.iter().map(|strip| &strip.sheets[WALL])) {
                let rows = load(simd, &sheet.rows);
                let value = if is_depth { simd::to_cells(load(simd, &sheet.depth)) } else { load(simd, &sheet.id) };
                *wall = [(rows & 0xffff).cast_signed(), (rows >> 16).cast_signed(), value.cast_signed()];
            }
            for (row, words) in band.clone().zip(words.chunks_exact_mut(width)) {
                let side = if row < first_floor { CEILING } else { FLOOR };
                let behind = splat(simd, behind(&run[0].surfaces[side].span, row)).cast_signed();
                let row = splat(simd, row).cast_signed();
                let words = &mut words[left..width.min(left + run.len() * LANES)];
                let (whole, rest) = words.as_chunks_mut();
                for (words, wall) in whole.iter_mut().zip(&walls) {
                    *words = wall_or(wall, row, behind);
                }
                if !rest.is_empty() {
                    rest.copy_from_slice(&wall_or(&walls[whole.len()], row, behind)[..rest.len()]);
                }
            }
        }
    });
}

#[inline(always)]
fn wall_or<S: Simd>([top, bottom, wall]: &[i32x16<S>; 3], row: i32x16<S>, behind: i32x16<S>) -> [[u8; 4]; LANES] {
    bytemuck::cast((bottom.simd_gt(row) & !top.simd_gt(row)).select(*wall, behind).to_array())
}
