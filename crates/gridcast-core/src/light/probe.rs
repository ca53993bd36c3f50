//! The light at one point, without a light map.

use glam::{DVec3, IVec2};

use super::bake::{reaches, sum_sample};
use super::map::blend_samples;
use crate::error::Result;
use crate::fixed;
use crate::grid::Terrain;
use crate::solids::outline::in_cells;
use crate::solids::records::ROOF;
use crate::world::World;
use crate::world::lights::budget::{CHUNK_SHIFT, size_in_chunks};
use crate::world::lights::light::Lamp;

const FULL_LIGHT: f64 = 128.0;

impl World {
    /// The red, green and blue light at a point (x, y and height), shadows and ambient light included, as frames
    /// show it there. Each is from 0 to 2, where 1 shows a texture as drawn.
    pub fn light_at(&self, place: impl Into<DVec3>) -> Result<[f64; 3]> {
        let place = place.into();
        let point = fixed::position(place.truncate())?;
        let cell: IVec2 = point >> 16;
        let height = fixed::height("the height", place.z)?;
        let is_on_roof = self.top_beneath(place.with_z(in_cells(height))).is_some_and(|(solid, _)| solid.has(ROOF));
        let chunk = cell >> CHUNK_SHIFT;
        let is_near = |lamp: &&Lamp| {
            let (low, high) = lamp.cells();
            lamp.reach != 0 && cell.clamp(low - 1, high + 1) == cell
        };
        let read = |sample: u32| {
            let lamps = self.lights.lamps().iter().filter(is_near);
            sum_sample(self.grid(), chunk, sample, lamps, |lamp, fine| reaches(self.grid(), lamp, fine))
        };
        let is_mapped = chunk.as_uvec2().cmplt(size_in_chunks(self.size())).all();
        let lamps = if is_mapped && !is_on_roof { blend_samples(point, read) } else { 0 }.to_le_bytes();
        let ambient = self.atmosphere().ambient.map(|part| part.div_ceil(2));
        Ok([0, 1, 2].map(|part| f64::from(lamps[part].saturating_add(ambient[part])) / FULL_LIGHT))
    }
}
