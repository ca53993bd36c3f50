//! Where a sprite may show, given the solids that it touches.
//!
//! A sprite that faces the camera shows only where its centre could see, so none pokes through a wall. What it would lose
//! in a wall beside it is drawn on that wall's face. A ray at a slant meets the face well before the sprite, so the
//! sprite is also listed along it.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2};

use super::links::{ON_FACES, QUARTERS};
use super::sprite::{Billboard, CLINGS, Placement, Sprite};
use crate::fixed::{self, ONE};
use crate::solids::outline::{HAIR, Outline, cells_between};
use crate::solids::records::{SLOPED, Solid};
use crate::world::map::Map;

/// How far along a wall a sprite beside it is listed, and in what steps. A step passes over no quarter of a cell.
const CELLS_ALONG_A_WALL: f64 = 8.0;
const STEP: f64 = 0.25;
/// Clear of a face.
const GAP: f64 = 1.0 / 64.0;
/// How far from a face, and how far out of line with it, a sprite can be and still lie on it.
const FLUSH: f64 = GAP / 8.0;

/// Whether a sprite is a mark on a face.
pub fn clings(sprite: &Sprite, map: &Map) -> bool {
    let lies_on_a_face = || {
        let out = fixed::unit(sprite.yaw) * GAP;
        let middle = fixed::length(sprite.bottom + sprite.size.y / 2.0);
        cells_between(sprite.position - GAP, sprite.position + GAP).any(|cell| {
            let solids =
                map.solids_at_rest(cell).into_iter().filter(|solid| (solid.bottom..solid.top).contains(&middle));
            solids.map(|solid| solid.outline(cell)).any(|face| face.away(sprite.position + out).distance(out) < FLUSH)
        })
    };
    sprite.placement == Placement::Wall && (sprite.clings || lies_on_a_face())
}

pub fn cell_behind(decal: &Sprite) -> IVec2 {
    (decal.position - fixed::unit(decal.yaw) * GAP).floor().as_ivec2()
}

/// The cells in which to list a sprite, with their links' traits; `None` for its footprint, with nothing to note.
pub fn cells(sprite: &Sprite, billboard: &Billboard, map: &Map) -> Option<Vec<(IVec2, u32)>> {
    if billboard.traits & CLINGS != 0 {
        return Some(billboard.footprint().map(|cell| (cell, ON_FACES | QUARTERS)).collect());
    }
    let centre = sprite.position;
    // Low enough to meet a wall that the sprite towers over, and too high for a kerb.
    let knee = billboard.bottom + ((billboard.top - billboard.bottom) / 2).min(ONE / 4);
    let is_wall = |solid: &Solid| (solid.bottom..solid.top).contains(&knee);
    let aways = billboard.footprint().flat_map(|cell| outlines(map, cell, is_wall)).map(|wall| wall.away(centre));
    // A body as wide as its sprite rests against a wall to within rounding.
    let touched = Vec::from_iter(aways.filter(|away| !sprite.is_fixed() && away.length() < sprite.size.x / 2.0 - HAIR));
    if touched.is_empty() || touched.contains(&DVec2::ZERO) {
        return None;
    }
    let is_clear = |from: DVec2, to: DVec2, is_in_the_way: &dyn Fn(&Solid) -> bool| {
        let near = cells_between(from.min(to), from.max(to));
        !near.flat_map(|cell| outlines(map, cell, is_in_the_way)).any(|wall| wall.meets(from, to))
    };
    let hides_it_all = |solid: &Solid| solid.bottom <= billboard.bottom && solid.top >= billboard.top;
    let mut cells = BTreeMap::from_iter(billboard.footprint().map(|cell| (cell.to_array(), ON_FACES)));
    for (&cell, traits) in &mut cells {
        for quarter in 0..4 {
            let low = IVec2::from(cell).as_dvec2() + IVec2::new(quarter % 2, quarter / 2).as_dvec2() / 2.0;
            let nearest = centre.clamp(low + FLUSH, low + 0.5 - FLUSH);
            *traits |= u32::from(is_clear(centre, nearest, &hides_it_all)) << quarter;
        }
    }
    for away in touched {
        let start = centre - away + away.clamp_length_max(GAP);
        let is_by_a_corner = away.abs().min_element() > 0.0 && (away.x.abs() - away.y.abs()).abs() > FLUSH;
        let ways = if is_by_a_corner { DVec2::AXES } else { [away.normalize().perp(); 2] };
        for way in [ways[0], -ways[0], ways[1], -ways[1]].into_iter().take(if is_by_a_corner { 4 } else { 2 }) {
            let steps = (0..=(CELLS_ALONG_A_WALL / STEP) as u32).map(|step| start + way * (f64::from(step) * STEP));
            let mut last = centre;
            for point in steps.take_while(|&point| is_clear(std::mem::replace(&mut last, point), point, &is_wall)) {
                let quarter = (point.fract_gl() * 2.0).as_ivec2().dot(IVec2::new(1, 2));
                *cells.entry(point.floor().as_ivec2().into()).or_insert(ON_FACES) |= 1 << quarter;
            }
        }
    }
    Some(cells.into_iter().map(|(cell, traits)| (cell.into(), traits)).collect())
}

fn outlines(map: &Map, cell: IVec2, counts: impl Fn(&Solid) -> bool) -> impl Iterator<Item = Outline> {
    // A slope is ground, unless its level core is high enough to count.
    map.solids(cell)
        .opaque()
        .filter(move |solid| !solid.has(SLOPED) && counts(solid))
        .map(move |solid| solid.outline(cell))
}
