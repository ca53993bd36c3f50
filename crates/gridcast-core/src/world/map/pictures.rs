//! The pictures that each tile shows now. A picture is one frame of a texture, with its mipmaps.

use std::collections::{BTreeMap, BTreeSet};

use crate::art::atlas::Atlas;
use crate::art::texture::TextureId;
use crate::error::Result;
use crate::fixed::{self, frame_rate, mul_shift, ticks};
use crate::limits::STOREYS;
use crate::record::{constants, record};
use crate::tile::{Tile, TileId};
use crate::tracked::Tracked;

constants! {
    /// In place of a picture.
    NO_PICTURE = 0xffff;
    /// `TilePictures::storeys` has their number below this bit.
    STOREYS_SHIFT = 4;
}

record! {
    /// A tile's pictures, two to a word.
    pub struct TilePictures {
        north_east: u32,
        south_west: u32,
        floor_ceiling: u32,
        roof_jamb: u32,
        /// The number of its storeys, and above that the index of the first.
        storeys: u32,
    }
}

record! {
    /// A storey's height, Q16, and its pictures.
    pub struct StoreyPictures {
        base: i32,
        north_east: u32,
        south_west: u32,
    }
}

#[derive(Clone, Default)]
pub struct Pictures {
    pub tiles: Tracked<TilePictures>,
    pub storeys: Tracked<StoreyPictures>,
    /// The first storey of each tile that has had any. It has room for the most that a tile can have.
    first_storeys: BTreeMap<TileId, usize>,
    animated: BTreeSet<TileId>,
}

impl Pictures {
    #[inline(always)]
    pub fn storeys_of(&self, tile: &TilePictures) -> &[StoreyPictures] {
        &self.storeys[(tile.storeys >> STOREYS_SHIFT) as usize..][..(tile.storeys % (1 << STOREYS_SHIFT)) as usize]
    }

    /// Gives the tiles that play their textures the pictures of a time.
    pub fn animate(&mut self, tiles: &[Tile], atlas: &Atlas, seconds: f64) -> Result<()> {
        let animated = Vec::from_iter(self.animated.iter().copied());
        animated.into_iter().try_for_each(|id| self.paint(id, &tiles[id.index()], atlas, seconds))
    }

    /// Gives a tile, which may be the one after the last, the pictures of a time.
    pub fn paint(&mut self, id: TileId, tile: &Tile, atlas: &Atlas, seconds: f64) -> Result<()> {
        if tile.frames_per_second > 0.0 {
            self.animated.insert(id);
        } else {
            self.animated.remove(&id);
        }
        let frame = mul_shift(ticks(seconds), frame_rate(tile.frames_per_second)?, 16);
        let picture = |id: TextureId| atlas.get(id).map(|(texture, first)| first + frame % texture.frames);
        let pair = |low: TextureId, high: Option<TextureId>| -> Result<u32> {
            Ok(picture(low)? | high.map_or(Ok(NO_PICTURE), picture)? << 16)
        };
        let walls = |[north, east, south, west]: [TextureId; 4]| -> Result<[u32; 2]> {
            Ok([pair(north, Some(east))?, pair(south, Some(west))?])
        };
        let mut first = 0;
        if !tile.storeys.is_empty() {
            let next = self.first_storeys.len() * STOREYS;
            first = *self.first_storeys.entry(id).or_insert(next);
        }
        for (index, storey) in (first..).zip(&tile.storeys) {
            let [north_east, south_west] = walls(storey.walls)?;
            self.storeys.update(index, StoreyPictures { base: fixed::length(storey.from), north_east, south_west });
        }
        let [north_east, south_west] = walls(tile.walls)?;
        let roof = tile.roof.or(tile.ceiling.filter(|_| !tile.is_wall())).unwrap_or(tile.walls[0]);
        let pictures = TilePictures {
            north_east,
            south_west,
            floor_ceiling: pair(tile.floor, tile.ceiling)?,
            roof_jamb: pair(roof, tile.jamb)?,
            storeys: (first << STOREYS_SHIFT | tile.storeys.len()) as u32,
        };
        self.tiles.update(id.index(), pictures);
        Ok(())
    }
}
