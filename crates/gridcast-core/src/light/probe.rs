//! The light at one point, with no cache.

use glam::{DVec2, DVec3, IVec2};

use super::cache::fill;
use super::casters::casters_of;
use super::fill::Patch;
use super::lighting::{Lighting, Sources};
use super::patch::{
    FULL_LIGHT, Key, air_plane, blend_samples, bottom_plane, in_plane, side_plane, top_plane, within_margin,
};
use super::staleness::ALL_PARTS;
use super::surface::{CELL, Surface};
use crate::error::Result;
use crate::grid::Terrain;
use crate::ray::walk::{EAST, NORTH, SOUTH, TURNED_EAST, TURNED_WEST, WEST, normal};
use crate::solids::outline::{Outline, cells_between};
use crate::solids::records::Solid;
use crate::world::World;
use crate::{fixed, simd};

/// A point this near to a surface is on it, in cells.
const ON_A_SURFACE: f64 = 1.0 / 256.0;
/// More than rounding, in cells.
const JUST_OFF: f64 = 1.0 / 4096.0;
const FACES: [u32; 8] =
    [NORTH, EAST, SOUTH, WEST, NORTH | TURNED_EAST, NORTH | TURNED_WEST, SOUTH | TURNED_EAST, SOUTH | TURNED_WEST];

impl World {
    /// The red, green and blue light at a point (x, y and height), shadows and ambient light included, as frames show it:
    /// on the surface there, or if there is none on a sprite whose middle is there. Each is from 0 to 2, where 1 shows a
    /// texture as drawn.
    pub fn light_at(&self, place: impl Into<DVec3>) -> Result<[f64; 3]> {
        let place = place.into();
        let point = fixed::position(place.truncate())?;
        let height = fixed::height("the height", place.z)?;
        let lighting = &Lighting::default().of(self);
        let mut light = lighting.ambient;
        if self.is_lit() {
            let plane = self.plane_at(place).unwrap_or(air_plane(height));
            let at = in_plane(plane, within_margin(point, self.size()), height);
            let surface = Surface::new(self, Key::new(plane, at));
            let is_near = |position: IVec2, reach: u32| {
                (position - surface.middle().truncate()).abs().max_element() as u32 <= reach + CELL
            };
            let near = self.lights.lamps().iter().filter(|lamp| is_near(lamp.position, lamp.reach));
            let all_lamps = &Vec::from_iter(near.map(|lamp| self.placed(lamp)));
            let all_casters = &Vec::from_iter(casters_of(self, self.atmosphere().sun_way()));
            let [lamps, casters] = &[all_lamps.len(), all_casters.len()].map(|count| Vec::from_iter(0..count as u32));
            let sources = Sources { world: self, lighting, all_lamps, all_casters, lamps, casters };
            let mut patch = Patch::default();
            fill(&mut patch, ALL_PARTS, &surface, sources, Some(simd::level()));
            light = blend_samples(&patch.gains, at);
        }
        Ok([0, 8, 16].map(|shift| f64::from(light >> shift & 255) / f64::from(FULL_LIGHT & 255)))
    }

    /// The plane of the nearest surface that a point is on. Of two as near, a top comes first.
    fn plane_at(&self, point: DVec3) -> Option<u32> {
        let place = point.truncate();
        let solids = || {
            let cells = cells_between(place - ON_A_SURFACE, place + ON_A_SURFACE);
            cells.flat_map(|cell| self.map.solids(cell).all.iter().map(move |solid| (solid, cell)))
        };
        let is_open = |point: DVec3| {
            let holds = |(solid, cell): (&Solid, IVec2)| {
                let [bottom, top] = solid.heights_at(cell, point.truncate());
                solid.outline(cell).holds(point.truncate()) && bottom < point.z && point.z < top
            };
            !solids().any(holds)
        };
        let flats =
            solids().filter(|(solid, cell)| *cell == place.floor().as_ivec2() && solid.outline(*cell).holds(place));
        let flats = flats.flat_map(|(solid, cell)| {
            let [bottom, top] = solid.heights_at(cell, place);
            [(top_plane(solid), point.z - top, DVec3::Z), (bottom_plane(solid), bottom - point.z, DVec3::NEG_Z)]
        });
        let sides = solids().filter(|(solid, cell)| {
            let [bottom, top] = solid.heights_at(*cell, place);
            solid.outline(*cell).away(place).length() <= ON_A_SURFACE && (bottom..=top).contains(&point.z)
        });
        let sides = sides.flat_map(|(solid, cell)| {
            FACES.into_iter().filter_map(move |face| {
                let outward = normal(face).as_dvec2().normalize();
                Some((
                    side_plane(solid, cell, face),
                    in_front_of(solid.outline(cell), face, place)?,
                    outward.extend(0.0),
                ))
            })
        });
        let near = flats
            .chain(sides)
            .filter(|&(_, gap, outward)| gap.abs() <= ON_A_SURFACE && is_open(point + outward * (JUST_OFF - gap)));
        // Of the two faces of something thin, it is the one that the point is in front of.
        let rank = |&(_, gap, outward): &(u32, f64, DVec3)| {
            let lead = if outward.z > 0.0 { JUST_OFF } else { 0.0 };
            (gap < -JUST_OFF, fixed::round_to(gap.abs() - lead, 24))
        };
        near.min_by_key(rank).map(|(plane, ..)| plane)
    }
}

/// How far a point is in front of an outline's face, if it has that face.
fn in_front_of(outline: Outline, face: u32, point: DVec2) -> Option<f64> {
    let outward = normal(face).as_dvec2();
    let has_face = match outline {
        Outline::Wedge { toward, .. } => outward == -toward || outward.dot(toward) == 1.0,
        _ => outward.length_squared() == 1.0,
    };
    let farthest = outline.corners().into_iter().map(|corner| corner.dot(outward)).fold(f64::MIN, f64::max);
    has_face.then(|| (point.dot(outward) - farthest) / outward.length())
}
