//! Finds the layers that hold tiles which a property marks as walls.

use gridcast_core::support::{check_size, within};
use gridcast_core::{Result, limits};

use super::data::Rows;
use super::model::{Data, Layer, Map};
use super::project::Project;
use super::tilesets::{ID_BITS, Tilesets};
use crate::cells::Lookup;
use crate::editor::layers::MOST_SHOWN;
use crate::reading::Reading;

/// Searching a layer costs about as much as showing it.
const MOST_CELLS: u64 = MOST_SHOWN as u64 * (limits::MAP_SIDE as u64).pow(2);

pub struct Marks<'a> {
    map: &'a Map,
    tilesets: &'a Tilesets,
    project: &'a Project,
    /// Without such a tile, most layers need no search.
    is_any_tile_marked: bool,
    by_id: Lookup<Option<bool>>,
    searched: u64,
}

impl<'a> Marks<'a> {
    pub fn new(map: &'a Map, tilesets: &'a Tilesets, project: &'a Project, reading: &mut Reading) -> Self {
        let is_any_tile_marked = tilesets.may_collide(project, reading);
        Self { map, tilesets, project, is_any_tile_marked, by_id: Lookup::default(), searched: 0 }
    }

    pub fn are_in(&mut self, layer: &Layer, reading: &mut Reading) -> Result<bool> {
        if !self.is_any_tile_marked && layer.properties.values.collides() != Some(true) {
            return Ok(false);
        }
        let whole = layer.data.iter().map(|data| (data, layer.size(self.map)));
        for (data, size) in layer.chunks.iter().map(|chunk| (&chunk.data, [chunk.width, chunk.height])).chain(whole) {
            if self.search(layer, data, size, reading).map_err(|error| layer.blame(error))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn search(&mut self, layer: &Layer, data: &Data, [width, height]: [u32; 2], reading: &mut Reading) -> Result<bool> {
        self.searched += u64::from(check_size(width.into(), height.into())?.element_product());
        within("the number of cells in the layers", self.searched, 0..=MOST_CELLS)?;
        let mut rows = Rows::new(layer, data, [width, height])?;
        let mut gids = vec![0; width as usize];
        for _ in 0..height {
            rows.read(&mut gids)?;
            for id in gids.iter().map(|gid| gid & ID_BITS).filter(|&id| id != 0) {
                let own =
                    self.by_id.get_or_make(id.into(), || Ok(self.tilesets.collides(id, self.project, reading)))?;
                if own.or(layer.properties.values.collides()) == Some(true) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
